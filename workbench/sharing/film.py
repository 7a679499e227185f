"""The boards of a report. Each look of a piece is drawn once, and a step lists only what has changed."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Sequence
from typing import Any

from markupsafe import Markup

from workbench.errors import WorkbenchError
from workbench.picture import Scene, svg
from workbench.picture.artwork import Artwork
from workbench.picture.piece import Piece
from workbench.picture.reflow import Placed, Reflow, relettered

MOST_LETTERS = 50_000_000
MOST_IMAGE_BYTES = 100_000_000
Run = tuple[int, int]  # a start and a count, in the list before


class Stencils:
    """The SVG definitions that all boards of a report draw on."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._placed: dict[Piece, str] = {}
        self._reflowed: dict[Placed, str] = {}
        self._stencils: dict[tuple[Piece, float, frozenset[int]], tuple[int, float, float]] = {}
        self.reflow = Reflow()
        self._letters = 0
        self._images: dict[Artwork, None] = {}

    def placements(self, pieces: Iterable[Piece]) -> list[str]:
        """For each piece, "number x y"."""
        return [self._placed.get(piece) or self._place(piece) for piece in pieces]

    def on_a_phone(self, scene: Scene) -> tuple[int, list[str]]:
        """The height, and for each piece "number x y scale"."""
        height, pieces = self.reflow(scene)
        return height, [self._reflowed.get(placed) or self._reflow(placed) for placed in pieces]

    def uses(self, placements: Iterable[str]) -> Markup:
        """`placed` in the report's script does the same."""
        plain = Markup('<use href="#s{}" x="{}" y="{}"/>')
        scaled = Markup('<use href="#s{}" transform="translate({} {}) scale({})"/>')
        return Markup().join((scaled if it[3:] else plain).format(*it) for it in map(str.split, placements))

    def definitions(self) -> Markup:
        if sum(len(image.content) for image in self._images) > MOST_IMAGE_BYTES:
            raise WorkbenchError(f"A report holds at most {MOST_IMAGE_BYTES:,} bytes of images. Use smaller ones.")
        pieces = "".join(f'<g id="s{number}">{markup}</g>' for markup, number in self._numbers.items())
        return Markup(svg.image_definitions(self._images) + pieces)

    def _place(self, piece: Piece) -> str:
        self._placed[piece] = "{} {} {}".format(*self._stencil(piece, 0, frozenset()))
        return self._placed[piece]

    def _reflow(self, placed: Placed) -> str:
        number, x, y = self._stencil(placed.piece, placed.least_size, placed.omitted)
        left, top = (f"{value:.1f}".removesuffix(".0") for value in placed.point(x, y))
        self._reflowed[placed] = f"{number} {left} {top}" + f" {placed.scale:g}" * (placed.scale != 1)
        return self._reflowed[placed]

    def _stencil(self, piece: Piece, least_size: float, omitted: frozenset[int]) -> tuple[int, float, float]:
        """The number of its look, and where that goes."""
        if (key := (piece, least_size, omitted)) in self._stencils:
            return self._stencils[key]
        fields: dict[str, Any] = vars(piece)
        across, down = ("x", "y") if "x" in fields else ("left", "top")
        x, y = fields.get(across, 0), fields.get(down, 0)
        if x or y:
            origin: dict[str, Any] = {across: 0, down: 0}
            number = self._stencil(dataclasses.replace(piece, spot="", **origin), least_size, omitted)[0]
        else:
            (alone := Scene(1, 1)).add(piece)  # a scene refuses a piece that is too detailed
            markup = "".join(svg.fragment(relettered(it, least_size, omitted)) for it in alone.layers())
            self._images |= dict.fromkeys(alone.images.values())
            self._letters += len(markup)
            if self._letters > MOST_LETTERS:
                raise WorkbenchError(f"The boards are too detailed for a report: over {MOST_LETTERS:,} bytes of SVG.")
            number = self._numbers.setdefault(markup, len(self._numbers))
        self._stencils[key] = number, x, y
        return number, x, y


def as_changes(lists: Iterable[Sequence[str]]) -> list[list[str | Run]]:
    """Each list as new words and runs copied from the list before. `unfold` in the report's script undoes it."""
    changes: list[list[str | Run]] = []
    before: Sequence[str] = ()
    for words in lists:
        places: dict[str, list[int]] = {}
        for place, word in enumerate(before):
            places.setdefault(word, []).append(place)
        changes.append([])
        at = 0
        while at < len(words):
            runs = ((_run_length(before, start, words, at), start) for start in places.get(words[at], ())[:8])
            count, start = max(runs, default=(0, 0))
            changes[-1].append((start, count) if count > 1 else words[at])
            at += max(count, 1)
        before = words
    return changes


def _run_length(before: Sequence[str], start: int, words: Sequence[str], at: int) -> int:
    most = min(len(before) - start, len(words) - at)
    return next((count for count in range(most) if before[start + count] != words[at + count]), most)
