"""What Engram writes: faults and look-alikes."""

import pytest

from tests.builders import Json, events, mcp_json
from tests.builders.codex import codex_config
from tests.trees import lint


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((mcp_json("engram", command="engram-mcp") | codex_config('mcp_servers.a.command = "a"'), "only in .mcp.json")),
    ],
)
def test_what_loses_nothing_for_certain_is_a_note(repo, files, words):
    assert [finding.severity for finding in lint(repo(files), notes=True) if words in finding.message] == ["note"]


def hooks_on(host, *names):
    found = {}
    for name in names:
        found |= events(name, command=f"engram agent-hook --host {host}")
    return Json({"hooks": found})


def cursor_hook_on(name):
    return Json({"version": 1, "hooks": {name: [{"command": "engram agent-hook --host cursor"}]}})


CLAUDE_LINKED = {".claude/settings.json": hooks_on("claude", "SessionStart", "UserPromptSubmit")}


@pytest.mark.parametrize(
    ("files", "lacking"),
    [
        ({".gemini/settings.json": hooks_on("gemini", "SessionStart", "BeforeAgent")}, []),
        ({".gemini/settings.json": hooks_on("gemini", "SessionStart")}, ["BeforeAgent"]),
        ({".cursor/hooks.json": cursor_hook_on("sessionStart")}, []),
        ({".cursor/hooks.json": cursor_hook_on("stop")}, ["sessionStart"]),
        (
            CLAUDE_LINKED | {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nTest.\n", ".devin/config.json": "{}"},
            [],
        ),
    ],
)
def test_each_host_needs_the_hooks_that_engram_writes_for_it(repo, files, lacking):
    findings = [f for f in lint(repo(files), notes=True) if f.rule == "engram-hook-missing" and f.host != "claude"]
    assert [finding.message.partition(":")[0] for finding in findings] == [f"Engram's hooks lack {e}" for e in lacking]
