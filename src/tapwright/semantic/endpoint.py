"""From a model string and the environment to a server, a name and a key. Imports no SDK."""

import os
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from tapwright.core.errors import SetupError, nearest

Wire = Literal["openai", "anthropic", "gemini"]

_HOW_TO_CHOOSE = (
    "Pass --model or set TAPWRIGHT_MODEL: openai:NAME, anthropic:NAME, gemini:NAME, openrouter:NAME, "
    "ollama:NAME (local, needs no key), or an OpenAI-compatible URL such as http://localhost:8080/v1#NAME."
)


@dataclass(frozen=True)
class Vendor:
    wire: Wire
    key_variables: tuple[str, ...]  # the first that is set wins, as in the vendor's own SDK
    url_variable: str = ""
    url: str = ""
    keys_page: str = ""  # empty where a key is optional


_OPENAI = Vendor(
    "openai",
    ("OPENAI_API_KEY",),
    "OPENAI_BASE_URL",
    "https://api.openai.com/v1",
    "https://platform.openai.com/api-keys",
)
_GEMINI = Vendor(
    "gemini",
    ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "GOOGLE_GEMINI_BASE_URL",
    "https://generativelanguage.googleapis.com",
    "https://aistudio.google.com/apikey",
)
_ANY_URL = Vendor("openai", ("TAPWRIGHT_MODEL_KEY",))
VENDORS = {
    "openai": _OPENAI,
    "anthropic": Vendor(
        "anthropic",
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        "https://api.anthropic.com",
        "https://console.anthropic.com/settings/keys",
    ),
    "gemini": _GEMINI,
    "google": _GEMINI,
    "ollama": Vendor("openai", ("OLLAMA_API_KEY",), "OLLAMA_BASE_URL", "http://localhost:11434/v1"),
    "openrouter": Vendor(
        "openai",
        ("OPENROUTER_API_KEY",),
        "OPENROUTER_BASE_URL",
        "https://openrouter.ai/api/v1",
        "https://openrouter.ai/keys",
    ),
}


@dataclass(frozen=True)
class Endpoint:
    vendor: Vendor
    name: str
    url: str = field(repr=False)
    key_variable: str
    key: str = field(repr=False)

    @property
    def is_openai(self) -> bool:
        return self.vendor is _OPENAI

    def __str__(self) -> str:
        """For messages: without the password or query that the URL may hold."""
        url = urlsplit(self.url)
        return f'"{self.name}" at {url.scheme}://{url.netloc.rpartition("@")[2]}{url.path}'


def resolve(model: str | None) -> Endpoint:
    """Where `model` (by default TAPWRIGHT_MODEL) is served, or a SetupError saying what to set."""
    model = (model or "").strip() or _setting("TAPWRIGHT_MODEL")
    if not model:
        raise SetupError("This needs a model, and none is chosen.", _HOW_TO_CHOOSE)
    if model.lower().startswith(("http://", "https://")):
        url, _, name = model.partition("#")
        # A server with one model, such as llama.cpp, takes any name.
        return _endpoint(_ANY_URL, name or "default", _valid_url(url, "The model's URL"))

    provider, _, name = model.partition(":")
    if not name:
        raise SetupError(f'The model "{model}" is not of the form PROVIDER:NAME.', _HOW_TO_CHOOSE)
    if not (vendor := VENDORS.get(provider.lower())):
        raise SetupError(f'There is no model provider "{provider}".', nearest(provider, VENDORS))
    own_url = _setting(vendor.url_variable)
    endpoint = _endpoint(vendor, name.strip(), _valid_url(own_url or vendor.url, vendor.url_variable))
    if vendor.keys_page and not endpoint.key and not (endpoint.is_openai and own_url):
        raise SetupError(
            f'The model "{model}" needs a key.',
            f"Get one at {vendor.keys_page} and set {' or '.join(vendor.key_variables)}.",
        )
    return endpoint


def _endpoint(vendor: Vendor, name: str, url: str) -> Endpoint:
    variable = next(filter(_setting, vendor.key_variables), vendor.key_variables[0])
    key = _setting(variable)
    if not (key.isascii() and key.isprintable()):
        raise SetupError(f"{variable} holds a character that no key has.", "Copy the key again.")
    return Endpoint(vendor, name, url, variable, key)


def _valid_url(url: str, source: str) -> str:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not (valid and url.isprintable()):
        raise SetupError(f"{source} is not a valid address.", "Write it like http://localhost:8080/v1")
    return url


def _setting(variable: str) -> str:
    return os.environ.get(variable, "").strip()
