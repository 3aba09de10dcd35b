"""Each player rolls for some turns, and adds its faction's power. The factions are the rows of a table."""

from typing import Annotated

import steelyard

CLANS = steelyard.table("duel.csv")


class Duel:
    factions = CLANS

    def __init__(self, rng, factions, clans=CLANS, turns: Annotated[int, range(1, 11)] = 2):
        self.points, self.left = [clan.power * clan.weight + rng.randrange(30) for clan in factions], 2 * turns

    def seat(self):
        return self.left % 2

    def moves(self):
        return ["left", "right"]

    def play(self, move):
        self.left -= 1

    def winners(self):
        return None if self.left else [seat for seat in (0, 1) if self.points[seat] == max(self.points)]

    def sample(self, seat, rng):
        """Nothing is hidden."""
