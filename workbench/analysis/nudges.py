"""The small changes to a parameter that `wb.sensitivity` tries."""

from __future__ import annotations

from typing import Any

import polars as pl

from workbench.analysis.naming import value_text
from workbench.messages import _, keyed
from workbench.rules.parameters import Parameter

_STEP = 0.25


def nudges(declared: Parameter, value: Any) -> dict[str, object]:
    """New values by label: the other choices, or a step down and a step up. Some may prove unplayable."""
    if isinstance(value, pl.DataFrame):
        return {
            keyed(_("every {column} {step:+}", column=column, step=step)): value.with_columns(
                _nudge_column(value[column], step)
            )
            for column, kind in value.schema.items()
            if kind.is_numeric()
            for step in (-1, 1)
        }
    values = _nudge_tuple(declared, value) if declared.length else _neighbours(declared, value)
    return {value_text(each): each for each in values if each != value}


def _neighbours(declared: Parameter, value: Any) -> list[Any]:
    if declared.type is bool:
        return [not value]
    if declared.type is str:
        return list(declared.choices)
    return [_step(declared, value, direction) for direction in (-1, 1)]


def _step(declared: Parameter, value: float, direction: int) -> float:
    """A quarter more or less (a whole number moves by at least 1), or the next choice."""
    assert declared.low is not None and declared.high is not None
    if declared.choices:
        beyond = [choice for choice in declared.choices if (choice - value) * direction > 0]
        return min(beyond, key=lambda choice: abs(choice - value), default=value)
    if declared.type is int:
        moved: float = value + direction * max(round(abs(value) * _STEP), 1)
    else:
        moved = round(value + direction * (abs(value) * _STEP or (declared.high - declared.low) / 10), 9)
    return min(max(moved, declared.low), declared.high)


def _nudge_tuple(declared: Parameter, value: tuple[Any, ...]) -> list[tuple[Any, ...]]:
    assert declared.length is not None
    if declared.type in (int, float):
        return [tuple(_step(declared, item, direction) for item in value) for direction in (-1, 1)]
    if declared.length[0] < declared.length[1] and declared.choices:  # a set of names: put each in, or take it out
        return [
            tuple(item for item in value if item != choice) if choice in value else (*value, choice)
            for choice in declared.choices
        ]
    return [
        (*value[:i], other, *value[i + 1 :]) for i, item in enumerate(value) for other in _neighbours(declared, item)
    ]


def _nudge_column(column: pl.Series, step: int) -> pl.Series:
    """A step down stops at the column's smallest value, and a 0 stays: it mostly means "does not apply"."""
    used = column.filter(column != 0)
    least = used.min() if step < 0 else None
    moved = (column.cast(pl.Float64) + step).clip(lower_bound=least).cast(column.dtype)  # type: ignore[arg-type]
    return moved.zip_with((column != 0).fill_null(False), column)
