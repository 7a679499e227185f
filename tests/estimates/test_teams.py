"""Partners who win together are one side, and seats that merely tie are not."""

import numpy as np
import polars as pl
import pytest

import workbench as wb
from tests.estimates.made_up import frames_of, row
from tests.team_games import Masks, Partners
from workbench.estimates.charts import BY_ROLE, BY_TEAM, run_charts
from workbench.estimates.frames import Frames
from workbench.estimates.summary import summarise
from workbench.rules import Action, Array, Rules, array


def teams(frames):
    return [team.seats for team in frames.teams]


def test_a_teams_win_is_no_tie_and_its_margin_is_over_the_other_team():
    summary = summarise(frames_of([[5, 1, 5, 1]] * 6 + [[2, 3, 2, 3]] * 5 + [[3, 3, 3, 3]]))
    assert row(summary, "tie")["estimate"] == pytest.approx(1 / 12)
    assert row(summary, "margin")["estimate"] == pytest.approx((6 * 4 + 5 * 1) / 12)


def test_partners_with_scores_of_their_own_keep_them():
    frames = frames_of([[5, 1, 5, 1]] * 5 + [[2, 3, 2, 3]] * 5)
    summary = summarise(Frames(frames.games, frames.players.with_columns(score=pl.col("seat") * 10)))
    assert (row(summary, "tie")["estimate"], row(summary, "margin")["estimate"]) == (0, 10)


def test_a_team_that_never_loses_is_known_by_its_score():
    assert teams(frames_of([[5, 1, 5, 1], [6, 0, 6, 0]] * 10)) == [(0, 2), (1, 3)]


@pytest.mark.parametrize(
    "scores",
    [
        pytest.param([[5, 1, 5, 1], [0, 2, 0, 2]] * 2, id="too few games"),
        pytest.param([[5, 1, 5, 0], [0, 2, 0, 1]] * 20 + [[5, 1, 4, 0]], id="parted once"),
        pytest.param([[1, 1, 1], [2, 2, 2]] * 20, id="the whole table"),
        pytest.param(1 - np.eye(8, dtype=int)[[0, 1, 2] * 10], id="all but one win"),
    ],
)
def test_seats_that_tie_are_not_a_team(scores):
    assert teams(frames_of(scores)) == []


def test_declared_teams_may_differ_from_game_to_game():
    frames = frames_of([[0, 0, 0]] * 4)
    players = frames.players.with_columns(
        # The wolf wins alone; the village wins; they tie; and all have become wolves.
        win=pl.Series([1.0, 0, 0, 1 / 2, 0, 1 / 2, *[1 / 3] * 6]),
        team=pl.Series(list("wvvvwvvvwwww")),
        role=pl.Series([None, "seer", None, "seer", None, None, "seer", None, None, None, None, None]),
        team_score=pl.Series([5, 2, 2, 7, 1, 7, 3, 3, 3, 9, 9, 9]),
    )
    summary = summarise(Frames(frames.games, players))
    for metric, subject, true in [
        ("win", "team w", 2.5 / 4),
        ("win", "team v", 1.5 / 4),
        ("win", "role seer", 1.5 / 3),
        ("tie", "game", 1 / 4),
        ("margin", "game", (3 + 6 + 0) / 3),
    ]:
        assert row(summary, metric, subject)["estimate"] == pytest.approx(true)
    assert "points" not in summary["metric"]


@pytest.mark.parametrize(("rules", "subjects"), [(Partners, ["seats 0 and 2"]), (Masks, ["team red", "seat 0"])])
def test_declared_teams_are_diagnosed_and_charted(rules, subjects):
    diagnosis = wb.diagnose(wb.load(rules), games=200, bots="random", second="random", seed=0, progress=False)
    for subject in subjects:
        assert row(diagnosis.findings, "win", subject)["low"] < 0.5 < row(diagnosis.findings, "win", subject)["high"]
    charts = run_charts(diagnosis.run.frames)
    assert (BY_TEAM in charts, BY_ROLE in charts) == (True, rules is Masks)


class Pull(Action):
    hard: bool


class OneAgainstTwo(Rules):
    """Seat 0 plays alone. Each of three points goes either way on a coin."""

    seats = 3
    points: Array[int] = array(2)

    async def turn(self):
        await self.choose(sum(self.points), Pull(True), Pull(False))
        self.points[self.random(2)] += 1
        if sum(self.points) == 3:
            self.end(self.leaders())

    def score(self, seat):
        return self.points[min(seat, 1)]


def test_a_fair_game_of_uneven_teams_is_diagnosed_as_fair():
    findings = wb.diagnose(wb.load(OneAgainstTwo), games=300, bots="random", seed=0, progress=False).findings
    fairness = findings.filter(topic="fairness")
    assert sorted(fairness["subject"]) == ["game", "seat 0", "seats 1 and 2"]
    assert not fairness["flagged"].any()
    # The side with the first point loses only to the next two, which is also the only way for the lead to change.
    for metric, subject, true in [
        ("win", "seats 1 and 2", 0.5),
        ("margin", "game", 1.5),
        ("halfway_leader_wins", "game", 0.75),
        ("lead_changes", "game", 0.25),
    ]:
        assert row(findings, metric, subject)["low"] < true < row(findings, metric, subject)["high"]
