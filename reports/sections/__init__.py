"""How each kind of result is told, in a module of its name."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Protocol, cast

from steelyard.analysis.results.result import Result
from steelyard.reports.rows import Table
from steelyard.reports.section import Section
from steelyard.simulator.errors import InputError, brief

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Answer(Protocol):
    """Only a question that has a command needs `sentence` and `tables`, which a terminal shows."""

    def sentence(self, result: Result) -> str: ...

    def tables(self, result: Result) -> Iterator[Table]: ...

    def chart(self, result: Result) -> "Figure | None": ...

    def sections(self, result: Result) -> Iterator[Section]:
        """Its part of a page, if it has anything to show."""


def answer_to(result: Result) -> Answer:
    if result.kind not in {module.name for module in iter_modules(__path__)}:
        raise InputError(f"This steelyard cannot draw a result of the kind {brief(result.kind)}. Upgrade to draw it.")
    return cast(Answer, import_module(f"{__name__}.{result.kind}"))
