"""Turns a piece of Python into rules, so that what it does compiled can be held against what Python does."""

import itertools
import sys
import textwrap
import types

import workbench as wb
from workbench.engine.compiler import abi, compiled
from workbench.engine.sources import remember

_numbers = itertools.count()
HEAD = """
import collections, functools, itertools, math
from enum import Enum, IntEnum
from typing import NamedTuple
from workbench.rules import *

class Pick(Action):
    number: int

class Said(Event):
    number: int

class Colour(IntEnum):
    RED = 1
    BLUE = 4

class Mood(Enum):
    CALM = "calm"
    WILD = "wild"

class Card(Record):
    colour: Colour
    value: int = 2

    @property
    def double(self):
        return 2 * self.value

    def beats(self, other):
        return self.value > other.value

class Terrain(NamedTuple):
    cost: int
    mood: Mood

PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29)
RAGGED = ((1,), (2, 3), (), (4, 5, 6))
PRICES = {Colour.RED: 3, Colour.BLUE: 8}
DECK = [Card(colour, value) for colour in Colour for value in range(3)]
LANDS = (Terrain(1, Mood.CALM), Terrain(5, Mood.WILD))

def twice(x): return 2 * x
def square(x): return x * x
STEPS = (twice, square)

@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def is_even(n): return n == 0 or is_odd(n - 1)
def is_odd(n): return n != 0 and is_even(n - 1)

def evens(n):
    for k in range(n):
        if k % 2 == 0:
            yield k
    yield from (100, 200)

def lazily(n): return (k * k for k in range(n))

def grow(items, n):
    scratch = [k for k in range(n)]
    for k in scratch:
        items.append(k)

def nest(rows, n):
    rows[0] = [n] * 3

def find(items, wanted):
    for index, item in enumerate(items):
        if item == wanted:
            return index, item
    return None
"""


def module_from(source):
    module = types.ModuleType(f"program_{next(_numbers)}")
    sys.modules[module.__name__] = module
    remember(name := f"{module.__name__}.py", source)
    exec(compile(source, name, "exec"), vars(module))
    return module


def game_from(turn, fields="", outside=""):
    """A game whose turn is the given lines, and then ends."""
    body = textwrap.indent(textwrap.dedent(turn).strip(), " " * 8)
    declared = textwrap.indent(textwrap.dedent(fields).strip(), " " * 4)
    rules = f"class Game(Rules):\n{declared}\n    async def turn(self):\n{body}\n        self.end()\n"
    return wb.load(module_from(f"{HEAD}\n{textwrap.dedent(outside)}\n{rules}").Game)


def compiled_function(body, outside=""):
    """`f(a, b)` with this body, as Python runs it and as machine code."""
    function = f"def f(a, b):\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}"
    game = game_from("self.result = f(self.a, self.b)", "a: int\nb: int\nresult: int", f"{outside}\n{function}")
    variant = game.variant
    machine, fields = compiled(variant).machine(), variant.blueprint.shape.fields

    def native(a, b):
        machine[fields["a"].offset], machine[fields["b"].offset] = a, b
        machine.do(abi.BEGIN, 1)
        return machine[fields["result"].offset]

    return sys.modules[variant.blueprint.rules.__module__].f, native


def outcome(function, errors, a, b):
    try:
        result = function(a, b)
    except errors:
        return "an error"
    return result if isinstance(result, int) and -(2**63) <= result < 2**63 else "an error"


def assert_agrees(body, numbers, outside=""):
    python, native = compiled_function(body, outside)
    pairs = list(itertools.product(numbers, repeat=2))
    expected = {pair: outcome(python, Exception, *pair) for pair in pairs}
    assert {pair: outcome(native, wb.WorkbenchError, *pair) for pair in pairs} == expected
    assert set(expected.values()) != {"an error"}
