"""The command line: reads arguments, calls one function, prints."""

import atexit
import gc
import io
import json
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing, redirect_stdout, suppress
from functools import partial, wraps
from typing import Any

import click

import steelyard
from steelyard.simulator.errors import InputError, SteelyardWarning

CRASHED = 70
Command = Callable[..., Any]
_FLAGS: dict[str, Callable[[Command], Command]] = {}


def _flag(name: str, metavar: str, text: str, *argument: str, **more: Any) -> None:
    _FLAGS[name] = click.option(f"--{name}", *argument, metavar=metavar, help=text, **more)


_repeated, _whole = partial(_flag, multiple=True), partial(_flag, type=int)
_whole("players", "N", "Short for --rule players=N.")
_repeated("rule", "NAME=VALUE", "Set a rule option. Repeatable.")
_flag("rules", "FILE", "Read rule options from a TOML file first.")
_repeated("strategy", "[WHO=]SPEC", "For a side, a seat or everyone. Repeatable; later ones win. [default: casual]")
_flag("games", "N", "Games per configuration: 2500, 10k, 2M or 1e6.")
_whole("seed", "N", "The same seed gives the same games. [default: 0]")
_whole("workers", "N", "Never changes a result. [default: all cores]")
_flag("engine", "auto|native|python", "What plays a plain Python game. Never changes a result. [default: auto]")
_repeated("target", "SIDE=RATE", "A fair share, or the win rate that a co-operative game should have. [default: even]")
_flag("band", "X", "How far from it is still fair, as a part of it. [default: 0.1]")
_repeated("vary", "NAME=A,B,...", "Values, or a range: 2..5. Repeatable.")
_flag("cluster", "ADDRESS", "Play on this Dask cluster, or on a local one.")
_flag("out", "DIR", "Keep the work in this folder.")
_flag("records", "FILE", "Also write every game to this file, as a record.")
_flag("precision", "X", "Play until every rate is known to within this, such as 0.002.")
_repeated("change", "NAME=VALUE", "NAME is as for sweep. Repeatable.")
_flag("playtests", "FILE", "Real games, as a CSV file or as records, to set beside each rung.")
_repeated("entrant", "SPEC", "A strategy. Repeatable.", "entrants")
_flag("margin", "X", "The difference in win rate that matters. [default: 0.02 if dealt, 0.05 if taken]")
_flag("basis", "dealt|taken", "Measure cards by being dealt, or by being taken. [default: taken, if players choose]")
_repeated(
    "across",
    "NAME=A,B,...",
    "Look for one change that suits all of these, and the best for each. A --target may list a rate for each.",
)
_flag("aim", "seats|cards|factions", "What to even out. [default: seats]")
_flag("length", "LOW..HIGH", "The range in which the mean length must lie.")
_repeated("lock", "CARD", "A card, cell or rule that must stay as it is. Repeatable.")
_FLAGS["levers"] = click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=A,B,...]",
    help="A rule, a cell or a column ('cards.*.points') that may change, and its values: 2..5. Repeatable.",
)
_whole("max-changes", "N", "Options changed at once. [default: all of --vary, or 2]")
_FLAGS["no-engine"] = click.option(
    "--engine",
    type=click.Choice(["auto", "native", "python"]),
    expose_value=False,
    help="Has no effect here: Python steps through a plain game.",
)
_FLAGS["watch"] = click.option("--watch", is_flag=True, help="Answer again whenever the game or its tables are saved.")
_FLAGS["all-games"] = click.option("--all-games", is_flag=True, help="Play all of --games, even if fewer settle it.")
_RULES = "players rule rules"
_PLAYING = f"{_RULES} strategy games seed workers engine cluster out"


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="steelyard", prog_name="steelyard")
def cli() -> None:
    """Find out whether a board game is fair, by playing it millions of times."""


