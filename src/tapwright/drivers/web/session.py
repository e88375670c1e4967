"""A DevTools session on a tab, or on a frame that has a process of its own, with our script in each frame."""

import asyncio
import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession

from tapwright.core.errors import DeviceError

# The reader lives in an isolated world, out of reach of the page's scripts. A world is known by its name
# and lasts as long as its document, so a later client finds the same serials and handles there.
_WORLD = "tapwright"
_BINDING = "tapwrightChanged"
_PARTS = ("tree", "watch", "sight", "meaning", "state", "walk", "phrases", "read", "act")


class Gone(Exception):
    """The frame has no document to speak to: it is between two, or was removed."""


class Session:
    def __init__(self, cdp: CDPSession, hear: Callable[[str, dict[str, Any]], None]) -> None:
        self.send = cdp.send
        self.worlds: dict[str, str] = {}  # each frame's context
        self.closed = False
        self._hear = hear
        cdp.on("event", self._on_event)
        cdp.on("close", self._on_close)

    async def start(self) -> None:
        install = "Page.addScriptToEvaluateOnNewDocument"
        informer = {"source": _script("informer"), "includeCommandLineAPI": True, "runImmediately": True}
        await asyncio.gather(
            self.send("Page.enable"),
            self.send("Network.enable", {"maxTotalBufferSize": 0, "maxPostDataSize": 4096}),
            self.send(install, {"source": _reader(), "worldName": _WORLD, "runImmediately": True}),
            self.send(install, informer),
            self.send("Runtime.enable"),
            self.send("Runtime.addBinding", {"name": _BINDING, "executionContextName": _WORLD}),
        )

    async def call(self, frame: str, function: str, *arguments: object) -> Any:
        """Call one of the script's functions. One JSON string is the quickest way back."""
        call = f"tapwright.{function}(...{json.dumps(arguments)})"
        result = await self._evaluate(frame, f"(async () => JSON.stringify(await {call}))()")
        return json.loads(result.get("value", "null"))

    async def frame_in(self, frame: str, handle: str) -> str:
        """The id of the frame that an <iframe> holds."""
        element = await self._evaluate(frame, f"tapwright.elementOf({json.dumps(handle)})")
        if "objectId" not in element:
            raise Gone
        node = await self.send("DOM.describeNode", {"objectId": element["objectId"]})
        return str(node["node"].get("frameId"))

    async def _evaluate(self, frame: str, expression: str) -> dict[str, Any]:
        if frame not in self.worlds:
            raise Gone
        reply = await self.send(
            "Runtime.evaluate",
            {"expression": expression, "uniqueContextId": self.worlds[frame], "awaitPromise": True},
        )
        if thrown := reply.get("exceptionDetails"):
            what = " ".join(thrown.get("exception", {}).get("description", thrown["text"]).split()[:20])
            raise DeviceError(f"Tapwright's script failed on this page: {what}", "Please report it.")
        result: dict[str, Any] = reply["result"]
        return result

    def _on_close(self, _: CDPSession) -> None:
        self.closed, self.worlds = True, {}

    def _on_event(self, event: dict[str, Any]) -> None:
        method, params = event["method"], event.get("params") or {}
        if method == "Runtime.executionContextCreated" and params["context"]["name"] == _WORLD:
            self.worlds[params["context"]["auxData"]["frameId"]] = params["context"]["uniqueId"]
        elif method == "Runtime.executionContextDestroyed":
            lost = params["executionContextUniqueId"]
            self.worlds = {frame: world for frame, world in self.worlds.items() if world != lost}
        elif method == "Runtime.executionContextsCleared":
            self.worlds.clear()
        self._hear(method, params)


def _script(name: str) -> str:
    return (files(__package__) / "page" / f"{name}.js").read_text(encoding="utf-8")


@cache
def _reader() -> str:
    """The parts share one scope."""
    return "globalThis.tapwright || (() => {\n'use strict';\n" + "\n".join(map(_script, _PARTS)) + "})();"
