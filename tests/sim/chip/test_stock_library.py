"""The real `mfrc522` package, unaltered, shows its known habits on the model."""

import importlib
import logging
import sys

import pytest

from companion.sim.chip import ModelClock, Rc522Model, TagModel, standins

STICKER = bytes.fromhex("04a1b2c3d4e580")
CARD = bytes.fromhex("deadbeef")


def forget_mfrc522():
    for name in [name for name in sys.modules if name.startswith("mfrc522")]:
        del sys.modules[name]


@pytest.fixture
def chip():
    return Rc522Model(ModelClock())


@pytest.fixture
def mfrc522(chip, monkeypatch):
    for name, module in standins(chip).items():
        monkeypatch.setitem(sys.modules, name, module)
    monkeypatch.setattr(logging.getLogger("mfrc522Logger"), "handlers", [])
    forget_mfrc522()
    yield importlib.import_module("mfrc522")
    forget_mfrc522()


@pytest.fixture
def simple(mfrc522):
    return mfrc522.SimpleMFRC522()


def rest_on(chip, *uids):
    for uid in uids:
        chip.place(TagModel(uid))
    chip.clock.sleep_us(5_000)


def test_the_constructor_turns_the_field_on(chip, mfrc522):
    mfrc522.MFRC522(pin_mode=11, pin_rst=25)
    assert chip.field_on


@pytest.mark.parametrize(("transfer_us", "t_mode"), [(30, 0x00), (40, 0x8D)])
def test_the_constructor_races_its_own_soft_reset(chip, mfrc522, transfer_us, t_mode):
    chip.transfer_us = transfer_us
    reader = mfrc522.MFRC522(pin_mode=11, pin_rst=25)
    assert reader.Read_MFRC522(reader.TModeReg) == t_mode


@pytest.mark.parametrize("uid", ["04a1b2c3d4e580", "04a1b2ffeedd81"])
def test_seven_byte_uids_are_cut_short(chip, simple, uid):
    rest_on(chip, bytes.fromhex(uid))
    assert simple.read_id_no_block() == 0x8804A1B29F


def test_a_resting_tag_reads_hit_miss_hit_miss(chip, simple):
    rest_on(chip, CARD)
    assert [simple.read_id_no_block() for _ in range(4)] == [0xDEADBEEF22, None, 0xDEADBEEF22, None]


def test_an_empty_poll_spins_for_2013_transfers(chip, simple):
    before = chip.transfers
    assert simple.read_id_no_block() is None
    assert chip.transfers - before == 2_013


def test_two_tags_look_like_none(chip, simple):
    rest_on(chip, CARD, STICKER)
    assert simple.read_id_no_block() is None


@pytest.mark.parametrize("stuck_at", [0x00, 0xFF])
def test_no_reader_looks_like_no_tag(chip, simple, stuck_at):
    rest_on(chip, CARD)
    chip.unplugged = stuck_at
    assert simple.read_id_no_block() is None


def test_it_selects_a_card_with_the_chips_crc(chip, simple):
    rest_on(chip, CARD)
    reader = simple.READER
    reader.MFRC522_Request(reader.PICC_REQIDL)
    _, uid = reader.MFRC522_Anticoll()
    assert reader.MFRC522_SelectTag(uid) == 0x08
