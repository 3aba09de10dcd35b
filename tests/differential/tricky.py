"""Python that a careless compiler would get wrong in silence. Each public function is a case, and may bail.

A case tries one thing, since a bail hides all else in it. Those that raise in CPython end in `_raises`.
"""

import copy
import heapq
import itertools
import math
from collections import Counter, defaultdict, deque
from functools import cache

from differential.pieces import Card, Knight, Point, Purse, Rank, Span, Suit, Unit, triangle
from steelyard.simulator.plain.rng import ChanceRng, SharedRng


def order_of_a_set_as_it_grows():
    squares, orders = set(), []
    for n in range(24):
        squares.add(n * 40 - 200)
        orders.append(list(squares))
    return orders


def order_of_a_set_after_removals():
    squares = set([0, 8, 16, 24])
    squares.remove(8)
    squares.add(32)
    squares.add(8)
    return list(squares), squares.pop(), squares.pop(), list(squares.copy())


def order_of_a_constant_set_display():
    a, b, c, d, e = 64, 32, 8, 16, 0
    return list({64, 32, 8, 16, 0}), list({a, b, c, d, e}), [n for n in {64, 32, 8, 16, 0}]


def order_of_set_operations():
    a, b = set(range(0, 90, 8)), set([80, 16, 3, 48])
    return list(a & b), list(b & a), list(a | b), list(b | a), list(a - b), list(a ^ b)


def order_of_a_set_of_words():
    return list({"wood", "stone", "gold", "tin", "salt"}), [suit.name for suit in set(Suit)]


def order_of_a_set_of_other_things():
    ranks = [card.rank for card in {Card(1), Card(2), Card(3)}]
    return list({(1, 2), (2, 1), (0, -1), (0, -2)}), list({2.5, -1, -2, 1e20}), ranks


def order_of_a_set_after_a_deep_copy():
    squares = set(range(0, 400, 8))
    squares -= set(range(40, 360))
    return list(squares), list(copy.deepcopy(squares))


def order_of_a_dict_after_removals():
    stock = {"a": 1, "b": 2, "c": 3}
    del stock["a"]
    stock["a"], stock["b"] = 4, 5
    return stock.popitem(), stock


def _noting(log):
    def note(value):
        log.append(value)
        return value

    return note


def order_of_evaluation_in_assignments():
    log, row = [], [0, 0, 0]
    note = _noting(log)
    row[note(0)] = note(1)
    row[note(2)] += note(3)
    place = 0
    place, row[place] = 1, 9
    return log, row, {note(4): note(5), note(6): note(7)}, {note(8): note(9) for _ in "x"}


def order_of_evaluation_in_calls():
    log = []
    note = _noting(log)
    Point(y=note(1), x=note(2))
    return note(3) < note(4) < note(0) < note(5), {1: 1}.get(note(1), note(6)), note(0) and note(7), log


def an_operand_is_read_before_the_next_changes_it():
    gold, unit = 1, Unit(9)

    def gain():
        nonlocal gold
        gold += 10
        return gold

    gold += gain()
    unit.life += unit.hit(5)
    return gold + gain() + gold, unit.life


def keys_are_called_once_each_and_in_order():
    log = []
    note = _noting(log)
    return sorted([3, 1, 2], key=note, reverse=True), max([5], key=note), any(note(n) for n in (0, 7, 8)), log


def closures_bind_late():
    effects = []
    for n in range(3):
        effects.append(lambda: n)
    return [effect() for effect in effects], [effect() for effect in [lambda: k for k in range(3)]]


def a_comprehension_has_its_own_variable():
    n = "outer"
    squares = [n * n for n in range(3)]
    for k in range(3):
        k += 10
    return n, squares, k


def an_unbound_local_raises():
    for card in []:
        best = card
    return best


def an_errors_name_after_its_handler_raises():
    error = 1
    try:
        [].pop()
    except IndexError as error:
        pass
    return error


def a_kept_generator_expression_is_lazy():
    hand, bonus = [1, 2], 0
    scores = (card + bonus for card in hand)
    hand.append(3)
    hand, bonus = [], 10
    return list(scores), list(scores)


