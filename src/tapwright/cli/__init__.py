"""The command line: a thin front end on the Python API."""

import os
import sys

from tapwright.cli import output
from tapwright.cli.arguments import build_parser
from tapwright.core.errors import InputError, TapwrightError


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    try:
        _check_text(words)
        arguments = build_parser().parse_args(words or ["--help"])
        from tapwright.cli.commands import COMMANDS  # only now, so that --help does not load them

        return COMMANDS[arguments.command](arguments)
    except TapwrightError as error:
        return output.error(error, as_json="--json" in words)
    except KeyboardInterrupt:
        return output.INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _check_text(words: list[str]) -> None:
    try:
        "".join(words).encode()
    except UnicodeEncodeError:
        raise InputError("an argument is not valid text", "Set the terminal to UTF-8.") from None
