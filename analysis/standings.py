"""How a result's learned players stand against the designer's own bots."""

from contextlib import suppress
from dataclasses import replace

from steelyard.analysis.request.config import Config
from steelyard.analysis.running.runner import Runner
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Json
from steelyard.strategies.seating.seats import bots_of
from steelyard.strategies.seating.specs import parse_spec

_MOST_GAMES, _SECONDS, _MOST_BOTS = 1024, 10, 8
_PATIENCE, _PATIENCE_IN_PYTHON = 15, 2
"""The seconds after which a slow match is not made longer. Machine code may spend some of them on compiling."""


def against_bots(config: Config, runner: Runner) -> tuple[list[Json], list[str]]:
    """A row for each learned player that has played, and each bot in the game's file; and warnings on the players.

    `expert` also plays any bot that seems to be ahead of a rung, unless Python would take many minutes for that.
    """
    names = dict.fromkeys(one.name for one in config.setup.strategies)
    rows, warnings, config = list[Json](), list(runner.notes), replace(config, seed=0)
    players = [config.changed({"strategy": name}) for name in names if name in runner.taught]
    patience = _PATIENCE if runner.is_native else _PATIENCE_IN_PYTHON

    def row(ours: Config, bot: str) -> Json:
        theirs = config.played_by(bot)
        found = runner.duel(ours.setup, theirs.setup, ours.affordable(_SECONDS, _MOST_GAMES), patience)._asdict()
        del found["seems_ahead"]
        return {"player": ours.setup.strategies[0].name, "bot": bot} | found

    for bot in bots_of(config.game)[:_MOST_BOTS] if players else ():
        with suppress(InputError):  # It cannot play these rules, or every seat, or without parameters.
            rows += (own := [row(player, bot) for player in players])
            trailing = {_rung(one) for one in own if one["rate"] < one["level"]}
            if runner.is_native and trailing & {"novice", "casual"} and "expert" not in map(_rung, own):
                rows.append(row(config.played_by("expert"), bot))
            if any((_rung(one), one["bot"], one["standing"]) == ("expert", bot, "behind") for one in rows):
                warnings.append(
                    f"Your bot {bot} beats expert, so these players miss something about the game. "
                    f"See whether the figures hold with --strategy {bot}."
                )
    return rows, warnings


def _rung(row: Json) -> str:
    return parse_spec(row["player"])[0].lower()
