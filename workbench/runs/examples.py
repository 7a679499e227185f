"""`run.example`: a clear example of an event, an action or a part of the score."""

from __future__ import annotations

import html
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from workbench.engine.description import Description
from workbench.engine.known import known_scores
from workbench.errors import WorkbenchError, brief, listing, suggest
from workbench.estimates.frames import Frames
from workbench.estimates.wording import figure
from workbench.messages import _, capitalised, joined, ngettext
from workbench.picture import Scene
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.play.traces import DECISION, columns_of
from workbench.rules.cells import folded
from workbench.rules.records import Record, field_names, show
from workbench.runs.illustrating import Illustration
from workbench.seeds import whole_number

EVENT, ACTION, PART = "event", "action", "score part"
MOST_CHOICES = 50
_GAMES_SEARCHED, _GAMES_WITHOUT_EVENTS = 20_000, 40
_GAMES_REPLAYED, _STEPS_DRAWN = 4, 16  # for the first choice
_FEW_VALUES = 12  # a field with more, such as a card or a cell, has no typical one
_MOST_LINES = 6

Test = Callable[[Any, Any], object]  # of the event or action, and the rules' fields just before it
Where = Mapping[str, object] | pl.Expr | Test | None


class Subject(NamedTuple):
    kind: str
    name: str
    type: type[Record] | None = None


class Found(NamedTuple):
    """A step that shows the subject. The lower its oddness, the simpler and the more typical it is."""

    oddness: float
    game: int
    step: int
    at: int  # which of the step's action and events it is, or for a score the seat


class Example:
    """Made by `run.example`. It shows in a notebook, and `playtest.add` takes it."""

    def __init__(self, subject: Subject, found: Found, illustration: Illustration, whole: bool) -> None:
        self._subject, self._at, self._illustration, self._whole = subject, found.at, illustration, whole
        self.game, self.step = found.game, found.step

    @property
    def match(self) -> Match:
        """The game just after the step. `match.undo()` goes back to just before it."""
        return self._illustration.match.at(self.step)

    @property
    def title(self) -> str:
        return capitalised(self._illustration.match.game.words.name(self._subject.name))

    @property
    def pictures(self) -> list[Scene]:
        """Before and after. What happens during setup has only the second."""
        return self._illustration.pictures(self._whole)

    @property
    def caption(self) -> str:
        """What was played, what followed, and how the scores changed."""
        return joined([*self._log(), *self._scoring()])

    def __repr__(self) -> str:
        return f"<{self.title}: {self.caption}>"

    def _repr_html_(self) -> str:
        cell = '<div style="flex:0 1 auto;max-width:calc(50% - 4px)">{}</div>'
        pictures = "".join(cell.format(picture._repr_mimebundle_()["text/html"]) for picture in self.pictures)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{html.escape(self.title)}</strong><br>'
            f'{html.escape(self.caption)}</p><div style="display:flex;gap:8px">{pictures}</div></div>'
        )

    def _log(self) -> Iterator[str]:
        match, seat = self._illustration.match, self._illustration.viewpoint
        step, words = match.steps[self.step], match.game.words
        entries = [(at, it) for at, it in enumerate((step.decision, *step.happenings)) if it is not None]
        is_long = len(entries) > _MOST_LINES
        for at, entry in entries:
            seen, is_subject = entry.seen(seat, self.step, words), self._subject.kind != PART and at == self._at
            if is_subject and not seen.text and seat is None:  # it is quiet, so the log leaves it out
                yield capitalised(_("{text}.", text=words(self._illustration.subject)))
            elif seen.text and (is_subject or seen.is_action or not is_long):
                text = seen.text
                names_a_seat = "player" in seen.fields and str(seen.player) not in seen.text
                if seen.is_action or (names_a_seat and (not step.decision or seen.player != step.decision.player)):
                    yield _("Seat {seat}: {text}.", seat=seen.player, text=text)
                else:
                    yield capitalised(_("{text}.", text=text))

    def _scoring(self) -> Iterator[str]:
        match, viewpoint = self._illustration.match, self._illustration.viewpoint
        before, after = (known_scores(match.at(at).machine, viewpoint) for at in (max(self.step - 1, 0), self.step))
        for seat, (old, new) in enumerate(zip(before, after, strict=True)):
            if old is None or new is None or (self._subject.kind == PART and seat != self._at):
                continue
            changes = [(name, old[1][name], points) for name, points in new[1].items()] or [("", old[0], new[0])]
            for name, was, now in changes:
                fields = {"seat": seat, "was": _points(was), "now": _points(now)}
                if was != now and name:
                    part = match.game.words.name(name)
                    yield _("Seat {seat}'s points for {part} go from {was} to {now}.", part=part, **fields)
                elif was != now:
                    yield _("Seat {seat}'s score goes from {was} to {now}.", **fields)
                elif not self.step and name == self._subject.name:
                    yield _(
                        "Seat {seat} starts with {now} for {part}.",
                        seat=seat,
                        now=fields["now"],
                        part=match.game.words.name(name),
                    )


