"""Speech, with a stand-in program that notes what it is given, and once with the real one."""

import os
import shutil
import time
import wave
from dataclasses import replace
from pathlib import Path

import pytest

from companion.contract.prompt import Keys, Prompt, Qr, Scores, Screen, YesNo, as_typed, message
from companion.devices import diagnosis
from companion.devices import speaker as speaking
from companion.devices.speaker import open_speaker
from companion.screens.speech import spoken
from companion.station import LOOK_AWAY, Private, Snapshot, words_for
from tests.bench import HDMI, SPEAKER, WEBCAM, Bench, alsa_files, until, write_files
from tests.deploy.test_watchdog import run_daemon

WORDS = words_for([])
AWKWARD = "-w x.wav <audio src='a'/> [[h@loU]] \x01200S $(touch y)"


def screen(text):
    return Screen(Prompt(as_typed(text)), Keys())


class StandIn:
    """It talks until it is stopped, unless it is given another ending."""

    def __init__(self, folder, ending="exec sleep 600"):
        self._log = folder / "said"
        self._log.touch()
        self.command = ["sh", "-c", f'echo "$$|$*|$(cat)" >> "$0"; {ending}', str(self._log)]

    def calls(self, count=0):
        until(lambda: self._log.read_text().count("\n") >= count)
        return [line.split("|") for line in self._log.read_text().splitlines()]

    def is_gone(self, call):
        """A zombie still has its folder."""
        return not Path("/proc", self.calls()[call][0]).exists()


def test_a_players_prompt_cuts_off_the_older_and_nothing_outlives_the_speaker(tmp_path):
    program = StandIn(tmp_path)
    with open_speaker(WORDS, True, program.command) as speaker:
        speaker.follow(Snapshot(screen("One")))
        program.calls(1)
        speaker.follow(Snapshot(Screen(Prompt(message("waking.title")), Keys()), language="fr"))
        calls = program.calls(2)
        assert program.is_gone(0)
        assert not program.is_gone(1)
    assert program.is_gone(1)
    assert [(flags.split()[1], text) for _, flags, text in calls] == [("en", "One."), ("fr", "Bonjour !")]


def test_a_timers_prompt_waits_for_the_end_and_only_the_newest_is_spoken(tmp_path):
    end = tmp_path / "end"
    program = StandIn(tmp_path, f'until [ -e "{end}" ]; do sleep 0.01; done')
    with open_speaker(WORDS, True, program.command) as speaker:
        speaker.follow(Snapshot(screen("Match")))
        program.calls(1)
        for text in ("Into your cage", "Your roll"):
            speaker.follow(Snapshot(screen(text), timed=True))
            time.sleep(0.05)  # time for a speaker that is at fault to show it
        speaker.follow(Snapshot(replace(screen("Your roll"), note=as_typed("a press that changes no word"))))
        time.sleep(0.05)
        assert not program.is_gone(0)
        end.touch()
        assert [text for _, _, text in program.calls(2)] == ["Match.", "Your roll."]


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    """A program that, as ALSA does, plays on the first card unless ALSA_CARD names another."""
    monkeypatch.setattr(diagnosis, "ROOT", tmp_path)
    monkeypatch.delenv("ALSA_CARD", raising=False)
    return StandIn(tmp_path, 'echo "${ALSA_CARD-vc4hdmi0}" >> "$0"')


@pytest.mark.parametrize(
    ("cards", "setting", "heard_on"),
    [
        ([HDMI, SPEAKER], "", "UACDemoV10"),
        ([HDMI, WEBCAM, SPEAKER], "", "UACDemoV10"),
        ([HDMI, WEBCAM], "", "vc4hdmi0"),
        ([SPEAKER, HDMI], "VC4HDMI0", "vc4hdmi0"),
        ([HDMI, SPEAKER], "1", "UACDemoV10"),
    ],
)
def test_a_usb_speaker_speaks_unless_the_setting_chooses_another(alsa, tmp_path, cards, setting, heard_on):
    write_files(tmp_path, alsa_files(*cards))
    with open_speaker(WORDS, True, alsa.command, setting, volume=40) as speaker:
        speaker.follow(Snapshot(screen("One")))
        (_, flags, _), [card] = alsa.calls(2)
    assert (card, "-a 40" in flags) == (heard_on, True)


def test_run_speaks_with_the_speaker_and_volume_that_it_is_given(tmp_path):
    (tmp_path / "espeak-ng").write_text(f'#!/bin/sh\necho "$ALSA_CARD $*" >> {tmp_path}/said\n')
    (tmp_path / "espeak-ng").chmod(0o755)
    (tmp_path / "said").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        Bench(patch).with_files(tmp_path)
        run_daemon(tmp_path, lambda: until((tmp_path / "said").read_text), "--speech", "--speaker=0", "--volume=40")
    assert (tmp_path / "said").read_text().startswith("vc4hdmi0 -v en -s 145 -a 40 ")


