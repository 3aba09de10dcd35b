"""The `games` command: what games there are, and what can be set in each."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, overload

from steelyard.analysis.results.run import frame
from steelyard.analysis.results.shown import Shown
from steelyard.analysis.running.engines import REHEARSAL, tell_cost, usual
from steelyard.simulator.errors import CompilerFault, InputError, NeedsPython
from steelyard.simulator.game import Game, Json
from steelyard.simulator.games import NAMES, GameName, find_game
from steelyard.simulator.halt import interruptibly
from steelyard.simulator.reading.text import read_text
from steelyard.simulator.setups import Setup
from steelyard.simulator.storage.files import portable, write_text
from steelyard.strategies.seating.ladder import Ladder
from steelyard.strategies.seating.seats import make_player, roster_of, strategies_beside

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(repr=False)
class GameManual(Shown):
    """A game's sides, rule options, endings and strategies."""

    facts: Json

    def __repr__(self) -> str:
        return f"{self.facts['title']}\n{self.rules}"

    @property
    def sides(self) -> list[str]:
        return list(self.facts["sides"])

    @property
    def rules(self) -> "DataFrame":
        return frame(self.facts["rules"], "name")

    @property
    def endings(self) -> "DataFrame":
        return frame(self.facts["endings"], "name")

    @property
    def strategies(self) -> "DataFrame":
        return frame(self.facts["strategies"], "name")

    @property
    def parameters(self) -> "DataFrame":
        """The parameters of each family of strategies."""
        return frame(self.facts["parameters"], "name")

    def to_dict(self) -> Json:
        return self.facts


def listing() -> list[Json]:
    rows: list[Json] = []
    for game in map(find_game, NAMES):
        players = list(game.player_counts or [len(game.sides(game.options()))])
        rows.append({"name": game.name, "title": game.title, "players": players})
    return rows


def _export(game: Game, folder: Path) -> None:
    if not (files := {portable(name): text for name, text in game.files(game.options()).items()}):
        raise InputError(f"{game.name} has no tables to export.")
    for name, text in files.items():
        if (folder / name).exists() and read_text(folder / name) != text:
            raise InputError(f"{folder / name} already holds something else. Choose another folder to export to.")
    for name, text in files.items():
        write_text(folder / name, text)


def _rehearse(game: Game, spec: str) -> tuple[str, str | None]:
    """The engine that would play a strategy's games under the default rules, and a line on what stays in Python."""
    rules = game.options()
    # Training would take too long here, and a search copies and samples the game as a learned player does.
    players = (make_player(game, rules, spec, ladder=Ladder(searches=True)),) * len(game.sides(rules))
    setup = Setup(game=game, rules=rules, strategies=players, engine="auto")
    try:
        causes = interruptibly(partial(game.rehearse, setup, REHEARSAL / 3, 0))
    except (CompilerFault, InputError) as error:
        return "python", str(error)
    except NeedsPython as need:
        causes = [str(need)]
    share = sum(map(bool, causes)) / len(causes)
    return "python" if share == 1 else "native", tell_cost(usual(causes), share) if share else None


def _engine_facts(game: Game) -> Json:
    if not game.has_engines:
        return {"engine": game.usual_engine, "engine_notes": []}
    engine, of_rules = _rehearse(game, "random")
    notes = [of_rules or "It compiles to machine code."]
    for spec in ["casual", *strategies_beside(game)] if engine == "native" else ():
        with suppress(InputError):  # It cannot play this game on either engine.
            theirs, line = _rehearse(game, spec)
            # The games that the rules themselves leave to Python are told of only once.
            notes += [f"With {spec}: {line}"] if line and (theirs == "python" or not of_rules) else []
    return {"engine": engine, "engine_notes": notes}


@overload
def games() -> "DataFrame": ...
@overload
def games(game: GameName, *, export: str | Path | None = None) -> GameManual: ...
def games(game: GameName | None = None, *, export: str | Path | None = None) -> "DataFrame | GameManual":
    """Lists the built-in games, or describes one. `export` writes its tables into a folder, to edit."""
    if game is None:
        return frame(listing(), "name")
    found = find_game(game)
    if export:
        _export(found, Path(export))
    roster = roster_of(found)
    presets = [
        {"name": name, "spec": preset.spec, "meaning": preset.meaning} for name, preset in roster.presets.items()
    ]
    families = [{"name": family.name, "spec": family.name, "meaning": family.meaning} for family in roster.families]
    facts = {
        "name": found.name,
        "title": found.title,
        "sides": list(dict.fromkeys(found.sides(found.options()))),
        "together": found.together,
        "factions": list(found.factions),
        "rules": found.options.manual(),
        "endings": [{"name": name, "meaning": meaning} for name, meaning in found.endings.items()],
        "strategies": presets + families,
        "parameters": [{"family": f.name, **row} for f in roster.families for row in f.parameters.manual()],
    }
    return GameManual(facts | _engine_facts(found))
