"""The range in which `tune --length` wants the mean length of a game."""

import re
from typing import NamedTuple

from steelyard.analysis.fairness import FAIR, INCONCLUSIVE, UNFAIR
from steelyard.analysis.results.run import Run, mean_length
from steelyard.simulator.errors import InputError, brief
from steelyard.simulator.game import Json

INSIDE = 0.95
"""The `miss` up to which a length is safely inside its range."""
_NUMBER = r"\s*([0-9]{1,9}(?:\.[0-9]+)?)\s*"


class Length(NamedTuple):
    shortest: float
    longest: float

    @classmethod
    def read(cls, given: object) -> "Length | None":
        if given is None:
            return None
        found = re.fullmatch(
            rf"{_NUMBER}\.\.{_NUMBER}", "..".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        )
        if not found or float(found[1]) > float(found[2]):
            raise InputError(f"Write the length as a range from low to high, as in 20..30, and not as {brief(given)}.")
        return cls(float(found[1]), float(found[2]))

    def judged(self, run: Run) -> Json:
        """A run's mean length with its interval, its verdict, and its `miss`: from -1 to 1 within the range."""
        mean = mean_length(run)
        inside = self.shortest <= mean.low and mean.high <= self.longest
        verdict = FAIR if inside else UNFAIR if mean.high < self.shortest or self.longest < mean.low else INCONCLUSIVE
        half = max(0.5, (self.longest - self.shortest) / 2)
        miss, error = (mean.value - (self.shortest + self.longest) / 2) / half, (mean.high - mean.low) / 4 / half
        return mean.named("mean") | {"verdict": verdict, "miss": miss, "error": error}


def length_columns(judged: Json | None) -> Json:
    """What a table of candidates shows of `Length.judged`, if a length was asked for."""
    return {"mean_length": judged["mean"], "length_verdict": judged["verdict"]} if judged else {}
