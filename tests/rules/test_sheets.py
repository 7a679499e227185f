"""Sheets as people save them. Each form must give the one pool that is written out here."""

import subprocess
import sys
import unicodedata

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.sheet_game import Market, Rarity, Ware
from workbench.rules import Record, Rules, sheet

pytestmark = pytest.mark.filterwarnings("ignore::workbench.errors.Notice")  # test_sheet_layouts.py holds those

POOL = [("Apple", "common", 3, 0, ""), ("용의 알", "rare", 5, 2, "gain 1, then rest")]
HEADER = ["name", "rarity", "cost", "bonus", "text"]
PLAIN = 'name,rarity,cost,bonus,text\nApple,common,3,0,\n용의 알,rare,5,2,"gain 1, then rest"\n'
TABS = "name\trarity\tcost\tbonus\ttext\nApple\tcommon\t3\t0\t\n용의 알\trare\t5\t2\tgain 1, then rest\n"
FORMS = {
    "plain": PLAIN.encode(),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "CP949": PLAIN.encode("cp949"),
    "UTF-16": PLAIN.encode("utf-16"),
    "UTF-16 with no mark": PLAIN.encode("utf-16-be"),
    "Unicode text": TABS.replace("\n", "\r\n").encode("utf-16"),
    "tabs": TABS.encode(),
    "semicolons": TABS.replace("\t", ";").replace(";3;", ";3,0;").encode(),
    "sep line": ("sep=;\r\n" + TABS.replace("\t", ";")).encode("utf-8-sig"),
    "title": ("My wares; draft, cost and all\n\n" + PLAIN).encode(),
    "blank rows": PLAIN.replace("\n", "\n,,,,\n\n").encode(),
    "headings": PLAIN.replace("name", "이름").replace("cost", "Cost ").replace("rarity", "RARITY").encode(),
    "own name first": PLAIN.replace("text", "text,이름").encode(),
    "numbers": PLAIN.replace(",3,0,", ",3.0,-,").replace(",5,2,", ", ５ ,+2,").encode(),
    "choices": PLAIN.replace("rare,", "Rare\u00a0,").encode(),
    "decomposed Hangul": unicodedata.normalize("NFD", PLAIN).encode(),
    "repeated header": PLAIN.replace("\n용", "\nname,rarity,cost,bonus,text\n용").encode(),
    "other columns": 'a,text,cost,name,bonus,rarity\n,,3,Apple,,common\n,"gain 1, then rest",5,용의 알,2,rare'.encode(),
}


@pytest.fixture
def load(tmp_path):
    def load_bytes(data, parameter="wares"):
        path = tmp_path / "sheet.csv"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return wb.load(Market, **{parameter: path}).params[parameter].rows()

    return load_bytes


def workbook(path, **tabs):
    """Each tab's rows start at B3."""
    with xlsxwriter.Workbook(path) as book:
        for title, rows in tabs.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row, 1):
                    if cell == "=1/0":
                        sheet.write_formula(2 + number, column, cell, None, "#DIV/0!")
                    else:
                        sheet.write(2 + number, column, cell)
    return path


def refusal(call, *arguments, **options):
    with pytest.raises(wb.WorkbenchError) as raised:
        call(*arguments, **options)
    return str(raised.value)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_pool(load, form):
    assert load(FORMS[form]) == POOL


@pytest.mark.parametrize("name", ["Tír na nÓg", "Hero’s Änna", "Café"])
def test_western_windows_text_is_not_taken_for_korean(load, name):
    assert load(f"name,rarity,cost\nApple,common,3\n{name},rare,1\n".encode("cp1252"))[1][0] == name


def test_a_workbook_gives_each_table_its_own_sheet(tmp_path):
    stock = [["ware", "count"], ["용의 알", 4.0]]
    path = workbook(tmp_path / "all.xlsx", Notes=[["hello"]], First=[["Title"], [], HEADER, *POOL], Second=stock)
    game = wb.load(Market, wares=path, stock=str(path))
    assert (game.params["wares"].rows(), game.params["stock"].rows()) == (POOL, [("용의 알", 4)])


def test_two_fitting_sheets_are_ambiguous_unless_one_has_the_name(tmp_path):
    old, new = [HEADER, POOL[0]], [HEADER, *POOL]
    assert "'Old', 'New'" in refusal(wb.load, Market, wares=workbook(tmp_path / "a.xlsx", Old=old, New=new))
    assert wb.load(Market, wares=workbook(tmp_path / "b.xlsx", Old=old, Wares=new)).params["wares"].rows() == POOL


def test_a_failed_formula_is_not_an_empty_cell(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Wares=[HEADER, ["Apple", "rare", 3, "=1/0"]])
    assert "a.xlsx, row 4, column bonus: The cell's formula gives #DIV/0!" in refusal(wb.load, Market, wares=path)


