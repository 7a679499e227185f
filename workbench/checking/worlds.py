"""Plays a stretch of a game twice, the second time with other secrets, and compares what one seat is shown.

While the two look the same to that seat, it must be offered the same options. They are then parted at the first
thing it may rightly see, such as a card that is turned up.
"""

from __future__ import annotations

import contextlib
import random
from array import array
from dataclasses import replace
from typing import Any

from workbench.checking.cards import held_cards
from workbench.checking.faults import Fault, Sightings
from workbench.engine import header, hiding, positions
from workbench.engine.interpreter import Checkpoint, Interpreter, Stage
from workbench.errors import RulesError, listing
from workbench.play.match import Match
from workbench.play.steps import Decision, Happening
from workbench.rules.zones import ALL_SEATS

LONGEST_STRETCH = 8  # decisions
MOST_ANSWERS = 6  # tried, to see whether an extra decision changes nothing


class _World:
    """A machine that can be copied although its cards were changed along the way."""

    def __init__(self, match: Match, origin: Checkpoint, cells: array[int] | None = None) -> None:
        self._match, self._origin, self._cells = match, origin, cells
        self._chosen: list[int] = []
        self.machine = Interpreter(match.variant)
        self.machine.restore(origin)
        if cells is not None:
            self.machine.cells[:] = cells

    def copy(self) -> _World:
        twin = _World(self._match, self._origin, self._cells)
        for index in self._chosen:
            twin.apply(index)
        return twin

    @property
    def player(self) -> int | None:
        return self.machine.cells[header.PLAYER] if self.machine.options else None

    @property
    def texts(self) -> list[str]:
        return [str(option) for option in self.machine.options]

    def view(self, seat: int | None) -> dict[str, Any]:
        return positions.describe(self.machine.variant, self.machine.cells, seat)

    def apply(self, index: int) -> list[Happening]:
        self._chosen.append(index)
        self.machine.cells[header.RECORDING] = 1
        self.machine.apply(index)
        return [Happening(*event) for event in self.machine.events()]

    def asks_as(self, other: _World) -> bool:
        return self.player == other.player and (self.player is None or self.waiting_at() == other.waiting_at())

    def waiting_at(self) -> str:
        return self.machine.waiting_at()


def compare_worlds(match: Match, rng: random.Random, sightings: Sightings) -> None:
    description = match.description
    first = rng.randrange(len(match.steps))
    if not description.has_secret_actions and not (description.has_secrets and _hides_a_card(match, first)):
        return
    last = min(first + rng.randint(1, LONGEST_STRETCH), len(match.steps) - 1)
    deciders = [step.decision.player for step in match.steps[first + 1 : last + 2] if step.decision]
    seat = rng.choice([*deciders, rng.randrange(match.variant.seats)])
    with contextlib.suppress(RulesError):  # other secrets can make a state that real play never reaches
        _Comparison(match, seat, rng, sightings).run(first, last)


def _hides_a_card(match: Match, step: int) -> bool:
    def hides(cells: array[int]) -> bool:
        return any(one.seen != ALL_SEATS for one in held_cards(match.description, cells))

    return hides(match.steps[step].checkpoint.cells) or hides(match.at(step).machine.cells)


