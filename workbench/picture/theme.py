"""Colours by role. A scene names roles, and the theme that draws it picks the paint."""

from __future__ import annotations

from typing import NamedTuple

from workbench.errors import WorkbenchError, brief, suggest


class _Paint(NamedTuple):
    fill: str
    lettering: str
    symbol: str


_DARK, _LIGHT = "#1c1a17", "#ffffff"

# Pieces keep their paint in both themes, as real ones do. Each has a symbol, so colour never stands alone.
_PAINTS = {
    "blue": _Paint("#2368c4", _LIGHT, "drop"),
    "red": _Paint("#cb3434", _LIGHT, "triangle"),
    "yellow": _Paint("#f4c430", _DARK, "star"),
    "green": _Paint("#23804a", _LIGHT, "square"),
    "purple": _Paint("#7d4cc0", _LIGHT, "plus"),
    "orange": _Paint("#f28e2b", _DARK, "hexagon"),
    "teal": _Paint("#0f7c85", _LIGHT, "bolt"),
    "pink": _Paint("#f3a0c0", _DARK, "heart"),
    "white": _Paint("#fafafa", _DARK, "diamond"),
    "black": _Paint("#2a2a30", _LIGHT, "moon"),
    "grey": _Paint("#666d78", _LIGHT, ""),
    "paper": _Paint("#fdfaf2", _DARK, ""),
    "back": _Paint("#34497a", _LIGHT, ""),
}

_ROLES = {  # light, dark
    "table": ("#f1ebdd", "#191d23"),
    "panel": ("#fffdf8", "#252b34"),
    "board": ("#f0e3c5", "#39424f"),
    "board_alt": ("#e0cda3", "#2f3742"),
    "ink": ("#24211c", "#f0f2f5"),
    "muted": ("#575144", "#bcc4ce"),
    "accent": ("#0a549f", "#8cc8ff"),
    "good": ("#175f30", "#86dba0"),
    "bad": ("#a11d1d", "#ffaaa3"),
    "line": ("#7a705c", "#8b96a5"),
    "faint": ("#d9d0bb", "#3b4450"),
    "last": ("#9c4a00", "#ffc857"),
    "note": ("#b0126e", "#ff9ad5"),
}

PIECE_COLOURS = tuple(_PAINTS)
SURFACES = ("table", "panel", "board", "board_alt", *(f"{name}_tint" for name in _PAINTS))
INKS = ("ink", "muted", "accent", "good", "bad")
COLOURS = (*_ROLES, *SURFACES[4:], *PIECE_COLOURS)


def is_own(colour: str) -> bool:
    """Whether it is a designer's own paint, such as "#c0ffee", which is the same in both themes."""
    return colour.startswith("#")


def seat_colour(seat: int) -> str:
    """A colour for each seat, for games that name none."""
    return PIECE_COLOURS[seat % PIECE_COLOURS.index("grey")]


def symbol_of(colour: str) -> str:
    return _PAINTS[colour].symbol if colour in _PAINTS else ""


def lettering(colour: str) -> str:
    """The role of text that is legible on `colour`."""
    if colour in _PAINTS:
        return f"on_{colour}"
    if is_own(colour):  # where the two contrast equally with it, each does so at 4.58 to 1
        return "#000000" if _luminance(colour) > 0.179 else "#ffffff"
    return "ink" if colour in SURFACES or colour == "faint" else "panel"


def edge(colour: str) -> str:
    """The role of the outline that sets a piece of `colour` off from any surface."""
    return f"{colour}_edge" if colour in _PAINTS else "line"


def _luminance(paint: str) -> float:
    """As WCAG defines it."""
    digits = paint[1:] if len(paint) == 7 else "".join(digit * 2 for digit in paint[1:])
    levels = (level / 255 for level in bytes.fromhex(digits))
    red, green, blue = (it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in levels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _mix(base: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(base[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def _palette(dark: bool) -> dict[str, str]:
    roles = {name: pair[dark] for name, pair in _ROLES.items()}
    for name, paint in _PAINTS.items():
        roles[name] = paint.fill
        roles[f"on_{name}"] = paint.lettering
        roles[f"{name}_edge"] = _mix(paint.fill, _LIGHT, 0.5) if dark else _mix(paint.fill, _DARK, 0.62)
        roles[f"{name}_tint"] = _mix(roles["panel"], paint.fill, 0.14 if dark else 0.2)
    return roles


PALETTES = {"light": _palette(dark=False), "dark": _palette(dark=True)}


def palette(theme: str) -> dict[str, str]:
    if not isinstance(theme, str) or theme not in PALETTES:
        raise WorkbenchError(f"There is no theme {brief(theme)}. {suggest(theme, PALETTES)}")
    return PALETTES[theme]
