from contextlib import ExitStack

import pytest

import tapwright
from tapwright.drivers.android import adb, launch
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.runtime.config import RuntimeConfig
from testbeds.android import SimulatedAndroid
from tests.drivers.android.harness import Hand


@pytest.fixture(params=["server", "plain"])
def route(request):
    return request.param


@pytest.fixture
def android(route, tmp_path, monkeypatch):
    monkeypatch.setattr(adb, "REPLUG", 0)
    monkeypatch.setattr(launch, "HANDOVER", 0)
    with SimulatedAndroid(PracticePhone(tmp_path / "phone"), server=route == "server") as running:
        for name, value in running.environment.items():
            monkeypatch.setenv(name, value)
        yield running


@pytest.fixture
def connect(android, tmp_path):
    with ExitStack() as stack:

        def connect():
            hand = Hand(android.serial, tmp_path)
            stack.callback(hand.close, keep=False)
            return hand

        yield connect


@pytest.fixture
def driver(connect):
    return connect()


@pytest.fixture
def chat(driver):
    """The driver, in the chat with Bob."""
    driver.show("Messages")
    driver.tap(driver.find("Bob"))
    return driver


@pytest.fixture
def phone(android):
    """The public API, for what the runtime and the driver do together."""
    with tapwright.connect(android.device, config=RuntimeConfig(hold=0, action_timeout=5)) as connected:
        yield connected
