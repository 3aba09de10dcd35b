"""Whether a game's `sample` really deals again what a seat cannot see.

The test is a pair of *worlds*: two real games that a seat cannot tell apart by any view that it has had. The second
is the first with one draw of chance, or one move of another seat, changed. Whatever differs between them is a secret
from that seat. If sampling always leaves it as it was in each world, and it bears on the play, a search is told it.
A card that the seat could deduce, or has seen before, never differs between such worlds, so it raises no alarm.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from steelyard.simulator.contents import contents
from steelyard.simulator.errors import GameCrash
from steelyard.simulator.game import IllegalMove
from steelyard.simulator.plain.match import PlainMatch
from steelyard.simulator.plain.rng import RecordedRng, copier
from steelyard.simulator.stream import Stream, global_streams
from steelyard.simulator.user.checks.parts import UNKNOWN, Part, differing_parts
from steelyard.simulator.user.checks.probing import Finding, play_out, seeds
from steelyard.simulator.user.checks.profile import profile_under
from steelyard.simulator.user.class_game import ClassGame

_POSITIONS, _CHANGES, _STEPS = 30, 6, 700
_SAMPLES = 16
"""Samples taken of each world. By luck, a sound `sample` leaves a part as it was in both at most once in 4**16."""
_MOVES_PER_PART, _MOVES_PER_ATTRIBUTE, _MOVES_IN_ALL = 80, 1000, 3000
"""Limits on playout moves. Each part and attribute has its own, so that an idle secret cannot use up the others'."""
_SECRET_CHOICE = (
    "Seat {} chooses without seeing what seat {} just chose. If these are simultaneous choices, played in turns, the "
    "ladder's players can favour one seat by several points in an even game. Make them true simultaneous turns, by "
    "having `seat()` give a list of the seats. If the choice lies open, put it in `view`."
)


@lru_cache(maxsize=256)
def study_sample(game: ClassGame, rules: Any) -> list[Finding]:
    if not game.adapter.has_sample:
        return []
    with suppress(GameCrash):  # The run itself tells of it, with its game's index.
        if fault := _ill_behaved(game, rules):
            return [Finding(fault, True)]
        return _Study(game, rules).findings() if game.adapter.has_view else []
    return []


def _sampled(match: PlainMatch, seed: int) -> tuple[PlainMatch, Any]:
    """A copy of the match after the game's `sample`, and what that returned. The copy's `dice` show whether it drew."""
    twin = _twin(match)
    twin.dice.counter = seed
    with match.adapter.blaming():
        return twin, twin.state.sample(match.seat, twin.dice)


def _twin(match: PlainMatch) -> PlainMatch:
    return match.copy(copier)


def _both_change(view: Any, grafted: Any, other: Any) -> bool:
    """Whether some entry of a seat's `view` differs both in `other`, another game's, and in `grafted`, a mix of both.

    A graft alone can change more, such as a count of all the cards that a seat owns.
    """
    if all(isinstance(shown, dict) for shown in (view, grafted, other)):
        return any(_both_change(view.get(key), grafted.get(key), other.get(key)) for key in view | grafted)
    return bool(grafted != view != other)


def _is_drawn_from(piles: list[list[Any]]) -> bool:
    """Whether a list is a draw pile: from move to move it shrinks at one end, unlike a market or a hand."""
    draws = [(list(map(id, old)), list(map(id, new))) for old, new in pairwise(piles) if len(new) < len(old) > 2]
    ends = ([old[::step][: len(new)] == new[::step] for old, new in draws] for step in (1, -1))
    return bool(draws) and any(map(all, ends))


def _keeps_order(match: PlainMatch, part: Part) -> bool:
    """Whether the cards that `sample` leaves in a pile stay in their order. One may be known, as a trump is."""
    real = contents(part.pile(match.state))
    piles = (contents(part.pile(_sampled(match, seed)[0].state)) for seed in range(_SAMPLES))
    return all([card for card in real if card in pile] == [card for card in pile if card in real] for pile in piles)


