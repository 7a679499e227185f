"""The table's widgets, and its face to Python."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import traitlets
from IPython import get_ipython

from workbench.errors import WorkbenchError, brief
from workbench.messages import _
from workbench.picture import Scene, Text
from workbench.play.game import Game
from workbench.play.match import Match
from workbench.sharing.playtest import Playtest
from workbench.sharing.saved import SavedMatch
from workbench.tracebacks import short_traceback
from workbench.ui import front
from workbench.ui.canvas import Board
from workbench.ui.controls import Controls, box, close_all
from workbench.ui.keeping import Keeper
from workbench.ui.still import Still
from workbench.ui.table import advice, showing
from workbench.ui.table.branches import Branches, at, differences
from workbench.ui.table.safekeeping import Safekeeping
from workbench.ui.table.state import Motion, TableState, explain
from workbench.ui.table.viewer import Viewer, keeps_secrets
from workbench.ui.table.work import TableWork, branches_of

T = TypeVar("T")
_PICK: Any = object()


@short_traceback
def table(
    match: Match | Game | Playtest,
    *,
    seats: object = None,
    viewpoint: int | None = _PICK,
    seed: int | None = None,
    names: Sequence[str | None] | None = None,
) -> Table:
    """A table to play a match on, a new match of a game (from `seed`, if given), or the matches of a playtest.

    `seats` lists "person" or a bot for each seat, and `names` what to call them. The `viewpoint` is a seat, or None
    to see everything. Unless told otherwise, a lone person among bots sees from their own seat, and several people
    whom `seats` lists pass the screen around if the game has secrets.
    """
    remarks: list[str] = []
    saved_names = _saved_names(match)
    if isinstance(match, Game):
        match = match.new(seed)
    elif seed is not None:
        raise WorkbenchError(_("A match has its seed already. To pick one, pass a game: wb.table(game, seed=1)."))
    elif hasattr(match, "resume"):  # a match from a playtest file
        match = match.resume()
    if isinstance(match, Playtest):
        branches, remarks = branches_of(match)
    elif isinstance(match, Match):
        branches = Branches(match)
    else:
        raise WorkbenchError(
            _(
                "wb.table takes a match or a game, as wb.load(...) gives, or a playtest, not {match}.",
                match=brief(match),
            )
        )
    shown = branches.shown
    sitters, viewer = advice.sitters(seats, shown.game.seats), Viewer()
    for sitter in sitters:
        if sitter and sitter.model:
            sitter.check_fit(shown.variant)
    if viewpoint is not _PICK:
        viewer.chosen = shown.viewpoint(viewpoint)
    elif sitters.count(None) == 1 < len(sitters):
        viewer.chosen = sitters.index(None)
    else:
        viewer.passing = seats is not None and sitters.count(None) > 1 and keeps_secrets(shown)
    if names is not None:
        viewer.name_all(names, shown.game.seats)
    else:
        viewer.names = saved_names
    state = TableState(branches, sitters, viewer)
    keeper = Keeper(TableWork, shown.game)
    keeper.remarks = remarks
    return Table(state, Safekeeping(state, keeper))


def _saved_names(source: object) -> dict[int, str]:
    """A table has one name for a seat, so it takes none where a playtest's matches had different players."""
    matches = source.matches if isinstance(source, Playtest) else [source] if isinstance(source, SavedMatch) else []
    pairs = {(seat, name) for match in matches for seat, name in enumerate(match.names) if name}
    return dict(pairs) if len(dict(pairs)) == len(pairs) else {}


def inner_table(match: Match) -> Table:
    """One inside another widget, which sees to keeping its work."""
    state = TableState(Branches(match), [None] * match.game.seats, Viewer())
    return Table(state, Safekeeping(state, Keeper(TableWork, match.game, on_disk=False)))


class _Parts(front.Scripted):
    _esm = front.script("table/main.js")
    _css = front.stylesheet("table/table.css")
    state = traitlets.Dict().tag(sync=True)
    log = traitlets.List().tag(sync=True)  # type: ignore[var-annotated]
    still = traitlets.Unicode().tag(sync=True)


