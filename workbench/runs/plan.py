"""What a run is asked to play. Game i follows from a Plan and i, whoever plays it and whenever."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.engine import header
from workbench.engine.blueprint import Variant
from workbench.errors import WorkbenchError, brief
from workbench.messages import _, joined
from workbench.play.game import Game, checked_game
from workbench.play.match import Match
from workbench.players.bot import Bot, as_bot, bot
from workbench.players.lessons import UNWATCHED, Supervision
from workbench.rules.chance import advance, mix
from workbench.runs.seating import Rotate, checked_rotation, seatings, stored_rotation
from workbench.seeds import SEED_LIMIT, checked_seed, whole_number

MOST_GAMES = 10**10
DECISION_CAP = 10_000


class Start(NamedTuple):
    """A moment that every game goes on from."""

    match: Match
    seat: int  # whose knowledge is kept, or header.ALL_SEEING


@dataclass(frozen=True)
class Plan:
    game: Game
    variant: Variant  # the rules as they stood when the run began
    bots: tuple[Bot, ...]  # by seat, in game 0
    seed: int
    bot_seed: int
    rotate: Rotate
    max_decisions: int
    events: bool
    standings: bool
    compiled: bool
    start: Start | None = None

    @property
    def first_seed(self) -> int:
        """Game i has this seed plus i, so no two games of a run share one."""
        return mix(advance(self.seed)) % SEED_LIMIT

    @property
    def has_functions(self) -> bool:
        return any(player.recipe is None for player in self.bots)

    def seed_of(self, number: int) -> int:
        return (self.first_seed + number) % SEED_LIMIT

    def opening(self, number: int) -> Match:
        if self.start:
            return self.start.match.twin_for(self.start.seat, self.seed_of(number))
        return Match(Game(self.variant, self.game.path), self.seed_of(number))

    @cached_property
    def seatings(self) -> NDArray[np.int64]:
        return seatings(Game(self.variant, self.game.path), self.bots, self.rotate)

    def bot_at(self, number: int, seat: int) -> Bot:
        return self.bots[int(self.seatings[number % len(self.seatings), seat])]

    def options(self) -> dict[str, Any]:
        """As `simulate` takes them. They are JSON, and a bot that is a function is only its name."""
        names = ("seed", "bot_seed", "max_decisions", "events", "standings")
        bots = [player.recipe or str(player) for player in self.bots]
        rotate = stored_rotation(self.rotate, len(bots))
        return {"bots": bots, "rotate": rotate, **{name: getattr(self, name) for name in names}}


def make_plan(
    game: Game,
    *,
    bots: object = "greedy",
    seed: int | None = None,
    bot_seed: int = 0,
    rotate: Rotate = False,
    max_decisions: int = DECISION_CAP,
    events: bool = True,
    standings: bool = False,
    compiled: bool = True,
    supervision: Supervision = UNWATCHED,
) -> Plan:
    """Once all else is known to be in order, a bot that has yet to learn this game does so."""
    variant = checked_game(game).variant
    for name, switch in {"events": events, "standings": standings, "compiled": compiled}.items():
        if not isinstance(switch, bool):
            raise WorkbenchError(f"{name} cannot be {brief(switch)}: it takes True or False.")
    rotate = checked_rotation(rotate)
    players = lineup(bots, variant.seats)
    for player in players:
        player.check_fit(variant)
    bot_seed = whole_number("bot_seed", bot_seed, 0, SEED_LIMIT - 1)
    cap = whole_number("max_decisions", max_decisions, 1, 10_000_000)
    seed = checked_seed(seed)
    players = tuple(player.taught(variant, supervision) for player in players)
    return Plan(game, variant, players, seed, bot_seed, rotate, cap, events, standings, compiled)


def start_at(match: Match, viewpoint: int | None) -> Start:
    if match.player is None:
        raise WorkbenchError(_("That game is over. match.at(step) gives an earlier moment to play on from."))
    if (seat := match.viewpoint(viewpoint)) not in (None, match.player):
        raise WorkbenchError(
            f"Seat {match.player} is to choose, and its options may show what seat {seat} does not know. Use "
            f"viewpoint={match.player}, or a step at which seat {seat} is to choose."
        )
    return Start(match.at(match.step), header.ALL_SEEING if seat is None else seat)


def describe(plan: Plan) -> str:
    labels = [str(player) for player in plan.bots]
    is_mixed = len(set(labels)) > 1
    parts = [joined(labels, _(" against ")) if is_mixed else _("{names} bots", names=labels[0])]
    if plan.start:
        match, seat = plan.start
        known = _("the cards as they lie") if seat == header.ALL_SEEING else _("what seat {seat} knows", seat=seat)
        parts.append(_("on from step {step} with {known}", step=match.step, known=known))
    return joined(
        [*parts, _("changing seats") if plan.rotate and is_mixed else "", _("seed {seed}", seed=plan.seed)], ", "
    )


def lineup(bots: object, seats: int) -> tuple[Bot, ...]:
    """A bot for each seat. Different bots get different labels, or their results would be added together."""
    if not isinstance(bots, Sequence) or isinstance(bots, str):
        return (as_bot(bots),) * seats
    if len(bots) != seats:
        raise WorkbenchError(
            _(
                "bots lists {count}, but the game has {seats} seats. Give one for each, or no list.",
                count=len(bots),
                seats=seats,
            )
        )
    players = [as_bot(given) for given in bots]
    labelled: list[Bot] = []
    for player in players:
        namesakes = [other for other in players if str(other) == str(player)]
        distinct = [other for place, other in enumerate(namesakes) if other not in namesakes[:place]]
        labelled.append(bot(player, name=f"{player} {distinct.index(player) + 1}") if distinct[1:] else player)
    return tuple(labelled)
