"""A mistake in the rules is named, with its line, at either speed. None hangs, and none changes a result in silence."""

import subprocess
import sys
import warnings

import pytest

import workbench as wb
from tests.engine.compiler.programs import HEAD, game_from, module_from
from workbench.engine.compiler import InterpretedWarning

CHOOSE = "await self.choose(0, Pick(1), Pick(2))\n"
CARDS = "cards: Zone[int] = zone(3)"


def simulate(game, compiled, games=3, **options):
    with warnings.catch_warnings(action="ignore", category=InterpretedWarning):
        return wb.simulate(game, games=games, bots="random", seed=0, compiled=compiled, progress=False, **options)


@pytest.mark.parametrize(
    ("turn", "fields", "outside", "said"),
    [
        ("self.x = random.randint(1, 6)", "x: int", "import random", r"random.randint.*self\.roll"),
        ("self.x = choice([1])", "x: int", "from random import choice", "`choice` would make a game impossible"),
        ("self.x = dice()", "x: int", "import numpy as np\ndef dice(): return np.random.randint(6)", "np.random"),
        ("self.x = RNG.random()", "x: float", "import random\nRNG = random.Random(1)", "RNG.random"),
        ("self.x = time.time()", "x: float", "import time", "time.time"),
        ("import random", "", "", "impossible to replay"),
        ("self.x = hash('a')", "x: int", "", r"hash\(\) differs"),
        ("global games\ngames += 1", "", "games = 0", "`games` would carry over"),
        ("self.scroe = 1", "points: int", "", "self.scroe = 1.*no field or method 'scroe'"),
        ("self.pionts += 1", "points: int", "", "Did you mean 'points'"),
        ("self.choose(0, Pick(1))", "", "", r"write `await self.choose\(...\)`"),
        ("pass", "cards: list", "", r"say what it holds, as in list\[int\]"),
        ("pass", "cards: list[int] | None", "", "use an empty one"),
        ("pass", "cards: list[int] = [0.5]", "", "0.5 is a float"),
        ("pass", "land: Terrain", "", r"Write `class Terrain\(Record\):`"),
        ("pass", "cards: Zone[int]", "", "needs its size declared"),
        ("pass", "cards = pile(3)", "", "needs a type, as in `cards: Zone"),
        ("pass", "board = grid(3, 3)", "", "needs a type, as in `board: Grid"),
        ("pass", "pips = bounded(1, 6)", "", "needs a type, as in `pips: int"),
        ("pass", "players = 4", "", "Write `seats = 4`"),
        ("pass", "trump: str = None", "", r"declare `str \| None`"),
        ("pass", "def score(self): return 1", "", r"`def score\(self, seat\)`"),
        ("self.x = self.goal", "x: int\nclass Params:\n    goal = 3", "", "write `self.params.goal`"),
        ("self.x = self.num_players", "x: int", "", "The number of players is `self.seats`"),
        ("pass", "cards: Array[int] = pile(3)", "", "needs its size declared, as in array"),
        ("pass", "cards: Zone[int] = hand(3)", "", "has no owner"),
        ("pass", "score: int", "", "that name is taken"),
        ("pass", "goal: int = param(3, 1, 9)", "", "parameters go in a nested `class Params:`"),
        ("pass", "row: Array[int] = array('size')", "", "the name of an int parameter"),
        ("pass", "row: Array[int] = array(10**9)", "", "holds at most 1,000,000"),
        ("pass", "x: int = 0.5", "", "0.5 is a float, but an int is declared"),
        ("pass", "seats = 40", "", "1 to 16 seats"),
        ("pass", "class Params:\n    goal: int = param(3, 5, 9)", "", "goal cannot be 3"),
        ("pass", "", "class Bad(Action, text='go {wehre}'):\n    where: int", "Did you mean 'where'"),
        ("self.log(Late(1))", "", "class Late(Event):\n    turn: int", "traces have that column"),
    ],
)
def test_refused_as_the_rules_load(turn, fields, outside, said):
    with pytest.raises(wb.WorkbenchError, match=said):
        game_from(turn, fields, outside)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("line", "fields", "said"),
    [
        ("self.x = 7 / 2", "x: int", "3.5 is a float.*use // to divide"),
        ("self.x = 1 << 70", "x: int", "64 bits"),
        ("self.flag = 2", "flag: bool", "a bool is declared"),
        ("self.row[3] = 1", "row: Array[int] = array(3)", "index 3 is outside 0 to 2"),
        ("self.row[-1] = 1", "row: Array[int] = array(3)", "index -1 is outside"),
        ("self.board[2, 0] = 1", "board: Grid[int] = grid(2, 2)", "outside the 2 by 2 grid"),
        ("self.cards.extend(range(4))", "cards: Zone[int] = zone(3)", "the zone is full"),
        ("self.cards.deal(self.cards)", "cards: Zone[int] = zone(3)", "the zone is empty"),
        ("self.cards.remove(4)", "cards: Zone[int] = zone(3)", "4 is not in this zone"),
        ("self.row = [1, 2]", "row: Array[int] = array(3)", "has 3 items, and got 2"),
        ("self.unit.helth = 1", "class Unit(Struct):\n    health: int\nunit: Unit", "Did you mean 'health'"),
        ("self.params.goal = 1", "class Params:\n    goal: int = 3", "cannot change during play"),
        ("self.x = self.params.gaol", "x: int\nclass Params:\n    goal: int = 3", "Did you mean 'goal'"),
        ("await self.choose(0, (Pick(k) for k in range(0)))", "", "nothing to choose from"),
        ("await self.choose(2, Pick(1))", "", "no seat 2"),
        ("await self.choose(0, 'roll', 'hold')", "", "Action objects"),
        ("await self.choose(0, Pick)", "", "with brackets"),
        ("await self.choose(0, Pick(0.5))", "", "Pick.number"),
        ("self.end(5)", "", "no seat 5"),
        ("self.end('red team')", "", "the numbers of the winning seats"),
        ("self.end(self.leaders)", "", "the numbers of the winning seats"),
        ("await self.choose([Pick(1)])", "", "the number of the seat first"),
        ("await self.choose_together([Pick(1)])", "", "a function from a seat to its options"),
        ("self.log('I win')", "", r"Declare `class Won\(Event"),
        ("self.x = 1", "x = 0", "declare it with a type: `x: int = 0`"),
        ("self.cards.deal(1, self.cards)", CARDS, "the zone to deal to, then how many"),
        ("self.cards.append(4); self.cards.give(4, 1)", CARDS, "then the zone it goes to"),
        ("self.stock = collections.Counter()", "stock: dict[int, int]", "Declare the field as a Counter"),
        ("self.cards.shuffle()", CARDS, "Write `self.shuffle"),
        ("self.cards.sorted()", CARDS, "Did you mean 'sort'"),
        ("self.cards.apend(1)", CARDS, "Did you mean 'append'"),
        ("self.x = self.roll(0)", "x: int", "among 0 things"),
        ("self.x = fall(1)", "x: int", "RecursionError"),
    ],
)
def test_a_fault_in_play_names_its_line(line, fields, said, compiled):
    game = game_from(CHOOSE + line, fields, "def fall(n):\n    return fall(n + 1) + 1")
    with pytest.raises(wb.WorkbenchError, match=said) as caught:
        simulate(game, compiled)
    assert line in str(caught.value) or "fall(n + 1)" in str(caught.value)


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize(
    ("turn", "outside"),
    [
        ("while self.x == 0:\n    while self.x == 0: self.y += 0", ""),
        (
            "self.x = spin()",
            "def spin():\n    for a in range(10**9):\n        for b in range(10**9): pass\n    return 1",
        ),
        ("return", ""),
    ],
)
def test_an_endless_loop_is_stopped(turn, outside, compiled):
    with pytest.raises(wb.WorkbenchError, match="endless loop"):
        simulate(game_from(turn, "x: int\ny: int\npatience = 0.1", outside), compiled)


