"""Compiled code gives what Python gives, and a fault wherever Python raises."""

import pytest

from tests.engine.compiler.programs import assert_agrees

SMALL = (-7, -3, -1, 0, 1, 2, 3, 5, 12)
HUGE = (-(2**63), -(2**62), -(2**31), -1, 0, 1, 2, 62, 63, 64, 2**31, 2**62, 2**63 - 1)

EXPRESSIONS = [
    "a // b * 100 + a % b",
    "a // 4 + a % 8 + a // -3 + a % -3 + a // 5 + a % 5",
    "divmod(a, b)[0] * 31 + divmod(a, b)[1]",
    "(a << b) + (a >> b)",
    "(a & b) + 3 * (a | b) + 5 * (a ^ b) + ~a + -b + +a",
    "a ** abs(b) + pow(b, 2)",
    "~(a > b) + (True + (a < b)) + ((a > 0) & (b > 0))",
    "a.bit_count() + 100 * b.bit_length()",
    "int(a / b * 1000) + round(a / 2) + math.floor(a / 3) * math.ceil(b / 4)",
    "int((a * 0.75) // b * 100 + (a * 0.75) % b * 100)",
    "int(1000 * (math.sqrt(a) + math.log(b) + math.exp(a / 10) + b ** 0.5))",
    "int(sum(0.1 * k for k in range(a)) * 1e15) + int(max(a, 0.5) * 4) + (min(a, float('inf')) == a)",
    "math.gcd(a, b) + math.prod([a, b, 2])",
    "(a or b) + 10 * (a and b) + 100 * (not a)",
    "(-3 < a <= b < 5) + 2 * (a != b) + 4 * ((a, b) < (b, 1)) + 8 * ([a, b] >= [b]) + 16 * ((a, b) == (1, 2))",
    "(a in (1, 2, 3)) + 2 * (a not in [b, 5]) + 4 * (a in {0, 12}) + 8 * (a in range(-3, b, 2)) + 16 * (a in PRIMES)",
    "PRIMES[a] + len(RAGGED[b]) + sum(RAGGED[b])",
    "(a, b, 9)[a] + [a, b][b]",
    "sum(k * i for i, k in enumerate(PRIMES[a:b], 1)) + sum(PRIMES[::b][:2]) + sum(list(PRIMES)[a::-2])",
    "len(range(a, b)) + len(range(a, b, -2)) + sum(range(b, a, 3)) + range(20, 0, -2)[a]",
    "sum(range(0, 10, a))",
    "PRICES[Colour(a)] + PRICES.get(b, 50) + sum(PRICES.values()) + (b in PRICES)",
    "Colour(a).value + (Colour(a) is Colour.RED) + (Colour(a).name == 'BLUE') + len(Colour) + sum(Colour)",
    "LANDS[a].cost + (LANDS[b].mood is Mood.WILD) + (Mood('calm' if a else 'wild').value == 'calm')",
    "DECK[a].double + DECK[a].beats(DECK[b]) + (DECK[a] < DECK[b]) + (Card(Colour.RED) in DECK[:b])",
    "DECK[a].replace(value=b).value + Card(value=a, colour=Colour.BLUE).colour + DECK.index(Card(Colour.RED, b))",
    "STEPS[a](b) + sum(step(a) for step in STEPS) + (twice if a > b else square)(7)",
    "fibonacci(a) + is_even(abs(b))",
    "sum(evens(a)) + max(lazily(b)) + next(lazily(a), -1) + next(k for k in evens(b) if k > a)",
    "sum(evens(a) if b else lazily(a))",
    "max(DECK, key=lambda card: (card.value * a) % 3).colour + min(range(b), key=lambda k: -k // 2, default=9)",
    "max(a, b, 2) + min(a, b) + max((a, 1), (b, 2))[1] + max([k for k in range(a)])",
    "sum(i * k for i, k in enumerate(sorted(PRIMES, key=lambda p: p * a % 4, reverse=b > 0)))",
    "sum(i * k for i, k in enumerate(reversed(sorted([a, b, 3, 0]))))",
    "sum(x * y + z for x, y, z in zip(range(a), PRIMES, lazily(b)))",
    "sum(x * y for x, y in zip(range(a), range(b), strict=True))",
    "any(k > a for k in range(b)) + 2 * all(k for k in (a, b)) + sum(map(square, filter(None, [a, 0, b])))",
    "sum(x * y for x in range(a) if x % 2 if x != 3 for y in range(x, b))",
    "len({k % 3 for k in range(a)}) + sum(sorted({a, b, 1} - {1})) + len({a, 2} | {b}) + ({a, b} == {1, 2})",
    "sum(k * v for k, v in {k % 3: k for k in range(a)}.items()) + {1: 5, a: 6}[b]",
    "sum(([a, b] * b + [7])[1:]) + len((a,) * b + (1, 2)) + sum([*range(a), b])",
    "sum(y - x for x, y in itertools.pairwise(PRIMES[:a])) + sum(itertools.chain([a], range(b)))",
    "sum(p[0] * p[-1] for p in itertools.combinations(range(a), 3)) + len(list(itertools.product(range(b), (1, 2))))",
    "(found := find([1, 2, 3], a)) is None or found[0] + find((1, 2), b)[1]",
    "isinstance(a if b else None, int) + 2 * isinstance(DECK[0] if a else b, Card | None) + (type(a) is int)",
    "(None if a > 0 else b) == b",
    "Cell(a, b).step(1, 2).y + (Cell(a, b) == Cell(b, a))",
]

