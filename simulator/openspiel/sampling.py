"""Dealing again what a seat cannot see, in two ways; and a test that a way gives no secret away.

OpenSpiel's own samplers cannot be taken on trust. Those of Euchre and Oh Hell keep which cards are out of play.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any

from steelyard.simulator.openspiel.library import Loaded

CHANCE, SIMULTANEOUS, TERMINAL = -1, -2, -4
"""What OpenSpiel gives as the current player, when that is no seat."""
Sampler = Callable[[Loaded, Any, int, Random], Any]
"""Gives a state that a seat cannot tell from the given one, or None if it finds none."""
Step = tuple[int, list[int]]
"""Who acts, and the action: or one for each seat, if they act at once."""
_TRIES, _TRIES_IN_TEST, _CHANGES, _SAMPLES = 2000, 40, 60, 1000


def draw(outcomes: list[tuple[int, float]], rng: Random) -> int:
    """One of a chance node's outcomes. Even odds draw a whole number, which a record can be typed in with."""
    if len(outcomes) == 1:
        return outcomes[0][0]
    actions, odds = zip(*outcomes, strict=True)
    return int(rng.choice(actions) if min(odds) == max(odds) else rng.choices(actions, odds)[0])


def _take(state: Any, step: Step) -> bool:
    """Plays a step if it is legal, and says whether it was."""
    player, actions = step
    if state.is_terminal() or state.current_player() != player:
        return False
    if player != SIMULTANEOUS:
        return actions[0] in state.legal_actions() and state.apply_action(actions[0]) is None
    legal = (state.legal_actions(seat) or [action] for seat, action in enumerate(actions))
    return all(map(list.__contains__, legal, actions)) and state.apply_actions(actions) is None


def _course(loaded: Loaded, state: Any, seat: int) -> list[tuple[Step, str]]:
    """Each step that led to a state, with the seat's view after it."""
    again, history, course = loaded.start(None), state.history(), []
    while history:
        count = loaded.seats if (player := again.current_player()) == SIMULTANEOUS else 1
        step, history = (player, history[:count]), history[count:]
        if not _take(again, step):
            raise ValueError("The game's history does not lead to it.")
        course.append((step, loaded.view(again, seat)))
    return course


def by_openspiel(loaded: Loaded, state: Any, seat: int, rng: Random) -> Any:
    return state.resample_from_infostate(seat, rng.random)


def by_replay(loaded: Loaded, state: Any, seat: int, rng: Random, tries: int = _TRIES) -> Any:
    """Plays the same moves with new chance that looks the same to the seat. It suits games whose moves are all open."""
    course = _course(loaded, state, seat)
    for _ in range(tries):
        again = loaded.start(None)
        for step, view in course:
            if step[0] == CHANCE == again.current_player():
                fitting = [one for one in again.chance_outcomes() if loaded.view(again.child(one[0]), seat) == view]
                if not fitting:
                    break
                step = CHANCE, [draw(fitting, rng)]
            if not _take(again, step) or loaded.view(again, seat) != view:
                break
        else:
            if _choices(again, seat) == _choices(state, seat):
                return again
    return None


SAMPLERS: dict[str, Sampler] = {"openspiel": by_openspiel, "replay": by_replay}


def _choices(state: Any, seat: int) -> tuple[int, list[int]]:
    return state.current_player(), state.legal_actions(seat)


def _twins(loaded: Loaded, state: Any, seat: int, rng: Random) -> Iterator[Any]:
    """Real games that part from this one at a draw or at a move of another seat, and yet looked the same all along."""
    course, again, changes = _course(loaded, state, seat), loaded.start(None), []
    for number, ((player, actions), _) in enumerate(course):
        for place, who in enumerate(range(loaded.seats) if player == SIMULTANEOUS else [player]):
            legal = again.legal_actions() if who == CHANCE else again.legal_actions(who) * (who != seat)
            others = [one for one in legal if one != actions[place]]
            for other in rng.sample(others, min(3, len(others))):
                changes.append((number, (player, [*actions[:place], other, *actions[place + 1 :]])))
        _take(again, (player, actions))
    for changed, new in rng.sample(changes, min(_CHANGES, len(changes))):
        twin = loaded.start(None)
        for number, (step, view) in enumerate(course):
            steps = [new if number == changed else step]
            if number > changed and (player := twin.current_player()) not in (seat, SIMULTANEOUS, TERMINAL):
                steps += [(player, [action]) for action in twin.legal_actions()]  # Even who acts may be a secret.
            after = ((one, child) for one in steps for child in [twin.clone()])
            fitting = (child for one, child in after if _take(child, one) and loaded.view(child, seat) == view)
            if (twin := next(fitting, None)) is None:
                break
        if twin is not None and _choices(twin, seat) == _choices(state, seat):
            yield twin


def is_honest(name: str, loaded: Loaded, state: Any, seat: int, rng: Random) -> bool:
    """Whether a sampler, at one decision, keeps all that the seat knows and depends on nothing else. It may raise."""
    sampler, first = SAMPLERS[name], rng.getrandbits(32)

    def samples(source: Any, count: int) -> set[str]:
        drawn = (sampler(loaded, source, seat, Random(first + number)) for number in range(count))
        return {f"{one.history()} {one}" for one in drawn}

    is_ours = sampler is by_replay
    sample = by_replay(loaded, state, seat, rng, _TRIES_IN_TEST) if is_ours else sampler(loaded, state, seat, rng)
    if sample is None or loaded.view(sample, seat) != loaded.view(state, seat):
        return False
    usual, many = samples(state, 1), None
    for twin in (sample, *_twins(loaded, state, seat, rng)):
        # An honest sampler may still order the unseen cards by where they are. Then it gives the same deals in the end.
        if samples(twin, 1) != usual and (
            is_ours or samples(twin, _SAMPLES) != (many := many or samples(state, _SAMPLES))
        ):
            return False
    return _choices(sample, seat) == _choices(state, seat)
