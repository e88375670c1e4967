"""The scene holds what a person sees, and nothing else."""

import io

import pytest
from PIL import Image

from tests.drivers.web.harness import labels, outline

FILL = "position: fixed; inset: 0"


def test_it_is_a_phone(phone):
    scene = phone.show("<p>Hello")
    assert (scene.platform, scene.app, scene.size) == ("web", phone.site.host, (412, 915))
    assert scene.location == phone.js("location.href")
    facts = "[innerWidth, innerHeight, navigator.maxTouchPoints > 0, matchMedia('(pointer: coarse)').matches]"
    assert phone.js(facts) == [412, 915, True, True]
    assert "Mobile" in phone.site.requests[0][2]["User-Agent"]


def test_what_is_hidden_is_left_out(phone):
    scene = phone.show("""
        <p>Seen</p><p hidden>None</p>
        <p style="visibility: hidden">Invisible <b style="visibility: visible">Back</b></p>
        <div style="opacity: 0"><button>Faded</button></div><p style="color: transparent">Clear ink</p>
        <div style="height: 0; overflow: hidden"><button>Folded</button></div><p style="font-size: 0">Tiny</p>
        <span style="position: absolute; width: 1px; height: 1px; overflow: hidden">Reader only</span>
        <p style="clip-path: inset(50%)">Cut</p><p style="position: absolute; left: -999px">Aside</p>
        <details><summary>More</summary>Shut <p>Shut too</p></details><input type="hidden" value="x">
        <input style="opacity: 0" aria-label="Trap"><p aria-hidden="true">Drawn all the same</p>
        <div style="position: absolute; top: 2000px">Below
          <p style="position: fixed; top: 800px">Pinned</p></div>""")
    assert labels(scene) == ["Seen", "Back", "More", "Drawn all the same", "Pinned"]


@pytest.mark.parametrize(
    "cover",
    [
        f'<div style="{FILL}; background: rgba(0, 0, 0, .4)"><button>Over</button></div>',
        f'<div style="{FILL}; background: white; pointer-events: none">Over</div>',
        "<dialog><button>Over</button></dialog><script>document.querySelector('dialog').showModal()</script>",
        f'<style>body::after {{ content: ""; {FILL}; background: #0008 }}</style>'
        '<p style="position: relative; z-index: 1">Over',
    ],
)
def test_what_is_covered_is_left_out(phone, cover):
    assert labels(phone.show(f"<p>Under</p><button>Beneath</button>{cover}")) == ["Over"]


def test_what_takes_no_touches_is_still_seen(phone):
    scene = phone.show(f"""
        <div style="height: 90px; background: gold"></div>
        <p style="position: absolute; top: 20px; pointer-events: none">Toast</p>
        <p>Through glass</p><button>Out of reach</button><div style="{FILL}; top: 95px"></div>""")
    assert labels(scene) == ["Toast", "Through glass", "Out of reach"]
    assert "disabled" in phone.find("Out of reach").flags
    assert phone.js(
        "[document.getAnimations().length, getComputedStyle(document.querySelector('p')).pointerEvents]"
    ) == [0, "none"]


def test_a_sentence_is_one_text(phone):
    scene = phone.show("""
        <h1>Your <em>order</em></h1><p>It ships <b>to</b>day,<br>by <span>post</span> <img alt="📦">.</p>
        <div>Read the <a href="/terms">terms</a> first</div><div>Total: <span id="total">5</span></div>
        <div><span>Bob</span> <span>12:00</span></div><div><a href="/a">A</a> | <a href="/b">B</a></div>""")
    assert [str(each) for each in scene.elements if each.role != "row"] == [
        'heading "Your order"',
        'text "It ships today, by post 📦."',
        'text "Read the terms first"',
        'link "terms"',
        'text "Total: 5"',
        'text "5"',
        'text "Bob"',
        'text "12:00"',
        'link "A"',
        'link "B"',
    ]
    assert phone.find("total").label == "5"


