"""Who may choose the teacher's card, and the PIN that is typed on the buttons."""

from functools import cache
from unittest import mock

import pytest

from companion.cli import main
from companion.contract.classroom import Pin, TeacherCard
from companion.contract.journal import Effects
from companion.contract.teacher import Answer, Pause, Restore, Stage
from companion.sim.readers import Dead
from companion.sim.virtual_table import uid_of
from companion.station import LOOK_AWAY
from companion.store.archive import Archive
from companion.store.backup import open_backup
from companion.store.database import Store
from companion.store.errors import StoreError
from companion.web.teacher import pins
from tests.games.endangered.test_phones import Tokens
from tests.games.endangered.test_secrets import TwoSeats
from tests.harness import rig_in
from tests.kiosk_tour import store_while_off
from tests.modes.test_kiosk import ask, told

PIN, WRONG = "480913", "480912"
hashed = cache(pins.hashed)


@pytest.fixture
def rig(tmp_path):
    with rig_in(tmp_path, kiosk=True) as rig:
        yield rig


def type_pin(rig, pin):
    for choice in ("type-pin", *(f"digit:{digit}" for digit in pin), "enter"):
        rig.hands.choose(choice)


def card(rig):
    return Archive(rig.path).classroom().card.uid


def finish_a_game(rig):
    rig.tap("teacher")
    rig.hands.choose("stop")
    rig.hands.choose("leave")
    rig.tap("teacher")
    rig.hands.choose("skip-count")


@pytest.mark.slow
@pytest.mark.parametrize("lost", [None, uid_of("male-1")], ids=["forgotten", "stuck-on-a-card"])
def test_with_a_pin_a_new_card_needs_it(rig, lost):
    store_while_off(rig, Pin(hashed(PIN)), TeacherCard(lost))
    rig.tap("stranger-1", "stranger-1")
    assert card(rig) != uid_of("stranger-1")
    type_pin(rig, WRONG)
    rig.tap("stranger-1", "stranger-1")
    assert card(rig) is None
    type_pin(rig, PIN)
    rig.tap("stranger-2", "stranger-2", "stranger-2")
    assert (card(rig), "boxes" in rig.hands.offered()) == (uid_of("stranger-2"), True)


@pytest.mark.parametrize("kiosk", [True, False])
def test_the_ordinary_menu_asks_for_the_pin_too(tmp_path, kiosk):
    with rig_in(tmp_path, kiosk=kiosk) as rig:
        store_while_off(rig, Pin(hashed(PIN)), TeacherCard(uid_of("teacher")))
        if kiosk:
            rig.tap("teacher")
            rig.hands.choose("boxes")
        rig.hands.choose("teacher-card")
        rig.tap("stranger-1", "stranger-1")
        assert card(rig) == uid_of("teacher")
        type_pin(rig, PIN)
        rig.tap("stranger-1", "stranger-1")
        assert card(rig) == uid_of("stranger-1")


def test_a_kiosk_that_resumed_a_game_takes_a_card_afterwards_with_no_restart(rig):
    rig.begin()
    store_while_off(rig, Pin(hashed("480913275061")), TeacherCard())
    for choice in ("stop", "leave", "lost"):
        rig.hands.choose(choice)
    rig.press("back")
    type_pin(rig, "480913275061")
    rig.tap("stranger-1", "stranger-1")
    assert card(rig) == uid_of("stranger-1")


def test_a_restore_brings_back_no_card_that_was_forgotten(rig, tmp_path):
    with open_backup(rig.path)[0] as backup:
        (tmp_path / "backup").write_bytes(backup.read())
    store_while_off(rig, Pin(hashed(PIN)), TeacherCard())
    assert ask(rig, Restore(str(tmp_path / "backup"))) is Answer.DONE
    rig.table.wait(7000)
    rig.tap("teacher", "teacher", "teacher")
    assert (card(rig), rig.hands.offered()) == (None, ("type-pin",))


def test_a_pin_that_was_typed_and_left_lapses(rig):
    store_while_off(rig, Pin(hashed(PIN)), TeacherCard())
    type_pin(rig, PIN)
    rig.table.wait(61_000)
    rig.tap("stranger-1", "stranger-1")
    assert (card(rig), told(rig).stage) == (None, Stage.IDLE)


