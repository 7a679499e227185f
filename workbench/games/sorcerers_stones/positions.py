"""The position format, and the refusal of positions that could not be set up with the game's pieces."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from workbench.rules import WorkbenchError

from .notation import COLOURS, MIRACLE_PLACES, NAMES, OFF_RING, RING, SHUFFLED_TILES, TOP_CARD, Tile
from .params import StonesParams
from .sets import lay_out
from .state import StonesState


def write(fields: dict[str, Any]) -> dict[str, Any]:
    position = {name: value for name, value in fields.items() if name != "bonuses"}
    return {**position, "pawns": [None if place == OFF_RING else place for place in fields["pawns"]]}


def read(position: dict[str, Any], params: StonesParams) -> dict[str, Any]:
    """A position does not say where its points came from, so they all count as stones."""
    if "bonuses" in position:
        raise WorkbenchError("In the position: 'bonuses' is unknown. Give each seat's total in 'scores'.")
    return {**position, "bonuses": [0] * params.players}


def check(state: StonesState) -> None:
    for problems in (_ring_problems, _card_problems, _stone_problems, _ending_problems):
        for where, problem in problems(state):
            raise WorkbenchError(f"In the position, at {where}: {problem}.")


def _ring_problems(state: StonesState) -> Iterator[tuple[str, str]]:
    tiles, wanted = Counter(state.ring), Counter(SHUFFLED_TILES) + Counter({Tile.MIRACLE: len(MIRACLE_PLACES)})
    if len(state.ring) != RING:
        yield "ring", f"it lists {len(state.ring)} tiles, but takes {RING}"
    for tile in wanted - tiles:
        yield "ring", f"it has {tiles[tile]} {tile.name.lower()} tile(s), but takes {wanted[tile]}"
    if any(state.ring[place] != Tile.MIRACLE for place in MIRACLE_PLACES):
        yield "ring", "the miracle tiles belong at places 0 and 6"
    for seat, place in enumerate(state.pawns):
        if not 0 <= place < RING:
            yield f"pawns[{seat}]", f"{place} is outside 0 to {RING - 1}"
    for colour, stack in enumerate(state.markers):
        for marker in stack:
            if not 1 <= marker <= 10:
                yield f"markers[{colour}]", f"{marker} is outside 1 to 10. A bare tile is an empty list"


def _card_problems(state: StonesState) -> Iterator[tuple[str, str]]:
    for seat, cards in enumerate(state.cards):
        for card, count in Counter(cards).items():
            if not 1 <= card <= TOP_CARD:
                yield f"cards[{seat}]", f"there is no card {card}. They run from 1 to {TOP_CARD}"
            if count > 1:
                yield f"cards[{seat}]", f"card {card} is listed {count} times, but a player has only one"


def _stone_problems(state: StonesState) -> Iterator[tuple[str, str]]:
    most = state.params.stones_per_colour
    for colour in COLOURS:
        if (total := state.supply[colour] + sum(held[colour] for held in state.stones)) > most:
            yield "stones and supply", f"{total} {NAMES[colour]} stones are more than stones_per_colour={most}"
    for seat, broken in enumerate(state.broken):
        if broken > (rows := lay_out(state.stones[seat], seat, 0).rows):
            yield f"broken[{seat}]", f"{broken} is more than the {rows} row(s) that this seat's set stones make"


def _ending_problems(state: StonesState) -> Iterator[tuple[str, str]]:
    if state.scorings >= state.params.rounds:
        yield "scorings", f"{state.scorings} would have ended a game of rounds={state.params.rounds}"
    for colour in range(state.seats):
        if state.died_out(colour):
            yield "stones and supply", f"no {NAMES[colour]} stone is left, which would have ended the game"
