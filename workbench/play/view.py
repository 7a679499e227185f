"""What a seat knows: the state as a dict, along with the seat and the game's parameters."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NoReturn

from workbench.engine import header, positions
from workbench.engine.blueprint import Variant
from workbench.engine.description import description_of
from workbench.errors import suggest


class ViewParams(Mapping[str, Any]):
    """The parameters as the rules read them, by `params.goal` or `params["goal"]`."""

    __slots__ = ("__dict__", "_params")
    _params: Any

    def __init__(self, variant: Variant) -> None:
        object.__setattr__(self, "_params", variant.params)
        # As attributes of the instance, so that a parameter named `items` is not hidden by the mapping's method.
        vars(self).update({name: getattr(variant.params, name) for name in variant.values})

    def __getitem__(self, name: str) -> Any:
        if name not in vars(self):
            raise KeyError(f"There is no parameter {name!r}. {suggest(name, vars(self))}")
        return vars(self)[name]

    def __getattr__(self, name: str) -> Any:
        """What the rules' `Params` class works out from the parameters."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._params, name)

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError(f"The parameter {name} cannot change during play. game.replace(...) gives another game.")

    __delattr__ = __setattr__

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(vars(self))

    def __repr__(self) -> str:
        return repr(vars(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(vars(self)),)


class View(dict[str, Any]):
    """Made by `match.view`. What it adds is not among its keys, so it compares, saves and loads as the state alone."""

    __slots__ = ("_cells", "_seat", "_variant")
    _cells: array[int]
    _seat: int | None
    _variant: Variant

    @classmethod
    def _of(cls, variant: Variant, cells: array[int], seat: int | None, mid_turn: bool) -> View:
        view = cls(positions.describe(variant, cells, seat, mid_turn, loadable=False))
        view._variant, view._cells, view._seat = variant, cells[:], seat
        view._cells[header.OVER] = 0  # a finished game would not tell what is under way
        return view

    @property
    def seat(self) -> int | None:
        """Whose view this is. None sees everything."""
        return self._seat

    @property
    def params(self) -> ViewParams:
        return ViewParams(self._variant)

    @property
    def state(self) -> Any:
        """As an observation's: the fields as typed values."""
        return description_of(self._variant).root.read(self._cells, self._seat)

    def could_be(self, zone: str, *, told: bool = False) -> tuple[tuple[Any, ...], ...]:
        """As an observation's."""
        return description_of(self._variant).could_be(zone, self._cells, self._seat, told)

    def __missing__(self, key: str) -> Any:
        """The key "under_way" marks a state that cannot load, so at a turn's start it is answered but not held."""
        if key != positions.UNDER_WAY or not self._variant.blueprint.under_way:
            raise KeyError(key)
        return positions.describe(self._variant, self._cells, self._seat, mid_turn=True, loadable=False)[key]

    def copy(self) -> View:
        return self._holding(self)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> View:
        return self._holding(deepcopy(dict(self), memo))

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled as a plain dict, since rules from a notebook cannot be pickled."""
        return dict, (dict(self),)

    def _holding(self, state: Mapping[str, Any]) -> View:
        twin = View(state)
        twin._variant, twin._cells, twin._seat = self._variant, self._cells, self._seat
        return twin
