import os
from contextlib import ExitStack, closing

import pytest

from tapwright.semantic.llm_client import LLMClient
from tests.scripted_model import ScriptedModel

VENDOR_PREFIXES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OLLAMA_", "OPENROUTER_", "TAPWRIGHT_MODEL")


@pytest.fixture(autouse=True)
def _no_real_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(VENDOR_PREFIXES):
            monkeypatch.delenv(name)


@pytest.fixture(params=["openai", "anthropic", "gemini"])
def wire(request):
    return request.param


@pytest.fixture
def serve(monkeypatch):
    """serve(provider, replies) starts a server and returns it with a client. "url" is no vendor."""
    with ExitStack() as stack:

        def start(provider, replies, *, counts_tokens=True, **options):
            server = stack.enter_context(ScriptedModel(replies, counts_tokens=counts_tokens))
            others = {"OLLAMA_BASE_URL": server.url, "OPENROUTER_BASE_URL": server.url}
            for name, value in (server.environment | others).items():
                monkeypatch.setenv(name, value)
            model = f"{server.url}#some-model" if provider == "url" else f"{provider}:some-model"
            return server, stack.enter_context(closing(LLMClient(model, **options)))

        yield start
