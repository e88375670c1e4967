import io
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from tapwright.core.errors import DeviceError, InputError, NotDelivered, Unsupported
from tapwright.drivers.port import Request
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.drivers.registry import device_name, open_driver

MESSAGES = "https://messages.example/messages"
reuses_phone = settings(
    derandomize=True,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


class User:
    """Works the phone by what the driver sees."""

    def __init__(self, home, device="practice"):
        self.driver = open_driver(device, home)

    def all(self, name=None, role=None):
        found = self.driver.observe().elements
        return [e for e in found if role in (None, e.role) and (name is None or name in e.names)]

    def find(self, name=None, role=None):
        return self.all(name, role)[0]

    def open(self, app, restart=False, clear=False):
        return self.driver.open(app, restart=restart, clear=clear, permissions=())

    def tap(self, *names):
        for name in names:
            self.driver.tap(self.find(name))

    def fill(self, fields):
        for name, text in fields.items():
            self.driver.type(self.find(name, "field"), text)

    def draft(self, text, contact="Bob"):
        self.open("Messages", restart=True)
        self.tap(contact)
        self.fill({"Message": text})

    def until(self, holds):
        deadline = time.monotonic() + 20
        while not holds():
            assert time.monotonic() < deadline
            self.driver.wait(1)


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


@pytest.fixture
def phone(tmp_path):
    return PracticePhone.at(tmp_path)


@pytest.fixture
def clock(monkeypatch):
    """Stops the wall clock; `clock(seconds)` moves it on."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return lambda seconds: now.append(now.pop() + seconds)


def python(code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE, text=True
    )


# Apps


def test_apps_open_by_icon_name_or_package(user):
    user.tap("Shop")
    package = user.driver.observe().app
    user.driver.press("home")
    assert user.driver.observe().app == user.driver.identify("launcher")
    assert user.open("sHOP") == user.open(package) == user.driver.observe().app == package
    with pytest.raises(Unsupported, match='Did you mean "Messages"'):
        user.open("Mesages")


@pytest.mark.parametrize(("text", "reply"), [("Coffee?", "Re: yes"), ("Hello", "Re: Hello")])
def test_a_contact_answers(user, phone, text, reply):
    user.draft(text, "Ann")
    assert phone.sent == []
    user.tap("Send")
    assert user.driver.traffic() == [Request("POST", MESSAGES, "answered", 201)]
    user.until(lambda: user.all(reply))
    assert phone.sent == [("Ann", text)]
    user.tap("Back")
    assert user.driver.traffic() == []
    scene = user.driver.observe()
    assert scene.rows_of(user.find(reply))[0].label == "Ann"


def test_a_double_tap_keeps_the_traffic_of_its_first_touch(user, phone):
    user.draft("Hi")
    user.driver.tap(user.find("Send"), count=2)
    assert (phone.sent, len(user.driver.traffic())) == ([("Bob", "Hi")], 1)


@reuses_phone
@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\n<&\"'%"), max_size=90)
)
def test_any_text_arrives_as_typed(user, phone, text):
    user.draft(text + "!")
    assert user.find("Message").value == text + "!"
    user.driver.press("enter")
    assert phone.sent[-1] == ("Bob", text + "!")
    assert user.driver.screenshot().startswith(b"\x89PNG")


def test_text_that_xml_cannot_hold_reads_as_dots(user, phone):
    user.draft("a\x00b\ud800")
    assert user.find("Message").value == "a.b."
    user.tap("Send")
    assert phone.sent == [("Bob", "a\x00b\ud800")]
    assert user.driver.screenshot().startswith(b"\x89PNG")


def test_a_chat_sticks_to_the_newest_until_it_is_scrolled(user, phone):
    user.draft("")
    for number in range(30):
        phone.receive("Bob", f"note {number}")
    assert user.all(role="row")[-1].label == "note 29"
    user.driver.scroll(user.find(role="list"), "up", 5000)
    phone.receive("Bob", "one more")
    assert user.all("note 0")
    user.driver.scroll(user.find(role="list"), "down", 5000)
    phone.receive("Bob", "the last")
    assert user.all(role="row")[-1].label == "the last"


def test_reopening_keeps_the_screen_restarting_the_data_and_clearing_the_truth(user, phone):
    user.draft("Hi")
    user.tap("Send")
    user.fill({"Message": "draft"})
    user.open("Shop")
    user.open("Messages")
    assert user.find("Message").value == "draft"
    user.open("Messages", restart=True)
    user.tap("Bob")
    assert (user.find("Message").value, len(user.all("Hi"))) == ("", 1)
    user.open("Messages", clear=True)
    user.tap("Bob")
    assert (user.all("Hi"), phone.sent) == ([], [("Bob", "Hi")])


def test_calendar_saves_only_a_valid_event(user, phone):
    user.open("Calendar")
    user.tap("New event")
    user.fill({"Title": "Coffee", "Date": "2030-02-30", "Time": "5pm"})
    user.tap("Save")
    assert [each.label for each in user.all(role="field") if "invalid" in each.flags] == ["Date", "Time"]
    assert (phone.events, user.driver.traffic()) == ([], [])
    user.fill({"Date": "2030-02-28", "Time": "17:00"})
    user.tap("Save")
    assert phone.events == [{"title": "Coffee", "date": "2030-02-28", "time": "17:00"}]
    assert user.all("Coffee", "row")


def test_keys_edit_and_move_between_fields(user):
    user.open("Calendar")
    user.tap("New event")
    user.fill({"Title": "Teas"})
    user.driver.press("backspace")
    user.driver.press("tab")
    assert user.find("Title", "field").value == "Tea"
    assert "focused" in user.find("Date", "field").flags
    user.driver.press("back")
    assert user.all("New event")


def test_settings(user, phone):
    before = phone.settings
    user.open("Settings")
    user.driver.tap(user.find("Wi-Fi", "switch"))
    user.driver.tap(user.find("Battery percentage", "checkbox"))
    user.driver.tap(user.find("Language", "select"))
    assert not user.all("Wi-Fi")
    user.tap("Deutsch")
    assert phone.settings == before | {"Wi-Fi": False, "Battery percentage": True, "Language": "Deutsch"}
    assert user.find("Language", "select").value == "Deutsch"
    assert "checked" not in user.find("Wi-Fi", "switch").flags


def test_shop_from_list_to_order(user, phone):
    phone.stock([("Tea", 1), ("Jam", 2), ("Egg", 3.5)])
    user.open("Shop")
    user.tap("Tea")  # the row, which is not its button
    for add in user.all("Add", "button"):
        user.driver.tap(add)
    user.tap("Cart")
    user.driver.tap(user.find("Tea"), hold=0.6)
    x, y = user.find("Jam").point
    user.driver.swipe((x, y), (x - 150, y))
    user.tap("Egg", "Checkout", "Pay")
    assert phone.orders == []
    user.fill({"Address": "1 High St", "Card PIN": "8642"})
    assert user.find("Card PIN", "field").value == "••••"
    assert b"8642" not in phone.dump()
    user.tap("Pay")
    assert phone.orders == [{"number": 1001, "items": ["Egg"], "address": "1 High St", "pin": "8642"}]
    assert user.all("Order number 1001")


def test_a_long_list_scrolls_exactly_and_dumps_only_what_shows(user, phone):
    user.open("Shop")
    phone.stock((f"Item {n // 2:03}", 1) for n in range(20))
    short = phone.dump()
    phone.stock((f"Item {n // 2:03}", 1) for n in range(1000))
    assert phone.dump() == short
    height = user.find(role="row").bounds.height
    user.driver.scroll(user.find(role="list"), "down", height * 500 + 10)
    rows = user.all(role="row")
    assert [each.label for each in rows[:3]] == ["Item 250", "Item 250", "Item 251"]
    assert ["clipped" in each.flags for each in rows] == [True, *[False] * (len(rows) - 2), True]


def test_typing_at_a_field_that_has_gone_is_an_error(user):
    user.draft("Hi")
    field = user.find("Message")
    user.open("Settings")
    with pytest.raises(DeviceError, match="did not take the focus"):
        user.driver.type(field, "lost")


@reuses_phone
@given(st.randoms(use_true_random=True), st.sampled_from(["Messages", "Calendar", "Settings", "Shop"]))
def test_no_input_breaks_it(user, phone, random, app):
    user.open(app)
    for _ in range(12):
        scene = user.driver.observe()
        assert scene.readable
        x, y = random.choice(scene.elements).point
        phone.touch(x, y, random.choice([0, 1]))
        phone.swipe((x, y), (x + random.randint(-200, 200), y + random.randint(-200, 200)))
        phone.type(random.choice(["", "1234", "x " * 300]))
        phone.press(random.choice(["enter", "tab", "backspace", "up", "escape"]))


# State


def test_each_name_is_its_own_phone(tmp_path, phone):
    other = User(tmp_path, "practice:Second")
    other.draft("Hi")
    other.tap("Send")
    assert (phone.sent, PracticePhone.at(tmp_path, "second").sent) == ([], [("Bob", "Hi")])
    assert (device_name("practice:Second"), device_name("practice:default")) == (
        "practice:second",
        "practice",
    )


@pytest.mark.parametrize("name", ["..", "a/b", "a b", "x" * 65, "a\n"])
def test_a_bad_name_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="cannot name a practice phone"):
        open_driver(f"practice:{name}", tmp_path)
    with pytest.raises(InputError, match="cannot name a practice phone"):
        PracticePhone.at(tmp_path, name)


def test_a_draft_and_a_due_reply_outlive_a_kill(tmp_path, user, phone):
    user.draft("Coffee?")
    code = """if True:
        import sys
        from tapwright.drivers.practice.phone import PracticePhone
        phone = PracticePhone.at(sys.argv[1])
        phone.press("enter")
        phone.type("draft")
        print(flush=True)
        while True:
            phone.type("+")
    """
    with python(code, tmp_path) as child:
        child.stdout.readline()
        child.kill()
    user.until(lambda: user.all("Re: yes"))
    assert user.find("Message").value.rstrip("+") == "draft"
    assert phone.sent == [("Bob", "Coffee?")]


def test_threads_and_other_handles_lose_no_change(user, phone):
    user.draft("")
    work = [
        lambda: phone.type("a"),
        lambda: user.driver.phone.type("b"),
        user.driver.observe,
        phone.screenshot,
    ]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: job(), work * 15))
    assert sorted(user.find("Message").value) == ["a"] * 15 + ["b"] * 15


def test_wait_ends_when_something_falls_due(user, phone):
    user.draft("")
    phone.receive("Bob", "Hello", after=0.05)
    if not user.all("Hello"):
        user.driver.wait(3600)
    assert user.all("Hello")


def test_a_damaged_state_file_says_what_to_do(tmp_path):
    (tmp_path / "phone.sqlite3").write_text("not a database, " * 20)
    with pytest.raises(DeviceError, match=r"Delete .*phone\.sqlite3"):
        PracticePhone(tmp_path)


def test_looking_loads_no_heavy_library(tmp_path):
    code = """if True:
        import pathlib, sys
        from tapwright.drivers.registry import open_driver
        open_driver("practice", pathlib.Path(sys.argv[1])).observe()
        print([name for name in ("PIL", "pydantic") if name in sys.modules])
    """
    assert python(code, tmp_path).communicate()[0].strip() == "[]"


def test_the_pixels_agree_with_the_dump(user):
    def pixels(box):
        image = Image.open(io.BytesIO(user.driver.screenshot()))
        assert image.size == user.driver.observe().size
        return image.crop(box).tobytes()

    user.open("Settings")
    on, off = user.all(role="switch")[:2]
    lit = pixels(on.bounds)
    assert pixels(off.bounds) != lit
    user.driver.tap(off)
    assert pixels(off.bounds) == lit


# Faults


@pytest.mark.parametrize(
    ("kind", "options", "error", "sent", "traffic", "shows"),
    [
        ("swallowed_tap", {}, None, 0, [], "Message"),
        ("not_delivered", {}, NotDelivered, 0, [], "Message"),
        ("lost_reply", {}, DeviceError, 1, [201], "Hi"),
        ("hung_request", {}, None, 0, [None], "Hi"),
        ("refused_send", {}, None, 0, [422], "Not sent"),
        ("refused_send", {"status": 503}, None, 0, [503], "Not sent"),
        ("popup", {}, None, 1, [201], "Not now"),
        ("crash", {}, None, 0, [], "Messages keeps stopping"),
        ("crash", {"acts": True}, None, 1, [201], "Close app"),
    ],
)
def test_a_fault_strikes_one_send(user, phone, kind, options, error, sent, traffic, shows):
    phone.inject(kind, on="send", **options)
    user.draft("Hi")
    raised = None
    try:
        user.tap("Send")
    except DeviceError as caught:
        raised = type(caught)
    assert (raised, len(phone.sent), [each.status for each in user.driver.traffic()]) == (
        error,
        sent,
        traffic,
    )
    assert user.all(shows)
    user.draft("Again")
    user.tap("Send")
    assert phone.sent[sent:] == [("Bob", "Again")]


def test_a_slow_response_is_pending_until_it_acts(user, phone, clock):
    user.draft("Hi")
    phone.inject("slow_response", seconds=5)
    user.tap("Send")
    assert (phone.sent, [each.state for each in user.driver.traffic()]) == ([], ["pending"])
    clock(5)
    assert phone.sent == [("Bob", "Hi")]
    assert {each.state for each in user.driver.traffic()} == {"answered"}


def test_a_late_failure_shows_the_bubble_first(user, phone, clock):
    phone.inject("late_failure")
    user.draft("Hi")
    user.tap("Send")
    assert user.all("Hi")
    assert not user.all("Not delivered")
    clock(1)
    assert "invalid" in user.find("Not delivered").flags
    assert (phone.sent, user.all("Re: Hi")) == ([], [])


def test_a_switch_springs_back(user, phone, clock):
    phone.inject("springs_back", on="Bluetooth")
    user.open("Settings")
    user.tap("Location", "Bluetooth")
    assert phone.settings["Bluetooth"]
    clock(1)
    assert (phone.settings["Bluetooth"], phone.settings["Location"]) == (False, True)


def test_characters_are_dropped_as_many_times_as_asked(user, phone):
    phone.inject("dropped_characters", on="Message", times=2, count=2)
    values = []
    for _ in range(3):
        user.draft("Hello")
        values.append(user.find("Message").value)
    assert values == ["llo", "llo", "Hello"]


def test_a_popup_takes_every_touch_until_it_is_dismissed(user, phone):
    user.open("Settings")
    switch = user.find("Wi-Fi", "switch")
    phone.inject("popup")
    user.open("Settings")
    user.driver.tap(switch)
    user.tap("Not now")
    assert phone.settings["Wi-Fi"]
    assert user.all("Wi-Fi")


def test_an_unreadable_dump_is_an_error(user, phone):
    phone.inject("unreadable_dump")
    with pytest.raises(DeviceError, match="cut short"):
        user.driver.observe()
    assert user.driver.observe().readable


def test_a_mistyped_fault_is_refused(phone):
    with pytest.raises(InputError, match='Did you mean "lost_reply"'):
        phone.inject("lost reply")
    with pytest.raises(InputError, match='Did you mean "seconds"'):
        phone.inject("slow_response", second=1)
