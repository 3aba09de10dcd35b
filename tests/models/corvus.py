"""Corvus in plain Python: a second reading of the rulebook, to hold the engine against.

It shares no code with the engine, and it trusts its options and its start to be playable.
A square is (file, rank), counted from 0, and a board maps the occupied squares to their pieces.
Each question that a tafl variant answers differently has a method of its own.
"""

import re

ATTACKERS, DEFENDERS = 0, 1
ATTACKER, DEFENDER, KING = "t", "T", "K"
SIDE = {ATTACKER: ATTACKERS, DEFENDER: DEFENDERS, KING: DEFENDERS}
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
FILES = "abcdefghijk"
DEFAULTS = {
    "setup": "/3ttttt3/5t5/11/t4T4t/t3TTT3t/tt1TTKTT1tt/t3TTT3t/t4T4t/11/5t5/3ttttt3/",
    "first_move": "attackers",
    "max_plies": 2000,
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


class Model:
    def __init__(self, rules, start=None):
        if unknown := rules.keys() - DEFAULTS.keys():
            raise NotImplementedError(f"the model lacks the options {sorted(unknown)}")
        self.rules = DEFAULTS | rules
        first_seat = ATTACKERS if self.rules["first_move"] == "attackers" else DEFENDERS
        start = start or {"position": self.rules["setup"], "seat": first_seat}
        self.board, self.size = read_position(start["position"])
        last = self.size - 1
        self.squares = {(file, rank) for file in range(self.size) for rank in range(self.size)}
        self.corners = {(0, 0), (0, last), (last, 0), (last, last)}
        self.throne = (last // 2, last // 2)
        self.seat = start["seat"]
        self.scores = [0, 0]
        self.plies = 0
        self.winners = []
        self.end = None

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
        self.winners, self.end = self.ending()

    def result(self):
        return {"winners": self.winners, "end": self.end, "length": self.plies, "scores": list(self.scores)}

    def frame(self):
        position = write_position(self.board, self.size)
        return {"seat": self.seat, "position": position, "scores": list(self.scores)}

    def side_on(self, square):
        return SIDE.get(self.board.get(square))

    def king(self):
        return next(square for square, piece in self.board.items() if piece == KING)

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
        return piece == KING or (square != self.throne and square not in self.corners)

    def is_hostile(self, square):
        return square not in self.board and (square == self.throne or square in self.corners)

    def is_escape(self, square):
        return square in self.corners

    def captures(self, arrival):
        """The soldiers that the piece which has just arrived flanks."""
        captured = []
        for direction in DIRECTIONS:
            victim = step(arrival, direction)
            beyond = step(victim, direction)
            is_enemy_soldier = self.side_on(victim) == 1 - self.seat and self.board[victim] != KING
            if is_enemy_soldier and (self.side_on(beyond) == self.seat or self.is_hostile(beyond)):
                captured.append(victim)
        return captured

    def closes_king(self, square):
        return self.board.get(square) == ATTACKER or (square == self.throne and self.is_hostile(square))

    def king_is_captured(self):
        king = self.king()
        return all(self.closes_king(step(king, direction)) for direction in DIRECTIONS)

    def ending(self):
        """The winners and the name of the first ending that holds, once the turn has passed."""
        if self.is_escape(self.king()):
            return [DEFENDERS], "king_escaped"
        if self.king_is_captured():
            return [ATTACKERS], "king_captured"
        if not any(self.slides()):
            return [1 - self.seat], "no_move"
        if self.plies == self.rules["max_plies"]:
            return [], "unfinished"
        return [], None