def _points(points: float) -> str:
    return f"{points:,.0f}".replace("-", "−") if points == round(points) else figure(points)


def example_of(
    game: Game,
    frames: Frames,
    match: Callable[[int], Match],
    what: object,
    where: Where,
    *,
    of: str | None,
    seat: int | None,
    choice: int,
    whole: bool,
) -> Example:
    subject, choice = _subject(game, what, of), whole_number("choice", choice, 1, MOST_CHOICES)
    seat = None if seat is None else whole_number("seat", seat, 0, game.seats - 1)
    if subject.kind == PART:
        if where is not None:
            raise WorkbenchError(_("where= picks among events and actions. Leave it out for a part of the score."))
        found = _scorings(frames, match, subject.name, seat)
    else:
        found = _occurrences(_events(frames, match), game.description, subject, where, seat)
        found = list(_passing(found, match, subject, where)) if callable(where) else found
    ranked = _clearest(found, match, subject, seat, choice)
    if not ranked:
        raise WorkbenchError(
            ngettext(
                "No example of {what} was found in this run's {count:,} game. Play more games, or loosen where=.",
                "No example of {what} was found in this run's {count:,} games. Play more games, or loosen where=.",
                frames.count,
                what=brief(subject.name),
            )
        )
    if choice > len(ranked):
        raise WorkbenchError(_("choice={choice} is too high: the last is {last}.", choice=choice, last=len(ranked)))
    return Example(subject, *ranked[choice - 1], whole)


def _subject(game: Game, what: object, of: str | None) -> Subject:
    description = game.description
    known = [Subject(EVENT, it.name, it.type) for it in description.events]
    known += [Subject(ACTION, it.name, it.type) for it in description.actions]
    known += [Subject(PART, name) for name in description.score_parts or ["score"]]
    if of not in (None, EVENT, ACTION, PART):
        raise WorkbenchError(
            _("of= takes one of {known}, not {of}.", known=listing([EVENT, ACTION, PART]), of=brief(of))
        )
    known = [subject for subject in known if of in (None, subject.kind)]
    for subject in known:
        names = (subject.name, game.words.name(subject.name), subject.type.__name__ if subject.type else subject.name)
        if what is subject.type is not None or (isinstance(what, str) and folded(what) in map(folded, names)):
            return subject
    problem = _("{game} has no event, action or part of the score called {what}.", game=game.title, what=brief(what))
    raise WorkbenchError(joined([problem, suggest(what, dict.fromkeys(subject.name for subject in known), most=40)]))


def _events(frames: Frames, match: Callable[[int], Match]) -> pl.LazyFrame:
    numbers = frames.games.lazy().select("game").head(_GAMES_SEARCHED).collect()["game"]
    if frames.has_events:
        return frames.events.lazy().filter(pl.col("game") <= numbers.max())
    replayed = (match(it).events.with_columns(game=pl.lit(it, pl.Int64)) for it in numbers[:_GAMES_WITHOUT_EVENTS])
    return pl.concat(replayed).lazy()


def _occurrences(
    events: pl.LazyFrame, description: Description, subject: Subject, where: Where, seat: int | None
) -> list[Found]:
    assert subject.type is not None
    columns = columns_of(description.variant.blueprint, subject.type)
    is_subject = pl.col("event" if subject.kind == EVENT else "action_kind") == subject.name
    step = "game", "step_index"
    # The helper columns have spaces in their names, which no field has.
    rows = events.with_columns(
        (pl.int_range(pl.len()).over(step) + (pl.col("event") != DECISION).all().over(step)).alias("at "),
        (is_subject.sum().over(step) - 1 + (pl.len().over(step) - 1).sqrt()).alias("busy "),
    ).filter(is_subject)
    try:
        found = _narrowed(rows, subject, columns, where).collect()
    except pl.exceptions.PolarsError as error:
        problem = _("where= cannot be worked out from run.events: {reason}", reason=str(error).splitlines()[0])
        raise WorkbenchError(problem) from None
    oddness = pl.col("busy ") + 10 * (pl.col("step_index") == 0)
    if seat is not None:
        oddness += 5 * (pl.col("player") != seat)
    for column in (column for column in columns.values() if found[column].n_unique() <= _FEW_VALUES):
        times = pl.len().over(column)
        oddness += (1 - times / times.max()).round(1)
    best = found.select(oddness.round(1).alias("oddness"), *step, "at ").sort("oddness", *step)
    games = best["game"].unique(maintain_order=True)[:MOST_CHOICES]
    best = best.filter(pl.col("game").is_in(games.to_list()))
    return [Found(*row) for row in best.iter_rows()]


