"""Each command: a call to the API, its output, and an exit status."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import tapwright
from tapwright.cli import output
from tapwright.core.errors import InputError, SetupError
from tapwright.core.references import inert

DEMO = Path(__file__).with_name("demo") / "ask-bob.yaml"


def _drive(
    arguments: Namespace, device: str | None, go: Callable[["tapwright.Phone"], "tapwright.Run"]
) -> int:
    with tapwright.connect(
        device, model=getattr(arguments, "model", None), on_event=output.progress
    ) as phone:
        try:
            run = go(phone)
        except (KeyboardInterrupt, SetupError) as stop:
            if phone.run_id is None or (stored := phone.workspace.store.find(phone.run_id)) is None:
                raise
            if isinstance(stop, SetupError):
                then = f"Then go on with: {output.command('resume', stored.id)}"
                raise SetupError(stop.cause, f"{stop.hint}\n{then}") from None
            output.outcome(phone.workspace.show(stored.id), as_json=arguments.json)
            return output.INTERRUPTED
    return output.outcome(run, as_json=arguments.json)


def _demo(arguments: Namespace) -> int:
    return _drive(arguments, arguments.device or "practice", lambda phone: phone.run(DEMO))


def _do(arguments: Namespace) -> int:
    options = {
        "run_id": arguments.id,
        "unattended": arguments.unattended,
        "collaborate": arguments.collaborate,
    }
    return _drive(
        arguments, arguments.device, lambda phone: phone.do(arguments.goal, apps=arguments.app, **options)
    )


def _run(arguments: Namespace) -> int:
    inputs: dict[str, str] = {}
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals or name in inputs:
            cause = f'--set gives "{name}" twice' if equals else f'--set "{setting}" has no ='
            raise InputError(cause, "Give each input once, as --set NAME=VALUE.")
        inputs[name] = inert(value)
    definition = tapwright.Workspace().load(arguments.file)
    options = {
        "run_id": arguments.id,
        "unattended": arguments.unattended,
        "collaborate": arguments.collaborate,
    }
    return _drive(arguments, arguments.device, lambda phone: phone.run(definition, inputs, **options))


def _resume(arguments: Namespace) -> int:
    with closing(tapwright.Workspace()) as workspace:
        device = workspace.store.get(arguments.run).device
    return _drive(
        arguments, device, lambda phone: phone.resume(arguments.run, unattended=arguments.unattended)
    )


def _cancel(arguments: Namespace) -> int:
    run = tapwright.cancel(arguments.run, on_event=output.progress)
    words = (
        f"run {run.run_id} is {run.status}"
        if run.status.ended
        else f"run {run.run_id} will stop before its next action"
    )
    output.result(run.to_dict() if arguments.json else words)
    return 0


def _answer(arguments: Namespace) -> int:
    with closing(tapwright.Workspace()) as workspace:
        if arguments.command == "resolve":
            workspace.resolve(arguments.run, happened=arguments.happened)
        else:
            (workspace.approve if arguments.command == "approve" else workspace.reject)(arguments.run)
        run = workspace.show(arguments.run)
    if arguments.resume:
        return _resume(arguments)
    output.result(
        run.to_dict() if arguments.json else f"Recorded. Go on with: {output.command('resume', run.run_id)}"
    )
    return 0


def _runs(arguments: Namespace) -> int:
    with closing(tapwright.Workspace()) as workspace:
        output.runs(workspace.runs(arguments.limit), as_json=arguments.json)
    return 0


def _show(arguments: Namespace) -> int:
    with closing(tapwright.Workspace()) as workspace:
        run = workspace.show(arguments.run)
    output.result(run.to_dict() if arguments.json else output.account(run))
    return 0


def _check(arguments: Namespace) -> int:
    checked = tapwright.Workspace().check(arguments.file)
    kind, count = "workflow" if hasattr(checked, "inputs") else "skill", len(checked.steps)
    summary = {"ok": True, "kind": kind, "name": checked.name, "steps": count}
    words = f'{arguments.file}: the {kind} "{checked.name}" is valid, with {count} step{"s" * (count > 1)}'
    output.result(summary if arguments.json else words)
    return 0


def _look(arguments: Namespace) -> int:
    from tapwright.perception.text import scene_text

    if arguments.dump:
        from tapwright.perception.dumps import read_dump

        scene = read_dump(Path(arguments.dump))
    else:
        with tapwright.connect(arguments.device) as phone:
            scene = phone.look()
    output.result(output.scene(scene) if arguments.json else scene_text(scene))
    return 0


def _devices(arguments: Namespace) -> int:
    output.checks(tapwright.devices(), "devices", as_json=arguments.json)
    return 0


def _doctor(arguments: Namespace) -> int:
    checks = output.checks(
        tapwright.doctor(arguments.device, model=arguments.model), "checks", as_json=arguments.json
    )
    if arguments.bundle:
        from tapwright.api.bundle import save_bundle

        save_bundle(arguments.bundle, checks)
        output.note(f"Saved {arguments.bundle}. It holds no screen text, addresses or secrets.")
    return 2 if any(each.state == "failed" for each in checks) else 0


def _schema(arguments: Namespace) -> int:
    from tapwright.skills.models import FlowTemplateSkill
    from tapwright.workflow.json_schema import json_schema
    from tapwright.workflow.models import WorkflowDefinition

    output.result(json_schema(FlowTemplateSkill if arguments.kind == "skill" else WorkflowDefinition))
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "demo": _demo,
    "do": _do,
    "run": _run,
    "resume": _resume,
    "cancel": _cancel,
    "approve": _answer,
    "reject": _answer,
    "resolve": _answer,
    "runs": _runs,
    "show": _show,
    "check": _check,
    "look": _look,
    "devices": _devices,
    "doctor": _doctor,
    "schema": _schema,
}
