"""Sluice: push logs into a 5x5 pond from any bank, and line up four.

A new log shoves those ahead of it along, as far as the first gap. In a full
lane the last log falls out. You may not push straight back up the lane just
used. If a push makes a line for both players, the pusher loses. Sixty pushes
without a line is a draw.
"""

N = 5
OPPOSITE = {"W": "E", "E": "W", "N": "S", "S": "N"}

LANES = {}
for i in range(N):
    LANES[f"W{i + 1}"] = [i * N + j for j in range(N)]
    LANES[f"E{i + 1}"] = LANES[f"W{i + 1}"][::-1]
    LANES[f"N{i + 1}"] = [j * N + i for j in range(N)]
    LANES[f"S{i + 1}"] = LANES[f"N{i + 1}"][::-1]

FOURS = [lane[:4] for lane in LANES.values()]
FOURS += [[start + 6 * k for k in range(4)] for start in (0, 1, 5, 6)]
FOURS += [[start + 4 * k for k in range(4)] for start in (3, 4, 8, 9)]


def pushed(pond, gate, log):
    """The pond, a string of 25 letters, after a log comes in at this gate."""
    cells = list(pond)
    for i in LANES[gate]:
        cells[i], log = log, cells[i]
        if log == "~":
            break
    return "".join(cells)


def stretches(pond):
    return ["".join(pond[i] for i in four) for four in FOURS]


class Sluice:
    title = "Sluice"
    sides = ["oak", "pine"]

    def __init__(self, pushes=60):
        self.pond = "~" * (N * N)
        self.history = []
        self.pushes = pushes
        self.result = None

    def seat(self):
        return len(self.history) % 2

    def moves(self):
        barred = None
        if self.history:
            last = self.history[-1]
            barred = OPPOSITE[last[0]] + last[1]
        return [gate for gate in LANES if gate != barred]

    def play(self, gate):
        me = self.seat()
        self.pond = pushed(self.pond, gate, "op"[me])
        self.history.append(gate)
        lines = stretches(self.pond)
        if "op"[1 - me] * 4 in lines:
            self.result = [1 - me]
        elif "op"[me] * 4 in lines:
            self.result = [me]
        elif len(self.history) >= self.pushes:
            self.result = []

    def winners(self):
        return self.result

    def __str__(self):
        return "\n".join(self.pond[r * N:(r + 1) * N] for r in range(N))


def rule_of_thumb(view, moves, rng):
    """Win if I can, don't leave a winning push, and otherwise bunch my logs."""
    mine, theirs = "op"[view.seat()], "op"[1 - view.seat()]
    ranked = []
    for gate in moves:
        pond = pushed(view.pond, gate, mine)
        lines = stretches(pond)
        if theirs * 4 in lines:
            value = -1000
        elif mine * 4 in lines:
            value = 1000
        else:
            value = sum(line.count(mine) ** 2 - line.count(theirs) ** 2 for line in lines)
            if any(theirs * 4 in stretches(pushed(pond, reply, theirs)) for reply in LANES):
                value -= 500
        ranked.append((value, rng.random(), gate))
    return max(ranked)[2]
