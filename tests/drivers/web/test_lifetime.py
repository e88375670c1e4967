"""A browser outlives its client, answers to its owner alone, and ends when told to."""

import json
import os
import signal
import stat
import subprocess
import sys
from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect as open_socket

from tapwright.core.errors import DeviceError, SetupError
from tapwright.drivers.web.driver import WebDriver
from testbeds.servers import wait_until
from tests.drivers.web.harness import Phone, labels

FORM = """<input aria-label="Draft"><p>Old news</p>
    <button onclick="document.body.append('Answered ' + confirm('Send?'))">Ask</button>"""

CLIENT = """
import pathlib, sys
from tapwright.drivers.web.driver import WebDriver
from tests.drivers.web.harness import Phone
address, folder, url, other = sys.argv[1:]
phone = Phone(WebDriver(address, pathlib.Path(folder)), None)
for each in (url, other, url):
    phone.open(each)
phone.type("Draft", "half done")
serial = phone.find("Old news").serial
phone.tap("Ask")
phone.find("Send?")
print(serial, flush=True)
input()
"""


@pytest.fixture
def connect(chromium, site, tmp_path):
    """Whatever a test connects to is ended with it."""
    with ExitStack() as stack:

        def connect(address=""):
            driver = WebDriver(address, tmp_path)
            stack.callback(driver.close, keep=False)
            return Phone(driver, site)

        yield connect


def processes(folder):
    """The command lines of all that runs on this folder, by process id."""
    listing = subprocess.run(["ps", "-ww", "-eo", "pid=,args="], capture_output=True, text=True, check=True)
    return {int(line.split()[0]): line for line in listing.stdout.splitlines() if str(folder) in line}


def kill_a_client(address, folder, site, how):
    """It dies with two tabs, a draft and an open dialog. Returns a serial that it saw."""
    command = [
        sys.executable,
        "-c",
        CLIENT,
        address,
        str(folder),
        site.add(FORM),
        site.add("<p>Other", foreign=True),
    ]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, start_new_session=True) as client:
        serial = int(client.stdout.readline())
        os.killpg(client.pid, how)
        client.wait()
    return serial


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_the_browser_outlives_a_killed_client(connect, site, tmp_path, how):
    serial = kill_a_client("", tmp_path, site, how)
    phone = connect()
    assert not phone.driver.started
    assert labels(phone.driver.observe()) == ["Send?", "Cancel", "OK"]
    phone.tap("OK")
    assert phone.find("Answered true")
    assert (phone.find("Draft").value, phone.find("Old news").serial) == ("half done", serial)
    assert phone.js("[innerWidth, navigator.maxTouchPoints, navigator.userAgent.includes('Mobile')]") == [
        412,
        5,
        True,
    ]
    phone.driver.close(keep=False)
    assert not any("chromium" in each for each in processes(tmp_path).values() if "keeper" not in each)
    wait_until(lambda: not processes(tmp_path), "the keeper to end")


def test_a_second_client_looks_without_disturbing_the_first(connect):
    first = connect()
    scene = first.show(FORM + "<script>resized = 0; onresize = () => resized++</script>")
    second = connect()
    assert (first.driver.started, second.driver.started) == (True, False)
    assert second.driver.observe().layout == scene.layout
    first.tap("Ask")
    second.find("Send?")
    third = connect()
    assert "Send?" in labels(third.driver.observe())
    second.driver.close(keep=True)
    third.driver.close(keep=False)
    first.tap("OK")
    assert first.find("Answered true")
    assert first.js("[resized, innerWidth, navigator.maxTouchPoints]") == [0, 412, 5]


def test_a_profile_is_private_and_keeps_its_logins(connect, site, tmp_path):
    phone = connect("work")
    url = phone.show("<p>Home").location
    phone.js(
        "document.cookie = 'session=1'; document.cookie = 'lasting=2; max-age=999'; localStorage.token = 3"
    )
    file = tmp_path / "work" / "endpoint.json"
    endpoint = json.loads(file.read_text())
    assert [stat.S_IMODE(each.stat().st_mode) for each in (file, file.parent)] == [0o600, 0o700]
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(endpoint["url"], additional_headers=headers, proxy=None)
    commands = " ".join(processes(tmp_path).values())
    assert "--remote-debugging-pipe" in commands
    assert endpoint["token"] not in commands
    assert "--remote-debugging-port" not in commands
    phone.driver.close(keep=False)
    with pytest.raises(DeviceError, match="closed"):
        phone.driver.observe()

    phone = connect("work")
    assert (phone.driver.started, phone.driver.observe().elements) == (True, ())
    phone.open(url)
    assert phone.js("[document.cookie.split('; ').sort(), localStorage.token]") == [
        ["lasting=2", "session=1"],
        "3",
    ]


def test_a_crash_heals(connect, tmp_path):
    phone = connect()
    phone.show("<p>Before")
    [keeper] = [pid for pid, line in processes(tmp_path).items() if ".keeper" in line]
    os.kill(keeper, signal.SIGKILL)
    wait_until(lambda: not processes(tmp_path), "the browser to follow its keeper")
    for call in (phone.driver.observe, phone.driver.screenshot):
        with pytest.raises(DeviceError, match="browser"):
            call()
    phone = connect()
    assert phone.driver.started
    assert labels(phone.show("<p>After")) == ["After"]


def test_a_page_left_hanging_does_not_keep_the_next_client_out(connect):
    phone = connect()
    phone.show("<p>Stuck")
    phone.js("setTimeout(() => { for (;;); })")
    phone.driver.close(keep=True)
    assert connect().find("Stuck")


def test_attaching_to_a_running_browser(connect, chromium, site, tmp_path):
    data = tmp_path / "theirs"
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--remote-debugging-port=0"]
    with subprocess.Popen(
        [chromium, *flags, f"--user-data-dir={data}", "about:blank"], stderr=subprocess.DEVNULL
    ) as theirs:
        try:
            port = data / "DevToolsActivePort"
            wait_until(lambda: port.exists() and port.read_text(), "Chromium to listen")
            address = f"http://127.0.0.1:{port.read_text().split()[0]}"
            serial = kill_a_client(address, tmp_path, site, signal.SIGKILL)
            phone = connect(address)
            assert phone.find("Answered false")
            assert (phone.find("Draft").value, phone.find("Old news").serial) == ("half done", serial)
            other = connect(address)
            other.driver.observe()
            other.driver.close(keep=False)
            assert (phone.driver.started, phone.driver.observe().size) == (False, (412, 915))
            phone.driver.close(keep=False)
            assert connect(address).find("Draft").value == "half done"
        finally:
            theirs.terminate()


def test_set_up_failures_say_what_to_do(connect, site, monkeypatch, tmp_path):
    with pytest.raises(SetupError, match="--remote-debugging-port"):
        connect(f"http://{site.host}")
    for program, reason in [(str(tmp_path / "absent"), "not a program"), ("false", "did not start")]:
        monkeypatch.setenv("TAPWRIGHT_CHROMIUM", program)
        with pytest.raises(SetupError, match=reason):
            connect()
    monkeypatch.delenv("TAPWRIGHT_CHROMIUM")
    monkeypatch.setattr("tapwright.drivers.web.chromium._NAMES", ())
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    with pytest.raises(SetupError, match="playwright install chromium"):
        connect()


def test_the_driver_imports_without_playwright():
    check = "import sys, tapwright.drivers.web.driver; sys.exit('playwright' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
