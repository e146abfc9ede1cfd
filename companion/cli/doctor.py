"""`companion doctor`: checks the Pi, each part, the store and the settings, and says how to mend what fails."""

import json
import logging
import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from companion.cli.lock import ReadersInUseError, claim_readers, locks_folder
from companion.cli.options import add_settings, is_flagged, settings_of
from companion.devices.checkup import ask_the_daemon
from companion.devices.hubs.ports import SerialCables
from companion.devices.pad import open_pad
from companion.workshop.console import Answer, Console
from companion.workshop.doctor import findings
from companion.workshop.doctor.checks import Examination, Parts, plan_of
from companion.workshop.doctor.storage import read_settings

EXIT_STATUS = {"ok": 0, "fail": 1, "unchecked": 3}
KEYS = "\nIf you have done as asked and nothing happens, press Enter. Type s to skip a step, or r to skip all like it."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one object, and ask nothing")
    parser.add_argument("--unattended", action="store_true", help="ask nothing, even in a terminal")
    parser.add_argument("--self-test", action="store_true", help="instead, measure what our model only assumes")
    add_settings(parser, "build", "store", "oled", "ports", "gain_db", "sound", "packs", "layout", "neighbour_mm")


def main(args: Namespace) -> int:

    base, on_settings = read_settings(args.settings)
    settings = settings_of(args, base)
    plan = plan_of(settings)
    attended = not (args.json or args.unattended) and all(end and end.isatty() for end in (sys.stdin, sys.stdout))
    console = Console(sys.stdin, plan.layout, at_end=Answer.SKIP_THE_REST) if attended else None
    with ExitStack() as stack:
        logging.disable(logging.WARNING)  # what the devices would log comes as findings
        stack.callback(logging.disable, logging.NOTSET)
        parts: Parts | ReadersInUseError
        try:
            stack.enter_context(claim_readers(settings))
            cables = stack.enter_context(closing(SerialCables(settings.ports)))
            parts = Parts(cables, partial(open_pad, gain_db=settings.gain_db))
        except ReadersInUseError as error:
            parts = error

        if args.self_test:
            from companion.workshop.doctor.self_test import self_test  # which alone needs the model

            report = self_test(settings, plan, parts if isinstance(parts, Parts) else None, console)
            print(json.dumps(report.as_json(), indent=2) if args.json else "\n".join(report.as_lines()))
            return 0

        def tell(found: list[findings.Finding]) -> None:
            for line in () if args.json else findings.as_lines(found):
                print(line, flush=True)

        running, is_silent = None, False
        if not isinstance(parts, Parts):
            try:
                running = ask_the_daemon(locks_folder())
            except TimeoutError:
                is_silent = True
        if running and not is_flagged(args, "build"):  # it may have been started with a flag of its own
            settings = replace(settings, build=running.build)
            plan = plan_of(settings)

        examination = Examination(settings, plan, tell)
        examination.add("settings", lambda: [on_settings])
        examination.check_the_machine(running.speech_trouble if running else None)
        if running:
            examination.hear_of_the_parts(running)
        elif not isinstance(parts, Parts):
            examination.leave_the_parts(parts, is_silent)
        elif console:
            print(KEYS)
            examination.check_the_parts(parts, console, console.draw_with)
        else:
            examination.check_the_parts(parts, None)
        examination.check_the_power()
    found = examination.findings
    print(json.dumps(findings.as_json(found, settings.build), indent=2) if args.json else findings.summary(found))
    return EXIT_STATUS[findings.verdict(found)]
