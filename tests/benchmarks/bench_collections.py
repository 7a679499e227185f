"""Large collections in compiled rules

The baseline is the same function in plain Python. A ratio that holds as the size grows a hundredfold shows that the
work grows as Python's does: n log n for sorting, and a constant for each search of a set or a dict.
"""

from tests.benchmarks.measuring import Row, figure, rates
from tests.engine.compiler.programs import compiled_function

TABLE = "TABLES = tuple({k * 7919 % 1_000_003: k for k in range(size)} for size in (1_000, 100_000))"
WORK = {
    "Sorting": "return sorted(k * 7919 % 1_000_003 for k in range(a))[b]",
    "Filling and emptying a set": """
        members = {k * 7919 % 1_000_003 for k in range(a)}
        for k in range(a):
            members.discard(k * 7919 % 1_000_003)
        return len(members)""",
    "Counting in a dict": """
        counts = {}
        for k in range(a):
            counts[k // 2, 1] = counts.get((k // 2, 1), 0) + 1
        return len(counts)""",
    "Searching a constant dict": "return sum(TABLES[a > 1_000].get(k * 7919 % 1_000_003, 0) for k in range(a))",
}


def rows():
    for what, body in WORK.items():
        python, native = compiled_function(body, TABLE if "TABLES" in body else "")
        for size in (1_000, 100_000):
            assert native(size, 1) == python(size, 1)
            ours, baseline = rates(items_done(native, size), items_done(python, size))
            beside = f"plain Python, {figure(1e9 / baseline)} ns"
            yield Row(f"{what}, {size:,} items", f"{figure(1e9 / ours)} ns an item", beside, ours / baseline)


def items_done(function, size):
    return lambda: size * len([function(size, 1) for _ in range(200_000 // size)])
