import functools

import polars as pl
import pytest

import workbench as wb
from tests.sharing.paper.games import Folktale, Meadow
from workbench.picture import Token
from workbench.picture.marks import Mark


@functools.cache
def run_of(rules, events=True):
    return wb.simulate(wb.load(rules), 8, "random", 1, compiled=False, events=events, progress=False)


@pytest.mark.parametrize("events", [True, False])
def test_an_event_with_chosen_fields(events):
    example = run_of(Folktale, events).example("roared", {"card": "도깨비"})
    assert example.match.history[-1] == "도깨비 부르기"
    assert example.match.history == run_of(Folktale, events).replay(example.game).history[: example.step]
    assert "도깨비 roars for 7" in example.caption
    assert example.step == run_of(Folktale, events).example("Roared", pl.col("power") == 7).step


def test_the_move_is_marked_before_and_after():
    example = run_of(Meadow).example("put")
    before, after = example.pictures
    stones = [[it for it in picture.pieces if isinstance(it, Token)] for picture in (before, after)]
    assert list(map(len, stones)) == [0, 1]  # the emptiest board is the clearest
    cell = example.match.history[-1].split()[-1]
    for picture in before, after:
        (mark,) = (it for it in picture.marks if isinstance(it, Mark))
        assert mark.area.centre == pytest.approx(picture.at(cell), abs=0.2)


def test_a_function_picks_by_the_state_before():
    example = run_of(Meadow).example("put", lambda put, state: state.stones[0] == 3 and state.player == 0)
    assert example.step == 5


def test_a_part_of_the_score_changes_at_that_step():
    example = run_of(Folktale).example("upkeep")
    after = example.match
    seat = after.at(example.step - 1).player
    assert (after.at(example.step - 1).score_parts[seat]["upkeep"], after.score_parts[seat]["upkeep"]) == (0, -1)
    assert f"Seat {seat}'s points for upkeep go from 0 to −1." in example.caption


def test_later_choices_are_other_steps():
    examples = [run_of(Meadow).example("put", choice=choice) for choice in (1, 2, 3)]
    assert len({(it.game, it.step) for it in examples}) == 3


def test_a_seats_example_hides_the_other_hand():
    run = wb.simulate(wb.load("leduc-poker"), 6, "random", 1, compiled=False, progress=False)
    example = run.example("raise", seat=0, whole=True)
    hands = [str(hand[0]) for hand in example.match.observe(None).state.hands]
    cards = {getattr(piece, "card", None) for picture in example.pictures for piece in picture.pieces}
    assert hands[0] in cards and hands[1] not in cards


def test_a_playtest_keeps_it(tmp_path):
    example, playtest = run_of(Meadow).example("put"), wb.Playtest()
    playtest.add(example, title="Placing")
    (item,) = wb.Playtest.open(playtest.save(tmp_path / "rules.playtest")).items
    assert (item.title, item.findings, len(item.record["figures"])) == ("Placing", [example.caption], 2)
    assert example._repr_html_().count("<img") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["roar"], "Did you mean 'roared'"),
        (["roared", {"crad": 1}], "Did you mean 'card'"),
        (["roared", {"power": 99}], "No 'roared' in this run has power=99"),
        (["roared", pl.col("power") > 99], "No example of 'roared'"),
        (["roared", pl.col("nothing") > 1], "cannot be worked out"),
        (["upkeep", {"a": 1}], "Leave it out"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        run_of(Folktale).example(*arguments)
