import json

import altair as alt
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.sample_games import SAMPLES, Market, Meadow
from tests.sharing.samples import first, members_of, played, playtest_of, reopened, rewritten, words
from workbench.sharing import recording

RACE = """
from workbench.rules import Action, Array, Rules, Seat, param, per_seat

class Walk(Action):
    steps: int

class {name}(Rules):
    class Params:
        goal: int = param(9, 1, 99)

    seats = 2
    scores: Array[int] = per_seat()
    player: Seat

    async def turn(self):
        walk = await self.choose(self.player, [Walk(n) for n in (1, 2) if {allowed}])
        self.scores[self.player] += walk.steps * {pace}
        if self.scores[self.player] >= self.params.goal:
            self.end(self.player)
        self.player = self.next_seat(self.player)
"""


def race(folder, name, allowed="True", pace=1):
    path = folder / "race.py"
    path.write_text(RACE.format(name=name, allowed=allowed, pace=pace))
    return path


def saved_race(folder, name):
    game = wb.load(race(folder, name), goal=20)
    match = game.new(seed=3)
    for _ in range(8):
        match.apply("walk 2")
    match.annotate("Too easy", step=6, author="A")
    run = wb.simulate(game, games=5, bots="random", seed=0, compiled=False, progress=False)
    return match, playtest_of(match, run).save(folder / "race.playtest")


def small_run(bots="random", **options):
    return wb.simulate(wb.load(Market), games=4, bots=bots, seed=2, compiled=False, progress=False, **options)


@pytest.fixture(scope="module")
def with_run(tmp_path_factory):
    run = small_run()
    return run, playtest_of(run).save(tmp_path_factory.mktemp("run") / "run.playtest")


@pytest.mark.parametrize("rules", SAMPLES)
def test_a_match_comes_back_as_every_seat_saw_it_and_resumes(rules, tmp_path):
    match = played(rules, 14)
    match.annotate("너무 빨라요", step=2, author="준")
    playtest = reopened(playtest_of(match), tmp_path)
    (saved,) = playtest.matches
    for name in ("history", "notes", "scores", "winners", "over", "seed"):
        assert getattr(saved, name) == getattr(match, name)
    assert saved.params == match.game.params
    for step in (0, 7, len(match.history)):
        for seat in (None, 0, 1):
            assert saved.scene(seat, step=step).to_svg() == match.at(step).scene(seat).to_svg()
    resumed = saved.resume()
    assert (resumed.position(), resumed.notes, resumed.actions()) == (match.position(), match.notes, match.actions())
    assert playtest.verify()


def test_a_long_match_is_drawn_when_needed_and_as_it_stood(tmp_path, monkeypatch):
    match = played(steps=6)
    at_once = playtest_of(match)
    monkeypatch.setattr(recording, "_MOST_AT_ONCE", 0)
    later = playtest_of(match)
    match.undo()
    for seat in (1, None):
        pages = [it.export(tmp_path / "a.html", seat=seat).read_bytes() for it in (at_once, later)]
        assert pages[0] == pages[1]
    assert reopened(later, tmp_path).matches[0].scene(2).to_svg() == played(steps=6).scene(2).to_svg()
    broken = playtest_of(match)
    monkeypatch.setattr(wb.Match, "scene", lambda *_: 1 / 0)
    with pytest.warns(UserWarning, match="The picture of step 0 failed"):
        assert reopened(broken, tmp_path).matches[0].history == match.history


def test_a_match_from_a_position_resumes_and_a_resampled_one_says_why_not(tmp_path):
    start = played(steps=0, seed=8, hand_limit=5).position()
    match = played(steps=6, position=start, hand_limit=5)
    playtest = reopened(playtest_of(match, match.resample(seed=1)), tmp_path)
    assert playtest.matches[0].resume().position() == match.position()
    with pytest.raises(wb.WorkbenchError, match="resampled"):
        playtest.matches[1].resume()
    assert playtest.verify().frame["result"].to_list() == ["same", "not checked"]


def test_a_table_parameter_travels_with_the_match_but_never_as_a_path(tmp_path):
    game = wb.load("tir-na-nog")
    cards = game.params["cards"].with_columns(cost=pl.lit(1))
    file = playtest_of(played(game, 3, cards=cards)).save(tmp_path / "a.playtest")
    assert wb.Playtest.open(file).matches[0].resume().game.params["cards"]["cost"].unique().to_list() == [1]
    cards.write_csv(sheet := tmp_path / "cards.csv")
    rewritten(file, file, lambda contents, _: first(contents, "match")["rules"]["params"].update(cards=str(sheet)))
    with pytest.raises(wb.WorkbenchError, match="not a list of rows"):
        wb.Playtest.open(file).matches[0].resume()


