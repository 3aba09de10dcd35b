"""Each question's answer in a sentence, and its tables as a reader should see them."""

from collections.abc import Callable, Iterable, Sequence

from steelyard.analysis.fairness import FAIR, UNFAIR
from steelyard.analysis.result import Result, records
from steelyard.reports.words import (
    counted,
    interval,
    listed,
    percent,
    phrase,
    points,
    points_interval,
    seat_name,
    upper_first,
)
from steelyard.simulator.game import Json

Table = tuple[str, list[Json]]
"""A title, and rows of text."""


def sentence(result: Result) -> str:
    return _SENTENCES[result._kind](result)


def tables(result: Result) -> list[Table]:
    return [(title, rows) for title, rows in _TABLES[result._kind](result) if rows]


def rows_of(result: Result, name: str) -> list[Json]:
    return records(result.tables[name]) if name in result.tables else []


def who(row: Json, rows: Sequence[Json]) -> str:
    """A seat's name, among the rows of a table."""
    return seat_name(row["seat"], row["side"], len({own["seat"] for own in rows if own["side"] == row["side"]}) > 1)


def rate_cells(row: Json, name: str, low: str = "low", high: str = "high") -> Json:
    return {name: percent(row[name], row[low], row[high]), "95% interval": interval(row[low], row[high])}


def change_cells(row: Json, name: str = "change") -> Json:
    return {name: points(row[name], row["low"], row["high"]), "95% interval": points_interval(row["low"], row["high"])}


def share_rows(rows: Sequence[Json], *leading: str) -> list[Json]:
    return [
        {name: row[name] for name in leading}
        | {"who": who(row, rows), "games": row["games"], **rate_cells(row, "share")}
        | {"fair band": f"{row['fair_low']:.1%} to {row['fair_high']:.1%}", "verdict": row["verdict"]}
        for row in rows
    ]


def tell_shares(rows: Sequence[Json], verdict: str) -> str:
    """The verdict on one run, by the seat that is furthest from its fair share."""
    if rows[0]["share"] is None:
        return "Inconclusive: every game was drawn."
    if not any(row["share"] for row in rows):
        return "Inconclusive: no game was won before it was cut off."
    suspects = [row for row in rows if row["verdict"] == verdict]
    row = max(suspects, key=lambda row: (round(abs(row["share"] / row["target"] - 1), 9), row["share"]))
    figures = (
        f"{who(row, rows)}: {percent(row['share'], row['low'], row['high'])} of the wins "
        f"({interval(row['low'], row['high'])}), where {row['fair_low']:.1%} to {row['fair_high']:.1%} is fair"
    )
    if verdict == FAIR:
        return f"Fair: every seat is inside its band. The furthest from its share is {figures}."
    if verdict == UNFAIR:
        return f"Unfair. {upper_first(figures)}."
    cut_off = sum(own["share"] for own in rows) < 0.99
    advice = (
        "Unfinished games widen that, so raise the cap on a game's length." if cut_off else "More games may settle it."
    )
    return f"Inconclusive after {counted(row['games'], 'game')}. {upper_first(figures)}. {advice}"


def _check(result: Result) -> str:
    told, rows = tell_shares(rows_of(result, "shares"), result.verdict), rows_of(result, "playtests")
    for players in dict.fromkeys(row["players"] for row in rows):
        own = [row for row in rows if row["players"] == players]
        rungs = listed(dict.fromkeys(row["rung"] for row in own if row["plausible"]), "or")
        fit = f"could have come from {rungs} players" if rungs else "match no rung of the ladder"
        told += f" The playtests with {players} players ({own[0]['playtests']:,} in all) {fit}."
    return told


def _check_tables(result: Result) -> Iterable[Table]:
    yield "Each seat's share of the decided games", share_rows(rows_of(result, "shares"))
    playtests = [
        {name: row[name] for name in ("players", "rung", "outcome")}
        | {"playtests": f"{row['seen']} of {row['playtests']}", "95% interval": interval(row["low"], row["high"])}
        | {"simulated": "" if row["rate"] is None else f"{row['rate']:.0%}", "plausible": row["plausible"]}
        | {"real length": row["playtest_length"] or "", "simulated length": round(row["length"], 1)}
        for row in rows_of(result, "playtests")
    ]
    yield "The playtests beside each rung", playtests


