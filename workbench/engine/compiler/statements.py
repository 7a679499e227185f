"""Statements, assignment and `match`. This last layer completes the translator."""

from __future__ import annotations

import ast
import functools
from collections.abc import Callable, Sequence

from workbench.engine.compiler.builtins import python_class
from workbench.engine.compiler.calls import Calls
from workbench.engine.compiler.ir import Block, Word
from workbench.engine.compiler.values import NOTHING, Unsupported, Value, flavour_of, integer, members_of

_ADVICE: dict[type[ast.AST], str] = {
    ast.Try: "`try` is not compiled. Test first with `if`",
    ast.With: "`with` is not compiled",
    ast.Import: "move this import to the top of the file or cell",
    ast.ImportFrom: "move this import to the top of the file or cell",
    ast.ClassDef: "define this class outside the rules' methods",
}


class Translator(Calls):
    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if self.ir.current is None:
                return
            if not (self.scope.is_kit or self.program.blueprint.reach.is_library(self.scope.function.__module__)):
                self.program.place = self.scope.function.__code__.co_filename, statement.lineno
            self.node = statement
            self.attempt(functools.partial(self._execute, statement))

    def _execute(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Nonlocal() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value=expression):
                self.evaluate(expression)
            case ast.Assign(targets=targets, value=expression):
                value = self.evaluate(expression)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(target=target, value=ast.expr() as expression):
                self.assign(target, self.evaluate(expression))
            case ast.AugAssign():
                self._update(node)
            case ast.Return(value=result):
                assert self.scope.on_return is not None
                self.scope.on_return(self.evaluate(result) if result else NOTHING)
            case ast.If():
                self._if(node)
            case ast.While():
                self._while(node)
            case ast.For():
                self._for(node)
            case ast.Continue() | ast.Break():
                self.ir.jump(self.scope.loops[-1][isinstance(node, ast.Break)])
            case ast.Match():
                self._match(node)
            case ast.Raise():
                self.fail("the rules raise an error")
            case ast.Assert(test=test):
                self.fail_if(self.negated(self.test(test)), "an assertion fails")
            case ast.FunctionDef(decorator_list=[]) | ast.AsyncFunctionDef(decorator_list=[]):
                self.set_variable(node.name, self.closure(node))
            case ast.Delete(targets=[ast.Subscript(value=items, slice=index)]):
                owner = self.evaluate(items)
                if flavour_of(owner.kind) != "list":
                    raise Unsupported("`del` is compiled only for an item of a local list")
                self.helper("list_pop", owner, self.evaluate(index))
            case _:
                raise Unsupported(_ADVICE.get(type(node), "this statement is not compiled"))

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, value)
        else:
            self._place(target)[1](value)

    def _unpack(self, targets: Sequence[ast.expr], value: Value) -> None:
        star = next((index for index, target in enumerate(targets) if isinstance(target, ast.Starred)), None)
        if star is None:
            parts = self.unpacked(value, len(targets)).parts()
        else:
            rest = self.helper("listed", value)
            tail = [self.helper("list_pop", rest) for _ in targets[star + 1 :]]
            parts = [*(self.helper("list_pop", rest, integer(0)) for _ in range(star)), rest, *reversed(tail)]
        for target, part in zip(targets, parts, strict=True):
            self.assign(target.value if isinstance(target, ast.Starred) else target, part)

    def _place(self, target: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], object]]:
        """How to read and write a target, whose parts are evaluated once."""
        partial = functools.partial
        match target:
            case ast.Name(id=name):
                return partial(self.variable, name), partial(self.set_variable, name)
            case ast.Attribute(value=node, attr=name):
                owner = self.evaluate(node)
                return partial(self.attribute, owner, name), partial(self.set_attribute, owner, name)
            case ast.Subscript(value=node, slice=index):
                owner, key = self.evaluate(node), self.evaluate(index)
                return partial(self.subscript, owner, key), partial(self.set_subscript, owner, key)
        raise Unsupported("this assignment is not compiled")

    def _update(self, node: ast.AugAssign) -> None:
        read, write = self._place(node.target)
        old, change = read(), self.evaluate(node.value)
        flavours = {flavour_of(kind) for kind in members_of(old.kind)}
        if "list" in flavours and isinstance(node.op, ast.Add):
            self.helper("list_extend", old, change)
        elif "set" in flavours and isinstance(node.op, ast.BitOr):
            self.helper("set_update", old, change)
        elif flavours & {"list", "set", "dict"}:
            raise Unsupported("changing a list or set in place with this operator is not compiled. Write x = x - y")
        else:
            write(self.binary(node.op, old, change))

    def _run_then(self, block: Block, statements: Sequence[ast.stmt], after: Block) -> None:
        if self.ir.enter(block):
            self.run(statements)
            self.ir.jump(after)

    def _if(self, node: ast.If) -> None:
        yes, no, after = self.ir.block(), self.ir.block(), self.ir.block()
        self.branch_on(node.test, yes, no)
        self._run_then(yes, node.body, after)
        self._run_then(no, node.orelse, after)
        self.ir.enter(after)

    def _lap(self, body: Sequence[ast.stmt], after: Block) -> None:
        following = self.ir.block()
        self.scope.loops.append((following, after))
        self.run(body)
        self.scope.loops.pop()
        self.ir.jump(following)
        self.ir.enter(following)

    def _while(self, node: ast.While) -> None:
        head, inside, ended, after = (self.ir.block() for _ in range(4))

        def lap() -> None:
            if not self.scope.is_kit:
                self.spend_fuel()
            self._lap(node.body, after)
            self.loop_back(head)

        self.ir.jump(head)
        self.ir.enter(head)
        self.loop_depth += 1
        self.branch_on(node.test, inside, ended)
        self.loop_depth -= 1
        self.looping(inside, lap)
        self._run_then(ended, node.orelse, after)
        self.ir.enter(after)

    def _for(self, node: ast.For) -> None:
        after = self.ir.block()

        def lap(item: Value) -> None:
            self.assign(node.target, item)
            self._lap(node.body, after)

        self.attempt(lambda: self.fuelled_loop(self.evaluate(node.iter), lap))
        self.run(node.orelse)
        self.ir.jump(after)
        self.ir.enter(after)

    def _match(self, node: ast.Match) -> None:
        subject, after = self.evaluate(node.subject), self.ir.block()

        def attempt_case(case: ast.match_case, otherwise: Block) -> None:
            self._pattern(case.pattern, subject, otherwise)
            if case.guard:
                self._require(self.test(case.guard), otherwise)
            self.run(case.body)
            self.ir.jump(after)

        for case in node.cases:
            otherwise = self.ir.block()
            self.attempt(functools.partial(attempt_case, case, otherwise))
            if not self.ir.enter(otherwise):
                break
        self.ir.jump(after)
        self.ir.enter(after)

    def _require(self, condition: Word, otherwise: Block) -> None:
        holds = self.ir.block()
        self.ir.branch(condition, holds, otherwise)
        self.continue_at(holds)

    def _narrowed(self, subject: Value, classes: tuple[type, ...], otherwise: Block) -> Value:
        self._require(self.is_instance(subject, classes), otherwise)
        return self.only(subject, lambda kind: issubclass(python_class(kind), classes), classes[0].__name__)

    def _pattern(self, pattern: ast.pattern, subject: Value, otherwise: Block) -> None:
        """Carries on where the pattern matches."""
        match pattern:
            case ast.MatchValue(value=value):
                self._require(self.equal(subject, self.evaluate(value)), otherwise)
            case ast.MatchSingleton(value=single):
                self._require(self.comparison(ast.Is(), subject, self.constant(single)), otherwise)
            case ast.MatchAs(pattern=inner, name=name):
                if inner:
                    self._pattern(inner, subject, otherwise)
                if name:
                    self.set_variable(name, subject)
            case ast.MatchOr(patterns=alternatives):
                self._alternatives(alternatives, subject, otherwise)
            case ast.MatchClass(cls=name_node, patterns=listed, kwd_attrs=names, kwd_patterns=named):
                cls = self.evaluate(name_node).thing
                found = self._narrowed(subject, (cls,), otherwise)
                fields = getattr(cls, "__match_args__", ())
                if len(listed) > len(fields):
                    raise Unsupported(f"{cls.__name__} has only {len(fields)} fields to match")
                for field, inner in zip([*fields[: len(listed)], *names], [*listed, *named], strict=True):
                    self._pattern(inner, self.attribute(found, field), otherwise)
            case ast.MatchSequence(patterns=listed) if not any(isinstance(item, ast.MatchStar) for item in listed):
                found = self._narrowed(subject, (tuple, list), otherwise)
                self._require(self.compare("eq", self.length(found), len(listed)), otherwise)
                for index, inner in enumerate(listed):
                    self._pattern(inner, self.subscript(found, integer(index)), otherwise)
            case _:
                raise Unsupported("this pattern is not compiled. Use if and elif")

    def _alternatives(self, patterns: Sequence[ast.pattern], subject: Value, otherwise: Block) -> None:
        matched = self.ir.block()
        for pattern in patterns:
            following = self.ir.block()
            self.attempt(functools.partial(self._pattern, pattern, subject, following))
            self.ir.jump(matched)
            if not self.ir.enter(following):
                break
        self.ir.jump(otherwise)
        self.continue_at(matched)
