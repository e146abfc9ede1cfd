"""Turns the running daemon's report into findings, under the ids that the doctor's own checks have."""

from collections.abc import Iterator

from companion.contract.names import PAD, Place
from companion.contract.wiring import HubName, Socket
from companion.devices.checkup import Report, State
from companion.devices.hubs.peer import gain_refusal
from companion.workshop.doctor.findings import Finding, failed, passed, refused, unchecked, warned
from companion.workshop.doctor.readers import lifeless_hub
from companion.workshop.trial import Flaw

_RESTART = "If it stays so, restart it (`sudo systemctl restart companion`). The game goes on where it was."
_UNHEARD = "The daemon did not get to it."
SILENT_DAEMON = failed("daemon", "`companion run` has the readers, but does not answer.", _RESTART)


def check_daemon(report: Report) -> Finding:
    if not report.is_running:
        return failed("daemon", "`companion run` takes no moves: it has hung, or is busy with the store.", _RESTART)
    if State.UNHEARD in (report.oled, *report.readers.values()):
        return failed("daemon", "`companion run` is not looking after all of its parts.", _RESTART)
    return passed("daemon", "`companion run` is running, and has just tried its parts.")


def check_parts(report: Report) -> Iterator[Finding]:
    yield _oled(report)
    if report.buzzer_trouble:
        yield refused("sound", report.buzzer_trouble)
    yield _reader(report, PAD)
    yield from (_hub(report, hub) for hub in report.hubs)
    yield from (_reader(report, place) for place in report.sockets)


def _oled(report: Report) -> Finding:
    if report.oled == State.DEAD:
        return failed("oled", "The OLED does not answer on I2C.", "Check its VCC, GND, SDA and SCL wires.")
    return passed("oled", "It answers on I2C.") if report.oled == State.ANSWERS else unchecked("oled", _UNHEARD)


def _hub(report: Report, hub: HubName) -> Finding:
    check = f"hub.{hub}"
    if report.hubs[hub] == State.DEAD:
        remedy = f"Plug it in, with a USB cable that carries data. A new Pico needs `companion flash {hub}`."
        return failed(check, "\n".join([f"Hub {hub} gives no readings.", *report.port_troubles]), remedy)
    if report.hubs[hub] != State.ANSWERS:
        return unchecked(check, _UNHEARD)
    if _is_lifeless(report, hub):
        return lifeless_hub(hub)
    return warned(check, *gain_refusal(hub)) if hub in report.refusing_gain else passed(check, "It answers.")


def _is_lifeless(report: Report, hub: HubName) -> bool:
    states = [report.readers[place] for place, (its_hub, _) in report.sockets.items() if its_hub == hub]
    return len(states) > 1 and all(state == State.DEAD for state in states)


def _reader(report: Report, place: Place) -> Finding:
    check, name = "pad", "The pad"
    if place != PAD:
        socket = Socket(*report.sockets[place])
        check, name = f"reader.{place}", f"Reader {place} ({socket})"
        if report.hubs[socket.hub] == State.DEAD or _is_lifeless(report, socket.hub):
            return unchecked(check, f"Waiting for hub {socket.hub}.")
    match report.readers[place]:
        case State.ANSWERS:
            return passed(check, "It answers the daemon.")
        case State.DEAD:
            return failed(check, f"{name} does not answer on SPI.", Flaw.DEAD.value)
        case State.LOOSE:
            return failed(check, f"{name} answers only some polls.", Flaw.LOOSE.value)
        case State.GARBLED:
            return warned(check, f"{name} cannot read what lies on it.", Flaw.GARBLING.value)
    return unchecked(check, _UNHEARD)
