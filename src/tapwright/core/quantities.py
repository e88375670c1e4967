"""Durations and numbers as people write them. One that could mean two things is an error."""

import re
from decimal import Decimal

from tapwright.core.errors import InputError

_SPELLINGS = {
    0.001: "ms millisecond milliseconds",
    1: "s sec secs second seconds",
    60: "m min mins minute minutes",
    3600: "h hr hrs hour hours",
    86400: "d day days",
}
_UNITS = {unit: seconds for seconds, units in _SPELLINGS.items() for unit in units.split()}
_PART = rf"(\d{{1,12}}(?:\.\d{{1,9}})?) ?({'|'.join(_UNITS)})(?![a-z]) ?"
_LONGEST = 366 * 86400
_WITH_UNIT = "Give a number and a unit: 500ms, 30s, 2m or 1h."

_PLAIN_MARKS = str.maketrans("\u066b\u066c\uff0e\uff0c", ".,.,", "\u200e\u200f\u061c")  # Arabic, full-width
# A space or an apostrophe belongs to a number only between groups of three digits.
_NUMBER = re.compile(r"[.,]?\d+(?:[.,]\d+|[ '\u2019\u00a0\u2009\u202f]\d{3}(?!\d))*")
_CURRENCY = r"(?:[A-Z]{0,3}[^\w\s]?\s?)"
_MINUS = re.compile(rf"(?<!\w)(?:[-\u2013](?!\s)|\u2212\s?){_CURRENCY}$")
_LOOSE_DASH = re.compile(rf"(?<!\w)[-\u2013]\s{_CURRENCY}$")
_LEDGER = re.compile(r"\(\D{0,4}[\d.,]*[.,]\d\d\D{0,4}\)|.*\d[-\u2212]")  # how accounts write a debit
_SCALED = re.compile(r"\s?[kKMB]\b|\s*(?:thousand|million|billion|bn|lakh|crore)\b|\s?[千万萬億亿만¼-¾⅐-⅞]")
_EXTRACT = "Compare a plain number, such as 1234.5; `extract` on a read picks one out."


def parse_duration(value: object) -> float:
    """Seconds. A number from Python is seconds; written text must name its unit."""
    text = str(value).strip().lower()
    if isinstance(value, int | float) and not isinstance(value, bool):
        seconds = value
    elif text == "0" or re.fullmatch(f"(?:{_PART}){{1,4}}", text):
        seconds = sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text))
    elif re.fullmatch(r"[\d.:]+", text):
        raise InputError(f'the duration "{text[:80]}" is ambiguous: it has no unit', _WITH_UNIT)
    else:
        raise InputError(f'"{text[:80]}" is not a duration', _WITH_UNIT)
    if not 0 <= seconds <= _LONGEST:
        raise InputError(f'the duration "{text[:80]}" is out of range', "Use between 0s and 366d.")
    return float(seconds)


def format_duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 120:
        return f"{seconds:.3g} s"
    return f"{seconds / 60:.4g} min" if seconds < 7200 else f"{seconds / 3600:.4g} h"


def parse_number(text: str, decimal: str | None = None) -> Decimal:
    """The one number in a text such as "Total: $1,234.50". `decimal` is the decimal mark, if known."""
    text = text.translate(_PLAIN_MARKS).strip()
    found = list(_NUMBER.finditer(text))
    if len(found) != 1:
        raise InputError(f'"{text[:80]}" has {"more than one" if found else "no"} number in it', _EXTRACT)
    written, before, after = found[0][0], text[: found[0].start()][-10:], text[found[0].end() :]
    if _SCALED.match(after):
        raise InputError(f'"{text[:80]}" is not written out in digits', _EXTRACT)
    if _LOOSE_DASH.search(before) or _LEDGER.fullmatch(text[-80:]):
        raise InputError(f'"{text[:80]}" is ambiguous: it may or may not be negative', _EXTRACT)
    if before[-1:].isalpha():
        written = written.lstrip(".,")  # the stop of "Rs.500"
    digits = re.sub(r"[^\d.,]", "", written)
    mark = decimal or _decimal_mark(digits, text)
    whole, _, fraction = digits.partition(mark)
    if not re.fullmatch(r"\d*|\d{1,3}([.,]\d{2,3})*[.,]\d{3}", whole) or not re.fullmatch(r"\d*", fraction):
        raise InputError(f'"{text[:80]}" is not a number', _EXTRACT)
    number = Decimal(f"{re.sub('[.,]', '', whole) or 0}.{fraction or 0}")
    return number.copy_negate() if _MINUS.search(before) else number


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
