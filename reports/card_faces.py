"""Cards as their designer knows them: by their picture, or else by their own row of the table."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from steelyard.reports.games import drawing_of
from steelyard.reports.html.templating import TEMPLATES
from steelyard.reports.text.labels import spaced
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.reading.cells import unguarded
from steelyard.simulator.tables.cells import grid_of

_MOST_COLUMNS, _LONGEST = 12, 80


class Faces:
    def __init__(self, metadata: Metadata) -> None:
        self._pictures, self.key = drawing_of(metadata).components(metadata), drawing_of(metadata).CARD_KEY
        self._grids = {name: grid_of(text) for name, text in metadata.rules.items() if "\n" in str(text)}
        self.can_change = bool(self._grids or self._pictures)
        """Whether the cards are in a table, whose cells `tune` could change."""

    def picture(self, card: Json) -> Markup:
        return self._pictures.get(f"{card['deck']} {card['id']}", Markup())

    def columns(self, card: Json) -> dict[str, str]:
        """A card's cells but its name, unless its picture shows them. A deck is a table, or lies within one."""
        grids = [self._grids[card["deck"]]] if card["deck"] in self._grids else self._grids.values()
        for grid in () if self._pictures else grids:
            if row := grid.rows.get(str(card["id"])):
                cells = [(spaced(name), unguarded(text)) for name, text in row.items() if name != grid.id_column]
                return {
                    name: text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
                    for name, text in cells[:_MOST_COLUMNS]
                }
        return {}

    def tile(self, card: Json, name: str, lines: Sequence[str], changed: Mapping[str, str] | None = None) -> Json:
        """One card for `tiles`: a few lines on it, and any cells that read otherwise, such as "9 → 6"."""
        changed = {spaced(column): text for column, text in (changed or {}).items()}
        cells = {column: spaced(text) for column, text in self.columns(card).items() if text} | changed
        return {"name": name, "picture": self.picture(card), "cells": cells, "changed": changed, "lines": lines}

    def tiles(self, tiles: Sequence[Json]) -> Markup | None:
        return Markup(TEMPLATES.get_template("cards.html").render(tiles=tiles)) if tiles else None
