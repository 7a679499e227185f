"""The position format, and the refusal of positions that could not be set up with the game's pieces."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from workbench.rules import WorkbenchError

from .cards import ALL_CARDS, NO_CARDS, Cards
from .notation import COLOURS, MIRACLE_PLACES, NAMES, OFF_RING, RING, SHUFFLED_TILES, TOP_CARD, Tile
from .params import StonesParams
from .sets import lay_out
from .state import StonesState

_CARDS = {f"{card}{fraction}": card for card in ALL_CARDS for fraction in ("", ".0")}


def write(fields: dict[str, Any]) -> dict[str, Any]:
    pawns = [None if place == OFF_RING else place for place in fields["pawns"]]
    position = {**fields, "pawns": pawns, "cards": [list(Cards(int(bits))) for bits in fields["cards"]]}
    del position["bonuses"]
    return position


def read(position: dict[str, Any], params: StonesParams) -> dict[str, Any]:
    """A position does not say where its points came from, so they all count as stones."""
    if "bonuses" in position:
        raise WorkbenchError("In the position: 'bonuses' is unknown. Give each seat's total in 'scores'.")
    fields = {**position, "bonuses": [0] * params.players}
    if isinstance(hands := position.get("cards"), list | tuple):
        fields["cards"] = [_read_hand(f"cards[{seat}]", hand) for seat, hand in enumerate(hands)]
    return fields


def _read_hand(where: str, listed: object) -> Cards:
    if not isinstance(listed, list | tuple):
        raise _refusal(where, "it takes a list of cards, such as [1, 2, 5]")
    hand = NO_CARDS
    for entry in listed:
        if (card := _CARDS.get(str(entry).strip())) is None:
            raise _refusal(where, f"there is no card {entry!r:.40}. They run from 1 to {TOP_CARD}")
        if card in hand:
            raise _refusal(where, f"card {card} is listed twice, but a player has only one")
        hand = hand.plus(card)
    return hand


def _refusal(where: str, problem: str) -> WorkbenchError:
    return WorkbenchError(f"In the position, at {where}: {problem}.")


def check(state: StonesState) -> None:
    for problems in (_ring_problems, _stone_problems, _ending_problems):
        for where, problem in problems(state):
            raise _refusal(where, problem)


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
