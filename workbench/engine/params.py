"""Reads a rules class's parameter declarations, and makes the read-only `self.params` for a set of values."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.engine.kinds import annotations_of
from workbench.engine.problems import Problems
from workbench.errors import RulesError, WorkbenchError, suggest
from workbench.messages import _
from workbench.rules.base import Rules
from workbench.rules.parameters import Parameter


def params_class(rules: type[Rules]) -> type:
    for base in rules.__mro__[: rules.__mro__.index(Rules)]:
        declared = vars(base).get("Params") or annotations_of(base).get("params")
        if isinstance(declared, type) and declared is not Any:
            return declared
    return type("Params", (), {})


def declarations_of(cls: type, problems: Problems | None = None) -> dict[str, Parameter]:
    found: dict[str, Parameter] = {}
    for base in reversed(cls.__mro__[:-1]):
        hints = annotations_of(base)
        for name, value in vars(base).items():
            if isinstance(value, int | float | str | tuple | list) and not name.startswith("_"):
                value = replace(found[name], default=value) if name in found else Parameter(value)
            if isinstance(value, Parameter):
                with problems.at(base, name) if problems else contextlib.suppress(RulesError):
                    found[name] = value.declared(name, hints.get(name))
    return found


def cleaned(
    declarations: Mapping[str, Parameter], values: Mapping[str, Any], changes: Mapping[str, Any]
) -> dict[str, Any]:
    for name in changes:
        if name not in declarations:
            raise WorkbenchError(
                _("There is no parameter {name!r}. {advice}", name=name, advice=suggest(name, declarations, most=40))
            )
    return {**values, **{name: declarations[name].clean(value) for name, value in changes.items()}}


def make_params(cls: type, declarations: Mapping[str, Parameter], values: Mapping[str, Any]) -> Any:
    """Runs the class's own `check`, which refuses values that cannot work together."""
    params: Any = object.__new__(_read_only(cls))
    vars(params).update({name: declarations[name].for_rules(value) for name, value in values.items()})
    try:
        problem = params.check() if hasattr(params, "check") else None
    except ValueError as error:
        raise WorkbenchError(str(error)) from None
    except WorkbenchError:
        raise
    except Exception as error:
        raise RulesError(f"Params.check failed with {type(error).__name__}: {error}") from error
    if problem is not None:
        raise RulesError("Params.check must return nothing. To refuse values, `raise WorkbenchError(reason)`.")
    return params


@functools.lru_cache(maxsize=256)
def _read_only(cls: type) -> type:
    def refuse(self: Any, name: str, value: object) -> None:
        raise AttributeError(f"the parameter {name} cannot change during play. Copy it to a field in setup")

    def missing(self: Any, name: str) -> None:
        raise AttributeError(f"there is no parameter {name!r}. {suggest(name, vars(self))}")

    return type(cls.__name__, (cls,), {"__setattr__": refuse, "__getattr__": missing})
