import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Numba reads this once, when it is first imported.
os.environ["NUMBA_BOUNDSCHECK"] = "1"

settings.register_profile("steelyard", deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
settings.load_profile("steelyard")


@pytest.fixture(scope="session")
def shared():
    """The folder of material that belongs to other people and so stays outside the repository."""
    folder = Path(os.environ.get("STEELYARD_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs the folder {folder}")
    return folder
