"""Run by MicroPython: imports the modules named, then polls a chip that is at the other end of stdin and stdout."""

import sys

from nfchub.rc522 import Rc522
from nfchub.reader import Reader


class PipedBus:
    def read(self, reg):
        print("read", reg)
        return int(sys.stdin.readline())

    def write(self, reg, value):
        print("write", reg, value)


for name in sys.argv[1:]:
    __import__(name)

reader = Reader(Rc522(PipedBus(), lambda duration_us: print("sleep", duration_us)))
for _ in range(3):
    kind, uid = reader.poll()
    print("reading", kind, uid.hex())
