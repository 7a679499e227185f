"""A moment's learning finds the right play in games small enough to work out by hand."""

import dataclasses
import functools
import operator
import random

import numpy as np
import polars as pl
import pytest

import workbench as wb
from tests.bots.learned.small_games import (
    Camp,
    Charades,
    Closest,
    Contract,
    Convoy,
    Crates,
    Escort,
    Golf,
    Jackpot,
    Ladders,
    Locks,
    Lottery,
    Marshes,
    Moths,
    Nim,
    Paces,
    Pairs,
    Partners,
    Pennies,
    RiskyPennies,
    Shop,
    Stalls,
    Stroll,
)
from workbench.bots.learned.network import ACTION_WEIGHT, FIRST_FEATURE


def decisions(game, bots, games=400):
    return wb.simulate(game, games, bots, seed=0).events.filter(event="decision")


def test_a_solitaire_plays_for_its_score():
    game = wb.load(Shop)
    assert set(decisions(game, wb.learn(game))["action"]) == {"pick 1"}


@pytest.mark.parametrize("players", [2, 16])
def test_it_finds_that_a_low_score_wins(players):
    game = wb.load(Golf, players=players)
    chosen = decisions(game, wb.learn(game, effort=0.003 * players**0.5), 100)
    assert (chosen["action"] == "pick 0").mean() > 0.75  # a third, at random


@pytest.mark.parametrize(("rules", "share"), [(Pennies, 1 / 3), (RiskyPennies, 1 / 2)])
def test_it_mixes_where_it_could_be_read(rules, share):
    game = wb.load(rules)
    chosen = decisions(game, wb.learn(game, effort=0.01), 2000)
    shares = chosen.group_by("player").agg((pl.col("action") == "pick 0").mean())["action"]
    assert shares.to_list() == pytest.approx([share, share], abs=0.08)


def test_a_secret_that_it_never_keeps_is_no_reason_to_mix():
    game = wb.load(Stalls)
    assert (decisions(game, wb.learn(game, effort=0.02))["action"] == "pick 1").mean() > 0.95


def test_a_bid_is_judged_by_what_comes_long_after():
    game = wb.load(Contract)
    assert wb.simulate(game, 200, wb.learn(game, effort=0.01), seed=0).players["score"].mean() > 0.9  # a third, blind


def test_it_keeps_investing_until_it_has_learned_how():
    game = wb.load(Ladders)  # a beginner loses by every ladder, and never to begin one makes 0
    assert wb.simulate(game, 100, wb.learn(game, effort=0.1), seed=0).players["score"].mean() > 5


def test_it_gives_up_an_investment_that_cannot_pay():
    game = wb.load(Ladders, cost=50)  # all nine rungs make 45
    assert wb.simulate(game, 100, wb.learn(game, effort=0.1), seed=0).players["score"].mean() > -1


def test_it_sees_what_a_card_does_though_others_are_drawn_and_turned_up():
    game = wb.load(Closest)
    assert wb.simulate(game, 100, wb.learn(game, effort=0.003), seed=0).players["score"].mean() > 9.5  # of 10


@pytest.mark.parametrize("rules", [Paces, Crates])
def test_it_sees_what_a_first_step_lets_it_do_later_in_the_turn(rules):
    game = wb.load(rules)  # the prize is always in reach, and a blind first step finds it one time in six
    assert wb.simulate(game, 100, wb.learn(game, effort=0.01), seed=0).players["score"].mean() > 4.8  # of 5


def test_it_sees_the_regions_of_a_mosaic():
    game = wb.load(Marshes)  # over all 16,384 rows, the best place makes 4.25
    assert wb.simulate(game, 500, wb.learn(game, effort=0.003), seed=0).players["score"].mean() > 4


@pytest.mark.parametrize("rules", [Moths, Escort, Convoy])
def test_it_sees_which_pieces_are_near_and_who_is_in_a_crew(rules):
    game = wb.load(rules)  # blind, they make a quarter, a half and a tenth of the one point
    assert wb.simulate(game, 200, wb.learn(game, effort=0.015), seed=0).players["score"].mean() > 0.9


def test_a_rare_choice_goes_by_the_position_that_it_leads_to():
    game = wb.load(Camp)  # a blind choice makes 6, and the best nearly 24
    assert wb.simulate(game, 200, wb.learn(game, effort=0.03), seed=0).players["score"].mean() > 20


def test_a_chance_to_win_allows_for_the_options_on_offer():
    game = wb.load(Pairs)
    bot = wb.learn(game, effort=0.01)
    for match in map(game.new, range(30)):
        can_win = len(set(match.view(0).state.numbers)) < 8
        assert bot.win_chances(match, 0)[0] == pytest.approx(float(can_win), abs=0.2)


