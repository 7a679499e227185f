"""Assigning to an array or a zone, which keeps its place and takes over the contents. It serves both speeds.

There are two steps, so that `a, b = b, a` can read both before it changes either.
"""

from __future__ import annotations

from typing import Any

from workbench.rules.components import Array, Container, Replaceable, Roster, Struct
from workbench.rules.zones import Secret, Zone

_LOOSE = -1  # in place of a zone's `_ordered`: the cards come from no zone


def can_be_replaced(cls: type) -> bool:
    return issubclass(cls, Replaceable) and not issubclass(cls, Roster)


def taken(place: Any, value: Any) -> Any:
    """What `value` holds now, in the form that `replace` needs for such a place."""
    if isinstance(place, Zone):
        if isinstance(value, Zone):
            rows = [value._item(index) for index in range(len(value))]
            return rows, value._ordered, value._audience, value._has_clues
        if isinstance(place, Secret):
            raise TypeError("a secret cannot be replaced by a value. Set its `value`")
        return [(card, 0) for card in value], _LOOSE, 0, 0
    if isinstance(place._item(0), (Array, Zone)) and not isinstance(place._item(0), Roster):
        return [taken(place._item(0), item) for item in value]
    if isinstance(place._item(0), (Container, Struct)):
        raise TypeError("structs and boards cannot be replaced. Set what they hold, or use a struct's `copy_from`")
    return list(value)


def replace(place: Any, contents: Any) -> None:
    if isinstance(place, Zone):
        _replace_cards(place, contents[0], contents[1], contents[2], contents[3])
        return
    if len(contents) != len(place):
        raise ValueError(f"this array has {len(place)} items, and got {len(contents)}. For any number, use a list")
    for index in range(len(place)):
        if isinstance(place._item(0), (Array, Zone)):
            replace(place._item(index), contents[index])
        else:
            place._set_item(index, contents[index])


def _replace_cards(zone: Zone[Any], rows: Any, ordered: int, audience: int, has_clues: int) -> None:
    if ordered == _LOOSE and not zone._ordered and _keep_only(zone, [card for card, _ in rows]):
        return
    zone.clear()
    zone._has_clues |= has_clues
    for card, seen in rows:
        zone._put(card, seen if ordered or not zone._ordered else audience)


def _keep_only(hand: Zone[Any], cards: list[Any]) -> bool:
    """If the hand is only sorted or thinned out, do that, with what the seats know of the cards that stay."""
    leaving = list(hand)
    for card in cards:
        if card not in leaving:
            return False
        leaving.remove(card)
    for card in leaving:
        hand.remove(card)
    for place in range(len(cards)):
        found = place
        while hand[found] != cards[place]:
            found += 1
        row = hand._item(found)
        hand._set_item(found, hand._item(place))
        hand._set_item(place, row)
    return True
