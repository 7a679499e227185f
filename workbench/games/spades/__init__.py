"""Spades: partners bid for tricks, and must follow suit."""

from .rules import Spades

RULES = Spades
