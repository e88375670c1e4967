"""The command line: a thin front end on the Python API."""

import sys

from tapwright.cli.arguments import build_parser


def main(argv: list[str] | None = None) -> int:
    arguments = build_parser().parse_args(sys.argv[1:] if argv is None else argv)
    from tapwright.cli.commands import dispatch  # only now, so that --help loads nothing else

    return dispatch(arguments)