def command(flags: str = "", **settings: Any) -> Callable[[Command], Command]:
    """A decorator that adds a command with `--json` and these `_FLAGS`. The command gets only what the user gave."""

    def add(function: Command) -> Command:
        @wraps(function)
        def call(**given: Any) -> Any:
            # Whatever a user's own code prints goes to standard error, and only we write to the output.
            click.get_current_context().obj = sys.stdout
            with redirect_stdout(sys.stderr), warnings.catch_warnings(action="default", category=SteelyardWarning):
                warnings.showwarning = partial(_show_warning, warnings.showwarning)
                try:
                    if given.pop("watch", False):
                        return _watch(given)
                    return function(**_arguments(given))
                except KeyboardInterrupt as stop:
                    _tell_interruption(stop, given["as_json"])
                    return 130
                except BrokenPipeError:  # The reader, such as `head`, has had enough.
                    os.dup2(os.open(os.devnull, os.O_WRONLY), click.get_current_context().obj.fileno())
                    return 141

        wrapped: Command = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")(call)
        for flag in reversed(flags.split()):
            wrapped = _FLAGS[flag](wrapped)
        return cli.command(**settings)(wrapped)

    return add


def question(name: str, flags: str, summary: str, exits: dict[str, int] | None = None) -> None:
    """Adds the command that calls `steelyard.NAME` and prints its result. `exits` gives a code for each verdict."""

    @command(flags, name=name, help=summary)
    @click.argument("game")
    def ask(as_json: bool, **given: Any) -> int:
        _print(result := getattr(steelyard, name)(**given), as_json)
        return exits[result.verdict] if exits else 0


def _watch(given: dict[str, Any]) -> int:
    """Runs the present command again at each save, until Ctrl-C."""
    from steelyard.analysis.watch import Saved, Update, refuse_unless_watchable, watch
    from steelyard.reports import watching

    question, as_json = getattr(steelyard, str(click.get_current_context().command.name)), given["as_json"]

    def arguments() -> dict[str, Any]:
        return _arguments({name: value for name, value in given.items() if name != "as_json"})

    refuse_unless_watchable(given)
    with suppress(KeyboardInterrupt), closing(watch(question, arguments, [given["game"], given["rules"]])) as steps:
        for step in steps:
            if isinstance(step, Saved):
                click.echo(watching.tell_saved(step), err=True)
                continue
            if isinstance(step, Update):
                with _output():
                    _print_json(watching.as_json(step)) if as_json else watching.print_update(step)
                    sys.stdout.flush()
                _warn_of(step.found)
            else:
                _tell_error(step)
            if not isinstance(step, Update) or step.is_full:
                click.echo(watching.WAITING, err=True)
    return 130


def _tell_error(error: BaseException) -> int:
    if isinstance(error, InputError | OSError):
        click.echo(f"Error: {error}", err=True)
        return 2
    traceback.print_exception(error)
    click.echo("Error: steelyard crashed, so this is no verdict on the game. The cause is above.", err=True)
    return CRASHED


def _show_warning(otherwise: Callable[..., None], message: object, category: type[Warning], *where: Any) -> None:
    if category is SteelyardWarning:
        click.echo(f"Warning: {message}", err=True)
    else:
        otherwise(message, category, *where)


def _arguments(given: dict[str, Any]) -> dict[str, Any]:
    if "rule" in given:
        from steelyard.analysis.request.inputs import given_rules

        typed = given_rules(_pairs(given.pop("rule"), "--rule"), given.pop("players", None))
        given["rules"] = given_rules(given["rules"]) | typed
    if "strategy" in given:
        from steelyard.strategies.seating.specs import by_who

        given["strategy"] = by_who(given["strategy"]) or None
    for name in given.keys() & {"target", "vary", "across", "change"}:
        may_be_bare, flags = name == "vary" and "aim" in given, given[name]
        given[name] = _pairs([flag + "=" * (may_be_bare and "=" not in flag) for flag in flags], f"--{name}")
        if len(given[name]) < len(flags):
            raise InputError(f"--{name} names the same thing twice. Give each name once.")
    return {name: value for name, value in given.items() if value is not None}


