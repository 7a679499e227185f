"""How well a seat stands, for the bots. Every term is in points, and follows the point parameters."""

from .state import StonesState


def lead(state: StonesState, seat: int) -> float:
    return 0.0
