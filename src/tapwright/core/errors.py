"""Every error that Tapwright raises on purpose. Each has a stable code, a cause and a remedy."""

from collections.abc import Iterable
from typing import ClassVar


class TapwrightError(Exception):
    code: ClassVar[str] = "error"

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause}\n{hint}" if hint else cause)
        self.cause = cause
        self.hint = hint


class InputError(TapwrightError):
    """The caller's file, argument or value is wrong."""

    code = "bad_input"


class SetupError(TapwrightError):
    """Something that is needed is missing or busy: a browser, a model, a key, a device."""

    code = "setup"


class ModelError(TapwrightError):
    """The model could not be reached, or gave no usable reply."""

    code = "model"


class TargetError(TapwrightError):
    """A selector names no element that can be touched, or several."""

    code = "target"


class DeviceError(TapwrightError):
    """The device failed. An action that raises this may or may not have reached the app."""

    code = "device"


class NotDelivered(DeviceError):
    """The action surely did not reach the app, so sending it again is safe."""

    code = "not_delivered"


class Unsupported(NotDelivered):
    """The device cannot do this at all (no such app, key or option), so trying again is pointless."""

    code = "unsupported"


class StepFailed(TapwrightError):
    """A step did not do what it was meant to do."""

    code = "step_failed"


class NotPermitted(StepFailed):
    """A person, or a goal's bounds, forbid it. No recovery may find a way round."""

    code = "not_permitted"


class Overturned(TapwrightError):
    """An action that had passed turned out to have failed, so what was built on it cannot stand."""

    code = "overturned"


class NeedsPerson(TapwrightError):
    """Only a person can say whether to go on. The cause is the question."""

    code = "needs_person"


class Cancelled(BaseException):
    """The run was cancelled. Not an Exception, so that no ordinary handler swallows it."""


def nearest(name: str, known: Iterable[str]) -> str:
    """The remedy for a mistyped name: the closest right one, or else what there is."""
    import difflib

    names = {each.casefold(): each for each in known}
    if close := difflib.get_close_matches(name[:100].casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    if not names:
        return "There are none."
    listed = sorted(names.values())
    return f"Choose from: {', '.join(listed[:25])}{', ...' if len(listed) > 25 else '.'}"
