"""Pig: roll a die as often as you dare. A one loses the turn's points, and holding banks them."""

from typing import Annotated


class Pig:
    title = "Pig"

    def __init__(
        self,
        players: Annotated[int, range(2, 5)] = 2,
        goal: Annotated[int, range(10, 101), "The score that wins."] = 40,
        head_start: Annotated[int, range(10), "Points to begin with, for each seat before yours."] = 0,
    ):
        self.goal = goal
        self.banked = [head_start * seat for seat in range(players)]
        self.turn = self.at_stake = self.ones = 0
        if max(self.banked) >= goal:
            raise ValueError("the head start reaches the goal")

    def seat(self):
        return self.turn

    def moves(self):
        if self.banked[self.turn] + self.at_stake >= self.goal:
            return ["hold"]
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def play(self, move, rng):
        if move == "hold":
            self.banked[self.turn] += self.at_stake
        elif (die := rng.randint(1, 6)) > 1:
            self.at_stake += die
            return
        else:
            self.ones += 1
        self.turn, self.at_stake = (self.turn + 1) % len(self.banked), 0

    def winners(self):
        return [self.banked.index(max(self.banked))] if max(self.banked) >= self.goal else None

    def scores(self):
        return self.banked

    def features(self, seat):
        return {"at_stake": self.at_stake if seat == self.turn else 0}

    def counters(self):
        return {"ones_rolled": self.ones}

    def __str__(self):
        return f"Banked: {self.banked}\nSeat {self.turn} has {self.at_stake} at stake"


def hold_at(view, moves, rng, points=20):
    """The classic rule of thumb."""
    return "hold" if "hold" in moves and view.at_stake >= points else moves[0]
