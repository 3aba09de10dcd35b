"""People's games, as the positions that they met and the moves that they chose."""

from dataclasses import dataclass

import numpy as np

from steelyard.simulator.games.corvus import GAME
from steelyard.simulator.games.corvus.state import BOARD
from steelyard.simulator.storage.records import read_records

CREDITS = {
    "copenhagen": "Aage Nielsen and the players of aagenielsen.dk, by way of dcampbell24/hnefatafl (CC0)",
    "brandubh": "the test games of Alan Bunbury's hnefatafl-rs (MIT)",
}
HELD_OUT_EVERY = 5


@dataclass
class Archive:
    preset: str
    boards: np.ndarray
    moves: np.ndarray
    results: list
    """For each game: the winner as recorded, and its length if the rules ended it."""

    @property
    def lesson(self):
        return rules_of(self.preset), self.boards, self.moves

    @property
    def defenders_share(self):
        winners = [winner for winner, _ in self.results]
        return winners.count("white") / (winners.count("white") + winners.count("black"))


def rules_of(preset):
    """People were not stopped at a third repetition."""
    return GAME.make_rules({"preset": preset, "repetition": "none"})


def records_of(folder, preset):
    return list(read_records(folder / f"{preset}.csv", [GAME]))


def read_archive(folder, preset):
    """The games to fit, and those held out: every fifth line, and any game that repeats such a line."""
    records = records_of(folder, preset)
    held_out = {tuple(record.moves) for line, record in records if line % HELD_OUT_EVERY == 0}
    parts = ([one for _, one in records if (tuple(one.moves) in held_out) == wanted] for wanted in (False, True))
    return [replayed(preset, part) for part in parts]


def replayed(preset, records):
    rules, boards, moves, results = rules_of(preset), bytearray(), [], []
    for record in records:
        match = GAME.begin(rules, None)
        for move in record.moves:
            boards += match.state.public.tobytes()
            moves.append(GAME.notation.read_move(rules, move))
            match.play(move)
        results.append((record.recorded, len(record.moves) if match.result()["end"] else None))
    return Archive(preset, np.frombuffer(boards, BOARD), np.array(moves), results)
