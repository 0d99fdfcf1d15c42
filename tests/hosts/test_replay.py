"""Replays the rules' examples on the real programs. After a change of pin, a failure here names a fact that moved."""

import importlib
from collections import defaultdict
from pathlib import Path

import pytest

from engram_lint.model.examples import Evidence
from engram_lint.rules import RULES
from engram_lint.rules.evidence import examples_of
from tests.trees import snapshot


def probe_name(rule, example):
    return f"{rule.id}/{example.form}" if example.form else str(rule.id)


# Each module called probes*.py has PROBES: by host, then by "rule" or "rule/form".
PROBES = defaultdict(dict)
for path in sorted(Path(__file__).parent.glob("probes*.py")):
    for host, probes in importlib.import_module(f"{__package__}.{path.stem}").PROBES.items():
        PROBES[host] |= probes

REPLAYED = {
    (probe_name(rule, example), example.host): example
    for rule in RULES.values()
    for example in examples_of(rule.id)
    if example.evidence is Evidence.REPLAYED
}


def test_each_example_that_claims_a_replay_has_a_probe():
    assert set(REPLAYED) == {(rule, host) for host, probes in PROBES.items() for rule in probes}


@pytest.mark.parametrize(("rule", "host"), REPLAYED)
def test_the_host_loses_something_in_the_broken_tree_and_not_in_the_mended_one(repo, cli, rule, host):
    example, works_as_meant = REPLAYED[rule, host], PROBES[host][rule]
    assert not works_as_meant(repo(example.broken)), "the host no longer has this fault"
    assert works_as_meant(repo(example.mended)), "the mend no longer works"

    fixed = repo(example.broken)
    before = snapshot(fixed)
    cli(fixed, "--fix", "--unsafe-fixes")
    if snapshot(fixed) != before:
        assert works_as_meant(fixed), "what --fix wrote does not work"
