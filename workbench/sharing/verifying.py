"""Plays what a playtest records again, and says whether the same numbers come out."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from polars.testing import assert_frame_equal

from workbench.analysis.recipes import is_outdated, options_of, reproduce
from workbench.errors import WorkbenchError, brief, listing
from workbench.estimates.wording import counted
from workbench.play.game import Game, load
from workbench.play.traces import DECISION
from workbench.players.stored_bots import BotNotAtHand, restored
from workbench.sharing.allowance import Allowance, TooMuchLearning
from workbench.sharing.exhibits import Exhibit
from workbench.sharing.rulebooks import RulesNotAtHand, Source, game_for, was_edited
from workbench.sharing.runs import played_again
from workbench.sharing.saved import SavedMatch
from workbench.sharing.schema import RulesRecord

SAME, DIFFERS, NOT_CHECKED = "same", "differs", "not checked"
_EDITED = "The rules have been edited since."
_PERHAPS_EDITED = "Its fingerprint cannot tell whether the rules or the workbench changed."
_OTHER_METHOD = "Another release made it, by another method. Run the analysis again for today's figures."
_RELEARNED = "Its bots had their lessons again here, and those may end otherwise on another processor or release."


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


def verify(items: Sequence[SavedMatch | Exhibit], rules: Sequence[Source], effort: float) -> Verification:
    if isinstance(effort, bool) or not isinstance(effort, int | float) or not effort >= 0:
        raise WorkbenchError(f"effort cannot be {brief(effort)}: it takes a number from 0 up, about one a minute.")
    allowance = Allowance(effort)
    given, verdicts = list(map(load, rules)), []
    for item in items:
        if isinstance(item, SavedMatch):
            title, kind, records, own = item.title, "match", [item._record["rules"]], item._given(None)
            why_not = "It was resampled, so it has no start to replay." * item._record["resampled"]
        elif item.record["kind"] in ("run", "analysis"):
            title, kind, records, own = item.record["title"], item.record["kind"], item.record["rules"], [*item.games]
            why_not = "It rested on code or runs that a file cannot hold, such as a bot that is a function."
            why_not *= item.record["recipe"] is None or not records
            why_not = why_not or _OTHER_METHOD * is_outdated(item.record["recipe"] or {})
        else:
            continue
        result, detail = (NOT_CHECKED, why_not) if why_not else _judge(item, records, given or own, allowance)
        verdicts.append(Verdict(title, kind, result, detail))
    return Verification(verdicts)


def _judge(
    item: SavedMatch | Exhibit, records: Sequence[RulesRecord], at_hand: Sequence[Game], allowance: Allowance
) -> tuple[str, str]:
    try:
        games = [game_for(record, at_hand) for record in records]
    except RulesNotAtHand as error:
        return NOT_CHECKED, str(error)
    except WorkbenchError as error:
        return DIFFERS, str(error)
    edits = {was_edited(record, game) for record, game in zip(records, games, strict=True)}
    try:
        difference = (
            _match_difference(item, games[0]) if isinstance(item, SavedMatch) else _difference(item, games, allowance)
        )
    except (BotNotAtHand, TooMuchLearning) as error:
        return NOT_CHECKED, str(error)
    except WorkbenchError as error:
        difference = str(error)
    except (TypeError, KeyError, IndexError, ValueError) as error:  # a recipe is checked only by being followed
        return NOT_CHECKED, f"Its recipe cannot be followed ({type(error).__name__}: {error})."
    cause = _EDITED if True in edits else _PERHAPS_EDITED if difference and None in edits else ""
    return DIFFERS if difference else SAME, f"{difference} {cause}".strip()


def _match_difference(saved: SavedMatch, game: Game) -> str:
    difference = saved._difference(saved._replayed(game))
    return difference[1] if difference else ""


def _difference(item: Exhibit, games: Sequence[Game], allowance: Allowance) -> str:
    recipe, learning = item.record["recipe"] or {}, 0.0
    if item.record["kind"] == "analysis":
        with restored(item.bots, item.bot_files):
            options = options_of(recipe, games)
            learning = allowance.spend_on(recipe["analysis"], options, games)
            fresh = {"summary": reproduce(recipe, games).frame}
    else:
        run = played_again(item, games[0])
        fresh = {name: run.scan(name).collect() for name in item.record["tables"] if name != "summary"}
        fresh["summary"] = run.summary()
    found = next(filter(None, (_table_difference(name, item.table(name), it) for name, it in fresh.items())), "")
    return f"{found} {_RELEARNED}" if found and learning else found


def _table_difference(name: str, saved: pl.DataFrame, fresh: pl.DataFrame) -> str:
    if saved.height != fresh.height:
        return f"Its {name} table had {counted(saved.height, 'row')}, and now has {fresh.height:,}."
    if name == "events":  # format 1 left a decision's own fields empty
        of_event = pl.col("event") != DECISION
        empty = [it.name for it in saved.filter(~of_event) if it.name in fresh.columns and it.is_null().all()]
        fresh = fresh.with_columns(pl.when(of_event).then(pl.col(column)).alias(column) for column in empty)
    differing = [it for it in saved.columns if it not in fresh.columns or not _same(saved[it], fresh[it])]
    differing = [it for it in differing if not _is_nearly_the_same_bound(it, saved, fresh)]
    return f"Its {name} table differs in {listing(differing, most=4)}." if differing else ""


def _is_nearly_the_same_bound(column: str, saved: pl.DataFrame, fresh: pl.DataFrame) -> bool:
    """The first release took Student's t from a series that is good to 0.1%."""
    stem = column.removesuffix("low").removesuffix("high")
    low, high = f"{stem}low", f"{stem}high"
    if column == stem or not all(it.schema.get(end) == pl.Float64 for it in (saved, fresh) for end in (low, high)):
        return False
    was, now = saved[column], fresh[column]
    near = (was - now).abs() <= 1e-3 * (fresh[high] - fresh[low]) + 1e-9 * now.abs()
    return bool((was.eq_missing(now) | near.fill_null(False)).all())


def _same(saved: pl.Series, fresh: pl.Series) -> bool:
    """Sums of floats may differ in their last digits between machines."""
    try:
        assert_frame_equal(saved.to_frame(), fresh.to_frame(), check_dtypes=False, rel_tol=1e-9, abs_tol=1e-12)
    except AssertionError:
        return False
    return True
