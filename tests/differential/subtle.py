"""More of `tricky`: copies, constants, descriptors and the edges of memory. Each must agree with CPython, or bail."""

import collections.abc
import copy
import functools
import math
import statistics
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import cache, cached_property, cmp_to_key, partial
from types import MappingProxyType
from typing import NamedTuple

from steelyard.simulator.plain.rng import ChanceRng, SharedRng, copier, copy_of


def order_of_a_set_from_a_copier():
    squares = set([7, 15])
    return list(squares), list(copier(squares, SharedRng(1))())


class _Game:
    def __init__(self):
        self.gold, self.deck = 0, [1, 2, 3]

    def gain(self, amount):
        self.gold += amount


def a_copied_partial_acts_on_the_copy():
    game = _Game()
    game.pending = partial(game.gain, 3)
    twin = copy_of(game, SharedRng(1))
    twin.pending()
    return game.gold, twin.gold


def deepcopy_shares_a_built_in_method():
    game = _Game()
    game.draw = game.deck.pop
    twin = copy.deepcopy(game)
    twin.draw()
    return game.deck, twin.deck


class _Bag:
    def __init__(self, held):
        self.held = held

    def items(self):
        return self.held


def an_objects_own_items_are_not_pairs():
    return [card for card in _Bag(["AS", "KH", ["rope", 2]]).items()]


class _Trick:
    def __init__(self, suit, rank):
        self.suit, self.rank = suit, rank

    def __lt__(self, other):
        return self.suit == other.suit and self.rank < other.rank


def sorting_by_an_own_partial_order():
    cards = [_Trick(suit, rank) for suit, rank in ["s8", "s2", "h5", "s1"]]
    return [card.suit + card.rank for card in sorted(cards)]


def sorting_by_a_comparison_that_draws():
    rng = ChanceRng(5)
    return sorted(range(8), key=cmp_to_key(lambda a, b: a % 2 - b % 2 or rng.choice((-1, 1)))), rng.random()


def _smithy():
    return 3


_smithy.cost = 4


def a_function_may_have_attributes():
    return getattr(_smithy, "cost", 0), hasattr(_smithy, "cost")


def _forest(stock):
    stock.append("wood")


_forest.gives = "wood"


def a_function_may_have_an_attribute_named_gives():
    stock = []
    _forest(stock)
    return stock


class _Spell:
    def __init__(self, **given):
        for name, value in given.items():
            setattr(self, name, value)

    def power(self):
        return 1


_FIREBALL = _Spell(power=lambda: 6)


def a_constant_may_replace_its_method():
    return _FIREBALL.power()


@dataclass
class _Monster:
    name: str
    life: int = field(init=False, default=5)


class _Orc(_Monster):
    life = 9


def a_field_without_init_is_left_to_the_class():
    return _Orc("Ug").life


@dataclass
class _Tile:
    cost: int


class _Gilded(_Tile):
    def __repr__(self):
        return "*" + super().__repr__()


def super_repr_is_the_bases():
    return repr(_Gilded(2))


class _Town:
    def __init__(self, name):
        self.name = name


@dataclass(frozen=True)
class _Road:
    ends: tuple


_A, _B = _Town("a"), _Town("b")
_TOLLS = {_Road((_A, _B)): 3}


def a_constant_key_holds_a_tuple_of_plain_objects():
    return _Road((_A, _B)) in _TOLLS, [_TOLLS.get(road) for road in _TOLLS]


class _Hex(NamedTuple):
    q: int
    r: int

    def __hash__(self):
        return self.q * 100 + self.r


_CENTRE = _Hex(1, 2)
_TERRAIN = {_CENTRE: "hill"}


def a_constant_named_tuple_with_its_own_hash():
    return _TERRAIN.get(_CENTRE)


_EMPTY = object()


def a_copied_sentinel_is_another():
    return copy.deepcopy([_EMPTY])[0] is _EMPTY


def a_constant_not_a_number_differs_from_itself():
    best = math.nan
    return best == best, best != best


class _Shop:
    @cached_property
    def stock(self):
        return [1, 2, 3]


_SHOP = _Shop()


def a_constants_cached_property_is_one_object():
    _SHOP.stock.pop()
    return _SHOP.stock


def a_reversed_view_is_live():
    stock, seen = {"a": 1, "b": 2}, []
    for _, count in reversed(stock.items()):
        stock["a"] += 10
        seen.append(count)
    return seen


def order_of_a_set_of_folded_sums():
    return (
        list({1 << 3, 1 << 4, 1 << 5, 1 << 6, 0}),
        [n for n in {2 * 4, 2 * 8, 2 * 16, 2 * 32, 0}],
        list({3 + 4, 15, 23}),
    )


