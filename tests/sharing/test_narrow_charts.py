import base64
import re

import altair as alt
import polars as pl

from tests.sharing.samples import playtest_of


def test_a_wide_chart_is_drawn_again_for_a_phone_with_all_its_words(tmp_path):
    rows = pl.DataFrame({"round": [1, 2], "points": [3, 5], "deck": ["Wolves of the north", "Ravens"]})
    chart = alt.Chart(rows, width=600, title="Points").mark_point().encode(x="round", y="points", color="deck")
    page = playtest_of(chart).export(tmp_path / "a.html").read_text(encoding="utf-8")
    pictures = re.findall(r'<source media="[^"]*max-width[^"]*" srcset="[^,]*,([^"]*)"', page)
    assert len(pictures) == 2
    for picture in (base64.b64decode(it).decode() for it in pictures):
        assert 300 < float(re.search(r' width="([\d.]+)"', picture)[1]) <= 390 - 2 * 14
        assert {"Points", "round", "points", "Wolves of the north", "Ravens"} <= set(re.findall(">([^<]+)<", picture))
