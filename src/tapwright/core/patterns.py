"""Authors' regular expressions, which run on text that nobody controls and so must not run away."""

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from tapwright.core.errors import InputError
from tapwright.core.schema import Text, by_rule
from tapwright.core.substitution import PLACEHOLDER

if TYPE_CHECKING:
    import regex

MAX_LENGTH = 2000
MAX_REPEATS = 100_000  # counted repeats are unrolled when compiled, and multiply when nested
TIME_LIMIT = 0.25
_SIMPLER = "Simplify it: avoid a repeat inside a repeat, and alternatives that overlap."


def search(pattern: str, text: str, *, whole: bool = False) -> "regex.Match[str] | None":
    """Case is ignored, as it is in every other way of matching."""
    compiled = _compile(pattern)
    try:
        return (compiled.fullmatch if whole else compiled.search)(text, timeout=TIME_LIMIT)
    except TimeoutError:
        raise InputError(f'the regex "{pattern[:80]}" takes too long', _SIMPLER) from None


@lru_cache(maxsize=256)
def _compile(pattern: str) -> "regex.Pattern[str]":
    import regex

    if len(pattern) > MAX_LENGTH:
        raise InputError(f"a regex is longer than {MAX_LENGTH} characters", "Shorten it.")
    if _unrolled(pattern) > MAX_REPEATS:
        raise InputError(f'the regex "{pattern[:80]}" repeats too much', _SIMPLER)
    try:
        return regex.compile(pattern, regex.IGNORECASE | regex.DOTALL)
    except (regex.error, RecursionError) as error:
        hint = "Put a backslash before a bracket or other sign that is meant as text."
        raise InputError(f'the regex "{pattern[:80]}" is not valid: {error}', hint) from None


def _unrolled(pattern: str) -> int:
    """An upper bound: counts on groups might all be nested, round the largest count on anything else."""
    counts = [(bool(group), int(count)) for group, count in re.findall(r"(\)?)\{(\d+)", pattern)]
    innermost = max((count for on_group, count in counts if not on_group), default=1)
    return math.prod(count or 1 for on_group, count in counts if on_group) * (innermost or 1)


@lru_cache(maxsize=256)
def _vetted(pattern: str) -> str:
    """Try it on the kind of text that makes a pattern backtrack: a long run that fails at its end."""
    sample = PLACEHOLDER.sub("x", pattern)
    for unit in dict.fromkeys(["a", "1", " ", "a ", *re.findall(r"\w+|\W", sample)[:20]]):
        search(sample, unit * 48 + "\n\0", whole=True)
    return pattern


Pattern = Annotated[Text, AfterValidator(by_rule(_vetted))]
