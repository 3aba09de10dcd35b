"""The rows that measure games with a table of cards: how `cards` and `tune` scale, and how soon `--watch` answers."""

import json
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from learning_rows import from_an_empty_cache
from measure import COMMAND, EXAMPLES, HERE, Row, process

DRAFT = HERE.parent / "tests" / "calibration" / "games" / "draft.py"


def with_cards(count, command, *more):
    """A command's seconds, with its training, on a draft of so many cards. One in ten is broken."""
    with tempfile.TemporaryDirectory() as folder:
        rows = (f"card{n}x,{9 if n % 20 == 0 else 1 if n % 10 == 0 else 5}\n" for n in range(count))
        Path(folder, "draft.csv").write_text("name,points\n" + "".join(rows))
        Path(folder, "draft.py").write_text(f"{DRAFT.read_text()}# No players are kept for {folder}.\n")
        return process([*COMMAND, command, Path(folder, "draft.py"), *more])[0]


def scaling(command, *more):
    ours, base = (lambda count=count: with_cards(count, command, *more) for count in (200, 20))
    return Row(f"table: {command}, 200 cards / 20", "s", ours, base, 10, True, 1)


def first_look(command):
    """The seconds from the save of a cell to the first new figure."""
    with tempfile.TemporaryDirectory() as folder:
        game, table = (Path(shutil.copy(EXAMPLES / f"bazaar.{suffix}", folder)) for suffix in ("py", "csv"))
        line = [*COMMAND, command, game, "--watch", "--json"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
            child.stdout.readline()
            began = time.perf_counter()
            table.write_text(
                table.read_text().replace("Dragon,plain,2,9", f"Dragon,plain,2,{random.randrange(10, 10**6)}")
            )
            assert not json.loads(child.stdout.readline())["watch"]["trained"]
            child.terminate()
            return time.perf_counter() - began


def watching(command):
    return Row(
        f"table: first look of {command} --watch / one second", "s", lambda: first_look(command), lambda: 1, 10, True, 1
    )


ROWS = [
    Row(
        "table: cards bazaar, empty cache / one second",
        "s",
        lambda: from_an_empty_cache(["cards", EXAMPLES / "bazaar.py"])[0],
        lambda: 1,
        120,
        True,
        1,
    ),
    scaling("cards"),
    scaling("tune", "--aim", "cards"),
    watching("cards"),
    watching("simulate"),
]
