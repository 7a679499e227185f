import _thread
import signal
import threading

import polars as pl
import pytest

import workbench as wb
from tests.bots.puzzles import Pick, picks
from tests.bots.test_honesty import assert_same_run
from workbench.errors import RulesError
from workbench.rules import Array, Event, Rules, param, per_seat
from workbench.runs import run as run_module
from workbench.runs.dispatch import Stop, play_batches
from workbench.runs.plan import make_plan
from workbench.runs.run import run_of


class Tick(Event):
    count: int
    options: float | None
    even: bool


class Mishaps(Rules):
    """One set of rules for several faults, so that it is compiled once."""

    class Params:
        fault: str = param("none", choices=("none", "index", "overflow", "score", "setup", "defeat"))
        ticks: int = param(0, 0, 100_000)

    scores: Array[int] = per_seat()
    rare: bool

    def setup(self):
        self.rare = self.random(50) == 0
        if self.rare and self.params.fault == "setup":
            self.scores[2] = 0

    async def turn(self):
        await self.choose(0, picks(2))
        for count in range(self.params.ticks):
            self.log(Tick(count, count / 2 if count else None, count % 2 == 0))
        pick = await self.choose(1, Pick(1), Pick(2))
        if self.rare and self.params.fault == "index":
            self.scores[1 + pick.number] = 1  # out of range
        if self.rare and self.params.fault == "overflow":
            self.scores[0] = (pick.number << 70) % 7
        if self.params.fault == "defeat":
            self.end_in_defeat("beaten")
        self.end()

    def score(self, seat) -> int:
        return self.scores[seat + 2 * (self.rare and self.params.fault == "score")]


@pytest.fixture(scope="module")
def pig():
    return wb.simulate(wb.load("pig", goal=30), 300, ["greedy", "random"], seed=0, standings=True)


@pytest.fixture(scope="module")
def first_rare_game():
    seeds = wb.simulate(wb.load(Mishaps), 500, "random", seed=0).games["seed"]
    return next(number for number, seed in enumerate(seeds) if wb.load(Mishaps).new(seed).view(None)["rare"])


def test_the_frames_have_plain_columns(pig):
    whole, text = pl.Int64, pl.String
    assert pig.games.schema == {
        "game": whole,
        "seed": whole,
        "turns": whole,
        "decisions": whole,
        "finished": pl.Boolean,
        "ending": text,
    }
    assert pig.players.schema == {"game": whole, "seat": whole, "bot": text, "score": whole, "win": pl.Float64}
    assert pig.events.columns == [
        "game",
        "step_index",
        "turn",
        "player",
        "event",
        "action",
        "action_kind",
        "options",
        "pips",
    ]
    assert set(pig.events.dtypes) == {whole, text}
    assert pig.games["game"].to_list() == list(range(300)) and pig.games["seed"].max() < 10**14


@pytest.mark.parametrize("number", [0, 7, 299])
def test_a_replay_is_the_game_in_the_frames(pig, number):
    match, row = pig.replay(number), pig.games.row(number, named=True)
    assert (match.seed, len(match.history), match.ending) == (row["seed"], row["decisions"], row["ending"])
    assert match.events.drop("game").equals(pig.events.filter(game=number).drop("game"))
    players = pig.players.filter(game=number)
    assert players["score"].to_list() == match.scores and players.filter(win=1)["seat"].to_list() == match.winners
    assert {action.by for action in match.played} <= {"greedy", "random"}


def test_standings_are_the_rolls_that_were_banked(pig):
    turns = pig.events.filter(game=3).group_by("turn", "player", maintain_order=True).agg(pl.col("pips").drop_nulls())
    scores, expected = [0, 0], []
    for turn, player, rolls in turns.rows():
        scores[player] += 0 if 1 in rolls else sum(rolls)
        expected += [(3, turn, 0, scores[0]), (3, turn, 1, scores[1])]
    assert pig.standings.filter(game=3).rows() == expected


def test_a_game_depends_on_its_number_and_not_on_what_is_recorded(pig):
    shorter = wb.simulate(pig.game, 50, ["greedy", "random"], seed=0, events=False)
    assert shorter.games.equals(pig.games.head(50))
    assert shorter.replay(7).history == pig.replay(7).history
    with pytest.raises(wb.WorkbenchError, match="events=True"):
        shorter.scan("events")


def test_a_recipe_repeats_a_run_whose_seed_was_picked():
    run = wb.simulate(wb.load("pig"), 20, [wb.bot("greedy", mistakes=0.5), "random"], rotate=True)
    assert_same_run(run, wb.simulate(run.game, **run.recipe))


def test_bot_seed_changes_the_choices_but_not_the_dice():
    one, other = (wb.simulate(wb.load("pig"), 1, "random", 0, bot_seed=seed).events for seed in (0, 1))
    assert one["action"].to_list() != other["action"].to_list()
    assert one["pips"].drop_nulls().head(20).equals(other["pips"].drop_nulls().head(20))


def test_a_capped_game_is_unfinished_and_never_a_draw():
    run = wb.simulate(wb.load("pig"), 3, wb.bot("random", avoid="roll"), max_decisions=25)
    assert run.games.select("decisions", "finished", "ending").rows() == [(25, False, None)] * 3
    assert run.players["win"].null_count() == 6 and "3 unfinished" in repr(run)
    assert not run.replay(0).over