def test_digits_are_for_the_oled_alone_and_can_be_taken_back(rig):
    store_while_off(rig, Pin(hashed(PIN)), TeacherCard())
    rig.hands.choose("type-pin")
    rig.seen.clear()
    for digit in "4807":
        rig.hands.choose(f"digit:{digit}")
    rig.press("back")
    assert "*** 0" in " ".join(rig.text)
    for digit in "913":
        rig.hands.choose(f"digit:{digit}")
    assert {(snapshot.screen, snapshot.sounds) for snapshot in rig.seen} == {(LOOK_AWAY, ())}
    rig.press("ok")
    assert rig.text[0] == "Teacher's card"


@pytest.mark.slow
def test_wrong_guesses_earn_a_wait_that_neither_leaving_nor_a_power_cut_shortens(rig):
    def waits_s():
        since_ms = rig.table.now_ms
        while "type-pin" not in rig.hands.offered():
            rig.table.wait(1000)
        return (rig.table.now_ms - since_ms) // 1000

    store_while_off(rig, Pin(hashed(PIN)), TeacherCard())
    waits = []
    for _ in range(8):
        type_pin(rig, WRONG)
        waits.append(waits_s())
    assert waits == [0, 0, 5, 10, 20, 40, 60, 60]
    rig.restart()
    assert waits_s() == 60
    rig.press("back", "back")
    assert waits_s() == 60
    type_pin(rig, PIN)
    rig.restart()
    assert waits_s() == 0


@pytest.mark.parametrize("guess", [PIN, WRONG])
def test_a_disk_that_cannot_count_guesses_answers_none(rig, guess):
    def full(store, writes):
        if writes:
            raise StoreError("full")

    store_while_off(rig, Pin(hashed(PIN)), TeacherCard())
    with mock.patch.object(Store, "commit", full):
        type_pin(rig, guess)
    assert rig.text[0] == "Not saved"


def test_a_guess_never_brings_back_a_pin_that_was_changed_meanwhile(rig):
    store_while_off(rig, Pin(hashed(WRONG)))
    rig.tap("teacher")
    rig.hands.choose("boxes")
    rig.hands.choose("teacher-card")
    rig.table.station._device.classroom.save(Effects(), pin=Pin(hashed(PIN)))
    type_pin(rig, WRONG)
    assert (rig.text[0], Archive(rig.path).classroom().pin.hashed) == ("Wrong PIN", hashed(PIN))


def test_with_results_and_no_pin_no_tag_becomes_the_card_until_a_pin_is_set(rig, capsys):
    rig.begin()
    finish_a_game(rig)
    rig.table.power_off()
    assert main(["teacher-card", "--forget", "--store", str(rig.path)]) == 0
    rig.hands.switch_on()
    for _ in range(2):
        shown = rig.text
        rig.tap("stranger-1", "stranger-1")
        assert (card(rig), "companion pin" in shown[1]) == (None, True)
        rig.press("back")
    assert "companion pin" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("lacks", ["card", "pad"])
def test_with_a_pin_only_the_pin_ends_a_pause_while_the_card_cannot_be_read(rig, lacks):
    rig.begin()
    ask(rig, Pause())
    store_while_off(rig, Pin(hashed(PIN)), *[TeacherCard()] * (lacks == "card"))
    rig.table.set_fault("pad", Dead() if lacks == "pad" else None)
    rig.table.wait(3000)
    rig.press("ok")
    assert told(rig).stage is Stage.PAUSED
    type_pin(rig, WRONG)
    rig.press("back")
    assert (told(rig).stage, rig.text[0], list(rig.hands.offered())) == (Stage.PAUSED, "Paused", [])
    rig.press("ok")
    type_pin(rig, PIN)
    assert "pin" not in rig.hands.offered()
    rig.hands.choose("resume")
    assert told(rig).stage is Stage.PLAYING


def test_the_teacher_answers_for_a_phone_with_one_press_and_having_no_card_does_not_skip_her(tmp_path):
    with rig_in(tmp_path, network=Tokens(), kiosk=True) as rig:
        seats = TwoSeats(rig)
        store_while_off(rig, Pin(hashed(PIN)))
        seats.choose("checklist", "seat-1")
        rig.tap("teacher")
        assert rig.table.snapshot.panel.keys.picked == "allow"
        rig.tap("teacher")
        store_while_off(rig, TeacherCard())
        seats.choose("checklist", "seat-1")
        rig.table.wait(45_000)
        assert rig.hands.offered() == ()
        ask(rig, Pause())
        rig.press("ok")
        type_pin(rig, PIN)
        seats.choose("allow", "ready")
        assert seats.lines == ["Red's list was shown on the little screen. The teacher allowed it."]
