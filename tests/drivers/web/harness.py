"""A local site that serves whatever a test gives it, and a phone to look at it with."""

import itertools
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from tapwright.core.errors import DeviceError

PATIENCE = 15
HEAD = '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">'
MOBILE = '<meta name="viewport" content="width=device-width, initial-scale=1">'


class Site(ThreadingHTTPServer):
    """Besides its pages: /status/N, /redirect, /drop, and /held..., which answers once `release` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        self.requests = []
        self.release = threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self._numbers = itertools.count()

    def add(self, html, viewport=MOBILE, *, foreign=False):
        """`foreign` gives the same server under another name, which to a browser is another site."""
        path = f"/page{next(self._numbers)}"
        self.pages[path] = HEAD + viewport + html
        return f"http://{'localhost' if foreign else '127.0.0.1'}:{self.server_port}{path}"

    def handle_error(self, request, client_address):
        """The browser hangs up on requests that it no longer needs."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, path, self.headers))
        if path == "/drop":
            return
        if path.startswith("/held"):
            self.server.release.wait(PATIENCE * 2)
        body = self.server.pages.get(path, f"{HEAD}{MOBILE}<p>At {path}").encode()
        status = int(path.split("/")[2]) if path.startswith("/status/") else 200
        self.send_response(303 if path == "/redirect" else status)
        self.send_header("Location", f"http://localhost:{self.server.server_port}/landed")
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class Phone:
    def __init__(self, driver, site):
        self.driver = driver
        self.site = site

    def open(self, url, *, restart=False, clear=False, permissions=()):
        return self.driver.open(url, restart=restart, clear=clear, permissions=permissions)

    def show(self, html, viewport=MOBILE):
        self.open(self.site.add(html, viewport))
        return self.until(lambda scene: not scene.loading)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(scene := self.driver.observe()):
            assert time.monotonic() < deadline, (
                f"never came; the screen has {labels(scene)} at {scene.location}"
            )
            self.driver.wait(1)
        return scene

    def find(self, name, role=None):
        def matches(scene):
            return [
                each
                for each in scene.elements
                if name in (*each.names, each.id)
                and each.role == (role or each.role)
                and not is_echo(each, role)
            ]

        [element] = matches(self.until(matches))
        return element

    def tap(self, name, role=None, **how):
        self.driver.tap(self.find(name, role), **how)

    def type(self, name, text):
        self.driver.type(self.find(name, "field"), text)

    def js(self, expression):
        """The page's own state, as its own scripts see it."""
        web = self.driver._web
        return self.driver._loop.run(self._evaluate(web.browser, expression), PATIENCE)

    @staticmethod
    async def _evaluate(browser, expression):
        tab = await browser.front()
        options = {"returnByValue": True, "awaitPromise": True}
        reply = await tab.send("Runtime.evaluate", {"expression": expression, **options})
        if "exceptionDetails" in reply:
            raise DeviceError(str(reply["exceptionDetails"]))
        return reply["result"].get("value")


def is_echo(element, role):
    """A row that only repeats the name of something in it."""
    return role is None and element.role == "row" and "borrowed" in element.flags


def labels(scene):
    return [each.label for each in scene.elements if each.label]


def outline(scene):
    return [str(each) for each in scene.elements]
