"""The chip through its SPI port. Addresses and bits are spelled out, so a slip in the model's own map shows."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.sim.chip import ModelClock, Rc522Model, TagModel

COMMAND, COM_IRQ, DIV_IRQ, ERROR, STATUS1, STATUS2, FIFO, LEVEL = 0x01, 0x04, 0x05, 0x06, 0x07, 0x08, 0x09, 0x0A
CONTROL, FRAMING, COLL, MODE, TX_MODE, RX_MODE, TX_CONTROL, TX_ASK = 0x0C, 0x0D, 0x0E, 0x11, 0x12, 0x13, 0x14, 0x15
T_MODE, PRESCALER, RELOAD_LOW, COUNTER_LOW, VERSION = 0x2A, 0x2B, 0x2D, 0x2F, 0x37
TX_IRQ, RX_IRQ, IDLE_IRQ, ERR_IRQ, TIMER_IRQ = 0x40, 0x20, 0x10, 0x02, 0x01
COLL_ERR, CRC_ERR, PARITY_ERR = 0x08, 0x04, 0x02
STICKER = "04a1b2c3d4e580"


class Bench:
    """Transfers are free here, so that times can be checked to the microsecond."""

    def __init__(self, seed=0, **kind):
        self.chip = Rc522Model(ModelClock(), transfer_us=0, seed=seed, **kind)
        self.sleep_us = self.chip.clock.sleep_us

    def read(self, address):
        return self.chip.transfer([0x80 | address << 1, 0])[1]

    def write(self, address, *values):
        self.chip.transfer([address << 1, *values])

    def dump(self):
        return [self.read(address) for address in range(64) if address != FIFO]

    def switch_on(self, *uids):
        """With a timeout of 40 ticks of 25 µs."""
        for uid in uids:
            self.chip.place(TagModel(bytes.fromhex(uid)))
        for address, value in {T_MODE: 0x80, PRESCALER: 169, RELOAD_LOW: 39, TX_ASK: 0x40, TX_CONTROL: 0x83}.items():
            self.write(address, value)
        self.sleep_us(5_000)

    def send(self, text, framing=0, command=0x0C):
        for address, value in {COMMAND: 0x00, COM_IRQ: 0x7F, LEVEL: 0x80, FRAMING: framing}.items():
            self.write(address, value)
        self.write(FIFO, *bytes.fromhex(text))
        self.write(COMMAND, command)
        self.write(FRAMING, 0x80 | framing)

    def ask(self, text, framing=0, command=0x0C):
        self.send(text, framing, command)
        self.sleep_us(3_000)
        return bytes(self.read(FIFO) for _ in range(self.read(LEVEL))).hex()

    def request(self):
        return self.ask("26", 7)

    def us_until(self, irq):
        for waited_us in range(20_000):
            if self.read(COM_IRQ) & irq:
                return waited_us
            self.sleep_us(1)
        return None


@pytest.fixture
def bench():
    return Bench()


def test_registers_start_at_their_reset_values(bench):
    expected = {COMMAND: 0x20, 0x02: 0x80, COM_IRQ: 0x14, STATUS1: 0x21, CONTROL: 0x10, MODE: 0x3F, TX_CONTROL: 0x80}
    expected |= {TX_ASK: 0x00, 0x24: 0x26, 0x26: 0x48, T_MODE: 0x00, VERSION: 0x92}
    assert {address: bench.read(address) for address in expected} == expected
    assert not bench.chip.field_on


def test_a_burst_reads_many_registers_and_costs_more_time():
    chip = Rc522Model(ModelClock(), version=0x88)
    assert chip.transfer([0xEE, 0]) == [0, 0x88]
    assert chip.clock.now_us == 30
    assert chip.transfer([0xEE, 0xA2, 0xA8, 0]) == [0, 0x88, 0x3F, 0x80]
    assert (chip.transfers, chip.clock.now_us) == (2, 76)


def test_time_does_not_run_backwards(bench):
    with pytest.raises(ValueError, match="forward"):
        bench.sleep_us(-1)


@pytest.mark.parametrize("address", [ERROR, STATUS1, VERSION, COUNTER_LOW])
def test_a_read_only_register_ignores_writes(bench, address):
    before = bench.read(address)
    bench.write(address, 0x5A)
    assert bench.read(address) == before


def test_the_fifo_holds_64_bytes_until_flushed(bench):
    bench.write(FIFO, *range(65))
    assert (bench.read(LEVEL), bench.read(ERROR)) == (64, 0x10)
    assert bench.chip.transfer([0x92, 0x92, 0x92, 0])[1:] == [0, 1, 2]
    bench.write(LEVEL, 0x80)
    assert (bench.read(LEVEL), bench.read(ERROR)) == (0, 0)


def test_set1_chooses_between_setting_and_clearing_the_marked_irqs(bench):
    bench.write(COM_IRQ, 0x81)
    assert bench.read(COM_IRQ) == 0x15
    bench.write(COM_IRQ, 0x14)
    bench.write(COM_IRQ, 0x00)
    assert bench.read(COM_IRQ) == 0x01


def test_a_soft_reset_loses_writes_until_the_chip_has_started(bench):
    bench.switch_on()
    bench.write(COMMAND, 0x0F)
    bench.sleep_us(37)
    bench.write(TX_CONTROL, 0x83)
    assert bench.read(COMMAND) == 0x30
    bench.sleep_us(1)
    assert bench.dump() == Bench().dump()
    assert not bench.chip.field_on


def test_the_reset_pin_powers_down_and_then_resets(bench):
    bench.switch_on()
    bench.chip.set_reset(True)
    assert bench.chip.field_on
    bench.chip.set_reset(False)
    bench.sleep_us(5_000)
    assert (bench.chip.field_on, bench.read(VERSION)) == (False, 0)
    bench.chip.set_reset(True)
    assert bench.read(VERSION) == 0
    bench.sleep_us(1_038)
    assert bench.dump() == Bench().dump()


def test_soft_power_down_drops_the_field_and_keeps_the_settings(bench):
    bench.switch_on(STICKER)
    bench.write(COMMAND, 0x10)
    assert not bench.chip.field_on
    bench.write(COMMAND, 0x00)
    assert bench.read(COMMAND) == 0x10
    bench.sleep_us(5_000)
    assert bench.request() == "4400"


@pytest.mark.parametrize(("mode", "crc"), [(0x3D, 0xBF05), (0x3C, 0x2189), (0x3F, 0x6F91)])
def test_calc_crc_starts_from_the_chosen_preset(bench, mode, crc):
    bench.write(MODE, mode)
    bench.write(FIFO, *b"1234")
    bench.write(COMMAND, 0x03)
    bench.write(FIFO, *b"56789")
    assert (bench.read(DIV_IRQ), bench.read(0x21) << 8 | bench.read(0x22)) == (0x04, crc)


def test_the_timer_runs_from_the_end_of_sending(bench):
    bench.switch_on()
    bench.send("26", 7)
    assert bench.us_until(TX_IRQ) == 85
    assert bench.us_until(TIMER_IRQ) == 1_000
    assert not bench.read(COM_IRQ) & (RX_IRQ | IDLE_IRQ | ERR_IRQ)


def test_the_stock_timer_settings_give_15_5_ms(bench):
    for address, value in {T_MODE: 0x8D, PRESCALER: 0x3E, RELOAD_LOW: 30, CONTROL: 0x40}.items():
        bench.write(address, value)
    assert bench.us_until(TIMER_IRQ) == 15_503


def test_the_timer_can_restart_itself_and_be_stopped(bench):
    for address, value in {T_MODE: 0x10, PRESCALER: 169, RELOAD_LOW: 39, CONTROL: 0x40}.items():
        bench.write(address, value)
    bench.sleep_us(3_260)
    bench.write(CONTROL, 0x80)
    bench.sleep_us(500)
    assert (bench.read(COM_IRQ) & TIMER_IRQ, bench.read(COUNTER_LOW)) == (TIMER_IRQ, 29)


def test_without_t_auto_there_is_no_timeout(bench):
    bench.switch_on()
    bench.write(T_MODE, 0x00)
    assert bench.request() == ""
    assert not bench.read(COM_IRQ) & TIMER_IRQ


def test_an_answer_takes_air_time_and_stops_the_timer(bench):
    bench.switch_on(STICKER)
    bench.send("26", 7)
    assert bench.us_until(RX_IRQ) == 85 + 92 + 189
    bench.sleep_us(5_000)
    assert not bench.read(COM_IRQ) & (TIMER_IRQ | IDLE_IRQ)
    assert bench.read(COMMAND) == 0x0C


def test_too_short_a_timeout_fires_before_the_answer(bench):
    bench.switch_on(STICKER)
    bench.write(RELOAD_LOW, 3)
    assert bench.request() == "4400"
    assert bench.read(COM_IRQ) & TIMER_IRQ


def test_idle_cancels_a_frame_still_being_sent(bench):
    bench.switch_on(STICKER)
    bench.send("26", 7)
    assert bench.request() == "4400"


def test_transmit_ends_by_itself_and_hears_nothing(bench):
    bench.switch_on(STICKER)
    bench.write(FRAMING, 7)
    assert bench.ask("26", 7, command=0x04) == ""
    assert (bench.read(COM_IRQ) & IDLE_IRQ, bench.read(COMMAND)) == (IDLE_IRQ, 0)
    assert bench.ask("9320") == "8804a1b29f"


def test_sending_waits_for_a_field(bench):
    bench.switch_on()
    bench.write(TX_CONTROL, 0x80)
    bench.send("26", 7)
    bench.sleep_us(3_000)
    assert (bench.read(COM_IRQ) & (TX_IRQ | TIMER_IRQ), bench.read(STATUS2)) == (0, 2)
    bench.write(TX_CONTROL, 0x83)
    assert bench.us_until(TX_IRQ) == 85


@pytest.mark.parametrize(
    ("address", "value"), [(TX_ASK, 0x00), (TX_MODE, 0x10), (TX_MODE, 0x80), (RX_MODE, 0x10), (TX_CONTROL, 0x03)]
)
def test_a_wrong_setting_looks_like_an_empty_field(bench, address, value):
    bench.switch_on(STICKER)
    bench.write(address, value)
    assert bench.request() == ""
    assert bench.read(COM_IRQ) & TIMER_IRQ


def test_rcv_off_hears_nothing(bench):
    bench.switch_on(STICKER)
    assert bench.ask("26", 7, command=0x2C) == ""


def test_the_chip_adds_checks_and_strips_crcs(bench):
    bench.switch_on(STICKER)
    bench.write(RX_MODE, 0x80)
    assert (bench.request(), bench.read(ERROR)) == ("4400", CRC_ERR)
    bench.write(TX_MODE, 0x80)
    assert (bench.ask("9370 8804a1b29f"), bench.read(ERROR)) == ("04", 0)


@pytest.mark.parametrize(("waited_us", "answer"), [(4_999, ""), (5_000, "4400")])
def test_a_tag_entering_the_field_needs_5_ms(bench, waited_us, answer):
    bench.switch_on()
    bench.chip.place(TagModel(bytes.fromhex(STICKER)))
    bench.sleep_us(waited_us)
    assert bench.request() == answer


@pytest.mark.parametrize(("waited_us", "answer"), [(4_999, ""), (5_000, "4400")])
def test_losing_the_field_resets_a_tag(bench, waited_us, answer):
    bench.switch_on(STICKER)
    bench.request()
    bench.write(TX_CONTROL, 0x80)
    bench.write(TX_CONTROL, 0x83)
    bench.sleep_us(waited_us)
    assert bench.request() == answer


def test_a_tag_moves_from_one_reader_to_another(bench):
    tag, other = TagModel(bytes.fromhex(STICKER)), Bench()
    for each in (bench, other):
        each.chip.place(tag)
        each.switch_on()
    bench.chip.remove(tag)
    assert (bench.request(), other.request()) == ("", "4400")


def test_tags_come_and_go_from_another_thread(bench):
    def shuffle():
        for _ in range(500):
            bench.chip.place(TagModel(bytes.fromhex(STICKER)))
            bench.chip.clear()

    bench.switch_on()
    with ThreadPoolExecutor(1) as pool:
        shuffling = pool.submit(shuffle)
        assert {bench.request() for _ in range(200)} <= {"", "4400"}
        shuffling.result()
    assert bench.request() == ""


def test_two_stickers_agree_until_their_uids_differ(bench):
    bench.switch_on(STICKER, "04a1b2ffeedd81")
    assert (bench.request(), bench.ask("9320"), bench.ask("9370 8804a1b29f ae4b")) == ("4400", "8804a1b29f", "04da17")
    assert (bench.read(ERROR), bench.read(COLL)) == (0, 0xA0)
    bench.ask("9520")
    assert (bench.read(ERROR), bench.read(COLL)) == (COLL_ERR | PARITY_ERR, 0x83)
    assert bench.read(COM_IRQ) & ERR_IRQ


@pytest.mark.parametrize(("other", "position"), [("01000000", 1), ("80000000", 8), ("00000080", 0)])
def test_coll_pos_counts_from_one_and_writes_32_as_zero(bench, other, position):
    bench.switch_on("00000000", other)
    bench.request()
    bench.ask("9320")
    assert bench.read(COLL) & 0x3F == position


def test_bitwise_anticollision_singles_out_a_tag(bench):
    bench.switch_on("11223344", "15aabbcc")
    bench.write(COLL, 0x00)
    bench.request()
    assert (bench.ask("9320"), bench.read(ERROR), bench.read(COLL)) == ("0500000000", COLL_ERR, 3)
    assert (bench.ask("9323 05", 0x33), bench.read(ERROR), bench.read(CONTROL) & 7) == ("10aabbccc8", 0, 0)


def test_rx_last_bits_counts_the_bits_of_a_part_byte(bench):
    bench.switch_on("15aabbcc")
    bench.request()
    bench.ask("9323 05", 0x03)
    assert bench.read(CONTROL) & 7 == 5


@pytest.mark.parametrize("stuck_at", [0x00, 0xFF])
def test_an_unplugged_reader_sticks_and_comes_back_reset(bench, stuck_at):
    bench.switch_on()
    bench.chip.unplugged = stuck_at
    bench.write(TX_CONTROL, 0x83)
    assert (set(bench.dump()), bench.chip.field_on) == ({stuck_at}, False)
    bench.chip.unplugged = None
    assert bench.dump() == Bench().dump()


def test_miso_sticks_only_high_or_low(bench):
    with pytest.raises(ValueError, match="0x00, 0xFF"):
        bench.chip.unplugged = True


def test_a_brown_out_forgets_the_settings(bench):
    bench.switch_on()
    bench.chip.brown_out()
    assert (bench.dump(), bench.chip.field_on) == (Bench().dump(), False)


@pytest.mark.parametrize("hard", [False, True])
def test_a_deaf_reader_looks_empty_until_it_is_reset(bench, hard):
    empty = Bench()
    empty.switch_on()
    bench.switch_on(STICKER)
    bench.chip.deaf = True
    assert (bench.request(), bench.dump()) == (empty.request(), empty.dump())
    if hard:
        bench.chip.set_reset(False)
        bench.chip.set_reset(True)
    else:
        bench.write(COMMAND, 0x0F)
    bench.sleep_us(2_000)
    bench.switch_on()
    assert (bench.chip.deaf, bench.request()) == (False, "4400")


def garbled_uid(seed):
    bench = Bench(seed)
    bench.switch_on(STICKER)
    bench.chip.garble = True
    bench.request()
    answer = bench.ask("9320")
    assert bench.read(COM_IRQ) & (RX_IRQ | TIMER_IRQ) == RX_IRQ
    return answer, bench.read(CONTROL) & 7, bench.read(ERROR)


def test_garbling_is_seeded_varied_and_never_silent():
    results = [garbled_uid(seed) for seed in range(60)]
    assert results == [garbled_uid(seed) for seed in range(60)]
    assert ("8804a1b29f", 0) not in [result[:2] for result in results]
    whole_and_error = {(len(answer) == 10 and last_bits == 0, error) for answer, last_bits, error in results}
    assert whole_and_error == {(True, PARITY_ERR), (True, 0), (False, 0)}


@pytest.mark.parametrize(("remembers", "framing", "level"), [(True, 0x87, 0), (False, 0x07, 1)])
def test_a_chip_that_remembers_start_send_sends_as_soon_as_transceive_starts(remembers, framing, level):
    bench = Bench(remembers_start_send=remembers)
    bench.switch_on()
    bench.request()
    assert bench.read(FRAMING) == framing
    for address, value in ((COMMAND, 0x00), (FIFO, 0x26), (COMMAND, 0x0C)):
        bench.write(address, value)
    assert bench.read(LEVEL) == level
