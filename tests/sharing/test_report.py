import base64
import copy
import html
import json
import re
from xml.etree import ElementTree

import altair as alt
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.sample_games import Auction, Market
from tests.sharing.samples import MARKUP, VERSION_1, first, played, playtest_of, reopened, rewritten
from workbench.sharing.film import as_changes


@pytest.fixture
def report(tmp_path):
    return lambda playtest, seat=None: playtest.export(tmp_path / "a.html", seat=seat).read_text(encoding="utf-8")


def pictures(page):
    return [base64.b64decode(data).decode() for data in re.findall(r"svg\+xml;base64,([\w+/=]+)", page)]


def test_a_seats_report_is_the_same_file_whatever_the_hidden_cards_and_the_seed(report, tmp_path):
    start = played(steps=0, players=2, hand_limit=2).position()
    other = copy.deepcopy(start)
    other["traders"][1]["hand"], other["deck"][-2:] = start["deck"][-2:], start["traders"][1]["hand"]
    pages = []
    for seed, position in ((111111, start), (222222, other)):
        match = wb.load(Market, players=2, hand_limit=2).new(seed=seed, position=position)
        for action in ("draw", "pass", None, "draw", "pass", None):  # each seat draws, and discards in secret
            match.apply(action or match.actions()[0])
        match.annotate(f"Dealt from {seed}", step=3, marks=[(40, 40)])
        playtest = reopened(playtest_of(match, match.events, match.scene(), match.fork(hand_limit=3)), tmp_path)
        pages.append([report(playtest, seat) for seat in (0, 1, None)])
    assert [one == other for one, other in zip(*pages, strict=True)] == [True, False, False]
    assert "could give cards away: 3" in pages[0][0]


def test_each_match_hides_its_own_cards_however_they_are_typed_and_the_author_is_shown_the_rest(report, capsys):
    def dealt(own, other, seed):
        game = wb.load("harmonious-dice", players=2, jokers=0)
        position = game.new(seed=1).position()
        position["piles"] = [[card for card in pile if card not in (own, other)] for pile in position["piles"]]
        return game.new(seed=seed, position={**position, "hands": [[own], [other]]})

    one, two = dealt("TH", "QS", 77), dealt("QS", "TH", 78)
    one.annotate("Mine is 10♥. Not Q♠, ♠Q, qs, the Queen of Spades or 스페이드 퀸을. The seed was, I think, 77.")
    two.annotate("Mine is Q♠, as I scored 77. She holds a red ten.")
    playtest = playtest_of(one, two)
    playtest.add(wb.collect([played("tic-tac-toe")]), title="After Q♠", note="시드는 78")
    playtest.add(pl.DataFrame({"x": [1]}), "It shows her pair", note="Look at the pair")
    page = report(playtest, seat=0)
    assert "Mine is 10♥. Not X, X, X, the X or X을. The seed was, I think, X.".replace("X", "[hidden]") in page
    assert "Mine is Q♠, as I scored 77." in page and "After [hidden]" in page and "시드는 [hidden]" in page
    assert "her pair" not in page and "the pair" not in page
    said = capsys.readouterr().err
    assert "She holds a red ten" in said and "(blanked: Q♠)" in said and "It shows her pair" in said
    assert "Look at the pair" in report(playtest) and not capsys.readouterr().err


def test_bold_may_run_into_a_korean_particle(report):
    page = report(playtest_of('승률은 **51%**로, 이는**"우연"**이다. ~~(49%)~~가 아님. 2 * 3 * 4, a**(b)**c'))
    assert "<strong>51%</strong>로, 이는<strong>&quot;우연&quot;</strong>이다. <s>(49%)</s>가" in page
    assert "2 * 3 * 4, a**(b)**c" in page


def test_a_sealed_bid_stays_sealed(report):
    pages = []
    for bid in ("bid 1", "bid 5"):
        (match := wb.load(Auction).new(seed=1)).apply(bid)
        pages.append(report(playtest_of(match), seat=2))
    assert pages[0] == pages[1]


