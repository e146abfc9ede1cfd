"""As much of a board's raw REPL as mpremote uses. The Unix port's own exits where a board would reset."""

import sys

BANNER = b"raw REPL; CTRL-B to exit\r\n>"
say, code, names = sys.stdout.buffer.write, b"", {}
while byte := sys.stdin.buffer.read(1):
    if byte == b"\x01":
        say(b"R\x00" if code == b"\x05A" else BANNER)  # it declines raw-paste mode
    elif byte == b"\x04" and not code:
        say(b"OK\r\nMPY: soft reboot\r\n" + BANNER)
    elif byte == b"\x04":
        say(b"OK")
        try:
            exec(code, names)
            say(b"\x04\x04>")
        except Exception as error:
            say(b"\x04")
            sys.print_exception(error, sys.stdout)
            say(b"\x04>")
    code = b"" if byte in b"\x01\x02\x03\x04" else code + byte
