"""Sorcerer's Stones (현자의 돌): archmages circle a ring of tiles, take each other's stones and build sets."""

from .rules import SorcerersStones

RULES = SorcerersStones
