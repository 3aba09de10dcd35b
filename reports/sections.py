"""A section for each kind of result."""

from collections.abc import Callable, Iterator

from markupsafe import Markup

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE
from steelyard.analysis.result import Result
from steelyard.reports import answers, plots
from steelyard.reports.answers import change_cells, rate_cells, rows_of, share_rows
from steelyard.reports.games import drawing_of
from steelyard.reports.portrait import run_sections
from steelyard.reports.section import Section, call, command, setting
from steelyard.reports.verdict import HOW_TO_READ, doubt_of_fix, tell_shares, verdict_title
from steelyard.reports.words import interval, listed, percent, phrase, points, points_interval, seat_names
from steelyard.simulator.game import Json


def sections_of(result: Result) -> Iterator[Section]:
    return _SECTIONS[result._kind](result)


def _section(
    result: Result,
    title: str,
    how: str,
    again: str,
    text: list[str] | None = None,
    tables: list[answers.Table] | None = None,
) -> Section:
    text, tables = text or [answers.sentence(result)], answers.tables(result) if tables is None else tables
    drawn = [(plots.chart_of(result), how)]
    return Section(result._kind, title, text, drawn, tables, result.tables, again, notes=result.warnings)


def _rate(row: Json, name: str = "rate") -> str:
    return percent(row[name], row["low"], row["high"])


def _check(result: Result) -> Iterator[Section]:
    rows, about = rows_of(result, "shares"), result._about
    most = {"games": result.games} if result.verdict == INCONCLUSIVE else {}
    again = command("check", about | most)
    yield _section(result, verdict_title(rows, about["sides"]), HOW_TO_READ, again)


def _ranges(result: Result) -> Iterator[Section]:
    rows = rows_of(result, "shares")
    own = [row for row in rows if row["source"] == "sampling"]
    title, tables = (verdict_title(own, result._about["sides"]), [("Shares of the wins", share_rows(rows, "label"))])
    yield _section(result, title, HOW_TO_READ, call("ranges", result._about), [tell_shares(own, result._about)], tables)


def _sweep(result: Result) -> Iterator[Section]:
    cells = rows_of(result, "cells")
    fair = sum(row["verdict"] == FAIR for row in cells)
    values = {name: ",".join(dict.fromkeys(setting("", row[name])[1:] for row in cells)) for name in result.varied}
    vary = [word for name, own in values.items() for word in ("--vary", f"{name}={own}")]
    again = command("sweep", result._about | {"games": cells[0]["games"]}, *vary, without=result.varied)
    title = f"{fair:,} of {len(cells):,} configurations {'is' if fair == 1 else 'are'} shown to be fair"
    section = _section(result, title, HOW_TO_READ, again)
    seats = plots.sweep_shares(result)
    # The chart is of shares, which leave out draws, so the table is too.
    shares = share_rows([row | {"games": cells[0]["games"], "verdict": ""} for row in seats], *result.varied)
    shares = [{name: text for name, text in row.items() if name != "verdict"} for row in shares]
    section.tables = [("Shares of the wins", shares), section.tables[-1]]
    yield section


def _compare(result: Result) -> Iterator[Section]:
    rows, about = rows_of(result, "seats"), result._about | {"games": result.before["games"]}
    clear = [row for row in rows if row["low"] > 0 or row["high"] < 0]
    title = f"If {about['change_in_words']}, no seat clearly gains"
    if clear:
        row = max(clear, key=lambda row: (round(abs(row["change"]), 9), row["change"]))
        amount = points(row["change"], row["low"], row["high"]).lstrip("+-")
        verb, name = "gives" if row["change"] > 0 else "costs", phrase(row["seat"], about["sides"])
        title = f"If {about['change_in_words']}, that {verb} {name} {amount} points of win rate"
    [length] = rows_of(result, "length")
    changes = [
        f"{points(row['change'], row['low'], row['high'])} ({points_interval(row['low'], row['high'])}) "
        f"for {phrase(row['seat'], about['sides'])}"
        for row in rows
    ]
    text = [
        f"In points of win rate, the change is {listed(changes)}.",
        f"The mean length goes from {length['before']:.1f} to {length['after']:.1f} {about['unit']}.",
    ]
    flags = [word for name, value in result.changes.items() for word in ("--change", setting(name, value))]
    how = "Both versions play the same deals. A line that does not cross zero is a real change."
    yield _section(result, title, how, command("compare", about, *flags), text)


