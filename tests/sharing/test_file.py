import json
import os
import random
import signal
import subprocess
import sys
import zipfile

import polars as pl
import pytest

import workbench as wb
from tests.sharing.samples import VERSION_1, first, members_of, played, playtest_of, rewritten, words
from workbench.assets import DATA
from workbench.sharing import archive


def refusal(path):
    with pytest.raises(wb.WorkbenchError) as caught:
        wb.Playtest.open(path)
    assert path.name in str(caught.value)
    return str(caught.value)


def test_the_version_1_file_opens_whole(tmp_path):
    """The file is never made again: every later release must read it as it is."""
    playtest = wb.Playtest.open(VERSION_1)
    line, branch, market = playtest.matches
    assert playtest.title == "Version 1, 버전 1"
    assert line.history == ["mark a1", "mark b1", "mark a2", "mark b2", "mark a3"]
    assert (line.over, line.winners, line.seed) == (True, [0], 7)
    assert words(line) == [(1, "A corner"), (4, "Should block, 막아야 해요")]
    note = line.notes[1]
    assert (note.author, note.marks, note.arrows) == ("Seat 1", ("a3", (20, 30)), (("b2", "a3"),))
    assert (branch.history[3], words(branch)) == ("mark a3", [(1, "A corner"), (4, "Blocked")])
    assert line.resume().winners == [0]
    assert market.params["hand_limit"] == 2 and market.scene(0).to_svg() != market.scene(1).to_svg()
    assert [run.players["bot"].unique().to_list() for run in playtest.runs] == [["random"], ["person"]]
    assert playtest.runs[0].summary().height and playtest.runs[0].events["game"].n_unique() == 20
    for seat in (None, 1):
        assert "막아야 해요" in playtest.export(tmp_path / "a.html", seat=seat).read_text(encoding="utf-8")
    assert set(members_of(playtest.save(tmp_path / "a.playtest"))) == set(members_of(VERSION_1))


def test_the_sample_opens_and_its_match_still_plays_the_same():
    """After a change to the rules of Dice, copy in the file that notebooks/03-sharing.ipynb saves."""
    saved = wb.Playtest.open(DATA / "flush.playtest").matches[0]
    assert saved.notes and saved.resume().diverged_at is None


def test_a_cut_file_is_refused_wherever_it_is_cut(tmp_path):
    whole, file = VERSION_1.read_bytes(), tmp_path / "cut.playtest"
    for size in (1, 3, 30, 1000, len(whole) // 2, len(whole) - 23, len(whole) - 10, len(whole) - 1):
        file.write_bytes(whole[:size])
        assert "cut short" in refusal(file)
    file.write_bytes(b"")
    assert "empty" in refusal(file)


def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path):
    source = playtest_of("Text", played(steps=2)).save(tmp_path / "whole.playtest")
    whole, file, refused = source.read_bytes(), tmp_path / "flipped.playtest", 0
    for place in [*range(0, len(whole), 37), *range(len(whole) - 170, len(whole))]:
        file.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            assert wb.Playtest.open(file)._packed() == members_of(source)
        except wb.WorkbenchError as error:
            assert file.name in str(error)
            refused += 1
    assert refused > len(whole) / 37 / 2


def test_other_files_are_refused_by_what_they_are(tmp_path):
    assert "No such file" in refusal(tmp_path / "missing.playtest")
    assert "not a file" in refusal(tmp_path)
    assert "open it in a browser" in refusal(playtest_of("Text").export(tmp_path / "report.html"))
    with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as file:
        file.writestr("readme.txt", "Hello")
    assert "no playtest.json" in refusal(other)


def replay_edit(edit):
    def apply(contents, members):
        name = first(contents, "match")["replay"]
        edit(replay := json.loads(members[name]))
        members[name] = json.dumps(replay)

    return apply


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda it, _: it.update(version=3, items=None), "newer format, version 3"),
        (lambda it, _: it.update(version="1"), "version cannot be '1'"),
        (lambda it, _: it.update(format="other"), "not a playtest file"),
        (lambda it, _: it.pop("title"), "missing required field `title`"),
        (lambda it, _: it["items"].append({"kind": "pickle"}), "kind is wrong. Invalid enum value 'pickle'"),
        (lambda it, _: first(it, "match").update(winners=[True]), "winners[0] is wrong. Expected `int`, got `bool`"),
        (lambda it, _: first(it, "match").update(diverged_at=10**30), "diverged_at is wrong"),
        (replay_edit(lambda it: it["views"][0]["steps"][0].update(size=[1, 10**400])), "size[1] is wrong"),
        (lambda it, _: it.update(items=[{"kind": "text", "markdown": ""}] * 2001), "too large. It has 2,001 items"),
        (lambda it, _: first(it, "match")["notes"][0].update(step=99), "step 99 of 5"),
        (lambda it, _: first(it, "match").update(seed=float("nan")), "NaN is not a number"),
        (lambda it, files: files.pop(first(it, "match")["replay"]), "is missing"),
        (lambda it, files: files.update({first(it, "match")["replay"]: "[" * 100_000}), "not valid JSON"),
        (lambda it, files: files.update({first(it, "run")["tables"]["games"]: "PAR1"}), "not valid Parquet"),
        (lambda it, files: files.update({first(it, "chart")["figures"][0]["light"]: "<!DOCTYPE a><a/>"}), "DOCTYPE"),
        (replay_edit(lambda it: it["views"][1]["steps"].pop()), "a board for each step"),
        (replay_edit(lambda it: it["views"][0]["steps"][0]["pieces"].append(-1)), "lacks its size or a piece"),
        (replay_edit(lambda it: it["pieces"].append(["Script", 1])), "is not a piece"),
    ],
)
def test_a_file_with_wrong_contents_is_refused_by_cause(tmp_path, edit, cause):
    assert cause in refusal(rewritten(VERSION_1, tmp_path / "wrong.playtest", edit))


