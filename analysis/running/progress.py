"""Telling the user, on standard error or in a notebook's cell, how much work there is and how far it has come."""

import html
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

from steelyard.simulator.user.notebooks import in_notebook, shell

_NOTHING = {"text/html": "", "text/plain": ""}
_BETWEEN_DRAWINGS, _FEW_STEPS = 0.25, 30
"""The least seconds between two drawings in a notebook, unless the whole task has fewer steps than this."""


class _CellBar:
    """One line in a notebook's cell, rewritten in place. It has the methods of Rich's bar that are used here."""

    def __init__(self) -> None:
        self._show = partial(shell().display_pub.publish, transient={"display_id": uuid.uuid4().hex})
        self._tasks, self._numbers, self._drawn = dict[int, list[Any]](), count(), 0.0
        self._show(_NOTHING)

    def add_task(self, title: str, total: float | None) -> int:
        self._tasks[task := next(self._numbers)] = [title, 0, total]
        self._draw()
        return task

    def advance(self, task: int, steps: int = 1) -> None:
        if state := self._tasks.get(task):
            state[1] += steps
            if time.monotonic() - self._drawn > _BETWEEN_DRAWINGS or (state[2] or 0) < _FEW_STEPS:
                self._draw()

    def reset(self, task: int) -> None:
        self._tasks[task][1] = 0

    def remove_task(self, task: int) -> None:
        self._tasks.pop(task, None)
        self._draw()

    def stop(self) -> None:
        self._tasks.clear()
        self._draw()

    def _draw(self) -> None:
        shown, self._drawn = _NOTHING, time.monotonic()
        for title, done, total in list(self._tasks.values())[-1:]:
            bar = f'<progress value="{done}" max="{total}">' if total else "<progress>"
            text = f"{title}: {min(1, done / total):.0%}" if total else title
            shown = {"text/html": f"{bar}</progress> {html.escape(text)}", "text/plain": text}
        self._show(shown, update=True)


class Progress:
    def __init__(self) -> None:
        self._bar: Any = None
        self._task: Any = None

    def plan(self, games: int, *, at_most: bool = False, aloud: bool = True, purpose: str = "") -> None:
        plan = f"Playing {'up to ' if at_most else ''}{games:,} games{purpose}"
        if aloud and not in_notebook():
            print(f"{plan}.", file=sys.stderr)
        self._task = self._add(plan, games)

    def _add(self, title: str, total: float | None) -> Any:
        if in_notebook():
            self._bar = self._bar or _CellBar()
            return self._bar.add_task(title, total)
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
