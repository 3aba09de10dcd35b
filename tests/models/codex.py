"""Codex Naturalis in plain Python: a second reading of the rulebook, to hold the engine against.

It shares no code with the engine, and it trusts its options, its tables and its start to be clean.
"""

import csv
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

BASE_GAME = Path(__file__).parents[2] / "simulator" / "games" / "codex"
TABLES = ("cards", "starters", "objectives")
DECKS = ("resource", "gold")
KINGDOMS = ("fungi", "plant", "animal", "insect")
ITEMS = ("quill", "inkwell", "manuscript")
SYMBOLS = KINGDOMS + ITEMS
CORNERS = {"top_left": (-1, 1), "top_right": (1, 1), "bottom_left": (-1, -1), "bottom_right": (1, -1)}
DEFAULTS = {"players": 2, "target_points": 20, "extra_round": False}
BLANK_CORNERS = dict.fromkeys(CORNERS, "empty")
PLAIN_ROWS = {
    "cards": {"id": 0, "deck": "resource", "kingdom": "fungi"}
    | BLANK_CORNERS
    | {"points": 0, "points_per": "", "cost": ""},
    "starters": {"id": 0, "side": "centre"} | BLANK_CORNERS | {"centre": ""},
    "objectives": {"id": 0, "points": 0, "kind": "symbols", "spec": "quill:1"},
}


