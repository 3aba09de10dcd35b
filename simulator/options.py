"""Frozen, validated, documented options: a game's rules and a strategy's parameters."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator

from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.reading.text import read_text
from steelyard.simulator.tables.cells import Cell, grid_named, with_cells


def text_or_file(given: str | Path, name: str) -> tuple[str, str]:
    """Reads an option that is a file's path or that file's text. Gives the text, and what messages call it."""
    text = str(given).strip()
    return (text, name) if "\n" in text else (read_text(os.path.expanduser(text)), text)


def as_typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def setting(name: object, value: object) -> str:
    """An option as `name=value`, the way that a command line gives it."""
    return f"{name}={as_typed(value)}"


class Options(BaseModel):
    """The base of every model of options. A field's docstring is its help; text from a command line is converted."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )

    table_files: ClassVar[Mapping[str, tuple[str, str | None]]] = {}
    """The path and the sheet from which each table was read that a designer's game names."""

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_type_it(cls, value: Any, info: ValidationInfo) -> Any:
        kind = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and kind in (int, float):
            raise ValueError("it should be a number")
        if isinstance(value, str):
            return value.strip().lower() if get_origin(kind) is Literal else value.strip()
        return value

    @classmethod
    def read(cls, given: Mapping[str, Any], owner: str, noun: str, advice: str = "") -> Self:
        """Makes options from `given`, or raises `InputError`. Messages call an option "the `noun` of `owner`"."""
        if noun == "rule" and (cells := {name: value for name, value in given.items() if "." in str(name)}):
            rest = {name: value for name, value in given.items() if name not in cells}
            edited = with_cells(cls.read(rest, owner, noun, advice).table_texts(), cells, owner)
            return cls.read(rest | edited, owner, noun, advice)
        for name in given:
            if name not in cls.model_fields:
                problem = f"{owner} has no {noun} {brief(name)}. {hint(str(name), cls.model_fields)}"
                raise InputError(f"{problem}\n{advice}".strip())
        try:
            return cls.model_validate(dict(given))
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(in_file := first.get("ctx", {}).get("error"), InputError):
                raise in_file from None
            cause = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            if not first["loc"]:
                raise InputError(f"{owner} cannot be played this way: {cause}") from None
            what = f"{owner}'s {noun} {first['loc'][0]!r} cannot be {brief(first['input'])}"
            raise InputError(f"{what}: {cause.rstrip('.')}.") from None

    def table_texts(self) -> dict[str, str]:
        """Each option that is a table, as clean CSV. Its cells are options too, such as `cards.Dragon.points`."""
        return {}

    def formula_warnings(self, cells: list[str]) -> list[str]:
        """Warnings about formulas that will not follow a change to these cells."""
        return []

    def value_named(self, name: str) -> Any:
        """The value of an option, or of a cell."""
        if "." not in name:
            return getattr(self, name)
        grid = grid_named(self.table_texts(), name.partition(".")[0], "The game")
        return grid.value(*grid.find(Cell.split(name))[1:])

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults, allowing for defaults that depend on other options."""
        kept = self.model_dump(mode="json")
        for name in list(kept):
            without = {key: value for key, value in kept.items() if key != name}
            with suppress(ValidationError):
                if self.model_validate(without).model_dump() == self.model_dump():
                    kept = without
        return kept

    @classmethod
    def _limits(cls, name: str) -> list[Any]:
        constraints = cls.model_fields[name].metadata
        return [getattr(limit, bound) for limit in constraints for bound in ("ge", "le") if hasattr(limit, bound)]

    @classmethod
    def bounds_of(cls, name: str) -> list[Any]:
        """The lowest and the highest value of an option, or nothing unless it has both."""
        return sorted(limits) if len(limits := cls._limits(name)) == 2 else []

    @classmethod
    def is_bounded(cls, name: str) -> bool:
        """Whether an option's values are limited, by a list of them or by both a lower and an upper bound."""
        field = cls.model_fields.get(name)
        return field is not None and (len(cls._limits(name)) == 2 or bool(get_args(field.annotation)))

    @classmethod
    def allows(cls, name: str, value: int) -> bool:
        """Whether a number is among the values of an option that `is_bounded`."""
        if listed := get_args(cls.model_fields[name].annotation):
            return value in listed
        return bool(min(cls._limits(name)) <= value <= max(cls._limits(name)))

    @classmethod
    def choices(cls, near: "Options | None" = None) -> dict[str, list[Any]]:
        """The values of each option that are worth trying: all of a few, or whole numbers near the present one."""
        found: dict[str, list[Any]] = {}
        for name, value in near or cls():
            if values := (False, True) if isinstance(value, bool) else get_args(cls.model_fields[name].annotation):
                found[name] = list(values)
            elif isinstance(value, int) and (name != "players" or cls.is_bounded(name)) and not name.startswith("max_"):
                low, high = cls._limits(name) if cls.is_bounded(name) else (min(value, 1), value + 3 + value)
                step = max(1, value // 10)
                tries = range(low, high + 1) if high - low < 8 else range(value - 3 * step, value + 4 * step, step)
                found[name] = [number for number in tries if low <= number <= high]
        return found

    @classmethod
    def spread(cls, name: str) -> list[int]:
        """Up to 21 values over the whole range of an option, if it is a whole number with limits."""
        if cls.model_fields[name].annotation is not int or not cls.is_bounded(name):
            return []
        low, high = cls._limits(name)
        return sorted({low + round(step * (high - low) / 20) for step in range(21)})

    @classmethod
    def manual(cls) -> list[dict[str, Any]]:
        """Each option's name, default, allowed values and meaning."""
        rows = []
        for name, default in cls().model_dump(mode="json").items():
            field = cls.model_fields[name]
            default = os.path.basename(cls.table_files[name][0]) if name in cls.table_files else default
            limits = cls._limits(name)
            values = " to ".join(f"{limit:,}" for limit in limits) if len(limits) == 2 else ""
            if get_origin(field.annotation) is Literal:
                values = ", ".join(map(str, get_args(field.annotation)))
            elif field.annotation is bool:
                values = "true, false"
            meaning = " ".join((field.description or "").split())
            rows.append({"name": name, "default": default, "values": values, "meaning": meaning})
        return rows