def _sweep(result: Result) -> str:
    counts = result.tables["cells"]["verdict"].value_counts()
    told = (f"{count:,} {'is' if count == 1 else 'are'} {verdict}" for verdict, count in counts.items())
    return f"Of {counts.sum():,} configurations, {listed(told)}."


def _sweep_tables(result: Result) -> Iterable[Table]:
    seats, varied = rows_of(result, "seats"), result.varied
    yield (
        "Win rates",
        [{name: row[name] for name in varied} | {"who": who(row, seats)} | rate_cells(row, "rate") for row in seats],
    )
    cells = [
        {name: row[name] for name in (*varied, "games", "verdict")} | {"mean length": round(row["mean_length"], 1)}
        for row in rows_of(result, "cells")
    ]
    yield "Verdicts", cells


def _compare(result: Result) -> str:
    change = listed(f"{name}={value}" for name, value in result.changes.items())
    rows = rows_of(result, "sides")
    row = max(rows, key=lambda row: (row["low"] > 0 or row["high"] < 0, round(abs(row["change"]), 9), row["change"]))
    figures = f"{points(row['change'], row['low'], row['high'])} points ({points_interval(row['low'], row['high'])})"
    clear = "" if row["low"] > 0 or row["high"] < 0 else " No side clearly gains or loses."
    saving = f" Pairing the deals saved {max(0, 1 - 1 / row['saving']):.0%} of the games." if row["saving"] else ""
    return f"With {change}, the win rate of {seat_name(0, row['side'], False)} changes by {figures}.{clear}{saving}"


def _compare_tables(result: Result) -> Iterable[Table]:
    def changes(row: Json) -> Json:
        return {arm: percent(row[arm], row["low"], row["high"]) for arm in ("before", "after")} | change_cells(row)

    seats, [length] = rows_of(result, "seats"), rows_of(result, "length")
    together = [row for row in rows_of(result, "sides") if sum(seat["side"] == row["side"] for seat in seats) > 1]
    rows = [{"who": who(row, seats)} | changes(row) for row in seats]
    yield (
        "Win rates, and their change in points",
        rows + [{"who": f"{row['side']}, together"} | changes(row) for row in together],
    )
    yield "Endings", [{"ending": row["end"]} | changes(row) for row in rows_of(result, "ends")]
    span = "" if length["low"] is None else f"{length['low']:+.2f} to {length['high']:+.2f}"
    figures = {name: round(length[name], 2) for name in ("before", "after", "change")}
    yield f"Mean length in {result._about['unit']}", [figures | {"95% interval": span}]


def _tournament(result: Result) -> str:
    best, second, *_ = rows_of(result, "strategies")
    [pair] = (
        row for row in rows_of(result, "pairs") if {row["name"], row["against"]} == {best["name"], second["name"]}
    )
    clear = pair["low"] is not None and (pair["low"] > 0.5 if pair["name"] == best["name"] else pair["high"] < 0.5)
    told = f"{best['name']} rates highest, {'and beats' if clear else 'but does not clearly beat'} {second['name']}."
    for cycle in rows_of(result, "cycles"):
        told += " There is a cycle: {name} beats {beats}, which beats {which_beats}, which beats {name}.".format(
            **cycle
        )
    value = result.value
    return (
        f"{told} When both choose their best mix, {phrase(0, result._about['sides'])} can secure "
        f"{percent(value['score'], value['low'], value['high'])} ({interval(value['low'], value['high'])})."
    )


