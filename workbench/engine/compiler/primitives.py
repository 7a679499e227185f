"""The compiled versions of the kit's primitives: items of components, chance, choosing, logging and ending."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine import header
from workbench.engine.compiler import abi
from workbench.engine.compiler.builtins import Builtins
from workbench.engine.compiler.emitter import wrapped
from workbench.engine.compiler.ir import Block, Dead, Word
from workbench.engine.compiler.translation import PAUSED, STOPPED
from workbench.engine.compiler.values import (
    NEVER,
    NOTHING,
    RefKind,
    Unsupported,
    Value,
    boolean,
    integer,
    join,
    static,
    tuple_of,
)
from workbench.engine.kinds import INT, NONE, TEXT, Kind, RecordKind, UnionKind
from workbench.engine.layout import Shape
from workbench.rules import chance
from workbench.rules.base import FINISH, SEAT_BIT, Rules
from workbench.rules.components import MOVE_ITEMS, READ_ITEM, WRITE_ITEM, Struct
from workbench.rules.records import field_values

_NO = boolean(0)


def _shape(component: Value) -> Shape:
    assert isinstance(component.kind, RefKind)
    return component.kind.shape


class Primitives(Builtins):
    @functools.cached_property
    def primitives(self) -> dict[Any, Callable[..., Value]]:
        return self.intrinsics | {
            READ_ITEM: lambda items, index: self.at(*self._item_place(items, index)),
            WRITE_ITEM: lambda items, index, value: self.put_at(*self._item_place(items, index), value),
            MOVE_ITEMS: self._move_items,
            Struct.reset: self._reset,
            Struct.copy_from: self._copy_struct,
            Rules.choose: self._choose,
            Rules.log: self._log,
            FINISH: self._finish,
            field_values: lambda record: tuple_of(record.parts()),
            chance.advance: lambda state: integer(self.op("add", self.whole(state), wrapped(chance.GAMMA))),
            chance.mix: lambda state: integer(self.ir.word(f"call i64 @mix(i64 {self.whole(state)})")),
            chance.below: lambda state, count: integer(
                self.ir.word(f"call i64 @below(i64 {self.whole(state)}, i64 {self.whole(count)})")
            ),
        }

    def _item_place(self, items: Value, index: Value) -> tuple[Kind | Shape, Word, str]:
        shape = _shape(items)
        assert shape.item is not None
        offset = self.op(
            "add", self.op("add", items.word, shape.first), self.op("mul", self.whole(index), shape.stride)
        )
        return shape.item, offset, f"items of {items.kind}"

    def _move_items(self, items: Value, to: Value, start: Value, count: Value) -> Value:
        size = self.op("mul", self.whole(count), _shape(items).stride)
        self.move(self._item_place(items, to)[1], self._item_place(items, start)[1], size)
        return NOTHING

    def _reset(self, struct: Value) -> Value:
        self.move(struct.word, struct.word, _shape(struct).size, source=self.control(abi.BLANK))
        return NOTHING

    def _copy_struct(self, struct: Value, other: Value) -> Value:
        if _shape(struct).holds_zones:
            raise Unsupported("copy_from needs a struct with no zone inside")
        self.move(struct.word, self.coerce(other, struct.kind).word, _shape(struct).size)
        return NOTHING

    def pause(self, resumption: Block) -> None:
        """Leave the function, to be taken up again at `resumption`."""
        self.ir.resumptions.append(resumption)
        resumption.facts = self.ir.facts
        self.ir.set(self.ir.pause_number, len(self.ir.resumptions))
        self.leave(PAUSED)

    def _choose(self, rules: Value, seat: Value, *options: Value, skip_forced: Value = _NO) -> Value:
        player, skipping = self.whole(seat), self.truth(skip_forced)
        self.call(static(SEAT_BIT), [rules, integer(player)], {})
        focus = self.control(header.STOP_UNLESS_SEAT)
        unwanted = self.op("and", self.compare("ne", focus, 0), self.compare("ne", focus, self.op("add", player, 1)))
        self.leave_if(self.op("and", unwanted, self.negated(skipping)), STOPPED)
        kind, count = self._offer_all(options)
        asked, resumed, answered = self.ir.block(), self.ir.block(), self.ir.block()
        self.set_control(abi.PICKED, 0)
        self.ir.branch(self.op("and", skipping, self.compare("eq", count, 1)), answered, asked)
        if self.ir.enter(asked):
            self.leave_if(self.op("and", unwanted, skipping), STOPPED)
            self.set_control(header.PLAYER, player)
            self.set_control(header.COUNT, count)
            self.pause(resumed)
            self.ir.enter(resumed)
            self.ir.jump(answered)
        self.continue_at(answered)
        after_key = 1 if isinstance(kind, UnionKind) else 2  # a lone kind of action needs no tag
        return self.read(kind, self.op("add", self._option_at(self.control(abi.PICKED)), after_key), "options")

    def _option_at(self, index: Word) -> Word:
        memory = self.program.memory
        return self.op("add", memory.options, self.op("mul", index, memory.option_stride))

    def _offer_all(self, groups: Sequence[Value]) -> tuple[Kind, Word]:
        kinds: list[Kind] = []
        count, seen = self.ir.slot(), self.ir.slot()
        self.ir.set(count, 0)
        self.ir.set(seen, 0)

        def offer(option: Value, nested: bool = True) -> Value:
            if self.is_split(option):
                self.split(option, functools.partial(offer, nested=nested))
            elif isinstance(option.kind, RecordKind) and option.kind.tag in self.program.blueprint.actions:
                kinds.append(option.kind)
                self._offer(option, count, seen)
            elif option.kind != NONE and not nested:
                self.fuelled_loop(option, offer)
            elif option.kind != NONE:
                raise Unsupported(f"choose takes Action objects, and this is a {option.kind}")
            return NOTHING

        for group in groups:
            offer(group, nested=False)
        self.fail_if(self.compare("eq", self.ir.get(count), 0), "there is nothing to choose from")
        if (kind := join(kinds)) == NEVER:
            raise Dead
        return kind, self.ir.get(count)

    def _offer(self, option: Value, count: str, seen: str) -> None:
        """`seen` has a bit for the low end of each key so far, which spares most searches for a duplicate."""
        index, words = self.ir.get(count), (option.kind.tag, *option.words)
        key = self.digest(words)
        padding = (0,) * (self.program.memory.option_stride - 1 - len(words))
        self.write(self._option_at(index), (key, *words, *padding), "options")
        bit, before = self.op("shl", 1, self.op("and", key, 63)), self.ir.get(seen)
        self.ir.set(seen, self.op("or", before, bit))
        self.ir.set(count, self.op("add", index, 1))

        def search() -> None:
            total = self.op("add", index, self.ir.word(f"call i64 @is_new_option(ptr %m, i64 {index})"))
            self.ir.set(count, total)
            self.fail_if(self.compare("sgt", total, header.MOST_OPTIONS), "too many options in one decision")

        self.when(self.op("and", before, bit), search)

    def _log(self, rules: Value, event: Value) -> Value:
        if self.is_split(event):
            return self.split(event, functools.partial(self._log, rules))
        kind, blueprint = event.kind, self.program.blueprint
        if not isinstance(kind, RecordKind) or kind.tag not in blueprint.events:
            raise Unsupported(f"log takes an Event, and this is a {kind}")

        def record() -> None:
            own = "player" in kind.named
            player = self.attribute(event, "player") if own else self.read(INT, blueprint.player_cell, "")
            words = (header.LOG_PREFIX + kind.width, kind.tag, player.word, self.control(header.TURN), *event.words)
            start = self.control(abi.LOG_LENGTH)
            end = self.op("add", start, len(words))
            self.fail_if(self.compare("sgt", end, header.MOST_LOG_WORDS), "too many events between two decisions")
            self.write(self.op("add", start, self.program.memory.log), words, "log")
            self.set_control(abi.LOG_LENGTH, end)

        self.when(self.control(header.RECORDING), record)
        return NOTHING

    def _finish(self, rules: Value, winners: Value, reason: Value) -> Value:
        self.set_control(header.WINNERS, self.whole(winners))
        self.set_control(header.ENDING, self.coerce(reason, TEXT).word)
        self.set_control(header.OVER, 1)
        self.leave(STOPPED)
        raise Dead
