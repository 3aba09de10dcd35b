"""Thaw: a game of walking and blocking for two, with no luck.

Two walruses start in opposite corners of a 6 by 6 ice sheet, whose floes hold
1 to 3 clams. On your turn, slide one or two floes in any of eight directions,
over and onto unoccupied ice only. Eat the clams where you stop. The floe that
you left melts. A walrus that cannot move is passed over. When neither can move,
the one that ate more wins; the second player starts with one clam.
"""

WIDTH = 6
CLAMS = "012131" + "121212" + "312321" + "123213" + "212121" + "131210"
COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}


def slides(ice, start):
    """The floe that each possible slide ends on, by the slide's name."""
    found = {}
    for name, (dx, dy) in COMPASS.items():
        for distance in (1, 2):
            floe = (start[0] + dx * distance, start[1] + dy * distance)
            if floe not in ice:
                break
            found[name + str(distance)] = floe
    return found


class Thaw:
    sides = ("tusk", "whisker")

    def __init__(self, head_start: int = 1):
        self.walruses = [(0, 0), (WIDTH - 1, WIDTH - 1)]
        # Only free floes are kept: one under a walrus is as good as melted.
        self.ice = {(i % WIDTH, i // WIDTH): int(n) for i, n in enumerate(CLAMS) if n != "0"}
        self.scores = [0, head_start]
        self.seat = 0
        self.winners = None

    def moves(self):
        return list(slides(self.ice, self.walruses[self.seat]))

    def play(self, move):
        floe = slides(self.ice, self.walruses[self.seat])[move]
        self.walruses[self.seat] = floe
        self.scores[self.seat] += self.ice.pop(floe)
        if slides(self.ice, self.walruses[1 - self.seat]):
            self.seat = 1 - self.seat
        elif not slides(self.ice, floe):
            self.winners = [s for s in (0, 1) if self.scores[s] > self.scores[1 - s]]

    def __str__(self):
        def symbol(floe):
            if floe in self.walruses:
                return "TW"[self.walruses.index(floe)]
            return str(self.ice.get(floe, "~"))

        return "\n".join(" ".join(symbol((x, y)) for x in range(WIDTH)) for y in range(WIDTH))


def rule_of_thumb(view, moves, rng):
    """Go for the fattest floe that still leaves ways out."""
    ends = slides(view.ice, view.walruses[view.seat])
    best, choices = None, []
    for move in moves:
        exits = len(slides(view.ice, ends[move]))
        value = 2 * view.ice[ends[move]] + min(exits, 5)
        if exits == 0:
            value -= 10
        if best is None or value > best:
            best, choices = value, [move]
        elif value == best:
            choices.append(move)
    return rng.choice(choices)
