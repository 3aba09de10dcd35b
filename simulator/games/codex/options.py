"""The rule options of Codex Naturalis."""

import os
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationInfo, ValidatorFunctionWrapHandler, field_validator, model_validator

from steelyard.simulator.games.codex import cards as tables
from steelyard.simulator.games.codex.cards import Card, Objective, StarterSide
from steelyard.simulator.options import Options, text_or_file
from steelyard.simulator.reading.typed import csv_of, split_sheet
from steelyard.simulator.reading.workbooks import Workbook, is_workbook

BASE = "base"
MAX_PLAYERS = 4


class _TableText(str):
    """A table's clean text, with the warnings about the file that it came from.

    They ride on the text so that they change neither how rules compare nor how they are stored.
    """

    warnings: list[str]


def _text_and_source(given: str | Path, table: str) -> tuple[str, str]:
    """A table as CSV, from its text, a text file or a workbook's sheet, and what messages call it."""
    path, sheet = split_sheet(str(given).strip())
    if "\n" in path or not is_workbook(path):
        return text_or_file(given, f"The rule {table}")
    grid = Workbook(os.path.expanduser(path)).grid(sheet, prefer=(table,))
    return csv_of(grid.rows), grid.source


class Rules(Options):
    """The rule options. A user's table of cards is held as clean CSV text, so runs and records do not need its file."""

    players: int = Field(2, ge=2, le=MAX_PLAYERS)
    """The number of players."""
    target_points: int = Field(20, ge=1, le=1_000_000_000)
    """The score that triggers the end."""
    extra_round: bool = False
    """Whether one more full round follows the round in which the end is triggered."""
    cards: str = BASE
    """A spreadsheet of resource and gold cards, in place of the base game's."""
    starters: str = BASE
    """A spreadsheet of starter cards, a row per side."""
    objectives: str = BASE
    """A spreadsheet of objective cards."""

    @field_validator(*tables.TABLES, mode="wrap")
    @classmethod
    def _read_table(cls, given: Any, as_text: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        table = str(info.field_name)
        if given == BASE or not isinstance(given, str | Path):
            return as_text(given)
        text, source = _text_and_source(given, table)
        clean = tables.write(table, tables.read(table, text, source))
        held = _TableText(BASE if clean == tables.built_in(table) else clean.strip())
        held.warnings = tables.sheet(table, text, source).warnings
        return held

    @model_validator(mode="after")
    def _holds_enough_to_deal(self) -> Self:
        decks = [card.deck for card in self.card_list]
        for kind, have, needed in [
            ("resource cards", decks.count("resource"), 2 * self.players + 2),
            ("gold cards", decks.count("gold"), self.players + 2),
            ("starters", len(self.starter_list), self.players),
            ("objectives", len(self.objective_list), 2 * self.players + 2),
        ]:
            if have < needed:
                raise ValueError(f"{self.players} players need {needed} {kind}, and the table has {have}.")
        return self

    def _text(self, table: str) -> str:
        given: str = getattr(self, table)
        return tables.built_in(table) if given == BASE else given + "\n"

    def warnings(self) -> list[str]:
        return [warning for table in tables.TABLES for warning in getattr(getattr(self, table), "warnings", ())]

    def table_texts(self) -> dict[str, str]:
        return {table: self._text(table) for table in tables.TABLES}

    def files(self) -> dict[str, str]:
        return {f"{table}.csv": text for table, text in self.table_texts().items()}

    def _each_copy(self, table: str) -> list[Any]:
        return [entry for entry, copies in tables.read(table, self._text(table)) for _ in range(copies)]

    @property
    def card_list(self) -> list[Card]:
        """The cards in order of id, each as often as it has copies. So it is with starters and objectives."""
        return self._each_copy("cards")

    @property
    def starter_list(self) -> list[tuple[StarterSide, StarterSide]]:
        """Each starter's `corners` side, which is its front, and its `centre` side."""
        sides = self._each_copy("starters")
        fronts, backs = ([one for one in sides if one.side == side] for side in tables.STARTER_SIDES)
        return list(zip(fronts, backs, strict=True))

    @property
    def objective_list(self) -> list[Objective]:
        return self._each_copy("objectives")

    def components(self) -> list[tuple[str, int]]:
        return list(dict.fromkeys(self.pieces()))

    def pieces(self) -> list[tuple[str, int]]:
        """The deck and the id of every piece of card in the box: a component, once for each of its copies."""
        return [
            *((card.deck, card.id) for card in self.card_list),
            *(("starter", front.id) for front, _ in self.starter_list),
            *(("objective", objective.id) for objective in self.objective_list),
        ]

    def levers(self) -> dict[str, list[Any]]:
        return {"extra_round": [False, True], "target_points": [self.target_points + n for n in (-4, -2, 2, 4)]}

    def readings(self) -> dict[str, dict[str, Any]]:
        """The other reading of the rules: the publisher's have an extra round, and the summary we play by has none."""
        return {f"With{'out' if self.extra_round else ''} the extra round": {"extra_round": not self.extra_round}}
