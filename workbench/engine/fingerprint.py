"""A short name for what rules do. It is the same on every Python, in every release, and wherever the rules are kept.

It is a digest of the author's syntax trees, with each global's name replaced by its value. Libraries and the kit
count only by name, and a member of a class only if the rules or the kit can come to use it. The values of parameters
are recorded beside it. Files hold fingerprints, so a change to what is digested needs a new `_SCHEME`.
"""

from __future__ import annotations

import dataclasses
import hashlib
import inspect
import re
import types
import typing
from collections import deque
from enum import Enum
from typing import Any

from workbench.engine import parts
from workbench.engine.kinds import annotations_of
from workbench.engine.meaning import Dotted, meaning_of
from workbench.engine.params import declarations_of, params_class
from workbench.engine.sources import NoSource, nested_codes
from workbench.rules import sides
from workbench.rules.base import Rules
from workbench.rules.fields import PLAYERS, Declaration
from workbench.rules.records import Action, Event, Record, Score, holes_of, template_of, wording_of
from workbench.rules.turns import Step, TurnStructure

_SCHEME = "v2"  # the first release's had no such mark, and differed from one Python to the next
_NOT_PLAY = ("picture", "title", "waivers", "patience", "Params")  # of a rules class
_ASKED_BY_THE_KIT = ("parse", "name", "player", "scores", PLAYERS)
_REFLECTION = {"getattr", "hasattr", "vars", "dir", "eval", "attrgetter", "methodcaller", "getmembers", "__dict__"}
_VALUES = (tuple, frozenset, Record, Declaration, types.MethodType, types.BuiltinMethodType)
_LIBRARIES_OF_VALUES = ("fractions", "decimal", "re", "datetime")  # whose objects' text says all about them


def fingerprint_of(rules: type[Rules]) -> str:
    return _Digest(rules).finish()


def were_edited(stored: str, current: str) -> bool | None:
    """None if the two cannot say, and only playing again can."""
    if stored == current:
        return False
    return True if stored.startswith(_SCHEME) and current.startswith(_SCHEME) else None


