"""`wb.learn`, and how the analyses and the tuner choose and teach their bots."""

from __future__ import annotations

import dataclasses
import sys
from collections.abc import Sequence

from workbench.bots.tastes import Taste
from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.play.game import Game, checked_game
from workbench.players.bot import LEARNED, Bot, bot
from workbench.players.lessons import (
    LEAST_EFFORT,
    Interrupted,
    Supervision,
    adapting_share,
    checked_effort,
    is_enough,
    known_model,
    learnable,
    nearest_model,
    teach,
    usual_effort,
)
from workbench.seeds import checked_seed, whole_number
from workbench.tracebacks import short_traceback


@short_traceback
def learn(
    game: Game,
    seed: int = 0,
    *,
    effort: float | None = None,
    start: Bot | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Bot:
    """A bot that has taught itself the game, from the rules alone. Interrupt it, and it keeps what it has learned.

    effort: 1 by default, which takes up to a minute on two cores. It is counted in work, so a seed repeats.
    start: a learned bot to go on from, even one of other parameters or of an earlier draft of the rules.
    workers: threads; by default one for each core. The bot is the same for any number.
    """
    variant = checked_game(game).variant
    effort = usual_effort() if effort is None else checked_effort(effort)
    if start is not None and not (isinstance(start, Bot) and start.model):
        raise WorkbenchError(f"start cannot be {brief(start)}: it takes a bot from wb.learn(...) or from a saved file.")
    supervision = Supervision(None if workers is None else whole_number("workers", workers, 1, 1024), bool(progress))
    try:
        model = teach(variant, checked_seed(seed), effort, start.model if start else None, supervision)
    except Interrupted as interrupt:
        model = interrupt.model
        print(
            _("Stopped after {games:,} games. wb.learn(game, start=bot) goes on from here.", games=model.lesson.games),
            file=sys.stderr,
        )
    return dataclasses.replace(bot(LEARNED), model=model)


def usual_bot(game: Game) -> Bot:
    """For when none is named. Without an `evaluate` the others play badly, but only they can play uncompiled rules."""
    return bot("greedy") if game.variant.blueprint.has_evaluate else best_kind(game)


def best_kind(game: Game) -> Bot:
    """For questions about good play: the learned bot wherever the rules compile, whether or not they `evaluate`."""
    try:
        learnable(game.variant)
    except WorkbenchError:
        return bot("greedy")
    return bot(LEARNED)


def ready_bot(player: Bot, game: Game, *, nearest: bool = False) -> Bot | None:
    """The bot as it would play this game, if that takes no lesson; or, with `nearest`, as it plays the nearest."""
    if not player.learns:
        return player
    model = (nearest_model if nearest else known_model)(game.variant, player.teaching or usual_effort())
    return dataclasses.replace(player, model=model, adapts=0.0) if model else None


def taught_alike(player: Bot, games: Sequence[Game], supervision: Supervision) -> Bot:
    """A bot that will have had equal teaching in each of these games, and in others of their rules and sizes.

    With one set of rules it learns the first game, and then goes on from there in each, the first included. With
    several it learns each from nothing. Either way its recipe is all that is needed to repeat its games.
    """
    if not player.learns or player.adapts:
        return player
    variants, effort = [game.variant for game in games], player.teaching or usual_effort()
    if len({variant.blueprint.fingerprint for variant in variants}) > 1:
        return dataclasses.replace(player, adapts=effort)
    return going_on(player, player.taught(variants[0], supervision), games)


def going_on(player: Bot, start: Bot, games: Sequence[Game]) -> Bot:
    """The quick half of `taught_alike`, where `start` is the player as it has learned the first game."""
    if player.adapts or start.model is None:
        return player
    share = adapting_share(start.model, [game.variant for game in games])
    return dataclasses.replace(
        player, model=start.model, adapts=max(LEAST_EFFORT, (player.teaching or usual_effort()) * share)
    )


def sparred(player: Bot, game: Game, effort: float, supervision: Supervision, tastes: tuple[Taste, ...] = ()) -> Bot:
    """A learned bot after a lesson in one thing only: to do well among its like while it keeps to these tastes."""
    tastes, effort = (*tastes, *player.tastes(game.variant)), max(effort, LEAST_EFFORT)
    model = teach(game.variant, 0, effort, player.model, supervision, aside=True, sparring=tastes)
    return dataclasses.replace(player, model=model)


def only_adapts(player: Bot, game: Game) -> bool:
    """Whether its lesson in this game would be the short one."""
    effort = player.teaching or usual_effort()
    start = player.model or nearest_model(game.variant, effort)
    return start is not None and is_enough(start.lesson, effort)
