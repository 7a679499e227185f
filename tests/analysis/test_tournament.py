import json
import math
from enum import Enum

import pytest

import workbench as wb
from tests.analysis.bazaar import WARES, Bazaar, ware
from tests.analysis.planted import Stalls, Wager
from workbench.analysis.recipes import reproduce
from workbench.rules import Action, Rules


class Sign(Enum):
    ROCK = "rock"
    PAPER = "paper"
    SCISSORS = "scissors"


class Show(Action, text="show {sign}"):
    sign: Sign


SIGNS = (Sign.ROCK, Sign.PAPER, Sign.SCISSORS)


class Signs(Rules):
    async def turn(self):
        shown = await self.choose_together(lambda seat: [Show(sign) for sign in SIGNS])
        lead = (SIGNS.index(shown[0].sign) - SIGNS.index(shown[1].sign)) % 3
        self.end([0, 1] if lead == 0 else [lead - 1])


def test_a_circle_is_named_and_the_matrix_follows_the_rules():
    bots = {sign.value: wb.bot("random", prefer=sign.value) for sign in Sign}
    result = wb.tournament(wb.load(Signs), bots, games=40, seed=0)
    assert "“paper” beats “rock”" in result.answers[0] and "circle" in result.answers[0]
    cells = {(row["subject"], row["against"]): row["estimate"] for row in result.frame.iter_rows(named=True)}
    assert (cells["paper", "rock"], cells["rock", "paper"], cells["rock", "scissors"]) == (1, 0, 1)
    assert result.ratings["rating"].abs().max() < 1e-6
    assert result.matrix.shape == (3, 4) and result.chart().to_dict()


def test_ratings_follow_the_odds_at_a_table_of_three():
    bots = ["greedy", wb.bot("greedy", mistakes=0.5), "random", wb.bot("random", prefer="visit 0")]
    result = wb.tournament(wb.load(Stalls), bots, games=240, seed=0)
    ratings = dict(result.ratings.select("bot", "rating").iter_rows())
    assert list(ratings)[:2] == ["greedy", "greedy(mistakes=0.5)"] and "“greedy” beats every other" in result.answers[0]
    won = result.frame.filter(subject="greedy", against="random")["estimate"].item()
    assert ratings["greedy"] - ratings["random"] == pytest.approx(400 * math.log10(2 * won / (1 - won)), abs=70)
    assert reproduce(json.loads(json.dumps(result.recipe)), result.games).frame.equals(result.frame)


@pytest.mark.parametrize("bots", ["greedy", ["greedy"], ["greedy", "greedy"], None])
def test_it_takes_different_bots(bots):
    with pytest.raises(wb.WorkbenchError, match="2 to 40 different bots"):
        wb.tournament(wb.load(Stalls), bots)


def test_strategies_that_beat_each_other_in_a_circle():
    result = wb.strategies(wb.load(Signs), games=200, bots="random", seed=0)
    assert "circle" in result.answers[0]
    assert {f"always show {sign.value}" for sign in Sign} <= set(result.bots)


@pytest.mark.parametrize(("twins", "verdict"), [(0, "One way to play dominates"), (1, "are viable")])
def test_a_card_with_no_equal_leaves_one_way_to_win(twins, verdict):
    game = wb.load(Bazaar, wares=[*WARES[:2], ware("Gem", 2, 9), *[ware("Pearl", 2, 9)] * twins])
    result = wb.strategies(game, games=200, bots="greedy", seed=0)
    assert verdict in result.answers[0]
    assert (result.habits.filter(subject="buy Gem")["estimate"] == 0).any()


def test_learned_strategies_have_a_lesson_each():
    result = wb.strategies(wb.load(Signs), games=40, seed=0)
    assert len({player.model for player in result.bots.values()}) == len(result.bots) > 1


def test_the_steps_of_a_scale_go_by_halves():
    result = wb.strategies(wb.load(Wager), games=200, bots="random", seed=0)
    named = set(result.habits["subject"])
    assert len(named) == 2 and {name.split()[-1] for name in named} == {"less", "more"}
    assert 2 <= len(result.bots) <= 3  # the usual way, low stakes and high stakes
