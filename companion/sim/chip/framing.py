"""Between the FIFO and the air: CRCs, part bytes, and what the registers say about an answer."""

from companion.sim.chip import registers as r
from companion.sim.chip.frames import Frame, Signal, has_good_crc, with_crc
from companion.sim.chip.registers import Reg, Registers

LAST_COLL_POS = 32  # which CollReg writes as 0


def encode(data: bytes, registers: Registers) -> Frame:
    """Assumed: a CRC follows even a part byte, so REQA with TxCRCEn left on reaches no tag."""
    if not data:
        return Frame(0, 0)
    if registers[Reg.TX_MODE] & r.CRC_EN:
        return with_crc(data)
    last_bits = registers[Reg.BIT_FRAMING] & r.LAST_BITS or 8
    return Frame.of(data).first(8 * (len(data) - 1) + last_bits)


def decode(signal: Signal, registers: Registers) -> bytes:
    """The bytes for the FIFO. Also sets ErrorReg, CollReg and RxLastBits."""
    align_bits = (registers[Reg.BIT_FRAMING] & r.RX_ALIGN) >> 4
    frame = _settle_collision(signal, align_bits, registers)
    frame = Frame(frame.value << align_bits, frame.bits + align_bits)
    if signal.parity_wrong:
        registers.flag_errors(r.PARITY_ERR)
    registers.store(Reg.CONTROL, frame.bits % 8, r.LAST_BITS)
    return _strip_crc(frame, registers) if registers[Reg.RX_MODE] & r.CRC_EN else frame.data


def _settle_collision(signal: Signal, align_bits: int, registers: Registers) -> Frame:
    if signal.collision_bit is None:
        return signal.frame
    registers.flag_errors(r.COLL_ERR)
    # Assumed from the MFRC631: the count includes RxAlign, but not the whole bytes that the reader sent.
    position = align_bits + signal.collision_bit + 1
    if position <= LAST_COLL_POS:
        registers.store(Reg.COLL, position % LAST_COLL_POS, ~r.VALUES_AFTER_COLL)
    if not registers[Reg.COLL] & r.VALUES_AFTER_COLL:
        return Frame(signal.frame.first(signal.collision_bit + 1).value, signal.frame.bits)
    # Assumed: a receiver that keeps the bits after a collision also checks their parity.
    if signal.parity_collided:
        registers.flag_errors(r.PARITY_ERR)
    return signal.frame


def _strip_crc(frame: Frame, registers: Registers) -> bytes:
    if has_good_crc(frame):
        return frame.data[:-2]
    registers.flag_errors(r.CRC_ERR)
    return frame.data
