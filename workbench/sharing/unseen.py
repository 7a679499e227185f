"""Which cards a seat never saw in a match, so that its report can keep their names out of people's words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from workbench.engine.notation import to_json
from workbench.play.match import Match


class CardWatch:
    def __init__(self, match: Match) -> None:
        self._zones = match.description.zones
        self._seen_by: dict[tuple[Any, Any], int] = defaultdict(int)  # by kind and card: a bit for each seat

    def look(self, moment: Match) -> None:
        for zone in self._zones:
            for card, seen in zone.cards(moment.machine.cells):
                self._seen_by[zone.kind, card] |= seen

    def unseen(self, seat: int, told: Iterable[str]) -> list[str]:
        """`told` is all that the seat read, since a card may be shown outside any zone. Bare numbers are no names."""
        names: tuple[set[str], set[str]] = set(), set()
        for (kind, card), seats in self._seen_by.items():
            names[seats >> seat & 1].update(_texts([to_json(kind, card, loadable) for loadable in (True, False)]))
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
