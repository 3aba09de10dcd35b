"""The first screen of a report, and the sections that show what its verdict rests on."""

from collections.abc import Iterator, Sequence

import pandas as pd

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR, verdict_of
from steelyard.analysis.ranges import READINGS, SAMPLING, SKILL
from steelyard.analysis.result import Result
from steelyard.reports import charts, plots
from steelyard.reports.answers import rows_of, share_rows
from steelyard.reports.section import Section, call, command
from steelyard.reports.words import interval, listed, percent, phrase, upper_first
from steelyard.simulator.game import Json

HOW_TO_READ = "A dot is a seat's share of the wins, and its line is the sampling error. Fair is inside the shaded band."


def share(row: Json) -> str:
    return percent(row["share"], row["low"], row["high"])


def _excess(row: Json) -> float:
    return float((row["share"] or 0) / row["target"] - 1)


def verdict_title(rows: Sequence[Json], sides: list[str]) -> str:
    verdict = verdict_of(rows)
    if verdict == INCONCLUSIVE and all(4 * (r["high"] - r["low"]) < r["fair_high"] - r["fair_low"] for r in rows):
        return "The game is on the edge of fair"
    if verdict != UNFAIR:
        return "The game is fair" if verdict == FAIR else "These games cannot tell whether it is fair"
    row = max((row for row in rows if row["verdict"] == UNFAIR), key=lambda row: (_excess(row) > 0, abs(_excess(row))))
    return f"The game {'favours' if _excess(row) > 0 else 'is hard on'} {phrase(row['seat'], sides)}"


def tell_shares(rows: Sequence[Json], about: Json) -> str:
    players = f"With {len(rows)} {listed(dict.fromkeys(about['strategies']))} players"
    if rows[0]["share"] is None:
        return f"{players}, every game is drawn."
    if not any(row["share"] for row in rows):
        return f"{players}, no game is won before it is cut off."
    first, *others = (phrase(row["seat"], about["sides"]) for row in rows)
    parts = [f"{share(rows[0])} of the wins go to {first}"]
    parts += [f"{share(row)} to {name}" for row, name in zip(rows[1:], others, strict=True)]
    bands = [f"{row['fair_low']:.1%} to {row['fair_high']:.1%}".replace(".0%", "%") for row in rows]
    fair = f"{listed(bands)}, in that order" if len(set(bands)) > 1 else bands[0]
    error = max(max(row["high"] - row["share"], row["share"] - row["low"]) for row in rows)
    cut_off = ", allowing for unfinished games" * (sum(row["share"] for row in rows) < 0.999)
    doubt = f"The margin of error is {100 * error:.{1 if error > 0.001 else 2}f} points{cut_off}"
    return f"{players}, {listed(parts)}. A fair share is {fair}. {doubt}."


def _by(rows: Sequence[Json], key: str) -> dict[object, list[Json]]:
    groups: dict[object, list[Json]] = {}
    for row in rows:
        groups.setdefault(row[key], []).append(row)
    return groups


def _cases(rows: Sequence[Json], source: str, seat: int) -> list[Json]:
    return [row for row in rows if (row["source"], row["seat"]) == (source, seat) and row["label"] != "random"]


def _holds(cases: Sequence[Json], verdict: str, subject: str) -> str:
    """Whether the verdict survives these cases."""
    if any(row["disagrees"] for row in cases):
        return f"The verdict depends on {subject}"
    if verdict != INCONCLUSIVE and all(row["case_verdict"] == verdict for row in cases):
        return f"The verdict does not depend on {subject}"
    return f"These games cannot tell whether the verdict depends on {subject}"


def _is_known(row: Json) -> bool:
    """It is not if every game was drawn or cut off."""
    return row["share"] is not None and row["high"] - row["low"] < 1


def _spread(cases: Sequence[Json], name: str, word: str) -> str:
    def figure(row: Json) -> str:
        wide = f" ({interval(row['low'], row['high'])})" if row["high"] - row["low"] > 0.1 else ""
        known = f"{share(row)}{wide}" if _is_known(row) else "unknown"
        return f"{known} {word.format(row['label'][:1].lower() + row['label'][1:])}"

    return f"the share of {name} is {listed(map(figure, cases))}"


def tell_fix(tune: Result | None, players: int) -> list[str]:
    if not tune:
        return []
    rows = rows_of(tune, "candidates")
    best = [row for row in rows if row["rank"] == 1 and row["scope"] in ("all", f"players={players}")][-1]
    shares = [row for row in rows_of(tune, "shares") if (row["scope"], row["rank"]) == (best["scope"], 1)]
    figures = listed(share(row) for row in shares if row["players"] == "asked")
    fix = f"{best['change']}, which gives the seats {figures}"
    if not best["rules"] or not any(row["share"] for row in shares if row["players"] == "asked"):
        return [] if best["verdict"] == FAIR else ["No small change that was tried brings it nearer to fair."]
    if best["verdict"] != FAIR:
        told = f"No small change that was tried is shown to be fair. The nearest: {fix}."
        return [" ".join([told, *doubt_of_fix(tune, best["scope"])])]
    return [f"The smallest fix found: {fix}. With {tune.other_rung} players that is {best['other_verdict']}."]


