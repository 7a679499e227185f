"""Bots as instruments: fallible, barred from a rule, or written by the designer."""

import polars as pl
import pytest

import workbench as wb
from tests.bots.puzzles import Doors
from workbench.players.bot import as_bot


def share_of(run, action, seat):
    decisions = run.events.filter(event="decision", player=seat)
    return (decisions["action"] == action).mean()


def test_mistakes_are_made_as_often_as_asked():
    # At a turn's start greedy always rolls, and a mistake is either action.
    run = wb.simulate(wb.load("pig"), 4000, wb.bot("greedy", mistakes=0.2), seed=0, max_decisions=1)
    assert share_of(run, "hold", 0) == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize("kind", ["random", "greedy", "mcts"])
def test_an_avoided_kind_is_never_taken_by_choice(kind):
    barred = wb.bot(kind, avoid="change a die", mistakes=0.1, **({"simulations": 20} if kind == "mcts" else {}))
    run = wb.simulate(wb.load("harmonious-dice", players=2), 10, [barred, "random"], seed=0)
    assert set(run.events.filter(action_kind="change a die")["player"]) == {1}


@pytest.mark.parametrize("kind", ["random", "greedy", lambda view, actions, rng: actions[0]])
def test_an_avoided_kind_is_taken_when_nothing_else_is_legal(kind):
    match = wb.load(Doors).new(0)
    assert wb.bot(kind, avoid="pick").choose(match, seed=0) in match.actions()
    assert wb.bot(kind, avoid="roll").choose(wb.load("pig").new(0), seed=0) == "hold"


def test_a_function_plays_from_its_own_view():
    def peeker(view, actions, rng):
        seen.append(view["hands"])
        return rng.choice(actions)

    seen = []
    run = wb.simulate(wb.load("harmonious-dice", players=2), 1, ["greedy", peeker], seed=0)
    assert run.players["bot"].to_list() == ["greedy", "peeker"]
    assert len(seen) == run.events.filter(event="decision", player=1).height
    assert all(None not in hands[1] for hands in seen) and any(None in hands[0] for hands in seen)


def test_a_functions_rng_is_seeded():
    runs = [wb.simulate(wb.load("pig", goal=20), 5, lambda view, actions, rng: rng.choice(actions), 0) for _ in "ab"]
    assert runs[0].events.equals(runs[1].events)


def test_a_function_that_never_repeats_itself_still_replays_exactly():
    calls = iter(range(10**6))
    run = wb.simulate(
        wb.load("pig", goal=20), 4, ["greedy", lambda v, actions, r: actions[next(calls) % 3 == 2]], 0, events=False
    )
    for number, decisions in enumerate(run.games["decisions"]):
        match = run.replay(number)
        assert match.over and len(match.history) == decisions
        assert match.scores == run.players.filter(game=number)["score"].to_list()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda view, actions, rng: "rol", "returned 'rol'.*'roll', 'hold'"),
        (lambda view: "roll", r"\(view, actions, rng\)"),
    ],
)
def test_a_broken_function_is_named(function, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.simulate(wb.load("pig"), 1, function, compiled=False)


def test_rotation_gives_every_bot_every_seat():
    run = wb.simulate(wb.load("pig"), 40, [wb.bot("random", avoid="roll", name="idle"), "greedy"], 0, rotate=True)
    idle = run.players.filter(bot="idle")
    assert idle["seat"].to_list() == [0, 1] * 20
    assert idle["score"].max() == 0 and run.players.filter(pl.col("bot") != "idle")["win"].min() == 1


def test_different_bots_never_share_a_label():
    bots = [lambda view, actions, rng: "hold", lambda view, actions, rng: "roll"]
    run = wb.simulate(wb.load("pig"), 1, bots, max_decisions=4, compiled=False)
    assert run.players["bot"].to_list() == ["function 1", "function 2"]


def test_a_bot_reads_back_from_its_recipe():
    bot = wb.bot("mcts", simulations=50, mistakes=0.1, avoid="roll")
    assert (
        as_bot(bot.recipe)
        == bot
        == eval(repr(bot))
        == wb.bot(wb.bot("mcts", avoid="roll"), simulations=50, mistakes=0.1)
    )


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("gredy", {}, "Did you mean 'greedy'"),
        (None, {}, "no bot None"),
        ("mcts", {"simulation": 5}, "Did you mean 'simulations'"),
        ("random", {"simulations": 5}, "no option 'simulations'"),
        ("mcts", {"simulations": 0}, "from 1 to"),
        ("greedy", {"mistakes": 10}, "from 0 to 1"),
        ("greedy", {"mistakes": float("nan")}, "from 0 to 1"),
        ("greedy", {"avoid": 3}, "kind of action"),
        ("greedy", {"avoid": "rol"}, "Did you mean 'roll'"),
    ],
)
def test_bad_options_are_refused(kind, options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.bot(kind, **options).choose(wb.load("pig").new(0))
