"""Sets up some bots for a game, on machines of either speed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.bots import greedy, search
from workbench.bots.choosing import CERTAIN, FUNCTION, GREEDY, LEARNED, MCTS, RANDOM, Policy
from workbench.bots.leaf_values import Moments, new_evaluator
from workbench.bots.simulator import Simulator
from workbench.bots.tastes import Taste, Tastes, new_tastes
from workbench.bots.tree import new_tree
from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import NativeGame
from workbench.engine.hiding import ORDERED
from workbench.engine.interpreter import Interpreter
from workbench.engine.kernels import Callback, Words, numbers, words

if TYPE_CHECKING:
    from workbench.bots.learned.model import Model
    from workbench.bots.learned.player import Player


class Settings(NamedTuple):
    """A bot, for one game."""

    kind: int
    effort: int
    mistakes: float
    tastes: tuple[Taste, ...]
    model: Model | None = None


class Lineup:
    """For one thread. Bots with equal settings are one Policy."""

    def __init__(self, variant: Variant, settings: Sequence[Settings], native: NativeGame | None, halt: Words) -> None:
        self._variant, self._compiled, self.halt = variant, native is not None, halt
        needed = 2 + greedy.DEEPEST if {bot.kind for bot in settings} - {RANDOM, FUNCTION} else 1
        self.machines: list[Any] = native.machines(needed) if native else [Interpreter(variant) for _ in range(needed)]
        self.table: Any = self.machines[0]
        self.players: list[Player] = []  # the learned ones
        self.distinct = {bot: self._policy(bot) for bot in dict.fromkeys(settings)}
        self.policies = [self.distinct[bot] for bot in settings]

    @property
    def findings(self) -> Player | search.Search:
        """The one bot's `values`, `trials` and `win_chances`, from when it last searched."""
        return self.players[0] if self.players else self.policies[0].search

    @property
    def steps(self) -> int:
        return sum(policy.sim.steps for policy in self.distinct.values())

    def fault(self) -> str:
        """What went wrong in a native machine."""
        return next((machine.fault() for machine in self.machines if machine.has_failed), "")

    def _policy(self, bot: Settings) -> Policy:
        blueprint = self._variant.blueprint
        sim = Simulator(
            table=self.table,
            world=self.machines[1] if len(self.machines) > 1 else None,
            halt=self.halt,
            tastes=new_tastes(bot.tastes),
            seats=self._variant.seats,
            can_evaluate=blueprint.can_evaluate,
            has_evaluate=blueprint.has_evaluate,
            evaluates_mid_turn=bool(blueprint.rules.evaluates_mid_turn),
            plays_for_score=blueprint.plays_for_score,
            can_defeat=blueprint.can_defeat,
            has_secrets=bool(blueprint.pools),
            has_teams=bool(blueprint.teams),
        )
        policy = Policy(kind=bot.kind, mistakes=round(bot.mistakes * CERTAIN), sim=sim)
        if bot.kind == GREEDY:
            policy.greedy = self._greedy(sim, bot.effort)
        elif bot.kind == MCTS:
            policy.search = self._search(sim, bot.effort)
        elif bot.kind == LEARNED:
            policy.learned = self._learned(bot, sim.tastes)
        return policy

    def _greedy(self, sim: Simulator, lookahead: int) -> greedy.Greedy:
        variant = self._variant
        piles = [zone for pool in variant.blueprint.pools for zone in pool.zones if variant.blank[zone + ORDERED]]
        return greedy.Greedy(
            sim=sim,
            lookahead=lookahead,
            line=self.machines[1:],
            piles=words(piles),
            pile_count=len(piles),
            totals=numbers(header.MOST_OPTIONS),
            trials=words(header.MOST_OPTIONS),
        )

    def _search(self, sim: Simulator, simulations: int) -> search.Search:
        # With no `player` field a turn is a whole round, and the search finishes each seat's go within it.
        stops_anywhere = sim.evaluates_mid_turn and self._variant.blueprint.player_cell != header.PLAYER
        return search.Search(
            sim=sim,
            tree=new_tree(simulations, sim.can_evaluate),
            leaf=new_evaluator(sim),
            simulations=simulations,
            finishes_turns=sim.can_evaluate and not stops_anywhere,
            path_nodes=words(search.DEEPEST),
            path_histories=words(search.DEEPEST),
            path_movers=words(search.DEEPEST),
            rewards=[Moments() for _ in range(sim.seats)],
            exploration=numbers(sim.seats),
            win_chances=numbers(sim.seats),
            values=numbers(header.MOST_OPTIONS),
            trials=words(header.MOST_OPTIONS),
        )

    def _learned(self, bot: Settings, tastes: Tastes) -> Callback:
        """Its code is imported and compiled apart, so that other bots never wait for it."""
        from workbench.bots.learned import player, responding

        assert bot.model
        self.players.append(player.new_player(self._variant, bot.model, bot.effort, tastes, self.machines, self.halt))
        entry = responding.KERNELS.address(responding.respond) if self._compiled else 0
        return Callback(entry=entry, argument=self.players[-1], function=responding.respond)
