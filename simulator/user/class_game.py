"""Reading a designer's class: its rule options, what it declares, and whether it has the methods that it needs."""

import inspect
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, islice
from types import SimpleNamespace
from typing import Any

from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.simulator.lineups import ANY
from steelyard.simulator.origins import class_named
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.plain.rng import RecordedRng
from steelyard.simulator.stream import Stream
from steelyard.simulator.tables.rows import Row, Table
from steelyard.simulator.teams import Teams
from steelyard.simulator.user.contract import (
    OPTIONAL,
    REQUIRED,
    GameFile,
    UserGame,
    declarations,
    misspelt_labels,
    read_options,
)
from steelyard.simulator.user.factions import lineup_option, read_factions
from steelyard.simulator.user.tables import Components, listed_components, numbered, table_option, unlisted

_OR_BY_SEAT = ", or def moves(self, seat): those of one seat"


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassGame(UserGame, PlainGame):
    """A designer's class as a game that can be played. `UserPlainGame` adds the experiments of `checks` to it."""


def read_class(kind: Any, file: GameFile) -> ClassGame:
    try:
        given = inspect.signature(kind, eval_str=True).parameters
    except NameError as error:
        raise InputError(f"In {file.spec}, the type of a rule option cannot be read: {error}.") from None
    # With a default, `factions` is an ordinary rule option.
    has_factions = "factions" in given and given["factions"].default is inspect.Parameter.empty
    if "factions" in given and not has_factions and not isinstance(given["factions"].default, int | float | str):
        raise InputError(f"In {file.spec}, remove the default of the parameter `factions`. Each game is given its own.")
    factions = read_factions(kind, file.spec) if has_factions else {}
    names, takes_rng = [name for name in given if name != "rng"], "rng" in given
    lineup = {"factions": lineup_option(list(factions))} if factions else {}
    tables = {name: given[name].default for name in names if isinstance(given[name].default, Table)}
    swaps = {name: table_option(name, default) for name, default in tables.items()}
    options = read_options([given[name] for name in names], file, **lineup, **swaps)
    options.table_files = {name: (table.origin.path, table.origin.sheet) for name, table in tables.items()}
    file.source.reads.in_rules |= set(options.table_files.values())
    file.source.tables = tuple((options.table_files[name], table.origin.text) for name, table in tables.items())
    # Factions may be the rows of one of the tables, and must then follow its changes.
    rows = [one for one in factions.values() if isinstance(one, Row)]
    home = next((name for name, table in tables.items() if rows and rows[0] in table), None)
    declared = declarations(kind, options, file, str)

    def teams(seats: int) -> Teams:
        return Teams(tuple(declared["sides"](SimpleNamespace(players=seats))), declared["together"])

    def lineup_from(first: int, rules: Json) -> list[str]:
        return list(islice(cycle(factions), first, first + len(declared["sides"](SimpleNamespace(**rules)))))

    def new(rules: Json, dice: Stream) -> Any:
        arguments = {name: rules[name] for name in names}
        if factions:  # A run always names its line-up. Any will do for a first look at the game.
            seated = lineup_from(0, rules) if rules["factions"] == ANY else rules["factions"].split("/")
            arguments["factions"] = [rules[home][str(factions[name])] if home else factions[name] for name in seated]
        return kind(rng=dice, **arguments) if takes_rng else kind(**arguments)

    with file.blaming(lambda: " while setting up"):
        state = new(dict(options()), RecordedRng(0))
        _require(state, f"The class {kind.__name__}" + f" in {file.spec}" * (not class_named(file.spec)))
        adapter = Adapter(kind, new, state, declared["endings"], teams, file.blaming)
        listed = listed_components(getattr(kind, "components", {}), file.spec)

    @lru_cache(maxsize=256)
    def components(rules: Any) -> Components:
        if hasattr(kind, "components"):
            return listed
        return [(name, row.__id__) for name in tables if name != home for row in getattr(rules, name)]

    @lru_cache(maxsize=256)
    def component_numbers(rules: Any) -> dict[Any, int]:
        return numbered(components(rules), {name: getattr(rules, name) for name in tables})

    def warnings(rules: Any) -> list[str]:
        found = [warning for name in tables for warning in getattr(rules, name).origin.warnings]
        for name, default in tables.items() if listed else ():
            found += unlisted(name, getattr(rules, name), default, component_numbers(rules))
        named = [*names, *declared["sides"](rules), *declared["endings"], *factions]
        return found + misspelt_labels(declared["labels"], named)

    @lru_cache(maxsize=256)
    def counters(rules: Any) -> list[str]:
        if not adapter.has_counters:
            return []
        cases = [dict(rules)]
        if factions and rules.factions == ANY:  # A faction may have counters of its own.
            cases = [dict(rules, factions="/".join(lineup_from(n, dict(rules)))) for n in range(len(factions))]
        with file.blaming(lambda: " while setting up"):
            return list({name: None for case in cases for name in adapter.counter_names(new(case, RecordedRng(0)))})

    return ClassGame(
        **declared,
        adapter=adapter,
        factions=list(factions),
        counters=counters,
        components=components,
        component_numbers=component_numbers,
        files=lambda rules: {f"{name}.csv": text for name, text in rules.table_texts().items()},
        warnings=warnings,
        progress="a seat's score" if adapter.has_scores else None,
    )


def _require(state: Any, name: str) -> None:
    kind, told = type(state), REQUIRED | OPTIONAL
    needed = [*REQUIRED, *["ending"] * hasattr(kind, "endings")]
    if missing := [told[method] for method in needed if not hasattr(state, method)]:
        raise InputError("\n  ".join([f"{name} still needs:", *missing]))
    for method in (method for method in told if inspect.isfunction(getattr(kind, method, None))):
        if method in getattr(state, "__dict__", ()):
            raise InputError(f"{name} sets self.{method}, which hides its method of that name. Rename one.")
        signature, wanted = inspect.signature(getattr(state, method)), told[method].split(")")[0].count(",")
        given = list(signature.parameters)
        wanted += method == "moves" and given[:1] == ["seat"]
        try:
            signature.bind(*range(1 if method == "play" and given[1:] != ["rng"] else wanted))
            fits = method != "play" or given[1:] in ([], ["rng"])
        except TypeError:
            fits = False
        if not fits:
            needed_here = told[method] + _OR_BY_SEAT * (method == "moves")
            raise InputError(f"{name} has {method}({', '.join(given)}), and needs:\n  {needed_here}")
