"""The rule options of Corvus."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from steelyard.simulator.errors import InputError
from steelyard.simulator.games.corvus.position import read_position, square_name, write_position
from steelyard.simulator.options import Options

SIDES = ("attackers", "defenders")
MAX_PLIES = 10_000


class Rules(Options):
    setup: str = "/3ttttt3/5t5/11/t4T4t/t3TTT3t/tt1TTKTT1tt/t3TTT3t/t4T4t/11/5t5/3ttttt3/"
    """The opening position, in OpenTafl notation. It fixes the board's size: 5, 7, 9 or 11."""
    first_move: Literal["attackers", "defenders"] = "attackers"
    """The side that moves first."""
    max_plies: int = Field(2000, ge=1, le=MAX_PLIES)
    """After this many moves, counting both sides, the game ends as unfinished."""

    @field_validator("setup")
    @classmethod
    def _setup_is_well_formed(cls, setup: str) -> str:
        try:
            return write_position(read_position(setup))
        except InputError as error:
            raise ValueError(str(error)) from None

    @model_validator(mode="after")
    def _pieces_stand_where_they_may(self) -> Self:
        ranks = self.ranks
        last = len(ranks) - 1
        for file, rank in [(0, 0), (0, last), (last, 0), (last, last), (last // 2, last // 2)]:
            piece, name = ranks[rank][file], square_name(file, rank)
            if piece in "tT":
                raise ValueError(f"a soldier stands on {name}, where only the king may stop.")
            if piece == "K" and file != last // 2:
                raise ValueError(f"the king stands on {name}, so he has already escaped.")
        return self

    @property
    def ranks(self) -> list[str]:
        return read_position(self.setup)
