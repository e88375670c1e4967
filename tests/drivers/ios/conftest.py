from dataclasses import replace

import pytest

import tapwright
from tapwright.drivers.ios import screen
from tapwright.drivers.ios.driver import IosDriver
from testbeds.ios import SimulatedWda
from tests.flows import QUICK


@pytest.fixture
def wda(truth):
    with SimulatedWda(truth) as running:
        yield running


@pytest.fixture
def driver(wda, home):
    connected = IosDriver(wda.url, home / "ios")
    yield connected
    connected.close(keep=False)


@pytest.fixture
def phone(wda):
    with tapwright.connect(wda.device, config=replace(QUICK, action_timeout=5, captures=False)) as connected:
        yield connected


@pytest.fixture
def impatient(monkeypatch):
    """For a test in which what the driver waits for never comes."""
    monkeypatch.setattr(screen, "PATIENCE", 0.1)
