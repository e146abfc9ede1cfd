"""The boxes that a device has now, and every change to them."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.errors import CompanionError
from companion.contract.game import Face
from companion.contract.journal import Effects, Saved, Unshelved
from companion.contract.names import Card, Uid, pile_of
from companion.contract.own_box import BoxEditor, CardKind, NameSuggestion, as_draft, is_draft
from companion.contract.owner import TagCount
from companion.contract.pack import Pack
from companion.contract.prompt import Art, Message, as_typed, message, verbatim
from companion.engine.box import Box, each_game, new_box_id, shelf, shelved
from companion.modes.mode import DeviceConfig, Tags


class Boxes:
    def __init__(self, kit: DeviceConfig, saved: Saved) -> None:
        self.tags = Tags(saved.tags, kit.layout)
        self._fitted = {box.id: box for box in kit.boxes}
        self._faces: dict[str, list[Face]] = {}
        self._of_packs: dict[str, tuple[Pack, Sequence[Face]]] = {}
        self._boxes = {box.id: box for box in shelf(kit.boxes, saved.boxes) if self._is_readable(box)}
        self._hidden = {box.id for box in saved.boxes} - self._boxes.keys()

    def __getitem__(self, box_id: str) -> Box:
        return self._boxes[box_id]

    def playable(self) -> list[Box]:
        """Return each box whose cards are known, once for each of its games."""
        return each_game(box for box in self.all() if self.is_playable(box))

    def all(self) -> list[Box]:
        """A game's boxes stand together."""
        games = list(dict.fromkeys(box.kind.id for box in self._boxes.values()))
        return sorted(self._boxes.values(), key=lambda box: games.index(box.kind.id))

    def is_added(self, box: Box) -> bool:
        return box.id not in self._fitted

    def ours(self, game: str) -> Box:
        return self._fitted.get(game) or next(box for box in self._fitted.values() if box.kind.id == game)

    def makeable(self) -> list[Box]:
        """One box of each game that can have an own box."""
        return [box for box in self._fitted.values() if box.kind.editor and box is self.ours(box.kind.id)]

    def add_own(self, game: str, effects: Effects) -> Box:
        ours = self.ours(game)
        maker = maker_of(ours)
        pack = maker.pack(maker.blank())
        box_id = self._new_id(game, own=True)
        return self.put(Box(ours.games, as_draft(pack) if maker.decks else pack, ours.words, box_id, own=True), effects)

    def add_copy(self, box: Box, effects: Effects) -> Box:
        box_id = self._new_id(box.kind.id, box.own)
        label = f"{box.label} ({_number(box_id)})" if box.label else ""
        return self.put(replace(box, id=box_id, label=label), effects)

    def put(self, box: Box, effects: Effects) -> Box:
        self._boxes[box.id] = box
        self._faces.pop(box.id, None)
        effects.writes.append(shelved(box))
        return box

    def remove(self, box: Box, effects: Effects) -> None:
        self.tags.clear(box, effects)
        del self._boxes[box.id]
        effects.writes.append(Unshelved(box.id))

    def card_kinds(self, box: Box) -> list[CardKind]:
        return list(maker_of(box).card_kinds(box.pack)) if box.own else []

    def put_lots(self, box: Box, lots: Sequence[CardKind], effects: Effects, draft: bool) -> None:
        pack = maker_of(box).pack(lots)
        self.put(replace(box, pack=as_draft(pack) if draft else pack), effects)

    def name_lot(self, box: Box, lot_id: str, idea: NameSuggestion, effects: Effects) -> None:
        lots = [lot.named(idea) if lot.id == lot_id else lot for lot in self.card_kinds(box)]
        self.put_lots(box, lots, effects, is_draft(box.pack))

    def suggestions(self, box: Box, deck: str) -> Sequence[NameSuggestion]:
        return maker_of(box).suggestions(self.ours(box.kind.id).pack, deck)

    def faces(self, box: Box) -> list[Face]:
        """The cards that need tags in this build. A draft has one face for each of its piles so far."""
        if box.id not in self._faces:
            self._faces[box.id] = self._piles(box) if is_draft(box.pack) else self.tags.faces(box)
        return self._faces[box.id]

    def face(self, box: Box, card: Card) -> Face | None:
        faces = self.faces(box) if is_draft(box.pack) else self._faces_of_pack(box)
        pile = pile_of(card)
        return next((face for face in faces if card == face.card or pile == face.pile), None)

    def holder(self, uid: Uid) -> tuple[Box, Card] | None:
        """None also for a tag whose box is a pack folder that has gone."""
        return next(((box, card) for box in self._boxes.values() if (card := self.tags.card(box, uid))), None)

    def tag_count(self, box: Box) -> TagCount:
        """A pile may have more cards than its pack says."""
        done, tagged = len(self.tags.cards(box)), set(self.tags.cards(box).values())
        return TagCount(done, None if is_draft(box.pack) else done + sum(f.card not in tagged for f in self.faces(box)))

    def is_playable(self, box: Box) -> bool:
        """Every kind of card has a tag, though a pile may be short."""
        known = {name for card in self.tags.cards(box).values() for name in (card, pile_of(card))}
        return not is_draft(box.pack) and all((face.pile or face.card) in known for face in self.faces(box))

    def _is_readable(self, box: Box) -> bool:
        """A stored pack that this version's rules refuse must not keep the first screen from showing."""
        if not self.is_added(box):
            return True
        if (box.own and not box.kind.editor) or (is_draft(box.pack) and not (box.own and maker_of(box).decks)):
            return False
        try:
            self.card_kinds(box)
            self.faces(box)
        except (CompanionError, KeyError, ValueError):
            return False
        return True

    def _faces_of_pack(self, box: Box) -> Sequence[Face]:
        """All of them, whatever the build. They are kept, since a count asks once for every card."""
        if box.id not in self._of_packs or self._of_packs[box.id][0] is not box.pack:
            self._of_packs[box.id] = box.pack, box.kind.faces(box.pack)
        return self._of_packs[box.id][1]

    def _piles(self, box: Box) -> list[Face]:
        decks = {deck.id: deck.name for deck in maker_of(box).decks}
        return [
            Face(f"{lot.id}-1", verbatim(lot.shown), (Art(lot.art),), decks[lot.deck], pile=lot.id)
            for lot in self.card_kinds(box)
        ]

    def _new_id(self, game: str, own: bool) -> str:
        """Not one whose tags have outlived it."""
        return new_box_id(game, own, {*self._boxes, *self._hidden, *self.tags.box_ids()})


def maker_of(box: Box) -> BoxEditor:
    assert box.kind.editor
    return box.kind.editor


def name_of(box: Box) -> Message:
    """What tells it from the game's other boxes."""
    number = _number(box.id)
    if box.id == box.kind.id:
        return message("box.copy", number=1)
    if box.label or number is None:
        return as_typed(box.label) if box.label else verbatim(box.pack.name)
    if box.own:
        return message("box.own") if number == 1 else message("box.another-own", number=number)
    return message("box.copy", number=number)


def full_name_of(box: Box) -> Message:
    return message("box.full", game=box.game.info.name, box=name_of(box))


def _number(box_id: str) -> int | None:
    """That of an added box, as `new_box_id` gave it."""
    number = box_id.rpartition("-")[2]
    return int(number) if "." in box_id and number.isdecimal() else None
