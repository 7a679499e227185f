"""Functions of numbers."""

from __future__ import annotations

from operator import index
from typing import Any

from workbench.engine.compiler.prelude.intrinsics import c_function


def power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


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