class _Land:
    def __init__(self, name):
        self.name, self.borders = name, set()

    def __hash__(self):
        return hash(self.name)

    def __eq__(self, other):
        return self.name == other.name


def copying_a_circle_through_a_set_raises():
    a, b = _Land("a"), _Land("b")
    a.borders.add(b)
    b.borders.add(a)
    return copy_of(a, SharedRng(1)).name


@dataclass(unsafe_hash=True)
class _Pawn:
    square: int


def a_copy_hashes_its_keys_again():
    pawn = _Pawn(1)
    owners = {pawn: "red"}
    pawn.square = 2
    return _Pawn(2) in copy.deepcopy(owners)


class _Wrapper:
    def __init__(self, card):
        self.card = card

    def __getattr__(self, name):
        return getattr(self.card, name)


def copying_an_object_that_delegates_raises():
    return copy.deepcopy(_Wrapper(_Tile(2))).cost


class _Ranked(NamedTuple):
    rank: int
    suit: str

    def __lt__(self, other):
        return self.rank < other.rank


_ACE = _Ranked(14, "s")


def a_tuple_that_stays_in_python_is_a_sequence_pattern():
    match _ACE:
        case (rank, _):
            return rank
    return None


class _Capped:
    def __set__(self, thing, value):
        thing.__dict__["life"] = min(value, 10)


class _Hero:
    life = _Capped()

    def __init__(self):
        self.life = 50


def a_descriptor_may_only_set():
    return _Hero().life


def the_mode_is_one_of_the_items():
    a, b = _Town("a"), _Town("b")
    return statistics.mode([a, b, a]) is a


@dataclass(frozen=True)
class _Card:
    rank: int


@cache
def _highest(cards):
    return max(cards, key=lambda card: card.rank)


def a_cached_function_gives_its_argument_back():
    hand = (_Card(11), _Card(12))
    return _highest(hand) is hand[1]


def stop_iteration_in_a_fused_generator_raises():
    deck = iter([1])
    try:
        return list(next(deck) for _ in range(2))
    except StopIteration:
        return "empty"


_PRICES = MappingProxyType({"a": 1})


def a_mapping_proxy_is_no_dict():
    return isinstance(_PRICES, dict)


def a_dict_joined_with_an_ordered_one_is_ordered():
    return {"a": 1} | OrderedDict(b=2)


def a_map_goes_on_after_an_error():
    numbers = map(int, ["x", "2"])
    try:
        next(numbers)
    except ValueError:
        pass
    return list(numbers)


def a_view_is_a_collection():
    return isinstance({}.values(), collections.abc.Collection), isinstance({}.keys(), collections.abc.Set)


def a_property_getter_may_take_a_star():
    return _Packed().size


def _logged(function):
    def wrapper(*given):
        return function(*given)

    return wrapper


def _logged2(function):
    @functools.wraps(function)
    def wrapper(*given, **named):
        return function(*given, **named)

    return wrapper


class _Packed:
    def __iter__(self):
        return iter([[1, 2, 3]])

    def __len__(self):
        return 1

    @property
    @_logged
    def size(self):
        return len(self)

    @property
    @_logged2
    def two(self):
        return 2


def a_default_is_read_after_the_items():
    game = _Game()
    return next((card for card in game.gain(5) or []), game.gold)


def a_dict_shrunk_while_reversed_raises():
    stock = {1: 1, 2: 2, 3: 3}
    for key in reversed(stock):
        del stock[key]
    return stock


class _Lenient:
    def __getattr__(self, name):
        return 7

    @property
    def owner(self):
        return None.name


def a_failing_property_falls_to_getattr():
    return getattr(_Lenient(), "owner", 0)


def a_class_pattern_asks_getattr():
    match _Lenient():
        case _Lenient(cost=7):
            return True
    return False


class _Chain:
    def __init__(self, n):
        self.rest = _Chain(n - 1) if n else None


def recursion_through_a_constructor_raises():
    return _Chain(700) is None


_made = {}
exec("def worth(self): return 3", _made)


class _Coin:
    worth = property(_made["worth"])


def a_property_whose_text_is_not_found():
    return _Coin().worth


def slices_outrun_the_slack():
    deck, total = list(range(500)), 0
    for _ in range(70_000):
        total += len(deck[1:] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1])
        total += len(deck[2:] + deck[:2] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1])
        total += len(deck[3:] + deck[:3] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1] + deck[:1])
    return total


def sorting_keys_that_share_their_parts():
    tree = ()
    for _ in range(18):
        tree = (tree,) * 6
    return len(sorted([(2, tree), (1, tree)]))


def a_property_with_six_parameters():
    return _Wide().worth


class _Wide:
    @property
    def worth(self, a=1, b=2, c=3, d=4, e=5):
        return len(self.__class__.__name__) + a