def a_generator_runs_between_its_uses():
    deck = [1, 2, 3, 4]

    def draws():
        while deck:
            yield deck.pop()

    return [(card, len(deck)) for card in draws()]


def an_iterator_is_used_up():
    cards = iter(range(9))
    return 2 in cards, list(zip(cards, "ab")), list(zip(cards, cards)), list(cards)


def a_group_expires():
    return [(key, list(run)) for key, run in list(itertools.groupby([1, 1, 2, 2]))]


def a_dict_view_is_live():
    stock = {"a": 1}
    values = stock.values()
    stock["b"] = 2
    return list(values), len(values)


def rows_may_be_one_list():
    grid, hands = [[0] * 2] * 2, dict.fromkeys("ab", [])
    grid[0][0] = 1
    hands["a"].append(1)
    return grid, hands


def adding_in_place_changes_an_alias():
    a = b = [1]
    c = d = (1,)
    e = f = {1}
    a += [2]
    a = a + [3]
    c += (2,)
    e |= {2}
    return a, b, c, d, sorted(f)


def a_tuple_or_frozen_dataclass_may_hold_a_list():
    a, b, c, d = ([], 1), ([], 1), Card([]), Card([])
    a[0].append(1)
    c.rank.append(2)
    return a, b, c.rank, d.rank


def a_deep_copy_keeps_aliases_and_circles():
    row, purse = [1], Purse()
    purse.items.append(purse)
    a, b, twin = copy.deepcopy([row, row, purse])
    a.append(2)
    return row, b, twin.items[0] is twin, twin is purse


def a_list_may_be_its_own_argument():
    row = [1, 2]
    row.extend(row)
    row[1:2] = row
    row[::-1] = row
    return row


def a_list_changed_while_iterating():
    hand, queue = [2, 2, 3, 4, 4], [3]
    for card in hand:
        if card % 2 == 0:
            hand.remove(card)
    for n in queue:
        if n:
            queue.append(n - 1)
    return hand, queue, [queue.pop(0) + n for n in reversed(queue)]


def a_dict_grown_while_iterating_raises():
    stock = {1: 1}
    for key in stock:
        stock[2] = 0
    return stock


def a_dict_rekeyed_while_iterating():
    stock, seen = {1: 0, 2: 0, 3: 0}, []
    for key in stock:
        seen.append(key)
        if key == 1:
            del stock[2]
            stock[4] = 0
    return seen


def a_set_shrunk_while_iterating_raises():
    squares = {1, 2, 3}
    for square in squares:
        squares.discard(square)
    return squares


def a_deque_turned_while_iterating_raises():
    order = deque([1, 2, 3])
    for _ in order:
        order.rotate()
    return list(order)


def reading_a_default_dict_adds_a_key():
    points, counts = defaultdict(int), Counter()
    return points["a"] + counts["a"], points.get("b"), dict(points), dict(counts)


def a_counter_keeps_or_drops_zeros():
    stock = Counter(a=1, b=2)
    stock["a"] -= 1
    return dict(stock), dict(stock + Counter()), stock == Counter(b=2), dict(stock) == {"b": 2}, len(stock)


def bools_are_ints_that_print_otherwise():
    yes = True
    kept = yes & yes, yes | 0, max(yes, 1), max(1, yes), 0 or yes, [0, 1].index(yes), isinstance(yes, int)
    return kept, yes + yes, +yes, abs(yes), sum([yes]), yes * 1, f"{yes} {yes:d}", "ab"[yes], round(yes)


def equal_numbers_are_one_key():
    table = {1: "int", 0.0: "float"}
    table[1.0], table[True], table[False] = "float", "bool", "bool"
    return table, table[Rank.LOW], list({True, 1, 1.0}), dict(Counter([2.0, 2]))


def equal_tuples_keep_their_own_types():
    pairs = [(1, 0), (True, False), (1.0, -0.0), Point(1, 0), Span(1, 0)]
    return [repr(pair) for pair in pairs], [pair == (1, 0) for pair in pairs], len(set(pairs)), Card(1) == Card(1.0)


def a_pure_call_tells_equal_arguments_apart():
    return [(str(n), f"{n}", "%s" % n, str((n,))) for n in (1, True, 1.0, 0.0, -0.0, 0, Rank.LOW)]


