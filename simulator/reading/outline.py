"""Finding the table in a grid, with no column known beforehand: its header, and which rows are its own."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.reading.cells import COPIES, NOTES, column_name, readings
from steelyard.simulator.reading.grids import TOP, Grid, letters
from steelyard.simulator.reading.sheets import STRAY_QUOTE

TOTAL = re.compile(
    r"((\w+ |sub-?)?totals?( (of |in )?(cards|copies|count|deck|points|cost))?|sum|summe|gesamt|average|mean|avg|σ):?"
)
"""The label, in lower case, of a line that sums up others."""
_PROSE = re.compile(r"(#|//|\*|notes?\b).*|.*[:.]", re.IGNORECASE)


@dataclass
class Outline:
    """Where a table lies in its grid. Rows and columns are counted from 0."""

    grid: Grid
    header: int
    places: dict[str, int]
    """Each column's index, by the name of its attribute."""
    body: list[int]
    warnings: list[str]

    @property
    def id_column(self) -> str:
        return id_column_among(self.places)

    def cell(self, row: int, name: str) -> str:
        cells, at = self.grid.rows[row], self.places[name]
        return cells[at] if at < len(cells) else ""

    def column(self, name: str) -> list[str]:
        return [self.cell(row, name) for row in self.body]

    def at(self, row: int, name: str) -> str:
        return self.grid.at(row, self.cell(self.header, name))

    def fault(self, row: int, name: str, cause: str) -> InputError:
        return InputError(f"{self.at(row, name)}: {cause}")


class _Shape:
    """What most of the given rows have in common."""

    def __init__(self, rows: dict[int, dict[int, str]]) -> None:
        self.rows = rows
        """The filled cells, by row and column."""
        wide = [cells for cells in rows.values() if len(cells) > 1]
        self._usual = wide if len(wide) > max(1, len(rows) / 4) else list(rows.values())

    @cached_property
    def core(self) -> set[int]:
        """The columns that most rows fill."""
        counts = Counter(at for cells in self._usual for at in cells)
        return {at for at, count in counts.items() if 2 * count > len(self._usual)}

    @cached_property
    def numeric(self) -> set[int]:
        """Those of them that hold numbers."""
        counts = Counter(at for cells in self._usual for at, cell in cells.items() if readings(cell))
        return {at for at in self.core if 2 * counts[at] >= len(self._usual)}

    def has_the_numbers(self, cells: dict[int, str]) -> bool:
        return bool(self.numeric) and all(readings(cells.get(at, "")) for at in self.numeric)

    def as_header(self, row: int) -> float:
        """How much a row looks like the header. Words over the columns of numbers count the most."""
        cells = {at: cell for at, cell in self.rows[row].items() if at in self.core}
        words = [at for at, cell in cells.items() if not readings(cell)]
        return len(cells) + sum(3 if at in self.numeric else 1 for at in words) + 1.5 * _heads_ids(self.rows[row])


def id_column_among(columns: Collection[str]) -> str:
    """The column that tells the rows apart."""
    others = [name for name in columns if name not in COPIES]
    return next(name for name in ("name", "id", *others, *columns) if name in columns)


def _heads_ids(cells: dict[int, str]) -> bool:
    return any(cell.lower() in ("name", "id") for cell in cells.values())


def _filled(cells: list[str]) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(cells) if cell}


def holds_table(grid: Grid) -> bool:
    """Whether a sheet has more than notes in it: at least two rows of several cells, or a list of names."""
    rows = [cells for cells in map(_filled, grid.rows) if cells]
    return sum(len(cells) > 1 for cells in rows) > 1 or any(map(_heads_ids, rows[:-1]))


def find_table(grid: Grid) -> Outline:
    """The table in a grid. A row that may be its own is never passed over without a warning."""
    whole = _Shape({row: cells for row, cells in enumerate(map(_filled, grid.rows)) if cells})
    if not whole.rows:
        raise InputError(f"{grid.source} is empty.")
    header = max(list(whole.rows)[:TOP], key=whole.as_header)
    _check_quotes(grid, whole, header)
    if whole.has_the_numbers(whole.rows[header]) and not _heads_ids(whole.rows[header]):
        cause = "it holds numbers, and no header lies above it. Give each column a heading, such as name or cost."
        raise InputError(f"{grid.at(header)}: {cause}")
    table = Outline(grid, header, _places(grid, whole, header), [], _check_titles(grid, whole, header))

    def named(cells: dict[int, str]) -> dict[int, str]:
        return {at: cells[at] for at in table.places.values() if at in cells}

    headings = [cell.lower() for cell in named(whole.rows[header]).values()]
    below = {row: named(cells) for row, cells in whole.rows.items() if row > header}
    own = _Shape(
        {row: cells for row, cells in below.items() if cells and [*map(str.lower, cells.values())] != headings}
    )
    _sort_rows(table, own)
    if not table.body:
        raise InputError(f"{grid.source} has no rows below its header, which is taken to be row {header + 1}.")
    _check_unheaded(table, whole)
    return table


def _check_quotes(grid: Grid, shape: _Shape, header: int) -> None:
    """Refuses a quote that takes in other cells, or lines that would pass for rows."""
    for row, record in enumerate(grid.records):
        width, passing = len(grid.rows[header]), 0
        if len(record.lines) > 1:
            lines = [cells for _, cells in record.lines_alone()]
            width = len(lines[0]) if row == header else width
            like = [shape.has_the_numbers(_filled(cells)) if shape.numeric else len(cells) == width for cells in lines]
            passing = sum(like[1:]) + (like[0] or row <= header)
        if passing > 1 or ((row >= header or len(record.lines) > 1) and record.has_stray_quote(width)):
            raise InputError(f"{grid.at(row)}: {STRAY_QUOTE}")


