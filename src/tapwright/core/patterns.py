"""Authors' regular expressions, which run on text that nobody controls and so must not run away."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from tapwright.core.errors import InputError
from tapwright.core.schema import Text, by_rule
from tapwright.core.substitution import PLACEHOLDER

if TYPE_CHECKING:
    import regex

MAX_SIZE = 20_000  # compiling unrolls each repeat, so nested ones multiply
TIME_LIMIT = 0.25
_SIMPLER = "Simplify it: avoid a repeat inside a repeat, and alternatives that overlap."
_TOKEN = re.compile(
    r"(?P<flags>\(\?(?:[a-zL-]|V0)*\))"  # a repeat after these applies to what stands before them
    r"|\{(?P<count>\d+)[,\d]*\}"
    r"|\[\^?\]?(?:\\.|\[:\^?\w+:\]|[^\]])*+\]?"  # a class
    r"|\\?.",
    re.DOTALL,
)
_OTHER_SYNTAX = re.compile(r"(?<!\\)(?:\\\\)*\(\?(?:#|[a-zLV0]*(?:x|V1))")  # `_unrolled` could not follow it


def search(pattern: str, text: str, *, whole: bool = False, exact: bool = False) -> "regex.Match[str] | None":
    """Unless `exact`, case is ignored, as in every other way of matching, and a dot crosses lines."""
    compiled = _compile(pattern, exact)
    try:
        return (compiled.fullmatch if whole else compiled.search)(text, timeout=TIME_LIMIT)
    except (TimeoutError, MemoryError):
        raise InputError(f'the regex "{pattern[:80]}" takes too long', _SIMPLER) from None


@lru_cache(maxsize=256)
def _compile(pattern: str, exact: bool) -> "regex.Pattern[str]":
    import regex

    if len(pattern) > MAX_SIZE or _unrolled(pattern) > MAX_SIZE:
        raise InputError(f'the regex "{pattern[:80]}" is too long, or repeats too much', _SIMPLER)
    if _OTHER_SYNTAX.search(pattern):
        raise InputError(f'the regex "{pattern[:80]}" has a comment, (?x) or (?V1)', "Write it without.")
    try:
        return regex.compile(pattern, 0 if exact else regex.IGNORECASE | regex.DOTALL)
    except (regex.error, ValueError, RecursionError) as error:
        hint = "Put a backslash before a bracket or other sign that is meant as text."
        raise InputError(f'the regex "{pattern[:80]}" is not valid: {error}', hint) from None


def _unrolled(pattern: str) -> int:
    """About how many parts it has once its repeats are written out."""
    groups = [[0]]  # the sizes of the parts of each group that is open
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append([0])
        elif token[0] == ")" and len(groups) > 1:
            size = sum(groups.pop())
            groups[-1].append(size + 1)
        elif token[0] == "+" or token["count"]:
            groups[-1][-1] *= int((token["count"] or "1").lstrip("0")[:9] or 0) + 1
        elif not token["flags"]:
            groups[-1].append(1)
    return sum(map(sum, groups))


@lru_cache(maxsize=256)
def _vetted(pattern: str) -> str:
    """Try it on the kind of text that makes a pattern backtrack: a long run that fails at its end."""
    sample = PLACEHOLDER.sub("x", pattern)
    for unit in dict.fromkeys(["a", "1", " ", "a ", *re.findall(r"\w+|\W", sample)[:20]]):
        search(sample, unit * 48 + "\n\0", whole=True)
    return pattern


Pattern = Annotated[Text, AfterValidator(by_rule(_vetted))]
