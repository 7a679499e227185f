"""Random programs over the whole compiled subset.

In a form, <sort> is an expression of that sort, <$sort> a variable of it (the same one throughout a statement), and
<block> some statements (<lap> in a loop, <here> unindented). Forms are parted by semicolons.
A program reports what it works out with `see`, which also shows the order of evaluation.
"""

import random
import re

SUPPORT = """
import bisect, copy, heapq, operator, statistics
from collections import Counter, defaultdict, deque
from itertools import accumulate, count, cycle, groupby, islice, repeat
from itertools import chain, combinations, combinations_with_replacement, pairwise, permutations, product

class Vector(Record):
    x: int
    y: int
    def __add__(self, other):
        if isinstance(other, Vector): return Vector(self.x + other.x, self.y + other.y)
        return NotImplemented
    def __rmul__(self, times): return Vector(int(times) * self.x, self.y)
    def __isub__(self, other): return Vector(self.x - other.x, 0)
    def __neg__(self): return Vector(-self.x, -self.y)
    def __abs__(self): return abs(self.x) + abs(self.y)
    def __bool__(self): return self.x > 0
    def __eq__(self, other): return self.x == other.x if isinstance(other, Vector) else NotImplemented
    def __ne__(self, other): return not isinstance(other, Vector) or self.y != other.y
    def __contains__(self, item): return item == self.y
    def __iter__(self):
        yield self.x
        yield self.y

SQUARES = {k: k * k for k in range(-9, 30)}
ODD = frozenset(range(-7, 40, 2))
MIXED = (1, 2.5, True, Colour.BLUE, -0.0)
NAMED = {(k, Mood.WILD): k / 2 for k in range(12)}
NAMED |= {Card(Colour.RED, 1): 7, None: 1, "red": True, 2.0: 3, frozenset({1, 2}): 4}
COUNTS, FEW = Counter([1, 1, 2, 5]), [3, 1, 2]

def see(g, n):
    g.steps += 1
    assert g.steps < 3000 and abs(n) < 10 ** 12
    g.trace = (g.trace * 31 + n + 7) % 1_000_000_007
    return n
def see_num(g, x):
    see(g, isinstance(x, bool) + 2 * isinstance(x, float) + 4 * isinstance(x, Colour))
    see(g, int(x * 2.0 ** 30) % 1009 + int(x) if math.isfinite(x) else (x > 0) - (x < 0))
def see_maybe(g, x): see(g, -99 if x is None else x)
def see_text(g, x): see(g, ("", "red", "calm", "wild", "RED", "BLUE").index(x))
def see_mood(g, x): see(g, x is Mood.WILD)
def see_card(g, x): see(g, 100 * x.colour + x.value)
def see_each(g, items, look=see):
    see(g, len(items))
    for item in items: look(g, item)
def see_nums(g, x): see_each(g, x, see_num)
def see_cards(g, x): see_each(g, x, see_card)
def see_rows(g, x): see_each(g, x, see_each)
def see_set(g, x): see_each(g, sorted(x), see_num); see(g, isinstance(x, set))
def see_dict(g, x): see_each(g, x, see_num); see_each(g, x.values()); see(g, isinstance(x, Counter))
def see_groups(g, x): see_rows(g, x.values())
def see_vector(g, x): see(g, x.x); see(g, x.y)
def see_key(g, x): see(g, x in NAMED)
def tally(g, items):
    for item in items:
        yield see(g, item)
    see(g, -1)
class Keep(Action):
    dice: tuple[int, ...]
    last: int = 0
def see_keep(g, x): see_each(g, x.dice)
def see_word(g, x): see(g, len(x) + 100 * x.count("1") + 1000 * (x < "b"))
def odd_sum(members, n):
    total = 0
    for member in members:
        if member > n: total += member > n + 1
    return total
def reach(row, n):
    found = []
    def visit(place, step=1):
        if 0 <= place < len(row) and place not in found and row[place] != n:
            found.append(place)
            visit(place - step)
            visit(place + 2)
    visit(0)
    return found
def same(x): return x
def heaped(items, extra):
    heap = list(items)
    heapq.heapify(heap)
    heapq.heappush(heap, extra)
    return [heapq.heappop(heap), *heap]
def lengthen(items, n):
    scratch = [n] * 9
    items += scratch[: n % 10 * (len(items) < 300)]
    return len(items)
def stock(table, n):
    for k in range(n % 25): table[k * 3] = len([k, n])
    return len(table)
"""

