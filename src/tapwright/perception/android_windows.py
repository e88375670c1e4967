"""Which of an Android dump's windows a person sees, and which lies over which."""

from typing import NamedTuple

from lxml import etree

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds
from tapwright.perception.android_views import RETAKE, Tag, bounds_of, is_shown, widget_role
from tapwright.perception.cover import hull

_SYSTEM_UI = "com.android.systemui"
_with_id = etree.XPath("descendant::*[@resource-id=$id]")


class Stack(NamedTuple):
    windows: list[Tag]  # lowest first; nothing that is under a dialog
    has_dialog: bool  # the first window is one
    keyboards: list[Bounds]
    bars: list[Bounds]


def arrange(windows: list[Tag]) -> Stack:
    stack, keyboards, bars, editors = [], [], [], []
    for window in windows:
        if _is_bar(window):
            bars.append(bounds_of(window))
        elif (area := _find(window, "android:id/inputArea")) is not None:
            keyboards.append(_keys(area, bounds_of(window)))
            # In landscape a keyboard may fill the screen, and show the field in an editor of its own.
            if (editor := _find(window, "android:id/inputExtractEditText")) is not None:
                editors += [each for each in editor.iterancestors() if area not in each.iter()][-1:]
        else:
            stack.append(window)
    if not stack:
        if len(bars) < 2:  # two bars at least tell the screen's size
            raise DeviceError("the screen dump holds no window of an app", RETAKE)
        return Stack([], False, keyboards, bars)
    if len(stack) > 1:
        stack.sort(key=_height_in_stack)
    dialog = next((each for each in reversed(stack) if _is_dialog(each, stack[0])), None)
    stack = stack[0 if dialog is None else stack.index(dialog) :]
    return Stack(stack + editors, dialog is not None, keyboards, bars)


def _is_bar(window: Tag) -> bool:
    """The status bar or the navigation bar, along any edge."""
    short, long = sorted((bounds_of(window).width, bounds_of(window).height))
    return window.get("package") == _SYSTEM_UI and short * 5 < long


def _keys(area: Tag, window: Bounds) -> Bounds:
    """The part of a keyboard's window that takes touches, for the window may span the screen."""
    keys = [bounds_of(each) for each in area.iterfind(".//*[@clickable='true']") if is_shown(each)]
    box = hull([each for each in keys if each.area] or [bounds_of(area)])
    is_floating = box.width * 4 < window.width * 3
    return box if is_floating else window._replace(top=box.top)


def _height_in_stack(window: Tag) -> tuple[int, bool, bool]:
    """A dump lists windows in no order, but a smaller one can only be seen if it is on top."""
    is_sheet = any(each.get("resource-id", "").endswith("/touch_outside") for each in window.iter())
    return -bounds_of(window).area, is_sheet, _focus(window) is not None


def _is_dialog(window: Tag, lowest: Tag) -> bool:
    """Whether it takes every touch, as against a bubble or a banner that only covers its own place."""
    box, base = bounds_of(window), bounds_of(lowest)
    if window is lowest:
        return box.left > 0 and box.top > 0
    if box.overlap(base) != box or window.get("package") == _SYSTEM_UI or _suggests(window, _focus(lowest)):
        return False
    is_own = window.get("package") == lowest.get("package")
    return box.width * (4 if is_own else 2) > min(base.width, base.height)


def _suggests(window: Tag, focus: Tag | None) -> bool:
    """Whether it is a list of suggestions that hangs from the field being typed in."""
    if focus is None or widget_role(focus.get("class", "")) != "field":
        return False
    box, field = bounds_of(window), bounds_of(focus)
    gap = min(abs(box.top - field.bottom), abs(field.top - box.bottom))
    roles = {widget_role(each.get("class", "")) for each in window.iter()}
    return gap * 2 < field.height and "list" in roles and not roles & {"button", "field"}


def _focus(window: Tag) -> Tag | None:
    return window.find(".//*[@focused='true']")


def _find(window: Tag, identifier: str) -> Tag | None:
    found: list[Tag] = _with_id(window, id=identifier)  # type: ignore[assignment]
    return next(filter(is_shown, found), None)
