"""What lies on the table, and how a player's stones behave as sets (S7 to S9)."""

from collections.abc import Iterator

from workbench.rules import Array, Rules, Seat, SeenBy, Zone, array, bounded, derived, per_seat, pile, under_way, zone

from .cards import Cards
from .notation import COLOURS, OFF_RING, RING, SetBroken, Tile
from .params import MOST_MARKERS, StonesParams
from .sets import Layout, lay_out


class StonesState(Rules):
    """A seat's keys are its stones of the colour that has its number."""

    params: StonesParams

    ring: Zone[Tile] = zone(RING, SeenBy.NOBODY)
    pawns: Array[int] = per_seat(OFF_RING)
    stones: Array[Array[int]] = per_seat(array(len(COLOURS), bounded(0, 100)))  # by seat, then by colour
    broken: Array[int] = per_seat(bounded(0, 100))
    supply: Array[int] = array(len(COLOURS), bounded(0, 100))
    markers: Array[Zone[int]] = array(len(COLOURS), pile(MOST_MARKERS, SeenBy.EVERYONE))
    cards: Array[Cards] = per_seat()
    scores: Array[int] = per_seat(bounded(0, 1_000_000))
    bonuses: Array[int] = per_seat()  # how much of each score came from cashed sets
    scorings: int = bounded(0, 50)
    start_player: Seat

    layouts: Array[Layout] = derived(per_seat())

    played: Array[int] = under_way(per_seat())  # 0 until the seat has played a card
    moved: Array[bool] = under_way(per_seat())
    acting: Seat | None = under_way(None)
    target: Seat | None = under_way(None)  # who is raided, traded with or cursed
    budget: int = under_way()  # still to spend on a raid, or to take from the supply or a trading partner
    keys_on_offer: int = under_way()  # the partner's keys that were loose when the trade began
    set_aside: Array[bool] = under_way(array(len(COLOURS)))  # by colour: given in a trade, and not yet handed over

    def steps_for(self, card: int) -> Iterator[int]:
        """S5."""
        farthest = self.params.movement[card - 1]
        for steps in range(1, farthest + 1):
            yield steps
            if self.params.both_directions:
                yield -steps

    def value_of(self, element: int) -> int:
        """S3: the top marker, or the 1 that is printed on the tile."""
        return self.markers[element].top if len(self.markers[element]) else 1

    def change(self, seat: int, colour: int, count: int) -> None:
        self.stones[seat][colour] += count
        self.repack(seat)

    def repack(self, seat: int) -> None:
        """S8."""
        self.layouts[seat] = lay_out(self.stones[seat], seat, self.broken[seat])
        self.broken[seat] = self.layouts[seat].broken

    def break_set(self, seat: int) -> None:
        """S9. The caller takes the key away."""
        self.broken[seat] += 1
        self.log(SetBroken(seat))

    def spare(self, seat: int, colour: int) -> int:
        """S7: the seat's stones of a colour, but for its keys in sets."""
        return self.layouts[seat].loose_keys if colour == seat else self.stones[seat][colour]

    def has_stones(self, seat: int) -> bool:
        return self.stones[seat][seat] + self.layouts[seat].set_stones > 0

    def died_out(self, colour: int) -> bool:
        return self.supply[colour] == 0 and all(held[colour] == 0 for held in self.stones)

    def a_colour_died_out(self) -> bool:
        return any(self.died_out(colour) for colour in range(self.seats))
