"""The words, tables and chart for `luck`: how much is luck, and how much is skill?"""

from collections.abc import Iterator
from dataclasses import replace

from steelyard.analysis.results.result import Result
from steelyard.reports.charts import draw
from steelyard.reports.rows import clear, grouped, rate_cells, rate_dot, rows_of
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import call
from steelyard.reports.text.labels import Labels, heading
from steelyard.reports.text.prose import enough, gained, whole
from steelyard.reports.text.words import points, upper_first
from steelyard.simulator.game import Json

PLACE = 50
_LITTLE, _HARDLY = 0.05, 0.1
"""A gain in win rate that is too small to notice; and a part of the outcome that hardly counts."""
_METHOD = (
    "To see what chance decides, the same deal or dice are played several times. At 0% chance says nothing of who "
    "wins, and at 100% it settles the winner. The rest need not be skill: a blind guess counts there too."
)


def chart(result: Result) -> draw.Figure | None:
    labels, word = Labels(result.metadata), "over" if result.metadata.teams.is_cooperative else "against"
    given = [
        rate_dot(
            row, f"{upper_first(row['rung'])} {word} {row['against']}", heading(labels.team(row["seat"])), row["usual"]
        )
        for row in rows_of(result, "skill")
    ]
    return draw.dots(given, "Win rate of the better player", mark="before the step up") if given else None


def _tell_step(row: Json, labels: Labels) -> str:
    gain = gained({"change": row["gain"], "low": row["gain_low"], "high": row["gain_high"]})
    told = f"{row['rung']} play wins {gain} than {row['against']} play."
    if labels.metadata.teams.is_cooperative:
        return upper_first(told)
    return f"For {labels.team(row['seat'])}, against {row['against']} rivals, {told}"


def _tell_chance(row: Json) -> str:
    """What chance decides. It is known only roughly, so the range stands in place of a figure."""
    cause = "luck" if row.get("later_dice") else "the deal"
    if row["share"] == 1 and not row.get("later_dice"):
        return (
            "Each deal ended the same way in all its replays. Players who never choose at random do that in any "
            "game, so it need not mean that the game is all luck."
        )
    if row["high"] < _HARDLY:
        return f"Between equally good players, {cause} has little to do with the result."
    if row["low"] < 0.005:
        return f"These games are too few to tell how much {cause} decides."
    if row["high"] == 1:
        least = whole(row["low"])
        return f"Between equally good players, though, {cause} decides at least {least} of the result, and perhaps all."
    part = f"{whole(row['low'])} to {whole(row['high'])}"
    return f"Between equally good players, {cause} decides {part} of the result. The rest goes with the moves."


def sections(result: Result) -> Iterator[Section]:
    skill, labels = rows_of(result, "skill"), Labels(result.metadata)
    steps, gains = grouped(skill, "rung"), [row for row in clear(skill, "gain", "gain_") if row["gain"] > 0]
    paying = [rung for rung, rows in steps.items() if all(row in gains for row in rows)]
    title, mark = "These games cannot tell whether better play wins more", OPEN
    if gains:
        title, mark = "Every step in skill pays" if len(paying) == len(steps) > 1 else "Skill pays", FINE
    elif skill and all(row["gain_high"] <= _LITTLE for row in skill):
        title, mark = "Better play makes little difference", LOOK
    # Random play says little, so its step is told only if no other is sure.
    told = [row for row in gains if row["against"] != "random"] or gains
    text = [_tell_step(max(rows, key=lambda row: row["gain_low"]), labels) for rows in grouped(told, "rung").values()]
    losses = [row for row in clear(skill, "gain", "gain_") if row["gain"] < 0]
    if losses:
        title, mark = f"The {losses[0]['rung']} program does worse than the {losses[0]['against']} one", LOOK
        text += [_tell_step(losses[0], labels), "Either it plays this game badly, or its kind of play does not pay."]
    for rung, rows in steps.items():
        if (gains or losses) and not any(row in (*gains, *losses) for row in rows):
            unsure = f"These games cannot tell how much the step up to {rung} adds."
            is_little = all(row["gain_high"] <= _LITTLE for row in rows)
            text.append(f"The step up to {rung} adds little." if is_little else unsure)
    table = [
        {
            "who": heading(labels.team(row["seat"])),
            "plays": row["rung"],
            "against": row["against"],
            "games": row["games"],
        }
        | rate_cells(row)
        | {"gain": points(row["gain"], row["gain_low"], row["gain_high"])}
        for row in skill
    ]
    tables, deal = [("Each level of skill against the one below", table)], rows_of(result, "deal")
    for row in deal:
        cause = "luck" if row.get("later_dice") else "the deal"
        tables.append((f"The part of {cause}", [{"deals": row["deals"]} | rate_cells(row, "share")]))
        text.append(_tell_chance(row))
    how = "The gap from tick to dot is what one step up in skill is worth. The line is the likely range."
    section = Section.of(result, title, text, (chart(result), how), tables, call("luck", result.metadata), mark=mark)
    section.question, section.method = "Does better play win more?", [_METHOD] * bool(deal)
    if not skill:
        yield replace(section, title="Skill is not measured", settle="No two levels of skill can play this game.")
    else:
        games = skill[0]["games"]
        yield section.unsettled(games, enough(games, skill[0], _LITTLE / 3)) if mark == OPEN else section
