"""`make faults` is slow and runs outside CI, so these keep it in step with the source."""

import pytest
from numba.core.errors import TypingError

from faults.catalogue import FAULTS
from faults.run import ROOT
from faults.verdict import is_about_a_rule


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_original_text_occurs_exactly_once(fault):
    count = (ROOT / fault.path).read_text("utf-8").count(fault.original)
    assert count == 1, f"{fault.path} has changed: update this fault in tests/faults/catalogue.py"


def test_code_that_does_not_compile_or_import_is_not_a_caught_fault():
    errors = [TypingError("x"), ImportError(), SyntaxError(), ExceptionGroup("", [AssertionError(), NameError()])]
    assert not any(map(is_about_a_rule, errors))
    assert is_about_a_rule(AssertionError())