@pytest.mark.parametrize(("fault", "win"), [("none", 0.5), ("defeat", 0)])
def test_a_draw_is_shared_and_a_defeat_is_not(fault, win):
    assert wb.simulate(wb.load(Mishaps, fault=fault), 2, "random").players["win"].to_list() == [win] * 4


def test_many_different_events_between_two_decisions():
    fast, slow = (wb.simulate(wb.load(Mishaps, ticks=1000), 3, "random", 0, compiled=mode) for mode in (True, False))
    assert_same_run(fast, slow)
    ticks = wb.simulate(wb.load(Mishaps, ticks=40_000), 2, "random", 0, workers=1).events.filter(event="tick")
    assert ticks["count"].to_list() == list(range(40_000)) * 2
    assert ticks.select("event_options", "even").head(2).rows() == [(None, True), (0.5, False)]


def test_a_worker_does_not_keep_every_event_that_it_has_ever_seen():
    plan = make_plan(wb.load(Mishaps, ticks=70_000), bots="random", seed=0)
    batches = list(play_batches(plan, 0, 2, workers=1))
    assert max(batch.records.height for batch in batches) <= 70_002  # one game's ticks and its two decisions
    assert run_of(plan, batches).events.filter(event="tick")["count"].to_list() == list(range(70_000)) * 2


@pytest.mark.parametrize(
    ("bots", "options"),
    [("random", {"workers": 1}), ("random", {"workers": 4}), ("greedy", {}), ("random", {"compiled": False})],
)
def test_an_error_leads_to_the_authors_line_and_a_match(first_rare_game, bots, options):
    with pytest.raises(RulesError, match=f"In game {first_rare_game} .*out of range") as caught:
        wb.simulate(wb.load(Mishaps, fault="index"), 5000, bots, seed=0, **options)
    error = caught.value
    assert isinstance(error.__cause__, IndexError)
    assert any(entry.name == "turn" for entry in pytest.ExceptionInfo.from_exception(error.__cause__).traceback)
    with pytest.raises(RulesError):
        while True:
            error.match.apply(error.match.actions()[0])


@pytest.mark.parametrize(
    ("fault", "line"), [("overflow", "<< 70"), ("score", "return self.scores"), ("setup", r"scores\[2\]")]
)
def test_other_faults_name_their_game_and_line(first_rare_game, fault, line):
    with pytest.raises(RulesError, match=f"In game {first_rare_game} .*{line}"):
        wb.simulate(wb.load(Mishaps, fault=fault), 5000, "random", seed=0)


@pytest.fixture
def interruptible():
    """A shell's background job ignores Ctrl-C, and the run would then go on for days."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_an_interrupt_stops_the_workers(interruptible):
    game, slow = wb.load("connect-four"), wb.bot("mcts", simulations=200_000)
    wb.simulate(game, 1, "random")
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        wb.simulate(game, 100_000, slow, events=False)
    for thread in threading.enumerate():
        if thread.name.startswith("workbench-run"):
            thread.join(10)
            assert not thread.is_alive()


def test_batches_can_be_stopped_and_carried_on_at_either_speed(pig):
    options = {"bots": ["greedy", "random"], "seed": 0}
    stop, batches = Stop(), []
    for batch in play_batches(make_plan(pig.game, compiled=False, **options), 0, 300, stop=stop):
        batches.append(batch)
        stop.set()
    plan = make_plan(pig.game, **options)
    assert_same_run(run_of(plan, [*batches, *play_batches(plan, batches[0].count, 300)]), pig)


def test_too_many_events_are_refused_early():
    with pytest.raises(wb.WorkbenchError, match=r"events=False.*out="):
        wb.simulate(wb.load("pig"), 10**9, "random")


def test_a_frame_too_large_to_hold_can_still_be_queried(monkeypatch):
    monkeypatch.setattr(run_module, "MOST_FRAME_BYTES", 10_000)
    run = wb.simulate(wb.load("pig"), 50, "random", 0)
    with pytest.raises(wb.WorkbenchError, match=r'run.scan\("events"\)'):
        _ = run.events
    assert run.scan("events").filter(event="decision").collect().height == run.games["decisions"].sum()


def test_a_run_shows_itself(pig):
    assert repr(pig) == "<Pig: 300 games, greedy against random, seed 0>"
    assert "<img" in pig._repr_html_()
    wins = pig.summary().filter(metric="win", subject="seat 0")["estimate"].item()
    assert wins == pytest.approx(pig.players.filter(seat=0)["win"].mean())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"games": 0}, "games cannot be 0"),
        ({"games": 2.5}, "whole number"),
        ({"bots": ["random"]}, "2 seats"),
        ({"bots": "smart"}, "no bot 'smart'"),
        ({"workers": 0}, "workers cannot be 0"),
        ({"seed": -1}, "seed cannot be -1"),
        ({"events": "no"}, "True or False"),
        ({"executor": "tcp"}, "Dask client"),
        ({"out": 3}, "path of a folder"),
    ],
)
def test_bad_arguments_are_refused(options, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.simulate(wb.load("pig"), **options)


def test_replaying_a_game_that_is_not_there(pig):
    with pytest.raises(wb.WorkbenchError, match="0 to 299"):
        pig.replay(300)
