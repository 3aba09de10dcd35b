"""Cider Press: a dice game with a score sheet, for 2 to 4.

Roll four dice. Up to twice, you may roll again all the dice that show one
number. Then fill one empty box of your sheet, with 0 if the dice do not fit.

    windfall  5 for each 1 or 2           crop    the sum of the dice
    ripe      the sum of the 5s and 6s    pairs   18 for two pairs or four alike
    barrel    20 for three alike          ladder  12 for a run of 3, 24 for 4
    tart      16 if every die is odd      sweet   16 if every die is even

A sheet with at most one 0 earns 12 more. When all are full, the best total wins.
"""

from collections import Counter
from typing import Annotated

BOXES = ("windfall", "ripe", "crop", "pairs", "barrel", "ladder", "tart", "sweet")


def points(box, dice):
    shape = sorted(Counter(dice).values())
    if box == "windfall":
        return 5 * sum(die <= 2 for die in dice)
    if box == "ripe":
        return sum(die for die in dice if die >= 5)
    if box == "crop":
        return sum(dice)
    if box == "pairs":
        return 18 if shape in ([2, 2], [4]) else 0
    if box == "barrel":
        return 20 if shape[-1] >= 3 else 0
    if box == "ladder":
        if len(shape) == 4 and max(dice) - min(dice) == 3:
            return 24
        return 12 if any(d + 1 in dice and d + 2 in dice for d in dice) else 0
    wanted = 1 if box == "tart" else 0
    return 16 if all(die % 2 == wanted for die in dice) else 0


class CiderPress:
    title = "Cider Press"

    def __init__(self, rng, players: Annotated[int, range(2, 5)] = 2, tidy_bonus: int = 12):
        self.sheets = [dict.fromkeys(BOXES) for _ in range(players)]
        self.tidy_bonus = tidy_bonus
        self.current = 0
        self.new_turn(rng)

    def new_turn(self, rng):
        self.dice = sorted(rng.randint(1, 6) for _ in range(4))
        self.rerolls = 2

    def seat(self):
        return self.current

    def moves(self):
        sheet = self.sheets[self.current]
        options = [("write", box) for box in BOXES if sheet[box] is None]
        if self.rerolls:
            options += [("reroll", face) for face in sorted(set(self.dice))]
        return options

    def play(self, move, rng):
        action, what = move
        if action == "reroll":
            self.dice = sorted(rng.randint(1, 6) if die == what else die for die in self.dice)
            self.rerolls -= 1
        else:
            self.sheets[self.current][what] = points(what, self.dice)
            self.current = (self.current + 1) % len(self.sheets)
            self.new_turn(rng)

    def scores(self):
        totals = []
        for sheet in self.sheets:
            filled = [value for value in sheet.values() if value is not None]
            tidy = len(filled) == len(BOXES) and filled.count(0) <= 1
            totals.append(sum(filled) + (self.tidy_bonus if tidy else 0))
        return totals

    def winners(self):
        if None in self.sheets[-1].values():
            return None
        totals = self.scores()
        return [seat for seat, total in enumerate(totals) if total == max(totals)]

    def sample(self, seat, rng):
        """The dice and the sheets all lie open."""


PAR = {"windfall": 10, "ripe": 12, "crop": 15, "pairs": 6, "barrel": 6, "ladder": 10, "tart": 5, "sweet": 5}


def rule_of_thumb(view, moves, rng):
    """Write a box that is well over par; if there is none, reroll a stray die."""
    boxes = [what for action, what in moves if action == "write"]
    rng.shuffle(boxes)
    best = max(boxes, key=lambda box: points(box, view.dice) - PAR[box])
    if view.rerolls == 0 or points(best, view.dice) - PAR[best] >= 5:
        return ("write", best)
    odd = [die for die in view.dice if die % 2]
    even = [die for die in view.dice if die % 2 == 0]
    if "tart" in boxes and len(even) == 1:
        return ("reroll", even[0])
    if "sweet" in boxes and len(odd) == 1:
        return ("reroll", odd[0])
    return ("reroll", min(view.dice, key=lambda die: (view.dice.count(die), rng.random())))