def _ill_behaved(game: ClassGame, rules: Any) -> str | None:
    for seed in seeds(game, 150, most=10):
        match, rng = game.deal(rules, 0, seed), Stream(seed)
        while match.length < 100 and (moves := match.moves()):
            if match.length < 4 or rng.random() < 0.1:
                streams = global_streams()
                (one, returned), (other, _) = _sampled(match, seed), _sampled(match, seed)
                if global_streams() != streams:
                    return "`sample` draws on the global `random` or `numpy.random`. Draw only on its `rng`."
                if isinstance(returned, game.adapter.kind) and returned is not one.state:
                    return "`sample` returns another game. It should change this one in place, and return nothing."
                if one.contents() != other.contents() and _twin(match).contents() == _twin(match).contents():
                    return "`sample` deals differently each time from the same seed. Draw only on its `rng`."
                if (one.seat, set(one.moves())) != (match.seat, set(moves)):
                    return f"`sample` changes the legal moves of seat {match.seat}. Leave all that it knows as it is."
            match.play(rng.choice(moves))
    return None


class _Nudged(RecordedRng):
    """An `rng` that draws what `RecordedRng(counter)` would, except that draw number `draw` is shifted."""

    def __init__(self, counter: int, draw: int, by: float) -> None:
        super().__init__(counter)
        self._which, self._by = draw, by

    def _next(self, draw: Callable[[], Any], kind: Any, limit: int) -> Any:
        shift = 0 if self.used != self._which else self._by if kind is float else 1 + int(self._by * (limit - 1))
        return super()._next(lambda: (draw() + shift) % limit, kind, limit)


class _Position(NamedTuple):
    seed: int
    moves: list[str]
    last_mover: int | None
    was_simultaneous: bool
    """Whether the last move was a pick in a simultaneous turn."""
    match: PlainMatch


class _Worlds(NamedTuple):
    one: PlainMatch
    other: PlainMatch
    dealt: tuple[Any, Any]
    """The states of the two games before their first move."""
    chooser: int | None = None
    """The seat whose last move differs between the two games. None if they differ by a draw of chance."""


