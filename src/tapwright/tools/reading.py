"""The actions that only look: read, assert and screenshot."""

from typing import Annotated, Any, Self

from pydantic import Field, PlainValidator, model_validator

from tapwright.core.conditions import AnyCondition
from tapwright.core.errors import StepFailed
from tapwright.core.models import new_id
from tapwright.core.patterns import Pattern, search
from tapwright.core.quantities import format_duration
from tapwright.core.scene import TOGGLES, Element
from tapwright.core.schema import Invalid, Name, Text
from tapwright.core.selector import Selector
from tapwright.tools.action import Reading, Records, register_action
from tapwright.tools.finder import Finder
from tapwright.tools.lists import ListQuery, read_list, value_of


class Extraction(Selector):
    """A selector, with what to do with its text."""

    escapes = {"regex": "regex", "extract": "regex"}

    extract: Pattern | None = Field(None, description="A regular expression; its first group is kept.")
    secret: bool = Field(False, description="Keep the value out of the record, as a secret.")


def _source(data: Any) -> Extraction | ListQuery:
    if isinstance(data, Selector) and not isinstance(data, Extraction):
        data = data.to_dict()
    is_list = isinstance(data, ListQuery) or (isinstance(data, dict) and data.keys() & ListQuery.model_fields)
    return (ListQuery if is_list else Extraction).model_validate(data)


@register_action
class Read(Reading):
    """Take an element's text, or a whole list, into a variable."""

    key = "read"
    read: Annotated[
        Extraction | ListQuery, PlainValidator(_source, json_schema_input_type=Extraction | ListQuery)
    ]
    into: Name
    extract: Pattern | None = Field(None, description="As inside `read`.")
    secret: bool = Field(False, description="As inside `read`.")
    escapes = Extraction.escapes

    @model_validator(mode="after")
    def _options_fit(self) -> Self:
        if isinstance(self.read, ListQuery) and (self.extract or self.secret):
            raise Invalid("`extract` and `secret` are for one element, not a list", "Remove them.")
        return self

    @staticmethod
    def suits(element: Element) -> bool:
        return element.value is not None or element.role in TOGGLES

    def take(self, finder: Finder, records: Records) -> Any:
        if isinstance(self.read, ListQuery):
            return read_list(finder, self.read, bounded=self.timeout is not None)
        finder.loaded()  # else a placeholder would be read
        aim = finder.find(self.read, self.suits, touch=False)
        text = value_of(aim.scene, aim.target)
        pattern, secret = self.read.extract or self.extract, self.read.secret or self.secret
        if pattern:
            if (found := search(pattern, text)) is None:
                shown = "the text" if secret else f'"{text[:200]}"'
                raise StepFailed(f"{shown} does not match {pattern}", "Correct `extract`.")
            text = found[1 if found.groups() else 0] or ""
        vault = finder.device.vault
        return vault.keep(f"read.{self.into}.{new_id()}", vault.reveal(text)) if secret else text


@register_action
class Assert(Reading):
    """Fail unless a condition holds within the timeout."""

    key = "assert"
    usage = 'waits up to 10 s for "expect": a reply, or suggestions. {"new": {"role": "text"}} is any'
    condition: AnyCondition = Field(alias="assert")

    @classmethod
    def planned(cls, target: Selector | None, text: str | None, options: dict[str, Any]) -> dict[str, Any]:
        return {cls.key: options.get("expect")}

    def take(self, finder: Finder, records: Records) -> None:
        for scene in finder.looks(finder.remaining):
            if self.condition.find(records.situation(scene)):
                return
        hint = "" if scene.readable else "The screen could not be read."
        raise StepFailed(f"{self.condition} did not hold within {format_duration(finder.timeout)}", hint)


@register_action
class Screenshot(Reading):
    """Save a picture of the screen among the run's artifacts."""

    key = "screenshot"
    screenshot: Text

    def take(self, finder: Finder, records: Records) -> str:
        finder.still()
        return str(records.save_screenshot(self.screenshot))
