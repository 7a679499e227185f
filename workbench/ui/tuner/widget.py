"""The tuner's widgets, and its face to Python."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

import traitlets

from workbench.errors import WorkbenchError
from workbench.estimates.custom import Metrics, check_metrics
from workbench.estimates.summary import examples
from workbench.messages import _
from workbench.play.game import Game, checked_game
from workbench.players.bot import LEARNED
from workbench.runs.plan import DECISION_CAP
from workbench.runs.run import Run
from workbench.runs.simulation import Bots
from workbench.seeds import checked_seed, whole_number
from workbench.tracebacks import short_traceback
from workbench.ui import front
from workbench.ui.background import BackgroundTask, Delivery
from workbench.ui.controls import Controls, box, close_all
from workbench.ui.keeping import Keeper
from workbench.ui.still import Still
from workbench.ui.table import Table
from workbench.ui.table.state import explain
from workbench.ui.tuner import showing
from workbench.ui.tuner.bench import BASELINE, Bench
from workbench.ui.tuner.drawing import Bar, example_behind, vega_script
from workbench.ui.tuner.examples import Examples
from workbench.ui.tuner.work import TunerWork, restore, work_in

_BOTS = ("random", "greedy", "mcts", LEARNED)


@short_traceback
def tuner(
    game: Game,
    *,
    baseline: Game | None = None,
    games: int = 1000,
    bots: Bots | None = None,
    seed: int | None = None,
    metrics: Metrics | None = None,
    rotate: bool = False,
    max_decisions: int = DECISION_CAP,
    events: bool = True,
    compiled: bool = True,
    workers: int | None = None,
) -> Tuner:
    """Controls for a game's parameters, beside charts that follow them.

    The charts compare with `baseline`, by default the game as given, on the same seeds. `metrics` adds charts of your
    own. `bots` is by default "greedy", or "learned" for rules with no `evaluate`. The other options are those of
    `wb.simulate`.
    """
    baseline = checked_game(game if baseline is None else baseline)
    if checked_game(game).variant.blueprint.fingerprint != baseline.variant.blueprint.fingerprint:
        raise WorkbenchError(
            _("The baseline must have the same rules. To set two rule sets side by side, use wb.compare.")
        )
    options = {"bots": bots, "seed": checked_seed(seed), "rotate": rotate, "max_decisions": max_decisions}
    options |= {"events": events, "compiled": compiled}
    workers = None if workers is None else whole_number("workers", workers, 1, 1024)
    return Tuner(Bench(game, baseline, games, check_metrics(metrics), workers, options))


class _Parts(front.Scripted):
    _esm = front.script("tuner/main.js")
    _css = front.stylesheet("tuner/tuner.css")
    state: Any = traitlets.Dict().tag(sync=True)
    charts: Any = traitlets.List().tag(sync=True)
    still = traitlets.Unicode().tag(sync=True)


class Tuner:
    """Made by `wb.tuner`."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._still = bench, Still()
        self._resting = BackgroundTask(bench.changing)
        self._examples = Examples(self._keep)
        self._opening, self._keeper = (self.game, self.pinned[BASELINE]), Keeper(TunerWork, self.game)
        self._kept: object = None
        self._keeping = threading.Lock()  # an example's table has a lock of its own, and must not wait for the bench's
        self._line, self._answered = False, ""
        given = bench.options["bots"]
        self._bots: dict[str, Bots] = {name: name for name in _BOTS}
        if not (isinstance(given, str) and given in _BOTS):
            self._bots = {"as given": given, **self._bots}
        self._controls = Controls(self.pinned[BASELINE], self._change, on_refusal=self._refuse, live=True)
        self._controls.show(self.game)
        self._parts = _Parts(still=self._still.name)
        self._parts.on_msg(lambda _, request, __: self._answer(request))
        self._controls.widget.children = [self._controls.panel, self._controls.grids, self._parts]
        self._controls.widget.add_class("wb-bench")
        self._widget = box([self._controls.widget, self._examples.widget], "wb-tuner")
        bench.on_change = self._show
        with bench.changing():
            bench.restart()

    @property
    def game(self) -> Game:
        """The game as the controls have it, or the last that worked while they show a refusal."""
        return self._bench.current.plan.game

    @property
    def run(self) -> Run:
        """The games behind the charts, for `game`. Waits for any lesson, and until they are all played."""
        run = self._bench.settled_run()
        self._rest()
        return run

    @property
    def pinned(self) -> Mapping[str, Game]:
        """The baseline and the pinned variants, by name."""
        return MappingProxyType({name: trial.plan.game for name, trial in self._bench.pins.items()})

    @property
    def table(self) -> Table | None:
        """The table of the example game that is open, if any."""
        return self._examples.table

    def close(self) -> None:
        """Stop playing and take the tuner off the page. `game`, `pinned` and a finished `run` stay."""
        with self._bench.changing():
            self._bench.closed = True
            self._resting.cancel()
            self._bench.halt()
        while self._examples.table:
            self._examples.close(sure=True)
        close_all(self._widget)

    def __repr__(self) -> str:
        return f"<Tuner showing {self.game!r}>"

    def _ipython_display_(self) -> None:
        self._still.display(self._widget, *showing.still(self._bench))

    def _change(self, game: Game) -> None:
        with self._bench.changing():
            self._resting.cancel()
            self._bench.show(game)

    def _refuse(self, reason: str) -> None:
        with self._bench.changing():
            self._bench.refuse(reason)

    def _rest(self) -> None:
        """The picture names its values, so an older one is better than one with no charts."""
        with self._bench.changing():
            moments = {moment for moment, _ in self._bench.drawings.values()}
            if moments == {self._bench.moment}:
                self._parts.send({"still": self._still.update(*showing.still(self._bench))})

    def _show(self) -> None:
        bench = self._bench
        chosen = next(name for name, bots in self._bots.items() if bots == bench.options["bots"])
        extras = {"bots": list(self._bots), "bot": chosen, "done": self._answered, **self._examples.shown()}
        self._keep()
        self._controls.remark(bench.refusal or (explain(bench.current.error) if bench.current.error else ""))
        with self._parts.hold_sync():
            self._parts.charts = showing.charts(bench)
            line = showing.load_line(self.game) if self._line and not bench.refusal else ""
            self._parts.state = {**showing.state(bench), **extras, "line": line, "kept": self._keeper.shown()}

    def _keep(self) -> None:
        bench = self._bench
        with self._keeping:
            now = bench.pins, bench.current, bench.left_behind, self._examples.work
            if now != self._kept and not bench.closed:
                self._kept, work = now, work_in(bench, self._examples, *self._opening)
                self._keeper.keep(work, work.summary if work else "")

    def _answer(self, request: dict[str, Any]) -> None:
        details = dict(request)
        name = details.pop("do")
        with self._bench.changing():
            self._answered = details.pop("id", "")
            if name not in ("ping", "rest", "vega"):
                self._bench.error = None
            getattr(self, f"_do_{name}")(**details)

    def _do_ping(self) -> None:
        """Its answer shows the page that every earlier change has been seen."""

    def _do_bring_back(self, offer: str) -> None:
        def take_in(work: TunerWork) -> list[str]:
            misfits = restore(work, self._bench, self._examples)
            self._recall(self.game)
            self._keep()
            return misfits

        self._keeper.bring_back(offer, take_in)

    def _do_discard(self, offer: str) -> None:
        self._keeper.discard(offer)

    def _do_put_off(self) -> None:
        self._keeper.put_off()

    def _do_dismiss_remarks(self) -> None:
        self._keeper.remarks = []

    def _do_against(self, name: str) -> None:
        self._bench.compare_with(name)

    def _do_vega(self) -> None:
        self._parts.send({"vega": vega_script()})

    def _do_rest(self) -> None:
        self._resting.start(self._rest_gently())

    def _rest_gently(self) -> Iterator[Delivery]:
        """Each picture holds up the kernel for a moment, so a change must be able to come between them."""
        for _moment, drawing in self._bench.drawings.values():
            if drawing.picture:
                yield lambda: None
        yield self._rest

    def _do_pin(self, name: str) -> None:
        self._bench.pin(name)

    def _do_unpin(self, name: str) -> None:
        self._bench.unpin(name)

    def _do_recall(self, name: str) -> None:
        self._recall(self._bench.trials[name].plan.game)

    def _do_back(self) -> None:
        if game := self._bench.left_behind:
            self._recall(game)

    def _recall(self, game: Game) -> None:
        self._controls.show(game)
        self._bench.recall(game)

    def _do_games(self, games: int) -> None:
        self._bench.set_games(games)

    def _do_bots(self, name: str) -> None:
        self._bench.set_options(bots=self._bots[name])

    def _do_reseed(self) -> None:
        self._bench.set_options(seed=checked_seed(None))

    def _do_stop(self) -> None:
        self._bench.pause()

    def _do_resume(self) -> None:
        self._bench.restart()

    def _do_line(self, shown: bool) -> None:
        self._line = shown

    def _do_bar(self, moment: int, key: str, games: int, bar: Bar) -> None:
        if moment == self._bench.moment:
            trial = self._bench.trials[bar["series"]]
            number, how = example_behind(key, bar, trial.frames(games), self._bench.metrics)
            self._open(bar["series"], number, how)

    def _do_example(self, kind: str) -> None:
        bench = self._bench
        if kind == "failing":
            self._examples.open(getattr(bench.current.error, "match"), _("The game in which the rules went wrong"))  # noqa: B009
            return
        found = examples(bench.current.run.frames) if bench.current.count else {}
        how = {
            "longest": _("longest"),
            "shortest": _("shortest"),
            "closest": _("closest"),
            "most one-sided": _("most one-sided"),
            "unfinished": _("unfinished"),
        }.get(kind, kind)
        if kind not in found:
            raise WorkbenchError(_("There is no {kind} game to show with these values.", kind=how))
        self._open(bench.label, found[kind], how)

    def _open(self, label: str, number: int, how: str) -> None:
        variant = _("{variant}, by the old bot", variant=label) if label in self._bench.untaught else label
        caption = _("Game {number:,} of {variant}: {how}", number=number, variant=variant, how=how)
        self._examples.open(self._bench.trials[label].run.replay(number), caption)

    def _do_close_example(self, sure: bool = False) -> None:
        self._examples.close(sure=sure)

    def _do_keep_example(self) -> None:
        self._examples.asking = False
