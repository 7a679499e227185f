"""Each planted fault is found, and a fair game is left alone."""

from itertools import pairwise

import polars as pl
import pytest

import workbench as wb
from tests.analysis.planted import Camp, Stalls
from tests.estimates.made_up import row
from workbench.analysis.findings import Worry
from workbench.estimates.measures import estimate_share


def diagnose(games=200, seed=5, options=(), **params):
    options = {"bots": "greedy", **dict(options)}
    return wb.diagnose(wb.load(Camp, **params), games=games, seed=seed, progress=False, **options)


def flagged(diagnosis):
    return diagnosis.findings.filter("flagged").select("metric", "subject").rows()


@pytest.fixture(scope="module")
def fair():
    return diagnose()


def test_a_fair_game_is_measured_and_not_flagged(fair):
    assert flagged(fair) == []
    findings = fair.findings
    assert findings.columns[:9] == ["metric", "subject", "estimate", "low", "high", "flagged", "text", "bots", "games"]
    assert findings["topic"].n_unique() == 7
    assert findings.select(pl.col("estimate").is_between("low", "high").all()).item()
    assert row(findings, "turns")["estimate"] == 10
    assert row(findings, "forced")["estimate"] == 0
    assert row(findings, "skill", "against random")["low"] > 0.8
    storms = row(findings, "event_seen", "storm")
    assert storms["low"] < 1 - (5 / 6) ** 10 < storms["high"]


def test_lead_changes_agree_with_a_count_by_hand(fair):
    changes, held = [], []
    for game in range(row(fair.findings, "lead_changes")["games"]):
        ended, match, leaders = fair.run.replay(game), wb.load(Camp).new(fair.run.games["seed"][game]), []
        for action in ended.history:
            match.apply(action)
            a, b = match.scores
            leaders.append(None if a == b else int(b > a))
        if leaders[4] is not None:
            held.append((leaders[4] in ended.winners) / len(ended.winners))
        sole = [leader for leader in leaders if leader is not None]
        changes.append(sum(one != other for one, other in pairwise(sole)))
    assert row(fair.findings, "lead_changes")["estimate"] == pytest.approx(sum(changes) / len(changes))
    assert row(fair.findings, "halfway_leader_wins")["estimate"] == pytest.approx(sum(held) / len(held))


def test_fair_games_are_rarely_flagged():
    """At the promised 5%, five alarms in 30 have a chance of 1 in 60. At 25%, they have one of 9 in 10."""
    games = [wb.load(Camp), *(wb.load(Stalls, players=players) for players in (3, 5))]
    options = {"games": 100, "bots": "greedy", "progress": False}
    alarms = [flagged(wb.diagnose(game, seed=seed, **options)) for game in games for seed in range(10)]
    assert sum(map(bool, alarms)) < 5, alarms


def test_a_seats_edge_comes_first_with_a_game_to_replay():
    diagnosis = diagnose(gift=4)
    assert set(flagged(diagnosis)) == {("win", "seat 0"), ("win", "seat 1")}
    worst = diagnosis.findings.row(0, named=True)
    assert (worst["subject"], worst["holds"]) == ("seat 0", True)
    assert diagnosis.replay().winners == [0]
    assert "Seat 0 wins" in diagnosis._repr_html_()


def test_a_dead_card_event_and_score_part():
    diagnosis = diagnose(dog_cost=99, storms=False, gift=0, other_gift=0)
    assert flagged(diagnosis) == [("card_used", "dog"), ("earned", "gift"), ("event_seen", "storm")]


def test_a_dominant_action_and_the_dead_ones_beside_it():
    found = flagged(diagnose(gold_bonus=10))
    assert found[0] == ("barred", "dig")
    assert {("action_used", "fish"), ("action_used", "play")} <= set(found)


def test_pure_luck():
    diagnosis = diagnose(blind=True)
    assert set(flagged(diagnosis)) == {("skill", "against random"), ("deal_decides", "game")}
    assert row(diagnosis.findings, "deal_decides")["estimate"] == 1


def test_a_cooperative_game_is_not_mistaken_for_ties_and_luck():
    diagnosis = diagnose(target=45)
    assert flagged(diagnosis) == []
    won = diagnosis.run.players.filter(seat=0).select(pl.mean("win") * 2).item()
    assert row(diagnosis.findings, "beaten")["estimate"] == pytest.approx(won)
    assert row(diagnosis.findings, "skill", "against random")["estimate"] == pytest.approx(won)


def test_a_fault_of_one_skill_level_is_called_that():
    finding = row(diagnose(gold_bonus=10, options={"second": "random"}).findings, "action_used", "fish")
    assert (finding["flagged"], finding["holds"]) == (True, False)
    assert "It does not hold with random" in finding["text"]


@pytest.mark.parametrize(("stall", "share"), [(4, 0.25), (1, 1)])
def test_unfinished_games_are_the_worst_finding(stall, share):
    diagnosis = diagnose(200, stall=stall, options={"max_decisions": 40})
    worst = diagnosis.findings.row(0, named=True)
    assert worst["metric"] == "unfinished"
    assert worst["low"] <= share <= worst["high"]
    assert not diagnosis.replay().over
    diagnosis.chart().to_dict()


def test_a_second_look_with_few_games_settles_nothing():
    worry, first = Worry("", 1, 0.5, 0.5, 0.02), estimate_share("win", "seat 0", 600, 1000)
    looks = [estimate_share("win", "seat 0", *tally) for tally in [(620, 1000), (500, 1000), (10, 20), (300, 1000)]]
    assert [worry.holds(first, look) for look in looks] == [True, False, None, False]


def test_a_mix_of_bots_is_refused():
    with pytest.raises(wb.WorkbenchError, match="one bot"):
        diagnose(options={"bots": ["greedy", "random"]})
