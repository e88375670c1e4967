"""Where WebDriverAgent is. The user always says; nothing is searched for."""

import re

import httpx2

from tapwright.core.errors import InputError

_PORT = 8100
_SHAPE = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:.]+\])(?::[1-9]\d{0,4})?(?:/[\w.~/-]*)?", re.IGNORECASE)
_EXAMPLE = "Write --device ios:http://127.0.0.1:8100, with no password or query."


def canonical(address: str) -> str:
    """A URL, which may have a path for a proxy. A bare host gets http and WebDriverAgent's own port."""
    if not address:
        raise InputError("an iOS device needs the URL of its WebDriverAgent", _EXAMPLE)
    bare = "://" not in address
    text = f"http://{address}" if bare else address
    try:
        url = httpx2.URL(text) if _SHAPE.fullmatch(text) and not address.isdecimal() else None
    except httpx2.InvalidURL:
        url = None
    if url is None or (url.port or 0) > 65535:
        # Not quoted, since what is wrong with it may be a password.
        raise InputError("what follows ios: is not the URL of a WebDriverAgent", _EXAMPLE)
    if url.host == "localhost":
        url = url.copy_with(host="127.0.0.1")
    if bare and not re.search(r":\d+(?:/|$)", address):
        url = url.copy_with(port=_PORT)
    return str(url).rstrip("/")
