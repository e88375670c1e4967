"""A native alert, confirm or prompt. No page script can run while one is open, so we draw its scene."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from secrets import token_hex
from time import time_ns
from typing import Any

from tapwright.core.errors import NotDelivered
from tapwright.core.scene import Element
from tapwright.drivers.web.chromium import SCREEN

_LEAVING = "Leave this page? Changes that you made may not be saved."


@dataclass(eq=False)
class Dialog:
    kind: str  # alert, confirm, prompt or beforeunload
    message: str
    text: str  # what a prompt's field holds
    url: str
    reply: Callable[[bool, str], Awaitable[object]]
    serial: int = field(default_factory=lambda: time_ns() // 1000)
    token: str = field(default_factory=lambda: token_hex(4))

    def part(self, element: Element) -> str:
        token, _, part = element.handle.partition(" ")
        if token != self.token:
            raise NotDelivered(f"a dialog covers {element}", "Answer the dialog first.")
        return part

    def read(self) -> dict[str, Any]:
        """In the shape that the page script gives."""
        leaving = self.kind == "beforeunload"
        parts = [self._node("message", (48, 340, 364, 440), text=_LEAVING if leaving else self.message)]
        if self.kind == "prompt":
            field = {"role": "field", "text": self.message, "value": self.text, "flags": ["focused"]}
            parts = [self._node("field", (48, 450, 364, 494), **field)]
        if self.kind != "alert":
            parts.append(self._node("cancel", (168, 514, 260, 558), role="button", text="Cancel"))
        accept = {"text": "Leave" if leaving else "OK", "flags": [] if self.kind == "alert" else ["submits"]}
        parts.append(self._node("accept", (272, 514, 364, 558), role="button", **accept))
        nodes = [self._node("dialog", (28, 320, 384, 578), role="dialog", children=parts)]
        return {"nodes": nodes, "size": SCREEN, "url": self.url, "serial": self.serial, "loading": False}

    def _node(self, part: str, bounds: tuple[int, ...], **more: Any) -> dict[str, Any]:
        return {"bounds": bounds, "handle": f"{self.token} {part}", "serial": self.serial, **more}