class _Digest:
    def __init__(self, rules: type[Rules]) -> None:
        self._rules, self._params = rules, params_class(rules)
        self._hash = hashlib.sha256()
        self._is_portable = True
        self._numbers: dict[int, tuple[int, object]] = {}  # so that what is met again, or holds itself, is read once
        self._waiting: deque[object] = deque()
        self._used: set[str] = {*_ASKED_BY_THE_KIT}  # every word that could name a member
        self._unused: list[tuple[int, str, object]] = []  # members by owner and name, until they turn out to be used

    def finish(self) -> str:
        self._add((self._rules, annotations_of(self._rules.score).get("return") is int))
        for declaration in sides.declarations(self._rules):
            self._add(declaration)
        self._unused += [(-1, name, each.type) for name, each in sorted(declarations_of(self._params).items())]
        self._number(self._params)
        while self._waiting:
            while self._waiting:
                self._describe(self._waiting.popleft())
            while used := [member for member in self._unused if self._is_used(member[1])]:
                self._unused = [member for member in self._unused if not self._is_used(member[1])]
                for owner, name, value in used:
                    self._note("member", owner, _unmangled(name))
                    self._add(value)
        return _SCHEME * self._is_portable + self._hash.hexdigest()[:16]

    def _is_used(self, name: str) -> bool:
        by_reflection = not self._used.isdisjoint(_REFLECTION) and not name.startswith("_")
        return by_reflection or name in self._used or _unmangled(name) in self._used

    def _note(self, *facts: object) -> None:
        self._hash.update(ascii(facts).encode())

    def _number(self, value: object) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._numbers), value
            self._waiting.append(value)
        return self._numbers[id(value)][0]

    def _add(self, value: Any) -> None:
        if type(value) in parts.PLAIN:
            self._note(type(value).__name__, hex(value) if type(value) is int else value)
            self._used.update(re.findall(r"[^\W\d]\w*", value) if isinstance(value, str) else ())
        elif hasattr(type(value), "cache_clear") and hasattr(value, "__wrapped__"):
            self._add(value.__wrapped__)
        elif isinstance(value, type | types.FunctionType | types.ModuleType) and self._is_library(value):
            self._add_name(value)
        elif isinstance(value, _VALUES) or typing.get_origin(value):
            self._describe(value)  # whether two equal ones are one object is up to Python
        else:
            self._note("see", self._number(value))

    def _is_library(self, value: Any) -> bool:
        module = value.__name__ if isinstance(value, types.ModuleType) else parts.module_of(value)
        return parts.is_library(module, self._rules.__module__)

    def _add_name(self, value: Any) -> None:
        """Without the inner modules that hold it, which move from one release to the next."""
        if isinstance(value, types.ModuleType):
            self._note("module", value.__name__.split(".")[0].lstrip("_"))
        elif isinstance(value, types.FunctionType) and self._is_authors_method(inspect.unwrap(value)):
            self._note("wrapper", value.__name__)
            self._add(tuple(parts.contents_of(value)))
        else:
            self._note("library", (value.__module__ or "").split(".")[0].lstrip("_"), value.__name__)
            self._used.add(value.__name__)

    def _describe(self, value: Any) -> None:
        if isinstance(value, type):
            self._describe_class(value)
        elif isinstance(value, types.FunctionType):
            self._describe_function(value)
        elif isinstance(value, types.ModuleType):
            self._offer(value, {name: it for name, it in vars(value).items() if not name.startswith("__")})
        else:
            contents = parts.contents_of(value)
            if isinstance(value, set | frozenset):
                contents.sort(key=_order)
            if not typing.get_origin(value):
                self._add(type(value))
                contents += self._state_of(value)
            self._used.update([value.__name__] if isinstance(value, types.BuiltinMethodType) else ())
            self._note(len(contents))
            for part in contents:
                self._add(part)

    def _state_of(self, value: Any) -> list[Any]:
        cls = type(value)
        if isinstance(value, TurnStructure):
            return [dataclasses.replace(step, label="") for step in value.steps]
        if isinstance(value, Declaration | Step):  # an option that a later release adds is left at its default
            given = ((field.name, getattr(value, field.name), field.default) for field in dataclasses.fields(value))
            return [(name, it) for name, it, default in given if type(it) is not type(default) or it != default]
        if not self._is_library(cls) or cls is types.SimpleNamespace or cls.__module__.startswith("workbench.rules"):
            base: Any = next((base for base in parts.PLAIN if isinstance(value, base)), None)
            return [base and base.__repr__(value), *sorted(parts.attributes_of(value).items())]
        if cls.__module__ in _LIBRARIES_OF_VALUES:
            return [value.pattern, value.flags] if isinstance(value, re.Pattern) else [str(value)]
        return [value.__name__] if callable(value) and hasattr(value, "__name__") else []

    def _describe_class(self, cls: type) -> None:
        is_rules, is_params = cls in self._rules.__mro__, cls in self._params.__mro__
        self._note("class", "" if is_rules or is_params else cls.__name__)
        self._add(tuple(base for base in cls.__bases__ if base is not object))
        members = parts.members_of(cls)
        hints = annotations_of(cls) if hasattr(cls, "_scope") else {}
        for name, hint in hints.items():
            is_setting = is_rules and (name == "params" or hasattr(Rules, name))
            if not is_setting and typing.ClassVar not in (hint, typing.get_origin(hint)):
                self._add((name, hint, name in members, members.pop(name, None)))
        if issubclass(cls, Enum):
            self._add(tuple(cls.__members__.items()))
        elif issubclass(cls, Record):
            self._add(_texts_that_count(cls))
        elif dataclasses.is_dataclass(cls):
            self._add(cls.__eq__ is object.__eq__)
            for field in dataclasses.fields(cls):
                made = None if field.default_factory is dataclasses.MISSING else field.default_factory
                self._add((field.name, field.compare, made, members.pop(field.name, None)))
        elif issubclass(cls, tuple):
            self._add(getattr(cls, "_field_defaults", None))
        left_out = [*_NOT_PLAY] * is_rules + ["__repr__", "__str__"] * issubclass(cls, Event | Score)
        left_out += declarations_of(cls) if is_params else ()
        theirs = {name for base in cls.__mro__ if self._is_library(base) for name in vars(base)}
        theirs |= {"structure"} if is_rules else set()
        self._offer(cls, {name: it for name, it in members.items() if name not in left_out}, theirs)

    def _offer(self, owner: object, members: dict[str, Any], overridden: set[str] | None = None) -> None:
        """Python and the kit use the members that take the place of their own. The rest wait to be named."""
        for name in sorted(members, key=_unmangled):
            value = members[name]
            is_hook = name in (overridden or ()) and (not name.startswith("_") or self._is_authors_method(value))
            if is_hook or name.startswith("__") or isinstance(value, Declaration):
                self._note("member", name)
                self._add(value)
            else:
                self._unused.append((self._number(owner), name, value))

    def _is_authors_method(self, value: Any) -> bool:
        function = getattr(value, "__func__", value)
        return inspect.isfunction(function) and not self._is_library(function)

    def _describe_function(self, function: types.FunctionType) -> None:
        code, closure = function.__code__, parts.closure_of(function)
        paths = [path for path, _ in parts.globals_used(code)]
        outer = {path[0]: function.__globals__[path[0]] for path in paths if path[0] in function.__globals__} | closure
        self._used.update(path[0] for path in paths if path[0] in _REFLECTION)
        attributes = {name: it for name, it in vars(function).items() if not name.startswith("__")}
        self._add((function.__defaults__, function.__kwdefaults__, attributes or None))
        self._add(tuple(parts.modules_imported(function, self._rules.__module__)))
        try:
            meaning = meaning_of(code)
        except NoSource:
            self._is_portable = False
            meaning = [Dotted(path) for path in (*paths, *((name,) for name in closure))]
            for part in nested_codes(code):
                self._note(part.co_code, part.co_names)
                self._add((part.co_names, *(it for it in part.co_consts if not inspect.iscode(it))))
        for token in meaning:
            if isinstance(token, Dotted):
                self._add_dotted(token, outer)
            elif isinstance(token, tuple):
                self._add(*token)
            else:
                self._note(token)

    def _add_dotted(self, path: Dotted, outer: dict[str, Any]) -> None:
        first, *rest = path
        if first in outer:
            value = outer[first]
            while rest and isinstance(value, types.ModuleType) and hasattr(value, rest[0]):
                value = getattr(value, rest.pop(0))
            self._add(value)
        self._note("name", "" if first in outer else first, *rest)
        self._used.update(rest)


