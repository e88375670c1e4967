"""The only way to a model. Nothing heavy is imported until the first call."""

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from tapwright.core.errors import ModelError
from tapwright.semantic.endpoint import resolve
from tapwright.semantic.prompt import Prompt, Usage
from tapwright.semantic.reply import BadReply

if TYPE_CHECKING:
    from tapwright.semantic.connection import Connection

__all__ = ["BadReply", "LLMClient", "Prompt", "Usage"]

T = TypeVar("T")

_QUOTED_CHARACTERS = 4_000
_FAULT_CHARACTERS = 1_000


class LLMClient:
    """Asks one model for JSON, from any thread. `model` defaults to TAPWRIGHT_MODEL.

    Making a client never fails, so a run that needs no model needs no key.
    """

    def __init__(self, model: str | None = None, *, timeout: float = 120, corrections: int = 2) -> None:
        self._model = model
        self._timeout = timeout
        self._corrections = corrections
        self._connection: Connection | None = None
        self._lock = threading.Lock()

    def check(self) -> None:
        """Raise SetupError if the model or its key is missing. Touches no network."""
        resolve(self._model)

    def ask(
        self, prompt: Prompt, parse: Callable[[Any], T], *, usage: Usage, deadline: float | None = None
    ) -> T:
        """What `parse` makes of the model's decoded JSON, by `deadline` (epoch seconds).

        To have a reply corrected, `parse` raises BadReply or pydantic's ValidationError.
        """
        connection = self._connect()
        corrections: list[tuple[str, str]] = []
        while True:
            reply, prompt = connection.send(
                prompt, corrections, usage, math.inf if deadline is None else deadline
            )
            try:
                return reply.read(parse)
            except BadReply as error:
                fault = str(error)[:_FAULT_CHARACTERS].rstrip(".")
            if len(corrections) >= self._corrections:
                raise ModelError(
                    f"The model {connection.endpoint} gave no usable reply. The last was refused: {fault}.",
                    "Try again, or choose a stronger model with --model.",
                )
            said = reply.text[:_QUOTED_CHARACTERS].strip() or "(nothing)"  # providers refuse an empty turn
            corrections.append((said, f"That reply was refused: {fault}.\nSend the whole JSON reply again."))

    def close(self) -> None:
        """Drop the connection. A later `ask` opens another."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection:
            connection.close()

    def _connect(self) -> "Connection":
        with self._lock:
            if self._connection is None:
                endpoint = resolve(self._model)  # first, so that a missing key is reported at once
                from tapwright.semantic.connection import Connection

                self._connection = Connection(endpoint, self._timeout)
            return self._connection
