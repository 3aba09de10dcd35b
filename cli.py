"""The command line: reads arguments, calls one function, prints."""

import atexit
import gc
import json
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, redirect_stdout
from functools import wraps
from typing import Any

import click

import steelyard
from steelyard.simulator.errors import InputError

CRASHED = 70
Command = Callable[..., Any]
_FLAGS = {
    "players": click.option("--players", type=int, metavar="N", help="Short for --rule players=N."),
    "rule": click.option("--rule", multiple=True, metavar="NAME=VALUE", help="Set a rule option. Repeatable."),
    "rules": click.option("--rules", metavar="FILE", help="Read rule options from a TOML file first."),
    "strategy": click.option(
        "--strategy",
        multiple=True,
        metavar="[WHO=]SPEC",
        help="For a side, a seat number or everyone. Repeatable; later ones win. [default: casual]",
    ),
    "games": click.option("--games", metavar="N", help="Games per configuration: 2500, 10k, 2M or 1e6."),
    "seed": click.option("--seed", type=int, metavar="N", help="The same seed gives the same games. [default: 0]"),
    "workers": click.option("--workers", type=int, metavar="N", help="Never changes a result. [default: all cores]"),
    "target": click.option("--target", multiple=True, metavar="SIDE=RATE", help="A fair share. [default: even]"),
    "band": click.option("--band", metavar="X", help="How far from it is still fair, as a part of it. [default: 0.1]"),
    "vary": click.option("--vary", multiple=True, metavar="NAME=A,B,...", help="Values, or a range: 2..5. Repeatable."),
    "cluster": click.option("--cluster", metavar="ADDRESS", help="Play on this Dask cluster, or on a local one."),
    "out": click.option("--out", metavar="DIR", help="Keep the work in this folder."),
}
_RULES = "players", "rule", "rules"
_PLAYING = (*_RULES, "strategy", "games", "seed", "workers", "cluster", "out")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="steelyard", prog_name="steelyard")
def cli() -> None:
    """Find out whether a board game is fair, by playing it millions of times."""


def command(*flags: str) -> Callable[[Command], Command]:
    """Adds a command with `--json` and these common flags. It is passed only what the user gave."""

    def add(function: Command) -> Command:
        @wraps(function)
        def call(**given: Any) -> Any:
            # Whatever a user's own code prints goes to standard error, and only we write to the output.
            click.get_current_context().obj = sys.stdout
            with redirect_stdout(sys.stderr):
                try:
                    return function(**_arguments(given))
                except KeyboardInterrupt as stop:
                    _tell_interruption(stop, given["as_json"])
                    return 130
                except BrokenPipeError:  # The reader, such as `head`, has had enough.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), click.get_current_context().obj.fileno())
                    return 141

        wrapped = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")(call)
        for flag in reversed(flags):
            wrapped = _FLAGS[flag](wrapped)
        return cli.command()(wrapped)

    return add


def _arguments(given: dict[str, Any]) -> dict[str, Any]:
    if "rule" in given:
        from steelyard.analysis.request.inputs import given_rules

        typed = given_rules(_pairs(given.pop("rule"), "--rule"), given.pop("players", None))
        given["rules"] = given_rules(given["rules"]) | typed
    if "strategy" in given:
        seated: dict[str, str] = {}
        for flag in given["strategy"]:
            who, spec = flag.split("=", 1) if "=" in flag.split(",")[0] else ("all", flag)
            seated.pop(who, None)  # A later flag must also come later in the dict.
            seated[who] = spec
        given["strategy"] = seated or None
    for name in given.keys() & {"target", "vary", "across", "change"}:
        given[name] = _pairs(given[name], f"--{name}")
        if len(given[name]) < len(click.get_current_context().params[name]):
            raise InputError(f"--{name} names the same thing twice. Give each name once.")
    return {name: value for name, value in given.items() if value is not None}


def _pairs(flags: tuple[str, ...], name: str) -> dict[str, str]:
    for flag in flags:
        if "=" not in flag:
            raise InputError(f"Write {name} as NAME=VALUE, not as {flag!r}.")
    return {key.strip(): value for key, value in (flag.split("=", 1) for flag in flags)}


