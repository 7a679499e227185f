"""How much learning `verify` will do for the recipes in a file."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.analysis.recipes import BOT_OPTIONS
from workbench.analysis.search import count_settings, read_dials
from workbench.analysis.sensitivities import values_to_try
from workbench.analysis.settings import labelled_values
from workbench.analysis.teaching import NO_LESSON, RETAUGHT, learned_among, lesson_effort
from workbench.errors import WorkbenchError
from workbench.play.game import Game
from workbench.players.bot import as_bot
from workbench.seeds import whole_number

_OWN_LESSONS = {"diagnose": 1.6, "appraise": 1.2, "strategies": 1.7}  # at most, as a share of their bot's first


class TooMuchLearning(WorkbenchError):
    pass


@dataclass
class Allowance:
    """For the whole file, since it may hold any number of analyses."""

    effort: float
    spent: float = 0.0

    def spend_on(self, analysis: str, options: Mapping[str, Any], games: Sequence[Game]) -> float:
        """Returns the most effort that the analysis can take, or refuses it before any lesson starts."""
        named = [bots for name in BOT_OPTIONS if (bots := options.get(name)) not in (None, NO_LESSON)]
        lessons = {(player.model, player.adapts) for bots in named for player in learned_among(bots)}
        each = sum(effort for _, effort in lessons)
        cost = each and each * _lessons_in(analysis, options, games[0])
        if analysis in _OWN_LESSONS:
            cost += _OWN_LESSONS[analysis] * lesson_effort(as_bot(options["bots"]))
        if self.spent + cost > self.effort:
            needed = math.ceil(self.spent + cost)
            raise TooMuchLearning(
                f"Its bots must learn again, with an effort of up to {cost:,.4g} (1 takes up to a minute), and verify "
                f"spends at most {self.effort:g} on a file. verify(effort={needed}) allows it."
            )
        self.spent += cost
        return cost


def _lessons_in(analysis: str, options: Mapping[str, Any], game: Game) -> int:
    if analysis == "sweep":
        return math.prod(len(labelled_values(game, *pair)) for pair in dict(options["values"]).items())
    if analysis == "sensitivity":
        return 1 + sum(map(len, values_to_try(game, options.get("vary")).values()))
    if analysis == "balance":
        settings = count_settings(read_dials(game, options["vary"]))
        return min(whole_number("trials", options["trials"], 1, 10**9), settings) + 2 * RETAUGHT
    return 2 if analysis == "compare" else 1
