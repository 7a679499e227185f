"""Where the things of one `playtest.add` go, so that running a cell again does not double them."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Sequence
from weakref import WeakKeyDictionary

from workbench.notebook import Cell, running_cell
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.items import Item, continues
from workbench.sharing.saved import SavedMatch

Run = tuple[Cell, str] | None  # one run of a cell. All that happens outside a notebook is None
Fits = Callable[[Item, Item], bool]  # whether a new item stands in for an old one
_ALIKE = 0.6  # of its words that an edited text has in common with what it was


class Placer:
    """Remembers which run of which cell added each item. An item from a file has none."""

    def __init__(self) -> None:
        self._added_in: WeakKeyDictionary[Item, Run] = WeakKeyDictionary()
        self._last: Item | None = None

    def place(
        self, items: Sequence[Item], arrivals: Sequence[Item], growing: Sequence[Item]
    ) -> tuple[list[Item], list[Item | None]]:
        """The items with the arrivals among them, and what each stands in for. A table's lines are `growing`."""
        run, placed = running_cell(), list(items)
        olds = self._counterparts(placed, arrivals, growing, run)
        if olds and olds[0] is not None and not isinstance(olds[0], Text):
            self._drop_repeated_lead_in(placed, olds[0], run)
        known = [old for old in olds if old is not None]
        is_rerun = bool(known) and self._is_from_earlier_run(known[0], run)
        at = placed.index(known[0]) if is_rerun else len(placed)
        for new, old in zip(arrivals, olds, strict=True):
            if old is None:
                placed.insert(at, new)
                at += 1
            elif old in placed:
                placed[place := placed.index(old)] = new
                at = place + 1 if is_rerun else at
        return placed, olds

    def remember(self, added: Sequence[Item]) -> None:
        run = running_cell()
        for item in added:
            self._added_in[item], self._last = run, item

    def pass_on(self, old: Item, new: Item) -> None:
        if old in self._added_in:
            self._added_in[new] = self._added_in[old]

    def _counterparts(
        self, items: list[Item], arrivals: Sequence[Item], growing: Sequence[Item], run: Run
    ) -> list[Item | None]:
        for start in (self._after_last(items), *range(len(items))) if arrivals else ():
            passage = items[start : start + len(arrivals)]
            is_more_than_text = not all(isinstance(item, Text) for item in arrivals)
            is_next = start == self._after_last(items) or passage[-1:] == items[-1:]
            is_same = len(passage) == len(arrivals) and all(map(_is_same, passage, arrivals))
            if is_same and (is_more_than_text or is_next):
                return list(passage)

        found: dict[Item, Item] = {}

        def pair(news: Sequence[Item], olds: Sequence[Item], fits: Fits) -> None:
            for new in (new for new in news if new not in found):
                taken = set(found.values())
                if old := next((old for old in olds if old not in taken and fits(old, new)), None):
                    found[new] = old

        others = [item for item in arrivals if not isinstance(item, Text)]
        earlier = [item for item in items if self._is_from_earlier_run(item, run)]
        from_file = [item for item in items if item not in self._added_in]
        pair(others, items, _is_same)
        pair(arrivals, earlier, _is_same)
        pair(arrivals, earlier, _is_revised)
        pair(others, from_file, _is_played_on)
        pair(growing, items, _is_played_on)
        if not others or any(item in found for item in others):
            worded = [item for item in arrivals if isinstance(item, Text) and any(map(str.isalnum, item.markdown))]
            pair(worded, [it for it in items if it in from_file or _is_beside(it, found, items)], _is_same)
        return [found.get(item) for item in arrivals]

    def _after_last(self, items: list[Item]) -> int:
        return items.index(self._last) + 1 if self._last in items else len(items)

    def _is_from_earlier_run(self, item: Item, run: Run) -> bool:
        then = self._added_in.get(item)
        return then is not None and run is not None and then[0] == run[0] and then != run

    def _drop_repeated_lead_in(self, items: list[Item], old: Item, run: Run) -> None:
        """Texts that were added just now, one call each, turn out to be repeats when what they lead up to is one."""
        at, count = items.index(old), 0
        while count < at < len(items) - 1 - count and items[-1] is self._last:
            text, again = items[at - 1 - count], items[-1 - count]
            if not (isinstance(again, Text) and _is_same(text, again) and self._added_in.get(again, ()) == run):
                break
            count += 1
        del items[len(items) - count :]


def _is_beside(item: Item, found: dict[Item, Item], items: list[Item]) -> bool:
    at = items.index(item)
    return any(other in found.values() for other in items[max(at - 1, 0) : at + 2])


def _is_same(old: Item, new: Item) -> bool:
    """Two equal tables or boards under different titles are two items."""
    if type(old) is not type(new) or old._identity != new._identity:
        return False
    return not isinstance(new, Exhibit) or new.title == old.title


def _is_played_on(old: Item, new: Item) -> bool:
    return isinstance(new, SavedMatch) and continues(new, old) and new._record["title"] in ("", old.title)


def _is_revised(old: Item, new: Item) -> bool:
    """A cell may also be rewritten to add something else, and then both are kept."""
    if isinstance(old, Text) and isinstance(new, Text):
        words = difflib.SequenceMatcher(None, old.markdown.split(), new.markdown.split())
        return bool(new.title and new.title == old.title) or words.quick_ratio() >= _ALIKE
    if isinstance(old, Exhibit) and isinstance(new, Exhibit):
        return old._identity == new._identity or old._subject == new._subject
    return continues(new, old)
