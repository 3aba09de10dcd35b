"""Statements, functions and classes as games use them. Each public function is a case, and must not bail."""

from abc import ABC, abstractmethod
from dataclasses import asdict, astuple, dataclass, field, replace
from enum import Enum, Flag, StrEnum, auto
from functools import cached_property, total_ordering
from typing import ClassVar

from differential import pieces
from differential.pieces import (
    PRICES,
    TABLE,
    Card,
    Knight,
    Point,
    Purse,
    Rank,
    Refused,
    Span,
    Suit,
    Unit,
    adder,
    checked,
    clamp,
    countdown,
    total,
    triangle,
)

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 4, 8), (2, 4, 6)]
BUILDINGS = {"farm": {"cost": {"wood": 2}, "points": 1}, "keep": {"cost": {"wood": 1, "stone": 3}, "points": 4}}
SCORERS = {"best": max, "all": sum, "count": len, "spread": lambda dice: max(dice) - min(dice)}


def whole_numbers():
    a, b = 17, 5
    return [a + b, a - b, a * b, a // b, a % b, a**2, -a, +a, abs(b - a), divmod(a, b), pow(b, 3), (b - a) % 4]


def floats():
    wins, games = 7, 12
    rate = wins / games
    return [rate, rate * 100, rate + 1, 1 - rate, rate**2, 7.5 // 2, 7.5 % 2, round(rate, 2), round(rate), int(rate)]


def infinity_as_a_first_best():
    best, worst = float("-inf"), float("inf")
    for score in (3, -2, 8.5):
        best, worst = max(best, score), min(worst, score)
    return best, worst, -float("inf") < best


def bits():
    board = 0
    for square in (0, 5, 17, 41):
        board |= 1 << square
    board &= ~(1 << 5)
    board ^= 0b110
    return board, board >> 17 & 1, board & -board, board.bit_count(), board.bit_length(), bin(board).count("1")


def augmented_assignment():
    gold, piles, bank, unit = 10, [1, 2], {"gold": 5}, Unit(9)
    gold += 5
    gold -= 2
    gold *= 3
    gold //= 2
    gold %= 7
    gold **= 2
    gold /= 2
    piles[-1] += 4
    bank["gold"] -= 1
    unit.life *= 2
    return gold, piles, bank, unit.life


def comparisons_and_truth():
    x, hand, winner = 3, [], None
    chained = [0 <= x < 8, 0 < x > 5, x == 3 != 4, winner is None, hand is not None, not hand]
    return chained, hand or "pass", x and "go", winner or 0, "big" if x > 5 else "some" if x else "none"


def conversions():
    return [int("12"), int(-3.9), int(True), float(3), float("2.5"), str(7), str(None), bool(""), bool([0]), chr(66)]


def type_tests():
    moves = [3, "pass", (1, 2), None, 2.5, [1], {"a": 1}, True]
    kinds = [(isinstance(m, int), isinstance(m, (str, tuple)), isinstance(m, list | dict)) for m in moves]
    return kinds, [type(move) is int for move in moves], [type(move).__name__ for move in moves]


def branches():
    names = []
    for roll in (2, 7, 11, 5):
        if roll in (7, 11):
            names.append("win")
        elif roll < 4:
            names.append("lose")
        else:
            pass
    return names


def loops_with_else():
    found = []
    for wanted in (4, 9):
        for place, value in enumerate(TABLE):
            if value == 1:
                continue
            if value == wanted:
                found.append(place)
                break
        else:
            found.append(None)
    tries = 3
    while tries:
        tries -= 1
    else:
        found.append("spent")
    return found


def endless_loop_with_a_break():
    seat, passed = 0, [True, True, False, True]
    while True:
        seat = (seat + 1) % len(passed)
        if not passed[seat]:
            break
    return seat


def ranges():
    pits = range(7, 13)
    return list(range(9, 0, -3)), 8 in pits, 13 in pits, len(pits), pits[-1], list(reversed(pits)), list(range(3, 3))


def unpacking():
    kind, (row, column), *rest = "move", (2, 3), 7, 8
    *under, top = [4, 5, 6]
    first, *middle, last = "board"
    row, column = column, row
    a = b = 0
    return kind, row, column, rest, under, top, first, middle, last, a, b, [*under, *rest], (*rest, top)


def walrus():
    deck, drawn = [5, 0, 3, 2], []
    while (card := deck.pop()) > 0:
        drawn.append(card)
    return card, drawn, [double for n in TABLE if (double := 2 * n) > 4]


def assertions_and_annotations():
    hand: list[int] = [1, 2]
    spare: int
    assert len(hand) == 2, f"bad hand {hand}"
    spare = hand[0]
    del spare
    return hand


def comprehensions():
    steps = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy if dx >= dy]
    grid = [[row * 3 + column for column in range(3)] for row in range(2)]
    return steps, grid, {name: 2 * price for name, price in PRICES.items()}, sorted({n % 3 for n in TABLE})


def generator_expressions():
    board = ["x", "o", None, "o", "x", None, None, None, "x"]
    won = any(all(board[i] == "x" for i in line) for line in LINES)
    free = next((i for i, mark in enumerate(board) if mark is None), None)
    return won, free, sum(mark == "o" for mark in board), max(len(n) for n in PRICES), tuple(n + 1 for n in TABLE)


def nested_constant_tables():
    stock = {"wood": 2, "stone": 1}
    return [
        (name, building["points"], all(stock.get(good, 0) >= n for good, n in building["cost"].items()))
        for name, building in BUILDINGS.items()
    ]


def functions_in_a_table():
    return {name: scorer([2, 6, 3]) for name, scorer in SCORERS.items()}


def another_files_names():
    return pieces.clamp(12), pieces.PRICES["gold"], pieces.Suit.HEARTS.name, pieces.Unit(4).power()


def arguments():
    return clamp(12), clamp(-1, -5), clamp(high=3, value=4), total(), total(1, 2, start=4), total(*TABLE)


def _pay(stock, /, *, times=1, **costs):
    for good, amount in costs.items():
        stock[good] -= amount * times
    return stock


def keyword_arguments():
    return _pay({"wood": 5, "gold": 5}, wood=2), _pay({"wood": 5, "gold": 5}, times=2, **{"gold": 1, "wood": 2})


def recursion():
    land, seen = {(0, 0), (0, 1), (1, 1), (3, 3)}, []

    def flood(x, y):
        if (x, y) not in land or (x, y) in seen:
            return 0
        seen.append((x, y))
        return 1 + sum(flood(x + dx, y + dy) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)))

    return flood(0, 0), seen, triangle(50)


