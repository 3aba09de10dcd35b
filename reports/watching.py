"""What `--watch` prints: each answer, and what has moved since the last."""

import os
import time

from steelyard.analysis.watch import Saved, Update
from steelyard.reports.terminal import print_result
from steelyard.reports.text.words import listed, percent, points
from steelyard.simulator.game import Json

WAITING = "Watching for a save. Ctrl-C ends it."
_UNTRAINED = "Its players are not yet trained for this change, so the full answer may differ. They are trained now."


def tell_saved(saved: Saved) -> str:
    return f"\n{time.strftime('%H:%M:%S')}  Saved: {listed(map(os.path.basename, saved.paths))}."


def _tell(row: Json) -> str:
    span = row["low"], row["high"]
    if row["figure"] == "length":
        return f"the mean length, from {row['before']:.1f} to {row['after']:.1f}"
    told = points if row["figure"] == "effect" else percent
    return f"{row['of']}, from {told(row['before'], *span)} to {told(row['after'], *span)}"


def as_json(update: Update) -> Json:
    is_page = update.is_full and getattr(update.found, "kind", None) == "report"
    found = {"path": str(update.folder / "index.html")} if is_page and update.folder else update.found.to_dict()
    return found | {"watch": {"full": update.is_full, "trained": update.is_trained, "moved": update.moved or []}}


def print_update(update: Update) -> None:
    if not update.is_full:
        print("A first look, from a few games." + f" {_UNTRAINED}" * (not update.is_trained))
    if "path" in (data := as_json(update)):
        print(f"The report is at {data['path']}")
    else:
        print_result(update.found)
        if update.folder:
            print(f"It is kept in {update.folder}")
    if update.moved:
        print("Moved beyond noise:", *map(_tell, update.moved), sep="\n  ")
    elif update.moved is not None:
        print(f"Nothing is shown to have moved beyond noise{'' if update.is_full else ' yet'}.")
