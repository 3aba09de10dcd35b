"""Positions in OpenTafl notation: ranks between slashes, rank 1 first."""

import os
import re
from itertools import groupby

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.options import text_or_file

SIZES = (5, 7, 9, 11)
_NO_SQUARES = r"#.*|[+|]*-[-+|]*|\|*"
"""Matches a drawn board's comments, borders and blank lines. A row of `+` alone is a rank of empty squares."""


def read_position(text: str) -> list[str]:
    """Parses OpenTafl notation into a string per rank, from rank 1 up, a character a square: `t`, `T`, `K` or `.`."""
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


def read_setup(given: str) -> list[str]:
    """Parses an opening position into ranks. `given` is OpenTafl notation, a drawn board, or a file with either."""
    if "\n" not in given.strip() and given.count("/") > 1 and "." not in given and not os.path.exists(given):
        text, source = given, "The setup"
    else:
        text, source = text_or_file(given, "The setup")
    lines = [(number, "".join(line.split())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if not re.fullmatch(_NO_SQUARES, line)]
    if not lines:
        raise InputError(f"{source} holds no board.")
    try:
        return read_position(lines[0][1] if len(lines) == 1 else _from_drawing(lines))
    except InputError as error:
        raise InputError(f"{source} is malformed: {error}.") from None


def _from_drawing(lines: list[tuple[int, str]]) -> str:
    """Turns a board drawn in text into OpenTafl notation. Rank 1 is the bottom row, unless labels say otherwise."""
    ranks, labels = [], []
    for number, line in lines:
        line = line.replace("|", "")
        if "abcdefghijk".startswith(line.lower()):
            continue
        row = line.strip("0123456789")
        if stray := re.search(r"[^tTK.·_+]", row):
            squares = "t for an attacker, T for a defender, K for the king and . for an empty square"
            raise InputError(f"line {number} holds {brief(stray[0])}. Draw {squares}")
        ranks.append((number, re.sub("[·_+]", ".", row)))
        labels += re.findall("[0-9]+", line)[:1]
    upward = [str(rank) for rank in range(1, len(ranks) + 1)]
    if labels not in ([], upward, upward[::-1]):
        raise InputError(f"number the rows from 1 to {len(ranks)}, upward or downward, or not at all")
    for number, row in ranks:
        if len(row) != len(ranks):
            raise InputError(f"line {number} has {len(row)} squares, but the board has {len(ranks)} rows")
    return write_position([row for _, row in (ranks if labels == upward else ranks[::-1])])


def write_position(ranks: list[str]) -> str:
    def shorten(rank: str) -> str:
        return "".join(str(len(list(run))) if piece == "." else "".join(run) for piece, run in groupby(rank))

    return f"/{'/'.join(map(shorten, ranks))}/"


def square_name(file: int, rank: int) -> str:
    return f"{chr(ord('a') + file)}{rank + 1}"