def _pairs(flags: Sequence[str], name: str) -> dict[str, str]:
    for flag in flags:
        if "=" not in flag:
            raise InputError(f"Write {name} as NAME=VALUE, not as {flag!r}.")
    # A card's name may hold a = of its own.
    found = (re.match(r"(?!strategy)(\w+\.[^=]*=.*\.\w+)=(.*)|([^=]*)=(.*)", flag, re.DOTALL) for flag in flags)
    return {(pair[1] or pair[3]).strip(): pair[2] or pair[4] or "" for pair in filter(None, found)}


def _tell_interruption(stop: KeyboardInterrupt, as_json: bool) -> None:
    runs, folder = getattr(stop, "runs", []), getattr(stop, "folder", None)
    if as_json and runs:
        summaries = [run.to_dict() for run in runs]
        _print_json({"interrupted": True} | (summaries[0] if len(runs) == 1 else {"runs": summaries}))
    elif runs:
        from steelyard.reports.terminal import print_so_far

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
        from steelyard.reports.terminal import print_result

        with _output():
            print_result(result)
            sys.stdout.flush()
    _warn_of(result)


def _warn_of(result: Any) -> None:
    for warning in getattr(result, "warnings", ()):
        click.echo(f"Warning: {warning}", err=True)


_BATCH, _JUDGED = f"{_PLAYING} records precision watch", f"{_PLAYING} target band"
_NAMES = "NAME is a rule option, strategy, strategy.WHO or strategy.WHO.PARAMETER."
_ENTERED = f"{_RULES} games seed workers engine cluster out entrant"
_TUNED = f"{_JUDGED} levers across max-changes aim length lock margin basis"
_IS_IT_FAIR = "Is it fair? Exit 0 if so, 1 if not, and 3 if --games (100k) are too few to tell."
_EXITS = {"fair": 0, "unfair": 1, "inconclusive": 3}
question("simulate", _BATCH, "Play a batch of games and print who won. Unless told: 10,000, or fewer for slow players.")
question("check", f"{_JUDGED} all-games playtests watch", _IS_IT_FAIR, _EXITS)
question("sweep", f"{_JUDGED} vary", f"Play each combination of rules or strategies.\n\n{_NAMES}")
question("compare", f"{_PLAYING} change", "Measure the effect of a change, on paired deals.")
question("tournament", _ENTERED, "Play every entrant against every other, in every role.")
question(
    "cards",
    f"{_PLAYING} margin basis watch",
    "Measure what each card is worth to the player who takes it, or is dealt it.",
)
question("factions", f"{_JUDGED} watch", "Measure each faction, apart from its seat, and each match-up.")
question("tune", _TUNED, "Search for the smallest changes that even out the seats, the cards or the factions.")
question("restrictions", _PLAYING, "Measure what it costs a player to do without each of the game's mechanisms.")


@command()
@click.argument("game", required=False)
@click.option("--export", metavar="DIR", help="Write the game's card tables here, to edit.")
def games(as_json: bool, game: str | None = None, export: str | None = None) -> None:
    """List the games, or one game's sides, rules, endings and strategies."""
    from steelyard.analysis.tools.catalogue import listing
    from steelyard.reports.text.tables import print_table
    from steelyard.simulator.games import OTHERS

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
        _say(OTHERS)


@command(f"{_RULES} seed no-engine")
@click.argument("file")
@click.option("--suggest", metavar="SPEC", help="Ask a strategy for the next move of each game still running.")
def replay(as_json: bool, file: str, **given: Any) -> int:
    """Play records through the rules. Exit 1 if a move is illegal or a result differs."""
    from steelyard.analysis.tools.replay import Replay
    from steelyard.reports.terminal import tell_replayed

    for game in (records := Replay(file, **given)):
        _print_json(game.outcome) if as_json else _say(tell_replayed(game))
        if game.problem:
            click.echo(f"{file}, line {game.line}: {game.problem}", err=True)
    if not as_json:
        _say(f"{records.agreed:,} of {records.played:,} agree with the rules.")
    return int(records.agreed < records.played)


