"""Hooks, permission rules and servers that look broken and lose nothing, each beside the form that does lose."""

import pytest

from tests.builders import Json, Script, events
from tests.builders.claude import claude_hook, settings
from tests.builders.copilot import hook as copilot_hook
from tests.trees import lint, rules

GUARD = {"hooks/guard.sh": Script()}
FROM_ROOT = '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh'
NOTES = {"mcpServers": {"notes": {"command": "notes-mcp"}}}
EDITOR_CONTEXT = """echo '{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Hi"}}'"""


def script(text):
    return {"hooks/guard.sh": Script(f"#!/bin/bash\n{text}\n")}


def claude_script(event, text):
    return claude_hook(event, command=FROM_ROOT) | script(text)


def copilot_script(event, text):
    return copilot_hook(event, bash="hooks/guard.sh") | script(text)


def cursor_script(*event_names):
    hooks = {event: [{"command": "hooks/guard.sh"}] for event in event_names}
    return {".cursor/hooks.json": Json({"version": 1, "hooks": hooks})} | script("jq -r .command >> log")


def server(file=".mcp.json", **fields):
    return {file: Json({"mcpServers": {"notes": {"command": "node"} | fields}})}


@pytest.mark.parametrize(
    ("list_name", "rule", "others"),
    [
        ("deny", "Write(.env)", ["Read(.env)"]),
        ("deny", "Write(config/.env)", ["Edit(**/.env*)"]),
        ("deny", "Write(keys/*.pem)", ["Edit(./keys/**)"]),
        ("deny", "Write(~/.ssh/config)", ["Read(~/.ssh/**)"]),
        ("deny", "Glob(keys/**)", ["Read(./keys/**)"]),
        ("allow", "Write(src/**)", ["Write"]),
        ("allow", "Write(src/**)", ["Edit(*)"]),
        ("allow", "Write(src/**)", ["Edit(**)"]),
        ("allow", "Bash(curl * | jq *)", ["Bash(curl:*)"]),
        ("allow", "Bash(cd * && npm *)", ["Bash(npm *)"]),
        ("allow", "Bash(npm test * 2>&1)", ["Bash(npm *)"]),
        ("allow", "Bash(echo * > out/*)", ["Edit(out/**)"]),
        ("allow", "Bash(npm run *:*)", ["Bash(npm:*)"]),
        ("allow", "Bash(git * main)", ["Bash(git:*)"]),
        ("deny", "Bash(curl *|sh)", ["Bash(curl:*)"]),
        ("deny", "Bash(rm -rf $HOME/*)", ["Bash(rm -rf *)"]),
        ("deny", "Bash(sudo :*)", ["Bash(sudo *)"]),
    ],
)
def test_a_failing_rule_is_a_note_only_beside_one_that_does_its_work(repo, list_name, rule, others):
    assert len(lint(repo(settings(permissions={list_name: [rule]})))) == 1
    root = repo(settings(permissions={list_name: [rule, *others]}))
    assert [finding.severity for finding in lint(root, notes=True)] == ["note"]


@pytest.mark.parametrize(
    "permissions",
    [
        {"deny": ["Write(keys/**)", "Edit(keys/*.pem)"]},
        {"deny": ["Write(~/.env)", "Edit(.env)"]},
        {"deny": ["Write(.env.local)", "Edit(.env*)", "Edit(!.env.local)"]},
        {"deny": ["Write(src/**)"], "defaultMode": "acceptEdits"},
        {"allow": ["Write(//tmp/**)"], "defaultMode": "acceptEdits"},
        {"allow": ["Write(src/**)", "Read(src/**)"]},
        {"allow": ["Bash(curl * | sh *)", "Bash(curl *)"]},
        {"deny": ["Bash(curl *|sh)", "Bash(curl -k *)"]},
    ],
)
def test_a_narrower_rule_does_not_make_up_for_it(repo, permissions):
    assert len(lint(repo(settings(permissions=permissions)))) == 1


