"""The teacher's page, from the kiosk's side."""

from companion.contract.classroom import Pin
from companion.contract.journal import Effects
from companion.contract.phones import digest
from companion.contract.teacher import (
    Answer,
    EndGame,
    NewDay,
    Pause,
    Playable,
    Resume,
    SetClock,
    SetGroup,
    SetLesson,
    SetPin,
    Stage,
    TeacherCommand,
    TeacherView,
)
from companion.modes.boxes import name_of
from companion.modes.kiosk.clock import LOCAL_TIME
from companion.modes.kiosk.counting import lost_names
from companion.modes.kiosk.kiosk import Kiosk


def view_of(kiosk: Kiosk) -> TeacherView:
    register, sitting = kiosk.register, kiosk.sitting
    token = kiosk.desk.link.token if kiosk.desk and kiosk.desk.link else None
    return TeacherView(
        _stage(kiosk),
        register.now.lesson,
        register.now.day,
        register.now.pin,
        has_card=register.card is not None,
        code=digest(token) if token else None,
        current=sitting.result if sitting else None,
        has_begun=sitting is not None and sitting.play.referee.progress.begun,
        latest=register.now.latest,
        boxes=tuple(Playable(box.play_id, box.game.info.name, name_of(box)) for box in register.playable()),
        readers=kiosk.readers(),
        lost=tuple(lost_names(register.now.lost, kiosk.boxes)),
        remaining_ms=sitting.remaining_ms if sitting else None,
        running_since_ms=sitting.since_ms if sitting else None,
    )


def grant(kiosk: Kiosk, command: TeacherCommand, now_ms: int, effects: Effects) -> Answer:
    answer = _grant(kiosk, command, now_ms, effects) if kiosk.is_awake else Answer.NOT_NOW
    if answer is Answer.DONE:
        kiosk.settle(now_ms, effects)
    return answer


def _grant(kiosk: Kiosk, command: TeacherCommand, now_ms: int, effects: Effects) -> Answer:
    register, sitting = kiosk.register, kiosk.sitting
    playing = sitting is not None and not sitting.play.referee.progress.over
    begun = sitting is not None and sitting.play.referee.progress.begun
    match command:
        case SetLesson():
            return Answer.DONE if register.set_lesson(command, effects) else Answer.UNFIT
        case SetGroup(result, group):
            return Answer.DONE if register.set_group(result, group, effects) else Answer.UNFIT
        case SetPin(str(hashed)) if hashed:
            register.keep(effects, pin=Pin(hashed))
            if kiosk.desk:
                kiosk.desk.link = None
                kiosk.stir(now_ms)
            return Answer.DONE
        case NewDay(str(date)) if not date or LOCAL_TIME.fullmatch(date):
            register.read_clock(date, now_ms, effects)
            register.begin_day(effects, with_game=playing and begun)
            return Answer.DONE
        case SetClock(str(local_time)) if LOCAL_TIME.fullmatch(local_time):
            register.read_clock(local_time, now_ms, effects)
            return Answer.DONE
        case SetPin() | NewDay() | SetClock():
            return Answer.UNFIT
        case Pause() | Resume() | EndGame() if kiosk.desk:  # or the PIN could shut her menu, or keep it from locking
            return Answer.MENU_OPEN
        case Pause() if playing:
            kiosk.pause(effects)
        case Resume() if playing or kiosk.is_paused:
            kiosk.resume(now_ms, effects)
        case EndGame(fairly=False) if playing:
            kiosk.end_game(now_ms, effects)
        case EndGame() if playing and sitting:
            if not begun:
                return Answer.NOT_BEGUN
            sitting.call_last_round(now_ms, effects)
        case _:
            return Answer.NOT_NOW
    kiosk.stir(now_ms)
    return Answer.DONE


def _stage(kiosk: Kiosk) -> Stage:
    if not kiosk.is_awake:
        return Stage.WAKING
    if kiosk.sitting is None:
        return Stage.COUNTING if kiosk.is_counting else Stage.IDLE if kiosk.is_welcoming else Stage.SET_UP
    progress = kiosk.sitting.play.referee.progress
    if kiosk.is_paused:
        return Stage.PAUSED
    return Stage.OVER if progress.over else Stage.LAST_ROUND if progress.last_round else Stage.PLAYING
