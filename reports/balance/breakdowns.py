"""A report's verdict broken down: by the number of players, by a setting, and by a scale such as memory."""

from collections.abc import Callable
from dataclasses import replace

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, excess, verdict_of
from steelyard.analysis.questions.ranges import SKILL
from steelyard.analysis.results.result import Result
from steelyard.reports import shares, verdicts
from steelyard.reports.balance.findings import Findings
from steelyard.reports.charts import draw
from steelyard.reports.rows import grouped, is_rough, rate_over_interval, share_rows
from steelyard.reports.section import FINE, LOOK, OPEN, Section
from steelyard.reports.text.commands import sweep_again
from steelyard.reports.text.labels import Labels, spaced
from steelyard.reports.text.prose import enough, figure, point
from steelyard.reports.text.words import listed, lower_first, upper_first
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json


def sections(found: Findings) -> list[Section]:
    metadata = found.report.metadata
    worded = [part for part in found.variants if isinstance(metadata.rules[part.varied[0]], str)]
    settings = [_by_setting(found, part) for part in worded if metadata.teams.is_cooperative]
    return [section for section in (_by_count(found), *settings, _by_level(found)) if section]


def _by_count(found: Findings) -> Section | None:
    """The verdict at each number of players. For a game with one side, it is the difficulty by count and skill."""
    headlines, labels = found.headlines, found.labels
    rows = found.every_headline
    if found.report.metadata.teams.is_cooperative:
        return _difficulty(found)
    if len(headlines) == 1:
        return None
    by_verdict = {name: [n for n, own in headlines.items() if verdict_of(own) == name] for name in verdicts.MARK_OF}
    it = "The seating" if found.report.metadata.factions else "It"
    words = {UNFAIR: f"{it} is unfair", FAIR: f"{it} is fair", INCONCLUSIVE: "These games cannot tell"}
    told = [f"{said} with {listed(by_verdict[name])} players" for name, said in words.items() if by_verdict[name]]
    title = told[-1] if verdict_of(rows) == INCONCLUSIVE else told[0]
    text = [
        f"With {players} players it {verdicts.leaning(own, labels)}, with {figure(row)} of the wins where "
        f"{row['target']:.0%} would be {'right' if len({one['target'] for one in own}) > 1 else 'even'}."
        for players in by_verdict[UNFAIR]
        for own in [headlines[players]]
        for row in [verdicts.focus(own)]
    ] + [f"{line}." for line in told if line != title]
    drawn, table = shares.by_seat(rows, labels), shares.table(rows, "players", who=labels.who)
    section = Section(
        "players", title, text, [(drawn, shares.how_to_read(labels.metadata))], [table], {}, found.command
    )
    section = replace(
        section, question="Is it fair with any number of players?", mark=verdicts.MARK_OF[verdict_of(rows)]
    )
    if section.mark != OPEN:
        return section
    count = max(by_verdict[INCONCLUSIVE], key=lambda n: verdicts.needed(headlines[n]))
    hardest = verdicts.judged(section, headlines[count], Labels(found.ranges[count].metadata))
    settle = f"With {count} players: {lower_first(hardest.settle)}" + "".join(f" {line}." for line in told[:-1])
    return replace(section, settle=settle, next_command=hardest.next_command)


def _difficulty(found: Findings) -> Section:
    headlines = found.headlines
    lines = grouped([row for rows in found.cases.values() for row in rows if row["source"] == SKILL], "label")
    how = "Each cell is how often the game is won, over its likely range. The bluer, the easier."
    columns = [counted(players, "player") for players in headlines]
    charts = [(_grid(lines, columns, "Skill", lambda row: 2 * row["share"] - 1), how)]
    rows, title, mark = [own[0] for own in headlines.values()], "How often it is won", ""
    by_count = (f"{figure(row)} with {row['players']}" for row in rows)
    text = [f"By the number of players, the part of the games that are won is {listed(by_count)}."] * (len(rows) > 1)
    if len(rows) > 1:
        title, mark = {
            verdicts.DIFFER: ("The number of players changes the difficulty", LOOK),
            verdicts.ALIKE: ("The number of players makes little difference", FINE),
            verdicts.UNKNOWN: ("These games cannot tell whether the number of players matters", OPEN),
        }[verdicts.spread(list(headlines.values()))]
    table = shares.table(rows, "players")
    section = Section("difficulty", title, text, charts, [table], {}, found.command, mark=mark)
    section.question = "Is it as hard with any number of players?" if mark else "How hard is it?"
    return section.unsettled(rows[0]["games"], enough(rows[0]["games"], rows[0], 0.015)) if mark == OPEN else section


