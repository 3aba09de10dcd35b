"""The kinds of chart, in one look. Each is narrow enough to be read on a phone.

Matplotlib is slow to import and a terminal's answers share these modules, so it is imported only to draw.
"""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure as Figure
else:
    Figure = object  # So that other modules can name the type without the import.

# Okabe and Ito's colours, which colour-blind readers can tell apart. Each also has its own marker.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "os^DvP*X"
INK, BAND = "#1C2430", "#CFE6D2"
WIDTH, _TITLE = 4.7, 28
"""A chart's width in inches, and the letters in a line of a panel's title."""
CHANGE, OF_GAMES = "Games won in 100, more or fewer", "Share of games"
_FALLBACK_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Microsoft YaHei", "Arial Unicode MS", "Noto Sans")


@cache
def _style() -> Any:
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"],
        "font.size": 10,
        "text.color": INK,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "steelyard",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#888888",
        "axes.axisbelow": True,
        "axes.titlesize": 9.5,
        "axes.titleweight": "bold",
        "axes.titlelocation": "left",
        "grid.color": "#E8E8E8",
        "legend.frameon": False,
        "legend.handletextpad": 0.4,
        "legend.columnspacing": 1.0,
    }


@contextmanager
def _styled() -> Iterator[None]:
    from matplotlib import rc_context

    with rc_context(_style()), warnings.catch_warnings():
        # In a page the browser picks the font, so a glyph that ours lack is missing only from the PNG.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def canvas(height: float) -> Iterator["Figure"]:
    from matplotlib.figure import Figure

    with _styled():
        figure = Figure((WIDTH, height), layout="constrained")
        vars(figure)["_repr_png_"] = partial(render, figure, "png")  # A notebook then shows it without pyplot.
        yield figure


def lay_out(figure: "Figure") -> None:
    """Fixes a figure's layout. That is much of the work of rendering it, which would do it again each time."""
    if engine := figure.get_layout_engine():
        with _styled():
            engine.execute(figure)
        figure.set_layout_engine(None)


def render(figure: "Figure", kind: str) -> bytes:
    image = io.BytesIO()
    with _styled():
        figure.savefig(image, format=kind, dpi=160, metadata={"Date": None} if kind == "svg" else None)
    return image.getvalue()


def wrap(label: object, width: int = 22) -> str:
    spaced = str(label).replace(",", ", ").replace(",  ", ", ")
    return textwrap.fill(spaced, width, max_lines=4, placeholder="…")


def percent_tick(value: float, _: object) -> str:
    return f"{100 * value:.4g}%"


def points_tick(value: float, _: object) -> str:
    return f"{round(100 * value, 6):+z.4g}" if value else "0"


class Dot(NamedTuple):
    row: str
    value: float | None
    low: float | None
    high: float | None
    text: str = ""
    """Its figure, for the right margin. It is shown only if no row of the chart has several dots."""
    series: str = ""
    panel: str = ""
    band: tuple[float, float] | None = None
    mark: float | None = None
    """A value to compare the dot with, drawn as a tick."""


