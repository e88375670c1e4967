"""The prompt that these tests ask."""

from dataclasses import replace

from tapwright.semantic.llm_client import Prompt, Usage

SCHEMA = {
    "type": "object",
    "properties": {
        "steps": {"type": "array", "items": {"$ref": "#/$defs/Step"}},
        "note": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "answer": {},
    },
    "$defs": {"Step": {"type": "object", "properties": {"tap_target": {"type": "integer"}}}},
}
PROMPT = Prompt("Drive the phone.", SCHEMA, '[1] button "Send"')
JPEG = b"\xff\xd8\xff\xd9"
OK = {"answer": "done"}


def ask(client, parse=lambda value: value, *, usage=None, deadline=None, **changes):
    return client.ask(replace(PROMPT, **changes), parse, usage=usage or Usage(), deadline=deadline)
