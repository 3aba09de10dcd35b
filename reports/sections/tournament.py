"""The words, tables and charts for `tournament`: which strategy is strongest, and is there one best way to play?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, clear, grouped, rate, rate_over_interval, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import as_named_today, command, flags, typed
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.prose import figure
from steelyard.reports.text.words import interval, phrase, seat_names, some, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.teams import Teams

PLACE = 40
_USUALLY_ENOUGH = 3000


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


def tables(result: Result, labels: Labels | None = None) -> Iterator[Table]:
    first, second = _roles(teams := result.metadata.teams)
    if labels and len(teams) == 2:
        first, second = map(labels.team, teams.firsts)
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
        {"side": heading(labels.team(row["seat"])) if labels else row["side"], "strategy": row["name"]}
        | {"weight": f"{row['weight']:.0%}", "regret": f"{row['regret']:.1%}"}
        for row in rows_of(result, "equilibrium")
    ]
    yield "The equilibrium: how often to play each, and what always playing it would cost", mixes


def chart(result: Result) -> draw.Figure:
    name = Labels(result.metadata).strategy
    given = [
        draw.Dot(upper_first(name(row["name"])), row["rating"], row["low"], row["high"], f"{row['rating']:+z.0f}")
        for row in rows_of(result, "strategies")
    ]
    return draw.dots(given, "Strength, as an Elo rating", scale="plain")


def _finding(result: Result, labels: Labels) -> tuple[str, str, list[str]]:
    """A heading, a mark and sentences. They speak of the entrants alone, since others may be better."""
    best, *others = (row["name"] for row in rows_of(result, "strategies"))
    pairs = [row for row in rows_of(result, "pairs") if None not in (row["low"], row["score"])]
    flip = [
        {
            "name": r["against"],
            "against": r["name"],
            "score": 1 - r["score"],
            "low": 1 - r["high"],
            "high": 1 - r["low"],
        }
        for r in pairs
    ]
    own, beaten = [row for row in (*pairs, *flip) if row["name"] == best], _beaten_by(best, result)

    def name(spec: str) -> str:
        return f"“{labels.strategy(spec)}”"

    wins = [
        f"{figure(row, 'score')} of the time against {name(row['against'])}" for row in own if row["against"] in beaten
    ]
    text = [f"The way of playing called {name(best)} wins {some(wins)}."] * bool(
        wins and len(result.metadata.teams) == 2
    )
    text += [f"One {name(best)} player beats {some(list(map(name, beaten)))} players."] * bool(wins and not text)
    for row in (cycles := rows_of(result, "cycles"))[:1]:
        one, two, three = map(name, row.values())
        text.append(f"There is a cycle: {one} beats {two}, which beats {three}, which beats {one}.")
    if len(beaten) == len(others) and set(others) == set(result.figures.get("styles", ())):
        return f"All-round play beats the {counted(len(others), 'special style')} that we tried", FINE, text
    if len(beaten) == len(others):
        return f"Of the {len(others) + 1} ways of playing that were tried, {name(best)} beats the rest", LOOK, text
    if cycles or any(row["high"] <= 0.55 for row in own):
        return "None of the ways of playing that were tried is far ahead of all the rest", FINE, text
    return "These games cannot tell whether one way of playing is best", OPEN, text


def sections(result: Result) -> Iterator[Section]:
    metadata, labels, teams = result.metadata, Labels(result.metadata), result.metadata.teams
    matrix = grouped(rows_of(result, "matrix"), "first")
    names, (title, mark, text) = list(map(str, matrix)), _finding(result, labels)
    has_better = "expert" not in names and ("casual" in names or bool(result.figures.get("styles")))
    games = f"In {len(teams.sides)}-player games, each played the others from every place at the table."
    text.append(games + " Our stronger expert program was not entered." * has_better)
    how = "Further right is stronger. A player who is 100 ahead wins about 64% of the games that either wins."
    entrants = [as_named_today(typed(name, metadata.specs[0]), metadata) for name in names]
    again = command("tournament", metadata, *flags("--entrant", entrants), without=["strategy"])
    section = Section.of(result, title, text, (chart(result), how), tables(result, labels), again, mark=mark)
    section.question = "Is there one best way to play?"

    values = [
        [0 if row["score"] is None else len(teams) * row["score"] - 1 for row in line] for line in matrix.values()
    ]
    texts = [[rate_over_interval(row, "score") for row in line] for line in matrix.values()]
    roles = (
        (heading(labels.team(0)), heading(labels.team(teams.firsts[1]))) if len(teams) == 2 else ("One", "The others")
    )
    whose, even = (labels.team(0), "50%") if len(teams) == 2 else ("one among the others", "even")
    how = f"Each cell is the win rate of {whose}, over its likely range. A draw is shared. Blue is above {even}."
    shown = [upper_first(labels.strategy(name)) for name in names]
    section.charts = [*section.charts, (draw.grid(values, texts, shown, shown, roles), how)]
    played = metadata.given["games"]
    yield section.unsettled(played, max(4 * played, _USUALLY_ENOUGH)) if mark == OPEN else section
