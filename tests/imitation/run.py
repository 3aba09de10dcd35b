"""Runs tests on Linux as they would meet Windows: `python tests/imitation/run.py [pytest's arguments]`.

It copies the repository into a folder with spaces and accents in its name, which also holds the temporary files and the
cache. Every Python that starts there runs `sitecustomize.py` first. `test_imitation.py` checks that all this took hold.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("STEELYARD_CACHE") or user_cache_path("steelyard"), "Zoë Müller")
"""It is the same each time, so that kernels are compiled once."""


def make_locale(folder):
    """Writes the locale `western`, which has nothing but the encoding cp1252."""
    codes = [
        f"<U{ord(sign):04X}> \\x{byte:02x}" for byte in range(256) for sign in bytes([byte]).decode("cp1252", "ignore")
    ]
    (folder / "codes").write_text("\n".join(["<code_set_name> CP1252", "CHARMAP", *codes, "END CHARMAP\n"]), "ascii")
    (folder / "parts").write_text("LC_CTYPE\nEND LC_CTYPE\n", "ascii")
    # It exits with 1 even so, for the parts that are left out.
    subprocess.run(["localedef", "--force", "--quiet", "-f", "./codes", "-i", "./parts", "./western"], cwd=folder)


def main(arguments):
    copy, package, temporary = HOME / "dépôt cloné", HOME / "steelyard", HOME / "données à jeter"
    for folder in (copy, package, temporary):
        shutil.rmtree(folder, ignore_errors=True)
    unwanted = shutil.ignore_patterns(".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__", "*.egg-info", "build")
    shutil.copytree(ROOT, copy, ignore=lambda at, names: {*unwanted(at, names), *["out"] * (Path(at) == ROOT)})
    shutil.copytree(copy, package)  # As when installed, so that the tests' own files count as a designer's.
    temporary.mkdir()
    make_locale(HOME)
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(str, (HOME, copy / "tests" / "imitation"))),
        "LIKE_WINDOWS": "1",
        "LOCPATH": str(HOME),
        "LC_ALL": "C.UTF-8",
        "PYTHONIOENCODING": "cp1252",
        "PYTHONUTF8": "0",
        "LOKY_MAX_MEMORY_LEAK_SIZE": "4e9",  # A pool asks for this, but with spawn, loky passes no variables on.
        "TMPDIR": str(temporary),
        "STEELYARD_CACHE": str(HOME / "mémoire cachée"),
        "STEELYARD_SHARED": os.environ.get("STEELYARD_SHARED", str(ROOT.parent / "shared")),
    }
    return subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=copy, env=environment).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["-m", "not slow"]))
