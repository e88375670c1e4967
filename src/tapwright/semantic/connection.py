"""An open line to one model, on which each request is counted, bounded in time and retried."""

import json
import math
import random
import time
from collections.abc import Sequence
from dataclasses import replace

import httpx2
from pydantic_ai.direct import model_request
from pydantic_ai.exceptions import ModelAPIError, UserError
from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    UserPromptPart,
)

from tapwright.core.errors import ModelError
from tapwright.core.loop import LoopThread
from tapwright.semantic import failures
from tapwright.semantic.endpoint import Endpoint
from tapwright.semantic.prompt import Prompt, Usage
from tapwright.semantic.providers import build_model, request_parameters
from tapwright.semantic.reply import CUT_OFF, TOO_DEEP, Reply

RETRIES = 4
FIRST_WAIT_S = 0.5
LONGEST_WAIT_S = 60
_CONNECT_S = 10
_KEEP_ALIVE_S = 120  # a run's calls can be far apart
_BYTES_PER_TOKEN = 4
_IMAGE_TOKENS = 1_000
_NO_IMAGE = "\n\n(No image is attached: this model does not take them.)"
_SLOW = "Allow it more time, or choose a faster model."
# The SDKs trust a 200, and trip in these ways over a body that is not in their format.
_UNMAPPED = (AssertionError, AttributeError, TypeError, ValueError, UserError, httpx2.DecodingError)

Correction = tuple[str, str]  # what the model said, and what we answered


class Connection:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        self.endpoint = endpoint
        self._timeout = timeout
        self._http = httpx2.AsyncClient(
            timeout=httpx2.Timeout(timeout + _CONNECT_S, connect=_CONNECT_S),  # ours fires first
            limits=httpx2.Limits(keepalive_expiry=_KEEP_ALIVE_S),
        )
        self._model = build_model(endpoint, self._http)
        self._loop = LoopThread()

    def send(
        self, prompt: Prompt, corrections: Sequence[Correction], usage: Usage, deadline: float
    ) -> tuple[Reply, Prompt]:
        """The reply, and the prompt as the model took it: without its image, if that was refused."""
        retries = 0
        while True:
            try:
                return self._request(prompt, corrections, usage, deadline), prompt
            except ModelAPIError as error:
                if prompt.image and failures.may_refuse_images(error, retried=retries > 0):
                    prompt = replace(prompt, text=prompt.text + _NO_IMAGE, image=None)
                    continue
                wait = error.retry_after
                if wait is None:
                    wait = FIRST_WAIT_S * 2**retries * random.uniform(0.75, 1.25)
                patience = min(LONGEST_WAIT_S, deadline - time.time())
                if not failures.is_transient(error) or retries == RETRIES or wait > patience:
                    # Not chained: a server may quote the key in its error.
                    raise failures.explain(error, self.endpoint) from None
            time.sleep(wait)
            retries += 1

    def close(self) -> None:
        self._loop.run(self._http.aclose())
        self._loop.close()

    def _request(
        self, prompt: Prompt, corrections: Sequence[Correction], usage: Usage, deadline: float
    ) -> Reply:
        allowed = min(self._timeout, deadline - time.time())
        if allowed <= 0:
            raise ModelError(f"Time ran out before the model {self.endpoint} gave a usable reply.", _SLOW)
        usage.calls += 1
        request = model_request(
            self._model,
            _messages(prompt, corrections),
            model_request_parameters=request_parameters(self.endpoint, prompt),
            instrument=False,
        )
        try:
            response = self._loop.run(request, allowed)
            text = _text(response)
        except TimeoutError:
            raise ModelError(f"The model {self.endpoint} did not reply in {allowed:.3g} s.", _SLOW) from None
        except RecursionError:  # the SDK decodes a tool's input along with the response
            return Reply("", TOO_DEEP)
        except _UNMAPPED as error:
            raise ModelAPIError(self.endpoint.name, f"{type(error).__name__}: {error}") from None

        # Where a server counts nothing, estimates keep budgets binding.
        usage.input_tokens += response.usage.input_tokens or _estimate_input(prompt, corrections)
        usage.output_tokens += response.usage.output_tokens or _estimate(text)
        usage.cached_tokens += response.usage.cache_read_tokens
        return Reply(text, CUT_OFF if response.finish_reason == "length" else "")


def _text(response: ModelResponse) -> str:
    if not response.tool_calls:
        return response.text or ""
    arguments = response.tool_calls[0].args
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _messages(prompt: Prompt, corrections: Sequence[Correction]) -> list[ModelMessage]:
    text = _encodable(prompt.text)
    images = [BinaryContent(prompt.image, media_type="image/jpeg")] if prompt.image else []
    messages: list[ModelMessage] = [ModelRequest([UserPromptPart([text, *images] if images else text)])]
    for said, answered in corrections:
        messages.append(ModelResponse([TextPart(_encodable(said))]))
        messages.append(ModelRequest([UserPromptPart(_encodable(answered))]))
    return messages


def _encodable(text: str) -> str:
    """A page can hold half an emoji, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def _estimate_input(prompt: Prompt, corrections: Sequence[Correction]) -> int:
    texts = [prompt.instructions, json.dumps(prompt.schema), prompt.text, *map("".join, corrections)]
    return sum(map(_estimate, texts)) + (_IMAGE_TOKENS if prompt.image else 0)


def _estimate(text: str) -> int:
    return math.ceil(len(text.encode(errors="replace")) / _BYTES_PER_TOKEN)
