"""A print-and-play kit: its pages in order."""

from __future__ import annotations

import inspect
import itertools
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from workbench.errors import WorkbenchError, brief, listing, notify
from workbench.files import FileName
from workbench.messages import _, capitalised, joined, ngettext
from workbench.picture.artwork import Artwork, artwork_of, images_for_print
from workbench.picture.text import wrap
from workbench.picture.theme import lettering
from workbench.play.game import Game
from workbench.sharing.paper import bits, drawings, imposition, listings
from workbench.sharing.paper.boards import PIECE, TILE_SIDE, Board
from workbench.sharing.paper.changes import Changes
from workbench.sharing.paper.designs import Basis, Design
from workbench.sharing.paper.faces import Face
from workbench.sharing.paper.holders import CARD, TILE, TOKEN
from workbench.sharing.paper.imposition import Size
from workbench.sharing.paper.inventory import MOST_COPIES, Inventory
from workbench.sharing.paper.typesetting import Document, Node, Paper, node

MOST_BOARD_PAGES = 100
_SCORE_SHEETS = 2
_TOKEN_SIDE = 22
_BACKS = ("back", "red", "green", "purple", "teal", "black")
_LEAST_LETTERS = 1.8  # millimetres, which is five points

Page = dict[str, Any]


class Copy(NamedTuple):
    """One thing to cut out, by its numbers among the kit's faces."""

    front: int
    back: int | None


def kit_pdf(
    game: Game,
    paper: Paper,
    card_size: object,
    backs: bool | FileName,
    since: Game | None,
    counts: Mapping[str, int] | None,
) -> bytes:
    size = imposition.card_size_named(card_size, paper)
    if not isinstance(backs, bool | str | os.PathLike):
        raise WorkbenchError(_("backs takes True, False or the path of an image, not {given}.", given=brief(backs)))
    if not isinstance(since, Game | None):
        raise WorkbenchError(_("since takes the older game, as wb.load(...) gives, not {given}.", given=brief(since)))
    with images_for_print():
        back = backs if isinstance(backs, bool) else artwork_of(backs, *size, crop=True)
    box = Inventory(game, size)
    box.set_counts({} if counts is None else counts)
    kit = _Kit(box, Document(game.words(game.title), paper), size, back)
    if since is None:
        return kit.whole()
    (old := Inventory(since, size)).set_counts(counts or {}, strict=False)
    return kit.changed(Changes(old, box))