# For each sort: what reports a value of it (None if no variable holds one), then its forms. The first has no holes.
SORTS = {
    "int": """see
        a ; b ; k ; k ; 0 ; 1 ; 3 ; -2 ; see(g, <int>) ; see(g, <int>) ; (<int> + <int>) ; (<int> - <int>)
        (<int> * <int> % 101) ; (<int> // <divisor>) ; (<int> % <divisor>) ; (<int> & <int>) ; (<int> ^ <int>)
        ~<int> ; (<int> << <int> % 5) ; (<int> >> <int> % 70) ; (<int>).bit_length() ; int(<num>) ; round(<num>)
        math.floor(<num>) ; math.ceil(<num>) ; math.gcd(<int>, <int>) ; abs(<vector>) ; len(<sized>) ; len(<sized>)
        sum(<ints>) ; max(<ints>, default=<int>) ; min(<int>, <int>, <int>)
        min(<ints>, key=lambda k: <num>, default=0) ; next(<lazy>, <int>) ; <row>[<index>] ; <row>.count(<num>)
        <$list>.pop() ; <$list>.pop(<index>) ; (<list> + [<int>]).index(<index>) ; <dict>.get(<num>, <int>)
        <$dict>.setdefault(<num>, <int>) ; <$dict>[<index>] ; <counter>[<num>] ; <card>.value ; <card>.double
        <colour>.value ; (<int> if <truth> else <int>) ; (<maybe> or <int>) ; (<int> and <int>) ; <vector>.y
        lengthen(<$list>, <int>) ; stock(<$dict>, <int>) ; STEPS[<int> % 2](<int> % 9) ; fibonacci(<int> % 12)
        (lambda k, j=<int>: <int> - j)(<int>) ; math.prod(k % 3 + 1 for k in <list>[:9]) ; LANDS[<int> % 2].cost
        sum(k * j for k, j in <pairs>) ; sum(see(g, k) - see(g, j) for k, j in <pairs>) ; len(list(<ints>))
        <$dict>.pop(<num>, <int>) ; <$dict>.pop(<index>) ; <$dict>.popitem()[1] ; <counter>.total() ; len(<word>)
        odd_sum(<set>, <int>) ; int(str(<int> + 0)) ; bisect.bisect(<row>, <num>) ; bisect.bisect_left(<row>, <num>)
        functools.reduce(operator.sub, <ints>, <int>) ; functools.reduce(lambda k, j: <int>, <list> + [1])
        functools.partial(max, <int>)(<int>) ; operator.itemgetter(<index>)(<row>) ; <queue>[<index>]
        getattr(<card>, 'value' if <truth> else 'double') ; <$queue>.popleft() ; <$queue>.pop() ; len(<queue>)
        {0: twice, 1: lambda k: <int>}.get(<int> % 3, square)(<int> % 9) ; [twice, lambda k: <int>][<index>](<int>)
        max(set(<row>), key=lambda k: <num>, default=0)""",
    "word": """see_word
        'a1' ; <text> ; f"{a}:{k + 1:>3}" ; f"{b / 4!r} {Mood.WILD}" ; str(<int> + 0) ; <word>.upper()
        (<word> + <word>)[:40] ; <word>[<bound>:<bound>] ; <word>.replace('1', <text>)""",
    "keep": "see_keep ; Keep((1, 2)) ; Keep(tuple(int(k) for k in <list>[:9])) ; <keep>.replace(last=b) ; Keep((a, b))",
    "divisor": "- ; 3 ; -4 ; 2 ; 8 ; (<int> or 5) ; (<int> or -1) ; b",
    "index": "- ; 0 ; -1 ; 0 ; 1 ; False ; <int> % 2 ; <int>",
    "bound": "- ; None ; None ; <int> ; <maybe> ; <bool>",
    "num": """see_num
        0.5 ; a ; -1.25 ; 2.0 ; (a / 4) ; -0.0 ; 0.1 ; <int> ; <int> ; <bool> ; <colour> ; MIXED[<int> % 5]
        (<num> + <num>) ; (<num> - <num>) ; (<num> * <num>) ; (<num> / <divisor>) ; (<num> // (<num> or 0.3))
        (<num> % (<num> or -0.7)) ; (-<num>) ; (+<num>) ; abs(<num>) ; float(<num>)
        ((<int> % 4 + 1) ** (<int> % 5 - 2)) ; (abs(<num>) ** 0.5) ; divmod(<num>, <divisor>)[<int> % 2]
        max(<num>, <num>) ; min(<num>, <num>, math.inf) ; max(<nums>, default=-1) ; sum(<nums>) ; sum(<nums>, <num>)
        (<num> if <truth> else <num>) ; (<num> or <num>) ; (<num> and <num>) ; math.sqrt(abs(<num>))
        math.log(<num> + 9) ; math.tanh(<num>) ; math.fmod(<num>, 1.5) ; ((<bool> if <truth> else <int>) | <bool>)
        (<bool> ^ <bool>) ; same(<num>) ; NAMED.get(<key>, 0) ; min(<set>, default=0)
        statistics.mean(int(k) for k in <list> + [1]) ; math.hypot(<num>, 1)
        (<int>, <num>, <bool>)[<int> % 3] ; math.exp(-math.inf if <truth> else 1)""",
    "bool": """see_num
        True ; False ; (a > b) ; (<num> < <num>) ; (<num> == <num>) ; (<int> <= <num> != <num>) ; (not <truth>)
        (<any> == <any>) ; (<any> != <any>) ; (<row> == <row>) ; (<list> < <list>) ; (<tuple> >= <tuple>)
        (<nums> <= <list>) ; (<set> == <set>) ; (<set> <= <set>) ; (<set> > <set>) ; (<card> < <card>)
        (<key> == <key>) ; (<vector> == <vector>) ; (<vector> != <vector>) ; (<maybe> is None) ; (<list> is <$list>)
        (<num> is True) ; (<num> is Colour.BLUE) ; (<num> in <container>) ; (<maybe> not in <container>)
        (<card> in <cards>) ; (<key> in <groups>) ; (<key> in NAMED) ; ((<num>, <int>) in <dict>.items())
        (<list> in <rows>) ; (<num> in {1, <int>}) ; (<text> == <text>) ; any(<ints>) ; all(<truth> for k in <ints>)
        isinstance(<any>, int) ; isinstance(<any>, (float, list, frozenset)) ; isinstance(<any>, Card | dict | None)
        (type(<num>) is int) ; bool(<truth>) ; <card>.beats(<card>)
        ((<int>, <maybe> if a else 0) < (<int>, <int>)) ; (2 ** 53 + <int> > 2.0 ** 53 + <int>)
        ((2 ** 60 + <int> * 77) / <divisor> % 1024 > 500) ; (<vector> in [<vector>, <vector>])
        (<keep> == <keep>) ; (<keep> < <keep>) ; (<keep> in {<keep>, <keep>}) ; (<word> <= <word>) ; (<text> in <word>)
        <word>.startswith(<text>) ; <set>.issubset(<ints>) ; <set>.issuperset(<row>) ; <set>.isdisjoint(<ints>)
        (<counter> >= <counter>)""",
    "truth": "- ; a ; <bool> ; <bool> ; <bool> ; <any> ; (<truth> and <truth>) ; (<truth> or <truth>)",
    "any": """-
        None ; <int> ; <num> ; <maybe> ; <list> ; <tuple> ; <set> ; <card> ; <mood> ; <text> ; <vector> ; <key>
        (<any> if <bool> else <any>)""",
    "maybe": """see_maybe
        None ; <int> ; (<int> if <truth> else None) ; <dict>.get(<num>) ; next(<lazy>, None)
        max(<ints>, default=None)""",
    "colour": """see_num
        Colour.RED ; Colour.BLUE ; Colour(<int> % 2 * 3 + 1) ; <card>.colour ; max(<colour>, <colour>)""",
    "mood": "see_mood ; Mood.CALM ; Mood.WILD ; LANDS[<int> % 2].mood ; Mood('calm' if <truth> else 'wild')",
    "text": "see_text ; 'red' ; '' ; <mood>.value ; <colour>.name ; (<text> or <text>)",
    "card": """see_card
        DECK[1] ; Card(<colour>) ; Card(<colour>, int(<int>)) ; <card>.replace(value=int(<int>)) ; DECK[<int> % 6]
        max(<cards> + DECK[:1]) ; min(<card>, <card>, key=lambda card: card.value)""",
    "vector": """see_vector
        Vector(a, 1) ; Vector(int(<int>), b) ; (<vector> + <vector>) ; (<num> * <vector>) ; (-<vector>)""",
    "key": """see_key
        None ; <num> ; <card> ; <text> ; (<int>, <mood>) ; (<num>, Mood.WILD) ; tuple(<list>[:2])
        frozenset(<list>[:2])""",
    "list": """see_each
        [a, b, 2] ; [] ; [<int>, <int>] ; [<int> for k in <ints>] ; [<int> for k in <ints> if <truth>]
        list(<ints>) ; [k + j for k in <row>[:4] for j in range(k % 3)] ; sorted(<ints>)
        sorted(<ints>, reverse=<bool>) ; sorted(<ints>, key=lambda k: <num>, reverse=<bool>)
        sorted(<ints>, key=lambda k: (k % 3, <bool>)) ; [k * <int> % 23 for k in range(<int> % 70)]
        (<list> + <list>) ; (<list>[:5] * (<int> % 4 - 1)) ; (<bool> * <list>) ; <list>[<bound>:<bound>]
        <list>[<bound>:<bound>:<divisor>] ; <list>.copy() ; FEW.copy() ; [*<ints>, <int>]
        (<list> if <truth> else <list>) ; (<list> or <list>) ; same(<list>) ; (<rows> + [[1]])[<index>]
        <$groups>.setdefault(<key>, []) ; sum(<rows>, []) ; reach(<list>, <int>) ; list(set(<row>))
        list({k * <int> * 977 % 1001 - 99 for k in range(<int> % 90)}) ; heaped(<ints>, <int>) ; copy.copy(<list>)
        [k + sum(j) for k, j in groupby(<row>, key=lambda k: <int> % 2)] ; heapq.nlargest(<int>, <row>)
        [k + next(j) for k, j in groupby(<row>)] ; heapq.nsmallest(<int>, <row>, key=abs)""",
    "nums": """see_nums
        [0.5, a] ; [<num>, <num>] ; [<num> for k in <ints>] ; sorted(<nums>) ; sorted(<set>) ; list(<dict>)
        list(MIXED) ; [k for k, _ in <counter>.most_common(<maybe>)] ; list(<dict>.keys()) ; (<nums> + <list>)
        [0.1] * (<int> % 12) ; list(Counter(<list>).elements())""",
    "tuple": """see_each
        (a, 1) ; () ; PRIMES ; (<int>,) ; (<int>, <int>, <int>) ; tuple(<ints>) ; (<tuple> + <tuple>)
        RAGGED[<int> % 4] ; <tuple>[<bound>:<bound>] ; <tuple>[::-1] ; (<tuple>[:3] * 2) ; (*<ints>, <int>)
        (<tuple> if <truth> else <tuple>) ; <keep>.dice""",
    "row": "- ; FEW ; <list> ; <list> ; <tuple> ; (FEW if <truth> else <list>)",
    "range": "- ; range(3) ; range(<int> % 12) ; range(<int> % 9, <int> % 30 - 9, <divisor>)",
    "cards": """see_cards
        DECK[:3] ; [<card>, <card>] ; [<card> for k in <ints>] ; sorted(<cards>)
        sorted(set(<cards>), reverse=True) ; sorted(<cards>, key=lambda card: card.value % 2)
        list({card: 1 for card in <cards>}) ; list(set(<cards>))""",
    "rows": """see_rows
        [[a], []] ; [<list>, <list>] ; [<list>] * 2 ; [<list> for k in range(<int> % 4)] ; sorted(<rows>)
        copy.deepcopy(<rows>) ; [list(k) for k in set(combinations(<list>[:6], <int> % 4))]
        <rows>[::-1] ; list(<groups>.values()) ; [list(k) for k in combinations(<list>[:5], <int> % 4)]
        [list(k) for k in permutations(<list>[:3], <int> % 5)]
        [list(k) for k in product(<list>[:3], repeat=<int> % 3)]
        [list(k) for k in combinations_with_replacement(<list>[:3], <int> % 4)]""",
    "set": """see_set
        {a, 1} ; set() ; {<num>, <num>} ; set(<ints>) ; frozenset(<nums>) ; {<num> for k in <ints>} ; ODD
        <set>.copy() ; set(range(<int> % 40)) ; (<set> | <set>) ; (<set> & <set>) ; (<set> - <set>)
        (<set> ^ <set>) ; set(<dict>) ; <set>.union(<ints>) ; <set>.difference(<ints>) ; <set>.intersection(<row>)""",
    "open": "see_set ; {b, 2} ; set(<set>) ; set(range(<int> % 40))",
    "dict": """see_dict
        {a: b, 0: 1} ; {} ; {<num>: <int>, <num>: <int>} ; {<num>: <int> for k in <ints>} ; dict(<pairs>)
        dict(SQUARES) ; dict(<dict>) ; <dict>.copy() ; <counter> ; defaultdict(int)
        {k: k for k in range(<int> % 30)} ; dict.fromkeys(<ints>, <int>)""",
    "counter": """see_dict
        Counter() ; Counter(<ints>) ; Counter(<nums>) ; Counter(<dict>) ; <counter>.copy() ; COUNTS.copy()
        (<counter> + <counter>) ; (<counter> - <counter>)""",
    "groups": "see_groups ; {0: [a]} ; defaultdict(list) ; {<key>: <list> for k in <ints>} ; <groups>.copy()",
    "queue": "see_each ; deque([a, 4, b]) ; deque() ; deque(<ints>)",
    "view": "see_each ; {1: b}.values() ; <dict>.values() ; <$dict>.values() ; SQUARES.values()",
    "sized": "- ; FEW ; <row> ; <set> ; <dict> ; <range> ; <view> ; <cards> ; <groups> ; <dict>.items()",
    "container": "- ; SQUARES ; <row> ; <set> ; <dict> ; <range> ; <view> ; <lazy> ; <dict>.keys() ; <vector> ; <nums>",
    "lazy": """-
        lazily(3) ; (<int> for k in <ints>) ; (<int> for k in <ints> if <truth>) ; tally(g, <ints>)
        tally(g, <ints>) ; map(lambda k: <int>, <ints>) ; filter(lambda k: <truth>, <ints>) ; filter(None, <ints>)
        iter(<ints>) ; reversed(<row>) ; reversed(<range>) ; chain(<ints>, <ints>) ; evens(<int> % 7)
        (k - j for k, j in <pairs>) ; (<$list>.pop() for _ in range(2)) ; accumulate(<ints>)
        accumulate(<ints>, lambda k, j: <int>, initial=<maybe>) ; islice(<ints>, <int> % 5) ; repeat(<int>, <int> % 4)
        islice(<ints>, <int> % 4, <maybe>, <int> % 3 + 1) ; islice(cycle(<ints>), 7)
        islice(count(int(<int>), 2), 3)""",
    "ints": "- ; PRIMES ; <list> ; <$list> ; <row> ; <range> ; <lazy> ; <lazy> ; <view> ; <vector> ; <queue>",
    "pairs": """-
        enumerate(FEW) ; enumerate(<ints>, <int>) ; zip(<ints>, <row>) ; zip(<row>, <ints>) ; pairwise(<ints>)
        zip(<range>, <ints>, strict=<truth>) ; product(<list>[:4], <ints>) ; combinations(<row>[:5], 2)
        ((k + i, j) for k, j, i in zip(<$list>, <lazy>, <row>)) ; ((int(k), j) for k, j in <dict>.items())""",
}
# Here | starts a new line, and ¦ is the bar between patterns.
STATEMENTS = """
    <$int> += <int> ; <$num> *= <num> ; <$num> -= <num> ; <$vector> -= <vector> ; <$vector> += <vector>
    <$tuple> += <tuple> ; <$list>.append(<int>) ; <$list>.insert(<int>, <int>) ; <$list>.extend(tally(g, <ints>))
    <$list> += <row> ; <$list> *= <int> % 3 ; <$list>[<index>] = <int> ; <$list>[<index>] += <int>
    del <$list>[<index>] ; <$list>.reverse() ; <$list>.clear() ; <$list>.sort(reverse=<bool>)
    <$list>.sort(key=lambda k: <num>) ; <$nums>.append(<num>) ; <$nums>.sort() ; if k in <$list>: <$list>.remove(k)
    <$cards>.append(<card>) ; <$rows>.append(<list>) ; <$rows>[0] += <list> ; <$rows>[<index>].append(<int>)
    <$open>.add(<num>) ; <$open>.discard(<num>) ; <$open>.update(<ints>) ; <$open>.clear() ; <$open>.remove(<index>)
    <$open> |= <set> ; <$open> -= <set> ; <$open> &= <set> ; <$open> ^= <set> ; <$dict>[<num>] = <int>
    <$dict>[<index>] += 1 ; <$dict>.clear() ; <$counter>[<num>] -= <int> ; <$groups>[<key>] = <list>
    <$groups>.setdefault(<key>, []).append(<int>) ; <$groups>[0].append(<int>) ; k, <$int> = <$int>, <int>
    k, *<$list> = <ints> ; *<$list>, k, <$int> = <list> + [1, 2] ; k, <$int> = <vector>
    <$list>[0], k = <int>, <int> ; <$int> = (<maybe> if b > 4 else 1) + 1 ; assert <truth> or <truth> or <truth>
    if (k := <int>) > 2: see(g, k) ; if <truth>:<block>|else:<block> ; if <truth>:<block> ; for k in <ints>:<lap>
    for k in <ints>:<lap>|else:<block> ; for k in <$list>:<lap> ; for k, <$int> in <pairs>:<lap>
    for <$num> in <$dict>:<lap> ; while see(g, 1) and <truth>:<lap>|    break
    for k in <ints>:|    <$open>.discard(k)|    <$open>.add(k * 7 % 31)
    del <$dict>[<index>] ; <$dict>.update(<dict>) ; <$counter>.update(<ints>) ; <$counter>.subtract(<counter>)
    <$counter> -= <counter> ; <$counter> += <counter> ; del <$list>[<bound>:<bound>] ; <$list>[<bound>:<bound>] = <row>
    <$queue>.append(<int>) ; <$queue>.appendleft(<int>) ; <$queue>.rotate(<int>) ; <$queue>.extend(<ints>)
    <$queue>[<index>] = <int> ; if k in <$queue>: <$queue>.remove(k)
    waiting = <lazy>|pass<here>|see(g, sum(waiting))
    waiting = <pairs>|pass<here>|see(g, sum(k * j for k, j in waiting))
    def inner(j):|    nonlocal k|    k += j|    return <int>|see(g, inner(<int>) + k + inner(1))
    match <any>:|  case Card(Colour.RED, k) if <truth>:<block>|  case True ¦ None:<block>
    match <any>:|  case (k, 1) ¦ [_, k, _]:<block>|  case [k] if <truth>:<block>
    match <any>:|  case 1 ¦ 'red' ¦ Mood.WILD:<block>|  case float():<block>|  case _:<block>
    match <any>:|  case Vector(x=k, y=1):<block>|  case (k, 2) ¦ Card(value=k):<block>
"""


