"""Plug-in readers for tests: a PN532 on a pty, a reader that types, and the real pcscd with a virtual reader."""

import os
import pty
import shutil
import socket
import struct
import subprocess
import sys
import time
import tty
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from select import select
from threading import Event, Thread

import pytest

PATIENCE_S = 20


def until(find, what="it"):
    end_s = time.monotonic() + PATIENCE_S
    while not (found := find()):
        assert time.monotonic() < end_s, f"still waiting for {what}"
        time.sleep(0.005)
    return found


class Pn532:
    """The chip on its serial port, from NXP's user manual UM0701-02. `port` is a link, which unplugging removes.

    It sleeps until it is woken, and then takes only SAMConfiguration. It looks for a tag for ever unless retries are
    limited, and a tag that it has selected stays silent at the next poll unless the field has been off.
    """

    ACK = bytes.fromhex("0000ff00ff00")

    def __init__(self, port):
        self.port, self.uid, self.is_hung = Path(port), None, False
        self.heard, self.polls, self.reported_s = b"", 0, None
        self.plug_in()

    def plug_in(self):
        self._master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        self.port.symlink_to(os.ttyname(self._slave))
        self._is_awake = self._is_configured = self._gives_up = self._is_selected = False
        self._gone = Event()
        self._thread = Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        if not self._gone.is_set():
            self._gone.set()
            self._thread.join()
            self.port.unlink()
            os.close(self._master)
            os.close(self._slave)

    def tap(self, uid, away_s=0.35):
        """Hold a tag for three polls, and then keep it away."""
        self.reported_s, self.uid, polls = None, uid, self.polls + 3
        until(lambda: self.polls >= polls, "polls")
        self.uid = None
        time.sleep(away_s)

    def _serve(self):
        pending = b""
        while not self._gone.is_set():
            if select([self._master], [], [], 0.02)[0]:
                data = os.read(self._master, 1000)
                self.heard, self._is_awake = self.heard[-100:] + data, self._is_awake or b"\x55" in data
                pending += data
            while (start := pending.find(b"\0\xff")) >= 0 and len(frame := pending[start + 2 :]) >= 2:
                if len(frame) < (frame[0] and frame[0] + 3):
                    break
                body, pending = frame[2 : frame[0] + 3], frame[frame[0] + 2 :]
                if frame[0] and (frame[0] + frame[1]) % 256 == sum(body) % 256 == 0 and body[0] == 0xD4:
                    self._command(body[1], body[2:-1])

    def _command(self, code, data):
        self._is_configured |= self._is_awake and code == 0x14
        if self.is_hung or not self._is_configured:
            return
        os.write(self._master, self.ACK)
        answer = b""
        if code == 0x32 and data[0] == 1:
            self._is_selected &= bool(data[1] & 1)
        elif code == 0x32 and data[0] == 5:
            self._gives_up = data[3] != 0xFF
        elif code == 0x4A:
            uid = bytes.fromhex(self.uid or "") * (not self._is_selected)
            self._is_selected, self.polls = bool(uid), self.polls + 1
            if not (uid or self._gives_up):
                return
            answer = bytes([1, 1, 0, 0x44, 0, len(uid)]) + uid if uid else b"\0"
            self.reported_s = self.reported_s or (time.monotonic() if uid else None)
        body = bytes([0xD5, code + 1]) + answer
        os.write(self._master, bytes([0, 0, 255, len(body), -len(body) % 256, *body, -sum(body) % 256, 0]))


class Typist:
    """A USB keyboard under `root`, as /sys and /dev show one. Its device is a pipe."""

    ROW = dict(zip("1234567890abcdef\n\t", [*range(2, 12), 30, 48, 46, 32, 18, 33, 28, 15], strict=True))  # noqa: RUF012
    KEYPAD = dict(zip("7894561230\n", [71, 72, 73, 75, 76, 77, 79, 80, 81, 82, 96], strict=True))  # noqa: RUF012
    LEFT_SHIFT = 42

    def __init__(self, root, name="Sycreader RFID Technology Co., Ltd SYC ID&IC USB Reader", number=0):
        self._entry, self.port = root / f"sys/class/input/event{number}", root / f"dev/input/event{number}"
        self.port.parent.mkdir(parents=True, exist_ok=True)
        os.mkfifo(self.port)
        self._pipe, self.reported_s = os.open(self.port, os.O_RDWR), None
        for file, text in {"name": name, "id/bustype": "0003", "capabilities/key": "1 fffffffffffffffe"}.items():
            (self._entry / "device" / file).parent.mkdir(parents=True, exist_ok=True)
            (self._entry / "device" / file).write_text(text + "\n")

    def type(self, text, keys=ROW):
        """Send each key as the kernel does: its scan code, its press and a report, and the same for its release."""
        for letter in text:
            codes = [*[self.LEFT_SHIFT] * letter.isupper(), keys[letter.lower()]]
            for code, value in [*((code, 1) for code in codes), *((code, 0) for code in reversed(codes))]:
                events = (4, 4, 0x70000 + code), (1, code, value), (0, 0, 0)
                os.write(self._pipe, b"".join(struct.pack("llHHi", 0, 0, *event) for event in events))
        self.reported_s = time.monotonic()

    def has_unread_keys(self):
        return bool(select([self._pipe], [], [], 0)[0])

    def close(self):
        shutil.rmtree(self._entry)
        self.port.unlink()
        os.close(self._pipe)


