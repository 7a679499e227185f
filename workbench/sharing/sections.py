"""The items of a playtest as its report tells them. The templates see these, and never the items themselves."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import polars as pl
from markupsafe import Markup

from workbench.errors import brief
from workbench.estimates.wording import figure
from workbench.messages import _, joined, ngettext, series
from workbench.picture import Scene
from workbench.play.notes import Note, with_notes
from workbench.play.steps import PERSON, choosers
from workbench.sharing import prose
from workbench.sharing.exhibits import Exhibit, Text
from workbench.sharing.figures import Drawing, cleaned
from workbench.sharing.rulebooks import changes, setting
from workbench.sharing.saved import SavedMatch, shared_steps
from workbench.sharing.schema import LogRecord, RulesRecord, Standing, StepRecord
from workbench.sharing.viewpoint import Viewpoint

MOST_ROWS = 300
MOST_COLUMNS = 30
MOST_CELL = 1_000
Remark = tuple[str, str]  # a note's author and text


@dataclass
class Section:
    kind: str
    title: str = ""
    facts: list[str] = field(default_factory=list)
    settings: list[tuple[str, list[str]]] = field(default_factory=list)  # for each game: a heading, and its parameters


@dataclass
class Prose(Section):
    html: Markup = field(default_factory=Markup)


@dataclass
class Still:
    """A step that is shown with scripts off."""

    step: int
    scene: Scene
    notes: list[Remark]


@dataclass
class Replay(Section):
    steps: list[StepRecord] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    stills: list[Still] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # for each seat, perhaps empty
    players: list[str] = field(default_factory=list)
    outcome: str = ""
    first: int = 0  # the step to open at


@dataclass
class Picture:
    description: str
    light: Drawing
    dark: Drawing | None
    narrow: list[Drawing]  # for a phone: light and dark, or none


@dataclass
class Numbers:
    columns: list[tuple[str, bool]]  # the name, and whether it holds numbers
    rows: list[list[str]]
    caption: str


@dataclass
class Showing(Section):
    sentences: list[tuple[str, list[Remark]]] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    method: str = ""
    pictures: list[Picture] = field(default_factory=list)
    numbers: Numbers | None = None


def sections(viewpoint: Viewpoint) -> Iterator[Section]:
    told: list[tuple[SavedMatch, str]] = []
    for item in viewpoint.items:
        if isinstance(item, Text):
            title, html = prose.rendered(viewpoint.words(item.markdown, _("a text")))
            yield Prose("text", title, html=html)
        elif isinstance(item, Exhibit):
            yield _showing(item, viewpoint)
        else:
            yield (replay := _replay(item, told, viewpoint))
            told.append((item, replay.title))


def score_text(standing: Standing | None) -> tuple[str, str]:
    """The total, and the parts that are not zero."""
    if standing is None:
        return _("hidden"), ""
    parts = (f"{name.replace('_', ' ')} {_points(points)}" for name, points in standing["parts"].items() if points)
    return _points(standing["total"]), ", ".join(parts)


def _points(points: float) -> str:
    return f"{points:,.2f}".rstrip("0").rstrip(".").replace("-", "−")


def _replay(match: SavedMatch, told: Sequence[tuple[SavedMatch, str]], viewpoint: Viewpoint) -> Replay:
    record, rules, seat = match._record, match._record["rules"], viewpoint.seat
    steps, last = [_reworded(step, match.words) for step in match.shown_steps(seat)], len(match.history)
    kin = [(shared_steps(other.history, match.history), title) for other, title in told if other._start == match._start]
    parting, parent = max(kin, key=lambda pair: pair[0], default=(-1, ""))
    title = viewpoint.words(record["title"], _("a title"), match) or _untitled(match, parting, told)
    facts = (
        [_("as in “{title}” up to step {step}", title=parent, step=parting)]
        if kin
        else [*_unsaid([rules], title, match.words), *changes(rules)]
    )
    facts.append(ngettext("{count} step", "{count} steps", last))
    facts.append(_("seed {seed}", seed=match.seed) if seat is None else _("as seat {seat} saw it", seat=seat))
    if record["diverged_at"] is not None and seat is None:
        facts.append(
            _(
                "play differs from step {step}: {reason}",
                step=record["diverged_at"],
                reason=match.words(record["divergence"]),
            )
        )

    by_step = {step: list(notes) for step, notes in itertools.groupby(match.notes, lambda note: note.step)}
    scenes = [with_notes(match.scene_at(step, seat), by_step.get(step, ())) for step in range(last + 1)]

    def worded(note: Note) -> Remark:
        return _remark(note, _("{title}, step {step}", title=brief(title), step=note.step), viewpoint, match)

    names = [viewpoint.words(name or "", _("a player's name"), match) for name in match.names]
    own = {step: notes for step, notes in by_step.items() if step > parting}  # the earlier ones have been told
    stills = [Still(step, scenes[step], list(map(worded, own.get(step, ())))) for step in sorted({*own, last})]
    return Replay(
        "match",
        title,
        facts,
        _settings([rules], match.words),
        steps=steps,
        scenes=scenes,
        stills=stills,
        names=names,
        players=_players(match),
        outcome=_outcome(match, names),
        first=min(own, default=record["diverged_at"] or min(parting + 1, last)),
    )


def _reworded(step: StepRecord, words: Callable[[str], str]) -> StepRecord:
    log: list[LogRecord] = [{**line, "text": words(line["text"])} for line in step["log"]]
    scores: list[Standing | None] = [
        it and {"total": it["total"], "parts": {words(name): points for name, points in it["parts"].items()}}
        for it in step["scores"]
    ]
    return {**step, "log": log, "scores": scores}


def _remark(note: Note, where: str, viewpoint: Viewpoint, match: SavedMatch | None = None) -> Remark:
    return viewpoint.words(note.author or "", "", match), viewpoint.words(note.text, where, match)


def _untitled(match: SavedMatch, parting: int, told: Sequence[tuple[SavedMatch, str]]) -> str:
    if parting >= 0:
        return (
            _("Branch from step {parting}", parting=parting)
            if parting < len(match.history)
            else _("Up to step {parting}", parting=parting)
        )
    for other, _title in told:
        before, after = other._record["rules"], match._record["rules"]
        differing = [setting(name, it) for name, it in after["params"].items() if before["params"].get(name) != it]
        if differing and (before["name"], other.seed) == (after["name"], match.seed):
            return _("What if {values}", values=", ".join(differing))
    return _("Match {number}", number=len(told) + 1) if told else _("A match of {game}", game=match.words(match.title))


def _players(match: SavedMatch) -> list[str]:
    decisions = zip((step["player"] for step in match.shown_steps(None)), match._record["chosen_by"], strict=False)
    by_seat = choosers(decisions, match._record["rules"]["seats"])
    return [series(_("person") if by == PERSON else _("{name} bot", name=by) for by in names) for names in by_seat]


def _outcome(match: SavedMatch, names: Sequence[str]) -> str:
    if not match.over:
        return _("The game was not played to its end.")
    winners, seats = match.winners, match._record["rules"]["seats"]
    named = {seat: f"{seat} ({name})" for seat, name in enumerate(names) if name}
    called = series((named.get(seat, str(seat)) for seat in winners), None)
    if len(winners) == 1:
        result = _("Seat {seat} wins", seat=called)
    elif len(winners) == seats:
        result = _("Every seat shares the result")
    else:
        result = _("Seats {seats} share the win", seats=called) if winners else _("Nobody wins")
    return f"{result} ({match.words(ending)})." if (ending := match._record["ending"]) else f"{result}."


def _unsaid(games: Sequence[RulesRecord], title: str, words: Callable[[str], str]) -> list[str]:
    """The games' names, unless the title has them."""
    return list(dict.fromkeys(name for rules in games if (name := words(rules["title"])) not in title))


