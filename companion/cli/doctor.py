"""`companion doctor`: checks the Pi, each part, the store and the settings, and says how to mend what fails."""

import json
import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial

from companion.cli.lock import IN_USE, ReadersInUseError, claim_readers, locks_folder
from companion.cli.options import add_settings, is_flagged, settings_of
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.devices import diagnosis
from companion.devices.checkup import DaemonReport, PartState, ask_daemon
from companion.devices.hubs.ports import SerialCables
from companion.devices.keyboard import Keyboard
from companion.devices.oled import open_oled
from companion.devices.pad import open_pad
from companion.devices.plug_in.pad import open_plug_ins
from companion.workshop.console import Console
from companion.workshop.doctor import findings
from companion.workshop.doctor.checks import Doctor, Hardware, spare_checks, table_setup
from companion.workshop.doctor.storage import read_settings

PARTS = ("build", "reader", "reader_port", "panel", "oled", "ports", "gain_db", "sound")
EXIT_STATUS = {"ok": 0, "fail": 1, "unchecked": 3}
KEYS = "\nIf you have done as asked and nothing happens, press Enter. Type s to skip a step, or r to skip all like it."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one object, and ask nothing")
    parser.add_argument("--unattended", action="store_true", help="ask nothing, even in a terminal")
    parser.add_argument("--self-test", action="store_true", help="instead, measure what our model only assumes")
    add_settings(parser, *PARTS, "store", "packs", "layout", "neighbour_mm")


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

        show = (lambda found: None) if args.json else _print_findings
        doctor = Doctor(settings, table, show, _spare(settings, hardware, report))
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
        hardware, pad = None, partial(open_pad, gain_db=settings.gain_db)
        with suppress(ReadersInUseError):
            stack.enter_context(claim_readers(settings))
            cables = stack.enter_context(closing(SerialCables(settings.ports)))
            plug_in = None
            if settings.reader != "rc522" and not (settings.reader == "auto" and _opens(pad)):
                found = stack.enter_context(open_plug_ins(settings, with_header=False))
                # With no reader at all, a Pi is told what is wrong with its RC522.
                is_wired = settings.reader == "auto" and diagnosis.is_raspberry_pi() and not found.status().working
                plug_in = None if is_wired else found
            hardware = Hardware(cables, pad, plug_in)
        yield hardware


def _opens(part: Callable[[], AbstractContextManager[object]]) -> bool:
    with suppress(CompanionError), part():
        return True
    return False


def _spare(settings: Settings, hardware: Hardware | None, report: DaemonReport | None) -> set[str]:
    """Return the checks to leave out. With `auto`, an RC522 means that an OLED is expected too."""
    has_rc522 = not (report.plug_in if report else hardware and hardware.plug_in)
    if settings.panel != "auto" or has_rc522:
        return spare_checks(has_rc522, settings.panel != "page")
    if report:
        return spare_checks(has_rc522, report.oled != PartState.ABSENT)
    return spare_checks(has_rc522, diagnosis.is_raspberry_pi() and _opens(partial(open_oled, settings.oled)))


def _print_findings(found: list[findings.Finding]) -> None:
    for line in findings.as_lines(found):
        print(line, flush=True)
