"""Opening and stopping sites, and the spelling of addresses."""

import socket

import pytest

from tapwright.core.errors import DeviceError, InputError, Unsupported
from tapwright.drivers.web import driver
from tapwright.drivers.web.driver import WebDriver
from tests.drivers.web.harness import labels


@pytest.mark.parametrize(
    ("address", "canonical"),
    [("", ""), ("default", ""), ("Work", "work"), ("http://localhost:9222/", "http://127.0.0.1:9222")],
)
def test_a_device_has_one_spelling(address, canonical):
    assert WebDriver.canonical(address) == canonical


@pytest.mark.parametrize(
    "address", ["..", "../x", "a/b", "a b", "x" * 65, "http://host", "http://h:1/x", "ws://h:1"]
)
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError):
        WebDriver.canonical(address)


def test_a_site_is_known_by_its_host(phone):
    apps = [
        "Example.com",
        "https://example.com:443/a?b",
        "http://me:pw@example.com:81",
        "bücher.de",
        "[::1]:80/",
    ]
    hosts = ["example.com", "example.com", "example.com:81", "xn--bcher-kva.de", "[::1]"]
    assert [phone.driver.identify(each) for each in apps] == hosts


@pytest.mark.parametrize(
    "app",
    [
        "file:///nowhere",
        "javascript:alert(1)",
        "chrome://version",
        "data:text/html,x",
        " about:blank",
        "Messages",
        "",
    ],
)
def test_only_the_web_can_be_opened(phone, app):
    with pytest.raises(Unsupported):
        phone.open(app)


def test_a_site_comes_back_as_it_was_left(phone):
    url = phone.show("<input aria-label=Draft>").location
    phone.type("Draft", "kept")
    assert phone.open(f"{phone.site.host}/status/200".replace("127.0.0.1", "localhost")).startswith(
        "localhost:"
    )
    for app in (url, phone.site.host):
        assert phone.open(app) == phone.site.host
        assert phone.find("Draft").value == "kept"
        phone.driver.press("home")
        assert phone.driver.observe().elements == ()
    phone.open(url, restart=True)
    assert phone.find("Draft").value == ""
    phone.type("Draft", "lost")
    phone.driver.stop(url)
    assert phone.driver.observe().app != phone.site.host
    phone.open(url)
    assert phone.find("Draft").value == ""


def test_clear_wipes_that_site_alone(phone):
    ours, theirs = phone.site.add("<p>Ours"), phone.site.add("<p>Theirs", foreign=True)
    for url in (theirs, ours):
        phone.open(url)
        phone.js("document.cookie = 'a=1'; localStorage.b = sessionStorage.c = 2")
    stored = "[document.cookie, localStorage.length, sessionStorage.length]"
    phone.open(ours, clear=True)
    assert phone.js(stored) == ["", 0, 0]
    phone.open(theirs)
    assert phone.js(stored) == ["a=1", 1, 1]


def test_permissions_are_granted(phone):
    url = phone.site.add("<p>Map")
    with pytest.raises(Unsupported, match="location"):
        phone.open(url, permissions=["locaton"])
    phone.open(url, permissions=["location"])
    assert (
        phone.js("navigator.permissions.query({name: 'geolocation'}).then((each) => each.state)") == "granted"
    )


def test_open_says_where_it_landed(phone):
    assert phone.open(f"http://{phone.site.host}/redirect") == f"localhost:{phone.site.server_port}"
    assert labels(phone.driver.observe()) == ["At /landed"]
    phone.driver.stop(phone.driver.observe().app)


def test_an_unreachable_site_is_an_error_every_time(phone):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        for _ in range(2):
            with pytest.raises(DeviceError, match=f"cannot reach {host}"):
                phone.open(host)
        phone.driver.stop(host)


def test_a_slow_page_is_loading_and_never_the_old_one(phone):
    phone.show("<a href=/held>Go</a>")
    phone.tap("Go")
    scene = phone.driver.observe()
    assert (scene.loading, scene.elements) == (True, ())
    phone.site.release.set()
    assert phone.find("At /held")


def test_a_link_that_loads_nothing_leaves_the_page_readable(phone):
    phone.show("""<a href="/status/204">Empty</a><br><br><a href="#end">Anchor</a><br><br>
        <a href="/x" id="kept">Kept</a>
        <script>navigation.onnavigate = (event) => {
          if (event.destination.url.endsWith("/x")) event.preventDefault() }</script>""")
    for name in ("Empty", "Anchor", "Kept"):
        phone.tap(name)
    assert phone.until(lambda scene: not scene.loading).location.endswith("#end")


def test_a_hung_page_times_out_and_can_be_restarted(phone, monkeypatch):
    url = phone.show("<button onclick='for (;;);'>Hang</button>").location
    button = phone.find("Hang")
    with monkeypatch.context() as patch:
        patch.setattr(driver, "_CALL_S", 0.7)
        for call in (lambda: [phone.driver.tap(button), phone.driver.observe()], phone.driver.observe):
            with pytest.raises(DeviceError, match="did not answer"):
                call()
    phone.open(url, restart=True)
    assert phone.find("Hang")
