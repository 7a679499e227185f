"""Card sheets, deck sheets and positions, as people write them."""

import json
import unicodedata

import polars as pl
import pytest

import workbench as wb
from tests.games.tir_na_nog.scenarios import game, go_to, play, rows, side, start
from workbench.assets import DATA

STARTER = wb.load("tir-na-nog")
KOREAN = "이름,종류,비용,공격력,체력,효과\n늑대,유닛,1,2,1,\n불꽃,순간,1,,,deal 2 to any target\n"
KOREAN_DECK = [{"deck": "요정", "card": name, "count": 1} for name in ("늑대", unicodedata.normalize("NFD", "불꽃"))]


def saved(folder, text, encoding="utf-8", name="cards.csv"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    ("encoding", "separator", "name"),
    [("utf-8-sig", ",", "cards.csv"), ("utf-16", "\t", "cards.txt"), ("cp1252", ";", "cards.csv")],
)
def test_the_starter_pool_as_a_spreadsheet_saves_it(tmp_path, encoding, separator, name):
    cards = pl.read_csv(DATA / "tir-na-nog" / "cards.csv").with_columns(pl.col("cost").cast(float), Notes=pl.lit("x"))
    text = cards.select(reversed(cards.columns)).rename({"cost": "Cost "}).write_csv(separator=separator)
    path = saved(tmp_path, f"My cards\n\n{text}\n".replace("\n", "\r\n"), encoding, name)
    assert STARTER.replace(cards=path).params["cards"].equals(STARTER.params["cards"])


def test_both_tables_from_one_workbook(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "pool.xlsx") as book:
        for name in ("decks", "cards"):
            STARTER.params[name].write_excel(book, name)
    loaded = STARTER.replace(cards=tmp_path / "pool.xlsx", decks=tmp_path / "pool.xlsx")
    assert all(loaded.params[name].equals(STARTER.params[name]) for name in ("cards", "decks"))


def test_korean_names_work_everywhere(tmp_path):
    korean = STARTER.replace(cards=saved(tmp_path, KOREAN, "cp949"), decks=KOREAN_DECK, matchup=("요정",))
    sides = [{"deck": ["늑대"], "hand": [unicodedata.normalize("NFD", "불꽃")]}, {"deck": ["불꽃"], "lanes": ["늑대"]}]
    path = saved(tmp_path, json.dumps({"sides": sides}, ensure_ascii=False), name="position.json")
    match = korean.new(seed=0, position=path)
    assert "불꽃" in match.scene(0).to_svg()
    match.apply(unicodedata.normalize("NFD", "play 불꽃 at B1"))
    assert match.events.filter(event="death")["card"].to_list() == ["늑대"]


def test_every_rows_mistakes_are_reported_at_once(tmp_path):
    lines = [
        "name,type,cost,attack,health,text",
        "Cub,unit,1,1,1,",
        "Bolt,instent,1,,,deal 2 to any target",
        "Wolf,unit,2,2,,on deth: draw 1",
        "Fire at b2,ritual,-1,3,,draw 1",
        "cub,unit,1,1,1,",
    ]
    with pytest.raises(wb.WorkbenchError) as refusal:
        STARTER.replace(cards=saved(tmp_path, "\n".join(lines)))
    assert "cards.csv has 7 mistakes" in str(refusal.value)
    assert "row 4, column text: 'deth' is not understood in 'on deth'. Did you mean 'on death'?" in str(refusal.value)
    assert [cell[:2] for cell in refusal.value.cells] == [
        *((3, "type"), (4, "health"), (4, "text")),
        *((5, "name"), (5, "cost"), (5, "attack"), (6, "name")),
    ]


def test_a_deck_names_its_unknown_cards(tmp_path):
    path = saved(tmp_path, "deck,card,count\nA,wolfhound ,4\nA,Banshe,4\nA,Puca,2\n", name="decks.csv")
    with pytest.raises(wb.WorkbenchError, match=r"(?s)decks.csv.*row 3, column card.*'Banshee'.*row 4.*'Púca'"):
        STARTER.replace(decks=path)


def test_a_decks_name_may_be_written_once(tmp_path):
    path = saved(tmp_path, "Deck name,Card,Copies\nA,Geas,1\nB,Púca,1\n,Banshee,3\n", name="decks.csv")
    far = side(STARTER.replace(decks=path, matchup=("A", "B"), opening_hand=0, auto_pass=False).new(seed=0), 1)
    assert (far["deck"].count("Púca"), far["deck"].count("Banshee")) == (10, 30)


@pytest.mark.parametrize("row", [0, 5, 11])
def test_a_slip_in_a_decks_name_does_not_make_a_new_deck(row):
    decks = STARTER.params["decks"]
    decks[row, "deck"] = "Fiana"
    with pytest.raises(wb.WorkbenchError, match=f"row {row}, column deck: Only this row is in 'Fiana'. Write 'Fianna'"):
        STARTER.replace(decks=decks)


