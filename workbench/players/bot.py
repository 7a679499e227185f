"""Bots as users name them: `wb.bot("mcts", simulations=500)`, or a function of their own."""

from __future__ import annotations

import dataclasses
import os
import random
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.bots import choosing
from workbench.bots.choosing import ASK_FUNCTION, stream_of
from workbench.bots.lineup import Settings
from workbench.bots.payoffs import win_share
from workbench.bots.search import Search
from workbench.bots.tastes import AVOIDED, PREFERRED, Taste
from workbench.engine.blueprint import Blueprint, Variant
from workbench.errors import WorkbenchError, brief, listing, suggest
from workbench.estimates.wording import counted
from workbench.files import checked_path, read_at_most, write_whole
from workbench.interrupts import uninterrupted
from workbench.messages import _
from workbench.play.match import Match
from workbench.play.steps import Chosen
from workbench.players.asking import think_about
from workbench.players.lessons import Supervision, checked_effort, model_for, teach, usual_effort
from workbench.players.patterns import patterns_for, rank_of_action
from workbench.seeds import checked_seed, whole_number
from workbench.tracebacks import short_traceback

if TYPE_CHECKING:
    from workbench.bots.learned.model import Model
    from workbench.bots.learned.player import Player
    from workbench.estimates.display import Chart

Strategy = Callable[[dict[str, Any], list[str], random.Random], str]

LEARNED = "learned"
_MOST_LOOKAHEAD = 100_000
_KINDS = {"random": choosing.RANDOM, "greedy": choosing.GREEDY, "mcts": choosing.MCTS, LEARNED: choosing.LEARNED}
_EFFORTS = {
    "greedy": ("lookahead", 0, 1, _MOST_LOOKAHEAD),  # the default of 0 is the rules' own
    "mcts": ("simulations", 1000, 1, 1_000_000),
    LEARNED: ("simulations", 0, 0, 1_000_000),
}  # name, default, least, most
_ADVISING = 400  # simulations for the values of a learned bot that does not search in play


class NothingToGoOn(UserWarning):
    """The greedy bot was given a game with no score and no evaluation."""


def bot(
    kind: str | os.PathLike[str] | Strategy | Bot = "greedy",
    /,
    *,
    mistakes: float = 0,
    avoid: str | Iterable[str] = (),
    prefer: str | Iterable[str] = (),
    name: str | None = None,
    **effort: float,
) -> Bot:
    """A bot: "random", "greedy", "mcts", "learned", the path of a saved one, or a function of your own.

    "greedy" takes `lookahead=`, and "mcts" takes `simulations=`. "learned" learns each game that it meets, once, with
    so much `effort=`; given `simulations=`, it searches too. A function takes (view, actions, rng) and returns one of
    the actions. `mistakes` is the share of decisions made at random. `avoid` names kinds of action, cards or options
    that it takes only when nothing else is legal, and `prefer` those that it takes whenever it can. `name` labels it
    in results.
    """
    if isinstance(kind, os.PathLike) or (isinstance(kind, str) and kind.lower().endswith(".bot")):
        kind = _opened(checked_path(kind))
    if isinstance(kind, Bot):
        given = {"mistakes": mistakes, "avoid": avoid, "prefer": prefer, "name": name}
        return kind.replace(**{key: value for key, value in given.items() if value}, **effort)
    if isinstance(kind, type) or not (callable(kind) or (isinstance(kind, str) and kind in _KINDS)):
        advice = _("A function (view, actions, rng) -> action works too.")
        raise WorkbenchError(
            _(
                "There is no bot {kind}. {advice} {other_advice}",
                kind=brief(kind),
                advice=suggest(kind, _KINDS),
                other_advice=advice,
            )
        )
    knob, default, least, most = _knob_of(kind)
    knobs = [knob, "effort"] if kind == LEARNED else [knob]
    for option in effort.keys() - knobs:
        known = filter(None, (*knobs, "mistakes", "avoid", "prefer", "name"))
        raise WorkbenchError(
            _(
                "The bot {kind} has no option {option!r}. {advice}",
                kind=_name_of(kind),
                option=option,
                advice=suggest(option, known),
            )
        )
    if isinstance(mistakes, bool) or not isinstance(mistakes, int | float) or not 0 <= mistakes <= 1:
        raise WorkbenchError(
            _("mistakes cannot be {mistakes}: it takes a share from 0 to 1, such as 0.1.", mistakes=brief(mistakes))
        )
    avoided, preferred = _texts("avoid", avoid), _texts("prefer", prefer)
    for text in sorted(set(avoided) & set(preferred)):
        raise WorkbenchError(f"A bot cannot both avoid and prefer {text!r}.")
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise WorkbenchError(f"name cannot be {brief(name)}: it takes a text.")
    work = whole_number(knob, effort[knob], least, most) if knob in effort else default
    teaching = checked_effort(effort["effort"]) if "effort" in effort else 0.0
    return Bot(kind, work, float(mistakes), avoided, name, teaching, prefer=preferred)


