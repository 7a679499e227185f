"""One name for several things, in turn. Python itself says what each program gives."""

import itertools

import pytest

from tests.engine.compiler.programs import assert_agrees

USES = [  # a value for `v`, and a number made from it
    ("a + 1", "PRIMES[v]"),
    ("Card(Colour.RED, a)", "v.double"),
    ("[a, b]", "sum(v)"),
    ("[Card(Colour.BLUE, b)]", "max(each.value for each in v)"),
    ("{a: b}", "sum(v.values())"),
    ("{a, b}", "len(v)"),
    ("(a, b)", "max(v)"),
    ("a / 2", "round(v)"),
]


def test_a_name_holds_each_kind_of_thing_after_each_other():
    steps = (
        f"v = {value}\nn = (3 * n + {use}) % 999" for pair in itertools.combinations(USES, 2) for value, use in pair
    )
    assert_agrees("\n".join(["n = 0", *steps, "return n"]), range(3))


@pytest.mark.parametrize(
    "body",
    [
        "a = [a, b]\na = sum(a)\nreturn round(a)",
        "for v in range(a):\n    b += PRIMES[v]\nfor v in DECK:\n    b += sum(v.value > k for k in range(a))\nreturn b",
        "v = 1\nfor k in range(a):\n    b += v\n    v = [k]\n    v = len(v) + k\nreturn b + v",
        "v = 1\nfor k in range(a):\n    b += v\n    v = 2\n    if k: continue\n    v = 3\nreturn b",
        "v = 1\nwhile a:\n    v = 2\n    if b: break\n    a, v = a - 1, 3\nelse:\n    v = 10 * v\nreturn v",
        "v = 1\nmatch a:\n    case 0: v = 2\n    case 1 if v > b: v = 3\nreturn v",
        "v = 1\nb += v\nmatch a:\n    case v: b += v\nv = 2\nreturn b + v",
        "if a: v = 1\nb += v\nv = 2\nreturn b + v",  # with no value at first
        "if a: return v\nv = 1\nb += v\nv = 2\nreturn b + v",
        "v = 1\nb += v\nv = 2\nv: int\nv += a\nreturn b + v",
        "v = 1\nb += v\nv = [a, 5]\nreturn b + sum([v for v in v]) + max(v, key=lambda v: -v)",
        "v = 1\nb += v\nv = 2\na and (v := 3)\nreturn b + v",
        "v = 1\nlater = lambda: v\nv = 2\nreturn later() + a",  # each of these sees the second value
        "v = 1\nlater = (v for _ in range(a))\nv = 2\nreturn sum(later)",
        "v = 1\ndef later(): return v\nv = 2\nreturn later() + a",
        "v = 1\nfor k in map(lambda k: k + v, range(a)):\n    v = 5\n    b += k\nreturn b",
    ],
)
def test_each_read_sees_the_assignments_that_python_sees(body):
    assert_agrees(body, range(3))
