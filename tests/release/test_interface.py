"""A program written against a release keeps working. Anything may be added, and nothing removed or changed."""

import json
from pathlib import Path

import pytest

import steelyard
from release.observe import evaluate, label, lost, pinned, seen_by_a_strategy, shape, signature, unpack


def each(name):
    return pytest.mark.parametrize(("release", "case", "old"), pinned(name), ids=label)


@each("signatures")
def test_a_public_name_keeps_its_arguments_their_order_and_their_defaults(release, case, old):
    assert case in steelyard.__all__
    new = signature(case)
    assert not lost(old, new)
    added = {name: own for name, own in new.get("arguments", {}).items() if name not in old["arguments"]}
    assert all("default" in own for own in added.values())


@each("common")
def test_a_question_keeps_the_common_keywords_and_their_defaults(release, case, old, command):
    def answer(call):
        found = evaluate(call, command)
        if isinstance(found, Path):
            return found
        return json.loads(json.dumps(found.to_dict()), object_hook=lambda own: own | {"seconds": 0})

    unpack(release)
    assert answer(f"{case[:-1]}, **{old})") == answer(case)


@each("flags")
def test_a_command_keeps_its_flags(release, case, old, command):
    def known(flag, takes_value):
        return command(f"{case} {flag}{'=1' * takes_value} --help").code == 0

    assert not known("--no-such-flag", True)
    assert [flag for flag, takes_value in old.items() if not known(flag, takes_value)] == []


@each("shapes")
def test_an_answer_keeps_its_keys_attributes_and_columns(release, case, old, command):
    unpack(release)
    assert not lost(old, shape(evaluate(case, command)))


@each("values")
def test_defaults_and_exit_codes_stay(release, case, old, command):
    unpack(release)
    assert not lost(old, json.loads(json.dumps(evaluate(case, command))))


@each("views")
def test_a_strategy_sees_the_same_fields_with_the_same_values(release, case, old):
    assert not lost(old, seen_by_a_strategy(case, {field: own["size"] for field, own in old.items()}))