def _texts(option: str, given: Any) -> tuple[str, ...]:
    texts = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if not all(isinstance(text, str) for text in texts):
        raise WorkbenchError(
            f"{option} cannot be {brief(given)}: it takes a kind of action, a card or an option as text, or a list "
            "of them."
        )
    return texts


def as_bot(given: object) -> Bot:
    """From a Bot, a name, a function or a Bot's `recipe`."""
    if not (isinstance(given, Mapping) and all(isinstance(key, str) for key in given)):
        return given if isinstance(given, Bot) else bot(given)  # type: ignore[arg-type]
    options = dict(given)
    kind, digest, adapts = options.pop("kind", ""), options.pop("model", None), options.pop("adapts", 0)
    if not (callable(kind) or (isinstance(kind, str) and kind in _KINDS)):  # a stranger's recipe may not name a file
        raise WorkbenchError(f"There is no bot {brief(kind)}. {suggest(kind, _KINDS)}")
    if kind != LEARNED:
        return bot(kind, **options)
    from workbench.players.model_cache import by_digest

    model = None if digest is None else by_digest(digest)
    return dataclasses.replace(bot(kind, **options), model=model, adapts=adapts and checked_effort(adapts))


@dataclass(frozen=True, repr=False)
class Bot:
    """Made by `wb.bot` or `wb.learn`. A choice depends only on what its seat has seen, and on the seed."""

    kind: str | Strategy
    thinking: int
    mistakes: float
    avoid: tuple[str, ...]
    _name: str | None
    teaching: float = 0.0  # the effort with which it learns a game, if not the usual
    model: Model | None = None  # what it has learned
    adapts: float = 0.0  # the effort with which it goes on from that, or from nothing, in each game that it meets
    prefer: tuple[str, ...] = ()

    @short_traceback
    def choose(self, match: Match, seed: int | None = None) -> str:
        """The action that this bot would play. The match is left as it is."""
        _check_match(match)
        self.warn_if_blind(match.variant.blueprint)
        stream = stream_of(checked_seed(seed))
        option, _ = think_about(match, self._settings_at(match), stream)
        action = match.machine.options[self.ask_function(match, stream) if option == ASK_FUNCTION else option]
        return Chosen(str(action), str(self))

    @short_traceback
    def values(self, match: Match, seed: int | None = None) -> dict[str, float]:
        """For "mcts" and "learned": the chance to win that each action gives the seat to choose, the likeliest first.

        In rules that play for the score, it is the seat's expected final score instead.
        """
        _check_match(match)
        options = match.machine.options
        found = self._search(match, seed, choosing.ADVISE, least=len(options))
        tried = [option for option in range(len(options)) if found.trials[option]]
        tried.sort(key=lambda option: (-found.trials[option], -found.values[option]))
        return {str(options[option]): found.values[option] for option in tried}

    @short_traceback
    def win_chances(self, match: Match, seed: int | None = None, *, all_seeing: bool = False) -> list[float]:
        """For "mcts" and "learned": each seat's chance to win, as the seat to choose can tell or as the cards lie."""
        _check_match(match, may_be_over=True)
        seats = range(match.variant.seats)
        if match.player is None:
            blueprint = match.variant.blueprint
            return [win_share(match.machine, other, blueprint.can_defeat, bool(blueprint.teams)) for other in seats]
        found = self._search(match, seed, choosing.JUDGE_ALL_SEEING if all_seeing else choosing.JUDGE)
        return [found.win_chances[other] for other in seats]

    def replace(self, /, **options: Any) -> Bot:
        """The same bot with some of the options of `wb.bot` changed."""
        if "effort" in options and not self.learns and self.model:
            raise WorkbenchError("This bot has had its lesson. For more, use wb.learn(game, start=bot, effort=...).")
        changed = bot(self.kind, **{**self._options, **options})
        return dataclasses.replace(changed, model=self.model, adapts=self.adapts)

    def chart(self) -> Chart:
        """For a bot from `wb.learn`: how it improved, and whether it was still improving at the end."""
        with uninterrupted():
            from workbench.estimates.learning_curve import learning_curve

        return learning_curve(self.own_model("chart").lesson)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """For a bot from `wb.learn`: writes what it has learned to a .bot file, which `wb.bot(path)` reads."""
        from workbench.bots.learned.model_file import SUFFIX, to_bytes

        return write_whole(checked_path(path, SUFFIX), to_bytes(self.own_model("save")))

    @property
    def label(self) -> str:
        """As `str` gives it, but one of our own names can still be shown in another language."""
        return self._name or str(self)

    def __str__(self) -> str:
        details = ", ".join(f"{key}={value!r}" for key, value in self._options.items())
        return str(self._name or "") or _name_of(self.kind) + (f"({details})" if details else "")

    def __repr__(self) -> str:
        if self.model and not self.learns:
            lesson = self.model.lesson
            return f"<{self}: {lesson.title}, after {counted(lesson.games, 'game')} against itself>"
        first = repr(self.kind) if isinstance(self.kind, str) else _name_of(self.kind)
        return f"wb.bot({', '.join([first, *(f'{key}={value!r}' for key, value in self._options.items())])})"

    @property
    def _options(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        knob, default, *_ = _knob_of(self.kind)
        tastes = {"avoid": self.avoid, "prefer": self.prefer}
        named = {option: texts[0] if len(texts) == 1 else list(texts) for option, texts in tastes.items()}
        options = {knob: self.thinking != default and self.thinking, "effort": self.teaching, "mistakes": self.mistakes}
        return {key: value for key, value in {**options, **named, "name": self._name}.items() if value}

    @property
    def recipe(self) -> dict[str, Any] | None:
        """JSON that `as_bot` reads back, wherever the model that it names is to hand. A function has none."""
        learning = {"model": self.model and self.model.digest, "adapts": self.adapts}
        options = {**self._options, **{key: value for key, value in learning.items() if value}}
        return {"kind": self.kind, **options} if isinstance(self.kind, str) else None

    @property
    def learns(self) -> bool:
        """Whether what it knows has yet to be settled, by the game that it meets."""
        return self.kind == LEARNED and (self.model is None or self.adapts > 0)

    def taught(self, variant: Variant, supervision: Supervision) -> Bot:
        """As it plays this game. That may take a lesson."""
        if not self.learns:
            return self
        if self.adapts:
            model = teach(variant, 0, self.adapts, self.model, supervision, aside=self.model is not None)
        else:
            model = model_for(variant, self.teaching or usual_effort(), supervision)
        return dataclasses.replace(self, model=model, adapts=0.0)

    def own_model(self, verb: str) -> Model:
        if self.model is None:
            raise WorkbenchError(
                f"The bot {self} has no lesson of its own to {verb}. wb.learn(game) gives one that has."
            )
        return self.model

    def is_blind(self, blueprint: Blueprint) -> bool:
        return self.kind == "greedy" and not blueprint.can_evaluate

    def warn_if_blind(self, blueprint: Blueprint) -> None:
        if self.is_blind(blueprint):
            warnings.warn(blindness(blueprint), NothingToGoOn, stacklevel=4)

    def check_fit(self, variant: Variant) -> None:
        self.tastes(variant)
        blueprint, lesson = variant.blueprint, self.model.lesson if self.model else None
        if lesson and blueprint.rules.__name__ != lesson.rules and blueprint.title != lesson.title:
            raise WorkbenchError(
                f"This bot learned {lesson.title}, and cannot play {blueprint.title}. "
                "wb.learn(game) teaches a new one; with start=bot, it goes on from this one."
            )

    def tastes(self, variant: Variant) -> tuple[Taste, ...]:
        """The narrower comes first, so that it can avoid "buy" and still prefer "buy Wolf"."""
        wishes = ((AVOIDED, "avoid", self.avoid), (PREFERRED, "prefer", self.prefer))
        found = (
            (rank, pattern)
            for rank, verb, texts in wishes
            for text in texts
            for pattern in patterns_for(variant, text, verb)
        )
        return tuple(sorted(found, key=lambda taste: -len(taste[1])))

    def settings(self, variant: Variant) -> Settings:
        """Of a bot that has had any lesson that it needs."""
        kind, effort = _KINDS[self.kind] if isinstance(self.kind, str) else choosing.FUNCTION, self.thinking
        if kind == choosing.GREEDY and not effort:
            effort = whole_number("greedy_lookahead", variant.blueprint.rules.greedy_lookahead, 1, _MOST_LOOKAHEAD)
        return Settings(kind, effort, self.mistakes, self.tastes(variant), self.model)

    def _settings_at(self, match: Match) -> Settings:
        self.check_fit(match.variant)
        return self.taught(match.variant, Supervision(progress=True)).settings(match.variant)

    def ask_function(self, match: Match, stream: int) -> int:
        """The option that the designer's function picks."""
        assert callable(self.kind)
        options, tastes = match.machine.options, self.tastes(match.variant)
        ranks = [rank_of_action(tastes, option) for option in options]
        wanted = max(ranks)
        liked = [option for option, rank in zip(options, ranks, strict=True) if rank == wanted]
        actions = list(dict.fromkeys(map(str, liked)))
        try:
            answer = self.kind(match.view(match.player), list(actions), random.Random(stream))
        except Exception as error:
            problem = f"{type(error).__name__}: {error}"
            raise WorkbenchError(f"The bot {self}, called with (view, actions, rng), failed: {problem}") from error
        try:
            option = match.index_of(answer)
        except WorkbenchError:
            option = None
        if option is None or str(options[option]) not in actions:
            raise WorkbenchError(f"The bot {self} returned {brief(answer)}. It must return one of {listing(actions)}.")
        return option

    def _search(self, match: Match, seed: int | None, question: int, least: int = 1) -> Player | Search:
        if self.kind not in ("mcts", LEARNED):
            raise WorkbenchError(f'The bot {self} does not estimate chances to win. Use "learned" or wb.bot("mcts").')
        stream = stream_of(checked_seed(seed))
        settings = self._settings_at(match)._replace(effort=max(self.thinking or _ADVISING, least))
        return think_about(match, settings, stream, question)[1].findings


def _opened(path: Path) -> Bot:
    from workbench.bots.learned.model_file import MOST_BYTES
    from workbench.players.model_cache import adopt

    return dataclasses.replace(bot(LEARNED), model=adopt(read_at_most(path, MOST_BYTES), path.name))


def _knob_of(kind: str | Strategy) -> tuple[str, int, int, int]:
    return _EFFORTS.get(kind if isinstance(kind, str) else "", ("", 0, 0, 0))


def blindness(blueprint: Blueprint) -> str:
    return _(
        "The greedy bot has nothing to go on in {title}: the rules have no `score` and no `evaluate`. It "
        'takes a win when it sees one, and otherwise plays at random. Use the bot "learned" or "mcts".',
        title=blueprint.title,
    )


def _name_of(kind: str | Strategy) -> str:
    name: str = kind if isinstance(kind, str) else getattr(kind, "__name__", type(kind).__name__)
    return "function" if name == "<lambda>" else name


def _check_match(match: object, may_be_over: bool = False) -> None:
    if not isinstance(match, Match):
        raise WorkbenchError(f"Expected a match, as game.new() gives, but got {brief(match)}.")
    if match.player is None and not may_be_over:
        raise WorkbenchError("The game is over, so there is nothing to choose. match.undo() steps back.")
