"""Expressions."""

from __future__ import annotations

import ast
import typing
from collections import Counter
from collections.abc import Callable, Sequence

from workbench.engine.compiler.attributes import Attributes
from workbench.engine.compiler.ir import Block, Word
from workbench.engine.compiler.values import (
    NOTHING,
    RANGE,
    Closure,
    Consumer,
    Lazy,
    Unsupported,
    Value,
    boolean,
    static,
    tuple_of,
)
from workbench.engine.compiler.variables import Scope
from workbench.engine.kinds import TupleKind
from workbench.rules.base import Rules

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_SHORT_LOOP = 1000
_ADVICE: dict[type[ast.AST], str] = {
    ast.JoinedStr: "an f-string is not compiled. Use a fixed text, or put the values in an Event's fields",
    ast.Starred: "* is compiled only for tuples of a fixed length. Pass the list itself",
    ast.Slice: "a slice can be read, but not assigned. Build a new list",
}


class Expressions(Attributes):
    def evaluate(self, node: ast.expr) -> Value:
        outer, self.node = self.node, node
        try:
            return self._evaluate(node)
        finally:
            self.node = outer

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=value):
                return self.constant(value)
            case ast.Name(id=name):
                return self.variable(name)
            case ast.Attribute(value=owner, attr=name):
                return self.attribute(self.evaluate(owner), name)
            case ast.Subscript(value=items, slice=ast.Slice(lower=lower, upper=upper, step=step)):
                whole = self.evaluate(items)
                return self.sliced(whole, [self.evaluate(end) if end else NOTHING for end in (lower, upper, step)])
            case ast.Subscript(value=items, slice=key):
                return self.subscript(self.evaluate(items), self.evaluate(key))
            case ast.BinOp(left=left, op=op, right=right):
                return self.binary(op, self.evaluate(left), self.evaluate(right))
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return boolean(self.negated(self.test(operand)))
            case ast.UnaryOp(op=unary, operand=operand):
                return self.unary(unary, self.evaluate(operand))
            case ast.BoolOp(op=logic, values=operands):
                return self._logic(isinstance(logic, ast.And), operands)
            case ast.Compare(left=left, ops=ops, comparators=others):
                return self._chain(self.evaluate(left), list(zip(ops, others, strict=True)))
            case ast.IfExp(test=test, body=yes, orelse=no):
                return self._if_else(test, lambda: self.evaluate(yes), lambda: self.evaluate(no))
            case ast.NamedExpr(target=ast.Name(id=name), value=source):
                self.set_variable(name, result := self.evaluate(source))
                return result
            case ast.Call():
                return self._call(node, awaited=False)
            case ast.Await(value=ast.Call() as call):
                return self._call(call, awaited=True)
            case ast.Lambda():
                return self.closure(node)
            case ast.Yield(value=given):
                self._yield(self.evaluate(given) if given else NOTHING)
                return NOTHING
            case ast.YieldFrom(value=items):
                self.iterate(self.evaluate(items), self.here(self._yield))
                return NOTHING
        return self._collection(node)

    def _collection(self, node: ast.expr) -> Value:
        match node:
            case ast.Tuple(elts=items) | ast.List(elts=items) if any(isinstance(item, ast.Starred) for item in items):
                made = self.new_list()
                for item in items:
                    if isinstance(item, ast.Starred):
                        self.helper("list_extend", made, self.evaluate(item.value))
                    else:
                        self.append(made, self.evaluate(item))
                return self.flavoured(made, "tuple" if isinstance(node, ast.Tuple) else "list")
            case ast.Tuple(elts=items):
                return tuple_of(map(self.evaluate, items))
            case ast.List(elts=items):
                return self.new_list([self.evaluate(item) for item in items])
            case ast.Set(elts=items):
                return self.helper("set_of", tuple_of(map(self.evaluate, items)))
            case ast.Dict(keys=keys, values=values) if all(keys):
                made = self.new_list(flavour="dict")
                for key, value in zip(filter(None, keys), values, strict=True):
                    self.set_subscript(self.refreshed(made), self.evaluate(key), self.evaluate(value))
                return self.refreshed(made)
            case ast.GeneratorExp():
                return self._generator(node)
            case ast.ListComp():
                made = self.new_list()
                self.iterate(self._generator(node), lambda item: self.append(made, item))
                return self.refreshed(made)
            case ast.SetComp() | ast.DictComp():
                return self.helper("set_of" if isinstance(node, ast.SetComp) else "dict_of", self._generator(node))
        raise Unsupported(_ADVICE.get(type(node), f"`{ast.unparse(node)[:40]}` is not compiled"))

    def test(self, node: ast.expr) -> Word:
        """The truth of an expression whose value is not needed."""
        if not isinstance(node, ast.BoolOp):
            return self.truth(self.evaluate(node))
        return self._if_else(node, lambda: boolean(1), lambda: boolean(0)).word

    def branch_on(self, node: ast.expr, yes: Block, no: Block) -> None:
        match node:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                self.branch_on(operand, no, yes)
            case ast.BoolOp(op=logic, values=[*operands, last]):
                for operand in operands:
                    undecided = self.ir.block()
                    self.branch_on(operand, *((undecided, no) if isinstance(logic, ast.And) else (yes, undecided)))
                    if not self.ir.enter(undecided):
                        return
                self.branch_on(last, yes, no)
            case _:
                self.attempt(lambda: self.ir.branch(self.truth(self.evaluate(node)), yes, no))

    def _if_else(self, test: ast.expr, yes: Callable[[], Value], no: Callable[[], Value]) -> Value:
        blocks = self.ir.block(), self.ir.block()
        self.branch_on(test, *blocks)
        return self.either(zip(blocks, (yes, no), strict=True))

    def _logic(self, needs_all: bool, operands: Sequence[ast.expr]) -> Value:
        first = self.evaluate(operands[0])
        if len(operands) == 1:
            return first
        goes_on = self.truth(first) if needs_all else self.negated(self.truth(first))
        return self.conditional(goes_on, lambda: self._logic(needs_all, operands[1:]), lambda: first)

    def _chain(self, left: Value, links: Sequence[tuple[ast.cmpop, ast.expr]]) -> Value:
        op, node = links[0]
        if isinstance(op, ast.In | ast.NotIn) and isinstance(node, ast.List | ast.Set) and len(links) == 1:
            node = node if any(isinstance(item, ast.Starred) for item in node.elts) else ast.Tuple(node.elts)
        right = self.evaluate(node)
        holds = self.comparison(op, left, right)
        if len(links) == 1:
            return boolean(holds)
        return self.conditional(holds, lambda: self._chain(right, links[1:]), lambda: boolean(0))

    def _call(self, node: ast.Call, awaited: bool) -> Value:
        self.node = node
        callee = self.evaluate(node.func)
        if callee.thing is typing.cast:
            return self.evaluate(node.args[1])
        arguments: list[Value] = []
        for argument in node.args:
            value = self.evaluate(argument.value if isinstance(argument, ast.Starred) else argument)
            if not isinstance(argument, ast.Starred):
                arguments.append(value)
            elif isinstance(value.kind, TupleKind):
                arguments += value.parts()
            elif getattr(callee.thing, "function", None) in (Rules.choose, Rules.end):  # these take groups as well
                arguments.append(self.helper("listed", value))
            else:
                raise Unsupported(_ADVICE[ast.Starred])
        if not all(keyword.arg for keyword in node.keywords):
            raise Unsupported("** is not compiled. Name each argument")
        named = {str(keyword.arg): self.evaluate(keyword.value) for keyword in node.keywords}
        return self.call(callee, arguments, named, awaited)

    def closure(self, node: ast.Lambda | ast.FunctionDef | ast.AsyncFunctionDef) -> Value:
        names = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
        given = [*zip(reversed(names), reversed(node.args.defaults), strict=False)]
        given += [
            (name.arg, value) for name, value in zip(node.args.kwonlyargs, node.args.kw_defaults, strict=True) if value
        ]
        return static(Closure(node, self.scope, {name: self.evaluate(default) for name, default in given}))

    def _yield(self, value: Value) -> None:
        assert self.scope.on_yield is not None
        self.scope.on_yield(value)

    def _generator(self, node: Comprehension) -> Value:
        first, outer, place = self.evaluate(node.generators[0].iter), self.scope, self.program.place
        targets = (name for loop in node.generators for name in ast.walk(loop.target))
        names = Counter(name.id for name in targets if isinstance(name, ast.Name))
        element = ast.Tuple([node.key, node.value]) if isinstance(node, ast.DictComp) else node.elt

        def nest(depth: int, consume: Consumer) -> None:
            if depth == len(node.generators):
                consume(self.evaluate(element))
                return
            loop = node.generators[depth]

            def lap(item: Value) -> None:
                self._bind_target(loop.target, item)
                kept, skipped = self.ir.block(), self.ir.block()
                self.branch_on(ast.BoolOp(ast.And(), loop.ifs) if loop.ifs else ast.Constant(True), kept, skipped)
                if self.ir.enter(kept):
                    self.attempt(lambda: nest(depth + 1, consume))
                    self.ir.jump(skipped)
                self.ir.enter(skipped)

            self.fuelled_loop(self.evaluate(loop.iter) if depth else first, lap)

        def run(consume: Consumer) -> None:
            resume = self.here(consume)
            with self.inside(scope := Scope(outer.function, (*outer.path, node), names, outer)):
                self.program.place = place
                self.open_scope(scope)
                nest(0, resume)

        return static(Lazy(run, self.loop_depth))

    def _bind_target(self, target: ast.expr, item: Value) -> None:
        if isinstance(target, ast.Name):
            self.bind(target.id, item)
        elif isinstance(target, ast.Tuple | ast.List):
            for inner, part in zip(target.elts, self.unpacked(item, len(target.elts)).parts(), strict=True):
                self._bind_target(inner, part)
        else:
            self.assign(target, item)

    def fuelled_loop(self, items: Value, lap: Consumer) -> None:
        """A short loop of a known length pays at the start, and the kit's own loops over components are free."""
        rounds = len(items.kind.parts) if isinstance(items.kind, TupleKind) else None
        if items.kind == RANGE and items.is_constant:
            rounds = len(range(*map(int, items.words))[:_SHORT_LOOP])
        prepaid = rounds is not None and rounds < _SHORT_LOOP
        if rounds and prepaid and not self.scope.is_kit:
            self.spend_fuel(rounds)
        free = prepaid or (self.scope.is_kit and items.kind != RANGE and not isinstance(items.thing, Lazy))

        def paid_lap(item: Value) -> None:
            if not free:
                self.spend_fuel()
            lap(item)

        self.iterate(items, self.here(paid_lap))
