"""The learned bot's features hold what its seat has seen, and nothing else."""

import collections

import pytest

import workbench as wb
from tests.bots.learned.small_games import Ambush, Camp, Oddments, Shells, Whispers
from tests.bots.test_honesty import assert_same_run, decisions_of_every_kind
from tests.sample_games import Market
from workbench.bots import choosing
from workbench.bots.learned import history, observation, responding
from workbench.bots.learned.features import look_up
from workbench.engine.kernels import words
from workbench.play.loading import game_ids
from workbench.players.asking import think_interpreted
from workbench.players.machine_code import native_for
from workbench.runs.plan import make_plan
from workbench.runs.worker import Worker

ROOM = 100_000


def bot_for(game):
    return wb.learn(game, effort=0.0005)


def player_at(match, bot):
    """With no vocabulary, so that it lists every feature as unknown."""
    (player,) = think_interpreted(match, bot.settings(match.variant), 0, choosing.JUDGE)[1].players
    features = player.agent.features
    features.vocabulary, features.slot_mask, features.unknown, features.unknown_room = words(1), 0, words(ROOM), ROOM
    return player


def features_at(match, bot):
    player = player_at(match, bot)
    responding.respond(player, choosing.CHOOSE, 7)
    features = player.agent.features
    return features.unknown[: features.unknown_count].tolist(), features.digest


def features_of_the_true_state(match, bot):
    """As if it had not taken the care to look only at a guess."""
    player = player_at(match, bot)
    features = player.agent.features
    observation.add_state(features, player.agent.schema, player.table)
    look_up(features)
    return collections.Counter(features.unknown[: features.unknown_count])


@pytest.mark.parametrize("name", ["harmonious-dice", "tir-na-nog", "deck-builder", "leduc-poker", "pig", Market, Camp])
def test_hidden_cards_and_coming_chance_change_no_feature(name):
    bot = bot_for(wb.load(name))
    searcher = bot.replace(simulations=8)
    for match in decisions_of_every_kind(name)[:5]:
        twin = match.resample(seed=5)
        assert features_at(twin, bot) == features_at(match, bot)
        assert features_of_the_true_state(twin, bot) == features_of_the_true_state(match, bot)
        assert searcher.values(twin, 3) == searcher.values(match, 3)
        assert searcher.win_chances(twin, 3) == searcher.win_chances(match, 3)


@pytest.mark.parametrize(
    ("actions", "is_seen"),
    [
        (["pick 1", "help", "write 0", "pick 0"], True),
        (["pick 0", "harm", "write 0", "pick 0"], False),  # two kinds of action that read alike
        (["pick 0", "help", "write 2", "pick 0"], False),  # a secret field, a private one, and events that nobody hears
        (["pick 0", "help", "write 0", "pick 1"], False),  # a sealed pick
    ],
)
def test_only_what_was_done_openly_is_remembered(actions, is_seen):
    game = wb.load(Whispers)
    bot, usual, other = bot_for(game), game.new(0), game.new(0)
    usual.apply_all(["pick 0", "help", "write 0", "pick 0"])
    other.apply_all(actions)
    assert (features_at(usual, bot) != features_at(other, bot)) == is_seen
    assert is_seen or bot.values(usual, 1) == bot.values(other, 1)


def test_the_rivals_that_it_imagines_do_not_remember_their_real_secrets():
    game = wb.load(Shells)
    searcher, one, other = wb.learn(game, effort=0.002).replace(simulations=50), game.new(0), game.new(0)
    one.apply("write 0")
    other.apply("write 1")
    assert searcher.values(one, 1) == searcher.values(other, 1)


def test_an_action_can_pass_for_another():
    game = wb.load(Ambush)
    bot, waited, trapped = bot_for(game), game.new(0), game.new(0)
    waited.apply("wait")
    trapped.apply("lay a trap")
    assert features_at(waited, bot) == features_at(trapped, bot)


def latest_first(player, seat):
    entries, first = player.history.entries, seat * history.SEAT_WORDS
    places = ((entries[first] - 1 - back) % history.KEPT for back in range(min(entries[first], history.KEPT)))
    rows = (entries[first + 1 + place * history.ENTRY :][: history.ENTRY] for place in places)
    return [row[: history.PATH] + row[history.DETAILS :] for row in rows]


@pytest.mark.parametrize(("name", "decisions"), [(Market, 9), (Whispers, 4), ("tir-na-nog", 60)])
def test_it_remembers_the_same_in_a_run_as_in_a_match(name, decisions):
    game = wb.load(name)
    plan = make_plan(game, bots=bot_for(game), seed=0, max_decisions=decisions)
    worker = Worker(plan, native_for(plan.variant), words(1))
    worker.play(0, 1)
    match = wb.simulate(game, 1, plan.bots[0], 0, max_decisions=decisions).replay(0)
    for seat in range(game.seats):
        recalled = latest_first(player_at(match, plan.bots[0]), seat)
        assert recalled and recalled == latest_first(worker._lineup.players[0], seat)


@pytest.mark.parametrize("name", [*game_ids(), Oddments, Camp])
def test_both_speeds_play_the_same_games(name):
    game = wb.load(name)
    bots = [bot_for(game).replace(simulations=2 * (seat == 1)) for seat in range(game.seats)]
    most = 3 if name == "island-traders" else 7  # trying each of its 54 sites is slow in plain Python
    fast, plain = (wb.simulate(game, 1, bots, 0, max_decisions=most, compiled=compiled) for compiled in (True, False))
    assert_same_run(fast, plain)


def test_rewording_an_event_changes_no_feature(tmp_path):
    rules = """
from workbench.rules import Action, Event, Rules
class Go(Action):
    way: int
class Rolled(Event, text="{}"):
    red: int
    blue: int
class Dice(Rules):
    async def turn(self):
        self.log(Rolled(self.roll(6), self.roll(6)))
        self.end((await self.choose(0, Go(0), Go(1))).way)
"""
    found = []
    for number, text in enumerate(["rolls {red} and {blue}", "gets blue {blue}, red {red}", "rolls {red}"]):
        (file := tmp_path / f"dice{number}.py").write_text(rules.replace("{}", text))
        found.append(features_at(wb.load(file).new(0), bot_for(wb.load(tmp_path / "dice0.py"))))
    assert found[0] == found[1] != found[2]
