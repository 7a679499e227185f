from enum import Enum

import polars as pl
import pytest

import workbench as wb
from tests.sample_games import Auction, Card, Discard, Drew, Good, Market, Meadow, Take
from workbench.rules import Action, Array, Cell, Event, Record, Rules, Seat, SeenBy, Zone, array, hand, per_seat, zone


def named(match):
    options = match.observe(match.player).options
    return {str(option): [(it.component and it.component.path, it.value) for it in option.names] for option in options}


def test_components_have_a_type_an_owner_a_visibility_and_a_form():
    parts = wb.load(Market).description.components
    held = parts["traders[2].hand"]
    assert (held.form, held.type, held.owner, held.seen_by, held.size) == ("zone", Card, 2, SeenBy.OWNER, (8,))
    assert (parts["player"].type, parts["deck"].owner, parts["taken"].under_way) == (Seat, None, True)
    assert "traders[3].hand" not in parts
    board = wb.load(Meadow, size=6).description.components["ground"]
    assert (board.form, board.size) == ("grid", (6, 6))


def test_actions_and_events_have_schemas():
    description = wb.load(Market).description
    assert {action.name: action.fields for action in description.actions} == {
        "discard": {"card": Card},
        "draw": {},
        "pass": {},
        "sell": {"good": Good},
        "take": {"card": Card},
    }
    assert [(event.name, event.is_secret) for event in description.events] == [("drew", True), ("sold", False)]
    assert "traders.hand" in description._repr_html_()


def test_the_cards_are_those_of_setup_and_the_rest_of_their_sheet():
    cards = wb.load(Market, worths=(1, 1, 2, 5)).description.cards
    assert [(card.name, card.count) for card in cards[:4]] == [("tea 1", 2), ("tea 2", 1), ("tea 5", 1), ("silk 1", 2)]
    game = wb.load("deck-builder")
    rows = game.params["cards"].select("name", pl.col("start") * 2, "cost").rows()
    assert [(card.name, card.count, card.row.cost) for card in game.description.cards] == rows


def test_an_observation_is_typed_and_hides_what_the_seat_cannot_see():
    match = wb.load(Market).new(seed=1)
    seen = match.observe(1)
    assert [str(card) for card in seen.state.traders[1].hand] == match.view(1)["traders"][1]["hand"]
    assert seen.state.traders[0].hand == (None, None) and set(seen.state.deck) == {None}
    assert isinstance(seen.state.stall[0].good, Good) and seen.options == ()
    match.apply("draw")
    assert seen.state.traders[0].hand == (None, None) and seen.log == ()
    assert wb.load(Meadow).new().observe(0).state.pawns[1].cell == Cell(4, 4)
    with pytest.raises(wb.WorkbenchError, match="seat cannot be 3"):
        match.observe(3)


def test_a_seat_is_told_only_its_part_of_a_secret():
    match = wb.load(Market, hand_limit=2).new(seed=1)
    top = match.observe(None).state.deck[-1]
    for action in ("draw", "pass", Discard(top)):
        match.apply(action)
    assert [seen.record for seen in match.observe(0).log][1::2] == [Drew(0, top), Discard(top)]
    told = [(seen.text, seen.kind, seen.fields, seen.record) for seen in match.observe(1).log][1::2]
    assert told == [("seat 0 draws a card", "", {"player": 0}, None), ("discard a card", "", {}, None)]
    sealed = wb.load(Auction).new(seed=1)
    sealed.apply("bid 3")
    assert [(seen.fields, seen.record) for seen in sealed.observe(1).log] == [({}, None)]


def test_an_events_field_that_its_text_leaves_out_stays_out():
    class Buried(Event, text="{count} buried"):
        count: int
        worth: int

    class Digging(Rules):
        async def turn(self):
            self.log(Buried(2, 9))
            await self.choose(0, Play(0))

    match = wb.load(Digging).new()
    assert [(seen.fields, seen.record) for seen in match.observe(0).events] == [({"count": 2}, None)]
    assert match.observe(None).events[0].record == Buried(2, 9)


def test_an_options_id_rests_on_its_values_alone(monkeypatch):
    match = wb.load(Market).new(seed=1)
    ids = [option.id for option in match.observe(0).options]
    monkeypatch.setattr(Take, "_text", "{card} 가져오기")
    assert len(set(ids)) == 3 and [option.id for option in match.observe(0).options] == ids


