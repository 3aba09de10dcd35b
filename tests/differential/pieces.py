"""The classes, helpers and constants that generated programs and written-out cases use, as a game's file has them."""

from collections import namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

TABLE = [3, 1, 4, 1, 5]
PRICES = {"wood": 2, "stone": 3, "gold": 7}

Span = namedtuple("Span", "low high")


class Suit(Enum):
    CLUBS = auto()
    HEARTS = auto()
    SPADES = auto()

    @property
    def is_red(self):
        return self is Suit.HEARTS

    def following(self):
        return Suit(self.value % 3 + 1)


class Rank(IntEnum):
    LOW = 1
    MIDDLE = 5
    HIGH = 10


class Point(NamedTuple):
    x: int
    y: int = 0

    def distance(self, other):
        return abs(self.x - other.x) + abs(self.y - other.y)


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    name: str = "plain"


@dataclass
class Purse:
    coins: int = 0
    items: list = field(default_factory=list)

    def buy(self, price):
        if price > self.coins:
            return False
        self.coins -= price
        self.items.append(price)
        return True


@dataclass
class Unit:
    life: int
    armour = 1

    @property
    def alive(self):
        return self.life > 0

    def power(self):
        return self.life // 2

    def hit(self, damage=1):
        self.life -= max(0, damage - self.armour)
        return self.life


class Knight(Unit):
    armour = 3

    def power(self):
        return super().power() + 2


class Refused(Exception):
    pass


def clamp(value, low=0, high=9):
    return low if value < low else high if value > high else value


def total(*values, start=0):
    return start + sum(values)


def triangle(n):
    return n + triangle(n - 1) if n > 0 else 0


def countdown(n):
    while n > 0:
        yield n
        n -= 1


def adder(amount):
    return lambda value: value + amount


def checked(value):
    if value % 3 == 0:
        raise Refused(value)
    return value
