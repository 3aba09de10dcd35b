"""The command, or the Python call, that reproduces a result."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from steelyard.analysis.fairness import BAND
from steelyard.analysis.results.result import Result, records
from steelyard.reports.text import shells
from steelyard.simulator.game import Json
from steelyard.simulator.games import NAMES, find_game
from steelyard.simulator.metadata import Metadata
from steelyard.simulator.options import as_typed, setting
from steelyard.simulator.origins import class_named
from steelyard.simulator.storage.files import portable
from steelyard.strategies.family import LADDER
from steelyard.strategies.learning.family import NAME
from steelyard.strategies.seating.ladder import PLAIN_RUNGS, had_former_rungs, training_in
from steelyard.strategies.seating.seats import roster_of
from steelyard.strategies.seating.specs import by_who, parse_spec, write_spec


def _rules(metadata: Metadata) -> Json:
    """The changed rule options, for a command. A table's text is replaced by the path of its kept copy."""
    folder, changed = "" if metadata.kind == "run" else "rules/", metadata.changed or {}
    return {name: folder + portable(f"{name}.csv") if "\n" in str(value) else value for name, value in changed.items()}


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
    """The command for a result. If no command line can name its game or its players, it is the Python call."""
    words = []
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
    words += [*["--seed", str(metadata.seed)] * bool(metadata.seed), *more]
    line = ["steelyard", verb, metadata.game_spec, *words]
    if class_named(metadata.game_spec) or _functions(metadata) or not shells.can_quote(line):
        return _with_remark(_call(verb, metadata, _arguments(words, metadata)), metadata)
    return _with_remark(shells.join(line), metadata)


class _Name(str):
    """The name of a class or a function, which a call writes without quotes."""

    def __repr__(self) -> str:
        return str(self)


def _functions(metadata: Metadata) -> set[str]:
    """The names of the players that were given as functions in Python."""
    return {name for name, spec in zip(metadata.strategies, metadata.specs, strict=False) if spec is None}


def _player(name: str, metadata: Metadata) -> str:
    is_built_in = name in (*LADDER, *PLAIN_RUNGS, NAME, "mcts", "heuristic")
    is_function = name in _functions(metadata) or (class_named(metadata.game_spec) and not is_built_in)
    return _Name(name) if is_function and name.isidentifier() else name


def _number(text: str) -> object:
    return json.loads(text) if re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?|true|false", text) else text


def _arguments(words: Sequence[str], metadata: Metadata) -> Json:
    """The keyword arguments that some flags stand for."""
    found, rest = dict[str, Any](), iter(words)
    for flag in rest:
        name, text = flag.removeprefix("--").replace("-", "_"), "true" if flag == "--all-games" else next(rest)
        key, _, value = text.rpartition("=") if name == "rule" and text.count(".") > 1 else text.partition("=")
        if name == "strategy":
            who, spec = next(iter(by_who([text]).items()))
            found.setdefault(name, {})[who] = _player(str(spec), metadata)
        elif name in ("rule", "target", "vary", "across", "change"):
            given = _player(value, metadata) if re.fullmatch(r"strategy(\.[^.]+)?", key) else value
            found.setdefault(name + "s" * (name == "rule"), {})[key] = _number(given)
        elif name in ("entrant", "lock"):
            item = _player(text, metadata) if name == "entrant" else text
            found.setdefault(name + "s" * (name == "entrant"), []).append(item)
        else:
            found[name] = _number(text)
    return found


def _call(function: str, metadata: Metadata, given: Json) -> str:
    game = _Name(name) if (name := class_named(metadata.game_spec)) else metadata.game_spec
    return f"steelyard.{function}({', '.join([repr(game), *(f'{key}={value!r}' for key, value in given.items())])})"


def sweep_again(sweep: Result) -> str:
    cells = records(sweep.tables["cells"])
    vary = varying({name: [row[name] for row in cells] for name in sweep.varied})
    return command("sweep", sweep.metadata, *vary, without=sweep.varied)


def with_games(line: str, games: int) -> str:
    """A command or a call from this module, for another number of games."""
    changed, found = re.subn(r"(?<= --games )[0-9]+|(?<=, games=)[0-9]+", str(games), line, count=1)
    first, *rest = line.partition("\n")
    first = f"{first[:-1]}, games={games})" if first.startswith("steelyard.") else f"{first} --games {games}"
    return changed if found else "".join([first, *rest])


def call(function: str, metadata: Metadata) -> str:
    """The Python call that reproduces a result, for the questions that have no command."""
    games = metadata.given.get("games")
    players = {who: _player(name, metadata) for who, name in _strategies(metadata).items()}
    given = {"games": games, "rules": _rules(metadata), "strategy": players, "seed": metadata.seed}
    given |= {name: value for name, value in (metadata.asked or {}).items() if value != BAND}
    return _with_remark(_call(function, metadata, {name: value for name, value in given.items() if value}), metadata)
