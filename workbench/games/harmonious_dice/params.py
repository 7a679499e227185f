"""Everything about Harmonious Dice that can be tuned, and the tables that follow from it."""

from functools import cached_property

from workbench.rules import ORTHOGONAL, Cell, WorkbenchError, param

from .board import WAYS
from .cardsets import straight_ranks
from .combinations import SIZES


class DiceParams:
    players: int = param(4, 2, 4, "Number of players", group="Set-up")
    board_size: int = param(8, doc="Cells a side (D1)", choices=(8, 10, 12), group="Set-up", ruling=True)
    neutral_dice: bool = param(False, doc="Unplayed colours are set up too (D1)", group="Set-up", ruling=True)

    ranks: int = param(13, 5, 13, "Ranks in the deck, from the ace up (D2)", group="Deck")
    jokers: int = param(2, 0, 2, "Jokers in the deck (D2)", group="Deck")
    removed_cards: int = param(3, 0, 50, "Cards put aside unseen (D2)", group="Deck")
    piles: int = param(3, 1, 6, "Piles to collect from (D2)", group="Deck")

    diagonal_moves: bool = param(False, doc="Dice may slide diagonally (D4)", group="Play", ruling=True)
    runs_in_order: bool = param(True, doc="A run must lie in order: 2-1-3 is none (D9)", group="Play", ruling=True)
    overlapping_lines: bool = param(True, doc="Each line in a longer row counts (D9)", group="Play", ruling=True)
    joker_steals: bool = param(False, doc="Jokers steal a card before scoring (D16)", group="Play")

    card_points: int = param(1, 0, 100, "Points for each card held (D13)", group="Points")
    home_penalty: int = param(1, 0, 100, "Points off for each die that never moved (D13)", group="Points")
    two_pair: int = param(1, 0, 100, "Points for two pairs (D14)", group="Points")
    three_of_a_kind: int = param(1, 0, 100, "Points for three of a rank (D14)", group="Points")
    straight: int = param(3, 0, 100, "Points for five consecutive ranks (D14)", group="Points")
    flush: int = param(3, 0, 100, "Points for five of a suit (D14)", group="Points")
    full_house: int = param(5, 0, 100, "Points for a pair and three of a rank (D14)", group="Points")
    four_of_a_kind: int = param(7, 0, 100, "Points for four of a rank (D14)", group="Points")
    straight_flush: int = param(10, 0, 100, "Points for five consecutive of a suit (D14)", group="Points")
    straights_wrap: bool = param(True, doc="Q-K-A-2-3 is a straight (D15)", group="Points", ruling=True)

    def check(self) -> None:
        deck = 4 * self.ranks + self.jokers
        if deck - self.removed_cards < self.piles:
            raise WorkbenchError(
                f"ranks={self.ranks} and jokers={self.jokers} make {deck} cards, so removed_cards={self.removed_cards} "
                f"leaves too few for piles={self.piles}. Remove at most {deck - self.piles}."
            )

    @cached_property
    def colours(self) -> int:
        """How many colours of dice are on the board."""
        return 4 if self.neutral_dice else self.players

    @cached_property
    def start_cells(self) -> tuple[tuple[Cell, ...], ...]:
        """D1: for each colour, the edge cells of the dice showing 1 to 6, and then the centre cell."""
        size = self.board_size
        sides = [(*(Cell(size // 2 - 3 + place, 0) for place in range(6)), Cell(size // 2 - 1, size // 2 - 1))]
        for _ in range(3):
            sides.append(tuple(Cell(cell.y, size - 1 - cell.x) for cell in sides[-1]))  # a quarter turn clockwise
        return tuple(sides[side] for side in ((0, 2, 1, 3) if self.players == 2 else range(4)))

    @cached_property
    def ways(self) -> tuple[int, ...]:
        """D4: the ways that a die may set off."""
        return tuple(range(len(WAYS if self.diagonal_moves else ORTHOGONAL)))

    @cached_property
    def turns(self) -> tuple[tuple[int, ...], ...]:
        """D6: for each way, those that a die may turn into: neither straight on nor back."""
        return tuple(tuple(turn for turn in self.ways if WAYS[turn] not in ((dx, dy), (-dx, -dy))) for dx, dy in WAYS)

    @cached_property
    def straights(self) -> tuple[int, ...]:
        return straight_ranks(self.ranks, self.straights_wrap)

    @cached_property
    def points(self) -> tuple[int, ...]:
        """What each combination pays, in the order of D14."""
        return (
            self.two_pair,
            self.three_of_a_kind,
            self.straight,
            self.flush,
            self.full_house,
            self.four_of_a_kind,
            self.straight_flush,
        )

    @cached_property
    def best_paid_first(self) -> tuple[int, ...]:
        """The combinations that pay anything, by their points per card."""
        paid = [kind for kind, points in enumerate(self.points) if points > 0]
        return tuple(sorted(paid, key=lambda kind: -self.points[kind] / SIZES[kind]))
