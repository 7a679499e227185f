"""`functools.cache` in compiled rules: each such function gets a table of its latest answers.

A function that is given only plain values cannot reach the state, so an answer holds for every machine of one game.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from workbench.engine.compiler.comparisons import check_hashable, hashed
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.functions import invoke
from workbench.engine.compiler.ir import Word
from workbench.engine.compiler.program import Instance
from workbench.engine.compiler.values import (
    NEVER,
    Cached,
    RefKind,
    Unsupported,
    Value,
    holds_lists,
    is_number,
    kinds_in,
    lists_in,
    members_of,
    tuple_of,
    with_sites,
)
from workbench.engine.kinds import BOOL, FLOAT, TableKind


def check_arguments(code: Emitter, function: Any, arguments: Sequence[Value]) -> None:
    """Plain Python would go on giving its first answer for a component, and gives 1.0 its answer for 1."""
    check_hashable(given := tuple_of(arguments))
    if any(isinstance(kind, RefKind) for kind in kinds_in(given.kind)):
        raise Unsupported(
            f"{function.__name__} is cached, but is given a part of the game, which changes. "
            "Pass it numbers, records or tuples, or take the decorator off"
        )
    for kind in kinds_in(code.program.widen((function, len(arguments)), given.kind)):
        if sum(map(is_number, members := members_of(kind))) > 1 and (FLOAT in members or BOOL in members):
            raise Unsupported(f"{function.__name__} is cached, but is given {kind}. Pass int(...) or float(...) always")


def shared_result(code: Emitter, function: Any, result: Value) -> Value:
    """Plain Python hands every caller the same list, where ours is made afresh. That is the same while none changes."""
    if code.program.is_marked(("changed", site := Cached(function))):
        raise Unsupported(f"{function.__name__} is cached, but a list that it gives is changed. Change a copy of it")
    sites = (kind.sites if kind.flavour == "tuple" else kind.sites | {site} for kind in lists_in(result.kind))
    return Value(with_sites(result.kind, sites), result.words)


def recall(code: Emitter, instance: Instance, arguments: Sequence[Value]) -> Value:
    """Calls the function, unless its table has the answer."""
    given, result = tuple_of(arguments), code.program.kind((instance, "result"))
    if result == NEVER or holds_lists(given.kind) or holds_lists(result):
        return invoke(code, instance, arguments)
    words = [word for argument in arguments for word in _without_addresses(code, argument)]
    return code.remembered(instance, given, words, result, lambda: invoke(code, instance, arguments))


def _without_addresses(code: Emitter, value: Value) -> Sequence[Word]:
    """They differ in each process. So would the answers that are pushed out, the fuel burnt, and a seed's lesson."""
    has_table = any(isinstance(kind, TableKind) for kind in kinds_in(value.kind))
    return hashed(code, value).words if has_table else value.words
