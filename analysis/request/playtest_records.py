"""Reading playtests from a file of records, such as `play` keeps. Each is played through the rules."""

import json
import os
import re
from contextlib import closing
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

from steelyard.analysis.request import playtest_terms as terms
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_terms import DRAW, LOSS, MAX_PLAYTESTS, Playtest, Seatings
from steelyard.simulator.errors import GameCrash, InputError, brief, counted
from steelyard.simulator.game import Game, IllegalMove
from steelyard.simulator.lineups import ANY
from steelyard.simulator.reading.text import read_lines
from steelyard.simulator.storage.records import LONGEST_LINE, GameRecord, parse_record

PLAYED_BY, PERSON = "played_by", "person"
"""The key of a record that lists who held each seat, and its word for one that no strategy held."""
_MOST_NAMED = 6


class _LeftOut(Exception):
    """A record is no playtest of these rules. The message completes "Left out 2 games ..."."""


def holds_records(path: str | Path) -> bool:
    """Whether one of the first lines begins as JSON does. If the first does not, the reader names that line."""
    with closing(line for line in read_lines(path, LONGEST_LINE) if line.strip()) as lines:
        return any(re.match(r'[\s\[{]*"\w+"\s*:', line) for line in islice(lines, 5))


def read_played(config: Config, path: str | Path) -> tuple[list[Playtest], list[str]]:
    """The finished games of this game under these rules, and warnings of the others and of who played."""
    lines = [(number, line) for number, line in enumerate(read_lines(path, LONGEST_LINE), 1) if line.strip()]
    if len(lines) > MAX_PLAYTESTS:
        raise InputError(f"{path} has {len(lines):,} records, and the limit is {MAX_PLAYTESTS:,}.")
    seatings, playtests, left_out, tables = Seatings(config), [], dict[str, list[int]](), list[Any]()
    for number, line in lines:
        try:
            playtests.append(_playtest(seatings, parse_record(line)))
            tables.append(json.loads(line.strip()).get(PLAYED_BY))
        except _LeftOut as cause:
            left_out.setdefault(str(cause), []).append(number)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    warnings = [
        f"{path}: left out {counted(len(numbers), 'game')} {cause} ({_lines(numbers)})."
        for cause, numbers in left_out.items()
    ]
    if not playtests:
        raise InputError("\n".join([f"{path} holds no finished game of these rules.", *warnings]))
    return playtests, warnings + _on_players(path, tables)


def _lines(numbers: list[int]) -> str:
    more = f" and {len(numbers) - _MOST_NAMED:,} more" * (len(numbers) > _MOST_NAMED)
    return f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_NAMED]))}{more}"


def _on_players(path: str | Path, tables: list[Any]) -> list[str]:
    """Warnings about the games that were not between people, given each game's `played_by`."""
    known = [[str(one) for one in table] for table in tables if isinstance(table, list) and table]
    bots = [sorted({*table} - {PERSON}) for table in known if {*table} != {PERSON}]
    total, warnings = counted(len(tables), "game"), []
    if bots:
        names = ", ".join(dict.fromkeys(name for table in bots for name in table))
        warnings.append(
            f"{path}: bots ({names}) held seats in {len(bots):,} of the {total}. Those show how people fare against "
            "these bots, and not how a game between people goes, so the level of skill that fits may mislead."
        )
    if unknown := len(tables) - len(known):
        warnings.append(f"{path}: who played is not noted in {unknown:,} of the {total}. They count as people's games.")
    return warnings


def _playtest(seatings: Seatings, record: GameRecord) -> Playtest:
    game = seatings.asked.game
    if not _is_of(game, record.game):
        raise _LeftOut(f"of {brief(record.game)}, which is another game")
    try:
        match = game.begin(game.make_rules(record.rules), record.start)
        config = seatings.of(len(game.sides(match.rules)))
    except InputError as error:
        raise _LeftOut(f"that cannot be set up: {str(error).splitlines()[0].rstrip('.')}") from None
    theirs, ours = match.rules.model_dump(mode="json"), config.rules.model_dump(mode="json")
    free = {"factions"} if game.factions and ours["factions"] == ANY else set()
    if other := {name: value for name, value in theirs.items() if value != ours[name] and name not in free}:
        raise _LeftOut(f"under other rules, where {game.tell_changes(other)}")
    for number in range(1, len(record.moves) + 1):
        try:
            record.play(match, number)
        except GameCrash:
            raise
        except (IllegalMove, InputError):
            raise _LeftOut("with a move that the rules refuse, which `steelyard replay` names") from None
    result = match.result()
    if any(record.disagreements(result | {"final": match.final()}, match)):
        raise _LeftOut("with another result than the rules give, which `steelyard replay` names")
    if result["end"] in (None, "unfinished"):
        raise _LeftOut("without an end")
    winners = [config.setup.sides[seat] for seat in result["winners"]]
    nobody = LOSS if config.setup.teams.is_cooperative else DRAW
    return Playtest(config, terms.outcome_of(winners) if winners else nobody, result["length"])


def _is_of(game: Game, named: str) -> bool:
    """Whether a record names this game. The file that it names is never run, since that is not the one asked about."""
    if not game.spec or named == game.spec:
        return named == game.spec or named.strip().lower() == game.name
    theirs, ours = os.path.expanduser(named), os.path.expanduser(game.spec)
    if os.path.isfile(theirs) and os.path.isfile(ours):
        return os.path.samefile(theirs, ours)
    # It was played from another folder, or on another machine. A Windows path is split at either kind of slash.
    return PureWindowsPath(theirs).name == PureWindowsPath(ours).name