def _narrowed(rows: pl.LazyFrame, subject: Subject, columns: Mapping[str, str], where: Where) -> pl.LazyFrame:
    if where is None or callable(where):
        return rows
    if isinstance(where, pl.Expr):
        return rows.filter(where)
    if not isinstance(where, Mapping):
        raise WorkbenchError(
            _("where= takes a dict of fields, a polars expression or a function, not {given}.", given=brief(where))
        )
    assert subject.type is not None
    for field, value in where.items():
        if field not in (fields := dict.fromkeys((*field_names(subject.type), "player", "turn"))):
            problem = _("{what} has no field {field}.", what=brief(subject.name), field=brief(field))
            raise WorkbenchError(joined([problem, suggest(field, fields)]))
        column = pl.col(columns.get(field, field))
        values = rows.select(column.unique().sort()).collect().to_series().to_list()
        if fitting := [it for it in values if it == value or show(it).casefold() == show(value).casefold()]:
            rows = rows.filter(column.eq_missing(fitting[0]))
        elif values:
            problem = _(
                "No {what} in this run has {field}={value}.", what=brief(subject.name), field=field, value=brief(value)
            )
            raise WorkbenchError(joined([problem, suggest(show(value), map(show, values))]))
    return rows


def _passing(found: Sequence[Found], match: Callable[[int], Match], subject: Subject, test: Test) -> Iterator[Found]:
    """It takes a replay to ask, so only so many games are tried."""
    passed = 0
    for number in list(dict.fromkeys(it.game for it in found))[:_GAMES_WITHOUT_EVENTS]:
        for it in (it for it in found if it.game == number):
            state = match(number).at(max(it.step - 1, 0)).observe(None).state
            if test(_illustration(match(number), it, subject, None).subject, state):
                passed += 1
                yield it
        if passed >= _STEPS_DRAWN:
            return


def _scorings(frames: Frames, match: Callable[[int], Match], part: str, viewpoint: int | None) -> list[Found]:
    """Steps at which the part changes, in games that end with a usual number of points for it and little else."""
    points = pl.nth(frames.players.collect_schema().names().index(part))
    rows = frames.players.lazy().head(_GAMES_SEARCHED * len(frames.seats))
    others = [pl.nth(frames.players.collect_schema().names().index(name)) for name in frames.parts] or [points]
    size, kinds = pl.sum_horizontal(it.abs() for it in others), pl.sum_horizontal(it != 0 for it in others)
    players = rows.select("game", "seat", points=points, size=size, kinds=kinds).collect()
    players = players if viewpoint is None else players.filter(seat=viewpoint)
    usual = players.sort(pl.col("points") == 0, -pl.len().over("points").cast(pl.Int64), "kinds", "size", "game")
    changes: list[tuple[Found, float]] = []
    for number in usual["game"].unique(maintain_order=True)[: _GAMES_REPLAYED - 1]:
        before: Sequence[Mapping[str, float]] = ()
        for moment in match(number).moments():
            after: Any = moment.score_parts if part in frames.parts else [{part: it} for it in moment.scores]
            for seat in range(len(after)) if viewpoint is None else [viewpoint]:
                old, new = before[seat] if before else dict.fromkeys(after[seat], 0), after[seat]
                if change := new[part] - old[part]:
                    beside = sum((new[name] != old[name]) + 0.5 * bool(new[name]) for name in new if name != part)
                    is_undone = change * new[part] <= 0  # as when a flush makes way for something better
                    busy = beside + len(moment.steps[-1].happenings) ** 0.5
                    oddness = busy + 3 * is_undone + (old[part] != 0) + 10 * (not before)
                    changes.append((Found(oddness, number, moment.step, seat), change))
            before = after
    sizes = Counter(change for found, change in changes)
    most = max(sizes.values(), default=1)
    return sorted(it._replace(oddness=round(it.oddness + 1 - sizes[change] / most, 1)) for it, change in changes)


def _clearest(
    found: Sequence[Found], match: Callable[[int], Match], subject: Subject, seat: int | None, choice: int
) -> list[tuple[Found, Illustration]]:
    """Batch by batch, so that asking for a later choice never reorders the earlier ones."""
    ranked: list[tuple[Found, Illustration]] = []
    waiting = list({(it.game, it.step): it for it in reversed(found)}.values())[::-1]
    waiting.sort()
    while waiting and len(ranked) < choice:
        games = list(dict.fromkeys(it.game for it in waiting))[:_GAMES_REPLAYED]
        batch = [it for it in waiting if it.game in games and it.oddness <= waiting[0].oddness + 1]
        batch = sorted(batch, key=lambda it: (it.oddness, it.step))[:_STEPS_DRAWN]
        waiting = [it for it in waiting if it not in batch]
        drawn = [(it, _illustration(match(it.game), it, subject, seat)) for it in batch]
        ranked += sorted(drawn, key=lambda pair: pair[0].oddness + 2 * math.log(1 + pair[1].clutter))
    return ranked


def _illustration(match: Match, found: Found, subject: Subject, seat: int | None) -> Illustration:
    step = match.steps[found.step]
    entry = None if subject.kind == PART else (step.decision, *step.happenings)[found.at]
    is_told = entry is not None and (seat is None or entry.seen(seat).record is not None)
    record = (getattr(entry, "action", None) or entry.event) if is_told else None  # type: ignore[union-attr]
    return Illustration(match, found.step, record, found.at if subject.kind == PART else None, seat)
