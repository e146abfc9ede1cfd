"""The `companion` command: a file for each of its verbs."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version

from companion.cli import (
    bench,
    calibrate,
    demo,
    doctor,
    enrol,
    export,
    flash,
    games,
    hardware,
    pack,
    pin,
    play,
    printing,
    run,
    settings,
    soak,
    teacher_card,
    week,
)
from companion.contract.errors import CompanionError, shortened

CANNOT_BE_DONE = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
LONGEST_ARGUMENT = 1000  # bytes
LONGEST_NAME = 255  # bytes between slashes, which is all that a file system takes


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="companion", description="A referee for real board games.")
    parser.add_argument("--version", action="version", version=f"companion {version('companion')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in (
        demo,
        run,
        enrol,
        teacher_card,
        play,
        games,
        export,
        pack,
        printing,
        hardware,
        settings,
        pin,
        doctor,
        calibrate,
        flash,
        bench,
        soak,
        week,
    ):
        command.add_to(commands.add_parser)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="replace")  # the buttons' signs are not in every terminal's encoding
    try:
        _check_lengths(sys.argv[1:] if argv is None else argv)
        args = parser.parse_args(argv)
        return int(args.main(args))
    except CompanionError as error:
        print(error, file=sys.stderr)
        return CANNOT_BE_DONE
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit complains again
        return PIPE_CLOSED


def _check_lengths(arguments: Sequence[str]) -> None:
    """Refuse an argument that no command could use, so that no later message quotes it whole."""
    for argument in arguments:
        encoded = os.fsencode(argument)
        if len(encoded) > LONGEST_ARGUMENT or max(map(len, encoded.split(b"/"))) > LONGEST_NAME:
            raise CompanionError(
                f"The argument {shortened(argument)!r} is too long. A name may have {LONGEST_NAME} bytes, "
                f"and a path {LONGEST_ARGUMENT:,}. Check the command's quotation marks."
            )