def _tell_interruption(stop: KeyboardInterrupt, as_json: bool) -> None:
    runs, folder = getattr(stop, "runs", []), getattr(stop, "folder", None)
    if as_json and runs:
        summaries = [run.to_dict() for run in runs]
        _print_json({"interrupted": True} | (summaries[0] if len(runs) == 1 else {"runs": summaries}))
    elif runs:
        from steelyard.reports.text.terminal import print_so_far

        with _output():
            print_so_far(runs)
    if folder:
        click.echo(f"Interrupted. What is done is kept in {folder}. To go on, run the same command again.", err=True)
    else:
        click.echo(f"Interrupted.{' With --out DIR, the same command could go on from here.' * bool(runs)}", err=True)


def _output() -> AbstractContextManager[Any]:
    return redirect_stdout(click.get_current_context().obj)


def _say(text: object) -> None:
    with _output():
        click.echo(str(text).encode(errors="replace").decode())


def _print_json(data: object) -> None:
    _say(json.dumps(data, allow_nan=False))


def _print(result: Any, as_json: bool) -> None:
    if as_json:
        _print_json(result.to_dict())
    else:
        from steelyard.reports.text.terminal import print_result

        with _output():
            print_result(result)
            sys.stdout.flush()
    for warning in getattr(result, "warnings", ()):
        click.echo(f"Warning: {warning}", err=True)


@command()
@click.argument("game", required=False)
@click.option("--export", metavar="DIR", help="Write the game's card tables here, to edit.")
def games(as_json: bool, game: str | None = None, export: str | None = None) -> None:
    """List the games, or one game's sides, rules, endings and strategies."""
    from steelyard.analysis.tools.catalogue import listing
    from steelyard.reports.text.terminal import print_table

    if export and game is None:
        raise InputError("Say whose tables to export: steelyard games GAME --export DIR.")
    if game is not None:
        manual = steelyard.games(game, export=export)
        _say(f"The tables are in {export}") if export and not as_json else _print(manual, as_json)
    elif as_json:
        _print_json({"games": listing()})
    else:
        with _output():
            print_table(listing())


@command(*_PLAYING)
@click.argument("game")
@click.option("--records", metavar="FILE", help="Also write every game to this file, as a record.")
@click.option("--precision", metavar="X", help="Play until every rate is known to within this, such as 0.002.")
def simulate(as_json: bool, **given: Any) -> None:
    """Play a batch of games and print who won. Unless told: 10,000, or fewer for slow players."""
    _print(steelyard.simulate(**given), as_json)


@command(*_RULES, "seed")
@click.argument("file")
@click.option("--suggest", metavar="SPEC", help="Ask a strategy for the next move of each game still running.")
def replay(as_json: bool, file: str, **given: Any) -> int:
    """Play records through the rules. Exit 1 if a move is illegal or a result differs."""
    from steelyard.analysis.tools.replay import replay_each
    from steelyard.reports.text.terminal import tell_outcome

    count = faults = 0
    for game in replay_each(file, **given):
        count, faults = count + 1, faults + bool(game.problem)
        if as_json:
            _print_json(game.outcome)
        else:
            _say(f"Line {game.line}{f' ({game.name})' if game.name else ''}: {tell_outcome(game.outcome)}")
        if game.problem:
            click.echo(f"{file}, line {game.line}: {game.problem}", err=True)
    if not as_json:
        _say(f"{count - faults:,} of {count:,} agree with the rules.")
    return int(faults > 0)


@command()
@click.argument("folder", metavar="DIR")
@click.argument("index", type=int)
@click.option(
    "--html",
    metavar="FILE",
    is_flag=False,
    flag_value="",
    help="Write a page with a viewer. [default: game-INDEX.html]",
)
def show(as_json: bool, html: str | None = None, **given: Any) -> None:
    """Play one game of a kept run again, move by move. The first has INDEX 0."""
    html = f"game-{given['index']}.html" if html == "" else html
    playback = steelyard.show(html=html, **given)
    _say(f"The game is at {html}") if html and not as_json else _print(playback, as_json)


@command("rule", "rules")
@click.argument("game")
@click.argument("depth", type=int)
@click.option("--position", help="Start here instead of at the opening.")
def perft(as_json: bool, **given: Any) -> None:
    """Count the move sequences of a given length."""
    nodes = steelyard.perft(**given)
    _print_json({"nodes": nodes}) if as_json else _say(nodes)


