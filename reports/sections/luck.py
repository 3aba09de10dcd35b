"""The words, tables and chart for `luck`: how much is luck, and how much is skill?"""

from collections.abc import Iterator

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import clear, grouped, hedged, rate_cells, rate_dot, rows_of
from steelyard.reports.section import Section
from steelyard.reports.shares import share
from steelyard.reports.text.commands import call
from steelyard.reports.text.words import interval, listed, points, team_names, team_word, upper_first
from steelyard.simulator.game import Json

PLACE = 50
_TOO_WIDE = 0.7


def chart(result: Result) -> draw.Figure | None:
    names, word = team_names(teams := result.metadata.teams), "over" if teams.is_cooperative else "against"
    given = [
        rate_dot(row, f"{row['rung']} {word} {row['against']}", upper_first(names[row["seat"]]), row["usual"])
        for row in rows_of(result, "skill")
    ]
    axis = "Win rate of the better player, with its 95% interval"
    return draw.dots(given, axis, mark="the weaker player in that seat") if given else None


def sections(result: Result) -> Iterator[Section]:
    skill, names = rows_of(result, "skill"), team_names(result.metadata.teams)
    steps, gains = grouped(skill, "rung"), [row for row in clear(skill, "gain", "gain_") if row["gain"] > 0]
    paying = [rung for rung, rows in steps.items() if all(row in gains for row in rows)]
    title = "Skill pays" if gains else "Skill is not shown to pay" if skill else "Skill is not measured"
    if paying and len(paying) == len(steps):
        title = "Every step in skill pays"
    text = (
        [f"A step up to {listed(paying, 'or')} clearly raises the win rate{' in every role' * (len(set(names)) > 1)}."]
        if paying
        else []
    )
    table = [
        {"who": names[row["seat"]], "plays": row["rung"], "against": row["against"], "games": row["games"]}
        | rate_cells(row)
        | {"gain": points(row["gain"], row["gain_low"], row["gain_high"])}
        for row in skill
    ]
    tables = [("Each rung against the one below", table)]
    for row in rows_of(result, "deal"):
        cause = "luck" if row.get("later_dice") else "the deal"
        tables.append((f"The part of {cause}", [{"deals": row["deals"]} | rate_cells(row, "share")]))
        if row["share"] == 1 and not row.get("later_dice"):
            text.append(
                "Each deal ended the same way in all its replays. Players who never choose at random do that in any "
                "game, so it need not mean that the game is all luck."
            )
            continue
        if row["high"] - row["low"] > _TOO_WIDE:
            text.append(f"These games cannot tell how much {cause} decides: {interval(row['low'], row['high'])}.")
            continue
        title += f", and {cause} decides {hedged(row, 'share')} of the outcome"
        text.append(_tell_chance(row))
    teams = result.metadata.teams
    who = "All play" if teams.is_cooperative else f"One {team_word(teams)} plays"
    how = f"{who} a level better{' than the others' * (len(teams) > 1)}. "
    how += "The gap from tick to dot is what that step is worth."
    text = text or ["The table gives each step's gain." if skill else "No two rungs can play this game."]
    yield Section.of(result, title, text, (chart(result), how), tables, call("luck", result.metadata))


def _tell_chance(row: Json) -> str:
    part = f"{share(row)} of the variation in who wins ({interval(row['low'], row['high'])})"
    if not row.get("later_dice"):
        return (
            f"Playing each of {row['deals']:,} deals {row['replays']} times suggests that {part} comes with the deal. "
            "The rest varies from one replay to the next. That need not be skill: a blind guess counts there too."
        )
    rest = "The rest goes with the moves that these players happen to pick, blind guesses included."
    if row["high"] == 1:
        rest = "Which moves these players happen to pick is not shown to decide any of it."
    return f"Between these players, {part} is luck: the deal and later dice alike. {rest}"
