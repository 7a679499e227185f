"""A note while it is being written: its rings and arrows so far."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from workbench.picture import Scene
from workbench.play.notes import Arrow, Note, Place, with_notes

T = TypeVar("T")
_LARGEST_SNAP = 140  # a click on a wider spot, such as a player's whole area, means the point itself


@dataclass
class Draft:
    edited: Note | None = None
    marks: list[Place] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    arrow_tool: bool = False
    arrow_start: Place | None = None

    def touch(self, scene: Scene, places: Sequence[str | Sequence[float]]) -> None:
        """A click or a drag. Doing the same again takes the ring or arrow away."""
        found = [_snapped(scene, place) for place in places]
        if self.arrow_tool and len(found) == 1:
            if self.arrow_start is None:
                self.arrow_start = found[0]
                return
            found.insert(0, self.arrow_start)
        self.arrow_start = None
        start, end = found[0], found[-1]
        if start == end:
            _toggle(self.marks, start)
        else:
            _toggle(self.arrows, (start, end))

    def over(self, scene: Scene) -> Scene:
        marks = (*self.marks, *([] if self.arrow_start is None else [self.arrow_start]))
        return with_notes(scene, [Note("", 0, None, marks, tuple(self.arrows))])


def _toggle(items: list[T], item: T) -> None:
    if item in items:
        items.remove(item)
    else:
        items.append(item)


def _snapped(scene: Scene, place: str | Sequence[float]) -> Place:
    if isinstance(place, str):
        return place
    x, y = place
    for name, area in reversed(scene.spots.items()):
        if area.holds(x, y) and max(area.width, area.height) <= _LARGEST_SNAP:
            return name
    return round(x), round(y)
