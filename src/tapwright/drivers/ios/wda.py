"""WebDriverAgent over HTTP: its one session, its errors, and what each says about delivery."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import httpx2

from tapwright.core.errors import DeviceError, NotDelivered

CONNECT_SECONDS = 5.0
REPLY_SECONDS = 60.0  # the tree of a long list can take half of this

_SETTINGS = {
    # WebDriverAgent would wait up to 12 s around each touch for an app that never rests. We watch instead.
    "waitForIdleTimeout": 0,
    "animationCoolOffTimeout": 0,
    "snapshotMaxDepth": 60,  # React Native goes deeper than the default, 50
    "shouldUseCompactResponses": False,
    "elementResponseAttributes": "type,label,rect",
}
# WebDriverAgent raises these before it touches the phone.
_BEFORE_ACTING = frozenset(
    {
        "invalid session id",
        "unknown command",
        "invalid argument",
        "no such element",
        "stale element reference",
    }
)
_START = "Start it, and for an iPhone forward its port: see docs/ios.md."


class WdaError(DeviceError):
    """An error in WebDriverAgent's own words. `kind` is its W3C code."""

    kind = ""


class Refused(WdaError, NotDelivered):
    """One that it raises before it acts."""


class Wda:
    def __init__(self, url: str) -> None:
        self.url = url
        # No connection is kept: one that had died meanwhile would leave the next action in doubt.
        self._http = httpx2.Client(trust_env=False, limits=httpx2.Limits(max_keepalive_connections=0))
        self._lock = threading.Lock()
        self._ours: str | None = None
        self._live: str | None = None  # whoever's session it is; every reply says

    def call(self, method: str, path: str, body: object = None, *, longer: float = 0) -> Any:
        """A route that needs no session, and so takes it from nobody. Sent once."""
        timeout = httpx2.Timeout(REPLY_SECONDS + longer, connect=CONNECT_SECONDS)
        if self._http.is_closed:
            raise NotDelivered("the connection to WebDriverAgent is closed", "Connect again.")
        try:
            response = self._http.request(method, self.url + path, json=body, timeout=timeout)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise NotDelivered(f"WebDriverAgent is not running at {self.url}", _START) from error
        except httpx2.RequestError as error:
            # A port forwarder takes the connection and drops it when there is nothing behind it.
            raise DeviceError(
                f"WebDriverAgent at {self.url} did not answer ({type(error).__name__})",
                "Check the cable, and that WebDriverAgent is still running.",
            ) from error
        return self._value(response)

    def act(self, path: str, body: object, *, longer: float = 0) -> Any:
        """POST in our session."""
        return self._within(self.session, "POST", path, body, longer)

    def peek(self, path: str) -> Any:
        """GET in whichever session is open, since making one ends that of a run in another process."""
        return self._within(lambda: self._ours or self._live or self.session(), "GET", path)

    def session(self) -> str:
        """Ours, made at first need. WebDriverAgent has one at a time, so this ends anyone else's."""
        with self._lock:
            self._ours = self._ours or self._create()
            return self._ours

    def close(self) -> None:
        if self._ours and not self._http.is_closed:
            with suppress(httpx2.RequestError):  # the next session ends it anyway
                self._http.delete(f"{self.url}/session/{self._ours}", timeout=CONNECT_SECONDS)
        self._http.close()

    def _within(
        self, session: Callable[[], str], method: str, path: str, body: object = None, longer: float = 0
    ) -> Any:
        """A request in a session that has ended did not run, so it alone is sent once more."""
        try:
            return self.call(method, f"/session/{session()}{path}", body, longer=longer)
        except Refused as error:
            if error.kind != "invalid session id":
                raise
        self._ours = None
        return self.call(method, f"/session/{session()}{path}", body, longer=longer)

    def _create(self) -> str:
        """With no bundle id it launches and ends no app, and follows what is in front, system alerts too."""
        try:
            session = str(self.call("POST", "/session", {"capabilities": {"alwaysMatch": {}}})["sessionId"])
            self.call("POST", f"/session/{session}/appium/settings", {"settings": _SETTINGS})
        except DeviceError as error:  # whatever became of this, the action that needed it has not left
            raise NotDelivered(error.cause, error.hint) from error
        return session

    def _value(self, response: httpx2.Response) -> Any:
        try:
            reply = response.json()
            value, self._live = reply["value"], reply["sessionId"]
        except (ValueError, KeyError, TypeError) as error:
            raise DeviceError(
                f"what answers at {self.url} is not WebDriverAgent (HTTP {response.status_code})",
                "Check the port. Give the URL of WebDriverAgent itself, not Appium's.",
            ) from error
        if response.is_success:
            return value
        details = value if isinstance(value, dict) else {}
        kind = str(details.get("error", f"HTTP {response.status_code}"))
        failure = (Refused if kind in _BEFORE_ACTING else WdaError)(
            f'WebDriverAgent says "{kind}": {str(details.get("message", ""))[:300]}',
            "Look at the phone, and at WebDriverAgent's log.",
        )
        failure.kind = kind
        raise failure
