"""The Java that runs on the phone: the jar that ships, on a JVM, behind the real adb server."""

import socket
import zipfile

import pytest

from android import build, dalvik
from tapwright.core.errors import NotDelivered
from tapwright.drivers.android.launch import ENTRY_JAR, SERVER_JAR
from testbeds.android.jvm import JvmResident, prepare_classes
from testbeds.servers import HOST, wait_until
from tests.drivers.android.harness import on_server


@pytest.fixture(scope="module")
def classes(tmp_path_factory):
    prepare_classes(folder := tmp_path_factory.mktemp("classes"))
    return folder


@pytest.fixture
def driver(android, connect, classes, caplog):
    android.resident = JvmResident(android.handset, classes)
    driver = connect()
    assert driver.route == "uiautomator2 server", caplog.text  # so it is on loopback, and wants its token
    return driver


def test_the_jar_is_built_from_the_current_source():
    with zipfile.ZipFile(ENTRY_JAR) as jar:
        assert jar.read(build.DIGEST).decode() == build.digest(), "Run: python -m android.build"


def test_every_method_that_it_calls_is_known_to_a_jar_built_with_the_real_sdk():
    """A stand-in with a wrong signature would compile, and fail only on a phone."""
    called = {each for each in dalvik.methods(ENTRY_JAR) if not each.startswith(("java/", "dev/tapwright/"))}
    assert called - dalvik.methods(SERVER_JAR) == set()


@on_server
def test_nothing_is_answered_without_the_token(android, driver):
    def status(request):
        with socket.create_connection((HOST, android.resident.port)) as connection:
            connection.sendall(f"{request}\r\n\r\n".encode())
            return int(connection.makefile().readline().split()[1])

    token = android.resident.token
    for path in ("/screen", "/tap/1/1/1/1", "/stop", "/jsonrpc/0", "/"):
        for header in ("", "\r\nAuthorization: Bearer ", f"\r\nAuthorization: Bearer {token[:-1]}"):
            assert status(f"POST {path} HTTP/1.1{header}") == 401
    assert not driver.roles("alert")
    assert status(f"GET /screen HTTP/1.1\r\nAuthorization: Bearer {token}") == 200
    assert status(f"GET /stop HTTP/1.1\r\nAuthorization: Bearer {token}") == 404


@on_server
def test_it_reads_and_fills(driver):
    scene = driver.observe()
    assert (scene.app, scene.size) == ("org.example.notes", (400, 800))
    assert [each.bounds for each in driver.roles("keyboard")] == [(0, 500, 400, 800)]
    assert (driver.field.hint, driver.field.value) == ("Note", "")
    for text in ('🎉 你好 <a href="x">&amp;\n\ttwo', "Note", "é" * 20_000):
        driver.type(driver.field, text)
        assert driver.field.value == text
    assert "focused" in driver.field.flags
    driver.type(driver.field, "bell\a")
    assert driver.field.value == "bell."


@on_server
def test_inputs_reach_the_stock_service(driver):
    def last_input():
        (toast,) = driver.roles("alert")
        return toast.label

    driver.tap(driver.field, hold=0.8)
    assert last_input() == "[click, 200, 130, 800]"
    driver.swipe((1, 2), (3, 4))
    assert last_input() == "[swipe, [1, 2, 3, 4], 12]"
    driver.press("enter")
    driver.wait(600)  # at once, for it changed after the last look
    assert last_input() == "[key, 66]"
    driver.type(driver.field, "")
    assert not driver.roles("alert")
    with pytest.raises(NotDelivered):
        driver._route.key(-1)


@on_server
def test_it_names_apps_leaves_a_failed_screenshot_to_screencap_and_ends_with_its_stream(android, driver):
    assert driver._route.labels() == {"org.example.notes/org.example.notes.Main": "Café Notes"}
    assert driver.screenshot().startswith(b"\x89PNG")
    driver.close(keep=True)
    wait_until(lambda: android.resident.port is None, "the JVM to exit")
