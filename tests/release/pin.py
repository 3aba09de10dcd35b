"""Pins the installed steelyard as a release. In a clean checkout of that release, run

    PYTHONPATH=tests python -m release.pin COMMIT

It writes tests/data/release-COMMIT/, which is never edited afterwards, and adds to digests.txt what that lacks.
First add what is new in the release to the lists below.
"""

import contextlib
import inspect
import io
import json
import re
import shlex
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path
from types import SimpleNamespace

import steelyard
from release import observe
from steelyard.cli import main

ROOT = Path(__file__).resolve().parents[2]
BUILT_IN = ("coraxis", "corvus", "codex")
FILES = {
    "house.toml": "farmer_reveals = 5\n",
    "playtests.csv": "winner,length\nfarmer,20\nravens,25\nravens,30\n",
    "records.jsonl": '{"game": "corvus", "name": "opening", "moves": ["d1-d3", "e5-e2"]}\n'
    '{"game": "corvus", "moves": ["d1-d1"], "illegal": 1}\n',
}

# What each of these gives keeps its keys, attributes and columns.
QUESTIONS = [
    "cards('codex', games=400)",
    "check('coraxis', games=500, playtests='playtests.csv')",
    "compare('coraxis', change={'farmer_reveals': 5}, games=400)",
    "leads('codex', games=1000)",
    "luck('codex', games=400)",
    "ranges('coraxis', games=200)",
    "restrictions('codex', games=200)",
    "sweep('coraxis', vary={'farmer_reveals': [4, 5]}, games=200)",
    "tournament('corvus', entrants=['random', 'novice', 'casual'], games=60)",
    "tune('coraxis', vary={'farmer_reveals': [5]}, games=200)",
    "usage('coraxis', games=200)",
]
PLAYING = "--players 2 --rule nest_size=10 --rule catch_size=2 --rules house.toml --games 200 --seed 1 --workers 1"
JUDGING = f"{PLAYING} --strategy novice --strategy 0=casual --target farmer=0.4 --target ravens=0.6 --band 0.2"
COMMANDS = [
    "games",
    *(f"games {game}" for game in (*BUILT_IN, "examples/pig.py")),
    "games codex --export tables",
    f"simulate coraxis {PLAYING} --strategy novice --precision 0.2 --records played.jsonl --out new",
    *(f"simulate {game} --games 100" for game in ("corvus", "codex")),
    f"check coraxis {JUDGING} --playtests playtests.csv --out new",
    f"sweep coraxis {JUDGING} --vary farmer_reveals=4..5 --vary strategy.ravens=novice,casual --out new",
    f"compare coraxis {PLAYING} --strategy novice --change farmer_reveals=4 --change nest_size=12 --out new",
    f"tournament coraxis {PLAYING} --entrant random --entrant casual --out new",
    "cards codex --players 3 --games 400 --margin 0.05 --out new",
    f"tune coraxis {JUDGING} --vary farmer_reveals=4 --across nest_size=10,12 --max-changes 1 --out new",
    "report race.py --players 2 --strategy random --games 24 --effort thorough",
    "report run --out new",
    "replay records.jsonl --rule max_plies=50 --suggest casual --seed 1",
    "show run 0 --html game.html",
    "perft corvus 2 --position /7/2K4/7/7/1t5/7/7/ --rule king_armed=false",
    "new mine.py",
    "verify race.py --players 2 --rule track=8 --games 5 --seed 1 --out new",
    "verify faulty.py --out new",
]
SHAPES = [
    *QUESTIONS,
    "games()",
    "games('codex')",
    "simulate('codex', games=100)",
    "load('run')",
    "load('comparison')",
    "show('run', 0)",
    "replay('records.jsonl', suggest='casual')",
    "perft('corvus', 1)",
    "new('mine.py')",
    "report('run')",
    "verify('faulty.py', out='new')",
    *(f"printed({line!r})" for line in COMMANDS),
]

