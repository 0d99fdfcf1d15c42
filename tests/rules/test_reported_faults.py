"""Kinds of fault from the public reports in benchmarks/reports.tsv. Each stands beside the nearest form that works."""

import json

import pytest

from tests.builders import CLAUDE_PLUGIN, NOTES_SERVER, Json, Link, Script, events, markdown, skill, subagent
from tests.trees import graded, lint

GUARD = '#!/bin/sh\nif jq -r .tool_input.command | grep -q rm; then\n  echo "Blocked: rm" >&2; exit 2\nfi\n'
POLICY = '[[rule]]\ntoolName = "run_shell_command"\ndecision = "deny"\npriority = 900\n'
POLICY_FOLDER = {".gemini/settings.json": Json({"policyPaths": [".gemini/policies"]})}
COPILOT_IN_USE = {".github/copilot-instructions.md": "Test.\n"}
SCOPED = markdown('applyTo: "**"', "Use cents.")
RIGHTLY_SCOPED = ".github/instructions/copilot.instructions.md"
SKILL_MANIFEST = ".agents/skills/audit/skill.toml"
CODEX_PLUGIN = {".codex-plugin/plugin.json": Json({"name": "kit"})}
MARKETPLACE = Json({"name": "shop", "plugins": [{"name": "kit", "source": "./"}]})


def guard_with_fallback(decision):
    answer = json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": decision}})
    hooks = events(matcher="Bash", command=f"\"$CLAUDE_PROJECT_DIR\"/guard.sh || echo '{answer}'")
    return {".claude/settings.json": Json({"hooks": hooks}), "guard.sh": Script(GUARD, True)}


def gemini_hook_on(event):
    return {".gemini/settings.json": Json({"hooks": events(event)})}


def command_that_names(path):
    return CLAUDE_PLUGIN | skill(".") | {"commands/check.md": markdown("description: Check.", f"Follow {path}.")}


def commit_instructions(file):
    settings = {"github.copilot.chat.commitMessageGeneration.instructions": [{"file": file}]}
    return COPILOT_IN_USE | {".vscode/settings.json": Json(settings), "docs/commits.md": "Be brief.\n"}


def codex_start_hook(output):
    hooks = events("SessionStart", command='sh "$(git rev-parse --show-toplevel)/start.sh"')
    return {".codex/hooks.json": Json({"hooks": hooks}), "start.sh": f"echo '{json.dumps(output)}'\n"}


def formatter(argument):
    return {".claude/settings.json": Json({"hooks": events("PostToolUse", "Write", command=f"fmt {argument}")})}


CONTEXT = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Use cents."}}
SERVERS_BY_THE_MANIFEST = {".claude-plugin/mcp.json": Json(NOTES_SERVER)}
NAMES_THEM = {".claude-plugin/plugin.json": Json({"name": "legal", "mcpServers": "./.claude-plugin/mcp.json"})}

PAIRS = [
    ("hook-output-unseen", codex_start_hook(CONTEXT | {"status": "ready"}), codex_start_hook(CONTEXT)),
    ("hook-output-unseen", codex_start_hook({"message": "Use cents."}), codex_start_hook({"continue": True})),
    ("hook-variable-unset", formatter('"$CLAUDE_CHANGED_FILE"'), formatter('"$CLAUDE_ENV_FILE"')),
    ("file-not-read", CLAUDE_PLUGIN | SERVERS_BY_THE_MANIFEST, NAMES_THEM | SERVERS_BY_THE_MANIFEST),
    ("hook-cannot-block", guard_with_fallback("allow"), guard_with_fallback("deny")),
    ("hook-unknown-event", gemini_hook_on("BeforeUserMessage"), gemini_hook_on("BeforeAgent")),
    ("hook-unknown-event", gemini_hook_on("PreCommit"), gemini_hook_on("BeforeTool")),
    ("skill-link-missing", command_that_names("skills/audit.md"), command_that_names("skills/other.md")),
    ("ignored-key", subagent(".claude", "mcps: [notes]"), subagent(".claude")),
    ("file-not-read", {".github/copilot.instructions.md": SCOPED}, {RIGHTLY_SCOPED: SCOPED}),
    ("file-not-read", {".github/copilot-instructions/a.instructions.md": SCOPED}, {RIGHTLY_SCOPED: SCOPED}),
    ("file-not-read", {SKILL_MANIFEST: 'description = "Audit."\n'}, {SKILL_MANIFEST: ""} | skill(".agents")),
    ("missing-file", commit_instructions("docs/gone.md"), commit_instructions("docs/commits.md")),
    (
        "file-not-read",
        POLICY_FOLDER | {".gemini/policies/a.toml": Link("../../a.toml"), "a.toml": POLICY},
        POLICY_FOLDER | {".gemini/policies/a.toml": POLICY},
    ),
    (
        "file-not-read",
        CODEX_PLUGIN | {".codex-plugin/marketplace.json": MARKETPLACE},
        CODEX_PLUGIN | {".codex-plugin/marketplace.json": MARKETPLACE, ".agents/plugins/marketplace.json": MARKETPLACE},
    ),
]


@pytest.mark.parametrize(("rule", "broken", "working"), PAIRS)
def test_the_reported_form_is_found_and_the_working_one_is_not(repo, rule, broken, working):
    assert [finding.rule for finding in lint(repo(broken))] == [rule]
    assert lint(repo(working)) == []


def test_an_event_that_a_later_release_may_add_stays_a_note(repo):
    assert graded(repo(gemini_hook_on("BeforeCheckpoint"))) == [("hook-unknown-event", "note")]
