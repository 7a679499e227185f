"""Imports run one way, games stand on the kit alone, and importing the package is light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from workbench.play.loading import game_ids

PACKAGE = Path(workbench.__file__).parent
LAYERS = ["errors", "assets", "files", "cache", "seeds", "progress", "rules", "engine", "picture", "bots", "estimates"]
LAYERS += ["play", "players", "runs", "checking", "analysis", "sharing", "ui", "games", "cli", "__main__", "__init__"]
FILES = sorted(PACKAGE.rglob("*.py"))


def layer_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layers_used_by(file):
    return {[*name.split("."), "__init__"][1] for name in imports_of(file) if name.split(".")[0] == "workbench"}


def test_imports_point_up_the_layers():
    wrong = [
        (str(file.relative_to(PACKAGE)), used)
        for file in FILES
        for used in layers_used_by(file)
        if LAYERS.index(used) > LAYERS.index(layer_of(file)) and layer_of(file) != "cli"
    ]
    assert wrong == []


def test_games_stand_on_the_kit_alone():
    used = {used for file in FILES if layer_of(file) == "games" for used in layers_used_by(file)}
    assert used <= {"rules", "picture", "errors", "assets", "games"}


def test_nothing_else_imports_a_game():
    assert [file for file in FILES if layer_of(file) != "games" and "games" in layers_used_by(file)] == []
    assert len(game_ids()) == 9


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_only_the_compiler_knows(library):
    users = {file.parent for file in FILES if any(name.split(".")[0] == library for name in imports_of(file))}
    assert users == {PACKAGE / "engine" / "compiler"}


def test_stepping_loads_no_widget_chart_or_compiler_code():
    program = (
        "import sys, workbench as wb; match = wb.load('harmonious-dice').new(1); match.apply(match.actions()[0]);"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"numba", "llvmlite", "altair", "polars", "ipywidgets", "anywidget", "scipy", "optuna"}
