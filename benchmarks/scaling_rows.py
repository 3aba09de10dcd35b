"""The rows that measure the two ends of scale: how soon a first run answers, and how many cores a scheduler feeds."""

import time
from functools import cache
from unittest.mock import patch

from learning_rows import from_an_empty_cache
from measure import Row

from steelyard.analysis.request.config import Config
from steelyard.analysis.running.cluster import Cluster
from steelyard.analysis.running.runner import Runner

CORES, GAMES_A_SECOND = 500, 200_000
"""The cluster to feed, and the games of `random` Coraxis that each of its cores is taken to play."""


def first_run(game):
    def ours():
        return from_an_empty_cache(["simulate", game])[0]

    return Row(f"first run: {game}, empty cache / one second", "s", ours, lambda: 1, 12, True, 3)


@cache
def task_cost(tasks=200, chunks=2):
    """The processor seconds that the client and its scheduler spend on a task that a worker sums up.

    Both are in this process, so all that they do is counted, merging and idling too. The tasks are shorter than a large
    cluster's, which would take an hour here. A summary is about as large either way.
    """
    setup = Config.read("coraxis", {}, None, "random", 0).setup
    games = chunks * setup.piece_size
    with patch.object(Cluster, "task_seconds", return_value=(games + 1) * setup.pace), Runner(2, "local") as runner:
        runner.run(setup, 8 * games)
        began = time.process_time()
        runner.run(setup, (8 + tasks) * games)
        return (time.process_time() - began) / tasks


def cores_fed():
    """An estimate: the time for which a task of a long run keeps a core busy, over what it costs to hand out."""
    setup = Config.read("coraxis", {}, None, "random", 0).setup
    chunks = int(Cluster.task_seconds(float("inf"), CORES) / (setup.piece_size * setup.pace))
    return chunks * setup.piece_size / GAMES_A_SECOND / task_cost()


ROWS = [
    *map(first_run, ["coraxis", "corvus", "codex"]),
    Row("a cluster's summed task / one ms", "ms", lambda: 1000 * task_cost(), lambda: 1, None, repeats=1),
    Row(f"a cluster's cores fed, estimated / {CORES}", "cores", cores_fed, lambda: CORES, 1, repeats=1),
]
