"""A section of a page, and the command that reproduces it."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from steelyard.reports.answers import Table
from steelyard.simulator.game import Json


@dataclass
class Section:
    name: str
    title: str
    """The answer, not the question."""
    text: Sequence[str] = ()
    charts: Sequence[tuple[Figure | None, str]] = ()
    """Each with a sentence on how to read it."""
    tables: Sequence[Table] = ()
    data: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The unrounded tables, for CSV files."""
    command: str = ""
    notes: Sequence[str] = ()
    """Warnings about the runs behind it."""
    html: Markup | None = None
    sortable: tuple[str, list[Json]] | None = None
    """A table in full view: a caption, and rows whose cells are a text and a key to sort by."""


def _rules(about: Json) -> Json:
    """A table stands for the copy of it that is kept beside the results."""
    folder = "" if about.get("kind") == "run" else "rules/"
    return {name: f"{folder}{name}.csv" if "\n" in str(value) else value for name, value in about["changed"].items()}


def _strategies(about: Json) -> dict[int | str, str]:
    """By side where it can be, so that a sweep seats them alike at every player count."""
    names, sides = about["strategies"], about["sides"]
    chosen: dict[int | str, str] = dict(zip(sides, names, strict=True))
    if len(set(names)) == 1:
        chosen = {"all": names[0]}
    elif [chosen[side] for side in sides] != names:
        chosen = dict(enumerate(names))
    return {who: name for who, name in chosen.items() if name != "casual"}


def setting(name: object, value: object) -> str:
    return f"{name}={str(value).lower() if isinstance(value, bool) else value}"


def command(verb: str, about: Json, *more: str, without: Sequence[str] = ()) -> str:
    words = ["steelyard", verb, about["game_spec"]]
    for name, value in _rules(about).items():
        words += ["--rule", setting(name, value)] * (name not in without)
    for who, name in _strategies(about).items():
        words += ["--strategy", name if who == "all" else f"{who}={name}"] * ("strategy" not in without)
    words += ["--games", str(about["games"])] if "games" in about else []
    asked = about.get("asked", {})
    words += ["--band", str(asked["band"])] if asked.get("band", 0.1) != 0.1 else []
    words += [word for who, rate in asked.get("target", {}).items() for word in ("--target", f"{who}={rate}")]
    return shlex.join([*words, *["--seed", str(about["seed"])] * bool(about["seed"]), *more])


def call(function: str, about: Json) -> str:
    """For the questions that are Python functions only."""
    given = {"games": about.get("games"), "rules": _rules(about), "strategy": _strategies(about), "seed": about["seed"]}
    given |= {name: value for name, value in about.get("asked", {}).items() if value != 0.1}
    arguments = [repr(about["game_spec"]), *(f"{name}={value!r}" for name, value in given.items() if value)]
    return f"steelyard.{function}({', '.join(arguments)})"