@command(*_PLAYING, "vary", "target", "band")
@click.argument("game")
def sweep(as_json: bool, **given: Any) -> None:
    """Play each combination of rules or strategies.

    NAME is a rule option, strategy, strategy.WHO or strategy.WHO.PARAMETER.
    """
    _print(steelyard.sweep(**given), as_json)


@command(*_PLAYING)
@click.argument("game")
@click.option("--change", multiple=True, metavar="NAME=VALUE", help="NAME is as for sweep. Repeatable.")
def compare(as_json: bool, **given: Any) -> None:
    """Measure the effect of a change, on paired deals."""
    _print(steelyard.compare(**given), as_json)


@command(*_PLAYING, "target", "band")
@click.argument("game")
@click.option("--playtests", metavar="FILE", help="A CSV file of real games, to set beside each rung.")
def check(as_json: bool, **given: Any) -> int:
    """Is it fair? Exit 0 if so, 1 if not, and 3 if --games (100k) are too few to tell."""
    result = steelyard.check(**given)
    _print(result, as_json)
    return {"fair": 0, "unfair": 1, "inconclusive": 3}[result.verdict]


@command(*(flag for flag in _PLAYING if flag != "strategy"))
@click.argument("game")
@click.option("--entrant", "entrants", multiple=True, metavar="SPEC", help="A strategy. Repeatable.")
def tournament(as_json: bool, **given: Any) -> None:
    """Play every entrant against every other, in both roles of a two-player game."""
    _print(steelyard.tournament(**given), as_json)


@command(*_PLAYING)
@click.argument("game")
@click.option("--margin", metavar="X", help="The difference in win rate that matters. [default: 0.02]")
def cards(as_json: bool, **given: Any) -> None:
    """Measure what each card is worth to the player who is dealt it."""
    _print(steelyard.cards(**given), as_json)


@command(*_PLAYING, "vary", "target", "band")
@click.argument("game")
@click.option("--across", multiple=True, metavar="NAME=A,B,...", help="Look for one change that suits all of these.")
@click.option("--max-changes", type=int, metavar="N", help="Options changed at once. [default: all of --vary, or 2]")
def tune(as_json: bool, **given: Any) -> None:
    """Search for the smallest rule changes that make it fair."""
    _print(steelyard.tune(**given), as_json)


@command(*_PLAYING, "target", "band")
@click.argument("game", metavar="GAME|DIR")
@click.option("--effort", type=click.Choice(["quick", "standard", "thorough"]), help="[default: standard]")
def report(as_json: bool, **given: Any) -> None:
    """Write a balance report, as index.html in --out (GAME-report unless told), or draw kept work."""
    path = steelyard.report(**given)
    _print_json({"path": str(path)}) if as_json else _say(f"The report is at {path}")


@command(*_RULES, "seed")
@click.argument("game")
@click.option("--games", metavar="N", help="Games to try. [default: 100]")
@click.option("--out", metavar="DIR", default=".", help="Where to write a game that shows a fault. [default: here]")
def verify(as_json: bool, **given: Any) -> int:
    """Search for a game that breaks the rules' own promises. Exit 1 if there is one."""
    found = steelyard.verify(**given)
    _print_json(found.to_dict()) if as_json else _say(found)
    return int(not found)


@command()
@click.argument("file", metavar="FILE.py")
def new(as_json: bool, file: str) -> None:
    """Write a small working game to start from."""
    path = steelyard.new(file)
    _print_json({"path": str(path)}) if as_json else _say(f"Wrote {path}. Try: steelyard simulate {path}")


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:  # As a program, it would spend a quarter of a short run collecting among its imports.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    try:
        code = int(cli.main(arguments, prog_name="steelyard", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except (InputError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        code = 2
    except (click.Abort, KeyboardInterrupt):
        code = 130
    except BaseException:  # Python itself would exit with 1, which means "unfair", or with a user's sys.exit(0).
        traceback.print_exc()
        click.echo("Error: steelyard crashed, so this is no verdict on the game. The cause is above.", err=True)
        code = CRASHED
    if code == 130 and arguments is None:
        sys.stdout.flush()
        os._exit(code)  # Python would wait for the compiler, or for a user's code that never returns.
    return code


if __name__ == "__main__":
    sys.exit(main())
