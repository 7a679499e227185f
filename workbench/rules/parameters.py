"""The numbers and switches of a game that can be tuned without touching its rules."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args, get_origin

from workbench.errors import RulesError, WorkbenchError, brief, suggest
from workbench.messages import _, pgettext

MOST_ITEMS = 1000
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Parameter:
    """One declaration. `type` is bool, int, float or str; with `length` set, the value is a tuple of those."""

    default: Any
    low: float | None = None
    high: float | None = None
    doc: str = ""
    choices: tuple[Any, ...] = ()
    length: tuple[int, int] | None = None
    group: str = ""
    ruling: bool = False
    name: str = ""
    type: Any = int

    def declared(self, name: str, annotation: Any) -> Self:
        """This declaration, completed from the line that it stands on."""
        length, item, choices = self.length, annotation or _type_of(self.default), self.choices
        if get_origin(item) is tuple:
            items = get_args(item)
            length = length or ((0, MOST_ITEMS) if items[-1] is ... else (len(items), len(items)))
            item = items[0]
        if get_origin(item) is Literal:
            choices = get_args(item)
            item = type(choices[0])
        if item not in (bool, int, float, str):
            raise RulesError(f"The parameter {name} must be a bool, int, float or str, a tuple of one, or a table.")
        low, high = self.low, self.high
        if item in (int, float):
            examples = choices or (self.default if isinstance(self.default, tuple | list) else (self.default,))
            sizes = [example for example in examples if isinstance(example, int | float)] or [0]
            low = low if low is not None else min(sizes) if choices else min(0, 10 * min(sizes))
            high = high if high is not None else max(sizes) if choices else max(10, 10 * max(sizes))
        done = replace(self, name=name, type=item, length=length, choices=choices, low=low, high=high)
        try:
            return replace(done, default=done.clean(self.default))
        except WorkbenchError as error:
            raise RulesError(f"The default does not fit its own declaration: {error}") from None

    def clean(self, value: Any) -> Any:
        """The value as `game.params` holds it. A value that cannot be used is refused."""
        if self.length is None:
            return self._clean_item(value)
        if isinstance(value, str | bytes | Mapping | set) or not isinstance(value, Iterable):
            raise self._refusal(value, _("a tuple, such as {default!r}", default=self.default))
        fewest, most = self.length
        items = [item for item, _ in zip(value, range(most + 1), strict=False)]
        if not fewest <= len(items) <= most:
            raise self._refusal(
                value,
                _("{fewest} values", fewest=fewest)
                if fewest == most
                else _("{fewest} to {most} values", fewest=fewest, most=most),
            )
        return tuple(map(self._clean_item, items))

    def for_rules(self, value: Any) -> Any:
        """A cleaned value as `self.params` holds it."""
        return value

    def same(self, one: Any, other: Any) -> bool:
        return bool(one == other)

    def from_text(self, text: str) -> Any:
        """A value typed on the command line or in a text box."""
        if self.length is None:
            return self.clean(self._item_from_text(text))
        parts = [part for part in text.strip().strip("()[]").split(",") if part.strip()]
        return self.clean([self._item_from_text(part) for part in parts])

    def _item_from_text(self, text: str) -> Any:
        text = text.strip().strip("'\"")
        try:
            return _WORDS[text.lower()] if self.type is bool else text if self.type is str else float(text)
        except (KeyError, ValueError):
            return int(text) if self.type is bool and text in ("0", "1") else text

    def _clean_item(self, value: Any) -> Any:
        if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            value = value.item()
        if self.type is bool:
            if not isinstance(value, int) or value not in (0, 1):
                raise self._refusal(value, _("True or False"))
        elif self.type is str:
            if not isinstance(value, str):
                raise self._refusal(
                    value,
                    pgettext("kind", "a text") if not self.choices else _("one of {choices}", choices=self.choices),
                )
        else:
            value = self._clean_number(value)
        if self.choices and value not in self.choices:
            advice = suggest(value, self.choices) if self.type is str else _("Choose from {names}.", names=self.choices)
            raise WorkbenchError(
                _("{name} cannot be {value}. {advice}", name=self.name, value=brief(value), advice=advice)
            )
        return self.type(value)

    def _clean_number(self, value: Any) -> float:
        assert self.low is not None and self.high is not None
        wanted = _("a number from {low} to {high}", low=self.low, high=self.high)
        if self.type is int:
            wanted = _("a whole number from {low} to {high}", low=self.low, high=self.high)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise self._refusal(value, wanted)
        whole = isinstance(value, int) or (math.isfinite(value) and value.is_integer())
        if (self.type is int and not whole) or not (self.choices or self.low <= value <= self.high):
            raise self._refusal(int(value) if whole and self.type is int else value, wanted)
        return int(value) if self.type is int else value

    def _refusal(self, value: Any, wanted: str) -> WorkbenchError:
        return WorkbenchError(
            _("{name} cannot be {value}: it takes {wanted}.", name=self.name, value=brief(value), wanted=wanted)
        )


def _type_of(default: Any) -> Any:
    if isinstance(default, tuple | list):
        return tuple.__class_getitem__((type(default[0]) if default else int, ...))
    return type(default)


def param(
    default: Any,
    low: float | None = None,
    high: float | None = None,
    doc: str = "",
    *,
    choices: Iterable[Any] = (),
    length: int | tuple[int, int] | None = None,
    group: str = "",
    ruling: bool = False,
) -> Any:
    """Declare a parameter inside the rules' `Params` class. Changing its value never recompiles.

    `low` and `high` bound a number, or each number of a tuple; `length` bounds a tuple's length. `group` is its
    heading in the tuner. `ruling=True` marks a reading of an unclear rule, not a number to tune.
    """
    if not all(bound is None or isinstance(bound, int | float) for bound in (low, high)):
        raise RulesError(f'param({default!r}, ...) takes two numbers next. Give a description as doc="...".')
    span = (length, length) if isinstance(length, int) else length
    return Parameter(default, low, high, doc, tuple(choices), span, group, ruling)