def closures():
    gold = 0

    def gain(amount=1):
        nonlocal gold
        gold += amount
        return gold

    bonuses = [lambda score, n=n: score + n for n in range(3)]
    return gain(), gain(5), gold, adder(3)(4), [bonus(10) for bonus in bonuses]


def lambdas_as_keys():
    hand, trump = [("h", 9), ("s", 2), ("h", 12), ("c", 9)], "s"
    best = max(hand, key=lambda card: (card[0] == trump, card[1]))
    return best, min(hand, key=lambda card: card[1]), sorted(hand, key=lambda card: (-card[1], card[0]))


def _doubled(effect):
    def twice(*args, **keywords):
        return 2 * effect(*args, **keywords)

    return twice


@_doubled
def _harvest(fields, bonus=0):
    return fields + bonus


def decorated_function():
    return _harvest(3), _harvest(3, bonus=1)


def _neighbours(x, y):
    for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= x + dx < 3 and 0 <= y + dy < 3:
            yield x + dx, y + dy


def generator_functions():
    return list(_neighbours(0, 1)), (1, 1) in _neighbours(0, 1), sum(countdown(4)), [n for n in countdown(2)]


def yield_from_and_return():
    def moves(gold):
        yield "pass"
        if not gold:
            return
        yield from (name for name, price in PRICES.items() if price <= gold)
        yield from countdown(2)

    return list(moves(0)), list(moves(3))


