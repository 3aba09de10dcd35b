"""The machine's memory, as Python sees it.

    space.place([A_FLOAT, bits])    writes a constant, and gives its address

It is one mapping: rows, the runtime's tables, constants, and the heap. Only the pages that are touched take memory.
"""

from array import array

from steelyard.simulator.native.library.marks import Refusal
from steelyard.simulator.native.pages import Pages
from steelyard.simulator.native.runtime.layout import HEAP_BYTES

_MB = 1 << 20
_TABLES, _CONSTANTS, _SLACK = 256 * _MB, 128 * _MB, 256 * _MB
_FIRST_HEAP = HEAP_BYTES if Pages.is_lazy else 48 * _MB
_WORN = 12 * _MB
"""Games that keep making new texts would fill the constants. A machine that has gained so many is replaced."""


class Space:
    def __init__(self) -> None:
        self._pages = Pages(_TABLES + _CONSTANTS + HEAP_BYTES + _SLACK)
        self._words = self._pages.bytes.cast("q")
        self._base = self._next_table = self._pages.start
        self._first = self._next = self._committed = self._base + _TABLES
        self.heap = self._first + _CONSTANTS
        self._set_heap(_FIRST_HEAP)

    def _set_heap(self, size: int) -> None:
        self._pages.commit(self.heap, size + _SLACK)
        self.limit = self.heap + size

    def get(self, address: int, index: int = 0) -> int:
        return self._words[(address - self._base >> 3) + index]

    def put(self, address: int, index: int, word: int) -> None:
        self._words[(address - self._base >> 3) + index] = word

    def read(self, address: int, count: int) -> list[int]:
        start = address - self._base >> 3
        return self._words[start : start + count].tolist() if count else []

    def write(self, address: int, words: list[int]) -> None:
        start = address - self._base >> 3
        self._words[start : start + len(words)] = array("q", words)

    def reserve(self, count: int) -> int:
        """The address of so many words of 0 among the constants."""
        if self._next + 8 * count >= self.heap:
            raise Refusal("it has or makes over 100 MB of constants and texts")
        address, self._next = self._next, self._next + 8 * count
        if self._next + _MB // 2 > self._committed:
            self._pages.commit(address, 8 * count + _MB)
            self._committed = self._next + _MB
        return address

    def place(self, words: list[int]) -> int:
        self.write(address := self.reserve(len(words)), words)
        return address

    def table(self, count: int) -> int:
        """The same, for a table of which little will be touched."""
        if self._next_table + 8 * count >= self._first:
            raise Refusal("it uses thousands of names of attributes")
        # Tables that began a whole number of pages apart would compete for the same few lines of the processor's cache.
        address, self._next_table = self._next_table, self._next_table + 64 * (count // 8 + 11)
        self._pages.commit(address, self._next_table - address)
        return address

    @property
    def is_worn(self) -> bool:
        return self._next - self._first > _WORN or self._next_table - self._base > _TABLES * 3 // 4

    def widen(self) -> None:
        self._set_heap(min(HEAP_BYTES, 4 * (self.limit - self.heap)))

    def shrink(self) -> None:
        """Gives the heap's pages back to the system."""
        self._pages.give_back(self.heap, HEAP_BYTES + _SLACK)
        self._set_heap(_FIRST_HEAP)


def signed(word: int) -> int:
    return (word + 2**63) % 2**64 - 2**63
