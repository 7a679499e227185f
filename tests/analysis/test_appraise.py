import polars as pl
import pytest

import workbench as wb
from tests.analysis.bazaar import WARES, Bazaar, BazaarForScore, ware
from tests.analysis.planted import Stalls

GEM, RAG, MOON = ware("Gem", 2, 9), ware("Rag", 4, 0), ware("Moon", 7, 7)


def appraise(rules, *extra, bots="greedy", games=300, rounds=3, **options):
    game = wb.load(rules, wares=[*WARES, *extra], rounds=rounds)
    return wb.appraise(game, games=games, bots=bots, seed=1, progress=False, **options)


def rows(appraisal):
    return {row["subject"]: row for row in appraisal.frame.iter_rows(named=True)}


@pytest.fixture(scope="module")
def flawed():
    return appraise(Bazaar, GEM, RAG, MOON)


def test_worth_is_the_gain_over_the_next_best_choice():
    found = rows(appraise(BazaarForScore, RAG, rounds=1))
    assert {found[each["name"]]["estimate"] for each in WARES} == {1}  # each beats the next cheaper by a point
    assert found["Rag"]["low"] < -5 < found["Rag"]["high"]  # in place of 4, 5 or 6 points
    assert found["Cup"]["taken_low"] < 1 / 4 < found["Cup"]["taken_high"]  # on a 3, of 3 to 6
    assert found["Fan"]["offered"] == pytest.approx(1 / 6, abs=0.02)
    assert found["Fan"]["turn"] == pytest.approx(1.5, abs=0.1)


def test_a_card_that_winners_happen_to_hold_is_worth_nothing():
    appraisal = appraise(Bazaar, ware("Crown", 3, 3))
    run = wb.simulate(appraisal.games[0], 1000, "greedy", 0)
    holders = run.events.filter(action="buy Crown").select("game", seat="player").unique()
    assert run.players.join(holders, on=["game", "seat"])["win"].mean() > 0.75
    assert rows(appraisal)["Crown"]["estimate"] == 0  # the Cup does as well


def test_what_is_out_of_line_comes_first(flawed):
    verdicts = flawed.frame.filter("flagged").select("subject", "verdict").rows()
    assert verdicts[0] == ("Gem", "must-have")
    assert {("Rag", "dead"), ("Moon", "never on offer")} <= set(verdicts)
    assert "“Gem” is a must-have" in flawed.answers[1]
    assert "buy Gem" in flawed.replay("Gem").actions()
    assert flawed.chart().to_dict()["concat"][0]["title"]["text"] == ["Worth against cost"]


def test_a_card_that_crowds_out_all_the_dearer_ones_is_a_must_have():
    assert rows(appraise(Bazaar, ware("Gem", 4, 7)))["Gem"]["verdict"] == "must-have"


def test_a_sound_pool_is_left_alone():
    assert not appraise(Bazaar).frame["flagged"].any()


def test_options_that_are_no_cards_are_appraised():
    frame = wb.appraise(wb.load(Stalls), games=100, bots="greedy", seed=0, progress=False).frame
    assert sorted(frame["subject"]) == ["visit 0", "visit 1", "visit 2"]
    assert frame.select((pl.col("taken") - 1 / 3).abs().max()).item() < 0.06 and not frame["flagged"].any()


def test_the_result_is_the_same_for_any_number_of_workers(flawed):
    assert appraise(Bazaar, GEM, RAG, MOON, workers=1).frame.equals(flawed.frame)


def test_repricing(flawed):
    few = appraise(Bazaar, GEM, RAG, games=120)
    assert few.reprice("Rag").value is None  # with no points, it is not wanted at any price
    mended = few.reprice("Gem", by="points")
    assert 2 <= mended.value <= 5  # at 6, no dearer ware is ever better
    assert mended.game.params["wares"].filter(name="Gem")["points"].item() == mended.value
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'points'"):
        flawed.reprice("Gem", by="point")
    with pytest.raises(wb.WorkbenchError, match="in line"):
        flawed.reprice("Awl")


def test_a_learned_seat_adapts_before_a_must_have_is_confirmed():
    gem = rows(appraise(Bazaar, GEM, bots=wb.bot("learned", effort=0.01)))["Gem"]
    assert (gem["verdict"], gem["measured"]) == ("must-have", "adapted to do without")


def test_balance_takes_a_goal_for_the_cards():
    pools = {f"{points} points": [*WARES, ware("Gem", 2, points)] for points in (9, 8, 2)}
    game = wb.load(Bazaar, wares=pools["9 points"])
    options = {"games": 150, "bots": "greedy", "stronger": "greedy", "seed": 0, "progress": False}
    proposal = wb.balance(game, vary={"wares": pools}, goals="no card is a must-have", **options)
    assert proposal.game.params["wares"]["points"][-1] == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cost": "cots"}, "Did you mean 'cost'"),
        ({"actions": "by"}, "Did you mean 'buy'"),
        ({"bots": ["greedy", "random"]}, "one bot"),
        ({"bots": lambda view, actions, rng: actions[0]}, "function"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(wb.WorkbenchError, match=words):
        appraise(Bazaar, **options)


def first_action(view, actions, rng):
    return actions[-1]


@pytest.mark.parametrize("kind", ["random", "greedy", wb.bot("mcts", simulations=20), "learned", first_action])
def test_a_bot_avoids_or_prefers_one_card_or_option(kind):
    def bought(**tastes):
        events = wb.simulate(wb.load(Bazaar), 20, wb.bot(kind, **tastes), 0).events.filter(event="decision")
        return set(events["action"])

    assert bought(prefer="Awl") == bought(prefer="buy Awl", avoid="buy") == {"buy Awl"}
    assert not bought(avoid=["Fan", "buy Eel"]) & {"buy Fan", "buy Eel"}
    visits = wb.simulate(wb.load(Stalls), 3, wb.bot(kind, prefer="visit 1"), 0).events
    assert set(visits["action"]) == {"visit 1"}


def test_a_card_that_lies_only_in_a_sheet_is_called_by_its_name():
    appraisal = wb.appraise(wb.load("deck-builder"), games=20, bots="greedy", seed=1, progress=False)
    assert "“Grange”" in rows(appraisal)["Grange"]["text"]
