"""Each planted fault is found, and a fair game is left alone."""

from itertools import pairwise

import polars as pl
import pytest

import workbench as wb
from tests.analysis.bazaar import WARES, Bazaar, ware
from tests.analysis.planted import Camp, Drawish, Gamble, Race, Spies, Sprint, Stalls, TossedFour, UndeclaredSpies
from tests.estimates.made_up import row
from workbench.analysis.diagnosis.findings import Worry
from workbench.estimates.measures import estimate_share, pooled


def diagnose(games=100, seed=5, options=(), **params):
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
    assert findings["topic"].n_unique() == 9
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
    """At the promised 5%, three alarms in 12 have a chance of 1 in 50. At 30%, they have one of 3 in 4."""
    games = [wb.load(Camp), *(wb.load(Stalls, players=players) for players in (3, 5))]
    options = {"games": 100, "bots": "greedy", "progress": False}
    alarms = [flagged(wb.diagnose(game, seed=seed, **options)) for game in games for seed in range(4)]
    assert sum(map(bool, alarms)) < 3, alarms


def test_a_seats_edge_comes_first_with_a_game_to_replay():
    diagnosis = diagnose(200, gift=4)
    assert set(flagged(diagnosis)) == {("win", "seat 0"), ("win", "seat 1")}
    worst = diagnosis.findings.row(0, named=True)
    assert (worst["subject"], worst["holds"]) == ("seat 0", True)
    assert diagnosis.replay().winners == [0]
    assert 0.5 < worst["beginners"] < worst["estimate"]  # slips spread the scores, so a gift counts for less
    assert "among beginners" in diagnosis.answers[1] and ".replay(0)" in diagnosis.answers[1]
    assert "Seat 0 wins" in diagnosis._repr_html_()


def test_a_dead_card_is_a_finding_and_what_is_switched_off_is_not():
    diagnosis = diagnose(dog_cost=99, storms=False, gift=0, other_gift=0)
    assert flagged(diagnosis) == [("card_used", "dog")]
    assert "comes into play with storms=True" in row(diagnosis.findings, "event_seen", "storm")["text"]


def test_a_dominant_action_and_the_dead_ones_beside_it():
    diagnosis = diagnose(gold_bonus=10, options={"second": wb.bot("greedy", mistakes=0.3)})
    found = flagged(diagnosis)
    assert found[0] == ("barred", "dig")
    assert {("action_used", "fish"), ("action_used", "play")} <= set(found)
    assert row(diagnosis.findings, "action_used", "fish")["holds"] is not False  # slips refute nothing


def test_a_way_out_may_go_unused_but_another_idle_action_may_not():
    found = flagged(wb.diagnose(wb.load(Sprint), games=200, bots="greedy", seed=0))
    assert found == [("barred", "visit"), ("action_used", "nap")]


def test_a_runaway_leader_is_judged_by_the_size_of_the_table():
    """Among four, a fair race's halfway leader wins under 60%. Under 90% would be fair enough between two."""
    diagnosis = wb.diagnose(wb.load(Sprint, slipstream=1), games=300, bots="greedy", seed=0)
    leader = row(diagnosis.findings, "halfway_leader_wins")
    assert leader["flagged"] and leader["low"] < 0.9


@pytest.mark.parametrize("seed", [1, 3])
def test_a_poor_bots_liking_for_one_seat_is_not_the_games_fault(seed):
    game = wb.load(TossedFour)
    diagnosis = wb.diagnose(game, games=100, bots=wb.learn(game, seed, effort=0.01), seed=seed)
    assert "cannot tell" in diagnosis.answers[0]
    assert "win" not in dict(flagged(diagnosis))


def test_pure_luck():
    diagnosis = diagnose(blind=True)
    assert set(flagged(diagnosis)) == {("skill", "against random"), ("deal_decides", "game")}
    assert row(diagnosis.findings, "deal_decides")["estimate"] == 1


def test_luck_settles_a_race_whose_choices_only_change_which_dice_fall():
    luck = row(wb.diagnose(wb.load(Race), games=300, bots="random", seed=0).findings, "deal_decides")
    assert luck["estimate"] > 0.8 and luck["high"] == 1


