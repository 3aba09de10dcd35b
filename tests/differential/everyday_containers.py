"""The built-in containers and those of `collections`. Each public function is a case, and must not bail."""

from collections import Counter, OrderedDict, defaultdict, deque

from differential.pieces import PRICES, TABLE

CORNERS = frozenset({(0, 0), (0, 2), (2, 0), (2, 2)})


def list_growing():
    hand = [3]
    hand.append(5)
    hand.extend([1, 2])
    hand.extend(n * 2 for n in range(2))
    hand.insert(0, 9)
    hand.insert(-1, 8)
    hand += (7,)
    return hand


def list_shrinking():
    hand = [3, 5, 1, 5, 2, 8, 9]
    drawn = hand.pop(), hand.pop(0), hand.pop(-2)
    hand.remove(5)
    del hand[0]
    kept = hand.copy()
    hand.clear()
    return drawn, kept, hand


def list_searching():
    return TABLE.index(1), TABLE.index(1, 2), TABLE.count(1), 4 in TABLE, 9 not in TABLE, len(TABLE), TABLE[-2]


def list_ordering():
    a, b, c = list(TABLE), TABLE[:], ["pear", "fig", "apple"]
    a.sort()
    b.reverse()
    c.sort(key=len, reverse=True)
    return a, b, c, sorted(TABLE, reverse=True), sorted(PRICES), sorted(PRICES, key=PRICES.get)


def list_operators():
    deck = ["copper"] * 3 + 2 * ["estate"]
    deck *= 2
    return deck, [1, 2] == [1, 2], [1, 2] != [2, 1], [1, 2] < [1, 3], [2] >= [1, 9], sum([[1], [2, 3]], [])


def slices():
    deck = list(range(8))
    return deck[:3], deck[3:], deck[-2:], deck[:-2], deck[1:6:2], deck[::-1], deck[5:2:-1], deck[6:20], deck[4:2]


def slice_assignment():
    deck = list(range(8))
    deck[:2] = [9]
    deck[-1:] = [7, 7, 7]
    del deck[1:3]
    deck[::3] = [0, 0, 0]
    deck[:] = [card for card in deck if card != 5]
    deck[0], deck[-2] = deck[-2], deck[0]
    return deck


def grids():
    grid = [["."] * 3 for _ in range(2)]
    grid[1][2] = "x"
    before = [row[:] for row in grid]
    grid[0][0] = "o"
    return before, list(zip(*grid)), [list(row) for row in zip(*grid[::-1])], "\n".join("".join(row) for row in grid)


def a_long_list():
    log = []
    for turn in range(5000):
        log.append((turn, turn % 7))
    return len(log), log[-1], sum(roll for _, roll in log), sorted(log, key=lambda entry: entry[1])[800]


def enumerate_zip_and_reversed():
    names, scores = ["ann", "bob", "cy"], [4, 9, 2]
    ranked = [(place, name, score) for place, (name, score) in enumerate(zip(names, scores, strict=True), start=1)]
    return ranked, list(zip(scores, scores[1:])), list(reversed(names)), list(enumerate("ab"))


def map_and_filter():
    odd = filter(lambda n: n % 2, TABLE)
    return list(map(str, odd)), list(map(max, [1, 5], [4, 2])), list(filter(None, [0, 2, None])), sum(map(len, PRICES))


def reductions():
    scores = [4, 9, 2, 9]
    leader = max(range(len(scores)), key=scores.__getitem__)
    return (
        sum(scores, 10),
        min(scores),
        max(1, 7, 3),
        max([], default=None),
        leader,
        any([0, 1]),
        all([]),
        sum([0.5, 1]),
    )


def tuples():
    move = ("trade", 2, "wood")
    return move[0], move[-1], move[1:], move + (1,), (0,) * 3, move.index(2), move.count("wood"), 2 in move, tuple("ab")


def tuple_comparisons():
    hands = [(2, (9, 4)), (2, (9, 7)), (1, (13, 12))]
    return max(hands), sorted(hands), (1, 2) == (1, 2), (1,) < (1, 0), () == (), (1, [2]) == (1, [2])


def dict_making():
    made = [dict(wood=1), dict([("a", 1)]), dict(zip("xy", (1, 2))), dict.fromkeys(PRICES, 0), dict(PRICES, gold=1)]
    return made, {**PRICES, "tin": 1}, PRICES | {"wood": 9}, PRICES.copy(), {}


def dict_reading():
    found = PRICES["gold"], PRICES.get("tin"), PRICES.get("tin", 0), "wood" in PRICES, len(PRICES)
    return found, max(PRICES, key=PRICES.get), PRICES == {"gold": 7, "stone": 3, "wood": 2}, next(iter(PRICES))