class _Kit:
    def __init__(self, box: Inventory, document: Document, card_size: Size, back: bool | Artwork) -> None:
        self.box, self.document, self.back = box, document, back
        self.sizes = {CARD: card_size, TILE: (TILE_SIDE, TILE_SIDE), TOKEN: (_TOKEN_SIDE, _TOKEN_SIDE)}
        self.faces: list[dict[str, Any]] = []
        self.backs: dict[object, int] = {}

    def whole(self) -> bytes:
        box = self.box
        boards = [(board, self._spread(board)) for board in box.boards]
        pages = [*self._cards({design: design.quantity.copies for design in box.designs}), *self._bits()]
        pages += [page for number, pair in enumerate(boards, 1) for page in self._board(*pair, number)]
        front = [*self._opening(), *listings.components(box, [self._about(*pair) for pair in boards])]
        return self._pdf(front, pages, list(listings.values(box)), bits.printable(box.gauges), _SCORE_SHEETS)

    def changed(self, changes: Changes) -> bytes:
        pages = list(self._cards(changes.to_print()))
        return self._pdf([*self._opening(), *changes.listing()], pages, [], [], 0)

    def _pdf(
        self, front: list[Node], pages: list[Page], values: list[Node], gauges: Sequence[bits.Gauge], score_sheets: int
    ) -> bytes:
        note = _("The start is shaded. A track may be too short: it covers what random games reached.")
        contents = {
            "front": front,
            "faces": self.faces,
            "pages": pages,
            "two_sided": bool(self.back),
            "values": values,
            "tracks": {"title": _("Tracks"), "note": note, "rows": [it._asdict() for it in gauges]},
            "scores": {**listings.score_sheet(self.box.game), "sheets": score_sheets},
            "icons": {name: self._symbol(name, it) for name, it in (("sword", "on_paper"), ("heart", "red"))},
        }
        return self.document.pdf("kit.typ", contents)

    def _opening(self) -> Iterator[Node]:
        game = self.box.game
        yield node("h1", self.document.title)
        about = " ".join(inspect.cleandoc(game.variant.blueprint.rules.__doc__ or "").split("\n\n")[0].split())
        players = ngettext("A kit for {count} player.", "A kit for {count} players.", game.seats)
        yield node("p", joined([players, game.words(about)]))
        actual = _("Print at actual size (100%), and not to fit the page. This line is then 50 mm long.")
        both = _("Print on both sides, and flip on the long edge. Pages are left empty where that is needed.")
        yield node("small", joined([both if self.back else "", actual]))
        yield node("ruler")

    def _cards(self, counts: Mapping[Design, int]) -> Iterator[Page]:
        if (total := sum(counts.values())) > MOST_COPIES:
            raise _too_many(total)
        groups: dict[tuple[str, bool], list[Copy]] = defaultdict(list)
        for design, count in counts.items():
            if count:
                copy = Copy(self._face(self.box.faces[design]), self._back_of(design))
                groups[design.shape, design.quantity.basis is Basis.SPARE] += [copy] * count
        faces = {self.box.faces[it]: self.sizes[it.shape] for it, count in counts.items() if count}
        if cramped := [face.title for face, size in faces.items() if _is_cramped(face, size)]:
            notify(
                _(
                    "The text of {cards} is printed very small. A larger card_size would help.",
                    cards=listing(cramped, 5),
                )
            )
        names = {CARD: _("Cards"), TILE: _("Tiles"), TOKEN: _("Tokens")}
        for shape, is_spare in sorted(groups, key=lambda it: (list(names).index(it[0]), it[1])):
            name = _("Spares, which these parameters do not use") if is_spare else names[shape]
            yield from self._sheets(groups[shape, is_spare], self.sizes[shape], name)

    def _bits(self) -> Iterator[Page]:
        copies = []
        if (total := sum(bit.quantity.copies for bit in self.box.bits)) > MOST_COPIES:
            raise _too_many(total)
        for bit in (bit for bit in self.box.bits if bit.markup):
            copies += [Copy(self._face(Face(bit.name, whole=bit.markup)), None)] * bit.quantity.copies
        return self._sheets(copies, (PIECE + 2, PIECE + 2), _("Pieces"))

    def _sheets(self, copies: Sequence[Copy], size: Size, name: str) -> Iterator[Page]:
        sheets = list(imposition.sheets(copies, size, self.document.paper))
        for number, (some, sheet) in enumerate(sheets, 1):
            caption = _("{name}, {number} of {last}", name=name, number=number, last=len(sheets))
            fronts = [(copy.front, *place) for copy, place in zip(some, sheet.fronts, strict=True)]
            backs = [
                (copy.back, *place) for copy, place in zip(some, sheet.backs, strict=True) if copy.back is not None
            ]
            yield {"size": size, "fronts": fronts, "backs": backs, "marks": sheet.marks, "caption": caption}

    def _face(self, face: Face) -> int:
        art = face.art
        self.faces.append(
            {
                **vars(face),
                "colour": drawings.paint(face.colour),
                "lettering": drawings.paint(lettering(face.colour)),
                "symbol": face.symbol and self._symbol(face.symbol, face.colour),
                "art": self._image(art) if isinstance(art, Artwork) else art and self.document.drawing(art),
                "whole": face.whole and self.document.drawing(face.whole),
                "is_back": False,
            }
        )
        return len(self.faces) - 1

    def _back_of(self, design: Design) -> int | None:
        """All cards of a family have one back, whatever pile they start in, so that none can be told from behind."""
        if not self.back:
            return None
        if (family := design.family or design.sheet) not in self.backs:
            alike = {it.family or it.sheet for it in self.box.designs if it.shape == design.shape}
            name = design.family.name if design.family else design.sheet.table.name  # type: ignore[union-attr]
            self.faces.append(
                {
                    "is_back": True,
                    "title": self.document.title,
                    "kind": capitalised(self.box.game.words.name(name)) if len(alike) > 1 else "",
                    "colour": drawings.paint(_BACKS[self._families.index(family) % len(_BACKS)]),
                    "art": self._image(self.back) if isinstance(self.back, Artwork) else "",
                }
            )
            self.backs[family] = len(self.faces) - 1
        return self.backs[family]

    @property
    def _families(self) -> list[object]:
        return list(dict.fromkeys(design.family or design.sheet for design in self.box.designs))

    def _symbol(self, name: str, colour: str) -> str:
        return self.document.drawing(drawings.symbol(name, colour))

    def _image(self, image: Artwork) -> str:
        return self.document.file(image.content, image.kind.replace("jpeg", "jpg"))

    def _spread(self, board: Board) -> imposition.Spread:
        size = board.area.width, board.area.height
        spread = imposition.spread(size, board.scale, not board.is_to_scale, self.document.paper)
        if (pages := spread.across * spread.down) > MOST_BOARD_PAGES:
            raise WorkbenchError(
                _(
                    "The board would take {pages:,} pages, and the limit is {most}. Print a smaller one.",
                    pages=pages,
                    most=MOST_BOARD_PAGES,
                )
            )
        return spread

    def _about(self, board: Board, spread: imposition.Spread) -> str:
        about = ngettext(
            "A board of {width:.0f} by {height:.0f} mm, on {count} page.",
            "A board of {width:.0f} by {height:.0f} mm, on {count} pages. Cut at the marks, and tape them together.",
            spread.across * spread.down,
            width=board.area.width * spread.scale,
            height=board.area.height * spread.scale,
        )
        return joined([about, _("Setup lays it out at random, and this is one layout.") if board.is_random else ""])

    def _board(self, board: Board, spread: imposition.Spread, number: int) -> Iterator[Page]:
        paper = self.document.paper[::-1] if spread.is_landscape else self.document.paper
        whole = board.area.width * spread.scale, board.area.height * spread.scale
        width, height = whole[0] / spread.across, whole[1] / spread.down
        left, top, file = (paper[0] - width) / 2, (paper[1] - height) / 2, self.document.drawing(board.markup)
        for row, column in itertools.product(range(spread.down), range(spread.across)):
            caption = _("Board {number}, row {row}, column {column}", number=number, row=row + 1, column=column + 1)
            yield {
                "board": file,
                "is_landscape": spread.is_landscape,
                "whole": whole,
                "window": (left, top, width, height),
                "offset": (column * width, row * height),
                "marks": imposition.board_marks(left, top, width, height),
                "caption": caption if spread.across * spread.down > 1 else _("Board {number}", number=number),
            }


def _too_many(total: int) -> WorkbenchError:
    return WorkbenchError(
        _(
            "The kit would have {total:,} things to cut out, and the limit is {most:,}. counts= sets fewer.",
            total=total,
            most=MOST_COPIES,
        )
    )


def _is_cramped(face: Face, size: Size) -> bool:
    lines = sum(len(wrap(text, size[0] * 0.87, _LEAST_LETTERS)) for text in face.texts)
    return not face.whole and lines * _LEAST_LETTERS * 1.25 > size[1] * (0.55 if face.art else 0.72)