def places(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(item)


def test_any_odd_value_is_refused_or_still_makes_a_report(tmp_path):
    rng, odd = random.Random(0), [None, -1, 10**30, 1e308, "", "\ud800<", [], [[]], {}, {"a": None}, True]

    def spoil(contents, members):
        name = first(contents, "match")["replay"]
        replay = json.loads(members[name])
        holder, key = rng.choice(list(places(rng.choice([contents, contents, replay]))))
        holder[key] = rng.choice(odd)
        members[name] = json.dumps(replay)

    match = played("tic-tac-toe", 2)
    match.annotate("Note", marks=["a1"], arrows=[("a1", "b2")])
    source = playtest_of("Text", match, pl.DataFrame({"x": [1]}), match.scene()).save(tmp_path / "whole.playtest")
    outcomes = set()
    for _ in range(150):
        try:
            playtest = wb.Playtest.open(rewritten(source, tmp_path / "odd.playtest", spoil))
            playtest.export(tmp_path / "odd.html", seat=rng.choice([None, 0]))
            playtest.verify()
            outcomes.add("report")
        except wb.WorkbenchError:
            outcomes.add("refused")
    assert outcomes == {"report", "refused"}


def test_oversized_files_are_refused_before_they_are_unpacked(tmp_path):
    with (huge := tmp_path / "huge.playtest").open("wb") as file:
        file.truncate(archive.MOST_BYTES + 1)
    assert "too large" in refusal(huge)
    swollen = rewritten(VERSION_1, huge, lambda _, files: files.update({"zeros.json": bytes(64_000_001)}))
    assert "too large. 'zeros.json' unpacks to 64,000,001 bytes" in refusal(swollen)


def test_tables_past_the_limit_are_refused_on_adding_and_on_opening(monkeypatch):
    monkeypatch.setattr(archive, "MOST_VALUES", 100)
    assert "too large. Its tables hold" in refusal(VERSION_1)
    playtest = playtest_of(pl.DataFrame({"x": range(60)}))
    with pytest.raises(wb.WorkbenchError, match=r"101 values, and the limit is 100.*events=False"):
        playtest.add(pl.DataFrame({"y": range(41)}))
    assert repr(playtest) == "<Playtest 'Test': 1 table>"


SAVE_PAST_A_LIMIT = """
import os, resource, signal, sys, workbench as wb
playtest = wb.Playtest.open(sys.argv[1])
playtest.add("More")
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
try:
    playtest.save(sys.argv[1])
except wb.WorkbenchError as error:
    print(error, os.listdir(os.path.dirname(sys.argv[1])), flush=True)
signal.signal(signal.SIGXFSZ, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
playtest.save(sys.argv[1])
"""


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_or_a_kill_while_saving_leaves_the_old_file(tmp_path):
    (file := tmp_path / "old.playtest").write_bytes(VERSION_1.read_bytes())
    done = subprocess.run([sys.executable, "-B", "-c", SAVE_PAST_A_LIMIT, file], capture_output=True, text=True)
    assert f"Cannot write {file}: File too large. Nothing was changed. ['old.playtest']" in done.stdout
    assert done.returncode == -signal.SIGKILL
    assert file.read_bytes() == VERSION_1.read_bytes()


def test_a_wrong_name_is_refused_so_that_no_other_file_is_overwritten(tmp_path):
    playtest = playtest_of("Text")
    for write, name, cause in [
        (playtest.save, tmp_path / "a.html", r"playtest\.export"),
        (playtest.save, tmp_path / "no" / "a.playtest", "there is no folder"),
        (playtest.save, None, "name of a file"),
        (playtest.export, tmp_path / "a.playtest", r"ends in \.html"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=cause):
            write(name)
    assert not list(tmp_path.iterdir())
