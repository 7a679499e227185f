import polars as pl
import pytest

import workbench as wb
from tests.references import deck_builder, leduc, pig


def test_drawing_cards_beats_plain_money():
    bots = [deck_builder.money_with_draw, deck_builder.money]
    run = wb.simulate(wb.load("deck-builder"), 20, bots, seed=0, rotate=True, events=False)
    assert set(run.games["ending"]) == {"top pile empty"}
    assert run.players.filter(pl.col("bot") == "money_with_draw")["win"].mean() > 0.55


def test_the_first_player_wins_53_percent_of_optimal_pig():
    assert pig.win_chance() == pytest.approx(0.5306, abs=5e-5)


def test_a_pig_policy_is_evaluated_exactly():
    # To 2, any roll but a 1 wins, so the first player's chance p is 5/6 + (1 - p)/6.
    assert pig.win_rate(lambda *_: False, goal=2, seat=0) == pytest.approx(6 / 7)
    assert pig.win_rate(lambda *_: True, goal=20) == pytest.approx(0, abs=1e-9)
    assert pig.win_rate(lambda *state: pig.holds(*state, goal=30), goal=30) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("scores", "at_stake", "action"),
    [([0, 0], 20, "roll"), ([0, 0], 21, "hold"), ([99, 0], 60, "roll"), ([99, 50], 50, "hold")],
)
def test_optimal_pig_holds_at_21_at_first_and_rolls_on_when_far_behind(scores, at_stake, action):
    match = wb.load("pig").new(seed=0, position={"scores": scores, "turn_total": at_stake, "player": 1})
    assert wb.bot(pig.optimal).choose(match, seed=0) == action


def test_uniform_leduc_has_its_known_exploitability():
    assert len(leduc.tabulate(leduc.uniform)) == 936
    assert leduc.exploitability(leduc.uniform) == pytest.approx(2.3736, abs=5e-5)


def test_a_leduc_policy_must_keep_to_legal_actions():
    with pytest.raises(ValueError, match="not a distribution"):
        leduc.exploitability(lambda match: {"fold": 1})
