"""Choosing between machine code and Python for each run of a plain game, and telling the user what stays in Python."""

import sys
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from steelyard.analysis.running.ledger import Ledger
from steelyard.simulator.errors import CompilerFault, InputError, NeedsPython, SteelyardWarning, brief, hint
from steelyard.simulator.halt import Halt
from steelyard.simulator.setups import NATIVE_GAIN, Setup

ENGINES = "auto", "native", "python"
REHEARSAL = 0.3
"""Seconds for which Python checks machine code before a run. Later runs of the same players get a small part of it."""
_ENOUGH, _NEARLY_ALL = 16, 0.9


def usual(causes: Iterable[str | None]) -> str:
    return Counter(filter(None, causes)).most_common(1)[0][0]


def tell_cost(cause: str, share: float = 1) -> str:
    """One line on the share of games that Python plays: why, at which line, and what that costs."""
    which = "every game" if share == 1 else f"about {share:.0%} of the games" if share >= 0.01 else "a few games"
    times = 1 + share * (NATIVE_GAIN - 1)
    cost = f"A run takes roughly {times:.{int(times < 5)}f} times as long as in machine code alone."
    return f"Python plays {which}, because {cause}. {cost if times >= 1.1 else 'That costs little time.'}"


class Engines:
    """The engine that the user asked for, and what has come of it in one command."""

    def __init__(self, asked: str) -> None:
        if asked not in ENGINES:
            raise InputError(f"There is no engine {brief(asked)}. {hint(str(asked), ENGINES)}")
        self.asked = asked
        self._rehearsed, self._told = set[str](), set[str | None]()

    def choose(self, ledger: Ledger, halt: Halt) -> None:
        """Decides, before its first game, whether a run is played natively."""
        if self.asked == "python" or not ledger.setup.game.has_engines or ledger.native or ledger.cause:
            return
        setup = replace(ledger.setup, engine=self.asked)
        players = repr([player.identity for player in setup.strategies])
        seconds = REHEARSAL / 30 if players in self._rehearsed else REHEARSAL
        self._rehearsed.add(players)
        if not all(causes := setup.game.rehearse(setup, seconds, ledger.log_first, halt)):
            ledger.setup, ledger.native = setup, True
            return
        ledger.cause = usual(causes)
        if self.asked == "native":
            ledger.setup.play(0, 1, log_first=0, halt=halt)  # If the cause is a crash, that says more.
            raise refusal(setup, ledger.cause)

    def note(self, ledger: Ledger, played: int, causes: Counter[str]) -> None:
        """Tells what Python plays, once some games have shown that it can. If that is nearly all, it is given all.

        `causes` counts those of the games just `played` that machine code left for Python.
        """
        if causes and not ledger.cause:
            cause, tally = causes.most_common(1)[0][0], ledger.tally
            counts = (causes.total(), played), (tally.interpreted, tally.games)
            if self.asked == "native" and tally.interpreted == tally.games >= _ENOUGH:
                raise refusal(ledger.setup, cause)
            if any(games >= _ENOUGH and left >= _NEARLY_ALL * games for left, games in counts):
                ledger.cause, ledger.setup = cause, replace(ledger.setup, engine="python")
            else:
                self._tell(None, tell_cost(cause, tally.interpreted / tally.games))
        if ledger.cause:
            self._tell(ledger.cause, tell_cost(ledger.cause))

    def fall_back(self, setup: Setup, need: NeedsPython) -> None:
        """Leaves the rest of the command to Python."""
        if isinstance(need, CompilerFault):
            outcome = "So Python plays every game, and none from machine code is kept. Please report this."
            warnings.warn(f"{need} {outcome}", SteelyardWarning, stacklevel=4)
        elif self.asked == "native":
            raise refusal(setup, str(need)) from None
        else:
            self._tell(str(need), tell_cost(str(need)))
        self.asked = "python"

    def _tell(self, topic: str | None, line: str) -> None:
        if topic not in self._told:
            self._told.add(topic)
            print(line, file=sys.stderr)


def refusal(setup: Setup, cause: str) -> InputError:
    return InputError(f"{setup.game.spec} cannot run natively, because {cause}.\nChange that, or use --engine auto.")
