"""Does it match the playtests?"""

import re
from collections import Counter
from pathlib import Path
from statistics import fmean

from scipy.stats import fisher_exact

from steelyard.analysis.config import Config
from steelyard.analysis.intervals import mean_of, rate_interval
from steelyard.analysis.question import Question
from steelyard.analysis.result import Result, answer
from steelyard.analysis.run import Run
from steelyard.analysis.runner import Job, Runner
from steelyard.simulator.chunk import seats_in
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.game import Json
from steelyard.simulator.tables import Row, read_table
from steelyard.simulator.text import read_text
from steelyard.strategies.family import LADDER

MAX_PLAYTESTS = 100_000
DRAW, SHARED = "draw", "shared"
_NOT_NOTED = ("", "-", "?", "na", "n/a", "#n/a")


def plan_playtests(config: Config, path: str | Path, games: int) -> Question:
    tables: dict[int, tuple[Config, Counter[str], list[int]]] = {}
    for row in read_table(read_text(path), str(path), ["winner"], ["players", "length"], limit=MAX_PLAYTESTS):
        if not row.cells.get("players", "absent"):
            raise row.fault("players", "it is empty. Give the number of players in every row, or drop the column.")
        players = row.whole("players", 1, 99) if "players" in row.cells else len(config.setup.sides)
        if players not in tables:
            tables[players] = _for_players(config, players, row), Counter(), []
        own, outcomes, lengths = tables[players]
        outcomes[_outcome(row, own.setup.sides)] += 1
        if row.cells.get("length", "") not in _NOT_NOTED:
            lengths.append(row.whole("length", 0, 10**6))

    rungs = {(n, rung): tables[n][0].played_by(rung) for n in sorted(tables) for rung in LADDER}
    jobs = [Job(own.setup, config.played_by("casual").games_for(own, games)) for own in rungs.values()]

    def solve(runner: Runner) -> Result:
        runs, rows = runner.runs(jobs), []
        for (players, rung), run in zip(rungs, runs, strict=True):
            rows += [{"players": players, "rung": rung} | row for row in _beside(*tables[players][1:], run)]
        return answer({"playtests": rows}, runs)

    return Question("playtests", config, jobs, solve)


def _for_players(config: Config, players: int, row: Row) -> Config:
    own = config if players == len(config.setup.sides) else config.changed({"players": players})
    try:
        return own.checked()
    except InputError as error:
        raise row.fault("players", f"it cannot be {players}. {error}") from None


def _outcome(row: Row, sides: list[str]) -> str:
    """A side, a draw, or a win shared between sides."""
    cell, names = row.cells["winner"], {side.casefold(): side for side in sides}
    if cell not in names and cell in (DRAW, "tie", "none", "nobody", SHARED):
        return SHARED if cell == SHARED else DRAW
    winners = set()
    for word in [cell] if cell in names else re.split(r" ?(?:[+&/]|[,;](?!0+$)| and ) ?", cell):
        if side := names.get(word) or names.get(word.removeprefix("the ")) or names.get(f"{word}s"):
            winners.add(side)
        elif (seat := re.fullmatch(r"(?:seat ?)?([0-9]{1,2})(?:[.,]0+)?", word)) and int(seat[1]) < len(sides):
            winners.add(sides[int(seat[1])])
        else:
            advice = f"Seats are numbered 0 to {len(sides) - 1}." if seat else hint(word, [*names.values(), DRAW])
            raise row.fault("winner", f"{f'{brief(word)} is no side or seat' if word else 'it is empty'}. {advice}")
    return winners.pop() if len(winners) == 1 else SHARED


def _beside(real: Counter[str], lengths: list[int], run: Run) -> list[Json]:
    sides, endings, played = run._about["sides"], list(run._about["endings"]), Counter[str]()
    for (end, mask), count in run._tally.outcomes.items():
        winners = {sides[seat] for seat in seats_in(mask)}
        if endings[end] != "unfinished":
            played[SHARED if len(winners) > 1 else winners.pop() if winners else DRAW] += count
    outcomes = [name for name in dict.fromkeys([*sides, SHARED, DRAW]) if name in sides or real[name] + played[name]]
    p_value, rows = match_test(real, played), []
    for name in outcomes:
        low, high = rate_interval(real[name], real.total())
        rows.append(
            {"outcome": name, "playtests": real.total(), "seen": real[name], "low": low, "high": high}
            | {"games": played.total(), "rate": played[name] / played.total() if played else None}
            | {"p_value": p_value, "plausible": p_value >= 0.05}
            | {"playtest_length": fmean(lengths) if lengths else None, "length": mean_of(run._tally.lengths)}
        )
    return rows


def match_test(real: Counter[str], played: Counter[str]) -> float:
    """Fisher's exact test of each outcome, which allows for both samples' error, corrected for their number."""
    outcomes = real + played
    tables = [[[own[name], own.total() - own[name]] for own in (real, played)] for name in outcomes]
    least = min(float(fisher_exact(table).pvalue) for table in tables)
    return min(1.0, least * (len(outcomes) if len(outcomes) > 2 else 1))
