"""How many games, and how deep a search, an analysis can afford.

Work is counted in engine steps and never in seconds, so a seed gives the same result on any machine.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from workbench.analysis.trials import Trials
from workbench.play.bot import Bot, bot
from workbench.play.game import Game
from workbench.play.machine_code import native_for
from workbench.play.plan import lineup
from workbench.play.simulation import Bots

_STEPS_A_SECOND = 1_000_000
"""Of one core, for a game of hobby size."""
_LIGHTER = {50: 5, 300: 2}  # times as fast, for a state of at most so many words
_SEARCHED = 2  # times as slow: a search reshuffles the unseen cards for each simulation
_INTERPRETED = 200  # times as slow
_STEPS_FOR_A_FUNCTION = 300  # for each decision that a Python function takes
_FEWEST_GAMES = 20
_TRIAL_GAMES = 4
_TRIAL_SIMULATIONS = 50
_SIMULATIONS = (1000, 500, 200, 100, 50)


@dataclass(frozen=True)
class Effort:
    game: Game
    trials: Trials
    scale: float = 1.0
    """Multiplies every allowance, for a designer who asked for more games or fewer."""

    def seconds_a_game(self, bots: Bots) -> float:
        run = self.trials.run(self.game, bots, _TRIAL_GAMES, stage=9)
        steps = run._steps * (1 if native_for(self.game._variant) else _INTERPRETED)
        players = lineup(bots, self.game.seats)
        if any(player._kind == "mcts" for player in players):
            steps *= _SEARCHED
        if any(player._recipe is None for player in players):
            steps += _STEPS_FOR_A_FUNCTION * int(run.games["decisions"].sum())
        size = self.game._variant.blueprint.shape.size
        speed = _STEPS_A_SECOND * next((factor for most, factor in _LIGHTER.items() if size <= most), 1)
        return max(steps, 1) / _TRIAL_GAMES / speed / self.scale

    def games(self, bots: Bots, seconds: float, most: int) -> int:
        """A round number of games, at least a few whatever they cost."""
        affordable = int(float(f"{seconds / self.seconds_a_game(bots):.2g}"))
        return min(max(affordable - affordable % 10, _FEWEST_GAMES), most)

    def searcher(self, seconds: float, games: int, seats: int) -> Bot:
        """The deepest search that can hold `seats` seats for that many games, or else the lightest worth having."""
        each = self._seconds_a_simulation * seats * games
        return bot("mcts", simulations=next((n for n in _SIMULATIONS if n * each <= seconds), _SIMULATIONS[-1]))

    @cached_property
    def _seconds_a_simulation(self) -> float:
        """What one more simulation a decision adds to one seat's game."""
        return self.seconds_a_game(bot("mcts", simulations=_TRIAL_SIMULATIONS)) / _TRIAL_SIMULATIONS / self.game.seats

    def stronger_than(self, bots: Bots, seconds: float, games: int) -> list[Bot]:
        """For each seat, the next rung up the ladder."""
        players = lineup(bots, self.game.seats)
        searcher = self.searcher(seconds, games, self.game.seats)

        def next_rung(player: Bot) -> Bot:
            if player._kind == "mcts":
                return bot("mcts", simulations=min(4 * player._effort, 1_000_000), avoid=player._avoid)
            if player._kind == "random" and self.game._variant.blueprint.can_evaluate:
                return bot("greedy", avoid=player._avoid)
            return bot("mcts", simulations=max(searcher._effort, 200), avoid=player._avoid)

        return [next_rung(player) for player in players]
