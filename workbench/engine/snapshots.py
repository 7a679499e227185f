"""Remembers what containers, attributes and classes held, to say quickly whether any has been changed in place."""

from __future__ import annotations

import operator
from collections import deque
from collections.abc import Collection, Mapping
from itertools import chain
from typing import Any

from workbench.engine.parts import MISSING, is_plain, members_of


class Snapshot:
    """It is asked at every step of interpreted play, so while nothing has changed it runs no Python for each item."""

    def __init__(self) -> None:
        self._names: list[str] = []  # these three have an entry for each container
        self._containers: list[Collection[Any]] = []
        self._lengths: list[int] = []
        self._items: list[Any] = []  # of all the containers, end to end
        self._attributes: list[tuple[str, object, str, object]] = []
        self._entries: list[tuple[str, Mapping[str, Any], str, object]] = []
        self._arrays: list[tuple[str, Any, bytes]] = []
        self._classes: list[tuple[type, int, set[str]]] = []

    def keep_contents(self, name: str, value: Any) -> None:
        if isinstance(value, dict | list | set | deque | bytearray):
            for container in (value, value.values()) if isinstance(value, dict) else (value,):
                self._names.append(name)
                self._containers.append(container)
                self._lengths.append(len(container))
                self._items += container
        elif type(value).__name__ in ("ndarray", "array") and hasattr(value, "tobytes"):
            self._arrays.append((name, value, value.tobytes()))

    def keep_attribute(self, name: str, owner: object, attribute: str) -> None:
        try:
            self._attributes.append((name, owner, attribute, getattr(owner, attribute)))
        except ValueError:  # a closure's variable that has no value yet
            return

    def keep_entry(self, name: str, space: Mapping[str, Any], key: str) -> None:
        self._entries.append((name, space, key, space[key]))

    def keep_names(self, cls: type) -> None:
        self._classes.append((cls, len(vars(cls)), set(members_of(cls))))

    def changed(self) -> list[str]:
        names = []
        for name, space, key, was in self._entries:
            if (now := space.get(key, MISSING)) is not was and _differs(now, was):
                names.append(name)
        for name, owner, key, was in self._attributes:
            if (now := getattr(owner, key, MISSING)) is not was and _differs(now, was):
                names.append(name)
        for name, array, was in self._arrays:
            if array.tobytes() != was:
                names.append(name)
        for cls, size, members in self._classes:
            if len(vars(cls)) != size and _gained(cls, members):
                names.append(cls.__name__)
        if self._containers and (
            list(map(len, self._containers)) != self._lengths
            or not all(map(operator.is_, chain.from_iterable(self._containers), self._items))
        ):
            start = 0
            for name, container, length in zip(self._names, self._containers, self._lengths, strict=True):
                if len(container) != length or any(map(_differs, container, self._items[start : start + length])):
                    names.append(name)
                start += length
        return names


def _differs(now: object, was: object) -> bool:
    return now is not was and not (type(now) is type(was) and is_plain(was) and now == was)


def _gained(cls: type, names: set[str]) -> bool:
    """Libraries, and the kit, keep private notes on a class as they go."""
    return any(
        name != "picture" and (name[0] != "_" or callable(it))
        for name, it in members_of(cls).items()
        if name not in names
    )
