"""The only place where a secret is text: looked up here, revealed to a driver, redacted on the way back."""

import os
import re
from dataclasses import replace
from urllib.parse import quote, quote_plus

from tapwright.core.errors import SetupError
from tapwright.core.references import REFERENCE, inert, secret
from tapwright.core.scene import Element, Scene
from tapwright.core.substitution import in_query

KEYRING_SERVICE = "tapwright"
_LAYOUT = r"[\s./()-]"
_DISTINCTIVE = 6  # characters


class Vault:
    def __init__(self) -> None:
        self._values: dict[str, str] = {}
        self._spellings: dict[str, str] = {}  # each way that an app might echo a secret, and its name
        self._echo: tuple[re.Pattern[str], list[str]] | None = None  # a group for each spelling; their names

    def __bool__(self) -> bool:
        return bool(self._values)

    def load(self, name: str) -> str:
        if name not in self._values:
            self.keep(name, _look_up(name))
        return self._values[name]

    def keep(self, name: str, value: str) -> str:
        """Hold a value for this process only. Returns its reference."""
        self._values[name] = value
        spellings = {value, " ".join(value.split()), quote(value, safe=""), quote_plus(value)} - {""}
        self._spellings |= dict.fromkeys(spellings, name)
        if self._spellings:
            longest_first = sorted(self._spellings, key=len, reverse=True)
            pattern = re.compile("|".join(f"({_echo_of(each)})" for each in longest_first))
            self._echo = pattern, [self._spellings[each] for each in longest_first]
        return secret(name)

    def reveal(self, text: str, *, url: bool = False) -> str:
        def value(found: re.Match[str]) -> str:
            plain = self.load(found[1])
            return quote(plain, safe="") if url and in_query(text[: found.start()]) else plain

        return REFERENCE.sub(value, text)

    def redact(self, text: str) -> str:
        """For text from the device: no secret, and no reference that the device made up."""
        text = inert(text)
        if self._echo is None:
            return text
        pattern, names = self._echo
        return pattern.sub(lambda found: secret(names[(found.lastindex or 1) - 1]), text)

    def redact_scene(self, scene: Scene) -> Scene:
        elements = tuple(map(self._redact_element, scene.elements))
        return replace(scene, elements=elements, location=self.redact(scene.location))

    def _redact_element(self, element: Element) -> Element:
        texts = "\n".join((*element.names, element.value or "", element.id, *element.options))
        if self.redact(texts) == texts:
            return self._hide_remnant(element) if self._values and element.role == "field" else element
        return replace(
            element,
            label=self.redact(element.label),
            hint=self.redact(element.hint),
            value=element.value and self.redact(element.value),
            id=self.redact(element.id),
            aliases=tuple(map(self.redact, element.aliases)),
            options=tuple(map(self.redact, element.options)),
        )

    def _hide_remnant(self, field: Element) -> Element:
        """A field that dropped or cut off some characters still holds most of the secret."""
        held = re.sub(_LAYOUT, "", field.value or "").casefold()
        for name, value in self._values.items():
            rest = iter(value.casefold())
            if max(3, len(value) / 2) <= len(held) < len(value) and all(each in rest for each in held):
                return replace(field, value=f"part of {secret(name)}")
        return field


def _echo_of(spelling: str) -> str:
    """A short secret counts only as a whole word: a PIN of 12 must not eat into every price."""
    if len(spelling) >= _DISTINCTIVE:
        characters = re.sub(_LAYOUT, "", spelling) or spelling  # a field may lay a number out in groups
        loose = f"{_LAYOUT}{{0,2}}".join(map(re.escape, characters))
        return f"(?i:{re.escape(spelling)}|{loose})"
    word = r"\d" if spelling.isdigit() else r"[^\W_]"
    return f"(?<!{word}){re.escape(spelling)}(?!{word})"


def _look_up(name: str) -> str:
    if name.startswith("read."):
        raise SetupError(
            f'the secret "{name.split(".")[1]}" was read by an earlier process, and is not stored',
            "Cancel this run and start another.",
        )
    variable = f"TAPWRIGHT_SECRET_{name}"
    value = (
        os.environ.get(variable) or os.environ.get(variable.upper().replace("-", "_")) or _from_keyring(name)
    )
    if not value:
        raise SetupError(
            f'the secret "{name}" is not set',
            f"Set {variable.upper().replace('-', '_')}, or install the keyring extra and run: "
            f"keyring set {KEYRING_SERVICE} {name}",
        )
    return value


def _from_keyring(name: str) -> str | None:
    try:
        import keyring.errors
    except ImportError:
        return None
    try:
        return keyring.get_password(KEYRING_SERVICE, name)
    except keyring.errors.KeyringError:
        return None
