"""The value of one number that brings a flagged card into line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from workbench.analysis.appraisal.things import CARDS, Catalogue, numbers_on
from workbench.analysis.appraisal.worth import RARELY, Appraiser, Standing, Valuation
from workbench.analysis.appraisal.worth_wording import sentence_on, standing_of
from workbench.analysis.effort import Effort
from workbench.analysis.naming import INTERVALS, sentence
from workbench.analysis.result import Result
from workbench.analysis.settings import variant
from workbench.analysis.teaching import RETAUGHT, SPARRING, lesson_effort
from workbench.errors import WorkbenchError, brief, suggest
from workbench.estimates.display import Chart
from workbench.estimates.measures import to_frame
from workbench.estimates.wording import figure
from workbench.messages import _, joined, ngettext
from workbench.play.game import Game
from workbench.players.bot import LEARNED
from workbench.players.lessons import LEAST_EFFORT
from workbench.rules.tables import Table

_SECONDS_A_VALUE, _GAMES_A_VALUE = 12, 600
_PEERS, _DOUBLINGS, _CONFIRMATIONS = 12, 7, 3
_IN_USE = 3 * RARELY


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Repricing(Result):
    """`frame` has the card's worth at each `value` tried, with `taken` and its `stage`."""

    game: Game | None
    """The proposal, or None if no value was confirmed."""
    value: float | None
    _tried: dict[float, Valuation]
    _by: str

    @property
    def met(self) -> bool:
        return self.game is not None

    def charts(self) -> list[Chart]:
        from workbench.estimates.marks import interval_chart

        labelled = [(joined([self._by, f"{value:g}"]), found) for value, found in sorted(self._tried.items())]
        worths = [replace(found.worth, subject=label) for label, found in labelled]
        taken = [replace(found.demand.taken, subject=label) for label, found in labelled]
        return [
            interval_chart({"": worths}, _("Worth"), _("With it, less without."), signed=True),
            interval_chart({"": taken}, _("Taken"), _("Share of the turns that offer it.")),
        ]


@dataclass(frozen=True)
class _Dial:
    """Its places are whole steps from the value as it stands."""

    name: str
    now: float
    step: float
    turned: Callable[[float], Game | str]

    def at(self, place: int) -> float:
        return round(self.now + place * self.step, 9)