def _texts_that_count(cls: type[Record]) -> tuple[object, ...]:
    """The text of an action or a card is its stored form. Of the others, only what a secret gives away counts."""
    if not issubclass(cls, Action | Event):
        return () if issubclass(cls, Score) else (template_of(cls),)
    name, text, secret, seen_by = wording_of(cls)
    told = secret and ("told", *sorted(set(holes_of(secret))))
    return (text, told) if issubclass(cls, Action) else (name, bool(text), seen_by, told)


def _unmangled(name: str) -> str:
    return re.sub(r"^_[^\W_]\w*?(?=__\w)", "", name)


def _order(value: Any) -> str:
    """Sorts a set in a way that neither hashes nor addresses can change."""
    if type(value) in parts.PLAIN:
        return ascii(value)
    if isinstance(value, type | types.FunctionType | Enum):
        return value.name if isinstance(value, Enum) else value.__name__
    inner = [*map(_order, parts.contents_of(value))]
    inner += (ascii(it) if parts.is_plain(it) else _order(it) for it in _simple_attributes(value))
    return f"{type(value).__name__}({','.join(sorted(inner) if isinstance(value, frozenset) else inner)})"


def _simple_attributes(value: object) -> list[Any]:
    """Those that cannot lead back to the object."""
    kinds = (*parts.PLAIN, Enum, Record, tuple, frozenset)
    return [it for _, it in sorted(parts.attributes_of(value).items()) if isinstance(it, kinds)]
