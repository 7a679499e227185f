"""Loads positions back, and plays on in the loaded game beside the real one."""

from __future__ import annotations

import json
from typing import Any

from workbench.checking.faults import Fault, Sightings
from workbench.engine import header, positions
from workbench.engine.interpreter import Interpreter
from workbench.errors import WorkbenchError, brief
from workbench.play.match import Match

FOLLOWED = 8  # decisions, at least, unless chance comes first
COMPARED_EVERY = 4  # in full; the options are compared at each


class Reloading:
    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings
        self._loaded: Interpreter | None = None
        self._loaded_at = self._chance = 0

    def watch(self, match: Match) -> None:
        try:
            self._follow(match)
            due = self._loaded is None or len(match.steps) - self._loaded_at >= FOLLOWED
            if due and not match.over and not match.mid_turn:
                self._load(match)
        except WorkbenchError as error:
            self._loaded = None
            self._sightings.add(Fault.POSITION, f"match.position() does not load back. {error}", match)

    def _load(self, match: Match) -> None:
        try:
            position = json.loads(json.dumps(match.position()))
        except (TypeError, ValueError) as error:
            raise WorkbenchError(f"It cannot be written as JSON: {error}.") from None
        origin = positions.load(match.variant, position, 0)
        real = match.machine if match.variant.blueprint.rules.loads_mid_turn else match.checkpoint
        origin.cells[header.RNG] = real.cells[header.RNG]
        self._loaded = Interpreter(match.variant)
        self._loaded.begin(origin)
        self._loaded_at, self._chance = len(match.steps), match.machine.cells[header.RNG]
        self._compare(self._loaded, match)

    def _follow(self, match: Match) -> None:
        decision = match.steps[-1].decision
        # A position may list cards in an order of its own, so the same chance need not pick the same card.
        if self._loaded and decision and match.machine.cells[header.RNG] == self._chance:
            texts = [str(option) for option in self._loaded.options]
            if texts.count(str(decision.action)) == 1:
                self._loaded.apply(texts.index(str(decision.action)))
                parted = set(map(str, self._loaded.options)) != set(match.actions())
                if parted or (len(match.steps) - self._loaded_at) % COMPARED_EVERY == 1:
                    self._compare(self._loaded, match)
                return
        self._loaded = None

    def _compare(self, loaded: Interpreter, match: Match) -> None:
        real, other = _facts(match.machine), _facts(loaded)
        for name in real:
            if real[name] != other.get(name):
                raise WorkbenchError(
                    f"Loaded at step {self._loaded_at - 1}, the game has {name} {brief(other.get(name))} here, and not "
                    f"{brief(real[name])}. Keep what outlasts a turn in listed fields, or rebuild it in `loaded`."
                )


def _facts(machine: Interpreter) -> dict[str, Any]:
    fields, before = positions.describe(machine.variant, machine.cells), machine.cells[:]
    scores = [round(machine.score(seat)[0], 6) for seat in range(machine.variant.seats)]
    machine.cells[:] = before  # a score that changes the state is another fault
    return {
        **{f"`{name}`": value for name, value in fields.items()},
        "the actions": sorted(map(str, machine.options)),
        "the seat to choose": machine.cells[header.PLAYER] if machine.options else None,
        "the scores": scores,
    }
