import random
import warnings

import polars as pl
import pytest
import xlsxwriter

import workbench as wb
from tests.sharing.paper.games import Flood, Folktale
from workbench.errors import Notice
from workbench.runs.scoresheets.headings import printed_headings

GAME = wb.load(Folktale)
# Ann starts the first game and wins 10 to 5. Bo starts the second, and loses 2 to 8.
SCORES = {(0, "Ann", 10, 1.0), (0, "Bo", 5, 0.0), (1, "Ann", 8, 1.0), (1, "Bo", 2, 0.0)}
SEATS = {(0, "Ann", 0), (0, "Bo", 1), (1, "Bo", 0), (1, "Ann", 1)}
PARTS = {(0, "Ann", 12, -2), (0, "Bo", 7, -2), (1, "Ann", 10, -2), (1, "Bo", 4, -2)}
OURS = "Game,Turn order,Name,Power,Upkeep,Total,Won,Turns\n1,1,Ann,12,-2,10,yes,4\n,2,Bo,7,-2,5,,\n2,1,Bo,4,-2,2,no,\n,2,Ann,10,-2,8,yes,\n3,1,,,,0,,\n,2,,,,0,,"  # noqa: E501
LAYOUTS = {
    "ours": (OURS, "seats parts"),
    "Korean": ("모임 기록\n\n판;순서;이름;총점;승패\n1;1;Ann;10점;O\n1;2;Bo;5점;X\n2;2;Ann;8;O\n2;1;Bo;2;X", "seats"),
    "seats from 0": ("seat,player,score\n0,Ann,10\n1,Bo,5\n0,Bo,2\n1,Ann,8", "seats"),
    "sorted by name": ("Name,Game #,Score\nAnn,1,10\nAnn,2,8\nBo,1,5\nBo,2,2", ""),
    "numbers start again": ("Date,Game,Name,VP,Rank\nMon,1,Ann,10,1st\n,,Bo,5,2nd\nTue,1,Bo,2,2\n,,Ann,8,1", ""),
    "a slip": ("Game,Name,Total\n,Ann,10\n1,Bo,5\n２,Bo,2\n2,Ann,8", ""),
    "gaps": ("Name,Power,Upkeep\nAnn,12,2\nBo,7,2\n\nName,Upkeep,Power\nBo,2,4\nAnn,2,10", "parts"),
    "names": ("Ann,Bo\n10,5\n8,2", ""),
    "names and more": ("Date,Ann,Cy,Bo,First,Minutes\nMon,10,,5,Ann,30\nTue,8,-,2,Bo,25\nAverage,9,,3.5,,", "seats"),
    "numbered": ("Player 1,Score,Player 2,Score,Winner\nAnn,10,Bo,5,ann\nBo,2,Ann,8,Ann", "seats"),
    "numbered parts": (
        "P1,P2,P1 power,P1 upkeep,P2 power,P2 upkeep\nAnn,Bo,12,-2,7,-2\nBo,Ann,4,-2,10,-2",
        "seats parts",
    ),
    "names over parts": ("Game,Ann,,Bo,\n,Power,Upkeep,Power,Upkeep\n1,12,-2,7,-2\n2,10,-2,4,-2", "parts"),
    "winner and loser": ("Winner,Winner score,Loser,Loser score\nAnn,10,Bo,5\nAnn,8,Bo,2", ""),
    "pad": ("Game 1,Ann,Bo\nPower,12,7\nUpkeep,-2,-2\nTotal,10,5\n\nGame 2,Bo,Ann\nPower,4,10\nUpkeep,-2,-2", "parts"),
}


@pytest.fixture
def collect(tmp_path):
    def read(text, game=GAME, **options):
        (tmp_path / "scores.csv").write_text(text, "utf-8")
        with warnings.catch_warnings(record=True) as heard:
            warnings.simplefilter("always", Notice)
            run = wb.collect(tmp_path / "scores.csv", game, **options)
        run.notices = " ".join(str(it.message) for it in heard)
        return run

    return read


def rows(run, *columns):
    return set(run.players.select("game", "name", *columns).rows())


def estimates(run):
    return {(metric, subject): estimate for metric, subject, estimate, *_ in run.summary().rows()}


