"""Functions of numbers."""

from __future__ import annotations

from operator import index
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import c_function, shared
from workbench.engine.kinds import LOWEST


def power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


@shared
def exact_quotient(number: int, divisor: int) -> float:
    """Long division, for numbers that a float would round before they were divided."""
    halve_number, halve_divisor = number == LOWEST, divisor == LOWEST  # its size does not fit in 64 bits
    scale = (-1.0 if (number < 0) != (divisor < 0) else 1.0) * (1 + halve_number) / (1 + halve_divisor)
    size = abs(divisor >> halve_divisor)
    bits, rest = divmod(abs(number >> halve_number), size)
    while number and bits < 1 << 55:
        carries = rest >= size - rest
        bits, rest, scale = 2 * bits + carries, rest - (size - rest) if carries else 2 * rest, scale / 2
    return (bits | (rest != 0)) * scale


def float_divmod(number: float, divisor: float) -> tuple[float, float]:
    rest = c_function("fmod", number, divisor)
    times = (number - rest) / divisor
    if not rest:
        rest = c_function("copysign", 0.0, divisor)
    elif (divisor < 0) != (rest < 0):
        rest, times = rest + divisor, times - 1
    if not times:
        return c_function("copysign", 0.0, number / divisor), rest
    whole = c_function("floor", times)
    return whole + (times - whole > 0.5), rest


def divmod_(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


def floor(number: Any) -> Any:
    return int(number) - (number < int(number))


def ceil(number: Any) -> Any:
    return int(number) + (number > int(number))


def round_(number: Any) -> Any:
    below = floor(number)
    return below + (number - below > 0.5 or (number - below == 0.5 and below % 2 == 1))


def gcd(first: int, second: int) -> int:
    one, other = index(first), index(second)
    while other:
        one, other = other, one % other
    return abs(one)
