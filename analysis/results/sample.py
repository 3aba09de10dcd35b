"""What is kept of a run's first games, so that drawing them needs none of the game's code."""

from pathlib import Path

import numpy as np

from steelyard.analysis.results.run import Run
from steelyard.simulator.chunk import Chunk, MoveLog
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import read_json
from steelyard.simulator.storage.store import SAMPLE_FILE
from steelyard.simulator.teams import Teams

MOST_MOVES = 1500
"""How many moves of an example are kept."""
_MOST_MOVES_SURVEYED = 100_000


def look_into(setup: Setup, run: Run) -> Json:
    """Collects what pages show of a run's first games: `examples`, frame by frame, and `places`, a map of events."""
    if not run.sample:
        return {"examples": [], "places": {}, "surveyed": 0}
    sample, endings = run.sample, list(setup.game.endings)
    examples = [
        {"label": label, "index": log.index, "result": sample.result(log.index, endings)}
        | {"moves": list(log.moves[:MOST_MOVES]), "frames": setup.frames(log.index, log.moves[:MOST_MOVES])}
        | {"move_count": len(log.moves)}
        | ({"rules": {"factions": setup.lineups.named(log.index)}} if setup.lineups else {})
        for label, log in _examples(sample, run, setup.teams).items()
        # A game that loops over a set may go otherwise here than in the worker that played it.
        if setup.game.is_reproducible(setup.rules) or setup.leads_to(log, sample.result(log.index, endings))
    ]
    places, surveyed, moves = dict[str, dict[str, int]](), 0, 0
    for log in sample.move_logs:
        if setup.game.places and moves < _MOST_MOVES_SURVEYED:
            surveyed, moves = surveyed + 1, moves + len(log.moves)
            for event, place in setup.game.places(setup.deal(log.index), log.moves):
                counts = places.setdefault(event, {})
                counts[place] = counts.get(place, 0) + 1
    return {"examples": examples, "places": places, "surveyed": surveyed}


def read_sample(folder: Path) -> Json:
    """Reads what `simulate` kept of its longest run: what `look_into` gave, and its `games`, `alpha` and engine."""
    blank = {"examples": [], "places": {}, "surveyed": 0, "games": 0, "alpha": 0.05, "engine": None, "interpreted": 0}
    try:
        return blank | dict(read_json(folder / SAMPLE_FILE))
    except (InputError, TypeError, ValueError):
        return blank  # The run was interrupted, or the file is damaged. Running it again writes it.


def _examples(sample: Chunk, run: Run, teams: Teams) -> dict[str, MoveLog]:
    move_logs = [log for log in sample.move_logs if len(log.moves) <= MOST_MOVES] or sample.move_logs
    by_length = sorted(move_logs, key=lambda log: sample.length[log.index])
    usual = max(sorted({int(sample.end[log.index]) for log in sample.move_logs}), key=run.tally.ended)
    typical = [log for log in sample.move_logs if sample.end[log.index] == usual]
    lengths, games = zip(*sorted(run.tally.lengths.items()), strict=True)
    median = lengths[np.searchsorted(np.cumsum(games), sum(games) / 2)]
    picks = {
        "A typical game": min(typical, key=lambda log: abs(int(sample.length[log.index]) - median)),
        "A short game": by_length[len(move_logs) // 50],
        "A long game": by_length[-1 - len(move_logs) // 50],
    }

    def closeness(log: MoveLog) -> tuple[float, float]:
        second, best = np.sort(teams.scores(log.progress[-1]))[-2:]
        return (best - second) / (abs(best) or 1) if best else 1, -best

    others = [log for log in move_logs if all(log is not pick for pick in picks.values())]
    if others and not teams.is_cooperative:
        picks["A close game"] = min(others, key=closeness)
    return picks
