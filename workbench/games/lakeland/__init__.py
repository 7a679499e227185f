"""Lakeland: a board that grows as tiles are laid."""

from .rules import Lakeland

RULES = Lakeland
