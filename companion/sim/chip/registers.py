"""The MFRC522's register map, under the data sheet's names.

The names are plain numbers and no enums, which are slow to look up on every transfer.
"""


class Reg:
    COMMAND = 0x01
    COM_IEN = 0x02
    DIV_IEN = 0x03
    COM_IRQ = 0x04
    DIV_IRQ = 0x05
    ERROR = 0x06
    STATUS1 = 0x07
    STATUS2 = 0x08
    FIFO_DATA = 0x09
    FIFO_LEVEL = 0x0A
    WATER_LEVEL = 0x0B
    CONTROL = 0x0C
    BIT_FRAMING = 0x0D
    COLL = 0x0E
    MODE = 0x11
    TX_MODE = 0x12
    RX_MODE = 0x13
    TX_CONTROL = 0x14
    TX_ASK = 0x15
    TX_SEL = 0x16
    RX_SEL = 0x17
    RX_THRESHOLD = 0x18
    DEMOD = 0x19
    MF_TX = 0x1C
    MF_RX = 0x1D
    SERIAL_SPEED = 0x1F
    CRC_RESULT_HIGH = 0x21
    CRC_RESULT_LOW = 0x22
    MOD_WIDTH = 0x24
    RF_CFG = 0x26
    GS_N = 0x27
    CW_GS_P = 0x28
    MOD_GS_P = 0x29
    T_MODE = 0x2A
    T_PRESCALER = 0x2B
    T_RELOAD_HIGH = 0x2C
    T_RELOAD_LOW = 0x2D
    T_COUNTER_HIGH = 0x2E
    T_COUNTER_LOW = 0x2F
    TEST_PIN_EN = 0x33
    AUTO_TEST = 0x36
    VERSION = 0x37


class Command:
    IDLE = 0x0
    CALC_CRC = 0x3
    TRANSMIT = 0x4
    NO_CHANGE = 0x7
    RECEIVE = 0x8
    TRANSCEIVE = 0xC
    MF_AUTHENT = 0xE
    SOFT_RESET = 0xF


# CommandReg
RCV_OFF, POWER_DOWN, COMMAND_BITS = 0x20, 0x10, 0x0F
# ComIrqReg and DivIrqReg
SET_MARKED = 0x80
TX_IRQ, RX_IRQ, IDLE_IRQ, HI_ALERT_IRQ, LO_ALERT_IRQ, ERR_IRQ, TIMER_IRQ = 0x40, 0x20, 0x10, 0x08, 0x04, 0x02, 0x01
COM_IRQ_BITS, DIV_IRQ_BITS, CRC_IRQ = 0x7F, 0x14, 0x04
# ErrorReg
WR_ERR, BUFFER_OVFL, COLL_ERR, CRC_ERR, PARITY_ERR, PROTOCOL_ERR = 0x80, 0x10, 0x08, 0x04, 0x02, 0x01
# Status1Reg
CRC_OK, CRC_READY, IRQ, T_RUNNING, HI_ALERT, LO_ALERT = 0x40, 0x20, 0x10, 0x08, 0x02, 0x01
# FIFOLevelReg
FLUSH_BUFFER = 0x80
# ControlReg and BitFramingReg
T_STOP_NOW, T_START_NOW, START_SEND, RX_ALIGN, LAST_BITS = 0x80, 0x40, 0x80, 0x70, 0x07
# CollReg
VALUES_AFTER_COLL, COLL_POS_NOT_VALID = 0x80, 0x20
# ModeReg
TX_WAIT_RF, CRC_PRESET = 0x20, 0x03
# TxModeReg, RxModeReg and MfRxReg
CRC_EN, SPEED, INV_MOD, PARITY_DISABLE = 0x80, 0x70, 0x08, 0x10
# TxControlReg and TxASKReg
INV_TX2_RF_ON, INV_TX1_RF_ON, TX_RF_EN, FORCE_100_ASK = 0x80, 0x40, 0x03, 0x40
# RFCfgReg: the receiver's gain, by the value of bits 6 to 4
RX_GAINS_DB = (18, 23, 18, 23, 33, 38, 43, 48)
# TModeReg and DemodReg
T_AUTO, T_AUTO_RESTART, T_PRESCALER_HIGH, T_PRESCAL_EVEN = 0x80, 0x10, 0x0F, 0x10

REGISTER_COUNT = 64

# Every other register resets to zero.
RESET_VALUES: dict[int, int] = {
    Reg.COMMAND: 0x20,
    Reg.COM_IEN: 0x80,
    Reg.COM_IRQ: 0x14,
    Reg.WATER_LEVEL: 0x08,
    Reg.CONTROL: 0x10,
    Reg.COLL: 0xA0,
    Reg.MODE: 0x3F,
    Reg.TX_CONTROL: 0x80,
    Reg.TX_SEL: 0x10,
    Reg.RX_SEL: 0x84,
    Reg.RX_THRESHOLD: 0x84,
    Reg.DEMOD: 0x4D,
    Reg.MF_TX: 0x62,
    Reg.SERIAL_SPEED: 0xEB,
    Reg.CRC_RESULT_HIGH: 0xFF,
    Reg.CRC_RESULT_LOW: 0xFF,
    Reg.MOD_WIDTH: 0x26,
    Reg.RF_CFG: 0x48,
    Reg.GS_N: 0x88,
    Reg.CW_GS_P: 0x20,
    Reg.MOD_GS_P: 0x20,
    Reg.TEST_PIN_EN: 0x80,
    Reg.AUTO_TEST: 0x40,
}
AFTER_RESET = bytes(RESET_VALUES.get(address, 0) for address in range(REGISTER_COUNT))

# The bits that keep what the host writes. Every other register keeps all eight.
WRITABLE_BITS: dict[int, int] = {
    Reg.ERROR: 0x00,
    Reg.STATUS2: 0xC0,
    Reg.WATER_LEVEL: 0x3F,
    Reg.BIT_FRAMING: 0xF7,
    Reg.COLL: VALUES_AFTER_COLL,
    Reg.CRC_RESULT_HIGH: 0x00,
    Reg.CRC_RESULT_LOW: 0x00,
}


class Registers(bytearray):
    """The stored bits, shared by the parts of the chip."""

    def __init__(self) -> None:
        super().__init__(AFTER_RESET)

    @property
    def command(self) -> int:
        return self[Reg.COMMAND] & COMMAND_BITS

    @property
    def gain_db(self) -> int:
        return RX_GAINS_DB[self[Reg.RF_CFG] >> 4 & 0x07]

    def store(self, address: int, value: int, mask: int) -> None:
        self[address] = self[address] & ~mask | value & mask

    def flag_errors(self, errors: int) -> None:
        if errors:
            self[Reg.ERROR] |= errors
            self[Reg.COM_IRQ] |= ERR_IRQ

    def end_command(self) -> None:
        """End the command and raise IdleIRq, which only a command that ends by itself does."""
        self.store(Reg.COMMAND, Command.IDLE, COMMAND_BITS)
        self[Reg.COM_IRQ] |= IDLE_IRQ
