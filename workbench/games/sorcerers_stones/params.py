"""Everything about Sorcerer's Stones that can be tuned."""

from workbench.rules import WorkbenchError, param

MOST_MARKERS = 8


class StonesParams:
    players: int = param(5, 2, 5, "Number of players (S1)", group="Set-up")
    stones_per_colour: int = param(20, 1, 100, "Stones of each colour in the game (S1)", group="Set-up")
    starting_stones: int = param(10, 0, 100, "Stones of their own that each player starts with (S1)", group="Set-up")
    markers: tuple[int, ...] = param(
        (4, 3, 2),
        1,
        10,
        "Each element's markers, from the top (S3)",
        length=(0, MOST_MARKERS),
        group="Set-up",
        ruling=True,
    )

    start_player: str = param(
        "fixed", doc="Who plays the first card (S4)", choices=("fixed", "rotate", "lowest"), group="Turn", ruling=True
    )
    movement: tuple[int, ...] = param(
        (5, 5, 4, 4, 3, 3, 2, 2, 1, 1), 1, 12, "How far cards 1 to 10 move (S5)", length=10, group="Turn", ruling=True
    )
    both_directions: bool = param(False, doc="Pawns may move against the clock (S5)", group="Turn", ruling=True)

    set_key_cost: int = param(2, 0, 10, "A raid's price for a key in a set (S10)", group="Tiles")
    refill_markers: bool = param(False, doc="Markers come back after each scoring (S10)", group="Tiles", ruling=True)
    supply_any_colour: bool = param(False, doc="The supply gives any colour (S11)", group="Tiles", ruling=True)

    stone_points: int = param(1, 0, 100, "Points for each stone in a set, at each scoring (S14)", group="Scoring")
    set_bonus: int = param(10, 0, 100, "Points for cashing a complete set (S14)", group="Scoring")
    rounds: int = param(6, 1, 50, "Scorings in a game (S15)", group="Scoring")

    def check(self) -> None:
        if self.starting_stones > self.stones_per_colour:
            raise WorkbenchError(
                f"starting_stones={self.starting_stones} is more than stones_per_colour={self.stones_per_colour}. "
                "Lower the first or raise the second."
            )