class _Comparison:
    def __init__(self, match: Match, seat: int, rng: random.Random, sightings: Sightings) -> None:
        self._match, self._seat, self._rng, self._sightings = match, seat, rng, sightings

    def run(self, first: int, last: int) -> None:
        real, other = self._part(first, last)
        heard_alike, stale = True, real._cells is not None
        for step in range(first, last + 1):
            if not stale:  # the options of the decision at which cards were changed are from before that
                if not self._look_alike(real, other):
                    self._seek_hint(real, other, step)
                    return
                if not heard_alike or (real.player == self._seat and not self._choose_alike(real, other, step)):
                    return
            decision = self._match.steps[step + 1].decision if step < last else None
            if (
                decision is None
                or str(decision.action) not in real.texts
                or not (lookalikes := self._lookalikes(other, decision))
            ):
                return
            events = real.apply(real.texts.index(str(decision.action))), other.apply(self._rng.choice(lookalikes))
            heard = [[text for event in happened if (text := event.text_for(self._seat))] for happened in events]
            heard_alike, stale = heard[0] == heard[1], False

    def _part(self, first: int, last: int) -> tuple[_World, _World]:
        """The real game at a step, and one with other secrets. At a turn's first step, it may start the turn."""
        match, point = self._match, self._match.steps[first].checkpoint
        at_start = point.stage is Stage.TURN and not point.steps and self._rng.random() < 0.7
        real = point.cells[:] if at_start else _World(match, point).machine.cells
        for span in match.variant.blueprint.cached:
            real[span.start : span.end] = match.variant.blank[span.start : span.end]
        other = self._redealt(real, self._about_to_show(first, last) if self._rng.random() < 0.7 else set())
        if at_start:
            return _World(match, replace(point, cells=real)), _World(match, replace(point, cells=other))
        return _World(match, point, real), _World(match, point, other)

    def _about_to_show(self, first: int, last: int) -> set[tuple[int, ...]]:
        """Cards that come into sight in the stretch. Leaving them in place lets the two games stay alike for longer."""
        seen = []
        for cells in (self._match.steps[first].checkpoint.cells, self._match.at(last).machine.cells):
            seen.append(
                {
                    tuple(one.kind.encode(one.card))
                    for one in held_cards(self._match.description, cells)
                    if one.seen >> self._seat & 1
                }
            )
        return seen[1] - seen[0]

    def _redealt(self, cells: array[int], pinned: set[tuple[int, ...]]) -> array[int]:
        cells = cells[:]
        for pool in self._match.variant.blueprint.pools:
            width = pool.width
            unclued = (at for at in hiding.unseen_slots(cells, pool, self._seat) if cells[at + width] <= ALL_SEATS)
            slots = [at for at in unclued if tuple(cells[at : at + width]) not in pinned]
            faces = [array("q", pool.faces[at : at + width]) for at in range(0, len(pool.faces), width)]
            cards = [cells[at : at + width] for at in slots]
            dealt = self._rng.choices(faces, k=len(slots)) if faces else self._rng.sample(cards, len(cards))
            for at, card in zip(slots, dealt, strict=True):
                cells[at : at + width] = card
        return cells

    def _lookalikes(self, world: _World, decision: Decision) -> list[int]:
        """The options that read to the seat as the real choice did. The engine itself hides sealed picks."""
        seat = None if decision.sealed else self._seat
        texts = (replace(decision, action=option).text_for(seat) for option in world.machine.options)
        return [index for index, text in enumerate(texts) if text == decision.text_for(seat)]

    def _look_alike(self, one: _World, other: _World) -> bool:
        return one.asks_as(other) and one.view(self._seat) == other.view(self._seat)

    def _choose_alike(self, real: _World, other: _World, step: int) -> bool:
        if differing := sorted(set(real.texts) ^ set(other.texts)):
            text = (
                f"Seat {self._seat}'s options at {real.waiting_at()} depend on what it cannot see: with other secrets, "
                f"{listing(differing, 3)} would come or go. Reveal the cards first, or offer places instead of cards."
            )
            self._sightings.add(Fault.SECRET_IN_OPTIONS, text, self._match.at(step), real.waiting_at())
            return False
        if self._rng.random() < 0.5 and self._locals_matter(real.copy(), other.copy()):
            text = (
                f"While seat {self._seat} chooses at {real.waiting_at()}, a local variable holds something hidden "
                "from it, which the bots will use. Keep it in a zone or a Secret, and read it after the await."
            )
            self._sightings.add(Fault.SECRET_IN_LOCAL, text, self._match.at(step), real.waiting_at())
        return True

    def _locals_matter(self, guess: _World, other: _World) -> bool:
        """A bot's guess has other cards, but the real locals. If no secret is among those, it plays as `other` does."""
        guess.machine.cells[:] = other.machine.cells
        turn = other.machine.cells[header.TURN]
        for _ in range(LONGEST_STRETCH):
            if other.player is None or other.machine.cells[header.TURN] != turn:
                break
            text = self._rng.choice(other.texts)
            other.apply(other.texts.index(text))
            try:
                guess.apply(guess.texts.index(text))
            except RulesError:
                return True
            if (guess.view(None), set(guess.texts)) != (other.view(None), set(other.texts)):
                return True
        return False

    def _seek_hint(self, real: _World, other: _World, step: int) -> None:
        """A hint is a decision that only one of the two asks for, after which they look alike again."""
        for asked, spared in () if real.asks_as(other) else ((real, other), (other, real)):
            if asked.player in (None, self._seat):
                continue
            for index in range(min(len(asked.machine.options), MOST_ANSWERS)):
                after = asked.copy()
                after.apply(index)
                if self._look_alike(after, spared):
                    text = (
                        f"Whether seat {asked.player} is asked at {asked.waiting_at()} depends on cards that seat "
                        f"{self._seat} cannot see, which hints at them. Ask even when there is only one option."
                    )
                    self._sightings.add(Fault.HINT, text, self._match.at(step), asked.waiting_at())
                    return
