"""The loop over a chunk's games, which is itself translated. It is to machine code what `PlainGame.fill` is to Python.

play_games(table, 500, False)    plays up to row 500, and writes a row and a course for each
"""

from typing import Any, NamedTuple

from steelyard.simulator.halt import Halt
from steelyard.simulator.native.runtime import heap, results
from steelyard.simulator.native.runtime import layout as at
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.plain.adapter import Adapter
from steelyard.simulator.plain.player import PlainPlayer, Turn

NOW, USED = range(2)
"""The words of `Table.progress`: the row that is being played, and how many words of `courses` are taken."""
INDEX, DEAL, RULES, SEAT_KEYS = range(4)
"""The columns of `Table.starts`. SEAT_KEYS is the first of one for each seat."""
WINNERS, END, LENGTH, COURSE_END, SCORES = range(5)
"""The columns of `Table.rows`. After the scores come the counters, and then a 1 for each component dealt to a seat."""


class Table(NamedTuple):
    adapter: Adapter
    players: tuple[PlainPlayer, ...]
    halt: Halt
    limit: int
    counters: list[str]
    endings: dict[str, int]
    components: dict[Any, int]
    rules: list[tuple[dict[str, Any], tuple[int, ...]]]
    """Each line-up's rules, with what it adds to a game's course."""
    # The addresses of arrays of 64-bit numbers:
    progress: int
    starts: int
    rows: int
    courses: int
    """What each game's trace is a hash of."""
    width: int
    room: int
    """A game begins only if `courses` has no more words than this."""


def play_games(table: Table, stop: int, keeps_log: bool) -> Any:
    """Plays from the row NOW, until `stop` or until `courses` is full. It gives the last game's log, if kept."""
    log = None
    for row in range(results.read(table.progress, NOW), stop):
        if results.read(table.progress, USED) > table.room:
            break
        heap.empty_heap()
        _play(table, row, log := list[Any]() if keeps_log else None)
        results.write(table.progress, NOW, row + 1)
    return log


def _play(table: Table, row: int, log: Any) -> None:
    adapter, players, halt, limit, counters, endings, components, lineups, progress, starts, rows, courses, width, _ = (
        table
    )
    seats, picks = len(players), list[int]()
    start = row * (SEAT_KEYS + seats)
    dice = results.stream_from(at.A_CHANCE_RNG, starts, start + DEAL)
    streams = [results.stream_from(at.A_SHARED_RNG, starts, start + SEAT_KEYS + seat) for seat in range(seats)]
    index, deal, (rules, tail) = (
        results.read(starts, start + INDEX),
        dice.counter,
        lineups[results.read(starts, start + RULES)],
    )

    def choose(state: Any, seat: int, moves: list[Any]) -> Any:
        return players[seat].pick(Turn(adapter, state, seat, seats, moves, streams[seat], halt, index, len(picks)))

    drawn = [None if player.choose else stream for player, stream in zip(players, streams, strict=True)]
    adapter.play_on(state := adapter.new(rules, dice), dice, picks, limit, choose, drawn, log)
    if not picks:
        heap.bail("the game is over before its first move")
    winners, length, used = adapter.winners(state, seats), len(picks), results.read(progress, USED)
    results.write_all(courses, used, picks)
    results.write_all(courses, used + length, (deal if dice.counter != deal else 0, *tail))
    used += length + 1 + len(tail)
    found = [mask_of(winners or ()), endings[adapter.ending(state, winners, seats)], length, used]
    found += adapter.scores(state, seats)
    if counters:
        found += adapter.counters(state, counters)
    results.write_all(rows, row * width, found)
    for seat in range(seats if components else 0):
        for number in adapter.dealt(state, seat, components):
            results.write(rows, row * width + len(found) + seat * (width - len(found)) // seats + number, 1)
    results.write(progress, USED, used)
