"""Telling the user, on standard error, how much work there is and how far it has come."""

import sys
from typing import Any


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None

    def plan(self, games: int, *, at_most: bool = False, aloud: bool = True) -> None:
        plan = f"Playing {'up to ' if at_most else ''}{games:,} games"
        if aloud:
            print(f"{plan}.", file=sys.stderr)
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._task = self._bar.add_task(plan, total=games)
            self._bar.start()

    def advance(self, games: int) -> None:
        if self._bar:
            self._bar.advance(self._task, games)

    def restart(self) -> None:
        if self._bar:
            self._bar.reset(self._task)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
