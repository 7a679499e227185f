"""What the engine knows of a rules class (Blueprint), and of that class with its parameters set (Variant)."""

from __future__ import annotations

import contextlib
import functools
import inspect
import threading
from array import array
from collections.abc import Mapping
from typing import Any

from workbench.engine import header, hiding
from workbench.engine.fingerprint import fingerprint_of
from workbench.engine.kinds import FLOAT, INT, NONE, CollectionKind, Kind, RecordKind, annotations_of, record_kind
from workbench.engine.layout import Place, Planner, Shape, first_words
from workbench.engine.lint import lint
from workbench.engine.params import cleaned, declarations_of, make_params, params_class
from workbench.engine.problems import Problems
from workbench.engine.reach import Reach
from workbench.engine.sources import nested_codes
from workbench.errors import RulesError, WorkbenchError, brief
from workbench.rules import sides
from workbench.rules.base import Rules
from workbench.rules.boards import Track
from workbench.rules.components import Container, Roster, first_cells
from workbench.rules.fields import PLAYERS, Declaration, SeenBy
from workbench.rules.knowledge import Clues
from workbench.rules.parameters import MOST_ITEMS, Parameter
from workbench.rules.records import Action, Event, Score, show, wording_of, words_of
from workbench.rules.tables import MOST_ROWS
from workbench.rules.zones import ALL_SEATS, MOST_SEATS, Secret, Zone

MOST_SCORE_PARTS = 64
_USUAL_ROWS = 256
_KIT_ONLY = ("choose", "choose_together", "end", "end_in_defeat", "log", "random", "total_score")
_PLAYER_COLUMNS = ("game", "seat", "bot", "score", "win")
_LABEL_COLUMNS = ("team", "role", "team_score")
_EVENT_COLUMNS = ("game", "step_index", "turn", "event")
_KNOWN: dict[type[Rules], Blueprint] = {}
_LOCK = threading.RLock()


def blueprint_of(rules: type[Rules]) -> Blueprint:
    """Made afresh whenever something that the rules use has changed."""
    with _LOCK:
        if (known := _KNOWN.get(rules)) is None or known.is_outdated():
            with known.reach.as_loaded() if known and known.reach.is_superseded() else contextlib.nullcontext():
                _KNOWN[rules] = Blueprint(rules)
            if len(_KNOWN) > 64:
                del _KNOWN[next(iter(_KNOWN))]
        return _KNOWN[rules]