def test_a_chosen_speaker_that_is_missing_is_named_and_speaks_once_it_is_plugged_in(alsa, tmp_path):
    write_files(tmp_path, alsa_files(HDMI))
    with open_speaker(WORDS, True, alsa.command, "UACDemoV10") as speaker:
        speaker.follow(Snapshot(screen("One")))
        until(lambda: speaker.trouble)
        write_files(tmp_path, alsa_files(HDMI, SPEAKER))
        speaker.follow(Snapshot(screen("Two")))
        (_, _, text), [card] = alsa.calls(2)
    assert (text, card) == ("Two.", "UACDemoV10")
    assert "no sound card called UACDemoV10" in speaker.trouble


def test_private_screens_and_unspoken_changes_neither_speak_nor_interrupt(tmp_path):
    program = StandIn(tmp_path)
    with open_speaker(WORDS, True, program.command) as speaker:
        for number, secret in enumerate(("Tiger", "Koala", "Panda")):
            public = replace(LOOK_AWAY, note=as_typed(str(number)))
            speaker.follow(Snapshot(public, private=Private(replace(screen(secret), private=True))))
            program.calls(1)
            time.sleep(0.05)  # time for a speaker that is at fault to show it
        assert not program.is_gone(0)
        speaker.follow(Snapshot(screen("Last")))
        assert [text for _, _, text in program.calls(2)] == [spoken(LOOK_AWAY, WORDS), "Last."]


@pytest.mark.parametrize(
    ("setting", "lesson", "speaks"),
    [(None, None, False), (True, None, True), (None, True, True), (True, False, False), (False, True, False)],
)
def test_a_kiosks_lesson_decides_unless_the_setting_forbids_speech(setting, lesson, speaks, tmp_path):
    program = StandIn(tmp_path)
    with open_speaker(WORDS, setting, program.command) as speaker:
        speaker.follow(Snapshot(screen("One"), speech=lesson))
        time.sleep(0 if speaks else 0.1)
        assert len(program.calls(speaks)) == speaks
        if speaks:
            speaker.follow(Snapshot(screen("One"), speech=False))
            until(lambda: program.is_gone(0))


def test_any_text_stays_text(tmp_path):
    program = StandIn(tmp_path)
    with open_speaker(WORDS, True, program.command) as speaker:
        speaker.follow(Snapshot(screen(AWKWARD)))
        [(_, flags, text)] = program.calls(1)
    assert flags == "-v en -s 145 -a 100 -b 1 --stdin"
    assert text == "-w x.wav <audio src='a'/> h@loU 200S $(touch y)."


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["exit 3", "echo 'error: no such device' >&2", "exec sleep 600"])
def test_a_program_that_fails_or_hangs_is_logged_once_and_reaped(ending, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(speaking, "LONGEST_S", 1 if "sleep" in ending else 60)
    program = StandIn(tmp_path, ending)
    with open_speaker(WORDS, True, program.command) as speaker:
        for call in range(2):
            speaker.follow(Snapshot(screen(str(call))))
            program.calls(call + 1)
            until(lambda call=call: program.is_gone(call) and speaker.trouble)
    assert len(caplog.messages) == 1
    assert "Check the speaker" in caplog.text


def test_with_no_program_it_says_how_to_install_one(tmp_path, caplog):
    with open_speaker(WORDS, True, [str(tmp_path / "absent")]) as speaker:
        speaker.follow(Snapshot(screen("One")))
        until(lambda: speaker.trouble)
        speaker.follow(Snapshot(screen("Two")))
    assert len(caplog.messages) == 1
    assert "apt install espeak-ng" in caplog.text


def test_signs_scores_and_answers_are_put_into_words():
    french = WORDS.in_language("fr")
    arrows = Screen(Prompt(message("button.use-arrows"), seat=2), Keys(ok=message("key.next")))
    assert spoken(arrows, french) == "Bleu. Appuie sur la flèche gauche ou la flèche droite, puis sur la coche."
    scores = Screen(Prompt(as_typed(""), (Scores((2, 0)),)), Keys(ok=message("key.next")))
    assert spoken(scores, WORDS) == "Red: 2. Blue: 0. Next: press the tick."
    question = Screen(Prompt(message("undo.ask"), (YesNo(None),)), Keys(), "undo")
    assert spoken(question, WORDS) == "Take it back? the left arrow for no, the right arrow for yes."
    assert spoken(replace(arrows, private=True), WORDS) == ""
    assert spoken(Screen(Prompt(as_typed("Scan"), (Qr("http://a/KEY"), as_typed("KEY"))), Keys()), WORDS) == ""


@pytest.mark.skipif(not shutil.which("espeak-ng") and "CI" not in os.environ, reason="espeak-ng is not installed")
def test_the_real_program_speaks_french_and_takes_no_text_for_a_flag(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = ["sh", "-c", 'espeak-ng -w part.wav "$@" && mv part.wav said.wav', "sh"]
    with open_speaker(WORDS, True, command) as speaker:
        speaker.follow(Snapshot(screen(f"{AWKWARD} Éléphant"), language="fr"))
        until(Path("said.wav").exists)
    with wave.open("said.wav") as sound:
        assert sound.getnframes() > 2 * sound.getframerate()
    assert [file.name for file in tmp_path.iterdir()] == ["said.wav"]
    assert speaker.trouble is None
