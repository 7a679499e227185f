"""Plays what a playtest records again, and says whether the same numbers come out."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl
from polars.testing import assert_frame_equal

from workbench.errors import WorkbenchError, listing
from workbench.estimates.wording import counted
from workbench.play.collecting import collect, match_from
from workbench.play.game import Game, load
from workbench.play.match import Match
from workbench.play.plan import make_plan
from workbench.play.run import Run, planned_run
from workbench.play.simulation import simulate
from workbench.sharing.exhibits import Exhibit
from workbench.sharing.rulebooks import RulesNotAtHand, Source, game_for
from workbench.sharing.saved import SavedMatch
from workbench.sharing.schema import RulesRecord, require

SAME, DIFFERS, NOT_CHECKED = "same", "differs", "not checked"
# All that a file may ask of `simulate`. Above all it may not name a folder to write to.
_RUN_OPTIONS = {"games", "bots", "seed", "bot_seed", "rotate", "max_decisions", "events", "standings"}


class Verdict(NamedTuple):
    item: str
    kind: str
    result: str
    detail: str


@dataclass(frozen=True, repr=False)
class Verification:
    """True if every match, run and analysis was played again and gave what was saved."""

    _verdicts: list[Verdict]

    @property
    def frame(self) -> pl.DataFrame:
        """A row for each: item, kind, result ("same", "differs" or "not checked") and detail."""
        return pl.DataFrame(self._verdicts, dict.fromkeys(Verdict._fields, pl.String), orient="row")

    def __bool__(self) -> bool:
        return all(verdict.result == SAME for verdict in self._verdicts)

    def __repr__(self) -> str:
        same = sum(verdict.result == SAME for verdict in self._verdicts)
        lines = [f"- {it.item} ({it.kind}): {it.result}. {it.detail}".rstrip() for it in self._verdicts]
        return "\n".join([f"{same} of {counted(len(lines), 'item')} gave the saved numbers.", *lines])

    def _repr_html_(self) -> str:
        first, *lines = map(html.escape, repr(self).split("\n- "))
        return f"<p><strong>{first}</strong></p><ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"


def verify(items: Sequence[SavedMatch | Exhibit], rules: Sequence[Source]) -> Verification:
    given, verdicts = list(map(load, rules)), []
    for item in items:
        if isinstance(item, SavedMatch):
            title, kind, records, own = item.title, "match", [item._record["rules"]], item._given(None)
            why_not = "It was resampled, so it has no start to replay." * item._record["resampled"]
        elif item.record["kind"] in ("run", "analysis"):
            title, kind, records, own = item.record["title"], item.record["kind"], item.record["rules"], [*item.games]
            why_not = "It rested on code or runs that a file cannot hold, such as a bot that is a function."
            why_not *= item.record["recipe"] is None or not records
        else:
            continue
        result, detail = (NOT_CHECKED, why_not) if why_not else _judge(item, records, given or own)
        verdicts.append(Verdict(title, kind, result, detail))
    return Verification(verdicts)


def saved_run(item: Exhibit) -> Run:
    """A run from its stored frames. It looks for the rules only to replay a game."""
    record, recipe = item.record, item.record["recipe"]
    tables = {name: item.table(name) for name in record["tables"] if name != "summary"}

    def replayer(number: int) -> Match:
        require(recipe is not None and record["rules"], "These games were played by code that a file cannot hold")
        assert recipe is not None
        game = game_for(record["rules"][0], item.games)
        if "matches" in recipe:
            match = match_from(recipe["matches"][number], game)
        else:
            options = {name: value for name, value in _run_options(recipe).items() if name != "games"}
            match = planned_run(make_plan(game, **options), {name: it.lazy() for name, it in tables.items()}, 0).replay(
                number
            )
        scores = tables["players"].filter(pl.col("game") == number)["score"].to_list()
        decisions = tables["games"].filter(pl.col("game") == number)["decisions"].item()
        require(
            (match.scores, len(match.history)) == (scores, decisions),
            f"Game {number} no longer plays as it was saved: the rules or the bots have changed",
        )
        return match

    title = record["rules"][0]["title"] if record["rules"] else record["title"]
    description = record["method"].partition(", ")[2].removesuffix(".")  # after the count of games
    run = Run(tables, title=title, description=description, recipe=recipe, replayer=replayer)
    run.seed = (recipe or {}).get("seed")
    try:
        run.game = game_for(record["rules"][0], item.games) if record["rules"] else None
    except WorkbenchError:
        run.game = None
    if run.game and run.game._variant.blueprint.fingerprint != record["rules"][0]["fingerprint"]:
        run.game = None  # these are not the rules that made the games
    return run


def _judge(item: SavedMatch | Exhibit, records: Sequence[RulesRecord], at_hand: Sequence[Game]) -> tuple[str, str]:
    try:
        games = [game_for(record, at_hand) for record in records]
    except RulesNotAtHand as error:
        return NOT_CHECKED, str(error)
    except WorkbenchError as error:
        return DIFFERS, str(error)
    edited = any(
        it._variant.blueprint.fingerprint != was["fingerprint"] for it, was in zip(games, records, strict=True)
    )
    try:
        difference = _match_difference(item, games[0]) if isinstance(item, SavedMatch) else _difference(item, games)
    except WorkbenchError as error:
        difference = str(error)
    except (TypeError, KeyError, IndexError, ValueError) as error:  # a recipe is checked only by being followed
        return NOT_CHECKED, f"Its recipe cannot be followed ({type(error).__name__}: {error})."
    return DIFFERS if difference else SAME, f"{difference} {'The rules have been edited since.' * edited}".strip()


def _match_difference(saved: SavedMatch, game: Game) -> str:
    difference = saved._difference(saved._replayed(game))
    return difference[1] if difference else ""


def _difference(item: Exhibit, games: Sequence[Game]) -> str:
    recipe = item.record["recipe"] or {}
    if item.record["kind"] == "analysis":
        from workbench.analysis.recipes import reproduce

        fresh = {"summary": reproduce(recipe, list(games)).frame}
    else:
        if "matches" in recipe:
            run = collect([match_from(match, games[0]) for match in recipe["matches"]])
        else:
            run = simulate(games[0], **_run_options(recipe))
        fresh = {name: run.scan(name).collect() for name in item.record["tables"] if name != "summary"}
        fresh["summary"] = run.summary()
    return next(filter(None, (_table_difference(name, item.table(name), it) for name, it in fresh.items())), "")


def _run_options(recipe: Mapping[str, Any]) -> dict[str, Any]:
    require(_RUN_OPTIONS.issuperset(recipe), f"A run's recipe cannot have {listing(recipe.keys() - _RUN_OPTIONS)}")
    return dict(recipe)


def _table_difference(name: str, saved: pl.DataFrame, fresh: pl.DataFrame) -> str:
    if saved.height != fresh.height:
        return f"Its {name} table had {counted(saved.height, 'row')}, and now has {fresh.height:,}."
    differing = [it for it in saved.columns if it not in fresh.columns or not _same(saved[it], fresh[it])]
    return f"Its {name} table differs in {listing(differing, most=4)}." if differing else ""


def _same(saved: pl.Series, fresh: pl.Series) -> bool:
    """Sums of floats may differ in their last digits between machines."""
    try:
        assert_frame_equal(saved.to_frame(), fresh.to_frame(), check_dtypes=False, rel_tol=1e-9, abs_tol=1e-12)
    except AssertionError:
        return False
    return True
