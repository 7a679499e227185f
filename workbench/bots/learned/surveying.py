"""A little random play before learning: how large the numbers get, and which actions are worth trying out."""

from __future__ import annotations

import collections
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.bots.learned.agent import Agent, new_agent
from workbench.bots.learned.considering import MOST_TRIED, consider
from workbench.bots.learned.describing import (
    AFTERSTATES,
    ALL_SCORES,
    ODDS,
    SCORE,
    SCORE_STEP,
    SEQUEL,
    Describer,
    Survey,
)
from workbench.bots.learned.features import DIGESTS
from workbench.bots.learned.history import History, new_history
from workbench.bots.learned.network import FIRST_FEATURE
from workbench.bots.learned.schema import REAL, Part, Schema, Value
from workbench.engine import header, ops
from workbench.engine.blueprint import Variant
from workbench.engine.compiler import Kernels, NativeMachine, abi
from workbench.engine.description import description_of
from workbench.engine.hiding import FIRST_CARD
from workbench.engine.kernels import Words, words
from workbench.engine.kinds import FLOAT
from workbench.engine.ops import Machine
from workbench.engine.structs import Struct
from workbench.engine.vectors import zero_rows

_DECISIONS, _LONGEST_GAME, _EVERY, _SEEDS = 6000, 1500, 10, 12
_MOST_WORK = 3 * 10**8  # fuel: about half a second
_CHEAP_SCORE, _AFFORDABLE_SCORE = 90, 3000  # its fuel: after each option, and at each decision
_SLIGHT, _OFTEN, _ALWAYS = 2, 0.3, 0.75  # a number of fields, and shares of the decisions
_RARE, _WIDE = 20, 12  # a kind of decision that is under one in so many, and has over so many options


class Probe(Struct):
    agent: Agent
    table: Machine
    history: History


def probe_effects(probe: Probe) -> int:
    probe.agent.features.count = 0
    consider(probe.agent, probe.table, probe.history)
    return 0


