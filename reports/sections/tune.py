"""The words, table and chart for `tune`: what is the smallest change that makes the game fair?"""

from collections.abc import Callable, Iterator

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE
from steelyard.analysis.results.result import Result
from steelyard.reports import difficulty, fix_section, repairs, shares
from steelyard.reports.advice import Fix, shares_of
from steelyard.reports.balance.findings import Findings
from steelyard.reports.charts import draw
from steelyard.reports.rows import Table, grouped, hedged, rows_of
from steelyard.reports.section import Section
from steelyard.reports.shares import share
from steelyard.reports.text.commands import command, varying
from steelyard.reports.text.words import listed, team_word, upper_first
from steelyard.simulator.game import Json

PLACE = 10


def _place(label: str) -> str:
    return (
        f"{label.removeprefix('players=')} player{'s' * (label != 'players=1')}"
        if label.startswith("players=")
        else label
    )


def _fair(result: Result) -> str:
    """The words for what the search aims at. Where factions rotate, it says nothing of those."""
    long = " and of the right length" * bool((result.metadata.asked or {}).get("length"))
    if result.metadata.teams.is_cooperative:
        return difficulty.ON_TARGET + long
    return (f"fair to the {team_word(result.metadata.teams)}s" if result.metadata.factions else FAIR) + long


def _said(result: Result, candidate: Json, players: str = "asked") -> str:
    """A candidate's verdict with these players, in the words of difficulty if the game has only one side."""
    verdict = candidate["verdict" if players == "asked" else "other_verdict"]
    if not result.metadata.teams.is_cooperative or verdict == INCONCLUSIVE:
        return str(verdict)
    words = {difficulty.verdict(row) for row in shares_of(result, candidate, players) if row["verdict"] == verdict}
    return words.pop() if len(words) == 1 else "off target"


def _is_ladder(result: Result) -> bool:
    """Whether each value of `--across` has a target of its own."""
    return any(isinstance(rate, list) for rate in (result.metadata.asked or {}).get("target", {}).values())


def _other(result: Result, candidate: Json) -> str:
    rung = result.other_rung
    return f" With {rung} players that is {_said(result, candidate, rung)}." if candidate["other_verdict"] else ""


def _won(result: Result, candidate: Json) -> str:
    """For a game with one side, a sentence on how often it is won with this change."""
    if not result.metadata.teams.is_cooperative:
        return ""
    rates = listed(hedged(row, "share") for row in shares_of(result, candidate))
    advice = ", and more --games may settle it" * (candidate["verdict"] == INCONCLUSIVE)
    return f" It is {'then ' * bool(candidate['rules'])}won {rates} of the time{advice}."


def _draws(result: Result, candidate: Json) -> str:
    return shares.tell_draws(max(shares_of(result, candidate), key=shares.undecided))


def _passed_over(result: Result, scope: str) -> str:
    """A sentence on the fairest-looking change that was passed over because it mostly adds draws, if there is one."""
    rows = [row for row in rows_of(result, "candidates") if row["scope"] == scope and row.get("adds_draws")]
    if not rows:
        return ""
    part = shares.part_drawn(max(map(shares.undecided, shares_of(result, rows[0]))))
    return f" That {rows[0]['change']} is no fix: it mostly adds draws, which come to {part} of the games."


def _findings(result: Result) -> Iterator[str]:
    """The search's findings in words: for all the values of `--across` at once, and for each (first, in a ladder)."""
    fair, best = _fair(result), [row for row in rows_of(result, "candidates") if row["rank"] == 1]
    for row in [*best[1:], best[0]] if _is_ladder(result) else best:
        if row["verdict"] == FAIR:
            told = f"it is {fair} if {row['change']}." if row["rules"] else f"it is already {fair}."
        elif row["rules"]:
            told = f"no change that was tried is shown to be {fair}. The nearest is that {row['change']}."
        else:
            told = f"no change that was tried is shown to be {fair}, and none comes nearer than these rules."
        told += _won(result, row) + _other(result, row) * bool(row["verdict"] == FAIR and row["rules"])
        told += repairs.tell_length(result, row) + _draws(result, row) + _passed_over(result, row["scope"])
        if row["scope"] != "all":
            rows = shares_of(result, row)
            aim = f" and a target of {100 * rows[0]['target']:g}%" if _is_ladder(result) and len(rows) == 1 else ""
            yield f"With {_place(row['scope'])}{aim}, {told}"
        else:
            yield f"For all cases at once, {told}" if result.best_at else upper_first(told)


def sentence(result: Result) -> str:
    if repairs.is_repair(result):
        return "\n".join(repairs.text(result))
    return "\n".join([("\n" if _is_ladder(result) else " ").join(_findings(result)), *repairs.tell_copies(result)])


def tables(result: Result) -> Iterator[Table]:
    if repairs.is_repair(result):
        yield from repairs.tables(result)
        return

    def figures(row: Json, players: str) -> str:
        return "; ".join(
            " / ".join(map(share, rows)) for rows in grouped(shares_of(result, row, players), "at").values()
        )

    def other(row: Json) -> str:
        return (
            f"{figures(row, result.other_rung)}, {_said(result, row, result.other_rung)}"
            if row["other_verdict"]
            else ""
        )

    teams = result.metadata.teams
    heading = "won" if teams.is_cooperative else f"shares by {team_word(teams)}"
    has_draws = any(map(shares.drawn, rows_of(result, "shares")))
    rows = [
        ({"for": row["scope"]} if result.best_at else {})
        | {"change": row["change"], "rules": row["rules"]}
        | {heading: figures(row, "asked")}
        | ({"drawn": shares.part_drawn(max(map(shares.drawn, shares_of(result, row))))} if has_draws else {})
        | ({"length": f"{row['mean_length']:.1f}"} if "mean_length" in row else {})
        | {"verdict": "no fix" if row.get("adds_draws") else _said(result, row)}
        | ({f"with {result.other_rung} players": other(row)} if result.other_rung else {})
        for row in sorted(rows_of(result, "candidates"), key=lambda row: _is_ladder(result) and row["scope"] == "all")
    ]
    yield "The finalists, on fresh games", rows


def chart(result: Result) -> draw.Figure | None:
    if repairs.is_repair(result):
        return repairs.chart(result)
    return fix_section.chart([Fix(result, scope) for scope in result.best_at or ["all"]])


def _again(result: Result) -> str:
    metadata, across = result.metadata, [label.split("=", 1) for label in result.best_at]
    more = ["--across", f"{across[0][0]}={','.join(value for _, value in across)}"] if across else []
    more += [*varying(metadata.given["vary"]), "--max-changes", str(metadata.given["max_changes"])]
    return command("tune", metadata, *more, without=[name for name, _ in across])


def _section(result: Result, fixes: list[Fix], helps: Callable[[Fix], bool]) -> Section:
    blank = Section.of(result, "", [], (None, ""), tables(result), _again(result))
    return fix_section.section(blank, fixes, helps)


def in_report(found: Findings) -> Section:
    assert found.tune
    return _section(found.tune, found.fixes, found.helps)


def sections(result: Result) -> Iterator[Section]:
    if repairs.is_repair(result):
        yield repairs.section(result)
    else:
        scopes = [*result.best_at] if _is_ladder(result) else ["all", *result.best_at]
        yield _section(result, [Fix(result, scope) for scope in scopes], Fix.helps)
