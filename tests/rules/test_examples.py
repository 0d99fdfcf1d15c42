"""Every example in the rule reference is run: the broken one fires its rule, and the mended one is silent."""

import pytest

from engram_lint.reports import rule_docs
from engram_lint.rules import RULES
from engram_lint.rules.evidence import examples_of
from tests.trees import PROJECT, lint, rules

EXAMPLES = [
    pytest.param(rule, example, id=f"{rule.id}-{example.host}-{example.form}")
    for rule in RULES.values()
    for example in examples_of(rule.id)
]


@pytest.mark.parametrize(("rule", "example"), EXAMPLES)
def test_the_broken_example_fires_only_its_rule_and_the_mended_one_nothing(repo, rule, example):
    notes = rule.severity == "note"
    assert set(rules(lint(repo(example.broken), notes=notes))) == {rule.id}
    assert lint(repo(example.mended), notes=notes) == []


def test_every_rule_is_documented():
    assert [
        rule.id for rule in RULES.values() if not (rule.summary and rule.explanation and examples_of(rule.id))
    ] == []


def test_the_rule_reference_is_up_to_date():
    assert (PROJECT / "docs/rules.md").read_text("utf-8") == rule_docs.reference()
