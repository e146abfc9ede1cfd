"""The receiver's gain, from the setting to the chips of the pad and the hubs, and what the doctor says of it."""

import zlib
from contextlib import nullcontext

import pytest

from companion.cli import main
from companion.config.builds import load_layout
from companion.config.settings import GAINS_DB, Settings
from companion.contract.inputs import Empty, Tag, Unreadable
from companion.sim.hubs import ChipReaders
from companion.sim.hubs.cables import ModelCables
from companion.workshop.doctor.checks import Doctor, Hardware, TableSetup
from companion.workshop.doctor.findings import Status
from tests.sim.hubs.test_chip_readers import scan
from tests.workshop.owner import CARD, Tray

CHECKS = {"pad": "pad", "green-3": "reader.green-3"}


def with_first_firmware(pico):
    """It knows only version 1, so any later one is as strange to it as version 9."""
    exchange = pico.exchange

    def older(data, now_us):
        body = data.strip().rpartition(b"*")[0].replace(b"?2 ", b"?9 ")
        return exchange(b"\n%s*%08x\n" % (body, zlib.crc32(body)), now_us)

    pico.exchange = older


def table(place, gain_db, **reception):
    readers = ChipReaders(load_layout("tray"), gain_db=gain_db)
    readers.lay(place, [CARD], 0)
    vars(readers.chips[place].reception).update(reception, miss_share=0)
    return readers


def readings(readers, place, until_ms=1500):
    if not readers.usb:
        readers.power_on(0)
    return {polled.reading for polled in scan(readers, until_ms) if polled.place == place}


def examine(place, gain_db, folder, spoil=lambda readers: None, **reception):
    tray = Tray(places=["green-3"])
    tray.readers.gain_db = gain_db
    tray.readers.lay(place, [CARD], 0)
    vars(tray.readers.chips[place].reception).update(reception)
    spoil(tray.readers)
    cables, settings = ModelCables(tray.readers), Settings("tray", folder / "store.db", gain_db=gain_db)
    doctor = Doctor(settings, TableSetup(tray.layout, tray.default, None), lambda found: None)
    doctor.check_parts(Hardware(cables, lambda: nullcontext(cables.pad)), None)
    return {finding.id: finding for finding in doctor.findings}


@pytest.mark.slow
@pytest.mark.parametrize("place", CHECKS)
@pytest.mark.parametrize("gain_db", GAINS_DB)
def test_each_gain_reaches_the_chip_and_outlasts_its_resets(place, gain_db):
    readers = table(place, gain_db, needs_db=gain_db, noisy_from_db=gain_db + 1)
    assert readings(readers, place) == {Tag(CARD)}

    assert not readers.warnings


@pytest.mark.parametrize("place", CHECKS)
def test_too_little_gain_hears_nothing_and_too_much_never_gives_another_tag(place):
    assert readings(table(place, 33, needs_db=43), place) == {Empty()}
    assert readings(table(place, 48, noisy_from_db=48), place, 3000) == {Tag(CARD), Unreadable()}


def test_a_hub_that_restarts_is_given_the_gain_again():
    readers = table("green-3", 48, needs_db=48)
    readings(readers, "green-3", 500)
    readers.reboot("2", 500)
    assert Tag(CARD) in readings(readers, "green-3", 2000)


@pytest.mark.parametrize(("gain_db", "warnings"), [(33, 0), (43, 1)])
def test_a_hub_with_the_first_firmware_still_reads_and_is_told_once_if_it_misses_the_gain(gain_db, warnings):
    readers = table("green-3", gain_db)
    with_first_firmware(readers.picos["2"])
    assert readings(readers, "green-3") == {Tag(CARD)}
    assert ["`companion flash 2`" in line for line in readers.warnings] == [True] * warnings


@pytest.mark.slow
@pytest.mark.parametrize("place", CHECKS)
def test_the_doctor_suggests_more_gain_for_a_weak_read_and_that_cures_it(bench, tmp_path, place):
    assert "gain_db = 38" in examine(place, 33, tmp_path, needs_db=38)[CHECKS[place]].remedy
    assert examine(place, 38, tmp_path, needs_db=38)[CHECKS[place]].status is Status.OK


@pytest.mark.parametrize("place", CHECKS)
def test_the_doctor_suggests_less_gain_for_noise_at_the_top(bench, tmp_path, place):
    assert "gain_db = 43" in examine(place, 48, tmp_path, noisy_from_db=48)[CHECKS[place]].remedy


def test_the_doctor_asks_for_a_hub_to_be_flashed_that_cannot_take_the_gain(bench, tmp_path):
    found = examine("green-3", 43, tmp_path, lambda readers: with_first_firmware(readers.picos["2"]))
    assert (found["hub.2"].status, found["reader.green-3"].status) == (Status.WARN, Status.OK)
    assert "`companion flash 2`" in found["hub.2"].remedy


@pytest.mark.parametrize(
    "command", ["run --page-port=0", "enrol rare-species", "doctor --json", "calibrate --build=tray"]
)
def test_each_command_gives_the_pad_the_gain_that_is_set(bench, tmp_path, monkeypatch, command):
    gains, transfer = [], bench.chip.transfer

    def until_the_gain_is_written(data):
        if data[0] == 0x26 << 1:
            gains.append(data[1] >> 4)
            raise KeyboardInterrupt
        return transfer(data)

    monkeypatch.setattr(bench.chip, "transfer", until_the_gain_is_written)
    main([*command.split(), "--gain-db=43", f"--store={tmp_path / 'store.db'}"])
    assert gains == [0b110]