def dict_views():
    lists = list(PRICES.keys()), list(PRICES.values()), list(PRICES.items()), list(reversed(PRICES))
    return lists, sum(PRICES.values()), 7 in PRICES.values(), sorted(PRICES.items(), key=lambda item: -item[1])


def dict_changing():
    stock = dict(PRICES)
    stock["tin"] = stock.get("tin", 0) + 1
    stock.update({"wood": 0}, salt=4)
    stock.update([("silk", 2)])
    stock |= {"gold": 8}
    for good in stock:
        stock[good] += 1
    return stock


def dict_shrinking():
    stock = {"a": 1, "b": 0, "c": 3, "d": 4, "e": 5}
    taken = stock.pop("a"), stock.pop("z", None), stock.popitem()
    for good in list(stock):
        if not stock[good]:
            del stock[good]
    kept = dict(stock)
    stock.clear()
    return taken, kept, stock


def dict_of_lists():
    by_suit = {}
    for suit, rank in [("h", 4), ("s", 2), ("h", 9)]:
        by_suit.setdefault(suit, []).append(rank)
    return by_suit


def a_board_as_a_dict():
    board = {(x, y): None for x in range(12) for y in range(12)}
    for step in range(0, 144, 5):
        del board[divmod(step, 12)]
    board[0, 0] = board[3, 4] = "rook"
    return len(board), [square for square, piece in board.items() if piece], board.get((0, 5), "hole")


def keys_as_sets():
    return sorted(PRICES.keys() & {"wood", "tin"}), sorted(PRICES.keys() - {"wood"}), PRICES.keys() >= {"gold"}


def set_changing():
    seen = set()
    seen.add(3)
    seen.add(3)
    seen.update([1, 2, 5], (6,))
    seen.remove(2)
    seen.discard(9)
    kept = seen.copy()
    seen.clear()
    return kept, seen, len(kept), 3 in kept, 2 not in kept, {4}.pop()


def set_operators():
    a, b = {1, 2, 3}, {3, 4}
    return sorted(a | b), sorted(a & b), sorted(a - b), sorted(a ^ b), a == {3, 2, 1}, {1} < a, a <= b, a >= {2}


def set_methods():
    a = {1, 2, 3}
    made = a.union([7]), a.intersection([2, 9]), a.difference([2]), a.symmetric_difference([3, 4])
    return [sorted(each) for each in made], a.issubset(range(5)), a.issuperset([1]), a.isdisjoint([8])


def set_updates():
    a = set(range(8))
    a |= {9}
    a -= {0}
    a &= set(range(1, 20))
    a ^= {1, 12}
    a.difference_update([2])
    a.intersection_update(range(12))
    a.symmetric_difference_update([3, 20])
    return sorted(a)


def sets_of_squares_and_words():
    mine = {(0, 0), (1, 1), (2, 2)}
    goods = {"wood", "gold"} | set(PRICES)
    return sorted(mine & CORNERS), (0, 2) in CORNERS, sum(x for x, _ in mine), sorted(goods), min(goods)


def moves_from_a_set():
    return list(set([12, 3, 40, 3, 7])), [square for square in {(1, 2), (0, 0), (2, 1)}]


def frozensets():
    roads = {frozenset((1, 2)): "red"}
    return roads[frozenset((2, 1))], frozenset((1, 3)) in roads, sorted(frozenset([1]) | {2}), frozenset([1]) == {1}


def string_operators():
    card = "10" + "H"
    return card[-1], card[:-1], card[::-1], "-" * 3, len(card), "H" in card, card < "9H", list(card), ord(card[2])


def string_case():
    name = "red dRagon"
    return name.upper(), name.lower(), name.title(), name.capitalize(), name.swapcase()


def string_tests():
    words = ["12", "ab", "Q", "a1", " ", ""]
    return [(w.isdigit(), w.isalpha(), w.isalnum(), w.isupper(), w.islower(), w.isspace()) for w in words]


def string_searching():
    move = "buy_gold_2"
    ends = move.startswith("buy"), move.startswith(("sell", "take")), move.endswith("2")
    return ends, move.find("_"), move.rfind("_"), move.find("z"), move.index("g"), move.count("_")


def string_splitting():
    split = "a  b c".split(), "a,b,,c".split(","), "a:b:c".split(":", 1), "a:b:c".rsplit(":", 1), "a\nb".splitlines()
    return split, "e2-e4".partition("-"), "a.b.c".rpartition("."), ", ".join(PRICES), "".join(sorted("dice"))


def string_trimming():
    move = "buy_gold"
    trimmed = " x ".strip(), "..x.".lstrip("."), "x\n".rstrip(), move.removeprefix("buy_"), move.removesuffix("gold")
    return trimmed, move.replace("_", " "), "7".rjust(3), "7".ljust(3, "."), "7".center(5, "*"), "7".zfill(3)


