"""Rows of plain values as a table for a terminal."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Table


def print_table(rows: Sequence[Mapping[str, Any]], title: str = "") -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name, first in rows[0].items():
        figure = isinstance(first, int | float) or str(first).endswith("%")
        table.add_column(name, justify="right" if figure and name != "default" else "left", overflow="fold")
    for row in rows:
        table.add_row(*(as_cell(value, rounded=name != "default") for name, value in row.items()))
    console = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 120)
    with console.capture() as drawn:
        console.print(f"\n{title}" if title else "", style="bold")
        console.print(table)
    text = click.unstyle(drawn.get()) if console.legacy_windows else drawn.get()  # It would show the codes.
    print("\n".join(line.rstrip() for line in text.splitlines()))


def as_cell(value: object, rounded: bool = True) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:,.2f}".rstrip("0").rstrip(".") if rounded else f"{value:,}".removesuffix(".0")
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
