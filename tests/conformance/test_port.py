"""Each method of the Driver port, judged by what the app itself recorded."""

import pytest

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported
from testbeds.servers import wait_until
from tests.conformance.hands import labels, main_list

SHELL = r"""a#b ~c %s 100% $(id) `id` $HOME; "d" 'e' \n <f> & g|h * -x"""
UNICODE = "Grüße 你好 שלום Привет 👋🏽"


def arrives(rig, *messages):
    wait_until(lambda: len(rig.sent) >= len(messages), "the message")
    assert rig.sent == list(messages)


def cart(hands, *names):
    hands.open("Shop")
    for name in names:
        hands.tap("Add", in_row=name)
    hands.tap("Cart")
    hands.find("Checkout")
    cart_holds(hands.rig, *names)


def cart_holds(rig, *names):
    wait_until(lambda: len(rig.cart) == len(names), f"the cart to hold {names}")
    assert rig.cart == list(names)


# Seeing


def test_a_scene_has_the_roles_and_states_that_the_app_has(hands, rig):
    scene = hands.open("Settings")
    toggles = {
        each.label: "checked" in each.flags for each in scene.elements if each.role in ("switch", "checkbox")
    }
    [choice] = (each for each in scene.elements if each.role == "select")
    assert toggles | {choice.label: choice.value} == rig.settings


def test_a_scene_holds_only_what_is_in_view(hands):
    shown = labels(hands.open("Shop"))
    assert "Tea" in shown
    assert "Umbrella" not in shown


def test_a_screenshot_has_a_button_exactly_where_the_scene_does(hands):
    hands.chat()
    hands.type("Message", "draft")  # a keyboard may move it
    box = hands.find("Send").bounds
    picture, (x, y) = hands.picture(hands.driver.observe()), box.centre

    def blue(*point):
        red, _, blue = picture.getpixel(point)
        return blue - red > 100

    for margin, inside in ((-4, True), (4, False)):
        edges = [
            (box.left - margin, y),
            (box.right + margin, y),
            (x, box.top - margin),
            (x, box.bottom + margin),
        ]
        assert [blue(*each) for each in edges] == [inside] * 4


# Apps


def test_open_keeps_an_apps_state_and_restart_drops_it(hands, rig):
    hands.chat()
    hands.type("Message", "draft")
    hands.open("Shop")
    hands.open("Messages", restart=False)
    hands.tap("Send")
    arrives(rig, ("Bob", "draft"))
    assert "Anna" in labels(hands.open("Messages", restart=True))


def test_a_stopped_app_starts_afresh(hands, rig):
    hands.chat()
    app = hands.driver.identify(rig.app("Messages"))
    hands.driver.stop(rig.app("Messages"))
    hands.until(lambda scene: scene.app != app)
    assert "Anna" in labels(hands.open("Messages", restart=False))


def test_clear_wipes_an_app_or_is_refused(hands, rig, kind):
    cart(hands, "Tea")
    options = {"restart": False, "clear": True, "permissions": ()}
    if kind == "ios":
        with pytest.raises(Unsupported):
            hands.driver.open(rig.app("Shop"), **options)
        cart_holds(hands.rig, "Tea")
    else:
        hands.driver.open(rig.app("Shop"), **options)
        hands.find("0 items")


# Touching


def test_a_tap_lands_once_and_a_double_tap_twice(hands):
    hands.open("Shop")
    hands.driver.tap(hands.find("Add", in_row="Honey"), count=2)
    hands.tap("Add", in_row="Tea")
    cart_holds(hands.rig, "Honey", "Honey", "Tea")


def test_a_long_press_is_not_a_tap(hands):
    cart(hands, "Tea", "Honey")
    hands.tap("Honey")
    hands.driver.tap(hands.find("Tea"), hold=0.6)
    cart_holds(hands.rig, "Honey")


