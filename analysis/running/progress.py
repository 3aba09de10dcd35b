"""Telling the user, on standard error, how much work there is and how far it has come."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None
        self._task: Any = None

    def plan(self, games: int, *, at_most: bool = False, aloud: bool = True, purpose: str = "") -> None:
        plan = f"Playing {'up to ' if at_most else ''}{games:,} games{purpose}"
        if aloud:
            print(f"{plan}.", file=sys.stderr)
        self._task = self._add(plan, games)

    def _add(self, title: str, total: float | None) -> Any:
        if not self._bar and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress as Bar

            self._bar = Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.start()
        return self._bar and self._bar.add_task(title.replace("[", r"\["), total=total)

    @contextmanager
    def aside(self, title: str, steps: int | None) -> Iterator[Callable[[], None]]:
        """A bar for other work than the planned games. It gives the function to call after each step."""
        task = self._add(title, steps)
        try:
            yield lambda: self._bar and self._bar.advance(task)
        finally:
            if self._bar:
                self._bar.remove_task(task)

    def advance(self, games: int) -> None:
        if self._task is not None:
            self._bar.advance(self._task, games)

    def restart(self) -> None:
        if self._task is not None:
            self._bar.reset(self._task)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
