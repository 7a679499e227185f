import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.sample_games import Meadow
from tests.sharing.samples import members_of, played, playtest_of, reopened, words


@pytest.fixture(scope="module")
def sent(tmp_path_factory):
    match = played(Meadow, 4)
    match.annotate("First", step=1)
    match.annotate("Second", step=2)
    return playtest_of("Intro", match, "End").save(tmp_path_factory.mktemp("sent") / "sent.playtest")


def copies(file):
    return wb.Playtest.open(file), wb.Playtest.open(file)


def test_two_friends_notes_are_all_there_once_however_often_they_merge(sent, tmp_path):
    one, other = copies(sent)
    one.matches[0].annotate("Agreed", step=3, author="A")
    other.matches[0].annotate("Agreed", step=3, author="B")
    other.matches[0].resume().annotate("From the table", step=0)
    file = other.save(tmp_path / "other.playtest")
    assert one.merge(file).merge(other).merge(one) is one
    expected = [("From the table", None), ("First", None), ("Second", None), ("Agreed", "A"), ("Agreed", "B")]
    assert [[(it.text, it.author) for it in match.notes] for match in reopened(one, tmp_path).matches] == [expected]
    assert len(other.matches[0].notes) == 4


def test_an_edit_replaces_the_old_wording_and_rival_edits_both_stay(sent, tmp_path):
    one, other = copies(sent)
    first, second = one.matches[0].notes
    one.matches[0].edit_note(first, "First, mine")
    other.matches[0].edit_note(other.matches[0].edit_note(first, "Draft"), "First, theirs")
    other.matches[0].edit_note(second, "Second, theirs")
    one = reopened(one, tmp_path).merge(reopened(other, tmp_path)).merge(sent)
    assert words(one.matches[0]) == [(1, "First, mine"), (1, "First, theirs"), (2, "Second, theirs")]


def test_a_removal_holds_in_its_own_copy_but_costs_nobody_else_a_note(sent, tmp_path):
    one, other = copies(sent)
    first, second = one.matches[0].notes
    one.matches[0].remove_note(first)
    one.matches[0].remove_note(second)
    other.matches[0].edit_note(second, "Second, improved")
    one = reopened(one, tmp_path)
    assert words(other.merge(one).matches[0]) == [(1, "First"), (2, "Second, improved")]
    assert words(one.merge(other).matches[0]) == [(2, "Second, improved")]


def test_what_only_the_other_has_arrives_in_its_place(tmp_path):
    one, other = playtest_of("a", "---", "mine", "z"), playtest_of("top", "a", "---", "theirs", "---", "z", "end")
    items = json.loads(members_of(one.merge(other).merge(other).save(tmp_path / "a.playtest"))["playtest.json"])[
        "items"
    ]
    assert [item["markdown"] for item in items] == ["top", "a", "---", "mine", "theirs", "---", "z", "end"]


def test_a_friends_branch_arrives_and_another_deal_keeps_its_own_notes(sent):
    one, other = copies(sent)
    branch = other.matches[0].resume().at(1)
    branch.apply(next(action for action in branch.actions() if action != one.matches[0].history[1]))
    branch.annotate("Try this")
    other.add(branch, played(Meadow, 4, seed=2))
    assert [words(match) for match in one.merge(other).matches] == [
        [(1, "First"), (2, "Second")],
        [(1, "First"), (2, "Try this")],
        [],
    ]


@settings(derandomize=True, max_examples=30, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(["add", "edit", "merge"]), st.integers(0, 2), st.integers(0, 9)), max_size=14)
)
def test_in_any_order_every_latest_wording_survives_once(sent, deeds):
    friends, latest = [wb.Playtest.open(sent) for _ in range(3)], {"First", "Second"}
    for number, (deed, who, which) in enumerate(deeds):
        match = friends[who].matches[0]
        if deed == "merge":
            friends[who].merge(friends[which % 3])
        elif deed == "add":
            latest.add(match.annotate(f"Note {number}", step=which % 5).text)
        else:
            old = match.notes[which % len(match.notes)]
            latest = latest - {old.text} | {match.edit_note(old, f"Edit {number}").text}
    for friend in friends:
        for other in friends:
            friend.merge(other)
        assert sorted(note.text for note in friend.matches[0].notes) == sorted(latest)
