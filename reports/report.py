"""`report`, which plays a balance report or opens kept work, and writes its page."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Unpack

from steelyard.analysis.fairness import BAND, FairnessTarget, Targets
from steelyard.analysis.question import Common, Question, ask
from steelyard.analysis.request.config import Config
from steelyard.analysis.request.inputs import Count, count_games, read_path
from steelyard.analysis.results.load import load
from steelyard.analysis.results.result import Result
from steelyard.analysis.results.run import Run
from steelyard.analysis.results.sample import read_sample
from steelyard.analysis.study import plan_study, run_summary
from steelyard.reports.balance.first_screen import bot_tables, who_played
from steelyard.reports.html.pages import write_page
from steelyard.reports.inline import Page
from steelyard.reports.sections import teller_of
from steelyard.simulator.errors import InputError
from steelyard.simulator.game import Game
from steelyard.simulator.games import NAMES, GameName, find_game
from steelyard.simulator.origins import class_named
from steelyard.simulator.storage.manifest import claim, read_manifest


def report(
    game: GameName,
    *,
    effort: str | None = None,
    games: Count | None = None,
    target: Targets = None,
    band: float | None = None,
    **common: Unpack[Common],
) -> Path:
    """Writes a report into `out`, and returns the path of its page.

    `game` is a game, whose report is played at an `effort` of quick, standard or thorough, or with `games` for
    each headline. Or it is a folder of kept work, which is drawn without playing.
    """
    out = read_path(common.pop("out", None), "--out")
    if isinstance(game, str | os.PathLike) and Path(game).is_dir() and str(game).lower() not in NAMES:
        deciding = [value for name, value in common.items() if name not in ("workers", "engine")]
        if any([effort, games, target, band, *deciding]):
            raise InputError(f"{game} is drawn as it was played, so it takes no flag but --out.")
        return _draw_kept(Path(game), out)
    fairness = FairnessTarget.read(target, BAND if band is None else band)
    out = common["out"] = out or _usual_folder(find_game(game))

    def pose(config: Config) -> Question:
        return plan_study(config, effort or "standard", None if games is None else count_games(games), fairness)

    return _draw(ask(game, pose, **common), out)


def _usual_folder(game: Game) -> Path:
    """A notebook's cell is run again after each edit, so each further version of a class gets a folder of its own."""
    folder = Path(f"{game.name}-report")
    with suppress(InputError):  # It holds no report yet.
        if class_named(game.spec or "") and read_manifest(folder).rules_version != game.version:
            return Path(f"{folder}-{str(game.version)[:6]}")
    return folder


def _draw_kept(folder: Path, out: Path | None) -> Path:
    found = load(folder)
    if isinstance(found, Run):
        found = run_summary(found, read_sample(folder), FairnessTarget())
    out = out or (folder if found.kind == "report" else folder / "report")
    if found.kind != "report" or out.resolve() != folder.resolve():
        claim(out, "page", found.metadata)
    return _draw(found, out)


def _draw(result: Result, out: Path) -> Path:
    notes = [*result.warnings, *getattr(result, "left_out", ())]
    sections = list(teller_of(result).sections(result))
    for first in sections[:1] if result.kind != "report" else ():  # A report's first screen says more.
        first.facts = [*first.facts, ("Who played?", " ".join(who_played(result)))]
        first.tables = [*first.tables, *bot_tables(result)]
    return Page(write_page(out, result.metadata, sections, notes, getattr(result, "presets", {})))
