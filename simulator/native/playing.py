"""Playing a chunk of a plain game as machine code."""

from steelyard.simulator.chunk import Chunk
from steelyard.simulator.halt import Halt
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.plain.game import PlainGame
from steelyard.simulator.players import Conditions


def play_natively(game: PlainGame, setup: Conditions, chunk: Chunk, log_first: int, halt: Halt) -> dict[int, Bail]:
    """Fills a blank chunk's rows and move logs. It gives the games that it left for Python, by index."""
    return dict.fromkeys(chunk.index.tolist(), Bail("nothing compiles yet"))
