"""Compiled. Each seat in turn hides a number, and then each calls one aloud."""

ENDINGS = ("called",)
PUBLIC = {"calls": ("i4", 2)}
PRIVATE = {"hid": "i4"}


def set_up(rules, state, rng):
    pass


def count_moves(rules, public, private):
    return 3


def nth_move(rules, public, private, n):
    return (701 if public.length < 2 else 801) + n


def play(rules, state, move, rng):
    public = state.public
    if public.length < 2:
        state.private[public.seat].hid = move
    else:
        public.calls[public.seat] = move
    if public.length == 3:
        public.end, public.winners = 1, 1 + (state.private[0].hid + 100 == move)
    public.seat = 1 - public.seat


def imagine(rules, state, rng):
    state.private[1 - state.public.seat].hid = 701 + rng.randrange(3)
