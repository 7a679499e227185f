"""`functools.cache` in compiled rules: each such function gets a table of its latest answers.

A function that is given only plain values cannot reach the state, so an answer holds for every machine of one game.
"""

from __future__ import annotations

from collections.abc import Sequence

from workbench.engine.compiler import abi
from workbench.engine.compiler.functions import Functions
from workbench.engine.compiler.program import Instance
from workbench.engine.compiler.values import NEVER, RefKind, Unsupported, Value, contains, holds_lists, tuple_of

_SLOTS = 4096  # answers in a table. A new one takes the place of any other with the same slot
_REGION = "memos"


def refuse_changing(name: str, arguments: Sequence[Value]) -> None:
    """Plain Python would go on giving its first answer for a component, however that changed."""
    if contains(tuple_of(arguments).kind, lambda kind: isinstance(kind, RefKind)):
        raise Unsupported(
            f"{name} is cached, but is given a part of the game, which changes. "
            "Pass it numbers, records or tuples, or take the decorator off"
        )


class Memos(Functions):
    def recall(self, instance: Instance, arguments: Sequence[Value]) -> Value:
        """Calls the function, unless its table has the answer."""
        given, result = tuple_of(arguments), self.program.kind((instance, "result"))
        if result == NEVER or holds_lists(given.kind) or holds_lists(result):
            return self.invoke(instance, arguments, pauses=False)
        key = (1, *given.words)  # the 1 tells a used slot from an empty one
        width, memos = len(key) + result.width, self.control(abi.MEMOS)
        slot = self.op("and", self.ir.word(f"call i64 @mix(i64 {self.digest(key)})"), _SLOTS - 1)
        at = self.op("add", self.program.memo_table(instance, _SLOTS * width), self.op("mul", slot, width))
        stored = [self.load(self.op("add", at, place), _REGION, memos) for place in range(len(key))]

        def work_out() -> None:
            self.write(at, (*key, *self.invoke(instance, arguments, pauses=False).words), _REGION, memos)

        self.when(self.any_of(self.compare("ne", *pair) for pair in zip(stored, key, strict=True)), work_out)
        return self.read(result, self.op("add", at, len(key)), _REGION, memos)
