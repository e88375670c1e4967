import json
import socket

import httpx2
import pytest

from tapwright.cli import main
from tapwright.core.errors import InputError, SetupError
from tapwright.drivers.ios.driver import IosDriver
from tapwright.drivers.registry import device_name
from testbeds.servers import HOST, Site, server_thread
from tests.drivers.ios.helpers import chat, find, hangs_up, labels, launch


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("http://127.0.0.1:8100/", "http://127.0.0.1:8100"),
        ("HTTP://Localhost:8100", "http://127.0.0.1:8100"),
        ("localhost", "http://127.0.0.1:8100"),
        ("127.0.0.1:8101", "http://127.0.0.1:8101"),
        ("[::1]", "http://[::1]:8100"),
        ("https://farm.example:443/phone/3/", "https://farm.example/phone/3"),
    ],
)
def test_a_phone_has_one_name(given, name):
    assert device_name(f"ios:{given}") == f"ios:{name}"


@pytest.mark.parametrize(
    "address",
    ["", "8100", "ftp://a", "http://", "http://a:99999", "http://a:x", "http://a?b", "a b", "http://u:pw9@a"],
)
def test_a_malformed_address_is_refused_with_an_example(address):
    with pytest.raises(InputError, match=r"ios:http://127\.0\.0\.1:8100") as refusal:
        device_name(f"ios:{address}")
    assert "pw9" not in str(refusal.value)


def test_nothing_is_searched_for():
    assert IosDriver.attached() == []


def test_wda_that_is_not_running_is_a_setup_error(home):
    with socket.socket() as ours:  # bound and not listening, so it refuses
        ours.bind((HOST, 0))
        with pytest.raises(SetupError, match=r"not running(?s:.*)Start it"):
            IosDriver(f"{HOST}:{ours.getsockname()[1]}", home)


def test_a_forwarder_with_nothing_behind_it_is_a_setup_error(wda, home):
    wda.mishap("/wda/locked", hangs_up)
    with pytest.raises(SetupError, match="still running"):
        IosDriver(wda.url, home)


def test_another_server_on_the_port_is_a_setup_error(home):
    class Page(Site):
        def do_GET(self):  # noqa: N802
            self.send_page(b"<p>Hello")

    with server_thread(Page) as url, pytest.raises(SetupError, match="is not WebDriverAgent"):
        IosDriver(url, home)


def test_a_locked_phone_is_a_setup_error(wda, home):
    wda.iphone.locked = True
    with pytest.raises(SetupError, match="Unlock it"):
        IosDriver(wda.url, home)


def test_proxy_variables_are_ignored(wda, home, monkeypatch):
    with socket.socket() as ours:
        ours.bind((HOST, 0))
        for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://{HOST}:{ours.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.setenv(name, "")
        assert "Messages" in labels(IosDriver(wda.url, home))


def test_its_waits_are_turned_down_in_every_session(driver, wda):
    for _ in range(2):
        wda.evict()
        driver.tap(find(driver, "Practice phone"))
        assert wda.settings["waitForIdleTimeout"] == wda.settings["animationCoolOffTimeout"] == 0


def test_looking_leaves_the_session_of_a_run_alone(driver, wda, home):
    chat(driver, "draft")
    session = wda.session
    onlooker = IosDriver(wda.url, home)
    assert "focused" in find(onlooker, "Message").flags
    onlooker.screenshot()
    onlooker.close(keep=False)
    assert wda.session == session


def test_closing_ends_only_our_own_session_and_no_app(driver, wda, home):
    chat(driver)
    driver.close(keep=False)
    assert wda.session is None
    second = IosDriver(wda.url, home)
    launch(second, "Messages")
    second.tap(find(second, "Message"))
    wda.evict()
    second.close(keep=False)
    assert wda.session is not None


def test_the_demo_runs_unchanged_from_the_command_line(wda, truth, capsys):
    assert main(["demo", "--device", wda.device, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["variables"]["answer"] == "Re: yes"
    assert truth.sent == [("Bob", "Coffee at five?")]


def test_the_simulator_has_one_session_and_no_back_route(wda):
    with httpx2.Client(base_url=wda.url, trust_env=False) as http:
        first, second = (http.post("/session", json={"capabilities": {}}).json()["sessionId"] for _ in "ab")
        replies = [http.get(f"/session/{first}/source"), http.post(f"/session/{second}/back")]
    assert [(each.status_code, each.json()["value"]["error"]) for each in replies] == [
        (404, "invalid session id"),
        (404, "unknown command"),
    ]
