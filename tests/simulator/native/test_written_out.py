"""Each written-out case runs natively and gives CPython's result. A tricky one may bail instead."""

import inspect

import pytest

from differential import everyday_containers, everyday_language, everyday_library, tricky
from differential.compare import AGREED, DIFFERED, compare
from steelyard.simulator.native.machine import Machine

pytestmark = pytest.mark.slow


def cases_in(*modules):
    return [
        pytest.param(function, id=name)
        for module in modules
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__ and not name.startswith("_")
    ]


@pytest.fixture(scope="module")
def machine():
    return Machine()


@pytest.mark.parametrize("case", cases_in(everyday_language, everyday_containers, everyday_library))
def test_everyday_python_runs_natively(machine, case):
    verdict = compare(machine, case)
    assert verdict.kind == AGREED, verdict.detail


@pytest.mark.parametrize("case", cases_in(tricky))
def test_tricky_python_agrees_or_bails(machine, case):
    verdict = compare(machine, case)
    assert verdict.kind != DIFFERED, verdict.detail
