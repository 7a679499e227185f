"""Binds components to cells for interpreted play: each field becomes a property that checks what it is given."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Any

from workbench.engine.kinds import INT, CollectionKind, Kind
from workbench.engine.layout import Field, Shape
from workbench.engine.live import LiveCollections
from workbench.errors import brief, suggest
from workbench.rules.components import READ_ITEM, WRITE_ITEM, Roster, Struct, attach, child_of, write_cells
from workbench.rules.hex_boards import Corners, Edges
from workbench.rules.replacing import can_be_replaced


def bind(shape: Shape, cells: array[int], blank: array[int], at: int = 0, live: LiveCollections | None = None) -> Any:
    return attach(_window_class(shape), shape, cells, blank, at, live or LiveCollections(cells))


def _store(self: Any, offset: int, kind: Kind, value: Any, what: str) -> None:
    if isinstance(kind, CollectionKind):
        self._live.set(self._at + offset, kind, what, value)
        return
    try:
        words = kind.encode(value)
    except (TypeError, OverflowError) as error:
        raise type(error)(f"{what}: {error}") from None
    write_cells(self, offset, words)


def _replace(component: Any, value: Any, what: str, shape: Shape) -> None:
    if not can_be_replaced(shape.cls):
        raise _refuse_replacing(what, shape)
    vars(component)["_live"].swaps.assign(component, value)


def _refuse_replacing(what: str, shape: Shape) -> TypeError:
    if issubclass(shape.cls, Roster):
        instead = "Use its `clear()`, `add()` and `remove_at(index)`"
    elif issubclass(shape.cls, Struct):
        instead = "Set its fields, or use its `reset()` or `copy_from(other)`"
    else:
        instead = "Change its items one by one"
    return TypeError(f"{what} cannot be replaced. {instead}")


def _field_property(entry: Field) -> property:
    name, offset, content = entry.name, entry.offset, entry.content

    def write(self: Any, value: Any) -> None:
        if isinstance(content, Shape):
            _replace(getattr(self, name), value, name, content)
        elif entry.read_only:
            raise AttributeError(f"{name} cannot be changed during play")
        else:
            _store(self, offset, content, value, name)

    if isinstance(content, Shape):
        cls = _window_class(content)
        return property(lambda self: child_of(self, cls, content, offset, name), write)
    if isinstance(content, CollectionKind):
        return property(lambda self: self._live.get(self._at + offset, content, name), write)
    if content == INT:
        return property(lambda self: self._cells[self._at + offset], write)
    return property(lambda self: content.decode(self._cells, self._at + offset), write)


def _item_methods(shape: Shape) -> dict[str, Callable[..., Any]]:
    item, first, stride = shape.item, shape.first, shape.stride
    assert item is not None
    cls = _window_class(item) if isinstance(item, Shape) else None

    def write(self: Any, index: int, value: Any) -> None:
        if isinstance(item, Shape):
            _replace(read(self, index), value, f"item {index}", item)
        else:
            _store(self, first + index * stride, item, value, f"an item of this {shape}")

    def read(self: Any, index: int) -> Any:
        if isinstance(item, Shape):
            assert cls
            return child_of(self, cls, item, first + index * stride, index.__index__())
        if isinstance(item, CollectionKind):
            return self._live.get(self._at + first + index * stride, item, f"{shape}[{item}]")
        return item.decode(self._cells, self._at + first + index * stride)

    def read_int(self: Any, index: int) -> Any:
        return self._cells[self._at + first + index]

    return {READ_ITEM.__name__: read_int if item == INT else read, WRITE_ITEM.__name__: write}


def _shortcuts(shape: Shape) -> dict[str, Callable[..., Any]]:
    """Quicker ways to what boards work out afresh in compiled code, where that costs little."""
    cls: Any = shape.cls

    known: dict[tuple[int, ...], dict[Any, None]] = {}  # by the board's header

    def all_places(self: Any) -> dict[Any, None]:
        if (key := tuple(self._cells[self._at : self._at + shape.first])) not in known:
            known[key] = dict.fromkeys(cls.places(self))
        return known[key]

    def inside(self: Any, place: Any) -> Any:
        return place in known.get(tuple(self._cells[self._at : self._at + shape.first]), ()) or cls.inside(self, place)

    if issubclass(cls, Corners | Edges):
        return {"places": lambda self: iter(all_places(self)), "inside": inside}
    return {}


def _set_attribute(self: Any, name: str, value: Any) -> None:
    described = getattr(type(self), name, None)
    if isinstance(described, int | float | str | list | dict | set):
        holds = {"list": "[int]", "set": "[int]", "dict": "[str, int]"}.get(type(described).__name__, "")
        declared = f"{name}: {type(described).__name__}{holds} = {brief(described)}"
        raise AttributeError(f"{name} is a constant. To change it during play, declare it with a type: `{declared}`")
    if not isinstance(described, property):
        known = [field for field in self._shape.fields if not field.startswith("_")]
        advice = f"{suggest(name, known)} A new field is declared in the class, as in `{name}: int`"
        raise AttributeError(f"{self._shape} has no field {name!r}. {advice}")
    described.__set__(self, value)


def _refuse_comparing(self: Any, other: object) -> bool:
    if isinstance(other, list | tuple):
        raise TypeError(f"a {self._shape} is never equal to a {type(other).__name__}. Compare list(...) of it")
    return self is other


def _window_class(shape: Shape) -> type:
    if (known := vars(shape).get("window_class")) is None:
        body: dict[str, Any] = {name: _field_property(entry) for name, entry in shape.fields.items()}
        body |= _item_methods(shape) if shape.item is not None else {}
        body |= _shortcuts(shape)
        body["__setattr__"] = _set_attribute
        if shape.cls.__eq__ is object.__eq__:
            body |= {"__eq__": _refuse_comparing, "__hash__": shape.cls.__hash__}
        known = vars(shape)["window_class"] = type(shape.cls.__name__, (shape.cls,), body)
    return known
