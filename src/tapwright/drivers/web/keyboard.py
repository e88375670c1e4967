"""Keys and text, as the browser's own input events."""

import asyncio
from typing import Any

from tapwright.drivers.web.tab import Tab

_KEYS = {
    "enter": ("Enter", 13),
    "tab": ("Tab", 9),
    "escape": ("Escape", 27),
    "backspace": ("Backspace", 8),
    "delete": ("Delete", 46),
    "left": ("ArrowLeft", 37),
    "up": ("ArrowUp", 38),
    "right": ("ArrowRight", 39),
    "down": ("ArrowDown", 40),
}
# What a phone's keyboard sends around text. No page takes it for Enter, or for any shortcut.
_SOFT_KEY = {"key": "Unidentified", "windowsVirtualKeyCode": 229}


async def press(tab: Tab, key: str) -> None:
    name, number = _KEYS[key]
    event = {"key": name, "code": name, "windowsVirtualKeyCode": number}
    down = {"type": "keyDown", "text": "\r"} if key == "enter" else {"type": "rawKeyDown"}
    await asyncio.gather(_key(tab, event | down), _key(tab, event | {"type": "keyUp"}))


async def replace_selection(tab: Tab, text: str) -> None:
    """All at once, so that nothing is dropped or swapped, between the key events that autocompletes hear."""
    if not text:
        await press(tab, "backspace")
        return
    await _key(tab, _SOFT_KEY | {"type": "rawKeyDown"})
    await tab.send("Input.insertText", {"text": text})
    await _key(tab, _SOFT_KEY | {"type": "keyUp"})


async def _key(tab: Tab, event: dict[str, Any]) -> None:
    await tab.send("Input.dispatchKeyEvent", event)