def test_a_stray_far_cell_and_a_damaged_workbook_are_refused(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", HEADER)
        sheet.write("XFD1048576", "x")
    assert "column XFD" in refusal(wb.load, Market, wares=path)
    path.write_bytes(path.read_bytes()[:900])
    assert "damaged" in refusal(wb.load, Market, wares=path)


def test_all_mistakes_come_at_once_by_spreadsheet_row(load):
    text = 'Title\nname,rarity,cost,bonus,text\nApple,rar,3,1,"gian\n1"\n\nPear,common,x,1,\napple,rare,2.5,,\n'
    assert refusal(load, text).splitlines() == [
        "sheet.csv has 6 mistakes:",
        "  row 3, column rarity: 'rar' is not a known rarity. Did you mean 'rare'?",
        "  row 3, column text: 'gian' is not an effect. Did you mean 'gain'?",
        "  row 5, column cost: 'x' is not a number. Write one in digits, such as 3.",
        "  row 5, column bonus: Only a rare ware has a bonus.",
        "  row 6, column cost: '2.5' is not a whole number.",
        "  row 6, column name: 'apple' is in row 3 already. Change or remove one.",
    ]


def test_a_check_across_tables_names_file_and_row(load):
    expected = "sheet.csv, row 4, column ware: There is no ware 'Aple'. Did you mean 'Apple'?"
    assert refusal(load, "ware\nApple\n\nAple\n", "stock") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("name,rarity,cost\n", "too few rows"),
        ("name,rarity\nApple,rare", "no column 'cost'"),
        ("name,rarity,cost,bonsu\nApple,rare,1,2", "If 'bonsu' is meant"),
        ("name,rarity,cost,Rules text\nApple,rare,1,gain", "If 'Rules text' is meant"),
        ("name,rarity,cost,Cost\nApple,rare,1,2", "two columns are headed 'cost'"),
        ("name,rarity,cost,text\nApple,rare,1,gain 1, then rest", "'then rest' is past the last column"),
        ('name,rarity,cost\n"Apple,rare,1\nPear,rare,2', "row 2: a cell is far too long, or a quotation mark"),
        ("name;rarity;cost\nApple;rare;1.000", "Write 1000 or 1."),
        ("name,rarity,cost\nApple,rare,1e99", "too large"),
        ("name,rarity,cost\n" + "A" * 1001 + ",rare,1", "limit is 1,000"),
        ("name,rarity,cost\n" + "A,rare,1\n" * 5001, "too many rows"),
        ("x" * 5_000_001, "limit is 5,000,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_what_cannot_be_read_is_refused_with_its_cause(load, text, cause):
    assert cause in refusal(load, text)


class Measure(Record):
    weight: float
    count: int | None = None
    foil: bool = False


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("weight", "1,5", 1.5),
        ("weight", "1.234", 1.234),
        ("weight", "1.234,5", 1234.5),
        ("weight", "1,234.5", 1234.5),
        ("weight", "−.5", -0.5),
        ("count", "1,200", 1200),
        ("count", "1 000", 1000),
        ("count", 2.9999999999999996, 3),
        ("count", float("nan"), None),
        ("foil", "Yes", True),
    ],
)
def test_cells(column, cell, value):
    declared = sheet([{"weight": 0, column: cell}]).declared("measures", tuple[Measure, ...])
    assert declared.default[column].to_list() == [value]


def test_frames_and_rows_are_tables_too():
    game = wb.load(Market)
    frame = game.params["wares"]
    assert frame.rows() == POOL
    assert game.variant.params.wares[1] == Ware("용의 알", Rarity.RARE, 5, 2, "gain 1, then rest")
    assert game.replace(wares=frame.to_dicts()).changes == game.replace(wares=frame.lazy()).changes == {}
    frame[0, "cost"] = 9
    assert game.params["wares"].rows() == POOL
    match = game.replace(wares=frame, prizes=[0]).new(seed=1)
    match.apply("buy Apple")
    assert list(match.scores) == [9, 0]
    assert "row 1, column cost" in refusal(game.replace, wares=frame.with_columns(cost=pl.Series([1, None])))
    assert "a polars frame" in refusal(game.replace, wares=3)
    assert "Cannot read" in refusal(game.replace, wares="missing.csv")


def test_loading_again_follows_an_edit_to_the_default_sheet(tmp_path):
    (path := tmp_path / "measures.csv").write_text("weight\n1\n")

    class Scales(Rules):
        class Params:
            measures: tuple[Measure, ...] = sheet(path)

        async def turn(self):
            self.end()

    before = wb.load(Scales)
    path.write_text("weight\n2.5\n")
    assert wb.load(Scales).params["measures"]["weight"].to_list() == [2.5]
    assert before.replace().params["measures"]["weight"].to_list() == [1]


def test_the_kit_does_not_load_polars():
    code = "import sys, workbench.rules; sys.exit('polars' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.integers(0, len(FORMS["plain"])), st.binary(max_size=6) | st.text('",;\n\r\t.-0e', max_size=6).map(str.encode)
)
def test_damage_gives_a_table_or_a_refusal(tmp_path_factory, at, damage):
    path = tmp_path_factory.getbasetemp() / "damaged.csv"
    path.write_bytes(FORMS["plain"][:at] + damage + FORMS["plain"][at:])
    try:
        assert wb.load(Market, wares=path).params["wares"].columns == HEADER
    except wb.WorkbenchError as error:
        assert "damaged.csv" in str(error) or "There is no ware" in str(error)
