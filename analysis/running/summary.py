"""`Summary`: what a worker sends back for a run of chunks, when nothing needs their rows."""

from collections import Counter
from dataclasses import dataclass, field

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.metadata import Digests
from steelyard.simulator.tally import Tally


@dataclass
class Summary:
    tally: Tally
    files: list[dict[str, Digests]] = field(default_factory=list)
    """Each distinct `Chunk.files`. They are kept apart, so that a file that changed on the way is noticed."""
    causes: Counter[str] = field(default_factory=Counter)
    """How many games machine code left for Python, by cause."""

    def __len__(self) -> int:
        return self.tally.games

    def add(self, chunk: Chunk) -> None:
        self.tally.add(chunk)
        self.causes.update(chunk.interpreted.values())
        if chunk.files not in self.files:
            self.files.append(chunk.files)
