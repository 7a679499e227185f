"""The bots that a diagnosis asks, and how well they play."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.analysis.diagnosis.findings import FIGURE, Finding
from workbench.analysis.duels import Arena, Duel
from workbench.analysis.effort import searching
from workbench.analysis.teaching import SPARRING, lesson_effort, taught_apart
from workbench.estimates.wording import figure, with_range
from workbench.messages import _, capitalised, joined, keyed, series
from workbench.players.bot import LEARNED, Bot, bot
from workbench.players.learning import best_kind, sparred

TOPIC = _("the bots")
DUEL, SEARCH = 2, 14  # nominal seconds of one core (see effort.py)
_SEARCHED_GAMES, _GAMES_TO_REST_ON = 200, 300
_SLIPS = 0.25
_ROUT = 0.4  # an edge, which is 70% of the wins in a game for two
_OUTCLASSED = 0.3  # likewise, for a shorter lesson whose habits then say nothing


@dataclass(frozen=True)
class Challenge:
    subject: str
    who: str  # as a sentence names the challenger
    means: str  # and as it names the way to do better
    duel: Duel
    can_fill_a_table: bool = True


def play_off(arena: Arena) -> Bot:
    """The strongest bot that can play enough games."""
    effort, game = arena.effort, arena.effort.game
    player = effort.trials.one_bot(game, None)
    if player.is_blind(game.variant.blueprint):
        return effort.searcher(SEARCH, _GAMES_TO_REST_ON, game.seats)
    if player.kind == LEARNED and game.variant.blueprint.can_evaluate:
        player = bot("greedy") if arena.duel(bot("greedy"), player, DUEL).gains() else player
    searcher = effort.searcher(SEARCH, _GAMES_TO_REST_ON, game.seats, above=player)
    is_affordable = effort.seconds_a_game(searcher) * _GAMES_TO_REST_ON <= SEARCH
    return searcher if is_affordable and arena.duel(searcher, player, SEARCH / 2).gains(_ROUT / 4) else player


@dataclass(frozen=True)
class Panel:
    arena: Arena
    main: Bot
    second: Bot | None
    """The designer's choice for a second look."""
    is_named: bool
    """Whether the designer chose the main bot too."""

    @property
    def quick(self) -> Bot:
        """The main bot without its search."""
        return searching(self.main, 0) if self.main.kind == LEARNED and self.main.thinking else self.main

    @property
    def beginner(self) -> Bot:
        return self.quick.replace(mistakes=min(self.main.mistakes + _SLIPS, 1), name=None)

    @cached_property
    def searcher(self) -> Bot:
        return self.arena.effort.searcher(SEARCH, _SEARCHED_GAMES, seats=1, above=self.main)

    @cached_property
    def peers(self) -> list[Bot]:
        """Taught apart from the main bot, so that they may have other habits."""
        pairs = zip(self._others_taught, self._over_peers, strict=False)
        return [replace(self.main, model=peer.model) for peer, duel in pairs if not duel.gains(_OUTCLASSED)]

    @property
    def outclassed(self) -> list[Bot]:
        """The rest of those that were taught apart."""
        return [it for it in self._others_taught if it.model not in [peer.model for peer in self.peers]]

    @cached_property
    def expert(self) -> Bot | None:
        """One that has shown itself to be stronger."""
        winners = [each.duel for each in self._gainers if each.can_fill_a_table]
        if self.second:
            return next((duel.player for duel in winners if duel.player == self.second), None)
        return max(winners, key=lambda duel: duel.edge).player if winners else None

    @cached_property
    def over_beginners(self) -> Duel:
        return self.arena.duel(self.quick, self.beginner, DUEL)

    @cached_property
    def challenges(self) -> list[Challenge]:
        arena, main, found = self.arena, self.main, []
        game, supervision = arena.effort.game, arena.effort.trials.supervision
        if main.kind == LEARNED:
            if longer := min(self._over_peers, key=lambda duel: duel.edge, default=None):
                found.append(
                    Challenge(
                        keyed(_("with a longer lesson")),
                        _("a bot that has learned for longer than its rivals"),
                        _("more learning"),
                        longer,
                        False,
                    )
                )
            exploiter = sparred(self.quick, game, SPARRING * lesson_effort(main), supervision)
            duel = arena.duel(replace(main, model=exploiter.model), main, DUEL if main == self.quick else SEARCH / 2)
            who = means = _("a bot taught only to beat them")
            if arena.together:
                who, means = _("a bot with a further lesson"), _("a further lesson")
            found.append(Challenge(keyed(_("taught to beat them")), who, means, duel, False))
        else:
            found += [
                Challenge(LEARNED, _("a learned bot"), _("learning"), arena.duel(it, main, DUEL))
                for it in self._others_taught
            ]
        subject = keyed(
            _("against {bot}", bot=main.kind) if main.kind in ("greedy", "mcts", LEARNED) else _("with search")
        )
        found.append(
            Challenge(
                subject, _("a bot that looks further ahead"), _("search"), arena.duel(self.searcher, main, SEARCH)
            )
        )
        if main.kind != "greedy" and game.variant.blueprint.can_evaluate:
            found.append(
                Challenge("greedy", _("the greedy bot"), _("greedy play"), arena.duel(bot("greedy"), main, DUEL))
            )
        if self.second:
            found.append(
                Challenge(
                    "second",
                    _("the bot {second}", second=self.second),
                    str(self.second),
                    arena.duel(self.second, main, SEARCH / 2),
                )
            )
        return found

    def findings(self) -> Iterator[Finding]:
        for each in self.challenges:
            sentence = capitalised(_("{who} {outcome}.", who=each.who, outcome=each.duel.told(FIGURE)))
            estimate = replace(each.duel.steadied, metric="skill", subject=each.subject)
            yield Finding(TOPIC, estimate, sentence, more=each.duel.caveat, bots=str(each.duel.player))

    @cached_property
    def rout(self) -> str:
        """How they were shown to play badly, if they were."""
        worst = max(self._gainers, key=lambda each: each.duel.edge, default=None)
        if worst is None or not worst.duel.gains(_ROUT):
            return ""
        return _("{who} {outcome}", who=worst.who, outcome=worst.duel.told(with_range(worst.duel.result)))

    @property
    def can_be_bettered(self) -> bool:
        return bool(self._gainers)

    @cached_property
    def can_learn(self) -> bool:
        return best_kind(self.arena.effort.game).kind == LEARNED

    @property
    def standing(self) -> str:
        """What was tried against them, and what came of it."""
        if not self._gainers:
            *first, last = (each.means for each in self.challenges)
            means = _("{first} or {last}", first=joined(first, ", "), last=last) if first else last
            return _("no sure gain came from {means}", means=means)
        gains = [
            _(
                "{means} ({value} against the usual {even})",
                means=it.means,
                value=figure(it.duel.steadied.value, share),
                even=figure(it.duel.even, share),
            )
            for it in self._gainers
            for share in [it.duel.result.share]
        ]
        return _("there is still something to gain from {gains}", gains=series(gains))

    @cached_property
    def _gainers(self) -> list[Challenge]:
        return [each for each in self.challenges if each.duel.gains(among=len(self.challenges))]

    @cached_property
    def _others_taught(self) -> list[Bot]:
        effort = self.arena.effort
        return taught_apart(self.quick, effort.game, effort.trials.supervision) if self.can_learn else []

    @cached_property
    def _over_peers(self) -> list[Duel]:
        if self.main.kind != LEARNED:
            return []
        return [self.arena.duel(self.quick, peer, DUEL) for peer in self._others_taught]
