"""Both speeds, and what bots make of the game."""

import polars as pl
import pytest

import workbench as wb
from tests.engine.lockstep import play_both_ways
from tests.games.tir_na_nog.scenarios import POOL, go_to, play, rows, start
from tests.games.tir_na_nog.test_random_games import check_trace

GAME = wb.load("tir-na-nog", matchup=("random",))


@pytest.fixture(scope="module")
def greedy_games():
    return wb.simulate(GAME, 300, "greedy", seed=0, progress=False)


def test_compiled_play_equals_interpreted_play_with_other_cards_too():
    decks = [{"deck": "All", "card": card[0], "count": 1} for card in POOL]
    odd = GAME.replace(cards=rows(POOL), decks=decks, deck_size=15, hand_limit=3, lanes=3, damage_heals=True)
    assert odd.variant.blueprint is GAME.variant.blueprint
    play_both_ways(odd, range(2))
    play_both_ways(GAME.replace(deck_size=12, skip_steps=("upkeep",), auto_pass=False), range(1))


def test_greedy_bots_make_real_games(greedy_games):
    events = greedy_games.events
    assert (greedy_games.games["ending"] == "leader fell").mean() > 0.9
    assert set(events.filter(event="play")["card"]) == set(GAME.params["cards"]["name"])
    assert events.filter(event="priority", step="cleanup")["game"].n_unique() > 30
    assert set(events["outcome"].drop_nulls()) == {"resolved", "fizzled", "countered"}


def test_compiled_games_keep_to_the_designers_turn(greedy_games):
    types = dict(GAME.params["cards"].select("name", "type").rows())
    for events in greedy_games.events.filter(pl.col("game") < 60).partition_by("game"):
        check_trace(events, types, ())


def test_greedy_beats_random():
    run = wb.simulate(GAME, 200, ["greedy", "random"], seed=0, rotate=True, events=False, progress=False)
    assert run.players.filter(bot="greedy")["win"].mean() >= 0.9


def test_greedy_answers_what_is_on_the_stack():
    match = go_to(start({"hand": ["Doom"]}, {"hand": ["Nope"], "lanes": ["Ox"]}), "main_1")
    assert wb.bot("greedy").choose(match, seed=0) == "play Doom at b1"
    assert wb.bot("greedy").choose(play(match, "play Doom at b1", "pass"), seed=0) == "play Nope at item 1"
