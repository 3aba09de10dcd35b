"""`Recorder`: the player that a net is while it trains. It writes each decision on a tape.

Each game has a stretch of the tape: a head, and then its records. A game that is played again, as when machine code
hands it to Python, writes the same stretch again.
"""

from dataclasses import dataclass

from steelyard.simulator.lanes import Tape
from steelyard.simulator.plain.player import Turn
from steelyard.simulator.plain.rng import SharedRng
from steelyard.strategies.learning.codes import kind_features, move_features
from steelyard.strategies.learning.imagining import imagine, new_dice
from steelyard.strategies.learning.network import Network, draw

ROOM, FIRST, SLIPS, GAMES = range(4)
"""The tape begins with the length of a stretch, the first game's index, and the random moves in a thousand."""
USED, LENGTH, WAITING, RECORDS = range(4)
"""A head: the words that the game needs, 1 plus its moves so far, and 1 plus the seat that has just chosen."""
SIZE, SEAT, WORTH, PICK, MOVES, COUNT, FEATURES = range(7)
"""A record. After its COUNT features come its MOVES, of which there are none if it only judges a position."""
SLIP = -1
"""The PICK of a record after which the seat moved at random. What followed says nothing of the position."""
SCORE, GAIN, KIND, WORD_COUNT, WORDS = range(5)
"""A move in a record."""


@dataclass(eq=False)
class Recorder:
    network: Network
    tape: Tape

    def choose(self, turn: Turn) -> int:
        network, tape, adapter, seat, seats = self.network, self.tape, turn.adapter, turn.seat, turn.seats
        head = GAMES + (turn.game_index - tape.read(FIRST)) * (room := tape.read(ROOM))
        goes_on = 0 < tape.read(head + LENGTH) <= turn.length
        used, waiting = (tape.read(head + USED), tape.read(head + WAITING) - 1) if goes_on else (RECORDS, -1)
        dice, pick, words = new_dice(turn), 0, list[int]()
        # A net that looks ahead must learn the worth of the positions that its moves lead to.
        if waiting >= 0 and (len(turn.moves) == 1 if waiting == seat else adapter.first_mover(turn.state, seats) >= 0):
            words = self._position(turn, waiting, dice, 0)
        if len(turn.moves) > 1 and dice.random() * 1000 < tape.read(SLIPS):
            pick = turn.rng.randrange(len(turn.moves))
            words += self._position(turn, seat, dice, SLIP)
        elif len(turn.moves) > 1:
            found = network.weigh(turn, imagine(adapter, turn.state, seat, dice), dice, False)
            pick, start = draw(found.scores, 1, turn.rng), len(words)
            words += [0, seat, found.worth, pick, len(turn.moves), len(found.features), *found.features]
            for number, move in enumerate(turn.moves):
                features, [kind] = move_features(str(move)), kind_features(str(move))
                words += [found.scores[number], found.gains[number], kind, len(features), *features]
            words[start] = len(words) - start
        if used + len(words) <= room:
            tape.write(head + used, words)
        tape.write(
            head, [used + len(words), turn.length + 1, seat + 1 if network.samples and len(turn.moves) > 1 else 0]
        )
        return pick

    def _position(self, turn: Turn, seat: int, dice: SharedRng, pick: int) -> list[int]:
        """A record that only judges the position, for a seat."""
        features = self.network.see(turn.adapter, imagine(turn.adapter, turn.state, seat, dice), seat, turn.seats)
        return [FEATURES + len(features), seat, self.network.judge(features), pick, 0, len(features), *features]
