"""The firmware under MicroPython's own tools. tests/cli/test_run.py referees turns through it."""

import signal
import subprocess

from serial import Serial

from companion.sim.chip import TagModel
from nfchub.protocol import FROM_HUB, Hello, Poll, decode, encode
from tests.nfchub.unix_pico import FIRMWARE, tool, unix_hub, unix_pico

INTERRUPTED = """
import machine
from nfchub.pico import main
try:
    main('1')
except KeyboardInterrupt:
    pass
machine.let_timers_run_out()
"""


def ask(port, frame):
    port.write(encode(frame))
    port.readline()
    return decode(port.readline().strip(), FROM_HUB)


def test_every_module_compiles_for_the_pico(tmp_path):
    modules = list((FIRMWARE / "nfchub").glob("*.py"))
    for module in modules:
        subprocess.run([tool("mpy-cross"), "-march=armv6m", "-o", tmp_path / f"{module.stem}.mpy", module], check=True)
    assert len(list(tmp_path.iterdir())) == len(modules) > 1


def test_all_twelve_ports_read_through_selects_and_multiplexer_after_junk():
    uids = {number: bytes([4, *[number] * (3, 6, 9)[number % 3]]) for number in range(1, 13)}
    with unix_hub("left") as pico, Serial(pico.path, timeout=10) as port:
        port.write(b"AT\r\n\xff\xfe" + b"x" * 3000)
        answer = ask(port, Hello(0))
        assert answer.name == "left"
        for number, uid in uids.items():
            pico.chips[number].place(TagModel(uid))
        for number, uid in uids.items():
            answer = ask(port, Poll(number, answer.boot, (answer.ticks + 10_000) % 2**30, number))
            assert (answer.port, answer.uid) == (number, uid)
    assert (pico.most_fields, pico.started) == (1, ["watchdog"])


def test_an_interrupted_hub_restarts_though_garbage_is_collected_meanwhile():
    with unix_pico("-c", INTERRUPTED) as pico, Serial(pico.path, timeout=10) as port:
        ask(port, Hello(0))
        pico.process.send_signal(signal.SIGINT)
        pico.process.wait(10)
    assert pico.started[-2:] == ["timer", "reset"]


def test_a_poll_sets_the_gain_that_a_faint_tag_needs():
    with unix_hub("1") as pico, Serial(pico.path, timeout=10) as port:
        pico.chips[5].reception.needs_db = 48
        pico.chips[5].place(TagModel(bytes(7)))
        hub = ask(port, Hello(0, 2))
        polls = [Poll(seq, hub.boot, (hub.ticks + 10_000) % 2**30, 5, gain) for seq, gain in ((1, 33), (2, 48))]
        assert [ask(port, poll).kind for poll in polls] == ["empty", "tag"]
