"""Putting a value into a control, and reading it back."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator

from tapwright.core.conditions import Finding
from tapwright.core.errors import TargetError, nearest
from tapwright.core.matching import fold, select
from tapwright.core.references import REFERENCE
from tapwright.core.scene import TOGGLES, Element, Scene
from tapwright.core.schema import Model, Text
from tapwright.core.selector import Selector
from tapwright.drivers.device import Device
from tapwright.perception.difference import counterpart
from tapwright.tools.action import Effect, Gesture, Nature, Records, register_action
from tapwright.tools.finder import Aim, Finder

HIDDEN = "(hidden)"  # in the record, for what went into a password field
_ON, _OFF = ("on", "true", "yes", "checked"), ("off", "false", "no", "unchecked")
_SEPARATORS = r"[\s()/+-]*"


class Typing(Model):
    into: Selector
    text: Text


@register_action
class Type(Gesture):
    """Replace a field's text."""

    key = "type"
    usage = "target, text (replaces the field's text; no tap needed first)"
    type: Typing

    @classmethod
    def argument(cls, target: Selector | None, text: str | None) -> Any:
        return {"into": target, "text": text}

    @staticmethod
    def suits(element: Element) -> bool:
        return element.role == "field"

    def aim(self, finder: Finder, records: Records) -> Aim:
        selector = self.type.into
        # A caption of the same name can show before its field does.
        only_fields = selector.model_copy(update={"role": selector.role or "field"})
        return finder.find(only_fields)

    def nature(self, aim: Aim) -> Nature:
        sends = "\n" in self.type.text or "\r" in self.type.text or "submits" in aim.target.flags
        return Nature.COMMITTING if sends else Nature.REPEATABLE

    def for_the_record(self, aim: Aim) -> Self:
        if "password" not in aim.target.flags or REFERENCE.fullmatch(self.type.text):
            return self
        return self.model_copy(update={"type": Typing(into=self.type.into, text=HIDDEN)})

    def carries(self) -> str:
        return self.type.text

    def perform(self, device: Device, aim: Aim) -> Effect:
        device.type(aim.target, self.type.text)
        text = device.vault.reveal(self.type.text)
        may_send = self.nature(aim) is Nature.COMMITTING

        def read_back(scene: Scene) -> Finding:
            field = counterpart(aim.target, scene)
            if field is None or (may_send and not field.value):
                return Finding(None)  # it was sent, or the app moved on
            if "password" in field.flags:
                return Finding(len(field.value or "") in _lengths(text), (field,))
            return Finding(_reads_as(field.value or "", device.vault.redact(text)), (field,))

        return Effect(f"{aim.target} holds the text", read_back, patience=0.4, local=True)


def _lengths(text: str) -> tuple[int, int]:
    """A hidden character is a code point on some platforms and a UTF-16 unit on others."""
    return len(text), len(text.encode("utf-16-le", "surrogatepass")) // 2


def _reads_as(value: str, typed: str) -> bool:
    """Exactly; but a field may trim, change the case of all, and group the digits of a number."""
    if value.strip().splitlines() in (
        each.strip().splitlines() for each in (typed, typed.upper(), typed.lower())
    ):
        return True
    digits = re.sub(_SEPARATORS, "", typed)
    laid_out = (
        (digits.isdigit() or bool(REFERENCE.fullmatch(typed)))
        and len(digits) > 3
        and value.startswith("-") == typed.startswith("-")
    )
    return laid_out and re.sub(_SEPARATORS, "", value) == digits


class Setting(Model):
    target: Selector
    to: Annotated[Text, BeforeValidator(lambda to: ("off", "on")[to] if isinstance(to, bool) else to)]


@register_action
class Set(Gesture):
    """Put a switch, checkbox, list of choices or slider into a state."""

    key = "set"
    usage = "target, text = on, off, a select's choice or a slider's number"
    set: Setting

    @classmethod
    def argument(cls, target: Selector | None, text: str | None) -> Any:
        return {"target": target, "to": text}

    @staticmethod
    def suits(element: Element) -> bool:
        return element.role in TOGGLES or element.role in ("select", "slider")

    def aim(self, finder: Finder, records: Records) -> Aim:
        scene, named = aim = finder.find(self.set.target, self.suits)
        if self.suits(aim.target):
            return aim
        beside = list(filter(self.suits, select(scene, Selector(in_row=self.set.target, enabled=True))))
        if len(beside) != 1:
            raise TargetError(
                f"{named} cannot be set", "Name a switch, checkbox, select or slider, or tap it."
            )
        return Aim(scene, beside[0])

    def nature(self, aim: Aim) -> Nature:
        return Nature.REPEATABLE

    def already(self, device: Device, aim: Aim) -> str | None:
        return f"{aim.target} is already {self.set.to}" if self._is_set(aim.target) else None

    def perform(self, device: Device, aim: Aim) -> Effect:
        control = aim.target
        if control.role in TOGGLES:
            device.driver.tap(control)
        elif control.role == "slider" or control.options:
            device.choose(control, self._option(control))
        else:  # its choices show only once it is open
            device.driver.tap(control)
            choice = Finder(device, self.timeout or 5).find(Selector(text=self.set.to), Gesture.suits)
            device.driver.tap(choice.target)

        def is_set(scene: Scene) -> Finding:
            now = counterpart(control, scene, aim.scene if control.role in TOGGLES else None)
            return Finding(None) if now is None else Finding(self._is_set(now), (now,))

        return Effect(f"{control} is {self.set.to}", is_set, lasting=True)

    def _option(self, control: Element) -> str:
        fitting = [each for each in control.options if fold(each) == fold(self.set.to)]
        if control.options and not fitting:
            raise TargetError(
                f'{control} has no choice "{self.set.to}"', nearest(self.set.to, control.options)
            )
        return self.set.to if self.set.to in fitting or not fitting else fitting[0]

    def _is_set(self, control: Element) -> bool:
        wanted = fold(self.set.to)
        if control.role not in TOGGLES:
            return fold(control.shown) == wanted
        if wanted not in _ON + _OFF:
            raise TargetError(f'{control} cannot be set to "{self.set.to}"', "Use on or off.")
        return ("checked" in control.flags) == (wanted in _ON)