class Table:
    """Made by `wb.table`."""

    def __init__(self, table: TableState, safekeeping: Safekeeping) -> None:
        self._safekeeping = safekeeping
        self._table, self._board, self._still = table, Board(), Still()
        self._look: tuple[str, int] | None = None  # the page's theme and pixels across, once it has told us
        self._scene = Scene(1, 1)
        self._done: str | None = None  # the id of the last request
        self._logged: tuple[object, ...] = ()
        self._game = table.match.game
        self._parts = _Parts(still=self._still.name)
        self._parts.on_msg(lambda _, request, __: self._answer(request))
        self._controls = Controls(self._game, self._change) if self._game.params else None
        panels = []
        if controls := self._controls:
            sheets = [box([controls.grids], "wb-sheets")] if controls.grids.children else []
            panels.append(box([box([controls.panel], "wb-rules"), *sheets], "wb-controls"))
        self.widget = box([box([self._board.canvas, self._parts, *panels], "wb-layout")], "wb-root", "wb-table")
        table.on_change = self._show
        with table.changing():  # which starts any lesson
            pass
        self._unhook = _after_each_cell(self._cell_ran)

    @property
    def match(self) -> Match:
        """The match on show. What code plays, undoes or annotates on it, the table shows when the cell ends."""
        return self._table.lend()

    @property
    def names(self) -> list[str | None]:
        """What each seat is called, or None."""
        return self._table.viewer.names_for([branch.match for branch in self._table.branches.all])

    @property
    def branches(self) -> list[Match]:
        """Every line of play to its end, the main line first."""
        self._table.catch_up()
        return [at(branch.match, branch.match.step) for branch in self._table.branches.all]

    def close(self) -> None:
        """Take the table off the page and stop its bots. `match` and `branches` stay."""
        self._table.close()
        self._unhook()
        close_all(self.widget)
        self._board.close()
        if self._controls:
            self._controls.close()

    def __repr__(self) -> str:
        return f"<Table showing {self._table.match!r}>"

    def _ipython_display_(self) -> None:
        self._cell_ran()
        self._still.display(self.widget, *self._picture())

    def _picture(self) -> tuple[str, str]:
        return showing.still(self._table, self._scene), repr(self)

    def _change(self, game: Game) -> None:
        with self._table.changing():
            self._game = game
            self._table.change(game)

    def _cell_ran(self) -> None:
        self._table.catch_up()
        if self._parts.state["place"] != self._table.moment or self._safekeeping.is_behind:
            with self._table.changing():
                pass

    def _answer(self, request: dict[str, Any]) -> None:
        details, table = dict(request), self._table
        name, number = details.pop("do"), details.pop("id", None)
        if name == "rest":
            self._parts.send({"still": self._still.update(*self._picture())})
            return
        with table.changing():
            self._done = number
            if name == "look":
                self._look = details["theme"], details["pixels"]
                self._board.forget()
            elif details.pop("place", table.moment) == table.moment:
                (getattr(self._safekeeping, f"do_{name}", None) or getattr(table, f"do_{name}"))(**details)

    def _show(self) -> None:
        table = self._table
        blank = Scene(640, 120, _("No picture"))
        blank.add(Text(320, 60, _("This step cannot be drawn."), align="centre"))
        self._scene = self._tried(lambda: showing.scene_on_show(table), blank)
        if look := self._look:
            self._tried(lambda: self._board.draw(self._scene, *look), None)
        scores = self._tried(lambda: showing.scores(table), [{"score": None}] * table.match.game.seats)
        with self._parts.hold_sync():
            logged = table.branches.current.match, table.viewpoint, table.cover, table.viewer.names
            if self._logged != logged:
                self._logged = logged
                self._parts.log = self._tried(lambda: showing.log(table), [])
            state = {**showing.state(table, self._scene, scores), "done": self._done}
            self._parts.state = {**state, **self._safekeeping.shown()}
        self._safekeeping.keep()  # after the page has its answer, so that no move waits for the disk
        self._parts.state = {**state, **self._safekeeping.shown()}
        if self._controls and differences(self._game, table.match.game):
            self._game = table.match.game
            self._controls.show(self._game)

    def _tried(self, work: Callable[[], T], otherwise: T) -> T:
        """The game's own code may fail at one step. The rest of the table must still work, to step away from it."""
        try:
            return work()
        except Exception as error:
            self._table.error, self._table.motion = explain(error), Motion.PAUSED
            return otherwise


def _after_each_cell(method: Callable[[], None]) -> Callable[[], None]:
    """Returns the way to stop."""
    if (shell := get_ipython()) is None:
        return lambda: None

    def hook(_: object = None) -> None:
        method()

    def unhook() -> None:
        if hook in shell.events.callbacks["post_run_cell"]:
            shell.events.unregister("post_run_cell", hook)

    shell.events.register("post_run_cell", hook)
    return unhook
