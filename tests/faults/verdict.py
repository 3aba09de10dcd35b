"""A pytest plugin that notes which test failed, and whether it failed over a rule."""

import json
import os
from pathlib import Path

import pytest


def is_about_a_rule(error):
    """A wrong answer or a refused move counts. Code that does not compile, import or run proves nothing."""
    from steelyard.simulator.game import IllegalMove

    if isinstance(error, BaseExceptionGroup):
        return all(map(is_about_a_rule, error.exceptions))
    return isinstance(error, AssertionError | IllegalMove | pytest.fail.Exception)


def pytest_collection_finish():
    import steelyard

    if not Path(steelyard.__file__).is_relative_to(os.environ["FAULTS_FOLDER"]):
        pytest.exit(f"The tests import {steelyard.__file__}, and not the copy.")


def pytest_exception_interact(call, report):
    if report.when == "call" and is_about_a_rule(call.excinfo.value):
        Path(os.environ["FAULTS_FOLDER"], "caught.json").write_text(json.dumps(report.nodeid))