def f_strings():
    name, gold, rate, hand = "ann", 1234, 0.256, [1, "a"]
    plain = f"{name} has {gold + 1} and {hand} {(1, 2)} {None} {rate} {name!r} {gold=} {{}}"
    return plain, f"{name:>6}|{gold:06d}|{gold:,}|{gold:+}|{rate:.2f}|{rate:.0%}|{name:^{len(name) + 2}}"


def older_formatting():
    return "%s has %d (%.1f)" % ("ann", 3, 0.25), "{} to {to}".format("a1", to="b2"), format(5, "03b"), repr("a")


def building_a_string():
    text = ""
    for place, suit in enumerate("♠♥♦"):
        text += chr(ord("a") + place) + str(place + 1) + suit
    return text, len(text), text[2], text[:3] + "_" + text[4:]


def counter_counting():
    dice = Counter([3, 5, 3, 3, 1])
    dice[6] += 1
    return dice[3], dice[2], 2 in dice, len(dice), dice.total(), sorted(dice.values(), reverse=True), dict(dice)


def counter_ranking():
    letters = Counter("abracadabra")
    return letters.most_common(), letters.most_common(1)[0], list(letters.elements()), max(letters, key=letters.get)


def counter_changing():
    stock = Counter(wood=2, gold=1)
    stock.update(["wood", "tin"])
    stock.update({"gold": 2})
    stock.subtract({"tin": 3})
    spare = stock.copy()
    del stock["wood"]
    return dict(stock), dict(+spare)


def counter_arithmetic():
    stock, cost = Counter(wood=3, gold=1), Counter({"wood": 1, "gold": 2})
    made = [dict(each) for each in (stock + cost, stock - cost, stock & cost, stock | cost)]
    tests = stock >= cost, Counter(wood=1) <= stock, stock == cost, not cost - stock
    stock -= cost
    stock += Counter(["tin"])
    return made, tests, dict(stock)


def default_dicts():
    points, hands, links = defaultdict(int), defaultdict(list), defaultdict(set)
    for seat, card in [(1, 4), (0, 2), (1, 9)]:
        points[seat] += card
        hands[seat].append(card)
        links[card % 2].add(seat)
    return dict(points), dict(hands), sorted(links[0]), points.get(5), 5 in points


def nested_default_dicts():
    debts = defaultdict(lambda: defaultdict(int))
    debts["ann"]["bob"] += 2
    life = defaultdict(lambda: 20, ann=3)
    return {name: dict(owed) for name, owed in debts.items()}, life["ann"], life["bob"]


def deque_ends():
    deck = deque([1, 2, 3])
    deck.append(4)
    deck.appendleft(0)
    deck.extend([5, 6])
    deck.extendleft([8, 9])
    return deck.pop(), deck.popleft(), deck[0], deck[-1], len(deck), list(deck)


def deque_middle():
    order = deque("abcd")
    order.rotate(-1)
    order.remove("c")
    order.insert(1, "x")
    order[0] = "y"
    order.reverse()
    order.rotate()
    kept = order.copy()
    order.clear()
    return list(kept), kept.index("x"), kept.count("a"), "d" in kept, bool(order)


def deque_with_a_limit():
    recent = deque(maxlen=3)
    for move in range(5):
        recent.append(move)
    return list(recent), recent.maxlen, sum(recent)


def breadth_first_search():
    walls, steps, queue = {(1, 0), (1, 1)}, {(0, 0): 0}, deque([(0, 0)])
    while queue:
        x, y = here = queue.popleft()
        for there in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if all(0 <= part < 3 for part in there) and there not in walls and there not in steps:
                steps[there] = steps[here] + 1
                queue.append(there)
    return steps


def ordered_dicts():
    market = OrderedDict(a=1, b=2, c=3)
    market.move_to_end("a")
    return market.popitem(last=False), list(market.items())


def sorting_short_lists_of_numbers_and_small_tuples():
    numbers = [0, 5, -1, 5, 2**57 - 1, -(2**57), 2**57, -(2**57) - 1, 2**61, True, 1]
    tuples = [(), (0,), (0, 0), (1,), (0, 8191), (0, 8192), (0, -1), (0, 0, 0, 1), (0, 0, 0, 1, 0), (True,), (0, 0.5)]
    triples = [[a, b, c] for keys in (numbers, tuples) for a in keys for b in keys for c in keys]
    stable = [sorted(range(3), key=lambda n: keys[n], reverse=way) for keys in triples for way in (False, True)]
    return [sorted(keys) for keys in triples], [sorted(keys[:2]) for keys in triples], stable


def sums_of_floats_round_as_this_python_does():
    parts = [0.1, 1e11, -1e11, 3, True, 1e-9, -0.0, 1e100]
    rows = [[a, b, c, 0.7] for a in parts for b in parts for c in parts]
    return [(sum(row), sum(x for x in row), sum(row, 0.3), sum(row, 2), sum(row, True)) for row in rows], sum([-0.0])
