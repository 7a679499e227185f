"""Hex: a game with no score, on a board whose size is a parameter."""

from .rules import Hex

RULES = Hex
