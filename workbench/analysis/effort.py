"""How many games, and how deep a search, an analysis can afford.

Work is counted in engine steps and never in seconds, so a seed gives the same result on any machine.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from statistics import fmean

from workbench.analysis.trials import Trials
from workbench.play.game import Game
from workbench.players.bot import LEARNED, Bot, bot
from workbench.players.machine_code import native_for
from workbench.runs.plan import lineup
from workbench.runs.simulation import Bots

_STEPS_A_SECOND = 1_000_000
"""Of one core, for a game of hobby size."""
_LIGHTER = {50: 5, 300: 2}  # times as fast, for a state of at most so many words
_SEARCHED = 2  # times as slow: a search reshuffles the unseen cards for each simulation
_INTERPRETED = 200  # times as slow
_STEPS_FOR_A_FUNCTION = 300  # for each decision that a Python function takes
_STEPS_FOR_LEARNED = 15  # for each decision of a learned bot, and twice that for each of its simulations
_FEWEST_GAMES = 20
_TRIAL_GAMES = 4
_TRIAL_SIMULATIONS = 50
_SIMULATIONS = (1000, 500, 200, 100, 50)
_DEEPER, _MOST_SIMULATIONS = 4, 1_000_000


def searches(player: Bot) -> bool:
    return player.kind in ("mcts", LEARNED) and player.thinking > 0


def searching(player: Bot | None, simulations: int) -> Bot:
    """A learned bot searches on top of what it knows. For any other, that takes "mcts"."""
    if player and player.kind == LEARNED:
        return player.replace(simulations=min(simulations, _MOST_SIMULATIONS), mistakes=0, name=None)
    return bot("mcts", simulations=simulations)


@dataclass(frozen=True)
class Effort:
    game: Game
    trials: Trials
    scale: float = 1.0
    """Multiplies every allowance, for a designer who asked for more games or fewer."""
    _seconds: dict[Bot, float] = field(default_factory=dict, init=False, compare=False)

    def seconds_a_game(self, bots: Bots) -> float:
        """A mixed table takes the average of what a table of each would. Tastes and names change little."""
        players = [replace(it, avoid=(), prefer=(), _name=None) for it in lineup(bots, self.game.seats)]
        for player in players:
            if player not in self._seconds:
                self._seconds[player] = self._tried(player)
        return fmean(self._seconds[player] for player in players)

    def _tried(self, player: Bot) -> float:
        run = self.trials.run(self.game, player, _TRIAL_GAMES, stage=9)
        steps = run.cost * (1 if native_for(self.game.variant) else _INTERPRETED)
        if player.kind == "mcts":
            steps *= _SEARCHED
        decisions = int(run.games["decisions"].sum())
        if player.recipe is None:
            steps += _STEPS_FOR_A_FUNCTION * decisions
        if player.kind == LEARNED:
            steps += _STEPS_FOR_LEARNED * (1 + 2 * player.thinking) * decisions
        size = self.game.variant.blueprint.shape.size
        speed = _STEPS_A_SECOND * next((factor for most, factor in _LIGHTER.items() if size <= most), 1)
        return max(steps, 1) / _TRIAL_GAMES / speed / self.scale

    def games(self, bots: Bots, seconds: float, most: int) -> int:
        """A round number of games, at least a few whatever they cost."""
        affordable = int(float(f"{min(seconds / self.seconds_a_game(bots), 10 * most + 10):.2g}"))
        return min(max(affordable - affordable % 10, _FEWEST_GAMES), most)

    def searcher(self, seconds: float, games: int, seats: int, above: Bot | None = None) -> Bot:
        """The deepest search that can hold `seats` seats for that many games, or else the lightest worth having.

        Above a learned bot, it is that bot, searching more than it does.
        """
        trial = searching(above, _TRIAL_SIMULATIONS)
        each = self.seconds_a_game(trial) / _TRIAL_SIMULATIONS / self.game.seats * seats * games
        deepest = _SIMULATIONS[0] * self.scale
        affordable = next((n for n in _SIMULATIONS if n * each <= seconds and n <= deepest), _SIMULATIONS[-1])
        return searching(above, max(affordable, _DEEPER * above.thinking if above and above.kind == LEARNED else 0))

    def stronger_than(self, bots: Bots, seconds: float, games: int) -> list[Bot]:
        """For each seat, the next rung up the ladder."""

        def next_rung(player: Bot) -> Bot:
            if player.kind == LEARNED:
                return self.searcher(seconds, games, self.game.seats, above=player)
            if player.kind == "mcts":
                return bot("mcts", simulations=min(_DEEPER * player.thinking, _MOST_SIMULATIONS), avoid=player.avoid)
            if player.kind == "random" and self.game.variant.blueprint.can_evaluate:
                return bot("greedy", avoid=player.avoid)
            searcher = self.searcher(seconds, games, self.game.seats)
            return bot("mcts", simulations=max(searcher.thinking, 200), avoid=player.avoid)

        return [next_rung(player) for player in lineup(bots, self.game.seats)]
