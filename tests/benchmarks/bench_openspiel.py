"""Beside OpenSpiel

Connect Four, through `wb.simulate` on one thread with the rules that ship, against OpenSpiel's C++. Its random games
are the playouts of one search, so no Python runs between them. Both searches use one random playout a simulation.
"""

import importlib.util

import workbench as wb
from tests.benchmarks.measuring import Row, figure, rates

SIMULATIONS = 1000


def ours(games, bot, events=False):
    return wb.simulate(wb.load("connect-four"), games, bot, seed=0, workers=1, events=events, progress=False)


def their_search(playouts, simulations):
    import pyspiel

    game = pyspiel.load_game("connect_four")
    evaluator = pyspiel.RandomRolloutEvaluator(playouts, 1)
    return game, pyspiel.MCTSBot(game, evaluator, 2, simulations, 1000, False, 1, False)


def their_random_games(games=40_000):
    game, bot = their_search(games, 1)
    bot.mcts_search(game.new_initial_state())
    return games


def our_self_play():
    """Neither side searches, or counts, a forced move."""
    decisions = ours(12, wb.bot("mcts", simulations=SIMULATIONS), events=True).events
    return int((decisions["options"] > 1).sum()) * SIMULATIONS


def their_self_play(games=3):
    (game, bot), moves = their_search(1, SIMULATIONS), 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            moves += len(state.legal_actions()) > 1
            state.apply_action(bot.step(state) if len(state.legal_actions()) > 1 else state.legal_actions()[0])
    return moves * SIMULATIONS


def rows():
    if not importlib.util.find_spec("pyspiel"):
        raise RuntimeError('This benchmark needs OpenSpiel: pip install -e ".[benchmark]"')
    contests = {
        ("Random games", "games"): (lambda: ours(400_000, "random").games.height, their_random_games),
        (f"Self-play at {SIMULATIONS:,} simulations a move", "simulations"): (our_self_play, their_self_play),
    }
    for (what, unit), contenders in contests.items():
        mine, theirs = rates(*contenders)
        yield Row(what, f"{figure(mine)} {unit}/s", f"OpenSpiel, {figure(theirs)}", mine / theirs, "4×, goal 10×")
