"""How each wire format is set up and asked for JSON. An SDK is imported only when its format is used.

The SDKs' own retries are off: they know nothing of deadlines or tallies, and Gemini's ignores Retry-After.
"""

from typing import Any

import httpx2
from pydantic_ai.messages import InstructionPart
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.profiles.google import GoogleJsonSchemaTransformer
from pydantic_ai.tools import ToolDefinition

from tapwright.semantic.endpoint import Endpoint
from tapwright.semantic.prompt import Prompt

_ANTHROPIC_MAX_TOKENS = 16_000  # Anthropic demands a limit
_PLAIN_HEADERS = frozenset(
    {"accept", "accept-encoding", "authorization", "content-length", "content-type", "host", "user-agent"}
)


def build_model(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    builders = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini}
    return builders[endpoint.vendor.wire](endpoint, http)


def request_parameters(endpoint: Endpoint, prompt: Prompt) -> ModelRequestParameters:
    """The stable prefix of a request: the instructions and the schema, which is never strict."""
    instructions = [InstructionPart(prompt.instructions)]
    if endpoint.vendor.wire != "anthropic":
        return ModelRequestParameters(
            instruction_parts=instructions,
            output_mode="native",
            output_object=OutputObjectDefinition(prompt.schema, strict=False),
        )
    # Anthropic's JSON output is always strict: it refuses untyped values and caps optional keys.
    # A tool's input can have any schema. Some models cannot be forced to call it, hence the description.
    tool = ToolDefinition(
        name="reply",
        description="Always reply by calling this tool, once.",
        parameters_json_schema=prompt.schema,
        strict=False,
        kind="output",
    )
    return ModelRequestParameters(
        instruction_parts=instructions, output_mode="tool", output_tools=[tool], allow_text_output=False
    )


def _openai(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    key = endpoint.key or "none"  # given no key, the SDK would send OPENAI_API_KEY
    headers = {}
    if not endpoint.is_openai:
        # It also adds the account and headers of OPENAI_* variables, which are not for other servers.
        headers["Authorization"] = f"Bearer {key}"
        http.event_hooks["request"].append(_keep_plain_headers)
    client = AsyncOpenAI(
        base_url=endpoint.url, api_key=key, default_headers=headers, http_client=http, max_retries=0
    )
    return OpenAIChatModel(
        endpoint.name,
        provider=OpenAICompatibleProvider("openai-compatible", openai_client=client),
        profile=ModelProfile(
            supports_json_schema_output=True,
            json_schema_transformer=None,
            thinking_tags=("\0", "\0"),  # never in JSON; the default cuts <think> out of quoted screen text
        ),
    )


async def _keep_plain_headers(request: httpx2.Request) -> None:
    for name in set(request.headers) - _PLAIN_HEADERS:
        del request.headers[name]


def _anthropic(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(base_url=endpoint.url, api_key=endpoint.key, http_client=http, max_retries=0)
    return AnthropicModel(
        endpoint.name,
        provider=AnthropicProvider(anthropic_client=client),
        profile=ModelProfile(json_schema_transformer=None),
        # Tools come before the instructions, so one marker caches both.
        settings=AnthropicModelSettings(max_tokens=_ANTHROPIC_MAX_TOKENS, anthropic_cache_instructions=True),
    )


def _gemini(endpoint: Endpoint, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    return GoogleModel(
        endpoint.name,
        provider=GoogleProvider(base_url=endpoint.url, api_key=endpoint.key, http_client=http),
        profile=ModelProfile(supports_json_schema_output=True, json_schema_transformer=_GeminiSchema),
    )


class _GeminiSchema(GoogleJsonSchemaTransformer):
    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        schema = super().transform(schema)
        if "$ref" in schema and len(schema) > 1:  # Gemini allows nothing beside a $ref
            schema["anyOf"] = [{"$ref": schema.pop("$ref")}]
        return schema
