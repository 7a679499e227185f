"""A turn as data: phases, their steps, and the arrows between them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from enum import Enum

from workbench.errors import RulesError, brief, suggest


class Priority(Enum):
    """Whether a step lets the players act, after its base action."""

    ALWAYS = "always"
    IF_STACK = "if stack"
    NEVER = "never"


@dataclass(frozen=True)
class Step:
    """`action` and `when` name methods of the rules. Play goes on to the next step in order, or to the step named
    by `then`: always, or if the method `when` says so."""

    name: str
    action: str = ""
    _: KW_ONLY
    priority: Priority = Priority.ALWAYS
    then: str = ""
    when: str = ""
    label: str = ""

    def __post_init__(self) -> None:
        texts = (self.name, self.action, self.then, self.when, self.label)
        if not self.name or not all(isinstance(text, str) for text in texts):
            raise RulesError(
                f'Step {brief(self.name)}: give steps and methods by name, as in Step("draw", "draw_one").'
            )
        if not isinstance(self.priority, Priority):
            raise RulesError(f"Step {self.name!r}: priority is Priority.ALWAYS, Priority.IF_STACK or Priority.NEVER.")
        if self.when and not self.then:
            raise RulesError(f"Step {self.name!r} has `when`, so it needs `then`: the step to go to.")


class Phase:
    """Steps under one heading."""

    def __init__(self, name: str, *steps: Step) -> None:
        if not isinstance(name, str) or not steps or not all(isinstance(step, Step) for step in steps):
            raise RulesError(f'Phase {brief(name)}: give a name, then its steps, as in Phase("main", Step("main")).')
        self.name, self.steps = name, steps


class TurnStructure:
    """The one declaration that both runs a turn and draws its flowchart."""

    def __init__(self, *phases: Phase) -> None:
        if not phases or not all(isinstance(phase, Phase) for phase in phases):
            raise RulesError('A TurnStructure takes phases, as in TurnStructure(Phase("main", Step("main"))).')
        self.phases = phases
        self.steps = tuple(step for phase in phases for step in phase.steps)
        self.names = tuple(step.name for step in self.steps)
        for step in self.steps:
            if self.names.count(step.name) > 1:
                raise RulesError(f"Two steps are named {step.name!r}. Rename one.")
            if step.then and step.then not in self.names:
                raise RulesError(f"Step {step.name!r} leads to {step.then!r}. {suggest(step.then, self.names)}")
        if not self._can_end():
            raise RulesError("This turn can never end: an arrow always leads back. Give that step a `when`.")

    def arrows(self, skipped: Collection[str] = ()) -> list[tuple[str, str]]:
        """Each pair of steps that can follow one another. An arrow into a skipped step goes on to the next."""
        pairs = (
            (step.name, next((name for name in self.names[onward:] if name not in skipped), ""))
            for place, step in enumerate(self.steps)
            if step.name not in skipped
            for onward in self._exits(place)
        )
        return [pair for pair in dict.fromkeys(pairs) if pair[1]]

    def _exits(self, place: int) -> list[int]:
        step = self.steps[place]
        in_order = [place + 1] if step.when or not step.then else []
        return [*in_order, self.names.index(step.then)] if step.then else in_order

    def _can_end(self) -> bool:
        reached = {0}
        for _ in self.steps:
            reached |= {onward for place in reached if place < len(self.steps) for onward in self._exits(place)}
        return len(self.steps) in reached
