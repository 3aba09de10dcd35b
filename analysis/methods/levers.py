"""What `tune` may change: rule options and cells, each with the values that it may take."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from steelyard.analysis.request.config import Config
from steelyard.analysis.request.values import Vary, read_vary
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.options import Options
from steelyard.simulator.tables.cells import Cell, Grid, grid_named, grid_of, number_in

EVERY_ROW = "*"
NOTHING_TO_VARY = "There is no change to try: all that is varied is locked, or has no other value."
_MOST_STEPS = 300
"""The most values that a number is given, unless they are listed."""
Varied = Vary | Iterable[str] | None


class Lever(NamedTuple):
    name: str
    now: Any
    values: tuple[Any, ...]
    """The values that it may take, with the present one. Numbers are in rising order."""
    cell: Cell | None
    is_listed: bool
    """Whether the user gave its values."""

    @property
    def is_number(self) -> bool:
        return all(type(value) in (int, float) for value in self.values)

    @property
    def others(self) -> list[Any]:
        return [value for value in self.values if value != self.now]

    @property
    def most_probes(self) -> int:
        """The most values that are played to see whether it works."""
        return 3 if self.is_number else len(self.others)

    def short_of_zero(self) -> "Lever":
        """This lever, without 0 and what lies past it, unless the user has listed those."""
        if self.is_listed or not (self.is_number and self.now):
            return self
        return self._replace(values=tuple(value for value in self.values if value * self.now > 0))

    def steps(self, one: Any, other: Any) -> int:
        """How far apart two of its values are."""
        steps = abs(self.values.index(one) - self.values.index(other))
        return steps if self.is_number else min(1, steps)


def read_varied(vary: Varied) -> dict[str, list[Any] | None]:
    """`read_vary`, for names that may come without values."""
    if isinstance(vary, str | list | tuple):
        vary = dict.fromkeys([vary] if isinstance(vary, str) else vary, "")
    if not isinstance(vary, Mapping):
        return dict(read_vary(vary or {}))  # type: ignore[arg-type]
    bare = {name for name, values in vary.items() if values is None or (isinstance(values, str) and not values.strip())}
    return dict.fromkeys(vary) | read_vary({name: values for name, values in vary.items() if name not in bare})


def levers_for(config: Config, varied: Mapping[str, list[Any] | None], locks: Sequence[str]) -> list[Lever]:
    """A lever for each option and cell that is varied and not locked. A cell's own values go before its column's."""
    tables, found = config.rules.table_texts(), dict[str, Lever]()
    for name, values in sorted(varied.items(), key=lambda entry: f".{EVERY_ROW}." not in entry[0]):
        if "." not in name:
            found[name] = _of_option(config, name, values)
            continue
        grid, cell = grid_named(tables, name.partition(".")[0], config.game.name), Cell.split(name)
        if (column := grid.column_of(cell.table, cell.column)) == grid.id_column:
            raise InputError(f"{name} cannot be varied: that column tells the rows apart.")
        for row in grid.rows if cell.row == EVERY_ROW else [grid.row_of(cell.table, cell.row)]:
            one = Cell(cell.table, row, column)
            found[str(one)] = _of_cell(grid, one, values)
    locked = {name for lock in locks for name in _locked(config, str(lock).strip())}
    return [lever for name, lever in found.items() if name not in locked and lever.others]


def every_number(config: Config, tables: Iterable[str]) -> dict[str, None]:
    """The names that vary all columns of numbers in these tables, except the copies."""
    grids = {name: grid_of(config.rules.table_texts()[name]) for name in tables}
    columns = (
        (name, column) for name, grid in grids.items() for column in grid.numbers if column != grid.copies_column
    )
    return {f"{name}.{EVERY_ROW}.{column}": None for name, column in columns}


def number_options(config: Config) -> dict[str, None]:
    """The names that vary every rule which is a number."""
    numbers = [name for name, field in config.game.options.model_fields.items() if field.annotation in (int, float)]
    return {name: None for name in numbers if name not in ("players", "max_moves")}


def _lever(name: str, now: Any, values: Iterable[Any], cell: Cell | None, is_listed: bool) -> Lever:
    lever = Lever(name, now, tuple(dict.fromkeys([now, *values])), cell, is_listed)
    return lever._replace(values=tuple(sorted(lever.values))) if lever.is_number else lever


def _of_cell(grid: Grid, cell: Cell, values: list[Any] | None) -> Lever:
    now = grid.value(cell.row, cell.column)
    if not grid.holds_numbers(cell.column):
        if values is None:
            raise InputError(f"The column {cell.column} holds text, so list the values to try, as in {cell}=A,B.")
        return _lever(str(cell), now, map(str, values), cell, True)
    if values is not None:
        if words := [value for value in values if number_in(value) is None]:
            advice = "Write values as 2,4,6 or as 2..6."
            raise InputError(f"{cell} cannot be {brief(words[0])}: that column holds numbers. {advice}")
        return _lever(str(cell), now, map(number_in, values), cell, True)
    column = [float(grid.value(row, cell.column)) for row in grid.rows]
    size = max(map(abs, column))
    return _lever(
        str(cell), now, _steps(column, -2 * size * (min(column) < 0), 2 * size + min(5, 5 * size or 5)), cell, False
    )


def _steps(like: list[float], low: float, high: float) -> Iterator[Any]:
    """Numbers between two bounds, as round as those `like` them: tenths, wholes or fives. They reach both bounds."""
    size = max(map(abs, like)) or 1
    powers = range(math.floor(math.log10(size)) - 2, math.floor(math.log10(max(size, high - low))) + 1)
    steps = [Decimal(times).scaleb(power) for power in powers for times in (1, 5)]
    steps = [step for step in steps if step >= 1 or not all(float(number).is_integer() for number in like)]

    def suits(step: Decimal) -> bool:
        is_round = all(abs(number / float(step) - round(number / float(step))) < 1e-6 for number in like)
        return is_round and (step <= 1 or size >= 10 * step)

    fine_enough = next((step for step in steps if high - low <= _MOST_STEPS * step), steps[-1])
    step = max([fine_enough, *filter(suits, steps)])
    counts = range(math.ceil(Decimal(str(low)) / step), math.floor(Decimal(str(high)) / step) + 1)
    return (number_in(count * step) for count in counts)


def _of_option(config: Config, name: str, values: list[Any] | None) -> Lever:
    options: type[Options] = config.game.options
    if name not in options.model_fields:
        raise InputError(f"{config.game.name} has no rule {name!r}. {hint(name, options.model_fields)}")
    now = config.rules.value_named(name)
    if values is not None:
        read = [config.changed({name: value}).rules.value_named(name) for value in values]
        return _lever(name, now, values if name in config.rules.table_texts() else read, None, True)
    if options.model_fields[name].annotation in (int, float):
        low, high = options.bounds_of(name) or (min(0, 2 * now), max(0, 2 * now) + math.ceil(abs(now)) + 2)
        return _lever(name, now, _steps([now, *[0.1] * isinstance(now, float)], low, high), None, False)
    if name not in (choices := options.choices(config.rules)):
        raise InputError(f"List the values that {name} may take, as in --vary {name}=A,B.")
    return _lever(name, now, choices[name], None, False)


def _locked(config: Config, lock: str) -> list[str]:
    """The options and cells that a lock names: an option, a row, `TABLE.ROW` or `TABLE.ROW.COLUMN`."""
    grids = {name: grid_of(text) for name, text in config.rules.table_texts().items()}
    found = [lock] * (lock in config.game.options.model_fields)
    for table, grid in grids.items():
        row, columns = lock.removeprefix(f"{table}."), [*grid.columns, "copies"]
        with suppress(InputError):
            found += [str(Cell(table, grid.row_of(table, row), column)) for column in columns]
        if not found and row != lock and "." in row:
            cell = Cell.split(lock)
            rows = grid.rows if cell.row == EVERY_ROW else [grid.row_of(table, cell.row)]
            found += [str(Cell(table, one, grid.column_of(table, cell.column))) for one in rows]
    if not found:
        known = [*config.game.options.model_fields, *(row for grid in grids.values() for row in grid.rows)]
        advice = hint(lock.rpartition(".")[2], known)
        raise InputError(
            f"There is no card or rule {brief(lock)} to lock. {advice if len(advice) < 400 else ''}".strip()
        )
    return found
