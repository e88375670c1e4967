"""YAML as people write it: every scalar stays the text that was typed, and everything has a line."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from tapwright.core import schema
from tapwright.core.errors import InputError
from tapwright.core.schema import Invalid, Model, Unquoted

MAX_BYTES = 1_000_000
MAX_DEPTH = 40
MAX_EXPANDED = 5_000_000  # characters, with each alias written out and 20 counted for each value
M = TypeVar("M", bound=Model)
_QUOTE = "Check the indentation, and put text that has : # { } [ ] or , in quotes."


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
        place = (
            f"{self.name}:{self.line(mistake.at)}"
            if self.name
            else ".".join(map(str, mistake.at)) or "workflow"
        )
        return InputError(f"{place}: {mistake.cause}", mistake.hint)


def read_yaml(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}", "Check the path.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES:,} bytes", "Split it into skills.")
    try:
        return _Reader(str(path), YAML(typ="base", pure=True).parse(raw)).document()
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = "Use spaces, not tabs." if "'\\t'" in str(error.problem) else _QUOTE
        if "escape" in f"{error.problem}{error.context}":
            hint = "Put text that has a backslash in single quotes."
        raise InputError(f"{path}:{mark.line + 1}: not valid YAML: {error.problem}", hint) from None
    except YAMLError:
        raise InputError(
            f"{path} is not UTF-8 text, or has a control character", "Save it as UTF-8."
        ) from None


class _Reader:
    """Builds plain data from the parser's events, refusing as soon as a limit is passed."""

    def __init__(self, name: str, stream: Iterator[Any]) -> None:
        self._name, self._stream = name, stream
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
            if key == "<<" and isinstance(value, dict):
                merged |= value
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
