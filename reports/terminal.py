"""What each command prints in a terminal."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from typing import Any

from steelyard.analysis.results.run import Run
from steelyard.analysis.tools.catalogue import GameManual
from steelyard.analysis.tools.learn import Training
from steelyard.analysis.tools.playback import Playback
from steelyard.analysis.tools.replay import Replayed
from steelyard.reports.games import drawing_of
from steelyard.reports.text.tables import print_table
from steelyard.reports.text.words import interval, listed, percent, seat_names, team_names, tell_bots
from steelyard.simulator.errors import counted
from steelyard.simulator.game import Json

_LAST_RUNS = 30


def tell_outcome(outcome: Json, stated: str | None = None) -> str:
    if "illegal" in outcome:
        return f"move {outcome['illegal']} is refused ({outcome['reason']})"
    winners = " and ".join(f"seat {seat}" for seat in outcome["winners"])
    won = f"won by {winners}" if winners else "no winner"
    unended = f"not ended by the rules: {stated}" if stated else "still running"
    state = f"{outcome['end']}, {won}" if outcome["end"] else unended
    advice = f"; suggested: {outcome['suggestion']}" if outcome.get("suggestion") else ""
    return f"{state}; length {outcome['length']}, scores {outcome['scores']}{advice}"


def tell_replayed(game: Replayed) -> str:
    return f"Line {game.line}{f' ({game.name})' if game.name else ''}: {tell_outcome(game.outcome, game.stated)}"


def print_so_far(runs: Sequence[Run]) -> None:
    """Prints the runs of an interrupted command: one in full, or a line each, named by the options that differ."""
    if len(runs) == 1:
        print_result(runs[0])
        return
    summaries = [run.to_dict() for run in runs[-_LAST_RUNS:]]
    rules = [summary["rules"] for summary in summaries]
    varied = [name for name, value in rules[0].items() if any(other[name] != value for other in rules)]
    rows = [
        {"rules": " ".join(f"{name}={str(summary['rules'][name])[:20]}" for name in varied)}
        | {name: summary[name] for name in ("strategies", "games")}
        | {"win rates by seat": [percent(seat["rate"], seat["low"], seat["high"]) for seat in summary["seats"]]}
        for summary in summaries
    ]
    cut = f", of which these are the last {_LAST_RUNS}" * (len(runs) > _LAST_RUNS)
    print_table(rows, f"So far: {len(runs):,} runs{cut}")


@singledispatch
def print_result(result: Any) -> None:
    """Prints a result, by its type. `Result` is the default case, since naming it would import pandas (slow)."""
    from steelyard.reports.sections import teller_of

    print(f"{result.metadata.title}, seed {result.metadata.seed}")
    for title, rows in teller_of(result).tables(result):
        if rows:
            print_table(rows, title)
    bots = tell_bots(result.figures.get("bots", ()), result.metadata.teams.is_cooperative)
    print(f"\n{teller_of(result).sentence(result)}", *bots, sep="\n")


def run_table(run: Run) -> list[Json]:
    summary, metadata = run.to_dict(), run.metadata
    names = team_names(teams := metadata.teams)
    playing = [listed(dict.fromkeys(metadata.strategies[seat] for seat in team)) for team in teams.of]
    rows = [(names[seat], playing[seat], summary["seats"][seat]) for seat in teams.firsts]
    shared = [side for side in summary["sides"] if metadata.sides.count(side) > 1 and not teams.together]
    rows += [(f"{side}, together", "", summary["sides"][side]) for side in shared]
    return [
        {"who": who, "strategy": strategy, "wins": row["wins"], "rate": percent(row["rate"], row["low"], row["high"])}
        | {"95% interval": interval(row["low"], row["high"])}
        for who, strategy, row in rows
    ]


@print_result.register
def _(run: Run) -> None:
    summary, metadata = run.to_dict(), run.metadata
    print(f"{metadata.title}: {counted(run.games, 'game')}, seed {summary['seed']}")
    print_table(run_table(run))
    if "factions" in summary:
        from steelyard.reports import factions  # It imports pandas, which is slow.

        title, cells = factions.table(summary["factions"])
        print_table(cells, title)
    print(f"\nEndings: {', '.join(f'{end} {count:,}' for end, count in summary['ends'].items())}.")
    if summary["draws"]:
        print(f"Draws: {summary['draws']:,}.")
    if summary["losses"]:
        print(f"Losses: {summary['losses']:,}.")
    print(
        f"Mean length: {summary['mean_length']:.1f} {metadata.unit}.",
        *tell_bots(run.bots, metadata.teams.is_cooperative),
        sep="\n",
    )
    print(f"Played in {summary['seconds']:.2f} s. Digest {run.digest}.")


@print_result.register
def _(manual: GameManual) -> None:
    facts = manual.to_dict()
    together = " The seats of a side win together." * facts["together"]
    print(f"{facts['title']}\nSides: {', '.join(facts['sides'])}.{together}", *facts["engine_notes"], sep="\n")
    print_table(facts["rules"], "Rules: set one with --rule NAME=VALUE")
    print_table(facts["endings"], "Endings")
    print_table(facts["strategies"], "Strategies: choose one with --strategy [WHO=]NAME[,PARAMETER=VALUE...]")
    print_table(facts["parameters"], "Their parameters")


def tell_training(training: Training) -> Iterator[str]:
    yield (f"The player is at {training.path}. It trained on {counted(training.games, 'game')}.")
    if found := training.against:
        name, low, high, even = found["strategy"], found["low"], found["high"], found["even"]
        verdict = f"It beats {name}." if low > even else f"It did not learn to beat {name}; more --effort might."
        yield (
            f"{verdict} In {counted(found['games'], 'fresh game')}, from every seat, it takes "
            f"{percent(found['rate'], low, high)} of the wins ({interval(low, high)}). An even share is {even:.0%}."
            + " A draw counts as that."
            * bool(found["draws"])
        )


@print_result.register
def _(training: Training) -> None:
    print(*tell_training(training), sep="\n")
    print("\nIts habits:" if training.habits else "\nIt shows no marked habit.", *training.habits, sep="\n  ")


@print_result.register
def _(playback: Playback) -> None:
    record, frames = playback.to_dict(), playback.frames
    drawing, names = drawing_of(playback.metadata), seat_names(playback.metadata.sides)
    lineup = f", with the factions {record['rules']['factions']}" if playback.metadata.factions else ""
    print(f"{playback.metadata.title}, {record['name']}{lineup}\n\n{drawing.as_text(frames[0])}\n")
    for number, (move, before, after) in enumerate(zip(record["moves"], frames, frames[1:], strict=False), 1):
        scores = f"   scores {after['scores']}" if after["scores"] != before["scores"] else ""
        print(f"{number:>4}. {names[before['seat']]}: {drawing.caption(move, before, after)}{scores}")
    print(f"\n{drawing.as_text(frames[-1])}\n\nResult: {tell_outcome(record['result'])}")
