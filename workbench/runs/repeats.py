"""Notices a run that is a few games over and over, as sure bots make of rules with no luck."""

from __future__ import annotations

import collections
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from workbench.engine.kernels import Words
from workbench.messages import ngettext

WATCHED = 100  # the first games of a run
_FEWEST = 30  # of those, to judge by
_SHORT = 8  # decisions. A shorter game may have only a few ways to go
_FEW, _MOST = 10, 0.75  # so many lines of play that make up this share of the games


class Line(NamedTuple):
    """One way that a game went."""

    decisions: int
    digest: int


def line_of(moves: Words, last_state: Words) -> Line:
    return Line(len(moves), zlib.crc32(last_state, zlib.crc32(moves)))


def repetition(lines: Sequence[Line]) -> str:
    """A caveat, or nothing."""
    if len(lines) < _FEWEST or sum(line.decisions for line in lines) < _SHORT * len(lines):
        return ""
    covered = 0
    for count, (_line, games) in enumerate(collections.Counter(lines).most_common(_FEW), 1):
        if (covered := covered + games) >= _MOST * len(lines):
            return ngettext(
                "Most games were one and the same, so the figures describe that line of play and not the whole game. "
                "For more variety, give the bots mistakes=0.05.",
                "Most games were copies of just {count}, so the figures describe those lines of play and not the whole "
                "game. For more variety, give the bots mistakes=0.05.",
                count,
            )
    return ""