def _check_titles(grid: Grid, shape: _Shape, header: int) -> list[str]:
    """Refuses rows of data above the header, and gives a warning for each title that might be one."""
    warnings = []
    for row, cells in shape.rows.items():
        if row < header and len(cells) > 1 and 2 * len(shape.core & set(cells)) > len(shape.core):
            if len(shape.core) > 2 and shape.has_the_numbers(cells):
                cause = "Keep one table in the sheet, with one header above all its rows."
                raise InputError(f"{grid.at(row)}: it holds data, but the header is in row {header + 1}. {cause}")
            warnings.append(f"{grid.at(row)} is passed over as a title. The header is taken to be row {header + 1}.")
    return warnings


def _places(grid: Grid, shape: _Shape, header: int) -> dict[str, int]:
    used, places = {at for row, cells in shape.rows.items() if row > header for at in cells}, dict[str, int]()
    for at, heading in shape.rows[header].items():
        if places and at not in used and at - 1 not in places.values():
            continue  # A note beside the header, with nothing below it.
        if (name := column_name(heading)) in places:
            both = f"{letters(places[name])} and {letters(at)}"
            raise InputError(f"{grid.at(header)}: there are two columns named {name}, {both}. Rename one.")
        places[name] = at
    return places


def _sort_rows(table: Outline, shape: _Shape) -> None:
    """Puts each row below the header in the body, or passes over it as a total, a note or a section's heading."""
    rows, core, id_at = shape.rows, shape.core, table.places[table.id_column]
    lone = {row for row, cells in rows.items() if len(cells) == 1 and not readings(*cells.values())}
    # In a narrow table, a name with nothing beside it may well be a card.
    needs_more = len(core) > 2 or (len(core) == 2 and bool(shape.numeric) and 3 * len(lone) <= len(rows))
    last_full = max((row for row, cells in rows.items() if 2 * len(core & set(cells)) > len(core)), default=0)
    footer = min((row for row in rows if row > last_full and row - 1 not in rows), default=len(table.grid.rows))
    for row, cells in rows.items():
        first = next(iter(cells.values()))
        if row in lone:
            is_other = needs_more or id_at not in cells or (len(core) > 1 and bool(_PROSE.fullmatch(first)))
            is_other |= len(rows) > 1 and row == max(rows) and row - 1 not in rows
        else:
            is_other = _is_total(table, shape, row, row >= last_full)
        if is_other or (row >= footer and table.body and len(core) > 2):
            table.warnings.append(
                f"{table.grid.at(row)} ({brief(first)}) is passed over as a heading, a note or a total. "
                "If it is a row of the table, fill in its other cells."
            )
        elif len(shape.numeric - {id_at}) > 1 and not (shape.numeric - {id_at}) & set(cells):
            cause = "it has none of the numbers that other rows have. Fill them in, if only with 0, or delete the row."
            raise InputError(f"{table.grid.at(row)}: {cause}")
        else:
            table.body.append(row)


def _is_total(table: Outline, shape: _Shape, row: int, is_last: bool) -> bool:
    """Whether a row sums up those above it. A card may be named Total, so the label alone does not decide."""
    cells, id_at = shape.rows[row], table.places[table.id_column]
    label = next(iter(cells.values()))
    is_labelled, has_gaps = bool(TOTAL.fullmatch(label.lower())), not shape.core <= set(cells)
    if not (is_labelled or is_last or id_at not in cells):
        return False

    def is_sum(at: int) -> bool:
        above = [readings(shape.rows[other].get(at, "")) for other in table.body]
        return any(0 != total == sum(one.get(mark, 0) for one in above) for mark, total in readings(cells[at]).items())

    sums = [is_sum(at) for at, cell in cells.items() if readings(cell)]
    has_words = len(cells) - len(sums) > 1
    if not is_labelled:
        is_telling = id_at not in cells or (len(table.body) > 3 and not has_words and (has_gaps or len(sums) > 1))
        return is_telling and bool(sums) and all(sums)
    if has_words:
        return has_gaps and is_last
    if is_last and not (has_gaps or any(sums)):
        cause = f"{brief(label)} may be a total or a row of the table. Delete a total, or move a row further up."
        raise InputError(f"{table.grid.at(row)}: {cause}")
    return has_gaps or any(sums) or "total" in label.lower()


def _check_unheaded(table: Outline, shape: _Shape) -> None:
    """Looks at the cells under no heading. They are ignored, unless they seem to belong to the table."""
    grid, (last_name, last) = table.grid, list(table.places.items())[-1]
    for row in table.body if grid.records and len(grid.rows[table.header]) == last + 1 else ():
        # A spreadsheet pads its header to the widest row, so this row is typed, and a separator may have split a cell.
        extra, before = shape.rows[row].get(last + 1), table.cell(row, last_name)
        if extra and (readings(extra) or not (readings(before) or NOTES.fullmatch(last_name))):
            advice = f"Put quotes around a cell that holds {grid.records[row].separator!r}."
            raise InputError(f"{grid.at(row)}: it has more cells than the header. {advice}")
    for at in sorted(shape.core - set(table.places.values())):
        cells = [shape.rows[row].get(at, "") for row in table.body]
        if all(cell in (str(n), str(n + 1)) for n, cell in enumerate(cells)):
            continue  # It only numbers the rows.
        if at < min(table.places.values()) and table.id_column not in ("name", "id"):
            raise InputError(f"{grid.at(table.header, letters(at))}: it has no heading. Give it one, such as name.")
        table.warnings.append(f"{grid.source}: column {letters(at)} has no heading, so it is ignored.")
