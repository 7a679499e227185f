"""Shipped games with a flaw planted in them, and sound versions of the same games."""

from typing import NamedTuple

import polars as pl

import workbench as wb
from workbench.games.connect_four.rules import ConnectFour
from workbench.games.deck_builder import cards
from workbench.games.deck_builder.rules import DeckBuilder
from workbench.games.hex.rules import Hex
from workbench.games.lakeland.rules import Lakeland
from workbench.games.pig.rules import Pig
from workbench.rules import Action, Array, Event, param, per_seat


class Tithe(Action): ...


class Alms(Action): ...


class Eclipse(Event, text="the sun goes dark"): ...


class Flaws:
    toss: bool = param(True, doc="Whether a toss settles who starts")
    head_start: int = param(0, 0, 99, "Points for seat 0")
    tithe: int = param(0, 0, 99, "Points for a tithe, which is offered beside alms of 1 point")
    crown: int = param(0, 0, 99, "Points in each turn for a sole leader")


def begin(game):
    if game.params.toss:
        game.player = game.roll(game.seats) - 1


async def collect(game, points):
    if game.params.tithe:
        choice = await game.choose(game.player, Tithe(), Alms())
        points[game.player] += game.params.tithe if isinstance(choice, Tithe) else 1
    if game.params.crown and game.leaders() == [game.player]:
        points[game.player] += game.params.crown


class FlawedPig(Pig):
    class Params(Flaws, Pig.Params): ...

    def setup(self):
        begin(self)
        self.scores[0] = self.params.head_start

    async def turn(self):
        await collect(self, self.scores)
        await super().turn()


class FlawedLakeland(Lakeland):
    class Params(Flaws, Lakeland.Params): ...

    def setup(self):
        super().setup()
        begin(self)
        self.banked[0] = self.params.head_start

    async def turn(self):
        await collect(self, self.banked)
        await super().turn()


class FlawedDeckBuilder(DeckBuilder):
    class Params(Flaws, cards.Params): ...

    params: Params
    tokens: Array[int] = per_seat()

    async def setup(self):
        await super().setup()
        begin(self)
        self.tokens[0] = self.params.head_start

    async def turn(self):
        await collect(self, self.tokens)
        await super().turn()

    def score(self, seat):
        return super().score(seat) + self.tokens[seat]


class FlawedHex(Hex):
    class Params(Flaws, Hex.Params): ...

    def setup(self):
        begin(self)


class FlawedFour(ConnectFour):
    class Params(Flaws): ...

    def setup(self):
        begin(self)


def with_eclipses(game):
    class Eclipsed(game.variant.blueprint.rules):
        title = game.title

        async def turn(self):
            if self.roll(6) + self.roll(6) == 13:
                self.log(Eclipse())
            await super().turn()

    return wb.load(Eclipsed).replace(**game.params)


# With one plain action card, it is truly always right to play it, and there is nothing to trash.
IDLE = {("barred", "play"), *(("action_used", kind) for kind in ("end actions", "keep rest", "trash"))}


class Case(NamedTuple):
    kind: str
    name: str
    game: wb.Game
    findings: tuple = ()  # any of these, as (metric, subject), names the flaw


def with_card(game, name, **values):
    changes = {key: pl.when(name=name).then(pl.lit(it)).otherwise(key) for key, it in values.items()}
    return game.replace(cards=game.params["cards"].with_columns(**changes))


def bases():
    """The deck builder keeps the cards that its scripted players buy, and loses the rest."""
    pig, lakeland, decks, hexes, four = map(
        wb.load, (FlawedPig, FlawedLakeland, FlawedDeckBuilder, FlawedHex, FlawedFour)
    )
    kept = wb.load("deck-builder").params["cards"].filter((pl.col("kind") != "action") | (pl.col("name") == "Scribe"))
    return pig, lakeland, decks.replace(cards=kept), hexes.replace(size=5), four, wb.load("tir-na-nog")


def _cards(kind, metrics, game, changes):
    for name, values in changes:
        yield Case(
            kind, f"{game.title}: {name} {values}", with_card(game, name, **values), [(it, name) for it in metrics]
        )


def _rules(kind, findings, changes):
    for game, values in changes:
        yield Case(kind, f"{game.title} {values}", game.replace(**values), findings)


def flawed():
    pig, lakeland, decks, hexes, four, duel = bases()
    cheap = [("Guinea", {"cost": 2}), ("Scribe", {"cards": 8}), ("Shilling", {"coins": 5}), ("Grange", {"points": 15})]
    yield from _cards("An underpriced card", ["worth"], decks, cheap)
    cheap = [
        ("Wolfhound", {"attack": 7, "health": 7}),
        ("Spear Maiden", {"attack": 9, "health": 9}),
        ("Thrown Spear", {"text": "deal 9 to any target"}),
    ]
    yield from _cards("An underpriced card", ["worth"], duel, cheap)
    dead = [("Scribe", {"cards": 0}), ("Scribe", {"cost": 30}), ("Grange", {"points": 0})]
    yield from _cards("A dead card", ["ever_taken", "card_used"], decks, dead)
    dead = [("Hunt Captain", {"cost": 12}), ("Slinger", {"cost": 6, "text": "on deploy: deal 9 to your leader"})]
    yield from _cards("A dead card", ["ever_taken", "card_used"], duel, dead)
    edges = [
        *((game, {"head_start": points}) for game, points in ((pig, 10), (pig, 20), (lakeland, 4), (decks, 4))),
        (hexes, {"toss": False}),
        (hexes, {"toss": False, "size": 7}),
    ]
    yield from _rules("A seat's edge", [("win", "seat 0"), ("win", "seat 1")], edges)
    tithes = [(game, {"tithe": points}) for game, points in ((pig, 6), (pig, 10), (lakeland, 4), (decks, 3))]
    yield from _rules("A dominant line", [("barred", "tithe"), ("action_used", "alms")], tithes)
    crowns = [(game, {"crown": points}) for game, points in ((pig, 15), (pig, 25), (lakeland, 4), (decks, 3))]
    yield from _rules("A runaway leader", [("halfway_leader_wins", "game")], crowns)
    skies = [(with_eclipses(game), {}) for game in (pig, lakeland, decks, hexes, four)]
    yield from _rules("A pointless rule", [("event_seen", "eclipse")], skies)


def sound():
    """A toss makes the seats even, and the rest is as shipped or but a little changed."""
    pig, lakeland, decks, hexes, four, _ = bases()
    changes = [
        *((pig, {"goal": goal}) for goal in (40, 50, 60, 70, 80, 90, 100, 110, 125, 150, 175, 200)),
        *((hexes, {"size": size}) for size in (4, 5, 6, 7)),
        (four, {}),
        *((lakeland, values) for values in ({}, {"players": 3})),
        *((decks, {"players": count, "hand_size": size}) for count in (2, 3, 4) for size in (5, 6)),
    ]
    yield from _rules("Sound", (), changes)
    changes = [("Scribe", {"cost": 3}), ("Scribe", {"cost": 5}), ("Grange", {"points": 2}), ("Grange", {"points": 4})]
    yield from _cards("Sound", (), decks, [*changes, ("Shire", {"points": 5}), ("Shire", {"points": 7})])
