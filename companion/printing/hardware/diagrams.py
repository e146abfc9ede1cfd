"""Writes the wiring diagrams for WireViz, and renders them. WireViz is under the GPL, so it is run, not imported."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.contract.errors import CompanionError
from companion.printing.hardware import wires

# One colour for each signal wherever it runs, as in a ribbon of jumper wires.
_COLOURS = {
    "BK": ("GND", "EN", "other leg", "-"),
    "RD": ("3.3V", "VCC", "OUT"),
    "WH": ("IN",),  # the only wire at 5 V
    "OG": ("SDA",),
    "YE": ("SCK", "SCL"),
    "GN": ("MOSI",),
    "BU": ("MISO", "SIG"),
    "VT": ("RST",),
}
_OTHER_COLOUR = "GY"
_PORT = 1  # the one that is drawn
_RENDER_S = 120

_Pin = int | str
_Link = tuple[_Pin, _Pin, str]  # from, to, and the signal


class _Harness:
    """A WireViz diagram that is being put together."""

    def __init__(self) -> None:
        self._connectors: dict[str, object] = {}
        self._cables: dict[str, object] = {}
        self._connections: list[object] = []

    def board(self, name: str, labels: Mapping[int, str], about: str) -> None:
        """Add a board whose pins go by number."""
        self._connectors[name] = {
            "type": about,
            "pins": list(labels),
            "pinlabels": list(labels.values()),
            "show_pincount": False,
        }

    def part(self, name: str, pins: Sequence[str], about: str = "") -> None:
        """Add a part whose pins go by what is printed beside them, since their order differs from maker to maker."""
        self._connectors[name] = {"pins": list(pins), "show_pincount": False} | ({"type": about} if about else {})

    def join(self, start: str, end: str, links: Sequence[_Link]) -> None:
        starts, ends, signals = zip(*links, strict=True)
        colours = [next((key for key in _COLOURS if signal in _COLOURS[key]), _OTHER_COLOUR) for signal in signals]
        cable = f"W{len(self._cables) + 1}"
        self._cables[cable] = {"category": "bundle", "colors": colours, "show_name": False, "show_wirecount": False}
        self._connections.append([{start: starts}, {cable: list(range(1, len(links) + 1))}, {end: ends}])

    def source(self) -> str:
        """Return the diagram as YAML. JSON is YAML, so a line of it for each thing needs no library."""
        lines = ["options: " + json.dumps({"fontname": "arial", "color_mode": "full", "template_separator": "@"})]
        for section, things in (("connectors", self._connectors), ("cables", self._cables)):
            lines += [f"{section}:", *(f"  {name}: {json.dumps(thing)}" for name, thing in things.items())]
        return "\n".join([*lines, "connections:", *(f"  - {json.dumps(one)}" for one in self._connections), ""])


def pad_source() -> str:
    harness, all_wires = _Harness(), wires.pad_wires()
    harness.board("Pi", {wire.header_pin: wire.function for wire in all_wires}, "40-pin header")
    for part in dict.fromkeys(wire.part for wire in all_wires):
        own = [wire for wire in all_wires if wire.part == part]
        harness.part(part, wires.RC522_PINS if part == "RC522" else [wire.pin for wire in own])
        harness.join("Pi", part, [(wire.header_pin, wire.pin, wire.pin) for wire in own])
    return harness.source()


def hub_source() -> str:
    """Return a hub's diagram, with one port. The others differ only in their SDA pin and their channel."""
    harness, pin = _Harness(), wires.pico_pin
    shared, muxed = wires.to_every_reader(), wires.to_the_multiplexer()
    select, channel, port = wires.select_of(_PORT), wires.channel_of(_PORT), f"Port {_PORT}"
    gps = {pin(gp): f"GP{gp}" for gp in (select, *shared.values(), *muxed.values())}
    harness.board("Pico", gps | {wires.PICO_VBUS: "VBUS, 5 V", wires.PICO_GROUND: "GND"}, "on USB")
    harness.part(
        port,
        wires.RC522_PINS,
        "A ribbon to its RC522.\nSDA and MISO are its own.\nEvery port shares the rest.",
    )
    harness.part("Multiplexer", [channel, *muxed, "VCC", "GND", "EN"], "74HC4067")
    harness.part("Regulator", ["IN", "OUT", "GND"], "5 V to 3.3 V")
    harness.part("Pull-up", ["one end", "other end"], "10k, one a port")
    harness.join("Pico", port, [(pin(gp), name, name) for name, gp in ({"SDA": select} | shared).items()])
    harness.join("Pico", "Multiplexer", [(pin(gp), name, name) for name, gp in muxed.items()])
    harness.join("Pico", "Regulator", [(wires.PICO_VBUS, "IN", "IN"), (wires.PICO_GROUND, "GND", "GND")])
    harness.join("Regulator", "Multiplexer", [("OUT", "VCC", "VCC"), ("GND", "GND", "GND"), ("GND", "EN", "EN")])
    harness.join("Regulator", port, [("OUT", "3.3V", "3.3V"), ("GND", "GND", "GND")])
    harness.join("Multiplexer", port, [(channel, "MISO", "MISO")])
    harness.join("Regulator", "Pull-up", [("OUT", "one end", "3.3V")])
    harness.join("Pull-up", port, [("other end", "SDA", "SDA")])
    return harness.source()


def stamp(source: str) -> str:
    """Return a comment that ties a picture to its source, since each version of Graphviz draws it differently."""
    return f"<!-- Drawn by WireViz from a source whose SHA-256 is {sha256(source.encode()).hexdigest()} -->"


def missing_tools() -> list[str]:
    """Return the tools that `render` needs and that are not installed, each with the way to get it."""
    wanted = {
        f"WireViz ({sys.executable} -m pip install wireviz)": find_spec("wireviz"),
        "Graphviz (sudo apt install graphviz)": shutil.which("dot"),
    }
    return [tool for tool, found in wanted.items() if not found]


def render(source: str) -> str:
    """Return a diagram as an SVG."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "diagram.yml")
        file.write_text(source, encoding="utf-8")
        command = [sys.executable, "-m", "wireviz.wv_cli", "--format", "s", file.name]
        try:
            done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=_RENDER_S)
        except subprocess.TimeoutExpired:
            raise CompanionError(f"WireViz took more than {_RENDER_S} s. Try a faster machine.") from None
        if done.returncode or not file.with_suffix(".svg").exists():
            cause = done.stderr.strip().rpartition("\n")[2]
            raise CompanionError(f"WireViz failed: {cause}. Install WireViz and Graphviz again.")
        svg = file.with_suffix(".svg").read_text(encoding="utf-8")
    svg = re.sub(r"<!--.*?-->\n?", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return f"{svg}{stamp(source)}\n"
