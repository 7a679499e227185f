"""Plays one game at random, interpreted, and examines every decision."""

from __future__ import annotations

import random
from collections import Counter

from workbench.checking.cards import CardCount, Giveaways
from workbench.checking.faults import Fault, Sightings
from workbench.checking.pools import ForgottenHands, SeparateDecks, report_open_decks
from workbench.checking.reloading import Reloading
from workbench.checking.worlds import compare_worlds
from workbench.engine import header, positions
from workbench.errors import RulesError
from workbench.play.game import Game
from workbench.play.match import Match

LONGEST_WALK = 500  # decisions
# The slower probes run at one decision in so many.
REPLAY_EVERY, PICTURE_EVERY, WORLDS_EVERY = 10, 50, 4


class Walker:
    def __init__(self, game: Game, sightings: Sightings) -> None:
        self._game, self._sightings = game, sightings
        self._giveaways = Giveaways(game.variant)
        self._decks = SeparateDecks(game.description)
        self.games = self.decisions = 0

    def walk(self, seed: int) -> None:
        self.games += 1
        match, rng = None, random.Random(seed)
        try:
            match = self._game.new(seed)
            of_one_game = (CardCount(self._sightings), Reloading(self._sightings), ForgottenHands(self._sightings))
            watchers = (*of_one_game, self._giveaways, self._decks)
            while True:
                for watcher in watchers:
                    watcher.watch(match)
                self._examine(match, rng)
                if match.over or len(match.steps) > LONGEST_WALK:
                    break
                match.apply_index(option := rng.randrange(len(match.machine.options)))
                self.decisions += 1
                if rng.randrange(REPLAY_EVERY) == 0:
                    self._redo(match, option)
        except RulesError as error:
            self._sightings.add_error(error, match)
            self.decisions += 1
        if match is not None:
            for _ in range(len(match.steps) // WORLDS_EVERY + 1):
                compare_worlds(match, rng, self._sightings)

    def conclude(self) -> None:
        self._giveaways.report(self._sightings)
        self._decks.report(self._sightings)
        report_open_decks(self._game.description, self._sightings)

    def _examine(self, match: Match, rng: random.Random) -> None:
        self._compare_texts(match)
        self._try_scoring(match, rng.randrange(self._game.seats))
        match.view(match.player)
        if match.over or len(match.steps) == 1 or rng.randrange(PICTURE_EVERY) == 0:
            self._draw(match, rng.choice([None, match.player, *range(self._game.seats)]))

    def _draw(self, match: Match, seat: int | None) -> None:
        try:
            match.scene(seat)
        except Exception as error:
            text = f"match.scene({seat}) failed in the picture with {type(error).__name__}: {error}"
            self._sightings.add(Fault.CRASH, text, match, "picture")

    def _compare_texts(self, match: Match) -> None:
        options = match.machine.options
        for text, count in Counter(map(str, options)).items():
            if count > 1:
                one, other, *_ = (option for option in options if str(option) == text)
                problem = f"{one!r} and {other!r} both read {text!r}, so only the first can be typed or replayed."
                self._sightings.add(
                    Fault.SAME_TEXT, f"{problem} Put what sets them apart in the text.", match, type(one)
                )

    def _try_scoring(self, match: Match, seat: int) -> None:
        machine = match.machine
        for name, look in (("score", machine.score), ("evaluate", machine.evaluate)):
            before = machine.cells[:]
            look(seat)
            after, machine.cells[:] = machine.cells[:], before
            if before != after:
                was, now = (positions.describe(match.variant, cells, mid_turn=True) for cells in (before, after))
                if changed := [key for key in was if was[key] != now.get(key)]:
                    problem = f"{name}({seat}) changed `{changed[0]}`, so looking at the game alters it."
                    advice = "Work on a local copy, or keep a cache in a field that starts with an underscore."
                    self._sightings.add(Fault.SCORING, f"{problem} {advice}", match)

    def _redo(self, match: Match, option: int) -> None:
        again = match.at(len(match.steps) - 2)
        if option < len(again.machine.options):
            again.apply_index(option)
        same_chance = again.machine.cells[header.RNG] == match.machine.cells[header.RNG]
        if not same_chance or (again.view(None), again.actions()) != (match.view(None), match.actions()):
            problem = "Undoing the last action and playing it again led somewhere else, so saved games would too."
            advice = "Something outside the fields keeps state, such as a cache or a default argument."
            self._sightings.add(Fault.REPLAY, f"{problem} {advice}", match)
