import csv
import os
import subprocess
import sys
from xml.etree import ElementTree

import altair as alt
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.sample_games import Market, Meadow
from tests.sharing.samples import MARKUP, played
from workbench.picture import Scene, Text


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def lettered(text):
    (scene := Scene(200, 40)).add(Text(10, 20, text))
    return scene, alt.Chart(pl.DataFrame({"card": [text]})).mark_text().encode(text="card").properties(width=200)


def test_a_run_becomes_a_file_for_each_frame(tmp_path):
    run = wb.simulate(wb.load(Market), games=3, bots="random", seed=0, compiled=False, progress=False)
    for suffix, read in (("parquet", pl.read_parquet), ("csv", pl.read_csv)):
        files = wb.export(run, tmp_path / f"market.{suffix}")
        assert [file.name for file in files] == [f"market-{name}.{suffix}" for name in ("games", "players", "events")]
        for file, frame in zip(files, (run.games, run.players, run.events), strict=True):
            assert_frame_equal(read(file), frame)


def test_no_cell_becomes_a_formula_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "+1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1", "a;=1", "move a1-b2", '불꽃, "정령"', None]
    safe = ["'=1+1", "'+1", "'-2+3", "'@SUM(A1)", "' =1", "'\t=1", "'＝1", "a;'=1", "move a1-b2", '불꽃, "정령"', ""]
    frame = pl.DataFrame({"=name": texts, "*": -3}).with_columns(kind=pl.col("=name").cast(pl.Categorical))
    (file,) = wb.export(frame, tmp_path / "cards.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbf'=name,*,kind\r\n")
    assert rows_of(file)[1:] == [[text, "-3", text] for text in safe]
    (file,) = wb.export(pl.DataFrame({"x": [-0.5, float("-inf")], "list": [["=a", "b"], None]}), file)
    assert rows_of(file)[1:] == [["-0.5", '["=a","b"]'], ["'-inf", ""]]


def test_svg_keeps_korean_and_markup_as_text(tmp_path):
    for text in ("불꽃 정령", MARKUP):
        for thing in lettered(text):
            (file,) = wb.export(thing, tmp_path / "a.svg", theme="dark")
            assert text in ElementTree.parse(file).getroot().itertext()


def test_a_png_draws_korean_or_says_that_it_cannot(tmp_path):
    try:
        drawn = [
            [wb.export(thing, tmp_path / "a.png")[0].read_bytes() for thing in lettered(text)]
            for text in ("불꽃", "정령")
        ]
    except wb.WorkbenchError as error:
        assert "No font" in str(error)
        pytest.skip("this machine has no Korean font")
    assert all(
        one.startswith(b"\x89PNG") and one != other for one, other in zip(*drawn, strict=True)
    )  # boxes are alike


NO_FONTS = """
import workbench as wb
from workbench.picture import Scene, Text
for text in ("Tír na nÓg", "불꽃"):
    (scene := Scene(200, 40)).add(Text(10, 20, text))
    scene.save(f"{len(text)}.png")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="hides the fonts through fontconfig")
def test_without_a_korean_font_a_png_is_refused(tmp_path):
    (settings := tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}</dir></fontconfig>")
    bare = {**os.environ, "FONTCONFIG_FILE": str(settings)}
    done = subprocess.run([sys.executable, "-c", NO_FONTS], cwd=tmp_path, env=bare, capture_output=True, text=True)
    assert "No font on this machine has '불'" in done.stderr and "Save it as .svg" in done.stderr
    assert [file.name for file in tmp_path.glob("*.png")] == ["10.png"]


def test_a_board_shows_the_arrows_of_its_step(tmp_path):
    match = played(Meadow, 2)
    match.annotate("Earlier", step=1, marks=["c3"])
    match.annotate("Now", arrows=[("a1", "b2")])
    (file,) = wb.export(match, tmp_path / "a.svg")
    assert file.read_text(encoding="utf-8") == match.scene().annotated(arrows=[("a1", "b2")]).to_svg("light")


@pytest.mark.parametrize(
    ("thing", "name", "cause"),
    [(7, "a.png", "A picture is of"), (7, "a.csv", "Data is of"), (7, "a.gif", "ends in .png or .svg")],
)
def test_what_cannot_be_exported_is_refused(tmp_path, thing, name, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.export(thing, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("locked", ["games", "players", "events"])
def test_an_export_that_fails_on_one_file_changes_none(tmp_path, monkeypatch, locked):
    def as_on_windows(old, new):
        if locked in new.name:
            raise PermissionError(13, "Permission denied")
        os.rename(old, new)

    run = wb.simulate(wb.load(Market), games=1, bots="random", seed=0, compiled=False)
    before = {tmp_path / f"a-{name}.csv": name for name in {"players", locked}}
    for file, text in before.items():
        file.write_text(text)
    monkeypatch.setattr(os, "replace", as_on_windows)
    with pytest.raises(wb.WorkbenchError, match=f"a-{locked}.csv: Permission denied. Nothing was changed. If another"):
        wb.export(run, tmp_path / "a.csv")
    assert {file: file.read_text() for file in tmp_path.iterdir()} == before


def test_a_chart_of_ones_own_may_have_many_rows(tmp_path):
    chart = alt.Chart(pl.DataFrame({"n": [1] * 5001})).mark_text().encode(text="count()")
    assert ">5001<" in wb.export(chart, tmp_path / "a.svg")[0].read_text(encoding="utf-8")
    (playtest := wb.Playtest()).add(chart)
    assert wb.Playtest.open(playtest.save(tmp_path / "a.playtest")).export(tmp_path / "a.html").exists()
