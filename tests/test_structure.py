"""Imports run one way, games stand on the kit alone, and importing the package is light."""

import ast
import functools
import graphlib
import importlib.util
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import workbench
from workbench.play.loading import game_ids

PACKAGE = Path(workbench.__file__).parent
LAYERS = [
    "assets",
    "particles",
    "messages",
    "errors",
    "languages",
    "tracebacks",
    "files",
    "garbage",
    "interrupts",
    "cache",
    "seeds",
]
LAYERS += ["progress", "rules", "engine", "picture", "bots"]
LAYERS += ["notebook", "estimates", "play", "players", "runs", "checking", "analysis", "sharing"]
LAYERS += ["ui", "games", "starting", "cli", "__main__", "__init__"]
COMPILER = "workbench.engine.compiler"
DOOR = {COMPILER, f"{COMPILER}.abi"}  # the package, and the constants that it hands on
FILES = sorted(PACKAGE.rglob("*.py"))


def layer_of(file):
    return file.relative_to(PACKAGE).parts[0].removesuffix(".py")


def module_of(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def package_of(module):
    return COMPILER if module.startswith(COMPILER) else ".".join(module.split(".")[:2])


@functools.cache
def nodes_of(file):
    return list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))


def imports_of(file):
    """Whole names, also of imports that are relative, inside functions, or for types alone."""
    here = ".".join(file.relative_to(PACKAGE.parent).parts[:-1])
    for node in nodes_of(file):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = importlib.util.resolve_name("." * node.level + (node.module or ""), here)
            yield from (f"{source}.{alias.name}" for alias in node.names)


def modules_used_by(file):
    names = (name if name in MODULES else name.rpartition(".")[0] for name in imports_of(file))
    return {name for name in names if name in MODULES}


MODULES = {module_of(file): file for file in FILES}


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


def test_no_imports_run_in_a_circle():
    graph = {module: modules_used_by(file) - {module} for module, file in MODULES.items()}
    graph["workbench.play.match"].remove("workbench.play.game")  # only for the type of `match.game`
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_compiler_has_one_door():
    outside = (file for module, file in MODULES.items() if package_of(module) != COMPILER)
    assert {used for file in outside for used in modules_used_by(file) if package_of(used) == COMPILER} <= DOOR


def test_no_private_name_is_used_across_packages():
    of_libraries = {"_asdict", "_fields", "_replace", "_canvas_manager", "_current_canvas"}
    defined, used = defaultdict(set), set()
    for module, file in MODULES.items():
        package = package_of(module)
        used |= {(package, module, name.rpartition(".")[2]) for name in imports_of(file)}
        for node in nodes_of(file):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                defined[package].add(node.name)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                defined[package].add(node.id)
            elif isinstance(node, ast.Attribute):
                if getattr(node.value, "id", "") not in ("self", "cls"):
                    used.add((package, module, node.attr))
                elif isinstance(node.ctx, ast.Store):
                    defined[package].add(node.attr)
    private = ((package, module, name) for package, module, name in used if name[0] == "_" != name[-1])
    wrong = [f"{module}: {name}" for package, module, name in private if name not in defined[package] | of_libraries]
    assert not wrong, sorted(wrong)


def test_games_stand_on_the_kit_alone():
    used = {used for file in FILES if layer_of(file) == "games" for used in layers_used_by(file)}
    assert used <= {"rules", "picture", "errors", "assets", "games"}


def test_nothing_else_imports_a_game():
    assert [file for file in FILES if layer_of(file) != "games" and "games" in layers_used_by(file)] == []
    assert len(game_ids()) == 14


def test_only_the_compiler_knows_llvm():
    users = {file.parent for file in FILES if any(name.split(".")[0] == "llvmlite" for name in imports_of(file))}
    assert users == {PACKAGE / "engine" / "compiler"}


def test_stepping_loads_no_widget_chart_or_compiler_code():
    program = (
        "import sys, workbench as wb; match = wb.load('harmonious-dice').new(1); match.apply(match.actions()[0]);"
        "print(*{name.split('.')[0] for name in sys.modules})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"llvmlite", "altair", "polars", "ipywidgets", "anywidget", "scipy", "optuna"}
