"""The ipywidgets control for each kind of parameter. A control holds what the designer put in, valid or not."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets

from workbench.engine.glossary import Glossary
from workbench.messages import _
from workbench.rules.parameters import Parameter

_MOST_BOXES = 12


class Input:
    """`edited` is called when a part of `widget` changes, by hand or through `write`."""

    widget: Any

    def __init__(self, declared: Parameter, edited: Callable[[], None]) -> None:
        self._declared, self._edited = declared, edited

    def read(self) -> Any:
        return self.widget.value

    def write(self, value: Any) -> None:
        self.widget.value = value

    def _watched(self, widget: Any) -> Any:
        widget.observe(lambda _: self._edited(), "value")
        return widget


def input_for(declared: Parameter, edited: Callable[[], None], words: Glossary, *, live: bool) -> Input:
    """With `live`, a slider reports while it is dragged."""
    if declared.length is None:
        is_range = declared.type in (int, float) and not declared.choices
        return _Slider(declared, edited, words, live) if is_range else _Single(declared, edited, words)
    fewest, most = declared.length
    if 0 < fewest == most <= _MOST_BOXES:
        return _Boxes(declared, edited, words)
    if declared.choices and len(set(declared.default)) == len(declared.default):
        return _Ticks(declared, edited, words)
    return _Typed(declared, edited, words)


def _box(declared: Parameter, words: Glossary) -> Any:
    """The control for one value. Numbers are not clamped, so that one out of range is refused with the reason."""
    if declared.choices:
        return widgets.Dropdown(options=[(words.now(str(choice)), choice) for choice in declared.choices])
    if declared.type is bool:
        return widgets.Checkbox(indent=False)
    if declared.type is str:
        return widgets.Text(continuous_update=False)
    return widgets.FloatText(step=1 if declared.type is int else _step(declared))  # IntText would cut 2.5 to 2


def _step(declared: Parameter) -> float:
    return float(10.0 ** (math.floor(math.log10(_reach(declared)[1] - _reach(declared)[0] or 1)) - 2))


def _reach(declared: Parameter, value: float | None = None) -> tuple[float, float]:
    """The stretch of a wide range that a slider covers, so that each step near the default is easy to hit."""
    assert declared.low is not None and declared.high is not None
    usual = max(map(abs, declared.default), default=1) if declared.length else declared.default
    room = 2 * abs(usual) if declared.type is float and usual else max(2 * abs(usual), 12)
    wanted = [usual - room, usual + room, *([] if value is None else [value])]
    return max(declared.low, min(wanted)), min(declared.high, max(wanted))


class _Single(Input):
    def __init__(self, declared: Parameter, edited: Callable[[], None], words: Glossary) -> None:
        super().__init__(declared, edited)
        self.widget = self._watched(_box(declared, words))


class _Slider(Input):
    """A slider for the usual values, and beside it a box for any."""

    def __init__(self, declared: Parameter, edited: Callable[[], None], words: Glossary, live: bool) -> None:
        super().__init__(declared, edited)
        low, high = _reach(declared)
        options = {"min": low, "max": high, "readout": False, "continuous_update": live}
        whole = declared.type is int
        self._slider = widgets.IntSlider(**options) if whole else widgets.FloatSlider(**options, step=_step(declared))
        self._number, self._following = _box(declared, words), False
        self._slider.observe(self._slid, "value")
        self._number.observe(self._typed, "value")
        self.widget = widgets.HBox([self._slider, self._number])

    def read(self) -> Any:
        return self._number.value

    def write(self, value: Any) -> None:
        self._number.value = value

    def _slid(self, _: object) -> None:
        if not self._following:
            self._number.value = float(f"{self._slider.value:.12g}")

    def _typed(self, _: object) -> None:
        value, slider = self._number.value, self._slider
        if math.isfinite(value) and not math.isclose(value, slider.value):
            self._following = True
            try:
                slider.min, slider.max = _reach(self._declared, value)
                slider.value = value
            finally:
                self._following = False
        self._edited()


class _Boxes(Input):
    def __init__(self, declared: Parameter, edited: Callable[[], None], words: Glossary) -> None:
        super().__init__(declared, edited)
        self.widget = widgets.HBox([self._watched(_box(declared, words)) for _ in declared.default])
        self.widget.add_class("wb-several")

    def read(self) -> Any:
        return tuple(box.value for box in self.widget.children)

    def write(self, value: Sequence[Any]) -> None:
        for box, item in zip(self.widget.children, value, strict=True):
            box.value = item


class _Ticks(Input):
    """Any number of the choices, in the order in which they were ticked."""

    def __init__(self, declared: Parameter, edited: Callable[[], None], words: Glossary) -> None:
        super().__init__(declared, edited)
        self._boxes = {
            choice: widgets.Checkbox(description=words.now(str(choice)), indent=False) for choice in declared.choices
        }
        self._ticked: Sequence[Any] = ()
        self.widget = widgets.HBox([self._watched(box) for box in self._boxes.values()])
        self.widget.add_class("wb-several")

    def read(self) -> Any:
        kept = [choice for choice in self._ticked if self._boxes[choice].value]
        self._ticked = (*kept, *(choice for choice, box in self._boxes.items() if box.value and choice not in kept))
        return self._ticked

    def write(self, value: Sequence[Any]) -> None:
        for choice, box in self._boxes.items():
            box.value = choice in value
        self._ticked = value


class _Typed(Input):
    """A tuple of any length, typed with commas."""

    def __init__(self, declared: Parameter, edited: Callable[[], None], words: Glossary) -> None:
        super().__init__(declared, edited)
        self.widget = self._watched(widgets.Text(continuous_update=False, placeholder=_("none; separate with commas")))

    def read(self) -> Any:
        text = self.widget.value
        if self._declared.type is not str and "," not in text:
            text = ",".join(text.split())
        return self._declared.from_text(text)

    def write(self, value: Sequence[Any]) -> None:
        self.widget.value = ", ".join(map(str, value))
