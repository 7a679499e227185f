"""Decisions and events as a frame: one row each, with a column for every field that they have."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from workbench.engine.blueprint import Blueprint
from workbench.engine.components import members_of
from workbench.engine.kinds import BOOL, FLOAT, INT, NONE, Kind, RecordKind
from workbench.play.steps import Step
from workbench.rules.records import Action, Event, Record, field_names, show, wording_of

DECISION = "decision"
_NUMBERS = ("game", "step_index", "turn", "player")
_OF_DECISIONS = {"action": pl.String(), "action_kind": pl.String(), "options": pl.Int64()}


@functools.lru_cache(maxsize=64)
def record_schema(blueprint: Blueprint) -> dict[str, pl.DataType]:
    """The columns that follow from an action or event itself. A field that is not a number or a bool is text."""
    of_events, of_actions = _field_types(blueprint.events), _field_types(blueprint.actions)
    fields = {_event_column(name): dtype for name, dtype in of_events.items() if name != "player"}
    fields |= {column: of_actions[name] for name, column in _action_columns(blueprint).items() if column not in fields}
    return {"event": pl.String(), "action": pl.String(), "action_kind": pl.String(), **fields}


def _field_types(records: Mapping[int, RecordKind]) -> dict[str, pl.DataType]:
    kinds: dict[str, set[Kind]] = {}
    for record in records.values():
        for name, kind in record.named.items():
            kinds.setdefault(name, set()).update(member for member in members_of(kind) if member != NONE)
    return {name: _dtype(found) for name, found in kinds.items()}


def _event_column(field: str) -> str:
    return f"event_{field}" if field in _OF_DECISIONS else field


@functools.lru_cache(maxsize=64)
def _action_columns(blueprint: Blueprint) -> dict[str, str]:
    """By field. One shares its column with the events' fields of that name, if they are of one type."""
    of_events, columns = _field_types(blueprint.events), {}
    taken = {
        **dict.fromkeys((*_NUMBERS, *_OF_DECISIONS, "event")),
        **{_event_column(n): t for n, t in of_events.items()},
    }
    for name, dtype in _field_types(blueprint.actions).items():
        column = name
        while column in _NUMBERS or taken.get(column, dtype) != dtype:
            column = f"action_{column}"
        columns[name], taken[column] = column, None
    return columns


def columns_of(blueprint: Blueprint, cls: type[Record]) -> dict[str, str]:
    """The column of each field of a class of action or event."""
    if issubclass(cls, Action):
        return {name: _action_columns(blueprint)[name] for name in field_names(cls)}
    return {name: _event_column(name) for name in field_names(cls) if name != "player"}


def _dtype(kinds: set[Kind]) -> pl.DataType:
    if kinds == {BOOL}:
        return pl.Boolean()
    return pl.Int64() if kinds == {INT} else pl.Float64() if kinds <= {INT, FLOAT} else pl.String()


def record_row(blueprint: Blueprint, record: Any) -> tuple[object, ...]:
    """An action or event, under the columns of `record_schema`."""
    schema = record_schema(blueprint)
    row: dict[str, object] = dict.fromkeys(schema)
    name = wording_of(type(record)).name
    row |= (
        {"event": DECISION, "action": str(record), "action_kind": name}
        if isinstance(record, Action)
        else {"event": name}
    )
    for field, column in columns_of(blueprint, type(record)).items():
        if (value := getattr(record, field)) is not None:
            row[column] = show(value) if isinstance(schema[column], pl.String) else value
    return tuple(row.values())


@functools.lru_cache(maxsize=100_000)
def stored_row(blueprint: Blueprint, is_action: int, tag: int, *words: int) -> tuple[object, ...]:
    """Of a record as the loop stores it. Wording one costs far more than playing it, so later runs reuse the row."""
    return record_row(blueprint, (blueprint.actions if is_action else blueprint.events)[tag].decode(words, 0))


def records_frame(blueprint: Blueprint, rows: Sequence[tuple[object, ...]]) -> pl.DataFrame:
    schema = record_schema(blueprint)
    return pl.DataFrame({name: [row[at] for row in rows] for at, name in enumerate(schema)}, schema, strict=False)


def widened(rows: pl.LazyFrame, records: pl.DataFrame) -> pl.LazyFrame:
    """The frame that users get, from compact rows (recording.ROW) that give each one's place in `records`."""
    shared, homes = _overlaid(records)
    # polars gathers a column with nulls bit by bit, so the values go apart from the gaps, and eight gaps go as a byte.
    gaps = np.packbits(records.select(pl.all().is_null()).to_numpy(), axis=1, bitorder="little")
    sources = {f"values {number}": column.fill_null(strategy="zero") for number, column in enumerate(shared)}
    sources |= {f"gaps {number}": pl.Series(byte) for number, byte in enumerate(gaps.T)}
    rows = rows.with_columns(pl.col("record").cast(pl.get_index_type()))  # once, or each lookup would
    rows = rows.with_columns(pl.lit(source).gather("record").alias(name) for name, source in sources.items())
    looked_up = [
        pl.when(pl.col(f"gaps {number // 8}") & (1 << number % 8) == 0).then(f"values {home}").alias(name)
        for number, (name, home) in enumerate(homes.items())
    ]
    options = pl.when(pl.col("options") > 0).then(pl.col("options").cast(pl.Int64))
    return rows.select(pl.col(_NUMBERS).cast(pl.Int64), *looked_up[:3], options, *looked_up[3:])


def _overlaid(records: pl.DataFrame) -> tuple[list[pl.Series], dict[str, int]]:
    """Fewer columns, and the place of each name among them. Those that no record fills together share their memory."""
    shared: list[pl.Series] = []
    homes = {}
    for column in records:
        fits = (each.dtype == column.dtype and (each.is_null() | column.is_null()).all() for each in shared)
        home = homes[column.name] = next((number for number, is_free in enumerate(fits) if is_free), len(shared))
        shared[home : home + 1] = [shared[home].fill_null(column) if home < len(shared) else column]
    return shared, homes


def match_events(blueprint: Blueprint, steps: Sequence[Step]) -> pl.DataFrame:
    """The events of one match, as game 0."""
    rows: list[tuple[int, ...]] = []
    records: list[Action | Event] = []
    for number, step in enumerate(steps):
        if decision := step.decision:
            rows.append((0, number, decision.turn, decision.player, decision.options, len(records)))
            records.append(decision.action)
        for happening in step.happenings:
            rows.append((0, number, happening.turn, happening.player, 0, len(records)))
            records.append(happening.event)
    compact = pl.LazyFrame(rows, dict.fromkeys((*_NUMBERS, "options", "record"), pl.Int64), orient="row")
    return widened(compact, records_frame(blueprint, [record_row(blueprint, record) for record in records])).collect()
