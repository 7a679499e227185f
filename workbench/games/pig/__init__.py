"""Pig: the smallest game of chance, with a parameter and an event."""

from .rules import Pig

RULES = Pig
