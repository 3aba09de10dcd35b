"""Reading a CSV file of playtests with a column `winner`. One with columns by player goes to `playtest_exports`."""

import re
from difflib import get_close_matches
from pathlib import Path

from steelyard.analysis.request import playtest_terms as terms
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.playtest_exports import export_layout, read_export
from steelyard.analysis.request.playtest_records import holds_records, read_played
from steelyard.analysis.request.playtest_terms import DRAW, LOSS, MAX_PLAYTESTS, SHARED, Playtest, Seatings
from steelyard.simulator.errors import InputError, brief, hint
from steelyard.simulator.reading.tables import Layout, Row, read_table
from steelyard.simulator.reading.text import read_text

_NO_SOLE_WINNER = {DRAW: DRAW, "tie": DRAW, "none": DRAW, "nobody": DRAW, SHARED: SHARED}
_WON = (*terms.YES, "victory", "success", "all", "everyone", "players", "us", "we", "team", "w")
_LOST = (*terms.NO, "lose", "defeat", "failure", "none", "nobody", "no one", "game", "the game", "l", DRAW, "tie")


def read_playtests(config: Config, path: str | Path) -> tuple[list[Playtest], list[str]]:
    """The games in a file, and warnings of what was left out or may be misread."""
    if holds_records(path):
        return read_played(config, path)
    unit = config.game.unit
    # A heading that names the game's unit is surer than `length`, which beside it is likely to be minutes.
    lengths = (unit, f"length_{unit}", f"length_in_{unit}", f"number_of_{unit}", f"total_{unit}", f"#_{unit}")
    optional = {"players": terms.PLAYERS_HEADINGS, "length": (*lengths, "length")}
    if config.setup.teams.is_cooperative:
        optional["winner"] = "winner", "result", "outcome", "won", "win"
    by_winner = Layout(["winner"], lambda row: _names_a_winner(config, row), optional)
    rows, warnings = read_table(read_text(path), str(path), by_winner, export_layout(lengths), limit=MAX_PLAYTESTS)
    warnings += _drop_rough_lengths(rows)
    playtests, more = (_read_winners if "winner" in rows[0].cells else read_export)(Seatings(config), rows)
    return playtests, warnings + more


def _drop_rough_lengths(rows: list[Row]) -> list[str]:
    """Drops lengths that cannot be read (`Turns` may say "about 30") and warns; but a bad column `length` raises."""
    try:
        for row in rows:
            terms.length_in(row)
    except InputError as error:
        if rows[0].headings["length"] == "length":
            raise
        for row in rows:
            del row.cells["length"]
        return [f"{error} The lengths were left out."]
    return []


def _read_winners(seatings: Seatings, rows: list[Row]) -> tuple[list[Playtest], list[str]]:
    has_seat_0 = any(_seat_number(word) == 0 for row in rows for word in _winners(row))
    playtests, warnings = [], list[str]()
    for row in rows:
        config, cell, words = _for_players(seatings, row), row.cells["winner"], _winners(row)
        if config.setup.teams.is_cooperative:
            playtests.append(Playtest(config, _won_or_lost(config, row), terms.length_in(row)))
            continue
        outcome = terms.side_named(config, cell) or _NO_SOLE_WINNER.get(cell)
        outcome = outcome or terms.outcome_of([_side(seatings, config, row, word, has_seat_0) for word in words])
        playtests.append(Playtest(config, outcome, terms.length_in(row)))
        numbered = any(_seat_number(word) and not terms.side_named(config, word) for word in words)
        if numbered and not has_seat_0 and not warnings:
            warnings.append(
                f"{row.source}: no winner is seat 0, so the file may count seats from 1. They were read as counted "
                f"from 0, with 1 as the second seat. To settle it, {_sure_words(config)}."
            )
    return playtests, warnings


def _won_or_lost(config: Config, row: Row) -> str:
    """The outcome of a co-operative or solo game. A lone number is refused: 0 could be the first seat, or "no"."""
    cell, sides = row.cells["winner"], config.setup.sides
    all_seats = len(sides) > 1 and {*map(_seat_number, _winners(row))} == {*range(len(sides))}
    if terms.side_named(config, cell) or cell in _WON or all_seats:
        return sides[0]
    if cell in _LOST:
        return LOSS
    raise row.fault("winner", f"{f'{brief(cell)} is unclear' if cell else 'it is empty'}. Write won or lost.")


def _for_players(seatings: Seatings, row: Row) -> Config:
    if "players" not in row.cells:
        return seatings.asked
    if not row.cells["players"]:
        raise row.fault("players", "it is empty. Give the number of players in every row, or drop the column.")
    players = row.whole("players", 1, 99)
    try:
        return seatings.of(players)
    except InputError as error:
        raise row.fault("players", f"it cannot be {players}. {error}") from None


def _side(seatings: Seatings, config: Config, row: Row, word: str, has_seat_0: bool) -> str:
    """The side of one winner, who is given by side, by place in the order of play, or by seat number."""
    sides, place, seat = config.setup.sides, _place(word), _seat_number(word)
    if side := terms.side_named(config, word):
        return side
    if place is not None and place < len(sides):
        if not seatings.start_with_seat_0(len(sides)):
            raise row.fault("winner", f"{brief(word)} is unclear, as seat 0 need not move first. Name the side.")
        return sides[place]
    if seat is not None and seat < len(sides):
        return sides[seat]
    if place is not None:
        advice = f"The game has {len(sides)} players."
    elif seat is None:
        advice = hint(word, [*sides, DRAW])
    else:
        advice = f"Seats are numbered 0 to {len(sides) - 1}."
        if seat == len(sides) and not has_seat_0:
            advice += f" This file has no 0, so it counts them from 1. Take 1 from each, or {_sure_words(config)}."
    raise row.fault("winner", f"{f'{brief(word)} is no side or seat' if word else 'it is empty'}. {advice}")


def _names_a_winner(config: Config, row: Row) -> bool:
    """Whether a row's `winner` cell names winners, even misspelt ones, and so is data and not prose."""
    known = [*map(str.casefold, config.setup.sides), *config.game.side_aliases, *_NO_SOLE_WINNER]
    if config.setup.teams.is_cooperative and row.cells["winner"] in (*_WON, *_LOST):
        return True
    most = max([len(config.setup.sides), *config.game.player_counts])

    def is_winner(word: str) -> bool:
        near = get_close_matches(word.removeprefix("the "), known, cutoff=0.8)
        return bool(near) or _place(word) is not None or _seat_number(word) in range(most + 1)

    return row.cells["winner"] in known or all(map(is_winner, _winners(row)))


def _winners(row: Row) -> list[str]:
    return re.split(r" ?(?:[+&/]|[,;](?!0+$)| and ) ?", row.cells["winner"])


def _seat_number(word: str) -> int | None:
    found = re.fullmatch(r"(?:seat ?)?([0-9]{1,2})(?:[.,]0+)?", word)
    return int(found[1]) if found else None


def _place(word: str) -> int | None:
    return terms.TURN_ORDER.get(re.sub("^the | (player|seat)$", "", word))


def _sure_words(config: Config) -> str:
    sides = ", ".join(dict.fromkeys(config.setup.sides))
    return f"write first, second and so on, or the side ({sides})"
