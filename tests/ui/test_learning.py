"""Bots that learn, at the table and in the tuner. Lessons are held at a gate, so nothing depends on timing."""

import gc
import re
import threading

import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.ui.test_table import Count, Page
from tests.ui.test_tuner import ask, chart, slide
from workbench.players import lessons, model_cache
from workbench.rules import Action, Rules, param
from workbench.ui.tuner import showing
from workbench.ui.tuner.trial import Trial

PATIENCE = 120


class Pass(Action):
    pass


class Wordy(Rules):
    """Outside the compiled subset."""

    async def turn(self):
        await self.choose(0, Pass())
        self.end(int(re.sub("a", "0", "a")))


class Race(Count):
    class Params:
        players: int = param(2, 2, 3)
        goal: int = param(7, 2, 30)
        worth: int = param(1, 0, 99)
        most: int = param(2, 1, 3)
        fault_at: int = param(99, 0, 99)


class Gate:
    """While it is shut, a lesson reports that it is a quarter done, and stays there."""

    def __init__(self):
        self.open, self.reached, self.left = threading.Event(), threading.Semaphore(0), threading.Semaphore(0)
        self.begun, self.given_up = [], []

    def watch(self, teacher, is_over, lesson, supervision, watch=lessons._watch):
        self.begun.append(lesson.params["goal"])
        if not self.open.is_set():
            supervision.report(0.25)
            self.reached.release()
        while not self.open.wait(0.01):
            if supervision.halt[0]:
                self.given_up.append(lesson.params["goal"])
                self.left.release()
                raise lessons.GivenUp
        watch(teacher, is_over, lesson, supervision)

    def await_lesson(self):
        assert self.reached.acquire(timeout=PATIENCE)

    def await_giving_up(self):
        assert self.left.acquire(timeout=PATIENCE)


@pytest.fixture(autouse=True)
def gate(monkeypatch, tmp_path):
    gate = Gate()
    gate.open.set()
    monkeypatch.setattr(lessons, "_watch", gate.watch)
    monkeypatch.setattr(model_cache, "_folder", lambda: tmp_path / "bots")
    monkeypatch.setattr("workbench.ui.table.pupils.AT_REST", 0)
    monkeypatch.setattr("workbench.ui.tuner.bench.AT_REST", 0)
    monkeypatch.setenv("WORKBENCH_EFFORT", "0.0005")
    yield gate
    gate.open.set()


def after_lessons(page):
    page.table._table.pupils.tutor.wait()
    page.table._table.mover.wait()
    page.send("dismiss")


def players(page):
    return [action.by for action in page.table.match.played]


def test_a_first_lesson_outlasts_clicks_and_a_change_and_the_bot_then_answers(gate):
    gate.open.clear()
    page = Page(Count, seats=["person", "learned"])
    gate.await_lesson()
    page.play(1)
    page.send("go", step=0)
    page.change(goal=9)
    page.play(1)
    page.run_on()
    assert (page["status"], page["lesson"]["done"], page.lines()[-1]) == ("Seat 1 is learning…", 0.25, "1")
    gate.open.set()
    after_lessons(page)
    assert (gate.begun, gate.given_up, page["lesson"]) == ([7, 9], [], None)
    assert players(page) == ["person", "learned"]


def test_a_lesson_is_given_up_for_other_values_for_a_person_and_on_closing(gate):
    wb.learn(wb.load(Count))
    gate.open.clear()
    page = Page(Count, seats=["person", "learned"])
    page.change(goal=8)
    gate.await_lesson()
    assert "adapting" in page["lesson"]["text"]
    page.change(goal=9)
    gate.await_lesson()
    page.send("sit", seat=1, who=0)
    assert page["lesson"] is None
    page.send("sit", seat=0, who=page["sitters"].index("learned"))
    gate.await_lesson()
    page.table.close()
    page.table._table.pupils.tutor.wait()
    assert gate.given_up == [8, 9, 9]


def test_rules_that_do_not_compile_are_refused_for_as_long_as_the_bot_sits():
    page = Page(Wordy, seats="learned")
    after_lessons(page)
    page.run_on()
    page.send("go", step=0)
    assert "A bot cannot learn Wordy" in page["refusals"][0] and page.lines() == [""]
    for seat in 0, 1:
        page.send("sit", seat=seat, who=0)
    assert page["refusals"] == []


def test_advice_starts_no_lesson_and_comes_from_the_learned_bot_once_it_is_there(gate):
    page = Page(Count)

    def speakers():
        page.send("bot")
        page.send("hint")
        page.send("curve", on=True)
        return players(page)[-1], page["hint"]["caption"], page["curve"]["caption"]

    stand_in, *captions = speakers()
    assert stand_in == "greedy" and all("rough" in text and "mcts" in text for text in captions) and not gate.begun
    page.table._table.branches.current.chances[None][0] = [9, 9]
    wb.learn(wb.load(Count))
    stand_in, *captions = speakers()
    assert stand_in == "learned" and all("rough" not in text and "the learned bot" in text for text in captions)
    assert sum(page["curve"]["points"][0][1]) == pytest.approx(1, abs=0.01)  # no point of the other bot is left


