"""What every test gets: a private home, no model credentials, and the testbeds."""

import os
import re

import pytest
from hypothesis import HealthCheck, settings

import tapwright
from tapwright.drivers.practice.phone import PracticePhone
from testbeds import Unavailable
from testbeds.django_admin import DjangoAdmin
from testbeds.servers import free_ports
from testbeds.supplies import program
from tests.flows import QUICK

(CLOSED_PORT,) = free_ports(1)
IN_CI = bool(os.environ.get("CI"))

# The developer's own settings, and whatever could lead a test to a real model.
OUTSIDE_SETTING = re.compile(
    r"TAPWRIGHT_(?!CHROMIUM$).*"
    r"|(ANTHROPIC|AZURE_OPENAI|GEMINI|GOOGLE|OLLAMA|OPENAI|OPENROUTER)_.*"
    r"|.*_(API_KEY|BASE_URL)"
)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--device", help="run tests/conformance on this phone, such as android:SERIAL or ios:URL"
    )


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """A service that cannot be had skips the test on a developer's machine, and fails it in CI."""
    try:
        return (yield)
    except Unavailable as reason:
        if IN_CI:
            raise
        pytest.skip(str(reason))


pytest_runtest_setup = pytest_runtest_call  # the same for fixtures


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, request):
    for name in filter(OUTSIDE_SETTING.fullmatch, list(os.environ)):
        monkeypatch.delenv(name)
    if not request.config.getoption("--device"):  # no test may reach, or start, the machine's own adb
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(CLOSED_PORT))
        monkeypatch.setenv("ADBUTILS_ADB_PATH", os.devnull)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("TAPWRIGHT_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def chromium():
    name = os.environ.get("TAPWRIGHT_CHROMIUM") or "chromium"
    return program(name, "Install it (apt install chromium), or set TAPWRIGHT_CHROMIUM to its path.")


@pytest.fixture
def chat():
    from testbeds.chat import Chat  # slixmpp is slow to import, and most tests do not need it

    with Chat() as running:
        yield running


@pytest.fixture
def admin():
    with DjangoAdmin() as running:
        yield running


@pytest.fixture
def truth(home):
    """The practice phone from behind its screen."""
    return PracticePhone.at(home)


@pytest.fixture
def phone():
    """The practice phone from in front, with short timeouts."""
    with tapwright.connect("practice", config=QUICK) as connected:
        yield connected
