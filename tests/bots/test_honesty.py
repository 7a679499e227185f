"""A choice depends on the seat's view and the bot's seed, and on nothing else. Every shipped game is held to that."""

import random

import polars as pl
import pytest

import workbench as wb
from tests.benchmarks.measuring import fresh_process
from workbench.engine import header
from workbench.engine.positions import zone_contents
from workbench.play.loading import game_ids

pytestmark = pytest.mark.filterwarnings("ignore:The greedy bot has nothing to go on")
every_game = pytest.mark.parametrize("name", game_ids())
BOTS = (wb.bot("random"), wb.bot("greedy"), wb.bot("mcts", simulations=40))


def decisions_of_every_kind(name):
    """A match at the last decision, in a few random games, to take each kind of action."""
    run = wb.simulate(wb.load(name), 2, "random", seed=1)
    found = {}
    for game, step, kind in run.events.filter(pl.col("options") > 1).select("game", "step_index", "action_kind").rows():
        found[kind] = game, step - 1
    played = [run.replay(number) for number in range(2)]
    return [played[game].at(step) for game, step in found.values()]


def frames(run):
    return run.games, run.players, run.events


def assert_same_run(one, other):
    for ours, theirs in zip(frames(one), frames(other), strict=True):
        assert ours.schema == theirs.schema and ours.equals(theirs)


@every_game
def test_hidden_cards_and_coming_chance_change_no_choice(name):
    for match in decisions_of_every_kind(name):
        twin = match.resample(seed=5)
        assert twin.view(match.player) == match.view(match.player)
        assert twin.machine.cells[header.RNG] != match.machine.cells[header.RNG]
        for bot in BOTS:
            assert bot.choose(twin, seed=7) == bot.choose(match, seed=7), (bot, match.history)
        assert BOTS[2].values(twin, seed=7) == BOTS[2].values(match, seed=7)


def test_a_match_seed_does_not_foretell_pigs_die():
    position = {"scores": [0, 0], "turn_total": 20, "player": 0}  # rolling and holding are worth the same
    matches = [wb.load("pig").new(seed, position=position) for seed in range(12)]
    for bot in BOTS:
        assert len({bot.choose(match, seed=1) for match in matches}) == 1


@every_game
def test_guesses_keep_the_view_and_the_cards_but_differ(name):
    played = wb.simulate(wb.load(name), 1, "random", seed=2, events=False).replay(0)
    match = played.at(len(played.history) // 3)

    def cards(match):
        return sorted(
            str(card) for cards in zone_contents(match.variant, match.machine.cells).values() for card in cards
        )

    twins = [match.resample(seed) for seed in range(20)]
    assert all(twin.view(match.player) == match.view(match.player) and cards(twin) == cards(match) for twin in twins)
    deals = len({str(twin.view(None)) for twin in twins})
    fewest = {"leduc-poker": 15, "missions": 4}.get(name, 20)  # their cards can lie in only 120 and 6 ways
    assert deals == 1 if match.view(None) == match.view(match.player) else deals >= fewest


@every_game
def test_thinking_uses_none_of_the_games_chance(name):
    quiet, pondered, picker = wb.load(name).new(3), wb.load(name).new(3), random.Random(0)
    for step in range(12):
        if not quiet.over:
            BOTS[step % 3].choose(pondered, seed=step)
            action = picker.choice(quiet.actions())
            quiet.apply(action)
            pondered.apply(action)
    assert quiet.view(None) == pondered.view(None) and quiet.events.equals(pondered.events)


@every_game
def test_workers_change_nothing_and_seeds_share_no_game(name):
    game = wb.load(name)
    bots = (["greedy", "random"] * game.seats)[: game.seats]
    one, three, other = (wb.simulate(game, 12, bots, seed, workers=n) for seed, n in ((0, 1), (0, 3), (1, 2)))
    assert_same_run(one, three)
    assert pl.concat([one.games, other.games])["seed"].n_unique() == 24
    assert not one.events.equals(other.events)


@every_game
def test_both_speeds_play_the_same_games(name):
    game = wb.load(name)
    bots = [wb.bot("greedy", lookahead=16, mistakes=0.2), wb.bot("mcts", simulations=6), "random", "random", "random"]
    most = 4 if name == "island-traders" else 3 * game.seats  # each copy in plain Python replays its long setup
    options = {"bots": bots[: game.seats], "seed": 4, "max_decisions": most, "standings": True}
    fast, slow = (wb.simulate(game, 1, compiled=compiled, **options) for compiled in (True, False))
    assert_same_run(fast, slow)
    assert fast.standings.equals(slow.standings) and fast.cost == slow.cost
    assert_same_run(*(wb.simulate(game, 1, "random", 4, compiled=compiled) for compiled in (True, False)))


def test_results_do_not_change_between_processes():
    code = """
import hashlib, warnings, workbench as wb
warnings.simplefilter("ignore")
for name in ("harmonious-dice", "sorcerers-stones", "tir-na-nog", "deck-builder", "missions"):
    run = wb.simulate(wb.load(name), 2, "greedy", seed=0)
    text = "".join(frame.write_csv() for frame in (run.games, run.players, run.events))
    print(hashlib.sha256(text.encode()).hexdigest())
"""
    first, second = (fresh_process(code, PYTHONHASHSEED=seed).split() for seed in "12")
    assert first == second and len(first) == 5