# Each of these keeps its value: the defaults that no signature shows, and the exit codes.
VALUES = [
    *(f"games({game!r}).rules['default'].to_dict()" for game in BUILT_IN),
    *(f"dict.fromkeys(games({game!r}).{own}.index, True)" for game in BUILT_IN for own in ("endings", "strategies")),
    *(
        f"{{row['family'] + ' ' + row['name']: True for row in printed('games {game}')['parameters']}}"
        for game in (*BUILT_IN, "examples/pig.py")
    ),
    "[printed('simulate coraxis')[key] for key in ('games', 'seed', 'strategies', 'digest')]",
    "[simulate('coraxis').to_dict()[key] for key in ('games', 'seed', 'strategies', 'digest')]",
    "[[row[key] for key in ('target', 'fair_low', 'fair_high')] for row in printed('check coraxis')['shares']]",
    "printed('sweep coraxis --vary farmer_reveals=5')['cells'][0]['digest']",
    "printed('compare coraxis --change farmer_reveals=5')['after']['digest']",
    "{row['first']: row['games'] for row in printed('tournament coraxis')['matrix']}",
    "printed('tune coraxis --vary farmer_reveals=5')['candidates'][0]['run']['games']",
    "printed('cards codex --games 100')['margin']",
    "printed('verify race.py')['games']",
    "Path(printed('verify faulty.py')['path']).as_posix()",
    "Path(printed('report race.py --players 2 --strategy random --games 24')['path']).parts[-2:],"
    " load('race-report').effort",
    "report('run').parts[-3:]",
    "command('show run 1 --html').code, Path('game-1.html').is_file()",
    "printed('perft corvus 2')",
    "type(plot(load('run'))).__name__, type(plot(load('comparison'))).__name__",
    "bool(verify('race.py', games=5)), bool(verify('faulty.py'))",
    "[command('check ' + own).code for own in ('coraxis --band 0.9', 'coraxis', 'chess', 'codex --games 10')]",
    "[command(line).code for line in ('verify faulty.py', 'replay records.jsonl', '--version', '-h')]",
]

# Each folder's command, the games that it is kept with, and the games that it is later extended to.
KEPT = {
    "run": ("simulate corvus --rule preset=brandubh --seed 7", 40, 100),
    "own-strategy": ("simulate coraxis --strategy 1=examples/strategies/plain.py:fetcher", 10, 20),
    "plain-random": ("simulate examples/tricks.py --strategy random", 40, 100),
    "plain-casual": ("simulate examples/pig.py", 12, 30),
    "comparison": ("compare coraxis --change farmer_reveals=5", 40, 100),
    "report": ("report coraxis --players 2 --effort quick", 24, 48),
}

EXAMPLES = [f"examples/{name}.py" for name in ("pig", "tictactoe", "tricks", "tictactoe_compiled")]
PLAYED = [
    *(
        f"{game} --strategy {rung} --games {games}"
        for game in (*BUILT_IN, *EXAMPLES)
        for rung, games in {"random": 50, "novice": 50, "casual": 50, "expert": 4}.items()
    ),
    *(
        f"{game} --strategy mcts_{rung} --games {games}"
        for game in EXAMPLES[:3]
        for rung, games in {"novice": 50, "casual": 50, "expert": 4}.items()
    ),
    *(f"{game} --strategy {rung},games=100 --games 8" for game in EXAMPLES[:3:2] for rung in ("novice", "expert")),
    "coraxis --strategy mcts,playouts=8,horizon=6 --games 4",
    "coraxis --strategy novice --strategy 1=examples/strategies/plain.py:fetcher --games 20",
    "coraxis --strategy ravens=examples/strategies/batch.py:fruit_first --games 20",
    "corvus --strategy examples/strategies/compiled.py:grabber --games 20",
    "corvus --strategy steady --strategy defenders=heuristic,material=2,king_distance=-1 --games 200",
    "corvus --strategy steady --games 50",
    "corvus --strategy tactician --games 4",
    "examples/pig.py --strategy hold_at --games 50",
    "race.py --strategy random --games 50",
    "race.py --strategy random --strategy 0=daredevil --games 50",
]