def dots(
    given: Sequence[Dot], axis: str, *, scale: str = "percent", band: str = "fair range", mark: str = ""
) -> "Figure":
    """A chart of values as dots with intervals. `scale` is percent, points or plain; points get a line at zero."""
    from matplotlib.patches import Patch

    panels: dict[str, dict[str, list[Dot]]] = {}
    for dot in given:
        panels.setdefault(dot.panel, {}).setdefault(dot.row, []).append(dot)
    series = list(dict.fromkeys(dot.series for dot in given))
    crowd = max(len(row) for rows in panels.values() for row in rows.values())
    tall = max(0.26, 0.075 * crowd + 0.1, *(0.17 * wrap(dot.row).count("\n") + 0.24 for dot in given))
    heights = [len(rows) + 0.2 for rows in panels.values()]
    titles = sum(0.4 + 0.16 * wrap(title, _TITLE).count("\n") for title in panels if title)
    with canvas(1.1 + titles + tall * sum(heights) + 0.2 * (len(series) // 3)) as figure:
        grid = figure.subplots(len(panels), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
        limits, key = _limits(given, scale), dict[str, Any]()
        for axes, (title, rows) in zip(grid, panels.items(), strict=True):
            for place, row in enumerate(rows.values()):
                for n, dot in enumerate(row):
                    at, step = place + 0.8 * ((n + 0.5) / len(row) - 0.5), 1 / len(row)
                    if dot.band:
                        centre = place - 0.5 + (n + 0.5) * step
                        axes.barh(centre, np.ptp(dot.band), step, dot.band[0], color=BAND, linewidth=0, zorder=0.7)
                    if dot.mark is not None:
                        [key[mark]] = axes.plot(dot.mark, at, "|", color=INK, markersize=11, markeredgewidth=1.6)
                    key[dot.series] = _draw(axes, dot, at, series.index(dot.series), labelled=crowd == 1)
            axes.set(title=wrap(title, _TITLE), xlim=limits, ylim=(len(rows) - 0.4, -0.6))
            axes.set_yticks(range(len(rows)), list(map(wrap, rows)))
            axes.tick_params(axis="y", length=0)
            axes.grid(axis="x")
            if figure.get_figheight() > 6:  # The foot of the chart is then out of sight.
                axes.tick_params(labelbottom=True)
            if scale == "points":
                axes.axvline(0, color=INK, linewidth=0.8)
        _label_axis(figure, axes, axis, scale, limits)
        rows_named = all(dot.series in dot.row for dot in given)
        in_legend = series if not rows_named and len(series) > 1 else []
        entries = {name: key[name] for name in [*in_legend, mark] if name and name in key}
        entries |= {band: Patch(color=BAND)} if any(dot.band for dot in given) else {}
        if entries:
            labels, columns = [wrap(name, 34) for name in entries], 3 if max(map(len, entries)) <= 16 else 2
            figure.legend(entries.values(), labels, loc="outside upper center", ncols=columns)
    return figure


def _limits(given: Sequence[Dot], scale: str) -> tuple[float, float]:
    """The ends of the axis. One of percents never goes beyond 0% or 100%."""
    values = [v for dot in given for v in (dot.value, dot.low, dot.high, dot.mark, *(dot.band or ())) if v is not None]
    values += [0] * (scale != "percent" or not values)
    span = max(max(values) - min(values), 0.02)
    low, high = min(values) - 0.06 * span, max(values) + 0.06 * span
    return (0 if low < 0.15 * span else low, min(1, high)) if scale == "percent" else (low, high)


def _label_axis(figure: "Figure", axes: "Axes", label: str, scale: str, limits: tuple[float, float]) -> None:
    from matplotlib.ticker import MaxNLocator

    ticks = MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(*limits)
    axes.set_xticks([tick for tick in ticks if limits[0] - 1e-9 <= tick <= limits[1] + 1e-9])
    axes.set_xlim(limits)
    if scale != "plain":
        axes.xaxis.set_major_formatter(percent_tick if scale == "percent" else points_tick)
    figure.supxlabel(wrap(label, 56), fontsize=10)


def _draw(axes: "Axes", dot: Dot, at: float, look: int, labelled: bool) -> Any:
    colour = COLOURS[look % len(COLOURS)]
    if dot.low is not None and dot.high is not None:
        axes.hlines(at, dot.low, dot.high, color=colour, linewidth=2)
    value, marker = np.nan if dot.value is None else dot.value, MARKERS[look % len(MARKERS)]
    [drawn] = axes.plot(
        value, at, marker, color=colour, markersize=6 if labelled else 5, clip_on=False, in_layout=False
    )
    if labelled and dot.text:  # In the margin, where it can cover no band or line.
        place = axes.get_yaxis_transform()
        axes.annotate(dot.text, (1, at), (8, 0), xycoords=place, textcoords="offset points", va="center")
    return drawn


def grid(
    values: Any, texts: Sequence[Sequence[str]], rows: Sequence[str], columns: Sequence[str], titles: tuple[str, str]
) -> "Figure":
    """A chart of `texts` in a grid, shaded by `values`: orange at -1, white at 0 and blue at 1."""
    from matplotlib.colors import LinearSegmentedColormap

    shades = LinearSegmentedColormap.from_list("", ["#F0A46B", "#FFFFFF", "#79B8E0"])
    with canvas(1.3 + 0.52 * len(rows)) as figure:
        axes = figure.subplots()
        axes.pcolormesh(np.array(values, float), cmap=shades, vmin=-1, vmax=1, edgecolors="#D0D0D0", linewidth=0.5)
        for (row, column), text in np.ndenumerate(np.array(texts, object)):
            axes.text(column + 0.5, row + 0.5, str(text), ha="center", va="center", fontsize=min(9, 40 / len(columns)))
        labels = [wrap(name.replace("_", "_ "), max(8, 40 // len(columns))).replace("_ ", "_") for name in columns]
        axes.set_xticks(np.arange(len(columns)) + 0.5, labels, fontsize=min(9, 40 / len(columns)))
        axes.set_yticks(np.arange(len(rows)) + 0.5, [wrap(name, 16) for name in rows], fontsize=9)
        axes.set(ylabel=wrap(titles[0], 6 + 5 * len(rows)), xlabel=wrap(titles[1], 40))
        axes.invert_yaxis()
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
    return figure


def histogram(values: Any, games: dict[str, Any], axis: str) -> "Figure":
    """A histogram of a whole number, from each series' count of `games` at each of the `values`."""
    width = max(1, int(np.ceil((max(values) - min(values) + 1) / 60)))
    edges = np.arange(min(values), max(values) + width + 1, width) - 0.5
    with canvas(2.7 + 0.25 * (len(games) > 1)) as figure:
        axes = figure.subplots()
        for n, (name, counts) in enumerate(games.items()):
            shares = np.histogram(values, edges, weights=np.array(counts) / sum(counts))[0]
            look: Any = {"color": COLOURS[n % len(COLOURS)], "linestyle": ("-", "--", ":", "-.")[n % 4]}
            axes.stairs(shares, edges, fill=len(games) == 1, label=wrap(name), linewidth=1.6, **look)
        axes.set(xlabel=wrap(axis, 50), ylabel="Share of games")
        axes.yaxis.set_major_formatter(percent_tick)
        axes.set_ylim(0, min(1, axes.get_ylim()[1]))
        axes.locator_params(axis="x", nbins=6, integer=True)
        if len(games) > 1:
            figure.legend(axes.patches, map(wrap, games), loc="outside upper center", ncols=3)
    return figure
