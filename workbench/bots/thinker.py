"""Sets up a Mind for a game and some bots, on machines of either speed."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from workbench.bots import mind, prospects, search, tree
from workbench.bots.mind import Mind
from workbench.engine import header
from workbench.engine.blueprint import Blueprint, Variant
from workbench.engine.compiler import abi
from workbench.engine.compiler.kernels import Numbers, Words, numbers, words
from workbench.engine.hiding import ORDERED
from workbench.engine.interpreter import Interpreter
from workbench.engine.sources import nested_codes

if TYPE_CHECKING:
    from workbench.engine.compiler.native import NativeGame


class Thinker:
    """For one thread. `settings` has a run of words for each bot, and `starts` says where each lies in the mind."""

    def __init__(
        self, variant: Variant, settings: Sequence[Sequence[int]], native: NativeGame | None, halt: Words
    ) -> None:
        blueprint, kinds = variant.blueprint, {bot[mind.KIND] for bot in settings}
        needed = mind.MACHINES if mind.GREEDY in kinds else mind.WORLD + 1 if mind.MCTS in kinds else mind.TABLE + 1
        self.machines: list[Any] = native.machines(needed) if native else [Interpreter(variant) for _ in range(needed)]
        self.starts = [sum(map(len, settings[:place])) for place in range(len(settings))]
        piles = [zone for pool in blueprint.pools for zone in pool.zones if variant.blank[zone + ORDERED]]
        simulations = max((bot[mind.EFFORT] for bot in settings if bot[mind.KIND] == mind.MCTS), default=0)
        nodes = 1 + tree.tree_size(simulations, blueprint.can_evaluate)
        notes = words(mind.NOTES)
        notes[mind.CAN_EVALUATE], notes[mind.HAS_SECRETS] = blueprint.can_evaluate, bool(blueprint.pools)
        notes[mind.CAN_DEFEAT], notes[mind.PILES] = can_defeat(blueprint), len(piles)
        notes[mind.FOR_SCORE], notes[mind.HAS_EVALUATE] = blueprint.plays_for_score, blueprint.has_evaluate
        notes[mind.MID_TURN] = bool(blueprint.rules.evaluates_mid_turn)
        # With no `player` field a turn is a whole round, and the search finishes each seat's go within it.
        stops_anywhere = blueprint.rules.evaluates_mid_turn and blueprint.player_cell != header.PLAYER
        notes[mind.FINISHES_TURNS] = blueprint.can_evaluate and not stops_anywhere
        self.mind = Mind(
            machines=words([machine.address for machine in self.machines]) if native else self.machines,
            notes=notes,
            bots=words([word for bot in settings for word in bot]),
            piles=words(piles),
            halt=halt,
            values=numbers(header.MOST_OPTIONS),
            trials=words(header.MOST_OPTIONS),
            tree=words(nodes * tree.NODE_WIDTH),
            means=numbers(nodes),
            path=words(search.STEP_WIDTH * search.DEEPEST),
            figures=numbers(prospects.FIGURES),
            urges=_urges(simulations),
        )

    def fault(self) -> str:
        """What went wrong in a native machine."""
        return next((machine.fault() for machine in self.machines if machine[abi.FAULT]), "")


@functools.lru_cache(maxsize=64)
def can_defeat(blueprint: Blueprint) -> bool:
    """Whether the game can beat everyone."""
    codes = (code for function in blueprint.reach.functions for code in nested_codes(function.__code__))
    return any("end_in_defeat" in code.co_names for code in codes)


@functools.lru_cache(maxsize=4)
def _urges(simulations: int) -> Numbers:
    table = numbers(2 * simulations + 2)
    for visits in range(1, simulations + 1):
        # Rounded, because logarithms differ in the last digit from one system to another.
        table[2 * visits], table[2 * visits + 1] = round(math.sqrt(math.log(visits)), 4), 1 / math.sqrt(visits)
    return table
