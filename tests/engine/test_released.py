"""What users stored with a release keeps working. The files in released/ were made with it, and never change."""

import json

import pytest

from tests.builders import Script, skill
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config
from tests.cases import FAULTS
from tests.trees import PROJECT, lint, rules

RELEASED = PROJECT / "tests/released"
BASELINES = {
    name: baseline
    for path in RELEASED.glob("baselines-*.json")
    for name, baseline in json.loads(path.read_bytes()).items()
}


@pytest.mark.parametrize("case", [case for case in FAULTS if case.id in BASELINES], ids=lambda case: case.id)
def test_a_baseline_still_hides_what_it_recorded(repo, case):
    baseline = BASELINES[case.id]
    recorded = {(entry["path"], entry["rule"]) for entry in baseline["findings"]}
    findings = lint(repo(case.broken | {".engram-lint-baseline.json": json.dumps(baseline)}))
    assert [finding for finding in findings if (finding.path, finding.rule) in recorded] == []


def test_each_setting_still_has_its_effect(repo, cli):
    files = (
        skill("legacy/.claude", "allowed-tools: exec")
        | skill(".claude", "allowed-tools: exec")
        | skill(".claude", "context: fork\nagent: security-reviewer", name="review")
        | skill(".claude", "context: fork\nagent: lawyer\nmodel: sonet", name="advise")
        | claude_hook(command="./guard.sh", timeout=30_000)
        | {"guard.sh": Script()}
    )
    assert len(lint(repo(files))) == 7
    root = repo(files | {".engram-lint.toml": (RELEASED / "settings-0.1.0.toml").read_bytes()})
    assert [(finding.rule, finding.severity) for finding in lint(root, notes=True)] == [
        ("unknown-agent-profile", "warning"),
        ("unknown-tool", "note"),
    ]
    assert cli(root).code == 0


def test_expectations_and_their_baseline_still_hold(repo):
    files = {
        ".engram-lint.toml": (RELEASED / "settings-0.2.0.toml").read_bytes(),
        ".claude/settings.json": '{"permissions": {"defaultMode": "default"}}',
    }
    assert rules(lint(repo(files))) == ["expectation-not-met"] * 4
    assert lint(repo(files | {".engram-lint-baseline.json": json.dumps(BASELINES["expectations"])})) == []


SUPPRESSED = [
    skill(".devin", "agent: lawyer  # engram-lint: ignore[unknown-agent-profile] defined by the legal team"),
    skill(".devin", "# engram-lint: ignore[unknown-tool, unknown-agent-profile]\nagent: lawyer")
    | {".engram-lint.toml": 'ignore = ["unknown-tool"]'},
    {"AGENTS.md": "<!-- engram-lint: ignore-file[agents-md-chain-too-large] -->\n" + "x" * 33_000},
    codex_config('notify = ["notify-send"]  # engram-lint: ignore[user-only-key]'),
]


@pytest.mark.parametrize("files", SUPPRESSED)
def test_each_form_of_suppression_comment_still_suppresses(repo, files):
    assert rules(lint(repo(files))) == []
    assert lint(repo({path: text.replace("engram-lint:", "note:") for path, text in files.items()})) != []
