"""A panel of controls for any game's parameters, built from their declarations."""

from __future__ import annotations

import contextlib
import html
from collections.abc import Callable, Iterator
from typing import Any

import ipywidgets as widgets
import traitlets

from workbench.engine.glossary import Glossary
from workbench.errors import WorkbenchError, brief
from workbench.messages import _, capitalised
from workbench.play.game import Game
from workbench.rules.parameters import Parameter
from workbench.rules.records import show
from workbench.rules.tables import Table
from workbench.ui.front import Scripted, script, stylesheet
from workbench.ui.grid import GridInput
from workbench.ui.inputs import Input, input_for


class _Heading(Scripted):
    """The panel's first line. Its script also names the controls for screen readers, and works the reset buttons."""

    _esm = script("controls/heading.js")
    _css = stylesheet("controls/controls.css")
    changed = traitlets.Int().tag(sync=True)
    empty: Any = traitlets.List().tag(sync=True)  # the parameters that have a box with no number in it


class Controls:
    """Calls `on_change(game)` with each set of values that works. Any other stays on show, with its reason.

    `widget` is the whole panel. To give the grids more room, show `panel` and `grids` apart instead.
    """

    def __init__(
        self,
        game: Game,
        on_change: Callable[[Game], None],
        *,
        on_refusal: Callable[[str], None] | None = None,
        live: bool = False,
    ) -> None:
        self.game = self._first = game
        self.problem = ""
        self._on_change, self._on_refusal = on_change, on_refusal
        self._writing = False
        self._unapplied: set[str] = set()  # edited since the last values that worked
        self._empty: set[str] = set()  # a number's control cannot hold nothing, so the page tells us
        self._last = ""  # the parameter that was edited last
        self._remark = ""
        self._rows = {
            name: _Row(declared, self._edited, live, game.words) for name, declared in game.parameters.items()
        }
        self._heading = _Heading()
        self._heading.on_msg(lambda _, message, __: self._heard(message))
        groups: dict[str, list[Any]] = {}
        grids: list[Any] = []
        general = _("General")
        for name, row in self._rows.items():
            if isinstance(row.input, GridInput):
                grids.append(_folder(capitalised(game.words.name(name)), [row.widget], is_open=not grids))
            else:
                groups.setdefault(game.words(row.declared.group) or general, []).append(row.widget)
        if not self._rows:
            shown = [widgets.HTML(_("This game has none. Declare them in a {name} class.", name="<code>Params</code>"))]
        elif list(groups) == [general]:
            shown = [box(groups[general], "wb-group")]
        else:
            shown = [_folder(title, rows) for title, rows in groups.items()]
        self.panel = box([self._heading, box(shown, "wb-groups")], "wb-panel")
        self.grids = box(grids, "wb-grids")
        self.widget = box([self.panel, self.grids], "wb-root", "wb-controls")
        self.show(game)

    def show(self, game: Game) -> None:
        """Set the controls to a game's values, without calling `on_change`."""
        with self._quietly():
            for name, value in game.loaded.values.items():
                if name in self._rows:
                    self._rows[name].input.write(value)
        self.game = game
        self._unapplied.clear()
        self._empty, self._last = set(), ""
        self._mark(None)

    def remark(self, reason: str) -> None:
        """Why values that the rules accept still cannot be played. It shows by the control that was edited last."""
        before, self._remark = self._remark, reason
        if reason != before and not self.problem:
            self._mark(None)

    def reset(self, name: str | None = None) -> None:
        """Put one parameter, or all, back to how the panel opened."""
        if name is None:
            self.show(self._first)
            self._report()
        elif name in self._rows:
            with self._quietly():
                self._rows[name].input.write(self._first.loaded.values[name])
            self._edited(name)

    def close(self) -> None:
        close_all(self.widget)

    @contextlib.contextmanager
    def _quietly(self) -> Iterator[None]:
        self._writing = True
        try:
            yield
        finally:
            self._writing = False

    def _heard(self, message: dict[str, Any]) -> None:
        if "reset" in message:
            self.reset(message["reset"])
        elif (name := message["box"]) in self._rows and (message["empty"] or name in self._empty):
            self._edited(name, is_empty=message["empty"])

    def _edited(self, name: str, *, is_empty: bool = False) -> None:
        if self._writing:
            return
        self._unapplied.add(name)
        self._empty, self._last = self._empty | {name} if is_empty else self._empty - {name}, name
        try:
            if self._empty:
                name = name if is_empty else min(self._empty)
                raise WorkbenchError(_("{name} has an empty box. Type a number, or press ↺ to go back.", name=name))
            self.game = self.game.replace(**{each: self._rows[each].input.read() for each in sorted(self._unapplied)})
        except Exception as error:  # Jupyter shows nothing of an error in a callback
            self._mark(error, name)
            if self._on_refusal:
                self._on_refusal(self.problem)
        else:
            self._unapplied.clear()
            self._report(name)

    def _report(self, name: str | None = None) -> None:
        try:
            self._on_change(self.game)
        except Exception as error:
            self._mark(error, name or next(iter(self._rows)))
        else:
            self._mark(None)

    def _mark(self, error: Exception | None, culprit: str = "") -> None:
        self.problem = reason_of(error) if error else ""
        reason, culprit = self.problem or self._remark, culprit or self._last
        first, now, changed = self._first.loaded.values, self.game.loaded.values, 0
        for name, row in self._rows.items():
            differs = name in self._unapplied or not row.declared.same(first[name], now.get(name, first[name]))
            changed += differs
            row.describe(first[name] if differs else None, reason if name == culprit else "")
            if isinstance(row.input, GridInput):
                row.input.mark(error)
        self._heading.changed, self._heading.empty = changed, sorted(self._empty)


