"""The menu that the teacher's card opens, over whatever the children were doing. None of it needs a network."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.contract.classroom import Lost
from companion.contract.journal import Effects
from companion.contract.names import Button, Sound
from companion.contract.prompt import Art, Choice, Icon, Message, Part, Prompt, Qr, Screen, Via, as_typed, message
from companion.contract.teacher import SetLesson
from companion.engine.referee.consent import ALLOW
from companion.engine.referee.console import Offer
from companion.engine.referee.menu import STOP_ID
from companion.modes.boxes import Boxes, full_name_of
from companion.modes.enrolment.owner_page import ShowLink
from companion.modes.home import PARCEL, PHONE
from companion.modes.kiosk.classroom import ClassroomState
from companion.modes.kiosk.counting import lost_names
from companion.modes.kiosk.session import BELL, HOURGLASS
from companion.modes.mode import DeviceConfig, Go, MenuMode
from companion.modes.play import Play
from companion.modes.teacher_card import TEACHER

MINUTES = (0, 5, 10, 15, 20, 25, 30, 45, 60)
GROUPS = ("", *"12345678")
GLOBE, SPEAKER, SUN, PEOPLE, SIGNAL = Art("1F310"), Art("1F50A"), Art("1F31E"), Art("1F465"), Art("1F4F6")
DO_IT, CHANGE = message("key.choose"), message("kiosk.desk.change")


def _word(name: str, /, **values: int | str | Message) -> Message:
    return message(f"kiosk.desk.{name}", **values)


def _item(choice: str, name: str, picture: Part, text: Message | None = None, key: Message = DO_IT) -> Choice:
    return Choice(choice, key, shows=Prompt(_word(name), (picture, text or _word(f"{name}-text"))))


GO_ON = Choice("resume", _word("go-on"), shows=Prompt(message("kiosk.paused"), (TEACHER, _word("go-on-text"))))
DONE = Choice("resume", message("key.done"), shows=Prompt(_word("title"), (TEACHER, _word("how"))))
LOCK = Choice("lock", _word("lock"), Via.BACK)
BACK = Choice("back", message("key.back"), Via.BACK)
LAST_ROUND = _item("last-round", "last-round", BELL)
STOP = replace(_item(STOP_ID, "stop", Icon.CROSS), confirm=Prompt(_word("stop-ask"), (Icon.WARNING,)))
CANCEL = replace(STOP, shows=Prompt(_word("stop"), (Icon.CROSS, _word("cancel-text"))))
SKIP = _item("skip-count", "skip", Icon.TICK)
BOXES = _item("boxes", "boxes", PARCEL)
PIN = _item("pin", "pin", PHONE)
WIFI = _item("wifi", "wifi", SIGNAL)


class TeacherMenu(MenuMode):
    def __init__(
        self,
        kit: DeviceConfig,
        boxes: Boxes,
        register: ClassroomState,
        play: Play | None,
        counting: bool,
        by_card: bool,
    ) -> None:
        super().__init__()
        self.order: str | None = None  # a choice that closes the menu, for the kiosk to carry out
        self.link: ShowLink | None = None
        self._kit, self._boxes, self._register, self._play, self._counting = kit, boxes, register, play, counting
        self._by_card = by_card  # if not, the PIN opened it, and the PIN alone must not set another
        self._page: str | None = None
        self._pages: dict[str, Callable[[], Sequence[Choice]]] = {
            "timer": self._timers,
            "game": self._games,
            "group": self._groups,
            WIFI.id: self._wifi,
        }

    @property
    def is_being_copied(self) -> bool:
        """Whether it shows something to be typed into a phone, which takes a while."""
        return self.link is not None or self._page == WIFI.id

    @property
    def _is_mid_game(self) -> bool:
        progress = self._play.referee.progress if self._play else None
        return progress is not None and progress.begun and not progress.over

    def offer(self) -> Offer:
        if self._page:
            return Offer(Prompt(_word("title")), [*self._pages[self._page](), BACK])
        first, *rest = *self._for_now(), *self._settings()
        return Offer(Prompt(_word("title")), [replace(first, default=True), *rest, LOCK])

    def screen(self) -> Screen:
        """The record's page mirrors the OLED to the whole network."""
        return self.link.screen() if self.link else replace(super().screen(), private=self._page == WIFI.id)

    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None:
        if self.link is None:
            return super().press(button, now_ms, effects)
        if self.link.press(button, now_ms, effects):
            self.link = None
        return None

    def chose(self, choice: str, effects: Effects) -> None:
        register, page, self._page = self._register, self._page, None
        effects.sounds.append(Sound.TICK)
        self.console.pick(page or choice)
        match choice.split(":", 1):
            case ["minutes", count]:
                register.set_lesson(SetLesson(minutes=int(count)), effects)
            case ["game", box]:
                register.set_lesson(SetLesson(box=box), effects)
            case ["group", label]:
                register.set_lesson(SetLesson(group=label), effects)
            case ["language"]:
                after = (register.languages.index(register.language) + 1) % len(register.languages)
                register.set_lesson(SetLesson(language=register.languages[after]), effects)
            case ["speech"]:
                register.set_lesson(SetLesson(speech=not register.now.lesson.speech), effects)
            case ["new-day"]:
                register.begin_day(effects, with_game=self._is_mid_game)
            case ["found"]:
                register.keep(effects, lost=Lost())
            case [PIN.id]:
                self.link = ShowLink(self._kit.teacher_network)
            case _ if choice in self._pages:
                self._page = choice
                self.console.reset()
            case _ if page is None:
                self.order = choice

    def _for_now(self) -> list[Choice]:
        if self._play is None and self._register.box() is None:
            return [BOXES, DONE]
        if self._play is None:
            return [DONE, *self._lost(), *[SKIP] * self._counting, BOXES]
        progress = self._play.referee.progress
        endings = [] if progress.over else [*[LAST_ROUND] * (not progress.last_round), STOP]
        reserved = self._play.referee.reserved()
        return [
            *(choice for choice in reserved if choice.id == ALLOW),  # it is what she was called over for
            DONE if progress.over else GO_ON,
            *(endings if progress.begun else [CANCEL]),
            *(choice for choice in reserved if choice.id != ALLOW),
        ]

    def _lost(self) -> list[Choice]:
        if not self._register.now.lost.cards:
            return []
        names = lost_names(self._register.now.lost, self._boxes)
        shows = Prompt(_word("lost", count=len(self._register.now.lost.cards)), (Icon.CARD, *names[:1]))
        return [Choice("found", _word("found"), shows=shows)]

    def _settings(self) -> list[Choice]:
        register = self._register
        lesson, box = register.now.lesson, register.box()
        day = _item("new-day", "day", SUN, _word("day-text", number=register.now.day.number))
        asked = (SUN, _word("day-game")) if self._is_mid_game else (SUN,)
        return [
            _item("timer", "timer", HOURGLASS, _minutes(lesson.minutes), CHANGE),
            _item("language", "language", GLOBE, message("language.name"), CHANGE),
            _item("speech", "speech", SPEAKER, _word("speech-on" if lesson.speech else "speech-off"), CHANGE),
            *([_item("game", "game", PARCEL, full_name_of(box), CHANGE)] if box and register.playable()[1:] else []),
            _item("group", "group", PEOPLE, _group(lesson.group), CHANGE),
            *[replace(day, confirm=Prompt(_word("day-ask"), asked))] * register.has_results_today,
            *[WIFI] * (self._kit.hotspot is not None),
            *[PIN] * self._by_card,
        ]

    def _timers(self) -> list[Choice]:
        now = self._register.now.lesson.minutes
        return [
            replace(_item(f"minutes:{count}", "timer", HOURGLASS, _minutes(count)), default=count == now)
            for count in sorted({*MINUTES, now})
        ]

    def _games(self) -> list[Choice]:
        now = self._register.box()
        return [
            replace(_item(f"game:{box.play_id}", "game", PARCEL, full_name_of(box)), default=box == now)
            for box in self._register.playable()
        ]

    def _groups(self) -> list[Choice]:
        now = self._register.now.lesson.group
        return [
            replace(_item(f"group:{label}", "group", PEOPLE, _group(label)), default=label == now)
            for label in dict.fromkeys((*GROUPS, now))
        ]

    def _wifi(self) -> list[Choice]:
        assert self._kit.hotspot
        name, password = as_typed(self._kit.hotspot.name), as_typed(self._kit.hotspot.password)
        shows = Prompt(_word("wifi"), (_word("wifi-shown", name=name, password=password),))
        ways = {"code": Prompt(_word("wifi"), (Qr(self._kit.hotspot.code), message("link.scan"))), "password": shows}
        if address := self._kit.teacher_network and self._kit.teacher_network.address():
            host, _, path = address.partition("//")[2].partition("/")
            ways["address"] = Prompt(_word("page"), (as_typed(f"{host}\n/{path.rstrip('/')}"),))
        return [Choice(way, message("key.done"), shows=shown, default=way == "code") for way, shown in ways.items()]


def _minutes(count: int) -> Message:
    return _word("minutes", count=count) if count else _word("no-timer")


def _group(label: str) -> Message:
    if not label:
        return _word("no-group")
    return _word("group-text", label=as_typed(label)) if label.isdecimal() else as_typed(label)
