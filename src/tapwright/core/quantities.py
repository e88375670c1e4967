"""Durations and numbers as people write them. One that could mean two things is an error."""

import re
from decimal import Decimal

from tapwright.core.errors import InputError

_UNITS = {"ms": 0.001, "s": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_PART = r"(\d{1,12}(?:\.\d{1,9})?) ?(ms|min|[smhd]) ?"
_LONGEST = 366 * 86400
# A space or an apostrophe belongs to a number only between groups of three digits.
_NUMBER = re.compile(r"[.,]?\d+(?:[.,]\d+|[ '\u2019\u00a0\u202f]\d{3}(?!\d))*")
_MINUS = re.compile(r"(?<!\w)[-\u2212\u2013] ?[^\w\s]? ?$")
_SCALED = re.compile(r"[kKMB]\b|\s*(?:thousand|million|billion|bn)\b")


def parse_duration(value: object) -> float:
    """Seconds. A number from Python is seconds; written text must name its unit."""
    text = str(value).strip().lower()
    if isinstance(value, int | float) and not isinstance(value, bool):
        seconds = float(value)
    elif re.fullmatch(f"(?:{_PART}){{1,4}}", text):
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    else:
        raise InputError(
            f'"{text[:80]}" is not a duration', "Give a number and a unit: 500ms, 30s, 2m or 1h."
        )
    if not 0 <= seconds <= _LONGEST:
        raise InputError(f'the duration "{text[:80]}" is out of range', "Use between 0s and 366d.")
    return seconds


def format_duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.3g} s" if seconds < 120 else f"{seconds / 60:.4g} min"


def parse_number(text: str, decimal: str | None = None) -> Decimal:
    """The one number in a text such as "Total: $1,234.50". `decimal` is the decimal mark, if known."""
    found = list(_NUMBER.finditer(text))
    if len(found) != 1:
        count = "more than one number" if found else "no number"
        raise InputError(
            f'"{text[:80]}" has {count} in it', "Pick the number out with `extract` on the read."
        )
    written, before, after = found[0][0], text[: found[0].start()], text[found[0].end() :]
    if _SCALED.match(after):
        raise InputError(f'"{text[:80]}" is abbreviated', "Pick the number out with `extract` on the read.")
    if before[-1:].isalpha():
        written = written.lstrip(".,")  # the stop of "Rs.500"
    digits = re.sub(r"[^\d.,]", "", written)
    mark = decimal or _decimal_mark(digits, text)
    whole, _, fraction = digits.partition(mark)
    if not re.fullmatch(r"\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole) or not re.fullmatch(r"\d*", fraction):
        raise InputError(f'"{text[:80]}" is not a number', "Pick the number out with `extract` on the read.")
    number = Decimal(f"{re.sub('[.,]', '', whole) or 0}.{fraction or 0}")
    return -number if _MINUS.search(before[-8:]) else number


def _decimal_mark(digits: str, text: str) -> str:
    marks = re.sub(r"\d", "", digits)
    if len(marks) == 1 and re.fullmatch(r"(?!0)\d{1,3}[.,]\d{3}", digits):
        raise InputError(
            f'"{text[:80]}" is ambiguous: "{marks}" could mark thousands or decimals',
            'Say which is the decimal mark, with `decimal: "."` or `decimal: ","`.',
        )
    if len(marks) > 1 and len(set(marks)) == 1:
        return "," if marks[0] == "." else "."
    return marks[-1:] or "."
