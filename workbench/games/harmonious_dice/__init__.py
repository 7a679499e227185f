"""Harmonious Dice (조화로운 주사위): dice slide as far as their pips, lines earn cards, cards score as poker hands."""

from .params import DiceParams
from .rules import HarmoniousDice

RULES = HarmoniousDice
__all__ = ["RULES", "DiceParams", "HarmoniousDice"]
