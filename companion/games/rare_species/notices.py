"""What the gestures say and ask. Only a male or a paired card is ever named here."""

from companion.contract.events import Question, Say
from companion.contract.names import Card, Place, Seat, Sound
from companion.contract.prompt import Art, Die, Icon, Map, Message, Part, Prompt, message, verbatim
from companion.games.rare_species.pack import Animal

WAS_THAT_YOUR_TRY = "was-that-your-try"
WAS_IT_A_RIVALS = "was-it-a-rivals"


def word(name: str, /, **values: int | str | Message) -> Message:
    return message(f"rare-species.{name}", **values)


def _notice(name: str, picture: Part, seat: Seat | None = None) -> Say:
    return Say(Prompt(word(f"notice.{name}"), (picture, word(f"notice.{name}-text")), seat))


NO_TAP_NEEDED = _notice("no-tap-needed", Icon.PAD)
MALES_ONLY = _notice("males-only", Icon.MALE)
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


def no_peeking(seat: Seat) -> Say:
    return _notice("no-peeking", Icon.CARD, seat)


def cannot_miss(seat: Seat) -> Say:
    return _notice("cannot-miss", Icon.TAP, seat)


def a_male(animal: Animal) -> Say:
    title = word("face.male", name=verbatim(animal.name))
    return Say(Prompt(title, (Art(animal.picture), verbatim(animal.fact))), Sound.TICK)


def a_paired_card(animal: Animal) -> Say:
    return Say(Prompt(verbatim(animal.name), (Art(animal.picture), word("notice.paired"))), Sound.TICK)


def was_that_your_try(seat: Seat, card: Card) -> Question:
    return Question(WAS_THAT_YOUR_TRY, Prompt(word("ask.your-try"), (word("ask.your-try-text"),), seat), card)


def was_it_a_rivals(seat: Seat) -> Question:
    return Question(WAS_IT_A_RIVALS, Prompt(word("ask.rivals"), (word("ask.rivals-text"),), seat))
