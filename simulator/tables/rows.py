"""`Table` and `Row`, which a designer's game is given. Neither can change, so all copies of a game share them.

Their methods are translated to machine code with the game, so they keep to what compiles.
"""

import json
import zlib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, ClassVar, NamedTuple
from weakref import WeakValueDictionary

from steelyard.simulator.errors import brief, hint
from steelyard.simulator.reading.typed import Sheet, clean_text, parse_sheet


class Row:
    """One card. It has an attribute for each column, is written as its id, and is sorted by that.

    Rows that hold the same are one object. Its own attributes have names that no column can have.
    """

    __slots__ = ("__cells__", "__dict__", "__id__", "__place__", "__weakref__")
    __columns__: ClassVar[tuple[str, ...]] = ()
    __cells__: str
    __id__: int | str
    __place__: str
    """A text that sorts as the ids do."""

    def __str__(self) -> str:
        return str(self.__id__)

    def __repr__(self) -> str:
        """Only the id, so that a move which holds this row keeps its text when a cell is changed."""
        return str(self.__id__)

    def __hash__(self) -> int:
        """Unlike that of a text, it is the same in every start of Python. So is the order of a set of rows."""
        return zlib.crc32(self.__place__.encode())

    def __lt__(self, other: "Row") -> bool:
        return self.__place__ < other.__place__

    def __le__(self, other: "Row") -> bool:
        return self.__place__ <= other.__place__

    def __gt__(self, other: "Row") -> bool:
        return self.__place__ > other.__place__

    def __ge__(self, other: "Row") -> bool:
        return self.__place__ >= other.__place__

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"The row {self} cannot be changed. Keep its {name} in the game, as in a dict by row.")

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _row, (self.__cells__,)


_rows = WeakValueDictionary[str, Row]()


@cache
def _class_of(columns: tuple[str, ...]) -> type[Row]:
    """Machine code lays out the attributes by class. It is the same class whatever the cells hold."""
    return type("Row", (Row,), {"__columns__": columns, "__module__": __name__, "__slots__": ()})


def _row(written: str) -> Row:
    """The row for some JSON, which holds its id and its cells."""
    if (row := _rows.get(written)) is not None:
        return row
    id_, cells = json.loads(written)
    cells = {"name": str(id_)} | cells
    vars(row := _class_of(tuple(cells))()).update(cells)
    place = id_ if isinstance(id_, str) else f"{id_ + 2**64:024}"
    for name, value in {"__cells__": written, "__id__": id_, "__place__": place}.items():
        object.__setattr__(row, name, value)
    return _rows.setdefault(written, row)


class Origin(NamedTuple):
    """What a table was made from."""

    text: str
    """The table as clean CSV. It is what rules store."""
    as_text: tuple[str, ...]
    """The columns that are read as text, whatever they hold."""
    path: str | None
    sheet: str | None
    warnings: tuple[str, ...]
    formulas: tuple[str, ...]


class Table:
    """The rows of a spreadsheet. Loop over it, ask for `table["Dragon"]`, or take its `deck()`."""

    def __init__(
        self, read: Sheet, as_text: tuple[str, ...], path: str | None = None, sheet: str | None = None
    ) -> None:
        self.origin = Origin(clean_text(read), as_text, path, sheet, read.warnings, read.formulas)
        self.columns = read.columns
        records: list[Any] = [dict(zip(read.columns, values, strict=True)) for values in read.rows]
        ids = [cells[read.id_column] for cells in records]
        ids = ids if all(type(id_) is int for id_ in ids) else list(map(str, ids))
        self._rows = tuple(_row(json.dumps(pair, sort_keys=True)) for pair in zip(ids, records, strict=True))
        copies = [cells.get(read.copies_column, 1) for cells in records]
        self._deck = tuple(row for row, count in zip(self._rows, copies, strict=True) for _ in range(count))
        self._by_id = {key: row for row in self._rows for key in (row.__id__, str(row), row)}

    def deck(self) -> list[Any]:
        """A new list that holds each row as many times as its copies."""
        return list(self._deck)

    def __getitem__(self, id_: object) -> Any:
        if id_ not in self._by_id:
            raise KeyError(f"The table has no row {brief(id_)}. {hint(str(id_), map(str, self._rows))}")
        return self._by_id[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in self._by_id

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.origin.text == other.origin.text

    def __hash__(self) -> int:
        return hash(self.origin.text)

    def __repr__(self) -> str:
        return f"<a table of {len(self._rows)} rows>"

    def __reduce__(self) -> tuple[Any, ...]:
        return table_from, (self.origin.text, self.origin.as_text)


@lru_cache(maxsize=256)
def table_from(text: str, as_text: tuple[str, ...]) -> Table:
    """The table that a rule holds as text."""
    return Table(parse_sheet(text, "The table", text=as_text), as_text)
