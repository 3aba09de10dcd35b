"""Reading logged plays as BoardGameGeek's tools export them, with a set of columns for each player:

    game name,player 1 startposition,player 1 win,player 2 startposition,player 2 win
    Codex Naturalis,2,1,1,

Players are listed in any order, so only the start position tells the seat. Here the second seat won.
"""

import re
from collections.abc import Sequence

from steelyard.analysis.request import playtest_terms as terms
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_terms import Playtest, Seatings
from steelyard.simulator.errors import InputError, brief, counted
from steelyard.simulator.reading.tables import Layout, Row

_PLAYERS = range(1, 33)
_FIELDS = {
    "win": ("win", "won", "winner"),
    "startposition": ("startposition", "start_position"),
    "color": ("color", "colour"),
    **{name: (name,) for name in ("name", "username", "score", "new", "rating")},
}
_YES, _NO = ("1", *terms.YES), ("0", *terms.NO)
_ROWS_LISTED = 10

_Player = dict[str, str]
"""One player's cells, by field."""


class _LeftOut(Exception):
    """A play that cannot be used, with the reason. Any log has some, so they do not spoil the rest."""


def export_layout(lengths: Sequence[str]) -> Layout:
    """The columns of an export. `lengths` are headings for a length in the game's unit, as its `length` is minutes."""
    by_player = {
        f"player_{n}_{name}": [f"{who}{n}_{word}" for who in ("player_", "player", "p") for word in words]
        for n in _PLAYERS
        for name, words in _FIELDS.items()
    }
    of_play = {"game_name": ("game_name", "game"), "game_id": ("game_id",), "players": terms.PLAYERS_HEADINGS}
    return Layout(["player_1_win"], _marks_a_winner, by_player | of_play | {"length": lengths})


def read_export(seatings: Seatings, rows: list[Row]) -> tuple[list[Playtest], list[str]]:
    source = rows[0].source
    if "game_name" not in rows[0].cells and len({row.cells.get("game_id") for row in rows}) > 1:
        raise InputError(f"{source} has several game IDs and no column game name. Keep only the rows of this game.")
    playtests, left_out = [], dict[str, list[int]]()
    for row in rows:
        try:
            playtests.append(_playtest(seatings, row))
        except _LeftOut as reason:
            left_out.setdefault(str(reason), []).append(row.number)
    told = [f"{counted(len(plays), 'play')} left out ({_rows(plays)}): {reason}" for reason, plays in left_out.items()]
    if not playtests:
        raise InputError(f"{source} has no play that can be used. {' '.join(told)}")
    return playtests, [f"{source}: {sentence}" for sentence in told]


def _playtest(seatings: Seatings, row: Row) -> Playtest:
    game = seatings.asked.game
    if _letters(row.cells.get("game_name", game.name)) not in (_letters(game.name), _letters(game.title)):
        raise _LeftOut(f"the game name is not {brief(game.title)}. Write that name if it is the same game.")
    players = _players(row)
    if (stated := _plain(row.cells.get("players", ""))).isdigit() and stated != str(len(players)):
        raise _LeftOut("the number of players is not the number listed. List every player.")
    try:
        config = seatings.of(len(players))
    except InputError:
        raise _LeftOut(f"{game.name} cannot be played by {counted(len(players), 'player')} here.") from None
    if config.setup.teams.is_cooperative:  # A lost play marks nobody, and leaving it out would make the game look easy.
        is_won = any(player["win"] in _YES for player in players)
        return Playtest(config, config.setup.sides[0] if is_won else terms.LOSS, terms.length_in(row))
    sides = _sides_by_colour(config, players) or _sides_by_position(seatings, players)
    if not (winners := [side for side, player in zip(sides, players, strict=True) if player["win"] in _YES]):
        raise _LeftOut("no player is marked as a winner. To count draws, use a file with a column winner.")
    return Playtest(config, terms.outcome_of(winners), terms.length_in(row))


def _players(row: Row) -> list[_Player]:
    """The cells of each player who took part in a play. The columns of the others are empty, or filled with 0."""
    players = []
    for n in _PLAYERS:
        cells = {name: _plain(row.cells.get(f"player_{n}_{name}", "")) for name in _FIELDS}
        if cells["win"] not in ("", *_YES, *_NO):
            raise row.fault(f"player_{n}_win", f"{brief(cells['win'])} is not known. Write 1 for a winner, else 0.")
        if any(cell not in ("", *_NO) for cell in cells.values()) or cells["name"]:
            if f"player_{n}_win" not in row.cells:
                raise InputError(f"{row.source} lists a player {n}, but has no column player {n} win. Add it.")
            players.append(cells)
        elif any(cells.values()) and not {f"player_{n}_name", f"player_{n}_username"} & row.cells.keys():
            advice = "Give a start position from 1, or clear them."
            raise _LeftOut(f"a player has only zeros, and may not have played. {advice}")
    return players


def _sides_by_colour(config: Config, players: list[_Player]) -> list[str]:
    """Each player's side, read from the column `color`. The list is empty unless that names all the sides."""
    sides = [terms.side_named(config, player["color"]) or "" for player in players]
    return sides if sorted(sides) == sorted(config.setup.sides) else []


def _sides_by_position(seatings: Seatings, players: list[_Player]) -> list[str]:
    """Each player's side, read from the start positions. One missing position follows from the others.

    The winner's position alone is not enough: a log that notes only who began would then keep just the plays that
    the first seat won.
    """
    seats = terms.TURN_ORDER | {str(seat + 1): seat for seat in range(len(players))}
    given = [player["startposition"] for player in players]
    free = set(range(len(players))) - {seats.get(position) for position in given}
    if len(free) > 1 or len(free) != given.count(""):
        raise _LeftOut("the seats cannot be known. Give each player a different startposition, counted from 1.")
    if not seatings.start_with_seat_0(len(players)):
        raise _LeftOut("the seats cannot be known, as seat 0 need not move first. Give each player's side as color.")
    sides = seatings.of(len(players)).setup.sides
    return [sides[seats[position] if position else min(free)] for position in given]


def _marks_a_winner(row: Row) -> bool:
    wins = {_plain(cell) for name, cell in row.cells.items() if name.endswith("_win")}
    return bool(wins & {*_YES}) and wins <= {"", *_YES, *_NO}


def _plain(cell: str) -> str:
    """A cell's text, tidied: `1.0` becomes `1`, and a mark for "not noted", such as `n/a`, becomes empty."""
    return "" if cell in terms.NOT_NOTED else re.sub(r"(?<=[0-9])[.,]0+$", "", cell)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _rows(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:_ROWS_LISTED])) + " and more" * (len(numbers) > _ROWS_LISTED)
    return f"row{'s' * (len(numbers) > 1)} {listed}"
