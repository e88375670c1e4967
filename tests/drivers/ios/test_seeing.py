import base64
import io

import pytest
from PIL import Image

from tapwright import secret
from tapwright.core.errors import DeviceError, StepFailed, Unsupported
from tapwright.core.scene import Bounds
from tapwright.drivers.practice.widgets import at
from testbeds.ios_screen import Widget
from tests.drivers.ios.helpers import chat, fails, find, labels, launch, widget


def test_scenes_are_in_points_and_screenshots_in_pixels(driver):
    assert driver.observe().size == (400, 840)
    assert Image.open(io.BytesIO(driver.screenshot())).size == (800, 1680)


def test_a_secret_is_masked_where_the_pixels_show_it(phone, monkeypatch):
    phone.open("Messages")
    phone.tap("Bob")
    pictures = []
    for name, text in {"ONE": "iiiiiiiiiiiiiiiiiiii", "TWO": "WWWWWWWWWWWWWWWWWW"}.items():
        monkeypatch.setenv(f"TAPWRIGHT_SECRET_{name}", text)
        phone.type("Message", secret(name))
        pictures.append(Image.open(phone.screenshot(name)).tobytes())
    assert pictures[0] == pictures[1]


def test_geometry_follows_the_phone_as_it_turns(driver, wda):
    assert driver.observe().size == (400, 840)
    wda.iphone.show(Widget("Button", at(700, 300, 100, 44), "Far right"), screen=Bounds(0, 0, 840, 400))
    assert driver.observe().size == (840, 400)
    driver.tap(find(driver, "Far right"))
    assert wda.iphone.touched == ["Far right"]


def test_a_placeholder_is_a_hint_and_not_a_value(driver):
    chat(driver)
    field = find(driver, "Message")
    assert (field.value, field.hint) == ("", "Message")


def test_the_focus_shows_though_the_source_lacks_it(driver, wda):
    wda.iphone.show(widget("TextField", 100, "First"), widget("TextField", 160, "Second"))
    driver.tap(find(driver, "Second"))
    assert [each.label for each in driver.observe().elements if "focused" in each.flags] == ["Second"]


def test_what_the_keyboard_covers_is_never_tapped(phone, wda):
    under_suggestions, half_covered = widget("Button", 580, "Save"), widget("Button", 552, "Next")
    half_covered.frame = half_covered.frame._replace(bottom=640)
    wda.iphone.show(widget("TextField", 100, "Name"), half_covered, under_suggestions)
    phone.type("Name", "Ann")
    with pytest.raises(StepFailed, match="Save"):
        phone.tap("Save", timeout=0.2)
    with pytest.raises(StepFailed, match="nothing reacted"):
        phone.tap("Next", timeout=0.2, repeatable=True)
    assert wda.iphone.touched == ["Name", "Next"]


def test_a_system_alert_is_the_whole_scene_until_it_is_answered(phone, wda):
    phone.open("Messages")
    wda.iphone.ask("“Messages” Would Like to Send You Notifications", "Don’t Allow", "Allow")
    scene = phone.look()
    assert scene.app == "com.apple.MobileSMS"  # the app that asks
    assert [each.role for each in scene.elements] == ["dialog", "text", "button", "button"]
    assert wda.iphone.answers == []  # nothing answers it for the user
    phone.tap("Don't Allow", expect={"visible": "Bob"})
    assert wda.iphone.answers == ["Don’t Allow"]


def test_back_cancels_an_alert_and_never_guesses(driver, wda):
    wda.iphone.ask("Delete it?", "Delete", "Cancel")
    driver.press("back")
    wda.iphone.ask("Delete it?", "Delete", "Keep")
    with pytest.raises(Unsupported, match="Delete, Keep"):
        driver.press("back")
    assert wda.iphone.answers == ["Cancel"]


def test_the_app_is_known_when_the_source_does_not_name_it(driver, wda):
    wda.names_bundle = False
    assert launch(driver, "Settings") == driver.observe().app == "com.apple.Preferences"


@pytest.mark.parametrize(
    "mishap",
    [fails("unknown error"), lambda run: run()[:500], lambda run: "", lambda run: None, lambda run: {}],
)
def test_a_failed_read_is_an_error_and_not_an_empty_screen(driver, wda, mishap):
    wda.mishap("/source", mishap)
    with pytest.raises(DeviceError):
        driver.observe()
    assert "Messages" in labels(driver)


@pytest.mark.parametrize(
    "mishap",
    [
        fails("unable to capture screen"),
        lambda run: base64.b64encode(b"Warning: ").decode() + run(),
        lambda run: "a",
        lambda run: None,
    ],
)
def test_a_failed_screenshot_is_an_error_and_not_a_black_picture(driver, wda, mishap):
    wda.mishap("/screenshot", mishap)
    with pytest.raises(DeviceError):
        driver.screenshot()
