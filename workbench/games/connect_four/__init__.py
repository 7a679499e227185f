"""Connect Four: a grid game whose discs are kept as sets of cells, for speed."""

from .rules import ConnectFour

RULES = ConnectFour