def _tournament(result: Result) -> Iterator[Section]:
    ranked, matrix = rows_of(result, "strategies"), rows_of(result, "matrix")
    best = ranked[0]["name"]
    wins = [
        row["low"] > 0.5 if row["name"] == best else row["high"] < 0.5
        for row in rows_of(result, "pairs")
        if best in (row["name"], row["against"]) and row["low"] is not None
    ]
    title = (
        f"Playing as “{best}” beats every other way tried"
        if wins and all(wins)
        else "No way of playing clearly beats all the others"
    )
    entrants = [word for name in dict.fromkeys(row["first"] for row in matrix) for word in ("--entrant", name)]
    again = command("tournament", result._about | {"games": matrix[0]["games"]}, *entrants, without=["strategy"])
    how = "Further right is stronger. A player who is 100 ahead wins about 64% of the time."
    text = [f"In two-player games, with each way of playing tried in both roles, {answers.sentence(result)}"]
    section = _section(result, title, how, again, text)
    first = phrase(0, result._about["sides"])
    how = f"Each cell is the win rate of {first}, counting a draw as half, over its 95% interval. Blue is above 50%."
    section.charts = [*section.charts, (plots.matrix(result), how)]
    yield section


def _cards(result: Result) -> Iterator[Section]:
    rows = rows_of(result, "cards")
    flagged = sum(row["flagged"] for row in rows)
    title = (
        f"{flagged} of {len(rows)} cards {'stands' if flagged == 1 else 'stand'} out from the rest"
        if flagged
        else "No card is shown to be too strong or too weak"
    )
    how = (
        "A dot is what being dealt that card does to a player's chance, against its deck's mean. "
        "Only the orange squares are surely outside the shaded band."
    )
    again = command("cards", result._about | {"games": result.games}, "--margin", str(result.margin))
    section = _section(result, title, how, again)
    pictures = drawing_of(result._about).components(result._about)
    [(caption, shown)] = section.tables
    keys = {"effect": "effect", "95% interval": "low", "picked": "pick_rate", "played": "play_rate"}
    section.sortable = (
        f"{caption}. “Picked” is how often players take it, and “played” how often they lay it once it is held",
        [
            {
                name: (text, row[keys[name]] if name in keys else text)
                for name, text in cells.items()
                if name != "flagged"
            }
            | {
                "card": (
                    pictures.get(cells["card"], "") + Markup("<br>") + cells["card"] + " ⚑" * row["flagged"],
                    cells["card"],
                )
            }
            for row, cells in zip(rows, shown, strict=True)
        ],
    )
    section.tables = []
    yield section


def _tune(result: Result) -> Iterator[Section]:
    best, about = rows_of(result, "candidates")[0], result._about
    everywhere = " everywhere" if result.best_at else ""
    title = f"No small change is shown to make it fair{everywhere}"
    if best["verdict"] == FAIR:
        title = f"It is fair{everywhere} if {best['change']}" if best["rules"] else "It needs no change"
    across = [label.split("=") for label in result.best_at]
    flags = ["--across", f"{across[0][0]}={','.join(value for _, value in across)}"] if across else []
    flags += about.get("own_levers", [])
    if "own_levers" not in about:
        tried = about["asked"]["candidates"]
        for name in dict.fromkeys(name for changes in tried for name in changes):
            flags += ["--vary", f"{name}={','.join(dict.fromkeys(str(own[name]) for own in tried if name in own))}"]
        flags += ["--max-changes", str(max(map(len, tried)))]
    again = command(
        "tune",
        about | {"games": result._figures["candidates"][0]["run"]["games"]},
        *flags,
        without=[own[0] for own in across],
    )
    how = f"These figures come from fresh games, and not from the search. {HOW_TO_READ}"
    yield _section(result, title, how, again, [answers.sentence(result), *doubt_of_fix(result, "all")])


def _luck(result: Result) -> Iterator[Section]:
    skill, deals = rows_of(result, "skill"), rows_of(result, "deal")
    steps = {row["rung"]: all(own["gain_low"] > 0 for own in skill if own["rung"] == row["rung"]) for row in skill}
    names = seat_names(result._about["sides"])
    paying = [rung for rung, clear in steps.items() if clear]
    title = (
        "Every step in skill pays"
        if all(steps.values())
        else "Skill pays"
        if any(row["gain_low"] > 0 for row in skill)
        else "Skill is not shown to pay"
    )
    text = [f"A step up to {listed(paying, 'or')} clearly raises the win rate in every role."] if paying else []
    table = [
        {"who": names[row["seat"]], "plays": row["rung"], "against": row["against"], "games": row["games"]}
        | rate_cells(row, "rate")
        | {"gain": points(row["gain"], row["gain_low"], row["gain_high"])}
        for row in skill
    ]
    tables = [("Each rung against the one below", table)]
    for row in deals:
        title += f", and the deal decides {_rate(row, 'share')} of the outcome"
        text.append(
            f"Playing each of {row['deals']:,} deals {row['replays']} times shows that {_rate(row, 'share')} "
            f"of the variation in who wins ({interval(row['low'], row['high'])}) comes with the deal. "
            "The rest comes from the players' choices, lucky guesses included."
        )
        tables.append(("The deal's part", [{"deals": row["deals"]} | rate_cells(row, "share")]))
    how = "One seat plays a level better than the others. The gap from tick to dot is what that step is worth."
    yield _section(
        result, title, how, call("luck", result._about), text or ["The table gives each step's gain."], tables
    )


