"""An edit always compiles again, a parameter never does, and a damaged cache only costs time."""

import sys

import pytest

import workbench as wb
from tests.engine.compiler.programs import game_from, module_from
from workbench import cache
from workbench.engine.compiler import abi, compiled, objects
from workbench.engine.sources import remember

FILE = """
from workbench.rules import *
from prizes import prize

class Lottery(Rules):
    scores: Array[int] = per_seat()
    async def turn(self):
        self.scores[0] = prize() + {extra}
        self.end()
"""


@pytest.fixture
def builds(monkeypatch, tmp_path):
    """The builds made, from an empty cache."""
    made, emit = [], objects.emit
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(objects, "_engines", {})
    monkeypatch.setattr(objects, "emit", lambda *given, **named: made.append(1) or emit(*given, **named))
    return made


def first_score(game):
    """At both speeds."""
    machine = compiled(game.variant).machine()
    machine.do(abi.START, 0)
    native = machine[game.variant.blueprint.shape.fields["scores"].offset + 1]
    assert game.new(seed=0).scores[0] == native
    return native


def prize_game():
    fields = "scores: Array[int] = per_seat()\nclass Params:\n    bonus: int = 1"
    return game_from("self.scores[0] = prize() + self.params.bonus", fields, "TOP = [10]\ndef prize(): return TOP[0]")


def test_a_parameter_never_compiles_again(builds, capsys):
    game = prize_game()
    assert [first_score(game.replace(bonus=bonus)) for bonus in (1, 5, 9)] == [11, 15, 19]
    assert len(builds) == 1


def test_running_a_helpers_cell_again_changes_the_game():
    game = prize_game()
    space, fingerprint = (
        vars(sys.modules[game.variant.blueprint.rules.__module__]),
        game.variant.blueprint.fingerprint,
    )
    assert first_score(game) == 11
    space["TOP"][0] = 20
    assert first_score(game) == 21
    remember("another cell", cell := "def prize(): return 70\n")
    exec(compile(cell, "another cell", "exec"), space)
    assert first_score(game) == 71
    assert game.variant.blueprint.fingerprint != fingerprint


CELL = """
from workbench.rules import *

class Card(Record):
    value: int

class Play(Action):
    card: Card

def worth(card):
    return card.value * {factor}

class Solo(Rules):
    seats = 1
    cards: Zone[Card] = zone(2)
    scores: Array[int] = per_seat()

    def setup(self):
        self.cards.extend([Card(1), Card(2)])

    async def turn(self):
        match await self.choose(0, (Play(card) for card in self.cards)):
            case Play(card):
                self.cards.remove(card)
                self.scores[0] += worth(card)
        if not self.cards:
            self.end(0)
"""


def test_games_matches_and_runs_outlive_the_running_again_of_their_cell():
    def totals(game):
        runs = (wb.simulate(game, 1, "random", compiled=compiled) for compiled in (False, True))
        return [run.players["score"].item() for run in runs]

    space = vars(module_from(CELL.format(factor=1)))
    old = wb.load(space["Solo"])
    match, run = old.new(seed=0), wb.simulate(old, 1, "random", compiled=False)
    remember("the cell, edited", edited := CELL.format(factor=10))
    exec(compile(edited, "the cell, edited", "exec"), space)
    match.apply("play 2")
    assert (match.scores, run.replay(0).scores) == ([2], [3])
    assert (totals(old), totals(wb.load(space["Solo"])), totals(old.replace())) == ([3, 3], [30, 30], [3, 3])
    assert space["worth"](space["Card"](1)) == 10


def test_editing_a_file_or_its_helper_changes_the_game(tmp_path):
    def load(prize, extra):
        (tmp_path / "prizes.py").write_text(f"def prize():\n    return {prize}\n")
        (tmp_path / "lottery.py").write_text(FILE.format(extra=extra))
        return wb.load(tmp_path / "lottery.py")

    first = load(10, 1)
    assert [first_score(load(*edit)) for edit in ((20, 1), (20, 2))] == [21, 22]
    assert first_score(first) == 11


def test_comments_and_layout_leave_the_fingerprint_alone():
    plain, commented, other = (
        game_from(turn, "x: int") for turn in ("self.x = 1", "\nself.x = (1)  # one", "self.x = 2")
    )
    assert plain.variant.blueprint.fingerprint == commented.variant.blueprint.fingerprint
    assert plain.variant.blueprint.fingerprint != other.variant.blueprint.fingerprint


def test_a_build_is_kept_and_a_damaged_one_made_again(builds):
    for expected_builds in (1, 1):
        objects._engines = {}
        assert (first_score(prize_game()), len(builds)) == (11, expected_builds)
    (stored,) = cache.cache_folder().iterdir()
    stored.write_bytes(stored.read_bytes()[:200])
    objects._engines = {}
    assert (first_score(prize_game()), len(builds)) == (11, 2)


def test_a_cache_that_cannot_be_written_moves_to_a_temporary_folder(builds, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert first_score(prize_game()) == 11
    assert any(cache.cache_folder().iterdir())
