"""The errors and warnings that users get, and help in wording them."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_MOST_LISTED = 200


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the way out."""


class CannotSearch(InputError):
    """The error for a game that searching players cannot play, although others can."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.cause}\nUntil then, use --strategy random, or a strategy of your own."


class CannotLearn(InputError):
    """The game is too large for the learner."""


class Broken(Exception):
    """A designer's game did something that the contract does not allow. Users get it as a `GameCrash`."""


class GameCrash(InputError):
    """A designer's own code failed. Unlike `IllegalMove`, it says nothing of whether a move was legal."""


class RulesRefused(GameCrash):
    """A designer's own code raised `ValueError`, which is how it refuses a combination of options."""


class BadLine(InputError):
    """A fault in a file of records. The message starts with the line's number, and lacks the file's name."""


class NeedsPython(Exception):
    """Python must play all of a command's games, from the first. The message is a clause that can follow "because"."""


class CompilerFault(NeedsPython):
    """Machine code cannot be trusted with a game, through a fault of ours. The message is a sentence."""


class SteelyardWarning(UserWarning):
    """A warning of trouble while games were played. Doubts about the figures are in a result's `warnings`."""


def hint(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists them."""
    by_folded = {choice.casefold(): choice for choice in known}
    if near := get_close_matches(name.casefold(), by_folded, n=1):
        return f"Did you mean {by_folded[near[0]]!r}?"
    return f"Choose from {', '.join(by_folded.values())}." if by_folded else "There are none."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def brief(value: object) -> str:
    """A value as a message quotes it: never long enough to bury the message."""
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def tell_legal(moves: Sequence[object]) -> str:
    """The legal moves, for the message about an illegal one."""
    more = f" and {len(moves) - _MOST_LISTED:,} more" * (len(moves) > _MOST_LISTED)
    return f"the legal moves are {', '.join(map(str, moves[:_MOST_LISTED]))}{more}"
