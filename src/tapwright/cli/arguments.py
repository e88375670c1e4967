"""What can be typed. This is argparse because typer alone would take most of the time allowed to --help."""

from argparse import Action, ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from tapwright import __version__
from tapwright.core.errors import InputError, nearest

_EPILOG = """\
Start with `tapwright demo`, which needs no phone, browser or key.
Exit status: 0 completed, 1 failed or cancelled, 2 bad input or set-up, 3 waiting for a person."""


class _Parser(ArgumentParser):
    """Its mistakes are reported as all others are, and so reach --json too."""

    def error(self, message: str) -> NoReturn:
        raise InputError(message, f"See `{self.prog} --help`.")

    def _check_value(self, action: Action, value: Any) -> None:
        if action.choices is not None and value not in action.choices:
            raise InputError(f'unknown {action.dest} "{value}"', nearest(value, action.choices))


def _count(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 10**9):
        raise ArgumentTypeError(f'"{text}" is not a whole number above 0')
    return int(text)


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="tapwright",
        description="Phone automation that checks its work.",
        epilog=_EPILOG,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tapwright {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands", required=True)

    def command(name: str, summary: str, operand: str | None = None, *groups: _Parser) -> ArgumentParser:
        added = commands.add_parser(
            name, help=summary, description=summary, parents=groups, allow_abbrev=False
        )
        if operand:
            added.add_argument(operand.lower(), metavar=operand)
        added.add_argument("--json", action="store_true", help="print one JSON object on stdout")
        return added

    device, driving, starting, answering = (_Parser(add_help=False) for _ in range(4))
    device.add_argument(
        "--device",
        help="practice, android[:SERIAL], ios:URL, web[:PROFILE] or web:http://HOST:PORT",
    )
    driving.add_argument(
        "--model", help="PROVIDER:NAME or an OpenAI-compatible URL (default: $TAPWRIGHT_MODEL)"
    )
    driving.add_argument("--unattended", action="store_true", help="fail where it would wait for a person")
    starting.add_argument("--id", metavar="KEY", help="name the run; the same command again resumes it")
    starting.add_argument(
        "--collaborate", action="store_true", help="have models judge doubts and mend failures"
    )
    answering.add_argument("--resume", action="store_true", help="also go on with the run")

    command("demo", "run the example workflow on the practice phone", None, device)
    command("do", "have a model reach one goal", "GOAL", device, driving, starting).add_argument(
        "--app", action="append", default=[], help="confine it to this app or site; may be repeated"
    )
    command("run", "run a workflow", "FILE", device, driving, starting).add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="give an input; may be repeated"
    )
    command("resume", "go on with a run that was interrupted or is waiting", "RUN", driving)
    command("cancel", "stop a run", "RUN")
    command("approve", "say yes to what a run asks", "RUN", answering, driving)
    command("reject", "say no to what a run asks", "RUN", answering, driving)
    resolve = command("resolve", "say whether an action in doubt took effect", "RUN", answering, driving)
    outcome = resolve.add_mutually_exclusive_group(required=True)
    outcome.add_argument("--happened", action="store_true", help="go on after it")
    outcome.add_argument("--did-not-happen", action="store_true", help="do it again")
    command("runs", "list the latest runs").add_argument(
        "--limit", type=_count, default=20, metavar="N", help="how many (default: 20)"
    )
    command("show", "show a run's steps, actions and variables", "RUN")
    command("check", "validate a workflow or skill, touching no device", "FILE")
    command("look", "print the screen as a model is shown it", None, device).add_argument(
        "--from", dest="dump", metavar="DUMP", help="read a saved dump in place of a device"
    )
    command("devices", "list the devices that are here")
    doctor = command("doctor", "try each device and the model, and say how to mend what fails")
    doctor.add_argument("--device", action="append", default=[], help="try only this; may be repeated")
    doctor.add_argument("--model", help="the model to try (default: $TAPWRIGHT_MODEL)")
    doctor.add_argument("--bundle", metavar="FILE", help="save a redacted JSON file for a bug report")
    command("schema", "print the JSON Schema of workflow or skill files").add_argument(
        "kind", nargs="?", choices=["workflow", "skill"], default="workflow"
    )
    return parser
