"""Statements."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Sequence

from workbench.engine.compiler import abi, operators, sequences, variables
from workbench.engine.compiler.emitter import Emitter
from workbench.engine.compiler.expressions import assign, branch_on, closure, evaluate, place_of, set_slice, test
from workbench.engine.compiler.ir import Block
from workbench.engine.compiler.patterns import matched
from workbench.engine.compiler.set_loops import check_order_is_free, in_any_order
from workbench.engine.compiler.values import NOTHING, Unsupported, Value, tuple_of

_ADVICE: dict[type[ast.AST], str] = {
    ast.Try: "`try` is not compiled. Test first with `if`",
    ast.With: "`with` is not compiled. Write out what it does before and after",
    ast.Import: "move this import to the top of the file or cell",
    ast.ImportFrom: "move this import to the top of the file or cell",
    ast.ClassDef: "define this class outside the rules' methods",
}
_LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def run(code: Emitter, statements: Sequence[ast.stmt]) -> None:
    function = code.scope.function
    is_authors = not (code.scope.is_kit or code.program.blueprint.reach.is_library(function.__module__))
    for statement in statements:
        if code.ir.current is None:
            return
        if is_authors:
            code.program.place = function.__code__.co_filename, statement.lineno
        code.node = statement
        if is_authors and code.program.surveys and not isinstance(statement, _LEAVING):
            _survey(code, statement)
        elif is_authors or function.__module__.startswith("workbench."):
            code.attempt(functools.partial(_execute, code, statement))
        else:
            _borrow(code, statement)


def _borrow(code: Emitter, statement: ast.stmt) -> None:
    """A library's statement. The author cannot rewrite it, so its problems are put down to the call."""
    problems, library = code.instance.problems, code.scope.function.__module__.partition(".")[0]
    known = len(problems)
    code.attempt(functools.partial(_execute, code, statement))
    advice = f"this use of `{library}` is not compiled. Write it out, or work it out beforehand, outside the class"
    problems[known:] = [(place, advice) for place, _ in problems[known:]]


def _survey(code: Emitter, statement: ast.stmt) -> None:
    """Steps over a statement that does not compile, or that waits for a value from such a one."""
    ir, known = code.ir, len(code.instance.problems)
    inside, past = ir.block(), ir.block()
    ir.branch(code.control(abi.DEPTH), inside, past)
    ir.enter(inside)
    code.attempt(functools.partial(_execute, code, statement))
    if ir.current is None and (len(code.instance.problems) > known or not isinstance(statement, ast.If | ast.Match)):
        ir.enter(past)


def _execute(code: Emitter, node: ast.stmt) -> None:
    scope = code.scope
    match node:
        case ast.Pass() | ast.Nonlocal() | ast.Expr(value=ast.Constant()) | ast.AnnAssign(value=None):
            pass
        case ast.Expr(value=ast.YieldFrom(value=items)) if scope.on_yield:
            sequences.iterate(code, evaluate(code, items), code.here(scope.on_yield))
        case ast.Expr(value=expression):
            evaluate(code, expression)
        case ast.Assign(targets=targets, value=expression):
            value = evaluate(code, expression)
            for target in targets:
                assign(code, target, value)
        case ast.AnnAssign(target=target, value=ast.expr() as expression):
            assign(code, target, evaluate(code, expression))
        case ast.AugAssign(target=target, op=op, value=change):
            read, write = place_of(code, target)
            before, amount = read(), evaluate(code, change)
            check_order_is_free(code, before, amount)
            write(operators.binary(code, operators.NAMES[type(op)], before, amount, in_place=True))
        case ast.Return(value=result) if scope.on_return:
            scope.on_return(evaluate(code, result) if result else NOTHING)
        case ast.If(test=condition, body=body, orelse=orelse):
            yes, no, after = code.ir.block(), code.ir.block(), code.ir.block()
            branch_on(code, condition, yes, no)
            _run_then(code, yes, body, after)
            _run_then(code, no, orelse, after)
            code.ir.enter(after)
        case ast.While():
            _while(code, node)
        case ast.For():
            _for(code, node)
        case ast.Continue() | ast.Break():
            code.ir.jump(scope.loops[-1][isinstance(node, ast.Break)])
        case ast.Match():
            _match(code, node)
        case ast.Raise():
            code.fail("the rules raise an error")
        case ast.Assert(test=condition, msg=ast.Constant(value=str(message))):
            code.fail_if(code.negated(test(code, condition)), message)
        case ast.Assert(test=condition):
            code.fail_if(code.negated(test(code, condition)), "an assertion fails")
        case ast.FunctionDef(decorator_list=[]) | ast.AsyncFunctionDef(decorator_list=[]):
            variables.write(code, node.name, closure(code, node))
        case ast.Delete(targets=[ast.Subscript(value=items, slice=ast.Slice() as span)]):
            set_slice(code, items, span, tuple_of([]))
        case ast.Delete(targets=[ast.Subscript(value=items, slice=index)]):
            sequences.delete_subscript(code, evaluate(code, items), evaluate(code, index))
        case _:
            raise Unsupported(_ADVICE.get(type(node), "this statement is not compiled"))


def _run_then(code: Emitter, block: Block, statements: Sequence[ast.stmt], after: Block) -> None:
    if code.ir.enter(block):
        run(code, statements)
        code.ir.jump(after)


def _lap(code: Emitter, body: Sequence[ast.stmt], after: Block) -> None:
    following = code.ir.block()
    code.scope.loops.append((following, after))
    run(code, body)
    code.scope.loops.pop()
    code.ir.jump(following)
    code.ir.enter(following)


def _while(code: Emitter, node: ast.While) -> None:
    head, inside, ended, after = (code.ir.block() for _ in range(4))

    def lap() -> None:
        with contextlib.nullcontext() if code.scope.is_kit else code.paid_lap():
            _lap(code, node.body, after)
        code.loop_back(head)

    code.ir.jump(head)
    code.ir.enter(head)
    code.loop_depth += 1
    branch_on(code, node.test, inside, ended)
    code.loop_depth -= 1
    code.looping(inside, lap)
    _run_then(code, ended, node.orelse, after)
    code.ir.enter(after)


def _for(code: Emitter, node: ast.For) -> None:
    after = code.ir.block()

    def lap(item: Value) -> None:
        assign(code, node.target, item)
        _lap(code, node.body, after)

    code.attempt(lambda: in_any_order(code, node, evaluate(code, node.iter), lap))
    run(code, node.orelse)
    code.ir.jump(after)
    code.ir.enter(after)


def _match(code: Emitter, node: ast.Match) -> None:
    subject, after = evaluate(code, node.subject), code.ir.block()

    def attempt_case(case: ast.match_case, otherwise: Block) -> None:
        for name, value in matched(code, case.pattern, subject, otherwise).items():
            variables.write(code, name, value)
        if case.guard:
            code.require(test(code, case.guard), otherwise)
        run(code, case.body)
        code.ir.jump(after)

    for case in node.cases:
        otherwise = code.ir.block()
        code.attempt(functools.partial(attempt_case, case, otherwise))
        if not code.ir.enter(otherwise):
            break
    code.ir.jump(after)
    code.ir.enter(after)
