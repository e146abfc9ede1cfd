"""Plug-in readers as the pad. pcscd is tried in a whole game, in tests/web/test_panel.py."""

import os
from contextlib import closing
from types import SimpleNamespace

import pytest
from serial.tools import list_ports

from companion.config.settings import Settings
from companion.contract.inputs import Empty, Fault, Tag, Unreadable
from companion.contract.uids import matching
from companion.devices import diagnosis
from companion.devices.plug_in import pad as plug_in
from companion.devices.plug_in import pn532
from companion.devices.plug_in.pad import open_reader
from companion.sim.virtual_table import uid_of
from tests.harness import rig_in
from tests.plug_ins import Pn532, Typist, until

STICKER, FOB = "04a1b2c3d45e80", "1a2b3c4d"


@pytest.fixture(autouse=True)
def usb(tmp_path, monkeypatch):
    """The serial ports, on a laptop that has no others and no keyboard."""
    ports = []
    monkeypatch.setattr(list_ports, "comports", lambda: ports)
    monkeypatch.setattr(diagnosis, "ROOT", tmp_path)
    monkeypatch.setattr(plug_in, "SEARCH_EVERY_S", 0.02)
    monkeypatch.setattr(pn532, "FIRST_ANSWER_S", 0.2)
    return ports


@pytest.fixture
def chip(tmp_path):
    with closing(Pn532(tmp_path / "ttyUSB0")) as chip:
        yield chip


def adapter(chip, product="USB Serial"):
    return SimpleNamespace(device=str(chip.port), vid=0x1A86, pid=0x7523, product=product)


def next_tag(pad):
    return until(lambda: (reading := pad.poll()) not in (Empty(), Fault()) and reading)


def ids(messages):
    return [each.id.removeprefix("readers.") for each in messages]


@pytest.mark.parametrize("uid", [STICKER, FOB])
def test_a_pn532_reads_a_resting_tag_at_every_poll(chip, uid):
    chip.uid = uid
    with closing(pn532.read(str(chip.port))) as readings:
        assert [next(readings) for _ in range(4)] == [Tag(uid)] * 4
        chip.uid = None
        assert next(readings) == Empty()


def test_auto_writes_to_no_port_that_it_does_not_recognise_and_reads_no_real_keyboard(usb, chip, tmp_path):
    usb.append(adapter(chip))
    with closing(Typist(tmp_path, "Logitech USB Keyboard")) as keyboard, open_reader(Settings()) as pad:
        keyboard.type("0012345678\n")
        assert {pad.poll() for _ in range(8)} == {Fault()}
        assert (chip.heard, keyboard.has_unread_keys(), ids(pad.status().troubles)[0]) == (b"", True, "none")
        assert [name for _, name in pad.status().unknown] == ["USB Serial", "Logitech USB Keyboard"]


@pytest.mark.parametrize("how", ["its name", "its kind", "its port"])
def test_a_pn532_is_known_by(usb, chip, how):
    usb.append(adapter(chip, "PN532 NFC" if how == "its name" else "USB Serial"))
    settings = {"its kind": Settings(reader="pn532"), "its port": Settings(reader_port=str(chip.port))}
    chip.uid = STICKER
    with open_reader(settings.get(how, Settings())) as pad:
        assert next_tag(pad) == Tag(STICKER)


def test_a_pn532_that_is_unplugged_or_stops_answering_is_a_fault_until_it_is_back(chip):
    with open_reader(Settings(reader="pn532", reader_port=str(chip.port))) as pad:
        assert pad.poll() == Empty()
        chip.close()
        until(lambda: pad.poll() == Fault() and ids(pad.status().troubles) == ["none"])
        chip.is_hung = True
        chip.plug_in()
        until(lambda: pad.poll() == Fault() and ids(pad.status().troubles) == ["silent"])
        chip.is_hung, chip.uid = False, FOB
        assert (next_tag(pad), pad.status().troubles) == (Tag(FOB), ())


