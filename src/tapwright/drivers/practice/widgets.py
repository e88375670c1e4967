"""The parts that screens are made of."""

from functools import partial
from typing import Any

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.state import Call, Json
from tapwright.drivers.practice.view import BLUE, GREY, PALE, RED, SCREEN, WHITE, View, Window

BODY = Bounds(0, 96, SCREEN.right, SCREEN.bottom - 16)  # between the toolbar and the gesture bar
ABOVE_FOOTER = BODY._replace(bottom=BODY.bottom - 72)

label = partial(View, "TextView")
note = partial(label, ink=GREY, size=14)
error = partial(label, ink=RED, size=13)


def at(left: int, top: int, width: int, height: int) -> Bounds:
    return Bounds(left, top, left + width, top + height)


def group(box: Bounds, name: str, *children: View | None, **rest: Any) -> View:
    return View("LinearLayout", box, name, children=tuple(filter(None, children)), **rest)


def button(box: Bounds, name: str, text: str, tap: Call, *, quiet: bool = False) -> View:
    fill, ink = ("#e3ebff", BLUE) if quiet else (BLUE, WHITE)
    return View("Button", box, name, text, tap=tap, fill=fill, ink=ink, radius=24, bold=True, align=0.5)


def footer(name: str, text: str, tap: Call) -> View:
    return button(at(20, ABOVE_FOOTER.bottom + 12, 360, 48), name, text, tap)


def toolbar(title: str, back: Call | None = None, action: View | None = None) -> View:
    arrow = View("ImageButton", at(6, 40, 48, 48), description="Back", icon="back", tap=back)
    heading = label(at(60 if back else 20, 48, 220, 32), "title", title, size=22 if back else 26, bold=True)
    return group(at(0, 32, 400, 64), "toolbar", arrow if back else None, heading, action)


def entry(box: Bounds, page: Json, name: str, hint: str, **rest: Any) -> View:
    """A text field, whose text the page keeps under `name`."""
    text = page["fields"].get(name, "")
    view = View(
        "EditText", box, f"{name.lower().replace(' ', '_')}_input", text, hint=hint, field=name, **rest
    )
    view.focused, view.fill, view.padding = page["focus"] == name, PALE, 16
    view.text = "•" * len(text) if view.password else text
    return view


def form(page: Json, hints: dict[str, str], secret: str = "") -> View:
    """Fields with a caption above and any error below, as Material lays them out."""
    inputs = []
    for place, (name, hint) in enumerate(hints.items()):
        top, problem = BODY.top + 12 + place * 104, page["errors"].get(name)
        caption = note(at(22, top, 356, 20), "caption", name)
        field = entry(at(20, top + 24, 360, 52), page, name, hint, password=name == secret, radius=12)
        message = error(at(22, top + 80, 356, 18), "textinput_error", problem) if problem else None
        inputs.append(group(at(20, top, 360, 100), f"{field.id}_layout", caption, field, message))
    return View("ScrollView", ABOVE_FOOTER, children=(group(ABOVE_FOOTER, "form", *inputs),))


def status_bar() -> Window:
    clock = label(at(20, 8, 60, 20), "clock", "9:41", size=14, bold=True)
    battery = View("ImageView", at(354, 6, 24, 24), "battery", description="Battery full", icon="battery")
    return Window("com.android.systemui", group(at(0, 0, 400, 32), "status_bar", clock, battery))


def dialog(spec: Json) -> Window:
    """A title over buttons, or over a list of choices if one of them is `chosen`."""
    choices, chosen = spec["choices"], spec.get("chosen")
    height = 88 + 52 * len(choices)
    box = at(32, (SCREEN.bottom - height) // 2, 336, height)
    title = label(at(56, box.top + 24, 288, 28), "android:id/alertTitle", spec["title"], size=20, bold=True)
    rows = []
    for place, (text, tap) in enumerate(choices):
        row = at(56, box.top + 72 + 52 * place, 288, 44)
        rows.append(
            View("CheckedTextView", row, "android:id/text1", text, checked=text == chosen, tap=tap)
            if chosen
            else button(row, spec["button_id"], text, tap, quiet=True)
        )
    body = View("ListView" if chosen else "LinearLayout", box._replace(top=box.top + 64), children=(*rows,))
    panel = group(box, "android:id/parentPanel", title, body)
    return Window(spec["package"], View("FrameLayout", box, children=(panel,), fill=WHITE, radius=24))