def test_after_a_rule_change_all_opens_and_only_resuming_fails(tmp_path):
    match, file = saved_race(tmp_path, "Sprint")
    edited = race(tmp_path, "Sprint", allowed="n == 1 or self.scores[self.player] < 4")  # seat 0 has 4 before step 5
    playtest = wb.Playtest.open(file)
    saved = playtest.matches[0]
    assert (words(saved), saved.scores, len(playtest.runs[0])) == ([(6, "Too easy")], [8, 8], 5)
    assert saved.scene(step=6).to_svg() == match.at(6).scene().to_svg()
    report = playtest.export(tmp_path / "race.html").read_text(encoding="utf-8")
    assert "Too easy" in report and "Win share by seat" in report
    for rules in (edited, None):  # the second time, the edited rules are the latest of that name
        with pytest.raises(wb.WorkbenchError, match="At step 5: 'walk 2' is not legal"):
            saved.resume(rules)
    verdict = playtest.verify(edited)
    assert not verdict and verdict.frame["result"].to_list() == ["differs", "differs"]

    with pytest.warns(UserWarning, match="At step 1 the score differs in total: it was 2, and is now 4"):
        assert saved.resume(race(tmp_path, "Sprint", pace=2)).diverged_at == 1
    assert playtest.verify(race(tmp_path, "Sprint"))


def test_without_the_rules_it_opens_takes_notes_and_says_what_is_missing(with_run, tmp_path):
    def rename(contents, _):
        for rules in [first(contents, "match")["rules"], *first(contents, "run")["rules"]]:
            rules.update(name="Unheard", id=str(tmp_path / "planted.py"))

    (tmp_path / "planted.py").write_text("raise SystemExit('a file chose the code to run')")
    file = wb.Playtest.open(with_run[1]).merge(playtest_of(played(steps=3))).save(tmp_path / "a.playtest")
    playtest = wb.Playtest.open(rewritten(file, file, rename))
    playtest.matches[0].annotate("Still works", step=1, marks=[(30, 30)])
    assert words(reopened(playtest, tmp_path).matches[0]) == [(1, "Still works")]
    assert_frame_equal(playtest.runs[0].summary(), with_run[0].summary())
    assert playtest.verify().frame["result"].to_list() == ["not checked"] * 2 and not playtest.verify()
    for needs_rules in (playtest.matches[0].resume, lambda: playtest.runs[0].replay(0)):
        with pytest.raises(wb.WorkbenchError, match="not at hand"):
            needs_rules()


def test_a_run_comes_back_whole_with_its_recipe(with_run):
    run, file = with_run
    playtest = wb.Playtest.open(file)
    (saved,) = playtest.runs
    for name in ("games", "players", "events"):
        assert_frame_equal(getattr(saved, name), getattr(run, name))
    assert (saved.seed, saved.replay(3).history, repr(saved)) == (2, run.replay(3).history, repr(run))
    record = first(json.loads(members_of(file)["playtest.json"]), "run")
    assert record["recipe"]["bots"] == [{"kind": "random"}] * 3 and record["rules"][0]["params"]["hand_limit"] == 3
    assert playtest.verify()


@pytest.mark.parametrize(
    ("change", "detail"),
    [({"seed": 3}, "games table differs"), ({"out": "here"}, "cannot have 'out'"), ({"games": 10**9}, "the 4 games")],
)
def test_verify_notices_a_recipe_that_does_not_fit(with_run, tmp_path, monkeypatch, change, detail):
    monkeypatch.chdir(tmp_path)
    file = rewritten(with_run[1], tmp_path / "a.playtest", lambda it, _: first(it, "run")["recipe"].update(change))
    verdict = wb.Playtest.open(file).verify()
    assert not verdict and detail in repr(verdict) and not (tmp_path / "here").exists()


def test_a_function_bot_is_never_called_verified(tmp_path):
    playtest = wb.Playtest("Mine")
    playtest.add(small_run(lambda view, actions, rng: actions[0]), events=False)
    playtest = reopened(playtest, tmp_path)
    assert not playtest.verify() and "not checked" in repr(playtest.verify())
    assert not playtest.runs[0].frames.has_events


def test_an_analysis_is_reproduced(tmp_path):
    game = wb.load("tic-tac-toe")
    result = wb.compare(game, game, games=6, bots="random", seed=0, progress=False)
    playtest = reopened(playtest_of(result), tmp_path)
    assert playtest.verify().frame["result"].to_list() == ["same"]
    assert result.method in playtest._repr_html_()


