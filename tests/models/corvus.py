"""Corvus in plain Python: a second reading of the rulebook, to hold the engine against.

It shares no code with the engine, and it trusts its options and its start to be playable.
A square is (file, rank), counted from 0, and a board maps the occupied squares to their pieces.
Each question that a tafl variant answers differently has a method of its own.
"""

import re
from collections import Counter

ATTACKERS, DEFENDERS = 0, 1
ATTACKER, DEFENDER, KING = "t", "T", "K"
SIDE = {ATTACKER: ATTACKERS, DEFENDER: DEFENDERS, KING: DEFENDERS}
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
FILES = "abcdefghijk"
DEFAULTS = {
    "preset": "corvus",
    "setup": "/3ttttt3/5t5/11/t4T4t/t3TTT3t/tt1TTKTT1tt/t3TTT3t/t4T4t/11/5t5/3ttttt3/",
    "first_move": "attackers",
    "escape": "corner",
    "king_armed": True,
    "king_strength": "strong",
    "king_capture_on": "any_move",
    "edge_traps_king": False,
    "throne_reentry": True,
    "throne_hostile": True,
    "shieldwall": False,
    "exit_fort": False,
    "encirclement": False,
    "repetition": "none",
    "max_plies": 2000,
}
RELATIVE = {"king_capture_on": "closing_move", "encirclement": True, "repetition": "defenders_lose"}
PRESETS = {
    "corvus": {},
    "fetlar": RELATIVE | {"repetition": "draw"},
    "copenhagen": RELATIVE | {"shieldwall": True, "exit_fort": True},
    "brandubh": RELATIVE | {"setup": "/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/", "king_strength": "strong_on_throne"},
    "tablut": RELATIVE
    | {
        "setup": "/3ttt3/4t4/4T4/t3T3t/ttTTKTTtt/t3T3t/4T4/4t4/3ttt3/",
        "escape": "edge",
        "king_strength": "strong_by_throne",
    },
}


def read_square(text):
    return FILES.index(text[0]), int(text[1:]) - 1


def write_square(square):
    return f"{FILES[square[0]]}{square[1] + 1}"


def read_position(text):
    """The board and its size, from OpenTafl notation."""
    ranks = re.sub(r"\d+", lambda run: "." * int(run[0]), text).strip("/").split("/")
    squares = {(file, rank): piece for rank, row in enumerate(ranks) for file, piece in enumerate(row)}
    return {square: piece for square, piece in squares.items() if piece != "."}, len(ranks)


def write_position(board, size):
    ranks = ["".join(board.get((file, rank), ".") for file in range(size)) for rank in range(size)]
    return re.sub(r"\.+", lambda run: str(len(run[0])), f"/{'/'.join(ranks)}/")


def step(square, direction):
    return square[0] + direction[0], square[1] + direction[1]


def back(square, direction):
    return square[0] - direction[0], square[1] - direction[1]


def neighbours(square):
    return [step(square, direction) for direction in DIRECTIONS]


def joined(sources, passable):
    """The sources, and every square joined to one by orthogonal steps over passable squares."""
    found, frontier = set(sources), list(sources)
    while frontier:
        fresh = passable.intersection(neighbours(frontier.pop())) - found
        found |= fresh
        frontier += fresh
    return found