def test_fields_have_names_values_and_hints(phone):
    scene = phone.show("""
        <label for="n">Name:</label><input id="n" value="Ann" placeholder="As on your card"><br>
        <label>Size <select><option>S<option selected>M<option disabled>L</select></label><br>
        <span id="l">Born</span><input type="date" aria-labelledby="l" value="2001-02-03"><br>
        <label><input type="checkbox" checked> I accept the <a href="/t">terms</a></label><br>
        <input type="range" aria-label="Volume" value="30">
        <div contenteditable aria-label="Note">a<div><br></div><div>b</div></div>
        <input type="password" placeholder="PIN" value="s3cr😀t"><input disabled aria-label="Off">""")
    assert labels(scene).count("Name") == 1
    assert (phone.find("Name").value, phone.find("Name").hint) == ("Ann", "As on your card")
    assert (phone.find("Size").value, phone.find("Size").options) == ("M", ("S", "M"))
    assert (phone.find("Born", "field").value, phone.find("Born", "field").hint) == (
        "2001-02-03",
        "YYYY-MM-DD",
    )
    assert "checked" in phone.find("I accept the terms", "checkbox").flags
    assert phone.find("terms").role == "link"
    assert (phone.find("Volume").role, phone.find("Volume").value) == ("slider", "30")
    assert phone.find("Note").value == "a\n\nb"
    assert (phone.find("PIN").value, "password" in phone.find("PIN").flags) == ("••••••", True)
    assert "s3cr" not in str(scene.to_dict())
    assert "disabled" in phone.find("Off").flags


@pytest.mark.parametrize(
    "hiding", ["opacity: 0; position: absolute", "display: none", "position: absolute; width: 0; height: 0"]
)
def test_a_styled_toggle_is_a_control(phone, hiding):
    scene = phone.show(
        f'<input id="w" type="checkbox" role="switch" style="{hiding}"><label for="w">Wi-Fi</label>'
    )
    assert outline(scene) == ['switch "Wi-Fi"']
    phone.tap("Wi-Fi")
    assert phone.js("w.checked")
    assert "checked" in phone.find("Wi-Fi").flags


def test_anything_with_a_handler_is_a_control(phone):
    scene = phone.show("""
        <div id="root"><div style="cursor: pointer">Pointer</div><div onclick="0">Attribute</div>
        <span id="a">Listener</span><div id="b">Property</div><div id="c">Compiled</div>
        <div id="d">Props</div><p>Plain</p>
        <ul id="list"><li>One<li>Two</ul></div>
        <script>
          for (const each of [a, root, list, document.body]) each.addEventListener("click", () => {});
          b.onclick = c.__click = () => {};
          d.__reactProps$x1 = {onPointerDown() {}};
        </script>""")
    buttons = [each.label for each in scene.elements if each.role == "button"]
    assert buttons == ["Pointer", "Attribute", "Listener", "Property", "Compiled", "Props"]
    assert "tappable" not in phone.find("Plain").flags | phone.find("One").flags


def test_icons_get_names(phone):
    scene = phone.show("""
        <style>button, i, img, svg { display: inline-block; width: 30px; height: 30px }</style>
        <button aria-label="Close">×</button><button title="Help"></button>
        <button><img alt="Home" src="/x"></button>
        <button><svg><title>Share</title></svg></button><button class="btn"><i class="fa fa-trash-can"></i>
        </button>
        <i id="sendReply" onclick="0"></i><img src="/icons/star.png" onclick="0">
        <button><svg><use href="#icon-search"/></svg></button><img src="/decoration.png">""")
    assert labels(scene) == ["Close", "Help", "Home", "Share", "trash can", "send reply", "star", "search"]
    assert {each.role for each in scene.elements} == {"button"}


def test_rows_are_found_by_markup_and_by_repetition(phone):
    scene = phone.show("""
        <table><tr><td>Ann<td><button>Edit</button></table><article><h2>Bob</h2>
        <button>Edit</button></article>
        <div class="person odd"><b>Cy</b><button>Edit</button></div><div class="person"><b>Di</b>
        <button>Edit</button></div>""")
    edits = [each for each in scene.elements if each.label == "Edit"]
    assert [scene.rows_of(each)[0].label for each in edits] == ["Ann", "Bob", "Cy", "Di"]


def test_a_point_is_never_that_of_a_nested_control(phone):
    phone.show("""
        <div onclick="log.push('row')" style="display: flex; justify-content: center; position: relative">
          <span style="position: absolute; left: 0">Order</span>
          <button style="width: 340px; margin-left: 50px"
            onclick="log.push('delete'); event.stopPropagation()">Delete</button>
        </div><script>log = []</script>""")
    phone.tap("Order", "row")
    assert phone.js("log") == ["row"]


