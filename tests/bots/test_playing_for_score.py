"""Tiny games in which the most points and the best chance to win lie behind different actions."""

import pytest

import workbench as wb
from tests.bots.puzzles import Pick, picks
from workbench.players import asking
from workbench.rules import Array, Rules, param, per_seat
from workbench.ui.table import advice

SEARCH = wb.bot("mcts", simulations=600)


class Wager(Rules):
    """The rival has 1. Pick 0 takes a sure 2, and wins. Pick 1 takes 12 on a roll in three: 4 on average."""

    class Params:
        unit: float = param(1.0, 0, 1e12)
        base: float = param(0.0, -1e12, 1e12)

    points: Array[int] = per_seat()

    def score(self, seat):
        return self.params.base + self.params.unit * self.points[seat]

    async def turn(self):
        self.points[1] = 1
        if await self.choose(0, picks(2)) == Pick(0):
            self.points[0] = 2
        elif self.roll(3) == 1:
            self.points[0] = 12
        self.end(self.leaders())


class WagerForScore(Wager):
    plays_for = "score"


class Gift(Rules):
    """Pick 0 scores 1 to 0. Pick 1 scores 3, but gives the rival 5. The game goes on for ten more turns."""

    scores: Array[int] = per_seat()
    turns: int

    async def turn(self):
        pick = await self.choose(0, picks(1 if self.turns else 2))
        if not self.turns:
            self.scores[0], self.scores[1] = (3, 5) if pick.number else (1, 0)
        self.turns += 1
        if self.turns == 11:
            self.end(self.leaders())


class GiftForScore(Gift):
    plays_for = "score"


class Trust(Rules):
    """Pick 0 scores 2 to 0. After pick 1, the rival chooses between 5 to 0.004 and 0 to 0.001, which alone wins."""

    plays_for = "score"
    scores: Array[float] = per_seat()

    async def turn(self):
        if await self.choose(0, picks(2)) == Pick(0):
            self.scores[0] = 2.0
        elif await self.choose(1, picks(2)) == Pick(1):
            self.scores[0], self.scores[1] = 5.0, 0.004
        else:
            self.scores[1] = 0.001
        self.end(self.leaders())


class Wages(Rules):
    """Each of 50 turns pays 10, and the first pays 3 more for pick 1."""

    plays_for = "score"
    seats = 1
    scores: Array[int] = per_seat()
    turns: int

    async def turn(self):
        pick = await self.choose(0, picks(3))
        self.scores[0] += 13 if pick.number == 1 and not self.turns else 10
        self.turns += 1
        if self.turns == 50:
            self.end(0)


class Bond(Rules):
    """Pick 0 ends the game with 4. Pick 1 pays 7 after 100 turns, which only `evaluate` foresees."""

    plays_for = "score"
    seats = 1
    scores: Array[int] = per_seat()
    turns: int

    def evaluate(self, seat):
        return 7 if self.turns else 1000

    async def turn(self):
        if await self.choose(0, picks(2)) == Pick(0) and not self.turns:
            self.scores[0] = 4
            self.end(0)
        self.turns += 1
        if self.turns == 100:
            self.scores[0] = 7
            self.end(0)


@pytest.fixture(params=["interpreted", "compiled"])
def compiled(request, monkeypatch):
    if request.param == "interpreted":
        monkeypatch.setattr(asking, "native_for", lambda variant: None)
    return request.param == "compiled"


@pytest.mark.parametrize("player", ["greedy", SEARCH], ids=str)
@pytest.mark.parametrize(
    ("rules", "possible"), [(Wager, {2}), (WagerForScore, {0, 12}), (Gift, {1}), (GiftForScore, {3}), (Bond, {7})]
)
def test_bots_play_for_what_the_rules_say(rules, possible, player, compiled):
    player = wb.bot("mcts", simulations=30) if rules is Bond and player is SEARCH else player
    run = wb.simulate(wb.load(rules), 2, player, seed=0, compiled=compiled)
    assert set(run.players.filter(seat=0)["score"]) <= possible


@pytest.mark.parametrize(("unit", "base"), [(1, 0), (1e-9, 0), (1e9, 0), (1, -1e9), (1, 1e12)])
def test_values_are_expected_scores_on_any_scale(unit, base, compiled):
    match = wb.load(WagerForScore, unit=unit, base=base).new(0)
    values = {action: (value - base) / unit for action, value in SEARCH.values(match, seed=0).items()}
    assert list(values) == ["pick 1", "pick 0"]
    assert values == {"pick 1": pytest.approx(4, abs=0.8), "pick 0": pytest.approx(2)}
    assert SEARCH.choose(match, seed=0) == "pick 1"


def test_win_chances_are_still_chances(compiled):
    # The few trials of the sure win raise it a little above a third.
    assert SEARCH.win_chances(wb.load(WagerForScore).new(0), seed=0) == pytest.approx([1 / 3, 2 / 3], abs=0.1)
    assert SEARCH.win_chances(wb.load(Wages).new(0), seed=0) == pytest.approx([1])


def test_the_other_seat_plays_for_its_own_score_too(compiled):
    assert SEARCH.values(wb.load(Trust).new(0), seed=0) == pytest.approx({"pick 1": 5, "pick 0": 2}, abs=0.2)


def test_values_count_the_points_beyond_the_search(compiled):
    # The forecast spreads the first turn's 1 point on average over all 50 turns, so it may be 1 too high.
    values = SEARCH.values(wb.load(Wages).new(0), seed=0)
    assert next(iter(values)) == "pick 1"
    assert values == pytest.approx({"pick 1": 503, "pick 0": 500, "pick 2": 500}, abs=2)


def test_the_rules_own_evaluation_is_the_forecast(compiled):
    assert SEARCH.values(wb.load(Bond).new(0), seed=0) == pytest.approx({"pick 1": 7, "pick 0": 4})


def test_a_hint_says_what_its_figures_are():
    scored, plain = (advice.hint(wb.load(rules).new(0)) for rules in (WagerForScore, Wager))
    assert (scored.in_points, plain.in_points) == (True, False)
    assert "expected final scores" in scored.caption and "chances to win" in plain.caption
    assert (scored.best[1], plain.best[0]) == (("pick 0", 2), ("pick 0", 1))


def test_an_aim_that_cannot_be_played_for_is_refused():
    class Misspelt(Gift):
        plays_for = "points"

    class Scoreless(Rules):
        plays_for = "score"

        async def turn(self):
            self.end()

    with pytest.raises(wb.WorkbenchError, match='"win" or "score"'):
        wb.load(Misspelt)
    with pytest.raises(wb.WorkbenchError, match="def score"):
        wb.load(Scoreless)
