"""The patterns of `match`."""

from __future__ import annotations

import ast
import collections
import functools
from collections.abc import Sequence

from workbench.engine.compiler.attributes import attribute
from workbench.engine.compiler.classes import is_instance, python_class
from workbench.engine.compiler.comparisons import equal, identical, truth
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import Arm, arm, merge, only
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.expressions import evaluate
from workbench.engine.compiler.ir import Block
from workbench.engine.compiler.sequences import length, subscript
from workbench.engine.compiler.values import Unsupported, Value, integer, tuple_of

Captures = dict[str, Value]


def matched(code: Emitter, pattern: ast.pattern, subject: Value, otherwise: Block) -> Captures:
    """Carries on where the pattern matches. Names are not bound here, since a later part may yet fail."""
    match pattern:
        case ast.MatchValue(value=value):
            code.require(truth(code, equal(code, subject, evaluate(code, value))), otherwise)
            return {}
        case ast.MatchSingleton(value=single):
            code.require(identical(code, subject, constant(code, single)), otherwise)
            return {}
        case ast.MatchAs(pattern=inner, name=name):
            return (matched(code, inner, subject, otherwise) if inner else {}) | ({name: subject} if name else {})
        case ast.MatchOr(patterns=alternatives):
            return _any_matched(code, alternatives, subject, otherwise)
        case ast.MatchClass(cls=name_node, patterns=listed, kwd_attrs=names, kwd_patterns=named):
            cls = evaluate(code, name_node).thing
            fields = getattr(cls, "__match_args__", ())
            if not isinstance(cls, type) or len(listed) > len(fields):
                raise Unsupported(f"this pattern is not compiled. Write `{ast.unparse(name_node)}() as name`")
            found = _narrowed(code, subject, (cls,), otherwise)
            parts = [attribute(code, found, field) for field in (*fields[: len(listed)], *names)]
            return _all_matched(code, [*listed, *named], parts, otherwise)
        case ast.MatchSequence(patterns=listed) if not any(isinstance(item, ast.MatchStar) for item in listed):
            found = _narrowed(code, subject, (tuple, list, range, collections.deque), otherwise)
            code.require(code.compare("eq", length(code, found), len(listed)), otherwise)
            parts = [subscript(code, found, integer(index)) for index in range(len(listed))]
            return _all_matched(code, listed, parts, otherwise)
    raise Unsupported("this pattern is not compiled. Use if and elif")


def _narrowed(code: Emitter, subject: Value, classes: tuple[type, ...], otherwise: Block) -> Value:
    code.require(is_instance(code, subject, classes), otherwise)
    return only(code, subject, lambda kind: issubclass(python_class(kind), classes), classes[0].__name__)


def _all_matched(code: Emitter, patterns: Sequence[ast.pattern], parts: Sequence[Value], otherwise: Block) -> Captures:
    found = [matched(code, pattern, part, otherwise) for pattern, part in zip(patterns, parts, strict=True)]
    return {name: value for captures in found for name, value in captures.items()}


def _any_matched(code: Emitter, patterns: Sequence[ast.pattern], subject: Value, otherwise: Block) -> Captures:
    arms: list[Arm] = []
    names: list[str] = []

    def alternative(pattern: ast.pattern, following: Block) -> None:
        captures = matched(code, pattern, subject, following)
        names[:] = sorted(captures)
        arms.append(arm(code, tuple_of(captures[name] for name in names)))

    for pattern in patterns:
        following = code.ir.block()
        code.attempt(functools.partial(alternative, pattern, following))
        if not code.ir.enter(following):
            break
    code.ir.jump(otherwise)
    if (merged := merge(code, arms)).is_split:
        raise Unsupported("these alternatives are not compiled together. Write a case for each")
    return dict(zip(names, merged.parts(), strict=True))
