"""Every example in the rule reference is run: the broken one fires its rule, and the mended one is silent."""

import pytest

from engram_lint.hosts import programs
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
    written = {page.name: page.read_text("utf-8") for page in PROJECT.glob("docs/rules/*.md")}
    assert written == rule_docs.reference(), "run python docs/generate.py"


@pytest.mark.parametrize("host", programs(), ids=lambda host: host.id)
def test_a_summary_names_a_host_only_if_the_rule_is_that_hosts_alone(host):
    for rule in RULES.values():
        if host.title in rule.summary or host.folder in rule.summary:
            shown_for = {example.host for example in examples_of(rule.id)}
            assert shown_for | hosts_that_record(rule) == {host.id}, rule.summary


def hosts_that_record(rule):
    def code_of(host):
        return "".join(path.read_text("utf-8") for path in PROJECT.glob(f"engram_lint/hosts/{host.id}/**/*.py"))

    return {host.id for host in programs() if f"RuleId.{rule.id.name}" in code_of(host)}
