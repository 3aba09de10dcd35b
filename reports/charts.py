"""The charts, in one look. Each is narrow enough to be read on a phone."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from steelyard.reports.words import percent

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each also has its own marker.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "os^DvP*X"
WIDTH = 5.4
_STYLE: Any = {
    "font.size": 10,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "steelyard",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
}


@contextmanager
def canvas(height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        yield Figure((WIDTH, height), layout="constrained")


def render(figure: Figure, kind: str) -> bytes:
    image = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure.savefig(image, format=kind, dpi=200, metadata={"Date": None} if kind == "svg" else None)
    return image.getvalue()


def rates(table: pd.DataFrame, panel: str, row: str, series: str, axis: str = "Win rate") -> Figure:
    """Dots with intervals: a panel, a row and a colour for each value of those columns."""
    panels, names = list(table.groupby(panel, sort=False)), list(dict.fromkeys(table[series]))
    heights = [part[row].nunique() + 0.6 for _, part in panels]
    with canvas(1.0 + 0.3 * len(panels) + 0.32 * sum(heights)) as figure:
        grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)
        handles = {}
        for axes, (title, part) in zip(grid[:, 0], panels, strict=True):
            rows = list(dict.fromkeys(part[row]))
            for name, own in part.groupby(series, sort=False):
                n = names.index(name)
                places = np.array([rows.index(label) for label in own[row]]) + 0.1 * (
                    n - (len(names) - 1) / 2
                )
                axes.hlines(places, own["low"], own["high"], color=COLOURS[n % 8], linewidth=2)
                [handles[name]] = axes.plot(
                    own["rate"], places, MARKERS[n % 8], color=COLOURS[n % 8], clip_on=False
                )
            axes.set(
                title=title,
                xlim=(0, 1),
                ylim=(len(rows) - 0.4, -0.6),
                yticks=range(len(rows)),
                yticklabels=rows,
            )
            axes.grid(axis="x")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.set_xlabel(f"{axis}, with its 95% interval")
        if len(names) > 1:
            figure.legend(
                handles.values(), map(str, handles), loc="outside upper center", ncols=min(3, len(names))
            )
    return figure


def bars(table: pd.DataFrame, labels: Sequence[str], axis: str) -> Figure:
    with canvas(0.8 + 0.36 * len(table)) as figure:
        axes = figure.subplots()
        errors = [table["rate"] - table["low"], table["high"] - table["rate"]]
        drawn = axes.barh(range(len(table)), table["rate"], xerr=errors, color=COLOURS[0], height=0.6)
        axes.bar_label(drawn, list(map(percent, table["rate"], table["low"], table["high"])), padding=4)
        axes.set(
            xlim=(0, 1.2),
            xticks=np.linspace(0, 1, 5),
            xlabel=axis,
            yticks=range(len(table)),
            yticklabels=labels,
        )
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.invert_yaxis()
    return figure


def histogram(counts: pd.DataFrame, axis: str) -> Figure:
    """The spread of a whole number, the index, with a column of game counts per series."""
    values = counts.index.to_numpy()
    width = max(1, int(np.ceil((values.max() - values.min() + 1) / 80)))
    edges = np.arange(values.min(), values.max() + width + 1, width) - 0.5
    with canvas(2.8) as figure:
        axes = figure.subplots()
        for n, (name, games) in enumerate(counts.items()):
            shares = np.histogram(values, edges, weights=games / games.sum())[0]
            axes.stairs(
                shares, edges, fill=counts.shape[1] == 1, color=COLOURS[n % 8], label=name, linewidth=1.6
            )
        axes.set(xlabel=axis, ylabel="Share of games")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        if counts.shape[1] > 1:
            axes.legend()
    return figure
