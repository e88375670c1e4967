"""Actions, judged by what the page itself received."""

import pytest

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported
from tests.drivers.web.harness import labels, outline


def listening(*events):
    return f"""<script>log = []; for (const type of {list(events)})
        addEventListener(type, (event) => event.isTrusted && log.push(type), true)</script>"""


def only_list(scene, index=0):
    return [each for each in scene.elements if each.role == "list"][index]


def test_taps_are_real_touches(phone):
    phone.show("<button>Go</button>" + listening("touchstart", "touchend", "click", "dblclick"))
    phone.tap("Go")
    assert phone.js("log") == ["touchstart", "touchend", "click"]


def test_a_double_tap_and_a_long_press(phone):
    phone.show("""<button ondblclick="doubled = true">Twice</button><br><br><br>
        <button ontouchstart="down = event.timeStamp" ontouchend="held = event.timeStamp - down">Hold</button>
        <a href="/away" oncontextmenu="menu = true">Link</a><br><br>
        <br><button onclick="after = true">After</button>""")
    phone.tap("Twice", count=2)
    phone.tap("Hold", hold=0.3)
    assert phone.js("[doubled, held >= 300]") == [True, True]
    phone.tap("Link", hold=0.6)
    phone.tap("After")
    assert phone.js("[menu, after]") == [True, True]


def test_two_taps_are_two_clicks(phone):
    phone.show("<button>Go</button>" + listening("click"), viewport="")
    button = phone.find("Go")
    phone.driver.tap(button)
    phone.driver.tap(button)
    assert phone.js("log") == ["click", "click"]
    assert phone.find("Go").bounds == button.bounds


@pytest.mark.parametrize(
    "change",
    [
        "b.remove()",
        "b.style.marginTop = '99px'",
        "b.replaceWith(b.cloneNode(true))",
        "b.insertAdjacentHTML('afterend', '<div style=\"position: fixed; inset: 0\"></div>')",
        "location.reload()",
    ],
)
def test_a_target_that_changed_is_not_touched(phone, change):
    phone.show('<button id="b">Pay</button><script>ontouchstart = () => sessionStorage.touched = 1</script>')
    button = phone.find("Pay")
    phone.js(change)
    with pytest.raises(NotDelivered):
        phone.driver.tap(button)
    phone.until(lambda scene: not scene.loading)
    assert phone.js("sessionStorage.touched") is None


@pytest.mark.parametrize(
    "field", ["<input %s value=old>", "<textarea %s>old</textarea>", "<div contenteditable %s>old</div>"]
)
def test_typing_replaces_the_text_exactly(phone, field):
    form = f"<form action=/sent>{field % 'id=f aria-label=Text'}</form>"
    phone.show(form + listening("keydown", "input", "keyup", "submit"))
    texts = ["héllo 你好 👩‍👩‍👧 שלום", " two  spaces ", "#~%s'\"\\<b>${x}", "", "x" * 3000]
    for text in texts if "<input" in field else [*texts, "a\n\nb"]:
        phone.type("Text", text)
        assert phone.find("Text").value == text
        if "<div" not in field:
            assert phone.js("f.value") == text
    assert phone.js("log.slice(0, 3)") == ["keydown", "input", "keyup"]
    assert "submit" not in phone.js("log")
    assert "focused" in phone.find("Text").flags


def test_text_that_a_field_cannot_hold_is_refused(phone):
    phone.show("""<input aria-label="Line" value="a"><input aria-label="Day" type="date" value="2020-01-01">
        <input aria-label="Count" type="number" value="1"><input aria-label="Short" maxlength="2" value="b">
        <input aria-label="Fixed" readonly value="c">""")
    refusals = [
        ("Line", "x\n", "single line"),
        ("Day", "1/2/2020", "YYYY-MM-DD"),
        ("Count", "ten", "number"),
        ("Short", "abc", "at most 2"),
        ("Fixed", "x", "read-only"),
    ]
    for name, text, reason in refusals:
        with pytest.raises(Unsupported, match=reason):
            phone.type(name, text)
    assert phone.js("[...document.querySelectorAll('input')].map((each) => each.value)") == [
        "a",
        "2020-01-01",
        "1",
        "b",
        "c",
    ]


def test_pickers_selects_and_sliders_are_set(phone):
    phone.show("""<input id="day" type="date"><input id="hour" type="time">
        <input id="level" type="range" step="5">
        <select id="size"><option value="s">Small<option value="l">Large</select>
        <div id="drawn" role="slider" tabindex="0" aria-valuenow="3" style="height: 20px"
          onkeydown="this.ariaValueNow -= event.key === 'ArrowLeft' ? 1 : -1"></div>
        <script>log = []; onchange = ({target}) => log.push(target.value)</script>""")
    phone.type("day", "2024-02-29")
    phone.type("hour", "17:05")
    for name, option in [("size", "Large"), ("level", "35"), ("drawn", "7")]:
        phone.driver.choose(phone.find(name), option)
    for name, option, reason in [
        ("size", "Larg", "Large"),
        ("level", "101", "0 to 100"),
        ("level", "36", "35"),
    ]:
        with pytest.raises(Unsupported, match=reason):
            phone.driver.choose(phone.find(name), option)
    assert phone.js("[...log, drawn.ariaValueNow]") == ["2024-02-29", "17:05", "l", "35", "7"]


@pytest.mark.parametrize(
    "picker", ["<select id=p><option>A<option>B</select>", "<input id=p type=date>", "<input id=p type=file>"]
)
def test_a_tapped_picker_does_not_swallow_the_next_tap(phone, picker):
    phone.show(f"{picker}<br><button onclick='hit = true'>Next</button>")
    phone.tap("p")
    phone.tap("Next")
    assert phone.js("hit")


