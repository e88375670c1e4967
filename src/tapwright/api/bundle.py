"""What a bug report needs, and nothing that was on a screen, typed, or secret."""

import json
import os
import platform
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, fields
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from typing import Any

from tapwright.api.doctor import Check
from tapwright.api.workspace import Location, Workspace
from tapwright.core.errors import InputError, TapwrightError
from tapwright.runtime.config import RuntimeConfig
from tapwright.workflow.config import WorkflowConfig
from tapwright.workflow.models import WorkflowRun

_RUNS, _ACTIONS = 5, 50
_PRIVATE = re.compile(r"SECRET|KEY|TOKEN|PASSWORD|USER|LOGNAME")
_ADDRESS = re.compile(r"\w+://\S+|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?")


def save_bundle(path: Location, checks: Sequence[Check], *, home: Location | None = None) -> None:
    """A JSON file, so that its sender can read all of it first."""
    with closing(Workspace(home)) as workspace:
        runs = []
        with suppress(TapwrightError):  # a check has already said why
            runs = [_outline(run, workspace) for run in workspace.runs(_RUNS)]
        private = [str(workspace.home), str(Path.home()), *(each.name.partition(":")[2] for each in checks)]
    private += [value for name, value in os.environ.items() if _PRIVATE.search(name)]
    variables = [
        f"TAPWRIGHT_{each.name.upper()}" for each in (*fields(RuntimeConfig), *fields(WorkflowConfig))
    ]
    bundle = {
        "system": f"{platform.system()} {platform.release()} {platform.machine()}",
        "python": platform.python_version(),
        "packages": _packages(),
        "settings": {name: os.environ[name] for name in variables if name in os.environ},
        "checks": [{key: _redacted(text, private) for key, text in asdict(each).items()} for each in checks],
        "runs": runs,
    }
    try:
        Path(path).write_text(json.dumps(bundle, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}", "Choose another place.") from None


def _outline(run: WorkflowRun, workspace: Workspace) -> dict[str, Any]:
    """The kinds of action and how each went. Names, texts and reasons are left out."""
    actions = [
        {
            "kind": entry.summary.partition(" ")[0],
            "committing": entry.committing,
            "delivery": entry.delivery,
            "verdict": entry.verdict,
            "seconds": round(entry.result.seconds, 3),
        }
        for entry in workspace.journal.timeline.of_run(run.id)[-_ACTIONS:]
    ]
    return {"device": run.device.partition(":")[0], "status": run.status, "actions": actions}


def _packages() -> dict[str, str]:
    versions = {}
    for requirement in ["tapwright", *(requires("tapwright") or ())]:
        name = re.split(r"[^\w.-]", requirement)[0]
        with suppress(PackageNotFoundError):  # an extra that is not installed
            versions[name] = version(name)
    return versions


def _redacted(text: str, private: Sequence[str]) -> str:
    for value in sorted((each for each in private if len(each) > 3), key=len, reverse=True):
        text = text.replace(value, "…")
    return _ADDRESS.sub("…", text)
