"""Putting text into a field, and a value into a slider or a picker wheel."""

import re

from tapwright.core.errors import DeviceError, NotDelivered, Unsupported
from tapwright.core.scene import Element
from tapwright.drivers.ios.finger import Finger
from tapwright.drivers.ios.screen import Found, Screen, mark_focus, patiently
from tapwright.drivers.ios.wda import Refused, Wda, WdaError
from tapwright.perception.difference import counterpart

_NOT_TEXT = re.compile("[\x00-\x09\x0b-\x1f\x7f\ud800-\udfff]")  # iOS would take these for keys
_SLOWEST = 20  # characters a second


class Entry:
    def __init__(self, wda: Wda, screen: Screen, finger: Finger) -> None:
        self._wda, self._screen, self._finger = wda, screen, finger

    def type(self, field: Element, text: str) -> None:
        if field.role != "field":
            raise Unsupported(f"{field} takes no text", "Type into a field.")
        if _NOT_TEXT.search(text := text.replace("\r\n", "\n")):
            raise Unsupported("iOS cannot type a tab or a control character", "Use `press` for keys.")
        focus = self._focus(field)
        if "\n" in text and focus.type != "TextView":
            raise Unsupported(
                f"{field} holds one line, and a line break would submit it", "Leave it out, then press enter."
            )
        self._wda.act(f"{focus.path}/clear", {})
        if text:
            self.keys(text)

    def keys(self, text: str) -> None:
        """They go to whatever has the focus."""
        try:
            self._wda.act("/wda/keys", {"value": [text]}, longer=len(text) / _SLOWEST)
        except WdaError as error:
            # Its message can quote the first few characters, and a part of a secret escapes redaction.
            failure = NotDelivered if isinstance(error, Refused) else DeviceError
            raise failure(f'WebDriverAgent could not type ("{error.kind}")', error.hint) from None

    def choose(self, control: Element, option: str) -> None:
        kinds = (each for kind in ("Slider", "PickerWheel") for each in self._screen.every(kind))
        if control.role != "slider" or not (found := next((k for k in kinds if k.among([control])), None)):
            raise Unsupported(f"iOS cannot set {control}", "Tap it, then tap the choice.")
        if found.type == "Slider":
            if not (re.fullmatch(r"\d{1,3}", option) and int(option) <= 100):
                raise Unsupported(f'{control} cannot be set to "{option}"', "Give a number from 0 to 100.")
            option = str(int(option) / 100)
        self._wda.act(f"{found.path}/value", {"value": [option]})

    def _focus(self, field: Element) -> Found:
        """Until this field has the focus, keys would go to the one before. It may move for the keyboard."""
        if "focused" not in field.flags:  # a second tap would bring up the editing menu
            self._finger.tap(field.point)
        for _ in patiently():
            self._wda.session()  # in another's, the field would be found where we cannot clear it
            scene, focus = self._screen.tree(), self._screen.focus()
            mark_focus(scene, focus)
            if focus and (now := counterpart(field, scene)) and "focused" in now.flags:
                return focus
        raise DeviceError(f"{field} did not take the focus", "Look at the screen again.")
