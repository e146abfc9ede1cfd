from pathlib import Path

from gpiozero.pins.mock import MockFactory

from companion.devices import pins
from companion.packs.loading import load_layout
from companion.packs.wiring import load_wiring
from nfchub import pins as hub_pins

README = Path(__file__).parents[2] / "hardware" / "README.md"
POWER = {"3.3 V": "3V3", "ground": "GND"}


def rows(heading="## Pins"):
    section = README.read_text(encoding="utf-8").split(heading)[1].split("\n##")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in lines[2:]]


def test_the_table_and_the_code_agree():
    assert {(part, pin): int(bcm) for part, pin, bcm, _ in rows() if bcm not in POWER} == {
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
    for _, _, bcm, number in rows():
        assert header[int(number)].name == POWER.get(bcm, f"GPIO{bcm}")


def test_no_pins_clash():
    used = [*pins.BUTTONS.values(), pins.BUZZER, pins.PAD_RESET, *pins.SPI.values(), *pins.I2C.values()]
    assert len(set(used)) == len(used)
    assert len({number for *_, number in rows()}) == len(rows())


def test_the_hubs_shared_pins_agree_with_the_firmware():
    wired = {"MISO": hub_pins.MISO, "SCK": hub_pins.SCK, "MOSI": hub_pins.MOSI, "RST": hub_pins.RESET}
    wired |= {f"S{bit}": gp for bit, gp in enumerate(hub_pins.MUX)}
    assert {signal: int(gp) for signal, gp, *_ in rows("### Shared pins")} == wired
    assert len({*wired.values(), *hub_pins.SELECTS}) == 20


def test_the_hubs_ports_agree_with_the_firmware_and_the_layout():
    ports = rows("### Ports")
    assert tuple(int(gp) for _, gp, *_ in ports) == hub_pins.SELECTS
    listed = {place: (str(hub), int(row[0])) for row in ports for hub, place in enumerate(row[4:], 1)}
    sockets = load_wiring(load_layout("tray+track")).sockets
    assert listed == {place: (socket.hub, socket.port) for place, socket in sockets.items()}
