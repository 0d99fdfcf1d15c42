"""Skills and subagents that keep more tools than they say: faults and look-alikes."""

import pytest

from tests.builders import gemini, markdown, skill
from tests.builders.claude import settings
from tests.builders.codex import codex_subagent
from tests.rules.fault import Fault
from tests.trees import graded, lint, said_of_cursor, write


def claiming_subagent(fields="", description="Read-only review.", body="Report each defect."):
    return {".claude/agents/a.md": markdown(f"name: a\ndescription: {description}\n{fields}", body)}


READ_ONLY = "description: Read-only audit."


FAULTS = [
    Fault(skill(".claude", "", "```\n!`npm test`\n!`make`\n```"), "skill-command-not-approved"),
    Fault(
        skill(".", f"name: audit\n{READ_ONLY}\nallowed-tools: Read"),
        "allowed-tools-not-a-restriction",
        "For Claude Code, add them to disallowed-tools. For Devin, add them to permissions.deny",
    ),
    Fault(
        skill(".agents", "allowed-tools: []"),
        "allowed-tools-not-a-restriction",
        "Remove it: no field of a skill takes tools away",
    ),
    Fault(
        skill(".claude", f"{READ_ONLY}\nallowed-tools: Read\ndisallowedTools: Bash"),
        "allowed-tools-not-a-restriction",
        "Add them to disallowedTools",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "writes its report": {
        ".devin/agents/scout.md": "---\ndescription: Read-only scout.\n---\nDo not write anything except the report.\n"
    },
    "a read-only skill that writes its report": skill(
        ".claude", "allowed-tools: Read, Write", "- **Read-only.** Never fix issues."
    ),
    "a read-only subagent where nothing can edit": (
        gemini.settings(tools={"core": ["read_file"]})
        | {".gemini/agents/a.md": markdown("name: a\ndescription: Read-only reviewer. Never edits files.")}
    ),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


CURSOR_FORMS = {
    "a read-only claim": (
        (
            {".cursor/agents/a.md": markdown("description: Read-only reviewer. It cannot edit files.")},
            "warning subagent-not-read-only",
        )
    ),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        (claiming_subagent(), "warning"),
        (claiming_subagent('tools: "*"'), "warning"),
        (claiming_subagent("disallowedTools: Write"), "warning"),
        (claiming_subagent(description="Reviews.", body="You are a read-only reviewer."), "warning"),
        (claiming_subagent(description="Reviewer that cannot edit files."), "warning"),
        (claiming_subagent("tools: Read, Write"), None),
        (claiming_subagent("tools: Read, Write, Edit", body="Write your findings to reports/audit.md."), None),
        (claiming_subagent(description="Reviews. Never modifies code."), None),
        (
            {path: text.replace("Reviews a", "Read-only review of a") for path, text in codex_subagent("").items()},
            "note",
        ),
        (claiming_subagent(description="Implements features. Not for read-only review."), None),
        (claiming_subagent("tools: Read, Bash"), None),
        (claiming_subagent("permissionMode: plan"), None),
        (claiming_subagent("tools: Read\nmemory: user\ndisallowedTools: Edit, Write"), None),
        (claiming_subagent() | settings(permissions={"deny": ["Edit(**)"]}), None),
        (claiming_subagent(description="Tunes queries on the read-only replica."), None),
    ],
)
def test_a_subagent_that_says_it_only_reads(tmp_path, files, severity):
    assert graded(write(tmp_path, files)) == ([("subagent-not-read-only", severity)] if severity else [])


def test_a_restriction_that_the_host_ignores_is_the_only_finding(tmp_path):
    assert [finding.rule for finding in lint(write(tmp_path, claiming_subagent("allowed-tools: Read")))] == [
        "restriction-ignored"
    ]


def test_no_advice_names_a_field_that_the_file_lacks(repo):
    findings = lint(repo(skill(".agents", f"name: audit\n{READ_ONLY}")), notes=True)
    assert [finding.rule for finding in findings] == ["allowed-tools-not-a-restriction"]
    assert "allowed-tools" not in findings[0].message


def test_a_fix_keeps_the_tools_that_are_denied_under_the_other_spelling(repo, cli):
    root = repo(skill(".claude", f"{READ_ONLY}\nallowed-tools: Read\ndisallowedTools: Bash"))
    cli(root, "--fix", "--unsafe-fixes")
    assert "Bash, Edit, Write" in (root / ".claude/skills/audit/SKILL.md").read_text()
    assert lint(root) == []
