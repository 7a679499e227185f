import pytest

import workbench as wb
from tests.references.leduc import bettings, replay


@pytest.mark.parametrize(
    ("deal", "history", "scores", "winners"),
    [
        ("KS QS JS", "call call call call", [1, -1], [0]),
        ("KS JH JS", "raise call raise call", [-7, 7], [1]),
        ("QS QH KS", "raise raise call call call", [0, 0], [0, 1]),
        ("JS KS QS", "raise fold", [1, -1], [0]),
        ("KS JS KH", "call raise call raise raise fold", [-7, 7], [1]),
        ("QS KS QH", "raise raise call call raise raise call", [13, -13], [0]),
    ],
)
def test_the_score_is_the_chips_won_or_lost(deal, history, scores, winners):
    match = replay(tuple(deal.split()), history.split())
    assert (match.scores, match.winners) == (scores, winners)


@pytest.mark.parametrize("deal", [("KS", "QS", "JS"), ("KS", "JH", "JS"), ("QS", "QH", "KS")])
def test_every_course_of_the_betting_agrees_with_an_independent_model(deal):
    for betting in bettings():
        match = replay(deal, betting.history)
        assert tuple(match.actions()) == betting.actions()
        if match.over:
            assert match.scores == [betting.chips(deal, seat) for seat in (0, 1)]
        else:
            assert (match.player, match.view(0)["board"]) == (betting.seat, [deal[2]] * (betting.round - 1))


def test_cards_are_shown_only_at_a_showdown():
    deal = ("KS", "QS", "JS")
    assert replay(deal, ["raise", "fold"]).view(1)["hands"] == [[None], ["QS"]]
    assert replay(deal, ["call"] * 4).view(1)["hands"] == [["KS"], ["QS"]]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"hands": [["KS"], ["KS"]]}, "once"), ({"round": 2}, "the board"), ({"stakes": [1, 3]}, "0 to call")],
)
def test_an_impossible_position_is_refused(change, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.load("leduc-poker").new(position=replay(("KS", "QS", "JS")).position() | change)


def test_every_action_can_be_clicked():
    match = replay(("KS", "QS", "JS"), ["raise"])
    assert [action for action, _ in match.scene(1).ties] == ["fold", "call", "raise"]
