"""Writes a game for a designer to start from: the small starter, or their own copy of a shipped game."""

from __future__ import annotations

import ast
import inspect
import io
import json
import keyword
import os
import re
import shutil
import tokenize
import unicodedata
from collections.abc import Mapping
from operator import methodcaller
from pathlib import Path

from workbench import assets
from workbench.errors import WorkbenchError, brief, suggest
from workbench.files import write_together, write_whole
from workbench.messages import _
from workbench.play.loading import find_rules, game_ids

_ENTRY = '''"""Your own copy of {title}. Edit the files in {package}/, starting with rules.py, then load this one again:

import workbench as wb
game = wb.load({file})
"""

from {package} import RULES  # noqa: F401
'''
_ASSETS = '''"""Where this game's sheets are."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
'''


def start_game(name: str, model: str | None = None) -> list[Path]:
    """Returns the file to load, then the folder that it imports, if it has one."""
    path = Path(os.path.expanduser(name.removesuffix(".py") + ".py"))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", path.stem))  # as Python reads a name
    words = [word for word in map(_letters_of_a_name, words) if word]
    if not words:
        raise WorkbenchError(
            _("{name!r} is no name for a game. Use letters, as in `workbench new dragon-dice`.", name=name)
        )
    _check_free(path)
    if model is not None:
        return [path, _copy(model, path, words)]
    starter = (assets.DATA / "starter_game.py").read_text(encoding="utf-8")
    text = starter.replace("StarterGame", _class_name(words, set(re.findall(r"\w+", starter))))
    return [write_whole(path, text.replace('"starter_game.py"', quoted(path)).encode())]


def quoted(path: Path) -> str:
    return json.dumps(path.as_posix(), ensure_ascii=False)


def _letters_of_a_name(word: str) -> str:
    return "".join(letter for letter in word if f"a{letter}".isidentifier())


def _check_free(path: Path) -> None:
    if os.path.lexists(path):
        raise WorkbenchError(_("{path} exists already, and is left as it is. Choose another name.", path=path))


def _class_name(words: list[str], taken: set[str]) -> str:
    name = "".join(word[0].upper() + word[1:] for word in words)
    while not name.isidentifier() or keyword.iskeyword(name) or name in taken:
        name = f"Game{name}"
    return name


def _copy(model: str, path: Path, words: list[str]) -> Path:
    if model not in game_ids():
        advice = suggest(model, game_ids(), most=40)
        raise WorkbenchError(_("There is no game {name} to start from. {advice}", name=brief(model), advice=advice))
    rules = find_rules(model)
    package = "_".join([*([] if words[0].isidentifier() else ["game"]), *words, "files"]).lower()
    _check_free(folder := path.with_name(package))
    files = _files_in(Path(inspect.getfile(rules)).parent)
    sources = {name: content.decode() for name, content in files.items() if name.suffix == ".py"}
    taken = {token.string for text in sources.values() for token in _tokens(text)} - {rules.__name__}
    for name, text in sources.items():
        text = _renamed(_without_title(text, rules.__name__), rules.__name__, _class_name(words, taken))
        text = text.replace(rules.__module__.rpartition(".")[0], package)
        files[name] = text.replace("from workbench.assets ", f"from {package}.assets ").encode()
    if data := _files_in(assets.DATA / model):
        files[Path("assets.py")] = _ASSETS.encode()
        files |= {Path("data", model, name): content for name, content in data.items()}
    entry = _ENTRY.format(title=model, package=package, file=quoted(path))
    _write(folder, {folder / name: content for name, content in files.items()} | {path: entry.encode()})
    return folder


def _files_in(folder: Path) -> dict[Path, bytes]:
    found = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {file: (folder / file).read_bytes() for file in found if "__pycache__" not in file.parts}


def _tokens(text: str) -> list[tokenize.TokenInfo]:
    return list(tokenize.generate_tokens(io.StringIO(text).readline))


def _without_title(text: str, class_name: str) -> str:
    """The copy is then called after its class."""
    lines = io.StringIO(text).readlines()
    for node in ast.parse(text).body:
        for statement in node.body if isinstance(node, ast.ClassDef) and node.name == class_name else ():
            match statement:
                case ast.Assign(targets=[ast.Name(id="title")]):
                    del lines[statement.lineno - 1 : statement.end_lineno]
    return "".join(lines)


def _renamed(text: str, old: str, new: str) -> str:
    """In the code alone, since a class such as Spades shares its name with words that players read."""
    lines = io.StringIO(text).readlines()
    for token in reversed(_tokens(text)):
        row, column = token.start
        line = "".join(lines[row - 1 : row])
        if token.string == old or (token.string == f'"{old}"' and line.startswith("__all__")):
            lines[row - 1] = line[:column] + token.string.replace(old, new) + line[token.end[1] :]
    return "".join(lines)


def _write(folder: Path, files: Mapping[Path, bytes]) -> None:
    try:
        folder.mkdir()
        try:
            for file in files:
                file.parent.mkdir(parents=True, exist_ok=True)
            write_together({file: methodcaller("write", content) for file, content in files.items()})
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
    except OSError as error:
        problem = _("Cannot make the folder {path}: {reason}. Nothing was changed.", path=folder, reason=error.strerror)
        raise WorkbenchError(problem) from None
