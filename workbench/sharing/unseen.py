"""Which cards a seat never saw in a match, so that its report can keep their names out of people's words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from workbench.engine.kinds import Kind
from workbench.engine.layout import Shape
from workbench.engine.notation import to_json
from workbench.play.match import Match
from workbench.rules.zones import Zone


class CardWatch:
    def __init__(self, match: Match) -> None:
        places = (place for place in match.variant.blueprint.root.walk() if place.is_a(Zone))
        self._zones = [(it.at, it.item(0).at, it.content.card) for it in places if isinstance(it.content, Shape)]
        self._seen_by: dict[Kind, dict[tuple[int, ...], int]] = {kind: {} for _, _, kind in self._zones}

    def look(self, moment: Match) -> None:
        cells = moment.machine.cells
        for zone, first, kind in self._zones:
            seen_by, stride = self._seen_by[kind], kind.width + 1  # a card, and then a bit for each seat that knows it
            for slot in range(first, first + cells[zone] * stride, stride):
                card = tuple(cells[slot : slot + kind.width])
                seen_by[card] = seen_by.get(card, 0) | cells[slot + kind.width]

    def unseen(self, seat: int, told: Iterable[str]) -> list[str]:
        """`told` is all that the seat read, since a card may be shown outside any zone. Bare numbers are no names."""
        names: tuple[set[str], set[str]] = set(), set()
        for kind, cards in self._seen_by.items():
            for card, seats in cards.items():
                forms = [to_json(kind, kind.decode(card, 0), loadable) for loadable in (True, False)]
                names[seats >> seat & 1].update(_texts(forms))
        hidden = [name for name in names[0] - names[1] if any(map(str.isalpha, name))]
        return sorted(set(hidden).difference(naming(hidden).findall("\n".join(told))))


def naming(names: Iterable[str]) -> re.Pattern[str]:
    """Finds the names as whole words. A Korean particle may follow one without a space."""
    either = "|".join(map(re.escape, sorted(filter(None, names), key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![A-Za-z0-9])(?:{either})(?![A-Za-z0-9])")


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