def survey_of(
    variant: Variant, machines: list[NativeMachine], kernels: Kernels, earlier: Survey | None, halt: Words
) -> Survey:
    """What an `earlier` survey settled stays, since its network has learned to rely on it."""
    blueprint = variant.blueprint
    everything = [way + str(kind) for kind in blueprint.actions.values() for way in ("", SEQUEL)]
    describer = Describer(variant, Survey(tried=everything))
    schema, (table, *spares) = describer.new_schema(), machines
    agent = new_agent(schema, words(1), zero_rows(FIRST_FEATURE), spares, words(1))
    probe = Probe(agent=agent, table=table, history=new_history(schema))
    sizes, effects = _Sizes(), collections.defaultdict[int, _Effects](_Effects)
    score_fuel, scores, noted = [], [0.0], words(len(table.cells))
    is_blind = description_of(variant).has_secret_actions
    for options in _random_decisions(walk := _Walk(table, schema.fuel, halt)):
        for number in _changed_fields(schema, noted, table.cells) if schema.fields else ():
            sizes.note(schema.fields[number].value, table, schema.fields[number].at)
        noted = words(table.cells)
        for zone in schema.zones:
            if held := table[zone.at]:
                sizes.note(zone.card, table, zone.at + FIRST_CARD + (held - 1) * zone.stride)
        for at in options[:: 1 + len(options) // 8]:
            record = schema.actions[table[at + 1] % schema.action_slots]
            sizes.note(record.value, table, at + 2)
            for members in record.tuples:
                sizes.note(members.value, table, at + 2 + members.at + 1)
        is_blind = is_blind or bool(table[header.SEALED])
        table.do(abi.SCORE, table[header.PLAYER])
        walk.count_work()
        score_fuel.append(schema.fuel - table[abi.FUEL])
        scores.append(abs(FLOAT.decode([table[abi.TOTAL]], 0)))
        if 1 < len(options) <= MOST_TRIED and not table[header.SEALED]:
            digests, sequels = [], []
            for _ in range(2):
                kernels.call(probe_effects, probe)
                walk.work += agent.fuel_spent
                agent.fuel_spent = 0
                digests.append(agent.digests[: len(options)])
                sequels.append(agent.sequel_digests[: len(options)])
            tags = [table[at + 1] for at in options]
            for at, tag, digest, is_lucky in zip(options, tags, digests[0], _are_lucky(tags, *digests), strict=True):
                effects[tag].note((table[header.PLAYER], table[at]), digest, is_lucky)
            for tag in (tag for tag, count in collections.Counter(tags).items() if count > 1):
                sure = {one for its, one, other in zip(tags, *sequels, strict=True) if its == tag and one == other != 0}
                effects[tag].choices += 1
                if len(sure) > 1:
                    effects[tag].forks.append(_first_step(schema, table, spares[0], tags.index(tag)))
    scales = {
        name: _scale(max(sizes.largest[part] for part in parts), parts[0].sort != REAL)
        for name, parts in describer.numbers.items()
    }
    tried = [str(kind) for tag, kind in blueprint.actions.items() if effects[tag].are_telling]
    if blueprint.has_score and sum(score_fuel) <= _AFFORDABLE_SCORE * len(score_fuel):
        finite = [score for score in scores if score < 1e15]
        is_whole = all(score.is_integer() for score in finite)
        scales[SCORE] = _scale(max(finite), is_whole)
        scales[SCORE_STEP] = 1.0 if is_whole else scales[SCORE] / 16
        is_cheap = sum(score_fuel) <= _CHEAP_SCORE * len(score_fuel)
        # Beside moves that are slow to work out, a slow score costs little more.
        is_slight = not is_cheap and variant.seats * sum(score_fuel) / len(score_fuel) <= walk.fuel_a_move
        tried += [SCORE] * (is_cheap or is_slight) + [ALL_SCORES] * is_slight
    has_clues = SCORE in tried and any(zone.clues for zone in schema.zones)
    gambles = [ODDS + str(kind) for tag, kind in blueprint.actions.items() if has_clues and effects[tag].are_lucky]
    first_steps = (kind for tag, kind in blueprint.actions.items() if effects[tag].need_sequels(ALL_SCORES in tried))
    tried += gambles or [SEQUEL + str(kind) for kind in first_steps]
    tried += [AFTERSTATES + str(kind) for tag, kind in blueprint.actions.items() if walk.is_rare_and_wide(tag)]
    if earlier:
        scales, tried = scales | earlier.scales, earlier.tried
    return Survey(scales, tried, _is_varied(_Walk(table, schema.fuel, halt)), is_blind)


class _Step(NamedTuple):
    changes: int  # of public fields. All else counts as one
    leads_to: int  # the tag of the seat's next options, or 0 if it is not the next to choose


def _first_step(schema: Schema, table: NativeMachine, spare: NativeMachine, option: int) -> _Step:
    spare.do(abi.COPY, table.address)
    spare[header.STOP_AT_TURN_END], spare[header.STOP_UNLESS_SEAT] = 1, table[header.PLAYER] + 1
    leads_to = spare[_first_option(spare) + 1] if spare.do(abi.APPLY, option) else 0
    return _Step(len(_changed_fields(schema, table.cells, spare.cells)), leads_to)


def _changed_fields(schema: Schema, old: Sequence[int], new: Sequence[int]) -> set[int]:
    """By number. A cell of no field counts for the first."""
    state = slice(header.SIZE, len(schema.field_at))
    changed = np.asarray(old)[state] != np.asarray(new)[state]
    return set(np.asarray(schema.field_at)[state][changed].tolist())


def _are_lucky(tags: Sequence[int], first: Words, second: Words) -> list[bool]:
    """From each option's digest in two guesses. Luck that befalls a whole kind alike, such as the next roll, is none.

    A digest is a sum over features, so that luck shifts each of them by the same amount.
    """
    shifts = [(tag, (one - other) % DIGESTS) for tag, one, other in zip(tags, first, second, strict=True)]
    of_kind, alike = collections.Counter(tags), collections.Counter(shifts)
    return [shift != 0 and not 1 < of_kind[tag] == alike[tag, shift] for tag, shift in shifts]


@dataclass
class _Walk:
    """Play that is cut short where the rules are slow."""

    table: NativeMachine
    fuel: int
    halt: Words
    work: int = 0
    moves: int = 0
    fuel_of_moves: int = 0
    choices: collections.Counter[int] = field(default_factory=collections.Counter)  # by the first option's tag
    options: collections.Counter[int] = field(default_factory=collections.Counter)  # in those

    @property
    def fuel_a_move(self) -> float:
        return self.fuel_of_moves / max(self.moves, 1)

    def do(self, op: int, value: int) -> int:
        count = self.table.do(op, value)
        if op == abi.APPLY:
            self.moves, self.fuel_of_moves = self.moves + 1, self.fuel_of_moves + self.fuel - self.table[abi.FUEL]
        if count > 1 and op in (abi.START, abi.APPLY):
            tag = self.table[_first_option(self.table) + 1]
            self.choices[tag], self.options[tag] = self.choices[tag] + 1, self.options[tag] + count
        self.work += count * count // 10
        self.count_work()
        return count

    def is_rare_and_wide(self, tag: int) -> bool:
        return _RARE * self.choices[tag] < self.choices.total() and self.options[tag] > _WIDE * self.choices[tag]

    def count_work(self) -> None:
        self.work += self.fuel - self.table[abi.FUEL]

    @property
    def is_over(self) -> bool:
        return self.work > _MOST_WORK or self.halt[0] != 0


def _random_decisions(walk: _Walk) -> Iterator[range]:
    """Stops at some of them, with the cell of each option."""
    chance, table, count, length = random.Random(0), walk.table, 0, 0
    for _ in range(_DECISIONS):
        if walk.is_over:
            return
        if count == 0 or length == _LONGEST_GAME:
            count, length = walk.do(abi.START, chance.getrandbits(40)), 0
        if count and chance.random() < 1 / _EVERY:
            first, stride = _first_option(table), table[abi.OPTION_STRIDE]
            yield range(first, first + count * stride, stride)
        if count:
            count, length = walk.do(abi.APPLY, int(chance.random() * count)), length + 1


def _is_varied(walk: _Walk) -> bool:
    """The same run of choices, under different seeds."""
    games, table = set(), walk.table
    for seed in range(_SEEDS):
        if walk.is_over:
            return False
        chance, count, seen = random.Random(0), walk.do(abi.START, seed), list[int]()
        while count and len(seen) < _LONGEST_GAME and not walk.is_over:
            option = int(chance.random() * count)
            seen.append(table[_first_option(table) + option * table[abi.OPTION_STRIDE]] + table[header.PLAYER])
            count = walk.do(abi.APPLY, option)
        table.do(abi.SCORE, 0)
        games.add((*seen, table[header.WINNERS], table[abi.TOTAL]))
    return 2 * len(games) > _SEEDS


def _first_option(table: NativeMachine) -> int:
    return (table[abi.OPTIONS] - table.address) // 8


def _scale(largest: float, is_whole: bool) -> float:
    return min(max(largest, 4.0) if is_whole or largest < 1e-30 else largest, 1e18) / 2


@dataclass
class _Sizes:
    largest: dict[Part, float] = field(default_factory=lambda: collections.defaultdict(float))

    def note(self, value: Value, table: NativeMachine, at: int) -> None:
        for part in value.parts:
            if part.sort <= REAL and (part.guard < 0 or table[at + part.guard] == part.tag):
                word = table[at + part.offset]
                self.largest[part] = max(self.largest[part], abs(ops.as_float(word) if part.sort == REAL else word))


@dataclass
class _Effects:
    """Of one kind of action."""

    trials: int = 0
    lucky: int = 0  # trials in which two guesses at the hidden cards gave different effects
    repeats: int = 0  # of an option by a seat,
    surprises: int = 0  # and those among them with another effect than the last time
    choices: int = 0  # decisions with several options of this kind,
    forks: list[_Step] = field(default_factory=list)  # one from each in which, luck aside, their sequels differed
    latest: dict[tuple[int, int], int] = field(default_factory=dict)

    def note(self, option: tuple[int, int], digest: int, is_lucky: bool) -> None:
        self.trials += 1
        self.lucky += is_lucky
        if option in self.latest:
            self.repeats += 1
            self.surprises += self.latest[option] != digest
        self.latest[option] = digest

    def need_sequels(self, are_moves_slow: bool) -> bool:
        """They do if they are always the first half of a move, or show little. Beside slow moves it costs little."""
        halves = collections.Counter(step.leads_to for step in self.forks if step.leads_to)
        if max(halves.values(), default=0) > _ALWAYS * (self.choices + 2):
            return True
        show_little = 2 * sum(step.changes <= _SLIGHT for step in self.forks) > len(self.forks)
        return len(self.forks) > _OFTEN * self.choices and (show_little or are_moves_slow)

    @property
    def are_lucky(self) -> bool:
        return 2 * self.lucky > self.trials

    @property
    def are_telling(self) -> bool:
        """They are not if luck mostly decides them, or if the option's name alone foretells them."""
        return not self.are_lucky and (self.repeats < 20 or 5 * self.surprises > self.repeats)
