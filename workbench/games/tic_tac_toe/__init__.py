"""Tic-tac-toe: the smallest game on a grid."""

from .rules import TicTacToe

RULES = TicTacToe