class Gem(Enum):
    RUBY = "ruby"
    OPAL = "opal"


class Named(Record, text="{name}"):
    name: str


class Play(Action):
    card: int


@pytest.mark.parametrize("cards", [(3, 4), ("ruby", "opal"), tuple(Gem), (Named("ruby"), Named("opal"))], ids=repr)
def test_an_action_names_the_zone_that_its_card_was_taken_from(cards):
    Held = type(cards[0])

    class Use(Action):
        card: Held

    class Buy(Action):
        card: Held

    class Grab(Action):
        card: Held

    class Shop(Rules):
        hands: Array[Zone[Held]] = per_seat(hand(9))
        market: Zone[Held] = zone(9)
        used: Zone[Held] = zone(9)

        async def turn(self):
            mine = self.hands[0]
            mine.extend(cards)
            self.market.extend(cards)
            mine.give((await self.choose(0, [Use(card) for card in mine])).card, self.used)
            mine.extend(cards)
            coins = sum(1 for _ in mine)
            self.used.append((await self.choose(0, [Buy(card) for card in cards if coins])).card)
            self.market.give((await self.choose(0, [Grab(card) for card in self.market if card in mine])).card, mine)

    match = wb.load(Shop).new()
    for zones in (["hands[0]"], [], ["market"]):
        assert list(named(match).values()) == [[(path, card) for path in zones] for card in cards]
        match.apply(match.actions()[0])


def test_an_action_names_cells_seats_and_the_card_that_one_of_its_fields_is_from():
    class Ask(Action):
        name: str
        whom: Seat

    class Asking(Rules):
        row: Array[Named] = array(1, Named("owl"))

        async def turn(self):
            await self.choose(0, [Ask(card.name, 1) for card in self.row])

    assert named(wb.load(Asking).new()) == {"ask owl 1": [("row", Named("owl")), (None, 1)]}
    places = named(wb.load(Meadow).new())["go a1-b2"]
    assert [cell for path, cell in places if path == "ground"] == [Cell(0, 0), Cell(1, 1)]


@pytest.mark.parametrize("compiled", [False, True])
def test_an_actions_fields_are_columns_of_the_events(compiled):
    run = wb.simulate(wb.load(Market), 5, "random", seed=0, compiled=compiled)
    taken = run.events.filter(action_kind="take")
    assert taken.height and taken["action"].to_list() == [f"take {card}" for card in taken["card"]]
    assert run.replay(0).events.equals(run.events.filter(game=0))


@pytest.mark.parametrize("compiled", [False, True])
def test_columns_that_share_memory_keep_their_own_values_and_gaps(compiled):
    class First(Event):
        a: int
        b: int | None
        c: str
        d: float

    class Second(Event):
        b: int
        e: int
        f: str
        g: bool
        h: float | None

    class Logging(Rules):
        async def turn(self):
            self.log(First(1, None, "one", 0.5))
            self.log(Second(2, 3, "two", False, None))
            self.log(First(0, 4, "", 0.0))
            self.log(Second(5, 6, "three", True, 1.5))
            self.end()

    events = wb.simulate(wb.load(Logging), 1, "random", compiled=compiled).events
    assert events.select(*"abcdefgh").rows() == [
        (1, None, "one", 0.5, None, None, None, None),
        (None, 2, None, None, 3, "two", False, None),
        (0, 4, "", 0.0, None, None, None, None),
        (None, 5, None, None, 6, "three", True, 1.5),
    ]
    assert events.select(pl.sum("a", "e", "d", "h"), pl.col("action").count()).row(0) == (1, 9, 0.5, 1.5, 0)


def test_an_actions_field_gives_way_to_a_column_of_another_meaning_or_type():
    class Odd(Action):
        player: int
        card: int
        kind: str
        bold: bool

    class Shown(Event):
        card: str

    class Clashing(Rules):
        async def turn(self):
            await self.choose(0, Odd(1, 7, "loud", True))
            self.log(Shown("seven"))
            self.end()

    match = wb.load(Clashing).new()
    match.apply(match.actions()[0])
    columns = ("player", "action_player", "card", "action_card", "action_kind", "kind", "bold")
    assert match.events.select(columns).rows() == [
        (0, 1, None, 7, "odd", "loud", True),
        (0, None, "seven", None, None, None, None),
    ]
