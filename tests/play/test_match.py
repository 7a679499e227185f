import copy
import json
import random

import numpy as np
import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from
from tests.sample_games import SAMPLES, Market, Meadow

POSITION = {
    "traders": [{"hand": ["tea 1", "tea 2"], "coins": 0}, {"hand": ["jade 4"], "coins": 3}],
    "deck": ["silk 1", "silk 2", "jade 1"],
    "stall": ["tea 3", "tea 3"],
    "gutter": [],
    "sold": [],
    "player": 0,
}


@pytest.fixture
def market():
    return wb.load(Market, players=2)


def played(game, seed, steps):
    match, rng = game.new(seed=seed), random.Random(seed)
    while not match.over and len(match.history) < steps:
        match.apply(rng.choice(match.actions()))
    return match


def everything(match):
    return match.view(None), match.history, match.events.to_dicts(), match.actions(), match.scores


def test_a_turn_worked_out_by_hand(market):
    match = market.new(seed=0, position=POSITION)
    assert match.actions() == ["draw", "take tea 3"]
    match.apply("  Take  TEA 3 ")
    assert match.position()["under_way"] == {"taken": 1}
    match.apply("sell tea")
    assert match.history == ["take tea 3", "sell tea"]
    assert match.score_parts == [{"coins": 1 + 2 + 3 + 3**2, "stock": 0}, {"coins": 3, "stock": 1}]
    assert (match.scores, match.player, match.over, match.winners) == ([15, 4], 1, False, [])
    assert match.view(0)["traders"][1]["hand"] == [None]
    for action in ("draw", "pass", "draw", "pass"):
        match.apply(action)
    assert (match.over, match.player, match.winners, match.ending, match.actions()) == (
        True,
        None,
        [0],
        "deck empty",
        [],
    )


def test_undo_is_as_if_never_applied_and_redo_draws_the_same_card(market):
    match = played(market, seed=3, steps=4)
    before = everything(match)
    match.apply("draw")
    after = everything(match)
    match.undo()
    assert everything(match) == before
    match.apply("draw")
    assert everything(match) == after


def test_copies_stay_apart(market):
    match = played(market, seed=3, steps=4)
    before = everything(match)
    for twin in (copy.copy(match), copy.deepcopy(match), match.at(4), match.fork(), match.resample(seed=1)):
        twin.apply("draw")
    assert everything(match) == before
    assert everything(match.at(2)) == everything(played(market, seed=3, steps=2))


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ("drw", "Seat 0 can play 'draw', 'take tea 3'"),
        ("take tee 3", "Did you mean 'tea'"),
        ("take jade 3", "not legal now"),
        (0, "0 is not legal"),
        ("take " + "x " * 100_000, "not legal now"),
    ],
    ids=range(5),
)
def test_an_illegal_action_changes_nothing(market, action, said):
    match = market.new(seed=0, position=POSITION)
    with pytest.raises(wb.WorkbenchError, match=said):
        match.apply(action)
    assert (match.position(), match.history) == (POSITION, [])


def test_a_crash_in_the_rules_leaves_the_match_where_it_was():
    match = game_from(
        "pick = await self.choose(0, Pick(0), Pick(2))\nself.x = 5\nself.x //= pick.number", "x: int"
    ).new(1)
    with pytest.raises(wb.WorkbenchError, match="ZeroDivisionError") as caught:
        match.apply("pick 0")
    assert caught.value.match.view(None) == {"x": 0}
    match.apply("pick 2")
    assert match.view(None) == {"x": 2, "over": True}


@pytest.mark.parametrize("rules", SAMPLES)
def test_a_turns_start_loads_back_and_its_middle_does_not(rules):
    game = wb.load(rules)
    match = played(game, seed=5, steps=12)
    for step in range(len(match.history)):
        position = json.loads(json.dumps(match.at(step).position()))
        if "under_way" in position:
            with pytest.raises(wb.WorkbenchError, match="middle of a turn"):
                game.new(position=position)
        else:
            loaded = game.new(position=position)
            assert (loaded.position(), loaded.actions()) == (position, match.at(step).actions())


