"""Coraxis & Co. in plain Python: a second reading of the rulebook, to hold the engine against.

It shares no code with the engine, and it trusts its options and its start to be playable.
"""

FARMER = 0
FRUITS = ("plum", "pear", "cherry", "apple")
CATCHERS = ("farmer", "wife")
NEST_SIZES = {2: 10, 3: 9, 4: 6, 5: 5}
DEFAULTS = {
    "players": 3,
    "nest_mix": "even",
    "fruit_tiles": 5,
    "raven_tiles": 6,
    "cat_tiles": 2,
    "worm_tiles": 4,
    "wind_tiles": 2,
    "leaf_tiles": 6,
    "farmer_reveals": 4,
    "raven_reveals": 4,
    "catch_size": 3,
    "starting_seat": 0,
    "max_turns": 5000,
}


def resolve(options):
    """Every option, with the defaults filled in."""
    rules = DEFAULTS | options
    return {"nest_size": NEST_SIZES[rules["players"]]} | rules


def unshuffled(options):
    """A start with the tiles sorted by kind and the even mix of nest cards dealt in order."""
    rules = resolve(options)
    table = [fruit for fruit in FRUITS for _ in range(rules["fruit_tiles"])]
    for tile in ("raven", "cat", "worm", "wind", "leaf"):
        table += [tile] * rules[f"{tile}_tiles"]
    size = rules["nest_size"]
    cards = [FRUITS[card % 4] for card in range(size * (rules["players"] - 1))]
    nests = [cards[first : first + size] for first in range(0, len(cards), size)]
    return {"table": [*table, *CATCHERS], "nests": nests}


class Model:
    def __init__(self, rules, start=None):
        self.rules = resolve(rules)
        start = start or unshuffled(rules)
        self.table = list(start["table"])  # None where a spot is empty; an eating raven hides its worm
        self.nests = [list(nest) for nest in start["nests"]]  # the cards that are still free
        self.revealed = []  # the spots turned up in this turn, in order
        self.eating = []  # the spots of the eating ravens, oldest first
        self.seat = self.rules["starting_seat"]
        self.scores = [0] * self.rules["players"]
        self.turns = 0
        self.winners = []
        self.end = None

    def moves(self):
        return [] if self.end else [str(spot) for spot in self.face_down()]

    def play(self, text):
        if text not in self.moves():
            raise ValueError(f"illegal move {text}")
        spot = int(text)
        self.revealed.append(spot)
        reveals = self.rules["farmer_reveals" if self.seat == FARMER else "raven_reveals"]
        if self.table[spot] == "cat":
            self.eating = []  # the ravens stay on their worms' spots, now face down
            self.finish_turn()
        elif len(self.revealed) == reveals or not self.face_down():
            self.eat_worms()
            if self.seat == FARMER:
                self.catch_ravens()
            else:
                self.fetch_fruit()
            self.blow_leaves()
            self.finish_turn()

    def result(self):
        return {"winners": self.winners, "end": self.end, "length": self.turns, "scores": list(self.scores)}

    def frame(self):
        return {
            "seat": self.seat,
            "table": list(self.table),
            "revealed": list(self.revealed),
            "eating": list(self.eating),
            "nests": [list(nest) for nest in self.nests],
            "scores": list(self.scores),
        }

    def face_down(self):
        face_up = self.revealed + self.eating
        return [spot for spot, tile in enumerate(self.table) if tile and spot not in face_up]

    def showing(self, *tiles):
        """The spots revealed in this turn that hold one of these tiles, leaving out ravens that eat."""
        return [spot for spot in self.revealed if self.table[spot] in tiles and spot not in self.eating]

    def move_tile(self, source, target):
        self.table[target] = self.table[source]
        self.table[source] = None

    def eat_worms(self):
        for raven, worm in zip(self.showing("raven"), self.showing("worm"), strict=False):
            self.move_tile(raven, worm)
            self.eating.append(worm)

    def catch_ravens(self):
        size = self.rules["catch_size"]
        catchers = self.showing(*CATCHERS)
        caught = (self.showing("raven") + self.eating)[:size]
        if catchers and len(caught) == size:
            for spot in [catchers[0], *caught]:
                self.table[spot] = None
            self.eating = [spot for spot in self.eating if spot not in caught]
            self.scores[FARMER] += size

    def fetch_fruit(self):
        nest = self.nests[self.seat - 1]
        ravens = self.showing("raven")
        for fruit in self.showing(*FRUITS):
            if ravens and self.table[fruit] in nest:
                nest.remove(self.table[fruit])
                self.move_tile(ravens.pop(0), fruit)
                self.scores[self.seat] += 1

    def blow_leaves(self):
        for wind, leaf in zip(self.showing("wind"), self.showing("leaf"), strict=False):
            self.move_tile(wind, leaf)

    def finish_turn(self):
        self.revealed = []
        self.turns += 1
        if self.scores[FARMER] == 2 * self.rules["catch_size"]:
            self.winners, self.end = [FARMER], "ravens_caught"
        elif self.seat != FARMER and not self.nests[self.seat - 1]:
            self.winners, self.end = [self.seat], "nest_full"
        elif self.turns == self.rules["max_turns"]:
            self.end = "unfinished"
        self.seat = (self.seat + 1) % self.rules["players"]
