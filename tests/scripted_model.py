"""A model server on loopback that speaks the OpenAI, Anthropic and Gemini wire formats from a script.

    with ScriptedModel([{"done": True}, Failure(429), lambda text: {"echo": text}]) as model:
        client = LLMClient(model.url)

Each request takes the next reply: a dict (sent as JSON), a raw str, one of the classes below, or a callable
that makes one of those from the request's user text. `replies` may be endless: `itertools.repeat(policy)`.
"""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS, OUTPUT_TOKENS, CACHED_TOKENS = 100, 20, 60


@dataclass
class Failure:
    """An HTTP error. `body` replaces the usual error object, and may be raw bytes."""

    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)
    body: object = None


@dataclass
class Truncated:
    """A reply that stopped at the output limit."""

    reply: object


@dataclass
class Hang:
    """No answer until the server closes. `reached` is set when the request has arrived."""

    reached: threading.Event = field(default_factory=threading.Event)


class Disconnect:
    """The connection closes with no answer."""


@dataclass
class Request:
    path: str
    headers: dict  # names in lower case
    body: dict
    port: int  # the client's: the same for requests on one connection

    @property
    def wire(self):
        if "/chat/completions" in self.path:
            return "openai"
        return "gemini" if ":generateContent" in self.path else "anthropic"

    @property
    def text(self):
        """All that the user said: the prompt, then any corrections."""
        return "\n".join(part["text"] for part in self._user_parts() if "text" in part)

    @property
    def has_image(self):
        return any("text" not in part for part in self._user_parts())

    def _user_parts(self):
        for turn in self.body.get("messages") or self.body["contents"]:
            if turn["role"] == "user":
                content = turn.get("parts") or turn["content"]
                yield from [{"text": content}] if isinstance(content, str) else content


class ScriptedModel:
    def __init__(self, replies, *, counts_tokens=True):
        self.requests = []
        self._replies = iter(replies)
        self._counts_tokens = counts_tokens
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._errors = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = f"{self.origin}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closed.set()
        self._server.shutdown()
        self._server.server_close()
        if self._errors:
            raise self._errors[0]

    @property
    def prompts(self):
        return [request.text for request in self.requests]

    @property
    def environment(self):
        """Variables that point `openai:`, `anthropic:` and `gemini:` models here."""
        return {
            "OPENAI_BASE_URL": self.url,
            "OPENAI_API_KEY": "scripted-openai-key",
            "ANTHROPIC_BASE_URL": self.origin,
            "ANTHROPIC_API_KEY": "scripted-anthropic-key",
            "GOOGLE_GEMINI_BASE_URL": self.origin,
            "GOOGLE_API_KEY": "scripted-gemini-key",
        }

    def answer(self, request):
        """(status, headers, body), or None to close the connection."""
        with self._lock:
            self.requests.append(request)
            reply = next(self._replies, Failure(410, "the script has no more replies"))
        try:
            reply = reply(request.text) if callable(reply) else reply
        except (AssertionError, AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
            self._errors.append(error)  # a fault in the test: raise it there, on leaving the block
            reply = Failure(410, f"the script raised {error!r}")

        if isinstance(reply, Hang):
            reply.reached.set()
            self._closed.wait()
        if isinstance(reply, Hang | Disconnect):
            return None
        if isinstance(reply, Failure):
            usual = {"error": {"code": reply.status, "message": reply.message}}
            return reply.status, reply.headers, usual if reply.body is None else reply.body
        cut = isinstance(reply, Truncated)
        body, usage = _FORMATS[request.wire](request.body, reply.reply if cut else reply, cut)
        return 200, {}, body | usage if self._counts_tokens else body


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        answer = self.server.model.answer(Request(self.path, headers, body, self.client_address[1]))
        if answer is None:
            self.close_connection = True
            return
        status, headers, body = answer
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _text(reply):
    return reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)


def _openai(request, reply, cut):
    message = {"role": "assistant", "content": _text(reply)}
    choice = {"index": 0, "message": message, "finish_reason": "length" if cut else "stop"}
    body = {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": request["model"],
        "choices": [choice],
    }
    usage = {
        "prompt_tokens": INPUT_TOKENS,
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
    }
    return body, {"usage": usage}


def _anthropic(request, reply, cut):
    block, stop = {"type": "text", "text": _text(reply)}, "end_turn"
    if isinstance(reply, dict) and request.get("tools"):
        block = {"type": "tool_use", "id": "toolu_1", "name": request["tools"][0]["name"], "input": reply}
        stop = "tool_use"
    body = {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [block],
        "stop_reason": "max_tokens" if cut else stop,
        "usage": {"input_tokens": 0, "output_tokens": 0},  # the format requires it
    }
    usage = {
        "input_tokens": INPUT_TOKENS - CACHED_TOKENS,  # Anthropic counts cached tokens apart
        "cache_read_input_tokens": CACHED_TOKENS,
        "output_tokens": OUTPUT_TOKENS,
    }
    return body, {"usage": usage}


def _gemini(_request, reply, cut):
    content = {"role": "model", "parts": [{"text": _text(reply)}]}
    body = {"candidates": [{"content": content, "finishReason": "MAX_TOKENS" if cut else "STOP"}]}
    usage = {
        "promptTokenCount": INPUT_TOKENS,
        "candidatesTokenCount": OUTPUT_TOKENS,
        "cachedContentTokenCount": CACHED_TOKENS,
        "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
    }
    return body, {"usageMetadata": usage}


_FORMATS = {"openai": _openai, "anthropic": _anthropic, "gemini": _gemini}
