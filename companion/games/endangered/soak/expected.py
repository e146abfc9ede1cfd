"""What the referee's state must be, by the players' model."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from companion.games.endangered.soak.model import DECKS, EQUIPMENT, Model, Player

Truth = Mapping[str, Any]


def progress(model: Model, way: str, step: str, actor: int) -> dict[str, object]:
    """Return the expected state, apart from the cards."""
    players, over = model.players, step == "over"
    state: dict[str, object] = {
        "step": step,
        "winners": model.winners if over else [],
        "animals": [player.animal for player in players],
        "checklists": [_shown_checklist(player) for player in players],
        "pawns": [player.square if way == "full" and player.away != "gone" else None for player in players],
        "readers": [_reader(model, player) if way == "full" and player.away != "gone" else None for player in players],
        "away": [player.seat for player in players if player.away],
    }
    if way == "claims":  # it is told of ENTER, but not of the turn on which they go in
        return state | {"turn": None, "stages": [player.stage.replace("waiting", "inner") for player in players]}
    state |= {"turn": None if over else model.turn, "stages": [player.stage for player in players]}
    return state if over and model.out_of_time else state | {"actor": actor}


def cards(model: Model) -> dict[str, object]:
    """Return the expected cards, if no tap was missed. Only an unseen shuffle makes them differ from the real ones."""
    untold, left_out = model.untold, model.left_out
    discards = {
        deck: [*untold.get(deck, ()), *(card for card in model.discards[deck] if card not in left_out)]
        for deck in DECKS
    }
    piles = {deck: left_out.union(pile).difference(untold.get(deck, ())) for deck, pile in model.piles.items()}
    return {
        "hands": [sorted(player.hand) for player in model.players],
        "aside": [sorted(player.aside) for player in model.players],
        "discards": discards,
        "unplaced": {deck: [card for card in model.box.decks[deck] if card in piles[deck]] for deck in DECKS},
    }


def each_card_once(model: Model, truth: Truth) -> str | None:
    """Return a complaint unless the referee has every card in one place."""
    places = [*truth["hands"], *truth["aside"], *truth["discards"].values(), *truth["unplaced"].values()]
    named = [card for place in places for card in place if card]
    if len(named) == len(model.box.kind) and model.box.kind.keys() == set(named):
        return None
    counts = Counter(named)
    card = next(card for card in (*model.box.kind, *named) if counts[card] != 1 or card not in model.box.kind)
    return f"The referee has {card} in {counts[card]} places."


def hands_of_the_right_size(model: Model, truth: Truth) -> str | None:
    """Return a complaint if a hand is of the wrong size between moves, whatever taps have been missed."""
    for player, hand, aside in zip(model.players, truth["hands"], truth["aside"], strict=True):
        if (len(hand), len(aside)) != (len(player.hand), len(player.aside)):
            return f"The referee gives seat {player.seat} a hand of {len(hand)}, with {len(aside)} set aside."
    return each_card_once(model, truth)


def only_what_was_shown(model: Model, truth: Truth) -> str | None:
    """Return a complaint unless, with claims only, the referee knows just the equipment of those who are in."""
    for player, hand, aside in zip(model.players, truth["hands"], truth["aside"], strict=True):
        known = sorted(player.cards[EQUIPMENT]) if player.stage in ("waiting", "inner") else []
        if (believed := [card for card in (*hand, *aside) if card]) != known:
            return f"The referee believes that seat {player.seat} has {believed}, and has been shown {known}."
    return each_card_once(model, truth)


def _shown_checklist(player: Player) -> list[str]:
    return sorted(kind for deck in DECKS if deck not in player.on_paper for kind in player.wants[deck])


def _reader(model: Model, player: Player) -> str | None:
    return model.box.tracks[player.deck][player.square - 1].reader
