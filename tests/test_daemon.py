import pytest

from companion import daemon
from companion.contract.inputs import Attention, Pressed, Tick
from companion.contract.names import Button


class Quiet:
    """A station that waits for nothing."""

    def attention(self):
        return Attention()

    def next_deadline_ms(self):
        return None

    def look_for_export(self, now_ms):
        pass


def test_inputs_keep_the_time_they_were_sensed_and_their_order_about_a_deadline(monkeypatch):
    clock = iter([100, 300])
    monkeypatch.setattr(daemon, "now_ms", lambda: next(clock, 9000))  # the loop was stalled until 9000
    loop, handled = daemon.Daemon(), []

    class Station(Quiet):
        def next_deadline_ms(self):
            return None if any(event == Tick() for event, _ in handled) else 200

        def handle(self, event, at_ms):
            handled.append((event, at_ms))
            if event == Pressed(Button.BACK):
                loop.stop()

    loop.post(Pressed(Button.OK))
    loop.post(Pressed(Button.BACK))
    loop.run(Station())
    assert handled == [(Pressed(Button.OK), 100), (Tick(), 300), (Pressed(Button.BACK), 300)]


def test_the_daemon_ends_if_polling_breaks():
    loop = daemon.Daemon()
    with loop.polling_pad(lambda: 1 / 0), pytest.raises(ZeroDivisionError):
        loop.run(Quiet())
