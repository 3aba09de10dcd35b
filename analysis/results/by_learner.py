"""How much wider a run's intervals must be, because its players were trained apart and do not play alike."""

from collections.abc import Callable

from steelyard.analysis.stats.deals import learner_effect
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.tally import Tally

Count = Callable[[str, int], float]
"""What a game adds to a count, given its ending and its winners."""


def training_effect(
    metadata: Metadata, tally: Tally, hits: Count, among: Count = lambda *_: 1, tests: int = 1
) -> float:
    """The design effect of the rate of `hits` `among` some games. It is 1 unless several learners played."""
    endings = list(metadata.endings)
    sums = [
        [
            sum(games * count(endings[end], mask) for (end, mask), games in sorted(own.items()))
            for count in (hits, among)
        ]
        for own in tally.by_learner
    ]
    return learner_effect(sums, 0.05 / tests)