class _Study:
    def __init__(self, game: ClassGame, rules: Any) -> None:
        self.game, self.rules, self.rng = game, rules, Stream()
        self.steps: float = _STEPS
        """The steps of work left. They are counted, and not timed, so that every machine finds the same."""
        self.played = Counter[str]()
        """The moves spent in playouts, by attribute of the state."""
        positions = map(self._position, range(_POSITIONS))
        self.positions = [position for position in positions if len(position.match.moves()) > 1]
        matches = [position.match for position in self.positions] * 3
        changes = (_sampled(match, seed)[0].contents() != match.contents() for seed, match in enumerate(matches))
        self.varies = profile_under(game, rules).hides and any(changes)
        """Whether `sample` is known to deal anything at random."""
        self.shown: defaultdict[str, list[bool]] = defaultdict(list)
        """For each warning about a dealt part: whether another seat could tell each pair of worlds apart."""

    def findings(self) -> list[Finding]:
        found: dict[str, Finding] = {}
        for position, worlds in ((at, pair) for at in self.positions for pair in self._worlds_beside(at)):
            parts = list(filter(self._is_open, differing_parts(worlds.one.state, worlds.other.state)))
            kept, drew = self._kept(parts, [worlds.one, worlds.other] * _SAMPLES)
            has_dealt = drew and len(kept) < len(parts)
            self.varies, self.steps = self.varies or has_dealt, self.steps - 8
            if worlds.chooser is not None and has_dealt and not position.was_simultaneous:
                found.setdefault("choice", Finding(_SECRET_CHOICE.format(worlds.one.seat, worlds.chooser), False))
            # `view` may leave out what lay open earlier, such as a discard, from which this part can be deduced.
            elsewhere = [other.match for other in self.positions if other.match.seat == worlds.one.seat]
            suspects = self._kept(kept, elsewhere, True)[0] if self.varies else parts
            for part in filter(self._is_open, suspects):
                if finding := self._judge(worlds, part, part in kept):
                    if finding.is_fault:
                        return [finding]
                    found.setdefault("secret", finding)
        # What always goes with another seat's secret, as the traitor's seat does with the role cards, is one too.
        secrets = [Finding(text, True) for text, shown in self.shown.items() if len(shown) >= 4 and all(shown)]
        return secrets[:1] or list(found.values())

    def _is_open(self, part: Part) -> bool:
        return self.played[part.path[0]] < _MOVES_PER_ATTRIBUTE and self.played.total() < _MOVES_IN_ALL

    def _kept(self, parts: list[Part], matches: list[PlainMatch], may_lack: bool = False) -> tuple[list[Part], bool]:
        """The `parts` of the state that `sample` leaves unchanged in all these games, and whether it used its `rng`."""
        real, drew = {id(match): {} for match in matches}, False  # type: ignore[var-annotated]
        unknown = Counter[Part]()
        for match in matches:
            if parts:
                sampled, known = _sampled(match, self.rng.getrandbits(64))[0], real[id(match)]
                known.update({part: part.read(match.state) for part in parts if part not in known})
                readings = {part: (part.read(sampled.state), known[part]) for part in parts}
                unknown.update(lacking := [part for part in parts if UNKNOWN in readings[part]])
                parts = [part for part, (new, old) in readings.items() if new == old or part in lacking]
                drew, self.steps = drew or bool(sampled.dice.tape), self.steps - 1 - len(parts) / 8
        return [part for part in parts if may_lack or 3 * unknown[part] <= len(matches)], drew

    def _position(self, seed: int) -> _Position:
        """A random position to study: mostly one of the first moves, which are cheap to reach and hide the most."""
        reach = min(30, self.game.profile.moves) if seed % 3 == 2 else len(self.game.sides(self.rules))
        match, moves, mover = self.game.match(self.rules, RecordedRng(seed)), [], None
        at_once = False
        for _ in range(self.rng.randrange(int(reach) + 1)):
            if legal := match.moves():
                mover, at_once = match.seat, match.is_simultaneous
                moves.append(self.rng.choice(legal))
                match.play(moves[-1])
        return _Position(seed, moves, mover, at_once, match)

    def _worlds_beside(self, position: _Position) -> Iterator[_Worlds]:
        seed, moves, last_mover, _, match = position
        if self.steps < 0:
            return
        seat, draws = match.seat, len(match.dice.tape)
        seen = [known for known, _ in self._history(RecordedRng(seed), moves, seat)]
        for change in range(_CHANGES):
            new_dice: Callable[[], RecordedRng] = partial(RecordedRng, seed)
            played, chooser = list(moves), None
            if change == 0 and last_mover not in (None, seat):
                *_, (_, before) = self._history(RecordedRng(seed), moves[:-1], seat)
                played[-1], chooser = self.rng.choice(before.moves()), last_mover
            elif draws:
                # Half come from the first draws, since a shuffle settles the top of a deck first.
                draw = int(draws * self.rng.random() ** (3 if change % 2 else 1))
                new_dice = partial(_Nudged, seed, draw, self.rng.random())
            if other := self._same_to(seat, seen, new_dice(), played):
                one, two = (self.game.match(self.rules, dice).state for dice in (RecordedRng(seed), new_dice()))
                yield _Worlds(match, other, (one, two), chooser)

    def _same_to(self, seat: int, seen: list[object], dice: RecordedRng, moves: list[str]) -> PlainMatch | None:
        """Replays `moves` with other `dice`. Gives that game only if `seat` sees just what it saw before (`seen`)."""
        with suppress(IllegalMove):
            for expected, (known, match) in zip(seen, self._history(dice, moves, seat), strict=True):
                if known != expected:
                    return None
                if match.length == len(moves):
                    return match
        return None

    def _history(self, dice: RecordedRng, moves: list[str], seat: int) -> Iterator[tuple[object, PlainMatch]]:
        """All that a seat is shown, before each of these moves and after the last."""
        match = self.game.match(self.rules, dice)
        for move in [*moves, None]:
            self.steps -= 1
            yield (match.seat, match.view(seat), match.seat == seat and sorted(match.moves())), match
            if move is not None:
                match.play(move)

    def _judge(self, worlds: _Worlds, part: Part, is_kept: bool) -> Finding | None:
        """Decides whether a part that `sample` did not vary is a fault, a warning or harmless.

        It may lie open to all, and merely be left out of `view`. So it is a sure fault only if `sample` varies nothing,
        or if the part was dealt to another seat, or lies in a draw pile whose whole order it keeps.
        """
        one, seat = worlds.one, worlds.one.seat
        with part.grafted((twin := _twin(one)).state, _twin(worlds.other).state):
            try:
                views = ([match.view(other) for match in (one, twin, worlds.other)] for other in range(one.seats))
                is_anothers = any(_both_change(*three) for three in views)
            except GameCrash:
                is_anothers = True
        was_dealt = part.read(worlds.dealt[0]) != part.read(worlds.dealt[1])
        if self.varies and not (was_dealt or is_anothers or worlds.chooser is not None):
            return None
        if self.varies and part.any_order and not is_anothers and worlds.chooser is None:
            return None  # Which cards a deck holds follows from those elsewhere, and they are judged by themselves.
        # Another seat's hand is the likeliest leak, and one card of it may seldom tell in random play.
        if not (effect := self._effect(worlds, part, 8 if was_dealt and is_anothers else 1)):
            return None
        if is_kept:
            secret = f"{'order of ' * bool(part.pair)}`{part}`"
            fault = f"`sample` keeps the real {secret}, which `view` hides from seat {seat}, so a search is told it."
        else:
            fault = f"`sample` never varies `{part}`, which `view` hides from seat {seat}."
        is_sure = not self.varies or (was_dealt and (is_anothers or (effect == "pile" and _keeps_order(one, part))))
        advice = "Deal it again at random. Or, if that seat may know it, put it in `view`."
        if was_dealt and effect != "view":
            is_shown = any(one.view(other) != worlds.other.view(other) for other in range(one.seats))
            self.shown[f"{fault.replace(f'seat {seat}', 'a seat')} {advice}"].append(is_shown)
        if is_sure and effect != "view":
            return Finding(f"{fault} {advice}", True)
        return Finding(f"{fault} If it is a secret, these figures are wrong. {advice}", False)

    def _effect(self, worlds: _Worlds, part: Part, effort: int) -> str | None:
        """Swaps a part between two games that look alike to a seat, and says what changes: `play`, or a later `view`.

        `pile` is a change in the play by a list from one end of which cards are then drawn.
        """
        seat, effect, limit = worlds.one.seat, None, self.played.total() + _MOVES_PER_PART
        while (seed := self.played.total()) < limit:
            real, grafted, views = _twin(worlds.one), _twin(worlds.one), (list[object](), list[object]())
            real.dice.counter = grafted.dice.counter = seed
            piles = list[list[Any]]()

            def observe(match: PlainMatch, real: PlainMatch = real, views: Any = views, piles: Any = piles) -> None:
                if match is real:
                    piles.append(part.pile(real.state))
                if match.seat == seat and len(views[match is real]) < 4:
                    views[match is real].append(match.view(seat))

            course = play_out(real, seed, observe)
            self.played[part.path[0]] += 2 * len(course) // effort + 1
            with part.grafted(grafted.state, _twin(worlds.other).state):
                if play_out(grafted, seed, observe) != course:
                    return "pile" if _is_drawn_from([*piles, part.pile(real.state)]) else "play"
            effect = "view" if views[0] != views[1] else effect
        return effect
