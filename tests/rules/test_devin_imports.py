"""What Devin takes over from Windsurf's Cascade, and what it imports from other tools."""

import json

import pytest

from tests.builders import DEVIN_IN_USE, Json, Script, events, markdown, skill
from tests.builders.devin import devin_hook
from tests.trees import graded, lint


def cascade(event="pre_run_command", **hook):
    return {".devin/hooks.json": Json({"hooks": {event: [hook or {"command": "true"}]}})}


def guard(field, status):
    text = f'#!/bin/sh\nif jq -r .{field} | grep -q touch; then\n  echo "Blocked: new file" >&2; exit {status}\nfi\n'
    return cascade(command="./guard.sh") | {"guard.sh": Script(text, True)}


WORKFLOW = {".devin/workflows/audit.md": markdown("description: Audit.")}
CLAUDE_GUARD = {".claude/settings.json": Json({"hooks": events(matcher="Bash")})}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (cascade(), []),
        (cascade(powershell="exit 0"), []),
        (guard("tool_info.command_line", 2), []),
        (guard("tool_info.command_line", 1), [("hook-cannot-block", "warning")]),
        (guard("tool_input.command", 2), [("hook-input-missing", "warning")]),
        (cascade(command="python3 .devin/gone.py"), [("hook-script-missing", "error")]),
        (cascade("post_setup_worktree", command='bash "$ROOT_WORKSPACE_PATH/setup.sh"'), []),
        ({".devin/hooks.json": Json({"hooks": [{"command": "true"}]})}, [("invalid-value", "error")]),
        (cascade(show_output=True), [("missing-key", "error")]),
        (cascade("pre_run_comand"), [("hook-unknown-event", "error")]),
        (cascade("on_launch"), [("hook-unknown-event", "note")]),
        ({".devin/hooks.json": Json({"pre_user_prompt": [{"command": "true"}]})}, [("hook-wrong-nesting", "error")]),
        ({".devin/hooks.json": Json({"hooks": events()})}, [("hook-unknown-event", "note")]),
        (devin_hook("pre_run_command"), [("hook-unknown-event", "error")]),
        (DEVIN_IN_USE | {".windsurf/hooks.json": "{"}, []),
        (DEVIN_IN_USE | WORKFLOW, [("file-not-read", "warning")]),
        (WORKFLOW, [("file-not-read", "note")]),
        (DEVIN_IN_USE | WORKFLOW | skill(".devin"), []),
        (DEVIN_IN_USE | {".windsurf/rules/git.md": "Never push.\n"}, [("rule-never-loads", "warning")]),
        ({".windsurf/rules/git.md": "Never push.\n"}, []),
        (DEVIN_IN_USE | CLAUDE_GUARD, [("hook-never-runs", "note")]),
        (devin_hook(matcher="exec") | CLAUDE_GUARD, []),
    ],
)
def test_what_is_said(repo, files, expected):
    assert graded(repo(files)) == expected


def test_an_event_of_cascade_is_never_suggested_for_the_newer_file(repo):
    (finding,) = lint(repo(devin_hook("pre_run_command")))
    assert '"PreToolUse"' in finding.message


IMPORTS = {
    "claude": ({".claude/commands/team/ship.md": "Ship it.\n"}, "ship.md"),
    "cursor": ({".cursor/rules/style.mdc": markdown("globs: *.ts\nalwaysApply: true")}, "style.mdc"),
    "opencode": ({"opencode.json": Json({"mcp": {"a": {"type": "local", "command": ["notes-mcp"]}}})}, "notes-mcp"),
    "zed": ({".zed/settings.json": Json({"context_servers": {"a": {"command": {"path": "notes-mcp"}}}})}, "notes-mcp"),
    "windsurf": ({".windsurf/hooks.json": Json({"hooks": {"post_write_code": [{"command": "make fmt"}]}})}, "make fmt"),
}


@pytest.mark.parametrize("is_on", [True, False])
@pytest.mark.parametrize("key", IMPORTS)
def test_an_import_is_loaded_unless_it_is_turned_off(repo, cli, key, is_on):
    files, sign = IMPORTS[key]
    root = repo(files | {".devin/config.json": Json({"read_config_from": {key: is_on}})})
    shown = json.loads(cli(root, "inspect", "--host", "devin", "--format", "json").out)
    assert (sign in json.dumps(shown)) is is_on
