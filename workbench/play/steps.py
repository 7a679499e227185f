"""The past of a match: what was chosen at each step, what followed, and how that reads to each seat."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.engine.glossary import Glossary
from workbench.engine.interpreter import Checkpoint
from workbench.engine.kinds import record_kind
from workbench.engine.notation import Mismatch, from_text, tidy
from workbench.engine.observation import Seen
from workbench.errors import WorkbenchError
from workbench.messages import _, keyed
from workbench.rules.records import Action, Event, Record, holes_of, wording_of

SEALED_TEXT = keyed(_("makes a secret choice"))
_UNTRANSLATED = Glossary()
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

    def text_for(self, seat: int | None, words: Glossary = _UNTRANSLATED) -> str:
        return self.seen(seat, 0, words).text

    def seen(self, seat: int | None, step: int = 0, words: Glossary = _UNTRANSLATED) -> Seen:
        action, wording = self.action, wording_of(type(self.action))
        when = step, self.turn, self.player
        if seat in (None, self.player) or not (self.sealed or wording.secret is not None):
            return Seen(*when, words.key(str(action), action), True, wording.name, dict(vars(action)), action)
        if self.sealed:
            return Seen(*when, keyed(SEALED_TEXT), True)
        return Seen(*when, words.secret(wording.secret or "", action), True, fields=_told(action, wording.secret or ""))


@dataclass(frozen=True)
class Happening:
    event: Event
    player: int
    turn: int

    def text_for(self, seat: int | None, words: Glossary = _UNTRANSLATED) -> str:
        """Empty if the seat's log leaves it out."""
        return self.seen(seat, 0, words).text

    def seen(self, seat: int | None, step: int = 0, words: Glossary = _UNTRANSLATED) -> Seen:
        event, wording = self.event, wording_of(type(self.event))
        when = step, self.turn, self.player
        if not wording.text:
            return Seen(*when, "", False)
        if seat is None or seat in (getattr(event, name) for name in wording.seen_by):
            return Seen(*when, words.key(str(event), event), False, wording.name, dict(vars(event)), event)
        if wording.secret is not None:
            return Seen(*when, words.secret(wording.secret, event), False, fields=_told(event, wording.secret))
        # A public event may still have fields for the traces alone, which its text leaves out.
        told = _told(event, wording.text) if type(event).__str__ is Event.__str__ else {}
        told |= {"player": self.player} if "player" in vars(event) else {}
        return Seen(
            *when,
            words.key(str(event), event),
            False,
            wording.name,
            told,
            event if told.keys() == vars(event).keys() else None,
        )


def _told(record: Record, template: str) -> dict[str, Any]:
    return {name: vars(record)[name] for name in holes_of(template) if name in vars(record)}


@dataclass(frozen=True)
class Step:
    """Step n is the state after n actions. Step 0 has no decision."""

    decision: Decision | None
    happenings: tuple[Happening, ...]
    checkpoint: Checkpoint
    turn: int  # of the next decision


def seen_by(steps: Sequence[Step], seat: int | None, words: Glossary) -> Iterator[Seen]:
    """The actions and events that a seat saw, the latest first."""
    for number in reversed(range(len(steps))):
        for entry in filter(None, (*reversed(steps[number].happenings), steps[number].decision)):
            if (seen := entry.seen(seat, number, words)).text or seen.is_action:
                yield seen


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
