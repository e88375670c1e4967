import pytest

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported
from tapwright.drivers.ios.driver import IosDriver
from testbeds.iphone import PAGE
from tests.drivers.ios.helpers import chat, find, labels, launch, widget

SHOP = "dev.tapwright.shop"


# Typing


def test_dropped_characters_are_typed_again(phone, truth):
    phone.open("Messages")
    phone.tap("Bob")
    truth.inject("dropped_characters", count=2)
    phone.type("Message", "hello")
    phone.press("enter")
    assert truth.sent == [("Bob", "hello")]


def test_text_never_goes_to_the_field_that_had_the_focus_before(driver, wda, impatient):
    name, password = widget("TextField", 100, "Name"), widget("SecureTextField", 160, "Password")
    wda.iphone.show(name, password)
    driver.type(find(driver, "Name"), "ann")
    wda.mishap("/actions", lambda run: None)
    with pytest.raises(DeviceError, match="did not take the focus"):
        driver.type(find(driver, "Password"), "hunter2")
    assert (name.value, password.value) == ("ann", "")


def test_a_field_that_has_the_focus_is_not_tapped_again(driver, wda):
    wda.iphone.show(field := widget("TextField", 100, "Name"))
    for text in ("one", "two"):
        driver.type(find(driver, "Name"), text)
    assert (field.value, wda.iphone.touched) == ("two", ["Name"])


def test_a_field_that_holds_its_own_placeholder_is_still_cleared(driver, wda):
    wda.iphone.show(field := widget("SearchField", 100, value="Search", placeholder="Search"))
    driver.type(find(driver, "Search"), "tea")
    assert field.value == "tea"


@pytest.mark.parametrize("text", ["one\ntwo", "one\r", "one\ttwo", "one\b", "\ud83d"])
def test_text_that_would_act_as_a_key_is_refused(driver, truth, text):
    chat(driver, "draft")
    with pytest.raises(Unsupported):
        driver.type(find(driver, "Message"), text)
    assert (find(driver, "Message").value, truth.sent) == ("draft", [])


def test_a_text_view_takes_line_breaks(phone, wda):
    wda.iphone.show(notes := widget("TextView", 100, "Notes"))
    phone.type("Notes", "one\r\ntwo")
    assert notes.value == "one\ntwo"


def test_sliders_and_wheels_are_set(phone, driver, wda):
    volume, speed = widget("Slider", 100, "Volume", "10%"), widget("Slider", 160, "Speed", "10%")
    wda.iphone.show(volume, speed, month := widget("PickerWheel", 300, "Month", "May"))
    phone.set("Speed", "75")
    phone.set("Month", "June")
    with pytest.raises(Unsupported, match="0 to 100"):
        driver.choose(find(driver, "Volume"), "250")
    assert (volume.value, speed.value, month.value) == ("10%", "75%", "June")


# Keys and gestures


def test_back_taps_the_button_that_is_named_for_the_screen_before(driver):
    chat(driver, "draft")
    assert find(driver, "Back").label == "Messages"
    driver.press("back")
    assert "Anna" in labels(driver)


def test_back_swipes_from_the_edge_where_there_is_no_button(driver, wda):
    wda.iphone.show(widget("Button", 50, "Edit"))
    assert driver.observe().app == PAGE
    driver.press("back")
    assert (driver.observe().app != PAGE, wda.iphone.touched) == (True, [])


def test_escape_hides_the_keyboard_only_when_it_is_up_and_never_goes_back(driver, wda, truth):
    chat(driver, "draft")
    with pytest.raises(Unsupported, match="no key that hides it"):
        driver.press("escape")
    wda.iphone.keyboard_can_hide = True
    driver.press("escape")
    with pytest.raises(Unsupported, match="no alert or keyboard"):
        driver.press("escape")
    assert (find(driver, "Message").value, truth.sent) == ("draft", [])


@pytest.mark.parametrize("key", ["enter", "down", "delete"])
def test_a_key_that_would_go_nowhere_is_refused(driver, key):
    with pytest.raises(Unsupported):
        driver.press(key)


@pytest.mark.parametrize(("distance", "moved"), [(3, 20), (144, 144)])
def test_a_scroll_neither_flings_nor_taps(driver, distance, moved):
    launch(driver, "Messages")
    before = find(driver, "Gus").bounds.top
    driver.scroll(next(each for each in driver.observe().elements if each.role == "list"), "down", distance)
    assert before - find(driver, "Gus").bounds.top == moved


# Apps


def test_an_app_that_is_not_apples_opens_by_its_icon_and_is_remembered(driver, wda, home):
    with pytest.raises(Unsupported, match="Open it once"):
        driver.identify("Shop")
    assert launch(driver, "shop") == driver.observe().app == SHOP
    later = IosDriver(wda.url, home / "ios")
    assert later.identify("Shop") == SHOP
    assert "Shop" in later.apps()


def test_an_app_restarts_the_first_time_that_it_is_opened_by_name(driver):
    launch(driver, SHOP)
    driver.tap(find(driver, "Cart"))
    launch(driver, "Shop", restart=True)
    assert "Green tea" in labels(driver)


@pytest.mark.parametrize("app", ["Shpo", "com.example.absent", "Safari"])
def test_an_app_that_is_not_there_leaves_the_screen_as_it_was(driver, app):
    chat(driver, "draft")
    with pytest.raises(Unsupported, match="Shop"):
        launch(driver, app)
    assert find(driver, "Message").value == "draft"


def test_a_link_opens_in_the_app_that_the_phone_chooses(driver, wda):
    wda.iphone.links["shop"] = SHOP
    assert launch(driver, "shop://cart") == SHOP
    with pytest.raises(DeviceError):
        launch(driver, "nobody://home")


def test_opening_on_a_phone_that_has_locked_itself_says_so(driver, wda):
    wda.iphone.locked = True
    with pytest.raises(NotDelivered, match="Unlock it"):
        launch(driver, "Messages")


@pytest.mark.parametrize("option", [{"clear": True}, {"permissions": ["camera"]}])
def test_what_wda_cannot_do_to_an_app_is_refused_before_anything_happens(driver, wda, option):
    wda.log.clear()
    with pytest.raises(Unsupported):
        launch(driver, "Messages", **option)
    assert wda.log == []