def _settings(games: Sequence[RulesRecord], words: Callable[[str], str]) -> list[tuple[str, list[str]]]:
    return [
        (
            _("{game}, rules fingerprint {fingerprint}", game=words(rules["title"]), fingerprint=rules["fingerprint"]),
            [setting(*it) for it in rules["params"].items()],
        )
        for rules in games
    ]


def _showing(item: Exhibit, viewpoint: Viewpoint) -> Showing:
    record, translation = item.record, item.translation()

    def words(text: str) -> str:
        return translation["texts"].get(text, text)

    def drawn(name: str) -> Drawing:
        return cleaned(viewpoint.unseeded_drawing(item._members[name].decode(errors="replace")))

    def remarks(finding: int | None) -> list[Remark]:
        notes = (note for note in item.notes if item._finding_of(note) == finding)
        return [_remark(note, _("a note on {title}", title=brief(title or item.kind)), viewpoint) for note in notes]

    title = viewpoint.words(words(record["title"]), _("a title"))
    pictures = [
        Picture(
            viewpoint.unseeded(it["description"]),
            drawn(it["light"]),
            drawn(it["dark"]) if it["dark"] else None,
            list(map(drawn, it.get("narrow", ()))),
        )
        for it in translation["figures"] or record["figures"]
    ]
    games = record["rules"]
    common = [it for it in changes(games[0]) if all(it in changes(other) for other in games)] if games else []
    return Showing(
        record["kind"],
        title,
        [*_unsaid(games, words(record["title"]), words), *common],
        _settings(games, words),
        sentences=[(viewpoint.unseeded(words(it)), remarks(number)) for number, it in enumerate(item.findings)],
        notes=remarks(None),
        method=viewpoint.unseeded(words(record["method"])),
        pictures=pictures,
        numbers=_numbers(item.table("summary"), viewpoint, words) if "summary" in record["tables"] else None,
    )


def _numbers(frame: pl.DataFrame, viewpoint: Viewpoint, words: Callable[[str], str]) -> Numbers:
    shown = frame.head(MOST_ROWS)[:, :MOST_COLUMNS] if frame.width else frame
    cuts = [_("The first {some} of {all:,} rows.", some=shown.height, all=frame.height)] * (shown.height < frame.height)
    cuts += [_("The first {some} of {all:,} columns.", some=shown.width, all=frame.width)] * (shown.width < frame.width)
    rows = [
        [viewpoint.unseeded(_cell(words(it) if isinstance(it, str) else it)) for it in row] for row in shown.iter_rows()
    ]
    return Numbers([(words(name), kind.is_numeric()) for name, kind in shown.schema.items()], rows, joined(cuts))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    if isinstance(value, float) and abs(value) < 1e15:
        return f"{value:.3f}".rstrip("0").rstrip(".").replace("-", "−") if abs(value) >= 0.1 else figure(value)
    text = "–" if value is None else str(value)
    return text if len(text) <= MOST_CELL else text[:MOST_CELL] + "…"
