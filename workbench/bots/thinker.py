"""Sets up a Mind for a game and some bots, on machines of either speed."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from workbench.bots import mind, prospects, search, tree
from workbench.bots.mind import Mind
from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import NativeGame
from workbench.engine.hiding import ORDERED
from workbench.engine.interpreter import Interpreter
from workbench.engine.kernels import Callback, Numbers, Words, numbers, words
from workbench.engine.structs import address_of

if TYPE_CHECKING:
    from workbench.bots.learned.model import Model
    from workbench.bots.learned.player import Player


class Settings(NamedTuple):
    """A bot, for one game."""

    kind: int
    effort: int
    mistakes: float
    avoided: tuple[int, ...]  # the tags of actions
    model: Model | None = None


class Answers(NamedTuple):
    values: Numbers  # for each option
    trials: Words
    win_chances: Numbers  # for each seat


class Thinker:
    """For one thread. `starts` says where each bot's settings lie in the mind."""

    def __init__(self, variant: Variant, settings: Sequence[Settings], native: NativeGame | None, halt: Words) -> None:
        blueprint, kinds = variant.blueprint, {bot.kind for bot in settings}
        needed = mind.MACHINES if kinds - {mind.RANDOM, mind.FUNCTION} else mind.TABLE + 1
        self.machines: list[Any] = native.machines(needed) if native else [Interpreter(variant) for _ in range(needed)]
        learned = list(dict.fromkeys(bot for bot in settings if bot.model))
        self.players: list[Player] = []
        self._callbacks = [self._seat(variant, bot, native is not None, halt) for bot in learned]
        rows = [
            [
                bot.kind,
                learned.index(bot) if bot.model else bot.effort,
                round(bot.mistakes * mind.CERTAIN),
                len(bot.avoided),
                *bot.avoided,
            ]
            for bot in settings
        ]
        self.starts = [sum(map(len, rows[:place])) for place in range(len(rows))]
        piles = [zone for pool in blueprint.pools for zone in pool.zones if variant.blank[zone + ORDERED]]
        simulations = max((bot.effort for bot in settings if bot.kind == mind.MCTS), default=0)
        nodes = 1 + tree.tree_size(simulations, blueprint.can_evaluate)
        notes = words(mind.NOTES)
        notes[mind.CAN_EVALUATE], notes[mind.HAS_SECRETS] = blueprint.can_evaluate, bool(blueprint.pools)
        notes[mind.CAN_DEFEAT], notes[mind.PILES] = blueprint.can_defeat, len(piles)
        notes[mind.FOR_SCORE], notes[mind.HAS_EVALUATE] = blueprint.plays_for_score, blueprint.has_evaluate
        notes[mind.MID_TURN] = bool(blueprint.rules.evaluates_mid_turn)
        # With no `player` field a turn is a whole round, and the search finishes each seat's go within it.
        stops_anywhere = blueprint.rules.evaluates_mid_turn and blueprint.player_cell != header.PLAYER
        notes[mind.FINISHES_TURNS] = blueprint.can_evaluate and not stops_anywhere
        notes[mind.LEARNED_COUNT] = len(learned)
        self.mind = Mind(
            machines=words([machine.address for machine in self.machines]) if native else self.machines,
            notes=notes,
            bots=words([word for row in rows for word in row]),
            piles=words(piles),
            halt=halt,
            values=numbers(header.MOST_OPTIONS),
            trials=words(header.MOST_OPTIONS),
            tree=words(nodes * tree.NODE_WIDTH),
            means=numbers(nodes),
            path=words(search.STEP_WIDTH * search.DEEPEST),
            figures=numbers(prospects.FIGURES),
            urges=_urges(simulations),
            learned=words(list(map(address_of, self._callbacks))) if native else self._callbacks,  # type: ignore[arg-type]
        )

    def _seat(self, variant: Variant, bot: Settings, compiled: bool, halt: Words) -> Callback:
        """Its code is imported and compiled apart, so that other bots never wait for it."""
        from workbench.bots.learned import player, responding

        assert bot.model
        self.players.append(player.new_player(variant, bot.model, bot.effort, bot.avoided, self.machines, halt))
        entry = responding.KERNELS.address(responding.respond) if compiled else 0
        return Callback(entry=entry, argument=self.players[-1], function=responding.respond)

    @property
    def answers(self) -> Answers:
        """What the one bot found when it last searched."""
        if self.players:
            return Answers(self.players[0].values, self.players[0].trials, self.players[0].win_chances)
        return Answers(self.mind.values, self.mind.trials, self.mind.figures[prospects.CHANCES :])

    def fault(self) -> str:
        """What went wrong in a native machine."""
        return next((machine.fault() for machine in self.machines if machine.has_failed), "")


@functools.lru_cache(maxsize=4)
def _urges(simulations: int) -> Numbers:
    table = numbers(2 * simulations + 2)
    for visits in range(1, simulations + 1):
        # Rounded, because logarithms differ in the last digit from one system to another.
        table[2 * visits], table[2 * visits + 1] = round(math.sqrt(math.log(visits)), 4), 1 / math.sqrt(visits)
    return table
