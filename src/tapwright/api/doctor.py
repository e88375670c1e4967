"""What is attached, and whether it works: a real read of each device, and a real call to the model."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from tapwright.api.connection import Connection
from tapwright.api.workspace import Location, Workspace
from tapwright.core.errors import SetupError, TapwrightError
from tapwright.core.quantities import format_duration
from tapwright.drivers import registry
from tapwright.runtime.config import RuntimeConfig
from tapwright.semantic.llm_client import BadReply, LLMClient, Prompt, Usage
from tapwright.tools.finder import Finder

_BUILT_IN = {"practice": "the practice phone, built in", "web": "Chromium as a phone"}
_PING = Prompt(
    'Reply with the JSON object {"ok": true}.',
    {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]},
    "Are you there?",
)


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "absent", "failed"]  # absent: not set up, and nobody asked for it
    detail: str
    fix: str = ""


def devices() -> list[Check]:
    """Each name that `--device` can take here, touching none of them."""
    found = []
    for kind in registry.kinds():
        try:
            phones = registry.driver_class(kind).attached()
        except SetupError as error:
            found.append(Check(kind, "absent", error.cause, error.hint))
            continue
        for phone in phones:
            name, problem = f"{kind}:{phone.address}", phone.problem
            found.append(_failed(name, problem) if problem else Check(name, "ok", phone.description))
    return found + [Check(name, "ok", description) for name, description in _BUILT_IN.items()]


def doctor(
    names: Sequence[str] = (), *, model: str | None = None, home: Location | None = None
) -> Iterator[Check]:
    """Check the devices that are named, or else all that are here."""
    names = names or list(filter(None, [os.environ.get("TAPWRIGHT_DEVICE")]))
    with closing(Workspace(home)) as workspace:
        yield _attempt("home", lambda: _try_storage(workspace))
        for name in names:
            yield _attempt(name, partial(_try_device, name, workspace))
        for each in () if names else devices():
            yield _try_listed(each, workspace)
    model = model or os.environ.get("TAPWRIGHT_MODEL")
    yield _attempt("model", lambda: _try_model(model), needed=bool(model))


def _try_listed(listed: Check, workspace: Workspace) -> Check:
    if listed.state != "ok":
        return listed
    if listed.name not in _BUILT_IN:
        return _attempt(listed.name, lambda: _try_device(listed.name, workspace))
    # Nobody asked for these, so they leave nothing in the home folder.
    with tempfile.TemporaryDirectory() as folder, closing(Workspace(folder)) as scratch:
        return _attempt(listed.name, lambda: _try_device(listed.name, scratch), needed=False)


def _attempt(name: str, trial: Callable[[], str], *, needed: bool = True) -> Check:
    try:
        return Check(name, "ok", trial())
    except TapwrightError as error:
        return _failed(name, error) if needed else Check(name, "absent", error.cause, error.hint)


def _failed(name: str, error: TapwrightError) -> Check:
    return Check(name, "failed", error.cause, error.hint)


def _try_storage(workspace: Workspace) -> str:
    for database in (workspace.store.database, workspace.journal.database):
        with database.transaction():
            pass
    return f"{workspace.home} can be written to"


def _try_device(name: str, workspace: Workspace) -> str:
    connection = Connection(registry.device_name(name), workspace)
    try:
        device = connection.device
        scene = Finder(device, RuntimeConfig.action_timeout).still()
        began = time.monotonic()
        device.observe()
        took = format_duration(time.monotonic() - began)
        device.screenshot()
    finally:
        connection.close(keep=False)
    if scene.app and not scene.elements:
        raise SetupError("the screen was read, but nothing is on it", "Wake and unlock it, then open an app.")
    route = f", through {device.driver.route}" if device.driver.route else ""
    return f"read {len(scene.elements)} elements in {took}, and a screenshot{route}"


def _try_model(model: str | None) -> str:
    def check(reply: Any) -> None:
        if reply != {"ok": True}:
            raise BadReply('it must be {"ok": true}')

    with closing(LLMClient(model, timeout=RuntimeConfig.from_environment().model_timeout)) as client:
        usage = Usage()
        client.ask(_PING, check, usage=usage)
    return f"answered in JSON, for {usage.tokens} tokens"
