"""The compiled versions of the kit's primitives: items of components, chance, choosing, logging and ending."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

from workbench.engine import header
from workbench.engine.compiler import abi
from workbench.engine.compiler.attributes import attribute, read_state, write_state
from workbench.engine.compiler.comparisons import truth
from workbench.engine.compiler.conversions import coerce, for_each_member, split, whole
from workbench.engine.compiler.emitter import Emitter, wrapped
from workbench.engine.compiler.ir import Dead, Word
from workbench.engine.compiler.sequences import fuelled_loop
from workbench.engine.compiler.translation import STOPPED
from workbench.engine.compiler.values import NEVER, NOTHING, RefKind, Unsupported, Value, integer, join, tuple_of
from workbench.engine.kinds import INT, NONE, TEXT, EnumKind, Kind, RecordKind, UnionKind
from workbench.engine.layout import Shape
from workbench.rules import chance
from workbench.rules.base import FINISH, SEAT_BIT, Rules
from workbench.rules.components import (
    MOVE_ITEMS,
    READ_ITEM,
    READ_WORD,
    WRITE_ITEM,
    WRITE_WORD,
    Struct,
    place_among_members,
)
from workbench.rules.records import field_values
from workbench.rules.seat_order import sliceable


def _shape(component: Value) -> Shape:
    assert isinstance(component.kind, RefKind)
    return component.kind.shape


def _item_place(code: Emitter, items: Value, index: Value) -> tuple[Kind | Shape, Word, str]:
    shape = _shape(items)
    assert shape.item is not None
    offset = code.op("add", code.op("add", items.word, shape.first), code.op("mul", whole(code, index), shape.stride))
    return shape.item, offset, f"items of {items.kind}"


def _word_place(code: Emitter, items: Value, index: Value) -> tuple[Kind, Word, str]:
    return INT, code.op("add", items.word, whole(code, index)), f"the header of {items.kind}"


def _move_items(code: Emitter, items: Value, to: Value, start: Value, count: Value) -> None:
    size = code.op("mul", whole(code, count), _shape(items).stride)
    code.move(_item_place(code, items, to)[1], _item_place(code, items, start)[1], size)
    if _shape(items).holds_collections:  # the place that a roster's last struct has left must not keep its lists
        _reset(code, read_state(code, *_item_place(code, items, integer(code.op("add", to.word, count.word)))))


@for_each_member
def _place_among_members(code: Emitter, member: Value) -> Value:
    return integer(member.word) if isinstance(member.kind, EnumKind) else member


def _sliceable(code: Emitter, seats: Value) -> Value:
    seats.thing.is_sliceable = True
    return seats


def _reset(code: Emitter, struct: Value) -> None:
    code.move(struct.word, struct.word, _shape(struct).size, source=code.control(abi.BLANK))


def _copy_struct(code: Emitter, struct: Value, other: Value) -> None:
    if _shape(struct).holds_zones or _shape(struct).holds_collections:
        raise Unsupported("copy_from needs a struct with no zone, list, dict or set inside")
    code.move(struct.word, coerce(code, other, struct.kind).word, _shape(struct).size)


def _choose(code: Emitter, rules: Value, seat: Value, *options: Value, skip_forced: Value = NOTHING) -> Value:
    ir, player, skipping = code.ir, whole(code, seat), truth(code, skip_forced)
    code.call(SEAT_BIT, rules, integer(player))
    focus = code.control(header.STOP_UNLESS_SEAT)
    unwanted = code.op("and", code.compare("ne", focus, 0), code.compare("ne", focus, code.op("add", player, 1)))
    code.leave_if(code.op("and", unwanted, code.negated(skipping)), STOPPED)
    kind, count = _offer_all(code, options)
    asked, resumed, answered = ir.block(), ir.block(), ir.block()
    code.set_control(abi.PICKED, 0)
    ir.branch(code.op("and", skipping, code.compare("eq", count, 1)), answered, asked)
    if ir.enter(asked):
        code.leave_if(code.op("and", unwanted, skipping), STOPPED)
        code.set_control(header.PLAYER, player)
        code.set_control(header.COUNT, count)
        code.pause(resumed)
        ir.enter(resumed)
        ir.jump(answered)
    code.continue_at(answered)
    after_key = 1 if isinstance(kind, UnionKind) else 2  # a lone kind of action needs no tag
    return code.read(kind, code.op("add", _option_at(code, code.control(abi.PICKED)), after_key), "options")


def _option_at(code: Emitter, index: Word) -> Word:
    memory = code.program.memory
    return code.op("add", memory.options, code.op("mul", index, memory.option_stride))


def _offer_all(code: Emitter, groups: Sequence[Value]) -> tuple[Kind, Word]:
    kinds: list[Kind] = []
    count, seen = code.ir.slot(), code.ir.slot()
    code.ir.set(count, 0)
    code.ir.set(seen, 0)

    def offer(option: Value, nested: bool = True) -> Value:
        if option.is_split:
            split(code, option, functools.partial(offer, nested=nested))
        elif isinstance(option.kind, RecordKind) and option.kind.tag in code.program.blueprint.actions:
            kinds.append(option.kind)
            _offer(code, option, count, seen)
        elif option.kind != NONE and not nested:
            fuelled_loop(code, option, offer)
        elif option.kind != NONE:
            raise Unsupported(f"choose takes Action objects, and this is a {option.kind}")
        return NOTHING

    for group in groups:
        offer(group, nested=False)
    code.fail_if(code.compare("eq", code.ir.get(count), 0), "there is nothing to choose from")
    if (kind := join(kinds)) == NEVER:
        raise Dead
    return kind, code.ir.get(count)


def _offer(code: Emitter, option: Value, count: str, seen: str) -> None:
    """`seen` has a bit for the low end of each key so far, which spares most searches for a duplicate."""
    ir = code.ir
    index, words = ir.get(count), (option.kind.tag, *option.words)
    key = code.digest(words)
    padding = (0,) * (code.program.memory.option_stride - 1 - len(words))
    code.write(_option_at(code, index), (key, *words, *padding), "options")
    bit, before = code.op("shl", 1, code.op("and", key, 63)), ir.get(seen)
    ir.set(seen, code.op("or", before, bit))
    ir.set(count, code.op("add", index, 1))

    def search() -> None:
        total = code.op("add", index, ir.word(f"call i64 @is_new_option(ptr %m, i64 {index})"))
        ir.set(count, total)
        code.fail_if(code.compare("sgt", total, header.MOST_OPTIONS), "too many options in one decision")

    code.when(code.op("and", before, bit), search)


@for_each_member
def _log(code: Emitter, event: Value) -> Value:
    kind, blueprint = event.kind, code.program.blueprint
    if not isinstance(kind, RecordKind) or kind.tag not in blueprint.events:
        raise Unsupported(f"log takes an Event, and this is a {kind}")

    def record() -> None:
        own = "player" in kind.named
        player = attribute(code, event, "player") if own else code.read(INT, blueprint.player_cell, "")
        words = (header.LOG_PREFIX + kind.width, kind.tag, whole(code, player), code.control(header.TURN), *event.words)
        start = code.control(abi.LOG_LENGTH)
        end = code.op("add", start, len(words))
        code.make_room(abi.LOG, end, header.MOST_LOG_WORDS, "too many events between two decisions")
        code.write(start, words, "log", code.control(abi.LOG))
        code.set_control(abi.LOG_LENGTH, end)

    code.when(code.control(header.RECORDING), record)
    return NOTHING


def _finish(code: Emitter, rules: Value, winners: Value, reason: Value) -> None:
    code.set_control(header.WINNERS, whole(code, winners))
    code.set_control(header.ENDING, coerce(code, reason, TEXT).word)
    code.set_control(header.OVER, 1)
    code.leave(STOPPED)
    raise Dead


PRIMITIVES: dict[Any, Callable[..., Value | None]] = {
    READ_ITEM: lambda code, items, index: read_state(code, *_item_place(code, items, index)),
    WRITE_ITEM: lambda code, items, index, value: write_state(code, *_item_place(code, items, index), value),
    MOVE_ITEMS: _move_items,
    READ_WORD: lambda code, items, index: read_state(code, *_word_place(code, items, index)),
    WRITE_WORD: lambda code, items, index, word: write_state(code, *_word_place(code, items, index), word),
    place_among_members: _place_among_members,
    sliceable: _sliceable,
    Struct.reset: _reset,
    Struct.copy_from: _copy_struct,
    Rules.choose: _choose,
    Rules.log: lambda code, rules, event: _log(code, event),
    FINISH: _finish,
    field_values: lambda code, record: split(code, record, lambda member: tuple_of(member.parts())),
    chance.advance: lambda code, state: integer(code.op("add", whole(code, state), wrapped(chance.GAMMA))),
    chance.mix: lambda code, state: integer(code.mix(whole(code, state))),
    chance.below: lambda code, state, count: integer(
        code.ir.word(f"call i64 @below(i64 {whole(code, state)}, i64 {whole(code, count)})")
    ),
}
