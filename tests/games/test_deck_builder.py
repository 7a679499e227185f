from collections import Counter

import polars as pl
import pytest

import workbench as wb

GAME = wb.load("deck-builder")
ROWS = {name: row for row, name in enumerate(GAME.params["cards"]["name"])}


def table(hand, deck="Croft " * 10, discards="", game=GAME, left=None, round=1):
    """Seat 0 is about to play these cards. The deck is listed from the top."""
    position = game.new(seed=0).position() | {"round": round}
    position["players"][0] = {"hand": hand.split(), "deck": deck.split(), "discards": discards.split()}
    for name, count in (left or {}).items():
        position["supply"][ROWS[name]] = count
    return game.new(seed=0, position=position)


def played(match, *actions):
    for action in actions:
        match.apply(action)
    return match


def means(match):
    return [match.view(0)["under_way"][name] for name in ("actions", "buys", "coins")]


@pytest.mark.parametrize(("players", "point_pile"), [(2, 8), (3, 12), (4, 12)])
def test_everyone_starts_with_seven_pennies_and_three_crofts(players, point_pile):
    match = GAME.replace(players=players).new(seed=1)
    for player in match.position()["players"]:
        assert (len(player["hand"]), Counter(player["hand"] + player["deck"])) == (5, {"Penny": 7, "Croft": 3})
    assert (match.scores, match.position()["supply"][ROWS["Shire"]]) == ([3] * players, point_pile)


def test_coins_are_played_unasked_and_buy_one_card_from_a_pile_that_has_any():
    match = table("Penny Shilling Croft Croft Croft", left={"Hostel": 0})
    assert match.actions() == ["buy Penny", "buy Shilling", "buy Croft", "buy Broom", "buy Carter", "end turn"]
    view = played(match, "buy Shilling").view(None)
    assert Counter(view["players"][0]["discards"]) == {"Penny": 1, "Shilling": 2, "Croft": 3}
    assert (view["players"][0]["hand"], view["supply"][ROWS["Shilling"]], match.player) == (["Croft"] * 5, 39, 1)


@pytest.mark.parametrize(
    ("card", "drawn", "left"),
    [
        ("Hostel", 1, [2, 1, 0]),
        ("Carter", 0, [0, 2, 2]),
        ("Scribe", 3, [0, 1, 0]),
        ("Tutor", 2, [1, 1, 0]),
        ("Arcade", 1, [1, 2, 1]),
        ("Pageant", 0, [2, 2, 2]),
    ],
)
def test_an_action_card_costs_an_action_and_gives_what_it_says(card, drawn, left):
    match = played(table(f"{card} Broom"), f"play {card}")
    assert (len(match.view(0)["players"][0]["hand"]), means(match)) == (1 + drawn, left)
    assert ("play Broom" in match.actions()) == (left[0] > 0)


def test_two_buys_share_the_coins():
    match = played(table("Carter Guinea Guinea"), "play Carter", "buy Grange")
    assert means(match) == [0, 1, 3] and "buy Shilling" in match.actions() and "buy Scribe" not in match.actions()
    assert played(match, "buy Croft").scores[0] == 10 + 3 + 1 and match.player == 1


def test_a_broom_trashes_up_to_four_cards():
    match = played(table("Broom Croft Croft Croft Penny Penny", deck=""), "play Broom", *["trash Croft"] * 3)
    assert means(played(match.at(4), "keep the rest")) == [0, 1, 2]
    assert (means(played(match, "trash Penny")), match.scores[0], len(match.view(1)["trash"])) == ([0, 1, 1], 0, 4)


def test_discards_are_shuffled_only_when_a_card_is_needed_and_without_those_in_play():
    match = played(table("Scribe", deck="Croft Grange Shire", discards="Guinea"), "play Scribe")
    assert match.view(0)["players"][0]["discards"] == ["Guinea"]
    match = played(table("Scribe", deck="Croft", discards="Shire"), "play Scribe")
    assert match.view(0)["players"][0] == {"deck": [], "hand": ["Croft", "Shire"], "discards": []}


@pytest.mark.parametrize(
    ("left", "card", "ending"),
    [
        ({"Shire": 1}, "Shire", "top pile empty"),
        ({"Shire": 2}, "Shire", None),
        ({"Grange": 1, "Broom": 0, "Penny": 0}, "Grange", "piles empty"),
        ({"Grange": 1, "Broom": 0}, "Grange", None),
    ],
)
def test_it_ends_when_the_top_pile_or_any_three_are_empty(left, card, ending):
    match = played(table("Guinea Guinea Guinea", left=left), f"buy {card}")
    assert (match.ending, match.winners) == (ending, [0] if ending else [])


def test_the_turn_limit_gives_everyone_as_many_turns():
    match = played(GAME.replace(turn_limit=2).new(seed=1), *["end turn"] * 4)
    assert (match.ending, match.winners) == ("turn limit", [0, 1])


def test_a_guess_keeps_each_players_cards_their_own():
    match = played(table("Croft", deck="Guinea " * 10), "end turn")
    assert match.resample(seed=1).view(None)["players"][0]["hand"] == ["Guinea"] * 5


def test_an_edited_sheet_changes_what_can_be_bought_and_is_checked():
    cards = GAME.params["cards"]
    assert "buy Shire" in table("Penny", game=GAME.replace(cards=cards.with_columns(cost=1))).actions()
    with pytest.raises(wb.WorkbenchError, match="from 0 to 99"):
        GAME.replace(cards=cards.with_columns(cost=-1))
    with pytest.raises(wb.WorkbenchError, match="no point card"):
        GAME.replace(cards=cards.filter(pl.col("kind") != "point"))
    with pytest.raises(wb.WorkbenchError, match="Florin is not a card"):
        table("Florin")


def test_every_action_can_be_clicked():
    match = table("Broom Scribe Guinea Croft")
    for action in ("play Broom", "keep the rest", "end turn"):
        assert sorted(action for action, _ in match.scene(0).ties) == sorted(match.actions())
        match.apply(action)
