"""The command, or the Python call, that reproduces a result."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from steelyard.analysis.fairness import BAND
from steelyard.analysis.results.result import Result, records
from steelyard.simulator.game import Json
from steelyard.simulator.games import NAMES, find_game
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import as_typed, setting
from steelyard.strategies.family import LADDER
from steelyard.strategies.learning.family import NAME
from steelyard.strategies.seating.ladder import had_former_rungs, training_in
from steelyard.strategies.seating.seats import roster_of
from steelyard.strategies.seating.specs import parse_spec, write_spec


def _rules(metadata: Metadata) -> Json:
    """The changed rule options, for a command. A table's text is replaced by the path of its kept copy."""
    folder, changed = "" if metadata.kind == "run" else "rules/", metadata.changed or {}
    return {name: f"{folder}{name}.csv" if "\n" in str(value) else value for name, value in changed.items()}


def typed(name: str, spec: str | None) -> str:
    """A player's name for a command. A rung is given the training in `spec`, which a report may have chosen for it."""
    rung, given = parse_spec(name) if training_in(spec) else ("", {})
    return write_spec(rung, training_in(spec) | given) if rung.lower() in (*LADDER[1:], NAME) else name


def _former_rungs(metadata: Metadata) -> Mapping[str, str]:
    """The players that rungs stood for in a result, if those are not today's, as in work that a release kept."""
    if metadata.game_spec not in NAMES:
        return {}
    roster = roster_of(find_game(metadata.game_spec))
    return roster.former_rungs if had_former_rungs(roster, metadata) else {}


def as_named_today(name: str, metadata: Metadata) -> str:
    return _former_rungs(metadata).get(name.lower(), name)


def _with_remark(line: str, metadata: Metadata) -> str:
    """Adds a comment on former rungs. A question may seat rungs that its command does not name, and gets today's."""
    told = " and ".join(f"{rung} meant {former}" for rung, former in _former_rungs(metadata).items())
    return f"{line}\n# In this result, {told}. They now mean other players." if told else line


def _strategies(metadata: Metadata) -> dict[int | str, str]:
    """The strategies other than `casual`, for a command: by side where possible, so as to suit any player count."""
    names = [as_named_today(name, metadata) for name in map(typed, metadata.strategies, metadata.specs)]
    sides = metadata.sides
    chosen: dict[int | str, str] = dict(zip(sides, names, strict=True))
    if len(set(names)) == 1:
        chosen = {"all": names[0]}
    elif [chosen[side] for side in sides] != names:
        chosen = dict(enumerate(names))
    return {who: name for who, name in chosen.items() if name != "casual"}


def played_by(ranges: Result, name: str, presets: Json | None = None) -> Metadata:
    """The metadata of a `ranges` result, with one strategy in every seat. A rung is the player that it was there."""
    metadata, seats = ranges.metadata, len(ranges.metadata.sides)
    player = ranges.figures.get("rungs", {}).get(name) or {"name": name, "spec": metadata.specs[0]}
    if "rungs" not in ranges.figures and name in (presets or {}):  # A release kept it, whose rungs were other players.
        player["name"] = (presets or {})[name]["spec"]
    return replace(metadata, strategies=[player["name"]] * seats, specs=[player["spec"]] * seats)


def flags(name: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (name, value)]


def varying(values: Mapping[str, Iterable[object] | None]) -> list[str]:
    lists = {name: ",".join(dict.fromkeys(map(as_typed, tried or ()))) for name, tried in values.items()}
    return flags("--vary", (f"{name}={typed}" if typed else name for name, typed in lists.items()))


def command(verb: str, metadata: Metadata, *more: str, without: Sequence[str] = ()) -> str:
    words = ["steelyard", verb, metadata.game_spec]
    for name, value in _rules(metadata).items():
        words += ["--rule", setting(name, value)] * (name not in without)
    for who, name in _strategies(metadata).items():
        words += ["--strategy", name if who == "all" else f"{who}={name}"] * ("strategy" not in without)
    words += ["--games", str(metadata.given["games"])] if "games" in metadata.given else []
    asked = metadata.asked or {}
    words += ["--band", str(asked["band"])] if asked.get("band", BAND) != BAND else []
    words += ["--length", "{:g}..{:g}".format(*asked["length"])] if asked.get("length") else []
    for who, rate in asked.get("target", {}).items():
        words += ["--target", setting(who, ",".join(map(str, rate)) if isinstance(rate, list) else rate)]
    return _with_remark(shlex.join([*words, *["--seed", str(metadata.seed)] * bool(metadata.seed), *more]), metadata)


def sweep_again(sweep: Result) -> str:
    cells = records(sweep.tables["cells"])
    vary = varying({name: [row[name] for row in cells] for name in sweep.varied})
    return command("sweep", sweep.metadata, *vary, without=sweep.varied)


def with_games(line: str, games: int) -> str:
    """A command or a call from this module, for another number of games."""
    changed, found = re.subn(r"(?<= --games )[0-9]+|(?<=, games=)[0-9]+", str(games), line, count=1)
    return (
        changed if found else line.replace("\n", f" --games {games}\n") if "\n" in line else f"{line} --games {games}"
    )


def call(function: str, metadata: Metadata) -> str:
    """The Python call that reproduces a result, for the questions that have no command."""
    games = metadata.given.get("games")
    given = {"games": games, "rules": _rules(metadata), "strategy": _strategies(metadata), "seed": metadata.seed}
    given |= {name: value for name, value in (metadata.asked or {}).items() if value != BAND}
    arguments = [repr(metadata.game_spec), *(f"{name}={value!r}" for name, value in given.items() if value)]
    return _with_remark(f"steelyard.{function}({', '.join(arguments)})", metadata)