@cache
def _shown(a, b):
    return str(a), [b]


def a_cache_confuses_equal_arguments_and_shares_its_result():
    first = _shown(1, 0)
    return _shown(1.0, 0), _shown(1, 0) is first


def sums_past_a_machine_word():
    return [(2**bits - 1 + one, -(2**bits) - one) for bits in (31, 59, 60, 61, 62, 63, 64) for one in (0, 1)]


def products_past_a_machine_word():
    seed = 12345
    for _ in range(4):
        seed = seed * 6364136223846793005 % 1000003
    return seed, math.factorial(25) % 1009, sum([2**59] * 40) // 2**59


def shifts_past_a_machine_word():
    return [(1 << n >> n, 5 >> n, -5 >> n) for n in (59, 62, 63, 64, 65, 128)]


def large_ints_against_floats():
    n = 2**53 + 1
    return n == float(n), n > float(n), n / 1, (3 * n) / 3, n + 0.0, int(1e17)


def negative_division():
    pairs = [(-7, 2), (7, -2), (-7, -2), (-6, 3), (-7.5, 2), (7, -2.5), (1, 0.1), (-1e-20, 1)]
    return [(a // b, a % b, divmod(a, b), int(a / b)) for a, b in pairs]


def powers_change_type():
    return [base**power for base, power in ((2, -1), (2, 0), (0, 0), (-2, 3), (2.0, 2), (4, 0.5))]


def halves_round_to_even():
    return [round(x) for x in (0.5, 1.5, 2.5, -0.5)], round(2.675, 2), round(25, -1), round(2.5, 0), f"{0.125:.2f}"


def floats_are_added_in_order_and_not_fused():
    a = 0.1
    return sum([1e16, 1.0, -1e16]), sum([a] * 10), a * 10 - 1, (a + 0.2) + 0.3, a + (0.2 + 0.3)


def floats_keep_every_bit():
    return [x * 1.0 for x in (5e-324, 1e-300, 1.7976931348623157e308, 1 + 2**-52, 1e77, 1e-78)], 1e308 * 10


def not_a_number_compares_false():
    nan = math.inf - math.inf
    return nan == nan, nan != nan, nan < 1, nan >= 1, max(nan, 1), max(1, nan), bool(nan), sorted([3, nan, 1, 2])


def not_a_number_is_found_by_identity():
    nan, other = float("nan"), float("nan")
    return nan in [nan], other in [nan], [nan] == [nan], (nan,) == (other,), len({nan, nan, other})


def negative_zero():
    zero = 0.0
    return -zero, zero * -1, -zero + 0, 0 - zero, max(-zero, zero), sum([-zero]), bool(-zero), -zero == 0, zero % -1


def dividing_a_float_by_zero_raises():
    zero = 0.0
    return 1 / zero


def a_float_power_that_overflows_raises():
    base = 10.0
    return base**400


def the_root_of_a_negative_raises():
    return math.sqrt(len([]) - 1)


def identity_of_equal_tuples():
    return tuple([1, 2]) is tuple([1, 2]), Point(1) is Point(1)


def identity_of_equal_frozen_dataclasses():
    hand = [Card(1), Card(1)]
    return [card is hand[0] for card in hand]


def identity_of_equal_numbers_and_strings():
    n, word = len("a" * 1000), "".join(["go", "ld"])
    return n + 1 is n + 1, n / 2 is n / 2, word is "".join(["go", "ld"])


def equal_dataclasses_are_removed_by_equality():
    first, second = Unit(3), Unit(3)
    army = [first, second]
    army.remove(second)
    return army[0] is second, Unit(3) == Knight(3), [1] == (1,), Suit.CLUBS == 1


def ties_keep_their_order():
    cards = [(n * 7 % 3, n) for n in range(100)]
    up, down = sorted(cards, key=lambda card: card[0]), sorted(cards, key=lambda card: card[0], reverse=True)
    return up, down, max(cards, key=lambda card: card[0]), min(cards, key=lambda card: card[0])


def ties_in_the_library():
    words = ["bb", "a", "cc", "d"]
    return Counter("cabbac").most_common(2), heapq.nlargest(3, words, key=len), sorted([1.0, True, 1, 0])


def sorting_by_a_partial_order():
    return [sorted(each) for each in sorted([{3}, {1, 2}, {1}, {2, 3}, set(), {1, 2, 3}, {2}])]


def sorting_unlike_things_raises():
    return sorted([(1, "pass"), (1, 2)])


def a_list_in_a_key_raises():
    return (1, [2]) in {(1, 2): 3}


def an_index_before_the_start_raises():
    return [1, 2][len("abc") * -1]


def unpacking_too_many_raises():
    a, b = list(range(3))
    return a, b


def changing_a_frozen_dataclass_raises():
    card = Card(1)
    card.rank = 2
    return card.rank


def an_attribute_not_yet_set_raises():
    marked, plain = Unit(1), Unit(1)
    marked.stunned = True
    return plain.stunned


def an_attribute_hides_its_classes():
    tough, plain = Unit(9), Unit(9)
    tough.armour += 4
    tough.power = lambda: 99
    return tough.hit(6), plain.hit(6), Unit.armour, tough.power(), plain.power()


def a_string_is_not_a_sequence_pattern():
    def kind(move):
        match move:
            case [_, _]:
                return "pair"
            case True:
                return "true"
            case 1:
                return "one"

    return [kind(move) for move in ("ab", (1, 2), range(2), deque([1, 2]), {1: 1, 2: 2}, 1, True, 1.0)]


def finally_has_the_last_word():
    def attempt(log):
        for n in range(3):
            try:
                if n == 0:
                    continue
                return log.pop()
            finally:
                log.append(n)
                if n == 1:
                    break
        return log

    return attempt([])


def work_done_before_an_error_stays():
    hand, pair = [], ([1],)
    try:
        hand.extend(6 // n for n in (3, 2, 0, 1))
    except ArithmeticError:
        hand.append("caught")
    try:
        pair[0] += [2]
    except TypeError:
        hand.append(pair)
    return hand


def a_default_is_made_once():
    step = 1

    def remember(card, seen=[], by=step):
        seen.append(card + by)
        return len(seen)

    step = 100
    return remember(1), remember(2), remember(3, []), remember(4)


# Each of these cases leaves its module as it found it, so that either engine may run it first, or twice.
_SUPPLY = {"gold": [1, 2]}
_turns = 0


def _remember(card, seen=[]):
    seen.append(card)
    return seen


def a_default_outlives_the_call():
    _remember(1)
    seen = _remember(2)
    return seen.pop(), seen.pop()


def a_constant_changed_through_an_alias():
    pile = dict(_SUPPLY)["gold"]
    pile.append(3)
    return len(_SUPPLY["gold"]), pile.pop()


def a_global_assigned():
    global _turns
    _turns += 1
    seen = (lambda: _turns)()
    _turns -= 1
    return seen


def a_class_attribute_assigned():
    Unit.armour += 2
    life = Unit(9).hit(5)
    Unit.armour -= 2
    return life


def recursion_within_the_limit():
    return triangle(700)


def recursion_past_the_limit_raises():
    return triangle(5000)


def recursion_without_end_raises():
    def forever(n):
        return forever(n + 1)

    return forever(0)


def comparing_circular_lists_raises():
    a, b = [], []
    a.append(a)
    b.append(b)
    return a == b


def a_copied_rng_draws_the_same_or_shares():
    real, shared = ChanceRng(1), SharedRng(1)
    return copy.deepcopy(real).random(), real.random(), copy.deepcopy(shared).random(), shared.random()


def seeding_the_rng_changes_no_draw():
    rng = SharedRng(1)
    state = rng.getstate()
    first = rng.random()
    rng.setstate(state)
    rng.seed(5)
    return first, rng.random()


def an_rng_draws_more_than_a_word():
    rng = SharedRng(1)
    return rng.getrandbits(0), rng.getrandbits(64) % 1000, rng.randrange(10**30) % 1000, rng.random()


def choosing_from_nothing_raises():
    return SharedRng(1).choice([])


def sampling_a_set_raises():
    return SharedRng(1).sample({1, 2, 3}, 2)


def an_errors_message():
    try:
        raise ValueError(f"cannot afford {7}")
    except Exception as error:
        return str(error)
