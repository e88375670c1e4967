"""A WebDriverAgent in front of the practice phone. Routes, replies and errors follow its source, at 16.7.0.

with SimulatedWda(phone) as wda, tapwright.connect(wda.device) as iphone: ...
"""

import base64
import json
import math
import re
import threading
import uuid
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tapwright.core.errors import DeviceError, NotDelivered
from tapwright.drivers.practice.phone import PracticePhone
from testbeds.base import Testbed
from testbeds.ios_screen import SCALE, Widget, to_xml
from testbeds.iphone import Iphone
from testbeds.servers import server_thread

Json = dict[str, Any]

# FBCommandStatus.m
_STATUS = {
    "invalid argument": 400, "invalid element state": 400, "invalid session id": 404, "no such element": 404,
    "stale element reference": 404, "unknown command": 404, "timeout": 408, "session not created": 500,
    "unable to capture screen": 500, "unknown error": 500,
}  # fmt: skip
# FBConfiguration.m. Each new session starts from these.
DEFAULTS = {
    "waitForIdleTimeout": 10,
    "animationCoolOffTimeout": 2,
    "snapshotMaxDepth": 50,
    "shouldUseCompactResponses": True,
    "elementResponseAttributes": "type,label",
}


class Failure(Exception):
    def __init__(self, kind: str, message: str) -> None:
        self.value = {"error": kind, "message": message, "traceback": ""}


class Route(NamedTuple):
    method: str
    path: str
    handle: Callable[..., object]
    scopes: tuple[bool, ...]  # whether it is served inside a session, outside one, or both


_routes: list[Route] = []
_OUTSIDE, _EITHER = (False,), (False, True)


def route(method: str, path: str, scopes: tuple[bool, ...] = (True,)) -> Callable[[Any], Any]:
    return lambda handle: _routes.append(Route(method, path, handle, scopes)) or handle


