"""Island traders: trading and building on the corners and edges of hexes."""

from .rules import IslandTraders

RULES = IslandTraders
