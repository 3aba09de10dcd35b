"""`plot`, which gives the chart of any result."""

from matplotlib.figure import Figure

from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.results.result import Result
from steelyard.analysis.results.run import Run
from steelyard.reports import shares
from steelyard.reports.sections import teller_of
from steelyard.reports.text.labels import Labels
from steelyard.simulator.errors import InputError


def plot(result: Run | Result) -> Figure:
    """The matplotlib figure of any result."""
    if isinstance(result, Run):
        return shares.by_seat(FairnessTarget().shares(result), Labels(result.metadata))
    if not isinstance(result, Result):
        kind = type(result).__name__
        raise InputError(f"plot takes what simulate, sweep or another question returned, not a {kind}.")
    if not (figure := teller_of(result).chart(result)):
        raise InputError("This result holds nothing to draw: none of its games showed what it asks about.")
    return figure
