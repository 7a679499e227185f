"""A spreadsheet's cells as text, whatever kind of file they came from."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

MOST_LINES = 50_000
MOST_COLUMNS = 200
FORMULA_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:5\d\d")
FORMULA_SIGN = "[=+\\-@＝＋－＠]"  # an export puts an apostrophe before one that could start a formula
_APOSTROPHE = re.compile(rf"(^|[;\t\n]\"?)'(?=\s*'*{FORMULA_SIGN}(?!'))")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u200e\u200f")) | {0xA0: " ", 0x202F: " ", 0x3000: " "}


class Origin(Enum):
    TYPED = auto()
    FORMULA = auto()
    UNSAVED_FORMULA = auto()  # the file does not hold its value
    MERGED_DOWN = auto()  # it repeats the cell above, with which it is merged
    MERGED_ACROSS = auto()  # it is covered by a cell to its left, and has no text


class Cell(NamedTuple):
    text: str = ""
    origin: Origin = Origin.TYPED

    @property
    def is_filled(self) -> bool:
        """Whether it holds something of its own."""
        return self.origin is Origin.UNSAVED_FORMULA or (bool(self.text) and self.origin is not Origin.MERGED_DOWN)

    @property
    def is_formula(self) -> bool:
        return self.origin in (Origin.FORMULA, Origin.UNSAVED_FORMULA)

    @property
    def number(self) -> float | None:
        """Good enough to tell a layout by. What a cell's value is, its column decides."""
        plain = re.sub(r",(?=\d{3}\b)", "", self.text).replace(",", ".")
        return float(plain) if re.fullmatch(r"[+-]?\d+(\.\d*)?", plain) else None


class Line(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: list[Cell]

    def at(self, place: int) -> Cell:
        return self.cells[place] if place < len(self.cells) else Cell()


def tidy(text: str) -> str:
    """A cell as it looks: without stray spaces, invisible marks or a formula's wrapping, and with Hangul composed."""
    text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\r\n", "\n").replace("\r", "\n").strip()
    return text[2:-1].strip() if re.fullmatch(r'="[^"]*"', text) else text


def cell_in_file(text: str) -> Cell:
    """Without the apostrophe that keeps `+1 Sword` from being a formula."""
    return Cell(_APOSTROPHE.sub(r"\1", tidy(text)).strip() if text else "")


def folded(text: str) -> str:
    """What `Hand Size `, `hand_size` and `handSize` have in common."""
    return re.sub(r"[\s_\-.:*]+", "", unicodedata.normalize("NFKC", tidy(text[:200]))).casefold()


def column_letters(place: int) -> str:
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
