"""Whole lines of output: the place, the fault with its value, the host's response and the mend."""

import pytest

from tests.builders import mcp_json, skill, subagent
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config, codex_hook

LINES = [
    (
        skill(".devin", "agent: reveiwer") | subagent(".devin"),
        '.devin/skills/audit/SKILL.md:3:8: warning: no subagent is called "reveiwer": Devin needs one of that '
        'name to run the skill. Did you mean "reviewer"? [unknown-agent-profile]',
    ),
    (
        skill(".devin", "agent: checker") | subagent(".devin", file="checker/AGENT"),
        '.devin/skills/audit/SKILL.md:3:8: warning: no subagent is called "checker", since the name field of '
        ".devin/agents/checker/AGENT.md overrides its file name: Devin needs one of that name to run the skill. "
        'Did you mean "reviewer"? [unknown-agent-profile]',
    ),
    (
        claude_hook(timeout="30"),
        '.claude/settings.json:9:24: error: timeout is the text "30", but must be a number: Claude Code ignores the '
        "whole file, its deny rules and hooks included. Write 30 [invalid-value]",
    ),
    (
        claude_hook("Stop", timeout="30"),
        '.claude/settings.json:9:24: error: timeout is the text "30", but must be a number: Claude Code drops this '
        "handler. Write 30 [invalid-value]",
    ),
    (
        codex_hook(timeout=5.0),
        ".codex/hooks.json:9:24: error: timeout is 5.0, but must be a whole number: Codex drops every hook in this "
        "file. Write 5 [invalid-value]",
    ),
    (
        codex_config('model = "é"\nsandbox_mode = "readonly"'),
        '.codex/config.toml:2:16: error: sandbox_mode is "readonly", which is not a known value: Codex refuses to '
        'start. Did you mean "read-only"? [invalid-value]',
    ),
    (
        mcp_json(command="s", args=["--key=$DB_KEY"]),
        '.mcp.json:6:16: warning: args holds "$DB_KEY": Claude Code passes it on as it is. Write ${DB_KEY} '
        "[mcp-variable-not-expanded]",
    ),
    (
        {".claude/skills/a/SKILL.md": "---\r\ndescription: [beta] Audit\r\n---\r\n"},
        ".claude/skills/a/SKILL.md:2:14: error: description starts with an unquoted [, which is YAML syntax, and CRLF "
        "line ends keep the host from repairing that: Claude Code ignores every field, restrictions included, and "
        "still loads it. Put the whole value in quotes [invalid-syntax]",
    ),
]


@pytest.mark.parametrize(("files", "line"), LINES)
def test_line(repo, cli, files, line):
    assert cli(repo(files)).out == line + "\n"
