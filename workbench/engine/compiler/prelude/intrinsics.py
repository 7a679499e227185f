"""What the prelude cannot say in Python. The translator has its own version of each, in builtins.py."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def changes(method: F) -> F:
    """Marks a method that a constant does not have."""
    vars(method)["changes"] = True
    return method


def shared(function: F) -> F:
    """Marks a function that is too long to lay out at every call."""
    vars(function)["shared"] = True
    return function


def empty(like: Any) -> Any:
    """A new collection, of the flavour that is named or of the same as another."""


def seen_as(items: Any, flavour: Any) -> Any:
    """The same memory, in the flavour that is named or in that of another collection."""


def unordered(items: Any) -> Any:
    """A set as a list, for work whose result does not depend on the order; anything else as it is."""


def hash_index(table: Any) -> Any:
    """The slots of a set or a dict; none while it is small."""


def push(items: Any, item: Any) -> None:
    """`list.append`."""


def resize(items: Any, length: int) -> None:
    """New items are left as the memory happens to be."""


def fill(items: Any) -> None:
    """Make every item of a list the same as its first."""


def same(one: Any, other: Any) -> Any:
    """Whether they are equal, as items of collections."""


def hashed(key: Any) -> Any:
    """A number from 0 up, the same for equal keys."""


def python_hash(key: Any) -> Any:
    """As `hash` gives it."""


def lose_order(members: Any) -> None:
    """Says that a set is filled or changed in a way after which Python's order is not known here."""


def check_order_is_known(members: Any) -> None: ...
def note_removal(table: Any) -> None: ...
def removals(table: Any) -> Any: ...
def load_field(kind: Any, at: int) -> None: ...
def save_field(kind: Any, at: int, turn_ends: bool) -> None: ...
def check_hashable(key: Any) -> None: ...
def check_sortable(key: Any) -> None: ...
def refuse(reason: str) -> None: ...


def c_function(name: str, *numbers: float) -> Any:
    """With none of the checks that `math` adds."""


def column(rows: Any, index: int) -> Any:
    """A tuple of one item from each of a tuple of sequences."""


def lengths(rows: Any) -> Any:
    """A tuple of the lengths of a tuple of sequences."""
