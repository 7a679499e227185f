"""Dead and dominant rules: what is never used, and what a player cannot do without."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import polars as pl

from workbench.analysis.evidence import Evidence
from workbench.analysis.findings import FIGURE, Finding, Never, Worry
from workbench.analysis.naming import joined
from workbench.engine.components import annotation_of, members_of
from workbench.engine.description import Card, Schema
from workbench.estimates.frames import distinct
from workbench.estimates.measures import Estimate, estimate_share
from workbench.estimates.wording import counted, figure
from workbench.play.traces import columns_of

_TOPIC = "rules"
_DOMINANT = 0.98  # of the decisions that offer another kind of action too
_HANDICAP = 0.75  # of an even share
_MOST_OPTIONS = 60  # a kind with more, such as every move on a board, will always have some unused
_OFTEN_OFFERED = 10  # of the replayed games
_MOST_BARRED = 12
_RARE = 0.1  # of the use that a middling card gets


def actions(evidence: Evidence) -> Iterator[Finding]:
    offered = {kind for offer in evidence.offers for kind in offer.options.values()}
    uses = evidence.decisions.select("game", subject="action_kind")
    for found, example in _usage(
        evidence, "action_used", uses, [action.name for action in evidence.game.description.actions]
    ):
        name = f"The action “{found.subject}”"
        advice = "It is on offer, so make it worth taking, or drop it."
        if found.subject not in offered:
            advice = "It was not on offer in the games replayed: check when it becomes legal."
        yield Finding(_TOPIC, found, _used(name, "is taken", "was never taken", found), Never(advice, 0.5), example)


def events(evidence: Evidence) -> Iterator[Finding]:
    uses = evidence.frames.events.lazy().select("game", subject="event")
    for found, example in _usage(
        evidence, "event_seen", uses, list(dict.fromkeys(event.name for event in evidence.game.description.events))
    ):
        sentence = _used(f"The event “{found.subject}”", "happens", "never happened", found)
        worry = Never("Its rule is dead, very rare, or switched off by a parameter.", 0.3)
        yield Finding(_TOPIC, found, sentence, worry, example)


def cards(evidence: Evidence, wanted: Collection[str] = ()) -> Iterator[Finding]:
    """The least used cards. A card counts as used when a chosen action names it, other than a discard.

    Where actions do not name the cards, events stand in. Where those do not either, nothing can be said.
    """
    description, groups = evidence.game.description, defaultdict[type, list[Card]](list)
    for card in description.cards:
        if type(card.value) not in (int, float):  # numbers are no names
            groups[type(card.row or card.value)].append(card)
    found = (finding for group in groups.values() for finding in _cards(evidence, group, wanted))
    yield from {finding.key: finding for finding in found}.values()


def _cards(evidence: Evidence, group: Sequence[Card], wanted: Collection[str]) -> Iterator[Finding]:
    description, names = evidence.game.description, sorted({card.name for card in group})
    kept = [action for action in description.actions if "discard" not in action.name]
    for column, schemas in (("action_kind", kept), ("event", description.events)):
        if not (mentions := [rows for schema in schemas for rows in _mentions(evidence, column, schema, group)]):
            continue
        usage = _usage(evidence, "card_used", pl.concat(mentions), names)
        if 2 * sum(example is not None for _, example in usage) < len(usage):
            continue
        usage.sort(key=lambda use: use[0].value or 0)
        rare = _RARE * (usage[len(usage) // 2][0].value or 0)
        for place, (found, example) in enumerate(usage):
            if place == 0 or (found.value or 0) <= rare or found.subject in wanted:
                name = f"The card “{found.subject}”" + ("" if example is None or place else ", the rarest of its kind,")
                worry = Never("Make it playable, make it better, or take it out.", 0.55)
                yield Finding(_TOPIC, found, _used(name, "is used", "was never used", found), worry, example)
        return


def options(evidence: Evidence, wanted: Collection[str] = ()) -> Iterator[Finding]:
    """Particular actions, such as "bid 7", that are often on offer and never taken though their kind is."""
    by_kind: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for offer in evidence.offers:
        for text, kind in offer.options.items():
            by_kind[kind][text].add(offer.game)
    kinds_taken = set(distinct(evidence.decisions, pl.col("action_kind").cast(pl.String)))
    texts = [
        text
        for kind, offered in by_kind.items()
        if kind in kinds_taken and len(offered) <= _MOST_OPTIONS and "discard" not in kind
        for text, games in offered.items()
        if len(games) >= _OFTEN_OFFERED
    ]
    uses = evidence.decisions.select("game", subject="action")
    for found, example in _usage(evidence, "option_used", uses, sorted({*texts, *wanted})):
        if example is None or found.subject in wanted:
            sentence = _used(f"The option “{found.subject}”", "is taken", "was often on offer but never taken", found)
            yield Finding(_TOPIC, found, sentence, Never("Something else always looks better.", 0.25), example)


def barred(evidence: Evidence, wanted: Collection[str] = ()) -> Iterator[Finding]:
    """For each kind of action that is ever taken, and is offered beside another kind, what it costs to do without."""
    open_offers = [offer for offer in evidence.offers if len(set(offer.options.values())) > 1]
    chances = Counter(kind for offer in open_offers for kind in set(offer.options.values()))
    taken = Counter(offer.options[offer.chosen] for offer in open_offers)
    used = set(distinct(evidence.decisions, pl.col("action_kind")))
    kinds = wanted or sorted(used & set(chances), key=lambda kind: (-taken[kind], kind))[:_MOST_BARRED]
    who = "A table that" if evidence.together and evidence.game.seats > 1 else "A player who"
    for kind in kinds:
        duel = evidence.barred(kind, among=len(kinds))
        assert duel.paired is not None
        rate = taken[kind] / max(chances[kind], 1)
        if duel.loses(among=len(kinds)):
            meaning = "The action matters."
        elif duel.gains(among=len(kinds)):
            meaning = "It does better without: the action is a trap, at least for these bots."
        elif duel.gains(more_than=duel.even * (_HANDICAP - 1)):
            meaning = "It loses little, if anything."
        else:
            meaning = "These games cannot tell whether it matters."
        rivals = {other for offer in open_offers if kind in offer.options.values() for other in offer.options.values()}
        advice = (
            f"In the games replayed it is chosen {figure(rate, share=True)} of the time over "
            f"{joined([f'“{other}”' for other in sorted(rivals - {kind})])}: make that choice a real one."
        )
        yield Finding(
            _TOPIC,
            replace(duel.won, metric="barred", subject=kind),
            f"{who} avoids “{kind}” wins {FIGURE} of games, against {figure(duel.paired.before.value, share=True)} "
            f"in the same games otherwise. {meaning}{duel.caveat}",
            Worry(advice, 0.65, low=duel.even * _HANDICAP) if rate >= _DOMINANT else None,
        )


def _used(name: str, does: str, never: str, found: Estimate) -> str:
    return (
        f"{name} {does} in {FIGURE} of games." if found.value else f"{name} {never} in {counted(found.games, 'game')}."
    )


def _usage(
    evidence: Evidence, metric: str, uses: pl.LazyFrame, subjects: Sequence[str]
) -> list[tuple[Estimate, int | None]]:
    """For each subject, the share of games that have a row for it, and the first of those games."""
    tally = uses.group_by(pl.col("subject").cast(pl.String)).agg(
        games=pl.col("game").n_unique(), first=pl.col("game").min()
    )
    seen = {subject: (games, first) for subject, games, first in tally.collect().iter_rows()}
    counts = [(subject, *seen.get(subject, (0, None))) for subject in subjects]
    return [(estimate_share(metric, subject, games, evidence.frames.count), first) for subject, games, first in counts]


def _mentions(evidence: Evidence, column: str, schema: Schema, group: Sequence[Card]) -> Iterator[pl.LazyFrame]:
    """Rows of game and subject, for each field that holds one of these cards, or a text that may be its name."""
    types = {str, *(type(each) for card in group for each in (card.value, card.row) if each is not None)}
    rows = evidence.frames.events.lazy().filter(pl.col(column) == schema.name)
    for field, name in columns_of(evidence.game.variant.blueprint, schema.type).items():
        if any(annotation_of(member) in types for member in members_of(schema.kind.named[field])):
            yield rows.select("game", subject=pl.col(name).cast(pl.String))