def test_a_debugger_still_works_after_an_endless_loop():
    program = """
import sys, pytest, workbench as wb
from tests.engine.compiler.programs import game_from
with pytest.raises(wb.WorkbenchError, match="endless loop"):
    game_from("while self.x == 0: abs(1)", "x: int\\npatience = 0.1").new()
sys.settrace(lambda *_: None)
print((lambda: "traced")())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60) == "traced\n"


def test_a_list_that_grows_for_ever_is_stopped():
    game = game_from("items = [1]\nfor item in items: items.append(item)", "patience = 0.2")
    with pytest.raises(wb.WorkbenchError, match=r"line \d+ \(`for item in items"):
        simulate(game, compiled=True)


def test_a_rare_overflow_is_an_error_and_never_another_result():
    game = game_from(CHOOSE + "if self.roll(50) == 1:\n    self.x = (1 << 70 + self.x) % 7", "x: int")
    with pytest.raises(wb.WorkbenchError, match=r"1 << 70.*does not fit in 64 bits"):
        simulate(game, compiled=True, games=1000)


@pytest.mark.parametrize("compiled", [False, True])
def test_a_constant_that_the_rules_change_is_caught(compiled):
    with pytest.raises(wb.WorkbenchError, match="rules changed `SEEN`"):
        simulate(game_from("SEEN.append(1)", outside="SEEN = []"), compiled)


def test_a_score_that_rolls_dice_is_refused():
    match = game_from(CHOOSE, "def score(self, seat):\n    return self.roll()").new(seed=1)
    with pytest.raises(wb.WorkbenchError, match="must not use chance"):
        match.scores  # noqa: B018


@pytest.mark.parametrize(("body", "said"), [("pass", "`return` missing"), ("return {'art': 1}", "return a `Score`")])
def test_a_score_that_is_no_number_is_explained(body, said):
    match = game_from(CHOOSE, f"def score(self, seat): {body}").new(seed=1)
    with pytest.raises(wb.WorkbenchError, match=said):
        match.scores  # noqa: B018


def test_a_file_that_awaits_in_a_plain_method_is_told_of_async(tmp_path):
    (path := tmp_path / "mine.py").write_text("def turn(self):\n    await self.choose(0)\n")
    with pytest.raises(wb.WorkbenchError, match=r"line 2.*starts with `async def`"):
        wb.load(path)


def test_loading_an_instance_asks_for_the_class():
    rules = module_from(f"{HEAD}\nclass Mine(Rules): ...").Mine
    with pytest.raises(wb.WorkbenchError, match=r"no brackets: wb.load\(Mine\)"):
        wb.load(rules())


def test_a_thousand_events_between_two_decisions_are_the_same_at_both_speeds():
    game = game_from("for n in range(1000):\n    self.log(Said(n))\n" + CHOOSE)
    slow, fast = (simulate(game, compiled).events for compiled in (False, True))
    assert slow.equals(fast)
    assert fast.filter(event="said", game=0)["number"].to_list() == list(range(1000))


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.x = sum(itertools.compress([self.x], [1]))", "Write it out as a `for` loop"),
        ("self.x = collections.ChainMap({0: 1})[0]", "a tuple or a list"),
        ("self.x = [k for k in {1} | {self.x}][0]", r"sorted\(...\)"),
    ],
)
def test_other_python_runs_interpreted_after_one_notice(line, advice):
    game = game_from(CHOOSE + line, "x: int", "import collections, itertools")
    with pytest.warns(InterpretedWarning, match=rf"program_\d+.py, line \d+ \(`.*`\): .*{advice}") as notices:
        runs = [wb.simulate(game, games=5, bots="random", seed=0, progress=False) for _ in range(2)]
    assert len(notices) == 1
    assert runs[0].events.equals(simulate(game, compiled=False, games=5).events)


def test_rules_with_no_source_run_interpreted():
    space = vars(module_from(HEAD))
    exec("class Bare(Rules):\n    async def turn(self):\n        self.end(1)", space)
    with pytest.warns(InterpretedWarning, match="source of turn cannot be found"):
        run = wb.simulate(wb.load(space["Bare"]), games=2, bots="random", progress=False)
    assert run.players["win"].to_list() == [0, 1, 0, 1]
