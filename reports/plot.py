"""`plot`, which gives the chart of any result."""

from functools import partial

from matplotlib.figure import Figure

from steelyard.analysis.fairness import FairnessTarget
from steelyard.analysis.results.result import Result
from steelyard.analysis.results.run import Run
from steelyard.reports import shares
from steelyard.reports.charts import draw
from steelyard.reports.sections import teller_of
from steelyard.reports.text.labels import Labels
from steelyard.simulator.errors import InputError

_PIXELS_AN_INCH = 96


def plot(result: Run | Result) -> Figure:
    """The matplotlib figure of any result."""
    figure = _chart(result)
    # A notebook knows how to show a figure only once pyplot has drawn one, and this is none of pyplot's.
    vars(figure)["_repr_png_"] = partial(_as_png, figure)
    return figure


def _as_png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    draw.lay_out(figure)
    return draw.render(figure, "png"), {"width": round(figure.get_figwidth() * _PIXELS_AN_INCH)}


def _chart(result: Run | Result) -> Figure:
    if isinstance(result, Run):
        return shares.by_seat(FairnessTarget().shares(result), Labels(result.metadata))
    if not isinstance(result, Result):
        kind = type(result).__name__
        raise InputError(f"plot takes what simulate, sweep or another question returned, not a {kind}.")
    if not (figure := teller_of(result).chart(result)):
        raise InputError("This result holds nothing to draw: none of its games showed what it asks about.")
    return figure
