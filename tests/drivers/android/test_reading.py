import io

import pytest
from PIL import Image

from tapwright.core.errors import DeviceError, Unsupported
from tests.drivers.android.harness import on_plain, on_server


def size_of(picture):
    return Image.open(io.BytesIO(picture)).size


def test_a_dump_that_is_cut_short_is_an_error_and_not_an_empty_screen(android, driver):
    android.phone.inject("unreadable_dump")
    with pytest.raises(DeviceError, match="cut short"):
        driver.observe()
    assert driver.find("Messages")


@on_server
def test_an_endless_animation_does_not_block_a_read(android, driver):
    android.handset.change(restless=True)
    assert driver.find("Messages")


@on_plain
def test_a_failed_dump_never_brings_back_an_earlier_screen(android, driver):
    android.files["/data/local/tmp/tapwright-dump.xml"] = android.phone.dump()
    android.handset.change(restless=True)
    with pytest.raises(DeviceError, match=r"idle state.*\n.*animations off"):
        driver.observe()


def test_a_phone_that_locks_during_a_run_is_an_error_until_it_is_unlocked(android, driver):
    android.lock(pin=True)
    android.handset.change(awake=True)
    with pytest.raises(DeviceError, match="locked with a PIN"):
        driver.observe()
    android.unlock()
    assert driver.find("Messages")


@on_server
def test_a_toast_is_an_alert_until_the_next_action(android, driver):
    for action in (lambda: driver.press("tab"), lambda: driver.show("Shop"), lambda: driver.stop("Shop")):
        android.toast("Saved 100% + 🎉")
        (toast,) = driver.roles("alert")
        assert toast.label == "Saved 100% + 🎉"
        with pytest.raises(Unsupported):
            driver.tap(toast)
        action()
        assert not driver.roles("alert")


def test_a_permission_dialog_belongs_to_the_app_that_asks(android, phone):
    android.ask_permission()
    phone.open("Shop")
    scene = phone.look()
    assert (scene.app, scene.size, scene.elements[0].role) == ("dev.tapwright.shop", (400, 840), "dialog")
    phone.tap("Only this time", expect={"visible": "Shop"})
    assert android.handset.answers == ["Only this time"]


def test_a_dialog_hides_the_window_under_it(driver):
    driver.show("Settings")
    driver.tap(driver.find("Language"))
    assert driver.roles("dialog")
    assert not driver.all("Wi-Fi")


@on_server
def test_waiting_ends_with_a_change(android, chat):
    android.phone.receive("Bob", "Later", after=0.2)
    chat.observe()
    chat.wait(600)  # longer than a test may take
    assert chat.all("Later")


def test_a_screenshot_follows_the_rotation(android, driver):
    assert size_of(driver.screenshot()) == (400, 840)
    android.rotate()
    assert size_of(driver.screenshot()) == driver.observe().size == (840, 400)


@on_plain
def test_a_foldable_gives_a_clean_picture_of_its_main_display(android, driver):
    android.handset.change(foldable=True)
    assert size_of(driver.screenshot()) == (400, 840)


def test_a_secure_screen_is_told_apart_from_a_dark_one(android, driver):
    android.sleep()
    assert size_of(driver.screenshot()) == (400, 840)
    android.handset.change(awake=True, secure=True)
    with pytest.raises(DeviceError, match="forbids screenshots"):
        driver.screenshot()


def test_half_a_picture_is_an_error(android, driver, monkeypatch):
    whole = android.handset.picture
    monkeypatch.setattr(android.handset, "picture", lambda kind: whole(kind)[:2000])
    with pytest.raises(DeviceError, match="not a whole picture"):
        driver.screenshot()


@on_server
def test_a_verified_tap_reads_the_tree_three_times(android, phone):
    phone.open("Messages")
    before = android.calls["dump"]
    phone.tap("Bob", expect={"visible": "Send"})
    assert android.calls["dump"] - before <= 3
