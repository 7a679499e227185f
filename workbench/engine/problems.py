"""Gathers all that is wrong with a rules class as it loads, so that its author can mend everything at once."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from workbench.engine.sources import line_in_class, quoted_place
from workbench.errors import RulesError, together
from workbench.rules.records import DEFINED_AT


class Problems:
    def __init__(self, rules: type) -> None:
        self._rules = rules
        self._found: list[tuple[str, int, str]] = []

    def add(self, filename: str, line: int, problem: str) -> None:
        self._found.append((filename, line, problem))

    def add_at(self, cls: type, name: str, problem: str) -> None:
        """At the line that declares `name` in the class or a base, or else at the class's first."""
        declaring = (base for base in cls.__mro__ if name in vars(base) or name in getattr(base, "__annotations__", ()))
        owner = next((base for base in reversed(list(declaring)) if not base.__module__.startswith(_KIT)), cls)
        filename, line = DEFINED_AT.get(owner) or DEFINED_AT.get(self._rules, ("", 0))
        self.add(filename, line_in_class(filename, line, owner.__name__, name), problem)

    @contextlib.contextmanager
    def at(self, cls: type, name: str = "") -> Iterator[None]:
        """Notes a RulesError, and carries on after the block."""
        try:
            yield
        except RulesError as error:
            if isinstance(error, FieldErrors):
                for owner, field, problem in error.problems:
                    self.add_at(owner, field, problem)
            elif type(error) is RulesError:
                self.add_at(cls, name, str(error))
            else:
                raise

    def raise_any(self) -> None:
        if self._found:
            found = sorted(self._found, key=lambda entry: entry[:2])
            raise RulesError(together(f"{quoted_place(*at[:2])}: {at[2]}" if at[1] else at[2] for at in found))


class FieldErrors(RulesError):
    """Each problem is a class, the name of its field, and what is wrong."""

    def __init__(self, *problems: tuple[type, str, str]) -> None:
        super().__init__(together(problem for _, _, problem in problems))
        self.problems = problems

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return RulesError, (str(self),)


_KIT = ("workbench.rules", "builtins")
