"""Beacons: a co-operative game of clues about one's own hidden hand."""

from .rules import Beacons

RULES = Beacons
