"""Which strategy is strongest, and is there one best way to play?"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations, product
from typing import Unpack

import numpy as np
from scipy.special import stdtr

from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.intervals import Estimate, Moments, holm, mean_interval, rate_interval
from steelyard.analysis.stats.ratings import equilibrium, find_cycles, fit_ratings
from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import CannotSearch, InputError
from steelyard.simulator.game import Json
from steelyard.simulator.payoff import payoff
from steelyard.strategies.family import LADDER
from steelyard.strategies.seating.specs import Spec

MAX_ENTRANTS = 24
_CYCLE_COLUMNS = ("name", "beats", "which_beats")


def tournament(
    game: str, *, entrants: Sequence[Spec] | None = None, games: Count | None = None, **common: Unpack[Common]
) -> Result:
    """Plays every entrant against every other, in both roles of a two-player game, with `games` for each pairing.

    The entrants are `random`, `novice`, `casual` and the game's styles, unless told.
    See `.strategies`, `.matrix`, `.pairs`, `.cycles` and `.equilibrium`.
    """
    if common.get("strategy"):
        raise InputError("A tournament seats its own players. Name them with --entrant.")

    def pose(config: Config) -> Question:
        field = [entrants] if isinstance(entrants, str) else entrants
        try:
            return plan_tournament(config, field or ["random", "novice", "casual", *config.roster.styles], games)
        except CannotSearch as error:
            raise InputError(f"{error.cause} Or name only random and strategies of your own with --entrant.") from None

    return ask(game, pose, **common)


def in_report(scope: ReportScope) -> Parts:
    if two := next((config for config in scope.counts if len(config.setup.sides) == 2), None):
        entrants = ["casual", *two.roster.styles] if two.roster.styles else ["random", "novice", "casual"]
        if len(entrants := [name for name in entrants if name not in LADDER or name in two.rungs]) > 1:
            yield "tournament", plan_tournament(replace(two, assignments=()), entrants, scope.fewer_games)


def plan_tournament(config: Config, entrants: Sequence[Spec], asked: Count | None) -> Question:
    if "players" not in config.given and 2 in config.game.player_counts:
        config = config.changed({"players": 2})
    if len(sides := config.game.sides(config.rules)) != 2:
        raise InputError(f"A tournament needs a game of two players, and this one has {len(sides)}.")
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise InputError(f"A tournament needs 2 to {MAX_ENTRANTS} entrants, and this one has {len(entrants)}.")
    if "casual" not in config.rungs:
        config = config.played_by(entrants[0])  # The manifest names some players, and they must be able to play.
    everyone = range(len(entrants))
    setups = {(a, b): config.played_by(entrants[a], 1, entrants[b]).setup for a, b in product(everyone, repeat=2)}
    names, keys = [setups[n, n].strategies[0].name for n in everyone], [setups[n, n].key for n in everyone]
    for a, b in combinations(everyone, 2):
        if setups[a, a].identity == setups[b, b].identity or names[a] == names[b]:
            raise InputError(f"The entrants {names[a]} and {names[b]} are the same. Enter each only once.")
    games = min(config.played_by(entrant).games(asked, 1000) for entrant in entrants)
    jobs = [Job(setup, games) for setup in setups.values()]

    def solve(runner: Runner) -> Answer:
        league = League(len(entrants), list(config.game.endings))
        for chunks in runner.together([setups[cell] for cell in league.cells], games):
            league.add(chunks)
        runs = dict(zip(setups, runner.runs(jobs), strict=True))
        *ratings, edge = league.ratings()
        pairs, beats = league.pairs()
        ranked = sorted(zip(names, ratings, strict=True), key=lambda entry: -entry[1].value)
        tables = {
            "strategies": [{"name": name} | rating.named("rating") for name, rating in ranked],
            "pairs": [{"name": names[a], "against": names[b]} | row for (a, b), row in pairs.items()],
            "cycles": {key: [names[cycle[n]] for cycle in find_cycles(beats)] for n, key in enumerate(_CYCLE_COLUMNS)},
        }
        by_role, value = _by_role(runs, names, sides)
        return answer(tables | by_role, runs.values(), first_seat_edge=edge.named("rating"), value=value)

    return Question("tournament", config, jobs, solve, {"entrants": keys}, {"games": games}, reads_games=True)


class League:
    """Sums the results between entrants. All pairings (`cells`) play the same deals, so errors are reckoned by deal."""

    def __init__(self, entrants: int, endings: list[str]) -> None:
        self.cells = [(a, b) for a, b in permutations(range(entrants), 2)]
        self._unfinished = endings.index("unfinished") if "unfinished" in endings else -1
        self._moments = Moments(2 * len(self.cells))

    def add(self, chunks: Sequence[Chunk]) -> None:
        """Adds a chunk for each cell: by deal, the first seat's points (half for a draw) and whether the game ended."""
        ended = np.column_stack([chunk.end != self._unfinished for chunk in chunks])
        points = np.column_stack([payoff(np.where(chunk.winners, chunk.winners, 0b11), 0, 2) for chunk in chunks])
        self._moments.add(np.hstack([points * ended, ended]))

    def ratings(self) -> list[Estimate]:
        deals, (points, ended) = self._moments.count, self._moments.mean.reshape(2, -1)
        residuals = np.hstack([np.eye(len(points)), -np.diag(points / np.maximum(ended, 1e-12))])
        covariance = deals * residuals @ self._moments.covariance @ residuals.T
        return fit_ratings(self.cells, deals * points, deals * ended, covariance)

    def pairs(self) -> tuple[dict[tuple[int, int], Json], set[tuple[int, int]]]:
        """Each pair's score over both roles, and who surely beats whom, with Holm's correction."""
        deals, size, rows, p_values = self._moments.count, len(self.cells), {}, []
        mean, covariance = self._moments.mean, self._moments.covariance
        for a, b in (cell for cell in self.cells if cell[0] < cell[1]):
            there, back = self.cells.index((a, b)), self.cells.index((b, a))
            least = np.zeros(2 * size)  # Unfinished games as lost, and then as won.
            least[[there, back, size + back]] = 0.5, -0.5, 0.5
            most = least.copy()
            most[[size + there, size + back]] -= 0.5
            # The added 3 / deals keeps a clean sweep from looking certain.
            variances = [float(weights @ covariance @ weights) + 3 / deals for weights in (least, most)]
            low = mean_interval(float(least @ mean), variances[0], deals)
            high = mean_interval(float(1 + most @ mean), variances[1], deals)
            ended = mean[[size + there, size + back]].mean()
            score = low.value / ended if ended else None
            rows[a, b] = {"score": score, "low": np.maximum(0, low.low), "high": np.minimum(1, high.high)}
            gap, end = max((low.value - 0.5, 0), (0.5 - high.value, 1))
            error = np.sqrt(variances[end] / deals)
            p_values.append(min(1, 2 * stdtr(deals - 1, -gap / error)) if deals > 1 else 1)
        sure = [pair for pair, known in zip(rows, holm(p_values), strict=True) if known]
        return rows, {(a, b) if rows[a, b]["score"] > 0.5 else (b, a) for a, b in sure}


