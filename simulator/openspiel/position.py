"""A state of OpenSpiel's, in the contract of a plain game: seats, moves, chance from our stream, and winners."""

import re
from collections import Counter
from random import Random
from typing import Any, Self

from steelyard.simulator.errors import Broken
from steelyard.simulator.openspiel.library import Loaded
from steelyard.simulator.openspiel.sampling import CHANCE, SAMPLERS, SIMULTANEOUS, TERMINAL, draw

_NO_ACTION, _TIE, _HIGHEST_SCORE = -1, 1e-9, 2**31 - 1
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Move(str):
    """A move's text. `action` is OpenSpiel's number for it."""

    action: int


class Position:
    """It never rests at a chance node. `win_at` is the return that wins, in a game with one side."""

    __slots__ = "has_texts", "loaded", "player", "sampler", "seed", "state", "win_at"

    def __init__(self, loaded: Loaded, rng: Random, win_at: float = 0, has_texts: bool = True) -> None:
        self.loaded, self.win_at = loaded, win_at
        self.has_texts = has_texts
        """Whether moves are `Move`s. Bare numbers are many times faster, where nobody reads them."""
        self.sampler: str | None = None
        """Which of `SAMPLERS` has passed the trial under these rules. It is set by whoever asks for a sample."""
        self.seed = rng.randrange(1, 2**30) if loaded.rolls_itself else None
        self.state = loaded.start(self.seed)
        self._roll(rng)

    def _roll(self, rng: Random) -> None:
        while (player := self.state.current_player()) == CHANCE and not self.state.is_terminal():
            self.state.apply_action(draw(self.state.chance_outcomes(), rng))
        self.player: int = TERMINAL if self.state.is_terminal() else player

    def seat(self) -> int | list[int]:
        if self.player != SIMULTANEOUS:
            return self.player
        return [seat for seat in range(self.loaded.seats) if self.state.legal_actions(seat)]

    def moves(self, seat: int) -> list[Any]:
        actions: list[int] = self.state.legal_actions(seat)
        if not self.has_texts:
            return actions
        texts = [" ".join(_COLOUR.sub("", self.state.action_to_string(seat, one)).split()) for one in actions]
        counts, moves = Counter(texts), []
        for text, action in zip(texts, actions, strict=True):
            moves.append(move := Move(text if text and counts[text] == 1 else f"{text} #{action}".strip()))
            move.action = action
        return moves

    def play(self, move: Any, rng: Random) -> None:
        if type(move) is dict:
            picks = (move.get(seat, _NO_ACTION) for seat in range(self.loaded.seats))
            self.state.apply_actions([getattr(pick, "action", pick) for pick in picks])
        else:
            self.state.apply_action(move if type(move) is int else move.action)
        self._roll(rng)

    def winners(self) -> list[int] | None:
        if self.player != TERMINAL:
            return None
        returns = self.state.returns()
        if self.loaded.has_one_side:
            return list(range(len(returns))) if min(returns) >= self.win_at - _TIE else []
        best = [seat for seat, value in enumerate(returns) if value >= max(returns) - _TIE]
        return best if len(best) < len(returns) else []

    def scores(self) -> list[int]:
        if self.player != TERMINAL and not self.loaded.scores_in_play:
            return [0] * self.loaded.seats
        return [round(max(-_HIGHEST_SCORE, min(_HIGHEST_SCORE, value))) for value in self.state.returns()]

    def view(self, seat: int) -> str:
        return _COLOUR.sub("", self.loaded.view(self.state, seat))

    def sample(self, seat: int, rng: Random) -> None:
        if not self.loaded.hides:
            return
        if not self.sampler:
            raise Broken("What a seat cannot see cannot be dealt again in this game.")
        state = SAMPLERS[self.sampler](self.loaded, self.state, seat, rng)
        if state is None or self.loaded.view(state, seat) != self.loaded.view(self.state, seat):
            raise Broken(f"No deal was found that agrees with what seat {seat} has seen. Use --strategy random.")
        self.state, self.player = state, state.current_player()

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.loaded, twin.win_at, twin.has_texts = self.loaded, self.win_at, self.has_texts
        twin.sampler, twin.seed, twin.player = self.sampler, self.seed, self.player
        if self.seed is None:
            twin.state = self.state.clone()
        else:  # A clone would draw on the real game's generator.
            twin.state = self.loaded.start(self.seed)
            for action in self.state.history():
                twin.state.apply_action(action)
        return twin

    def __str__(self) -> str:
        return _COLOUR.sub("", str(self.state))
