"""The advice about skills, subagents and servers fits the very form in the file, and each host that is named."""

import pytest

from tests.builders import mcp_json, skill, subagent
from tests.trees import lint

READ_ONLY = "description: Read-only audit."


@pytest.mark.parametrize(
    ("files", "advice"),
    [
        (
            skill(".", f"name: audit\n{READ_ONLY}\nallowed-tools: Read"),
            "For Claude Code, add them to disallowed-tools. For Devin, add them to permissions.deny",
        ),
        (skill(".agents", "allowed-tools: []"), "Remove it: no field of a skill takes tools away"),
        (skill(".claude", f"{READ_ONLY}\nallowed-tools: Read\ndisallowedTools: Bash"), "Add them to disallowedTools"),
        (subagent(".claude", "disallowedTools: Bash(rm *)"), "Move it to permissions.deny in the settings"),
        ({"CLAUDE.md": 'Follow "@rules.md".', "rules.md": "Be brief."}, "Remove the quotes"),
        (mcp_json(command="DEBUG=1 notes-mcp"), "Move the variables to env"),
        (mcp_json(command="cd tools && notes-mcp"), 'make command "sh"'),
    ],
)
def test_the_advice(repo, files, advice):
    (finding,) = lint(repo(files))
    assert advice in finding.message


def test_no_advice_names_a_field_that_the_file_lacks(repo):
    findings = lint(repo(skill(".agents", f"name: audit\n{READ_ONLY}")), notes=True)
    assert [finding.rule for finding in findings] == ["allowed-tools-not-a-restriction"]
    assert "allowed-tools" not in findings[0].message


def test_a_fix_keeps_the_tools_that_are_denied_under_the_other_spelling(repo, cli):
    root = repo(skill(".claude", f"{READ_ONLY}\nallowed-tools: Read\ndisallowedTools: Bash"))
    cli(root, "--fix", "--unsafe-fixes")
    assert "Bash, Edit, Write" in (root / ".claude/skills/audit/SKILL.md").read_text()
    assert lint(root) == []
