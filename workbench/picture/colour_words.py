"""The words by which rules may name a colour, whatever language is shown."""

from __future__ import annotations

import unicodedata

from workbench.picture.theme import PIECE_COLOURS

_KOREAN = {
    "red": "빨강 빨간 붉은 적 홍 레드",
    "orange": "주황 오렌지",
    "yellow": "노랑 노란 황 옐로 옐로우",
    "green": "초록 녹 연두 그린",
    "teal": "청록 민트",
    "blue": "파랑 파란 푸른 청 블루",
    "purple": "보라 자주 퍼플",
    "pink": "분홍 핑크",
    "black": "검정 검은 까망 까만 흑 블랙",
    "white": "하양 하얀 흰 백 화이트",
    "grey": "회 그레이",
}
_ALONE_AMBIGUOUS = {"적", "회", "녹", "황"}  # without 색, these are more often other words
_COLOURS = {
    word + ending: colour
    for colour, words in _KOREAN.items()
    for word in words.split()
    for ending in ("", "색")
    if ending or word not in _ALONE_AMBIGUOUS
} | {colour: colour for colour in PIECE_COLOURS}


def colour_named(word: object) -> str | None:
    """The colour of a word such as "RED", "빨강" or "빨간색"."""
    return _COLOURS.get(unicodedata.normalize("NFC", word).lower()) if isinstance(word, str) else None
