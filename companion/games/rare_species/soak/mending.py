"""Getting out of a mess by doing as the referee says, and checking that it leads where it should."""

from companion.contract.names import Card, Place
from companion.games.rare_species.soak.party import PLAINLY_MS, Party

MOST_MOVES_A_PIECE = 2  # out of another's way, then home
SPARE_MOVES = 4  # for questions


def mend(party: Party) -> None:
    """Nobody makes a try meanwhile, so the true answer to any question is no."""
    for _ in range(MOST_MOVES_A_PIECE * len(_astray(party)) + SPARE_MOVES):
        if party.room.screen.question:
            party.do("choose no")
        elif party.room.fixes:
            _follow_a_fix(party)
        elif astray := _astray(party):
            _put_back_unasked(party, astray)
        else:
            party.expect()
            return
    party.room.dispute(f"The fixes do not come to an end: {', '.join(party.room.fixes)}.")


def _astray(party: Party) -> list[Card]:
    return [card for card, home in party.account.homes.items() if party.lying.get(card) != home]


def _follow_a_fix(party: Party) -> None:
    cards = [_card_meant(party, fix) for fix in party.room.fixes]
    card = next((card for card in cards if not _in_the_way(party, card)), None)
    if card:
        party.put_home(card, PLAINLY_MS)
    else:
        party.lift(_in_the_way(party, cards[0])[0], PLAINLY_MS)


def _card_meant(party: Party, fix: str) -> Card:
    source, target = fix.split(" -> ")
    there = (
        [card for card in _astray(party) if not _is_read(party, card)] if source == "hand" else party.cards_at(source)
    )
    meant = [card for card in there if _is_within(party.account.homes[card], target)]
    if not meant:
        party.room.dispute(f"The fix {fix} would not bring any piece to where it belongs.")
    return meant[0]


def _put_back_unasked(party: Party, astray: list[Card]) -> None:
    """Where no reader can lead them, they go by memory."""
    for card in astray:
        if _is_read(party, card) and party.senses(party.account.homes[card]):
            party.room.dispute(f"No fix asks for the piece on {party.lying[card]}, which does not belong there.")
    card = min(astray, key=lambda card: len(_in_the_way(party, card)))
    for other in _in_the_way(party, card):
        party.lift(other, PLAINLY_MS)
    party.put_home(card, PLAINLY_MS)


def _in_the_way(party: Party, card: Card) -> list[Card]:
    homes = party.account.homes
    return [other for other in party.cards_at(homes[card]) if homes[other] != homes[card]]


def _is_read(party: Party, card: Card) -> bool:
    place = party.lying.get(card, "pad")
    return place != "pad" and party.senses(place) and len(party.cards_at(place)) == 1


def _is_within(place: Place, target: str) -> bool:
    return place == target or place.startswith(f"{target}-")
