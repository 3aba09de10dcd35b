"""Turns an OpenTafl rules string, such as `dim:7 ks:c start:/3t3/.../`, into Corvus's options.

Where no option says what the string does, there is a *gap*. A gap knows the moves that it could bear on, so a game that
never meets one can still be replayed.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Json
from steelyard.simulator.games.corvus.position import SIZES, read_position, square_name, write_position

Square = complex
"""The file and the rank, both from 0, as one number, so that squares can be added and subtracted."""

OTHER_PIECES = {"c": "commander", "n": "knight", "m": "mercenary", "g": "guard"}
_STEPS = (1, -1, 1j, -1j)
# The values that a key may have. The first is OpenTafl's default, which is not always Corvus's.
_CHOICES = {
    "esc": "ce",
    "surf": "yn",
    "atkf": "yn",
    "tfr": "diwl",
    "ka": "ynha",
    "ks": "sycmwn",
    "kj": "nrjc",
    "sw": "nsw",
    "swf": "yn",
    "efe": "ny",
    "linc": "ny",
    "ber": "ncm",
}
# The pieces to which the centre or a corner is hostile (h; he if empty), that may pass (p), stop (s) or re-enter (re).
_PIECE_LISTS = {
    "cenh": "t",
    "cenhe": "tTK",
    "cenp": "tTK",
    "cens": "K",
    "cenre": "tTK",
    "corh": "tTK",
    "corp": "K",
    "cors": "K",
    "corre": "tTK",
}
_OTHERS = {
    "dim": "",
    "start": "",
    "starti": "",
    "spd": "-1",
    "cen": "default",
    "cor": "default",
    "afor": "",
    "dfor": "",
}
_IDLE = re.compile(r"name|[cnmg]j|[ad]for(?:h|p|s|re)")
"""A label, and the keys for pieces and fortresses that are refused wherever a board has them."""
_STRENGTHS = {"c": "strong_by_throne", "w": "weak", "n": "weak"}


@dataclass
class Turn:
    """A move on the board as it stood before, and what Corvus made of it."""

    ranks: list[str]
    source: Square
    target: Square
    captured: bool = False
    shieldwall: bool = False
    end: str | None = None

    def at(self, square: Square) -> str:
        """The piece on a square, `.` if it is empty, or a space beyond the edge."""
        file, rank, size = int(square.real), int(square.imag), len(self.ranks)
        return self.ranks[rank][file] if 0 <= file < size and 0 <= rank < size else " "

    @property
    def piece(self) -> str:
        return self.at(self.source)

    @cached_property
    def path(self) -> list[Square]:
        """The squares that the piece crosses, and the one where it stops."""
        length = int(abs(self.target - self.source))
        return [self.source + (self.target - self.source) / length * step for step in range(1, length + 1)]

    def around(self, square: Square) -> str:
        return "".join(self.at(square + step) for step in _STEPS)

    def presses(self, victims: Collection[str]) -> Iterator[Square]:
        """The square straight beyond each enemy of these kinds that the piece stops beside."""
        enemies = set(victims) & set("TK" if self.piece == "t" else "t")
        return (self.target + 2 * step for step in _STEPS if self.at(self.target + step) in enemies)

    def pins(self, victims: Collection[str], squares: Collection[Square], holding: str = ".") -> bool:
        return any(beyond in squares and self.at(beyond) == holding for beyond in self.presses(victims))

    def takes_king_beside(self, squares: Collection[Square]) -> bool:
        return self.end == "king_captured" and any("K" in self.around(square) for square in squares)

    def needs(self, soldiers: Collection[str], squares: Collection[Square]) -> bool:
        """Whether such a soldier stops on one of the squares, or might have to, for want of another move."""
        if self.end == "no_move" and any(set(soldiers) & set(self.around(square)) for square in squares):
            return True
        return self.piece in soldiers and self.target in squares

    def faces_row(self) -> bool:
        """Whether the piece stops just inward of one of two or more enemies that stand in a row on the edge."""
        enemies = "TK" if self.piece == "t" else "t"
        edges = [(beyond + self.target) / 2 for beyond in self.presses(enemies) if self.at(beyond) == " "]
        return any(self.at(edge + (edge - self.target) * turn) in enemies for edge in edges for turn in (1j, -1j))


class Gap(NamedTuple):
    rule: str
    """What the string says that Corvus lacks."""
    bears_on: Callable[[Turn], bool]


def square_of(name: str) -> Square:
    return complex(ord(name[0]) - ord("a"), int(name[1:]) - 1)


def read_board(text: str) -> list[str]:
    """Parses a position into ranks, naming any piece that Corvus lacks."""
    if others := [f"a {name} ({letter})" for letter, name in OTHER_PIECES.items() if letter in text.lower()]:
        raise InputError(f"the position has {' and '.join(others)}, and Corvus has only soldiers and a king.")
    try:
        return read_position(text)
    except InputError as error:
        raise InputError(f"the position {brief(text)} cannot be played: {error}.") from None


def read_rules(text: str, position: str | None) -> tuple[Json, list[Gap]]:
    """Every option that a rules string settles, and its gaps. `position` replaces the string's own start."""
    keys = _read_keys(text)
    if keys["dim"] not in ("", *map(str, SIZES)):
        raise InputError(
            f"Corvus lacks the rule {brief('dim:' + keys['dim'])}: its boards have a side of 5, 7, 9 or 11."
        )
    if not (start := position or keys["start"] or keys["starti"]):
        raise InputError("the rules string has no start, such as start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/.")
    ranks = read_board(start)[:: 1 if position or keys["start"] else -1]
    if keys["dim"] not in ("", str(size := len(ranks))):
        raise InputError(f"the rules say dim:{keys['dim']}, but the position has {size} ranks.")
    throne = _squares(keys, "cen", "a throne anywhere but at the centre", [(size // 2, size // 2)])
    corners = _squares(keys, "cor", "other corners than the board's four", list(product((0, size - 1), repeat=2)))
    for key in ("afor", "dfor"):
        _squares(keys, key, "fortresses", [])
    if keys["esc"] == "c" and not corners:
        raise InputError("Corvus lacks the rule 'cor:' with esc:c: the king would have no corner to escape to.")
    if not throne:
        keys |= {"cenh": "", "cenhe": "", "cenp": "tTK", "cens": "tTK", "cenre": "tTK"}
    if not corners:
        keys |= {"corh": "", "corp": "tTK", "cors": "tTK", "corre": "tTK"}
    options = {
        "setup": write_position(ranks),
        "first_move": "attackers" if keys["atkf"] == "y" else "defenders",
        "escape": "corner" if keys["esc"] == "c" else "edge",
        "king_armed": keys["ka"] != "n",
        "king_strength": "weak" if keys["ks"] == "c" and not throne else _STRENGTHS.get(keys["ks"], "strong"),
        "king_capture_on": "closing_move",
        "edge_traps_king": keys["ks"] == "m",
        "throne_reentry": all("K" in keys[key] for key in ("cenp", "cens", "cenre")),
        "throne_hostile": bool(keys["cenhe"]),
        "shieldwall": keys["sw"] != "n",
        "exit_fort": keys["efe"] == "y",
        "encirclement": keys["surf"] == "y",
        # For tfr:w and tfr:l, a draw only marks the move at which their gap is met.
        "repetition": "none" if keys["tfr"] == "i" else "draw",
    }
    if (standing := ranks[size // 2][size // 2]) in "tT" and standing in keys["cens"]:
        raise InputError(f"Corvus lacks the rule {_free_centre(keys, bool(throne))}, and one starts there.")
    gaps = *_throne_gaps(keys, options, size, bool(throne)), *_corner_gaps(keys, size), *_other_gaps(keys, size)
    return options, list(gaps)


def _read_keys(text: str) -> dict[str, str]:
    """The value of every key, with the defaults filled in. Piece lists keep only the pieces that Corvus has."""
    keys, key = {key: values[0] for key, values in _CHOICES.items()} | _PIECE_LISTS | _OTHERS, ""
    for entry in text.split():
        if key == "name" and ":" not in entry:
            continue
        key, _, value = entry.partition(":")
        if _IDLE.fullmatch(key := key.lower()):
            continue
        if key in _PIECE_LISTS and re.fullmatch("[tcnkmg]*", value.lower()):
            keys[key] = "".join(piece for piece in "tTK" if piece in value)
        elif value.lower() in list(_CHOICES.get(key, "")):
            keys[key] = value.lower()
        elif key in _OTHERS and (key != "spd" or re.fullmatch(r"(?:-?[0-9]{1,3}(?:,|$))+", value)):
            keys[key] = value
        else:
            choices = f" Its values are {', '.join(_CHOICES[key])}." if key in _CHOICES else ""
            raise InputError(f"the rules string has {brief(entry)}, which is not a rule that Corvus knows.{choices}")
    return keys


def _squares(keys: dict[str, str], key: str, unusual: str, usual: list[tuple[int, ...]]) -> set[str]:
    """The squares of a kind: the usual ones, or none."""
    names = {square_name(*square) for square in usual}
    listed = names if keys[key] == "default" else set(keys[key].lower().split(",")) - {""}
    if listed not in (names, set()):
        raise InputError(f"Corvus lacks the rule {brief(f'{key}:{keys[key]}')}: {unusual}.")
    return listed


def _free_centre(keys: dict[str, str], has_throne: bool) -> str:
    return (
        f"cens:{keys['cens']} (soldiers may stop on the throne)"
        if has_throne
        else "cen: (no throne, so soldiers may stop on the centre)"
    )


def _throne_gaps(keys: dict[str, str], options: Json, size: int, has_throne: bool) -> Iterator[Gap]:
    throne, is_weak = [size // 2 * (1 + 1j)], options["king_strength"] == "weak"
    if welcome := set(keys["cens"]) - {"K"}:
        yield Gap(_free_centre(keys, has_throne), lambda turn: turn.needs(welcome, throne))
    for key in ("cenp", "cenre"):
        if barred := set("tTK") - set(keys[key]):

            def crosses(turn: Turn, barred: set[str] = barred) -> bool:
                return turn.piece in barred and throne[0] in turn.path[:-1]

            yield Gap(f"{key}:{keys[key]} (other pieces may not cross the throne)", crosses)
    if keys["cenhe"] and (spared := set("tT" if is_weak else "tTK") - set(keys["cenhe"])):
        yield Gap(
            f"cenhe:{keys['cenhe']} (the empty throne is hostile to some pieces only)",
            lambda turn: turn.pins(spared - {"K"}, throne) or ("K" in spared and turn.takes_king_beside(throne)),
        )
    if is_weak and "K" in keys["cenhe"]:
        rule = f"ks:{keys['ks']} with a hostile throne (one attacker captures the king against it)"
        yield Gap(rule, lambda turn: turn.pins("K", throne))
    if pinned := set(keys["cenh"]) & set("T" if options["king_armed"] else "tT"):
        rule = f"cenh:{keys['cenh']}{' with ka:n' * ('t' in pinned)} (the throne captures while the king is on it)"
        yield Gap(rule, lambda turn: turn.pins(pinned, throne, "K"))
    if keys["linc"] == "y" and has_throne:
        yield Gap(
            "linc:y (a defender is captured against a king who is shut in on the throne)",
            lambda turn: turn.pins("T", throne, "K") and turn.around(throne[0]).count("t") == 3,
        )


def _corner_gaps(keys: dict[str, str], size: int) -> Iterator[Gap]:
    corners = [complex(*square) for square in product((0, size - 1), repeat=2)]
    hostile, welcome = set(keys["corh"]), set(keys["cors"]) - {"K"}
    if keys["esc"] == "e":
        if hostile - {"K"} or welcome != set("tT"):
            yield Gap(
                "esc:e without cor: (the corners stay hostile or closed to soldiers)",
                lambda turn: turn.pins(hostile, corners) or (turn.target in corners and turn.piece not in welcome),
            )
        return
    if spared := set("tTK") - hostile:
        yield Gap(
            f"corh:{keys['corh']} (the corners are not hostile to every piece)",
            lambda turn: turn.pins(spared - {"K"}, corners) or ("K" in spared and turn.takes_king_beside(corners)),
        )
    if welcome:
        yield Gap(f"cors:{keys['cors']} (soldiers may stop on a corner)", lambda turn: turn.needs(welcome, corners))
    for key in ("corp", "cors", "corre"):
        if "K" not in keys[key]:
            yield Gap(f"{key}:{keys[key]} (the king may not enter a corner)", lambda turn: turn.target in corners)
    if keys["sw"] == "w":
        yield Gap(
            "sw:w (a corner does not close a shieldwall)",
            lambda turn: (
                turn.shieldwall
                and any(set(turn.around(corner)) & set("TK" if turn.piece == "t" else "t") for corner in corners)
            ),
        )


def _other_gaps(keys: dict[str, str], size: int) -> Iterator[Gap]:
    if keys["tfr"] in "wl":
        fate = "wins" if keys["tfr"] == "w" else "loses"
        yield Gap(f"tfr:{keys['tfr']} (whoever makes a third repetition {fate})", lambda turn: turn.end == "repetition")
    if keys["ka"] == "a":
        yield Gap(
            "ka:a (the king helps to capture, but not by his own move)",
            lambda turn: turn.piece == "K" and turn.captured,
        )
    if keys["ka"] == "h":
        yield Gap(
            "ka:h (the king captures only by his own move)",
            lambda turn: turn.piece == "T" and (turn.shieldwall or "K" in map(turn.at, turn.presses("t"))),
        )
    if keys["kj"] != "n":
        yield Gap(
            f"kj:{keys['kj']} (the king jumps)",
            lambda turn: (
                turn.end in ("no_move", "encircled") or (turn.piece == "K" and "t" in map(turn.at, turn.path[:-1]))
            ),
        )
    if keys["sw"] != "n" and keys["swf"] == "n":
        yield Gap("swf:n (a move in front of a shieldwall captures it too)", Turn.faces_row)
    if keys["ber"] != "n":
        yield Gap(f"ber:{keys['ber']} (berserk: a piece that captures moves again)", lambda turn: turn.captured)
    # One speed serves all pieces, and two the two sides. A longer list has a half for each side, with the king fourth.
    speeds = [int(speed) for speed in keys["spd"].rstrip(",").split(",")]
    defenders = speeds[len(speeds) // 2 :]
    limits = {"t": speeds[0], "T": defenders[0], "K": defenders[3 if len(defenders) > 3 else 0]}
    if any(0 < limit < size - 1 for limit in limits.values()):
        yield Gap(
            f"spd:{keys['spd']} (a limit to how far pieces move)", lambda turn: 0 < limits[turn.piece] < len(turn.path)
        )