def test_keys(phone):
    phone.show(
        "<form action=/sent><input id=f aria-label=Text></form>"
        "<script>log = []; onkeyup = (e) => log.push(e.key)</script>"
    )
    phone.type("Text", "abcd")
    for key in ("left", "backspace", "left", "delete", "right", "down", "up", "escape"):
        phone.driver.press(key)
    assert phone.js("[f.value, log.at(-1)]") == ["ad", "Escape"]
    phone.driver.press("enter")
    assert labels(phone.driver.observe()) == ["At /sent"]
    phone.driver.press("back")
    assert outline(phone.driver.observe()) == ['field "Text"']


def test_nested_lists_scroll_apart(phone):
    rows = "".join(f'<p style="height: 50px; margin: 0">Row {n}</p>' for n in range(40))
    scene = phone.show(f"""
        <div id="box" style="height: 200px; overflow: auto; scroll-behavior: smooth">{rows}</div>
        <div style="height: 2000px"></div>{listening("scroll")}""")
    page, box = only_list(scene), only_list(scene, 1)
    assert (box.parent, box.offset, box.flags, page.flags) == (page.ref, 0, {"more_down"}, {"more_down"})
    phone.driver.scroll(box, "down", 520)
    assert phone.js("[box.scrollTop, scrollY, log]") == [520, 0, ["scroll"]]
    scene = phone.driver.observe()
    assert (only_list(scene, 1).offset, only_list(scene, 1).flags) == (520, {"more_up", "more_down"})
    assert [each.label for each in scene.elements if each.role == "text"] == [
        f"Row {n}" for n in range(11, 15)
    ]
    phone.driver.scroll(page, "down", 9999)
    assert only_list(phone.driver.observe()).flags == {"more_up"}


def test_a_list_that_starts_at_its_end(phone):
    rows = '<p style="flex: 0 0 50px; margin: 0">Line</p>' * 10
    scene = phone.show(
        f'<div style="height: 200px; overflow: auto; display: flex; flex-flow: column-reverse">{rows}</div>'
    )
    assert (only_list(scene).offset, only_list(scene).flags) == (300, {"more_up"})
    phone.driver.scroll(only_list(scene), "up", 100)
    assert only_list(phone.driver.observe()).offset == 200


def test_a_page_wider_than_the_screen_is_panned(phone):
    scene = phone.show("""<div style="width: 1200px; height: 3000px"></div>
        <button style="position: absolute; left: 1000px; top: 2900px" onclick="hit = true">Corner</button>""")
    assert only_list(scene).flags == {"more_down", "more_right"}
    phone.driver.scroll(only_list(scene), "right", 2000)
    phone.driver.scroll(only_list(scene), "down", 4000)
    assert only_list(phone.driver.observe()).flags == {"more_up", "more_left"}
    phone.tap("Corner")
    assert phone.js("hit")


def test_a_swipe_is_a_moving_finger(phone):
    phone.show("""<div style="height: 400px; touch-action: none">Card</div><script>path = [];
        ontouchstart = ontouchmove = ({touches: [{clientX}]}) => path.push(clientX)</script>""")
    phone.driver.swipe((350, 200), (50, 200))
    path = phone.js("path")
    assert (path[0], path[-1], len(path) > 3) == (350, 50, True)


def test_a_swipe_does_not_leave_the_page(phone):
    phone.show("<p>First")
    url = phone.show("<p>Second<script>kept = true</script>").location
    phone.driver.swipe((10, 400), (400, 400))
    phone.driver.swipe((200, 100), (200, 800))
    assert phone.js("new Promise((done) => setTimeout(() => done([location.href, kept]), 400))") == [
        url,
        True,
    ]


def test_native_dialogs(phone):
    phone.show("""<button onclick="alert('Saved');
        log.push(confirm('Sure?'), confirm('Again?'), prompt('Name?', 'Ann'))">Go</button>
        <script>log = []</script>""")
    button = phone.find("Go")
    phone.driver.tap(button)
    assert outline(phone.driver.observe()) == ["dialog", 'text "Saved"', 'button "OK"']
    with pytest.raises(NotDelivered):
        phone.driver.tap(button)
    with pytest.raises(DeviceError, match="dialog"):
        phone.driver.screenshot()
    phone.tap("OK")
    phone.find("Sure?")
    phone.tap("OK")
    phone.find("Again?")
    phone.driver.press("back")
    assert phone.find("Name?", "field").value == "Ann"
    phone.type("Name?", "Zoë")
    phone.tap("OK")
    phone.find("Go")
    assert phone.js("log") == [True, False, "Zoë"]


def test_a_page_that_asks_before_leaving(phone):
    phone.show("<a href=/next>Away</a><script>onbeforeunload = (event) => event.preventDefault()</script>")
    phone.tap("Away")
    phone.tap("Cancel")
    phone.tap("Away")
    phone.tap("Leave")
    assert phone.find("At /next")


def test_new_tabs_are_followed_and_left(phone):
    popup = phone.site.add("<button onclick='window.close()'>Done</button>", foreign=True)
    phone.show(f"""<a href="/other" target="_blank">Tab</a>
        <button onclick="window.open('{popup}', '', 'width=300,height=300')">Window</button>""")
    phone.tap("Tab")
    assert labels(phone.until(lambda scene: not scene.loading)) == ["At /other"]
    assert "Mobile" in phone.site.requests[-1][2]["User-Agent"]
    assert [each.state for each in phone.driver.traffic()] == ["answered"]
    phone.driver.press("back")
    phone.tap("Window")
    assert phone.until(lambda scene: "Done" in labels(scene)).size == (412, 915)
    phone.tap("Done")
    assert phone.find("Tab")
