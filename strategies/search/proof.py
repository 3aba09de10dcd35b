"""Trying moves on copies of a plain Python game, and proving them won or lost."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.simulator.stream import Stream

T = TypeVar("T")
_TRIES = 40
"""How often a move that rests on dice, hidden cards or others' picks must end the game alike, to count as sure."""


class _GiveUp(Exception):
    pass


def best_of(turn: Turn, values: dict[int, float]) -> int:
    """The key with the highest value. Ties are broken at random."""
    return best_among(turn, list(values), list(values.values()))


def best_among(turn: Turn, things: list[T], values: list[float]) -> T:
    least = max(values) - 1e-9
    return turn.rng.choice([thing for thing, value in zip(things, values, strict=False) if value >= least])


def sampler(turn: Turn, rng: Stream) -> Callable[[], Any]:
    """A function that makes copies of the game which agree with what the seat can see."""
    adapter, fresh = turn.adapter, turn.adapter.copier(turn.state, rng)
    return (lambda: adapter.resample_hidden(fresh(), turn.seat, rng)) if adapter.has_sample else fresh


def same_move(turn: Turn, state: Any, pick: int, at_once: bool) -> Any:
    """One of the turn's moves, as a copy of the game has it. A copy may list them in another order."""
    return among(turn, turn.adapter.moves(state, turn.seat, at_once), pick)


def among(turn: Turn, moves: list[Any], pick: int) -> Any:
    """The same, given the copy's moves."""
    text = str(turn.moves[pick])
    found = moves[pick] if pick < len(moves) and str(moves[pick]) == text else None
    return next((move for move in moves if str(move) == text), turn.moves[pick]) if found is None else found


def try_move(turn: Turn, state: Any, pick: int, rng: Stream) -> None:
    """Plays one of the turn's moves on a copy of the game. Any seats that choose at the same time pick at random."""
    movers, at_once = turn.adapter.movers(state, turn.seats)
    if not at_once:
        turn.adapter.play(state, same_move(turn, state, pick, at_once), rng)
        return

    def pick_of(seat: int) -> Any:
        if seat == turn.seat:
            return same_move(turn, state, pick, at_once)
        moves = turn.adapter.moves(state, seat, True)
        return rng.choice(moves) if len(moves) > 1 else moves[0]

    turn.adapter.play_picks(state, {seat: pick_of(seat) for seat in movers}, rng)


def _outcome(turn: Turn, winners: list[int] | None) -> int:
    """The value of a result to the seat to move: 1 for a win of its team alone, -1 for a loss, and else 0."""
    if not winners:
        return -int(winners is not None and turn.teams.is_cooperative)
    return int(winners == turn.teams.of[turn.seat]) if turn.seat in winners else -1


def best_at_once(turn: Turn, picks: list[int]) -> tuple[list[int], bool]:
    """The moves that surely win on the spot, and True. Failing that, those that do not surely lose on the spot."""
    dice = SharedRng(~turn.rng.counter % 2**64)
    sample, values = sampler(turn, dice), {}
    for pick in picks:
        outcomes, rolled = set[int](), False
        for _ in range(_TRIES):
            turn.halt.check()
            start, state = dice.counter, sample()
            sampled = dice.counter
            try_move(turn, state, pick, dice)
            outcomes.add(_outcome(turn, turn.adapter.winners(state, turn.seats)))
            rolled |= dice.counter != sampled
            if outcomes not in ({1}, {-1}) or dice.counter == start:
                break
        # A win without dice is surer than one that the dice never spoiled, and so is a loss.
        values[pick] = outcomes.pop() * (1 if rolled else 2) if len(outcomes) == 1 else 0
    best = max(values.values())
    return [pick for pick in picks if values[pick] == best], best > 0


def safest_moves(turn: Turn, picks: list[int], nodes: int) -> list[int]:
    """The moves of `picks` with the best outcome that can be forced without dice, searching `nodes` positions.

    Partners help, and all others hinder. Nothing is proved past a roll, or past picks that are made at the same time.
    """
    adapter, dice, team = turn.adapter, SharedRng(), turn.teams.of[turn.seat]
    left, cut_short = nodes, False

    def after(fresh: Any, pick: int, depth: int, floor: int, ceiling: int) -> int:
        """1 if the team can force a win after that move, -1 if the others can force its loss, and else 0."""
        nonlocal left, cut_short
        turn.halt.check()
        state, left, before = fresh(), left - 1, dice.counter
        if left < 0:
            raise _GiveUp
        if fresh is root:
            try_move(turn, state, pick, dice)
        else:
            [seat], at_once = adapter.movers(state, turn.seats)
            move = adapter.moves(state, seat, at_once)[pick]
            adapter.play_picks(state, {seat: move}, dice) if at_once else adapter.play(state, move, dice)
        if dice.counter != before:
            return 0
        if (winners := adapter.winners(state, turn.seats)) is not None:
            return _outcome(turn, winners)
        if depth == 1:
            cut_short = True
            return 0
        [seat, *others], at_once = adapter.movers(state, turn.seats)
        if others:
            return 0
        is_to_move, fresh = seat in team, adapter.copier(state, dice)
        for reply in range(len(adapter.moves(state, seat, at_once))):
            value = after(fresh, reply, depth - 1, floor, ceiling)
            floor, ceiling = (max(floor, value), ceiling) if is_to_move else (floor, min(ceiling, value))
            if floor >= ceiling:
                break
        return floor if is_to_move else ceiling

    if not (adapter.has_no_secrets and nodes):
        return picks
    root = adapter.copier(turn.state, dice)
    with suppress(_GiveUp):
        for depth in range(2, 200, 2):
            cut_short = False
            values = [after(root, pick, depth, -1, 1) for pick in picks]
            if max(values) < 0:
                break  # All lose, so keep those that hold out longest.
            picks = [pick for pick, value in zip(picks, values, strict=True) if value == max(values)]
            if max(values) and len(picks) > 1:  # Some may win a move sooner than the others.
                left = nodes
                return [pick for pick in picks if after(root, pick, depth - 1, 0, 1) > 0] or picks
            if len(picks) == 1 or not cut_short:
                break
    return picks
