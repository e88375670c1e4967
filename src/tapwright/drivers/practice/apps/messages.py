"""Chats with contacts who answer."""

import textwrap
from functools import lru_cache
from itertools import accumulate
from typing import ClassVar

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.apps.base import App, Screen, evenly
from tapwright.drivers.practice.state import Json
from tapwright.drivers.practice.view import BLUE, INK, PALE, WHITE, View
from tapwright.drivers.practice.widgets import (
    ABOVE_FOOTER,
    BODY,
    at,
    entry,
    error,
    group,
    label,
    note,
    toolbar,
)

REPLY_SECONDS = 0.3
_GREETINGS = {
    "Ann": "See you at the station",
    "Anna": "Thanks for the photos!",
    "Bob": "Back in town this week",
    "Bobby": "Good game last night",
    "Carla": "The parcel arrived",
    "Dev": "Running ten minutes late",
    "Elif": "Happy birthday!",
    "Farah": "I left the keys with Gus",
    "Gus": "I have the keys",
    "Hana": "Lunch was lovely",
    "Ivan": "Call me when you land",
    "Jo": "Tickets are booked",
    "Kofi": "Bring a jacket",
    "Lena": "The slides look great",
    "Mateo": "On my way",
    "Zoe": "Good night",
}
_AVATARS = ("#e0662f", "#1f9d74", "#2f5fe0", "#9a4fd6", "#d6457f")


class Messages(App):
    name, package, colour = "Messages", "dev.tapwright.messages", BLUE
    fresh: ClassVar[Json] = {name: [{"text": text, "mine": False}] for name, text in _GREETINGS.items()}

    def main(self) -> Screen:
        contacts = list(self.data)

        def row(index: int, box: Bounds) -> View:
            name, top = contacts[index], box.top
            avatar = View("ImageView", at(20, top + 12, 48, 48), "avatar", lines=(name[:1],), ink=WHITE)
            avatar.fill, avatar.radius, avatar.size, avatar.align = _AVATARS[index % 5], 24, 20, 0.5
            title = label(at(84, top + 14, 296, 22), "name", name, size=17, bold=True)
            last = note(at(84, top + 38, 296, 20), "snippet", self.data[name][-1]["text"])
            words = group(at(84, top + 14, 296, 44), "", title, last)
            return group(box, "conversation", avatar, words, tap=self.call(self.go, "chat", name))

        return [toolbar(self.name), self.rows(BODY, evenly(len(contacts), 72), row)]

    def chat(self, contact: str) -> Screen:
        messages = self.data[contact]
        heights = (_height(each["text"]) + (28 if "failed" in each else 8) for each in messages)
        tops = list(accumulate(heights, initial=0))
        area = ABOVE_FOOTER._replace(bottom=ABOVE_FOOTER.bottom - (36 if self.page["refusal"] else 0))
        bubbles = self.rows(area, tops, lambda index, box: _bubble(messages[index], box), stick=True)
        send = self.call(self.send, contact, self.page["fields"].get("Message", ""))
        top = ABOVE_FOOTER.bottom + 12
        draft = entry(at(16, top, 312, 48), self.page, "Message", "Message", enter=send, radius=24)
        button = View("ImageButton", at(336, top, 48, 48), "send", description="Send", icon="send", tap=send)
        button.fill, button.ink, button.radius = BLUE, WHITE, 24
        composer = group(at(0, top, 400, 48), "composer", draft, button)
        return [toolbar(contact, self.call(self.back)), bubbles, composer]

    def send(self, contact: str, text: str) -> None:
        if not text.strip():
            return
        taken = self.post("messages")
        if self.page["refusal"]:
            return
        self.data[contact].append({"text": text, "mine": True})  # at once, whatever the server says later
        self.page.update(fields={}, offset=None)
        if fault := taken and self.fault("late_failure"):
            self.later(fault["seconds"], self.call(self.fail, contact, len(self.data[contact]) - 1))
        elif taken:
            self.state.sent.append((contact, text))
            reply = "Re: yes" if text.endswith("?") else f"Re: {text}"
            self.later(REPLY_SECONDS, self.call(self.receive, contact, reply))

    def receive(self, contact: str, text: str) -> None:
        self.data.setdefault(contact, []).append({"text": text, "mine": False})

    def fail(self, contact: str, index: int) -> None:
        self.data[contact][index]["failed"] = True


def _bubble(message: Json, row: Bounds) -> View:
    text, mine = message["text"], message["mine"]
    width = min(340, 32 + max(map(_width, _wrap(text))))
    box = at(384 - width if mine else 16, row.top + 4, width, _height(text))
    bubble = label(box, "outgoing" if mine else "incoming", text, lines=_wrap(text), radius=20, padding=14)
    bubble.fill, bubble.ink = (BLUE, WHITE) if mine else (PALE, INK)
    bubble.align = 0.5 if len(bubble.lines) == 1 else 0
    status = error(at(264, box.bottom + 2, 116, 18), "delivery_error", "Not delivered", align=1)
    return group(row, "", bubble, status if "failed" in message else None)


@lru_cache(maxsize=4096)
def _wrap(text: str) -> tuple[str, ...]:
    return tuple(line for part in text.split("\n") for line in textwrap.wrap(part, 32) or [""])


def _height(text: str) -> int:
    return 18 + 22 * len(_wrap(text))


def _width(line: str) -> int:
    """A close guess, so that laying out needs no font."""
    return sum(
        4 if c in " .,:;!'ijlI" else 6 if c in "frt" else 14 if c in "mwMW@" else 9 + c.isupper()
        for c in line
    )
