import random

import workbench as wb
from tests.references.lakeland import standings


def laid(table, next_tiles, wardens=()):
    drawn, *stack = next_tiles.split()
    position = {"table": table, "wardens": dict(wardens), "drawn": [drawn], "stack": stack}
    return wb.load("lakeland").new(seed=0, position={**position, "spare": [3, 3], "banked": [0, 0], "player": 0})


def test_touching_sides_must_match():
    assert set(laid({"a1": "FLLL"}, "FMMM").actions()) == {"lay MMFM on a2"}


def test_a_closed_region_scores_double_and_frees_its_warden():
    match = laid({"a1": "FMMM"}, "FMMM LMMM")
    match.apply_all(["lay MMFM on a2", "claim F"])
    assert (match.scores, match.view(0)["spare"], match.view(0)["wardens"]) == ([4, 0], [3, 3], {})


def test_regions_that_grow_together_are_shared_and_cannot_be_claimed_again():
    table = {"a1": "MFMM", "a2": "MMMM", "b2": "MMMM", "c2": "MMMM", "c1": "MMMF"}
    match = laid(table, "FMFM", {"a1": "seat 0 on F", "c1": "seat 1 on F"})
    assert match.scores == [1, 1]
    match.apply("lay MFMF on b1")
    assert (match.scores, match.winners) == ([6, 6], [0, 1])


def test_tiles_that_touch_by_a_meadow_are_separate_regions():
    match = laid({"a1": "FMMM"}, "FMMM LMMM", {"a1": "seat 1 on F"})
    match.apply_all(["lay FMMM on b1", "claim F"])
    assert match.scores == [1, 1]


def test_the_score_agrees_with_an_independent_count():
    match, rng = wb.load("lakeland", players=3).new(seed=2), random.Random(0)
    while not match.over:
        match.apply(rng.choice(match.actions()))
    state = match.view(None).state
    assert state.wardens
    assert match.scores == [*map(sum, zip(state.banked, standings(state.table, state.wardens, 3), strict=True))]
