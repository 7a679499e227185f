"""Pieces that each hold their own Cell, and so lie on no board that could show patterns: which stand near which."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from workbench.bots.learned.features import (
    Features,
    add,
    add_value,
    bucket,
    from_viewer,
    gap,
    is_present,
    is_there,
    whose,
)
from workbench.bots.learned.schema import NUMBER, SEAT, Field, Piece, Schema
from workbench.engine.components import Component, Form
from workbench.engine.kernels import Words
from workbench.engine.kinds import NONE, UnionKind, kind_of
from workbench.rules.boards import Cell
from workbench.rules.chance import mix

_REACH = 2  # squares
MOST_PIECES, _MOST_TRAITS = 60, 3


def pieces_of(root: Component, fields: Sequence[Field], field_at: Sequence[int]) -> Iterator[Piece]:
    for outer in (it for it in (root, *root.walk()) if not it.is_board):
        values = [it for it in outer.parts if it.form is Form.VALUE and it.is_listed and not it.under_way]
        siblings = values if outer.form is Form.STRUCT and outer is not root else []
        traits = [fields[field_at[it.at]] for it in siblings if it.kind and it.kind.width == 1][:_MOST_TRAITS]
        for value in values:
            kinds = set(value.kind.members if isinstance(value.kind, UnionKind) else [value.kind])
            if kinds - {NONE} == {kind_of(Cell)}:
                field = fields[field_at[value.at]]
                at = field.at + field.value.parts[0].offset
                yield Piece(field=field, at=at, traits=traits, trait_count=len(traits))


def add_neighbours(features: Features, schema: Schema, piece: Piece, cells: Words, others: int, weight: int) -> None:
    """For each of the first so many `others` that is near: how it lies, and how their traits compare."""
    features.pieces_scanned += others
    x, y, near = cells[piece.at], cells[piece.at + 1], 0
    for number in range(others if _stands(piece, cells) else 0):  # with no branch, which would be hard to foresee
        at = schema.pieces[number].at
        near |= ((abs(cells[at] - x) <= _REACH) & (abs(cells[at + 1] - y) <= _REACH)) << number
    family = mix(whose(features, piece.field.family, piece.field.owner))
    while near:
        other, near = schema.pieces[(near & -near).bit_length() - 1], near & near - 1
        if other.at != piece.at and _stands(other, cells):
            across, up = cells[other.at] - x, cells[other.at + 1] - y
            name = mix(whose(features, family ^ other.field.family, other.field.owner) + across * across + up * up)
            if piece.trait_count and other.field.family == piece.field.family:
                _add_likeness(features, piece, other, cells, name, weight)
            else:
                add(features, name, weight)
                _add_traits(features, piece, cells, name, weight)
                _add_traits(features, other, cells, name, weight)


def _stands(piece: Piece, cells: Words) -> bool:
    return is_present(piece.field, cells) and is_there(piece.field.value.parts[0], cells, piece.field.at)


def _add_likeness(features: Features, piece: Piece, other: Piece, cells: Words, name: int, weight: int) -> None:
    for number in range(piece.trait_count):
        trait = piece.traits[number]
        own, theirs, sort = cells[trait.at], cells[other.traits[number].at], trait.value.parts[0].sort
        if sort == SEAT:
            own, theirs = from_viewer(features, own), from_viewer(features, theirs)
        relation = bucket(gap(own, theirs)) if sort == NUMBER else mix(own) ^ theirs
        add(features, name ^ trait.family ^ relation, weight)


def _add_traits(features: Features, piece: Piece, cells: Words, name: int, weight: int) -> None:
    for number in range(piece.trait_count):
        trait = piece.traits[number]
        add_value(features, trait.value, trait.value.count, cells, trait.at, name ^ trait.family, weight)
