"""Expressions, and the targets that they are assigned to."""

from __future__ import annotations

import ast
import itertools
import types
import typing
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from workbench.engine.compiler import heap, operators, sequences, set_loops, texts, variables
from workbench.engine.compiler.attributes import attribute, set_attribute
from workbench.engine.compiler.classes import class_of, vet
from workbench.engine.compiler.comparisons import check_hashable, truth
from workbench.engine.compiler.constants import constant
from workbench.engine.compiler.conversions import conditional, either
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.ir import Block, Word
from workbench.engine.compiler.prelude import functions, iterators, lists, tables
from workbench.engine.compiler.scopes import Scope, variable_of
from workbench.engine.compiler.values import (
    NOTHING,
    Bound,
    Closure,
    Consumer,
    Lazy,
    Lookup,
    RefKind,
    Unsupported,
    Value,
    boolean,
    integer,
    static,
    tuple_of,
)
from workbench.engine.kinds import TupleKind
from workbench.rules import replacing
from workbench.rules.base import Rules
from workbench.rules.records import Record, field_names

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_OF_ROWS = {zip: functions.zip_of, itertools.chain: iterators.chain_of, itertools.product: iterators.product_of}
_ADVICE: dict[type[ast.AST], str] = {
    ast.Starred: "* is compiled only for tuples of a fixed length. Pass the list itself",
    ast.Slice: "this use of a slice is not compiled. Write it as `items[1:] = items[1:] + more`",
    ast.YieldFrom: "the result of `yield from` is not compiled. Yield it as an item",
}


def evaluate(code: Emitter, node: ast.expr) -> Value:
    outer, code.node = code.node, node
    try:
        value = _evaluate(code, node)
        if value.kind not in code.program.vetted:
            vet(value.kind)
            code.program.vetted.add(value.kind)
        return value
    finally:
        code.node = outer


def _evaluate(code: Emitter, node: ast.expr) -> Value:
    match node:
        case ast.Constant(value=value):
            return constant(code, value)
        case ast.Name():
            return variables.read(code, variable_of(node))
        case ast.Attribute(value=owner, attr=name):
            return attribute(code, evaluate(code, owner), name)
        case ast.Subscript(value=items, slice=ast.Slice(lower=lower, upper=upper, step=step)):
            row, *bounds = (evaluate(code, part) if part else NOTHING for part in (items, lower, upper, step))
            return sequences.sliced(code, row, bounds)
        case ast.Subscript(value=items, slice=key):
            return sequences.subscript(code, evaluate(code, items), evaluate(code, key))
        case ast.BinOp(left=left, op=op, right=right):
            return operators.binary(code, operators.NAMES[type(op)], evaluate(code, left), evaluate(code, right))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return boolean(code.negated(test(code, operand)))
        case ast.UnaryOp(op=unary, operand=operand):
            return operators.unary(code, evaluate(code, operand), operators.NAMES[type(unary)])
        case ast.BoolOp(op=logic, values=operands):
            return _logic(code, isinstance(logic, ast.And), operands)
        case ast.Compare(left=left, ops=ops, comparators=others):
            return _chain(code, evaluate(code, left), list(zip(ops, others, strict=True)))
        case ast.IfExp(test=condition, body=yes, orelse=no):
            return _if_else(code, condition, partial(evaluate, code, yes), partial(evaluate, code, no))
        case ast.NamedExpr(target=ast.Name(id=name), value=source):
            variables.write(code, name, result := evaluate(code, source))
            return result
        case ast.Call():
            return _call(code, node, awaited=False)
        case ast.Await(value=ast.Call() as call):
            return _call(code, call, awaited=True)
        case ast.JoinedStr(values=pieces):
            return texts.formatted(code, [_piece_of_text(code, piece) for piece in pieces])
        case ast.Lambda():
            return closure(code, node)
        case ast.Yield(value=given):
            assert code.scope.on_yield is not None
            code.scope.on_yield(evaluate(code, given) if given else NOTHING)
            return NOTHING
    return _collection(code, node)


def _piece_of_text(code: Emitter, node: ast.expr) -> tuple[Value, int, Value]:
    if not isinstance(node, ast.FormattedValue):
        return evaluate(code, node), -1, constant(code, "")
    value, form = evaluate(code, node.value), evaluate(code, node.format_spec or ast.Constant(""))
    return texts.piece_of(code, value, node.conversion, form)


