"""What the gestures say and ask. Only a male or a paired card is ever named here."""

from collections.abc import Sequence

from companion.contract.events import Question, Ruling, Say
from companion.contract.names import Card, Place, Seat, Sound
from companion.contract.prompt import Art, Die, Icon, Map, Message, Part, Pawns, Prompt, message, seat_name, verbatim
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.rules import Land, PutPawn, Roll

WAS_THAT_YOUR_TRY = "was-that-your-try"
WAS_IT_A_RIVALS = "was-it-a-rivals"


def word(name: str, /, **values: int | str | Message) -> Message:
    return message(f"rare-species.{name}", **values)


def _notice(name: str, picture: Part, seat: Seat | None = None) -> Say:
    return Say(Prompt(word(f"notice.{name}"), (picture, word(f"notice.{name}-text")), seat))


NO_TAP_NEEDED = _notice("no-tap-needed", Icon.PAD)
MALES_ONLY = _notice("males-only", Icon.MALE)
NO_ROOM = _notice("no-room", Icon.CAGE)
SPACE_TAKEN = _notice("space-taken", Icon.HOP)
NEEDS_A_MALE = _notice("needs-a-male", Icon.MALE)
BUTTONS_FIRST = Say(Prompt(message("tap.not-now"), (Icon.WARNING, message("tap.use-buttons"))))
NOT_IN_GAME = _notice("not-in-game", Icon.CARD)
GAME_OVER = _notice("game-over", Icon.PARK)


def already_dealt(place: Place) -> Say:
    return _notice("already-dealt", Map((place,)))


def roll_first(seat: Seat) -> Say:
    return _notice("roll-first", Die(None), seat)


def own_cages_only(seat: Seat) -> Say:
    return _notice("own-cages-only", Icon.CAGE, seat)


def release_your_own(seat: Seat) -> Say:
    return _notice("release-your-own", Icon.CAGE, seat)


def count_again(seat: Seat) -> Say:
    return _notice("count-again", Icon.HOP, seat)


def show_her(seat: Seat) -> Say:
    return _notice("show-her", Icon.TAP, seat)


def no_peeking(seat: Seat) -> Say:
    return _notice("no-peeking", Icon.CARD, seat)


def cannot_miss(seat: Seat) -> Say:
    return _notice("cannot-miss", Icon.TAP, seat)


def a_male(animal: Animal) -> Say:
    title = word("face.male", name=verbatim(animal.name))
    return Say(Prompt(title, (Art(animal.picture), verbatim(animal.fact))), Sound.TICK)


def a_paired_card(animal: Animal) -> Say:
    return Say(Prompt(verbatim(animal.name), (Art(animal.picture), word("notice.paired"))), Sound.TICK)


def a_pawn(seat: Seat) -> Say:
    return Say(Prompt(word("face.pawn", name=seat_name(seat)), (Pawns((seat,)), word("notice.pawn"))), Sound.TICK)


def taken_back(action: object, rulings: Sequence[Ruling]) -> Say:
    """What to do after an undo, when no reader can lead the way."""
    moved_cards = any(ruling.rule in ("R8", "R10", "R12", "R14") for ruling in rulings)
    what = "pawn" if isinstance(action, Roll | Land | PutPawn) else "cards" if moved_cards else "nothing"
    return Say(Prompt(word("undone.title"), (Icon.UNDO, word(f"undone.{what}"))), Sound.TICK)


def was_that_your_try(seat: Seat, card: Card, place: Place | None) -> Question:
    """It shows where she was put back, since more than one may have been. With no place, she came back to the pad."""
    body = (Map((place,)),) if place else (word("ask.your-try-text"),)
    return Question(WAS_THAT_YOUR_TRY, Prompt(word("ask.your-try"), body, seat), card, place)


def was_it_a_rivals(seat: Seat) -> Question:
    return Question(WAS_IT_A_RIVALS, Prompt(word("ask.rivals"), (word("ask.rivals-text"),), seat))
