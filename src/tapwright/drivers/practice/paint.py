"""Views as pixels. Shapes and words are drawn once as masks, so a screenshot is mostly pasting."""

import io
import unicodedata
import zlib
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

from tapwright.core.scene import Bounds
from tapwright.drivers.practice.view import BLUE, GREY, INK, SCREEN, WHITE, View, Window
from tapwright.drivers.practice.widgets import at

_SMOOTH = 4  # shapes are drawn this much larger, then reduced
_LINE = 22
_LONGEST = 80  # characters of one line; more would not fit
# Strokes on a grid of 24, each as x, y, x, y...
_ICONS: dict[str, list[tuple[float, ...]]] = {
    "back": [(20, 12, 5, 12), (11, 5, 4, 12, 11, 19)],
    "send": [(12, 19, 12, 6), (6, 11, 12, 5, 18, 11)],
    "down": [(7, 10, 12, 15, 17, 10)],
    "tick": [(6, 12, 10, 16, 18, 8)],
    "battery": [(3, 8, 19, 8, 19, 16, 3, 16, 3, 8), (22, 11, 22, 13), (7, 12, 15, 12)],
    "messages": [(4, 5, 20, 5, 20, 16, 9, 16, 4, 20, 4, 5), (8, 10.5, 16, 10.5)],
    "calendar": [(4, 6, 20, 6, 20, 20, 4, 20, 4, 6), (4, 11, 20, 11), (8, 3, 8, 6), (16, 3, 16, 6)],
    "settings": [(4, 8, 20, 8), (4, 16, 20, 16), (9, 5, 9, 11), (15, 13, 15, 19)],
    "shop": [(6, 8, 18, 8, 19, 20, 5, 20, 6, 8), (9, 11, 9, 6, 10.5, 4, 13.5, 4, 15, 6, 15, 11)],
}  # fmt: skip


def to_png(windows: list[Window]) -> bytes:
    bar, app, *dialogs = windows
    image = Image.new("RGB", SCREEN[2:])
    _draw(image, app.root, SCREEN)
    _draw(image, bar.root, SCREEN)
    _shape(image, at(146, SCREEN.bottom - 12, 108, 4), 2, INK, SCREEN)
    for dialog in dialogs:
        image = image.point([level * 3 // 5 for level in range(256)] * 3)
        _draw(image, dialog.root, SCREEN)
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return png.getvalue()


def _draw(image: Image.Image, view: View, clip: Bounds) -> None:
    box, clip = view.box, view.box.overlap(clip)
    if not clip.area:
        return
    if view.fill:
        _shape(image, box, view.radius, BLUE if view.focused else view.fill, clip)
    if view.focused:
        _shape(image, _inset(box, 2), view.radius - 2, WHITE, clip)
    if view.checked is not None:
        _toggle(image, view, clip)
    if view.icon:
        _centred(
            image, _icon(view.icon, max(24, box.width * 9 // 16) if view.fill else 24), box, view.ink, clip
        )
    lines = view.lines or ((view.text or view.hint,) if view.text or view.hint else ())
    inner, ink = _inset(box, view.padding), GREY if view.hint and not view.text else view.ink
    if view.password and view.text:
        lines = ()
        for place in range(min(len(view.text), _LONGEST)):
            _shape(image, at(inner.left + 14 * place, box.centre[1] - 4, 8, 8), 4, ink, clip)
    for place, line in enumerate(lines):
        mask = _words(line[:_LONGEST].replace("\n", " "), view.size, view.bold)
        left = inner.left + int(max(0, inner.width - mask.width) * view.align)
        top = box.centre[1] + _LINE * (2 * place + 1 - len(lines)) // 2 - mask.height // 2
        _stamp(image, mask, left, top, ink, clip)
    for child in view.children:
        _draw(image, child, clip)


def _toggle(image: Image.Image, view: View, clip: Bounds) -> None:
    box, colour = view.box, BLUE if view.checked else "#c3c9d6"
    if view.widget == "Switch":
        _shape(image, box, 16, colour, clip)
        _shape(image, at(box.left + (24 if view.checked else 4), box.top + 4, 24, 24), 12, WHITE, clip)
        return
    box, radius = at(box.right - 24, box.centre[1] - 12, 24, 24), 6 if view.widget == "CheckBox" else 12
    _shape(image, box, radius, colour, clip)
    if view.checked:
        _centred(image, _icon("tick", 24), box, WHITE, clip)
    else:
        _shape(image, _inset(box, 2), radius - 2, WHITE, clip)


def _inset(box: Bounds, by: int) -> Bounds:
    return Bounds(box.left + by, box.top + by, box.right - by, box.bottom - by)


def _shape(image: Image.Image, box: Bounds, radius: int, colour: str, clip: Bounds) -> None:
    if not radius:
        image.paste(colour, box.overlap(clip))
    elif box.height <= SCREEN.height:
        _stamp(image, _rounded(box.width, box.height, radius), box.left, box.top, colour, clip)
    else:  # a mask of the whole would be huge
        _shape(image, box.overlap(_inset(clip, -radius)), radius, colour, clip)


def _centred(image: Image.Image, mask: Image.Image, box: Bounds, colour: str, clip: Bounds) -> None:
    _stamp(image, mask, box.centre[0] - mask.width // 2, box.centre[1] - mask.height // 2, colour, clip)


def _stamp(image: Image.Image, mask: Image.Image, left: int, top: int, colour: str, clip: Bounds) -> None:
    seen = at(left, top, *mask.size).overlap(clip)
    if seen.area:
        image.paste(colour, seen, mask.crop(at(seen.left - left, seen.top - top, seen.width, seen.height)))


@lru_cache(maxsize=256)
def _rounded(width: int, height: int, radius: int) -> Image.Image:
    mask = Image.new("L", (width * _SMOOTH, height * _SMOOTH))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius * _SMOOTH, 255)
    return mask.reduce(_SMOOTH)


@cache
def _icon(name: str, size: int) -> Image.Image:
    mask = Image.new("L", (size * _SMOOTH, size * _SMOOTH))
    draw, unit = ImageDraw.Draw(mask), mask.width / 24
    for stroke in _ICONS[name]:
        points = [(x * unit, y * unit) for x, y in zip(stroke[::2], stroke[1::2], strict=True)]
        draw.line(points, 255, round(2 * unit))
        for point in points:
            draw.circle(point, unit - 0.5, 255)
    return mask.reduce(_SMOOTH)


@lru_cache(maxsize=1024)
def _words(text: str, size: int, bold: bool) -> Image.Image:
    # Pillow's own font is little more than ASCII, and a letter reads better bare than as a box.
    text = "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
    font = _font(size * 2)  # at its own size this font is spaced unevenly
    mask = Image.new("L", (int(font.getlength(text)) + 4, size * 3))
    ImageDraw.Draw(mask).text((1, size * 1.5), text, 255, font, "lm", stroke_width=0.45 if bold else 0.15)
    return mask.reduce(2)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
