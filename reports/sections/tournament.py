"""The words, tables and charts for `tournament`: which strategy is strongest, and is there one best way to play?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, clear, grouped, rate, rate_over_interval, rows_of
from steelyard.reports.section import Section
from steelyard.reports.text.commands import as_named_today, command, flags, typed
from steelyard.reports.text.words import interval, phrase, seat_name, seat_names, upper_first
from steelyard.simulator.teams import Teams

PLACE = 40


def _beaten_by(name: str, result: Result) -> list[str]:
    """The entrants that `name` surely beats. The best is picked from among all, so every pair counts as a test."""
    rows = [row for row in rows_of(result, "pairs") if None not in (row["low"], row["score"])]
    rows = clear(rows, "score", zero=0.5)
    first = [row["against"] for row in rows if row["name"] == name and row["low"] > 0.5]
    return first + [row["name"] for row in rows if row["against"] == name and row["high"] < 0.5]


def sentence(result: Result) -> str:
    best, second, *_ = (row["name"] for row in rows_of(result, "strategies"))
    verb = "and beats" if second in _beaten_by(best, result) else "but does not clearly beat"
    cycle = " There is a cycle: {name} beats {beats}, which beats {which_beats}, which beats {name}."
    cycles = "".join(cycle.format(**row) for row in rows_of(result, "cycles"))
    told, teams = f"{best} rates highest, {verb} {second}.{cycles}", result.metadata.teams
    if not (value := result.value):
        return f"{told} Only between two rivals is there one best mix to give."
    secured = f"{rate(value, 'score')} ({interval(value['low'], value['high'])})"
    return f"{told} When both choose their best mix, {phrase(0, teams)} can secure {secured}."


def _roles(teams: Teams) -> list[str]:
    """What the rows and the columns of the matrix play."""
    if len(teams) > 2:
        return ["one", "the others"]
    return [teams.sides[seat] for seat in teams.firsts] if len(set(teams.sides)) > 1 else seat_names(list(teams.sides))


def tables(result: Result) -> Iterator[Table]:
    first, second = _roles(teams := result.metadata.teams)
    ratings = [
        {"strategy": row["name"], "rating": round(row["rating"])}
        | {"95% interval": f"{row['low']:.0f} to {row['high']:.0f}"}
        for row in rows_of(result, "strategies")
    ]
    yield "Ratings, on the Elo scale", ratings
    matrix = [
        {f"{first} \\ {second}": name} | {row["second"]: rate(row, "score") for row in rows}
        for name, rows in grouped(rows_of(result, "matrix"), "first").items()
    ]
    among = f"The score of one against {len(teams) - 1} of another, over all seats; {1 / len(teams):.0%} is even"
    yield f"The score of {first}, with half for a draw" if len(teams) == 2 else among, matrix
    mixes = [
        {"side": row["side"], "strategy": row["name"]}
        | {"weight": f"{row['weight']:.0%}", "regret": f"{row['regret']:.1%}"}
        for row in rows_of(result, "equilibrium")
    ]
    yield "The equilibrium: how often to play each, and what always playing it would cost", mixes


def chart(result: Result) -> draw.Figure:
    given = [
        draw.Dot(row["name"], row["rating"], row["low"], row["high"], f"{row['rating']:+z.0f}")
        for row in rows_of(result, "strategies")
    ]
    return draw.dots(given, "Rating on the Elo scale, with its 95% interval", scale="plain")


def sections(result: Result) -> Iterator[Section]:
    metadata, best = result.metadata, rows_of(result, "strategies")[0]["name"]
    matrix = grouped(rows_of(result, "matrix"), "first")
    names = list(map(str, matrix))
    title = "No way of playing clearly beats all the others"
    if len(_beaten_by(best, result)) == len(names) - 1:
        title = f"Playing as “{best}” beats every other way tried"
    teams = metadata.teams
    roles = "both roles" if len(teams) == 2 else "every seat"
    games = "two-player games" if len(teams.sides) == 2 else f"games of {len(teams.sides)}"
    text = [f"In {games}, with each way of playing tried in {roles}, {sentence(result)}"]
    how = "Further right is stronger. A player who is 100 ahead wins about 64% of the games that either wins."
    entrants = [as_named_today(typed(name, metadata.specs[0]), metadata) for name in names]
    again = command("tournament", metadata, *flags("--entrant", entrants), without=["strategy"])
    section = Section.of(result, title, text, (chart(result), how), tables(result), again)

    values = [
        [0 if row["score"] is None else len(teams) * row["score"] - 1 for row in line] for line in matrix.values()
    ]
    texts = [[rate_over_interval(row, "score") for row in line] for line in matrix.values()]
    first, second = (upper_first(seat_name(0, role, False)) for role in _roles(teams))
    seat = phrase(0, teams)
    how = f"Each cell is the win rate of {seat}, counting a draw as half, over its 95% interval. Blue is above 50%."
    if len(teams) > 2:
        how = "Each cell is the win rate of one among the others, over its 95% interval. Blue is above even."
    section.charts = [*section.charts, (draw.grid(values, texts, names, names, (first, second)), how)]
    yield section
