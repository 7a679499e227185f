import copy

import pytest

import workbench as wb
from tests.sample_games import Market, Meadow
from workbench.play.notes import with_notes


def played(rules=Meadow, steps=4):
    match = wb.load(rules).new(seed=1)
    for _ in range(steps):
        match.apply(match.actions()[0])
    return match


def words(match):
    return [(note.step, note.text) for note in match.notes]


def test_notes_come_by_step_and_default_to_the_latest():
    match = played()
    match.annotate("Last")
    note = match.annotate("Too early", step=1, author="Mina", marks=["a1", (10, 20)], arrows=[("a1", "b2")])
    assert words(match) == [(1, "Too early"), (4, "Last")]
    assert (note.author, note.marks, note.arrows) == ("Mina", ("a1", (10, 20)), (("a1", "b2"),))
    assert len(with_notes(match.scene(), [note]).marks) == len(match.scene().marks) + 3


def test_running_a_cell_again_does_not_double_its_note():
    match = played()
    assert match.annotate("Hm", step=2).id == match.annotate("Hm", step=2).id == played().annotate("Hm", step=2).id
    assert words(match) == [(2, "Hm")]


def test_editing_keeps_the_rest_and_the_order_and_removing_takes_an_id():
    match = played()
    first, second = match.annotate("One", author="Mina", marks=["a1"]), match.annotate("Two")
    edited = match.edit_note(first, "Uno")
    assert (edited.author, edited.marks, words(match)) == ("Mina", ("a1",), [(4, "Uno"), (4, "Two")])
    match.remove_note(second.id)
    assert match.notes == [edited]
    with pytest.raises(wb.WorkbenchError, match="edited, removed or undone"):
        match.remove_note(first)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "x", "step": 5}, "from 0 to 4"),
        ({"text": "x", "step": -1}, "from 0 to 4"),
        ({"text": " "}, "needs some text"),
        ({"text": 7}, "A note is a text"),
        ({"text": "x" * 20_001}, "20,000 letters"),
        ({"text": "x", "author": 1}, "An author"),
        ({"text": "x", "marks": ["z99"]}, "no spot 'z99'"),
        ({"text": "x", "marks": [(1, float("nan"))]}, "A place"),
        ({"text": "x", "arrows": ("a1", "b2")}, "pair of places"),
    ],
)
def test_a_bad_note_is_refused_and_changes_nothing(arguments, cause):
    match = played()
    note = match.annotate("Kept")
    for attempt in (match.annotate, lambda **changes: match.edit_note(note, **changes)):
        with pytest.raises(wb.WorkbenchError, match=cause):
            attempt(**arguments)
    assert match.notes == [note]


def test_an_undone_note_waits_for_its_own_line_of_play():
    match = played()
    match.annotate("Bold")
    match.undo()
    assert match.notes == []
    match.apply(match.actions()[1])
    assert match.notes == []
    match.undo()
    match.apply(match.actions()[0])
    assert words(match) == [(4, "Bold")]


def test_copies_take_the_notes_so_far_and_then_stay_apart():
    match = played()
    match.annotate("Early", step=1)
    match.annotate("Late", step=3)
    earlier, twin = match.at(2), copy.copy(match)
    earlier.annotate("Only here")
    twin.remove_note(twin.notes[0])
    assert words(earlier) == [(1, "Early"), (2, "Only here")]
    assert words(match) == [(1, "Early"), (3, "Late")]
    assert match.resample(seed=0).notes == []


def test_a_fork_takes_the_notes_up_to_where_play_differs():
    match = played(Market, 12)
    for step in range(13):
        match.annotate("Seen", step=step)
    assert len(match.fork(stock_points=2).notes) == 13
    fork = match.fork(hand_limit=2)
    assert fork.diverged_at == 2  # three cards are now one too many, once the first player has drawn and passed
    assert words(fork) == [(0, "Seen"), (1, "Seen")]