class Blueprint:
    def __init__(self, rules: type[Rules]) -> None:
        problems = Problems(rules)
        _check_members(rules, problems)
        self.rules = rules
        self.title = rules.title or words_of(rules.__name__).title()
        self.params_class = params_class(rules)
        self.parameters = declarations_of(self.params_class, problems)
        self.shape = self._planner(problems).rules(rules)
        self.root = Place("", 0, self.shape, Declaration())
        self.reach = Reach(rules)
        lint(self.reach, self.shape, self.parameters, problems)
        self.actions = self._records(Action, problems)  # by tag
        self.events = self._records(Event, problems)
        self.score_kind: Kind = INT
        with problems.at(rules, "scores" if rules.score is Rules.score else "score"):
            self.score_kind = self._score_kind(problems)
        self.score_parts: dict[str, Kind] = self.score_kind.named if isinstance(self.score_kind, RecordKind) else {}
        self.teams = tuple(map(show, sides.declared_teams(rules)))  # their names
        self.roles = tuple(map(show, sides.declared_roles(rules)))
        self.is_cooperative = sides.is_cooperative(rules)
        self._check_columns(problems)
        with problems.at(rules, "plays_for"):
            self._check_aim()
        problems.raise_any()
        self.fingerprint = fingerprint_of(rules)
        self.pools = hiding.pools_of(self.root)
        places = self.root.walk() if self.shape.holds_collections else ()
        self.collections = [(place.at, place.content) for place in places if isinstance(place.content, CollectionKind)]
        self.cached = hiding.cached_spans(self.root)
        self.under_way = hiding.under_way_spans(self.root)
        player = self.shape.fields.get("player")
        # Where an event with no `player` of its own finds one.
        self.player_cell = player.offset if player and player.content == INT else header.PLAYER

    def is_outdated(self) -> bool:
        """A class that a newer one has replaced stays as it was, so that the two can be compared."""
        return not self.reach.is_current()

    @property
    def whole_scores(self) -> bool:
        """Whether the rules declare that scores are whole numbers."""
        return all(kind == INT for kind in self.score_parts.values() or [self.score_kind])

    @property
    def can_evaluate(self) -> bool:
        """Whether a bot has anything to go on before the game ends."""
        return self.has_score or self.has_evaluate

    @property
    def has_labels(self) -> bool:
        return bool(self.teams or self.roles)

    @property
    def can_defeat(self) -> bool:
        """Whether the players are up against the game itself. Rules with no teams say so only by `end_in_defeat`."""
        return self.is_cooperative if self.teams else self._mentions_defeat

    @functools.cached_property
    def _mentions_defeat(self) -> bool:
        return self._mentions("end_in_defeat")

    @functools.cached_property
    def chooses_together(self) -> bool:
        return self._mentions("choose_together")

    def _mentions(self, method: str) -> bool:
        codes = (code for function in self.reach.functions for code in nested_codes(function.__code__))
        return any(method in code.co_names for code in codes)

    @property
    def has_score(self) -> bool:
        return self.rules.score is not Rules.score or "scores" in self.shape.fields

    @property
    def has_evaluate(self) -> bool:
        """Whether the author has said how well a seat is doing."""
        return self.rules.evaluate is not Rules.evaluate

    @property
    def plays_for_score(self) -> bool:
        return self.rules.plays_for == "score"

    def _check_aim(self) -> None:
        if self.rules.plays_for not in ("win", "score"):
            raise RulesError(f'plays_for cannot be {brief(self.rules.plays_for)}: it takes "win" or "score".')
        if self.plays_for_score and not self.has_score:
            raise RulesError(
                'With plays_for = "score", declare `scores: Array[int] = per_seat()` or write `def score(self, seat)`.'
            )
        if self.is_cooperative and not (self.plays_for_score or self._mentions_defeat):
            raise RulesError(
                "With one team, every ending is a win for all, so the bots would have nothing to play for. "
                'Call self.end_in_defeat() where the team loses, or say plays_for = "score".'
            )

    def _planner(self, problems: Problems) -> Planner:
        whole = {name: entry for name, entry in self.parameters.items() if entry.type is int and not entry.length}
        spans = {name: (int(entry.low or 0), int(entry.high or 0)) for name, entry in whole.items()}
        if PLAYERS not in spans and not isinstance(self.rules.seats, int):
            advice = "To let it vary, put `players: int = param(3, 2, 5)` in a nested `class Params:`."
            problems.add_at(self.rules, "seats", f"`seats` must be a whole number. {advice}")
            spans[PLAYERS] = 1, 1
        meant = getattr(self.rules, PLAYERS, None)
        if PLAYERS not in spans and isinstance(meant, int) and meant not in (0, self.rules.seats):
            problem = f"`players = {meant}` does not set the number of players. Write `seats = {meant}`."
            problems.add_at(self.rules, PLAYERS, problem)
        fewest, most = spans.setdefault(PLAYERS, (self.rules.seats, self.rules.seats))
        if not 1 <= fewest <= most <= MOST_SEATS:
            problem = f"A game has 1 to {MOST_SEATS} seats. Give `players` a range, as in param(3, 2, 5)."
            problems.add_at(*((self.params_class, PLAYERS) if PLAYERS in whole else (self.rules, "seats")), problem)
            spans[PLAYERS] = 1, 1
        spans |= {name: (0, _most_items(entry)) for name, entry in self.parameters.items() if entry.length}
        fixed = {name: low for name, (low, high) in spans.items() if low == high}
        self.largest = {name: high for name, (_, high) in spans.items()}
        return Planner(self.largest, fixed, problems)

    def _records(self, base: type, problems: Problems) -> dict[int, RecordKind]:
        found: dict[int, RecordKind] = {}
        for cls in (cls for cls in self.reach.records if issubclass(cls, base) and cls is not base):
            with problems.at(cls):
                if not (kind := record_kind(cls)).storable:
                    raise RulesError(f"{kind}: the fields of an action or event need a fixed size.")
                if found.setdefault(kind.tag, kind) != kind:
                    raise RulesError(f"Two classes are named {kind}. Rename one, or run all the rules' cells again.")
        return dict(sorted(found.items(), key=lambda entry: str(entry[1])))

    def _score_kind(self, problems: Problems) -> Kind:
        if self.rules.score is Rules.score:
            scores = self.shape.fields.get("scores")
            item = scores.content.item if scores and isinstance(scores.content, Shape) else None
            if scores and isinstance(listed := scores.content, CollectionKind) and not listed.is_set:
                item = listed.item.parts[1] if listed.is_dict else listed.item
            elif scores and scores.declaration.maker != "per_seat":
                item = None
            if scores and scores.content != NONE and item not in (INT, FLOAT):
                raise RulesError("Declare `scores: Array[int] = per_seat()`, or write `def score(self, seat)`.")
            return FLOAT if item == FLOAT else INT
        named = list(self._records(Score, problems).values())
        if len(named) > 1:
            raise RulesError(f"A game has one Score class, but these rules use {' and '.join(map(str, named))}.")
        return named[0] if named else INT if annotations_of(self.rules.score).get("return") is int else FLOAT

    def _check_columns(self, problems: Problems) -> None:
        if len(self.score_parts) > MOST_SCORE_PARTS:
            problems.add_at(self.rules, "score", f"A score has at most {MOST_SCORE_PARTS} parts.")
        for name, kind in self.score_parts.items():
            columns = _PLAYER_COLUMNS + _LABEL_COLUMNS * self.has_labels
            if kind not in (INT, FLOAT) or name in columns:
                problem = f"{self.score_kind}.{name}: a part is a number, not named one of {columns}."
                problems.add_at(getattr(self.score_kind, "cls", self.rules), name, problem)
        for event in self.events.values():
            for name in (name for name in event.named if name in _EVENT_COLUMNS):
                problems.add_at(event.cls, name, f"{event}.{name}: traces have that column already. Rename the field.")
            if event.named.get("player", INT) != INT:
                problems.add_at(event.cls, "player", f"{event}.player must be an int: the event belongs to that seat.")
            if wording_of(event.cls).name == "decision":
                problems.add_at(event.cls, "", "traces use the name 'decision' for the players' actions. Rename it.")