@pytest.mark.parametrize(("text", "has"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(collect, text, has):
    run = collect(text)
    assert rows(run, "score", "win") == SCORES
    assert rows(run, "seat") == (SEATS if "seats" in has else {(*it[:2], None) for it in SEATS})
    assert ("who sat where" in run.notices) != ("seats" in has)
    assert rows(run, "power", "upkeep") == (PARTS if "parts" in has else {(*it[:2], None, None) for it in PARTS})


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_kits_own_sheet_in_a_workbook(tmp_path, language):
    with wb.languages.speaking(language):
        headings = list(map(str, printed_headings(GAME).values()))
    with xlsxwriter.Workbook(tmp_path / "scores.xlsx") as book:
        book.add_worksheet("Ideas").write(0, 0, "More tigers")
        tab = book.add_worksheet()
        tab.write_row(0, 0, headings)
        tab.merge_range(1, 0, 2, 0, 1)
        tab.write_row(1, 1, [1, "Ann", 12, -2, "=D2+E2", True, 4])
        tab.write_row(2, 1, [2, "Bo", 7, -2, "=D3+E3", False])
    run = wb.collect(tmp_path / "scores.xlsx", GAME)
    assert run.players.rows() == [(0, 0, "person", 10, 1.0, 12, -2, "Ann"), (0, 1, "person", 5, 0.0, 7, -2, "Bo")]
    assert run.games["turns"].to_list() == [4]


def test_what_is_missing_stays_unknown(collect):
    run = collect("Game,Seat,Power,Upkeep,Total\n1,1,12,-2,10\n1,2,7,-2,5\n2,1,,-2,2\n2,2,10,?,\n3,1,6,,6\n3,2,9,-2,7")
    assert run.players["power"].to_list() == [12, 7, None, 10, 6, 9]
    assert run.players["upkeep"].to_list() == [-2, -2, -2, None, 0, -2]  # a total of 6 leaves none for upkeep
    assert run.players["win"].to_list() == [1, 0, None, None, 0, 1]
    found = estimates(run)
    assert (found["points", "power"], found["points", "upkeep"]) == ((12 + 7 + 6 + 9) / 4, -6 / 4)
    assert (found["score", "seat 0"], found["win", "seat 0"], found["margin", "game"]) == (6, 0.5, 3)
    assert (found["turns", "game"], found["unfinished", "game"]) == (None, 0)
    assert "Who won is not known" in run.notices and "An empty part is unknown" in run.notices


def test_a_cooperative_game_has_a_row_for_the_table(collect):
    run = collect('Game,Players,Score,Result\n1,"A, B, C",11,won\n2,3,0,lost\n3,3,4,\n4,2,9,won', wb.load(Flood))
    assert run.players["score"].to_list() == [11] * 3 + [0] * 3 + [4] * 3
    assert estimates(run)["win", "team crew"] == 0.5
    assert "row 5 have 2 players" in run.notices


def test_teams_follow_the_seats_or_the_winners_name(collect):
    spades = collect("P1,P2,P3,P4\n50,70,50,70", wb.load("spades", deals=1))
    assert spades.players["win"].to_list() == [0, 0.5, 0, 0.5]
    game = wb.load("missions")
    first, second = game.description.teams
    assert (
        estimates(collect(f"Game,Winner\n1,{first}\n2,{second}\n3,{first}\n4,{first}", game))["win", f"team {first}"]
        == 0.75
    )


def test_another_number_of_players_changes_the_game(collect):
    run = collect("Ann,Bo,Cy\n3,4,5")
    assert run.game.seats == 3 and "players=3" in run.notices


def test_other_headings_are_reported_and_can_be_named(collect):
    text = "Game,Name,힘,Total\n1,Ann,12,10\n1,Bo,7,5"
    assert "'힘' were not read" in collect(text).notices
    assert collect(text, headings={"힘": "power"}).players["power"].to_list() == [12, 7]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of headings"),
        ("Game,Name,Total\n", "no scores"),
        ("Game,Name,Total\n1,Ann,ten\n1,Bo,5", "row 2, column Total: 'ten' is not a number"),
        ("Game,Name,Total\n1,Ann,1\n1,ann,5", "row 3, column Name: 'ann' is in this game twice"),
        ("Game,Seat,Total\n1,1,1\n1,7,5", "'7' is no seat from 1 to 2"),
        ("Ann,Bo,Winner\n1,2,Boo", "'Boo' is nobody in this game. Did you mean 'Bo'"),
        ("Name,Score,Total\nAnn,1,2\nBo,1,2", "'Score', 'Total' mean the same"),
        ("A,B,C,D,E\n1,2,3,4,5", "has 5 players"),
    ],
)
def test_refusals(collect, text, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        collect(text)


@pytest.fixture(scope="module")
def bots():
    return wb.simulate(GAME, 300, "random", 1, compiled=False, events=False, progress=False)


def typed(run, games, bonus=0):
    players = run.players.filter(pl.col("game").is_in(games))
    return players.select("game", "seat", pl.col("power") + bonus, "upkeep", won=pl.col("win") > 0).write_csv()


def test_a_planted_difference_is_found_and_a_handful_is_called_little(collect, bots):
    result = wb.compare(collect(typed(bots, range(6), bonus=8)), bots)
    assert result.frame.filter("flagged").select("metric", "subject").rows() == [("score", "game"), ("points", "power")]
    assert result.frame.filter(subject="power")["people"][0] == pytest.approx(bots.players["power"][:12].mean() + 8)
    assert "With 6 games, the win share of seat 0 could be anything from 0% to 100%" in repr(result)


def test_people_who_play_as_the_bots_do_seldom_differ(collect, bots):
    chance = random.Random(1)
    evenings = [collect(typed(bots, chance.sample(range(300), 5))) for _ in range(6)]
    assert sum(wb.compare(bots, people).frame["flagged"].any() for people in evenings) <= 1


def test_it_charts_beside_the_bots_and_a_playtest_keeps_it(collect, bots, tmp_path):
    people = collect(LAYOUTS["names"][0])
    assert "Average 6.25 (person)" in people.chart(beside=bots).description
    (playtest := wb.Playtest()).add(people)
    (again,) = wb.Playtest.open(playtest.save(tmp_path / "a.playtest")).runs
    assert again.summary().equals(people.summary())
    with pytest.raises(wb.WorkbenchError, match="holds no moves"):
        people.replay(0)
