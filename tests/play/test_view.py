"""A view is a dict that also knows its seat and the parameters."""

import copy
import json
import pickle
from functools import cached_property

import pytest

import workbench as wb
from workbench.rules import Action, Rules, Seat, param, under_way


class Add(Action, text="add {count}"):
    count: int


class Race(Rules):
    seats = 2

    class Params:
        goal: int = param(6, 1, 20)
        items: int = param(3, 1, 9)

        @cached_property
        def double(self) -> int:
            return 2 * self.goal

    total: int
    player: Seat
    added: int = under_way()

    async def turn(self):
        for _ in range(2):
            self.added += (await self.choose(self.player, Add(0), Add(1))).count
        self.total += self.added
        if self.total >= self.params.goal:
            self.end(self.player)
        self.player = 1 - self.player


START = {"total": 0, "player": 0}


def test_a_function_bot_learns_its_seat_and_the_parameters():
    seen = []

    def spy(view, actions, rng):
        seen.append((view.seat, view.params.goal, view.params["goal"], view["under_way"]["added"]))
        return "add 1"

    match = wb.load(Race, goal=4).new(1)
    while not match.over:
        match.apply(wb.bot(spy).choose(match))
    assert seen == [(0, 4, 4, 0), (0, 4, 4, 1), (1, 4, 4, 0), (1, 4, 4, 1)]


def test_a_view_is_still_a_dict():
    view = wb.load(Race).new(1).view(1)
    assert isinstance(view, dict)
    assert view == json.loads(json.dumps(view)) == pickle.loads(pickle.dumps(view)) == START
    assert repr(view) == repr(START)
    for twin in (view.copy(), copy.copy(view), copy.deepcopy(view)):
        assert (twin, twin.seat, twin.params.goal) == (START, 1, 6)


def test_parameters_read_as_in_the_rules():
    params = wb.load(Race).new(1).view(0).params
    assert (dict(params), params.items, params.double) == ({"goal": 6, "items": 3}, 3, 12)
    with pytest.raises(AttributeError, match="goal"):
        _ = params.gaol
    with pytest.raises(KeyError, match="goal"):
        params["gaol"]


def test_the_seat_and_the_parameters_are_read_only():
    view = wb.load(Race).new(1).view(0)
    for target, name in ((view, "seat"), (view, "params"), (view.params, "goal")):
        with pytest.raises(AttributeError):
            setattr(target, name, 1)
    with pytest.raises(TypeError):
        view.params["goal"] = 1


def test_under_way_is_answered_without_becoming_a_key():
    match = wb.load(Race, goal=2).new(1)
    view = match.view(0)
    match.apply("add 1")
    assert view["under_way"] == view.copy()["under_way"] == {"added": 0}
    assert view == match.at(0).position() == START
    assert match.view(0) == {**START, "under_way": {"added": 1}}
    match.apply("add 1")
    assert match.view(None)["under_way"] == {"added": 2}
    assert match.view(None) == {"total": 2, "player": 0, "over": True}
    assert type(match.position()) is dict


def test_a_view_loads_only_at_the_start_of_a_turn():
    match = wb.load(Race).new(1)
    assert match.game.new(position=match.view(0)).position() == {"total": 0, "player": 0}
    match.apply("add 0")
    with pytest.raises(wb.WorkbenchError, match="middle of a turn"):
        match.game.new(position=match.view(0))


def test_rules_with_nothing_under_way_have_no_such_key():
    with pytest.raises(KeyError, match="under_way"):
        wb.load("connect-four").new(1).view(0)["under_way"]
