"""Spare room in lists costs a lesson nothing, and what does take time counts towards its effort."""

import random

import pytest

import workbench as wb
from workbench.bots.learned.describing import Survey, schema_of
from workbench.bots.learned.features import is_present, next_present
from workbench.engine.compiler import abi, compiled
from workbench.rules import Action, Array, Event, Record, Roster, Rules, Struct, array


class Pick(Action):
    number: int


class Crate(Struct):
    size: int
    goods: list[int]
    price: int


class Stores(Rules):
    seats = 2
    shelves: list[list[int]]
    orders: list[tuple[list[int], int]]
    prices: dict[int, int]
    crates: Roster[Crate] = array(5)
    turns: int

    async def turn(self):
        count = (await self.choose(self.turns % 2, (Pick(number) for number in range(6)))).number
        self.shelves = [[self.roll(6) for _ in range(self.roll(60))] for _ in range(count)]
        self.orders = [([count] * n, n) for n in range(5 - count)]
        self.prices = {n: count for n in range(self.roll(100))}
        self.crates.clear()
        for n in range(count):
            crate = self.crates.add()
            crate.size, crate.goods, crate.price = n, [n] * self.roll(9), 1
        self.turns += 1
        if self.turns == 4:
            self.end(count % 2)


@pytest.fixture(scope="module")
def machines():
    found, chance = compiled(wb.load(Stores).variant).machines(12), random.Random(0)
    for seed, machine in enumerate(found):
        machine.do(abi.START, seed)
        for _ in range(seed % 4):
            machine.do(abi.APPLY, chance.randrange(6))
    return found


def test_a_copy_leaves_nothing_of_longer_lists_behind(machines):
    variant = wb.load(Stores).variant
    target, end = compiled(variant).machine(), variant.blueprint.shape.fields["crates"].offset
    for source in machines + machines[::-1]:
        target.do(abi.COPY, source.address)
        assert list(target.cells[:end]) == list(source.cells[:end])


def test_skipping_spare_room_misses_no_field(machines):
    schema = schema_of(wb.load(Stores).variant, Survey())
    for cells in (machine.cells for machine in machines):
        present = [number for number, field in enumerate(schema.fields) if is_present(field, cells)]
        assert [next_present(schema, cells, number) for number in (-1, *present)] == [*present, schema.field_count]
        compared, number = set(), 0
        while number < schema.span_count:
            span = schema.spans[number]
            is_there = span.index < cells[span.size_at]
            compared.update(range(span.start, span.end) if is_there else ())
            number = number + 1 if is_there else span.after_roster
        assert {schema.fields[number].at for number in present} <= compared
        assert len(compared) < schema.field_count / 5


class Coin(Record):
    number: int


class Medal(Coin):
    def __str__(self):
        return "medal"


class Said(Event):
    text: str


class Quiet(Rules):
    seats = 2
    turns: int

    def remark(self, number):
        return "coin"

    async def turn(self):
        number = (await self.choose(self.turns % 2, Pick(0), Pick(1), Pick(2))).number
        self.log(Said(self.remark(number)))
        self.turns += 1
        if self.turns == 6:
            self.end(number % 2)


class Naming(Quiet):
    def remark(self, number):
        return f"took {Coin(number)}"


class Asking(Quiet):
    def remark(self, number):
        return f"took {Medal(number)}"


class Vast(Quiet):
    ground: Array[int] = array(5000)


class Wordy(Quiet):
    patience = 0.2

    def remark(self, number):
        return str(sum(len(f"word {n}") for n in range(0 if self.turns else 10_000)))


def test_many_texts_are_not_taken_for_an_endless_loop():
    events = wb.simulate(wb.load(Wordy), 1, "random", compiled=True).events
    assert events["text"].drop_nulls()[0] == str(10 * 6 + 90 * 7 + 900 * 8 + 9000 * 9)


@pytest.mark.parametrize(("rules", "is_slow"), [(Naming, False), (Asking, True), (Vast, True)])
def test_a_lesson_of_slow_rules_has_fewer_games(rules, is_slow):
    usual, games = (wb.learn(wb.load(each)).model.lesson.games for each in (Quiet, rules))
    assert (games < usual / 2) == is_slow
