"""The standard library and the `rng`, as games use them. Each public function is a case, and must not bail."""

import bisect
import copy
import functools
import heapq
import itertools
import math
import operator
import statistics
import string
from collections import Counter, defaultdict, deque
from copy import deepcopy
from itertools import combinations, product
from math import ceil

from differential.pieces import PRICES, TABLE, Card, Knight, Point, Purse, Suit, clamp
from steelyard.simulator.plain.rng import SharedRng


def products():
    deck = [(suit.name, rank) for suit, rank in product(Suit, range(1, 3))]
    return deck, list(itertools.product((0, 1), repeat=3))


def choosing_cards():
    melds = [meld for size in (2, 3) for meld in combinations(TABLE, size) if sum(meld) == 9]
    orders = list(itertools.permutations("abc")), list(itertools.permutations(range(3), 2))
    return melds, orders, list(itertools.combinations_with_replacement("xy", 2))


def chains():
    return list(itertools.chain([1], (2, 3), "a")), list(itertools.chain.from_iterable([[1, 2], [], [3]]))


def groups():
    runs = [(mark, len(list(run))) for mark, run in itertools.groupby("xxoxxx")]
    by_parity = {odd: list(run) for odd, run in itertools.groupby(sorted(TABLE), key=lambda n: n % 2)}
    return runs, by_parity


def running_totals():
    totals = list(itertools.accumulate(TABLE)), list(itertools.accumulate(TABLE, max, initial=0))
    return totals, [b - a for a, b in itertools.pairwise(TABLE)]


def endless_iterators():
    dealt = list(zip(itertools.cycle("ab"), range(5)))
    square = next(n for n in itertools.count(1) if n * n > 50)
    return dealt, square, list(itertools.islice(itertools.count(10, 5), 1, 4)), list(itertools.repeat("x", 2))


def iterators_that_select():
    ends = list(itertools.takewhile(lambda n: n < 4, TABLE)), list(itertools.dropwhile(lambda n: n < 4, TABLE))
    return ends, list(itertools.compress("abc", [1, 0, 1])), list(itertools.filterfalse(lambda n: n % 2, TABLE))


def iterators_that_pair():
    return list(itertools.zip_longest("abc", [1], fillvalue=0)), list(itertools.starmap(clamp, [(5, 0, 3), (-1, 0, 3)]))


def rounding():
    return math.floor(-2.5), ceil(7 / 2), math.trunc(-2.7), math.fabs(-2), math.copysign(1, -3), math.fmod(7, 3)


def whole_number_maths():
    return math.gcd(12, 18), math.lcm(4, 6), math.isqrt(50), math.comb(6, 2), math.perm(5, 2), math.factorial(6)


def roots_and_logarithms():
    bound = 0.5 + math.sqrt(2 * math.log(30) / 7)
    return bound, math.exp(-1.5), math.log2(10), math.log10(50), math.log(8, 2), math.pow(1.1, 3), 2**0.5, math.tanh(1)


def geometry():
    angles = math.sin(math.pi / 3), math.cos(math.radians(60)), math.degrees(math.atan2(1, 2))
    return angles, math.hypot(3, 4), math.dist((0, 0), (1, 2))


def float_tests_and_totals():
    tests = math.isclose(0.1 + 0.2, 0.3), math.isinf(-math.inf), math.isnan(1.0), math.isfinite(2), (2.0).is_integer()
    return tests, math.prod(TABLE), math.fsum([0.1] * 10)


def averages():
    return statistics.mean(TABLE), statistics.median(TABLE), statistics.fmean(TABLE)


def letters():
    return string.ascii_lowercase[:3], string.ascii_uppercase.index("D"), "7" in string.digits


def shallow_copies():
    purse = Purse(3, [1])
    twin = copy.copy(purse)
    twin.coins += 1
    twin.items.append(2)
    return purse.coins, twin.coins, purse.items, copy.copy(TABLE), copy.copy(PRICES)


def deep_copies():
    state = {"grid": [[0], [1]], "army": [Knight(5)], "seen": {1}, "top": Card(2), "suit": Suit.CLUBS}
    trial = deepcopy(state)
    trial["grid"][0].append(9)
    trial["army"][0].hit(5)
    trial["seen"].add(2)
    lives = state["army"][0].life, trial["army"][0].life
    return state["grid"], trial["grid"], lives, len(state["seen"]), trial["top"].rank, trial["suit"] is Suit.CLUBS


def deep_copies_of_collections():
    counts, hands, recent = deepcopy((Counter("aab"), defaultdict(list, a=[1]), deque([1, 2], maxlen=2)))
    hands["b"].append(counts["z"])
    recent.append(3)
    return dict(counts), dict(hands), list(recent)


class _Table:
    def __init__(self):
        self.pot, self.bets = 3, [1, 2]

    def by_new(self):
        twin = _Table.__new__(_Table)
        twin.pot, twin.bets = self.pot, self.bets[:]
        return twin

    def by_dict(self):
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.bets = list(self.bets)
        return twin


def a_copy_made_with_new():
    table = _Table()
    twin = table.by_new()
    twin.bets.append(twin.pot)
    return table.bets, twin.bets


def a_copy_made_from_the_attributes():
    table = _Table()
    twin = table.by_dict()
    twin.bets.append(twin.pot)
    return table.bets, twin.bets


def reducing():
    return functools.reduce(operator.xor, TABLE), functools.reduce(lambda number, n: 10 * number + n, TABLE, 9)


def partial_functions():
    die = functools.partial(clamp, low=1, high=6)
    return die(9), list(map(die, [0, 3])), functools.partial(max, 0)(-4)