def _collection(code: Emitter, node: ast.expr) -> Value:
    match node:
        case ast.Tuple(elts=items) | ast.List(elts=items) if any(isinstance(item, ast.Starred) for item in items):
            made = sequences.new_list(code)
            for item in items:
                if isinstance(item, ast.Starred):
                    code.call(lists.List.extend, made, evaluate(code, item.value))
                else:
                    sequences.append(code, made, evaluate(code, item))
            return heap.flavoured(code, heap.refreshed(code, made, True), type(node).__name__.lower())
        case ast.Tuple(elts=items):
            return tuple_of(evaluate(code, item) for item in items)
        case ast.List(elts=items):
            row = [evaluate(code, item) for item in items]  # a list of functions can only be read, as a tuple is
            return tuple_of(row) if row and all(map(_is_function, row)) else sequences.new_list(code, row)
        case ast.Set(elts=items) if any(isinstance(item, ast.Starred) for item in items):
            made = sequences.new_list(code, flavour="set")
            for item in items:
                method, part = (
                    (tables.Set.update, item.value) if isinstance(item, ast.Starred) else (tables.Set.add, item)
                )
                code.call(method, made, evaluate(code, part))
            set_loops.lose_order(code, made)
            return heap.refreshed(code, made, True)
        case ast.Set(elts=items):
            made = code.call(tables.set_, tuple_of(evaluate(code, item) for item in items))
            if not any(isinstance(part, ast.Name) for part in ast.walk(node)):  # Python copies it from a constant
                set_loops.lose_order(code, made)
            return made
        case ast.Dict():
            return _dict(code, node)
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp():
            return _comprehension(code, node, set if isinstance(node, ast.SetComp) else None)
    raise Unsupported(_ADVICE.get(type(node), f"`{ast.unparse(node)[:40]}` is not compiled"))


def _is_function(value: Value) -> bool:
    return isinstance(value.thing, Bound | Closure | types.FunctionType)


def _dict(code: Emitter, node: ast.Dict) -> Value:
    made, functions_by_key = sequences.new_list(code, flavour="dict"), {}
    for key_node, value_node in zip(node.keys, node.values, strict=True):
        if not key_node:
            code.call(tables.spread_into, made, evaluate(code, value_node))
            continue
        key, value = evaluate(code, key_node), evaluate(code, value_node)
        if _is_function(value) and key.is_constant:
            functions_by_key[key] = value
        else:
            sequences.set_subscript(code, made, key, value)
    if not functions_by_key:
        return heap.refreshed(code, made, True)
    if len(functions_by_key) < len(node.keys) or len({key.kind for key in functions_by_key}) > 1:
        raise Unsupported("a dict of functions must hold nothing else, and have keys of one type. Choose with `if`")
    return static(Lookup(tuple_of(functions_by_key), tuple_of(functions_by_key.values())))


def _comprehension(code: Emitter, node: Comprehension, consumer: object) -> Value:
    """`consumer` is the function that it is made for, if that takes items in any order."""
    first, *others = node.generators
    outer, code.node = code.node, node
    source = evaluate(code, first.iter)
    if consumer and set_loops.goes_in_any_order(code, node, source):
        with set_loops.any_order(code):
            made = _listed(code, _generator(code, node, heap.flavoured(code, source, "list")))
        made = set_loops.as_unordered(code, made, consumer)
    elif isinstance(node, ast.GeneratorExp):
        if any(isinstance(inner, ast.Await) for part in (node.elt, *first.ifs, *others) for inner in ast.walk(part)):
            raise Unsupported("a generator expression cannot await. Write it in square brackets")
        made = _generator(code, node, source)
    else:
        made = _generator(code, node, source)
        made = _listed(code, made) if isinstance(node, ast.ListComp) else made
    if isinstance(node, ast.SetComp | ast.DictComp):
        made = code.call(tables.set_ if isinstance(node, ast.SetComp) else tables.dict_, made)
    code.node = outer
    return made


def _listed(code: Emitter, items: Value) -> Value:
    made = sequences.new_list(code)
    sequences.iterate(code, items, partial(sequences.append, code, made))
    return heap.refreshed(code, made, True)


def test(code: Emitter, node: ast.expr) -> Word:
    """The truth of an expression whose value is not needed."""
    if not isinstance(node, ast.BoolOp):
        return truth(code, evaluate(code, node))
    return _if_else(code, node, lambda: boolean(1), lambda: boolean(0)).word


