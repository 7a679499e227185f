from collections import Counter

import workbench as wb

LINE = ["4.0-5.0", "5.0-6.0", "6.0-7.0", "7.0-8.0", "8.0-9.0"]  # along the foot of the island


def island(goods, roads=LINE[:1], seed=0, land="iron 1", **params):
    """Seat 0 has a village on 4.0, and is to play. No roll is a 1, so by default nothing is gathered."""
    game = wb.load("island-traders", players=2, **params)
    position = {"land": dict.fromkeys(game.new().view(0)["land"], land), "buildings": {"4.0": "seat 0 size 1"}}
    position |= {"roads": dict.fromkeys(roads, 0), "goods": goods, "round": 1, "player": 0}
    return game.new(seed=seed, position=position)


def kinds(match, word):
    return {action for action in match.actions() if action.startswith(word)}


def test_the_first_villages_are_placed_there_and_back():
    match, seats = wb.load("island-traders").new(seed=1), []
    while match.turn == 0:
        seats.append(match.player)
        match.apply(match.actions()[0])
    assert (seats[::2], match.scores) == ([0, 1, 2, 2, 1, 0], [2, 2, 2])


def test_a_village_needs_a_road_and_room():
    assert kinds(island([[1, 1, 2, 0], [0] * 4]), "village") == set()
    match = island([[1, 1, 2, 0], [0] * 4], LINE[:2], goal=3)
    assert kinds(match, "village") == {"village 6.0"}
    match.apply("village 6.0")
    assert (match.scores, match.view(0)["goods"][0]) == ([2, 0], [0] * 4)


def test_the_fifth_road_in_a_line_scores_and_can_win():
    match = island([[1, 1, 0, 0], [0] * 4], LINE[:4], goal=3)
    match.apply(f"road {LINE[4]}")
    assert (match.scores, match.winners) == ([3, 0], [0])


def test_a_village_gathers_when_its_number_is_rolled():
    views = [island([[0] * 4] * 2, seed=seed, land="clay 7").view(0) for seed in range(12)]
    found = Counter((sum(view["under_way"]["dice"]) == 7, view["goods"][0][1]) for view in views)
    assert found.keys() == {(True, 1), (False, 0)}


def test_trading_at_the_market_and_with_a_player():
    match = island([[4, 0, 0, 0], [0, 0, 1, 0]])
    assert kinds(match, "offer") == {"offer timber for grain"}
    match.apply_all(["exchange timber for iron", "offer timber for grain", "accept"])
    assert (match.view(0)["goods"], match.actions()) == ([[0, 0, 1, 1], [1, 0, 0, 0]], ["end turn"])