@pytest.mark.parametrize("draws", [0, 2])
def test_luck_is_the_same_however_many_games_are_drawn(draws):
    """A random player throws two dice half the time, and only then does the toss come into it."""
    diagnosis = wb.diagnose(wb.load(Drawish, draws=draws), games=2000, bots="greedy", seed=0)
    luck = row(diagnosis.findings, "deal_decides")
    assert 0.35 < luck["low"] < 0.5 < luck["high"] < 0.65 and ("Draws aside" in luck["text"]) == bool(draws)


def test_luck_is_not_blamed_for_a_game_that_is_always_drawn():
    diagnosis = wb.diagnose(wb.load(Drawish, draws=4), games=100, bots="greedy", seed=0)
    assert ("tie", "game") in flagged(diagnosis) and "deal_decides" not in diagnosis.findings["metric"]


def test_a_game_with_no_chance_has_no_luck_and_weak_bots_cannot_tell():
    diagnosis = wb.diagnose(wb.load("tic-tac-toe"), games=100, bots="random", seed=0)
    assert row(diagnosis.findings, "deal_decides")["high"] == 0
    assert "play badly" in diagnosis.answers[0] and "cannot tell" in diagnosis.answers[0]
    assert "Nothing stands out" not in " ".join(diagnosis.sentences)
    # The first seat wins 65% at random, but best play is a draw.
    assert row(diagnosis.findings, "win", "seat 0")["holds"] is not True


def test_a_table_that_never_beats_the_game_cannot_tell():
    diagnosis = diagnose(target=99)  # ten dice come to 60 at most
    assert "cannot tell" in diagnosis.answers[0] and "beat the game 0%" in diagnosis.answers[0]
    assert flagged(diagnosis) == [] and len(diagnosis.answers) == 1


@pytest.mark.parametrize(("rules", "side"), [(Spies, "team spies"), (UndeclaredSpies, "the side of 2")])
def test_a_side_that_nearly_always_wins_comes_first(rules, side):
    diagnosis = wb.diagnose(wb.load(rules), games=100, bots="random", seed=0)
    assert flagged(diagnosis)[0] == ("win", side) and ("tie", "game") not in flagged(diagnosis)
    assert diagnosis.findings["low"][0] < 0.95 < diagnosis.findings["high"][0]


def test_a_penalty_is_not_earned_and_a_part_that_never_counts_is_pointless():
    diagnosis = wb.diagnose(wb.load(Gamble), games=600, bots="greedy", seed=0)
    assert "lose points to “fine”" in row(diagnosis.findings, "earned", "fine")["text"]
    assert ("changes_winner", "crumbs") in flagged(diagnosis) and ("earned", "fine") not in flagged(diagnosis)


def test_a_must_have_comes_first_on_a_screen_of_five_sentences():
    diagnosis = wb.diagnose(wb.load(Bazaar, wares=[*WARES, ware("Gem", 2, 9)]), games=100, bots="greedy", seed=0)
    assert flagged(diagnosis)[0] == ("worth", "Gem") and "buy Gem" in diagnosis.replay().history
    assert len(diagnosis.answers) == 5 and all(".replay(" in answer for answer in diagnosis.answers[1:])


def test_an_interval_allows_for_the_spread_between_lessons():
    alike, apart = (pooled([estimate_share("win", "", n, 1000) for n in wins]) for wins in ([600] * 3, [500, 600, 700]))
    assert alike.bounds == pytest.approx((0.6 - 0.0175, 0.6 + 0.0175), abs=0.001)  # as for 3,000 games
    assert apart.bounds == pytest.approx((0.6 - 0.248, 0.6 + 0.248), abs=0.005)  # Student's 4.3 × 0.1 / √3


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
    diagnosis = diagnose(stall=stall, options={"max_decisions": 40})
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


def test_a_dead_card_is_found_though_most_of_the_sheet_is_in_other_decks():
    game = wb.load("tir-na-nog")
    dear = pl.when(name="Hunt Captain").then(12).otherwise("cost")
    game = game.replace(cards=game.params["cards"].with_columns(cost=dear))
    found = wb.diagnose(game, games=100, bots="greedy", seed=0, progress=False).findings
    assert found.filter(metric="card_used", estimate=0)["subject"].to_list() == ["Hunt Captain"]