class Model:
    def __init__(self, rules, start=None):
        if unknown := rules.keys() - DEFAULTS.keys():
            raise NotImplementedError(f"the model lacks the options {sorted(unknown)}")
        self.rules = DEFAULTS | PRESETS[rules.get("preset", "corvus")] | rules
        first_seat = ATTACKERS if self.rules["first_move"] == "attackers" else DEFENDERS
        start = start or {"position": self.rules["setup"], "seat": first_seat}
        self.board, self.size = read_position(start["position"])
        last = self.size - 1
        self.squares = {(file, rank) for file in range(self.size) for rank in range(self.size)}
        self.edge = {square for square in self.squares if {0, last} & set(square)}
        corners = {(0, 0), (0, last), (last, 0), (last, last)}
        # With escape=edge, corners are ordinary squares for every rule.
        self.corners = corners if self.rules["escape"] == "corner" else set()
        self.throne = (last // 2, last // 2)
        self.seat = start["seat"]
        self.scores = [0, 0]
        self.plies = 0
        self.winners = []
        self.end = None
        self.occurrences = Counter([self.situation()])

    def moves(self):
        if self.end:
            return []
        return [f"{write_square(source)}-{write_square(target)}" for source, target in self.slides()]

    def play(self, text):
        source, target = map(read_square, text.split("-"))
        if self.end or self.side_on(source) != self.seat or target not in self.reach(source):
            raise ValueError(f"illegal move {text}")
        self.board[target] = self.board.pop(source)
        for square in self.captures(target):
            del self.board[square]
            self.scores[self.seat] += 1
        self.plies += 1
        self.seat = 1 - self.seat
        self.occurrences[self.situation()] += 1
        self.winners, self.end = self.ending(target)

    def result(self):
        return {"winners": self.winners, "end": self.end, "length": self.plies, "scores": list(self.scores)}

    def frame(self):
        position = write_position(self.board, self.size)
        return {"seat": self.seat, "position": position, "scores": list(self.scores)}

    def situation(self):
        return frozenset(self.board.items()), self.seat

    def side_on(self, square):
        return SIDE.get(self.board.get(square))

    def holding(self, *pieces):
        return {square for square, piece in self.board.items() if piece in pieces}

    def king(self):
        return self.holding(KING).pop()

    # Moving

    def slides(self):
        for source in self.board:
            if self.side_on(source) == self.seat:
                for target in self.reach(source):
                    yield source, target

    def reach(self, source):
        for direction in DIRECTIONS:
            square = step(source, direction)
            while square in self.squares and square not in self.board:
                if self.may_stop(self.board[source], square):
                    yield square
                square = step(square, direction)

    def may_stop(self, piece, square):
        if square == self.throne:
            return piece == KING and self.rules["throne_reentry"]
        return piece == KING or square not in self.corners

    # Capturing soldiers

    def is_hostile_corner(self, square):
        return square in self.corners and square not in self.board

    def is_hostile_throne(self, square):
        return square == self.throne and square not in self.board and self.rules["throne_hostile"]

    def is_hostile(self, square):
        return self.is_hostile_corner(square) or self.is_hostile_throne(square)

    def fights_for_mover(self, square):
        return self.side_on(square) == self.seat and (self.board[square] != KING or self.rules["king_armed"])

    def captures(self, arrival):
        """The soldiers that the piece which has just arrived captures."""
        if not self.fights_for_mover(arrival):
            return set()
        victims = set(self.flanked(arrival))
        if self.rules["shieldwall"]:
            victims.update(self.walled(arrival))
        return victims - {self.king()}

    def flanked(self, arrival):
        for direction in DIRECTIONS:
            victim = step(arrival, direction)
            beyond = step(victim, direction)
            if self.side_on(victim) == 1 - self.seat and (self.fights_for_mover(beyond) or self.is_hostile(beyond)):
                yield victim

    def walled(self, arrival):
        for inward in DIRECTIONS:
            if back(arrival, inward) in self.squares:
                continue
            for along in (inward[::-1], back((0, 0), inward[::-1])):
                row, past = [], step(arrival, along)
                while self.side_on(past) == 1 - self.seat:
                    row.append(past)
                    past = step(past, along)
                faced = all(self.fights_for_mover(step(square, inward)) for square in row)
                if len(row) >= 2 and faced and (self.fights_for_mover(past) or self.is_hostile_corner(past)):
                    yield from row

    # Capturing the king

    def king_is_strong(self):
        king = self.king()
        return {
            "strong": True,
            "strong_by_throne": king == self.throne or king in neighbours(self.throne),
            "strong_on_throne": king == self.throne,
            "weak": False,
        }[self.rules["king_strength"]]

    def closes_king(self, square):
        if self.board.get(square) == ATTACKER or self.is_hostile_throne(square):
            return True
        return self.rules["edge_traps_king"] and (square not in self.squares or self.is_hostile_corner(square))

    def king_is_captured(self, arrival):
        king = self.king()
        closing = self.board[arrival] == ATTACKER and arrival in neighbours(king)
        if self.king_is_strong():
            tested = closing or self.rules["king_capture_on"] == "any_move"
            return tested and all(map(self.closes_king, neighbours(king)))
        beyond = step(king, back(king, arrival))
        return closing and (self.board.get(beyond) == ATTACKER or self.is_hostile_corner(beyond))

    # Endings

    def is_escape(self, square):
        return square in (self.corners if self.rules["escape"] == "corner" else self.edge)

    def is_loose(self, soldier, outside):
        footholds = outside - {self.throne}
        sides = [(step(soldier, direction), back(soldier, direction)) for direction in DIRECTIONS]
        return any(one in footholds and (other in footholds or self.is_hostile(other)) for one, other in sides)

    def king_is_sealed_off(self):
        wall = self.holding(DEFENDER)
        passable = {square for square in self.squares if not self.is_hostile_corner(square)}
        while True:
            outside = joined(self.holding(ATTACKER), passable - wall)
            if self.king() in outside:
                return False
            if not (loose := {soldier for soldier in wall if self.is_loose(soldier, outside)}):
                return True
            wall -= loose

    def king_has_exit_fort(self):
        king = self.king()
        return king in self.edge and any(self.reach(king)) and self.king_is_sealed_off()

    def defenders_are_encircled(self):
        return not self.edge & joined(self.holding(DEFENDER, KING), self.squares - self.holding(ATTACKER))

    def ending(self, arrival):
        """The winners and the name of the first ending that holds, once the turn has passed."""
        rules, mover = self.rules, 1 - self.seat
        if self.is_escape(self.king()):
            return [DEFENDERS], "king_escaped"
        if self.king_is_captured(arrival):
            return [ATTACKERS], "king_captured"
        if not any(self.slides()):
            return [mover], "no_move"
        if rules["exit_fort"] and mover == DEFENDERS and self.king_has_exit_fort():
            return [DEFENDERS], "exit_fort"
        if rules["encirclement"] and mover == ATTACKERS and self.defenders_are_encircled():
            return [ATTACKERS], "encircled"
        if rules["repetition"] != "none" and self.occurrences[self.situation()] == 3:
            return ([] if rules["repetition"] == "draw" else [ATTACKERS]), "repetition"
        if self.plies == rules["max_plies"]:
            return [], "unfinished"
        return [], None
