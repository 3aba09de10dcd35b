"""Plants each fault in a temporary copy of the package, and fails unless the rule tests catch them all."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from faults.catalogue import FAULTS

ROOT = Path(__file__).parents[2]
NOT_THE_PACKAGE = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "out", "tests")
# Each fault compiles the game again, so the files that only step through single games come first.
QUICKEST_FIRST = ("rules", "variants", "patterns", "options", "properties", "known_values")
SECONDS = 900


def rule_tests(game):
    paths = (ROOT / "tests/simulator/games" / f"test_{game}_{kind}.py" for kind in QUICKEST_FIRST)
    return [path for path in paths if path.exists()]


def run_tests(game, fault=None):
    """The verdict, `passed`, `caught` or `broken`, and the test that caught the fault or else what pytest said."""
    with TemporaryDirectory(prefix="steelyard-faults-") as name:
        folder = Path(name)
        package = shutil.copytree(ROOT, folder / "steelyard", ignore=NOT_THE_PACKAGE)
        if fault:
            source = (package / fault.path).read_text("utf-8")
            if (count := source.count(fault.original)) != 1:
                return "broken", f"{fault.original!r} occurs {count} times in {fault.path}"
            (package / fault.path).write_text(source.replace(fault.original, fault.faulty), "utf-8")
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([name, str(ROOT / "tests")]),
            "STEELYARD_CACHE": str(folder / "cache"),
            "FAULTS_FOLDER": name,
        }
        command = [sys.executable, "-m", "pytest", "-xq", "--tb=short", "-p", "faults.verdict"]
        command += ["-p", "no:cacheprovider", *rule_tests(game)]
        try:
            done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            return "broken", f"the tests did not end within {SECONDS} seconds"
        if done.returncode == 1 and (folder / "caught.json").exists():
            return "caught", json.loads((folder / "caught.json").read_text("utf-8")).rpartition("/games/")[2]
        return "broken" if done.returncode else "passed", (done.stdout + done.stderr)[-3000:].strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="plant only the faults whose game and name hold all of these")
    words = parser.parse_args().words
    faults = [fault for fault in FAULTS if all(word.lower() in str(fault) for word in words)]
    if not faults:
        parser.error("no fault has all these words. The faults are:\n" + "\n".join(map(str, FAULTS)))

    started, caught = time.monotonic(), 0
    for game in dict.fromkeys(fault.game for fault in faults):
        verdict, detail = run_tests(game)
        if verdict != "passed":
            sys.exit(f"The tests of {game} fail without any fault:\n{detail}")
        print(f"passed    {game}: no fault", flush=True)
        for fault in (fault for fault in faults if fault.game == game):
            verdict, detail = run_tests(game, fault)
            caught += verdict == "caught"
            label = {"caught": "caught", "passed": "SURVIVED", "broken": "BROKEN"}[verdict]
            print(f"{label:9} {fault}\n          {detail}", flush=True)
    print(f"{caught} of {len(faults)} faults caught, in {time.monotonic() - started:.0f} seconds.")
    return int(caught < len(faults))


if __name__ == "__main__":
    sys.exit(main())
