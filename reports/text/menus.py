"""The legal moves as a numbered list, and finding the one that a person typed."""

import re
from collections.abc import Callable, Iterator, Sequence

WIDTH, _SHORT = 100, 16
Split = Callable[[str], tuple[str, str]]
"""Cuts a move into a head, which others share, and a tail."""


def _key(text: str) -> tuple[str, ...]:
    """A move without its case, spaces, brackets, quotes, commas and joining hyphens."""
    text = re.sub(r"(?<=\w)\s*-\s*(?=[^\W\d])", " ", text.casefold())
    return tuple(re.findall(r"""-?\d+(?:\.\d+)?|[^\W\d_]+|[^\s_,'"()\[\]]""", text))


def as_typed(move: str) -> str:
    """A move without Python's punctuation: ('keep', Dragon) reads "keep Dragon". Bare numbers keep theirs."""
    if not re.fullmatch(r"\(.+\)|\[.+\]", move) or not any(map(str.isalpha, move)):
        return move
    return " ".join(re.sub(r"""(?<!\w)'|'(?!\w)|[][(),"]""", " ", move).split()) or move


class Menu:
    def __init__(self, moves: Sequence[str], split: Split) -> None:
        texts = {move.strip(): as_typed(move.strip()) for move in moves}
        if len({*texts, *texts.values()}) < len(texts) + sum(move != text for move, text in texts.items()):
            texts = {move: move for move in texts}  # Only their punctuation tells some apart.
        self._groups: dict[str, dict[str, str]] = {}
        """The tail of each move, by its head. A list that is short, or would hardly shrink, is one group."""
        for move, text in texts.items():
            head, tail = split(text)
            self._groups.setdefault(head, {})[move] = tail
        if len(texts) <= _SHORT or 2 * len(self._groups) > len(texts):
            self._groups = {"": texts}
        self.moves = [move for group in self._groups.values() for move in group]
        self.shown = texts
        self._keys = {move: _key(move) for move in self.moves}
        numbers = [bool(re.fullmatch(r"(\+ |-)?\d+(\.\d+)?", " ".join(key))) for key in self._keys.values()]
        self._are_numbers, self._has_numbers = all(numbers), any(numbers)
        self._mark = "#"
        """What stands before a place in the list. It may be left out, unless some move is itself a number."""
        while any(key[: len(self._mark)] == tuple(self._mark) for key in self._keys.values()):
            self._mark += "#"

    def find(self, typed: str) -> list[str]:
        """The moves that some text may mean. A move's own text comes before a place in the list."""
        if exact := [move for move, shown in self.shown.items() if typed in (move, shown)]:
            return exact
        if (key := _key(typed)) and (loose := [move for move in self.moves if self._keys[move] == key]):
            return loose
        mark = self._mark if self._has_numbers else f"(?:{self._mark})?"
        place = re.fullmatch(rf"{mark} ?0*([1-9][0-9]{{0,8}})[.)]?", typed)
        return self.moves[int(place[1]) - 1 : int(place[1])] if place else []

    def lines(self) -> Iterator[str]:
        if self._are_numbers:
            yield from _flowed("Moves:", list(self.shown.values()), " ")
            return
        yield "Moves:"
        mark, first, earlier = self._mark * self._has_numbers, 1, list[str]()
        for head, group in self._groups.items():
            tails, start = list(group.values()), f"  {head}..." * bool(head)
            if tails == earlier and len(tails) > 2:
                yield f"{start}   {mark}{first}) to {mark}{first + len(tails) - 1}), as above"
            else:
                yield from _flowed(start, [f"{mark}{number}) {tail}" for number, tail in enumerate(tails, first)])
            first, earlier = first + len(tails), tails


def _flowed(head: str, items: Sequence[str], gap: str = "   ") -> Iterator[str]:
    """Items after a head, in lines that break only between items."""
    line = head
    for number, item in enumerate(items):
        if number and len(line + gap + item) > WIDTH:
            yield line
            line = " " * len(head)
        line += gap + item
    yield line
