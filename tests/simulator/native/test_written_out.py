"""Each written-out case runs natively and gives CPython's result. A tricky one may bail instead."""

import inspect
import sys

import pytest

from differential import everyday_containers, everyday_language, everyday_library, subtle, tricky
from differential.compare import AGREED, DIFFERED, Optimising, compare, loaded
from steelyard.simulator.native.bail import Bail
from steelyard.simulator.native.machine import Machine


def cases_in(*modules):
    return [
        pytest.param(function, id=name)
        for module in modules
        for name, function in vars(module).items()
        if inspect.isfunction(function) and function.__module__ == module.__name__ and not name.startswith("_")
    ]


@pytest.fixture(scope="module")
def machine():
    return Optimising()


@pytest.mark.slow
@pytest.mark.parametrize("case", cases_in(everyday_language, everyday_containers, everyday_library))
def test_everyday_python_runs_natively(machine, case):
    verdict = compare(machine, case)
    assert verdict.kind == AGREED, verdict.detail


@pytest.mark.slow
@pytest.mark.parametrize("case", cases_in(tricky, subtle))
def test_tricky_python_agrees_or_bails(machine, case):
    verdict = compare(machine, case)
    assert verdict.kind != DIFFERED, verdict.detail


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        "LOG = []\ndef count():\n    LOG.append(0)\n    return len(LOG)",
        "SUPPLY = {'gold': [0]}\ndef count():\n    pile = SUPPLY['gold']\n    pile[0] += 1\n    return pile[0]",
        "made = 0\ndef count():\n    global made\n    made += 1\n    return made",
        "class Card:\n    made = 0\ndef count():\n    Card.made += 1\n    return Card.made",
        "def count(seen=[]):\n    seen.append(0)\n    return len(seen)",
        "import itertools\nNUMBERS = itertools.count(1)\ndef count():\n    return next(NUMBERS)",
    ],
    ids=["constant", "alias", "global", "class", "default", "iterator"],
)
def test_a_change_that_outlives_the_call_is_kept_or_bails(source):
    machine = Machine()
    with loaded(source + "\n") as module:
        for expected in (1, 2, 3):
            if isinstance(answer := machine.call(module.count), Bail):
                break
            assert answer == expected


@pytest.mark.parametrize("case", cases_in(tricky, subtle))
def test_a_tricky_case_raises_in_cpython_only_if_its_name_says_so(case):
    """One that raised by a slip would agree with any bail."""
    try:
        case()
    except Exception:
        if not case.__name__.endswith("_raises"):
            raise
    else:
        assert not case.__name__.endswith("_raises")


def test_a_wrapper_of_a_built_in_function_agrees_or_bails():
    source = "import functools\n@functools.wraps(abs)\ndef size(n): return abs(n)\ndef case(): return size(-2)\n"
    with loaded(source) as module:
        assert isinstance(answer := Machine().call(module.case), Bail) or answer == 2


@pytest.mark.skipif(sys.version_info < (3, 15), reason="Older Pythons cannot read these.")
@pytest.mark.parametrize(
    "source",
    [
        "def case():\n    return [*pile for pile in ([1, 2], [3])]",
        "def case():\n    return sum(*pile for pile in ([1, 2], [3]))",
        "def case():\n    return {**price for price in ({1: 2}, {3: 4})}",
        "def case():\n    return t'{1}'.values",
        "def case():\n    return frozendict(gold=2)['gold']",
        "lazy import math\ndef case():\n    return math.floor(2.5)",
        "lazy from math import floor\ndef case():\n    return floor(2.5)",
        "class Card:\n    suit: Missing = 2\ndef case():\n    return Card().suit",
    ],
)
def test_the_newest_syntax_agrees_or_bails(source):
    with loaded(source + "\n") as module:
        answer = Machine().call(module.case)
        assert isinstance(answer, Bail) or answer == module.case()