class Pcscd:
    """The real pcscd, with vsmartcard's reader, on which a card lies for as long as it is connected over TCP.

    It has a network of its own, and its socket is in `folder`. A client must be started with `environ`.
    """

    DRIVER = Path("/usr/lib/pcsc/drivers/serial/libifdvpcd.so")
    ULTRALIGHT = bytes.fromhex("3b8f8001804f0ca0000003060300030000000068")
    BANK_CARD = bytes.fromhex("3b6500002063cb6800")
    PORT = 0x8C7B
    # It hands out sockets of that network, for the cards, and then becomes pcscd.
    INSIDE = """import os, socket, sys
sockets = [socket.socket() for _ in range(200)]
socket.send_fds(socket.socket(fileno=0), [b"!"], [each.fileno() for each in sockets])
os.execv("/usr/sbin/pcscd", ["pcscd", "--foreground", "--config", sys.argv[1] + "/readers"])"""

    def __init__(self, folder):
        if not (Path("/usr/sbin/pcscd").exists() and self.DRIVER.exists() and find_spec("smartcard")):
            pytest.skip("needs apt install pcscd vsmartcard-vpcd swig libpcsclite-dev, and the pcsc extra")
        self._folder, self._process, self._sockets, self._card = folder, None, [], None
        self.environ = {"PCSCLITE_CSOCK_NAME": str(folder / "run/pcscd/pcscd.comm")}
        self.commands, self.reported_s, self.answering = [], None, Event()
        self.answering.set()
        for name in ("run", "readers"):
            (folder / name).mkdir(parents=True)
        self.start()

    def start(self, with_reader=True):
        """Start it afresh. It finds a reader of this kind only then, so this also plugs and unplugs one."""
        self.close()
        lines = f'FRIENDLYNAME "Virtual PCD"\nDEVICENAME /dev/null:{self.PORT:#x}\nLIBPATH {self.DRIVER}\n'
        (self._folder / "readers/vpcd").write_text(lines * with_reader)
        script = 'ip link set lo up && mount --bind "$0/run" /run && exec "$@" "$0"'
        command = ["unshare", "--map-root-user", "--mount", "--net", "sh", "-c", script, self._folder]
        ours, its = socket.socketpair()
        with ours:
            with its:
                command += [sys.executable, "-c", self.INSIDE]
                self._process = subprocess.Popen(command, stdin=its, stdout=subprocess.DEVNULL)
            self._sockets = [socket.socket(fileno=each) for each in socket.recv_fds(ours, 1, 200)[1]]
        until(Path(self.environ["PCSCLITE_CSOCK_NAME"]).exists, "pcscd")

    def close(self):
        self.lift()
        if self._process:
            self._process.kill()
            self._process.wait()
            shutil.rmtree(self._folder / "run/pcscd", ignore_errors=True)
        while self._sockets:
            self._sockets.pop().close()

    def lay(self, uid, atr=ULTRALIGHT):
        self._card, self.reported_s = self._sockets.pop(), None
        until(lambda: self._card.connect_ex(("127.0.0.1", self.PORT)) == 0, "the reader")
        Thread(target=self._be_a_card, args=[self._card, uid, atr], daemon=True).start()

    def lift(self):
        card, self._card = self._card, None
        if card:
            with suppress(OSError):
                card.shutdown(socket.SHUT_RDWR)
        self.answering.set()

    def tap(self, uid, away_s=0.0):
        """Hold a tag until its UID has been asked for."""
        self.lay(uid)
        until(lambda: self.reported_s, "the UID to be asked for")
        self.lift()
        time.sleep(away_s)

    def _be_a_card(self, link, uid, atr):
        with link, suppress(OSError):
            while size := link.recv(2, socket.MSG_WAITALL):
                command = link.recv(int.from_bytes(size), socket.MSG_WAITALL)
                if command == b"\4":  # the other commands of one byte switch the power, and have no answer
                    link.sendall(len(atr).to_bytes(2) + atr)
                elif len(command) > 1:
                    self.commands.append(command.hex())
                    self.answering.wait()
                    answer = bytes.fromhex(f"{uid}9000" if command.hex() == "ffca000000" else "6a81")
                    link.sendall(len(answer).to_bytes(2) + answer)
                    self.reported_s = time.monotonic()
