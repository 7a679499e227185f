"""The rules against the plain version of them, decision by decision."""

import random

import pytest

import workbench as wb
from tests.engine.lockstep import play_both_ways
from tests.games.harmonious_dice.plain_dice import DEFAULTS, PlainDice, opening
from tests.games.harmonious_dice.plain_scoring import POINTS


def random_params(rng):
    switches = {name: rng.random() < 0.5 for name, default in DEFAULTS.items() if isinstance(default, bool)}
    points = {name: rng.randint(0, 9) for name in [*POINTS, "card_points", "home_penalty"]}
    return switches | points | {
        "players": rng.randint(2, 4),
        "board_size": rng.choice([8, 8, 10, 12]),
        "ranks": rng.randint(5, 7),
        "jokers": rng.randint(0, 2),
        "removed_cards": rng.randint(0, 8),
        "piles": rng.randint(1, 6),
    }  # fmt: skip


def comparable(position):
    dice = sorted(position["dice"], key=lambda die: die["cell"])
    return dice, [sorted(hand) for hand in position["hands"]], position["face_up"], position["piles"]


def huddle(position, rng):
    """Crowd the dice into a corner, where jumps, dead ends and lines are the rule."""
    cells = rng.sample([f"{x}{y}" for x in "abcdefgh" for y in range(1, 5)], len(position["dice"]))
    for die, cell in zip(position["dice"], cells, strict=True):
        die.update(cell=cell, home=False)
    return position


def play_both(match, plain, rng, most_steps):
    for _ in range(most_steps):
        assert sorted(match.actions()) == sorted(plain.actions())
        if plain.over:
            break
        assert match.player == plain.player
        # Changing a die eats the hand, so it is held back for games to end with cards.
        action = rng.choice([action for action in plain.actions() if action != "change a die" or rng.random() < 0.4])
        thief = match.player
        match.apply(action)
        plain.apply(action, stolen=match.view(None)["hands"][thief][-1] if action.startswith("steal") else None)
        assert comparable(match.view(None)) == comparable(plain.position())
    standings = plain.standings()
    assert match.scores == [score for score, _ in standings]
    assert match.over == plain.over
    if match.over:
        assert standings[match.winners[0]] == max(standings)


def test_the_parameters_are_those_of_the_rules():
    assert dict(wb.load("harmonious-dice").params) == DEFAULTS


@pytest.mark.parametrize("seed", range(3))
def test_the_default_game(seed):
    match = wb.load("harmonious-dice").new(seed=seed)
    play_both(match, PlainDice(match.position()), random.Random(seed), 1000)
    assert match.over


@pytest.mark.parametrize("seed", range(24))
def test_variants(seed):
    rng = random.Random(seed)
    params = random_params(rng)
    game = wb.load("harmonious-dice", **params)
    position, expected = game.new(seed=seed).position(), opening(rng, **params)
    for ours, theirs in zip(position["dice"], expected["dice"], strict=True):
        assert ours == theirs | ({} if ours["home"] else {"pips": ours["pips"]})
    assert list(map(len, position["piles"])) == list(map(len, expected["piles"]))
    if seed % 3:
        position = huddle(position, rng)
    play_both(game.new(seed=seed, position=position), PlainDice(position, **params), rng, 80)


@pytest.mark.parametrize("seed", range(6))
def test_compiled_play_equals_interpreted_play(seed):
    params = random_params(random.Random(seed)) if seed else {}
    play_both_ways(wb.load("harmonious-dice", **params), [seed], most_steps=100)
