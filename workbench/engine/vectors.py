"""Arithmetic on 64 single-precision numbers at once, for kernels. Compiled, a Vector lives in vector registers.

Each step is one IEEE operation, in a fixed order and never fused with the next. So NumPy and the machine code of every
processor give the same bits. Vectors take +, - and *.
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

WIDTH = 64

Vector: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.float32]  # a matrix with a Vector in each row

_CACHE_LINE = 16  # numbers


def zero_rows(count: int) -> Rows:
    """Each starts on a cache line."""
    block = np.zeros(count * WIDTH + _CACHE_LINE, np.float32)
    start = -(block.ctypes.data // 4) % _CACHE_LINE
    return block[start : start + count * WIDTH].reshape(count, WIDTH)


def load(rows: Rows, row: int) -> Vector:
    vector: Vector = rows[row].copy()
    return vector


def store(rows: Rows, row: int, vector: Vector) -> None:
    rows[row] = vector


def element(rows: Rows, index: int) -> float:
    """Counting along each row in turn."""
    return float(rows.flat[index])


def set_element(rows: Rows, index: int, value: float) -> None:
    rows.flat[index] = value


def splat(value: float) -> Vector:
    return np.full(WIDTH, value, np.float32)


def where_positive(test: Vector, yes: Vector, no: Vector) -> Vector:
    return np.where(test > 0, yes, no)


def total(vector: Vector) -> float:
    """The sum, by adding one half to the other until one number is left."""
    while len(vector) > 1:
        vector = vector[: len(vector) // 2] + vector[len(vector) // 2 :]
    return float(vector[0])
