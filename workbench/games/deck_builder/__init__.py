"""A deck builder: cards from a sheet, and a hidden deck for each player."""

from .rules import DeckBuilder

RULES = DeckBuilder