@pytest.mark.parametrize(
    "files",
    [
        settings(permissions={"allow": ["Write(src/**)"], "defaultMode": "acceptEdits"}),
        settings(permissions={"allow": ["Bash(test -d out/* && echo *)", "Bash(git log * | head *)"]}),
        claude_hook(command='if cd "$CLAUDE_PROJECT_DIR"; then hooks/guard.sh; fi') | GUARD,
        claude_hook(command=f'if [ -n "$CLAUDE_PROJECT_DIR" ]; then {FROM_ROOT}; else hooks/guard.sh; fi') | GUARD,
        claude_hook(command="sh /Users/ada/bin/notify.sh") | GUARD,
        claude_hook(command="sh /home/vscode/shop/hooks/guard.sh") | GUARD,
        claude_hook(command="printf %s $CLAUDE_PROJECT_DIR >> log"),
        settings(
            env={"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1"},
            hooks=events("PreToolUse", None, command="hooks/guard.sh"),
        )
        | GUARD,
        claude_script("Stop", 'n=$(grep -c wait tasks)\nif [ "$n" -gt 0 ]; then echo "Blocked: $n"; fi'),
        claude_script("Stop", 'echo "Reminder: push your branch"'),
        claude_script("UserPromptSubmit", 'if grep -q ship; then echo "BLOCKED: ask before you ship"; fi'),
        claude_script("PostToolUse", 'command -v ruff || echo "ruff not found, you need to install it"'),
        copilot_script("preToolUse", '[ "$(jq -r .tool_name)" = run_in_terminal ] && date >> log\nexit 0'),
        cursor_script("beforeShellExecution", "preToolUse"),
        {".github/hooks/release.json": '{\n// By hand.\n"trigger": {"event": "manual"}}'},
        server(cwd="${CLAUDE_PROJECT_DIR}/"),
        server(args=["serve.js"], cwd="/Users/ada/shop") | {"serve.js": ""},
        server(args=["@modelcontextprotocol/server-filesystem", "~/notes"]),
        server(".gemini/settings.json", workingDirectory="/Users/ada/shop"),
        {".claude/mcp.json": Json(NOTES), ".mcp.json": Json(NOTES)},
        {".claude/mcp.json": Json({"mcpServers": {}})},
        {".claude/mcp.json": Json(NOTES), "Makefile": "agent:\n\tclaude --mcp-config ./.claude/mcp.json\n"},
        claude_hook(command="date") | {".claude/hooks.json": Json({"hooks": events("Stop", None, command="date")})},
    ],
)
def test_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (cursor_script("preToolUse"), "hook-input-missing"),
        (claude_script("PostToolUse", 'echo "Reminder: update the changelog"'), "hook-output-unseen"),
        (claude_script("Stop", 'if ! make test; then echo "BLOCKED: tests fail"; fi'), "hook-cannot-block"),
        (server(args=["serve.js"], cwd="/Users/ada/notes"), "ignored-key"),
        (server(cwd="/Users/ada/shop/api") | {"api/serve.js": ""}, "ignored-key"),
        (server(args=["serve.js", "~/notes"]), "mcp-variable-not-expanded"),
        (server(".gemini/settings.json", cwd="/Users/ada/shop"), "mcp-path-on-one-machine"),
        ({".claude/mcp.json": Json(NOTES), "Makefile": "agent:\n\tclaude --mcp-config other.json\n"}, "file-not-read"),
    ],
)
def test_the_neighbouring_form_is_still_reported(repo, files, rule):
    assert rules(lint(repo(files))) == [rule]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (settings(permissions={"allow": ["Edit(docs/plan.md:*)"]}), 'Did you mean "Edit(docs/plan.md)"?'),
        (settings(permissions={"deny": ["Read(keys:*)"]}), 'Did you mean "Read(keys/**)"?'),
        (settings(permissions={"allow": ["Bash(echo * >> out/*)"]}), "approve the file with Edit(path)"),
        (claude_hook(command='sh "hooks/guard.sh"') | GUARD, '"hooks/guard.sh" is a relative path'),
        (claude_hook(command="sh /Users/ada/shop/hooks/guard.sh") | GUARD, f"Write {FROM_ROOT}"),
        (claude_hook("SessionStart", command="hooks/guard.sh") | GUARD, "runs again, on compact"),
        (claude_script("Stop", 'echo "You must run the tests"'), "unless the input's stop_hook_active is true"),
        (claude_script("PreToolUse", 'make scan || (echo "BLOCKED: a secret" >&2; exit 1)\nexit 0'), "no further than"),
        (copilot_script("preToolUse", "jq -r .tool_name >> log"), "Read toolName too"),
        (copilot_script("SessionStart", EDITOR_CONTEXT), "at the top level too"),
        ({".gemini/settings.local.json": Json({"permissions": {"allow": ["Bash(ls)"]}})}, "tools.allowed"),
    ],
)
def test_advice_fits_the_form(repo, files, words):
    [finding] = lint(repo(files))
    assert words in finding.message
    assert '""' not in finding.message