def test_errors_and_submits_are_flagged(phone):
    phone.show("""
        <form><input aria-label="Mail" required><input aria-label="Code" autocomplete="one-time-code">
        <div class="row has-error"><input aria-label="Age" aria-invalid="true"><p>In years</p>
        <p class="errorText">Too low</p></div>
        <button>Send</button><button type="button" class="btn-danger">Clear</button></form>
        <p role="alert">Offline</p>""")

    def flagged(flag):
        return [each.label for each in phone.driver.observe().elements if flag in each.flags]

    assert flagged("submits") == ["Code", "Send"]
    assert flagged("invalid") == ["Age", "Too low"]
    assert phone.find("Offline").role == "alert"
    phone.tap("Send")
    assert flagged("invalid") == [
        "Mail",
        phone.js("document.forms[0][0].validationMessage"),
        "Age",
        "Too low",
    ]


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots_are_read_and_touched(phone, mode):
    scene = phone.show(f"""
        <x-card>Slotted<span slot="nowhere">Unslotted</span></x-card>
        <script>
          log = [];
          const root = document.querySelector("x-card").attachShadow({{mode: "{mode}"}});
          root.innerHTML = "<button><slot></slot></button><div>Inner</div><input aria-label=Deep>";
          for (const each of root.children) each.addEventListener("click", () => log.push(each.localName));
          deep = root.lastChild;
        </script>""")
    assert [each for each in outline(scene) if "row" not in each] == [
        'button "Slotted"',
        'button "Inner"',
        'field "Deep"',
    ]
    phone.tap("Slotted")
    phone.tap("Inner")
    phone.type("Deep", "text")
    assert phone.js("[log, deep.value]") == [["button", "div"], "text"]


@pytest.mark.parametrize("foreign", [False, True])
def test_frames_are_read_and_touched(phone, foreign):
    inner = phone.site.add(
        """<p style="margin-bottom: 60px">Behind the bar</p><input aria-label="Card">
        <button onclick="top.postMessage(document.querySelector('input').value, '*')">Pay</button>""",
        foreign=foreign,
    )
    middle = phone.site.add(f'<iframe src="{inner}" style="padding: 7px; height: 200px"></iframe>')
    phone.show(f"""<script>onmessage = ({{data}}) => document.body.append(`Paid ${{data}}`)</script>
        <iframe src="{middle}" style="margin: 50px 20px; width: 350px; height: 300px"></iframe>
        <div style="position: fixed; inset: 0 0 auto; height: 140px; background: white">Bar</div>""")
    phone.type("Card", "4242")
    assert "Behind the bar" not in labels(phone.driver.observe())
    phone.tap("Pay")
    assert phone.find("Paid 4242")


@pytest.mark.parametrize("viewport", ['<meta name="viewport" content="width=160">', ""])
def test_other_viewports_give_the_screens_coordinates(phone, viewport):
    scene = phone.show(
        """<button style="position: absolute; left: 60vw; top: 40vw; width: 20vw; height: 10vw; border: 0;
        background: red; color: red" onclick="hit = true">Go</button>""",
        viewport,
    )
    picture = Image.open(io.BytesIO(phone.driver.screenshot()))
    red = picture.getchannel("G").point(lambda green: 255 * (green < 80)).getbbox()
    assert picture.size == scene.size == (412, 915)
    assert phone.find("Go").bounds == pytest.approx(red, abs=2)
    phone.tap("Go")
    assert phone.js("hit")


def test_a_page_that_replaces_built_ins_is_read(phone):
    scene = phone.show("""
        <form><input name="id" aria-label="A"><input name="children" aria-label="B"></form>
        <div id="d">Go</div>
        <script>
          d.addEventListener("click", () => {});
          JSON.stringify = Array.prototype.map = Array.prototype.toJSON = Date.now = Map = getComputedStyle =
            Element.prototype.getBoundingClientRect = Event.prototype.preventDefault = () => { throw 1 };
        </script>""")
    assert outline(scene) == ['field "A"', 'field "B"', 'button "Go"']


def test_serials_tell_new_text_from_old(phone):
    first = phone.show("""
        <p id="a">Changing</p><p id="b">Blinking</p><p id="c" hidden>Late</p>
        <div style="position: relative"><p>Covered</p>
        <div id="lid" style="position: absolute; inset: 0; background: red"></div></div>
        <p style="margin-top: 2000px" id="far">Far</p>""")
    phone.js("b.hidden = true")
    phone.driver.observe()
    phone.js("""a.textContent = 'Changed'; b.hidden = c.hidden = false; lid.remove(); far.style.marginTop = 0;
                far.insertAdjacentHTML('afterend', '<p>Far</p>')""")
    ages = [
        (each.label, each.serial > first.serial) for each in phone.driver.observe().elements if each.label
    ]
    new = [("Changed", True), ("Blinking", True), ("Late", True)]
    assert ages == [*new, ("Covered", False), ("Far", False), ("Far", True)]
    assert min(each.serial for each in phone.show("<p>Next page").elements) > first.serial


def test_a_very_deep_page_is_read(phone):
    assert labels(phone.show("<div>" * 500 + "<p>Deep</p><p>Down</p>")) == ["Deep", "Down"]
