"""A fingerprint follows what rules do, and nothing else."""

import sys
import types
from pathlib import Path

import pytest

import workbench as wb
from workbench.engine.sources import remember

ORCHARD = (Path(__file__).parents[1] / "stored" / "first-release" / "orchard.py").read_text(encoding="utf-8")


def fingerprint(game):
    return wb.load(game).variant.blueprint.fingerprint


@pytest.fixture
def edited(tmp_path):
    def edit(*pairs, name="orchard.py"):
        text = ORCHARD
        for old, new in zip(pairs[::2], pairs[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return fingerprint(tmp_path / name)

    return edit


def test_it_is_the_same_on_every_python_and_in_every_release(edited):
    """Files hold fingerprints. If this fails, friends with the last release are told that the rules were edited."""
    assert edited() == "v2be479cfc008a016b"
    assert fingerprint("tir-na-nog") == "v289a73ebd34bdae14"  # changes with these rules, but never with the kit


@pytest.mark.parametrize(
    "edit",
    [
        ("BONUS = 3", "\n\n# A comment\nBONUS = (1 +\n 2)"),
        ("BONUS", "EXTRA"),
        ("What the market pays.", "Its price."),
        ("Pick a card and sell", "Take and sell"),
        ('"The orchard"', '"과수원"'),
        ('    title = "The orchard"\n', ""),
        ("class Orchard", "class Grove"),
        ("Taken from each sale", "The tax"),
        ("sold for {coins}", "earned {coins} coins"),
        ("picked a card", "took one"),
        ("The tax is too high", "Too dear"),
        ("Scene(200, 40)", "Scene(300, 50)"),
        ("    picture = staticmethod(draw)\n", ""),
        ('f"A {', 'f"One {'),
        ("me: int =", "me ="),
        ("def worth(card, luck=1):", "def worth(card: Card, luck: int = 1) -> int:"),
        ("import functools", "from __future__ import annotations\nimport functools"),
        ('{"fig", "quince", "medlar"}', '{"medlar", "fig", "quince"}'),
        ("from workbench.picture", "import workbench.rules as kit\nfrom workbench.picture", "(Rules)", "(kit.Rules)"),
        ("param(1, 0, 5", "param(2, 0, 9"),  # every file records the values that were played
    ],
    ids=str,
)
def test_what_cannot_change_play_leaves_it_alone(edited, edit):
    assert edited(*edit, name="other.py") == edited()


def test_what_can_change_play_changes_it(edited):
    edits = [
        (),
        ("BONUS = 3", "BONUS = 4"),
        ("BONUS = 3", "BONUS = 3.0"),
        ("Price(2)", "Price(3)"),
        ("self.base * size", "self.base + size"),
        ("luck=1", "luck=2"),
        ('"quince"', '"plum"'),
        ('FIG = "fig"', 'FIG = "date"'),
        ('    FIG = "fig"\n    PLUM = "plum"', '    PLUM = "plum"\n    FIG = "fig"'),
        ("sell {card}", "give {card}"),
        ("{fruit} {size}", "{size} {fruit}"),
        ("picked a card", "picked {card}"),
        ('"picked a card"', '""'),
        ("hand(8)", "hand(7)"),
        ("hand(8)", "pile(8)"),
        ("player: Seat", "player: Seat = 1"),
        ("tax: int", "tax: float"),
        ("    title =", "    plays_for = 'score'\n    title ="),
        ("    title =", "    def next_seat(self, seat): return 0\n    title ="),
        ("        self.scores[me] +=", "            self.scores[me] +="),
        ("raise ValueError", "raise KeyError"),
        ("coins < -9", "coins < -9 or sale.card.caption()"),
        ("coins < -9", "coins < -9 or sale.card.caption()", 'f"A {', 'f"One {'),
        ("coins < -9", "getattr(sale.card, 'cap' + 'tion')()"),
        ("coins < -9", "getattr(sale.card, 'cap' + 'tion')()", 'f"A {', 'f"One {'),
    ]
    seen = {}
    for edit in edits:
        assert seen.setdefault(edited(*edit), edit) == edit


def test_a_notebook_a_file_and_several_files_agree(edited, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "a_notebook", notebook := types.ModuleType("a_notebook"))
    for number, cell in enumerate(ORCHARD.split("\n\n\n")):
        remember(f"<cell {number}>", cell)
        exec(compile(cell, f"<cell {number}>", "exec"), vars(notebook))
    helpers, rules = ORCHARD.split("class Orchard")
    (tmp_path / "fruit_market.py").write_text(helpers, encoding="utf-8")
    imports = "import fruit_market\nfrom fruit_market import *\n"
    (tmp_path / "two.py").write_text(f"{imports}class Orchard{rules.replace('worth(', 'fruit_market.worth(')}")
    assert fingerprint(notebook.Orchard) == edited() == fingerprint(tmp_path / "two.py")


def test_a_module_imported_inside_a_rule_counts(edited, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    found = set()
    for fee in (1, 2):
        (tmp_path / "orchard_fees.py").write_text(f"FEE = {fee}")
        found.add(
            edited("        coins = worth(sale.card)", "        from orchard_fees import FEE\n        coins = FEE")
        )
    assert len(found) == 2
