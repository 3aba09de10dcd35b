"""`Trial`: one game that `verify` plays, and the checks that it makes at each move."""

import random
from contextlib import suppress
from typing import Any

from steelyard.simulator.errors import Broken, GameCrash, InputError
from steelyard.simulator.game import Game, IllegalMove, Json, Match
from steelyard.simulator.payoff import mask_of
from steelyard.simulator.players import Player
from steelyard.simulator.stream import GLOBAL_CHANCE, global_streams

_LONGEST, _THOROUGH_MOVES, _MOVES_TRIED, _GUIDED_MOVES = 50_000, 40, 8, 500


class Fault(Exception):
    """The game broke one of the rules' promises. The message says which."""


class Trial:
    def __init__(self, game: Game, rules: Any, deal: int) -> None:
        self.game, self.deal, self.moves = game, deal, list[str]()
        self.rules, self._given = game.rules_at(rules, 0, deal), rules
        self.match: Match | None = None

    def record(self) -> Json:
        start = self.match.start if self.match else None
        head = {"game": self.game.spec or self.game.name, "rules": self.rules.changed()}
        return head | ({"start": start} if start else {}) | {"moves": self.moves}

    def run(self, picks: list[int], player: Player | None = None) -> set[str]:
        """Plays and checks a game: by `picks`, and then by `player` or at random.

        Returns its ending and its non-zero counters.
        """
        globals_before, rng = global_streams(), random.Random(self.deal)
        match = self.match = self.game.deal(self._given, 0, self.deal)
        while legal := match.moves():
            match.check()
            if len(self.moves) < _THOROUGH_MOVES or rng.random() < 4 / len(self.moves):
                self._inspect(match, legal, rng)
                if global_streams() != globals_before:
                    raise Fault(GLOBAL_CHANCE)
            if (played := len(self.moves)) < len(picks):
                self.moves.append(legal[picks[played] % len(legal)])
            else:
                self.moves.append(
                    self._ask(player, match, rng) if player and played < _GUIDED_MOVES else rng.choice(legal)
                )
            match.play(self.moves[-1])
            if len(self.moves) == _LONGEST:
                break
        match.check()
        if global_streams() != globals_before:
            raise Fault(GLOBAL_CHANCE)
        result = self._judge(match)
        from_seed, from_record = self.game.deal(self._given, 0, self.deal), self.game.begin(self.rules, match.start)
        for name, again in (("seed", from_seed), ("record", from_record)):
            with suppress(IllegalMove):
                for move in self.moves:
                    again.play(move)
            if (again.result(), again.frame()) != (result, match.frame()):
                raise Fault(f"The same {name} and moves gave another game. Does it keep something between games?")
        counted = zip(self.game.counters(self.rules), match.counters(), strict=True)
        return {result["end"], *(name for name, number in counted if number)}

    def _ask(self, player: Player, match: Match, rng: random.Random) -> str:
        try:
            return match.suggest(player, rng.getrandbits(62))
        except GameCrash as error:
            raise Fault(f"{error}\nThat was in a move that a player tried while thinking ahead from here.") from None

    def _judge(self, match: Match) -> Json:
        result = match.result()
        if len(self.moves) == _LONGEST or (result["end"] == "unfinished" and self.game.must_end):
            advice = "If it may be so long, raise max_moves."
            raise Fault(f"The game has not ended after {len(self.moves):,} moves. {advice}")
        if not result["end"]:
            raise Fault("The game is not over, but the seat to move has no move.")
        if not self.moves or not set(result["winners"]) <= set(range(len(self.game.sides(self.rules)))):
            raise Fault(f"The result {result} comes before any move, or names a winner who has no seat.")
        try:
            self.game.teams(self.rules).check(mask_of(result["winners"]))
        except Broken as error:
            raise Fault(str(error)) from None
        return result

    def _inspect(self, match: Match, legal: list[str], rng: random.Random) -> None:
        match.frame(), match.view(match.seat)  # Neither may fail.
        before = match.contents()
        for move in rng.sample(legal, min(len(legal), _MOVES_TRIED)):
            twin = match.copy()
            if twin.contents() != before:
                raise Fault("A copy of the game differs from the game. Does copy() leave something out?")
            try:
                twin.play(move)
                twin.check()
            except (InputError, IllegalMove):
                if match.contents() == before:  # Play it for real, so that the record ends on it.
                    self.moves.append(move)
                    match.play(move)
                    match.check()
                    self.moves.pop()
                    raise
            if match.contents() != before:
                raise Fault(f"Playing {move} on a copy changed the game itself. Does copy() share a list with it?")
        if twin_view := match.resample_hidden(rng.getrandbits(62)):
            twin_view.check()
            if (twin_view.view(match.seat), twin_view.moves()) != (match.view(match.seat), legal):
                raise Fault(
                    f"Seat {match.seat}'s view or moves changed when what it cannot see was dealt again. "
                    "Either the view holds something hidden, or the sampling changes something that the seat knows."
                )