def command(line):
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.redirect_stderr(io.StringIO()) as err:
        code = main(shlex.split(line))
    return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue(), json=lambda: json.loads(out.getvalue()))


@contextlib.contextmanager
def desk(release, *kept):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        observe.unpack(release, *kept)
        yield


def write(release, name, cases):
    lines = ",\n".join(f"{json.dumps(case)}: {json.dumps(value)}" for case, value in cases.items())
    (release / f"{name}.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def copy_files(files):
    shutil.copytree(ROOT / "examples", files / "examples", ignore=shutil.ignore_patterns("__pycache__"))
    race = steelyard.new(files / "race.py").read_text(encoding="utf-8")
    for name, text in (FILES | {"faulty.py": race.replace("<= 1,", "< 1,")}).items():
        (files / name).write_text(text, encoding="utf-8")


def keep(release, name):
    line, games, more = KEPT[name]
    for out, count in (("unbroken", more), (name, games)):
        assert command(f"{line} --games {count} --workers 1 --out {out}").code == 0
    run = observe.runs_in(name)[0]
    facts = {
        "command": f"{line} --workers 1",
        "games": games,
        "more": more,
        # Any other command's figures are in its own result.json.
        "figures": observe.figures(name) if run == name else None,
        "digests": observe.run_digests(name),
        "unbroken": {own.replace("unbroken", name, 1): found for own, found in observe.run_digests("unbroken").items()},
        "shown": [run, command(f"show {run} 3 --json").json()],
    }
    observe.replace_in_json(Path(name), str(Path.cwd()), observe.HERE)
    with tarfile.open(release / "kept" / f"{name}.tar.xz", "w:xz") as archive:
        # A report's pictures are most of its size, and nothing reads them.
        archive.add(name, filter=lambda entry: None if entry.name.endswith(".png") else entry)
    return facts


def flags():
    """For each command, whether each of its flags takes a value."""
    names = re.findall(r"^  (\w+)  ", command("--help").out.partition("Commands:")[2], re.M)
    helps = {name: re.findall(r"^  (--[\w-]+)( \S)?", command(f"{name} --help").out, re.M) for name in names}
    return {name: {flag: bool(value) for flag, value in found} for name, found in helps.items()}


def common(question):
    """The keywords that a question takes through `**common`, with the defaults that `simulate` shows for them."""
    annotation = inspect.signature(getattr(steelyard, question.partition("(")[0])).parameters["common"].annotation
    defaults = inspect.signature(steelyard.simulate).parameters
    return {name: defaults[name].default for name in annotation.__args__[0].__annotations__}


def pin(release):
    (release / "kept").mkdir(parents=True)
    copy_files(release / "files")

    def each(cases, look, *kept):
        found = {}
        for case in cases:
            with desk(release, *kept):
                found[case] = look(case)
        return found

    write(release, "kept", each(KEPT, lambda name: keep(release, name), ()))
    write(release, "signatures", {name: observe.signature(name) for name in steelyard.__all__})
    write(release, "common", {question: common(question) for question in [*QUESTIONS, "report('run')"]})
    write(release, "flags", flags())
    write(release, "shapes", each(SHAPES, lambda case: observe.shape(observe.evaluate(case, command))))
    write(release, "values", each(VALUES, lambda case: observe.evaluate(case, command)))
    write(release, "views", {game: observe.seen_by_a_strategy(game) for game in BUILT_IN})
    known = observe.digests()
    with observe.DIGESTS.open("a", encoding="utf-8") as table:
        for arguments, (versions, digest) in each(PLAYED, lambda case: observe.play(case, command, "new")).items():
            if versions not in known.get(arguments, ()):
                table.write(f"{digest}  {versions:<20}  {arguments}\n")


if __name__ == "__main__":
    pin(ROOT / "tests" / "data" / f"release-{sys.argv[1]}")
