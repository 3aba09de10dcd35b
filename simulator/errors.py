"""The one error that bad input raises, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and the way out."""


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
