"""The driver on the chip model, through the real mfrc522 package's register calls."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from companion.sim.chip import ModelClock, Rc522Model, TagModel
from nfchub.iso14443a import crc_a
from nfchub.rc522 import Rc522
from nfchub.reader import EMPTY, FAULT, POLLS_PER_RESET, TAG, UNREADABLE, Reader
from tests.bench import Bench

UIDS = [bytes.fromhex(uid) for uid in ("deadbeef", "04a1b2c3d4e580", "04112233445566778899")]
STICKER, TWIN = UIDS[1], bytes.fromhex("04a1b2ffeedd81")  # mfrc522's own calls read these two alike
FIFO_DATA, COM_IRQ = 0x09, 0x04


class Rig:
    """A reader with RST unwired, already polled once, whose traffic a test can meddle with."""

    def __init__(self, monkeypatch, version=0x92):
        bench = Bench(monkeypatch)
        import mfrc522

        self.chip, self.clock = bench.chip, bench.clock
        self.chip.version = version
        self.before_transfer = lambda: None
        self.on_read = lambda reg, value: value
        self._library = mfrc522.MFRC522(pin_mode=11, pin_rst=25)
        self._library.logger.handlers.clear()
        self.poll = Reader(Rc522(self, self.clock.sleep_us)).poll
        assert self.poll() == (EMPTY, b"")

    def read(self, reg):
        self.before_transfer()
        return self.on_read(reg, self._library.Read_MFRC522(reg))

    def write(self, reg, value):
        self.before_transfer()
        self._library.Write_MFRC522(reg, value)

    def read_each(self, regs):
        return bytes(map(self.read, regs))

    def write_many(self, reg, values):
        for value in values:
            self.write(reg, value)

    def lay(self, *uids):
        self.chip.clear()
        for uid in uids:
            self.chip.place(TagModel(uid))

    def cost(self):
        """Transfers and model microseconds for one poll."""
        transfers, start_us = self.chip.transfers, self.clock.now_us
        self.poll()
        return self.chip.transfers - transfers, self.clock.now_us - start_us

    def poll_with(self, mishap, at_transfer):
        due = self.chip.transfers + at_transfer
        self.before_transfer = lambda: self.chip.transfers == due and mishap()
        reading = self.poll()
        self.before_transfer = lambda: None
        return reading


@pytest.fixture
def rig(monkeypatch):
    return Rig(monkeypatch)


def test_the_crc_of_a_halt_frame_is_the_well_known_one():
    assert crc_a(b"\x50\x00") == b"\x57\xcd"


def test_any_uid_reads_whole(rig):
    @given(st.sampled_from([4, 7, 10]).flatmap(lambda size: st.binary(min_size=size, max_size=size)))
    @example(STICKER)
    @example(TWIN)
    @example(b"\x88" * 4)  # looks like a cascade tag, and only the SAK says otherwise
    @example(b"\x88" * 10)
    @example(b"\xff" * 7)
    def check(uid):
        rig.lay(uid)
        assert rig.poll() == (TAG, uid)

    check()


@pytest.mark.parametrize("uid", UIDS, ids=bytes.hex)
def test_a_resting_tag_reads_on_every_poll_and_the_field_is_off_between(rig, uid):
    rig.lay(uid)
    for _ in range(POLLS_PER_RESET + 2):
        assert rig.poll() == (TAG, uid)
        assert not rig.chip.field_on
    rig.lay()
    assert rig.poll() == (EMPTY, b"")


def test_a_tag_that_stays_selected_through_a_short_gap_in_the_field_still_reads(rig):
    tag = TagModel(STICKER)
    rig.chip.place(tag)
    tag.power_down = lambda field: None
    assert rig.poll() == (TAG, STICKER)
    tag.power_up = lambda field, now_us: None
    assert [rig.poll() for _ in range(4)] == [(TAG, STICKER)] * 4


@pytest.mark.parametrize("version", [0x00, 0x12, 0x88, 0xB2, 0xFF])
def test_a_clone_may_report_any_version(monkeypatch, version):
    rig = Rig(monkeypatch, version)
    rig.lay(STICKER)
    assert rig.poll() == (TAG, STICKER)


@pytest.mark.parametrize("other", [TWIN, UIDS[0], UIDS[2]], ids=bytes.hex)
def test_a_second_card_on_the_first_is_unreadable(rig, other):
    rig.lay(STICKER)
    rig.poll()
    rig.lay(STICKER, other)
    assert rig.poll() == (UNREADABLE, b"")


def test_noise_is_unreadable(rig):
    rig.lay(STICKER)
    rig.chip.garble = True
    assert {rig.poll() for _ in range(100)} == {(UNREADABLE, b"")}


@pytest.mark.parametrize("spoiled", range(2, 18))  # every byte after the ATQA: two levels and two SAKs
def test_a_byte_spoiled_without_the_chip_noticing_is_unreadable(rig, spoiled):
    rig.lay(STICKER)
    count = iter(range(100))
    rig.on_read = lambda reg, value: value ^ 0x11 if reg == FIFO_DATA and next(count) == spoiled else value
    assert rig.poll() == (UNREADABLE, b"")


def test_a_level_spoiled_so_that_its_check_byte_still_fits_is_unreadable(rig):
    rig.lay(UIDS[0])
    count = iter(range(100))
    rig.on_read = lambda reg, value: value ^ 0x11 if reg == FIFO_DATA and next(count) in (2, 3) else value
    assert rig.poll() == (UNREADABLE, b"")


def test_a_tag_snatched_away_at_any_moment_is_never_misread(rig):
    readings = set()
    for moment in range(90):
        rig.lay(STICKER)
        readings.add(rig.poll_with(rig.chip.clear, moment))
    assert readings == {(EMPTY, b""), (UNREADABLE, b""), (TAG, STICKER)}


def test_a_brown_out_at_any_moment_is_never_a_lift_or_another_tag(rig):
    rig.lay(STICKER)
    for moment in range(90):
        assert rig.poll_with(rig.chip.brown_out, moment) in {(TAG, STICKER), (FAULT, b"")}
        assert rig.poll() == (TAG, STICKER)


def test_a_brown_out_between_polls_goes_unseen(rig):
    rig.lay(STICKER)
    rig.chip.brown_out()
    assert rig.poll() == (TAG, STICKER)


@pytest.mark.parametrize("stuck_at", [0x00, 0xFF])
def test_unplugging_at_any_moment_is_a_fault_until_replugged(rig, stuck_at):
    rig.lay(STICKER)
    for moment in range(90):
        reading = rig.poll_with(lambda: setattr(rig.chip, "unplugged", stuck_at), moment)
        assert reading in {(TAG, STICKER), (FAULT, b"")}
        rig.chip.unplugged = stuck_at
        assert rig.poll() == (FAULT, b"")
        rig.chip.unplugged = None
        assert rig.poll() == (TAG, STICKER)


def test_a_chip_that_never_finishes_is_a_fault_in_bounded_time(rig):
    rig.on_read = lambda reg, value: 0 if reg == COM_IRQ else value
    start_us = rig.clock.now_us
    assert rig.poll() == (FAULT, b"")
    assert rig.clock.now_us - start_us < 30_000
    assert not rig.chip.field_on


def test_going_deaf_under_a_card_is_not_a_lift(rig):
    rig.lay(STICKER)
    rig.poll()
    rig.chip.deaf = True
    assert rig.poll() == (TAG, STICKER)


def test_going_deaf_while_empty_is_cured_in_time(rig):
    rig.chip.deaf = True
    rig.lay(STICKER)
    assert (TAG, STICKER) in [rig.poll() for _ in range(POLLS_PER_RESET)]


@pytest.mark.parametrize(
    ("uids", "most_transfers", "most_us"),
    [([], 12, 6_000), (UIDS[:1], 51, 9_200), (UIDS[1:2], 88, 12_250), (UIDS[2:], 125, 15_300)],
)
def test_a_poll_stays_within_its_budget_in_model_time(rig, uids, most_transfers, most_us):
    rig.lay(*uids)
    transfers, spent_us = rig.cost()
    assert transfers <= most_transfers
    assert spent_us <= most_us


@pytest.mark.parametrize("remembers", [True, False])
@pytest.mark.parametrize("uid", UIDS, ids=bytes.hex)
def test_a_tag_reads_whether_or_not_the_chip_remembers_start_send(remembers, uid):
    chip = Rc522Model(ModelClock(), remembers_start_send=remembers)
    poll = Reader(Rc522(chip, chip.clock.sleep_us)).poll
    assert poll() == (EMPTY, b"")
    chip.place(TagModel(uid))
    assert [poll(), poll()] == [(TAG, uid)] * 2


def test_a_resting_tag_costs_less_to_read_again_and_its_twin_is_not_taken_for_it(rig):
    rig.lay(STICKER)
    assert rig.cost() > rig.cost()
    for uid in (TWIN, b"\x88" + TWIN[:3], TWIN):  # the second is the whole of the others' first level
        rig.lay(uid)
        assert rig.poll() == (TAG, uid)
