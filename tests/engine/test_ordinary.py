"""Fields and assignments that a first draft has, at both speeds and everywhere that state goes."""

import itertools
import json
from collections import Counter, defaultdict
from enum import Enum

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from workbench.rules import Action, Array, Event, Record, Rules, Struct, Zone, array, hand, per_seat, pile, sheet, up_to

pytestmark = pytest.mark.filterwarnings("error::workbench.engine.compiler.InterpretedWarning")


class Good(Enum):
    WOOD = "wood"
    ORE = "ore"


class Ware(Record):
    name: str


class Keep(Action, text="keep {dice}"):
    dice: tuple[int, ...]


class Rolled(Event):
    dice: tuple[int, ...]


class Trader(Struct):
    goods: Counter[Good]
    kept: list[int]


class Bazaar(Rules):
    class Params:
        wares: tuple[Ware, ...] = sheet([{"name": "jam"}, {"name": "tea"}], key="name")

    traders: Array[Trader] = per_seat()
    prices: dict[Good, int] = {Good.WOOD: 1, Good.ORE: 3}  # noqa: RUF012
    faces: set[int]
    by_size: defaultdict[int, list[int]] = up_to(4, 40)
    bank: Array[int] = array(Good, 9)
    sold: Array[int] = array("wares")
    dice: Array[int] = array(3)
    turns: int

    async def turn(self):
        seat = self.turns % self.seats
        self.dice = [self.roll(6) for _ in self.dice]
        self.log(Rolled(tuple(self.dice)[: 1 + seat]))
        await self.keep(seat, sorted(self.dice))
        self.turns += 1
        if self.turns == 6:
            self.end(self.leaders(), reason=f"{len(self.faces)} faces")

    async def keep(self, seat, dice):
        kept = self.traders[seat].kept  # an alias that lives across the decisions
        sizes = range(len(dice) + 1)
        keep = await self.choose(seat, (Keep(some) for size in sizes for some in itertools.combinations(dice, size)))
        kept.extend(keep.dice)
        self.faces |= set(keep.dice)
        self.by_size[len(keep.dice)].append(sum(keep.dice))
        good = Good.ORE if sum(keep.dice) % 2 else Good.WOOD
        self.traders[seat].goods[good] += 1
        self.bank[good] -= 1
        self.sold[len(kept) % len(self.sold)] += 1
        if len(keep.dice) == 1 and len(dice) > 1:
            await self.keep(seat, dice[1:])

    def score(self, seat) -> int:
        trader = self.traders[seat]
        return sum(trader.kept) + sum(self.prices[good] * count for good, count in trader.goods.items())


@pytest.mark.parametrize("bots", ["random", "greedy", wb.bot("mcts", simulations=8)], ids=str)
def test_both_speeds_play_the_same_games(bots):
    fast, slow = (wb.simulate(wb.load(Bazaar), 2, bots, seed=0, events=True, compiled=each) for each in (True, False))
    assert fast.events.equals(slow.events) and fast.players.equals(slow.players) and fast.games.equals(slow.games)


def test_collections_are_in_views_positions_and_the_picture():
    game = wb.load(Bazaar)
    match = game.new(seed=1)
    dice = sorted(match.view(0)["dice"])
    match.apply(f"keep {dice[0]}, {dice[1]}, {dice[2]}")
    view, good = match.view(1), "ore" if sum(dice) % 2 else "wood"
    assert view["traders"][0] == {"goods": {good: 1}, "kept": dice}
    assert (view["faces"], view["by_size"]) == (sorted(set(dice)), {"3": [sum(dice)]})
    position = json.loads(json.dumps(match.position()))
    assert game.new(position=position).position()["traders"] == position["traders"]
    assert match.resample(0).view(1) == view
    assert game.description.components["prices"].type == dict[Good, int]
    assert "ore 3" in match.scene(0).description.lower()
    match.undo()
    assert match.view(0)["traders"][0] == {"goods": {}, "kept": []}


def test_they_pass_the_check_and_are_learned():
    assert wb.check(Bazaar, games=10).findings["text"].to_list() == []
    bot = wb.learn(wb.load(Bazaar), effort=0.003, progress=False)
    run = wb.simulate(wb.load(Bazaar), 100, [bot, "random"], seed=0, rotate=True)
    assert run.players.filter(bot="random")["win"].mean() < 0.25


def test_an_array_follows_its_sheet():
    game = wb.load(Bazaar, wares=[{"name": f"ware {number}"} for number in range(5)])
    assert game.new().view(0)["sold"] == [0] * 5
    with pytest.raises(wb.WorkbenchError, match=r"300 rows.*room for 256.*length="):
        game.replace(wares=[{"name": f"ware {number}"} for number in range(300)]).new()


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("line", "fields", "said"),
    [
        ("self.row = list(range(300))", "row: list[int]", r"over 256 items.*up_to\(1024\)"),
        ("self.rows = [[0]] * 2", "rows: list[list[int]]", r"kept in two places"),
    ],
)
def test_what_a_position_cannot_hold_is_refused(line, fields, said, compiled):
    game = game_from(
        f"await self.choose(0, Pick(1))\nif not self.x:\n    self.x = 1\n    {line}\n    return", f"x: int\n{fields}"
    )
    with pytest.raises(wb.WorkbenchError, match=said):
        wb.simulate(game, 2, "random", compiled=compiled)


class Go(Action):
    swaps: bool


class Draft(Rules):
    seats = 3
    deck: Zone[int] = pile(12)
    hands: Array[Zone[int]] = per_seat(hand(3))
    turns: int

    def setup(self):
        self.deck = range(12)
        self.shuffle(self.deck)
        for cards in self.hands:
            self.deck.deal(cards, 3)

    async def turn(self):
        if (await self.choose(0, Go(True), Go(False))).swaps:
            self.hands[0], self.hands[1] = self.hands[1], self.hands[0]
        else:
            self.hands = self.hands[1:] + self.hands[:1]
        self.turns += 1
        if self.turns == 3:
            self.end(self.leaders())

    def score(self, seat) -> int:
        return sum(self.hands[seat])


@pytest.mark.parametrize(("action", "now_held_by", "unknown"), [("go true", 1, 2), ("go false", 2, 1)])
def test_a_seat_remembers_the_hand_that_it_passed_and_no_more(action, now_held_by, unknown):
    match = wb.load(Draft).new(seed=1)
    mine, next_hand = match.position()["hands"][:2]
    match.apply(action)
    hands = match.view(0)["hands"]
    assert (hands[0], hands[now_held_by], hands[unknown]) == (next_hand, mine, [None] * 3)
    guesses = [match.resample(seed).position()["hands"] for seed in range(8)]
    assert all(guess[now_held_by] == mine for guess in guesses)
    assert len({tuple(guess[unknown]) for guess in guesses}) > 1


def test_hands_are_passed_alike_at_both_speeds():
    fast, slow = (wb.simulate(wb.load(Draft), 10, "greedy", seed=0, compiled=each) for each in (True, False))
    assert fast.players.equals(slow.players)
