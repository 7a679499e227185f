import json

import pytest

import workbench as wb
from tests.games.sorcerers_stones.scenarios import RING, SAMPLE, landing, play

TWO = wb.load("sorcerers-stones", players=2)


def test_the_rule_sheets_position_loads_and_reads_back(tmp_path):
    (path := tmp_path / "position.json").write_text(json.dumps(SAMPLE))
    match = TWO.new(position=path)
    assert match.position() == match.view(1) == SAMPLE
    assert (match.player, match.actions(), match.scores) == (0, ["play 1", "play 2", "play 5"], [4, 4])


def test_an_empty_hand_is_taken_back():
    assert TWO.new(position={**SAMPLE, "cards": [[], [3]]}).position()["cards"] == [list(range(1, 11)), [3]]


def test_a_view_shows_the_trade_under_way():
    match = play(landing("alchemy", [[2, 0, 3, 0, 0], [0, 3, 0, 1, 0]]), "trade with 1, give yellow")
    assert match.view(1)["under_way"] == {
        "played": [10, 2],
        "moved": [True, False],
        "acting": 0,
        "target": 1,
        "budget": 1,
        "keys_on_offer": 2,
        "set_aside": [False, False, True, False, False],
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ring": RING[:-1]}, "ring: it lists 11 tiles"),
        ({"ring": [*RING[:-1], "red"]}, "ring: it has 2 curse tile"),
        ({"ring": [*RING[1:], RING[0]]}, "ring: the miracle tiles belong at places 0 and 6"),
        ({"ring": [*RING[:-1], "cruse"]}, "'cruse'.*Did you mean 'curse'"),
        ({"pawns": [0, 12]}, r"pawns\[1\]: 12 is outside 0 to 11"),
        ({"pawns": [0, None]}, r"pawns\[1\]: None is not a whole number"),
        ({"pawns": [0, 6, 6]}, "pawns: it lists 3 items.*`players`"),
        ({"stones": [[8, 2, 1, 0], [2, 8, 0, 0, 0]]}, r"stones\[0\]: it lists 4 items"),
        ({"stones": [[8, -1, 1, 0, 0], [2, 8, 0, 0, 0]]}, r"stones\[0\]\[1\]: -1 is outside"),
        ({"supply": [10, 11, 19, 20, 20]}, "21 red stones are more than stones_per_colour=20"),
        ({"broken": [3, 0]}, r"broken\[0\]: 3 is more than the 2 row"),
        ({"markers": [[3, 0], [], [], [], []]}, r"markers\[0\]: 0 is outside 1 to 10"),
        ({"cards": [[1, 11], [3]]}, r"cards\[0\]: there is no card 11"),
        ({"cards": [[1], [3, 3]]}, r"cards\[1\]: card 3 is listed twice"),
        ({"cards": [5, 6]}, r"cards\[0\]: it takes a list of cards"),
        ({"cards": 5}, "cards: 5 is not a list"),
        ({"scores": [4, 1.5]}, r"scores\[1\]: 1.5 is not a whole number"),
        ({"scorings": 6}, "scorings: 6 would have ended a game of rounds=6"),
        ({"stones": [[8, 0, 0, 0, 0]] * 2, "supply": [0, 0, 1, 1, 1]}, "no red stone is left"),
        ({"start_player": 2}, "start_player: 2 is outside 0 to 1"),
        ({"suply": []}, "'suply' is unknown. Did you mean 'supply'"),
        ({"bonuses": [1, 1]}, "'bonuses' is unknown"),
    ],
)
def test_a_malformed_position_is_refused_by_name(changes, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        TWO.new(position={**SAMPLE, **changes})


@pytest.mark.parametrize("key", SAMPLE)
def test_a_missing_key_is_named(key):
    with pytest.raises(wb.WorkbenchError, match=f"'{key}' must be given"):
        TWO.new(position={name: value for name, value in SAMPLE.items() if name != key})
