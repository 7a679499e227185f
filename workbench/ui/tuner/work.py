"""The work in a tuner as it is kept on disk: values, but not their games, which are soon played again."""

from __future__ import annotations

import itertools
from typing import Any

import msgspec

from workbench.errors import WorkbenchError, brief
from workbench.messages import _, ngettext, series
from workbench.play.game import Game
from workbench.ui.keeping import stored_values, with_values
from workbench.ui.table.branches import differences
from workbench.ui.table.work import TableWork
from workbench.ui.tuner.bench import BASELINE, MOST_LETTERS, Bench
from workbench.ui.tuner.examples import Examples

Changes = dict[str, Any]  # from the defaults, so that a pin follows an edit to the other values


class TunerWork(msgspec.Struct):
    pins: dict[str, Changes]  # with the baseline only if it is not the one that the tuner opened with
    unpinned: list[Changes]  # any that a pin has displaced, and then those in the controls
    examples: list[tuple[str, TableWork]]

    @property
    def summary(self) -> str:
        pins = [name for name in self.pins if name != BASELINE]
        parts = {
            ngettext("{count} pin ({names})", "{count} pins ({names})", len(pins), names=series(pins, most=3)): pins,
            _("another baseline"): BASELINE in self.pins,
            _("values that are not pinned"): self.unpinned,
            ngettext("{count} example game", "{count} example games", len(self.examples)): self.examples,
        }
        return series([text for text, is_there in parts.items() if is_there])


def work_in(bench: Bench, examples: Examples, opening: Game, baseline: Game) -> TunerWork | None:
    """None while it is all as the cell made it."""

    def changes(game: Game) -> Changes:
        return stored_values(game, game.changes)

    pinned = {name: trial.plan.game for name, trial in bench.pins.items()}
    pins = {name: changes(game) for name, game in pinned.items() if name != BASELINE or differences(baseline, game)}
    loose = filter(None, (bench.left_behind, bench.current.plan.game))
    unpinned = [changes(game) for game in loose if all(differences(it, game) for it in (opening, *pinned.values()))]
    work = TunerWork(pins, unpinned, examples.work)
    return work if pins or unpinned or work.examples else None


def restore(work: TunerWork, bench: Bench, examples: Examples) -> list[str]:
    """Adds to what the tuner has, and says what no longer fits."""
    rules, misfits = bench.current.plan.game, []

    def game_of(changes: Changes) -> Game:
        if gone := [name for name in changes if name not in rules.parameters]:
            raise WorkbenchError(_("The rules no longer have the parameter {gone}.", gone=gone[0]))
        return with_values(rules, changes)

    for name, changes in work.pins.items():
        try:
            game = game_of(changes)
            if free := _free_name(name, game, bench):
                bench.pin(free, game)
        except WorkbenchError as error:
            misfits.append(_("{name} cannot be pinned again. {error}", name=brief(name), error=error))
    for changes in work.unpinned:
        try:
            bench.recall(game_of(changes))
        except WorkbenchError as error:
            misfits.append(_("The values that were not pinned cannot come back. {error}", error=error))
    for caption, table in work.examples:
        try:
            misfits += examples.restore(rules, caption, table)
        except WorkbenchError as error:
            misfits.append(_("{caption} cannot be opened again. {error}", caption=brief(caption), error=error))
    return misfits


def _free_name(name: str, game: Game, bench: Bench) -> str | None:
    """None if these values are pinned under it already."""
    others = (f"{name[: MOST_LETTERS - 4]} ({number})" for number in itertools.count(2))
    for each in itertools.chain([name], others):
        if each == BASELINE or each not in bench.pins:
            return each
        if not differences(bench.pins[each].plan.game, game):
            break
    return None