def an_endless_generator():
    def turns():
        seat = 0
        while True:
            yield seat
            seat = (seat + 1) % 3

    order = turns()
    return [next(order) for _ in range(5)]


def iterators():
    cards = iter([4, 5, 6])
    return next(cards), list(cards), next(cards, "empty")


def match_on_moves():
    def describe(move):
        match move:
            case "pass" | None:
                return 0
            case ("buy", name) if name in PRICES:
                return PRICES[name]
            case ("move", (x, y) as square):
                return x + y, square
            case ["discard", *cards]:
                return cards
            case _:
                return "unknown"

    moves = ["pass", None, ("buy", "gold"), ("buy", "tin"), ("move", (1, 2)), ("discard", 4, 5), 7]
    return [describe(move) for move in moves]


def match_on_classes_and_dicts():
    def describe(thing):
        match thing:
            case Card(rank=1):
                return "ace"
            case Card(rank, name):
                return rank, name
            case Point(0, y):
                return y
            case Suit.HEARTS:
                return "red"
            case {"gain": amount, **rest}:
                return amount, rest
            case int(n) | str(n):
                return n

    things = [Card(1), Card(5), Point(0, 4), Point(1, 1), Suit.HEARTS, Suit.CLUBS, {"gain": 2, "draw": 1}, 8, "x"]
    return [describe(thing) for thing in things]


