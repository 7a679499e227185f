"""What all boards can do, given their places and which of those are neighbours."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

from workbench.rules.components import Container, T

P = TypeVar("P")
Test = Callable[[P], bool] | None
Link = Callable[[P, P], bool] | None


class Board(Container[T], Generic[P, T]):
    """An item on each place: `board[place]`. A subclass says what the places are, and where each item is kept."""

    def places(self) -> Iterator[P]:
        raise NotImplementedError

    def inside(self, place: P, /) -> bool:
        raise NotImplementedError

    def neighbours(self, place: P, /) -> Iterator[P]:
        raise NotImplementedError

    def _slot(self, place: P) -> int:
        """Of a place on the board."""
        raise NotImplementedError

    def _slots(self) -> int:
        raise NotImplementedError

    def _length(self, start: P, end: P) -> int:
        """Of the step between two neighbours."""
        return 1

    def _checked_slot(self, place: P) -> int:
        if not self.inside(place):
            raise IndexError(f"{place} is not on the board")
        return self._slot(place)

    def __getitem__(self, place: P, /) -> T:
        item: T = self._item(self._checked_slot(place))
        return item

    def __setitem__(self, place: P, value: T, /) -> None:
        self._set_item(self._checked_slot(place), value)

    def __iter__(self) -> Iterator[T]:
        for place in self.places():
            yield self[place]

    def __repr__(self) -> str:
        return f"{{{', '.join(f'{place}: {item!r}' for place, item in self.items())}}}"

    def items(self) -> Iterator[tuple[P, T]]:
        for place in self.places():
            yield place, self[place]

    def fill(self, value: T) -> None:
        for place in self.places():
            self[place] = value

    def count(self, value: T) -> int:
        return sum(item == value for item in self)

    def distance(self, start: P, end: P, through: Test[P] = None) -> int | None:
        """Of the shortest way, or None if there is none. `through` says which places between the two may be passed."""
        far = self._spread(start, through)[0][self._checked_slot(end)]
        return None if far < 0 else far

    def path(self, start: P, end: P, through: Test[P] = None) -> list[P]:
        """The places of the shortest way, with both ends. It is empty if there is none."""
        far, before = self._spread(start, through)
        way = [end]
        if far[self._checked_slot(end)] < 0:
            way.clear()
        while way and way[-1] != start:
            way.append(before[self._slot(way[-1])])
        way.reverse()
        return way

    def within(self, start: P, distance: int, through: Test[P] = None) -> list[P]:
        """The other places that are no farther than this."""
        far = self._spread(start, through)[0]
        return [place for place in self.places() if place != start and 0 <= far[self._slot(place)] <= distance]

    def group(self, start: P, where: Test[P] = None, joined: Link[P] = None) -> list[P]:
        """A place, and all that are joined to it by places that pass `where`, and by steps that pass `joined`.

        With neither, by items equal to its own.
        """
        return self._group(start, where, joined, [False] * self._slots())

    def groups(self, where: Test[P] = None, joined: Link[P] = None) -> list[list[P]]:
        """Each separate group of the places that pass `where`. By default, each group of equal items."""
        found, met = [], [False] * self._slots()
        for place in self.places():
            if not met[self._slot(place)] and (where is None or where(place)):
                found.append(self._group(place, where, joined, met))
        return found

    def longest_route(self, where: Callable[[P], bool]) -> int:
        """The most places that pass `where` in one chain of neighbours, with none twice."""
        free = [False] * self._slots()
        for place in self.places():
            free[self._slot(place)] = where(place)
        most = 0
        for group in self.groups(where):
            for place in group:
                if most < len(group):
                    most = max(most, self._chain(place, free, len(group)))
        return most

    def _chain(self, start: P, free: list[bool], room: int) -> int:
        free[self._slot(start)], most = False, 0
        for near in self.neighbours(start):
            if most < room - 1 and free[self._slot(near)]:
                most = max(most, self._chain(near, free, room - 1))
        free[self._slot(start)] = True
        return 1 + most

    def _group(self, start: P, where: Test[P], joined: Link[P], met: list[bool]) -> list[P]:
        found, done = [start], 0
        met[self._checked_slot(start)] = True
        while done < len(found):
            for near in self.neighbours(found[done]):
                slot = self._slot(near)
                if met[slot] or (where is None and joined is None and self[near] != self[start]):
                    continue
                if (where is None or where(near)) and (joined is None or joined(found[done], near)):
                    met[slot] = True
                    found.append(near)
            done += 1
        return found

    def _spread(self, start: P, through: Test[P]) -> tuple[list[int], list[P]]:
        """By slot: how far each place is, or -1; and the place before it on the way there."""
        far, before = [-1] * self._slots(), [start] * self._slots()
        far[self._checked_slot(start)] = 0
        waiting, done = [start], 0
        while done < len(waiting):
            place = waiting[done]
            done += 1
            for near in self.neighbours(place):
                slot, length = self._slot(near), far[self._slot(place)] + self._length(place, near)
                if far[slot] < 0 or length < far[slot]:
                    far[slot], before[slot] = length, place
                    if through is None or through(near):
                        waiting.append(near)
        return far, before


N = TypeVar("N")


class Links(Board[P, T], Generic[N, P, T]):
    """A board whose places each join two ends, as roads do. Two that share an end are neighbours."""

    def ends(self, link: P, /) -> tuple[N, N]:
        raise NotImplementedError

    def at(self, end: N, /) -> Iterator[P]:
        """Those that start or stop there."""
        raise NotImplementedError

    def _span(self, link: P) -> int:
        return 1

    def _other_end(self, link: P, end: N) -> N:
        one, other = self.ends(link)
        return other if end == one else one

    def neighbours(self, link: P, /) -> Iterator[P]:
        one, other = self.ends(link)
        for near in self.at(one):
            if near != link:
                yield near
        for near in self.at(other):
            if self._other_end(near, other) != one:
                yield near

    def joins(self, start: N, end: N, where: Callable[[P], bool]) -> bool:
        """Whether those that pass `where` lead from one end to the other."""
        reached, done = [start], 0
        while done < len(reached):
            for link in self.at(reached[done]):
                if where(link) and self._other_end(link, reached[done]) not in reached:
                    reached.append(self._other_end(link, reached[done]))
            done += 1
        return end in reached

    def longest_route(self, where: Callable[[P], bool], through: Test[N] = None) -> int:
        """The length of the longest line of those that pass `where`, with none twice. `through` tests the ends."""
        free, most = [False] * self._slots(), 0
        links = [link for link in self.places() if where(link)]
        for link in links:
            free[self._slot(link)] = True
        stops = [end for link in links for end in self.ends(link) if through is not None and not through(end)]
        for link in links:
            for end in self.ends(link):
                most = max(most, self._trail(link, end, free, stops))
        return most

    def _trail(self, link: P, end: N, free: list[bool], stops: list[N]) -> int:
        free[self._slot(link)], most = False, 0
        if end not in stops:
            for near in self.at(end):
                if free[self._slot(near)]:
                    most = max(most, self._trail(near, self._other_end(near, end), free, stops))
        free[self._slot(link)] = True
        return self._span(link) + most


def slots_of(board: Board[Any, Any]) -> dict[Any, int]:
    """For the engine: where each place's item is kept."""
    return {place: board._slot(place) for place in board.places()}
