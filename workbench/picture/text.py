"""Fitting text into a box, by Helvetica's metrics, which Arial and Liberation Sans share. Korean letters are square."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from workbench.picture.shapes import Words

LEADING = 1.22
_SMALLEST = 8.0


@lru_cache(maxsize=4096)
def _letter_width(letter: str, bold: bool) -> float:
    from reportlab.pdfbase.pdfmetrics import stringWidth

    if unicodedata.category(letter) in ("Mn", "Me", "Cf") or "\u1160" <= letter <= "\u11ff":
        return 0  # an accent, a joiner, or the rest of a Korean syllable that is spelt out in parts
    if not letter.encode("cp1252", "ignore"):  # then Helvetica's metrics lack it
        if unicodedata.east_asian_width(letter) in "WF" or not letter.isalpha():
            return 1
        plain = unicodedata.normalize("NFD", letter)[0]
        letter = plain if plain.isascii() else "O" if letter.isupper() else "o"
    return float(stringWidth(letter, "Helvetica-Bold" if bold else "Helvetica", 1))


def text_width(text: str, size: float, bold: bool = False) -> float:
    return sum(_letter_width(letter, bold) for letter in text) * size


def _fitting(text: str, width: float, size: float, bold: bool) -> int:
    """How many letters fit."""
    for count, letter in enumerate(text):
        width -= text_width(letter, size, bold)
        if width < -1e-6:
            return count
    return len(text)


def wrap(text: str, width: float, size: float, bold: bool = False) -> list[str]:
    """Lines no wider than `width`, broken at spaces, or inside a word that is too long for a line."""
    lines = []
    for paragraph in text.splitlines():
        rest = " ".join(paragraph.split())
        while (count := max(_fitting(rest, width, size, bold), 1)) < len(rest):
            space = rest.rfind(" ", 0, count + 1)
            cut = space if space > 0 else count
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return lines


def fit(text: str, width: float, height: float, size: float, bold: bool = False) -> tuple[list[str], float]:
    """Lines and a size that fit the box: first by shrinking, and at the last by ending in an ellipsis."""
    smallest = min(size, max(_SMALLEST, size * 0.6))
    widest = max((text_width(word, 1, bold) for word in text.split()), default=0)
    size = max(smallest, min(size, width / widest if widest else size))
    while True:
        lines, room = wrap(text, width, size, bold), max(1, int(height / (size * LEADING) + 1e-6))
        if len(lines) <= room:
            return lines, size
        if size <= smallest:
            last = " ".join(lines[room - 1 : room + 1])
            return [*lines[: room - 1], last[: _fitting(last, width - size, size, bold)].rstrip() + "…"], size
        size = max(smallest, size * 0.93)


def block(words: Words, width: float, height: float = 0) -> Iterator[Words]:
    """`words` fitted into a box and centred on its `y`. With no height, it is one line."""
    lines, size = fit(words.text, width, height, words.size, words.bold)
    for number, line in enumerate(lines):
        yield words._replace(y=words.y + (number - (len(lines) - 1) / 2) * size * LEADING, text=line, size=size)
