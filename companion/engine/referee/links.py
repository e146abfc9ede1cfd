"""One-seat links. A link can be taken only while it is on offer, and belongs to the first phone that takes it."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.contract.events import Joined, Sent
from companion.contract.inputs import PageRequest
from companion.contract.journal import Entry, Paired, Unpaired
from companion.contract.names import Seat
from companion.contract.phones import Network, SeatContent, SeatPage, digest
from companion.engine.referee.consent import Pending, history
from companion.engine.referee.position import Position


@dataclass(frozen=True, repr=False)
class Offered:
    """The link that the screen is showing."""

    seat: Seat
    link: str  # the token's digest
    url: str


class Links:
    def __init__(self, network: Network | None, position: Position) -> None:
        self._network, self._position = network, position
        self.offered: Offered | None = None
        self.address: str | None = None
        self.look_for_network()

    def look_for_network(self) -> None:
        self.address = self._network.address() if self._network else None

    def offer(self, seat: Seat) -> None:
        """Offer a seat a new link. Its old one lasts until this one is taken."""
        self.offered = None
        if self._network and self.address:
            token = self._network.new_token()
            self.offered = Offered(seat, digest(token), self.address + token)

    def void(self, seat: Seat) -> list[Entry]:
        self.offered = None
        return [self._position.take(Unpaired(seat))] if seat in self._position.phones else []

    def admit(self, request: PageRequest) -> tuple[list[Entry], Joined | Sent | None]:
        """Return what to store and what to tell the game, for a phone that takes a link or sends its ticks."""
        link, key = digest(request.token), digest(request.key)
        if self.offered and self.offered.link == link:
            seat = self.offered.seat
            return [*self.void(seat), self._position.take(Paired(seat, link, key))], Joined(seat)
        if (owner := self.seat_of(request)) and request.ticks is not None:
            return [], Sent(owner, request.ticks)
        return [], None

    def seat_of(self, request: PageRequest) -> Seat | None:
        """Return the seat whose page this phone has taken."""
        link, key = digest(request.token), digest(request.key)
        return next((seat for seat, paired in self._position.phones.items() if paired == Paired(seat, link, key)), None)

    def pages(self, content_of: Callable[[Seat], SeatContent | None], pending: Pending | None) -> dict[str, SeatPage]:
        """Return each seat's page, by the digest of its token."""
        accesses = self._position.accesses
        pages = {
            phone.link: SeatPage(
                seat,
                phone.key,
                content_of(seat),
                pending.request_for(seat) if pending else None,
                history(accesses, seat),
            )
            for seat, phone in self._position.phones.items()
        }
        return pages | ({self.offered.link: SeatPage(self.offered.seat)} if self.offered else {})