def test_items_keep_their_order_and_saving_again_gives_the_same_bytes(tmp_path):
    frame = pl.DataFrame({"x": [1, 2]})
    match = played(Meadow, 2)
    playtest = playtest_of("One", match, alt.Chart(frame).mark_bar().encode(x="x"), "Two", frame, match.scene())
    file = playtest.save(tmp_path / "a.playtest")
    kinds = [item["kind"] for item in json.loads(members_of(file)["playtest.json"])["items"]]
    assert kinds == ["text", "match", "chart", "text", "table", "board"]
    assert wb.Playtest.open(file).save(tmp_path / "b.playtest").read_bytes() == file.read_bytes()
    assert repr(playtest) == "<Playtest 'Test': 2 texts, 1 match, 1 chart, 1 table, 1 board>"


def test_a_match_is_taken_as_it_stands_but_its_notes_keep_up():
    match = played(steps=4)
    kept, dropped = match.annotate("Kept"), match.annotate("Dropped")
    playtest = playtest_of(match)
    match.edit_note(kept, "Reworded")
    match.remove_note(dropped)
    assert words(playtest.matches[0]) == [(4, "Reworded")]
    playtest.add(match)
    match.apply(match.actions()[0])
    assert [(len(saved.history), words(saved)) for saved in playtest.matches] == [(4, [(4, "Reworded")])]


def test_a_note_that_was_removed_and_pinned_again_survives_a_file_with_branches(tmp_path):
    match, branch = played(Meadow, 2), played(Meadow, 1)
    note = match.annotate("Again", step=1)
    playtest = playtest_of([match, branch])
    match.remove_note(note)
    match.annotate("Again", step=1)
    playtest.add(match)
    assert [words(saved) for saved in reopened(playtest, tmp_path).matches] == [[(1, "Again")]] * 2


def test_an_undone_note_is_saved_on_a_branch_of_its_own(tmp_path):
    match = played(Meadow, 2)
    match.annotate("Shared", step=1)
    match.annotate("Undone")
    undone = match.history
    match.undo()
    match.apply(next(action for action in match.actions() if action != undone[-1]))
    playtest = reopened(playtest_of(match), tmp_path)
    assert [saved.history for saved in playtest.matches] == [match.history, undone]
    assert [words(saved) for saved in playtest.matches] == [[(1, "Shared")], [(1, "Shared"), (2, "Undone")]]
    assert playtest.export(tmp_path / "a.html").read_text(encoding="utf-8").count("Shared") == 1


def test_a_table_brings_its_branches_and_notes_pinned_on_a_resumed_one_are_saved(tmp_path):
    playtest = reopened(playtest_of(played(Meadow, 3)), tmp_path)
    table = wb.table(playtest.matches[0])
    table.match.annotate("Seen at the table", step=1)
    table.match.undo()
    table.match.apply(next(it for it in table.match.actions() if it != playtest.matches[0].history[2]))
    table.match.annotate("Better")
    expected = [[(1, "Seen at the table")], [(1, "Seen at the table"), (3, "Better")]]
    assert [words(saved) for saved in reopened(playtest, tmp_path).matches] == expected
    assert words(playtest_of(table).matches[-1]) == expected[1]
    table.close()


@pytest.mark.parametrize(
    ("thing", "cause"),
    [
        (7, "cannot hold 7"),
        (wb.load(Market), r"game\.new"),
        ("x" * 200_001, "200,000 letters"),
        (pl.DataFrame({"x": [b"bytes"]}), "holds Binary"),
    ],
    ids=["number", "game", "long text", "bytes"],
)
def test_what_it_cannot_hold_is_refused_and_nothing_is_added(thing, cause):
    playtest = wb.Playtest("Empty")
    with pytest.raises(wb.WorkbenchError, match=cause):
        playtest.add("Fine", thing)
    assert repr(playtest) == "<Playtest 'Empty': empty>"


def test_another_game_of_the_same_name_is_not_taken_for_it(tmp_path):
    playtest = wb.Playtest("Namesakes")
    playtest.add(match := wb.load(Market).new(seed=1))
    playtest.save(tmp_path / "namesakes.playtest")
    namesake = type("Market", (Meadow,), {})
    resumed = wb.Playtest.open(tmp_path / "namesakes.playtest").matches[0].resume()
    assert resumed.position() == match.position() != wb.load(namesake).new(seed=1).position()
