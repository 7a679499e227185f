"""Dead and dominant rules: what is never used, and what a player cannot do without."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import polars as pl

from workbench.analysis.diagnosis.evidence import Evidence
from workbench.analysis.diagnosis.findings import FIGURE, Finding, Never, Worry
from workbench.engine.components import annotation_of, members_of
from workbench.engine.description import Card, Schema
from workbench.estimates.frames import distinct
from workbench.estimates.measures import Estimate, estimate_share
from workbench.estimates.wording import figure
from workbench.messages import _, capitalised, joined, pgettext, quoted, series
from workbench.play.traces import columns_of

_TOPIC = _("rules")
_BARRING = 6  # nominal seconds of one core
_HARDLY_EVER = 0.02  # of the games
_DOMINANT = 0.95  # of the decisions that offer another kind of action too
_HANDICAP = 0.75  # of an even share
_MOST_OPTIONS = 60  # a kind with more, such as every move on a board, will always have some unused
_OFTEN_OFFERED = 10  # of the replayed games
_MOST_BARRED = 12
_RARE = 0.1  # of the use that a middling card gets
_WAYS_OUT = {"pass", "skip", "decline", "cancel", "undo", "패스", "넘기기", "취소"}  # needed, even if never taken


def actions(evidence: Evidence) -> Iterator[Finding]:
    offered = {kind: offer.game for offer in reversed(evidence.offers) for kind in offer.kinds}
    uses = evidence.decisions.select("game", subject="action_kind")
    kinds = [action.name for action in evidence.game.description.actions]
    for found, example in _usage(evidence, "action_used", uses, kinds):
        advice = _("make it worth taking, or drop it") if found.subject in offered else _("check when it becomes legal")
        worry: Worry = Never(advice, 0.5)
        if found.value and found.subject in offered and _is_often_offered(evidence, found.subject):
            worry = Worry(advice, 0.5, low=_HARDLY_EVER, needs_good_play=True, is_about_disuse=True)
        example = offered.get(found.subject) if example is None else example
        is_a_way_out = found.subject in offered and found.subject in _WAYS_OUT
        yield _taken(_("The action “{name}”", name=found.subject), found, None if is_a_way_out else worry, example)


def _is_often_offered(evidence: Evidence, kind: str) -> bool:
    games = {offer.game for offer in evidence.offers if kind in offer.kinds}
    return 2 * len(games) > len({offer.game for offer in evidence.offers})


def events(evidence: Evidence) -> Iterator[Finding]:
    uses = evidence.frames.events.lazy().select("game", subject="event")
    names = list(dict.fromkeys(event.name for event in evidence.game.description.events))
    for found, example in _usage(evidence, "event_seen", uses, names):
        # Among rivals, the expert who routs bad bots can say whether better play would set it off.
        needs_good_play = evidence.together or not (evidence.panel.rout and evidence.panel.expert)
        worry = Never(_("check what sets it off, or drop its rule"), 0.3, needs_good_play=needs_good_play)
        # What careless players do meet is a rule that works, by keeping good ones away from it.
        is_avoided = not found.value and not evidence.first and _befalls_beginners(evidence, found.subject)
        sentence = _("The event “{name}” happens in {figure} of games.", name=found.subject, figure=FIGURE)
        never = _("The event “{name}” never happened in {games}.", name=found.subject, games=FIGURE)
        yield Finding(_TOPIC, found, sentence, None if is_avoided else worry, example, never=never)


def _befalls_beginners(evidence: Evidence, event: str) -> bool:
    return event in distinct(evidence.beginners.frames.events, pl.col("event").cast(pl.String))


def cards(evidence: Evidence) -> Iterator[Finding]:
    """The least used cards. A card counts as used when a chosen action names it, other than a discard.

    Where actions do not name the cards, events stand in. Where those do not either, nothing can be said.
    """
    description, groups = evidence.game.description, defaultdict[type, list[Card]](list)
    for card in description.cards:
        if type(card.value) not in (int, float):  # numbers are no names
            groups[type(card.row or card.value)].append(card)
    found = (finding for group in groups.values() for finding in _cards(evidence, group))
    yield from {finding.key: finding for finding in found}.values()


def _cards(evidence: Evidence, group: Sequence[Card]) -> Iterator[Finding]:
    description, names = evidence.game.description, sorted({card.name for card in group})
    kept = [action for action in description.actions if not _discards(action.name)]
    for column, schemas in (("action_kind", kept), ("event", description.events)):
        if not (mentions := [rows for schema in schemas for rows in _mentions(evidence, column, schema, group)]):
            continue
        usage = _usage(evidence, "card_used", pl.concat(mentions), names)
        dealt, used = {card.name for card in group if card.count}, {it.subject for it, _ in usage if it.value}
        if 2 * len(used & dealt) > len(used):  # then the parameters have left the other cards out of the game
            usage = [use for use in usage if use[0].subject in used | dealt]
        if 2 * len(used) < len(usage) or not used:
            continue
        usage.sort(key=lambda use: use[0].value or 0)
        rare = _RARE * (usage[len(usage) // 2][0].value or 0)
        for place, (found, example) in enumerate(usage):
            if place == 0 or (found.value or 0) <= rare or found.key in evidence.suspects:
                name = found.subject
                sentence = _("The card “{name}” is used in {figure} of games.", name=name, figure=FIGURE)
                if example is not None and not place:
                    sentence = _(
                        "The card “{name}”, the rarest of its kind, is used in {figure} of games.",
                        name=name,
                        figure=FIGURE,
                    )
                never = _("The card “{name}” was never used in {games}.", name=name, games=FIGURE)
                worry = Never(_("make it playable, make it better, or take it out"), 0.55)
                yield Finding(_TOPIC, found, sentence, worry, example, never=never)
        return


def options(evidence: Evidence) -> Iterator[Finding]:
    """Particular actions, such as "bid 7", that are often on offer and never taken though their kind is."""
    by_kind: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for offer in evidence.offers:
        for text, kind in offer.options.items():
            by_kind[kind][text].add(offer.game)
    kinds_taken = set(distinct(evidence.decisions, pl.col("action_kind").cast(pl.String)))
    texts = {
        text: min(games)
        for kind, offered in by_kind.items()
        if kind in kinds_taken and len(offered) <= _MOST_OPTIONS and not _discards(kind)
        for text, games in offered.items()
        if len(games) >= _OFTEN_OFFERED
    }
    uses = evidence.decisions.select("game", subject="action")
    for found, example in _usage(evidence, "option_used", uses, sorted(texts)):
        if example is None:  # no fault in itself: the ends of a scale are meant to be poor choices
            name = _("The option “{name}”", name=found.subject)
            never = _("{name} was often on offer but never taken in {games}.", name=name, games=FIGURE)
            yield replace(_taken(name, found, None, texts[found.subject]), never=never)
        elif evidence.first:
            yield Finding(_TOPIC, found, "")


def barred(evidence: Evidence) -> Iterator[Finding]:
    """The price of each kind of action: one player avoids it. One that is always taken and much missed dominates."""
    open_offers = [offer for offer in evidence.offers if len(offer.kinds) > 1]
    chances = Counter(kind for offer in open_offers for kind in offer.kinds)
    taken = Counter(offer.options[offer.chosen] for offer in open_offers)
    used = set(distinct(evidence.decisions, pl.col("action_kind")))
    kinds = evidence.suspected("barred") or sorted(used & set(chances), key=lambda it: (-taken[it], it))[:_MOST_BARRED]
    words, is_table = evidence.game.words, evidence.together and evidence.game.seats > 1
    for kind in kinds:
        player, seconds = evidence.quick, _BARRING / max(len(kinds), 4)
        if kind in player.prefer:
            continue
        duel = evidence.arena.duel(player.replace(avoid=(*player.avoid, str(kind))), player, seconds)
        least = duel.even * _HANDICAP if duel.result.share else duel.even - duel.room * (1 - _HANDICAP)
        if duel.loses(among=len(kinds)):
            meaning = _("The action matters.")
        elif duel.gains(among=len(kinds)):
            meaning = _("It does better without: the action is a trap, at least for these bots.")
        elif duel.gain.surely_outside(high=least - duel.even):
            meaning = _("It loses little, if anything.")
        else:
            meaning = _("These games cannot tell whether it matters.")
        offers, rate = [offer for offer in open_offers if kind in offer.kinds], taken[kind] / max(chances[kind], 1)
        rivals = {text: other for it in offers for text, other in it.options.items() if other != kind}
        # Where the only other choice is to pass, the real one lies among the options of the kind itself.
        is_a_menu = len(rivals) == 1 and len({text for offer in offers for text in offer.options}) > 2
        others = series(quoted(words(other)) for other in sorted(set(rivals.values())))
        action = words.key(kind)
        who = (
            _("a table that avoids “{action}”", action=action)
            if is_table
            else _("a player who avoids “{action}”", action=action)
        )
        sentence, worry = pgettext("avoiding", "{who} {outcome}.", who=who, outcome=duel.told(FIGURE)), None
        if rate >= _DOMINANT and not is_a_menu:
            sentence = _(
                "“{action}” is chosen {rate} of the time, and {sentence}",
                action=action,
                rate=figure(rate, share=True),
                sentence=sentence,
            )
            worry = Worry(_("make {others} a real alternative", others=others), 0.65, low=least)
        found, more = replace(duel.result, metric="barred", subject=action), joined([meaning, duel.caveat])
        yield Finding(_TOPIC, found, capitalised(sentence), worry, offers[0].game, str(player), more=more)


def _discards(kind: str) -> bool:
    return any(word in kind for word in ("discard", "버리", "버림"))


def _taken(name: str, found: Estimate, worry: Worry | None, example: int | None) -> Finding:
    sentence = _("{name} is taken in {figure} of games.", name=name, figure=FIGURE)
    return Finding(
        _TOPIC, found, sentence, worry, example, never=_("{name} was never taken in {games}.", name=name, games=FIGURE)
    )


def _usage(
    evidence: Evidence, metric: str, uses: pl.LazyFrame, subjects: Sequence[str]
) -> list[tuple[Estimate, int | None]]:
    """For each subject, the share of games that have a row for it, and the first of those games."""
    tally = uses.group_by(pl.col("subject").cast(pl.String)).agg(
        games=pl.col("game").n_unique(), first=pl.col("game").min()
    )
    seen = {subject: (games, first) for subject, games, first in tally.collect().iter_rows()}
    counts = [(evidence.game.words.key(subject), *seen.get(subject, (0, None))) for subject in subjects]
    return [(estimate_share(metric, subject, games, evidence.frames.count), first) for subject, games, first in counts]


def _mentions(evidence: Evidence, column: str, schema: Schema, group: Sequence[Card]) -> Iterator[pl.LazyFrame]:
    """Rows of game and subject, for each field that holds one of these cards, or a text that may be its name."""
    types = {str, *(type(each) for card in group for each in (card.value, card.row) if each is not None)}
    rows = evidence.frames.events.lazy().filter(pl.col(column) == schema.name)
    for field, name in columns_of(evidence.game.variant.blueprint, schema.type).items():
        if any(annotation_of(member) in types for member in members_of(schema.kind.named[field])):
            yield rows.select("game", subject=pl.col(name).cast(pl.String))