def write_table(name, rows):
    """The CSV text of a table. Each row gives only the cells in which it differs from a plain one."""
    plain = PLAIN_ROWS[name] | ({"copies": 1} if any("copies" in row for row in rows) else {})
    lines = [plain, *((plain | row).values() for row in rows)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


def plain_tables(resource, gold, starters=4, objectives=10, changes=None):
    """Options with that many plain cards, and some of them changed, by id.

    The ids of resource cards count from 1, gold cards from 301, starters from 601 and objectives from 901.
    """
    rows = {
        "cards": [{"id": 1 + n} for n in range(resource)] + [{"id": 301 + n, "deck": "gold"} for n in range(gold)],
        "starters": [{"id": 601 + n, "side": side} for n in range(starters) for side in ("centre", "corners")],
        "objectives": [{"id": 901 + n} for n in range(objectives)],
    }
    return {
        name: write_table(name, [row | (changes or {}).get(row["id"], {}) for row in rows[name]]) for name in TABLES
    }


def read_table(name, options):
    given = str(options.get(name, BASE_GAME / f"{name}.csv"))
    text = given if "\n" in given else Path(given).read_text()
    return [row for row in csv.DictReader(text.splitlines()) for _ in range(int(row.get("copies", 1)))]


def read_symbols(text):
    return Counter({name: int(count) for name, count in (pair.split(":") for pair in text.split())})


def read_pattern(text):
    """Each card's kingdom, and where it lies from the first."""
    cards = [card.replace("@", ":").split(":") for card in text.split()]
    _, left, top = cards[0]
    return [(kingdom, int(x) - int(left), int(y) - int(top)) for kingdom, x, y in cards]


def read_corners(row):
    return {step: row[corner] for corner, step in CORNERS.items()}


@dataclass
class Face:
    kingdom: str | None
    corners: dict  # by the step to the spot that shares the corner
    centre: Counter = field(default_factory=Counter)
    cost: Counter = field(default_factory=Counter)
    points: int = 0
    points_per: str = ""


class Box:
    """The cards that the options put in the box."""

    def __init__(self, options):
        self.faces = {}  # by id and side
        self.backs = {}  # by id: the deck and the kingdom
        self.piles = {pile: [] for pile in (*DECKS, "starter", "objective")}  # each id once for each copy
        for row in read_table("cards", options):
            card, kingdom = int(row["id"]), row["kingdom"]
            self.piles[row["deck"]].append(card)
            self.backs[card] = (row["deck"], kingdom)
            self.faces[card, "back"] = Face(kingdom, read_corners(BLANK_CORNERS), Counter([kingdom]))
            self.faces[card, "front"] = Face(
                kingdom,
                read_corners(row),
                cost=read_symbols(row["cost"]),
                points=int(row["points"]),
                points_per=row["points_per"],
            )
        rows = read_table("starters", options)
        self.starters = sorted({int(row["id"]) for row in rows})
        for row in rows:
            self.faces[int(row["id"]), row["side"]] = Face(None, read_corners(row), read_symbols(row["centre"]))
        self.objectives = {int(row["id"]): row for row in read_table("objectives", options)}
        self.piles["starter"] = sorted(int(row["id"]) for row in rows if row["side"] == "centre")
        self.piles["objective"] = [int(row["id"]) for row in read_table("objectives", options)]


def unshuffled(options, **given):
    """A start with these parts. The others are dealt from what is left, in the order of the tables."""
    box, seats = Box(options), range((DEFAULTS | options)["players"])
    named = Counter(item for part in given.values() for item in flatten(part))
    left = {name: list((Counter(pile) - named).elements()) for name, pile in box.piles.items()}

    def fill(chosen, *slots):
        return [*chosen, *(left[pile].pop(0) for pile in slots[len(chosen) :])]

    def fill_by_seat(part, *slots):
        chosen = given.get(part, [])
        return [fill(chosen[seat] if seat < len(chosen) else [], *slots) for seat in seats]

    return {
        "starters": fill(given.get("starters", []), *["starter"] * len(seats)),
        "hands": fill_by_seat("hands", "resource", "resource", "gold"),
        "offers": fill_by_seat("offers", "objective", "objective"),
        "common": fill(given.get("common", []), "objective", "objective"),
        "market": fill(given.get("market", []), "resource", "resource", "gold", "gold"),
        **{deck: given.get(deck, []) + left[deck] for deck in DECKS},
    }


def flatten(part):
    return [item for entry in part for item in (entry if isinstance(entry, list) else [entry])]


@cache
def most_disjoint(groups):
    """The size of the largest choice of these sets in which no two meet, found by trying every choice."""
    if not groups:
        return 0
    first, *rest = groups
    apart = tuple(group for group in rest if not group & first)
    if len(apart) == len(rest):
        return 1 + most_disjoint(apart)
    return max(1 + most_disjoint(apart), most_disjoint(tuple(rest)))


class Area:
    """One player's cards as they lie."""

    def __init__(self, box):
        self.box = box
        self.cards = []  # id, side, x and y, in playing order
        self.faces = {}  # by spot
        self.showing = {}  # the corners that no card covers, by spot and step
        self.symbols = Counter()
        self.spots = []
        self.points = 0
        self.score = cache(self.count_points)

    def can_pay(self, card, side):
        return self.box.faces[card, side].cost <= self.symbols

    def place(self, card, side, x, y):
        face = self.box.faces[card, side]
        covered = [((x + dx, y + dy), (-dx, -dy)) for dx, dy in face.corners if (x + dx, y + dy) in self.faces]
        for corner in covered:
            del self.showing[corner]
        self.cards.append((card, side, x, y))
        self.faces[x, y] = face
        self.showing |= {((x, y), step): symbol for step, symbol in face.corners.items()}
        self.look_again()
        times = {"": 1, "corner": len(covered)}.get(face.points_per, self.symbols[face.points_per])
        self.points += face.points * times

    def look_again(self):
        self.score.cache_clear()
        self.symbols = Counter(symbol for symbol in self.showing.values() if symbol in SYMBOLS)
        self.symbols.update(symbol for face in self.faces.values() for symbol in face.centre.elements())
        touched = [((x + dx, y + dy), symbol) for ((x, y), (dx, dy)), symbol in self.showing.items()]
        closed = {spot for spot, symbol in touched if symbol == "none"}
        self.spots = sorted({spot for spot, _ in touched} - closed - set(self.faces))

    def occurrences(self, pattern):
        kingdoms = {spot: face.kingdom for spot, face in self.faces.items()}
        return tuple(
            frozenset((x + dx, y + dy) for _, dx, dy in pattern)
            for x, y in sorted(kingdoms)
            if all(kingdoms.get((x + dx, y + dy)) == kingdom for kingdom, dx, dy in pattern)
        )

    def count_points(self, objective):
        row = self.box.objectives[objective]
        if row["kind"] == "pattern":
            times = most_disjoint(self.occurrences(read_pattern(row["spec"])))
        else:
            times = min(self.symbols[name] // count for name, count in read_symbols(row["spec"]).items())
        return times * int(row["points"])

    def frame(self):
        return [
            {
                "id": card,
                "side": side,
                "x": x,
                "y": y,
                "kingdom": face.kingdom,
                "corners": list(face.corners.values()),
                "centre": list(face.centre.elements()),
            }
            for (card, side, x, y), face in zip(self.cards, self.faces.values(), strict=True)
        ]


class Hand(list):
    """Equal to any list of the same cards: the rules give a hand no order."""

    def __eq__(self, other):
        return sorted(self) == sorted(other)


class Model:
    def __init__(self, rules, start=None):
        self.rules = DEFAULTS | rules
        self.box = Box(rules)
        self.start = start = start or unshuffled(rules)
        self.seats = range(self.rules["players"])
        self.hands = [list(hand) for hand in start["hands"]]
        self.market = list(start["market"])  # None where a slot is empty
        self.decks = {deck: list(start[deck]) for deck in DECKS}
        self.areas = [Area(self.box) for _ in self.seats]
        self.secrets = [None for _ in self.seats]
        self.seat = 0
        self.step = "starter"
        self.round = 0
        self.trigger = None
        self.last_round = None
        self.end = None

    def moves(self):
        """Copies of a card give the same move, which counts once."""
        return list(dict.fromkeys(self.moves_by_copy()))

    def moves_by_copy(self):
        if self.end:
            return []
        if self.step == "starter":
            return ["starter centre", "starter corners"]
        if self.step == "objective":
            return [f"objective {objective}" for objective in self.start["offers"][self.seat]]
        if self.step == "draw":
            return self.draws()
        area = self.areas[self.seat]
        return [
            f"place {card} {side} {x} {y}"
            for card in self.hands[self.seat]
            for side in ("front", "back")
            if area.can_pay(card, side)
            for x, y in area.spots
        ]

    def draws(self):
        sources = [card for card in self.market if card] + [deck for deck in DECKS if self.decks[deck]]
        return [f"draw {source}" for source in sources]

    def play(self, text):
        if text not in self.moves():
            raise ValueError(f"illegal move {text}")
        step, *words = text.split()
        act = {"starter": self.lay_starter, "objective": self.keep, "place": self.place, "draw": self.draw}
        act[step](*(word if word.isalpha() else int(word) for word in words))

    def result(self):
        ranks = [(self.total(seat), self.objective_points(seat)) for seat in self.seats]
        return {
            "winners": [seat for seat in self.seats if self.end and ranks[seat] == max(ranks)],
            "end": self.end,
            "length": sum(len(area.cards[1:]) for area in self.areas),
            "scores": [total for total, _ in ranks],
        }

    def frame(self):
        return {
            "seat": self.seat,
            "scores": [self.total(seat) for seat in self.seats],
            "market": list(self.market),
            "decks": [len(self.decks[deck]) for deck in DECKS],
            "hands": [Hand(hand) for hand in self.hands],
            "common": list(self.start["common"]),
            "secrets": list(self.secrets),
            "areas": [area.frame() for area in self.areas],
        }

    def objective_points(self, seat):
        objectives = [*self.start["common"], self.secrets[seat]]
        return sum(self.areas[seat].score(objective) for objective in objectives if objective)

    def total(self, seat):
        return self.areas[seat].points + self.objective_points(seat)

    def can_place(self, seat):
        return bool(self.hands[seat] and self.areas[seat].spots)

    def lay_starter(self, side):
        self.areas[self.seat].place(self.start["starters"][self.seat], side, 0, 0)
        self.step = "objective"

    def keep(self, objective):
        self.secrets[self.seat] = objective
        if self.seat == self.seats[-1]:
            self.pass_turn()
        else:
            self.seat, self.step = self.seat + 1, "starter"

    def place(self, card, side, x, y):
        self.hands[self.seat].remove(card)
        self.areas[self.seat].place(card, side, x, y)
        self.step = "draw"
        if not self.draws():
            self.finish_turn()

    def draw(self, source):
        if source in DECKS:
            self.hands[self.seat].append(self.decks[source].pop(0))
        else:
            self.hands[self.seat].append(source)
            slot = self.market.index(source)
            own, other = DECKS if slot < 2 else reversed(DECKS)
            deck = self.decks[own] or self.decks[other]
            self.market[slot] = deck.pop(0) if deck else None
        self.finish_turn()

    def finish_turn(self):
        if not self.trigger:
            if any(area.points >= self.rules["target_points"] for area in self.areas):
                self.trigger = "points"
            elif not any(self.decks.values()):
                self.trigger = "decks_empty"
            if self.trigger:
                self.last_round = self.round + self.rules["extra_round"]
        self.pass_turn()

    def pass_turn(self):
        self.step = "place"
        if not any(self.can_place(seat) for seat in self.seats):
            self.end = self.trigger or "blocked"
        while not self.end:
            self.seat = (self.seat + 1) % len(self.seats)
            if self.seat == 0:
                if self.round == self.last_round:
                    self.end = self.trigger
                self.round += 1
            if self.can_place(self.seat):
                return
