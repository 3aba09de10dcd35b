"""The rule options of Corvus, with presets for other tafl games."""

from itertools import product
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from steelyard.simulator.games.corvus.position import read_position, read_setup, square_name, write_position
from steelyard.simulator.options import Options

SIDES = ("attackers", "defenders")
MAX_PLIES = 10_000

_MODERN = {"king_capture_on": "closing_move", "encirclement": True, "repetition": "defenders_lose"}
_TABLUT_SETUP = "/3ttt3/4t4/4T4/t3T3t/ttTTKTTtt/t3T3t/4T4/4t4/3ttt3/"
PRESETS: dict[str, dict[str, Any]] = {
    "corvus": {},
    "fetlar": _MODERN | {"repetition": "draw"},
    "copenhagen": _MODERN | {"shieldwall": True, "exit_fort": True},
    "brandubh": _MODERN | {"setup": "/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/", "king_strength": "strong_on_throne"},
    "tablut": _MODERN | {"setup": _TABLUT_SETUP, "escape": "edge", "king_strength": "strong_by_throne"},
}


class Rules(Options):
    preset: Literal["corvus", "fetlar", "copenhagen", "brandubh", "tablut"] = "corvus"
    """A named set of the options below. Options that are given as well override it."""
    setup: str = "/3ttttt3/5t5/11/t4T4t/t3TTT3t/tt1TTKTT1tt/t3TTT3t/t4T4t/11/5t5/3ttttt3/"
    """The opening position, in OpenTafl notation or as a text file with the board drawn. Its side is 5, 7, 9 or 11."""
    first_move: Literal["attackers", "defenders"] = "attackers"
    """The side that moves first."""
    escape: Literal["corner", "edge"] = "corner"
    """Where the king wins. With `edge`, corners are ordinary squares."""
    king_armed: bool = True
    """Whether the king captures, and helps to capture."""
    king_strength: Literal["strong", "strong_by_throne", "strong_on_throne", "weak"] = "strong"
    """Where it takes four sides to capture the king: everywhere, on or beside the throne, on it, or nowhere."""
    king_capture_on: Literal["any_move", "closing_move"] = "any_move"
    """When a strong king's sides are tested: after every move, or when an attacker has just moved next to him."""
    edge_traps_king: bool = False
    """Whether the board's edge and a hostile corner close a side of a strong king."""
    throne_reentry: bool = True
    """Whether the king may stop on the throne again."""
    throne_hostile: bool = True
    """Whether the empty throne helps to capture soldiers and closes a side of the king."""
    shieldwall: bool = False
    """Whether a row along the edge is captured when it is faced all along and bracketed at both ends."""
    exit_fort: bool = False
    """Whether the defenders win with a king who is on the edge, can move, and cannot be reached."""
    encirclement: bool = False
    """Whether the attackers win by cutting every defender off from the edge."""
    repetition: Literal["none", "draw", "defenders_lose"] = "none"
    """What happens when a position arises for the third time."""
    max_plies: int = Field(2000, ge=1, le=MAX_PLIES)
    """After this many moves, counting both sides, the game ends as unfinished."""

    @model_validator(mode="before")
    @classmethod
    def _start_from_the_preset(cls, given: dict[str, Any]) -> dict[str, Any]:
        return PRESETS.get(str(given.get("preset")).strip().lower(), {}) | given

    @field_validator("setup", mode="before")
    @classmethod
    def _read_setup(cls, setup: Any) -> Any:
        return write_position(read_setup(str(setup))) if isinstance(setup, str | Path) else setup

    @model_validator(mode="after")
    def _pieces_stand_where_they_may(self) -> Self:
        ranks = self.ranks
        for file, rank in product(range(len(ranks)), repeat=2):
            piece, name = ranks[rank][file], square_name(file, rank)
            if piece in "tT" and (self.is_corner(file, rank) or self.steps_from_throne(file, rank) == 0):
                raise ValueError(f"a soldier stands on {name}, where only the king may stop.")
            if piece == "K" and self.is_escape(file, rank):
                raise ValueError(f"the king stands on {name}, so he has already escaped.")
        return self

    @property
    def ranks(self) -> list[str]:
        return read_position(self.setup)

    @property
    def size(self) -> int:
        return self.setup.count("/") - 1

    def edges_at(self, file: int, rank: int) -> int:
        return (file in (0, self.size - 1)) + (rank in (0, self.size - 1))

    def is_corner(self, file: int, rank: int) -> bool:
        """Whether a square is a special corner: hostile, and for the king only. With `escape=edge` there are none."""
        return self.escape == "corner" and self.edges_at(file, rank) == 2

    def is_escape(self, file: int, rank: int) -> bool:
        return self.edges_at(file, rank) >= (2 if self.escape == "corner" else 1)

    def steps_from_throne(self, file: int, rank: int) -> int:
        return abs(file - self.size // 2) + abs(rank - self.size // 2)

    def switched_off(self) -> list[str]:
        """The counters of the rules that are not in use."""
        is_in_use = {
            "throne_captures": self.throne_hostile,
            "corner_captures": self.escape == "corner",
            "king_aided_captures": self.king_armed,
            "shieldwalls": self.shieldwall,
            "throne_returns": self.throne_reentry,
            "kings_trapped_by_throne": self.throne_hostile and self.king_strength != "weak",
            "kings_trapped_by_edge": self.edge_traps_king,
            "kings_trapped_on_own_move": self.king_capture_on == "any_move",
            "weak_kings_captured": self.king_strength != "strong",
            "edge_escapes": self.escape == "edge",
            "exit_forts": self.exit_fort,
            "encirclements": self.encirclement,
            "repetitions": self.repetition != "none",
        }
        return [name for name, is_used in is_in_use.items() if not is_used]

    def levers(self) -> dict[str, list[Any]]:
        return {name: values for name, values in self.choices().items() if name != "preset"}

    def readings(self) -> dict[str, dict[str, Any]]:
        """The other readings of what Corvus's rulebook leaves open, each as a label and the options that it changes."""
        readings: dict[str, dict[str, Any]] = {
            "King captured only by a closing move": {"king_capture_on": "closing_move"},
            "King does not help to capture": {"king_armed": False},
            "Third repetition is a draw": {"repetition": "draw"},
        }
        return {label: rule for label, rule in readings.items() if not rule.items() <= dict(self).items()}