class _Row:
    """A parameter's name, control and meaning, and the reason when it is refused."""

    def __init__(self, declared: Parameter, edited: Callable[[str], None], live: bool, words: Glossary) -> None:
        def report() -> None:
            edited(declared.name)

        self.declared, self._words = declared, words
        self.input: Input = (
            GridInput(declared, report)
            if isinstance(declared, Table)
            else input_for(declared, report, words, live=live)
        )
        self._label = widgets.HTML()
        self.widget = box([self._label, self.input.widget], "wb-parameter")

    def describe(self, was: Any, problem: str) -> None:
        """`was` is the value that a reset goes back to, or None if that is the value on show."""
        declared = self.declared
        name, title, reset = html.escape(declared.name), html.escape(self._words(declared.name)), ""
        if was is not None:
            old = _("was {value}", value=brief(show(was) or "none", 14).replace("'", ""))
            old = _("edited") if isinstance(declared, Table) else old
            action = _("Reset {name}", name=title)
            label = f'aria-label="{action}" title="{action}"'
            reset = f'<button class="wb-reset" data-name="{name}" {label}>{html.escape(old)} ↺</button>'
        about = html.escape(self._words(declared.doc))
        if declared.ruling:
            meaning, ruling = _("A reading of an unclear rule"), _("ruling")
            about += f' <span class="wb-ruling" title="{meaning}">{ruling}</span>'
        self._label.value = (
            f'<div class="wb-name"><b title="{name}">{title}</b>{reset}</div><div class="wb-about">{about}</div>'
            + (
                f'<div class="wb-problem" role="alert" popover="manual">⚠ {html.escape(problem)}</div>'
                if problem
                else ""
            )
        )


def reason_of(error: BaseException) -> str:
    return str(error) if isinstance(error, WorkbenchError) else f"{type(error).__name__}: {error}"


def box(children: list[Any], *classes: str) -> Any:
    return widgets.Box(children, _dom_classes=classes)


def _folder(title: str, rows: list[Any], *, is_open: bool = True) -> Any:
    return widgets.Accordion([box(rows, "wb-group")], titles=[title], selected_index=0 if is_open else None)


def close_all(widget: Any) -> None:
    """Close a widget and all its parts, which ipywidgets would otherwise keep for as long as the kernel lives."""
    parts = [*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None)]
    widget.close()
    for part in filter(None, parts):
        close_all(part)
