"""Faults that differ from working files by little, each beside the files that must stay silent."""

import json

import pytest

from tests.builders import Link
from tests.trees import lint, rules


def settings(**values):
    return {".claude/settings.json": json.dumps(values)}


def permissions(**lists):
    return settings(permissions=lists)


def hook(command, event="PostToolUse", matcher="Edit"):
    return settings(hooks={event: [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]})


def guard(body, event="PreToolUse"):
    return hook('sh "$CLAUDE_PROJECT_DIR"/a.sh', event, "Bash") | {"a.sh": body}


def subagent(tools, body="Do it."):
    return {".claude/agents/a.md": f"---\nname: a\ndescription: Does it.\ntools: {tools}\n---\n{body}\n"}


def codex(text):
    return {".codex/config.toml": text}


def command(hint, body):
    return {".claude/commands/a.md": f"---\nargument-hint: {hint}\n---\n{body}\n"}


def plugin(**manifest):
    listing = {"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "p", "source": "./"}]}
    return {".claude-plugin/marketplace.json": json.dumps(listing), "plugin.json": json.dumps({"name": "p"} | manifest)}


SERVERS = json.dumps({"mcpServers": {"notes": {"command": "notes-mcp"}}})
HOOKS = hook("make lint")[".claude/settings.json"]
NAMES_IT = {".claude/commands/a.md": 'Start `subagent_type: "checker"`.\n'}
CHECKER = "---\nname: checker\ndescription: Checks.\n---\nCheck.\n"
IF_PRESENT = 'if [ -f {} ]; then node "$CLAUDE_PROJECT_DIR"/a.js; fi'
OWN_PROFILE = 'default_permissions = "a"\n{}\n[permissions.a]\nextends = ":workspace"\n'
WORDS = " ".join(f"word{number}" for number in range(30))
DEAD_IMPORT = {"CLAUDE.md": "@docs/a.md\n"}

FAULTS = [
    (permissions(allow=["Edit(.git/hooks/*)"]), "permission-overridden", "protected"),
    (permissions(allow=["Edit(/.mcp.json)"]), "permission-overridden", "protected"),
    (permissions(deny=["Bash(git:push *)"]), "permission-never-matches", "Bash(git push *)"),
    (permissions(deny=["WebFetch(domain:https://a.test/b)"]), "permission-never-matches", "WebFetch(domain:a.test)"),
    (codex('default_permissions = ":workspace"\nsandbox_mode = "read-only"\n'), "permission-overridden", "workspace-w"),
    (
        codex(OWN_PROFILE.format('[sandbox_workspace_write]\nwritable_roots = ["/srv/cache"]')),
        "permission-overridden",
        "[permissions.a.filesystem]",
    ),
    (hook("echo '$CLAUDE_TOOL_INPUT' | grep -q rm"), "hook-variable-unset", "standard input"),
    (hook('prettier --write "${CLAUDE_FILE_PATH:-}"'), "hook-variable-unset", "standard input"),
    (guard("echo '$CLAUDE_TOOL_INPUT' | grep -q rm && exit 2\n"), "hook-input-missing", "CLAUDE_TOOL_INPUT"),
    (guard('echo "${CLAUDE_TOOL_INPUT:-none}" | grep -q rm && exit 2\n'), "hook-input-missing", "CLAUDE_TOOL_INPUT"),
    (hook("uv run --with rich tools/a.py") | {"tools/a.py": ""}, "hook-script-relative", "tools/a.py"),
    (hook("sh tools/a.sh", matcher="EnterWorktree|Edit") | {"tools/a.sh": ""}, "hook-script-relative", "tools/a.sh"),
    (subagent("read"), "unknown-tool", "refuses to start"),
    (subagent("Read", "1. Use the Task tool for each package."), "subagent-cannot-delegate", "Add Agent"),
    (command("what to build", "Build $1."), "argument-off-by-one", "Write $ARGUMENTS"),
    (command("<file>", "Open $1."), "argument-off-by-one", "Write $0"),
    (command("<title> <mode>", "Open $1."), "argument-off-by-one", "Write $0"),
    ({".claude/rules/a.md": "---\napplyTo: src/**\n---\nUse tabs.\n"}, "ignored-key", "Rename it to paths"),
    ({".claude/hooks/lint.json": HOOKS}, "file-not-read", "hooks in .claude/settings.json"),
    ({".claude/instructions.md": "Use tabs.\n"}, "file-not-read", "CLAUDE.md"),
    ({".codex/commands/ship.md": "Ship it.\n"}, "file-not-read", "Make it a skill"),
    ({".claude/skills/a/a.md": CHECKER}, "file-not-read", "no SKILL.md"),
    ({"agents.md": "Run the tests first.\n"}, "file-not-read", "AGENTS.md"),
    (DEAD_IMPORT | {"docs/a.md": "# API\n\nDeprecated calls: @./b.md\n"}, "import-not-loaded", "b.md"),
    (plugin(commands="./extra"), "file-not-read", "Move it into .claude-plugin/"),
    ({".cursor/rules/a.md": WORDS, "AGENTS.md": "Use tabs.\n"}, "file-not-read", ".mdc"),
    (settings(**json.loads(SERVERS)), "ignored-key", "Move them to .mcp.json"),
    (
        {".github/agents/a.agent.md": "---\ndescription: Does it.\nagents: [b, c],\ntools: [read]\n---\nDo it.\n"},
        "invalid-syntax",
        "a comma follows",
    ),
    (
        {".gemini/agents/a.md": "---\nname: codebase_investigator\ndescription: Looks.\ntools: [Read]\n---\nLook.\n"},
        "duplicate-name",
        "built-in",
    ),
    (
        {".github/agents/a.md": CHECKER, ".claude/skills/b/SKILL.md": "---\ndescription: Sums: all\n---\nSum.\n"},
        "invalid-syntax",
        "Copilot CLI",
    ),
]

SILENT = [
    permissions(allow=["Edit(.claude/worktrees/**)", "Edit(.claude/agent-memory/**)", "Edit(.github/**)", "Edit(/**)"]),
    permissions(allow=["Read(.claude/**)"], deny=["Edit(.git/**)"]),
    permissions(allow=["Bash(npm run test:unit)", "Bash(bin/build:all)", "WebFetch(domain:*.a.test)"]),
    permissions(deny=["WebFetch(domain:a.test:80)", "WebFetch(domain:a.test)"]),
    permissions(deny=["Bash(curl * | bash *)", "Bash(curl *)"]),
    codex('default_permissions = ":read-only"\nsandbox_mode = "read-only"\n'),
    codex(OWN_PROFILE.format("[sandbox_workspace_write]\nnetwork_access = false")),
    hook("grep -q rm <<EOF\n${CLAUDE_TOOL_INPUT:-$(cat)}\nEOF"),
    guard('input="${CLAUDE_TOOL_INPUT:-$(cat)}"\necho "$input" | grep -q rm && exit 2\n'),
    guard('command -v jq >/dev/null || { echo "WARNING: jq is missing, skipping" >&2; exit 0; }\n'),
    guard('if ! make lint >/dev/null; then\n  echo "Lint failed" >&2\n  exit 1\nfi\n', "PostToolUse"),
    hook(IF_PRESENT.format("a.js")),
    hook(IF_PRESENT.format("local.json")),
    hook("sh tools/a.sh", matcher="EnterWorktree") | {"tools/a.sh": ""},
    subagent("SomeNewTool"),
    subagent("Read", "## Forbidden\n\n- Edit code\n- Dispatch other agents"),
    {
        ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: Does it.\nallowed-tools: Bash\n---\nDo it.\n",
        ".devin/skills/a": Link("../../.claude/skills/a"),
    },
    subagent("Read", "You cannot spawn subagents. Your caller would:\n\n- Spawn a reviewer agent."),
    subagent("Read", "```\nSpawn three agents.\n```"),
    NAMES_IT | {"templates/checker.md": CHECKER},
    NAMES_IT | {"agents/checker.md": CHECKER, "install.sh": ""},
    {".claude/rules/a.md": "---\napplyTo: '**'\n---\nUse tabs.\n"},
    {".claude/hooks/lint.example.json": HOOKS},
    {".claude/hooks/lint.json": HOOKS, "Makefile": "agent:\n\tclaude --settings .claude/hooks/lint.json\n"},
    {".cursor/catalogue.json": SERVERS, ".cursor/mcp.json": SERVERS.replace("notes", "maps")},
    {".claude/instructions.md": "Use tabs.\n", "CLAUDE.md": "@.claude/instructions.md\n"},
    {".codex/rules/testing.md": "Test first.\n", "AGENTS.md": "Follow .codex/rules/testing.md.\n"},
    {".claude/skills/shared/schema.json": '{"description": "A shape"}'},
    {"CLAUDE.md": "Import from @/lib/a.ts, and see @/docs/absent.md.\n", "lib/a.ts": ""},
    DEAD_IMPORT | {"docs/a.md": "---\nstatus: DEPRECATED\n---\n@./b.md\n"},
    plugin(commands="./commands", mcpServers=json.loads(SERVERS)["mcpServers"]) | {".mcp.json": SERVERS},
    {".cursor/rules/a.md": WORDS, "AGENTS.md": "\n".join(reversed(WORDS.split()))},
    {"AGENTS.md": "Use tabs.\n", "CLAUDE.md": "Use pnpm.\n" * 50 + "- `AGENTS.md` - Commit guidelines\n"},
]


@pytest.mark.parametrize(("files", "rule", "words"), FAULTS)
def test_the_fault_is_reported(repo, files, rule, words):
    findings = lint(repo(files))
    assert any(finding.rule == rule and words in finding.message for finding in findings), findings


@pytest.mark.parametrize("files", SILENT)
def test_its_neighbour_is_not(repo, files):
    assert rules(lint(repo(files))) == []