def reprice(appraiser: Appraiser, everything: Sequence[Valuation], card: Valuation, by: str | None) -> Repricing:
    if not card.flagged:
        raise WorkbenchError(
            _(
                "“{name}” is {card}, so it needs no other value. wb.sweep tries any.",
                name=card.thing.name,
                card=standing_of(card),
            )
        )
    dial, game = _dial(appraiser, card, by), appraiser.effort.game
    peers = [each.thing for each in everything if each.thing.group == card.thing.group and each is not card]
    search = _Search(appraiser, card, dial, {card.thing.name, *(it.name for it in peers[:: 1 + len(peers) // _PEERS])})
    confirmed, last = {}, None
    with appraiser.effort.trials.showing(_("Repricing"), _DOUBLINGS + 4):
        if (place := search.nearest()) is not None:
            for nudged in range(abs(place), abs(place) + _CONFIRMATIONS):
                last = nudged if place > 0 else -nudged
                if (found := search.valuation(last, is_final=True)) is None:
                    break
                confirmed[last] = found
                if found.standing is not card.standing:
                    break
    result = confirmed.get(last) if last is not None else None
    is_met = result is not None and result.standing is Standing.IN_LINE
    value = dial.at(last) if is_met and last is not None else None
    tried = {place: found for place, found in {0: card, **search.tried}.items() if found}
    rows = [(place, found, "search") for place, found in sorted(tried.items())]
    rows += [(place, found, "fresh seeds") for place, found in confirmed.items()]
    answers = [
        _(
            "No value of {name} was found that brings “{other_name}” into line. Try another number, with by=.",
            name=dial.name,
            other_name=card.thing.name,
        )
    ]
    if value is not None:
        answers = [
            _(
                "Change {name} from {now} to {value} to bring “{other_name}” into line.",
                name=dial.name,
                now=figure(dial.now),
                value=figure(value),
                other_name=card.thing.name,
            )
        ]
    answers.append(_("As it stands: {card}", card=sentence_on(card)))
    if result and last is not None:
        answers.append(_("At {last}, on fresh seeds: {result}", last=figure(dial.at(last)), result=sentence_on(result)))
    tried_by = ngettext(
        "{count:,} value tried by {bot} bots",
        "{count:,} values tried by {bot} bots",
        len(search.tried),
        bot=str(appraiser.bot),
    )
    if appraiser.bot.kind == LEARNED:
        tried_by = _("{tried}, which adapted to each", tried=tried_by)
    proposal = None if value is None else dial.turned(value)
    return Repricing(
        title=_("{game}: repricing “{card}”", game=game.name, card=card.thing.name),
        method=joined([sentence(tried_by), INTERVALS]),
        answers=answers,
        frame=to_frame(found.worth for _, found, _ in rows).with_columns(
            value=pl.Series([dial.at(place) for place, _, _ in rows], dtype=pl.Float64),
            taken=pl.Series([found.demand.taken.value for _, found, _ in rows], dtype=pl.Float64),
            stage=pl.Series([stage for _, _, stage in rows]),
        ),
        games=[game],
        seed=appraiser.effort.trials.seed,
        recipe=None,
        game=proposal if isinstance(proposal, Game) else None,
        value=value,
        _tried={dial.at(place): found for place, found in (tried | confirmed).items()},
        _by=dial.name,
    )


@dataclass(frozen=True)
class _Search:
    appraiser: Appraiser
    card: Valuation
    dial: _Dial
    names: set[str]  # of the card and some of its like, which say what is usual
    tried: dict[int, Valuation | None] = field(default_factory=dict)

    def nearest(self) -> int | None:
        """Steps double until the fault is gone, and are then halved. Only a cost is known to work one way."""
        is_strong = self.card.standing is Standing.MUST_HAVE
        ways = [1 if is_strong else -1] if self.dial.name == self.appraiser.catalogue.cost else [1, -1]
        faulty = dict.fromkeys(ways, 0)
        for doubling in range(_DOUBLINGS):
            for way in list(faulty):
                far = way << doubling
                while far != faulty[way] and isinstance(self.dial.turned(self.dial.at(far)), str):
                    far -= way
                if far == faulty[way]:
                    del faulty[way]
                elif self._is_faulty(far):
                    faulty[way] = far
                else:
                    return self._between(faulty[way], far)
        return None

    def valuation(self, place: int, is_final: bool = False) -> Valuation | None:
        """None if the rules refuse that value, or the card is then never on offer."""
        game, first = self.dial.turned(self.dial.at(place)), self.appraiser
        if isinstance(game, str):
            return None
        player, trials, scale = first.bot, first.effort.trials, RETAUGHT if is_final else 1
        if player.kind == LEARNED:
            lesson = max(scale * SPARRING * lesson_effort(player), LEAST_EFFORT)
            player = replace(player, adapts=lesson).taught(game.variant, trials.supervision)
        catalogue, forks = (
            Catalogue(game.description, first.catalogue.cost),
            min(first.most_forks, _GAMES_A_VALUE * scale),
        )
        stage = first.stage + 2 * scale
        appraiser = Appraiser(
            Effort(game, trials), player, catalogue, _SECONDS_A_VALUE * scale, forks, first.kinds, stage
        )
        wanted = [each for each in appraiser.demands if each.thing.name in self.names]
        found = appraiser.value(wanted, confirmed=int(is_final))
        return next((each for each in found if each.thing.name == self.card.thing.name), None)

    def _between(self, faulty: int, sound: int) -> int:
        while abs(sound - faulty) > 1:
            middle = (sound + faulty) // 2
            faulty, sound = (middle, sound) if self._is_faulty(middle) else (faulty, middle)
        return sound

    def _is_faulty(self, place: int) -> bool:
        found = self.tried[place] = self.valuation(place)
        self.appraiser.effort.trials.advance()
        if self.card.standing is Standing.MUST_HAVE:
            return found is not None and found.looks_too_strong
        return found is None or (found.demand.ever.value or 0) < _IN_USE


def _dial(appraiser: Appraiser, valuation: Valuation, by: str | None) -> _Dial:
    game, catalogue = appraiser.effort.game, appraiser.catalogue
    card = catalogue.cards[valuation.thing.name] if valuation.thing.group == CARDS else None
    dials = {
        name: _stepping(game.words.key(name), value, lambda new, name=name: variant(game, {name: new}))  # type: ignore[misc]
        for name, value in game.params.items()
        if type(value) in (int, float) and name != "players"
    }
    for name, sheet in game.parameters.items():
        if card and isinstance(sheet, Table) and card.row in (rows := getattr(game.variant.params, name)):
            for column, value in numbers_on(card).items():
                if column in game.params[name].columns:
                    dials[column] = _stepping(
                        game.words.key(column), value, _cell_setter(game, name, rows.index(card.row), column)
                    )
    wanted = by or catalogue.cost
    if wanted not in dials:
        problem = (
            _("{by} is no number that can be changed.", by=brief(by))
            if by
            else _("Say which number to change, with by=.")
        )
        advice = suggest(by or "", dials) if dials else _("Make its cost a parameter, or a column of a sheet.")
        raise WorkbenchError(f"{problem} {advice}")
    return dials[wanted]


def _stepping(name: str, value: float, turned: Callable[[float], Game | str]) -> _Dial:
    step = max(1, abs(value) // 20) if isinstance(value, int) else float(f"{abs(value) / 10 or 0.1:.1g}")
    return _Dial(name, value, step, turned)


def _cell_setter(game: Game, sheet: str, row: int, column: str) -> Callable[[float], Game | str]:
    def turned(value: float) -> Game | str:
        cell = pl.when(pl.int_range(pl.len()) == row).then(value).otherwise(pl.col(column))
        return variant(game, {sheet: game.params[sheet].with_columns(cell.alias(column))})

    return turned