@pytest.mark.parametrize(
    ("uid", "typed", "keys"),
    [
        (FOB, "0439041101\n", Typist.ROW),  # decimal
        (FOB, "1295788826\n", Typist.KEYPAD),  # and backwards
        (FOB, "439041101\t", Typist.ROW),
        (FOB, "1A2B3C4D\n", Typist.ROW),
        (FOB, "4d3c2b1a", Typist.ROW),
        ("01234567", "19088743\n", Typist.ROW),  # decimal, with no zeros in front
        (STICKER, "04A1B2C3D45E80\n", Typist.ROW),
        (STICKER, "805ED4C3B2A104\n", Typist.ROW),
        (STICKER, f"{0x04A1B2C3D45E80:017}\n", Typist.ROW),
        (STICKER, f"{0x805ED4C3B2A104:020}\n", Typist.ROW),
        (STICKER, f"{0xC3B2A104:010}\n", Typist.ROW),  # only four bytes
        (STICKER, "C3D45E80\n", Typist.ROW),
        (STICKER, "8804A1B2\n", Typist.ROW),
    ],
)
def test_a_typed_number_in_each_form_is_matched_with_the_tag_both_ways(tmp_path, uid, typed, keys):
    with closing(Typist(tmp_path)) as reader, open_reader(Settings(reader="keyboard")) as pad:
        reader.type(typed, keys)
        number = next_tag(pad).uid
    assert (matching(number, ["04a1b3c3d45e81", uid, "1a2b3c4e"]), matching(uid, [number])) == ([uid], [number])


def test_quick_taps_all_arrive_in_order_and_then_the_pad_is_empty(tmp_path):
    with closing(Typist(tmp_path)) as reader, open_reader(Settings()) as pad:
        reader.type("11223344\n55667708\n08776655\n12\n")
        assert [next_tag(pad).uid for _ in range(3)] == ["11223344", "55667708", "55667708"]
        until(lambda: pad.poll() == Empty())


def test_two_readers_both_work_and_a_125_khz_one_is_named(tmp_path, chip):
    with closing(Typist(tmp_path, "EM4100 RFID 125KHz")), open_reader(Settings(reader_port=str(chip.port))) as pad:
        assert ids(pad.status().advice) == ["low-frequency", "several"]
        with closing(Typist(tmp_path, number=1)) as later:
            later.type("11223344\n")
            assert next_tag(pad) == Tag("11223344")


def test_cards_on_two_readers_at_once_are_unreadable(usb, chip, tmp_path):
    with closing(Pn532(tmp_path / "ttyUSB1")) as other:
        usb += [adapter(chip, "PN532 A"), adapter(other, "PN532 B")]
        chip.uid, other.uid = STICKER, FOB
        with open_reader(Settings()) as pad:
            assert until(lambda: pad.poll() == Unreadable())
    assert not os.path.lexists(other.port)


def test_a_card_is_known_by_part_of_its_number_unless_another_shares_that(tmp_path):
    def tap(number):
        rig.table.readers.lay("pad", [number], rig.table.now_ms)
        rig.table.wait(500)
        rig.table.readers.lay("pad", [], rig.table.now_ms)
        shown = rig.text[0]
        rig.table.wait(5000)
        return shown

    with rig_in(tmp_path) as rig:
        assert tap(bytes.fromhex(uid_of("male-5"))[3::-1].hex()).startswith("Blue whale")
        assert tap(uid_of("male-5")[:8] + "000000") == "Unknown card"  # another sticker of the batch
    with rig_in(tmp_path / "batch", tagged=False) as rig:
        rig.press("ok")
        tap("04a1b2c3000001")
        tap("04a1b2c3000002")
        asked = rig.text
        assert tap("04a1b2c3") == "Which card is it?"
        rig.table.wait(9000)
        assert rig.text == asked


def test_a_typed_tag_stays_on_the_pad_while_a_question_needs_it_there(tmp_path):
    with closing(Typist(tmp_path)) as reader, open_reader(Settings()) as pad:
        reader.type("11223344\n")
        next_tag(pad)
        pad.wants_it_held = True
        assert {pad.poll() for _ in range(16)} == {Tag("11223344")}
        pad.wants_it_held = False
        assert pad.poll() == Empty()
