"""Reading the values that a designer asks an analysis to try."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import islice

import polars as pl

from workbench.analysis.naming import value_text
from workbench.errors import WorkbenchError, brief, suggest
from workbench.messages import _, keyed
from workbench.play.game import Game
from workbench.rules.parameters import Parameter

MOST_VALUES = 1000


def declaration(game: Game, name: object) -> Parameter:
    if not isinstance(name, str) or name not in game.parameters:
        raise WorkbenchError(
            _(
                "{title} has no parameter {name}. {advice}",
                title=game.title,
                name=brief(name),
                advice=suggest(name, game.parameters),
            )
        )
    return game.parameters[name]


def labelled_values(game: Game, name: str, values: object) -> dict[str, object]:
    """Checked values by label, without repeats. A mapping brings its own labels, which suits tables."""
    declared = declaration(game, name)
    if isinstance(values, str | bytes | pl.DataFrame) or not isinstance(values, Iterable):
        raise WorkbenchError(
            _("Give the values to try for {name} as a list or a range, not {values}.", name=name, values=brief(values))
        )
    given = list(islice(values.values() if isinstance(values, Mapping) else values, MOST_VALUES + 1))
    if not 1 <= len(given) <= MOST_VALUES:
        raise WorkbenchError(
            _("Give from 1 to {most_values:,} values to try for {name}.", most_values=MOST_VALUES, name=name)
        )
    cleaned = [declared.clean(value) for value in given]
    if isinstance(values, Mapping):
        return dict(zip(map(str, values), cleaned, strict=True))
    if isinstance(cleaned[0], pl.DataFrame):
        return {keyed(_("table {number}", number=number)): table for number, table in enumerate(cleaned, 1)}
    if isinstance(values, set | frozenset):
        cleaned.sort()  # a set's order differs between processes
    short = {value_text(value): value for value in cleaned}
    return short if len(short) == len(set(cleaned)) else {repr(value): value for value in cleaned}


def variant(game: Game, values: Mapping[str, object]) -> Game | str:
    """The game with these values, or the reason why they cannot work together."""
    try:
        return game.replace(**values)
    except WorkbenchError as error:
        return str(error)
