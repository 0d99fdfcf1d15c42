import pytest

from tests.cases import ALL_CASES, FAULTS
from tests.trees import lint


def is_at(finding, place):
    path, _, lines = place.rpartition(":")
    first, _, last = lines.partition("-")
    return finding.path == path and int(first) <= finding.line <= int(last or first)


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: case.id)
def test_a_fault_is_found_at_its_place(repo, case):
    findings = lint(repo(case.broken))
    there = [finding for finding in findings if any(is_at(finding, place) for place in case.places)]
    assert any(case.says in finding.message for finding in there), findings


@pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: case.id)
def test_a_mended_tree_or_a_trap_is_silent(repo, case):
    assert lint(repo(case.mended)) == []
