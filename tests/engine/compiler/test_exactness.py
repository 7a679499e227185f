"""The corners of Python: each is compiled exactly, or is refused with a rewrite that compiles."""

from collections import Counter

import pytest

from tests.engine.compiler.fuzz import trial
from tests.engine.compiler.programs import assert_agrees, compiled_function
from workbench.engine.compiler import NotCompilable

NUMBERS = (-2, 0, 1, 2, 5)
OUTSIDE = """
import bisect, copy, heapq, operator, re, statistics
from collections import Counter, defaultdict
from enum import IntFlag
from fractions import Fraction

class Way(Enum):
    UP = (0, 1)
    DOWN = (0, -1)
    def __init__(self, dx, dy): self.dx, self.dy = dx, dy
    def __lt__(self, other): return self.dy < other.dy

class Named(Record):
    name: str
    mood: Mood
    size: int

FEW = [3, 11, 19]
def drop(members): members.discard(9)
def first(members): return next(iter(members), -1)

class Land(IntFlag):
    HILL = 1
    WOOD = 2

class Odd(IntEnum):
    ONE = 1
    def __add__(self, other): return 99

class Price(Record):
    amount: float

class Die(Record):
    pips: int
    def __ne__(self, other): return self.pips % 2 != other.pips % 2
    def __radd__(self, other): return other + self.pips

ONE, FEW, NESTED = Fraction(1), [1, 2], {1: [1, 2], 2: [0.5], 5: []}

@functools.cache
def pair(n): return [n, 1]
def extend(items): items.append(1)
def digest(*things):
    total = 0
    for letter in str(things):
        total = (total * 31 + ord(letter)) % 1_000_000_007
    return total
"""