def _by_role(runs: dict[tuple[int, int], Run], names: list[str], sides: list[str]) -> tuple[Json, Json]:
    """The tables `matrix` (the first seat's score in each pairing) and `equilibrium`; and the equilibrium's value."""
    matrix = []
    scores, floors, ceilings = np.zeros((3, len(names), len(names)))
    for (a, b), run in runs.items():
        points, ended = float(run.tally.wins([0])) + run.draws / 2, run.games - run.unfinished
        scores[a, b] = points / ended if ended else 0.5
        floors[a, b], ceilings[a, b] = rate_interval(points, run.games, run.unfinished, 0.05 / len(runs))
        low, high = rate_interval(points, run.games, run.unfinished)
        score = {"score": scores[a, b] if ended else None, "low": low, "high": high}
        matrix.append({"first": names[a], "second": names[b], "games": run.games} | score)
    value = {"score": equilibrium(scores)[0], "low": equilibrium(floors)[0], "high": equilibrium(ceilings)[0]}
    return {"matrix": matrix, "equilibrium": mixes(scores, names, sides)}, value


def mixes(scores: Array, names: list[str], sides: list[str]) -> list[Json]:
    """Each role's equilibrium weight on each strategy, and its regret: what it loses against the other role's mix."""
    matrices = scores, 1 - scores.T
    solved = [equilibrium(matrix) for matrix in matrices]
    return [
        {"seat": seat, "side": sides[seat], "name": name, "weight": weight, "regret": max(0.0, solved[seat][0] - score)}
        for seat in (0, 1)
        for name, weight, score in zip(names, solved[seat][1], matrices[seat] @ solved[1 - seat][1], strict=True)
    ]
