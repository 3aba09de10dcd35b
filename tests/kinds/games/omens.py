"""Equal factions, of which the deal favours one: it wins from any seat. So the rotations of a deal are one game."""

from typing import Annotated


class Omens:
    factions = tuple(f"clan{number}" for number in range(4))

    def __init__(self, rng, factions, players: Annotated[int, range(2, 6)] = 3, by_seat=False):
        self.winner = rng.randrange(players) if by_seat else factions.index(rng.choice(sorted(factions)))
        self.over = False

    def seat(self):
        return 0

    def moves(self):
        return ["wait"]

    def play(self, move):
        self.over = True

    def winners(self):
        return [self.winner] if self.over else None