def test_a_swipe_reaches_the_row_that_it_starts_on(hands):
    cart(hands, "Tea", "Honey")
    y, width = hands.find("Honey").point[1], hands.driver.observe().size[0]
    hands.driver.swipe((width * 8 // 10, y), (width // 10, y))
    cart_holds(hands.rig, "Tea")


def test_a_scroll_goes_as_far_as_it_is_asked_and_comes_back(hands):
    view, start = main_list(hands.open("Shop")), hands.find("Item 5").bounds.top
    distance = view.bounds.height // 3
    hands.driver.scroll(view, "down", distance)
    assert start - hands.find("Item 5").bounds.top == pytest.approx(distance, rel=0.1)
    hands.driver.scroll(view, "up", distance * 2)
    assert hands.find("Item 5").bounds.top == start


# Typing


@pytest.mark.parametrize("text", [SHELL, UNICODE], ids=["shell", "unicode"])
def test_text_arrives_exactly(hands, rig, kind, text):
    hands.chat()
    hands.type("Message", "to be replaced")
    if kind == "android-adb" and not text.isascii():
        with pytest.raises(Unsupported):
            hands.type("Message", text)
        text = "to be replaced"
    else:
        hands.type("Message", text)
    assert rig.sent == []
    hands.tap("Send")
    arrives(rig, ("Bob", text))


def test_a_cleared_field_shows_its_hint_and_has_no_value(hands):
    assert hands.chat().value == ""
    for text in ("draft", ""):
        hands.type("Message", text)
        field = hands.find("Message", role="field", value=text)
    assert (field.hint, "focused" in field.flags) == ("Message", True)


def test_a_password_reaches_the_app_and_not_the_scene(hands):
    cart(hands, "Tea")
    hands.tap("Checkout")
    for name, text in [("Card PIN", "a wrong one"), ("Address", "1 High St"), ("Card PIN", "p@ss w0rd$")]:
        hands.type(name, text)
    assert "password" in hands.find("Card PIN", role="field", value="•" * 10).flags
    assert "w0rd" not in str(hands.driver.observe().to_dict())
    hands.tap("Pay")
    hands.find("Order placed")
    [placed] = hands.rig.orders
    assert (placed["address"], placed["pin"]) == ("1 High St", "p@ss w0rd$")


def test_only_a_field_takes_text(hands, rig):
    hands.chat()
    hands.type("Message", "draft")
    with pytest.raises(Unsupported):
        hands.driver.type(hands.find("Send"), "text")
    assert (hands.find("Message", role="field").value, rig.sent) == ("draft", [])


# Keys


def test_backspace_and_enter_go_to_the_field_just_typed_in(hands, rig):
    hands.chat()
    hands.type("Message", "hello!")
    hands.driver.press("backspace")
    hands.driver.press("enter")
    arrives(rig, ("Bob", "hello"))


def test_tab_moves_to_the_next_field(hands):
    cart(hands, "Tea")
    hands.tap("Checkout")
    hands.type("Address", "1 High St")
    hands.driver.press("tab")
    hands.find("Card PIN", role="field", focused=True)


def test_back_goes_back_one_screen(hands):
    cart(hands, "Tea")
    hands.tap("Checkout")
    hands.find("Pay")
    hands.driver.press("back")
    hands.find("Your cart")


# Delivery


def test_a_lost_reply_is_reported_and_never_resent(hands, rig, kind):
    hands.chat()
    hands.type("Message", "once")
    send = hands.find("Send")
    rig.lose_reply()
    if kind == "web":  # the touch is delivered, and it is the page's own request that is lost
        hands.driver.tap(send)
        hands.until(lambda _: [each.status for each in hands.driver.traffic()] == [504])
    else:
        with pytest.raises(DeviceError) as failure:
            hands.driver.tap(send)
        assert not isinstance(failure.value, NotDelivered)
    hands.type("Message", "and on")
    hands.tap("Send")
    arrives(rig, ("Bob", "once"), ("Bob", "and on"))
