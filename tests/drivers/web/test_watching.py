"""Waiting for changes, following traffic, and taking pictures."""

import asyncio
import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image
from websockets.sync.server import serve

from tests.drivers.web.harness import PATIENCE, labels

FOR_EVER = 10_000  # longer than a test may run: a wait that is not woken fails it


def traffic(phone):
    return [
        (each.method, each.url.split("/", 3)[3], each.state, each.status) for each in phone.driver.traffic()
    ]


def settled(phone):
    phone.until(lambda _: all(each.state != "pending" for each in phone.driver.traffic()))
    return traffic(phone)


@pytest.mark.timeout(PATIENCE * 2)
@pytest.mark.parametrize(
    "change",
    [
        "p.textContent = 'New'",
        "f.value = 'set'",
        "scrollBy(0, 50)",
        "history.pushState(0, '', '/moved')",
        "alert(1)",
    ],
)
def test_a_change_ends_a_wait(phone, change):
    before = phone.show('<p id="p">Old</p><input id="f"><div style="height: 2000px"></div>')
    phone.js(f"setTimeout(() => {change}, 100)")
    while phone.driver.observe().layout == before.layout:
        phone.driver.wait(FOR_EVER)
    phone.driver.press("escape")


def test_a_still_page_wakes_nobody(phone):
    phone.show("""<style>@keyframes spin { to { rotate: 1turn } }</style><input autofocus>
        <p style="animation: spin 1s infinite">Spinner</p><p style="pointer-events: none">Ghost</p>""")
    wakes = 0
    for _ in range(6):
        phone.driver.observe()
        phone.driver.wait(0.1)
        wakes += phone.driver._web.browser.signals.changed.is_set()
    assert wakes <= 2


def test_something_that_moves_is_seen_to(phone):
    before = phone.show("<p id=p>Slide")
    phone.js("void p.animate({translate: ['100px', '300px']}, 5000)")
    assert phone.driver.observe().layout != before.layout


def test_a_page_that_reads_the_same_gives_the_same_scene(phone):
    before = phone.show('<p id=p>Here</p><p id=far style="margin-top: 2000px">Far')
    phone.js("p.dataset.unseen = 1")
    assert phone.driver.observe() is before
    phone.js("far.textContent = 'Changed out of view'")
    later = phone.driver.observe()
    phone.js("far.scrollIntoView()")
    assert before.serial < phone.find("Changed out of view").serial <= later.serial


def test_an_edited_style_rule_is_seen_though_it_fires_no_event(phone):
    phone.show('<style></style><div style="margin-top: 2000px"><p>Far</p></div>')
    phone.js("document.styleSheets[0].insertRule('p { position: fixed; top: 0 }')")
    assert labels(phone.until(labels)) == ["Far"]


def test_a_scroll_hides_nothing_that_strays_from_a_parent_out_of_view(phone):
    phone.show("""<div style="height: 3000px"></div>
        <div><p>Far</p><p style="position: relative; top: -1800px">Stray</p></div>
        <div><p>Far</p><p id=p>Pinned</p></div>""")
    phone.js("scrollBy(0, 600)")
    assert labels(phone.driver.observe()) == ["Stray"]
    phone.js("scrollBy(0, 10), p.style.cssText = 'position: fixed; bottom: 0'")
    assert labels(phone.driver.observe()) == ["Stray", "Pinned"]


def test_a_taps_request_is_listed_by_the_next_look(phone):
    phone.show("<button onclick=\"fetch('/held?key=secret', {method: 'POST'})\">Send</button>")
    for _ in range(3):  # an earlier send that is still waiting does not make this one a long poll
        phone.tap("Send")
        phone.driver.observe()
        assert traffic(phone) == [("POST", "held", "pending", None)]
    phone.site.release.set()
    assert settled(phone) == [("POST", "held", "answered", 200)]


@pytest.mark.parametrize(
    ("control", "expected"),
    [
        ("<button onclick=\"fetch('/status/422')\">Go</button>", ("GET", "status/422", "answered", 422)),
        (
            "<button onclick=\"fetch('/drop', {method: 'POST'})\">Go</button>",
            ("POST", "drop", "failed", None),
        ),
        (
            "<form method=post action=/redirect><button>Go</button></form>",
            ("POST", "redirect", "answered", 200),
        ),
        (
            "<a href=/next onclick=\"fetch('/held', {method: 'POST'})\">Go</a>",
            ("GET", "next", "answered", 200),
        ),
    ],
)
def test_what_became_of_a_request(phone, control, expected):
    phone.show(control)
    phone.tap("Go")
    assert settled(phone) == [expected]


def test_background_traffic_is_left_out(phone):
    phone.show(f"""<button>Go</button><script>
        fetch("/held/updates?since=1");
        onclick = () => {{
          navigator.sendBeacon("/beacon");
          new Image().src = "/picture";
          new EventSource("/held/stream");
          fetch("/held/updates?since=2");
          fetch("/soon", {{headers: {{Purpose: "prefetch"}}}});
          fetch("http://localhost:{phone.site.server_port}/status/500/collect", {{method: "POST"}});
          fetch("http://localhost:{phone.site.server_port}/drop", {{method: "POST"}});
          fetch("/save", {{method: "POST"}});
        }};</script>""")
    phone.tap("Go")
    assert settled(phone) == [("POST", "save", "answered", 200)]


def test_a_message_on_a_socket_is_traffic(phone):
    with serve(list, "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        phone.show(f"""<script>
            socket = new WebSocket("ws://127.0.0.1:{server.socket.getsockname()[1]}/chat?t=1");
            socket.onopen = () => document.body.innerHTML = "<button>Go</button>";
            onclick = () => {{ socket.send("ping"); socket.send("hello") }}</script><body>""")
        phone.tap("Go")
        phone.driver.observe()
        assert traffic(phone) == [("SEND", "chat", "answered", None)]
        phone.js("socket.close()")


def test_screenshots_are_safe_beside_navigation(phone):
    urls = [phone.site.add(f"<body bgcolor={colour}><p>{colour}") for colour in ("red", "blue")]
    with ThreadPoolExecutor(2) as pool:
        shots = [pool.submit(phone.driver.screenshot) for _ in range(12)]
        for url in urls * 2:
            phone.open(url)
        assert {Image.open(io.BytesIO(each.result())).size for each in shots} == {(412, 915)}
    red, _, blue = Image.open(io.BytesIO(phone.driver.screenshot())).getpixel((200, 400))
    assert (red < 20, blue > 235) == (True, True)


def test_it_works_under_asyncio(phone):
    async def look():
        return phone.show("<p>Inside a loop")

    assert labels(asyncio.run(look())) == ["Inside a loop"]
