"""`companion doctor`: checks the Pi, each part, the store and the settings, and says how to mend what fails."""

import json
import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial

from companion.cli.lock import IN_USE, ReadersInUseError, claim_readers, locks_folder
from companion.cli.options import add_settings, is_flagged, settings_of
from companion.config.settings import Settings
from companion.devices.checkup import ask_daemon
from companion.devices.hubs.ports import SerialCables
from companion.devices.keyboard import Keyboard
from companion.devices.pad import open_pad
from companion.workshop.console import Console
from companion.workshop.doctor import findings
from companion.workshop.doctor.checks import Doctor, Hardware, table_setup
from companion.workshop.doctor.storage import read_settings

EXIT_STATUS = {"ok": 0, "fail": 1, "unchecked": 3}
KEYS = "\nIf you have done as asked and nothing happens, press Enter. Type s to skip a step, or r to skip all like it."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one object, and ask nothing")
    parser.add_argument("--unattended", action="store_true", help="ask nothing, even in a terminal")
    parser.add_argument("--self-test", action="store_true", help="instead, measure what our model only assumes")
    add_settings(parser, "build", "store", "oled", "ports", "gain_db", "sound", "packs", "layout", "neighbour_mm")


def main(args: Namespace) -> int:
    base, settings_finding = read_settings(args.settings)
    settings = settings_of(args, base)
    table = table_setup(settings)
    attended = not (args.json or args.unattended) and all(end and end.isatty() for end in (sys.stdin, sys.stdout))
    console = Console(Keyboard(sys.stdin, at_end="rest"), table.layout) if attended else None
    with _claim_hardware(settings) as hardware:
        if args.self_test:
            from companion.workshop.doctor.self_test import self_test  # which alone needs the model

            measured = self_test(settings, table, hardware, console)
            print(json.dumps(measured.as_json(), indent=2) if args.json else "\n".join(measured.as_lines()))
            return 0

        try:
            report, is_silent = None if hardware else ask_daemon(locks_folder()), False
        except TimeoutError:
            report, is_silent = None, True
        if report and not is_flagged(args, "build"):  # the daemon may have been started with a flag of its own
            settings = replace(settings, build=report.build)
            table = table_setup(settings)

        doctor = Doctor(settings, table, (lambda found: None) if args.json else _print_findings)
        doctor.add("settings", lambda: [settings_finding])
        doctor.check_machine(report.speech_trouble if report else None)
        if report:
            doctor.check_parts_through_daemon(report)
        elif not hardware:
            doctor.skip_parts(IN_USE, is_silent)
        elif console:
            print(KEYS)
            doctor.check_parts(hardware, console, console.draw_with)
        else:
            doctor.check_parts(hardware, None)
        doctor.check_power()
    found = doctor.findings
    print(json.dumps(findings.as_json(found, settings.build), indent=2) if args.json else findings.summary(found))
    return EXIT_STATUS[findings.verdict(found)]


@contextmanager
def _claim_hardware(settings: Settings) -> Iterator[Hardware | None]:
    """Yield the hardware, or None if another command has it. Its warnings are muted, since they come as findings."""
    with ExitStack() as stack:
        logging.disable(logging.WARNING)
        stack.callback(logging.disable, logging.NOTSET)
        hardware = None
        with suppress(ReadersInUseError):
            stack.enter_context(claim_readers(settings))
            cables = stack.enter_context(closing(SerialCables(settings.ports)))
            hardware = Hardware(cables, partial(open_pad, gain_db=settings.gain_db))
        yield hardware


def _print_findings(found: list[findings.Finding]) -> None:
    for line in findings.as_lines(found):
        print(line, flush=True)
