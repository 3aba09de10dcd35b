"""The games and strategies of every release still play, and a seed gives the games that it always gave."""

from pathlib import Path

import pytest

from release.observe import DIGESTS, RELEASES, digests, label, play, unpack

TABLE, pytestmark = digests(), pytest.mark.usefixtures("real_ladder")


def has_files_for(release, arguments):
    files = [word.rpartition("=")[2].partition(":")[0] for word in arguments.split() if ".py" in word]
    return all(Path(release, "files", file).exists() for file in files)


@pytest.mark.parametrize(
    ("release", "arguments"),
    [(release, arguments) for release in RELEASES for arguments in TABLE if has_files_for(release, arguments)],
    ids=label,
)
def test_a_seed_gives_the_same_games_until_a_family_has_a_new_version(release, arguments, command):
    unpack(release, kept=())
    versions, digest = play(arguments, command, "new")
    assert versions in TABLE[arguments], f"Add to {DIGESTS.name}:\n{digest}  {versions:<20}  {arguments}"
    assert digest == TABLE[arguments][versions]
