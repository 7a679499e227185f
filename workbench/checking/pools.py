"""Finds where the bots' guesses differ from a player's: mixed decks, forgotten hands and decks in plain view."""

from __future__ import annotations

import ast
import contextlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from workbench.checking.faults import Fault, Sightings
from workbench.engine import header, hiding
from workbench.engine.components import Component
from workbench.engine.description import Description
from workbench.engine.interpreter import Stage
from workbench.engine.kinds import CollectionKind
from workbench.engine.sources import NoSource, definition_of, quoted_place
from workbench.errors import listing
from workbench.play.match import Match
from workbench.rules.fields import SeenBy

_BEYOND_LUCK = 30  # cards that have to be seen on each side, before decks with none in common count as separate
Cards = Counter[Any]


def _cards(zones: Iterable[Component], cells: array[int]) -> Cards:
    return Counter(card for zone in zones for card, _ in zone.cards(cells))


@dataclass
class _Deck:
    """Zones that setup always gives the same cards, or cards that no other zone of their type gets."""

    zones: list[Component]
    pooled: list[Component]  # the others that guesses trade with
    advice: str
    shown_by: Match | None = None


class SeparateDecks:
    """A deck is separate until play is seen to pass a hidden card across its edge."""

    def __init__(self, description: Description) -> None:
        self._description = description
        self._decks: list[_Deck] | None = None
        self._before: array[int] | None = None

    def watch(self, match: Match) -> None:
        if self._decks is None:
            self._decks = list(_decks_at_the_start(self._description))
        if not self._decks or match.checkpoint.stage is not Stage.TURN:
            self._before = None
            return
        cells = match.machine.cells
        before = match.checkpoint.cells if self._before is None or len(match.steps) == 1 else self._before
        self._decks = [deck for deck in self._decks if not _traded(deck, before, cells)]
        self._before = cells[:]
        if match.player is not None and (open_cases := [deck for deck in self._decks if not deck.shown_by]):
            guess = cells[:]
            hiding.resample(guess, match.variant.blueprint.pools, match.player, cells[header.RNG])
            for deck in open_cases:
                if _cards(deck.zones, guess) != _cards(deck.zones, cells):
                    deck.shown_by = match.at(len(match.steps) - 1)

    def report(self, sightings: Sightings) -> None:
        named: set[Component] = set()
        for deck in self._decks or ():
            own = [zone for zone in deck.zones if zone.seen_by is not SeenBy.EVERYONE]
            if deck.shown_by and named.isdisjoint(own):
                named |= {*own, *deck.pooled}
                ours, others = (listing((zone.path for zone in zones), most=4) for zones in (own, deck.pooled))
                problem = f"The bots' guesses mix the cards of {ours} with those of {others}, but play never did."
                sightings.add(Fault.POOLED, f"{problem} {deck.advice}", deck.shown_by, ours)


def _traded(deck: _Deck, before: array[int], after: array[int]) -> bool:
    had, has = _cards(deck.zones, before), _cards(deck.zones, after)
    if had == has:
        return False
    others_had, others_have = _cards(deck.pooled, before), _cards(deck.pooled, after)
    return bool((has - had) & (others_had - others_have) or (had - has) & (others_have - others_had))


def _decks_at_the_start(description: Description) -> Iterator[_Deck]:
    for pool in description.variant.blueprint.pools:
        hidden = [zone for zone in description.zones if zone.at in pool.zones]
        if pool.faces or len(hidden) < 2:
            continue
        zones = hidden + [it for it in description.zones if it.kind == hidden[0].kind and it.seen_by is SeenBy.EVERYONE]
        deals = {zone: [_cards([zone], cells) for cells in description.deals] for zone in zones}
        own = 'If each seat keeps its own cards, declare its zones with pool="own".'
        named = 'If it is a deck of its own, declare its zones with a pool of their own, as in pool="events".'
        by_owner = [[zone for zone in zones if zone.owner == seat] for seat in range(description.seats)]
        groups = [(group, own) for group in by_owner]
        groups += [(group, named) for group in (*_sharing_cards(deals), *([zone] for zone in hidden))]
        for group, advice in groups:
            pooled = [zone for zone in hidden if zone not in group]
            inside, outside = (
                [sum(each, Cards()) for each in zip(*map(deals.__getitem__, part), strict=True)]
                for part in (group, pooled)
            )
            ours, theirs = sum(inside, Cards()), sum(outside, Cards())
            is_apart = min(ours.total(), theirs.total()) >= _BEYOND_LUCK and not ours & theirs
            if ours and 0 < len(pooled) < len(hidden) and (is_apart or all(each == inside[0] for each in inside)):
                yield _Deck(group, pooled, advice)


