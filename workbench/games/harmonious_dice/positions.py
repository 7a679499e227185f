"""Refuses positions that could not be set up with the game's pieces."""

from collections import Counter

from workbench.rules import JOKER, Cell, PlayingCard, WorkbenchError, playing_cards

from .params import DiceParams


def check_dice(dice: list[tuple[Cell, int, bool]], params: DiceParams) -> None:
    """Each die is given as its cell, its owner, and whether it is at home."""
    for cell, count in Counter(cell for cell, _, _ in dice).items():
        if count > 1:
            raise _refusal(f"{count} dice stand on {cell}. Give each die a cell of its own.")
    for die in dice:
        _check_die(*die, params)


def _check_die(cell: Cell, owner: int, home: bool, params: DiceParams) -> None:
    size = params.board_size
    if not (0 <= cell.x < size and 0 <= cell.y < size):
        raise _refusal(f"{cell} is off the board, which runs from a1 to {Cell(size - 1, size - 1)} (see `board_size`).")
    if not 0 <= owner < params.colours:
        raise _refusal(
            f"the die on {cell} has owner {owner}, but owners run from 0 to {params.colours - 1} "
            "(see `players` and `neutral_dice`)."
        )
    if home and not any(cell in side[:6] for side in params.start_cells):
        raise _refusal(f'the die on {cell} is not on an edge start cell, so it needs "home": false.')


def rest_of_deck(named: list[PlayingCard], params: DiceParams) -> list[PlayingCard]:
    """The cards that a position names nowhere."""
    deck, held = Counter(playing_cards(params.ranks, params.jokers)), Counter(named)
    for card in held - deck:
        if card == JOKER:
            raise _refusal(f"JK is named {held[card]} time(s), but the deck has jokers={params.jokers}.")
        if card not in deck:
            raise _refusal(f"{card} is not in a deck of ranks={params.ranks}, which count from the ace up.")
        raise _refusal(f"{card} is named {held[card]} times, but the deck has only one. Keep it in one place.")
    return list((deck - held).elements())


def _refusal(problem: str) -> WorkbenchError:
    return WorkbenchError(f"In the position: {problem}")
