"""Hooks' events, matchers and timeouts: faults and look-alikes."""

import pytest

from tests.builders import Json, Script, copilot, events, gemini, mcp_json
from tests.builders.claude import claude_hook
from tests.builders.cursor import IN_USE, claude_hooks, cursor_hook, cursor_plugin
from tests.builders.devin import devin_hook
from tests.decisions import Model
from tests.rules.fault import Fault
from tests.trees import lint, rules, said_by_copilot, said_of_cursor

CLAUDE_GUARD = {".claude/hooks/guard.sh": Script("#!/bin/sh\nexit 2\n")}


FAULTS = [
    Fault(devin_hook("PreToolUse", "Edit|Write|Read"), "hook-matcher-never-matches", '"^(edit|write|read)$"'),
    Fault(devin_hook("SessionStart", "startup"), "hook-matcher-never-matches", 'Write ""'),
    Fault(gemini.hook(matcher="mcp__notes__.*"), "hook-matcher-never-matches", '"mcp_notes_.*"', host="gemini"),
    Fault(gemini.hook(matcher="search_file_content"), "hook-matcher-never-matches", '"grep_search"', host="gemini"),
    Fault(gemini.hook(matcher="write_file | replace"), "hook-matcher-never-matches", "never matches", host="gemini"),
    Fault(gemini.hook(matcher="run_shell_command(touch)"), "hook-matcher-never-matches", "name alone", host="gemini"),
    Fault(gemini.hook("SessionEnd", ".*"), "hook-matcher-never-matches", "Remove the matcher", host="gemini"),
    Fault(gemini.server(command="a", timeout=30), "timeout-unit", "30000", host="gemini"),
    Fault(
        gemini.extension() | {"hooks/hooks.json": Json(events("BeforeTool"))},
        "hook-wrong-nesting",
        '"hooks"',
        host="gemini",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a matcher for MCP tools": claude_hook(matcher=".*write.*"),
    "live matchers": gemini.settings(
        hooks={"BeforeTool": [events("x", m)["x"][0] for m in ("shell", "mcp__*", "^(?!glob)")]}
    ),
    "a group outside a list": gemini.settings(hooks={"BeforeTool": events("x")["x"][0]}),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.hook(matcher="run_in_terminal|editFiles"), "warning hook-matcher-never-matches")),
        ((copilot.hook(matcher="mcp__notes__search"), "warning hook-matcher-never-matches")),
        ((copilot.hook("PreToolUse", matcher="^bash$"), "warning hook-matcher-never-matches")),
        ((copilot.hook(matcher="edit|create"), "note hook-matcher-never-matches")),
        ((copilot.hook() | {".claude/settings.json": Json({"disableAllHooks": True})}, "warning hook-never-runs")),
        (
            (
                copilot.hook() | {".claude/settings.json": Json({"hooks": events(type="agent", prompt="a")})},
                "note hook-never-runs",
            )
        ),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "a permission rule for a command": (
        (
            cursor_hook("beforeShellExecution", matcher="Bash(git push*)"),
            "warning hook-matcher-never-matches",
        )
    ),
    "Write|Edit": ((cursor_hook(matcher="Write|Edit"), None)),
    "MCP:": ((cursor_hook(matcher="MCP:search"), None)),
    "mcp__": ((cursor_hook(matcher="mcp__notes__search"), "warning hook-matcher-never-matches")),
    "perhaps an MCP tool": ((cursor_hook(matcher="read_file"), "note hook-matcher-never-matches")),
    "a command line": ((cursor_hook("beforeShellExecution", matcher="git push|curl "), None)),
    "a tool for a command": (
        (
            cursor_hook("beforeShellExecution", matcher="Shell"),
            "warning hook-matcher-never-matches",
        )
    ),
    "a file name": ((cursor_hook("afterFileEdit", matcher=r"\.ts$"), "warning hook-matcher-never-matches")),
    "guest event": ((IN_USE | claude_hooks("Notification"), "note hook-never-runs")),
    "guest Glob": ((IN_USE | claude_hooks("PreToolUse", "Glob"), "note hook-never-runs")),
    "one command in both files": (
        (
            CLAUDE_GUARD
            | cursor_hook("stop", command=".claude/hooks/guard.sh")
            | claude_hooks(command=".claude/hooks/guard.sh"),
            None,
        )
    ),
    "one script in both files": (
        (
            CLAUDE_GUARD
            | cursor_hook("stop", command=".claude/hooks/guard.sh")
            | claude_hooks(command='"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'),
            "note hook-runs-twice",
        )
    ),
    "inline plugin hooks": ((cursor_plugin(hooks={"Stop": [{"command": "true"}]}), "error hook-unknown-event")),
    "Claude Code's hooks in a shared plugin": (
        (
            cursor_plugin()
            | {".claude-plugin/plugin.json": Json({"name": "tidy"}), "hooks/hooks.json": Json({"hooks": events()})},
            None,
        )
    ),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(("timeout", "expected"), [(999, ["timeout-unit"]), (1000, [])])
def test_claude_code_takes_a_servers_timeout_from_one_second(repo, timeout, expected):
    assert rules(lint(repo(mcp_json(command="notes-mcp", timeout=timeout)))) == expected


@pytest.mark.parametrize(("host", "files"), [("gemini", gemini.hook(timeout=5000)), ("claude", claude_hook(timeout=5))])
def test_a_timeout_is_held_in_seconds_whatever_the_hosts_unit(repo, host, files):
    assert [hook.timeout.seconds for hook in Model(repo(files), host).setup.hooks] == [5]
