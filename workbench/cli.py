"""The `workbench` command."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import workbench as wb
from workbench import assets
from workbench.errors import WorkbenchError, suggest
from workbench.files import checked_path, write_whole
from workbench.languages import VARIABLE
from workbench.messages import _, series

if TYPE_CHECKING:
    from workbench.play.game import Game

FIRST_NOTEBOOK = "01-start-here.ipynb"
_LANGUAGE = "en or ko: the language that is shown (en)"
_OFFLINE_LAB = ("--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")


def main(arguments: Sequence[str] | None = None) -> int:
    given = list(sys.argv[1:] if arguments is None else arguments)
    parser = _parser()
    options, extra = parser.parse_known_args(given)
    if extra and options.command is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    options.extra = extra
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a Windows console may lack a game's letters
            stream.reconfigure(errors="backslashreplace")
    try:
        if options.language:
            os.environ[VARIABLE] = wb.language(options.language)  # JupyterLab's kernels inherit it
        return options.command(options) or 0
    except WorkbenchError as error:
        print(f"workbench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("workbench", description="Play, tune and chart board and card games.")
    parser.add_argument("--language", help=_LANGUAGE)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, work: Callable[[argparse.Namespace], int | None], plays: bool = False
    ) -> argparse.ArgumentParser:
        own = commands.add_parser(name, help=work.__doc__, description=work.__doc__, allow_abbrev=False)
        own.set_defaults(command=work)
        own.add_argument("--language", default=argparse.SUPPRESS, help=_LANGUAGE)
        if plays:
            own.add_argument("game", metavar="GAME", help="a game's id, such as harmonious-dice, or a .py file")
            own.add_argument("--seed", type=int, default=0, help="the same seed gives the same result (0)")
            own.add_argument("--set", action="extend", nargs="+", default=[], metavar="NAME=VALUE", help="a parameter")
        return own

    command("lab", _lab).add_argument("folder", nargs="?", default="tabletop-notebooks", help="(tabletop-notebooks)")
    simulate = command("simulate", _simulate, plays=True)
    simulate.add_argument(
        "--bots", help="random, greedy, mcts, learned or a .bot file, or one for each seat with commas between (greedy)"
    )
    learn = command("learn", _learn, plays=True)
    learn.add_argument("--effort", type=float, help="how much to learn; 1 takes up to a minute (1)")
    learn.add_argument("-o", "--out", metavar="FILE.bot", help="where to save the bot")
    for own in (simulate, command("check", _check, plays=True)):
        own.add_argument("--games", type=int, default=1000, metavar="N", help="how many to play (1000)")
    new = command("new", _new)
    new.add_argument("name", metavar="NAME", help="the game's name, such as dragon-dice")
    new.add_argument("--from", dest="model", metavar="GAME", help="a shipped game to copy, such as deck-builder")
    export = command("export", _export)
    export.add_argument("file", metavar="FILE", help="a .playtest file")
    export.add_argument("-o", "--output", metavar="HTML", help="where to write it (beside FILE)")
    export.add_argument("--seat", type=int, help="show only what this seat knew")
    return parser


def _lab(options: argparse.Namespace) -> None:
    """Put the notebooks in a folder and open JupyterLab there. Options such as --port=9000 go to JupyterLab."""
    folder = place_notebooks(Path(options.folder).expanduser())
    from jupyterlab.labapp import main as jupyterlab

    translated = FIRST_NOTEBOOK.replace(".ipynb", f".{wb.language()}.ipynb")
    first = translated if (folder / translated).exists() else FIRST_NOTEBOOK
    start = (f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{first}")
    sys.argv = ["jupyter-lab", *start, *_OFFLINE_LAB, *options.extra]
    jupyterlab()  # type: ignore[no-untyped-call]


def place_notebooks(folder: Path) -> Path:
    """Adds only those that are missing, so a designer's edits are never lost."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in sorted(assets.NOTEBOOKS.glob("*.ipynb")):
            if not os.path.lexists(folder / notebook.name):
                write_whole(folder / notebook.name, notebook.read_bytes())
    except OSError as error:
        raise WorkbenchError(f"Cannot put the notebooks in {folder}: {error.strerror}. Name another folder.") from None
    return folder.resolve()


def _game(options: argparse.Namespace) -> Game:
    game = wb.load(options.game)
    changes = {}
    for setting in options.set:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if name not in game.params:
            raise WorkbenchError(
                _("There is no parameter {name!r}. {advice}", name=name, advice=suggest(name, game.params, most=40))
            )
        if not equals:
            raise WorkbenchError(_("Give {name} a value, as in --set {name}=VALUE.", name=name))
        changes[name] = game.parameters[name].from_text(text)
    return game.replace(**changes)


def _simulate(options: argparse.Namespace) -> None:
    """Let bots play many games, and print the summary."""
    import polars as pl

    from workbench.estimates.wording import game_count

    names = [None] if options.bots is None else [name.strip() for name in options.bots.split(",")]
    bots: Any = names if len(names) > 1 else names[0]
    game = _game(options)
    run = wb.simulate(game, options.games, bots, options.seed, events=False)
    print(f"{game!r}: {game_count(len(run))}. {run.note}")
    plain = {"tbl_hide_dataframe_shape": True, "tbl_hide_column_data_types": True, "tbl_formatting": "ASCII_MARKDOWN"}
    with pl.Config(tbl_rows=-1, fmt_str_lengths=80, float_precision=3, tbl_cell_numeric_alignment="RIGHT", **plain):  # type: ignore[arg-type]
        print(run.summary())


def _learn(options: argparse.Namespace) -> int:
    """Let a bot teach itself the game. Ctrl-C stops it, and keeps what it has learned."""
    from workbench.estimates.learning_curve import verdict

    out = None if options.out is None else checked_path(options.out, ".bot")
    if out and not out.parent.is_dir():  # before the lesson, which may take all night
        raise WorkbenchError(f"Cannot write {out}: there is no folder {out.parent}.")
    game = _game(options)
    player = wb.learn(game, options.seed, effort=options.effort)
    lesson = player.own_model("describe").lesson
    print(
        _(
            "{game!r}: learned from {games:,} games against itself.\n{lesson}",
            game=game,
            games=lesson.games,
            lesson=verdict(lesson),
        )
    )
    if out:
        print(_("Wrote {path}", path=player.save(out)))
    return 0 if lesson.is_finished else 130


def _check(options: argparse.Namespace) -> int:
    """Play many games in search of mistakes in the rules. The exit status is 1 if there is a fault."""
    report = wb.check(_game(options), games=options.games, seed=options.seed)
    print(report)
    return 0 if report.ok else 1


def _new(options: argparse.Namespace) -> None:
    """Write a small working game to NAME.py, or a copy of a shipped one, to start your own from."""
    from workbench.starting import quoted, start_game

    written = start_game(options.name, options.model)
    file = quoted(written[0])
    print(_("Wrote {files}. Check it from a terminal, or play it in a notebook:", files=series(map(str, written))))
    print(f"  workbench check {file}\n  wb.table(wb.load({file}))")


def _export(options: argparse.Namespace) -> None:
    """Turn a saved playtest into one HTML file that opens anywhere."""
    playtest = wb.Playtest.open(options.file)
    print(
        _(
            "Wrote {path}",
            path=playtest.export(options.output or Path(options.file).with_suffix(".html"), seat=options.seat),
        )
    )
