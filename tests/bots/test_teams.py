"""With declared teams, every bot helps its partners, with no `evaluate` and a score for each seat."""

import polars as pl
import pytest

import workbench as wb
from tests.team_games import Masks, OneAgainstTwo, Partners, PartnersForScore, Together, Turncoat

SEARCH = wb.bot("mcts", simulations=400)
BOTS = [wb.bot("greedy"), SEARCH]


def after(rules, *gifts, seed=0, **params):
    match = wb.load(rules, **params).new(seed)
    for seat in gifts:
        match.apply(f"give to {seat}")
    return match


def chosen(bot, match):
    return {int(bot.choose(match, seed)[-1]) for seed in range(4)}


@pytest.mark.parametrize("bot", BOTS, ids=str)
@pytest.mark.parametrize(
    ("rules", "gifts", "partners"),
    [
        (Partners, [], {2}),
        (Partners, [2], {3}),
        (PartnersForScore, [2, 3, 0], {1}),
        (OneAgainstTwo, [], {1}),
        (OneAgainstTwo, [1, 0], {2}),
        (Together, [1], {0, 2}),
        (Turncoat, [], {1}),
        (Turncoat, [1], {0}),
    ],
)
def test_a_bot_gives_to_its_own_side(bot, rules, gifts, partners):
    assert chosen(bot, after(rules, *gifts)) <= partners


@pytest.mark.parametrize("bot", BOTS, ids=str)
def test_with_secret_sides_a_bot_uses_what_its_seat_knows(bot):
    blind_choices = {}
    for seed in range(12):
        match = after(Masks, seed=seed)
        sides = [match.machine.team(seat) for seat in range(4)]
        if sides[0] == "red":
            assert chosen(bot, match) == {sides.index("red", 1)}
            blind_choices[sides.index("red", 1)] = [
                bot.choose(after(Masks, seed=seed, blind=True), s) for s in range(4)
            ]
    assert len(blind_choices) > 1
    assert len(set(map(tuple, blind_choices.values()))) == 1


def test_a_chance_to_win_is_the_whole_teams():
    # The hounds have 6 and two dice, and the fox 9 and one. Of 216 rolls, 108 give them more, and 27 as much.
    chances = wb.bot("mcts", simulations=4000).win_chances(after(OneAgainstTwo, 1, 0), seed=0)
    assert chances == pytest.approx([121.5 / 216, 121.5 / 216, 94.5 / 216], abs=0.05)


@pytest.mark.parametrize("rules", [PartnersForScore, Together, Masks, Turncoat])
def test_both_speeds_play_teams_alike(rules):
    game = wb.load(rules)
    bots = [wb.bot("mcts", simulations=12), "greedy", "random", "random"][: game.seats]
    fast, slow = (wb.simulate(game, 4, bots, seed=0, rotate=True, compiled=compiled) for compiled in (True, False))
    assert fast.players.equals(slow.players)
    assert wb.collect([fast.replay(number) for number in range(4)]).players.equals(fast.players)


@pytest.mark.parametrize("rules", [Partners, Masks])
def test_the_learned_bot_gives_to_the_partner_that_it_knows(rules):
    game = wb.load(rules)
    run = wb.simulate(game, 200, wb.learn(game, seed=0, effort=0.02, progress=False), seed=0, events=True)
    teams = run.players.select("game", "seat", "team")
    gifts = (
        run.events.filter(event="decision")
        .select("game", seat="player", to=pl.col("action").cast(pl.String).str.tail(1).cast(pl.Int64))
        .join(teams, on=["game", "seat"])
        .join(teams.rename({"seat": "to", "team": "other"}), on=["game", "to"])
        .filter(pl.col("team") != "dark blue", seat=3)  # before the last gift, it may pay to hide one's side
    )
    assert gifts.select(((pl.col("team") == pl.col("other")) & (pl.col("seat") != pl.col("to"))).mean()).item() > 0.9
