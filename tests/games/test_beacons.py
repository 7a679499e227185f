import workbench as wb
from tests.references.beacons import beginner
from workbench.games.beacons.cards import DECK

HANDS = (["red 1", "red 2", "blue 1", "green 5", "white 3"], ["yellow 1", "blue 4", "blue 2", "white 1", "red 4"])


def dealt(**changes):
    deck = list(map(str, DECK))
    for card in HANDS[0] + HANDS[1]:
        deck.remove(card)
    game = wb.load("beacons")
    return game.new(seed=0, position={**game.new().position(), "deck": deck, "hands": HANDS, **changes})


def test_a_card_fits_only_on_the_number_below_it():
    match = dealt()
    match.apply_all(["play card 1", "play card 2", "play card 1"])
    view = match.view(0)
    assert (view["heights"], view["lives"], view["discards"], match.scores) == ([2, 0, 0, 0, 0], 2, ["blue 4"], [2, 2])


def test_a_clue_costs_a_token_and_tells_of_every_card():
    match = dealt()
    assert match.view(1)["hands"] == [HANDS[0], [None] * 5]
    assert not {"discard card 1", "tell seat 1 of green", "tell seat 0 of red"} & set(match.actions())
    match.apply("tell seat 1 of blue")
    for view, told in ((match.view(1), False), (match.view(0), True)):
        is_blue = [{card.colour.value == "blue" for card in cards} for cards in view.could_be("hands[1]", told=told)]
        assert (view["tokens"], is_blue) == (7, [{False}, {True}, {True}, {False}, {False}])
    match.apply("discard card 5")
    assert match.view(0)["tokens"] == 8


def test_the_last_life_ends_the_game_and_the_score_stands():
    match = dealt(lives=1)
    match.apply_all(["play card 1", "play card 2"])
    assert (match.ending, match.winners, match.scores) == ("out of lives", [], [1, 1])


def test_everyone_has_one_turn_after_the_last_card_is_drawn():
    match = wb.simulate(wb.load("beacons"), 1, beginner, seed=0).replay(0)
    decks = [len(match.at(step).view(0)["deck"]) for step in range(len(match.history) - 3, len(match.history))]
    assert (match.ending, decks) == ("out of cards", [1, 0, 0])
    assert match.scores[0] > 12
