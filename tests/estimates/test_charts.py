import base64
import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import altair as alt
import polars as pl
import pytest

from tests.estimates.made_up import card_game, frames_of
from workbench.errors import WorkbenchError
from workbench.estimates.charts import overview, run_charts
from workbench.estimates.display import PALETTE, theme, to_html, to_png, to_svg


def words_in(chart):
    return " ".join(" ".join(ElementTree.fromstring(to_svg(chart)).itertext()).split())


def test_a_million_games_make_a_small_chart():
    chart = overview(card_game(1_000_000, seats=2))
    assert isinstance(chart, alt.TopLevelMixin)
    assert len(json.dumps(chart.to_dict())) < 20_000
    assert "1,000,000 games" in words_in(chart)


def test_the_bars_hold_the_right_figures():
    charts = run_charts(frames_of([[1, 0], [1, 0], [1, 0], [0, 3]], turns=[5, 5, 6, 9]))
    assert [row["estimate"] for row in charts["win"].data["values"]] == [0.75, 0.25]
    assert {row["middle"]: row["share"] for row in charts["turns"].data["values"]} == {
        5: 0.5,
        6: 0.25,
        7: 0,
        8: 0,
        9: 0.25,
    }


def test_runs_are_told_apart_by_shape_as_well_as_colour():
    for chart in run_charts(
        {"old": card_game(50), "new": card_game(50, flush=6)}, {"long": pl.col("turns") > 50}
    ).values():
        assert any("shape" in layer["encoding"] for layer in chart.to_dict()["layer"])


def test_unfinished_games_are_counted_on_the_chart():
    words = words_in(overview(frames_of([[1, 0]] * 3, finished=[False] * 3)))
    assert "3 games, of which 3 never finished" in words
    assert "No finished games" in words


def test_a_designers_words_stay_words():
    name = "<b>a.b['c']</b>\x07&"
    frames = frames_of([[1], [2]], parts={name: [1, 2]})
    chart = overview({name: frames, "벌점": frames}, title='"><i>')
    assert "<b>a.b['c']</b> &" in words_in(chart)
    assert to_html(chart).count("<") == 1


def test_a_chart_shows_as_a_picture_with_nothing_to_fetch():
    bundle = overview(card_game(50))._repr_mimebundle_()
    image = re.fullmatch(r'<img src="data:image/svg\+xml;base64,([^"]+)" alt="([^"]+)"[^>]*>', bundle["text/html"])
    assert "Win share by seat" in base64.b64decode(image[1]).decode()
    assert "seat 0" in image[2]
    assert to_png(run_charts(card_game(50))["win"], dark=True).startswith(b"\x89PNG")


def test_too_many_runs_are_refused():
    with pytest.raises(WorkbenchError, match="1 to 8 runs"):
        overview(dict.fromkeys("abcdefghi", card_game(5)))


@pytest.mark.parametrize("dark", [False, True])
def test_contrast_meets_wcag_aa(dark):
    def luminance(colour):
        channels = [int(colour[i : i + 2], 16) / 255 for i in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    config = theme(dark)

    def contrast(colour):
        ratio = luminance(colour) / luminance(config["background"])
        return max(ratio, 1 / ratio)

    assert min(map(contrast, PALETTE)) >= 3
    assert min(contrast(config["title"]["color"]), contrast(config["title"]["subtitleColor"])) >= 4.5


def test_a_designers_own_chart_draws_offline_until_they_choose_a_renderer():
    code = """
import sys
from IPython import InteractiveShell
shell = InteractiveShell.instance()
import workbench
assert "altair" not in sys.modules
import altair as alt
chart = alt.Chart({"values": [{"x": 1}]}).mark_bar().encode(x="x:Q")
assert shell.display_formatter.format(chart)[0]["text/html"].startswith("<img")
alt.renderers.enable("json")
assert "application/json" in shell.display_formatter.format(chart)[0]
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""
