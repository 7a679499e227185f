"""The past of a match: what was chosen at each step, what followed, and how that reads to each seat."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.engine.interpreter import Checkpoint
from workbench.engine.kinds import record_kind
from workbench.engine.notation import Mismatch, from_text, tidy
from workbench.errors import WorkbenchError
from workbench.rules.records import Action, Event, fill

SEALED_TEXT = "makes a secret choice"
PERSON = "person"


class Chosen(str):
    """An action's text that remembers the bot that chose it, so that its games never pass for people's."""

    by: str

    def __new__(cls, text: str, by: str = PERSON) -> Chosen:
        chosen = super().__new__(cls, text)
        chosen.by = by
        return chosen


def chooser(action: str) -> str:
    return action.by if isinstance(action, Chosen) else PERSON


def choosers(decisions: Iterable[tuple[int | None, str]], seats: int) -> list[list[str]]:
    """Who chose for each seat, from each decision's seat and chooser."""
    distinct = set(decisions)
    return [sorted(by for player, by in distinct if player == seat) for seat in range(seats)]


@dataclass(frozen=True)
class Decision:
    action: Action
    player: int
    turn: int
    options: int
    sealed: bool  # made in `choose_together`
    by: str = PERSON  # or a bot's label

    def text_for(self, seat: int | None) -> str:
        if seat is None or seat == self.player:
            return str(self.action)
        if self.sealed:
            return SEALED_TEXT
        return str(self.action) if self.action._secret is None else fill(self.action._secret, self.action)


@dataclass(frozen=True)
class Happening:
    event: Event
    player: int
    turn: int

    def text_for(self, seat: int | None) -> str:
        """Empty if the seat's log leaves it out."""
        event = self.event
        if event._quiet:
            return ""
        if seat is None or event._secret is None or any(getattr(event, name) == seat for name in event._seen_by):
            return str(event)
        return fill(event._secret, event)


@dataclass(frozen=True)
class Step:
    """Step n is the state after n actions. Step 0 has no decision."""

    decision: Decision | None
    happenings: tuple[Happening, ...]
    checkpoint: Checkpoint
    turn: int  # of the next decision


@dataclass(frozen=True)
class LogLine:
    step: int
    turn: int
    player: int
    text: str
    is_action: bool


def log_lines(steps: Sequence[Step], seat: int | None) -> list[LogLine]:
    lines = []
    for number, step in enumerate(steps):
        entries: list[Decision | Happening] = [step.decision] if step.decision else []
        for entry in entries + list(step.happenings):
            if text := entry.text_for(seat):
                lines.append(LogLine(number, entry.turn, entry.player, text, entry is step.decision))
    return lines


def recent_actions(steps: Sequence[Step], seat: int | None) -> tuple[str, ...]:
    """The last action and those before it in the same turn, oldest first, as `seat` saw them."""
    texts, last = [], steps[-1].decision
    for step in reversed(steps):
        if not (last and step.decision and step.decision.turn == last.turn):
            break
        texts.append(step.decision.text_for(seat))
    return tuple(reversed(texts))


def find_option(options: Sequence[Action], text: str) -> tuple[int | None, str]:
    """The index of the option that `text` means, however it was typed; or None, and any reason that is known."""
    texts = [str(option) for option in options]
    if text in texts:
        return texts.index(text), ""
    alike = [index for index, known in enumerate(texts) if tidy(known) == tidy(text)]
    if len(alike) == 1:
        return alike[0], ""
    reason = ""
    for cls in dict.fromkeys(map(type, options)):
        try:
            if (action := from_text(record_kind(cls), text)) in options:
                return options.index(action), ""
        except Mismatch:
            continue
        except WorkbenchError as error:
            reason = reason or f"{error} "
    return None, reason