# A semicolon with a space on each side starts a new line.
EXACT = [
    "d = {0: 0} ; keys, values = d.keys(), d.values() ; d[a] = b ; return len(keys) + 10 * sum(values)",
    "d = {1: 1, 2: 2} ; total = 0 ; for _, v in d.items(): ;   d[a] = b ;   total += v ; return total",
    "d = {1: 1} ; waiting = enumerate(d) ; d[a] = 2 ; return len(list(waiting))",
    "deck = [1, 2, 3, 4] ; list(zip(range(a), (deck.pop() for _ in range(b)))) ; return len(deck)",
    "deck = [1, 2, 3, 4] ; list(zip((deck.pop() for _ in range(b)), range(a))) ; return len(deck)",
    "deck = [1, a, b, b] ; any(x != y for x, y in itertools.pairwise(deck.pop() for _ in range(4))) ; return len(deck)",
    "d = [1, a, b, 2] ; list(itertools.takewhile(lambda x: x > 1, (d.pop() for _ in range(4)))) ; return len(d)",
    "return sum(itertools.dropwhile(lambda x: x < 2, [a, b, 1, 3, 0, 1]))",
    "row = [a] ; pairs, back = itertools.product(row, row), reversed(row) ; row += [b] ; return len([*pairs, *back])",
    "waiting = enumerate(None if a else [1]) ; return b",
    "cards = [7, 7, a] ; cards.sort(key=lambda card: cards.count(card)) ; return cards[0]",
    "cards = [3, a] ; cards.sort(key=lambda card: b > 0 and cards.append(1) or card) ; return cards[0]",
    "return sum(i * k for i, k in enumerate(sorted(range(150), key=lambda k: k * k * a % 13, reverse=b > 0)))",
    "return sorted([(a, None), (b, 1)])[0][0]",
    "x = a if a > b else a / 2 if a else True ; return isinstance(x, int) + 2 * isinstance(x, bool) + 4 * (x is True)",
    "x = 2 ** 60 + 1 if a else 0.5 ; return int(x % 2 * 2) + [1, 2][x % 2 if b else 0]",
    "return int(a ** b * 1000) + isinstance(a ** b, int)",
    "return (math.sqrt(math.inf if a else 4) > 5) + int(b % math.inf) + int(a // math.inf)",
    "d = {1: 0, True: 1, 1.0: 2, a > 0: 3} ; return sum(isinstance(k, bool) for k in d) + 10 * d[b]",
    "return (Die(a) != Die(b)) + 2 * ([Die(a)] != [Die(b)]) + 4 * sum([Die(a), Die(b)])",
    "return (Way.UP if a else Way.DOWN).dy + (Way.UP > (Way.UP if b else Way.DOWN))",
    "x = y = {1} ; x -= {a} ; u = v = frozenset({1}) ; u |= {b} ; return len(y) + 10 * len(v) + isinstance(u, set)",
    "x = y = [1] ; x *= a ; x += range(b) ; return len(y)",
    "x = FEW ; x = list(x) ; x.append(a) ; return sum(x) + int(sum(NESTED[b]) * 2)",
    "x = pair(a).copy() ; extend(x) ; return len(x) + len(pair(b))",
    "d, c = defaultdict(int).copy(), Counter().copy() ; return d[a] + c[b] + len(d) + 10 * len(c)",
    "return ((None if a else b) in range(4)) + 2 * (a / 2 in range(3))",
    "x = 0 ; match (a, b): ;   case (x, 1): pass ; match range(a): ;   case [_, y]: x += y ; return x",
    "s = set(range(99)) ; for k in range(400): ;   s.discard(k * a % 131) ;   s.add(k * b % 127) ; "
    "return sum(k * (k in s) for k in range(131)) + len(s)",
    "return digest([r + s for r in str(a * 77) for s in '♣♦'], dict(zip('ab', (a, b))), sorted(str(b - 13)))",
    "x, y = str(a * 5) ; return digest(x, y, list(reversed(x + y)), chr(66 + b), ord(y), bin(a), a * y)",
    "t = f'{a} {b}  x-y' ; return digest(t.split(), t.split('-'), t.rsplit(' ', a), t.partition('-'), t.zfill(12))",
    "return digest('-'.join(str(k) for k in range(a)), ''.join([str(b), 'x' if a else b]), '%d of %s' % (a, b))",
    "row = [a] ; return digest(f'{row} {row.pop()} {row!r}', str({a: [b, None], 'x': ()}), tuple(range(b)), (1, [a]))",
    "return digest(round(a / 3, b), round(a * 155, -b), float(str(a)), math.comb(5, b), math.factorial(a))",
    "return digest(Mood['CALM' if a else 'WILD' if b else 'calm'].value)",
    "x = y = dict({1: a}, wood=b) ; x |= {1: 7} ; return digest(y, {**x, a: 0, **{b: 1}}, x | {a: b})",
    "return digest({1: a, 2: 2} == {2: b, 1: 1}, {a: [b]} != {1: [2]}, Counter(x=a) == Counter(), Counter(x=a) == {})",
    "return digest(dict(Counter([a, a, b]) & Counter([1, 1, 2])), dict(Counter('ab', a=a)))",
    "rows = [list(range(k, a + k * b)) for k in range(b)] ; return digest(list(zip(*rows)), [*itertools.chain(*rows)])",
    "r = [range(a)] * min(b, 2) ; return digest([*itertools.product(*r)], [*itertools.chain.from_iterable(r)])",
    "row = [a, b, 1] ; return digest(max(row.count(k) for k in set(row)), sorted(-k for k in set(row) if k))",
    "s = {a, b} ; return digest(sum(6 // k for k in s), len([k for k in s if k > 0]), len({k % 2 for k in s}))",
    "return digest(list({a, b, 8, 16}), first(set(range(b, 40 * a, 7))), [*{(k * a, b) for k in range(25)}])",
    "return digest(list({k << 59 for k in range(-8, a)}), list({k / 3 - b for k in range(9)}), list({-1, a, b}))",
    "s = {a} ; s.update(range(9 * b, 0, -3)) ; s.add(64) ; return digest([k for k in s], list(frozenset(FEW + [a])))",
    "return digest([it.size for it in {Named(str(k * a), Mood.WILD, k) for k in range(b + 3)}])",
    "s = {a, 3} ; return sum([s.add(k + b) or k for k in s])",  # it raises if the set grows
    "return digest([it.size for it in sorted(Named(str(k), LANDS[k % 2].mood, k) for k in (a, 3, b))])",
    "return max(Named('x', LANDS[a % 2].mood, 1), Named('x', Mood.CALM, b)).size",  # it raises if the moods differ
    "rows = copy.deepcopy([[a]] * 2 + [[a]]) ; rows[0].append(b) ; return digest(rows)",
    "q = collections.deque([a, b]) ; match q: ;   case [x, y]: return x - y",
    "t, u = defaultdict(set), defaultdict(Counter) ; t[a].add(b) ; u[a][b] += 2 ; return len(t[1]) + u[1][2] + len(t)",
    "return getattr(Card(Colour.RED, a), ('value', 'double', 'colour', 'nothing')[b % 4], 7)",
    "return digest(sorted({*range(a), b}), int('101', 2 + a % 2), format(a, 'b'), math.lcm(a, b))",
    "t = [] ; r = heapq.nlargest(2, (t.append(k) or k for k in (a, b, 3)), key=lambda k: len(t)) ; return digest(r)",
    "def down(n): return b if n <= 0 else n * a + down(n - 1) ; return down(a + 3)",
    "def down(n, k=2): return [] if n <= 0 else down(n - 1) + [n * k + b] ; return digest(down(a))",
    "return digest(list(itertools.islice(itertools.count(a, b), 1, 6, 2)))",
    "return digest(list(itertools.islice(itertools.cycle(range(a)), b)))",
    "return digest(list(itertools.permutations([a, 7, 7], b)), list(itertools.permutations(range(a % 4))))",
    "return digest(list(itertools.combinations_with_replacement(range(a % 4), b % 4)))",
    "return digest(list(map(functools.partial(max, a), map(operator.itemgetter(b), [(1, 2), (4, 0)]))))",
    "return max(Card(Colour.BLUE, a), Card(Colour.RED, b), key=operator.attrgetter('value', 'colour')).colour.value",
    "return digest(statistics.mean([a, b, 1]), Die(*[a, b][: 1 + b % 2]).pips)",
    "return digest([1, a] < [1, b, 0], [a, b] <= [b, a], [a] > [b, 1], [a, 0] >= [b])",
    "q = collections.deque(range(a)) ; q.rotate(b) ; return digest(list(q))",
    "return digest(bisect.bisect_left([0, 1, 1, 5], a), bisect.bisect_right([0, 1, 1, 5], b))",
    "s = {a, 1} ; return digest(s <= {1, b}, s < {1, b}, s.issuperset([b]), sorted(s.union([b]).difference([2])))",
    "s = {a, 1, 2} ; s.remove(b) ; return digest(sorted(s))",
    "c = Counter([a, b, 1]) ; c[2] -= 1 ; return digest(c.total(), list(c.elements()))",
    "return digest('tabletop'[a:b], 'tabletop'[b::-2], (Mood.CALM, Die(a)) == (Mood.CALM, Die(b)))",
]
REFUSED = [
    ("return a if re.match('b', 'ab') else b", "this use of `re` is not compiled", None),
    ("return {1: a}.keys() == {b: 1}.keys()", "Compare what they hold", "return set({1: a}) == set({b: 1})"),
    ("return {1: a}.get(b, default=0)", "default", "return {1: a}.get(b, 0)"),
    ("return {1: a}.most_common(1)[0][1]", "does not exist", "return Counter({1: a}).most_common(1)[0][1]"),
    ("return len(Counter([a]) | Counter([b]))", "of Counters is not compiled", None),
    ("return len({[a]: 1})", "Use a tuple", "return len({(a,): 1})"),
    ("return sum(reversed(lazily(a)))", r"reversed\(list", "return sum(reversed(list(lazily(a))))"),
    ("return len(list(zip(lazily(a), evens(b))))", "Write list", "return len(list(zip(list(lazily(a)), evens(b))))"),
    ("return list({a, b} - {1})[0]", r"sorted\(...\)", "return sorted({a, b} - {1})[0]"),
    ("s = {a, b, 9} ; drop(s) ; return list(s)[0]", "loses members", "s = {a, b, 9} ; drop(s) ; return sorted(s)[0]"),
    ("s = {a, b, 9} ; s.discard(9) ; return first(s)", "loses members", None),
    ("return list({8, 0, 16})[a]", "made from other sets", "return sorted({8, 0, 16})[a]"),
    ("return list({Mood.CALM, LANDS[a % 2].mood})[0] is Mood.CALM", "may not even replay", None),
    ("return len(list({'x', str(a)})[0])", "fromkeys", "return len(list(dict.fromkeys(['x', str(a)]))[0])"),
    ("return len({1: twice, 2: 3})", "hold nothing else", None),
    ("return int(sum({0.1, 0.2, a}))", r"sum\(sorted", "return int(sum(sorted({0.1, 0.2, a})))"),
    ("return sorted([Way.UP, Way.DOWN])[a].dy", "key=", "return sorted(Way, key=lambda way: way.dy)[a].dy"),
    ("return isinstance(Price(a).amount, int)", r"float\(...\)", "return isinstance(Price(float(a)).amount, int)"),
    ("extend(pair(a)) ; return len(pair(a))", "Change a copy", "extend(pair(a).copy()) ; return len(pair(a))"),
    ("return int(fibonacci(a) + fibonacci(1.0))", r"Pass int", "return fibonacci(a) + fibonacci(int(1.0))"),
    ("row = [1, 2] ; return sum(k * row.pop() for k in {a} | {b})", "no fixed order", None),
    (
        "return int(max(k or 0.0 for k in {a} | {b}))",
        "no fixed order",
        "return int(max(k or 0.0 for k in sorted({a} | {b})))",
    ),
    ("return max((k for k in {a} | {b}), key=abs)", "fromkeys", "return max(dict.fromkeys([a, b]), key=abs)"),
    ("return len(copy.deepcopy([[[a]]]))", "Copy each level", None),
    ("return a in Colour", r"in list\(Colour\)", "return a in list(Colour)"),
    ("return int(Land(a))", "Use an IntEnum", "return a & (Colour.RED | Colour.BLUE)"),
    ("return Odd.ONE + a", "its own __add__", None),
    ("return ONE == a", "comparing a Fraction", None),
    ("return a % 10 ** 2 + b % 100_000_000_000_000_000_000", "fits in 64 bits", None),
]


def lines(text):
    return text.replace(" ; ", "\n")


@pytest.mark.parametrize("program", EXACT)
def test_exact(program):
    assert_agrees(lines(program), NUMBERS, OUTSIDE)


@pytest.mark.parametrize(("program", "advice", "rewrite"), REFUSED)
def test_refused(program, advice, rewrite):
    with pytest.raises(NotCompilable, match=advice):
        compiled_function(lines(program), OUTSIDE)
    if rewrite:
        assert_agrees(lines(rewrite), NUMBERS, OUTSIDE)


def test_random_programs():
    endings = sum(map(trial, range(25)), Counter())
    assert endings["the same result"] > 0.6 * endings.total()
    assert endings["the same error"] > 0
