"""Learned bots in an analysis: when they are the default, how much they are taught, and what to say of that."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from workbench.errors import WorkbenchError
from workbench.messages import _, joined
from workbench.play.game import Game
from workbench.players.bot import LEARNED, Bot, Strategy, as_bot
from workbench.players.learning import taught_alike, usual_bot
from workbench.players.lessons import LEAST_EFFORT, MOST_EFFORT, Supervision, learnable, teach, usual_effort
from workbench.players.stored_bots import seated
from workbench.runs.simulation import Bots

OneBot = str | Bot | Strategy

NO_LESSON: Any = object()
"""For `bots`, in a recipe that names none: the default among the bots that do not learn."""

PEERS, _PEERS_LESSON = 2, 0.4  # further lessons from nothing, and the effort of each beside the first's
SPARRING = 0.15  # of the first lesson, for one in doing well at a certain table
RETAUGHT = 2  # times as long a lesson, where a result is confirmed
_ALL_ADAPTING, _LEAST_ADAPTING = 3, 0.02  # times the first lesson: over all versions, and for each
_FIXED = _(
    "A bot that had already had its lesson played every version without adapting, so this shows what "
    'a change does to its old habits. With bots="learned", it adapts to each.'
)


def chosen(bots: Bots | None, games: Sequence[Game], otherwise: Any = "greedy") -> Any:
    """One kind of bot must play every version, so one that lacks an `evaluate` decides for all that can be learned."""
    if bots is not None and bots is not NO_LESSON:
        return bots
    if bots is NO_LESSON or not any(usual_bot(game).learns for game in games):
        return otherwise
    try:
        for game in games:
            learnable(game.variant)
    except WorkbenchError:
        return otherwise
    return LEARNED


def lesson_effort(player: Bot) -> float:
    """What an analysis measures its further lessons by."""
    return player.teaching or (min(player.model.lesson.total_effort, 1) if player.model else usual_effort())


def taught_apart(player: Bot, game: Game, supervision: Supervision) -> list[Bot]:
    """Learned bots after shorter lessons from nothing, on other seeds than the player's own."""
    like, count = (player, PEERS) if player.model else (as_bot(LEARNED), 1)
    first = (player.model.lesson.seed if player.model else 0) + 1
    effort = max(_PEERS_LESSON * lesson_effort(player), LEAST_EFFORT)
    models = (teach(game.variant, first + number, effort, None, supervision, aside=True) for number in range(count))
    return [dataclasses.replace(like, model=model) for model in models]


def learned_among(bots: Bots) -> list[Bot]:
    return [player for player in map(as_bot, seated(bots)) if player.kind == LEARNED]


def with_learned(bots: Any, change: Callable[[Bot], Bot]) -> Any:
    """The other bots stay as they were given."""
    if not learned_among(bots):
        return bots
    changed = [change(player) if (player := as_bot(each)).kind == LEARNED else each for each in seated(bots)]
    return changed if isinstance(bots, Sequence) and not isinstance(bots, str) else changed[0]


def taught_for(player: Bot, games: Sequence[Game], versions: int, supervision: Supervision) -> Bot:
    """To adapt equally to so many versions like these games. Among many, each lesson is shorter."""
    taught = taught_alike(player, games, supervision)
    if taught is player or taught.model is None:
        return taught
    most = (player.teaching or usual_effort()) * max(_ALL_ADAPTING / versions, _LEAST_ADAPTING)
    return dataclasses.replace(taught, adapts=max(float(f"{min(taught.adapts, most):.2g}"), LEAST_EFFORT))


def retaught(player: Bot) -> Bot:
    """With a lesson of another length, which owes nothing to the luck of the last."""
    return dataclasses.replace(player, adapts=min(player.adapts * RETAUGHT, MOST_EFFORT))


def how_taught(bots: Bots, names: str) -> str:
    """Their names, with a clause on their lessons."""
    adapting = [player for player in learned_among(bots) if player.adapts]
    if not adapting:
        return names
    efforts = joined(dict.fromkeys(f"{player.adapts:g}" for player in adapting), _(" or "))
    how = _("adapted to each version") if adapting[0].model else _("learned each version from nothing")
    if len(adapting) == len(seated(bots)):
        return _("{names}, which {how} with an equal effort of {efforts}", names=names, how=how, efforts=efforts)
    return _(
        "{names}, of which the learning ones {how} with an equal effort of {efforts}",
        names=names,
        how=how,
        efforts=efforts,
    )


def caveats(bots: Bots) -> list[str]:
    """For an analysis of several versions."""
    players, said = learned_among(bots), []
    if any(player.adapts for player in players):
        said.append(
            _(
                "The learned bot had a lesson of its own in each version. Two lessons can settle on different "
                "habits, and the intervals do not cover that, so a small difference may come from the lessons and "
                "not the rules. Before acting on one, try again with a higher effort."
            )
        )
    return said + [_FIXED] * any(not player.adapts for player in players)


def caveats_of_one_game(bots: Bots) -> list[str]:
    caveat = _(
        "Two lessons can settle on different habits, and the intervals do not cover that: what the "
        "learned bot never does may still be good play."
    )
    return [caveat] * bool(learned_among(bots))


def caveats_of_runs(first: set[str], second: set[str]) -> list[str]:
    """For finished runs of two versions, given the digests of the models in each."""
    if not (first and second):
        return []
    unequal = _(
        "The learned bots of the two runs had different lessons, perhaps of unequal length. Two lessons "
        "can settle on different habits, and the intervals do not cover that."
    )
    return [_FIXED if first == second else unequal]
