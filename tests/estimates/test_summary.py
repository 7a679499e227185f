import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import workbench as wb
from tests.estimates.made_up import card_game, frames_of, row
from tests.sample_games import Market
from workbench.estimates.frames import Frames
from workbench.estimates.summary import differences, examples, summarise
from workbench.estimates.wording import figure


def four_games():
    parts = {"gold": [[6, 2], [3, 3], [1, 8], [90, 0]], "fine": [[-1, 0], [0, 0], [0, -1], [0, 0]]}
    return frames_of(
        [[5, 2], [3, 3], [1, 7], [90, 0]], parts=parts, finished=[True, True, True, False], turns=[4, 6, 11, 500]
    )


def test_the_standard_estimates_by_hand():
    summary = summarise(four_games())
    assert summary.columns == ["metric", "subject", "estimate", "low", "high"]
    assert {(metric, subject): value for metric, subject, value, _, _ in summary.rows()} == pytest.approx(
        {
            ("win", "seat 0"): 1.5 / 3,
            ("win", "seat 1"): 1.5 / 3,
            ("score", "seat 0"): 3,
            ("score", "seat 1"): 4,
            ("points", "gold"): 23 / 6,
            ("points", "fine"): -2 / 6,
            ("point_share", "gold"): 23 / 25,
            ("point_share", "fine"): 2 / 25,
            ("margin", "game"): 3,
            ("tie", "game"): 1 / 3,
            ("turns", "game"): 7,
            ("decisions", "game"): 14,
            ("ending", "last round"): 3 / 4,
            ("unfinished", "game"): 1 / 4,
        }
    )
    assert summary.select(pl.col("estimate").is_between("low", "high").all()).item()


def test_lazy_frames_give_the_same():
    frames = card_game(200)
    assert_frame_equal(summarise(Frames(frames.games.lazy(), frames.players.lazy())), summarise(frames))


def test_with_no_finished_game_nothing_is_made_up():
    summary = summarise(frames_of([[1, 0]] * 5, finished=[False] * 5))
    assert summary.drop_nulls("estimate").select("metric", "estimate").rows() == [("unfinished", 1.0)]


def test_a_solitaire_has_no_margin_or_ties():
    assert {"margin", "tie"}.isdisjoint(summarise(frames_of([[3], [4]]))["metric"])


def test_the_game_is_the_unit_and_not_the_player_row():
    luck = np.random.default_rng(0).integers(0, 20, (200, 1))
    alone = row(summarise(frames_of(luck, parts={"gold": luck})), "points", "gold")
    copies = np.repeat(luck, 4, axis=1)  # four rows a game that say nothing new
    assert row(summarise(frames_of(copies, parts={"gold": copies})), "points", "gold") == pytest.approx(alone)


def test_bots_are_measured_for_each_seat_they_hold():
    summary = summarise(frames_of([[2, 1, 0], [2, 1, 0], [0, 1, 2], [2, 0, 1]], bots=["mcts", "greedy", "greedy"]))
    assert row(summary, "win", "mcts")["estimate"] == 3 / 4
    assert row(summary, "win", "greedy")["estimate"] == 1 / 8


def test_a_part_may_be_named_like_a_polars_pattern():
    summary = summarise(frames_of([[3], [5]], parts={"*": [1, 1], "^a.*$": [2, 4]}))
    assert summary.filter(metric="points").select("subject", "estimate").rows() == [("*", 1), ("^a.*$", 3)]


def test_ratios_and_paired_differences_cover_the_truth():
    truths = {("point_share", "flush"): 0.8 / 4.4, ("points", "pair"): 3, ("win", "seat 1"): 0.25}
    shifts = {("point_share", "flush"): 1.2 / 4.8 - 0.8 / 4.4, ("points", "flush"): 0.4, ("win", "seat 1"): 0}
    hits = []
    for seed in range(30):
        a, b = card_game(150, seed), card_game(150, seed, flush=6)
        for frame, known in (summarise(a), truths), (differences(a, b), shifts):
            hits += [row(frame, *key)["low"] <= truth <= row(frame, *key)["high"] for key, truth in known.items()]
    assert np.mean(hits) >= 0.93


def test_a_run_against_itself_flags_nothing():
    frame = differences(card_game(300), card_game(300))
    assert not frame["flagged"].any()
    assert (frame["estimate"] == 0).all()


def test_two_runs_of_one_game_are_rarely_flagged_though_twenty_things_are_compared():
    alarms = [differences(card_game(100, seed), card_game(100, seed + 1000))["flagged"].any() for seed in range(30)]
    assert sum(alarms) <= 3


def test_pairing_sharpens_a_difference():
    paired = row(differences(card_game(300), card_game(300, flush=5)), "score", "seat 0")
    apart = row(differences(card_game(300), card_game(300, seed=1, flush=5)), "score", "seat 0")
    assert paired["flagged"]
    assert paired["high"] - paired["low"] < (apart["high"] - apart["low"]) / 4


def test_two_finished_games_do_not_make_a_sure_difference():
    scores = np.random.default_rng(0).permuted(np.tile([1, 0], (500, 1)), axis=1)
    scores[:2] = [1, 0]
    frame = differences(frames_of(scores), frames_of(scores, finished=np.arange(500) < 2))
    assert not row(frame, "win", "seat 0")["flagged"]
    assert row(frame, "unfinished")["flagged"]


def test_a_part_that_one_side_lacks_counts_as_zero_and_only_shared_games_count():
    a = frames_of([[2], [2], [50]], parts={"gold": [2, 2, 50]})
    b = frames_of([[3], [5]], parts={"gold": [2, 2], "bonus": [1, 3]})
    frame = differences(a, b)
    assert (row(frame, "points", "bonus")["estimate"], row(frame, "points", "gold")["estimate"]) == (2, 0)


def test_examples_point_at_the_right_games():
    found = examples(four_games())
    wanted = {"longest": 2, "shortest": 0, "closest": 1, "most one-sided": 2, "seat 1 wins": 2, "unfinished": 3}
    assert wanted.items() <= found.items()


@pytest.mark.parametrize(
    ("value", "share", "text"),
    [(0.314, True, "31%"), (0.99996, True, "99.996%"), (0.00002, True, "0.002%"), (1, True, "100%"), (0, False, "0"),
     (-2.5, False, "−2.5"), (12345.6, False, "12,346"), (100.2, False, "100")],
)  # fmt: skip
def test_figures_never_round_to_all_or_nothing(value, share, text):
    assert figure(value, share) == text


def test_a_summary_loads_neither_scipys_statistics_nor_altair():
    code = (
        "import sys; from tests.estimates.made_up import card_game; from workbench.estimates.summary import summarise;"
        "summarise(card_game(100)); print({'scipy.stats', 'altair'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_many_games_give_the_same_summary_a_slice_at_a_time(monkeypatch):
    run = wb.simulate(wb.load(Market), 300, "random", seed=0, events=False, max_decisions=25)
    whole = run.summary()
    monkeypatch.setattr("workbench.estimates.frames.MANY_GAMES", 40)
    monkeypatch.setattr("workbench.estimates.measures._MOST_CELLS", 700)
    assert 0 < run.frames.unfinished < 300
    assert_frame_equal(wb.simulate(run.game, **run.recipe).summary(), whole)
