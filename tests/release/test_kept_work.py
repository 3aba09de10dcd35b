"""What a release kept opens whole, and goes on to the same result or says why it cannot."""

import html
from pathlib import Path

import pytest

import steelyard
from release.observe import figures, label, lost, pinned, read, run_digests, unpack, versions

pytestmark = pytest.mark.parametrize(("release", "folder", "old"), pinned("kept"), ids=label)


@pytest.fixture(autouse=True)
def unpacked(release, folder, command, real_ladder):
    unpack(release, [folder])


def outdated(folder, old, command):
    """The families in a kept run that have another version now."""
    if not old["command"].startswith("simulate"):
        return set()
    # Kept work goes on with the players that had the rungs then.
    former = {"mcts=1": "--strategy mcts_casual", "heuristic=2": "--strategy steady"}.get(versions(folder), "")
    assert command(f"{old['command']} {former} --games 1 --out now").code == 0
    return {own.partition("=")[0] for own in set(versions(folder).split(",")) - set(versions("now").split(","))}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock"}


def test_it_loads_with_the_same_figures(folder, old):
    if old["figures"]:
        assert not lost(old["figures"], figures(folder))
    else:
        kept, loaded = read(f"{folder}/result.json"), steelyard.load(folder)
        tables = {name: table["rows"] for name, table in kept["tables"].items()}
        assert not lost(tables | kept["figures"] | {"warnings": kept["warnings"]}, loaded.to_dict())
        assert all(set(table["columns"]) <= set(loaded.tables[name]) for name, table in kept["tables"].items())
    assert run_digests(folder) == old["digests"]


def test_it_is_drawn(folder, old, command):
    done = command(f"report {folder} --out page --json")
    assert done.code == 0, done.err
    page = Path(done.json()["path"]).read_text(encoding="utf-8")
    assert read(f"{folder}/steelyard.json")["title"] in html.unescape(page)
    assert "<section" in page
    if (drawn := Path(folder, "index.html")).exists():
        assert page.count("<section") >= drawn.read_text(encoding="utf-8").count("<section") > 1


def test_it_shows_the_game_that_was_played_or_warns(folder, old, command):
    run, record = old["shown"]
    done = command(f"show {run} 3 --json")
    assert done.code == 0, done.err
    assert not lost(record, done.json()) or (outdated(folder, old, command) and "Warning" in done.err)


def test_it_goes_on_as_if_unbroken_or_names_the_family_whose_version_changed(folder, old, command):
    families, before = outdated(folder, old, command), contents(folder)
    for games, digests in ((old["games"], old["digests"]), (old["more"], old["unbroken"])):
        done = command(f"{old['command']} --games {games} --out {folder}")
        if families:
            assert done.code == 2
            assert all(word in done.err for word in (*families, "version")), done.err
            assert contents(folder) == before
        else:
            assert done.code == 0, done.err
            assert not lost(digests, run_digests(folder))
