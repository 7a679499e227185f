"""Layouts that people really use. Each gives the right cards, and a notice just where it leaves room for doubt."""

import datetime
import warnings
import zipfile
from typing import Literal

import polars as pl
import pytest
import xlsxwriter
import xlwt

import workbench as wb
from workbench.rules import Mistake, Record, Rules, sheet


class Card(Record):
    name: str
    cost: int = 0
    count: int = 1


class Spell(Record):
    name: str
    element: Literal["fire", "water"] | None = None
    keyword: str | None = None
    effect: str = ""
    foil: bool = False
    odds: float = 0

    def mistakes(self):
        if self.effect not in ("", "draw", "1-2"):
            yield Mistake("effect", "There is no such effect.")


class Unit(Record):
    name: str
    attack_min: int = 0
    attack_max: int = 0


class Game(Rules):
    class Params:
        cards: tuple[Card, ...] = sheet([{"name": "Blank"}])
        spells: tuple[Spell, ...] = sheet([{"name": "Blank"}])
        units: tuple[Unit, ...] = sheet([{"name": "Blank"}])

    async def turn(self):
        self.end()


HEADER = ("name", "cost", "count")
CARDS = [("Elf", 2, 3), ("Orc", 4, 5)]
PLAIN = "name,cost,count\nElf,2,3\nOrc,4,5\n"


