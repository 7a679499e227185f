"""Leduc poker: a small game of bluffing, played for chips and not just for the win."""

from .rules import LeducPoker

RULES = LeducPoker
