"""Pieces of workflows that many tests share."""

from tapwright import RuntimeConfig

QUICK = RuntimeConfig(action_timeout=1, optional_timeout=0.1, hold=0)


def open_chat(contact="Bob"):
    return [
        {"open": {"app": "Messages", "restart": True}},
        {"tap": contact, "repeatable": True, "expect": {"visible": "Message"}},
    ]


def send(text, **options):
    return [{"type": {"into": "Message", "text": text}}, {"tap": "Send", "expect": {"new": text}, **options}]


def answered():
    return {"wait": {"new": {"contains": "Re:"}}}


def steps(*parts, **top):
    """A workflow from steps and lists of steps."""
    return {"steps": [step for part in parts for step in (part if isinstance(part, list) else [part])], **top}


def actions(run):
    return [action for step in run.steps for action in step["actions"]]


def last_action(run):
    return actions(run)[-1]