def test_a_turn_that_draws_first_does_not_draw_twice():
    game = game_from("self.drawn += 1\nawait self.choose(0, Pick(1))", "drawn: int")
    match = game.new(seed=0)
    assert (match.position(), match.view(0)) == ({"drawn": 0}, {"drawn": 1})
    assert game.new(position=match.position()).view(0) == {"drawn": 1}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"player": 2}, "at player: 2 is outside 0 to 1"),
        ({"player": 0.5}, "not a whole number"),
        ({"plaeyr": 0}, "Did you mean 'player'"),
        ({"stall": ["tea 1"] * 3}, "at stall: it lists 3 items, but takes at most 2"),
        ({"deck": ["wool 1"]}, "at deck: 'wool' is not a Good"),
        ({"deck": [None]}, "A view cannot be loaded"),
        ({"deck": "silk 1"}, "is not a list"),
        ({"traders": [{"hand": []}] * 2}, r"at traders\[0\]: 'coins' must be given"),
        ({"traders": []}, "one for each player"),
        ({"over": True}, "cannot load a finished position"),
    ],
)
def test_a_malformed_position_is_named(market, change, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        market.new(position=POSITION | change)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_position_file(market, tmp_path, encoding):
    file = tmp_path / "position.json"
    file.write_text(json.dumps(POSITION | {"player": 0.0}, indent=1), encoding=encoding, newline="\r\n")
    assert market.new(position=file).position() == market.new(position=str(file)).position() == POSITION


@pytest.mark.parametrize(
    ("text", "said"), [("{", "not valid JSON"), ('{"a": 1, "a": 2}', "twice"), ("[]", "is a dict")]
)
def test_a_bad_position_file(market, tmp_path, text, said):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(wb.WorkbenchError, match=said):
        market.new(position=tmp_path / "bad.json")


def test_a_fork_with_other_points_plays_the_same_game(market):
    match = played(market, seed=2, steps=10)
    fork = match.fork(stock_points=3)
    assert (fork.diverged_at, fork.history) == (None, match.history)
    assert [parts["stock"] for parts in fork.score_parts] == [3 * parts["stock"] for parts in match.score_parts]


def test_a_fork_stops_where_an_action_is_no_longer_legal(market):
    match = market.new(seed=0, position=POSITION)
    for action in ("draw", "pass", "draw"):
        match.apply(action)
    fork = match.fork(hand_limit=2)
    assert (fork.diverged_at, fork.history, fork.actions()[0]) == (2, ["draw", "pass"], "discard tea 1")
    assert played(market, seed=2, steps=4).fork(worths=(1, 2, 3, 4)).diverged_at == 0


@pytest.mark.parametrize(
    ("params", "said"),
    [
        ({"hand_limt": 2}, "Did you mean 'hand_limit'"),
        ({"hand_limit": 9}, "hand_limit cannot be 9: it takes a whole number from 1 to 7"),
        ({"hand_limit": 2.5}, "whole number"),
        ({"hand_limit": True}, "whole number"),
        ({"hand_limit": "3"}, "whole number"),
        ({"hand_limit": float("nan")}, "whole number"),
        ({"hand_limit": 10**5000}, "whole number"),
        ({"worths": 3}, "a tuple"),
        ({"worths": range(1, 10**9)}, "1 to 10 values"),
        ({"worths": (1, 2)}, "needs more values"),
    ],
    ids=range(10),
)
def test_a_bad_parameter_is_named(market, params, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        market.replace(**params)


def test_parameters_are_read_only_and_take_any_kind_of_number(market):
    other = market.replace(hand_limit=np.int64(4), worths=[1.0, 2, 3])
    assert (other.params["hand_limit"], other.params["worths"], market.params["hand_limit"]) == (4, (1, 2, 3), 3)
    assert repr(other) == "wb.load(Market, players=2, hand_limit=4, worths=(1, 2, 3))"
    with pytest.raises(TypeError):
        market.params["hand_limit"] = 5


def test_a_seed_is_picked_and_recorded():
    game = wb.load(Meadow)
    match = game.new()
    assert game.new(seed=match.seed).position() == match.position()
    for seed in (-1, 10**14, 1.5, "one"):
        with pytest.raises(wb.WorkbenchError, match="seed cannot be"):
            game.new(seed=seed)
