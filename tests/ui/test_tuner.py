"""The tuner without a browser: requests go in as the page sends them."""

import threading

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.sample_games import Market as Bazaar
from tests.sheet_game import Buy, Market
from workbench.rules import Rules, param
from workbench.ui.tuner import showing

QUICK = {"games": 12, "bots": "random", "seed": 3, "compiled": False}


@pytest.fixture
def open_tuner():
    opened = []

    def open_one(game=None, **options):
        opened.append(wb.tuner(game or wb.load(Market), **QUICK | options))
        return opened[-1]

    yield open_one
    for tuner in opened:
        tuner.close()


def ask(tuner, request, **details):
    tuner._answer({"do": request, **details})
    return tuner._parts.state


def slide(tuner, name, value):
    tuner._controls._rows[name].input.widget.children[0].value = value


def settled(tuner):
    for task in (tuner._bench._player, tuner._bench._painter):
        task.wait()
    return tuner._parts.state


def chart(tuner, key):
    return next(each for each in tuner._parts.charts if each["key"] == key)


def test_the_run_is_the_simulation_of_the_last_values_and_no_thread_stays(open_tuner):
    tuner = open_tuner()
    for rounds in (4, 5, 6, 7):
        slide(tuner, "rounds", rounds)
    expected = wb.simulate(wb.load(Market, rounds=7), progress=False, **QUICK)
    for frame in ("games", "players", "events"):
        assert_frame_equal(getattr(tuner.run, frame), getattr(expected, frame))
    state = settled(tuner)
    assert (state["phase"], repr(tuner.game)) == ("done", "wb.load(Market, rounds=7)")
    assert "Average 6 (baseline), 14 (now)" in chart(tuner, "turns")["text"]
    assert any("turns rises from 6 to 14" in sentence for sentence in state["verdict"])
    assert tuner._bench._player._thread is tuner._bench._painter._thread is None


def test_a_change_outdates_the_charts_and_cancels_the_games_under_way(open_tuner):
    started, go_on, seen = threading.Event(), threading.Event(), []

    def slow(view, actions, rng):
        if started.is_set() and not go_on.is_set():
            seen.append(view["bought"])
            held.set()
            go_on.wait()
        return actions[0]

    held = threading.Event()
    tuner = open_tuner(bots=slow)
    settled(tuner)
    started.set()
    slide(tuner, "rounds", 4)
    held.wait()
    dropped = tuner._bench.current
    slide(tuner, "rounds", 5)
    state = tuner._parts.state
    assert all(each["moment"] < state["moment"] for each in tuner._parts.charts)
    assert (state["verdict"], seen) == ([], [0])
    assert "<img" not in showing.still(tuner._bench)[0]
    go_on.set()
    assert tuner.run.games["turns"].to_list() == [10] * 12
    assert dropped.count == 0
    assert {each["moment"] for each in tuner._parts.charts} == {state["moment"]}


def test_a_refusal_outdates_the_charts_and_keeps_the_last_game(open_tuner):
    tuner = open_tuner()
    settled(tuner)
    slide(tuner, "rounds", 1)
    state = settled(tuner)
    assert state["phase"] == "refused"
    assert chart(tuner, "win")["moment"] < state["moment"]
    assert tuner.game.params["rounds"] == 3
    tuner._still.update = lambda *picture: pytest.fail("The saved charts were replaced by none.")
    tuner._rest()
    del tuner._still.update
    with pytest.raises(wb.WorkbenchError, match="more prizes than rounds"):
        _ = tuner.run
    slide(tuner, "rounds", 2)
    assert len(tuner.run) == 12


def test_a_game_that_the_bots_do_not_fit_is_a_refusal(open_tuner):
    tuner = open_tuner(wb.load(Bazaar), games=1, bots=["random"] * 3)
    settled(tuner)
    slide(tuner, "players", 2)
    state = settled(tuner)
    assert "bots lists 3" in state["refusal"]
    assert chart(tuner, "win")["moment"] < state["moment"]


def test_pinning_recalling_and_a_new_baseline(open_tuner):
    tuner = open_tuner()
    slide(tuner, "rounds", 5)
    ask(tuner, "pin", name="긴 <b>")
    slide(tuner, "rounds", 2)
    settled(tuner)
    assert "6 (baseline), 10 (긴 <b>), 4 (now)" in chart(tuner, "turns")["text"]
    assert "긴 &lt;b&gt;" in showing.still(tuner._bench)[0]
    assert "already" in ask(tuner, "pin", name="긴 <b>")["errors"][0]
    ask(tuner, "pin", name="baseline")
    ask(tuner, "recall", name="긴 <b>")
    assert {name: game.params["rounds"] for name, game in tuner.pinned.items()} == {"baseline": 2, "긴 <b>": 5}
    assert tuner._controls.game.params["rounds"] == tuner.game.params["rounds"] == 5
    assert [each["name"] for each in ask(tuner, "unpin", name="긴 <b>")["variants"]] == ["baseline", "now"]


def test_more_fewer_and_other_games(open_tuner):
    tuner = open_tuner()
    first = tuner.run.players
    for games in (60, 5):
        ask(tuner, "games", games=games)
        assert len(tuner.run) == games
        assert_frame_equal(tuner.run.players.head(10), first.head(10))
    ask(tuner, "bots", name="greedy")
    ask(tuner, "reseed")
    assert set(tuner.run.players["bot"]) == {"greedy"}
    assert tuner.run.seed == tuner._bench.pins["baseline"].plan.seed != 3


