"""Seats' shares of the wins, beside their fair bands: in words, in a table and in a chart."""

from collections.abc import Sequence
from typing import cast

from steelyard.reports import difficulty
from steelyard.reports.charts import draw
from steelyard.reports.rows import Namer, Table, band, band_of, grouped, rate, rate_cells, who
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.prose import point
from steelyard.reports.text.words import listed, phrase, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata

MANY = 0.1
AXIS = "Share of the wins"


def share(row: Json) -> str:
    return rate(row, "share")


def is_difficulty(rows: Sequence[Json]) -> bool:
    """Whether these shares are of a co-operative or solo game, and so all of one team."""
    return all(row["seat"] == 0 for row in rows)


def how_to_read(metadata: Metadata) -> str:
    if metadata.teams.is_cooperative:
        return difficulty.HOW_TO_READ + " The green band is the target." * bool((metadata.asked or {}).get("target"))
    whose = "side" if metadata.together else "player"
    return f"A dot is a {whose}'s share of the wins, and its line is the likely range. Fair is inside the green band."


def plot(given: Sequence[draw.Dot], rows: Sequence[Json], remark: str = "") -> draw.Figure:
    """A chart of the dots for these rows of shares."""
    axis, shaded = (difficulty.AXIS, "target") if is_difficulty(rows) else (AXIS, "fair range")
    return draw.dots(given, axis + remark, band=shaded)


def drawn(row: Json) -> float:
    """The part of the games that were drawn, which shares leave out. It is 0 for kept work that does not say."""
    return float((row.get("draws") or 0) / row["games"])


def tied(row: Json) -> float:
    """The part of the games in which all seats share the win."""
    return float((row.get("ties") or 0) / row["games"])


def undecided(row: Json) -> float:
    return drawn(row) + tied(row)


def tell_draws(row: Json) -> str:
    """Sentences on how many games were drawn or tied, to follow a verdict. Each starts with a space."""
    draws = f" {upper_first(part_drawn(drawn(row)))} of the games were drawn, and are left out."
    return draws * (0 < drawn(row) < 1) + tell_ties(row)


def tell_ties(row: Json, up_to: str = "") -> str:
    told = f" In {up_to}{part_drawn(tied(row))} of the games all seats share the win, which evens out their shares."
    return told * (tied(row) >= MANY)


def part_drawn(part: float) -> str:
    return "under 1%" if 0 < part < 0.01 else "over 99%" if 0.99 < part < 1 else f"{part:.0%}"


def tell(rows: Sequence[Json], metadata: Metadata) -> str:
    if is_difficulty(rows):
        return difficulty.tell(rows[0], metadata)
    players = f"With {len(metadata.sides)} {listed(dict.fromkeys(metadata.strategies))} players"
    if rows[0]["share"] is None:
        return f"{players}, every game is drawn."
    if not any(row["share"] for row in rows):
        return f"{players}, no game is won before it is cut off."
    first, *others = (phrase(row["seat"], metadata.teams) for row in rows)
    parts = [f"{share(rows[0])} of the wins go to {first}"]
    parts += [f"{share(row)} to {name}" for row, name in zip(rows[1:], others, strict=True)]
    bands = [band(row).replace(".0%", "%") for row in rows]
    fair = f"{listed(bands)}, in that order" if len(set(bands)) > 1 else bands[0]
    error = max(max(row["high"] - row["share"], row["share"] - row["low"]) for row in rows)
    cut_off = ", allowing for unfinished games" * (sum(row["share"] for row in rows) < 0.999)
    doubt = f"The margin of error is {100 * error:.{1 if error > 0.001 else 2}f} points{cut_off}"
    return f"{players}, {listed(parts)}. A fair share is {fair}. {doubt}.{tell_draws(rows[0])}"


def table(rows: Sequence[Json], *leading: str, title: str = "Shares of the wins", who: Namer = who) -> Table:
    def lead(row: Json) -> Json:
        return {name: (row | row.get("varied", {}))[name] for name in leading}

    if is_difficulty(rows):
        return "Games won", [
            lead(row)
            | {"games": row["games"]}
            | rate_cells(row | {"won": row["share"]}, "won")
            | ({"on target": band(row)} if band(row) else {})
            | ({"verdict": difficulty.verdict(row)} if "verdict" in row and band(row) else {})
            for row in rows
        ]
    has_draws = any(map(drawn, rows))
    return title, [
        lead(row)
        | {"who": who(row, rows), "games": row["games"], **rate_cells(row, "share"), "fair band": band(row)}
        | ({"verdict": row["verdict"]} if "verdict" in row else {})
        | ({"drawn": part_drawn(drawn(row))} if has_draws else {})
        for row in rows
    ]


def dot(row: Json, label: str, series: str, panel: str = "") -> draw.Dot:
    return draw.Dot(
        label,
        row["share"],
        row["low"],
        row["high"],
        point(row) if row["share"] is not None else "",
        series,
        panel,
        band_of(row),
    )


def by_seat(rows: Sequence[Json], labels: Labels) -> draw.Figure:
    """A chart with a line for each seat, in a panel for each number of players."""
    given = []
    for players, own in grouped([{"players": 0} | row for row in rows], "players").items():
        panel = counted(cast(int, players), "player") * (len(own) < len(rows))
        given += [dot(row, labels.who(row, own), "", panel) for row in own]
    return plot(given, rows)


def by_case(rows: Sequence[Json], labels: Labels) -> draw.Figure:
    """A chart of the shares from `ranges`: a line for each level of skill or reading, and a dot for each seat."""
    return plot([dot(row, upper_first(row["label"]), labels.who(row, rows)) for row in rows], rows)