@command(f"{_RULES} strategy")
@click.argument("game")
@click.option("--seat", metavar="WHO", multiple=True, help="A side or seat that you take. Repeatable. [default: 0]")
@click.option("--seed", metavar="N", type=int, help="The same seed gives the same deal. [default: a fresh one]")
@click.option("--records", metavar="FILE", help="Add the game to this file, as a record.")
def play(as_json: bool, **given: Any) -> None:
    """Play against the bots. Type a move or its number, or hint, undo or quit."""
    if as_json:  # The dialogue then goes to standard error.
        _print_json(steelyard.play(**given).to_dict())
    else:
        with _output():
            steelyard.play(**given)


@command("no-engine")
@click.argument("folder", metavar="DIR")
@click.argument("index", type=int)
@click.option("--html", metavar="FILE", is_flag=False, flag_value="", help="Write a viewer. [default: game-INDEX.html]")
def show(as_json: bool, html: str | None = None, **given: Any) -> None:
    """Play one game of a kept run again, move by move. The first has INDEX 0."""
    playback = steelyard.show(html=html == "" or html, **given)
    _say(f"The game is at {playback.page}") if playback.page and not as_json else _print(playback, as_json)


@command("rule rules no-engine")
@click.argument("game")
@click.argument("depth", type=int)
@click.option("--position", help="Start here instead of at the opening.")
def perft(as_json: bool, **given: Any) -> None:
    """Count the move sequences of a given length."""
    nodes = steelyard.perft(**given)
    _print_json({"nodes": nodes}) if as_json else _say(nodes)


@command(f"{_JUDGED} watch")
@click.argument("game", metavar="GAME|DIR")
@click.option("--effort", type=click.Choice(["quick", "standard", "thorough"]), help="[default: standard]")
def report(as_json: bool, **given: Any) -> None:
    """Write a balance report, as index.html in --out (GAME-report unless told), or draw kept work."""
    path = steelyard.report(**given)
    _print_json({"path": str(path)}) if as_json else _say(f"The report is at {path}")


@command(f"{_RULES} seed no-engine")
@click.argument("game")
@click.option("--games", metavar="N", help="Games to try. [default: 100]")
@click.option("--out", metavar="DIR", default=".", help="Where to write a game that shows a fault. [default: here]")
def verify(as_json: bool, **given: Any) -> int:
    """Search for a game that breaks the rules' own promises. Exit 1 if there is one."""
    found = steelyard.verify(**given)
    _print_json(found.to_dict()) if as_json else _say(found)
    return int(not found)


@command(f"{_RULES} seed workers engine")
@click.argument("game")
@click.option("--out", metavar="FILE.json", help="Where to write the player. [default: GAME-player.json]")
@click.option("--against", metavar="SPEC", help="Learn to beat this strategy. [default: learn by self-play]")
@click.option("--games", metavar="N", help="Games to train on. [default: as many as suit the game]")
@click.option("--effort", metavar="X", type=float, help="Train so many times as long as usual. [default: 1]")
def learn(as_json: bool, **given: Any) -> None:
    """Train a player for a plain Python game, and tell its habits. Seat it with --strategy FILE.json."""
    _print(steelyard.learn(**given), as_json)


@command()
@click.argument("file", metavar="FILE.py")
@click.option(
    "--kind", metavar="KIND", help="turns, simultaneous, teams, cooperative, solo or factions. [default: turns]"
)
def new(as_json: bool, **given: Any) -> None:
    """Write a small working game to start from."""
    path = steelyard.new(**given)
    _print_json({"path": str(path)}) if as_json else _say(f"Wrote {path}. Try: steelyard simulate {path}")


def main(arguments: list[str] | None = None) -> int:
    if arguments is None:  # As a program, collect garbage seldom: it would take a quarter of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has no code for most letters.
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # On Windows, click would read the * in `cards.*.points` as a pattern of files.
        code = int(cli.main(arguments, prog_name="steelyard", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        code = 130
    except BaseException as error:  # Python itself would exit with 1, which means "unfair", or a user's sys.exit(0).
        code = _tell_error(error)
    if code == 130 and arguments is None:
        sys.stdout.flush()
        os._exit(code)  # Python would wait for the compiler, or for a user's code that never returns.
    return code


if __name__ == "__main__":
    sys.exit(main())