def test_a_saved_bot_plays_and_advises_as_it_is(gate, tmp_path):
    path = wb.learn(wb.load(Count)).save(tmp_path / "count.bot")
    page = Page(wb.load(Count, goal=12), 1, seats=["person", str(path)])
    page.run_on()
    page.send("hint")
    assert players(page) == ["person", "learned"] and gate.begun == [7]
    assert page["sitters"][page["seats"][1]["who"]] == "learned, as given"
    assert "rough" in page["hint"]["caption"] and "another version" in page["hint"]["caption"]
    with pytest.raises(wb.WorkbenchError, match="cannot play Pig"):
        wb.table(wb.load("pig"), seats=path)


@pytest.fixture
def open_tuner():
    opened = []
    yield lambda game, **options: opened.append(wb.tuner(game, games=20, seed=3, **options)) or opened[-1]
    for tuner in opened:
        tuner.close()


def drawn(tuner):
    for task in tuner._bench._player, tuner._bench._painter:
        task.wait()
    return tuner._parts.state


@pytest.mark.filterwarnings("ignore::workbench.engine.compiler.InterpretedWarning")
def test_who_plays_when_no_bot_is_named(open_tuner):
    def who(rules, **options):
        tuner = open_tuner(wb.load(rules), **options)
        return *set(tuner.run.players["bot"]), tuner._parts.state["bot"]

    assert who(Count) == ("learned", "learned")
    assert who("pig") == who(Wordy) == who(Count, compiled=False) == ("greedy", "greedy")
    with pytest.raises(wb.WorkbenchError, match="cannot learn Wordy"):
        who(Wordy, bots="learned")


def test_the_tuners_first_lesson_shows_progress_and_outlasts_a_drag(open_tuner, gate):
    gate.open.clear()
    tuner = open_tuner(wb.load(Count))
    gate.await_lesson()
    for goal in 8, 9, 10:
        slide(tuner, "goal", goal)
    state = drawn(tuner)
    assert (state["phase"], state["lesson"]["done"], tuner._parts.charts) == ("learning", 0.25, [])
    gate.open.set()
    assert len(tuner.run) == 20 and (gate.begun, gate.given_up) == ([7, 7, 10], [])


def test_the_old_bot_is_charted_at_once_and_never_passes_for_final(open_tuner, gate):
    tuner = open_tuner(wb.load(Count))
    _ = tuner.run
    gate.open.clear()
    slide(tuner, "goal", 20)
    gate.await_lesson()
    ask(tuner, "pin", name="long")
    state = drawn(tuner)
    assert chart(tuner, "turns")["moment"] == state["moment"] and state["provisional"] and not state["verdict"]
    assert [each["old"] for each in state["variants"]] == [False, True] and "old bot" in state["provisional"]
    assert "Provisional" in showing.still(tuner._bench)[1]
    assert "by the old bot" in ask(tuner, "example", kind="longest")["example"]
    assert ask(tuner, "stop")["phase"] in ("paused", "playing")
    gate.await_giving_up()
    gate.open.set()
    assert len(tuner.run) == 20 and tuner._bench.current.plan.bots[0].model.lesson.params["goal"] == 20
    state = tuner._parts.state
    assert (state["phase"], state["provisional"], state["caveats"]) == ("done", "", []) and state["verdict"]
    begun = len(gate.begun)
    assert not ask(tuner, "reseed")["provisional"] and len(tuner.run) == 20 and len(gate.begun) == begun


def test_a_drag_keeps_nothing_and_its_order_does_not_matter(open_tuner, gate, tmp_path):
    tuner = open_tuner(wb.load(Count))
    _ = tuner.run
    kept = set((tmp_path / "bots").iterdir())
    gate.open.clear()
    for goal in range(8, 14):
        slide(tuner, "goal", goal)
        gate.await_lesson()
    drawn(tuner)
    gc.collect()
    trials = [each for each in gc.get_objects() if type(each) is Trial and each.plan.game.params.get("goal") == 8]
    assert (gate.given_up, trials, set((tmp_path / "bots").iterdir())) == ([8, 9, 10, 11, 12], [], kept)
    gate.open.set()
    _ = tuner.run
    slide(tuner, "goal", 15)
    winding = tuner.run
    for path in set((tmp_path / "bots").iterdir()) - kept:
        path.unlink()
    direct = open_tuner(wb.load(Count, goal=15), baseline=wb.load(Count))
    assert_frame_equal(winding.players, direct.run.players)
    assert tuner._bench.current.plan.bots == direct._bench.current.plan.bots
    tuner._bench.tutor.wait()
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("workbench-learn")]


def test_a_longer_lesson_for_one_variant_is_given_to_all(open_tuner):
    tuner = open_tuner(wb.load(Race))
    efforts = []
    for name, value in ("goal", 9), ("players", 3):
        slide(tuner, name, value)
        _ = tuner.run
        (effort,) = {round(t.plan.bots[0].model.lesson.total_effort, 9) for t in tuner._bench.trials.values()}
        efforts.append(effort)
    assert efforts[0] < efforts[1]


def test_a_bot_that_is_given_stays_as_it_is_and_the_tuner_says_so(open_tuner, gate):
    tuner = open_tuner(wb.load(Count), bots=wb.learn(wb.load(Count)))
    assert drawn(tuner)["caveats"] == []
    slide(tuner, "goal", 9)
    assert "does not adapt" in drawn(tuner)["caveats"][0] and gate.begun == [7]