def _by_setting(found: Findings, part: Result) -> Section:
    """How a choice of words, such as easy and hard, moves the difficulty."""
    name, labels, [now] = part.varied[0], found.labels, found.headlines[found.players]
    rows = sorted(
        [*share_rows(part), now | {"varied": {name: found.report.metadata.rules[name]}}], key=lambda row: -row["share"]
    )
    option = f"“{lower_first(labels.option(name))}”"
    title, mark = {
        verdicts.DIFFER: (f"The setting {option} moves the win rate from {point(rows[0])} to {point(rows[-1])}", FINE),
        verdicts.ALIKE: (f"The setting {option} makes little difference", LOOK),
        verdicts.UNKNOWN: (f"These games cannot tell whether the setting {option} matters", OPEN),
    }[verdicts.spread([[row] for row in rows])]
    told = listed(f"{figure(row)} on {spaced(row['varied'][name])}" for row in rows)
    drawn = shares.plot([shares.dot(row, upper_first(spaced(row["varied"][name])), "") for row in rows], rows)
    text, charts = (
        [f"With {counted(found.players, 'player')}, the win rate is {told}."],
        [(drawn, shares.how_to_read(labels.metadata))],
    )
    section = Section(
        f"setting_{name}", title, text, charts, [shares.table(rows, name)], {"": part.seats}, sweep_again(part)
    )
    section.question, section.mark, games = (
        "Do the settings change the difficulty?",
        mark,
        min(row["games"] for row in rows),
    )
    return section.unsettled(games, max(enough(games, row, 0.015) for row in rows)) if mark == OPEN else section


def _grid(
    lines: dict[object, list[Json]], columns: list[str], scale: str, shade: Callable[[Json], float]
) -> draw.Figure:
    values = [[0 if is_rough(row) else shade(row) for row in line] for line in lines.values()]
    texts = [[rate_over_interval(row, "share") for row in line] for line in lines.values()]
    return draw.grid(values, texts, [upper_first(str(name)) for name in lines], columns, (scale, ""))


def _by_level(found: Findings) -> Section | None:
    """The section on a game's own scale of players, such as memory."""
    if not (part := found.levels):
        return None
    scale, names = found.report.scale, {spec: label for label, spec in found.report.levels.items()}
    seats = [{"players": found.players} | row | {scale: names[row["strategy"]]} for row in share_rows(part)]
    lines, name = grouped([row for row in seats if row["seat"] == 0], scale), found.labels.team(0)
    columns = [f"{row['players']} players, even {row['target']:.0%}" for row in next(iter(lines.values()))]
    cases = list(grouped([row for row in seats if row["players"] == found.players], scale).values())
    title, mark = {
        verdicts.DIFFER: (f"{upper_first(scale)} changes the shares", LOOK),
        verdicts.ALIKE: (f"{upper_first(scale)} makes little difference", FINE),
        verdicts.UNKNOWN: (f"These games cannot tell whether {scale} changes the shares", OPEN),
    }[verdicts.spread(cases)]
    weakest, strongest = cases[0][0], cases[-1][0]
    text = [
        f"When all {found.players} players have {weakest[scale]}, the share of {name} is {figure(weakest)}. "
        f"When all have {strongest[scale]}, it is {figure(strongest)}.",
        f"These levels of {scale} are our assumptions, not measurements of people.",
    ]
    how = f"Each cell is the share of {name}, over its likely range. Orange is below an even share, and blue above."
    table = shares.table(seats, *part.varied[:-1], scale, who=found.labels.who)
    drawn = [(_grid(lines, columns, upper_first(scale), excess), how)]
    section = Section("levels", title, text, drawn, [table], {"": part.seats}, sweep_again(part), mark=mark)
    section.question = f"Does the players' {scale} change the result?"
    return section.unsettled(weakest["games"], enough(weakest["games"], weakest, 0.01)) if mark == OPEN else section