def doubt_of_fix(tune: Result, scope: str) -> list[str]:
    """The nearest of several changes that do nothing still looks like a gain."""
    rows = [row for row in rows_of(tune, "shares") if (row["scope"], row["players"]) == (scope, "asked")]
    best, same = ([row for row in rows if row["rank"] == 1], [row for row in rows if row["change"] == "no change"])
    if best == same or verdict_of(best) == FAIR:
        return []
    apart = any(a["low"] > b["high"] or b["low"] > a["high"] for a, b in zip(best, same, strict=True))
    return [] if apart else ["These games do not clearly tell that apart from no change."]


def verdict_sections(report: Result, parts: dict[str, Result]) -> Iterator[Section]:
    about, everything = report._about, plots.headline_rows(report)
    sides, by_count = about["sides"], _by(everything, "players")
    rows, headline = by_count[len(sides)], [row for row in everything if row["source"] == SAMPLING]
    own = [row for row in rows if row["source"] == SAMPLING]
    verdict, first = verdict_of(own), phrase(0, sides)
    ladder, readings = _cases(rows, SKILL, 0), _cases(rows, READINGS, 0)
    skill, reading = _holds(ladder, verdict, "skill"), _holds(readings, verdict, "how the rules are read")

    text = [tell_shares(own, about)]
    if len(by_count) > 1:
        counts = _by([row for row in headline if row["seat"] == 0], "case_verdict")
        told = [f"{name} with {listed(row['players'] for row in rows)}" for name, rows in counts.items()]
        text.append(f"By player count, it is {listed(told)} players.")
    told_skill = f"{upper_first(_spread(ladder, first, 'for {} players'))}."
    text.append(f"{skill}. {told_skill}")
    told_readings = f"{upper_first(_spread(readings, first, 'with the reading “{}”'))}." if readings else ""
    if readings:
        ends = sorted(filter(_is_known, [own[0], *readings]), key=lambda row: row["share"])
        span = f" Across the readings, that share runs from {share(ends[0])} to {share(ends[-1])}." if ends else ""
        text.append(f"{reading}.{span}")
    doubts = [
        name for name, cases in (("skill", ladder), ("the reading", readings)) if any(c["disagrees"] for c in cases)
    ]

    def for_this_count(title: str) -> str:
        return f"With {len(sides)} players, {title[0].lower()}{title[1:]}" if len(by_count) > 1 else title

    calls = "\n".join(call("ranges", part._about) for name, part in parts.items() if name.startswith("ranges "))

    notes = [note for name, part in parts.items() if name.startswith("ranges ") for note in part.warnings]

    def section(name: str, title: str, told: list[str], sources: tuple[str, ...], how: str) -> Section:
        shown = [row for row in everything if row["source"] in sources]
        table = share_rows(shown, *["players"] * (len(by_count) > 1), *["label"] * (name != "verdict"))
        chart = plots.seats(shown) if name == "verdict" else plots.cases(shown)
        return Section(
            name,
            title,
            told,
            [(chart, how)],
            [("Shares of the wins", table)],
            {"": pd.DataFrame(shown)},
            calls,
            notes=notes * (name == "skill"),
        )

    title = for_this_count(verdict_title(own, sides)) + (f", but that depends on {listed(doubts)}" if doubts else "")
    yield section("verdict", title, [*text, *tell_fix(parts.get("tune"), len(sides))], (SAMPLING,), HOW_TO_READ)
    how = "In each row, all seats play at that level. Slower players get fewer games, and so longer lines."
    yield section(
        "skill",
        for_this_count(skill),
        [told_skill, "The chart also shows random play, which says nothing about people."],
        (SKILL,),
        how,
    )
    if "levels" in parts:
        yield _levels(parts["levels"], report, first)
    if readings:
        told = ["The rulebook leaves some things open, so the rules as played are an assumption.", told_readings]
        how = "Each row reads the rules in one other way. The further its dots move, the more that assumption matters."
        yield section("assumptions", for_this_count(reading), told, (SAMPLING, READINGS), how)


def _levels(sweep: Result, report: Result, name: str) -> Section:
    labels = {spec: label for label, spec in report.levels.items()}
    seats = plots.sweep_shares(sweep)
    table = list(_by([row for row in seats if row["seat"] == 0], "strategy").values())
    chart = charts.grid(
        [[_excess(row) for row in line] for line in table],
        [[plots.cell_text(row["share"], row["low"], row["high"]) for row in line] for line in table],
        list(labels.values()),
        [f"{row.get('players', '')} players, fair {row['target']:.0%}" for row in table[0]],
        (upper_first(report.scale), ""),
    )
    weakest, strongest = (
        next((row for row in line if row.get("players") == len(report._about["sides"])), line[0])
        for line in (table[0], table[-1])
    )
    title = f"{report.scale} moves {name} from {share(weakest)} to {share(strongest)} of the wins"
    title = f"With {weakest['players']} players, {title}" if len(table[0]) > 1 else upper_first(title)
    text = [f"Every seat has the same {report.scale}. These levels are assumptions, not measurements of people."]
    how = f"Each cell is the share of {name}, over its 95% interval. Orange is below a fair share, and blue above."
    rows = [
        row | {report.scale: labels[row["strategy"]], "games": sweep._about["games"], "verdict": ""} for row in seats
    ]
    cells = [
        {key: value for key, value in row.items() if key != "verdict"}
        for row in share_rows(rows, *sweep.varied[:-1], report.scale)
    ]
    vary = [word for key in sweep.varied for word in ("--vary", f"{key}={','.join(map(str, _by(seats, key)))}")]
    again = command("sweep", sweep._about, *vary, without=("players", "strategy"))
    return Section("levels", title, text, [(chart, how)], [("Shares of the wins", cells)], {"": sweep.seats}, again)
