"""Generated programs give CPython's result or bail. `make differential` runs many more."""

import random
from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import Phase, given, settings

from differential.compare import (
    AGREED,
    BAILED,
    DIFFERED,
    RAISED,
    Optimising,
    compare,
    compare_pack,
    smallest_difference,
)
from differential.programs import Program, packs, write_pack
from steelyard.simulator.native.bail import Bail

ALWAYS_BAILS = SimpleNamespace(call=lambda *_: Bail("it always does"))


@pytest.mark.slow
def test_generated_programs_agree_and_few_bail():
    machine, seen = Optimising(), []

    @settings(max_examples=40, phases=[Phase.generate], database=None)
    @given(packs())
    def agrees(pack):
        for which, verdicts in enumerate(compare_pack(machine, pack)):
            seen.extend(verdicts)
            assert DIFFERED not in [verdict.kind for verdict in verdicts], smallest_difference(machine, pack, which)

    agrees()
    reasons = Counter(verdict.detail for verdict in seen if verdict.kind == BAILED)
    assert reasons.total() < 0.1 * sum(verdict.kind != RAISED for verdict in seen), reasons.most_common()


def test_generated_programs_are_well_typed_and_seldom_raise():
    rng = random.Random(0)
    verdicts = [call for _ in range(200) for program in compare_pack(ALWAYS_BAILS, write_pack(rng)) for call in program]
    errors = Counter(verdict.detail for verdict in verdicts if verdict.kind == RAISED)
    assert errors.total() < 0.1 * len(verdicts)
    assert not errors.keys() & {"NameError", "UnboundLocalError", "AttributeError", "TypeError"}


@pytest.mark.parametrize(
    ("answer", "divisor", "kind"),
    [(1.0, 1, AGREED), (1, 1, DIFFERED), (1.0, 0, DIFFERED), (Bail("no"), 1, BAILED), (Bail("no"), 0, RAISED)],
)
def test_a_verdict_tells_types_and_errors_apart(answer, divisor, kind):
    assert compare(SimpleNamespace(call=lambda *_: answer), lambda n: 1 / n, divisor).kind == kind


def test_a_difference_is_shown_without_the_statements_that_it_does_not_need():
    program = Program(("needed = a", "spare = b", "return needed"), ((1, 2, 3, 0.5, "", ()),))
    wrong = SimpleNamespace(call=lambda run, *_: 7 if "needed" in run.__code__.co_varnames else Bail("it is unbound"))
    shown = smallest_difference(wrong, [program], 0)
    assert "needed = a" in shown
    assert "spare" not in shown
    assert shown.endswith("CPython: 1\nNative:  7")
