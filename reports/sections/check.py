"""The words, tables and chart for `check`: is the game fair?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, excess, unfinished_part, verdict_of
from steelyard.analysis.results.result import Result
from steelyard.reports import difficulty, factions, shares, verdicts
from steelyard.reports.charts import draw
from steelyard.reports.rows import Namer, Table, band, grouped, rows_of, who
from steelyard.reports.section import Section
from steelyard.reports.shares import share
from steelyard.reports.text.commands import command, flags
from steelyard.reports.text.labels import Labels
from steelyard.reports.text.words import interval, listed, team_word, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json
from steelyard.simulator.metadata import Metadata


def sentence(result: Result) -> str:
    seats = rows_of(result, "shares")
    # A check that the factions have settled stops, however many games it was allowed.
    advice = f" {_advice(seats)}" * (result.verdict == INCONCLUSIVE)
    told = _verdict(seats, result.metadata, advice) + shares.tell_draws(seats[0] | result.figures)
    if rows := rows_of(result, "factions"):
        on_factions = f"{factions.title(rows)}. {factions.tell(rows)}"
        told = f"{upper_first(result.verdict)}. {on_factions} Apart from the factions: {told}"
    return " ".join([told, *_tell_playtests(result)])


def _tell_playtests(result: Result) -> Iterator[str]:
    for players, rows in grouped(rows_of(result, "playtests"), "players").items():
        rungs = listed(dict.fromkeys(row["rung"] for row in rows if row["plausible"]), "or")
        fit = f"could have come from {rungs} players" if rungs else "match no level of skill"
        yield f"The playtests with {counted(cast(int, players), 'player')} ({rows[0]['playtests']:,} in all) {fit}."


def _verdict(rows: Sequence[Json], metadata: Metadata, advice: str) -> str:
    """The verdict in words, with the figures of the seat that has that verdict and is furthest from its fair share."""
    verdict = verdict_of(rows)
    if shares.is_difficulty(rows):
        return f"{upper_first(difficulty.verdict(rows[0]))}. {difficulty.tell(rows[0], metadata)}{advice}"
    if rows[0]["share"] is None:
        return "Inconclusive: every game was drawn."
    if not any(row["share"] for row in rows):
        return "Inconclusive: no game was won before it was cut off."
    if rows[0].get("undeclared"):
        return "Inconclusive: some seats only ever win together, and the game does not say so. See the warning."
    suspects = [row for row in rows if row["verdict"] == verdict]
    row = max(suspects, key=lambda row: (round(abs(excess(row)), 9), row["share"]))
    span = interval(row["low"], row["high"])
    figures = f"{who(row, rows)}: {share(row)} of the wins ({span}), where {band(row)} is fair"
    if verdict == FAIR:
        return f"Fair: every {team_word(metadata.teams)} is inside its band. The furthest from its share is {figures}."
    if verdict == UNFAIR:
        return f"Unfair. {upper_first(figures)}."
    return f"Inconclusive after {counted(row['games'], 'game')}. {upper_first(figures)}.{advice}"


def _advice(rows: Sequence[Json]) -> str:
    if rows[0]["share"] is not None and unfinished_part(rows) > 0.01:
        return "Unfinished games widen that, so raise the cap on a game's length."
    return "More games may settle it."


def tables(result: Result, who: Namer = who) -> Iterator[Table]:
    whose = team_word(result.metadata.teams)
    yield shares.table(rows_of(result, "shares"), title=f"Each {whose}'s share of the decided games", who=who)
    yield factions.table(rows_of(result, "factions"))
    playtests = [
        {"players": row["players"], "skill": row["rung"], "outcome": row["outcome"]}
        | {"playtests": f"{row['seen']} of {row['playtests']}", "95% interval": interval(row["low"], row["high"])}
        | {"simulated": "" if row["rate"] is None else f"{row['rate']:.0%}", "plausible": row["plausible"]}
        | {"real length": row["playtest_length"] or "", "simulated length": round(row["length"], 1)}
        for row in rows_of(result, "playtests")
    ]
    yield "The playtests beside each level of skill", playtests


def chart(result: Result) -> draw.Figure:
    return shares.by_seat(rows_of(result, "shares"), Labels(result.metadata))


def sections(result: Result) -> Iterator[Section]:
    metadata, labels, rows = result.metadata, Labels(result.metadata), rows_of(result, "shares")
    title, text = verdicts.title(rows, labels), [verdicts.tell(rows, labels), *_tell_playtests(result)]
    if own := rows_of(result, "factions"):
        title += f". {factions.title(own)}"
        text.append(factions.tell(own))
    as_asked = replace(metadata, given={"games": metadata.given["most_games"]})
    more = *flags("--playtests", metadata.given["playtests"]), *["--all-games"] * ("all_games" in metadata.given)
    drawn = chart(result), shares.how_to_read(metadata)
    section = Section.of(result, title, text, drawn, tables(result, labels.who), command("check", as_asked, *more))
    yield verdicts.with_bars(section, rows, labels)
