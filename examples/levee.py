"""Levee: a co-operative game. Hold back the river for twenty turns of storm, and build the dam. All win or all lose."""

from typing import Annotated, Literal

DOWNPOURS = {"easy": 0.2, "normal": 0.4, "hard": 0.6}
PLACES, BRIM, BREACHES, ACTIONS = 5, 3, 3, 40


class Levee:
    title = "Levee"
    sides = ("crew",)
    together = True
    endings = ("dam_built", "flooded", "out_of_time")

    def __init__(
        self,
        players: Annotated[int, range(1, 5)] = 2,
        difficulty: Literal["easy", "normal", "hard"] = "normal",
        dam: Annotated[int, range(4, 21), "The pieces that the dam needs."] = 10,
        storm: Annotated[int, range(50, 251), "How often it rains twice in a turn, in percent of the usual."] = 100,
    ):
        self.players, self.dam = players, dam
        self.downpour = DOWNPOURS[difficulty] * storm / 100
        self.water, self.at = [1] * PLACES, [0] * players
        self.built = self.breaches = self.step = 0

    def seat(self):
        return self.step // 2 % self.players  # A turn is two actions.

    def moves(self):
        here = self.at[self.seat()]
        return [f"go {place}" for place in range(PLACES) if place != here] + ["bail" if self.water[here] else "build"]

    def play(self, move, rng):
        seat = self.seat()
        if move == "bail":
            self.water[self.at[seat]] = 0
        elif move == "build":
            self.built += 1
        else:
            self.at[seat] = int(move.removeprefix("go "))
        self.step += 1
        if self.step % 2 == 0:
            for _ in range(1 + (rng.random() < self.downpour)):
                self.rain_on(rng.randrange(PLACES))

    def rain_on(self, place):
        if self.water[place] == BRIM:
            self.breaches += 1
        else:
            self.water[place] += 1

    def winners(self):
        if self.built >= self.dam:
            return list(range(self.players))
        return [] if self.breaches >= BREACHES or self.step >= ACTIONS else None

    def ending(self):
        return "dam_built" if self.built >= self.dam else "flooded" if self.breaches >= BREACHES else "out_of_time"

    def scores(self):
        return [3 * self.built - 4 * self.breaches - sum(self.water)] * self.players

    def __str__(self):
        return f"water {self.water}, crew at {self.at}, dam {self.built} of {self.dam}, breaches {self.breaches}"


def warden(view, moves, rng):
    """Builds, but after a breach runs to any place that is full."""
    worst = max(range(PLACES), key=lambda place: view.water[place] + rng.random() / 2)
    is_urgent = view.water[worst] == BRIM > view.water[view.at[view.seat()]] and view.breaches
    if is_urgent and view.step % 2 == 0:
        return f"go {worst}"
    return "build" if "build" in moves else "bail"