# In half of the programs, one variable of each of these sorts is a field instead.
FIELDS = {
    "list": "list[int]",
    "rows": "list[list[int]]",
    "cards": "list[Card]",
    "tuple": "tuple[int, ...]",
    "open": "set[int]",
    "counter": "Counter[int]",
}


_FIRST_VALUES = {
    "list": "[4, 0, 2]",
    "rows": "[[1], [], [2, 3]]",
    "cards": "DECK[:2]",
    "tuple": "(5, 6)",
    "open": "set(range(-3, 12))",
    "counter": "Counter([3, 1, 3])",
}


def _forms(text):
    return [form for line in text.splitlines() for form in line.strip().split(" ; ") if form]


_REPORTERS = {sort: text.split()[0] for sort, text in SORTS.items()}
_FORMS = {sort: _forms(text)[1:] for sort, text in SORTS.items()}
_HELD = [sort for sort, reporter in _REPORTERS.items() if reporter != "-"]


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.variables = {}
        self.themes = self.rng.sample(_HELD, 3)  # so that statements meet the same few variables
        self.waits = 0
        self.has_fields = seed % 2

    def variable(self, sort):
        name = f"{sort}{self.rng.choice('112')}"
        name = f"g.{name}" if self.has_fields and sort in FIELDS and name.endswith("1") else name
        self.variables[name] = sort
        return name

    def expression(self, sort, depth):
        if sort in _HELD and self.rng.random() < (0.2 if depth > 0 else 0.5):
            return self.variable(sort)
        forms = _FORMS[sort]
        if depth <= 0:
            forms = [form for form in forms if not re.search(r"<\w", form)]
        return self.filled(self.rng.choice(forms), depth - (sort in _HELD or sort in ("lazy", "pairs")), {})

    def filled(self, form, depth, named):
        def fill(hole):
            if hole[1]:
                return named.setdefault(hole[2], self.variable(hole[2]))
            return self.expression(hole[2], depth) if hole[2] in SORTS else hole[0]

        return re.sub(r"<(\$?)(\w+)>", fill, form)

    def statement(self, depth, looping):
        rng, named = self.rng, {}
        forms = [form for form in _forms(STATEMENTS) if depth or "|" not in form.replace(" |= ", "")]
        forms = [form for form in forms if depth or not re.search("<block>|<lap>", form)]
        themed = [form for form in forms if any(f"<${sort}>" in form for sort in self.themes)]
        sort = rng.choice(rng.choice([_HELD, self.themes, ["int", "bool", "num", "list"]]))
        leaving = [f"if <truth>: {rng.choice(['break', 'continue'])}"] if looping else forms
        form = rng.choice(rng.choice([forms, forms, themed or forms, leaving, *[[f"<${sort}> = <{sort}>"]] * 3]))
        self.waits += 1
        form = re.sub(r"\b(waiting|inner)\b", rf"\g<1>{self.waits}", re.sub(r"\|(?!=)", "\n", form)).replace("¦", "|")
        lines = []
        for line in self.filled(form, rng.randint(1, 3), named).splitlines():
            head, hole = re.fullmatch(r"(.*?)(?:<(block|lap|here)>)?", line).groups()
            inside = self.block(depth - 1, looping or hole == "lap") if hole else []
            inside = ["see(g, k)", *inside] if hole == "lap" else inside
            lines += [head, *(each if hole == "here" else "    " + each for each in inside)]
        return lines + [f"{_REPORTERS[sort]}(g, {name})" for sort, name in named.items()]

    def block(self, depth, looping=False, most=2):
        return [line for _ in range(self.rng.randint(1, most)) for line in self.statement(depth, looping)]

    def fields(self):
        """The declarations of those that the program uses."""
        used = {name[2:]: sort for name, sort in self.variables.items() if name.startswith("g.")}
        return {name: f"{name}: {FIELDS[sort]} = {_FIRST_VALUES[sort]}" for name, sort in used.items()}

    def program(self):
        """The source of `f(g, a, b)`."""
        body = self.block(2, most=3) + self.block(1, most=3)
        starts = [f"{name} = {_FORMS[sort][0]}" for name, sort in self.variables.items() if "." not in name]
        ends = [f"{_REPORTERS[sort]}(g, {name})" for name, sort in self.variables.items()]
        return "\n    ".join(["def f(g, a, b):", "k = a + 1", *starts, *body, *ends, "see(g, k)"])
