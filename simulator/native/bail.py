"""`Bail`: why machine code gave a game up, for Python to play."""

from typing import NamedTuple


class Bail(NamedTuple):
    why: str
    """A clause that can follow "because", such as "it uses numpy.zeros"."""
    path: str | None = None
    """The designer's file in which it happened, if it was in one."""
    line: int = 0
    lasting: bool = False
    """Whether the game changes something that outlives it, so that Python must play all later games too."""
    runaway: bool = False
    """Whether it loops or grows without end, so that Python should not try either."""
