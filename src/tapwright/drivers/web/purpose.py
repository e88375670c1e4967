"""What a request is for, as far as the request itself shows."""

import re
from collections import deque
from typing import Any
from urllib.parse import unquote_plus, urlsplit

from tapwright.drivers.web.addresses import origin_of

HEARTBEAT = re.compile(r'\W*(\d|p[io]ng|\w+"\s*:\s*"(p[io]ng|heartbeat))?\W*', re.IGNORECASE)
_ANALYTICS = re.compile(
    r"analytics|telemetry|beacon|doubleclick|sentry|\b(collect|track|tracking|metrics|pixel|rum|stats)\b"
)
# On the app's own site, "collect" or "track" deeper in a path may be a reward or a parcel.
_OWN_ANALYTICS = re.compile(r"\b(analytics|telemetry|beacon|metrics|rum)\b|^/(\w/)?(collect|ingest|track)\b")
_LONG_POLL = re.compile(r"(\b|_|long)poll(ing)?\b|[?&](timeout|wait)=\d")
_SIDE_PURPOSES = frozenset({"purpose", "sec-purpose", "next-router-prefetch"})


def is_background(sent: dict[str, Any], page: str) -> bool:
    headers = {name.lower(): value for name, value in sent["headers"].items()}
    url = sent["url"].lower()
    if origin_of(url) != origin_of(page) and _ANALYTICS.search(url.partition("?")[0]):
        return True
    if sent["method"] != "GET":
        return bool(_OWN_ANALYTICS.search(urlsplit(url).path))
    listens = "text/event-stream" in headers.get("accept", "") or _LONG_POLL.search(url)
    return bool(listens or _SIDE_PURPOSES & headers.keys())


class TypedWords:
    """A request that carries what was typed is the one that sends it."""

    def __init__(self) -> None:
        self._words: deque[str] = deque(maxlen=12)

    def note(self, text: str) -> None:
        """Its longest plain word, which no encoding changes."""
        if word := max(re.findall(r"[A-Za-z0-9]{4,}", text), key=len, default=""):
            self._words.append(word)

    def are_in(self, body: str) -> bool:
        return not set(re.findall(r"[A-Za-z0-9]+", unquote_plus(body))).isdisjoint(list(self._words))
