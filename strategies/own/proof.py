"""Proving moves won or lost in a plain Python game without chance or secrets."""

from typing import Any

from steelyard.simulator.own.dice import Dice
from steelyard.simulator.own.plain import Turn


class _GiveUp(Exception):
    pass


def safest_moves(turn: Turn, nodes: int) -> list[int]:
    """The moves with the best outcome that can be forced, as far ahead as `nodes` positions can see."""
    game, dice, picks = turn.game, Dice(), list(range(len(turn.moves)))
    left, cut_short = nodes, False

    def after(fresh: Any, pick: int, depth: int, floor: int, ceiling: int) -> int:
        """1 if the seat can force a win after that move, -1 if the others can force its loss, and else 0."""
        nonlocal left, cut_short
        turn.halt.check()
        state, left = fresh(), left - 1
        game.move(state, game.moves_of(state)[pick], dice)
        if left < 0 or dice.counter:
            raise _GiveUp
        if (winners := game.winners_of(state, turn.seats)) is not None:
            return (1 if len(winners) == 1 else 0) if turn.seat in winners else -bool(winners)
        if depth == 1:
            cut_short = True
            return 0
        own, fresh = game.seat_of(state, turn.seats) == turn.seat, game.copier(state, dice)
        for reply in range(len(game.moves_of(state))):
            value = after(fresh, reply, depth - 1, floor, ceiling)
            floor, ceiling = (max(floor, value), ceiling) if own else (floor, min(ceiling, value))
            if floor >= ceiling:
                break
        return floor if own else ceiling

    if not game.can_be_solved:
        return picks
    for depth in range(2, 200, 2):
        cut_short = False
        try:
            values = [after(game.copier(turn.state, dice), pick, depth, -1, 1) for pick in picks]
        except _GiveUp:
            break
        if max(values) < 0:
            break  # All lose, so keep those that hold out longest.
        picks = [pick for pick, value in zip(picks, values, strict=True) if value == max(values)]
        if max(values) or len(picks) == 1 or not cut_short:
            break
    return picks
