"""How each kind of result is told, in a module of its name. This folder is the registry: no list names its modules."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol, cast

from steelyard.analysis.results.result import Result
from steelyard.reports.charts.draw import Figure
from steelyard.reports.rows import Table
from steelyard.reports.section import Section
from steelyard.simulator.errors import InputError, brief


class Teller(Protocol):
    """What a module of this folder provides. Only a question with a command needs `sentence` and `tables`."""

    PLACE: int
    """Where its sections stand in a balance report, lowest first. A kind that has none there needs no place."""

    def sentence(self, result: Result) -> str:
        """The answer in words, for a terminal."""

    def tables(self, result: Result) -> Iterator[Table]: ...

    def chart(self, result: Result) -> Figure | None: ...

    def sections(self, result: Result) -> Iterator[Section]:
        """The result's sections of a page, if it has anything to show."""


def teller_of(result: Result) -> Teller:
    if result.kind not in {module.name for module in iter_modules(__path__)}:
        raise InputError(f"This steelyard cannot draw a result of the kind {brief(result.kind)}. Upgrade to draw it.")
    return cast(Teller, import_module(f"{__name__}.{result.kind}"))
