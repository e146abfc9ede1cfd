"""The pages and diagrams as committed, against the code and against pinouts from elsewhere."""

from pathlib import Path

import pytest
import yaml
from gpiozero.pins.mock import MockFactory

from companion.config.builds import load_layout, load_wiring
from companion.devices import pins
from nfchub import pins as hub_pins

HARDWARE = Path(__file__).parents[2] / "hardware"
TRAYS = ["tray", "tray+track"]
PICO_GROUNDS = (3, 8, 13, 18, 23, 28, 33, 38)
PICO_PINS = [pin for pin in range(1, 30) if pin not in PICO_GROUNDS]  # of GP0 to GP22


def rows(build, heading):
    section = (HARDWARE / f"{build}.md").read_text(encoding="utf-8").split(f"# {heading}\n")[1].split("\n##")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line[1:-1].split("|")] for line in lines[2:]]


def drawn(name):
    """Return each wire of a diagram, as its two ends."""
    connections = yaml.safe_load((HARDWARE / name).read_text(encoding="utf-8"))["connections"]
    ends = ([[(part, pin) for part, pins in end.items() for pin in pins] for end in one[::2]] for one in connections)
    return {wire for starts, stops in ends for wire in zip(starts, stops, strict=True)}


def test_the_table_and_the_code_agree():
    table = {(part, pin): int(name[4:]) for part, pin, _, name in rows("pad", "Pins") if name.startswith("GPIO")}
    assert table == {
        ("RC522", "SDA"): pins.SPI["CE0"],
        ("RC522", "SCK"): pins.SPI["SCLK"],
        ("RC522", "MOSI"): pins.SPI["MOSI"],
        ("RC522", "MISO"): pins.SPI["MISO"],
        ("RC522", "RST"): pins.PAD_RESET,
        ("OLED", "SDA"): pins.I2C["SDA"],
        ("OLED", "SCL"): pins.I2C["SCL"],
        ("buzzer", "+"): pins.BUZZER,
        **{(f"{button} button", "one leg"): bcm for button, bcm in pins.BUTTONS.items()},
    }


def test_each_header_pin_is_what_the_table_says():
    header = MockFactory().board_info.headers["J8"].pins
    supplies = {"3.3V": "3V3", "VCC": "3V3", "GND": "GND", "other leg": "GND", "-": "GND"}
    for _, pin, number, name in rows("pad", "Pins"):
        assert header[int(number)].name == supplies.get(pin, name)


def test_no_pins_clash():
    used = [*pins.BUTTONS.values(), pins.BUZZER, pins.PAD_RESET, *pins.SPI.values(), *pins.I2C.values()]
    assert len(set(used)) == len(used)
    assert len({number for _, _, number, _ in rows("pad", "Pins")}) == len(rows("pad", "Pins")) == 21
    assert (
        len({row[0] for row in rows("tray+track", "Shared pins")} | {row[1] for row in rows("tray+track", "Ports")})
        == 22
    )


def test_the_pads_diagram_has_the_tables_wires():
    assert drawn("pad-wiring.yml") == {(("Pi", int(at)), (part, pin)) for part, pin, at, _ in rows("pad", "Pins")}


@pytest.mark.parametrize("build", TRAYS)
def test_the_hubs_shared_pins_agree_with_the_firmware(build):
    wired = {"SIG": hub_pins.MISO, "SCK": hub_pins.SCK, "MOSI": hub_pins.MOSI, "RST": hub_pins.RESET}
    wired |= {f"S{bit}": gp for bit, gp in enumerate(hub_pins.MUX)}
    table = {goal.split()[-1]: (int(pin), name) for pin, name, goal in rows(build, "Shared pins") if "GP" in name}
    assert table == {signal: (PICO_PINS[gp], f"GP{gp}") for signal, gp in wired.items()}


@pytest.mark.parametrize("build", TRAYS)
def test_the_hubs_ports_agree_with_the_firmware_and_the_layout(build):
    ports = rows(build, "Ports")
    for port, pin, name, channel, *_ in ports:
        gp = hub_pins.SELECTS[int(port) - 1]
        assert (int(pin), name, channel) == (PICO_PINS[gp], f"GP{gp}", f"C{int(port) - 1}")
    listed = {cell.split(",")[0]: (str(hub), int(row[0])) for row in ports for hub, cell in enumerate(row[4:], 1)}
    assert listed == {place: (at.hub, at.port) for place, at in load_wiring(load_layout(build)).sockets.items()}


def test_the_hubs_diagram_has_the_tables_wires_and_five_volts_reach_only_the_regulator():
    wires = drawn("hub-wiring.yml")
    table = {int(pin): goal.split()[-1] for pin, name, goal in rows("tray", "Shared pins") if "GP" in name}
    table |= {int(rows("tray", "Ports")[0][1]): "SDA", 38: "GND", 40: "IN"}
    assert sorted((start[1], end[1]) for start, end in wires if start[0] == "Pico") == sorted(table.items())
    assert {(("Multiplexer", "C0"), ("Port 1", "MISO")), (("Regulator", "OUT"), ("Port 1", "3.3V"))} < wires


@pytest.mark.parametrize(("build", "readers", "usb_ma"), [("tray", 36, 1068), ("tray+track", 48, 1224)])
def test_parts_and_power_follow_the_build(build, readers, usb_ma):
    counts = {row[0]: row[1] for row in rows(build, "Parts")}
    assert counts["RC522 reader module"] == counts["10 kΩ resistor"] == str(readers)
    *hubs, total = rows(build, "Power")
    assert all(int(row[3]) <= 500 for row in hubs)
    assert int(total[3]) == sum(int(row[3]) for row in hubs) == usb_ma
