"""Leads the cards back to a game that is carried on (T2). It speaks of places alone, and never names a card."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Arrived, Move
from companion.contract.game import Fix, Zone
from companion.contract.journal import Effects, LedBack
from companion.contract.layout import place_name
from companion.contract.names import PAD, Card, Place, Sound
from companion.contract.prompt import Art, Choice, Icon, Map, Prompt, Screen, Via, message
from companion.engine.game import AnyGame
from companion.engine.referee.console import Offer
from companion.engine.referee.fixes import fix_prompt
from companion.engine.referee.menu import REPLACE
from companion.engine.referee.referee import Referee
from companion.modes.mode import CHOOSE, PARCEL, Overlay

SORT_CARDS = Choice("sort-cards", CHOOSE, shows=Prompt(message("sort.title"), (Icon.TAP, message("sort.text"))))
SORTED = Choice("sorted", message("key.done"), default=True)
MIXED = Choice("mixed", message("key.next"))
SKIP = Choice("skip", message("key.skip"), Via.BACK)
MIX = Prompt(message("sort.mix"), (Art("1F500"), message("sort.mix-text")))
NOT_NEEDED = Prompt(message("sort.rest"), (PARCEL, message("sort.rest-text")))


class Sorting(Overlay):
    """Says where each tapped card goes and, on a tray, where each that lies astray does. Nothing is judged."""

    def __init__(self, referee: Referee, game: AnyGame) -> None:
        super().__init__()
        self.wants_spare = False
        self.steps_left: Sequence[Prompt] = ()  # once it is done: what players must still do by hand
        self._referee, self._position, self._game = referee, referee.position, game
        zones = self._position.zones.items()
        self._wanted = {card: zone for card, zone in zones if zone.places and not zone.for_pawn}
        self._wanted |= game.held(self._position.state)
        self._in_hand: list[Card] = []  # the latest last
        self._reporting = False  # the cards that have not been found
        # If they lie as another game left them, being led from there would tell what they are.
        self._must_mix = not self._position.led_back and any(fix.source for fix in self._fixes())
        if not self._missing():
            self._finish(with_steps=not self._wanted or bool(self._position.led_back))

    def unfound(self) -> list[tuple[Card, tuple[Place, ...]]]:
        """Return each card with a place on the board that has not been found, with where it belongs."""
        return [(card, self._targets(card)) for card in self._missing() if self._wanted[card].places]

    def offer(self) -> Offer:
        missing = self._missing()
        if self._must_mix:
            return Offer(MIX, [MIXED])
        if self._reporting and missing:
            held = not self.unfound()  # a blank spare is of no use in a hand
            text = message("sort.missing-held" if held else "sort.missing-text")
            return Offer(
                Prompt(message("sort.missing", count=len(missing)), (text,)), [SORTED, *[REPLACE] * (not held), SKIP]
            )
        return Offer(replace(self._next_step(), hands_on=bool(missing)), [SORTED, SKIP])

    def screen(self) -> Screen:
        screen, left = super().screen(), len(self._missing())
        shows_count = left and not (self._must_mix or self._reporting or self.console.is_nested)
        return replace(screen, note=message("sort.left", count=left)) if shows_count else screen

    def chose(self, choice: str, effects: Effects) -> None:
        effects.sounds.append(Sound.TICK)
        is_part_done = 0 < len(self._missing()) < len(self._wanted)
        if choice == MIXED.id:
            self._must_mix = False
        elif choice == SORTED.id and is_part_done and not self._reporting:
            self._reporting = True
        elif choice == REPLACE.id:
            self.wants_spare = True
        else:
            self._finish(with_steps=choice == SORTED.id)

    def follow(self, moves: Sequence[Move], effects: Effects) -> None:
        """Take in moves, in which cards have their own names. The referee has seen the table already."""
        for move in moves:
            if move.place != PAD:
                others = [card for card in self._in_hand if card != move.card]
                self._in_hand = others if isinstance(move, Arrived) or self._must_mix else [*others, move.card]
                self._reporting = False
            elif isinstance(move, Arrived):
                self._tapped(move.card, effects)
        lying = self._referee.scene().lying
        self._must_mix &= any(lying.get(card, PAD) != PAD for card in self._wanted)
        if all(lying.get(card) in self._targets(card) for card in self._wanted) and not self._fixes():
            effects.sounds.append(Sound.MATCH)
            self._finish(with_steps=True)

    def _tapped(self, card: Card, effects: Effects) -> None:
        self.console.reset()
        self._in_hand, self._must_mix, self._reporting = [card], False, False
        if card in self._wanted and card not in self._position.led_back:
            effects.writes.append(self._position.take(LedBack(card)))
        effects.sounds.append(Sound.TICK if self._missing() else Sound.MATCH)

    def _finish(self, with_steps: bool) -> None:
        self.done = True
        self.steps_left = self._game.set_out(self._position.state) if with_steps else ()

    def _fixes(self) -> list[Fix]:
        return [fix for fix in self._referee.scene().fixes if not fix.zone.for_pawn]

    def _targets(self, card: Card) -> tuple[Place, ...]:
        home = self._position.homes.get(card)
        return (home,) if home else self._position.free_places(card) if card in self._position.zones else ()

    def _missing(self) -> list[Card]:
        """Return the cards that are not yet back: by a reader's word or, where there is none, by having been tapped."""
        lying, awaited = self._referee.scene().lying, {fix.card for fix in self._fixes()}
        tapped = self._position.led_back - awaited
        return [card for card in self._wanted if card not in tapped and lying.get(card) not in self._targets(card)]

    def _next_step(self) -> Prompt:
        """Return where the card in the hand goes. Failing that, ask for one that lies astray, or for a tap."""
        lying, card = self._referee.scene().lying, self._in_hand[-1] if self._in_hand else None
        occupied = set(lying.values())
        if card and (room := [place for place in self._targets(card) if place not in occupied]):
            return self._place_prompt(card, room)
        if card and not self._targets(card):
            return _pile_prompt(self._wanted.get(card) or self._position.zones.get(card))
        if fixes := [fix for fix in self._fixes() if fix.source or fix.card in self._in_hand]:
            return fix_prompt(fixes, lying, card)
        if card:  # its square is taken by a card that no fix asks for
            return self._place_prompt(card, self._targets(card))
        return Prompt(message("sort.title"), (Icon.TAP, message("sort.tap" if self._missing() else "sort.all-back")))

    def _place_prompt(self, card: Card, places: Sequence[Place]) -> Prompt:
        zone = self._position.zones[card]
        is_face_up = zone.face_up or card in self._game.face_up(self._position.state)
        title = "sort.pawn" if zone.for_pawn else "sort.face-up" if is_face_up else "sort.face-down"
        where = place_name(places[0]) if len(places) == 1 else message("sort.any-free")
        return Prompt(message(title), (Map(tuple(places)), where))


def _pile_prompt(zone: Zone | None) -> Prompt:
    """Return where a card goes that has no place on the board."""
    if zone and zone.prompt:
        return zone.prompt
    if zone and zone.seat:
        return Prompt(message("sort.theirs"), (zone.icon, message("sort.theirs-text")), zone.seat)
    return NOT_NEEDED
