import pytest

from companion.contract.names import Sound
from companion.contract.tunes import TUNES, Note
from companion.devices import pins
from companion.devices.buzzer import open_buzzer

ENDLESS_MS = 3_600_000


@pytest.mark.parametrize("sound", Sound)
def test_every_sound_is_short_and_the_buzzer_plays_it_note_for_note(bench, monkeypatch, sound):
    tune = TUNES[sound]
    assert 0 < sum(note.ms for note in tune) <= 1500
    monkeypatch.setitem(TUNES, sound, tuple(Note(note.hz, 0) for note in tune))
    with open_buzzer() as buzzer:
        buzzer.play(sound)
        bench.ear.wait_for(lambda: bench.ear.tones == [*(note.hz for note in tune), 0])


def test_a_newer_sound_cuts_off_the_older_and_closing_cuts_off_that(bench, monkeypatch):
    monkeypatch.setitem(TUNES, Sound.WIN, (Note(300, ENDLESS_MS), Note(400, 1)))
    monkeypatch.setitem(TUNES, Sound.TICK, (Note(500, ENDLESS_MS),))
    with open_buzzer() as buzzer:
        buzzer.play(Sound.WIN)
        bench.ear.wait_for(lambda: 300 in bench.ear.tones)
        buzzer.play(Sound.TICK)
        bench.ear.wait_for(lambda: 500 in bench.ear.tones)
    assert bench.ear.tones == [300, 0, 500, 0]
    assert bench.pin(pins.BUZZER).function == "input"


def test_a_buzzer_that_cannot_open_costs_one_log_line(no_pin_library, caplog, recwarn):
    with open_buzzer() as buzzer:
        buzzer.play(Sound.WIN)
    [line] = caplog.messages
    assert "without sound" in line
    assert not recwarn.list


def test_a_buzzer_that_fails_mid_tune_falls_silent(bench, monkeypatch, caplog):
    monkeypatch.setitem(TUNES, Sound.WIN, (Note(300, 0), Note(20_000, 0)))
    with open_buzzer() as buzzer:
        buzzer.play(Sound.WIN)
        bench.ear.wait_for(lambda: bench.ear.tones == [300, 0])
        buzzer.play(Sound.TICK)
    assert len(caplog.messages) == 1
