"""What a user's program can see of steelyard, as plain data. The same code pins a release and tests later ones.

It uses nothing but `steelyard.__all__` and the command line, so it runs on any release.
"""

import hashlib
import inspect
import json
import math
import shutil
import tarfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

import steelyard

RELEASES = sorted((Path(__file__).parents[1] / "data").glob("release-*"))
DIGESTS = Path(__file__).with_name("digests.txt")
HERE = "$HERE"
"""Stands in stored manifests for the folder in which the work was done."""


def read(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))


def pinned(name):
    """(release, case, what the release gave), for each case in every release's file of that name."""
    return [(release, *item) for release in RELEASES for item in read(release / f"{name}.json").items()]


def label(value):
    return value.name if isinstance(value, Path) else value if isinstance(value, str) else ""


def replace_in_json(folder, old, new):
    for path in folder.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(json.dumps(old)[1:-1].encode(), json.dumps(new)[1:-1].encode()))


def unpack(release, kept=("run", "comparison")):
    """Makes the current folder that of a user of the release, with these folders of kept work."""
    shutil.copytree(release / "files", ".", dirs_exist_ok=True)
    for name in kept:
        with tarfile.open(release / "kept" / f"{name}.tar.xz") as archive:
            archive.extractall(filter="data")
    replace_in_json(Path.cwd(), HERE, str(Path.cwd()))


def lost(old, new, place=""):
    """Where `new` lacks or changes something that `old` holds. A dict may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}/{key} is gone" for key in old if key not in new]
        return gone + [fault for key in old if key in new for fault in lost(old[key], new[key], f"{place}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [fault for n, item in enumerate(old) for fault in lost(item, new[n], f"{place}/{n}")]
    close = isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, abs_tol=1e-12)
    return [] if close or old == new else [f"{place} was {old!r}, and is {new!r}"]


def evaluate(expression, command):
    """`printed(LINE)` is what a command prints with `--json`: a list, if that is several lines."""

    def printed(line):
        done = command(f"{line} --json")
        assert done.code in (0, 1, 3) and done.out, done.err
        lines = [json.loads(own) for own in done.out.splitlines()]
        return lines if len(lines) > 1 else lines[0]

    public = {name: getattr(steelyard, name) for name in steelyard.__all__}
    return eval(expression, public | {"printed": printed, "command": command, "Path": Path})


def signature(name):
    """The arguments that a call can name. Only steelyard makes instances of its classes."""
    thing = getattr(steelyard, name)
    if inspect.isclass(thing):
        return {"bases": {base.__name__: True for base in thing.__mro__ if base.__module__ == "builtins"}}
    arguments = {}
    for place, own in enumerate(inspect.signature(thing).parameters.values()):
        if own.kind not in (own.VAR_KEYWORD, own.VAR_POSITIONAL):
            arguments[own.name] = {"by name": own.kind != own.POSITIONAL_ONLY}
            arguments[own.name] |= {} if own.kind == own.KEYWORD_ONLY else {"place": place}
            arguments[own.name] |= {} if own.default is own.empty else {"default": repr(own.default)}
    return {"arguments": arguments}


def shape(value):
    """Each path to a key, an attribute or a column, with the kinds of value that are found there."""
    found = defaultdict(dict)
    for path, kind in _walk(value, ""):
        found[path] |= {kind: True} if kind else {}
    return dict(found)


def _walk(value, path):
    if value is None or isinstance(value, bool | np.bool_ | str | Path):
        kinds = {str: "text", Path: "path", bool | np.bool_: "truth"}
        yield path, next((name for kind, name in kinds.items() if isinstance(value, kind)), None)
    elif isinstance(value, int | float | np.number):
        yield path, "number"
    elif isinstance(value, pd.DataFrame):
        yield path, f"table by {value.index.name or 'row'}"
        yield from ((f"{path}[{column!r}]", None) for column in value)
    elif isinstance(value, dict):
        yield path, "dict"
        for key, item in value.items():
            yield from _walk(item, f"{path}[{key!r}]")
    elif isinstance(value, list | tuple):
        yield path, "list"
        for item in () if path.endswith(("warnings", "warnings']")) else value:
            yield from _walk(item, f"{path}[]")
    else:
        for name in (name for name in dir(value) if not name.startswith("_")):
            item = getattr(value, name)
            if name == "to_dict":
                yield from _walk(item(), f"{path}.to_dict()")
            elif not callable(item):
                yield from _walk(item, f"{path}.{name}")


def seen_by_a_strategy(game, sizes=None):
    """For each field of a view or a move: its size, and a hash of its values over two games.

    With `sizes`, only those fields are read, and only that much of each, since an array may grow.
    """
    seen, found = defaultdict(set), dict(sizes or {})

    def look(view, moves, rng):
        for kind, things in (("view", [view]), ("move", moves)):
            if sizes is None:
                found.update({f"{kind}.{name}": np.shape(getattr(things[0], name)) for name in things[0]._fields})
            for field in (field for field in found if field.startswith(kind)):
                values = np.array([getattr(thing, field.partition(".")[2]) for thing in things])
                seen[field].add(repr(values[(..., *map(slice, found[field]))].tolist()))
        return rng.choice(moves)

    steelyard.simulate(game, strategy=look, games=2, workers=1)
    return {field: {"size": list(found[field]), "values": _hash(values)} for field, values in seen.items()}


def _hash(texts):
    return hashlib.sha256("".join(sorted(texts)).encode()).hexdigest()[:16]


def versions(folder):
    """The versions of the strategy families in kept work, as in `mcts=1,random=1`, or `-` for none."""
    players = read(Path(folder, "steelyard.json"))["players"]
    return ",".join(sorted({f"{own['family']}={own['version']}" for own in players if "version" in own})) or "-"


def digests():
    """For the arguments of each `simulate` command, its digest under each set of versions."""
    table = defaultdict(dict)
    for line in DIGESTS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            digest, families, arguments = line.split(maxsplit=2)
            assert families not in table[arguments], f"{line} gives a second digest to the same versions"
            table[arguments][families] = digest
    return dict(table)


def play(arguments, command, out):
    """The versions that play these games, and their digest."""
    done = command(f"simulate {arguments} --workers 1 --json --out {out}")
    assert done.code == 0, done.err
    return versions(out), done.json()["digest"]


def figures(folder):
    """All that kept work gives when it is loaded, but for times and warnings."""
    work = steelyard.load(folder)
    found = {key: value for key, value in work.to_dict().items() if key not in ("seconds", "warnings")}
    if isinstance(work, steelyard.Run):
        tables = ("seats", "sides", "ends", "lengths", "scores", "counters")
        found["tables"] = {name: json.loads(getattr(work, name).to_json(double_precision=15)) for name in tables}
    return found


def runs_in(folder):
    return sorted(path.parent.as_posix() for path in Path(folder).rglob("games") if path.is_dir())


def run_digests(folder):
    return {run: steelyard.load(run).digest for run in runs_in(folder)}
