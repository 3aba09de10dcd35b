"""Which strategy is strongest, and is there one best way to play?"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, cycle, permutations, product
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.special import stdtr

from steelyard.analysis.question import Common, Parts, Question, ReportScope, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count
from steelyard.analysis.results.by_learner import training_effect
from steelyard.analysis.results.result import Answer, Result, answer
from steelyard.analysis.results.run import Run
from steelyard.analysis.running.runner import Job, Runner
from steelyard.analysis.stats.deals import Wins, across_learners, learner_p_value
from steelyard.analysis.stats.intervals import Estimate, Moments, holm, mean_interval
from steelyard.analysis.stats.ratings import equilibrium, find_cycles, fit_ratings
from steelyard.simulator.chunk import Array, Chunk
from steelyard.simulator.errors import CannotSearch, InputError
from steelyard.simulator.game import Json
from steelyard.simulator.games import GameName
from steelyard.simulator.teams import Teams
from steelyard.strategies.family import LADDER
from steelyard.strategies.seating.specs import Spec

MAX_ENTRANTS = 24
_CYCLE_COLUMNS = ("name", "beats", "which_beats")


def tournament(
    game: GameName, *, entrants: Sequence[Spec] | None = None, games: Count | None = None, **common: Unpack[Common]
) -> Result:
    """Plays every entrant against every other, in every role, with `games` for each pairing and role.

    A side that wins together is one role. Among more than two, one entrant takes each in turn, and the other the rest.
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
    config = next((config for config in scope.counts if len(config.setup.teams) == 2), scope.config)
    # Styles meet the player that they vary. Against a stronger one, they would lose for lack of skill alone.
    all_round = "casual" if config.ladder.former else config.roster.former_rungs.get("casual", "casual")
    entrants = [all_round, *config.roster.styles] if config.roster.styles else ["random", "novice", "casual"]
    entrants, roles = [name for name in entrants if name not in LADDER or name in config.rungs], len(config.setup.teams)
    # More roles take more runs, so a report leaves them out unless the game cannot be played by two.
    if len(entrants) > 1 and (roles == 2 or (roles > 2 and 2 not in config.game.player_counts)):
        games = scope.fewer_games if roles == 2 else -(-scope.fewer_games // roles)
        yield "tournament", plan_tournament(replace(config, assignments=(), ladder=config.own_ladder), entrants, games)


def plan_tournament(config: Config, entrants: Sequence[Spec], asked: Count | None) -> Question:
    is_free = "players" not in config.given and not config.game.together and not config.given.get("factions")
    if is_free and 2 in config.game.player_counts:
        config = config.changed({"players": 2})
    if (teams := config.game.teams(config.rules)).is_cooperative:
        raise InputError(
            f"{config.game.title} has only one side, so strategies cannot play each other. "
            "To see how often each wins, use `steelyard sweep` with --vary strategy=random,novice,casual."
        )
    if not 2 <= len(entrants) <= MAX_ENTRANTS:
        raise InputError(f"A tournament needs 2 to {MAX_ENTRANTS} entrants, and this one has {len(entrants)}.")
    if "casual" not in config.rungs:
        config = config.played_by(entrants[0])  # The manifest names some players, and they must be able to play.
    everyone = range(len(entrants))
    # Between two teams, one entrant's second role is the other's first.
    roles = teams.firsts if len(teams) > 2 else [0]
    cases = product(everyone, everyone, roles)
    setups = {(a, b, seat): config.played_by(entrants[b], seat, entrants[a]).setup for a, b, seat in cases}
    alone = [setups[n, n, 0] for n in everyone]
    names, keys = [setup.strategies[0].name for setup in alone], [setup.key for setup in alone]
    for a, b in combinations(everyone, 2):
        if alone[a].identity == alone[b].identity or names[a] == names[b]:
            raise InputError(f"The entrants {names[a]} and {names[b]} are the same. Enter each only once.")
    games = min(config.played_by(entrant).games(asked, 1000) for entrant in entrants)
    jobs = [Job(setup, games) for setup in setups.values()]

    def solve(runner: Runner) -> Answer:
        new = partial(League, len(entrants), list(config.game.endings), teams, alone[0].rotations)
        league, by_learner, trained = new(), defaultdict[int, League](new), max(alone, key=lambda one: one.learners)
        for chunks in runner.together([setups[*cell, seat] for cell in league.cells for seat in roles], games):
            league.add(chunks)
            parts = list(map(trained.by_learner, chunks))
            for number in parts[0]:
                by_learner[number].add([part[number] for part in parts])
        runs = dict(zip(setups, runner.runs(jobs), strict=True))
        own = [[rating.value for rating in learner.ratings()] for learner in by_learner.values()]
        *ratings, edge = (across_learners(one, [some[n] for some in own]) for n, one in enumerate(league.ratings()))
        pairs, beats = league.pairs(by_learner.values(), [setup.learners > 1 for setup in alone])
        ranked = sorted(zip(names, ratings, strict=True), key=lambda entry: -entry[1].value)
        tables = {
            "strategies": [{"name": name} | rating.named("rating") for name, rating in ranked],
            "pairs": [{"name": names[a], "against": names[b]} | row for (a, b), row in pairs.items()],
            "cycles": {key: [names[ring[n]] for ring in find_cycles(beats)] for n, key in enumerate(_CYCLE_COLUMNS)},
        }
        by_role, value = _by_role({(a, b): [runs[a, b, seat] for seat in roles] for a, b, _ in runs}, names, teams)
        first_seat_edge = edge.named("rating") if len(teams) == 2 else None
        styles = [name for name in names if name in config.roster.styles]
        return answer(tables | by_role, runs.values(), first_seat_edge=first_seat_edge, value=value, styles=styles)

    return Question("tournament", config, jobs, solve, {"entrants": keys}, {"games": games}, reads_games=True)


class League:
    """Sums the results between entrants. All pairings (`cells`) play the same deals, so errors are reckoned by deal."""

    def __init__(self, entrants: int, endings: list[str], teams: Teams, rotations: int = 1) -> None:
        """`rotations` games in a row share a deal, and at worst are worth one."""
        self.cells = [(a, b) for a, b in permutations(range(entrants), 2)]
        self._unfinished = endings.index("unfinished") if "unfinished" in endings else -1
        self._moments, self._teams, self._rotations = Moments(2 * len(self.cells)), teams, rotations

    def add(self, chunks: Sequence[Chunk]) -> None:
        """Adds a chunk for each cell and role: by deal, the first entrant's points and whether the game ended.

        A draw counts as a win shared by all. The roles of a cell are averaged.
        """
        teams, roles = self._teams, len(chunks) // len(self.cells)
        ended = np.column_stack([chunk.end != self._unfinished for chunk in chunks])
        winners = (np.where(chunk.winners, chunk.winners, teams.first_bits) for chunk in chunks)
        points = np.column_stack(list(map(teams.payoff, winners, cycle(teams.firsts[:roles]))))
        self._moments.add(np.hstack([points * ended, ended]).reshape(len(ended), -1, roles).mean(axis=2))

    def ratings(self) -> list[Estimate]:
        deals, (points, ended) = self._moments.count, self._moments.mean.reshape(2, -1)
        residuals = np.hstack([np.eye(len(points)), -np.diag(points / np.maximum(ended, 1e-12))])
        covariance = self._rotations * deals * residuals @ self._moments.covariance @ residuals.T
        return fit_ratings(self.cells, deals * points, deals * ended, covariance)

    def pairs(
        self, by_learner: Iterable["League"] = (), learns: Sequence[bool] = ()
    ) -> tuple[dict[tuple[int, int], Json], set[tuple[int, int]]]:
        """Each pair's score over both roles, and who surely beats whom, with Holm's correction.

        If either entrant `learns`, that allows for how the scores differ between the leagues of each learner.
        """
        own = [league.pairs()[0] for league in by_learner]
        deals, size, rows, p_values = self._moments.count, len(self.cells), {}, []
        mean, covariance = self._moments.mean, self._moments.covariance
        for a, b in (cell for cell in self.cells if cell[0] < cell[1]):
            there, back = self.cells.index((a, b)), self.cells.index((b, a))
            least = np.zeros(2 * size)  # Unfinished games as lost, and then as won.
            least[[there, back, size + back]] = 0.5, -0.5, 0.5
            most = least.copy()
            most[[size + there, size + back]] -= 0.5
            # The added 3 / deals keeps a clean sweep from looking certain.
            variances = [
                self._rotations * (float(weights @ covariance @ weights) + 3 / deals) for weights in (least, most)
            ]
            low = mean_interval(float(least @ mean), variances[0], deals)
            high = mean_interval(float(1 + most @ mean), variances[1], deals)
            ended = mean[[size + there, size + back]].mean()
            score = low.value / ended if ended else None
            rows[a, b] = {"score": score, "low": np.maximum(0, low.low), "high": np.minimum(1, high.high)}
            gap, end = max((low.value - 0.5, 0), (0.5 - high.value, 1))
            error = np.sqrt(variances[end] / deals)
            p_values.append(min(1, 2 * stdtr(deals - 1, -gap / error)) if deals > 1 else 1)
            if own and score is not None and (learns[a] or learns[b]):
                scores = [pairs[a, b]["score"] for pairs in own]
                rows[a, b] = across_learners(Estimate(*rows[a, b].values()), scores, 0, 1).named("score")
                p_values[-1] = max(p_values[-1], learner_p_value(gap, scores))
        sure = [pair for pair, known in zip(rows, holm(p_values), strict=True) if known]
        return rows, {(a, b) if rows[a, b]["score"] > 0.5 else (b, a) for a, b in sure}


def _by_role(runs: dict[tuple[int, int], list[Run]], names: list[str], teams: Teams) -> tuple[Json, Json | None]:
    """The tables `matrix` (the first entrant's score in each pairing) and `equilibrium`; and the equilibrium's value.

    A pairing has a run for each role of its first entrant. Only two rivals have an equilibrium.
    """
    matrix = []
    scores, floors, ceilings = np.zeros((3, len(names), len(names)))
    for (a, b), by_role in runs.items():
        counts = [
            (float(run.tally.wins([seat], teams)) + run.draws / len(teams), run.games, run.unfinished)
            for seat, run in zip(teams.firsts, by_role, strict=False)
        ]
        effects = [
            training_effect(run.metadata, run.tally, partial(_points, teams, seat))
            for seat, run in zip(teams.firsts, by_role, strict=False)
        ]
        wins = Wins(*np.mean(counts, axis=0)).over(max(by_role[0].metadata.rotations, *effects))
        scores[a, b] = wins.wins / ended if (ended := wins.games - wins.unfinished) else 0.5
        floors[a, b], ceilings[a, b] = wins.interval(0.05 / len(runs))
        score = wins.named("score") | {"score": scores[a, b] if ended else None}
        matrix.append({"first": names[a], "second": names[b], "games": sum(run.games for run in by_role)} | score)
    if len(teams) > 2:
        return {
            "matrix": matrix,
            "equilibrium": pd.DataFrame(columns=["seat", "side", "name", "weight", "regret"]),
        }, None
    value = {"score": equilibrium(scores)[0], "low": equilibrium(floors)[0], "high": equilibrium(ceilings)[0]}
    return {"matrix": matrix, "equilibrium": mixes(scores, names, teams)}, value


def _points(teams: Teams, seat: int, _: str, winners: int) -> float:
    return float(teams.payoff(winners or teams.first_bits, seat))


def mixes(scores: Array, names: list[str], teams: Teams) -> list[Json]:
    """Each role's equilibrium weight on each strategy, and its regret: what it loses against the other role's mix."""
    matrices = scores, 1 - scores.T
    solved = [equilibrium(matrix) for matrix in matrices]
    return [
        {"seat": seat, "side": teams.sides[seat], "name": name, "weight": weight}
        | {"regret": max(0.0, solved[role][0] - score)}
        for role, seat in enumerate(teams.firsts)
        for name, weight, score in zip(names, solved[role][1], matrices[role] @ solved[1 - role][1], strict=True)
    ]
