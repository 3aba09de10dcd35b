"""Positions in OpenTafl notation: ranks between slashes, rank 1 first."""

import re
from itertools import groupby

from steelyard.simulator.errors import InputError, brief

SIZES = (5, 7, 9, 11)


def read_position(text: str) -> list[str]:
    """The ranks from rank 1 up, a character a square: `t`, `T`, `K` or `.`."""
    if stray := re.search(r"[^/tTK0-9]", text.strip()):
        raise InputError(
            f"a position cannot hold {brief(stray[0])}. Write ranks between slashes, with t for an attacker, "
            "T for a defender, K for the king and a number for empty squares"
        )
    written = text.strip().strip("/").split("/")
    if len(written) not in SIZES:
        raise InputError(f"a board has 5, 7, 9 or 11 ranks, and this one has {len(written)}")
    ranks = []
    for number, rank in enumerate(written, 1):
        if re.search(r"[0-9]{3}|(?<![0-9])0", rank):
            raise InputError(f"rank {number} has a run of empty squares that is not from 1 to {len(written)}")
        ranks.append(re.sub(r"[0-9]+", lambda run: "." * int(run[0]), rank))
        if len(ranks[-1]) != len(written):
            raise InputError(f"rank {number} has {len(ranks[-1])} squares, and should have {len(written)}")
    if (kings := "".join(ranks).count("K")) != 1:
        raise InputError(f"a position has one king, and this one has {kings}")
    return ranks


def write_position(ranks: list[str]) -> str:
    def shorten(rank: str) -> str:
        return "".join(str(len(list(run))) if piece == "." else "".join(run) for piece, run in groupby(rank))

    return f"/{'/'.join(map(shorten, ranks))}/"


def square_name(file: int, rank: int) -> str:
    return f"{chr(ord('a') + file)}{rank + 1}"
