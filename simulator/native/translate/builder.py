"""Writing one function in LLVM's language, in which every value here is a 64-bit word.

with out.when(out.compare("eq", x, "2")):     %t1 = icmp eq i64 %x, 2
    out.leave("6")                            br i1 %t1, label %b2, label %b3
                                              b2: ret i64 6
                                              b3:
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

LIKELY, UNLIKELY = ", !prof !3", ", !prof !4"


_SELDOM = "heap._changing_old", "heap._out_of_room", "heap._poll"
"""These are seldom called, and write no word that a caller may be holding. LLVM is told that they write none."""


READING = "quick._place_further"
"""This one saves registers too, and only reads."""


def convention(function: str) -> str:
    return "preserve_mostcc" if function in (*_SELDOM, READING) else ""


class Builder:
    def __init__(self) -> None:
        self.lines: list[str | Callable[[], str]] = []
        """A line that depends on what comes later is a function, which `render` calls."""
        self.boxes = list[str]()
        """The function's mutable words. They start as 0, and LLVM keeps them in registers."""
        self.kept = list[str]()
        """Those of them that must outlast a `yield`."""
        self.called = set[str]()
        self._numbers, self._is_open = count(), True

    def name(self, prefix: str = "%t") -> str:
        return f"{prefix}{next(self._numbers)}"

    def label(self) -> str:
        return self.name("b")

    def emit(self, line: str | Callable[[], str]) -> None:
        if not self._is_open:
            self.place(self.label())
        self.lines.append(line)

    def compute(self, operation: str) -> str:
        self.emit(f"{(result := self.name())} = {operation}")
        return result

    def call(self, function: str, *words: object) -> str:
        self.called.add(function)
        return self.compute(
            f"call {convention(function)} i64 @{function}({', '.join(f'i64 {word}' for word in words)})"
        )

    def compare(self, relation: str, a: object, b: object) -> str:
        return self.compute(f"icmp {relation} i64 {a}, {b}")

    def box(self, first: object = None, is_kept: bool = False) -> str:
        self.boxes.append(box := self.name("%v"))
        self.kept += [box] * is_kept
        if first is not None:
            self.store(box, first)
        return box

    def load(self, box: str) -> str:
        return self.compute(f"load i64, ptr {box}")

    def store(self, box: str, word: object) -> None:
        self.emit(f"store i64 {word}, ptr {box}")

    def place(self, label: str) -> None:
        if self._is_open:
            self.jump(label)
        self.lines.append(f"{label}:")
        self._is_open = True

    def end_block(self, line: str | Callable[[], str]) -> None:
        self.emit(line)
        self._is_open = False

    def jump(self, label: str) -> None:
        self.end_block(f"br label %{label}")

    def leave(self, word: object) -> None:
        self.end_block(f"ret i64 {word}")

    def branch(self, condition: str, yes: str, no: str, weights: str = "") -> None:
        self.end_block(f"br i1 {condition}, label %{yes}, label %{no}{weights}")

    def unless(self, condition: str, label: str, weights: str = "") -> None:
        """Goes on if the condition holds, and else to the label."""
        self.branch(condition, rest := self.label(), label, weights)
        self.place(rest)

    @contextmanager
    def when(self, condition: str, weights: str = "") -> Iterator[None]:
        self.unless(condition, rest := self.label(), weights)
        yield
        self.place(rest)

    def either(self, condition: str, yes: Callable[[], object], no: Callable[[], object], weights: str = "") -> str:
        """The word that one of two pieces of code gives."""
        result, other, rest = self.box(), self.label(), self.label()
        self.unless(condition, other, weights)
        self.store(result, yes())
        self.jump(rest)
        self.place(other)
        self.store(result, no())
        self.place(rest)
        return self.load(result)

    def render(self, name: str, parameters: list[str], linkage: str = "", marks: str = "") -> str:
        self.end_block("unreachable")
        start = [f"{box} = alloca i64\nstore i64 0, ptr {box}" for box in self.boxes]
        lines = [line if isinstance(line, str) else line() for line in self.lines]
        listed = ", ".join(f"i64 {parameter}" for parameter in parameters)
        return "\n".join([f"define {linkage} i64 @{name}({listed}) nounwind {marks} {{", *start, *lines, "}"])
