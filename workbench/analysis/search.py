"""The settings that `wb.balance` may choose from, and Optuna's walk through them."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any

import polars as pl

from workbench.analysis.naming import value_text
from workbench.analysis.settings import MOST_VALUES, declaration, labelled_values
from workbench.errors import WorkbenchError, brief
from workbench.interrupts import uninterrupted
from workbench.play.game import Game

Vary = Iterable[str] | Mapping[str, Iterable[object]]
Setting = tuple[int, ...]
"""A place on each dial."""

_FLOAT_STEPS = 40
_ENOUGH = 3  # settings that meet the goals, in case the nearest was only lucky
_REPEATS = 4  # Optuna may suggest a setting again; that costs no games, but must not go on for ever


@dataclass(frozen=True)
class Dial:
    """One parameter's values, among them the designer's own at `home`."""

    name: str
    labels: list[str]
    values: list[Any]
    home: int

    @property
    def is_numeric(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)

    def distance(self, place: int) -> float:
        """A number's change as a share of its range. Any other change counts as 1."""
        if place == self.home or not self.is_numeric:
            return float(place != self.home)
        return float(abs(self.values[place] - self.values[self.home]) / (self.values[-1] - self.values[0]))


def read_dials(game: Game, vary: object) -> list[Dial]:
    if isinstance(vary, str):
        vary = [vary]
    if not isinstance(vary, Iterable) or not (names := list(vary)):
        raise WorkbenchError(f'vary names the parameters to change, as in {{"flush": (2, 8)}}, not {brief(vary)}.')
    dials = [_dial(game, name, vary[name] if isinstance(vary, Mapping) else None) for name in names]
    return list({dial.name: dial for dial in dials}.values())


def _dial(game: Game, name: str, wanted: object) -> Dial:
    declared, now = declaration(game, name), game.params[name]
    numeric = type(now) in (int, float)
    if wanted is None and (isinstance(now, tuple | pl.DataFrame) or (isinstance(now, str) and not declared.choices)):
        raise WorkbenchError(f"List the values that {name} may take, as in vary={{{name!r}: [one, another]}}.")
    if wanted is None:
        wanted = (declared.low, declared.high) if numeric else list(declared.choices or (False, True))
    if numeric and isinstance(wanted, tuple) and len(wanted) == 2:
        low, high = sorted(map(declared.clean, wanted))
        wanted = [each for each in declared.choices if low <= each <= high] or _between(low, high)
    values = labelled_values(game, name, wanted)
    if not any(declared.same(value, now) for value in values.values()):
        values = {"as it stands" if isinstance(now, pl.DataFrame) else value_text(now): now, **values}
    pairs: list[tuple[str, Any]] = list(values.items())
    if numeric:
        pairs.sort(key=lambda pair: pair[1])
    home = next(i for i, (_, value) in enumerate(pairs) if declared.same(value, now))
    return Dial(name, [label for label, _ in pairs], [value for _, value in pairs], home)


def _between(low: float, high: float) -> Sequence[float]:
    """Round values from low to high, such as a rulebook could print."""
    if isinstance(low, int) and isinstance(high, int):
        return [*range(low, high, math.ceil((high - low + 1) / (MOST_VALUES - 1))), high]
    step = 10.0 ** math.floor(math.log10((high - low) / _FLOAT_STEPS * 4)) if high > low else 1
    inner = (round(i * step, 12) for i in range(math.ceil(low / step), math.floor(high / step) + 1))
    return [low, *(value for value in inner if low < value < high), high]


def distance(dials: Sequence[Dial], setting: Setting) -> float:
    return sum(dial.distance(place) for dial, place in zip(dials, setting, strict=True))


def count_settings(dials: Sequence[Dial]) -> int:
    return math.prod(len(dial.values) for dial in dials)


def search(dials: Sequence[Dial], miss: Callable[[Setting], float], trials: int, seed: int) -> dict[Setting, float]:
    """Look for the nearest setting that misses by 0. Returns the miss of each one tried, at most `trials`."""
    with uninterrupted():
        import optuna

    home = tuple(dial.home for dial in dials)
    misses: dict[Setting, float] = {}

    def cost(setting: Setting) -> float:
        """Any setting that meets the goals beats any that does not."""
        if setting not in misses:
            misses[setting] = miss(setting)
        far = distance(dials, setting) / len(dials)
        return 1 + min(misses[setting], 100) + far / 1000 if misses[setting] else far

    few = count_settings(dials) <= trials
    everything = product(*(range(len(dial.values)) for dial in dials))
    queue = sorted(everything, key=lambda setting: distance(dials, setting)) if few else [home]
    with _quiet_optuna():
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
        for setting in queue:
            study.enqueue_trial({dial.name: place for dial, place in zip(dials, setting, strict=True)})
        for _ in range(len(queue) if few else trials * _REPEATS):
            if (few or misses.get(home) == 0) and sum(miss == 0 for miss in misses.values()) >= _ENOUGH:
                return misses  # nothing that is still untried can be nearer than the best of these
            if not few and len(misses) >= max(trials * 3 // 5, 1):
                break
            trial = study.ask()
            places = (
                trial.suggest_int(dial.name, 0, len(dial.values) - 1)
                if dial.is_numeric
                else trial.suggest_categorical(dial.name, range(len(dial.values)))
                for dial in dials
            )
            study.tell(trial, cost(tuple(places)))

    # A sampler turns every dial at once. The last trials turn them back, to leave only changes that are needed.
    while len(misses) < trials:
        best = min(misses, key=cost)
        if (untried := next((each for each in _near(dials, best, misses) if each not in misses), None)) is None:
            break
        cost(untried)
    return misses


def _near(dials: Sequence[Dial], setting: Setting, tried: Collection[Setting]) -> Iterator[Setting]:
    """One dial turned home; then halfway to the next place tried on the way home; then the places around."""
    home, halfway, outwards = [], [], []
    for i, (dial, place) in enumerate(zip(dials, setting, strict=True)):
        turned = [(*setting[:i], each, *setting[i + 1 :]) for each in range(len(dial.values))]
        inward = 1 if place < dial.home else -1
        limit = next((each for each in range(place + inward, dial.home, inward) if turned[each] in tried), dial.home)
        home.append(turned[dial.home])
        halfway.append(turned[(place + limit) // 2])
        outwards += [
            turned[each] for each in (place - inward, place + inward, place - 3 * inward) if 0 <= each < len(turned)
        ]
    yield from (*home, *halfway, *outwards)


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    from optuna import logging

    before = logging.get_verbosity()
    logging.set_verbosity(logging.WARNING)
    try:
        yield
    finally:
        logging.set_verbosity(before)
