"""Bots as users name them: `wb.bot("mcts", simulations=500)`, or a function of their own."""

from __future__ import annotations

import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from workbench.bots import mind
from workbench.bots.choosing import ASK_FUNCTION, stream_of
from workbench.bots.prospects import CHANCES
from workbench.engine.blueprint import Blueprint
from workbench.errors import WorkbenchError, brief, listing, suggest
from workbench.play.asking import think_about
from workbench.play.match import Match
from workbench.play.seeds import checked_seed, whole_number
from workbench.play.steps import Chosen
from workbench.rules.records import kind_of_action

Strategy = Callable[[dict[str, Any], list[str], random.Random], str]

_MOST_LOOKAHEAD = 100_000
_KINDS = {"random": mind.RANDOM, "greedy": mind.GREEDY, "mcts": mind.MCTS}
_EFFORTS = {
    "greedy": ("lookahead", 0, _MOST_LOOKAHEAD),
    "mcts": ("simulations", 1000, 1_000_000),
}  # name, default (0: the rules' own), most


class NothingToGoOn(UserWarning):
    """The greedy bot was given a game with no score and no evaluation."""


def bot(
    kind: str | Strategy | Bot = "greedy",
    /,
    *,
    mistakes: float = 0,
    avoid: str | Iterable[str] = (),
    name: str | None = None,
    **effort: int,
) -> Bot:
    """A bot: "random", "greedy" (takes `lookahead=`), "mcts" (takes `simulations=`) or a function of your own.

    A function takes (view, actions, rng) and returns one of the actions. `mistakes` is the share of decisions made at
    random. `avoid` names kinds of action that it takes only when nothing else is legal. `name` labels it in results.
    """
    if isinstance(kind, Bot):
        given = {key: value for key, value in {"mistakes": mistakes, "avoid": avoid, "name": name}.items() if value}
        return bot(kind._kind, **{**kind._options, **given, **effort})
    if isinstance(kind, type) or not (callable(kind) or (isinstance(kind, str) and kind in _KINDS)):
        advice = "A function (view, actions, rng) -> action works too."
        raise WorkbenchError(f"There is no bot {brief(kind)}. {suggest(kind, _KINDS)} {advice}")
    knob, default, most = _EFFORTS.get(kind, ("", 0, 0)) if isinstance(kind, str) else ("", 0, 0)
    for option in effort.keys() - {knob}:
        known = filter(None, (knob, "mistakes", "avoid", "name"))
        raise WorkbenchError(f"The bot {_name_of(kind)} has no option {option!r}. {suggest(option, known)}")
    if isinstance(mistakes, bool) or not isinstance(mistakes, int | float) or not 0 <= mistakes <= 1:
        raise WorkbenchError(f"mistakes cannot be {brief(mistakes)}: it takes a share from 0 to 1, such as 0.1.")
    avoided = tuple(avoid) if isinstance(avoid, Iterable) and not isinstance(avoid, str) else (avoid,)
    if not all(isinstance(text, str) for text in avoided):
        raise WorkbenchError(f"avoid cannot be {brief(avoid)}: it takes a kind of action as text, or a list of them.")
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise WorkbenchError(f"name cannot be {brief(name)}: it takes a text.")
    work = whole_number(knob, effort[knob], 1, most) if effort else default
    return Bot(kind, work, float(mistakes), avoided, name)


def as_bot(given: object) -> Bot:
    """From a Bot, a name, a function or a Bot's `_recipe`."""
    if isinstance(given, Mapping) and all(isinstance(key, str) for key in given):
        return bot(given.get("kind", ""), **{key: value for key, value in given.items() if key != "kind"})
    return given if isinstance(given, Bot) else bot(given)  # type: ignore[arg-type]