def test_a_seats_report_names_no_unseen_card_and_no_seed_of_a_run(report):
    run = wb.simulate(wb.load("harmonious-dice", ranks=7), games=2, bots="random", seed=48151, compiled=False)
    match = run.replay(0).at(25)
    steps = [match.at(step) for step in range(26)]

    def cards(seat):
        return set(re.findall(r'"([2-9TJQKA][SHDC])"', json.dumps([step.view(seat) for step in steps])))

    hidden = sorted(cards(None) - cards(0))
    match.annotate(f"Hoping for {hidden[0]}, or {hidden[1]}를. Not {min(cards(0))}.", author="A")
    playtest = playtest_of(f"Seed {match.seed}, with {hidden[2]}", match, run, title="From seed 48151")
    page = report(playtest, seat=0)
    text = re.sub(r"base64,[\w+/=]+|sha256-[\w+/=]+", "", page) + " ".join(pictures(page))
    assert len(hidden) > 5 and not set(hidden) & set(re.findall(r"[A-Za-z0-9]+", text))
    assert str(match.seed) not in text and "48151" not in text
    assert f"Hoping for [hidden], or [hidden]를. Not {min(cards(0))}." in page
    assert str(match.seed) in report(playtest)


@pytest.mark.parametrize(("seat", "cause"), [(3, "from 0 to 2"), (True, "whole number"), ("0", "whole number")])
def test_a_seat_that_is_not_there_is_refused(report, seat, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        report(playtest_of(played(steps=1)), seat)


def test_typed_markup_stays_text_in_the_report_and_the_cell(report):
    match = played(steps=2)
    match.annotate(MARKUP, author=MARKUP)
    links = "[a](javascript:alert(1)) ![b](http://127.0.0.1/b.png) [c](data:text/html,x) [d](file:///d)"
    playtest = wb.Playtest(MARKUP)
    playtest.add(f"# {MARKUP}\n\n{MARKUP} {links}", match, pl.DataFrame({MARKUP: [MARKUP]}), title=MARKUP)
    for page in (report(playtest), playtest._repr_html_()):
        assert "<script>window" not in page and "<img src=x" not in page
        assert html.unescape(page).count(MARKUP) >= 6
        assert re.findall(r'(?:href|src)="(?!#|data:image|data:,)([^"]*)', page) == ["http://127.0.0.1/b.png"]
        assert '<a href="http://127.0.0.1/b.png">b</a>' in page


def test_indented_markdown_is_not_taken_for_code(report):
    page = report(
        playtest_of("""### Why
        It is **close**.

        - one
        """)
    )
    assert "<h2>Why</h2>" in page and "<strong>close</strong>" in page and "<li>one</li>" in page


def test_a_figure_from_a_file_keeps_only_shapes_and_its_spec_is_never_drawn(report, tmp_path):
    planted = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="x()"><script>x()</script>'
        '<style>@import "http://127.0.0.1/a"</style><image href="http://127.0.0.1/b"/><foreignObject><p/></foreignObject>'
        '<a href="http://127.0.0.1/c"><text fill="url(http://127.0.0.1/d)" stroke="\\75rl(e)" x="1">Kept</text>'
        "</a></svg>"
    )

    def plant(contents, members):
        figure = (chart := first(contents, "chart"))["figures"][0]
        members[figure["light"]], figure["dark"], contents["items"] = planted, None, [chart]
        members[figure["spec"]] = json.dumps({"data": {"url": "http://127.0.0.1/f"}, "mark": "nonsense"})

    page = report(wb.Playtest.open(rewritten(VERSION_1, tmp_path / "a.playtest", plant)))
    (picture,) = pictures(page)
    elements = [(it.tag.partition("}")[2], it.attrib) for it in ElementTree.fromstring(picture).iter()]
    assert elements == [("svg", {"width": "9", "height": "9"}), ("g", {}), ("text", {"x": "1"})]
    assert "127.0.0.1" not in page


def test_a_chart_with_its_own_colours_keeps_its_light_paper(report):
    chart = alt.Chart(pl.DataFrame({"x": [1]})).encode(text="x")
    assert len(pictures(report(playtest_of(chart.mark_text())))) == 2
    assert len(pictures(report(playtest_of(chart.mark_text(color="#222"))))) == 1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.sampled_from("abc"), max_size=8), max_size=5))
def test_changes_unfold_to_the_lists_they_came_from(lists):
    before = []
    for words, changes in zip(lists, as_changes(lists), strict=True):
        before = [it for part in changes for it in ([part] if isinstance(part, str) else before[part[0] :][: part[1]])]
        assert before == words
