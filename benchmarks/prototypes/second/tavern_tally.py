"""Tavern Tally: four dice, two rerolls, and a sheet of eight boxes.

On your turn roll four dice. Up to twice, reroll any of them. Then fill in an
empty box, with a zero if need be. 36 or more in the four number boxes earns a
bonus. Best sheet wins.
"""

from collections import Counter
from itertools import combinations
from typing import Annotated

NUMBERS = {"threes": 3, "fours": 4, "fives": 5, "sixes": 6}
BOXES = list(NUMBERS) + ["pairs", "run", "triple", "dregs"]


def points(box, dice):
    shape = sorted(Counter(dice).values())
    if box in NUMBERS:
        return NUMBERS[box] * dice.count(NUMBERS[box])
    if box == "pairs":
        return 14 if shape in ([2, 2], [4]) else 0
    if box == "run":
        return 20 if len(shape) == 4 and max(dice) - min(dice) == 3 else 0
    if box == "triple":
        return sum(dice) if shape[-1] >= 3 else 0
    return 4 * sum(1 for d in dice if d <= 2)  # dregs


class TavernTally:
    title = "Tavern Tally"

    def __init__(self, rng, players: Annotated[int, range(2, 5)] = 2, bonus: int = 12):
        self.players = players
        self.bonus = bonus
        self.sheets = [{box: None for box in BOXES} for _ in range(players)]
        self.current = 0
        self.new_turn(rng)

    def new_turn(self, rng):
        self.dice = sorted(rng.randint(1, 6) for _ in range(4))
        self.rerolls = 2

    def seat(self):
        return self.current

    def moves(self):
        options = ["score " + box for box, got in self.sheets[self.current].items() if got is None]
        if self.rerolls:
            for n in range(1, 5):
                for faces in combinations(self.dice, n):
                    text = "reroll " + "".join(str(f) for f in faces)
                    if text not in options:
                        options.append(text)
        return options

    def play(self, move, rng):
        verb, what = move.split()
        if verb == "reroll":
            for face in what:
                self.dice.remove(int(face))
            self.dice = sorted(self.dice + [rng.randint(1, 6) for _ in what])
            self.rerolls -= 1
        else:
            self.sheets[self.current][what] = points(what, self.dice)
            self.current = (self.current + 1) % self.players
            self.new_turn(rng)

    def scores(self):
        totals = []
        for sheet in self.sheets:
            upper = sum(sheet[box] or 0 for box in NUMBERS)
            totals.append(sum(v or 0 for v in sheet.values()) + (self.bonus if upper >= 36 else 0))
        return totals

    def winners(self):
        if None in self.sheets[-1].values():
            return None
        totals = self.scores()
        return [s for s, t in enumerate(totals) if t == max(totals)]

    def sample(self, seat, rng):
        pass  # the dice are on the table


PAR = {"threes": 6, "fours": 8, "fives": 10, "sixes": 12, "pairs": 7, "run": 8, "triple": 9, "dregs": 10}


def rule_of_thumb(view, moves, rng):
    """Take a box that is well over par; otherwise chase the most useful face."""
    free = [box for box in BOXES if view.sheets[view.current][box] is None]
    over = {box: points(box, view.dice) - PAR[box] for box in free}
    box = rng.choice([b for b in free if over[b] == max(over.values())])
    if view.rerolls == 0 or over[box] >= 6:
        return "score " + box
    plans = [[d for d in view.dice if d == NUMBERS[b]] for b in free if b in NUMBERS]
    if "dregs" in free:
        plans.append([d for d in view.dice if d <= 2])
    if "triple" in free or "pairs" in free:
        plans.append([d for d in view.dice if view.dice.count(d) >= 2])
    if "run" in free:
        plans.append([d for d in (3, 4, 5) if d in view.dice])
    longest = max(len(p) for p in plans)
    keep = rng.choice([p for p in plans if len(p) == longest])
    throw = list(view.dice)
    for d in keep:
        throw.remove(d)
    return "reroll " + "".join(map(str, throw)) if throw else "score " + box