def test_what_all_options_share_learns_nothing():
    """It cannot tell them apart, so any weight there is drift, which in a long lesson wrecks the network."""
    model = wb.learn(wb.load("hex"), effort=0.02).model
    assert np.abs(np.delete(model.weights[FIRST_FEATURE:], ACTION_WEIGHT, axis=1)).max(axis=1).min() < 1e-9


@pytest.mark.parametrize("simulations", [0, 40])
def test_it_concludes_from_what_another_did(simulations):
    game = wb.load(Charades)
    bot = wb.learn(game, effort=0.02).replace(simulations=simulations)
    assert (wb.simulate(game, 300, bot, seed=0).players["win"] > 0).mean() > 0.95  # a half, without the sign


def test_partners_help_each_other():
    game = wb.load(Partners)
    chosen = decisions(game, wb.learn(game))
    assert (chosen["action"] == "pick " + (chosen["player"] % 2).cast(str)).mean() > 0.95


def test_it_varies_its_opening_where_there_is_no_luck():
    game = wb.load("connect-four")
    bot = wb.learn(game, effort=0.02)
    sure = dataclasses.replace(bot, model=dataclasses.replace(bot.model, opening=0))

    def openings(player):
        return decisions(game, player).filter(pl.col("step_index") <= 4).group_by("game").agg("action")["action"]

    assert openings(bot).n_unique() > 3 * openings(sure).n_unique()


def test_it_does_not_throw_away_a_won_game_for_variety():
    game = wb.load(Stroll)
    chosen = decisions(game, wb.learn(game, effort=0.01))
    assert set(chosen.filter(player=0, step_index=1)["action"]) == {"pick 0"}


def test_search_plays_a_small_game_perfectly():
    game, chance = wb.load(Nim), random.Random(0)
    bot, asked = wb.learn(game, effort=0.0005).replace(simulations=300), 0
    for seed in range(8):
        match = game.new(seed)
        while not match.over:
            if functools.reduce(operator.xor, match.view(0)["heaps"]):
                after = match.at(len(match.history))
                after.apply(action := bot.choose(match, seed))
                assert functools.reduce(operator.xor, after.view(0)["heaps"]) == 0, match.history
                values = bot.values(match, seed)
                assert values[action] == next(iter(values.values())) == 1
                asked += 1
            match.apply(chance.choice(match.actions()))
    assert asked > 20


def test_search_tells_apart_actions_that_no_field_or_text_does():
    game = wb.load(Locks)
    assert wb.learn(game, effort=0.0001).values(game.new(0), 0) == {"door A": 0, "door B": 0, "door C": 1}


def test_a_rare_prize_counts_in_full():
    game = wb.load(Jackpot)
    values = wb.learn(game).replace(simulations=5000).values(game.new(0), 0)
    assert values == {"pick 0": pytest.approx(1), "pick 1": pytest.approx(5, abs=1.5)}


def test_a_win_for_all_is_a_whole_win():
    game = wb.load(Charades)
    run = wb.simulate(game, 20, "random", seed=0)
    won = run.replay(run.players.filter(pl.col("win") > 0)["game"][0])
    assert wb.bot("learned").win_chances(won) == [1, 1]


def test_win_chances_where_there_is_nothing_to_learn():
    game = wb.load(Lottery)
    chances = [wb.learn(game).win_chances(game.new(0), seed)[0] for seed in range(20)]
    assert sum(chances) / 20 == pytest.approx(5 / 6, abs=0.05)


def test_win_chances_of_sides_that_share_the_win():
    game = wb.load(Partners)  # well played, the piles are level, and each side wins half of the games
    assert wb.learn(game, effort=0.004).win_chances(game.new(0), 0) == pytest.approx([0.25] * 4, abs=0.04)


def test_values_are_scores_where_the_rules_play_for_them():
    game = wb.load(Shop)  # the right stall pays 1.5 on average, eight times
    values = wb.learn(game, effort=0.004).values(game.new(0), 0)
    assert next(iter(values)) == "pick 1"
    assert (values["pick 1"], values["pick 3"]) == pytest.approx((12, 10.5), abs=0.7)


@pytest.mark.parametrize("simulations", [0, 20])
def test_it_avoids_what_it_is_told_to(simulations):
    game = wb.load("pig", goal=20)
    bot = wb.learn(game).replace(simulations=simulations, avoid="roll")
    run = wb.simulate(game, 5, [bot, "greedy"], seed=0)
    assert set(run.events.filter(event="decision", player=0)["action"]) == {"hold"}


def test_it_plays_cards_that_it_knows_only_by_clues():
    """Random play builds about one card, and a bot that went by the options' names alone about four."""
    game = wb.load("beacons")
    run = wb.simulate(game, 50, wb.learn(game, effort=0.1, progress=False), 0, events=False, progress=False)
    assert run.players["score"].mean() > 12
