"""The random stream: splitmix64, with its state held as a signed 64-bit number."""

from workbench.rules.components import primitive

GAMMA, MIX_1, MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SPAN = 1 << 64
_HALF = 1 << 63


@primitive
def advance(state: int) -> int:
    return (int(state) + GAMMA + _HALF) % _SPAN - _HALF


@primitive
def mix(state: int) -> int:
    """63 well-mixed bits."""
    bits = int(state) % _SPAN
    bits = (bits ^ bits >> 30) * MIX_1 % _SPAN
    bits = (bits ^ bits >> 27) * MIX_2 % _SPAN
    return (bits ^ bits >> 31) >> 1


@primitive
def below(state: int, count: int) -> int:
    """One of 0 to count - 1."""
    return mix(state) * int(count) >> 63
