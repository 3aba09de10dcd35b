"""A co-operative game. Each seat in turn tries one of three keys, and only `gold` fits. Then a die must not fail."""

from typing import Annotated, Literal

PENALTY = {"easy": 0, "normal": 5, "hard": 10}


class Locks:
    sides = ("crew",)
    together = True

    def __init__(
        self,
        players: Annotated[int, range(1, 4)] = 2,
        level: Literal["easy", "normal", "hard"] = "easy",
        percent: Annotated[int, range(101)] = 80,
    ):
        self.players, self.percent, self.turn, self.won = players, percent - PENALTY[level], 0, None

    def seat(self):
        return self.turn

    def moves(self):
        return ["iron", "gold", "tin"]

    def play(self, move, rng):
        if move != "gold":
            self.won = False
        elif self.turn == self.players - 1:
            self.won = rng.randrange(100) < self.percent
        else:
            self.turn += 1

    def winners(self):
        return None if self.won is None else list(range(self.players)) * self.won


def golden(view, moves, rng):
    return "gold"
