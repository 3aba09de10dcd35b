"""Scores a player of tic-tac-toe against perfect play. It imports no library, so the peers' environment runs it too."""

from functools import cache

LINES = ({0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6})
ROUNDS = 5


@cache
def outcomes(mine, theirs):
    """By free square, what marking it leads to with perfect play: 1 for a win, 0 for a draw and -1 for a loss."""
    if any(line <= theirs for line in LINES):
        return {}
    return {
        square: 1 if any(line <= mine | {square} for line in LINES) else -best(theirs, mine | {square})
        for square in range(9)
        if square not in mine | theirs
    }


def best(mine, theirs):
    return max(outcomes(mine, theirs).values(), default=0)


def trials():
    """Each position in which a blunder can be made, as moves that reach it, with the squares that are blunders."""
    level = {(frozenset(), frozenset()): ()}
    while level:
        following = {}
        for (mine, theirs), moves in level.items():
            found = outcomes(mine, theirs)
            if bad := {square for square, outcome in found.items() if outcome < best(mine, theirs)}:
                yield moves, bad
            following |= {(theirs, mine | {square}): (*moves, square) for square in found}
        level = following


def blunder_rate(player_at):
    """Of 1,000 moves, how many give away a win or a draw. `player_at(moves)` gives a function that picks a square."""
    made = []
    for moves, bad in trials():
        pick = player_at(moves)
        made += [pick() in bad for _ in range(ROUNDS)]
    return 1000 * sum(made) / len(made)
