import os
import socketserver
import subprocess
import sys
import threading

import pytest

from tapwright.core.errors import InputError, SetupError
from tapwright.drivers.android.driver import AndroidDriver
from tapwright.drivers.registry import device_name
from testbeds.servers import HOST, free_ports, wait_until
from tests.drivers.android.harness import on_plain, on_server


def test_the_demo_runs_unchanged_and_a_fallback_is_said_once(android, route):
    command = [sys.executable, "-m", "tapwright", "demo", "--device", "android"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert android.phone.sent == [("Bob", "Coffee at five?")]
    assert done.stderr.count("Using plain adb") == (route == "plain")


def test_it_says_which_route_is_in_use(driver, route):
    assert driver.route == {"server": "uiautomator2 server", "plain": "plain adb"}[route]


@on_server
def test_the_one_phone_is_listed_and_named(android):
    (listed,) = AndroidDriver.attached()
    assert (listed.address, listed.description, listed.problem) == (android.serial, "Practice Phone", None)
    assert device_name("android") == android.device


@on_server
def test_an_unauthorised_phone_is_listed_with_the_fix_and_refused(android, connect):
    android.unauthorise()
    assert "Allow USB debugging" in AndroidDriver.attached()[0].problem.hint
    with pytest.raises(SetupError, match="Allow USB debugging"):
        connect()


@on_server
def test_no_phone_and_an_unknown_serial_are_refused(android, tmp_path):
    with pytest.raises(SetupError, match=f"ZX1 is not attached\n.*{android.device}"):
        AndroidDriver("ZX1", tmp_path)
    android.pull_cable()
    with pytest.raises(SetupError, match=r"no Android phone is attached\n.*USB debugging"):
        AndroidDriver.canonical("")


@on_server
def test_a_network_address_is_connected_to(android, connect):
    android.forget()
    assert AndroidDriver.attached() == []
    assert connect().observe().app == "dev.tapwright.launcher"


def test_each_state_that_adb_reports_has_its_fix(monkeypatch):
    listing = (
        b"A1   no permissions (missing udev rules? user is in the plugdev group); see [url] usb:1-2\n"
        b"B2   offline transport_id:2\n"
        b"C3   recovery transport_id:3\n"
    )

    class Listing(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(b"OKAY%04x%s" % (len(listing), listing))

    with socketserver.TCPServer((HOST, 0), Listing) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        point_at(server.server_address[1], monkeypatch)
        problems = [str(each.problem) for each in AndroidDriver.attached()]
        with pytest.raises(SetupError, match="android:A1, android:B2, android:C3"):
            AndroidDriver.canonical("")
        server.shutdown()
    assert "udev" in problems[0]
    assert "adb reconnect" in problems[1]
    assert "recovery" in problems[2]


def test_no_adb_is_a_set_up_error(monkeypatch):
    point_at(free_ports(1)[0], monkeypatch)
    with pytest.raises(SetupError, match="platform-tools"):
        AndroidDriver.attached()


def test_a_malformed_serial_is_bad_input():
    with pytest.raises(InputError):
        AndroidDriver.canonical("one\ntwo")


def point_at(port, monkeypatch):
    monkeypatch.delenv("ANDROID_SERIAL", raising=False)
    monkeypatch.setenv("ANDROID_ADB_SERVER_HOST", HOST)
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
    monkeypatch.setenv("ADBUTILS_ADB_PATH", os.devnull)


def test_another_automation_client_is_named(android, connect, caplog):
    android.hold_by_another_client()
    with pytest.raises(SetupError, match=r"holds the phone .*com.wetest.uia2.Main \(process 4242\)"):
        connect()
    assert not caplog.records


@on_server
def test_a_killed_holder_frees_the_phone(android, connect):
    script = "import tapwright; p = tapwright.connect('android'); p.look(); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        with pytest.raises(SetupError, match=r"dev\.tapwright\.Main"):
            connect()
        holder.kill()
    wait_until(lambda: not android.resident.running, "the server to end")
    assert connect().route == "uiautomator2 server"


@on_server
def test_the_jars_are_copied_once_and_again_when_damaged(android, connect):
    connect().close(keep=True)
    connect().close(keep=True)
    assert android.calls["push"] == 2
    android.files["/data/local/tmp/tapwright-u2.jar"] = b"half"
    connect()
    assert android.calls["push"] == 3


@on_server
@pytest.mark.parametrize(
    ("flaw", "said"),
    [({"address": "0" * 32}, "loopback"), ({"checks_token": False}, "without its token")],
)
def test_a_server_that_is_not_private_is_stopped(android, connect, caplog, flaw, said):
    vars(android.resident).update(flaw)
    driver = connect()
    assert driver.route == "plain adb"
    assert said in caplog.text
    assert driver.find("Messages")
    assert not android.resident.running


@on_server
def test_a_server_that_cannot_read_is_not_taken_for_ready(android, connect):
    android.resident.faults["screen"] = "fail"
    assert connect().route == "plain adb"


@on_plain
def test_a_restless_screen_does_not_prevent_connecting(android, connect):
    android.handset.change(restless=True)
    assert connect().route == "plain adb"


@pytest.mark.parametrize("state", ["sleep", "lock"])
def test_a_sleeping_screen_is_woken_at_the_start_and_later(android, connect, state):
    getattr(android, state)()
    driver = connect()
    assert (android.handset.awake, android.handset.lock) == (True, None)
    getattr(android, state)()
    assert driver.find("Messages")


def test_a_pin_is_left_to_a_person(android, connect):
    android.lock(pin=True)
    with pytest.raises(SetupError, match=r"locked with a PIN.*\nUnlock it"):
        connect()
    assert android.calls["key"] == android.calls["tap"] == 0
