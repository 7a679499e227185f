"""However a helper or a constant is edited, both speeds play the new rule."""

import importlib
import sys

import pytest
from IPython.core.interactiveshell import InteractiveShell

import workbench as wb
from tests.engine.compiler.programs import game_from
from tests.engine.compiler.test_builds import FILE, first_score
from workbench.engine.sources import remember

CLOSURE = """
def maker():
    n = 1
    def get(): return n
    def put(value):
        nonlocal n
        n = value
    return get, put
get, put = maker()
"""
TUPLE = "class P(NamedTuple):\n    n: int\n    def worth(self): return self.n\nX = P(1)"
OBJECT = "class H:\n    def __init__(self): self.n = 1\n"
CACHED = "    @functools.cached_property\n    def m(self): return self.n\n"
SLOTS = "class H:\n    __slots__ = ('n',)\nX = H(); X.n = 1"


@pytest.mark.parametrize(
    ("helpers", "prize", "edit"),
    [
        (TUPLE, "X.worth()", "def seven(self): return 7\nP.worth = seven"),
        ("import types\nX = types.SimpleNamespace(n=1)", "X.n", "X.n = 7"),
        (OBJECT + "X = [H()]", "X[0].n", "X[0].n = 7"),
        (OBJECT + CACHED + "X = H()", "X.m", "X.n = 7"),
        (SLOTS, "X.n", "X.n = 7"),
        ("class A:\n    n = 1\nclass B(A): pass", "B.n", "B.n = 7"),
        ("class A:\n    n = [[1]]", "A.n[0][0]", "A.n[0][0] = 7"),
        ("N = 1\n@functools.cache\ndef f(k): return N + k", "f(0)", "N = 7"),
        ("def g(): return 1\n@functools.cache\ndef f(k): return g()", "f(0)", "def g(): return 7"),
        ("def f(n=1): return n", "f()", "f.__defaults__ = (7,)"),
        ("def f(n=[1]): return n[0]", "f()", "f.__defaults__[0][0] = 7"),
        ("def f(): return 1", "f()", "def g(): return 7\nf.__code__ = g.__code__"),  # as %autoreload does
        (CLOSURE, "get()", "put(7)"),
        ("", "abs(-1)", "def abs(n): return 7"),
        ("X = {1: 0, 7: 0}", "list(X)[0]", "del X[1]; X[1] = 0"),
        ("X = collections.deque([1, 7])", "X[0]", "X.rotate()"),
        ("import numpy\nX = numpy.array([1, 2])", "int(X[0])", "X[0] = 7"),
    ],
    ids=lambda text: text[-24:],
)
@pytest.mark.filterwarnings("ignore:.*interpreted")
def test_an_edit_reaches_both_speeds(helpers, prize, edit):
    def scores():
        return [wb.simulate(game, 1, "random", 0, compiled=fast).players["score"][0] for fast in (True, False)]

    game = game_from(f"self.scores[0] = {prize}", "scores: Array[int] = per_seat()", helpers)
    before = game.variant.blueprint.fingerprint
    assert scores() == [1, 1]
    assert game.variant.blueprint.fingerprint == before
    remember(name := f"<{edit}>", edit)
    exec(compile(edit, name, "exec"), vars(sys.modules[game.variant.blueprint.rules.__module__]))
    assert scores() == [7, 7]
    assert game.variant.blueprint.fingerprint != before


@pytest.mark.parametrize("imported_first", [False, True])
@pytest.mark.parametrize("module", ["edited_prizes", "edited_parts.prizes"])
def test_loading_a_file_reads_its_edited_modules(tmp_path, monkeypatch, module, imported_first):
    module = module.replace("edited", f"edited_{imported_first}")
    helper = tmp_path / f"{module.replace('.', '/')}.py"
    helper.parent.mkdir(exist_ok=True)
    helper.write_text("def prize(): return 1")
    (tmp_path / "lottery.py").write_text(FILE.format(extra=0).replace("from prizes", f"from {module}"))
    if imported_first:
        monkeypatch.syspath_prepend(tmp_path)
        importlib.import_module(module)
    assert first_score(wb.load(tmp_path / "lottery.py")) == 1
    helper.write_text("def prize(): return 7")
    assert first_score(wb.load(tmp_path / "lottery.py")) == 7


def test_a_file_that_was_only_indented_after_its_import_is_not_compiled(tmp_path, monkeypatch):
    text = "def prize():\n    n = 1\n    if n > 5:\n        n += 1\n{}    n += 6\n    return n\n"
    (tmp_path / "indented.py").write_text(text.format("    "))
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("indented")
    (tmp_path / "indented.py").write_text(text.format(""))
    game = game_from("self.scores[0] = prize()", "scores: Array[int] = per_seat()", "from indented import prize")
    with pytest.warns(UserWarning, match="has changed since it was imported"):
        assert wb.simulate(game, 1, "random", 0).players["score"][0] == 1


def test_a_future_import_in_an_earlier_cell_is_no_edit():
    inner = "def prize():\n    def half(n: int) -> int:\n        return n // 2\n    return half(math.floor(14.5))"
    shell = InteractiveShell.instance()
    try:
        rules = FILE.format(extra=0).replace("from prizes import prize", "")
        for cell in ("from __future__ import annotations", "import math\n" + inner, rules):
            shell.run_cell(cell, store_history=True).raise_error()
        assert first_score(wb.load(shell.user_ns["Lottery"])) == 7
    finally:
        InteractiveShell.clear_instance()
