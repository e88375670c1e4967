"""Model strings, keys and addresses."""

from contextlib import closing

import pytest

from tapwright.core.errors import SetupError
from tapwright.semantic.endpoint import resolve
from tapwright.semantic.llm_client import LLMClient
from tests.scripted_model import Failure
from tests.semantic.asking import OK, ask


@pytest.mark.parametrize(
    ("model", "remedy"),
    [
        (None, "TAPWRIGHT_MODEL"),
        ("gpt-5", "PROVIDER:NAME"),
        ("openai:", "PROVIDER:NAME"),
        ("antropic:claude", 'Did you mean "anthropic"'),
        ("openai:gpt", "platform.openai.com.*OPENAI_API_KEY"),
        ("anthropic:claude", "ANTHROPIC_API_KEY"),
        ("gemini:flash", "GEMINI_API_KEY"),
        ("google:flash", "GEMINI_API_KEY"),
        ("openrouter:a/b", "OPENROUTER_API_KEY"),
        ("http://", "not a valid address"),
        ("http://localhost:port/v1", "not a valid address"),
        ("http://[::1/v1", "not a valid address"),
    ],
)
def test_check_says_what_is_missing(model, remedy):
    client = LLMClient(model)
    with pytest.raises(SetupError, match=remedy):
        client.check()


@pytest.mark.parametrize(
    ("variable", "value"),
    [("OPENAI_API_KEY", "sk-one\ntwo"), ("OPENAI_API_KEY", "“sk-one”"), ("OPENAI_BASE_URL", "localhost:80")],
)
def test_a_mangled_variable_is_named_and_not_shown(serve, monkeypatch, variable, value):
    _, client = serve("openai", [])
    monkeypatch.setenv(variable, value)
    with pytest.raises(SetupError, match=variable) as raised:
        client.check()
    assert "sk-one" not in str(raised.value)


def test_ollama_is_local_by_default_and_its_names_keep_their_tag():
    endpoint = resolve("ollama:qwen3:8b")
    assert (endpoint.name, endpoint.url) == ("qwen3:8b", "http://localhost:11434/v1")


def test_the_model_comes_from_the_environment(serve, monkeypatch):
    server, _ = serve("url", [OK])
    monkeypatch.setenv("TAPWRIGHT_MODEL", server.url)
    with closing(LLMClient()) as client:
        assert ask(client) == OK


def test_openai_at_another_address_needs_no_key(serve, monkeypatch):
    _, client = serve("openai", [OK])
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ask(client) == OK


@pytest.mark.parametrize(
    ("provider", "variable"),
    [
        ("url", "TAPWRIGHT_MODEL_KEY"),
        ("ollama", "OLLAMA_API_KEY"),
        ("openrouter", "OPENROUTER_API_KEY"),
        ("google", "GEMINI_API_KEY"),
    ],
)
def test_each_provider_sends_its_own_key(serve, monkeypatch, provider, variable):
    server, client = serve(provider, [OK])
    monkeypatch.delenv("GOOGLE_API_KEY")
    monkeypatch.setenv(variable, " the-right-key\n")
    ask(client)
    assert {"the-right-key", "Bearer the-right-key"} & set(server.requests[0].headers.values())


@pytest.mark.parametrize("provider", ["url", "ollama"])
def test_nothing_of_a_vendor_account_reaches_another_server(serve, monkeypatch, provider):
    server, client = serve(provider, [OK])
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "authorization: Bearer private\nX-Gateway-Key: private")
    ask(client)
    assert "private" not in str(server.requests[0])


def test_a_password_in_the_url_is_in_no_error(serve):
    server, _ = serve("url", [Failure(401)])
    client = LLMClient(server.url.replace("//", "//me:hunter2@"))
    with closing(client), pytest.raises(SetupError, match="Set TAPWRIGHT_MODEL_KEY") as raised:
        ask(client)
    assert "hunter2" not in str(raised.value)
