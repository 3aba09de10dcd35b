"""The balance report: one page that needs no other file."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from steelyard.analysis.inputs import Rules, given_rules, make_setup
from steelyard.analysis.runner import Runner
from steelyard.analysis.study import EFFORTS, Study, study
from steelyard.reports import charts
from steelyard.reports.words import interval, percent, seat_names
from steelyard.simulator.errors import InputError, hint
from steelyard.simulator.store import claim, writing
from steelyard.strategies.seating import Strategies


@dataclass
class Section:
    name: str
    title: str
    text: str
    chart: Figure
    table: pd.DataFrame


def report(
    game: str,
    *,
    out: str | Path | None = None,
    effort: str = "standard",
    players: int | None = None,
    rules: Rules = None,
    strategy: Strategies = None,
    seed: int = 0,
    workers: int | None = None,
) -> Path:
    """Plays the games behind a report, writes it into `out`, and returns the page's path."""
    if effort not in EFFORTS:
        raise InputError(f"There is no effort {effort!r}. {hint(str(effort), EFFORTS)}")
    given = given_rules(rules, players)
    setup = make_setup(game, given, None, strategy, seed)
    folder = Path(out or f"{setup.game.name}-report")
    with Runner(workers) as runner:
        claim(folder, "report", setup.describe())
        found = study(setup, given, strategy, effort, runner)
    sections, images = list(_sections(found)), {}
    for section in sections:
        for kind in ("png", "svg"):
            with writing(folder / "charts" / f"{section.name}.{kind}") as draft:
                draft.write_bytes(image := charts.render(section.chart, kind))
        images[section.name] = base64.b64encode(image).decode()
    pages = Environment(
        loader=PackageLoader("steelyard.reports", "."), autoescape=True, undefined=StrictUndefined
    )
    page = pages.get_template("page.html").render(
        about=found.about, sections=sections, images=images, version=version("steelyard")
    )
    with writing(folder / "index.html") as draft:
        draft.write_text(page, encoding="utf-8")
    return (folder / "index.html").resolve()


def _sections(found: Study) -> Iterator[Section]:
    about, run = found.about, found.headline
    who = " and ".join(dict.fromkeys(about["strategies"]))
    for name, title, text in [
        ("headline", "Who wins", f"Each seat's win rate, with {who} players."),
        ("levels", f"Win rates by {about['scale']}", "Every seat plays at the level that the row names."),
        ("pairings", "Each strategy against each", "The two sides play at the levels that the row names."),
        (
            "readings",
            "Other readings of the rules",
            "The rulebook leaves these open, so each is an assumption.",
        ),
    ]:
        if name in found.tables:
            table = found.tables[name]
            numbered = table["side"] + ", seat " + table["seat"].astype(str)
            crowded = table[table.duplicated(["label", "players", "side"])]["side"]
            table = table.assign(who=numbered.where(table["side"].isin(crowded), table["side"]))
            table["count"] = table["players"].astype(str) + " players"
            chart = charts.rates(
                table, *(("label", "count") if name == "headline" else ("count", "label")), "who"
            )
            yield Section(name, title, text, chart, _readable(table, ["players", "label", "who", "games"]))
    basis = f"{run.games:,} games of {len(about['sides'])} {who} players."
    lengths = charts.histogram(run.lengths, f"Length in {about['unit']}")
    mean = pd.DataFrame({f"mean length in {about['unit']}": [f"{run.to_dict()['mean_length']:.1f}"]})
    yield Section("lengths", "How long games last", basis, lengths, mean)
    scores = run.scores.set_axis(seat_names(about["sides"]), axis=1)
    means = pd.DataFrame({"who": scores.columns, "mean score": run.seats["mean_score"].round(1)})
    yield Section("scores", "Final scores", basis, charts.histogram(scores, "Final score"), means)
    ends = run.ends.reset_index()
    chart = charts.bars(ends, list(ends["end"].str.replace("_", " ")), "Share of games")
    yield Section("endings", "How games end", basis, chart, _readable(ends, ["end", "games"]))


def _readable(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    shown = table[[column for column in columns if table[column].ne("").any()]].copy()
    shown["games"] = shown["games"].map("{:,}".format)
    shown["rate"] = list(map(percent, table["rate"], table["low"], table["high"]))
    shown["95% interval"] = list(map(interval, table["low"], table["high"]))
    return shown
