"""`companion settings`: checks the settings, and prints those in force as a commented file."""

import json
import sys
from argparse import ArgumentParser, Namespace

from companion.cli.options import add_settings, settings_of
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings, as_toml, as_values, find_settings, user_file
from companion.contract.errors import CompanionError

HOW = "# Remove the # before a key to change it. A relative path starts from the settings file's folder."


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--json", action="store_true", help="print one JSON object")
    what.add_argument("--new", action="store_true", help="write a settings file of the defaults, to edit")
    add_settings(parser)


def main(args: Namespace) -> int:
    if args.new:
        return _write_new(args)
    settings = settings_of(args)
    layout_and_wiring(settings)
    if args.json:
        print(json.dumps({"file": settings.file and str(settings.file), **as_values(settings)}))
    else:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # TOML is, whatever the locale
        origin = f"Read from {settings.file}." if settings.file else "There is no settings file. --new writes one."
        print(f"# {origin}\n{HOW}\n\n{as_toml(settings)}", end="")
    return 0


def _write_new(args: Namespace) -> int:
    """Write a new settings file. Refuse if one is in force, which the new one would hide."""
    file = find_settings(args.settings) or user_file()
    settings = settings_of(args, Settings())
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8") as stream:
            stream.write(f"{HOW}\n\n{as_toml(settings)}")
    except OSError as error:
        if isinstance(error, FileExistsError) and error.filename == str(file):
            raise CompanionError(f"{file} is there already. Edit it, or name another with --settings.") from None
        raise CompanionError(f"Cannot write {file}: {error.strerror}. Name another with --settings.") from error
    print(f"The settings are now in {file}. Edit it, then check it with `companion settings`.")
    return 0
