"""Which of a page's requests the last action started, and what became of them."""

import time
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from tapwright.drivers.port import Request
from tapwright.drivers.web.addresses import host_of, origin_of
from tapwright.drivers.web.purpose import HEARTBEAT, TypedWords, is_background

_PARKED_S = 1  # a request that has been open this long when an action starts is a long poll
_BUSY_S = 5  # how long the page's content is waited for
_PROMPT_S = 2  # a request later than this after an action or a load is not for its content
_DRAWING_S = 0.02
_REPEAT_S = 0.1
_NEW_TAB = "new tab"


Signature = tuple[str, str, str]  # a method, a URL, and a body or query


class _Call(NamedTuple):
    began: float
    fills: bool  # its answer may fill the page in


class Traffic:
    """Written on the loop's thread. `requests` is a snapshot, which any thread may read."""

    def __init__(self) -> None:
        self.requests: tuple[Request, ...] = ()
        self.typed = TypedWords()
        self._listed: dict[str, Request] = {}  # by DevTools' request id
        self._foreign: set[str] = set()  # those of them that go to another site
        self._loaded: set[str] = set()  # the documents that the action loaded
        self._open: dict[str, tuple[Request, str]] = {}  # all that is unanswered, with its frame
        self._caused: set[str] = set()  # those of them that some action started
        self._polls: set[tuple[str, str]] = set()
        self._sockets: dict[str, str] = {}
        self._unheard: dict[str, list[str]] = {}  # for each socket, what we listed since it last spoke
        self._calls: dict[str, _Call] = {}  # the page's own open requests
        self._made: dict[Signature, float] = {}  # when each was first made, since the action began
        self._stirred = self._drawn_by = 0.0  # the last action or page load; the last answer, and a frame
        self._opening = False
        self._broken: set[tuple[str, str]] = set()  # these failed with no action asking for them
        self._periodic: set[Signature] = set()

    def begin(self) -> None:
        """An action starts. What is waiting already is a long poll, unless it is an earlier action's send."""
        self._caused = (self._caused | self._listed.keys()) & self._open.keys()
        self._polls = {
            (request.method, request.url)
            for key, (request, _) in self._open.items()
            if request.method == "GET" or (key not in self._caused and self._age(key) > _PARKED_S)
        }
        self._made, self._unheard, self._stirred, self._opening = {}, {}, time.monotonic(), False
        self._listed, self._foreign, self._loaded, self.requests = {}, set(), set(), ()

    @property
    def busy(self) -> bool:
        """Whether the page is waiting for content that an action, or its own loading, asked for."""
        waiting = (call.fills and self._age(key) < _BUSY_S for key, call in list(self._calls.items()))
        return any(waiting) or time.monotonic() < self._drawn_by

    def leave_page(self) -> None:
        """Opening a site is answered by its document alone, whatever the last page is still doing."""
        self._listed, self.requests, self._calls, self._opening = {}, (), {}, True

    def tab_opened(self) -> None:
        """A new tab's first request is over before a session can be attached to see it."""
        self._settle(_NEW_TAB, state="answered")
        self._publish()

    def hear(self, method: str, params: dict[str, Any], page: str, top_frame: str) -> bool:
        """Take in an event of the page at that URL. Returns whether `requests` changed."""
        key, was_busy = params.get("requestId", ""), self.busy
        match method:
            case "Network.requestWillBeSent" if params.get("type") in ("Document", "XHR", "Fetch"):
                self._sent(key, params, page, top_frame)
            case "Network.responseReceived":
                self._settle(key, state="answered", status=params["response"]["status"])
            case "Network.loadingFinished":
                self._finish(key)
            case "Network.loadingFailed":
                self._failed(key, cancelled=params.get("canceled", False))
            case _ if method.startswith("Network.webSocket"):
                self._hear_socket(method, key, params, page)
            case "Page.windowOpen" if host_of(params["url"]):
                self._listed[_NEW_TAB] = Request("GET", _bare(params["url"]), "pending")
            case "Page.frameNavigated":
                self._navigated(params["frame"], top_frame)
            case "Page.frameDetached" if params.get("reason") == "remove":
                self._abandon(params["frameId"])
            case _:
                return False
        return self._publish() or self.busy != was_busy

    def _hear_socket(self, method: str, key: str, params: dict[str, Any], page: str) -> None:
        match method:
            case "Network.webSocketCreated":
                self._sockets[key] = _bare(params["url"])
            case "Network.webSocketFrameSent" if not HEARTBEAT.fullmatch(
                params["response"]["payloadData"][:40]
            ):
                # A socket from before we connected has no known URL. No protocol says what answers a frame.
                url = self._sockets.get(key) or origin_of(page).replace("http", "ws", 1)
                self._unheard.setdefault(key, []).append(name := f"{key} {len(self._listed)}")
                self._listed[name] = Request(
                    "SEND", url, "answered", surely_own=self.typed.are_in(params["response"]["payloadData"])
                )
            case "Network.webSocketFrameReceived":
                self._unheard.pop(key, None)
            case "Network.webSocketClosed":
                for name in self._unheard.pop(key, ()) if not self._loaded else ():
                    self._listed[name] = replace(self._listed[name], state="failed")

    def _navigated(self, frame: dict[str, Any], top_frame: str) -> None:
        if frame["id"] == top_frame:
            self._calls, self._periodic, self._stirred = {}, set(), time.monotonic()
        self._abandon(frame["id"], but=frame["loaderId"])

    def _finish(self, key: str) -> None:
        if (call := self._calls.pop(key, None)) and call.fills:
            self._drawn_by = time.monotonic() + _DRAWING_S

    def _age(self, key: str) -> float:
        call = self._calls.get(key)
        return time.monotonic() - call.began if call else 0

    def _repeats(self, sent: dict[str, Any]) -> bool:
        """The very same call again and again is a poll, unless it is the page's retry of a failure."""
        signature = sent["method"], _bare(sent["url"]), sent.get("postData", sent["url"].partition("?")[2])
        failing = any(each.state == "failed" or (each.status or 0) >= 400 for each in self._listed.values())
        if time.monotonic() - self._made.setdefault(signature, time.monotonic()) > _REPEAT_S and not failing:
            self._periodic.add(signature)
        return signature in self._periodic

    def _sent(self, key: str, params: dict[str, Any], page: str, top_frame: str) -> None:
        sent = params["request"]
        if "redirectResponse" in params or not host_of(sent["url"]):
            return  # a redirect is still the request that began it
        request, frame = Request(sent["method"], _bare(sent["url"]), "pending"), params.get("frameId", "")
        if params["type"] == "Document":
            self._loaded.add(params["loaderId"])
            if frame == top_frame or request.method != "GET" or params.get("hasUserGesture"):
                self._listed[key] = request
            return
        self._open[key] = request, frame
        carries = request.method != "GET" and self.typed.are_in(sent.get("postData", ""))
        known = (request.method, request.url) in self._polls | self._broken
        idle = self._repeats(sent) or (not carries and (known or is_background(sent, page)))
        reads = request.method == "GET" or _site(request.url) == _site(page)
        now = time.monotonic()
        self._calls[key] = _Call(now, fills=reads and not idle and now - self._stirred < _PROMPT_S)
        if not (idle or self._opening or params["loaderId"] in self._loaded):
            # So is a write that waited for that one's answer, as a payment waits for its card's token.
            follows = any(each.surely_own and each.status and each.method != "GET" for each in self.requests)
            self._listed[key] = replace(request, surely_own=carries or follows)
            if _site(request.url) != _site(page):
                self._foreign.add(key)

    def _settle(self, key: str, **outcome: Any) -> None:
        request, _ = self._open.pop(key, (None, ""))
        if (
            request
            and key not in self._listed
            and key not in self._caused
            and outcome.get("status", 400) >= 400
        ):
            self._broken |= {(request.method, request.url)} if request.method != "GET" else set()
        if key in self._listed and self._listed[key].state == "pending":
            self._listed[key] = replace(self._listed[key], **outcome)

    def _failed(self, key: str, *, cancelled: bool) -> None:
        request = self._listed.get(key)
        self._calls.pop(key, None)
        # A read that is called off has not failed. A send has, unless the page left it behind.
        if request and request.state == "pending" and cancelled and (request.method == "GET" or self._loaded):
            del self._listed[key]
        self._settle(key, state="failed")

    def _abandon(self, frame: str, but: str = "") -> None:
        """Nothing more is heard of the requests of a document that is gone."""
        for key in [key for key, (_, owner) in self._open.items() if owner == frame and key != but]:
            del self._open[key]
            self._calls.pop(key, None)
            self._listed.pop(key, None)

    def _publish(self) -> bool:
        # Beside a request to the site itself, one to another site is not what the action was for.
        own = tuple(request for key, request in self._listed.items() if key not in self._foreign)
        # Nor is any other write, beside one that carries what was typed.
        sure = tuple(each for each in self._listed.values() if each.surely_own and each.method != "GET")
        before, self.requests = self.requests, sure or own or tuple(self._listed.values())
        return self.requests != before


def _bare(url: str) -> str:
    return origin_of(url) + urlsplit(url).path


def _site(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]
