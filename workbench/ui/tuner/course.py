"""The teaching of the tuner's bots. They learn the baseline, and go on from there in each variant for equally long."""

from __future__ import annotations

from collections.abc import Sequence

from workbench.engine.blueprint import Variant
from workbench.play.game import Game
from workbench.players.learning import going_on, ready_bot
from workbench.players.lessons import Supervision
from workbench.ui.tuner.trial import Cast, Trial


class Course:
    """For one baseline and one choice of bots. Nothing in it depends on the values that were tried before."""

    def __init__(self, baseline: Trial) -> None:
        self.game, self.variant, self.pupils = baseline.plan.game, baseline.plan.variant, baseline.pupils
        self.old: Cast = {}  # who may play until the lessons are over
        self.starts: Cast = {}  # each pupil, once it has learned the baseline
        self.error: Exception | None = None

    @property
    def is_in_first_lesson(self) -> bool:
        return bool(self.pupils) and not self.starts

    def suits(self, baseline: Trial) -> bool:
        return (self.variant, self.pupils) == (baseline.plan.variant, baseline.pupils)

    def lessons_for(self, games: Sequence[Game]) -> Cast:
        """Each pupil, set to have the same lesson in whichever of these games it meets."""
        return {pupil: going_on(pupil, start, games) for pupil, start in self.starts.items()}

    def nearest(self) -> Cast:
        """It reads files, so it is not for the page's thread."""
        found = {pupil: bot for pupil in self.pupils if (bot := ready_bot(pupil, self.game, nearest=True))}
        return found if len(found) == len(self.pupils) else {}

    def first_lesson(self, supervision: Supervision) -> Cast:
        return taught({pupil: pupil for pupil in self.pupils}, self.variant, supervision)


def taught(lessons: Cast, variant: Variant, supervision: Supervision) -> Cast:
    return {pupil: lesson.taught(variant, supervision) for pupil, lesson in lessons.items()}