def test_extra_columns_with_tempting_headings_are_left_alone():
    cards = STARTER.params["cards"].with_columns(Card=pl.int_range(pl.len()), Effect=pl.lit("sparkles"))
    assert STARTER.replace(cards=cards).params["cards"].equals(STARTER.params["cards"])


def test_a_card_listed_twice_in_a_deck_adds_up():
    decks = [{"deck": deck, "card": card, "count": 10} for deck, card in (("A", "Geas"), ("a", "Púca"), ("A", "GEAS"))]
    cards = side(STARTER.replace(decks=decks, deck_size=30, opening_hand=0, auto_pass=False).new(seed=0), 0)["deck"]
    assert (cards.count("Geas"), cards.count("Púca")) == (20, 10)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cards": rows([(f"C{n}", "unit", 1, 1, 1, "") for n in range(1001)])}, "too many rows"),
        ({"cards": rows([("x" * 61, "unit", 1, 1, 1, "")])}, "the limit is 60"),
        ({"cards": rows([("A-B", "unit", 1, 1, 1, ""), ("A–B", "unit", 1, 1, 1, "")])}, "reads the same as 'A-B'"),
        ({"decks": [{"faction": "A", "card": "Geas", "count": 1}]}, "headed 'deck'"),
        ({"decks": [{"deck": "A", "card": "Geas", "count": 0}]}, "has no cards"),
        ({"decks": [{"deck": "A", "card": "Geas", "count": -1}]}, "from 0 to"),
    ],
)
def test_limits(changes, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        STARTER.replace(**changes)


def test_an_edited_card_changes_play_but_not_the_rules():
    cards = game().params["cards"].with_columns(pl.col("text").str.replace("deal 3", "deal 7"))
    match = play(start({"hand": ["Zap"]}), "play Zap at leader 1", "pass", "pass")
    edited = match.fork(cards=cards)
    assert (match.scores, edited.scores) == ([20, 17], [20, 13])
    assert edited.game.variant.blueprint is match.game.variant.blueprint


def test_every_turns_position_loads_and_plays_on_the_same():
    match = STARTER.replace(matchup=("Sidhe", "Fianna"), auto_pass=False).new(seed=5)
    starts = []
    for step in range(400):
        if "under_way" not in (position := match.position()):
            starts.append((step, json.loads(json.dumps(position))))
        match.apply(match.actions()[step * 31 % len(match.actions())])
    assert len(starts) > 8
    for step, position in starts[::3]:
        again = match.game.new(seed=0, position=position)
        assert again.position() == position
        assert play(again, *match.history[step:]).view(None) == match.view(None)


def test_a_typed_position_is_read_leniently():
    unit = {"Card": " spear  MAIDEN", "Damage": "1", "attack bonus": 2.0}
    typed = {"Player": 1, "sides": [{"Deck": ["hero’s portion"], "lanes": ["", unit]}, {"deck": [], "Life": 3}]}
    near, far = STARTER.replace(auto_pass=False).new(seed=0, position=typed).position()["sides"]
    assert near["lanes"] == [None, {"card": "Spear Maiden", "damage": 1, "attack_bonus": 2}, None, None, None]
    assert (near["deck"], near["life"], far["life"]) == (["Hero's Portion"], 20, 3)


@pytest.mark.parametrize(
    ("near", "message"),
    [
        ({"hand": ["Baer"]}, r"sides\[0\].hand: There is no card 'Baer'. Did you mean 'Bear'"),
        ({"hand": "Bear"}, "not a list"),
        ({"hand": [None]}, "A view cannot be loaded"),
        ({"hnad": []}, "Did you mean 'hand'"),
        ({"lanes": ["Zap"]}, "only a unit"),
        ({"lanes": ["Cub"] * 6}, "at most 5"),
        ({"lanes": [{"card": "Bear", "damage": 3}]}, "a1, damage: 3 is outside 0 to 2"),
        ({"lanes": [{"damage": 1}]}, "'card' must be given"),
        ({"resource_zone": ["Bear"]}, "only a resource"),
        ({"life": 0}, "outside 1 to 20"),
        ({"life": "lots"}, "not a whole number"),
        ({"resources": 11}, "resource_cap"),
        ({"graveyard": ["Cub"] * 195}, "the limit is 200"),
    ],
)
def test_an_impossible_position_is_refused(near, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        start(near)


def test_a_seat_sees_only_its_own_hand_and_a_guess_keeps_the_decks_apart():
    match = go_to(STARTER.replace(matchup=("Fianna", "Sidhe"), auto_pass=False).new(seed=2), "main_1")
    near, far = match.view(0)["sides"]
    assert None not in near["hand"]
    assert {*near["deck"], *far["deck"], *far["hand"]} == {None}
    assert all(
        "draws a card" in line.text for line in match.observe(0).log if line.player == 1 and "draws" in line.text
    )
    twin = match.resample(seed=1)
    assert twin.view(0) == match.view(0) and side(twin, 1)["hand"] != side(match, 1)["hand"]
    for seat in (0, 1):
        guessed, real = side(twin, seat), side(match, seat)
        assert sorted(guessed["hand"] + guessed["deck"]) == sorted(real["hand"] + real["deck"])
