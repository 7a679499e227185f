"""The seated bots that must learn the game on the table before they can play it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from functools import partial

from workbench.engine.blueprint import Variant
from workbench.play.game import Game
from workbench.players.bot import Bot
from workbench.players.learning import only_adapts, ready_bot
from workbench.players.lessons import Supervision
from workbench.ui.background import Delivery
from workbench.ui.tutor import AT_REST, Tutor


class Pupils:
    def __init__(self, changing: Callable[[], AbstractContextManager[object]]) -> None:
        self.tutor = Tutor(changing)
        self.taught: dict[Bot, Bot] = {}  # each as it plays the variant on show
        self.failures: dict[Bot, Exception] = {}
        self._variant: Variant | None = None
        self._first_lesson: Bot | None = None  # of whom, while one is under way
        self._adapting = False

    @property
    def doing(self) -> str:
        """Nothing while it only looks for a bot that it has already."""
        if not self.tutor.busy:
            return ""
        return "learning" if self._first_lesson else "adapting" if self._adapting else ""

    def ready(self, player: Bot) -> Bot | None:
        return self.taught.get(player) if player.learns else player

    def attend(self, seated: Iterable[Bot], variant: Variant) -> None:
        """Starts the lesson that is wanted now, and gives up any other."""
        pupils = [player for player in seated if player.learns]
        if variant is not self._variant:
            self._variant, self.taught, self.failures, self._adapting = variant, {}, {}, False
        self.failures = {player: error for player, error in self.failures.items() if player in pupils}
        if self._first_lesson in pupils and self.tutor.busy:
            return  # even if a parameter has changed: it is long, and the bot can go on from it
        self._first_lesson = None
        if waiting := [player for player in pupils if player not in self.taught and player not in self.failures]:
            lesson = partial(self._lesson, waiting[0], variant)
            self.tutor.give((waiting[0], variant), lesson, partial(self._failed, waiting[0], variant), AT_REST)
        else:
            self._adapting = False
            self.tutor.cancel()

    def _lesson(self, player: Bot, variant: Variant, supervision: Supervision) -> Iterator[Delivery]:
        game = Game(variant, None)
        if not ready_bot(player, game):
            yield partial(self._begun, player, only_adapts(player, game))
        yield partial(self._learned, player, variant, player.taught(variant, supervision))

    def _begun(self, player: Bot, adapting: bool) -> None:
        self._first_lesson, self._adapting = None if adapting else player, adapting

    def _learned(self, player: Bot, variant: Variant, taught: Bot) -> None:
        self._first_lesson, self._adapting = None, False
        if variant is self._variant:
            self.taught = {**self.taught, player: taught}

    def _failed(self, player: Bot, variant: Variant, error: Exception) -> None:
        self._first_lesson, self._adapting = None, False
        if variant is self._variant:
            self.failures[player] = error
