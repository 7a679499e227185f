"""The kinds of fault that a check looks for, and the first sighting of each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from workbench.errors import RulesError, brief, suggest
from workbench.play.match import Match
from workbench.rules import Rules


class Fault(StrEnum):
    """The worst first."""

    CRASH = "crash"
    NO_ACTION = "no action"
    ENDLESS = "endless"
    MODES = "modes disagree"
    REPLAY = "replay differs"
    SAME_TEXT = "same text"
    SCORING = "scoring changes state"
    DOUBLED = "card doubled"
    POSITION = "position"
    SECRET_IN_OPTIONS = "secret in options"
    SECRET_IN_VIEW = "secret in view"
    SECRET_IN_LOG = "secret in log"
    SECRET_IN_LOCAL = "secret in local"
    HINT = "hint"
    OPEN_DECK = "deck in view"
    POOLED = "decks mixed"
    FORGOTTEN = "hand forgotten"
    LOST = "card lost"
    DRAWN = "always a draw"
    LOWEST_WINS = "lowest score wins"
    UNUSED = "never occurs"


# The rules may well mean these.
WARNINGS = (Fault.OPEN_DECK, Fault.POOLED, Fault.FORGOTTEN, Fault.LOST, Fault.DRAWN, Fault.LOWEST_WINS, Fault.UNUSED)
WAIVABLE = (Fault.ENDLESS, Fault.DOUBLED, Fault.SECRET_IN_OPTIONS, Fault.SECRET_IN_LOG, Fault.HINT, *WARNINGS)


@dataclass(frozen=True)
class Sighting:
    fault: Fault
    text: str
    match: Match | None  # stopped where it shows


class Sightings:
    """Keeps one for each fault and subject, since a mistake in the rules shows in game after game."""

    def __init__(self) -> None:
        self._first: dict[tuple[Fault, object], Sighting] = {}

    def add(self, fault: Fault, text: str, match: Match | None, subject: object = None) -> None:
        if (fault, subject) not in self._first:
            self._first[fault, subject] = Sighting(fault, text, match.at(len(match.steps) - 1) if match else None)

    def add_error(self, error: RulesError, match: Match | None) -> None:
        fault = Fault.NO_ACTION if "nothing to choose from" in str(error) else Fault.CRASH
        self.add(fault, str(error), error.match or match, subject=str(error).partition("`):")[0])

    def has(self, *faults: Fault) -> bool:
        return any(fault in faults for fault, _ in self._first)

    def worst_first(self) -> list[Sighting]:
        return sorted(self._first.values(), key=lambda sighting: list(Fault).index(sighting.fault))


def waivers_of(rules: type[Rules]) -> Mapping[str, str]:
    waivers = rules.waivers
    if not isinstance(waivers, Mapping) or not all(isinstance(why, str) and why for why in waivers.values()):
        raise RulesError(
            f'waivers gives a reason for each, as in {{"hint": "a quick pass is fine"}}, not {brief(waivers)}.'
        )
    for name in waivers:
        if name not in WAIVABLE:
            raise RulesError(f"waivers: {brief(name)} cannot be waived. {suggest(name, map(str, WAIVABLE))}")
    return waivers
