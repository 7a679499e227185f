"""The shipped rules against the plain version, decision by decision."""

import random
from collections import Counter

import workbench as wb
from tests.engine.lockstep import play_both_ways
from tests.games.sorcerers_stones.plain_stones import DEFAULTS, PlainStones

STONES = wb.load("sorcerers-stones")
GAMES = 60


def random_params(rng):
    stones = rng.choice([2, 3, 6, 12, 20, 30])
    return {
        "players": rng.randint(2, 5),
        "stones_per_colour": stones,
        "starting_stones": rng.choice([stones, stones // 2, rng.randint(0, stones)]),
        "markers": tuple(rng.randint(1, 7) for _ in range(rng.randint(0, 5))),
        "start_player": rng.choice(["fixed", "rotate", "lowest"]),
        "movement": tuple(rng.randint(1, 12) for _ in range(10)),
        "both_directions": rng.random() < 0.5,
        "set_key_cost": rng.randint(0, 4),
        "refill_markers": rng.random() < 0.5,
        "supply_any_colour": rng.random() < 0.5,
        "stone_points": rng.randint(0, 3),
        "set_bonus": rng.randint(0, 20),
        "rounds": rng.randint(1, 9),
    }


def play_both(seed, params, seen):
    rng, match = random.Random(seed), STONES.replace(**params).new(seed=seed)
    plain = PlainStones(match.position()["ring"], **params)
    flow, choice = plain.play(), None
    while asked := next_decision(flow, choice):
        seat, options = asked
        assert (match.player, sorted(match.actions())) == (seat, sorted(options))
        assert_same_table(match, plain)
        choice = rng.choice(options)
        seen[choice if choice.endswith("key") else choice.split()[0]] += 1
        match.apply(choice)
    assert_same_table(match, plain)
    assert (match.over, match.ending, match.winners) == (True, plain.ending, plain.winners())
    assert match.score_parts == [{"stones": mage.stone_score, "set_bonus": mage.bonus_score} for mage in plain.mages]
    seen[plain.ending] += 1


def next_decision(flow, choice):
    try:
        return flow.send(choice)
    except StopIteration:
        return None


def assert_same_table(match, plain):
    assert {
        name: value for name, value in match.view(None).items() if name not in ("under_way", "over")
    } == plain.position()


def test_the_parameters_and_their_defaults_are_the_rule_sheets():
    assert dict(STONES.params) == DEFAULTS
    assert random_params(random.Random(0)).keys() == DEFAULTS.keys()


def test_both_versions_agree_at_every_decision():
    seen = Counter()
    for seed in range(GAMES):
        play_both(seed, random_params(random.Random(seed)) if seed >= 5 else {}, seen)
    rare = ["cash", "keep", "rebuild", "take set key", "destroy set key", "destroy loose key", "colour died out"]
    assert all(seen[thing] >= 3 for thing in rare), seen


def test_compiled_and_interpreted_agree_at_every_decision():
    for seed in range(8):
        play_both_ways(STONES.replace(**random_params(random.Random(seed))) if seed else STONES, [seed])