STATEMENTS = [
    """
    counts = collections.Counter(k * k % 5 for k in range(a))
    totals, groups = collections.defaultdict(int), collections.defaultdict(list)
    for k in range(a):
        totals[k % 2] += k
        groups[k % 3].append(k)
    ranks = sum(i * key * n for i, (key, n) in enumerate(counts.most_common(b), 1))
    return ranks + counts[b] + totals[b] + len(groups[b]) + len(counts) + 10 * len(totals) + max(counts.values())
    """,
    """
    items = []
    for k in range(a):
        items.append(k * k)
    items.insert(b, 99)
    items += [7, 8]
    items.extend(items)
    taken = items.pop(b)
    items.remove(99)
    items.reverse()
    del items[0]
    return taken + sum(i * k for i, k in enumerate(items)) + items.count(7)
    """,
    """
    same = items = [1]
    grow(same, 10 + a)
    other = [5] * 40
    rows = [[0], [1]]
    nest(rows, b)
    more = [6] * 40
    return sum(items) + sum(other) + sum(rows[0]) + sum(more)
    """,
    """
    rows = [[] for _ in range(3)]
    rows[a].append(b)
    rows[1].append(None)
    shared = [[0]] * 2
    shared[0][0] = 4
    return sum(len(row) for row in rows) + shared[1][0] + rows[a][0]
    """,
    """
    best = None
    for k in range(a):
        if best is None or k % 4 > best % 4:
            best = k
    return best + b
    """,
    """
    if a > 0:
        sometimes = b
    return sometimes
    """,
    """
    for k in range(a):
        pass
    return k
    """,
    """
    total = 0
    for k in evens(a):
        if k == b:
            break
        if k == 2:
            continue
        total += k
    else:
        total += 1000
    while total > b:
        total -= 77
        if total == 25:
            break
    else:
        total *= 2
    return total
    """,
    """
    a, b = b, a + b
    first, *middle, last = range(a)
    (x, y), z = (first, last), len(middle)
    one, two = [k for k in range(b) if k < 2]
    return x + 10 * y + 100 * z + one + two
    """,
    """
    thing = DECK[a] if a >= 0 else None if a == -1 else (a, b)
    match thing:
        case Card(Colour.RED, value) if value > 0:
            return value
        case Card(value=0 | 1) as card:
            return card.colour
        case None:
            return 50
        case (-3, other):
            return other
    return -1
    """,
    """
    total = 0
    def add(amount, times=2):
        nonlocal total
        total += amount * times + b
    add(a)
    add(1, times=a)
    scale = lambda x: x * total
    return scale(3)
    """,
    """
    counts = {}
    for k in range(a):
        counts[k % 3] = counts.get(k % 3, 0) + 1
    groups = {}
    for card in DECK:
        groups.setdefault(card.value, []).append(card)
    seen = set()
    seen.add(a)
    seen |= {b, 3}
    seen.discard(0)
    return sum(key * counts[key] for key in counts) + len(groups[b]) + len(seen)
    """,
    """
    value = 1
    for k in range(a):
        value = value * 1.5
    thing = 3
    thing = DECK[b]
    assert b != 2
    if b == 3:
        raise ValueError(f"not {b}")
    return int(value * 100) + thing.value
    """,
    """
    items = list(range(a))
    for k in items:
        if k == b:
            items.remove(k)
    items.sort(key=lambda k: k % 3)
    path = ()
    for k in items:
        path = (*path, k)
    return sum(i * k for i, k in enumerate(path))
    """,
]


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_expression(expression):
    assert_agrees(f"return {expression}", SMALL)


@pytest.mark.parametrize("number", range(len(STATEMENTS)))
def test_statements(number):
    assert_agrees(STATEMENTS[number], SMALL)


@pytest.mark.parametrize(
    "expression",
    [
        "a + b",
        "a - b",
        "a * b",
        "a // b",
        "a % b",
        "int(a / b / 4)",
        "(a < b * 1.0) + 2 * (a * 1.0 == b) + 4 * (a * 1.0 <= b)",
        "a >> b",
        "a << min(b, 99)",
        "1 << min(b, 99)",
        "-a",
        "abs(a)",
        "a.bit_length()",
    ],
)
def test_the_edges_of_64_bits_give_the_right_number_or_an_error(expression):
    assert_agrees(f"return {expression}", HUGE)