def read(value, table="cards"):
    """The rows, and all that was said of them."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        rows = wb.load(Game, **{table: value}).params[table].rows()
    return rows, "\n".join(str(each.message) for each in said)


@pytest.fixture
def csv(tmp_path):
    def written(text, encoding="utf-8"):
        (tmp_path / "deck.csv").write_bytes(text.encode(encoding))
        return tmp_path / "deck.csv"

    return written


# A cell of a workbook is a value, or one of these.
def formula(value):
    return {"formula": value}


def merged(value, down=1, across=1):
    return {"value": value, "down": down, "across": across}


def cells_of(rows):
    """From B2, so that nothing rests on a table starting in the corner."""
    cells = ((r, c, cell) for r, row in enumerate(rows, 1) for c, cell in enumerate(row, 1) if cell is not None)
    return [(r, c, cell if isinstance(cell, dict) else merged(cell)) for r, c, cell in cells]


def write_xlsx(path, tabs):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as book:
        for title, rows in tabs.items():
            tab = book.add_worksheet(title)
            if title == "Hidden":
                tab.hide()
            for r, c, cell in cells_of(rows):
                if "formula" in cell:
                    tab.write_formula(r, c, "=A1", None, "" if cell["formula"] is None else cell["formula"])
                elif cell["down"] * cell["across"] > 1:
                    tab.merge_range(r, c, r + cell["down"] - 1, c + cell["across"] - 1, cell["value"])
                else:
                    tab.write(r, c, cell["value"])


def write_xls(path, tabs):
    book = xlwt.Workbook()
    for title, rows in tabs.items():
        tab = book.add_sheet(title)
        tab.visibility = int(title == "Hidden")
        for r, c, cell in cells_of(rows):
            if cell.get("formula") == "#REF!":
                tab.row(r).set_cell_error(c, "#REF!")
            elif "formula" in cell or cell["down"] * cell["across"] == 1:
                tab.write(r, c, cell.get("value", cell.get("formula")))
            else:
                tab.write_merge(r, r + cell["down"] - 1, c, c + cell["across"] - 1, cell["value"])
    book.save(path)


def write_ods(path, tabs):
    def xml(cell):
        value = cell.get("value", cell.get("formula"))
        spans = f'table:number-rows-spanned="{cell.get("down")}" table:number-columns-spanned="{cell.get("across")}"'
        looks = 'table:formula="of:=[.A1]"' if "formula" in cell else spans
        if value is None:
            return f"<table:table-cell {looks}/>"
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        kind += ' office:string-value=""' * (value == "#REF!")
        return f"<table:table-cell {looks} office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    tables = ""
    for title, rows in tabs.items():
        cells = {(r, c): xml(cell) for r, c, cell in cells_of(rows)}
        lines = ("".join(cells.get((r, c), "<table:table-cell/>") for c in range(6)) for r in range(len(rows) + 1))
        tables += f'<table:table table:name="{title}" table:style-name="{title}">'
        tables += "".join(f"<table:table-row>{line}</table:table-row>" for line in lines)
        tables += '<table:table-row table:number-rows-repeated="1048000">'
        tables += '<table:table-cell table:number-columns-repeated="1024"/></table:table-row></table:table>'
    names = ("office", "table", "text", "style", "manifest")
    spaces = " ".join(f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in names)
    hidden = '<style:style style:name="Hidden"><style:table-properties table:display="false"/></style:style>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>{hidden}</office:automatic-styles>"
            f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.fixture(params=[write_xlsx, write_xls, write_ods], ids=["xlsx", "xls", "ods"])
def book(request, tmp_path):
    def written(rows=None, **tabs):
        path = tmp_path / request.param.__name__.replace("write_", "deck.")
        request.param(path, tabs or {"Sheet1": rows})
        return path

    return written


with_formulas = pytest.mark.parametrize("book", [write_xlsx, write_ods], ids=["xlsx", "ods"], indirect=True)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "Total,,8\n",
        PLAIN + "합계,6,8\n",
        PLAIN.replace("Elf", "Total,6,8\nElf"),
        PLAIN.replace("Elf", ",,8\nElf"),
        PLAIN + "\nTOTAL CARDS:,,8\n",
        "name,cost,count\nElf,2,3\n소계,,3\nOrc,4,5\n소계,,5\n총 합계,,8\n",
        "kind,name,cost,count\nunit,Elf,2,3\nunit,Orc,4,5\nTotal,,,99\n",
        "Name,Cost,In the deck\n,,Count\nElf,2,3\nOrc,4,5\n",
        "Name,Numbers,\n,Cost,Count\nElf,2,3\nOrc,4,5\n",
        "Name,Cost,\n,(gold),Count\nElf,2,3\nOrc,4,5\n",
        "이름,비용,수량\n" + PLAIN,
        "Table 1\n" + PLAIN + "※ 비용은 금화,,\n",
        "name,cost,count\n# Elves\nElf,2,3\n\nname,count,cost\nOrc,5,4\n",
        PLAIN + ",0,0\n,#DIV/0!,0\n",
        PLAIN + ",1,\n" * 3,
    ],
)
def test_layouts_that_leave_no_doubt(csv, text):
    assert read(csv(text)) == (CARDS, "")


@pytest.mark.parametrize("last", [("Total Eclipse", 6, 9), ("총", 1, 1), ("Troll", 6, 1)])
def test_a_card_is_not_taken_for_a_total(csv, last):
    assert read(csv(PLAIN + ",".join(map(str, last)))) == ([*CARDS, last], "")


@pytest.mark.parametrize(
    ("text", "cards", "said"),
    [
        (PLAIN + "Total,,9\n", CARDS, "row 4: 'Total' looks like a row of totals"),
        (PLAIN.replace("Orc", "유닛 합계,,3\nOrc") + "Spells total,,5\n", CARDS, "row 5: 'Spells total' looks like"),
        (PLAIN + "\nCheapest,2,\n", [*CARDS, ("Cheapest", 2, 1)], "row 5: 'Cheapest' and all below it were read"),
        (PLAIN + "Sum,1,1\n", [*CARDS, ("Sum", 1, 1)], "row 4: 'Sum' was read like any other"),
        (PLAIN + "Celkem,6,8\n", [*CARDS, ("Celkem", 6, 8)], "If it holds totals"),
        (PLAIN.replace("Elf", "string,int,int\nElf"), CARDS, "row 2 has words over columns of numbers"),
        (PLAIN.replace("Elf", "Units,,\nElf"), [("Units", 0, 1), *CARDS], "row 2 ('Units'): one cell is filled"),
        (PLAIN.replace("cost", "비용"), [("Elf", 0, 3), ("Orc", 0, 5)], "headings={'비용': 'cost'}"),
        (PLAIN.replace("count", ""), [("Elf", 2, 1), ("Orc", 4, 1)], "column C is not read"),
        (PLAIN.replace("5", "-"), [CARDS[0], ("Orc", 4, 1)], "row 3, column count: '-' was read as the default, 1"),
    ],
)
def test_a_doubt_gets_a_notice(csv, text, cards, said):
    rows, notices = read(csv(text))
    assert rows == cards
    assert said in notices


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,Elf,Orc\ncost,2,4\ncount,3,5\n", "headings down the side"),
        (PLAIN + ",1,2\n", "row 4, column name: The cell is empty"),
        (PLAIN.replace("name", "이름"), r"headings=\{\.\.\.: 'name'\}"),
        (PLAIN.replace("4", "01월 02일"), "is a date"),
        (PLAIN.replace("5", "none"), "'none' is not a number"),
    ],
)
def test_refusals(csv, text, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        read(csv(text))


def test_merged_cells_that_were_saved_as_csv_get_a_notice(csv):
    assert "were merged" in read(csv("name,element\nSpark,fire\nBlaze,\nWave,water\nRain,\n"), "spells")[1]
    assert "merged" not in read(csv("name,element\nSpark,fire\nWish,\nBlaze,fire\nWave,water\n"), "spells")[1]


def test_rows_given_in_python_are_all_cards():
    rows = [*CARDS, ("Total", 6, 8), ("'+1", 0, 0)]
    assert read(pl.DataFrame(rows, schema=HEADER, orient="row")) == (rows, "")


def test_a_value_maps_its_own_headings(csv):
    path = csv("이름,비용,Counter\nElf,2,x\n")
    assert read(sheet(path, headings={"이름": "name", "비용": "cost", "Counter": None})) == ([("Elf", 2, 1)], "")
    with pytest.raises(wb.WorkbenchError, match=r"no column 'cots'. Did you mean 'cost'"):
        read(sheet(path, headings={"비용": "cots"}))


def test_a_heading_over_two_columns_joins_each(csv):
    assert read(csv("Name,Attack,\n,min,max\nElf,1,2\n"), "units") == ([("Elf", 1, 2)], "")


def test_ways_of_writing_none_yes_and_no(csv):
    text = "name,element,keyword,effect,foil,odds\n-,–,-,-,O,12.5%\nWish,없음,fast,draw,X,none\n"
    expected = [("-", None, None, "", True, 0.125), ("Wish", None, "fast", "draw", False, 0)]
    assert read(csv(text), "spells") == (expected, "")
    assert [row[4] for row in read(csv("name,foil\nSpark,x\nWish,\n"), "spells")[0]] == [True, False]


def test_an_export_comes_back_as_it_was(tmp_path):
    names = ["+1 Sword", "'Tis", "-1", "=x", "@home", "a;-b", "gain\n+1", "'+2"]
    cards = [(name, -1, 7) for name in names]
    (path,) = wb.export(pl.DataFrame(cards, schema=HEADER, orient="row"), tmp_path / "deck.csv")
    assert read(path) == (cards, "")


@pytest.mark.parametrize(("name", "encoding"), [("용의 알", "cp949"), ("POÇÃO", "cp1252")])
def test_an_older_encoding_gets_one_line(csv, name, encoding):
    rows, said = read(csv(f"name,cost,count\n{name},2,3\n", encoding))
    assert rows == [(name, 2, 3)]
    assert encoding in said and repr(name) in said and "\n" not in said


@pytest.mark.parametrize(("name", "encoding"), [("火", "cp949"), ("Дракон", "cp1251"), ("ドラゴン", "cp932")])
def test_naming_the_encoding_settles_it(csv, name, encoding):
    path = csv(f"name,cost,count\n{name},2,3\n", encoding)
    assert "encoding=" in read(path)[1]
    assert read(sheet(path, encoding=encoding)) == ([(name, 2, 3)], "")
    assert sheet(path, encoding=encoding).declared("cards", tuple[Card, ...]).default.rows() == [(name, 2, 3)]
    for wrong, cause in {"utf-8": "not text in the encoding utf-8", "klingon": "no encoding 'klingon'"}.items():
        with pytest.raises(wb.WorkbenchError, match=cause):
            read(sheet(path, encoding=wrong))


def test_merged_cells(book):
    rows = [
        [merged("Name", down=2), merged("Numbers", across=2)],
        [None, "Cost", "Count"],
        [merged("Creatures", across=3)],
        ["Elf", merged(2, down=2), 3],
        ["Orc", None, 5],
        [merged("Troll", down=2), merged(7, down=2), merged(1, down=2)],
        [None, None, None, "a second line of flavour"],
    ]
    assert read(book(rows)) == ([("Elf", 2, 3), ("Orc", 2, 5), ("Troll", 7, 1)], "")
    with pytest.raises(wb.WorkbenchError, match="row 3, column count: The cell is merged"):
        read(book([HEADER, ["Elf", merged(2, across=2)]]))


def test_formulas_filled_down_and_failed(book):
    rows = [HEADER, ["Elf", formula(2), 3], ["Orc", formula(4), 5], [None, formula(0)], [None, formula("#REF!")]]
    assert read(book(rows)) == (CARDS, "")
    with pytest.raises(wb.WorkbenchError, match="row 3, column cost: The cell's formula gives #REF!"):
        read(book([HEADER, ["Elf", formula("#REF!"), 3]]))


@with_formulas
def test_rows_copied_from_another_tab_by_formulas(book):
    assert read(book([HEADER, *([*map(formula, row)] for row in [*CARDS, (0, 0, 0)])])) == (CARDS, "")


@with_formulas
def test_a_formula_with_no_saved_value_is_refused(book):
    with pytest.raises(wb.WorkbenchError, match="row 3, column cost: The file holds no value for this formula"):
        read(book([HEADER, ["Elf", formula(None), 3], [None, formula(None)]]))


@with_formulas
def test_a_computed_total_needs_no_known_word(book):
    rows, said = read(book([HEADER, *CARDS, ["Deck size", None, formula(8)]]))
    assert rows == CARDS
    assert "'Deck size' looks like a row of totals" in said


@pytest.mark.parametrize("book", [write_xlsx], indirect=True)
def test_what_a_script_or_a_spreadsheet_put_in_a_cell(book):
    with pytest.raises(wb.WorkbenchError, match="no value for this formula"):
        read(book([HEADER, ["Elf", formula(0), 3]]))
    assert "column name: '2026-01-02 00:00:00' is a date" in read(book([HEADER, [datetime.date(2026, 1, 2), 1, 1]]))[1]


def test_choosing_a_tab(book):
    ideas, old = [["name", "idea"], ["Troll", "heals"]], [HEADER, CARDS[0]]
    path = book(Ideas=ideas, Hidden=old, Template=[HEADER], Base=[HEADER, *CARDS], Empty=[])
    assert read(path) == (CARDS, "")
    assert read(sheet(path, tab="hidden")) == (CARDS[:1], "")
    with pytest.raises(wb.WorkbenchError, match=r"no sheet 'Bsae'. Did you mean 'Base'"):
        read(sheet(path, tab="Bsae"))
    rows, said = read(book(Base=[HEADER, *CARDS], Extra=[HEADER[:2], ["Troll", 7]]))
    assert rows == CARDS
    assert "'Base' was read, and not 'Extra'" in said


def test_the_size_of_another_tab_does_not_matter(tmp_path):
    write_xlsx(tmp_path / "deck.xlsx", {"Odds": [[]] * 60_000 + [[None] * 900 + [1]], "Base": [HEADER, *CARDS]})
    assert read(tmp_path / "deck.xlsx") == (CARDS, "")