def branch_on(code: Emitter, node: ast.expr, yes: Block, no: Block) -> None:
    match node:
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            branch_on(code, operand, no, yes)
        case ast.BoolOp(op=logic, values=[*operands, last]):
            for operand in operands:
                undecided = code.ir.block()
                branch_on(code, operand, *((undecided, no) if isinstance(logic, ast.And) else (yes, undecided)))
                if not code.ir.enter(undecided):
                    return
            branch_on(code, last, yes, no)
        case _:
            code.attempt(lambda: code.ir.branch(truth(code, evaluate(code, node)), yes, no))


def _if_else(code: Emitter, condition: ast.expr, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
    blocks = code.ir.block(), code.ir.block()
    branch_on(code, condition, *blocks)
    return either(code, zip(blocks, (yes, no), strict=True))


def _logic(code: Emitter, needs_all: bool, operands: Sequence[ast.expr]) -> Value:
    first = evaluate(code, operands[0])
    if len(operands) == 1:
        return first
    goes_on = truth(code, first) if needs_all else code.negated(truth(code, first))
    return conditional(code, goes_on, lambda: _logic(code, needs_all, operands[1:]), lambda: first)


def _chain(code: Emitter, left: Value, links: Sequence[tuple[ast.cmpop, ast.expr]]) -> Value:
    (op, node), *rest = links
    is_display = isinstance(node, ast.List | ast.Set) and not any(isinstance(item, ast.Starred) for item in node.elts)
    if isinstance(op, ast.In | ast.NotIn) and is_display and not rest:  # it need not be built
        right = tuple_of(evaluate(code, item) for item in getattr(node, "elts", ()))
        if isinstance(node, ast.Set):
            check_hashable(tuple_of([left, right]))
    else:
        right = evaluate(code, node)
    holds = operators.comparison(code, op, left, right)
    return conditional(code, truth(code, holds), lambda: _chain(code, right, rest), lambda: holds) if rest else holds


def _call(code: Emitter, node: ast.Call, awaited: bool) -> Value:
    code.node = node
    callee = evaluate(code, node.func)
    if callee.thing is typing.cast:
        return evaluate(code, node.args[1])
    arguments: list[Value] = []
    for argument in node.args:
        if isinstance(argument, ast.GeneratorExp | ast.ListComp) and set_loops.takes_any_order(callee.thing, node):
            value = _comprehension(code, argument, callee.thing)
        else:
            value = evaluate(code, argument.value if isinstance(argument, ast.Starred) else argument)
        if not isinstance(argument, ast.Starred):
            arguments.append(value)
        elif isinstance(value.kind, TupleKind):
            arguments += value.parts()
        elif getattr(callee.thing, "function", None) in (Rules.choose, Rules.end):  # these take groups as well
            arguments.append(code.call(lists.listed, value))
        elif len(node.args) == 1 and not node.keywords and isinstance(callee.thing, type) and callee.thing in _OF_ROWS:
            callee, arguments = static(_OF_ROWS[callee.thing]), [value]
        elif (count := _fields_left(callee.thing, node)) is not None:
            arguments += sequences.unpacked(code, value, count).parts()
        else:
            raise Unsupported(_ADVICE[ast.Starred])
    if not all(keyword.arg for keyword in node.keywords):
        raise Unsupported("** is not compiled. Name each argument")
    named = {str(keyword.arg): evaluate(code, keyword.value) for keyword in node.keywords}
    return code.caller(code, callee, arguments, named, awaited)


def _fields_left(callee: object, node: ast.Call) -> int | None:
    """How many values the one starred argument must give, to make a record that has no defaults."""
    if not (isinstance(callee, type) and issubclass(callee, Record)) or callee.__init__.__defaults__:
        return None
    count = len(field_names(callee)) - (len(node.args) - 1) - len(node.keywords)
    return count if count >= 0 and sum(isinstance(each, ast.Starred) for each in node.args) == 1 else None


def closure(code: Emitter, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
    spec = node.args
    names = [*spec.posonlyargs, *spec.args]
    given = [*zip(names[len(names) - len(spec.defaults) :], spec.defaults, strict=True)]
    given += [(name, default) for name, default in zip(spec.kwonlyargs, spec.kw_defaults, strict=True) if default]
    return static(Closure(node, code.scope, {name.arg: evaluate(code, default) for name, default in given}))


def _generator(code: Emitter, node: Comprehension, source: Value) -> Value:
    first, outer, place = sequences.opened(code, source), code.scope, code.program.place
    targets = (name for loop in node.generators for name in ast.walk(loop.target))
    names = Counter(name.id for name in targets if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store))
    element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt
    if any(loop.is_async for loop in node.generators):
        raise Unsupported("`async for` is not compiled. Await a method that returns a list")

    def nest(depth: int, consume: Consumer) -> None:
        if depth == len(node.generators):
            consume(evaluate(code, element))
            return
        loop = node.generators[depth]

        def lap(item: Value) -> None:
            assign(code, loop.target, item, variables.bind)
            kept, skipped = code.ir.block(), code.ir.block()
            branch_on(code, ast.BoolOp(ast.And(), loop.ifs) if loop.ifs else ast.Constant(True), kept, skipped)
            if code.ir.enter(kept):
                code.attempt(lambda: nest(depth + 1, consume))
                code.ir.jump(skipped)
            code.ir.enter(skipped)

        sequences.fuelled_loop(code, evaluate(code, loop.iter) if depth else first, lap)

    def run(consume: Consumer) -> None:
        resume = code.here(consume)
        with code.inside(scope := Scope(outer.function, (*outer.path, node), names, outer)):
            code.program.place = place
            variables.open_scope(code, scope)
            nest(0, resume)

    return static(Lazy(run, code.loop_depth))


def assign(
    code: Emitter, target: ast.expr, value: Value, name_it: Callable[[Emitter, str, Value], None] = variables.write
) -> None:
    if isinstance(target, ast.Name):
        name_it(code, variable_of(target), value)
    elif isinstance(target, ast.Tuple | ast.List):
        pairs = list(zip(target.elts, _unpack(code, target.elts, value), strict=True))
        before = [_contents_to_swap(code, inner, part) for inner, part in pairs]
        for (inner, part), contents in zip(pairs, before, strict=True):
            if contents:
                _swap_in(code, inner, part, contents)
            else:
                assign(code, inner.value if isinstance(inner, ast.Starred) else inner, part, name_it)
    elif isinstance(target, ast.Subscript) and isinstance(target.slice, ast.Slice):
        set_slice(code, target.value, target.slice, value)
    else:
        place_of(code, target)[1](value)


def _contents_to_swap(code: Emitter, target: ast.expr, source: Value) -> Value | None:
    """What a component holds before `a, b = b, a` changes it."""
    is_component = isinstance(source.kind, RefKind) and replacing.can_be_replaced(source.kind.shape.cls)
    is_stored = isinstance(target, ast.Attribute | ast.Subscript)
    return code.call(replacing.taken, source, source) if is_component and is_stored else None


def _swap_in(code: Emitter, target: ast.expr, source: Value, contents: Value) -> None:
    if isinstance(target, ast.Subscript):
        owner, key = evaluate(code, target.value), evaluate(code, target.slice)
        if owner.flavour:  # a plain list of components
            sequences.set_subscript(code, owner, key, source)
            return
        place = sequences.subscript(code, owner, key)
    else:
        place = place_of(code, target)[0]()
    if class_of(place.kind) is not class_of(source.kind):
        raise Unsupported(f"a {source.kind} and a {place.kind} cannot be swapped. Write list(...) round each")
    code.call(replacing.replace, place, contents)


def set_slice(code: Emitter, items: ast.expr, span: ast.Slice, value: Value) -> None:
    row, start, stop = (evaluate(code, part) if part else NOTHING for part in (items, span.lower, span.upper))
    if span.step or row.flavour != "list":
        raise Unsupported("only a list's slice with no step can be changed. Assign the whole: `items = items[2:]`")
    code.call(lists.set_slice, row, start, stop, value)


def _unpack(code: Emitter, targets: Sequence[ast.expr], value: Value) -> list[Value]:
    star = next((index for index, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
    if star is None:
        return sequences.unpacked(code, value, len(targets)).parts()
    rest = code.call(lists.listed, value)
    tail = [code.call(lists.List.pop, rest) for _ in targets[star + 1 :]]
    return [*(code.call(lists.List.pop, rest, integer(0)) for _ in range(star)), rest, *reversed(tail)]


def place_of(code: Emitter, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], object]]:
    """How to read and write a target, whose parts are evaluated once."""
    match target:
        case ast.Name():
            name = variable_of(target)
            return partial(variables.read, code, name), partial(variables.write, code, name)
        case ast.Attribute(value=node, attr=name):
            owner = evaluate(code, node)
            return partial(attribute, code, owner, name), partial(set_attribute, code, owner, name)
        case ast.Subscript(value=node, slice=index):
            owner, key = evaluate(code, node), evaluate(code, index)
            return partial(sequences.subscript, code, owner, key), partial(sequences.set_subscript, code, owner, key)
    raise Unsupported("this assignment is not compiled")