def _sharing_cards(deals: dict[Component, list[Cards]]) -> list[list[Component]]:
    """The zones in groups that have no card in common."""
    groups: list[tuple[set[Any], list[Component]]] = []
    for zone, dealt in deals.items():
        cards, zones = set().union(*dealt), [zone]
        for other in [group for group in groups if group[0] & cards]:
            groups.remove(other)
            cards, zones = cards | other[0], other[1] + zones
        groups.append((cards, zones))
    return [zones for _, zones in groups]


class ForgottenHands:
    """Cards that go from one seat's hand to make up another's, with no shuffle, should stay known to the giver."""

    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings
        self._before: array[int] | None = None

    def watch(self, match: Match) -> None:
        before, cells = self._before, match.machine.cells
        self._before = cells[:]
        if before is None or before[header.RNG] != cells[header.RNG] or match.over:
            return
        by_kind = defaultdict(list)
        for zone in match.description.zones:
            by_kind[zone.kind].append(zone)
        for zones in by_kind.values():
            hands = [zone for zone in zones if zone.seen_by is SeenBy.OWNER and not zone.declaration.redraw]
            if len(hands) > 1 and all(cells[it.at] >= before[it.at] for it in zones if it.seen_by is SeenBy.NOBODY):
                self._compare(match, hands, before, cells)

    def _compare(self, match: Match, hands: list[Component], before: array[int], cells: array[int]) -> None:
        had, has = ({hand: _cards([hand], state) for hand in hands} for state in (before, cells))
        for taker in (hand for hand in hands if has[hand] - had[hand]):
            givers = [hand for hand in hands if has[taker] <= had[hand] and had[hand] - has[hand]]
            if givers and not any(seen >> (it.owner or 0) & 1 for it in givers for _, seen in taker.cards(cells)):
                text = (
                    f"The cards of {givers[0].path} went to {taker.path}, and their giver no longer knows them, since "
                    "append and extend make new cards. Assign the hands, as in "
                    "`self.hands = self.hands[1:] + self.hands[:1]`, or use give_all."
                )
                self._sightings.add(Fault.FORGOTTEN, text, match, taker.family)


def report_open_decks(description: Description, sightings: Sightings) -> None:
    """A list is public, so the bots know the order of one that is shuffled."""
    zones = {zone.name for zone in description.zones}  # a struct's list may have the name of a pile
    parts = (part for part in description.root.walk() if part.name not in zones)
    lists = {part.name: part.kind for part in parts if isinstance(part.kind, CollectionKind)}
    for function in description.variant.blueprint.reach.functions if lists else ():
        with contextlib.suppress(NoSource):
            for node in ast.walk(definition_of(function.__code__)):
                match node:
                    case ast.Call(
                        func=ast.Attribute(attr="shuffle"),
                        args=[ast.Attribute(attr=name) | ast.Subscript(value=ast.Attribute(attr=name))],
                    ) if name in lists:
                        place = quoted_place(function.__code__.co_filename, node.lineno)
                        text = (
                            f"The list `{name}` is shuffled at {place}, "
                            "but every seat sees a list, so the bots know its order. "
                            f"To hide it, declare it as a pile, as in `{name}: Zone[{lists[name].item}] = pile(52)`."
                        )
                        sightings.add(Fault.OPEN_DECK, text, None, name)
