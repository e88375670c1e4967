"""YAML as people write it: every scalar stays the text that was typed, and everything has a line."""

import json
import re
from collections import ChainMap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from tapwright.core import schema
from tapwright.core.errors import InputError
from tapwright.core.schema import Invalid, Model, Unquoted

MAX_BYTES = 1_000_000
MAX_DEPTH = 40
MAX_EXPANDED = 5_000_000  # characters, with each alias written out and 20 counted for each value
M = TypeVar("M", bound=Model)
_QUOTE = "Check the indentation, and put text that has : # { } [ ] or , in quotes."
_NUMBER_SIGN = re.compile(r" #\d")  # YAML would silently cut "Order #12" short
_HARD_SPACE = re.compile(r"^[ -]*(?:\w+:)?\xa0", re.MULTILINE)  # as in text copied from a web page
_RETYPE = "Retype it as a plain space, or put the text in quotes."


@dataclass(frozen=True)
class Document:
    name: str
    data: Any
    lines: dict[schema.Path, int]

    def parse(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise self.error(Invalid.first_of(error)) from None

    def line(self, at: schema.Path) -> int:
        """Parts of the path that were never written, as under a shorthand, are passed over."""
        path: schema.Path = ()
        for part in at:
            if (*path, part) in self.lines:
                path = (*path, part)
        return self.lines.get(path, 1)

    def error(self, mistake: Invalid) -> InputError:
        return InputError(f"{self.place(mistake.at)}: {mistake.cause}", mistake.hint)

    def place(self, at: schema.Path) -> str:
        """Data from Python has no name and no lines, so its path stands for them."""
        return f"{self.name}:{self.line(at)}" if self.name else ".".join(map(str, at)) or "workflow"


def read_yaml(path: Path) -> Document:
    return _Reader(str(path), _read_text(path)).document()


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes", "Split it into skills.")
        return raw.decode(json.detect_encoding(raw))  # YAML's rule too: UTF-8, 16 or 32
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: this is not UTF-8 text", "Save the file as UTF-8.") from None


def _events(name: str, text: str) -> Iterator[Any]:
    line = 0
    try:
        for event in YAML(typ="base", pure=True).parse(text):
            line = event.end_mark.line
            yield event
        return
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        line, problem, hint = mark.line, error.problem, _remedy(text, mark.index)
        if pasted := _HARD_SPACE.search(text, 0, mark.index + 1):
            line, problem, hint = text.count("\n", 0, pasted.start()), "a no-break space", _RETYPE
    except ReaderError as error:
        line, problem, hint = text.count("\n", 0, error.position), "a control character", "Delete it."
    except (
        AssertionError,
        OverflowError,
        ValueError,
    ):  # the parser lets these out for %YAML 1.3 and \U99999999
        problem, hint = "a version or an escape is out of range", "Remove it."
    raise InputError(f"{name}:{line + 1}: not valid YAML: {problem}", hint)


def _remedy(text: str, index: int) -> str:
    """By the characters at which the parser stopped."""
    if text[index : index + 1] == "\t":
        return "Use spaces, not tabs."
    if text.startswith("```", index):
        return "Delete the lines of ``` round it."
    if text[index - 1 : index + 1] == "${":
        return 'Inside { } or [ ], put a variable in quotes: "${name}".'
    if "\\" in text[max(index - 2, 0) : index]:
        return "Put text that has a backslash in single quotes."
    return _QUOTE


class _Reader:
    """Builds plain data from the parser's events, refusing as soon as a limit is passed."""

    def __init__(self, name: str, source: str) -> None:
        self._name, self._source, self._stream = name, source, _events(name, source)
        self._lines: dict[schema.Path, int] = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its depth
        self._size = self._deepest = 0

    def document(self) -> Document:
        data = None
        for event in self._stream:
            if isinstance(event, events.NodeEvent):
                if data is not None and getattr(event, "value", None) != "":
                    raise self._error(event, "a second document starts here", "Keep one to a file.")
                data = self._value(event, ()) or data
        if not isinstance(data, dict):
            raise InputError(f"{self._name}:1: this is not a workflow or a skill", "It should have `steps:`.")
        return Document(self._name, data, self._lines)

    def _value(self, event: Any, at: schema.Path) -> Any:
        self._lines.setdefault(at, event.start_mark.line + 1)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(
                    event, f'unknown alias "*{event.anchor}"', "Put text that starts with * in quotes."
                )
            value, size, depth = self._anchors[event.anchor]
            self._grow(event, size, len(at) + depth)
            return value
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            raise self._error(event, "tags are not supported", "Put text that starts with ! in quotes.")
        size, deepest, self._deepest = self._size, self._deepest, 0
        self._grow(event, 20 + len(getattr(event, "value", "")), len(at))
        if isinstance(event, events.ScalarEvent):
            value = self._text(event)
        elif isinstance(event, events.SequenceStartEvent):
            value = [self._value(item, (*at, index)) for index, item in enumerate(self._items())]
        else:
            value = self._mapping(at)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size, self._deepest - len(at)
        self._deepest = max(deepest, self._deepest)
        return value

    def _text(self, event: Any) -> str | None:
        if not event.style:
            if event.value and _NUMBER_SIGN.match(self._source, event.end_mark.index):
                hint = "Put the whole text in quotes, or a space after the # of a comment."
                raise self._error(event, f'the # after "{event.value[-80:]}" starts a comment', hint)
            if _HARD_SPACE.match(event.value):
                raise self._error(event, "there is a no-break space here", _RETYPE)
            return Unquoted(event.value) if event.value else None
        try:  # JSON spells an emoji as two escapes, which the parser leaves apart
            return str(event.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeDecodeError:
            raise self._error(
                event, "an escape here is half of a character", "Type the character itself."
            ) from None

    def _mapping(self, at: schema.Path) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for event in self._items():
            if not isinstance(event, events.ScalarEvent):
                raise self._error(event, "a key must be plain text", _QUOTE)
            key = self._text(event) or ""
            if key in own:
                raise self._error(
                    event, f'"{key}" is given twice', "Remove one, or start a new step with a dash."
                )
            self._lines[(*at, key)] = event.start_mark.line + 1
            value = self._value(next(self._stream), (*at, key))
            bases = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(base, dict) for base in bases):
                merged = dict(ChainMap(*bases))
            else:
                own[str(key)] = value
        return merged | own

    def _items(self) -> Iterator[Any]:
        while not isinstance(event := next(self._stream), events.CollectionEndEvent):
            yield event

    def _grow(self, event: Any, size: int, depth: int) -> None:
        self._size += size
        self._deepest = max(self._deepest, depth)
        if depth > MAX_DEPTH:
            raise self._error(event, f"this is nested more than {MAX_DEPTH} deep", "Flatten it.")
        if self._size > MAX_EXPANDED:
            raise self._error(
                event, "the file is too large once its aliases are written out", "Use fewer aliases."
            )

    def _error(self, event: Any, cause: str, hint: str) -> InputError:
        return InputError(f"{self._name}:{event.start_mark.line + 1}: {cause}", hint)
