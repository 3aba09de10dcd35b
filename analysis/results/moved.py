"""Which figures differ between two answers to one question, by more than their noise."""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result, card_name, records, unpack
from steelyard.analysis.results.run import Run, mean_length
from steelyard.analysis.stats.intervals import Estimate, difference, stand_out
from steelyard.simulator.game import Json

_TABLES = "shares", "seats", "factions", "cards"
Figures = dict[tuple[str, str], Estimate]
"""Each figure of an answer, by what it measures (`rate`, `share`, `effect` or `length`) and of whom."""


def parts_in(found: Run | Result) -> list[Result]:
    """The results whose figures are followed: a report's main parts, or else the answer itself."""
    if isinstance(found, Run):
        return []
    if found.kind != "report":
        return [found]
    return [unpack(found.parts[name]) for name in ("run", "factions", "cards") if name in found.parts]


def figures_of(found: Run | Result) -> Figures:
    if isinstance(found, Run):
        summary = found.to_dict()
        seats = [summary["seats"][seat] for seat in found.metadata.teams.firsts]
        return dict(_in_rows([*seats, *summary.get("factions", ())])) | {("length", "the game"): mean_length(found)}
    tables = [table for part in parts_in(found) for name, table in part.tables.items() if name in _TABLES]
    return dict(_in_rows([row for table in tables for row in records(table)]))


def _in_rows(rows: list[Json]) -> Iterator[tuple[tuple[str, str], Estimate]]:
    for row in rows:
        what = next(key for key in ("effect", "share", "rate") if key in row)
        if "id" in row:
            whom = card_name(row)
            whom += f" ({row['kind']})" if row["kind"] not in (None, "take") else ""
        else:
            whom = row["name"] if "name" in row else f"seat {row['seat']}"
        if row[what] is not None:
            yield (what, whom), Estimate(row[what], row["low"], row["high"])


def moved(before: Figures | None, after: Figures) -> list[Json] | None:
    """A row for each figure that surely moved, corrected for their number. The two count as independent."""
    if before is None:
        return None
    shared = [name for name in after if name in before]
    changes = [difference(after[name], before[name]) for name in shared]
    # A figure without noise, such as a fixed length, has moved if it differs at all.
    are_sure = [
        sure or (one.excludes_zero and one.low == one.high)
        for one, sure in zip(changes, stand_out(changes), strict=True)
    ]
    return [
        {"figure": name[0], "of": name[1], "before": before[name].value, "after": after[name].value}
        | change.named("change")
        for name, change, is_sure in zip(shared, changes, are_sure, strict=True)
        if is_sure
    ]
