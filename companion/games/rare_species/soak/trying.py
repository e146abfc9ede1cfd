"""A try and a release, done by the book."""

from companion.contract.events import Ruling
from companion.contract.names import PAD, Card
from companion.games.rare_species.soak.account import CAGES, FEMALES, PARK, YELLOWS, mate
from companion.games.rare_species.soak.party import PLAINLY_MS, Party
from companion.games.rare_species.soak.secrecy import NOTICED_MS

RECALLED = 0.9
CLAIMED = 0.4  # of the matches and releases that a tray could take with no tap
LIFTED_FIRST = 0.3
PAIR_CLAIM_MS = 1000


def pick(party: Party) -> Card:
    """Mostly the right female, if they have seen her. If not, one that they have not seen."""
    account = party.account
    allowed = account.own() if account.is_full() else account.females()
    at_hand = [card for card in allowed if party.lying.get(card) == account.homes[card]] or allowed
    wanted = f"female-{account.sought}"
    if not party.happens(RECALLED):
        return party.chance.choice(at_hand)
    if wanted in at_hand and wanted in party.seen:
        return wanted
    return party.chance.choice([card for card in at_hand if card not in party.seen] or at_hand)


def make_try(party: Party, card: Card) -> None:
    matches = FEMALES[card] == party.account.sought
    if PAD in party.blind or (matches and party.all_is_sensed and party.happens(CLAIMED)):
        claim(party, card)
    else:
        show(party, card)


def turn_over(party: Party, card: Card) -> list[Ruling]:
    """Enter a try in the account, just before the gesture that lets the referee rule on it."""
    account = party.account
    party.begin_move()
    cages = account.free(CAGES[account.turn])
    rulings = account.turn_over(card, party.chance.choice(cages) if cages else None)
    party.seen.add(card)
    party.last_ruled = card
    party.secrecy.turned_over(FEMALES[card])
    party.secrecy.foresee(account)
    return rulings


def hear_verdict(party: Party, card: Card, rulings: list[Ruling], patience_ms: int = NOTICED_MS) -> None:
    party.expect(rulings, patience_ms)
    party.secrecy.verdict_given(party.room.now_ms)
    party.note_if_seen(card)


def show(party: Party, card: Card) -> None:
    if party.happens(LIFTED_FIRST):
        party.lift(card)
    rulings = turn_over(party, card)
    party.tap(card)
    if party.room.screen.question:
        party.do("choose yes")
    hear_verdict(party, card, rulings)


def claim(party: Party, card: Card) -> None:
    account = party.account
    if account.owner(card) == account.turn:
        _claim_pair(party, card, f"male-{account.sought}")
        return
    cages = account.free(CAGES[account.turn])
    if party.happens(LIFTED_FIRST):
        party.lift(card)
    rulings = turn_over(party, card)
    party.pass_over(card, account.homes[card] if account.homes[card] in cages else cages[0], PLAINLY_MS)
    hear_verdict(party, card, rulings)


def _claim_pair(party: Party, card: Card, male: Card) -> None:
    first, second = party.chance.sample([card, male], 2)
    party.lift(first)
    rulings = turn_over(party, card)
    party.lift(second)
    hear_verdict(party, card, rulings, PAIR_CLAIM_MS + NOTICED_MS)
    party.put_home(male)


def put_away(party: Party, card: Card) -> None:
    party.put_home(card)
    if party.account.homes[card] == PARK:
        party.put_home(mate(card))


def release(party: Party) -> Card:
    """Returns her, perhaps still in a hand."""
    account = party.account
    card = party.chance.choice(account.own())
    party.begin_move()
    rulings = account.release(card, party.chance.choice(account.free(YELLOWS)))
    party.last_ruled = card
    if PAD in party.blind or (party.all_is_sensed and party.happens(CLAIMED)):
        party.put_home(card)
    else:
        party.tap(card)
    party.expect(rulings)
    return card