def test_each_bar_leads_to_a_game_that_shows_it(open_tuner):
    tuner = open_tuner(wb.load(Market, rounds=4), baseline=wb.load(Market), metrics={"best": pl.col("score").max()})
    moment = settled(tuner)["moment"]

    def click(key, at):
        bar = chart(tuner, key)["bars"][at]
        assert ask(tuner, "bar", moment=moment, key=key, games=12, bar=bar)["errors"] == []
        return bar, tuner.table.match

    bar, match = click("win", 1)
    assert (bar["series"], match.game.params["rounds"], list(match.winners)) == ("baseline", 3, [1])
    bar, match = click("score", -1)
    assert any(bar["from"] < score < bar["to"] for score in match.scores)
    assert max(click("best", -1)[1].scores) == tuner.run.players["score"].max()
    ask(tuner, "example", kind="closest")
    margins = tuner.run.players.group_by("game").agg(pl.max("score") - pl.min("score"))["score"]
    assert max(tuner.table.match.scores) - min(tuner.table.match.scores) == margins.min()
    ask(tuner, "close_example")
    assert tuner.table is None


def test_the_line_loads_the_very_game_even_with_an_edited_table():
    game = wb.load(Market, luck=0.25, wares=[{"name": "Apple", "rarity": "rare", "cost": 1, "text": "gain 'a\"b'"}])
    loaded = eval(showing.load_line(game))
    assert loaded.params["luck"] == 0.25
    assert loaded.params["wares"].rows() == [("Apple", "rare", 1, 0, "gain 'a\"b'")]


class Fragile(Rules):
    class Params:
        share: int = param(1, 0, 5)

    async def turn(self):
        await self.choose(0, Buy("x"))
        self.end(0 // self.params.share)


def test_errors_of_the_rules_and_of_a_metric_show_and_pass(open_tuner):
    tuner = open_tuner(wb.load(Fragile), bots="greedy", metrics={"odd": pl.col("trns")})
    assert "nothing to go on" in settled(tuner)["caveats"][0]
    assert "Did you mean 'turns'?" in chart(tuner, "odd")["problem"]
    slide(tuner, "share", 0)
    state = settled(tuner)
    assert state["phase"] == "failed"
    assert "ZeroDivisionError" in state["errors"][0]
    with pytest.raises(wb.WorkbenchError, match="ZeroDivisionError"):
        _ = tuner.run
    ask(tuner, "example", kind="failing")
    assert tuner.table.match.game.params["share"] == 0
    slide(tuner, "share", 2)
    assert (settled(tuner)["phase"], tuner._parts.state["errors"]) == ("done", [])


def test_unfinished_games_are_counted_aloud(open_tuner):
    assert "12 of the games never finished" in settled(open_tuner(max_decisions=2))["unfinished"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"games": 0}, "games"),
        ({"bots": "gredy"}, "greedy"),
        ({"metrics": {"x": 3}}, "polars expression"),
        ({"baseline": wb.load(Fragile)}, "same rules"),
    ],
)
def test_bad_options_are_refused_at_once(options, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.tuner(wb.load(Market), **options)


def test_values_that_a_pinned_variant_displaces_can_be_had_back(open_tuner):
    tuner = open_tuner()
    slide(tuner, "rounds", 5)
    assert ask(tuner, "recall", name="baseline")["leftBehind"] == "rounds=5"
    assert ask(tuner, "recall", name="baseline")["leftBehind"] == "rounds=5"
    assert tuner.game.params["rounds"] == 3
    assert ask(tuner, "back")["leftBehind"] == ""
    assert tuner._controls.game.params["rounds"] == tuner.game.params["rounds"] == 5


def test_an_example_with_a_note_waits_beneath_the_next_ones(open_tuner):
    tuner = open_tuner()
    settled(tuner)
    ask(tuner, "example", kind="longest")
    tuner.table.match.annotate("Drags on")
    ask(tuner, "example", kind="closest")
    assert "get back to 1 game that" in ask(tuner, "example", kind="most one-sided")["example"]
    assert ask(tuner, "close_example")["example"].endswith("longest (the defaults)")
    assert [note.text for note in tuner.table.match.notes] == ["Drags on"]
    assert "1 note" in ask(tuner, "close_example")["closing"] and tuner.table
    assert ask(tuner, "keep_example")["closing"] == "" and tuner.table
    ask(tuner, "close_example", sure=True)
    assert tuner.table is None


def test_the_sentences_compare_with_a_pin_until_it_is_removed(open_tuner):
    tuner = open_tuner()
    slide(tuner, "rounds", 5)
    ask(tuner, "pin", name="long")
    slide(tuner, "rounds", 4)
    settled(tuner)
    assert ask(tuner, "against", name="long")["verdict"] == []
    assert any("turns falls from 10 to 8" in sentence for sentence in settled(tuner)["verdict"])
    ask(tuner, "unpin", name="long")
    assert any("turns rises from 6 to 8" in sentence for sentence in settled(tuner)["verdict"])


def test_an_empty_box_is_a_refusal_and_no_line_is_given_for_one(open_tuner):
    tuner = open_tuner()
    slide(tuner, "rounds", 5)
    assert ask(tuner, "line", shown=True)["line"] == "wb.load(Market, rounds=5)"
    tuner._controls._heard({"box": "rounds", "empty": True})
    slide(tuner, "luck", 0.25)
    assert "rounds has an empty box" in tuner._parts.state["refusal"] and tuner._parts.state["line"] == ""
    tuner._controls._heard({"box": "rounds", "empty": False})  # the same number again
    assert tuner._parts.state["line"] == "wb.load(Market, rounds=5, luck=0.25)"
