"""What a failed request means: whether to send it again, and what to tell the user."""

from pydantic_ai.exceptions import (
    ModelAPIError,
    ModelAuthenticationError,
    ModelConnectionError,
    ModelEmptyResponseError,
    ModelHTTPError,
    ModelNotFoundError,
    ModelQuotaExceededError,
    ModelRateLimitError,
    ModelServerError,
    ModelUnavailableError,
)

from tapwright.core.errors import ModelError, SetupError, TapwrightError
from tapwright.semantic.endpoint import Endpoint

_TRANSIENT = (
    ModelConnectionError,
    ModelEmptyResponseError,
    ModelRateLimitError,
    ModelServerError,
    ModelUnavailableError,
)
_DETAIL_CHARACTERS = 300


def is_transient(error: ModelAPIError) -> bool:
    return isinstance(error, _TRANSIENT)


def may_refuse_images(error: ModelAPIError, *, retried: bool) -> bool:
    """No code means "no images": most servers answer 400, OpenRouter 404, and llama.cpp 500 every time."""
    if not isinstance(error, ModelHTTPError) or isinstance(error, ModelAuthenticationError):
        return False
    return error.status_code in (400, 404, 413, 415, 422) or (error.status_code == 500 and retried)


def explain(error: ModelAPIError, endpoint: Endpoint) -> TapwrightError:
    model, said = f"The model {endpoint}", _detail(error, endpoint)
    if isinstance(error, ModelAuthenticationError):
        variable = endpoint.key_variable
        hint = (
            f"Check that {variable} is valid and may use this model." if endpoint.key else f"Set {variable}."
        )
        return SetupError(f"{model} refused access ({said}).", hint)
    if isinstance(error, ModelNotFoundError):
        address = endpoint.vendor.url_variable or "the URL, which is written like http://HOST:PORT/v1#NAME"
        return SetupError(
            f"{model} was not found ({said}).",
            f'Check the name "{endpoint.name}" in --model or TAPWRIGHT_MODEL, and {address}.',
        )
    if isinstance(error, ModelQuotaExceededError):
        return SetupError(
            f"{model} is out of credit ({said}).", f"Top up the account behind {endpoint.key_variable}."
        )
    if isinstance(error, ModelConnectionError):
        return ModelError(
            f"{model} could not be reached ({said}).", "Check the address, and that the server is running."
        )
    if is_transient(error):
        when = f"in {error.retry_after:.0f} s" if error.retry_after else "later"
        return ModelError(f"{model} is busy or failing ({said}).", f"Try again {when}.")
    return ModelError(
        f"The request to the model {endpoint} failed ({said}).",
        "Check that the address is a model's API, and that the model supports JSON Schema output.",
    )


def _detail(error: ModelAPIError, endpoint: Endpoint) -> str:
    """The server's own words: short, on one line and without the key."""
    detail = error.message
    if isinstance(error, ModelHTTPError):
        body = error.body
        for name in ("error", "message"):
            body = body.get(name, body) if isinstance(body, dict) else body
        # A 401 tends to quote part of the key, and adds nothing.
        quoted = body and error.status_code != 401
        detail = f"HTTP {error.status_code}: {body}" if quoted else f"HTTP {error.status_code}"
    if endpoint.key:
        detail = detail.replace(endpoint.key, "[key]")
    return "".join(each if each.isprintable() else " " for each in detail[:_DETAIL_CHARACTERS]).strip(" .")
