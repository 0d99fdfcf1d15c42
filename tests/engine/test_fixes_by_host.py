"""Fixes of Cursor's files, which are not all valid YAML."""

import pytest

from tests.builders import Json, subagent, text_of
from tests.builders.cursor import claude_hooks, cursor_cli, cursor_hook, cursor_rule


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (cursor_rule('paths:\n  - "src/**"\n  - lib/*.ts\ndescription: Money'), "globs: src/**,lib/*.ts\ndescription"),
        (cursor_rule('paths: [\n  "a.ts", # one\n  "b.ts"\n]'), "---\nglobs: a.ts,b.ts\n---"),
        (cursor_rule("trigger: always_on"), "---\nalwaysApply: true\n---"),
        (subagent(".cursor", "tools: Read"), "readonly: true\ntools: Read"),
        (cursor_hook(matcher="mcp__notes__search"), '"MCP:search"'),
        (cursor_cli(version=1), '{\n  "permissions"'),
        (
            claude_hooks(command="ls", args=["${CLAUDE_PROJECT_DIR}/a", "b c"]),
            r'''"ls \"${CLAUDE_PROJECT_DIR}/a\" 'b c'"''',
        ),
    ],
)
def test_a_fix_for_cursor_leaves_nothing_to_report(repo, cli, files, expected, newline):
    ((path, content),) = files.items()
    root = repo({".cursor/mcp.json": Json({}), path: text_of(content).replace("\n", newline)})
    assert cli(root, "--fix", "--unsafe-fixes", "--notes").out == ""
    assert expected.replace("\n", newline) in (root / path).read_bytes().decode()
