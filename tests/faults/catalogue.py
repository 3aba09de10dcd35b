"""Mistakes that a programmer could make in the rules, each as one exact replacement of text."""

from typing import NamedTuple


class Fault(NamedTuple):
    game: str
    module: str
    name: str
    original: str
    faulty: str

    @property
    def path(self):
        """The file to change, from the root of the package."""
        return f"simulator/games/{self.game}/{self.module}.py"

    def __str__(self):
        return f"{self.game}: {self.name}"


CORAXIS = [
    ("rules", "a cat does not end the turn", "chase_ravens(table)\n    elif", "chase_ravens(table)\n    if"),
    ("rules", "a cat leaves the eating ravens alone", "        chase_ravens(table)\n", "        pass\n"),
    ("rules", "a turn reveals a tile too many", "revealed < rules.reveals", "revealed <= rules.reveals"),
    ("rules", "only one raven eats in a turn", "shown(table, WORM))", "shown(table, WORM), 1)"),
    ("rules", "the wife catches no ravens", "FARMER) + shown(table, WIFE)", "FARMER)"),
    ("rules", "eating ravens cannot be caught", "if eating > table.eating or", "if eating > 0 or"),
    ("rules", "one catch wins", "[FARMER_SEAT] == 2 * rules.catch_size", "[FARMER_SEAT] == rules.catch_size"),
    ("rules", "a fetched fruit is still wanted", "tiles[spot])] -= 1", "tiles[spot])] -= 0"),
    ("rules", "the leaf covers the wind", "move_tile(state, wind, leaf)", "move_tile(state, leaf, wind)"),
    ("rules", "the turn never returns to the farmer", "< rules.players else 0", "< rules.players else 1"),
    ("rules", "the cap overrides a win on the last turn", "max_turns and not table.end", "max_turns"),
]

CORVUS = [
    ("captures", "one direction of four captures nothing", "if flanks(", "if step != -1 and flanks("),
    ("captures", "the occupied throne is hostile", "hostile = (partner == EMPTY) & ", "hostile = "),
    ("captures", "three sides capture the king", "board.king) == 4", "board.king) >= 3"),
    ("captures", "every move tests the king's sides", "(approached or rules.capture_on_any_move)", "True"),
    ("captures", "a corner does not serve against a weak king", " or is_empty_corner(rules, board, beyond)", ""),
    ("captures", "a shieldwall runs one way only", "in (along, -along)", "in (along,)"),
    ("captures", "a shieldwall needs a row of three", "// step > 2", "// step > 3"),
    ("packing", "the throne is always hostile", "(HOSTILE | CLOSES) * rules.throne_hostile", "HOSTILE | CLOSES"),
    ("packing", "the king is always armed", "rules.king_armed << KING", "1 << KING"),
    ("packing", "soldiers may stop on a corner", "terrain & (THRONE | CORNER)", "terrain & THRONE"),
    ("packing", "the king is strong two steps from the throne", '"strong_by_throne": 1', '"strong_by_throne": 2'),
    ("endings", "a fort needs no move for the king", " and king_can_move(rules, board)", ""),
    ("endings", "a corner loosens no soldier of a fort", "either(stands, region(rules.hostile))", "stands"),
    (
        "endings",
        "a ring need only hold the king",
        "flood(region(board.pieces[DEFENDERS])",
        "flood(region(board.pieces[ROYAL])",
    ),
    ("endings", "repetition ignores the side to move", "board.last_capture - 1, -2)", "board.last_capture - 1, -1)"),
    ("endings", "the start is no occurrence", "board.last_capture - 1,", "board.last_capture,"),
    ("rules", "the side without a move wins", "NO_MOVE, mover)", "NO_MOVE, 1 - mover)"),
    ("rules", "a fort wins after the attackers' move", "rules.exit_fort and mover == DEFENDERS", "rules.exit_fort"),
]

CODEX = [
    (
        "rules",
        "the cost is checked after covering",
        "    table.deck_points[seat, back >> 2] += lay(rules, area, card if side == FRONT else BACKS + back, place)\n",
        "    points = lay(rules, area, card if side == FRONT else BACKS + back, place)\n"
        "    unpaid = points * (not can_pay(area, rules.faces[card]))\n"
        "    area.points -= unpaid\n"
        "    table.deck_points[seat, back >> 2] += points - unpaid\n",
    ),
    ("rules", "a front costs nothing", "if payable else", "if True else"),
    ("rules", "the target must be passed", "points >= rules.target_points", "points > rules.target_points"),
    (
        "rules",
        "one empty deck ends the game",
        "[RESOURCE] + table.deck_sizes[GOLD]:",
        "[RESOURCE] * table.deck_sizes[GOLD]:",
    ),
    ("rules", "there is no extra round", "= 1 + rules.extra_round", "= 1"),
    ("rules", "the market is not refilled from the other deck", "        deck = index(1 - deck)\n", ""),
    ("rules", "objective points break no tie", "points + bonus, bonus", "points + bonus, 0"),
    ("area", "covered symbols still count", "face.shows[word] - cell.under[word]", "face.shows[word]"),
    ("area", "a card's own item scores nothing", " + count_of(face.shows, face.per)", ""),
    ("area", "an item that is being covered scores", " - count_of(cell.under, face.per)", ""),
    (
        "area",
        "one missing corner of four may be covered",
        "[corner] == NO_CORNER:",
        "[corner] == NO_CORNER and corner != 3:",
    ),
    ("objectives", "patterns may share cards", "if web.count < 2:", "if web.count < 99:"),
]

FAULTS = [
    Fault(game, *fault)
    for game, faults in {"coraxis": CORAXIS, "corvus": CORVUS, "codex": CODEX}.items()
    for fault in faults
]