class SimulatedWda(Testbed):
    def __init__(self, phone: PracticePhone) -> None:
        self.phone, self.iphone = phone, Iphone(phone)
        self.session: str | None = None
        self.settings = dict(DEFAULTS)
        self.log: list[str] = []  # each request that reached its handler, as in "POST /actions"
        self.names_bundle = True  # FBXPath.m leaves it out for a process that XCTest does not track
        self._elements: dict[str, Widget] = {}
        self._mishaps: dict[str, Callable[[Callable[[], object]], object]] = {}
        self._main_thread = threading.Lock()

    def _start(self, folder: Path, stack: ExitStack) -> None:
        self.url = stack.enter_context(server_thread(partial(_Handler, self)))
        self.device = f"ios:{self.url}"

    def evict(self) -> None:
        """Another client makes a session."""
        self._create_session({"capabilities": {}})

    def mishap(self, path: str, instead: Callable[[Callable[[], object]], object]) -> None:
        """Once, for a path that ends so: `instead` gets the handler to run or not, and returns the value.

        It may raise Failure for an error reply, or ConnectionError for no reply.
        """
        self._mishaps[path] = instead

    def serve(self, method: str, target: str, body: Json) -> tuple[int, Json]:
        with self._main_thread:
            try:
                return 200, {"value": self._dispatch(method, target, body), "sessionId": self.session}
            except Failure as failure:
                return _STATUS[failure.value["error"]], {"value": failure.value, "sessionId": self.session}

    def _dispatch(self, method: str, target: str, body: Json) -> object:
        session, path = re.fullmatch(r"(?:/session/([^/]+))?(.*)", urlsplit(target).path).groups()
        for each in _routes:
            match = re.fullmatch(each.path, path)
            if match and each.method == method and bool(session) in each.scopes:
                break
        else:
            raise Failure("unknown command", f"Unhandled endpoint: {target}")
        if session and session != self.session:
            raise Failure("invalid session id", "Session does not exist")

        def run() -> object:
            self.log.append(f"{method} {path}")
            return each.handle(self, body, *map(self._cached, match.groups()))

        try:
            ending = next(filter(path.endswith, self._mishaps), None)
            return run() if ending is None else self._mishaps.pop(ending)(run)
        except NotDelivered:  # the practice phone's fault, as the way in which it comes about here
            self.evict()
            raise Failure("invalid session id", "Session does not exist") from None
        except DeviceError as error:
            raise ConnectionAbortedError from error

    # FBSessionCommands.m

    @route("GET", "/status", _OUTSIDE)
    def _status(self, _: Json) -> Json:
        return {"ready": True, "state": "success", "device": "iphone", "build": {"version": "16.7.0"}}

    @route("POST", "/session", _OUTSIDE)
    def _create_session(self, body: Json) -> Json:
        self.session = None
        if not isinstance(body.get("capabilities"), dict):
            raise Failure("session not created", "'capabilities' is mandatory to create a new session")
        self.session, self.settings, self._elements = str(uuid.uuid4()).upper(), dict(DEFAULTS), {}
        return {"sessionId": self.session, "capabilities": {"device": "iphone"}}

    @route("DELETE", "")
    def _delete_session(self, _: Json) -> None:
        self.session = None

    @route("POST", "/appium/settings")
    def _set(self, body: Json) -> Json:
        self.settings |= {name: value for name, value in body["settings"].items() if name in DEFAULTS}
        return self.settings

    @route("POST", "/url")
    def _open_url(self, body: Json) -> None:
        if not self.iphone.launch(self.iphone.links.get(body["url"].partition(":")[0], "")):
            raise Failure("unknown error", "The operation couldn't be completed.")

    @route("POST", "/wda/apps/terminate")
    def _terminate(self, body: Json) -> bool:
        return self.iphone.terminate(body["bundleId"])

    # FBCustomCommands.m

    @route("POST", "/wda/apps/launchUnattached", _OUTSIDE)
    def _launch(self, body: Json) -> None:
        if not self.iphone.launch(body["bundleId"]):
            raise Failure("unknown error", "LSApplicationWorkspace failed to launch app")

    @route("POST", "/wda/homescreen", _OUTSIDE)
    def _home(self, _: Json) -> None:
        self.iphone.home()

    @route("GET", "/wda/locked", _EITHER)
    def _locked(self, _: Json) -> bool:
        return self.iphone.locked

    @route("GET", "/wda/activeAppInfo", _EITHER)
    def _active_app(self, _: Json) -> Json:
        return {"pid": 4242, "bundleId": self.iphone.front()[1], "name": "", "processArguments": {}}

    @route("GET", "/wda/screen", _EITHER)
    def _screen(self, _: Json) -> Json:
        width, height = self.iphone.front()[0].frame[2:]
        bar = {"width": width, "height": 32}
        return {"screenSize": {"width": width, "height": height}, "statusBarSize": bar, "scale": SCALE}

    @route("POST", "/wda/keyboard/dismiss")
    def _dismiss_keyboard(self, _: Json) -> None:
        if not self.iphone.hide_keyboard():
            raise Failure("invalid element state", "Did not know how to dismiss the keyboard.")

    # FBDebugCommands.m and FBScreenshotCommands.m

    @route("GET", "/source", _EITHER)
    def _source(self, _: Json) -> str:
        if not self.phone.dump().endswith(b"</hierarchy>"):  # the fault unreadable_dump
            raise Failure("unknown error", "Cannot get 'xml' source of the current application")
        app, bundle = self.iphone.front()
        return to_xml(app, bundle if self.names_bundle else None)

    @route("GET", "/screenshot", _EITHER)
    def _screenshot(self, _: Json) -> str:
        return base64.b64encode(self.iphone.screenshot()).decode()

    # FBFindElementCommands.m and FBElementCommands.m

    @route("GET", "/element/active")
    def _active_element(self, _: Json) -> Json:
        if (widget := self.iphone.focus()) is None:
            raise Failure("no such element", "unable to find an element using '(null)', value '(null)'")
        return self._cache(widget)

    @route("POST", "/elements")
    def _find(self, body: Json) -> list[Json]:
        kind = {"class name": body["value"].removeprefix("XCUIElementType")}[body["using"]]
        return [self._cache(each) for each in self.iphone.front()[0].walk() if each.type == kind]

    @route("POST", "/element/([^/]+)/click")
    def _click(self, _: Json, widget: Widget) -> None:
        self.iphone.touch(widget.frame.centre)

    @route("POST", "/element/([^/]+)/clear")
    def _clear(self, _: Json, widget: Widget) -> None:
        self.iphone.clear(widget)

    @route("POST", "/element/([^/]+)/value")
    def _set_value(self, body: Json, widget: Widget) -> None:
        text = "".join(body["value"])
        if widget.type == "Slider" and not 0 <= float(text) <= 1:
            raise Failure("invalid argument", "Value of slider should be in 0..1 range")
        widget.value = f"{float(text):.0%}" if widget.type == "Slider" else text

    @route("POST", "/wda/keys")
    def _keys(self, body: Json) -> None:
        if not isinstance(body["value"], list):
            raise Failure("unknown error", "componentsJoinedByString: unrecognized selector")
        self.iphone.type("".join(body["value"]))

    def _cache(self, widget: Widget) -> Json:
        self._elements[key := str(uuid.uuid4()).upper()] = widget
        reply = {"ELEMENT": key, "element-6066-11e4-a52e-4f735466cecf": key}
        fields = {"type": f"XCUIElementType{widget.type}", "label": widget.label or None, "rect": widget.rect}
        if not self.settings["shouldUseCompactResponses"]:
            reply |= {name: fields[name] for name in self.settings["elementResponseAttributes"].split(",")}
        return reply

    def _cached(self, key: str) -> Widget:
        if key not in self._elements:
            raise Failure("stale element reference", f'The element identified by "{key}" has expired')
        return self._elements[key]

    # FBW3CActionsSynthesizer.m

    @route("POST", "/actions")
    def _actions(self, body: Json) -> None:
        (finger,) = body["actions"]
        if finger["parameters"]["pointerType"] != "touch" or finger["actions"][0]["type"] != "pointerMove":
            raise Failure("unknown error", "The action item must be preceded by pointerMove item")
        start = point = (0, 0)
        still = 0.0  # seconds since the finger last moved or came down
        for step in finger["actions"]:
            if step["type"] == "pointerMove":
                point, still = (step["x"], step["y"]), 0
            elif step["type"] == "pause":
                still += step["duration"] / 1000
            elif step["type"] == "pointerDown":
                start, still = point, 0
            elif math.dist(start, point) < 10:
                self.iphone.touch(start, still)
            else:
                self.iphone.drag(start, point, fling=still < 0.1)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __init__(self, wda: SimulatedWda, *arguments: Any) -> None:
        self._wda = wda
        super().__init__(*arguments)

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        try:
            status, reply = self._wda.serve(self.command, self.path, json.loads(body or "{}"))
            payload = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json;charset=UTF-8")
            self.send_header("Content-Length", str(len(payload)))
            self.end_headers()
            self.wfile.write(payload)
        except ConnectionError:
            self.close_connection = True

    do_POST = do_DELETE = do_GET  # noqa: N815

    def log_message(self, *_: Any) -> None:
        """Keep requests out of the test output."""
