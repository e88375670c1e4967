"""What a model is asked, and what the asking cost."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Prompt:
    instructions: str  # the stable prefix: identical on every call, so that providers cache it
    schema: dict[str, Any]  # JSON Schema of the reply, which is an object
    text: str
    image: bytes | None = None  # JPEG


@dataclass
class Usage:
    """A running tally. Every request is a call, also one that fails or is sent again."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0  # the part of input_tokens that the provider read from its cache

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens
