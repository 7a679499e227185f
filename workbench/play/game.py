"""A game: rules, with a value for each parameter."""

from __future__ import annotations

import copy
import html
import inspect
import json
import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from workbench.engine.blueprint import Variant, blueprint_of
from workbench.engine.description import Description, description_of
from workbench.engine.glossary import Glossary
from workbench.errors import WorkbenchError, brief
from workbench.garbage import collector_paused
from workbench.messages import _, ngettext
from workbench.play.loading import find_rules, id_of, read_position
from workbench.play.match import Match
from workbench.rules import Rules
from workbench.rules.parameters import Parameter
from workbench.seeds import checked_seed
from workbench.tracebacks import short_traceback


@short_traceback
def load(rules: str | os.PathLike[str] | type[Rules] | Game, /, **params: Any) -> Game:
    """A game by its id, from a .py file or from a Rules class, with any parameters changed."""
    if isinstance(rules, Game):
        return rules.replace(**params)
    found = find_rules(rules)
    path = os.fspath(rules) if not isinstance(rules, type) and not id_of(found) else None
    with collector_paused():
        blueprint = blueprint_of(found)
    return Game(Variant(blueprint, params), path)


def checked_game(game: object) -> Game:
    if not isinstance(game, Game):
        raise WorkbenchError(_("Expected a game, as wb.load(...) gives, but got {game}.", game=brief(game)))
    return game


class Game:
    """Made by `wb.load`. It never changes: `replace` gives another."""

    def __init__(self, variant: Variant, path: str | None = None) -> None:
        self.loaded, self.path = variant, path

    @property
    def title(self) -> str:
        return self.loaded.blueprint.title

    @property
    def seats(self) -> int:
        return self.loaded.seats

    @property
    def params(self) -> Mapping[str, Any]:
        # A table is handed out as a copy, since a frame can be edited in place.
        return MappingProxyType({name: copy.copy(value) for name, value in self.loaded.values.items()})

    @property
    def description(self) -> Description:
        """What the rules declare: seats, components, actions, events, parameters and cards."""
        return description_of(self.variant)

    @short_traceback
    def replace(self, /, **params: Any) -> Game:
        """The same rules with some parameters changed."""
        return Game(Variant(self.variant.blueprint, {**self.changes, **params}), self.path)

    @short_traceback
    def new(
        self, seed: int | None = None, *, position: Mapping[str, Any] | str | os.PathLike[str] | None = None
    ) -> Match:
        """A match at its first decision. With a position (or a JSON file of one), it starts at that turn."""
        return Match(self, checked_seed(seed), None if position is None else read_position(position))

    @property
    def variant(self) -> Variant:
        """Follows a helper whose cell has been run again, as plain Python would."""
        blueprint = self.loaded.blueprint
        if blueprint.is_outdated():
            self.loaded = Variant(blueprint_of(blueprint.rules), self.changes)
        return self.loaded

    @property
    def name(self) -> str:
        """The title, in the reader's language."""
        return self.words(self.title)

    @property
    def words(self) -> Glossary:
        return description_of(self.loaded).words

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        return self.loaded.blueprint.parameters

    @property
    def id(self) -> str | None:
        return id_of(self.loaded.blueprint.rules)

    @property
    def changes(self) -> dict[str, Any]:
        """The parameters that differ from their defaults."""
        declared, values = self.parameters, self.loaded.values
        return {name: value for name, value in values.items() if not declared[name].same(value, declared[name].default)}

    @property
    def settings(self) -> list[str]:
        return [f"{name}={_short(value)}" for name, value in self.changes.items()]

    def __repr__(self) -> str:
        """The line that loads this game."""
        source = self.id or self.path
        first = json.dumps(source, ensure_ascii=False) if source else self.loaded.blueprint.rules.__name__
        return f"wb.load({', '.join([first, *self.settings])})"

    def _repr_html_(self) -> str:
        changes, rows = self.changes, []
        for name, value in self.loaded.values.items():
            text = html.escape(_short(value))
            cells = (f"<code>{name}</code>", f"<b>{text}</b> " + _("(changed)") if name in changes else text)
            row = (*cells, html.escape(self.words(self.parameters[name].doc)))
            rows.append("<tr>" + "".join(f'<td style="text-align:left">{cell}</td>' for cell in row) + "</tr>")
        about = html.escape(self.words(inspect.cleandoc(self.loaded.blueprint.rules.__doc__ or "").split("\n\n")[0]))
        heads = "".join(
            f'<th style="text-align:left">{head}</th>' for head in (_("parameter"), _("value"), _("meaning"))
        )
        table = f"<table><thead><tr>{heads}</tr></thead><tbody>{''.join(rows)}</tbody></table>" if rows else ""
        title = f"<b>{html.escape(self.name)}</b>"
        heading = ngettext("{title}, for {count} player.", "{title}, for {count} players.", self.seats, title=title)
        return f"<p>{heading} {about}</p>{table}"


def _short(value: object) -> str:
    return f"<table of {value.height} rows>" if hasattr(value, "height") else repr(value)
