"""What goes over the wire, and what is counted."""

import json

import pytest

from tapwright.semantic.llm_client import Usage
from tests.scripted_model import CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS
from tests.semantic.asking import JPEG, OK, PROMPT, SCHEMA, ask


def test_text_and_image_go_out_and_json_comes_back(serve, wire):
    text = 'שלום 👋 "<think>kept</think>" ```'
    server, client = serve(wire, [lambda said: {"answer": said}])
    assert ask(client, text=text, image=JPEG) == {"answer": text}
    [request] = server.requests
    assert (request.wire, request.has_image) == (wire, True)
    assert f"scripted-{wire}-key" in str(request.headers)


def test_half_an_emoji_does_not_stop_the_request(serve, wire):
    server, client = serve(wire, [OK])
    ask(client, text="cut \ud83d")
    assert server.prompts == ["cut ?"]


@pytest.mark.parametrize("provider", ["openai", "ollama", "url"])
def test_openai_compatibles_get_the_schema_unchanged_and_no_options(serve, provider):
    server, client = serve(provider, [OK])
    ask(client)
    assert server.requests[0].body == {
        "model": "some-model",
        "stream": False,
        "messages": [
            {"role": "system", "content": PROMPT.instructions},
            {"role": "user", "content": PROMPT.text},
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "final_result", "schema": SCHEMA, "strict": False},
        },
    }


def test_anthropic_gets_a_plain_tool_and_a_cache_marker(serve):
    server, client = serve("anthropic", [OK])
    ask(client)
    body = server.requests[0].body
    assert set(body) == {"model", "stream", "max_tokens", "system", "messages", "tools", "tool_choice"}
    [tool], [system] = body["tools"], body["system"]
    assert (tool["input_schema"], tool.get("strict")) == (SCHEMA, None)
    assert (system["text"], system["cache_control"]["type"]) == (PROMPT.instructions, "ephemeral")


def test_gemini_gets_a_schema_in_its_own_subset(serve):
    server, client = serve("gemini", [OK])
    step = {"$ref": "#/$defs/Step"}
    properties = {"kind": {"const": "tap"}, "step": step | {"description": "Next"}, "answer": {}}
    ask(client, schema=SCHEMA | {"properties": properties})
    config = server.requests[0].body["generationConfig"]
    assert set(config) == {"responseMimeType", "responseJsonSchema", "responseModalities"}
    assert config["responseJsonSchema"]["properties"] == {
        "kind": {"enum": ["tap"], "type": "string"},
        "step": {"anyOf": [step], "description": "Next"},
        "answer": {},
    }


def test_calls_share_one_prefix_and_one_connection(serve, wire):
    server, client = serve(wire, [OK, OK])
    ask(client, text="first screen")
    ask(client, text="second screen")
    first, second = (json.dumps(request.body) for request in server.requests)
    assert first.replace("first screen", "second screen") == second
    assert first.count("tap_target") == first.count(PROMPT.instructions) == 1
    assert len({request.port for request in server.requests}) == 1


def test_usage_adds_up_what_the_server_counted(serve, wire):
    _, client = serve(wire, ["not JSON", OK])
    usage = Usage()
    ask(client, usage=usage)
    assert usage == Usage(2, 2 * INPUT_TOKENS, 2 * OUTPUT_TOKENS, 2 * CACHED_TOKENS)
    assert usage.tokens == 2 * (INPUT_TOKENS + OUTPUT_TOKENS)


def test_usage_is_estimated_when_the_server_counts_nothing(serve, wire):
    _, client = serve(wire, [{"answer": "word " * 400}], counts_tokens=False)
    usage = Usage()
    ask(client, usage=usage, text="word " * 2_000)
    assert 2_000 < usage.input_tokens < 3_000
    assert 400 < usage.output_tokens < 600
