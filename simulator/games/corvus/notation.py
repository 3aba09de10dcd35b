"""Reads and writes Corvus positions and moves in the notation of game records."""

import re

from steelyard.simulator.compiled.jit import Record
from steelyard.simulator.compiled.layouts import new, packed
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import IllegalMove, Json
from steelyard.simulator.games.corvus.board import move_of, side_of, squares_of
from steelyard.simulator.games.corvus.options import SIDES, Rules
from steelyard.simulator.games.corvus.packing import pack
from steelyard.simulator.games.corvus.position import read_position, square_name, write_position
from steelyard.simulator.games.corvus.state import EMPTY, MARGIN, PIECES, ROW, STATE, square_at

_MOVE = re.compile(r"([a-z])([0-9]{1,2})\s*-\s*([a-z])([0-9]{1,2})")


def read_start(rules: Rules, start: Json | None) -> tuple[Rules, Record]:
    if start:
        position, seat = start.get("position", rules.setup), start.get("seat", SIDES.index(rules.first_move))
        if set(start) - {"position", "seat"} or not isinstance(position, str):
            raise InputError('The start of a Corvus record holds "position", as text, and "seat".')
        if type(seat) is not int or seat not in (0, 1):
            raise InputError(f"start.seat is 0 for the attackers or 1 for the defenders, not {brief(seat)}.")
        try:
            read_position(position)
        except InputError as error:
            raise InputError(f"The position {brief(position)} is malformed: {error}.") from None
        rules = Rules.read(rules.model_dump() | {"setup": position, "first_move": SIDES[seat]}, "corvus", "rule")
    state = new(STATE)
    state.public = packed(pack, rules).opening
    return rules, state


def write_start(rules: Rules, state: Record) -> None:
    return None


def read_move(rules: Rules, text: str) -> int:
    if not (found := _MOVE.fullmatch(text.strip().lower())):
        raise InputError(f"{brief(text)} is not a Corvus move. Write two squares, such as d1-d3.")
    size, squares = rules.size, []
    for letter, number in (found.group(1, 2), found.group(3, 4)):
        file, rank = ord(letter) - ord("a"), int(number) - 1
        if not (file < size and 0 <= rank < size):
            raise IllegalMove(f"{letter}{number} is not on the board")
        squares.append(square_at(file, rank))
    return move_of(*squares)


def name_of(square: int) -> str:
    return square_name(square % ROW - MARGIN, square // ROW - MARGIN)


def write_move(rules: Rules, move: int) -> str:
    return "-".join(map(name_of, squares_of(move)))


def why_illegal(rules: Rules, state: Record, move: int) -> str:
    board, (source, target) = state.public, squares_of(move)
    if board.cells[source] == EMPTY:
        return f"no piece stands on {name_of(source)}"
    if side_of(board.cells[source]) != board.seat:
        return f"the {SIDES[board.seat]} are to move, and the piece on {name_of(source)} is not theirs"
    if (source % ROW == target % ROW) == (source // ROW == target // ROW):
        return "a piece slides along its rank or its file"
    step = (ROW if source % ROW == target % ROW else 1) * (1 if target > source else -1)
    for square in range(source + step, target + step, step):
        if board.cells[square] != EMPTY:
            return f"the piece on {name_of(square)} is in the way"
    return f"that piece may not stop on {name_of(target)}"


def frame(rules: Rules, state: Record) -> Json:
    inside = slice(MARGIN, MARGIN + rules.size)
    ranks = state.public.cells.reshape(-1, ROW)[inside, inside].tolist()
    return {"position": write_position(["".join(PIECES[piece] for piece in rank) for rank in ranks])}
