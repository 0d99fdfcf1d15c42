"""Hooks that run and do not do their job: faults and look-alikes."""

import pytest

from tests.builders import Json, Script, copilot, gemini
from tests.builders.claude import claude_hook
from tests.builders.cursor import IN_USE, claude_hooks, own_guard
from tests.builders.guards import FROM_ROOT
from tests.rules.fault import Fault
from tests.trees import lint, rules, said_by_copilot, said_of_cursor


def guard_script(text):
    return {"hooks/guard.sh": Script(f"#!/bin/bash\n{text}\n")}


def claude_script(event, text):
    return claude_hook(event, command=FROM_ROOT) | guard_script(text)


def copilot_script(event, text):
    return copilot.hook(event, bash="hooks/guard.sh") | guard_script(text)


def cursor_script(*event_names):
    hooks = {event: [{"command": "hooks/guard.sh"}] for event in event_names}
    return {".cursor/hooks.json": Json({"version": 1, "hooks": hooks})} | guard_script("jq -r .command >> log")


EDITOR_CONTEXT = """echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Hi"}}'"""


def gemini_guard(condition):
    script = Script(f"#!/bin/sh\nname=$(jq -r .tool_name)\nif {condition}; then echo No >&2; exit 2; fi\n")
    group = {"hooks": [{"type": "command", "command": "./a.sh"}]}
    return gemini.settings(hooks={"BeforeTool": [group]}) | {"a.sh": script}


def copilot_guard(event, field, name):
    script = Script(f'#!/bin/sh\nif [ "$(jq -r .{field})" = "{name}" ]; then exit 2; fi\n')
    return copilot.hook(event, bash="./a.sh") | {"a.sh": script}


def imported_guard(condition):
    script = Script(f"#!/bin/sh\nname=$(jq -r .tool_name)\nif {condition}; then exit 2; fi\n")
    return IN_USE | {"guard.sh": script} | claude_hooks("PreToolUse", command='"$CLAUDE_PROJECT_DIR"/guard.sh')


FAULTS = [
    Fault(cursor_script("preToolUse"), "hook-input-missing"),
    Fault(claude_script("PostToolUse", 'echo "Reminder: update the changelog"'), "hook-output-unseen"),
    Fault(claude_script("Stop", 'if ! make test; then echo "BLOCKED: tests fail"; fi'), "hook-cannot-block"),
    Fault(
        claude_script("Stop", 'echo "You must run the tests"'),
        "hook-output-unseen",
        "unless the input's stop_hook_active is true",
    ),
    Fault(
        claude_script("PreToolUse", 'make scan || (echo "BLOCKED: a secret" >&2; exit 1)\nexit 0'),
        "hook-cannot-block",
        "no further than",
    ),
    Fault(
        copilot_script("preToolUse", "jq -r .tool_name >> log"), "hook-input-missing", "Write the event as PreToolUse"
    ),
    Fault(copilot_script("SessionStart", EDITOR_CONTEXT), "hook-output-unseen", "at the top level too"),
    Fault(gemini_guard('[ "$name" = "Bash" ]'), "hook-input-missing", "run_shell_command", host="gemini"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a count of blocked tasks": claude_script(
        "Stop", 'n=$(grep -c wait tasks)\nif [ "$n" -gt 0 ]; then echo "Blocked: $n"; fi'
    ),
    "a reminder for the user at the end": claude_script("Stop", 'echo "Reminder: push your branch"'),
    "a warning that the model sees": claude_script(
        "UserPromptSubmit", 'if grep -q ship; then echo "BLOCKED: ask before you ship"; fi'
    ),
    "a hint to install a tool": claude_script(
        "PostToolUse", 'command -v ruff || echo "ruff not found, you need to install it"'
    ),
    "a Copilot script written for the editor": copilot_script(
        "preToolUse", '[ "$(jq -r .tool_name)" = run_in_terminal ] && date >> log\nexit 0'
    ),
    "one Cursor script for two events": cursor_script("beforeShellExecution", "preToolUse"),
    "a guard for two hosts": gemini_guard('[ "$name" = "Bash" ] || [ "$name" = "run_shell_command" ]'),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("field", "expected"), [("file", ["hook-input-missing"]), ("file_path", [])])
def test_an_event_about_one_file_has_one_name_for_it(repo, field, expected):
    script = f'case "$(jq -r .{field})" in *.env) echo "Blocked: a secret" >&2; exit 2;; esac\n'
    hooks = {"version": 1, "hooks": {"beforeReadFile": [{"command": "sh guard.sh"}]}}
    assert rules(lint(repo({".cursor/hooks.json": Json(hooks), "guard.sh": script}))) == expected


SILENT_IN_COPILOT = {
    "a guard that waits for bash": copilot_guard("preToolUse", "toolName", "bash"),
    "Claude Code's name under its event": copilot_guard("PreToolUse", "tool_name", "Bash"),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot_guard("preToolUse", "toolName", "Bash"), "warning hook-input-missing")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "file_path at the top": ((own_guard(".file_path", "a.env"), "warning hook-input-missing")),
    "file_path in tool_input": ((own_guard(".tool_input.file_path", "a.env"), None)),
    "its own guard waits for Bash": ((own_guard(".tool_name", "Bash"), "warning hook-input-missing")),
    "its own guard waits for Write": ((own_guard(".tool_name", "Write"), None)),
    "a guard that knows only Bash": ((imported_guard('[ "$name" = "Bash" ]'), "note hook-input-missing")),
    "a guard that knows Shell too": ((imported_guard('[ "$name" = "Bash" ] || [ "$name" = "Shell" ]'), None)),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("text", "is_refusal"),
    [
        ("Blocked: the warnings file is protected", True),
        ("Blocked: run it with --dry-run first", True),
        ("Blocked: fix the warning.", True),
        ("The advisory database is protected", True),
        ("Warning: this file is protected", False),
        ("Security warning: dangerous command", False),
        ("Blocked (dry run)", False),
        ("Dangerous command, non-blocking", False),
        ("Pushes are not allowed, but this is only a warning", False),
    ],
)
def test_a_disclaimer_is_about_the_message_itself(repo, text, is_refusal):
    script = Script(f'#!/bin/sh\nif grep -q push; then echo "{text}" >&2; exit 1; fi\n')
    root = repo(claude_hook(command='"$CLAUDE_PROJECT_DIR"/guard.sh') | {"guard.sh": script})
    assert rules(lint(root)) == ["hook-cannot-block"] * is_refusal