def catching_built_in_errors():
    caught = []
    for attempt in (lambda: [].pop(), lambda: PRICES["tin"], lambda: TABLE.index(9), lambda: 1 // 0, lambda: 4):
        try:
            value = attempt()
        except (IndexError, KeyError):
            caught.append("missing")
        except ValueError:
            caught.append("value")
        except ZeroDivisionError:
            caught.append("zero")
        else:
            caught.append(value)
    return caught


def catching_a_designers_error():
    log = []
    for value in (2, 3):
        try:
            log.append(checked(value))
        except Refused:
            log.append("refused")
        finally:
            log.append("done")
    return log


def telling_numbers_from_words():
    def read(word):
        try:
            return int(word)
        except ValueError:
            return word

    return [read(word) for word in "take 3 gold".split()]


class _Player:
    START = 3

    def __init__(self, name, gold=None):
        self.name, self.hand = name, []
        self._gold = self.START if gold is None else gold
        self.__secret = len(name)

    @property
    def gold(self):
        return self._gold

    @gold.setter
    def gold(self, amount):
        self._gold = max(0, amount)

    @cached_property
    def initial(self):
        return self.name[0].upper()

    @classmethod
    def rich(cls, name):
        return cls(name, cls.START * 10)

    @staticmethod
    def tax(gold):
        return gold // 4

    def do_beg(self):
        self.gold += 1

    def do_peek(self):
        self.hand.append(self.__secret)


class _Noble(_Player):
    START = 5

    def __init__(self, name, gold=None, title="sir"):
        super().__init__(name, gold)
        self.title = title

    def do_beg(self):
        _Player.do_beg(self)
        self.gold *= 2


def objects_that_refer_to_each_other():
    ann, bob = _Player("ann"), _Player("bob", 8)
    ann.rival, bob.rival = bob, ann
    ann.rival.hand.append(4)
    return bob.hand, ann.rival.rival is ann, ann == bob, [ann, bob].index(bob), {ann: 1, bob: 2}[bob]


def properties():
    player = _Player("ann")
    player.gold -= 10
    return player.gold, Unit(0).alive, Knight(2).alive


def a_cached_property():
    player = _Player("ann")
    return player.initial, player.initial


def class_and_static_methods():
    noble = _Noble.rich("bob")
    return _Player.rich("ann").gold, noble.gold, noble.title, _Player.tax(9), noble.tax(noble.gold), _Noble.START


def inheritance():
    army, noble = [Unit(9), Knight(9)], _Noble("cy", title="dame")
    noble.do_beg()
    fights = [(unit.hit(4), unit.power(), isinstance(unit, Unit), isinstance(unit, Knight)) for unit in army]
    return fights, noble.gold, noble.title, [unit.__class__.__name__ for unit in army]


class _Spell(ABC):
    @abstractmethod
    def damage(self): ...

    def cast(self, life):
        return life - self.damage()


class _Bolt(_Spell):
    def damage(self):
        return 3


class _Doubling:
    def damage(self):
        return 2 * super().damage()


class _Storm(_Doubling, _Bolt):
    pass


def abstract_classes_and_mixins():
    return [kind().cast(20) for kind in (_Bolt, _Storm)]


def bound_methods():
    player = _Player("ann")
    actions = {"beg": player.do_beg, "peek": player.do_peek}
    for name in ("beg", "peek", "beg"):
        actions[name]()
    return player.gold, player.hand


def attributes_by_name():
    player = _Player("ann")
    for action in ("beg", "peek"):
        getattr(player, f"do_{action}")()
    for name in ("gold",):
        setattr(player, name, getattr(player, name) + 2)
    return player.gold, player.hand, hasattr(player, "title"), getattr(player, "title", None)


@total_ordering
class _Hex:
    __slots__ = ("q", "r")

    def __init__(self, q, r):
        self.q, self.r = q, r

    def __add__(self, other):
        return _Hex(self.q + other.q, self.r + other.r)

    def __sub__(self, other):
        return self + -other

    def __neg__(self):
        return self * -1

    def __mul__(self, times):
        return _Hex(self.q * times, self.r * times)

    __rmul__ = __mul__

    def __abs__(self):
        return max(abs(self.q), abs(self.r), abs(self.q + self.r))

    def __eq__(self, other):
        return isinstance(other, _Hex) and (self.q, self.r) == (other.q, other.r)

    def __lt__(self, other):
        return (self.q, self.r) < (other.q, other.r)

    def __hash__(self):
        return hash((self.q, self.r))

    def __repr__(self):
        return f"<{self.q},{self.r}>"


def arithmetic_methods():
    here = _Hex(1, 2)
    here += 2 * _Hex(1, 0) - _Hex(0, 1) * 3
    return here.q, here.r, abs(here)


def comparison_methods():
    a, b = _Hex(1, 2), _Hex(0, 5)
    return a == _Hex(1, 2), a != b, a < b, a > b, a >= b, _Hex(0, 5) in [a, b], [h.q for h in sorted([a, b])]


def a_hash_method():
    owners = {_Hex(0, 0): "red"}
    owners[_Hex(0, 0)] = "blue"
    return len(owners), owners.get(_Hex(0, 0)), _Hex(1, 0) in owners, len({_Hex(1, 1), _Hex(1, 1)})


class _Pile:
    def __init__(self, *cards):
        self.cards = list(cards)

    def __len__(self):
        return len(self.cards)

    def __getitem__(self, place):
        return self.cards[place]

    def __setitem__(self, place, card):
        self.cards[place] = card

    def __contains__(self, card):
        return card in self.cards

    def __iter__(self):
        return iter(self.cards)

    def __iadd__(self, card):
        self.cards.append(card)
        return self

    def __call__(self):
        return self.cards.pop()

    def __str__(self):
        return " ".join(map(str, self.cards))


def container_methods():
    pile = _Pile(4, 2)
    pile[0] += 1
    pile += 7
    return len(pile), pile[-1], 2 in pile, 9 not in pile, list(pile), sum(pile), bool(_Pile()), pile()


def text_methods():
    return str(_Pile(1, 2)), f"{_Pile(3)} at {_Hex(1, 2)}", repr(_Hex(0, 0)), str(Card(3)), str(Point(1, 2))


@dataclass(slots=True)
class _Town:
    LIMIT: ClassVar[int] = 3
    name: str
    size: int = 1
    goods: dict = field(default_factory=lambda: {"wood": 1})
    worth: int = field(init=False, compare=False)

    def __post_init__(self):
        self.worth = min(self.size, self.LIMIT) * 2


def dataclasses():
    purse, other = Purse(coins=5), Purse()
    return purse.buy(3), purse.buy(3), purse.coins, purse.items, other.items, purse == Purse(2, [3]), purse == other


def dataclass_fields():
    town = _Town("ur", size=5)
    town.goods["wood"] += 1
    return town.worth, town.goods, _Town("ys").goods, _Town("a") == _Town("a")


def frozen_dataclasses():
    hand = [Card(5, "b"), Card(2), Card(5, "a")]
    hand.remove(Card(2))
    worth = {Card(5, "a"): 1}
    return [card.name for card in sorted(hand)], max(hand).name, worth[hand[1]], Card(1) < Card(2), len(set(hand * 2))


def dataclass_functions():
    card = replace(Card(5), name="wild")
    return card.rank, card.name, astuple(card), asdict(Purse(1, [2]))


def named_tuples():
    here, span = Point(3), Span(low=1, high=4)
    x, y = here
    return x, y, here[0], here.distance(Point(y=2, x=0)), here == (3, 0), span.high - span.low, {here: 1}[3, 0]


def named_tuple_methods():
    here = Point(3, 4)._replace(y=1)
    return tuple(here), here._asdict(), Point._fields, Span._make([1, 2]).high, tuple(max(here, Point(3, 2)))


class _Way(Enum):
    NORTH = (0, -1)
    EAST = (1, 0)

    def __init__(self, dx, dy):
        self.dx, self.dy = dx, dy


class _Good(StrEnum):
    WOOD = auto()
    GOLD = auto()


class _Trait(Flag):
    FLYING = auto()
    SWIFT = auto()
    TOUGH = auto()


def enums():
    members = [(suit.name, suit.value, suit.is_red, suit.following().name) for suit in Suit]
    return members, Suit(2) is Suit.HEARTS, Suit["CLUBS"] == Suit.SPADES, len(Suit), list(Suit)[-1].name


def enums_as_keys_and_text():
    tricks = {suit: 0 for suit in Suit}
    tricks[Suit.HEARTS] += 1
    return [(str(suit), f"{suit}", n) for suit, n in tricks.items()], Suit.CLUBS in (Suit.CLUBS, Suit.SPADES)


def enums_with_data():
    return [(way.value, way.dx, way.dy) for way in _Way], _Way((1, 0)).name


def int_enums():
    return Rank.HIGH + 1, Rank.LOW < Rank.MIDDLE, Rank.MIDDLE == 5, TABLE[Rank.LOW], sum(Rank), max(Rank).name


def string_enums():
    return _Good.WOOD == "wood", PRICES[_Good.GOLD], f"buy {_Good.GOLD}", _Good("wood").name, _Good.WOOD.upper()


def flags():
    traits = _Trait.FLYING | _Trait.TOUGH
    return _Trait.FLYING in traits, bool(traits & _Trait.SWIFT), traits.value


class _Stack(list):
    def __init__(self, cards):
        super().__init__(sorted(cards))

    def top(self):
        return self[-1]


def a_class_of_lists():
    pile = _Stack([3, 1, 2])
    pile.append(9)
    return pile.top(), len(pile), pile[:2], type(pile) is _Stack, isinstance(pile, list), str(pile)


class _Steps:
    cost = property(lambda self: 1)

    def draw(self):
        return "draw"

    def buy(self):
        return "buy"

    @classmethod
    def named(cls):
        return cls.__name__


class _Later(_Steps):
    @property
    def cost(self):
        return super().cost + 1

    @classmethod
    def named(cls):
        return super().named().lower()


def a_method_as_the_phase():
    game = _Later()
    game.phase = game.draw
    return game.phase == game.draw, game.phase == game.buy, game.phase == _Later().draw, game.phase()


def super_in_a_property_and_a_class_method():
    return _Later().cost, _Later.named()


def complex_numbers_as_squares():
    squares = {complex(x, 1) + 1j for x in range(3)}
    return complex(1, 2) in squares, abs(3 + 4j), (2 + 1j).real, sorted(int(square.real) for square in squares)


def a_board_of_over_128_bits():
    board = 1 << 200 | 1 << 3
    return board >> 200, board & 15, board > 0, bool(board & 1 << 199)
