"""Tabletop Workbench: write a game's rules once, then play, tune and chart it."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from workbench.errors import WorkbenchError
from workbench.estimates.display import draw_charts_offline as _draw_charts_offline
from workbench.garbage import importing as _importing
from workbench.interrupts import uninterrupted as _uninterrupted
from workbench.languages import choose_from_environment as _choose_from_environment
from workbench.languages import language

if TYPE_CHECKING:
    from workbench.analysis.appraisal.appraising import appraise
    from workbench.analysis.balancing import balance
    from workbench.analysis.comparison import compare
    from workbench.analysis.diagnosis.diagnosing import diagnose
    from workbench.analysis.sensitivities import sensitivity
    from workbench.analysis.strategy_search import strategies
    from workbench.analysis.sweeping import sweep
    from workbench.analysis.tournaments import tournament
    from workbench.checking import check
    from workbench.play.game import Game, load
    from workbench.play.match import Match
    from workbench.players.bot import Bot, bot
    from workbench.players.learning import learn
    from workbench.runs.collecting import collect
    from workbench.runs.run import Run
    from workbench.runs.simulation import simulate
    from workbench.sharing.exports import export
    from workbench.sharing.playtest import Playtest
    from workbench.ui.table import table
    from workbench.ui.tuner import tuner

# Each name is imported on first use, so that `import workbench` loads no widget, chart or compiler code.
_HOMES = {
    "Playtest": "sharing.playtest",
    "collect": "runs.collecting",
    "export": "sharing.exports",
    "appraise": "analysis.appraisal.appraising",
    "balance": "analysis.balancing",
    "compare": "analysis.comparison",
    "diagnose": "analysis.diagnosis.diagnosing",
    "sensitivity": "analysis.sensitivities",
    "strategies": "analysis.strategy_search",
    "tournament": "analysis.tournaments",
    "sweep": "analysis.sweeping",
    "table": "ui.table",
    "tuner": "ui.tuner",
    "Bot": "players.bot",
    "Run": "runs.run",
    "bot": "players.bot",
    "simulate": "runs.simulation",
    "check": "checking",
    "Game": "play.game",
    "Match": "play.match",
    "learn": "players.learning",
    "load": "play.game",
}
__all__ = [
    "Bot",
    "Game",
    "Match",
    "Playtest",
    "Run",
    "WorkbenchError",
    "appraise",
    "balance",
    "bot",
    "check",
    "collect",
    "compare",
    "diagnose",
    "export",
    "language",
    "learn",
    "load",
    "sensitivity",
    "simulate",
    "strategies",
    "sweep",
    "table",
    "tournament",
    "tuner",
]

_draw_charts_offline()
_choose_from_environment()


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    with _uninterrupted(), _importing():
        value = globals()[name] = getattr(importlib.import_module(f"workbench.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
