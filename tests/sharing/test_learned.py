"""Learned bots travel in playtests and in run folders."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import workbench as wb
from tests.sharing.samples import first, members_of, playtest_of, rewritten
from workbench.cache import cache_folder
from workbench.players import lessons
from workbench.runs import folders

ELSEWHERE = """
import json, workbench as wb
playtest = wb.Playtest.open("sent.playtest")
again = wb.Playtest()
again.add(playtest.runs[0])
again.save("again.playtest")
histories = [wb.Run.open("folder").replay(3).history, playtest.runs[0].replay(3).history]
print(json.dumps([playtest.verify().frame["result"].to_list(), histories]))
"""


@pytest.fixture(scope="module")
def game():
    return wb.load("pig", goal=20)


@pytest.fixture(scope="module")
def run(game):
    return wb.simulate(game, 10, "learned", 0)


@pytest.fixture(scope="module")
def sent(game, run, tmp_path_factory):
    comparison = wb.compare(game, game.replace(goal=25), games=10, bots="learned", seed=0, progress=False)
    return playtest_of(run, comparison).save(tmp_path_factory.mktemp("learned") / "sent.playtest")


def bots_in(file):
    return [name for name in members_of(file) if name.endswith(".bot")]


def version_of(file):
    return json.loads(members_of(file)["playtest.json"])["version"]


def test_all_plays_again_on_a_computer_that_has_learned_nothing(game, sent):
    here, cache = sent.parent, sent.parent / "cache"
    other = wb.simulate(game, 10, [wb.learn(game, seed=5, effort=0.001), "random"], 0, out=here / "folder")
    shutil.copytree(cache_folder(), cache, ignore=lambda _, names: [it for it in names if not it.endswith(".code")])
    environment = {**os.environ, "WORKBENCH_CACHE": str(cache), "WORKBENCH_EFFORT": "0.003"}
    results, histories = json.loads(
        subprocess.check_output([sys.executable, "-c", ELSEWHERE], cwd=here, env=environment)
    )
    assert results == ["same", "same"]
    assert histories == [other.replay(3).history, wb.Playtest.open(sent).runs[0].replay(3).history]
    assert bots_in(here / "again.playtest") == bots_in(sent)


def test_a_model_is_stored_once_merged_and_left_out_of_the_report(sent, tmp_path):
    assert (len(bots_in(sent)), version_of(sent)) == (1, 2)
    mine = playtest_of("Only words")
    assert version_of(mine.save(tmp_path / "words.playtest")) == 1
    assert bots_in(mine.merge(sent).save(tmp_path / "merged.playtest")) == bots_in(sent)
    bare = rewritten(sent, tmp_path / "bare.playtest", lambda _, files: files.pop(bots_in(sent)[0]))
    reports = [wb.Playtest.open(file).export(tmp_path / "report.html").read_bytes() for file in (sent, bare)]
    assert reports[0] == reports[1]


def set_run(bot):
    return lambda contents, _: first(contents, "run")["recipe"].update(bots=[bot, "random"])


def set_analysis(**options):
    return lambda contents, _: first(contents, "analysis")["recipe"]["options"].update(options)


def damage(contents, files):
    files.update({name: b"torn" for name in files if name.endswith(".bot")})


@pytest.mark.parametrize(
    ("edit", "row", "said"),
    [
        (damage, 0, "is damaged"),
        (set_run({"kind": "learned", "model": "0" * 20}), 0, "is missing"),
        (set_run({"kind": "learned", "model": "../my"}), 0, "not on this computer"),
        (set_run("learned"), 0, "yet to learn"),
        (set_run({"kind": "learned", "adapts": 900}), 0, "yet to learn"),
        (set_run("my.bot"), 0, "There is no bot 'my.bot'"),
        (set_analysis(bots="my.bot"), 1, "There is no bot 'my.bot'"),
        (set_analysis(bots=["random", {"kind": "learned", "effort": 900}]), 1, "yet to learn"),
        (set_analysis(bots={"bot": {"kind": "learned", "adapts": 900}}), 1, "verify(effort=1800) allows it"),
    ],
)
def test_a_recipe_starts_no_long_lesson_and_reads_no_path(sent, edit, row, said, tmp_path, monkeypatch):
    monkeypatch.setattr(lessons, "_lesson_for", lambda *_: pytest.fail("A lesson was asked for."))
    playtest = wb.Playtest.open(rewritten(sent, tmp_path / "odd.playtest", edit))
    verdict = playtest.verify(effort=0).frame.row(row, named=True)
    assert verdict["result"] != "same" and said in verdict["detail"]


def test_the_allowance_is_for_the_whole_file(sent, tmp_path):
    def twice(contents, _):
        contents["items"] = [first(contents, "analysis")] * 2

    playtest = wb.Playtest.open(rewritten(sent, tmp_path / "twice.playtest", twice))
    assert playtest.verify(effort=3 * 0.002 * 0.08).frame["result"].to_list() == ["same", "not checked"]


def test_a_folder_whose_bot_is_damaged_still_gives_its_frames(game, run, tmp_path):
    wb.simulate(game, 10, "learned", 0, out=tmp_path)
    (file,) = (tmp_path / "bots").iterdir()
    file.write_bytes(b"torn")
    opened = wb.Run.open(tmp_path)
    assert opened.games.equals(run.games)
    with pytest.raises(wb.WorkbenchError, match=r"cannot be replayed.*is damaged"):
        opened.replay(0)


def test_a_folder_with_no_games_can_be_used_again(game, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folders, "bot_files", lambda stored: {"bots/a.bot": b""})
        folders.write_run(tmp_path, folders.make_plan(game), 1, map(interrupt, [0]))
    wb.simulate(game, 1, "random", 0, out=tmp_path)
    assert json.loads((tmp_path / "run.json").read_text())["format"] == 1