def _check_members(rules: type[Rules], problems: Problems) -> None:
    if rules.turn is Rules.turn or not inspect.iscoroutinefunction(rules.turn):
        problems.add_at(rules, "turn", f"{rules.__name__} needs a method `async def turn(self):` that plays one turn.")
    for name in _KIT_ONLY:
        if getattr(rules, name) is not getattr(Rules, name):
            problems.add_at(rules, name, f"the name `{name}` is taken by the kit. Choose another.")
    for name in ("score", "evaluate"):
        if inspect.isfunction(method := inspect.getattr_static(rules, name)):
            try:
                inspect.signature(method).bind("self", "seat")
            except TypeError:
                problems.add_at(rules, name, f"{name} answers for one seat: `def {name}(self, seat)`.")
    if "__init__" in vars(rules):
        advice = "Declare fields in the class, and fill them in `def setup(self):`."
        problems.add_at(rules, "__init__", f"{rules.__name__} must not have __init__. {advice}")
    for name, value in inspect.getmembers_static(rules):
        if isinstance(value, Parameter):
            advice = f"parameters go in a nested `class Params:`, and the rules read this one as self.params.{name}."
            problems.add_at(rules, name, advice)


def _most_items(declared: Parameter) -> int:
    """The room in an array that has an item for each row of a sheet, or each value of a tuple."""
    assert declared.length is not None
    most = declared.length[1]
    return most if most not in (MOST_ROWS, MOST_ITEMS) else min(most, max(_USUAL_ROWS, 2 * len(declared.default)))


class Variant:
    """Rules with a value for each parameter. It never changes."""

    def __init__(self, blueprint: Blueprint, changes: Mapping[str, Any]) -> None:
        self.blueprint = blueprint
        defaults = {name: entry.default for name, entry in blueprint.parameters.items()}
        self.values = cleaned(blueprint.parameters, defaults, changes)
        with blueprint.reach.as_loaded():
            self.params = make_params(blueprint.params_class, blueprint.parameters, self.values)
        self.seats: int = self.values.get(PLAYERS, blueprint.rules.seats)

    @functools.cached_property
    def blank(self) -> array[int]:
        """The state before setup."""
        cells = array("q", bytes(8 * self.blueprint.shape.size))
        cells[header.SEATS] = self.seats
        for place in self.blueprint.root.walk():
            words = self._first_words(place)
            cells[place.at : place.at + len(words)] = array("q", words)
        return cells

    def _size(self, name: str) -> int:
        value = self.seats if name == PLAYERS else self.values[name]
        if isinstance(value, int):
            return value
        if len(value) > (most := self.blueprint.largest[name]):
            raise WorkbenchError(
                f"{name} has {len(value)} rows, and the fields that it sizes have room for {most}. "
                f"For more, declare it with `length=(1, {len(value) + 1})`."
            )
        return len(value)

    def _first_words(self, place: Place) -> list[int]:
        content, declared = place.content, place.declaration
        if isinstance(content, Kind):
            return first_words(content, declared)
        sizes = [self._size(size) if isinstance(size, str) else size for size in declared.sizes]
        if place.is_a(Zone):
            own = 0 if place.owner is None else 1 << place.owner
            audiences = {SeenBy.EVERYONE: ALL_SEATS, SeenBy.OWNER: own, SeenBy.OTHERS: ALL_SEATS ^ own}
            audience = audiences.get(declared.seen_by, 0)
            held = [*content.card.encode(declared.redraw[0]), audience] if place.is_a(Secret) else []
            return [int(bool(held)), sizes[0], audience, int(declared.ordered), 0, *held]
        if place.is_a(Clues):
            rows = (word for card in declared.redraw for word in (*content.card.encode(card), 0))
            return [*first_cells(Clues, declared, sizes), *rows]
        if place.is_a(Roster):
            return [0, *sizes]
        if not issubclass(content.cls, Container):
            return []
        return first_cells(content.cls, declared, sizes) + [int(declared.ring)] * place.is_a(Track)
