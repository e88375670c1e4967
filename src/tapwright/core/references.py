"""A secret travels as a reference, and becomes text only in the device.

A live reference is `${secret.NAME}` behind an invisible mark. Only an author's own `${secret.NAME}`
is given the mark, so the same characters on a screen or in an input stay mere text.
"""

import re

_MARK = "\u2063"
REFERENCE = re.compile(_MARK + r"\$\{secret\.([^\s{}]+)\}")
_FORGED = re.compile(_MARK + r"+(?=\$\{secret\.)")


def secret(name: str) -> str:
    """Stands for the secret of this name wherever text is typed or opened."""
    return f"{_MARK}${{secret.{name}}}"


def inert(text: str) -> str:
    """The same text with no live reference: for what comes from outside, and for display."""
    return _FORGED.sub("", text) if _MARK in text else text
