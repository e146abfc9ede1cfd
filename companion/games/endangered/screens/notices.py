"""What the gestures say and ask. No card is named here, but in a correction that the table has agreed to."""

from companion.contract.events import Question, Say
from companion.contract.names import Card, Place, Seat, Sound
from companion.contract.prompt import Icon, Map, Message, Part, Prompt, seat_name, verbatim
from companion.games.endangered.words import word

SIX = "six"


def notice(name: str, picture: Part = Icon.WARNING, seat: Seat | None = None) -> Say:
    return Say(Prompt(word(f"notice.{name}"), (picture, word(f"notice.{name}-text")), seat))


NO_CARD_NOW = notice("no-card-now")
WRONG_DECK = notice("wrong-deck", Icon.CARD)
PUT_IT_BACK = notice("put-it-back", Icon.CARD)
A_PAWN = notice("pawn", Icon.HOP)
SIX_ONLY = notice("six-only")
COUNT_AGAIN = notice("count-again", Icon.TAP)
NOT_NOW = notice("not-now")
THROW_BY_OK = Say(notice("throw-by-ok", Icon.CARD).prompt, Sound.ASK)
THROW_IT_LAST = Say(notice("throw-it-last", Icon.CARD).prompt, Sound.ASK)
COUNTED_ALREADY = Say(notice("counted-already", Icon.TICK).prompt, Sound.ASK)
RECOUNT_AFTER = Say(notice("recount-after", Icon.CARD).prompt, Sound.ASK)
TAKEN_BACK = Say(notice("taken-back", Icon.UNDO).prompt, Sound.TICK)
REFUSALS = {
    "E1": WRONG_DECK,
    "E4": notice("another-card", Icon.CARD),
    "E11": notice("dealt-back", Icon.CARD),
    "E16": notice("wild-only", Icon.CARD),
    "E19": notice("set-aside", Icon.CARD),
    "E20": notice("lost-only", Icon.CARD),
}


def wrong_slot(places: tuple[Place, ...], sensed: frozenset[Place]) -> Say:
    """Return the notice that says where to touch a card. Nobody is sent to a reader that is out of order."""
    return notice("wrong-slot", Map(places)) if sensed.issuperset(places) else notice("use-pad", Icon.PAD)


def question(name: str, seat: Seat, card: Card | None = None, place: Place | None = None) -> Question:
    """Return a question. `from-hand` may be asked of one seat after another, so its id says which."""
    prompt = Prompt(word(f"ask.{name}", name=seat_name(seat)), (word(f"ask.{name}-text"),))
    return Question(f"{name}-{seat}" if name == "from-hand" else name, prompt, card, place)


def not_yet(seat: Seat) -> Say:
    return Say(notice("not-yet", Icon.CROSS, seat).prompt, Sound.MISS)


def swap(wrong: str, right: str) -> Message:
    return word("correct.swap", wrong=verbatim(wrong), right=verbatim(right))


def corrected(seat: Seat, wrong: str, right: str) -> Say:
    return Say(Prompt(word("correct.done"), (swap(wrong, right),), seat), Sound.MATCH)


def was_corrected(seat: Seat, count: int, sound: Sound) -> Say:
    return Say(Prompt(word("notice.show-paper"), (Icon.TICK, word("correct.times", count=count)), seat), sound)


def show_paper(seat: Seat, sound: Sound) -> Say:
    return Say(notice("show-paper", Icon.TICK, seat).prompt, sound)
