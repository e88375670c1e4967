"""One suite for every driver. With --device it runs on that phone alone."""

from contextlib import ExitStack, closing

import pytest

import tapwright
from tapwright.drivers.registry import device_name, open_driver
from tests.conformance import rigs
from tests.conformance.hands import Hands

REAL = "real"


def pytest_generate_tests(metafunc):
    if "rig" in metafunc.fixturenames:
        kinds = [REAL] if metafunc.config.getoption("device") else [*rigs.PHONES, "web"]
        metafunc.parametrize("kind", kinds, indirect=True, scope="module")


@pytest.fixture(scope="module")
def kind(request):
    """Skips before anything connects, so only a module that says it is safe ever reaches a real phone."""
    if request.param == REAL and not getattr(request.module, "SAFE_ON_ANY_PHONE", False):
        pytest.skip("it is judged by an app's own truth, which a real phone does not give")
    if request.param == "web":
        request.getfixturevalue("chromium")
    return request.param


@pytest.fixture(scope="module")
def folder(kind, tmp_path_factory):
    return tmp_path_factory.mktemp(kind)


@pytest.fixture(scope="module")
def running(kind, folder, pytestconfig):
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        if kind == REAL:
            started = rigs.Rig(pytestconfig.getoption("device"))
        else:
            stack.enter_context(rigs.searchable_settings())
            started = rigs.simulated(kind, folder, stack)
        for name, value in started.environment.items():
            patch.setenv(name, value)
        yield started


@pytest.fixture
def rig(running, monkeypatch):
    for name, value in running.environment.items():  # each test starts without Tapwright's own variables
        monkeypatch.setenv(name, value)
    running.reset()
    return running


@pytest.fixture(scope="module")
def driver(running, folder):
    connected = open_driver(device_name(running.device), folder)
    yield connected
    connected.close(keep=False)


@pytest.fixture
def hands(driver, rig):
    return Hands(driver, rig)


@pytest.fixture(scope="module")
def connection(running, folder):
    with closing(
        tapwright.connect(running.device, home=folder, config=tapwright.RuntimeConfig(hold=0))
    ) as opened:
        yield opened


@pytest.fixture
def phone(connection, rig):
    return connection
