"""All that is wrong with a class is said at once, and a traceback shows the author's own lines."""

import re
import subprocess
import sys
import traceback

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from, module_from
from workbench.engine.compiler import NotCompilable, compiled

DRAFT = """\
import random
from workbench.rules import *
class Play(Action):
    cards: list[int]
    note: object
class Game(Rules):
    class Params:
        goal: int = param(3, 5, 9)
    hands = per_seat(hand(5))
    deck: Zone[int]
    row: list
    def score(self):
        return 1
    def setup(self):
        random.shuffle(self.row)
        self.names = {"a": [1.5]}
    async def turn(self):
        self.choose(0, Play([1], None))
        random.shuffle(self.row)
"""


def lines_named(error):
    return [int(line) for line in re.findall(r"^- program_\d+\.py, line (\d+) \(`", str(error), re.MULTILINE)]


def test_every_problem_of_a_class_is_listed_with_its_line():
    with pytest.raises(wb.WorkbenchError, match=r"^11 problems:") as raised:
        wb.load(module_from(DRAFT).Game)
    assert lines_named(raised.value) == [4, 5, 8, 9, 10, 11, 12, 15, 16, 18, 19]
    for rewrite in ("`hands: Array[Zone[int]] = ...`", "`names: dict[str, list[float]]`", "`self.shuffle(items)`"):
        assert rewrite in str(raised.value)


def test_every_line_that_does_not_compile_is_listed_and_no_other():
    turn = """
        queue = collections.UserList([1])
        self.x = queue[0] + 1
        for item in queue:
            self.x += item
        try:
            self.x = 1
        finally:
            pass
        self.x = self.helper() + 1
        self.x = int(math.erf(self.x))
    """
    helper = "x: int\ndef helper(self):\n    assert math.cosh(self.x) >= 0\n    return 1"
    with pytest.raises(NotCompilable) as raised:
        compiled(game_from(turn, helper).variant)
    quoted = re.findall(r"^- .*?\(`(.*?)`\): ", str(raised.value), re.MULTILINE)
    assert [line.split()[0] for line in quoted] == ["assert", "queue", "try:", "self.x"]
    assert "erf" in quoted[-1]


FAULTY = """\
import workbench as wb
from workbench.rules import *
class Go(Action): ...
class Game(Rules):
    deck: Zone[int] = pile(3)
    def draw(self):
        return self.deck.pop()
    async def turn(self):
        await self.choose(0, Go())
        self.draw()
"""


@pytest.mark.parametrize(
    "use",
    [
        lambda game: game.new().apply("go"),
        lambda game: wb.simulate(game, 5, "random", compiled=False, progress=False),
        lambda game: wb.simulate(game, 5, "random", progress=False),
    ],
)
def test_a_traceback_goes_from_the_call_straight_to_the_rules(use):
    with pytest.raises(wb.WorkbenchError, match="the zone is empty") as raised:
        use(wb.load(module_from(FAULTY).Game))
    assert [frame.name for frame in traceback.extract_tb(raised.tb)][1:] == ["<lambda>", "turn", "draw"]
    assert len("".join(traceback.format_exception(raised.value)).splitlines()) < 25


@pytest.mark.parametrize("runner", [(), ("-m", "IPython", "--colors=nocolor", "--HistoryManager.enabled=False")])
def test_a_script_and_ipython_show_none_of_our_frames(runner, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    (script := tmp_path / "draft.py").write_text(FAULTY + "wb.load(Game).new().apply('go')\n")
    done = subprocess.run([sys.executable, *runner, script], capture_output=True, text=True, check=False)
    shown = done.stdout + done.stderr
    assert "return self.deck.pop()" in shown and "the zone is empty" in shown
    assert not re.search(r"workbench[/\\]\w+[/\\.]", shown.replace("workbench.errors", ""))
