"""Advice about a hook's command must work for the very form in the file. tests/hosts/ replays it."""

import json

import pytest

from tests.builders import Json, Script, events, markdown
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_hook
from tests.builders.cursor import cursor_hook
from tests.builders.devin import devin_hook
from tests.rules.hook_advice import ADVICE, GUARD
from tests.trees import lint, rules

# A guard would be reported there, since nothing blocks the start of a session.
START = {"hooks/start.sh": Script()}


@pytest.mark.parametrize("name", ADVICE)
def test_the_advice_names_the_text_to_write_and_the_fix_writes_it(repo, cli, name):
    advice = ADVICE[name]
    root = repo(advice.tree)
    [finding] = lint(root)
    assert finding.message.endswith(advice.says)
    cli(root, "--fix", "--unsafe-fixes")
    [group] = json.loads((root / advice.hooks_file).read_text())["hooks"]["PreToolUse"]
    assert group["hooks"] == [{"type": "command"} | advice.after]
    assert lint(root) == []


@pytest.mark.parametrize(
    "files",
    [
        claude_hook(command="bash", args=["-c", '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh']),
        claude_hook(command='ROOT=$CLAUDE_PROJECT_DIR; "$ROOT"/hooks/guard.sh'),
        claude_hook(command="grep", args=["-v", "~/"]),
        claude_hook("SessionStart", "startup|clear", command="hooks/start.sh") | START,
        codex_hook(command='[ -z "$CLAUDE_PROJECT_DIR" ] || "$CLAUDE_PROJECT_DIR"/hooks/guard.sh'),
    ],
)
def test_a_form_that_works_gets_no_advice(repo, files):
    assert lint(repo(files | GUARD), notes=True) == []


@pytest.mark.parametrize(
    ("files", "ending"),
    [
        (claude_hook(command="bash", args=["~/guard.sh"]), "Put the whole command line in command, and remove args"),
        (claude_hook(command="bash guard.sh", args=[]), "Remove the empty args, so that a shell reads the command"),
        (claude_hook(command="lint {{tool_input.file_path}}"), "Read tool_input from the JSON on standard input"),
        (claude_hook("UserPromptSubmit", command='log "$ARGUMENTS"'), "Read prompt from the JSON on standard input"),
        (
            claude_hook("SessionStart", "compact", command="hooks/start.sh") | START,
            '"$CLAUDE_PROJECT_DIR"/hooks/start.sh',
        ),
        (claude_hook(matcher="*.py"), "Match the tool's name, and test the file's path inside the hook"),
        (codex_hook(matcher="mcp__my-notes"), 'Did you mean "mcp__my_notes__.*"?'),
        (cursor_hook(command="./x/guard.sh") | {".cursor/x/guard.sh": Script()}, 'Did you mean ".cursor/x/guard.sh"?'),
    ],
)
def test_advice_without_a_fix(repo, files, ending):
    [finding] = lint(repo(files | GUARD))
    assert finding.message.endswith(ending)


def test_codex_counts_from_the_checkout_for_a_nested_folder(repo):
    files = {"api/.codex/hooks.json": Json({"hooks": events(command="./guard.sh")}), "api/guard.sh": Script()}
    [finding] = lint(repo(files))
    assert finding.message.endswith('Write "$(git rev-parse --show-toplevel)"/api/guard.sh')


def test_the_folder_of_a_skill_is_spelled_from_the_root(repo):
    hooks = json.dumps(events(command='"${CLAUDE_SKILL_DIR}/guard.sh"'))
    skill = {".claude/skills/audit/SKILL.md": markdown(f"description: Audits.\nhooks: {hooks}")}
    [finding] = lint(repo(skill | {".claude/skills/audit/guard.sh": Script()}))
    assert finding.message.endswith("Replace it with $CLAUDE_PROJECT_DIR/.claude/skills/audit")


@pytest.mark.parametrize(("event", "severity"), [("PreToolUse", "warning"), ("SessionEnd", "note")])
def test_an_unquoted_root_is_a_warning_where_the_hook_can_block(repo, event, severity):
    findings = lint(repo(claude_hook(event, command="$CLAUDE_PROJECT_DIR/hooks/guard.sh") | GUARD), notes=True)
    assert [(finding.rule, finding.severity) for finding in findings] == [("hook-root-unquoted", severity)]


def test_an_empty_variable_costs_nothing_if_the_script_reads_its_input_itself(repo):
    hook = claude_hook(command='"$CLAUDE_PROJECT_DIR"/hooks/guard.sh "$CLAUDE_TOOL_INPUT"')
    assert [finding.severity for finding in lint(repo(hook | GUARD), notes=True)] == ["note"]
    takes_argument = {"hooks/guard.sh": Script('#!/bin/sh\necho "$1" >> log\n')}
    assert rules(lint(repo(hook | takes_argument))) == ["hook-variable-unset"]


def test_a_tool_of_devin_in_the_settings_of_claude_code_is_a_fault_only_without_devin(repo):
    assert rules(lint(repo(claude_hook(matcher="exec")))) == ["hook-matcher-never-matches"]
    assert lint(repo(claude_hook(matcher="exec") | {".devin/config.json": "{}"})) == []


@pytest.mark.parametrize(("event", "severity"), [("SessionStart", "warning"), ("Stop", "note")])
def test_a_matcher_stops_a_hook_of_devin_for_certain_on_session_start_only(repo, event, severity):
    findings = lint(repo(devin_hook(event, "startup")), notes=True)
    assert [(finding.rule, finding.severity) for finding in findings] == [("hook-matcher-never-matches", severity)]
