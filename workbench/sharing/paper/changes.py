"""The cards that differ between two versions of a game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from workbench.messages import _
from workbench.sharing.paper.designs import Basis, Design
from workbench.sharing.paper.faces import Face
from workbench.sharing.paper.inventory import Inventory
from workbench.sharing.paper.listings import changed_values
from workbench.sharing.paper.typesetting import Node, node, table


class Changes:
    """A card is the same card if it has the same face."""

    def __init__(self, old: Inventory, new: Inventory) -> None:
        self._old, self._new = old, new
        before, after = _copies(old), _copies(new)
        guessed = _guessed(old) & _guessed(new)  # two samples of play differ by chance
        self._added = Counter({face: count for face, count in (after - before).items() if face not in guessed})
        self._removed = Counter({face: count for face, count in (before - after).items() if face not in guessed})
        self._before, self._after = before, after

    def to_print(self) -> dict[Design, int]:
        designs = {self._new.faces[design]: design for design in self._new.designs}
        return {designs[face]: count for face, count in self._added.items()}

    def listing(self) -> Iterator[Node]:
        yield node("h2", _("What changed"))
        if not (self._added or self._removed):
            yield node("p", _("No card has changed, so there is none to print."))
        unsure = {self._new.faces[it] for it in self._new.designs if not it.quantity.is_sure}
        if self._removed:
            yield node("h3", _("Take these out"))
            rows = [(face.title, str(count), self._why_out(face)) for face, count in self._removed.items()]
            yield table([_("Name"), _("Number"), _("Why")], rows, numeric=[1], shares=[1, 0, 1])
        if self._added:
            yield node("h3", _("Put these in"))
            rows = [(it.title, f"{n}{' ?' * (it in unsure)}", self._why_in(it)) for it, n in self._added.items()]
            yield table([_("Name"), _("Number"), _("Why")], rows, numeric=[1], shares=[1, 0, 1])
        if unsure & self._added.keys():
            yield node("small", _("A number with ? could not be read from the rules. A whole kit says why."))
        yield from changed_values(self._old.game, self._new.game)
        if _furniture(self._old) != _furniture(self._new):
            yield node("p", _("The board or the pieces have changed too. A whole kit has the new ones."))

    def _why_out(self, face: Face) -> str:
        if self._after[face]:
            return _("There are now {now}, and there were {before}.", now=self._after[face], before=self._before[face])
        return _("It has a new version.") if _has_title(self._added, face) else _("It is no longer in the game.")

    def _why_in(self, face: Face) -> str:
        if self._before[face]:
            return _("There are now {now}, and there were {before}.", now=self._after[face], before=self._before[face])
        return _("It replaces the old version.") if _has_title(self._removed, face) else _("It is new.")


def _copies(box: Inventory) -> Counter[Face]:
    copies: Counter[Face] = Counter()
    for design in box.designs:
        copies[box.faces[design]] += design.quantity.copies
    return copies


def _guessed(box: Inventory) -> set[Face]:
    return {box.faces[design] for design in box.designs if design.quantity.basis in (Basis.PLAY, Basis.SPARE)}


def _has_title(faces: Counter[Face], face: Face) -> bool:
    return any(other.title == face.title for other in faces)


def _furniture(box: Inventory) -> object:
    boards = [board.area[2:] if board.is_random else board.markup for board in box.boards]
    return boards, [(bit.name, bit.quantity.copies) for bit in box.bits if bit.quantity.is_sure]
