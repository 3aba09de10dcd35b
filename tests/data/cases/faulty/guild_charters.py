"""Guilds earn coins and buy charters.
Fault: `charters` has no annotation, so it is one list on the dataclass, shared by all guilds, copies and games."""

from dataclasses import dataclass
from enum import Enum


class Charter(Enum):
    WOOL = (3, 2)
    SALT = (5, 4)
    SILK = (8, 7)

    def __init__(self, cost, fame):
        self.cost = cost
        self.fame = fame


@dataclass
class Guild:
    coins: int = 2
    fame: int = 0
    charters = []

    def price(self, charter):
        return charter.cost - (1 if charter in self.charters else 0)


class Game:
    def __init__(self, rounds: int = 8):
        self.guilds = [Guild(), Guild(coins=3)]
        self.turn = 0
        self.rounds = rounds

    def seat(self):
        return self.turn % 2

    def moves(self):
        guild = self.guilds[self.seat()]
        return ["work", "trade"] + [c.name for c in Charter if guild.price(c) <= guild.coins]

    def play(self, move, rng):
        guild = self.guilds[self.seat()]
        if move == "work":
            guild.coins += 2
        elif move == "trade":
            guild.coins += rng.randint(0, 5)
        else:
            charter = Charter[move]
            guild.coins -= guild.price(charter)
            guild.fame += charter.fame
            if charter not in guild.charters:
                guild.charters.append(charter)
        self.turn += 1

    def scores(self):
        return [g.fame for g in self.guilds]

    def winners(self):
        if self.turn < 2 * self.rounds:
            return None
        return [i for i, g in enumerate(self.guilds) if g.fame == max(self.scores())]
