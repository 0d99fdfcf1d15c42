"""Our answers to "may the agent do this?" against the real programs, on generated rules and harmless calls."""

import os
from collections import Counter

import pytest

from tests.decisions import Model
from tests.rules.rules_file_samples import FAILING, INVALID, VALID

from . import codex, generated_permissions, verdicts

# A larger number gives a longer hunt for disagreements.
SESSIONS = int(os.environ.get("DECISION_SESSIONS", "12"))


@pytest.mark.parametrize(
    ("host", "generate", "observe"),
    [
        ("claude", generated_permissions.for_claude, verdicts.of_claude),
        ("codex", generated_permissions.for_codex, verdicts.of_codex),
    ],
    ids=["claude", "codex"],
)
def test_no_decision_is_wrong_and_few_are_unknown(repo, host, generate, observe):
    counts, wrong = Counter(), []
    for seed in range(SESSIONS):
        files, calls = generate(seed)
        tree = repo(files)
        model = Model(tree, host)
        # The calls change the tree, so our answers come first.
        ours = [model.decide(*call) for call in calls]
        for call, decision, observed in zip(calls, ours, observe(tree, calls), strict=True):
            verdict = decision.verdict.value
            counts[verdict] += 1
            if verdict not in (observed.verdict, "unknown"):
                wrong.append(f"seed {seed}, {call}: {verdict} ({decision.reason}), but {observed.verdict}")
    print(f"{host}: {counts.total()} decisions, {len(wrong)} wrong, {dict(counts)}")
    assert not wrong, "\n".join(wrong)
    assert counts.total() >= 300
    assert counts["unknown"] <= counts.total() * 0.05
    assert min(counts["denied"], counts["asks"], counts["allowed"]) >= 20


@pytest.mark.parametrize("text", VALID + INVALID + FAILING)
def test_codex_loads_exactly_the_rules_files_that_we_call_valid(repo, text):
    checked = codex.command(repo({"a.rules": text}), "execpolicy", "check", "--rules", "a.rules", "a")
    assert (checked.returncode == 0) == (text in VALID), checked.stderr