@dataclass(frozen=True, repr=False)
class Bot:
    """Made by `wb.bot`. It remembers nothing: a choice depends only on the seat's view and the seed."""

    _kind: str | Strategy
    _effort: int
    _mistakes: float
    _avoid: tuple[str, ...]
    _name: str | None

    def choose(self, match: Match, seed: int | None = None) -> str:
        """The action that this bot would play. The match is left as it is."""
        _check_match(match)
        self._warn_if_blind(match._variant.blueprint)
        stream = stream_of(checked_seed(seed))
        option, _ = think_about(match, self._settings(match._variant.blueprint), stream)
        action = match._machine.options[self._ask(match, stream) if option == ASK_FUNCTION else option]
        return Chosen(str(action), str(self))

    def values(self, match: Match, seed: int | None = None) -> dict[str, float]:
        """For "mcts": the chance to win that each action gives the seat to choose. The likeliest choice is first.

        In rules that play for the score, it is the seat's expected final score instead.
        """
        _check_match(match)
        options = match._machine.options
        found = self._search(match, seed, match.player, least=len(options))
        tried = [option for option in range(len(options)) if found.trials[option]]
        tried.sort(key=lambda option: (-found.trials[option], -found.values[option]))
        return {str(options[option]): found.values[option] for option in tried}

    def win_chances(self, match: Match, seed: int | None = None, *, all_seeing: bool = False) -> list[float]:
        """For "mcts": each seat's chance to win, as the seat to choose can tell, or as the cards really lie."""
        _check_match(match, may_be_over=True)
        seats = range(match._variant.seats)
        if match.player is None:
            return [1 / len(match.winners) if other in match.winners else 0.0 for other in seats]
        found = self._search(match, seed, mind.ALL_SEEING if all_seeing else match.player)
        return [found.figures[CHANCES + other] for other in seats]

    def __str__(self) -> str:
        details = ", ".join(f"{key}={value!r}" for key, value in self._options.items())
        return self._name or _name_of(self._kind) + (f"({details})" if details else "")

    def __repr__(self) -> str:
        first = repr(self._kind) if isinstance(self._kind, str) else _name_of(self._kind)
        return f"wb.bot({', '.join([first, *(f'{key}={value!r}' for key, value in self._options.items())])})"

    @property
    def _options(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        knob, default, _ = _EFFORTS.get(self._kind, ("", 0, 0)) if isinstance(self._kind, str) else ("", 0, 0)
        avoid = self._avoid[0] if len(self._avoid) == 1 else list(self._avoid)
        options = {knob: self._effort != default and self._effort, "mistakes": self._mistakes, "avoid": avoid}
        return {key: value for key, value in {**options, "name": self._name}.items() if value}

    @property
    def _recipe(self) -> dict[str, Any] | None:
        """JSON that `as_bot` reads back. A function has none."""
        return {"kind": self._kind, **self._options} if isinstance(self._kind, str) else None

    def _is_blind(self, blueprint: Blueprint) -> bool:
        return self._kind == "greedy" and not blueprint.can_evaluate

    def _warn_if_blind(self, blueprint: Blueprint) -> None:
        if self._is_blind(blueprint):
            warnings.warn(blindness(blueprint), NothingToGoOn, stacklevel=3)

    def _settings(self, blueprint: Blueprint) -> list[int]:
        """The words that kernels read, as mind.py lays them out."""
        tags = {kind_of_action(kind.cls): tag for tag, kind in blueprint.actions.items()}  # type: ignore[arg-type]
        for name in self._avoid:
            if name not in tags:
                raise WorkbenchError(
                    f"{blueprint.title} has no kind of action {name!r} to avoid. {suggest(name, tags)}"
                )
        kind = _KINDS[self._kind] if isinstance(self._kind, str) else mind.FUNCTION
        return [
            kind,
            self._effort or whole_number("greedy_lookahead", blueprint.rules.greedy_lookahead, 1, _MOST_LOOKAHEAD),
            round(self._mistakes * mind.CERTAIN),
            len(self._avoid),
            *map(tags.__getitem__, self._avoid),
        ]

    def _ask(self, match: Match, stream: int) -> int:
        """The option that the designer's function picks."""
        assert callable(self._kind)
        options = match._machine.options
        liked = [option for option in options if kind_of_action(type(option)) not in self._avoid] or options
        actions = list(dict.fromkeys(map(str, liked)))
        try:
            answer = self._kind(match.view(match.player), list(actions), random.Random(stream))
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise WorkbenchError(f"The bot {self}, called with (view, actions, rng), failed: {problem}") from error
        try:
            option = match._index_of(answer)
        except WorkbenchError:
            option = None
        if option is None or str(options[option]) not in actions:
            raise WorkbenchError(f"The bot {self} returned {brief(answer)}. It must return one of {listing(actions)}.")
        return option

    def _search(self, match: Match, seed: int | None, onlooker: int | None, least: int = 1) -> mind.Mind:
        if self._kind != "mcts":
            raise WorkbenchError(f'The bot {self} does not estimate chances to win. Use wb.bot("mcts").')
        settings = self._settings(match._variant.blueprint)
        settings[mind.EFFORT] = max(self._effort, least)
        return think_about(match, settings, stream_of(checked_seed(seed)), onlooker)[1]


def blindness(blueprint: Blueprint) -> str:
    return (
        f"The greedy bot has nothing to go on in {blueprint.title}: the rules have no `score` and no `evaluate`. It "
        'takes a win when it sees one, and otherwise plays at random. Use the bot "mcts", or write `evaluate`.'
    )


def _name_of(kind: str | Strategy) -> str:
    name: str = kind if isinstance(kind, str) else getattr(kind, "__name__", type(kind).__name__)
    return "function" if name == "<lambda>" else name


def _check_match(match: object, may_be_over: bool = False) -> None:
    if not isinstance(match, Match):
        raise WorkbenchError(f"Expected a match, as game.new() gives, but got {brief(match)}.")
    if match.player is None and not may_be_over:
        raise WorkbenchError("The game is over, so there is nothing to choose. match.undo() steps back.")