def _leads(result: Result) -> Iterator[Section]:
    if not (leaders := rows_of(result, "leaders")):
        return
    row, (changes, close) = min(leaders, key=lambda row: abs(row["at"] - 0.5)), rows_of(result, "course")
    title = (
        "Early leads tend to run away"
        if any(own["runaway"] for own in leaders)
        else "Early leads are not shown to run away"
    )
    text = [
        f"Whoever leads {row['at']:.0%} of the way through wins {_rate(row)} of the time. If being ahead made no "
        f"difference to later gains, that would be {percent(row['baseline'], row['low'], row['high'])}. "
        f"The lead is judged by {result.progress}.",
        f"The lead changes {changes['value']:.1f} times a game, and in {_rate(close, 'value')} of games "
        "the runner-up ends within a tenth of the leader, or one step behind.",
    ]
    table = [
        {"at": f"{row['at']:.0%}", "games": row["games"]}
        | rate_cells(row, "rate")
        | {"if being ahead did not help": percent(row["baseline"], row["low"], row["high"])}
        for row in leaders
    ]
    how = "Leaders usually win even at dice, so compare each dot with its tick. A dot well to the right is a runaway."
    course = {"lead changes a game": f"{changes['value']:.1f}", "close finishes": _rate(close, "value")}
    tables = [("How often the leader wins", table), ("The course of a game", [course])]
    yield _section(result, title, how, call("leads", result._about), text, tables)


def _restrictions(result: Result) -> Iterator[Section]:
    rows, names = rows_of(result, "restrictions"), seat_names(result._about["sides"])
    row = min(rows, key=lambda row: row["high"])
    cost = points(row["change"], row["low"], row["high"]).lstrip("-")
    title = (
        f"Doing without {row['mechanism']} costs up to {cost} points of win rate"
        if row["high"] < 0
        else "No mechanism is shown to be needed"
    )
    table = [
        {"without": row["mechanism"], "who": names[row["seat"]], "games": row["games"]}
        | {
            name: percent(row[key], row["low"], row["high"])
            for name, key in (("usual", "with"), ("restricted", "without"))
        }
        | change_cells(row)
        for row in rows
    ]
    text = ["One casual player does without a mechanism, while the others play as usual."]
    how = "The further left of zero, the more that mechanism matters."
    yield _section(result, title, how, call("restrictions", result._about), text, [("Win rates", table)])


def _usage(result: Result) -> Iterator[Section]:
    rules, readings = rows_of(result, "rules"), rows_of(result, "readings")
    used = [row for row in rules if row["rate"]]
    if not used and not readings:
        return
    title = "How often another reading changes a game"
    if used:
        rarest = min(used, key=lambda row: row["rate"])
        title = f"{rarest['rule']} in {_rate(rarest)} of games"
    text = (
        ["Of the rules that were counted and came up at all, that is the rarest."]
        if used
        else ["The chart gives the share of games that each reading changes."]
    )
    tables = [
        (
            "Rules",
            [{"rule": row["rule"], "times a game": round(row["mean"], 2)} | rate_cells(row, "rate") for row in rules],
        ),
        (
            "Games that go otherwise on the same deal",
            [{"reading": row["reading"]} | rate_cells(row, "rate") for row in readings],
        ),
    ]
    how = "For a rule, how often it applies. For another reading, how often any move or the result differs."
    yield _section(result, title, how, call("usage", result._about), text, [own for own in tables if own[1]])


_SECTIONS: dict[str, Callable[[Result], Iterator[Section]]] = {
    "check": _check,
    "ranges": _ranges,
    "sweep": _sweep,
    "compare": _compare,
    "tournament": _tournament,
    "cards": _cards,
    "tune": _tune,
    "luck": _luck,
    "leads": _leads,
    "restrictions": _restrictions,
    "usage": _usage,
    "run": run_sections,
}