def _tournament_tables(result: Result) -> Iterable[Table]:
    first, second = result._about["sides"]
    ratings = [
        {
            "strategy": row["name"],
            "rating": round(row["rating"]),
            "95% interval": f"{row['low']:.0f} to {row['high']:.0f}",
        }
        for row in rows_of(result, "strategies")
    ]
    yield "Ratings, on the Elo scale", ratings
    matrix: dict[str, Json] = {}
    for row in rows_of(result, "matrix"):
        cells = matrix.setdefault(row["first"], {f"{first} \\ {second}": row["first"]})
        cells[row["second"]] = percent(row["score"], row["low"], row["high"])
    yield f"The score of {first}, with half for a draw", list(matrix.values())
    mixes = [
        {
            "side": row["side"],
            "strategy": row["name"],
            "weight": f"{row['weight']:.0%}",
            "regret": f"{row['regret']:.1%}",
        }
        for row in rows_of(result, "equilibrium")
    ]
    yield "The equilibrium: how often to play each, and what always playing it would cost", mixes


def card_name(row: Json) -> str:
    return f"{row['deck']} {row['id']}"


def _cards(result: Result) -> str:
    rows, margin = rows_of(result, "cards"), f"{100 * result.margin:g} points"
    if not (flagged := [row for row in rows if row["flagged"]]):
        return f"None of the {len(rows)} cards is shown to differ from its deck's mean by more than {margin}."
    top = max(flagged, key=lambda row: abs(row["effect"]))
    return (
        f"{len(flagged)} of the {len(rows)} cards {'differs from its' if len(flagged) == 1 else 'differ from their'} "
        f"deck's mean by more than {margin} of win rate. The furthest is {card_name(top)}, at "
        f"{points(top['effect'], top['low'], top['high'])} ({points_interval(top['low'], top['high'])})."
    )


def _cards_tables(result: Result) -> Iterable[Table]:
    rows = [
        {"card": card_name(row), **change_cells(row, "effect"), "flagged": "flagged" if row["flagged"] else ""}
        | {
            word: "" if row[name] is None else f"{row[name]:.0%}"
            for word, name in (("picked", "pick_rate"), ("played", "play_rate"))
        }
        for row in rows_of(result, "cards")
    ]
    yield "The effect of being dealt it, in points of win rate", rows


def _tune(result: Result) -> str:
    told = ""
    for row in (row for row in rows_of(result, "candidates") if row["rank"] == 1):
        where = "" if row["scope"] == "all" else f"At {row['scope']}: "
        other = f" With {result.other_rung} players that is {row['other_verdict']}."
        if row["verdict"] == FAIR:
            told += f"{where}It is fair if {row['change']}.{other} " if row["rules"] else f"{where}It is already fair. "
        elif row["rules"]:
            told += f"{where}No change that was tried is shown to be fair. The nearest is that {row['change']}. "
        else:
            told += f"{where}No change that was tried is shown to be fair, and none comes nearer than these rules. "
    return told.strip()


def _tune_tables(result: Result) -> Iterable[Table]:
    shares, rows = rows_of(result, "shares"), list[Json]()
    for row in rows_of(result, "candidates"):
        own = [share for share in shares if (share["scope"], share["rank"]) == (row["scope"], row["rank"])]
        figures = {}
        for players in ("asked", result.other_rung):
            cells: dict[str, list[str]] = {}
            for share in (share for share in own if share["players"] == players):
                cells.setdefault(share["at"], []).append(percent(share["share"], share["low"], share["high"]))
            figures[players] = "; ".join(" / ".join(seats) for seats in cells.values())
        rows.append(
            ({"for": row["scope"]} if result.best_at else {})
            | {
                "change": row["change"],
                "rules": row["rules"],
                "shares by seat": figures["asked"],
                "verdict": row["verdict"],
            }
            | {f"with {result.other_rung} players": f"{figures[result.other_rung]}, {row['other_verdict']}"}
        )
    yield "The finalists, on fresh games", rows


_SENTENCES: dict[str, Callable[[Result], str]] = {
    "check": _check,
    "sweep": _sweep,
    "compare": _compare,
    "tournament": _tournament,
    "cards": _cards,
    "tune": _tune,
}
_TABLES: dict[str, Callable[[Result], Iterable[Table]]] = {
    "check": _check_tables,
    "sweep": _sweep_tables,
    "compare": _compare_tables,
    "tournament": _tournament_tables,
    "cards": _cards_tables,
    "tune": _tune_tables,
}
