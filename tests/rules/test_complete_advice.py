"""One finding says all that one fault needs, and no more than is true of it."""

import pytest

from tests.builders import Json
from tests.trees import lint

HEAD = "---\nname: a\ndescription: Does it.\n---\n"
SERVER = {"command": "notes-mcp"}
LINKS = {".claude/skills/a/SKILL.md": HEAD + "Read [one](references/one.md).\n\nRead [two](references/two.md).\n"}
GUARD = """const input = JSON.parse(require("fs").readFileSync(0, "utf8"));
if (input.toolName === "edit" && input.%s.path) process.exit(2);
"""
HOOK = {".github/hooks/a.json": Json({"hooks": {"PreToolUse": [{"type": "command", "command": "node guard.js"}]}})}
CASES = {
    "every command of a line": (
        {".claude/commands/a.md": "---\ndescription: Checks.\n---\n!`npm run lint && npm test`\n"},
        ["Add Bash(npm run lint), Bash(npm test) to allowed-tools"],
    ),
    "Claude Code's wildcard in a Codex rule": (
        {".codex/rules/a.rules": 'prefix_rule(pattern = ["git", "status:*"], decision = "allow")\n'},
        ['Write "status"'],
    ),
    "skill.md without a folder": ({".github/skills/skill.md": HEAD}, ["Move it to .github/skills/<name>/SKILL.md"]),
    "skill.md in a folder": ({".github/skills/a/skill.md": HEAD}, ["Rename it to SKILL.md"]),
    "an import from the project's root": (
        {"GEMINI.md": "@/docs/style.md\n", "docs/other.md": "Text.\n"},
        ["Write the path from this file's folder"],
    ),
    "an import from elsewhere": ({"GEMINI.md": "@/opt/style.md\n"}, ["Copy the file in"]),
    "a missing folder": (LINKS, ["nor does references/, which the skill names 2 times"]),
    "missing files": (LINKS | {".claude/skills/a/references/zebra.txt": ""}, ["one.md", "two.md"]),
    "servers under another key": (
        {".vscode/mcp.json": Json({"servers": {"a": SERVER}, "mcpServers": {"b": SERVER, "c": SERVER}})},
        ['"b" is the first of 2 servers'],
    ),
    "a script for neither spelling of its event": (
        HOOK | {"guard.js": GUARD % "toolInput"},
        ["Read tool_name", "Read tool_input"],
    ),
    "a script for the other spelling": (
        HOOK | {"guard.js": GUARD % "toolArgs"},
        ["Write the event as preToolUse", "Write the event as preToolUse"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_the_findings_and_their_advice(repo, files, expected):
    messages = [finding.message for finding in lint(repo(files))]
    assert len(messages) == len(expected), messages
    assert all(words in message for words, message in zip(expected, messages, strict=True)), messages


def test_an_error_that_quotes_a_note_is_not_called_one(repo):
    [finding] = lint(repo({".gemini/settings.json": Json({"coreTools": ["read_file", "write_file"]})}))
    assert "That alone would not do" in finding.message
    assert "only a note" not in finding.message