@functools.cache
def _ways(total):
    return int(total == 0) if total <= 0 else sum(_ways(total - roll) for roll in range(1, 7))


@functools.lru_cache(maxsize=64)
def _beside(square):
    return tuple(other for other in (square - 1, square + 1) if 0 <= other < 5)


def cached_functions():
    return _ways(40), _beside(0), _beside(2), _beside(0)


def a_comparison_as_a_key():
    return sorted(TABLE, key=functools.cmp_to_key(lambda a, b: b - a))


def getters():
    hand = [Card(5, "a"), Card(2, "b")]
    lowest, both = min(hand, key=operator.attrgetter("rank")), operator.attrgetter("rank", "name")(hand[0])
    return lowest.name, both, max(PRICES.items(), key=operator.itemgetter(1)), operator.itemgetter(2, 0)(TABLE)


def operators_in_a_table():
    sums = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv, "%": operator.mod}
    tests = [test(7, 2) for test in (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt)]
    return {sign: apply(7, 2) for sign, apply in sums.items()}, tests, tuple(map(operator.add, Point(1, 2), (0, 1)))


def a_priority_queue():
    queue = []
    for entry in [(4, "d"), (1, "b"), (3, "c"), (1, "a"), (9, "e")]:
        heapq.heappush(queue, entry)
    return heapq.heappop(queue), heapq.heappop(queue), queue


def heap_functions():
    heap = [9, 4, 7, 1, 8, 2]
    heapq.heapify(heap)
    swapped = heapq.heappushpop(heap, 5), heapq.heapreplace(heap, 6)
    return swapped, heap, heapq.nlargest(2, TABLE), heapq.nsmallest(2, PRICES, key=len)


def bisecting():
    steps = [2, 5, 5, 9]
    places = bisect.bisect(steps, 5), bisect.bisect_left(steps, 5), bisect.bisect_right(steps, 1)
    bisect.insort(steps, 6)
    bisect.insort_left(steps, 0)
    return places, steps


# Each case of the rng ends with one more draw, which shows that it took as many numbers as CPython does.


def rng_dice():
    rng = SharedRng(1)
    return [rng.randint(1, 6) for _ in range(8)], rng.randint(-3, 3), rng.randint(4, 4), rng.random()


def rng_ranges():
    rng = SharedRng(2)
    return rng.randrange(10), rng.randrange(5, 9), rng.randrange(0, 50, 5), rng.randrange(9, 0, -2), rng.random()


def rng_wide_ranges():
    rng = SharedRng(3)
    return rng.randrange(2**20 - 1), rng.randrange(2**20), rng.randint(0, 10**9), rng.randrange(2**32), rng.random()


def rng_bits():
    rng = SharedRng(4)
    return rng.getrandbits(1), rng.getrandbits(8), rng.getrandbits(32), rng.getrandbits(53), rng.random()


def rng_choice():
    rng = SharedRng(5)
    piles = [TABLE, "abc", (7, 8), range(10, 20), deque([1, 2]), list(PRICES)]
    return [rng.choice(pile) for pile in piles], rng.choice(list(Suit)).name, rng.random()


def rng_shuffle():
    rng, deck, single = SharedRng(6), list(range(52)), [1]
    rng.shuffle(deck)
    rng.shuffle(single)
    rng.shuffle([])
    return deck, single, rng.random()


def rng_sample():
    """CPython samples in one way from a few things, and in another from many."""
    rng = SharedRng(7)
    few = rng.sample(TABLE, 3), rng.sample("abcd", k=4), rng.sample(TABLE, 0), rng.sample(range(21), 5)
    return few, rng.sample(range(22), 5), rng.sample(range(85), 7), rng.sample(range(86), 7), rng.random()


def rng_sample_with_counts():
    rng = SharedRng(8)
    return rng.sample(["red", "blue"], counts=[4, 2], k=5), rng.random()


def rng_choices():
    rng = SharedRng(9)
    weighted = rng.choices("abc", [5, 1, 2], k=6), rng.choices("abc", weights=[0.1, 0, 0.9])
    return rng.choices(range(1, 7), k=5), weighted, rng.choices("abc", cum_weights=[1, 3, 9], k=4), rng.random()


def rng_uniform_and_triangular():
    rng = SharedRng(10)
    return rng.uniform(-1, 1), rng.uniform(0.5, 9), rng.triangular(), rng.triangular(0, 10, 2), rng.random()


def rng_gauss():
    """`gauss` makes two numbers at once, and keeps one for its next call."""
    rng = SharedRng(11)
    return rng.gauss(0, 1), rng.random(), rng.gauss(10, 2), rng.gauss(), rng.random()


def rng_normal():
    rng = SharedRng(12)
    return [rng.normalvariate(5, 2) for _ in range(6)], rng.lognormvariate(0, 0.5), rng.random()


def rng_gamma_and_beta():
    rng = SharedRng(13)
    return [rng.gammavariate(shape, 2) for shape in (0.5, 1, 3)], rng.betavariate(2, 5), rng.random()


def rng_other_distributions():
    rng = SharedRng(14)
    return rng.expovariate(0.5), rng.paretovariate(3), rng.weibullvariate(1, 2), rng.vonmisesvariate(1, 4), rng.random()


def rng_bytes():
    rng = SharedRng(15)
    return list(rng.randbytes(3)), rng.random()


class _Cup:
    def __init__(self, rng):
        self.rng = rng

    def roll(self):
        return self.rng.randint(1, 100)


def rng_kept_by_a_game():
    rng = SharedRng(16)
    cup, draw = _Cup(rng), rng.random
    return cup.roll(), deepcopy(cup).roll(), draw(), sorted("abcd", key=lambda _: rng.random()), rng.random()
