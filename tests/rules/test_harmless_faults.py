"""Faults that cost nothing, each beside the nearest one that does."""

import json

import pytest

from tests.builders import Script
from tests.trees import lint, rules


def hook(command, event="PreToolUse", **fields):
    handler = {"type": "command", "command": command} | fields
    return {".claude/settings.json": json.dumps({"hooks": {event: [{"hooks": [handler]}]}})}


def subagent(fields, body):
    return {".claude/agents/a.md": f"---\nname: a\ndescription: Reviews it.\n{fields}---\n{body}\n"}


def command(body):
    return {".claude/commands/a.md": f"---\nargument-hint: <path>\n---\n{body}\n"}


def gemini_server(**fields):
    return {".gemini/settings.json": json.dumps({"mcpServers": {"a": {"command": "a"} | fields}})}


RUN = '"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh'
NO_BIT = hook(RUN) | {".claude/hooks/a.sh": Script(executable=False)}
SCRIPT = {".claude/hooks/a.sh": Script()}
PHRASES = "---\nname: a\ndescription: Does it.\ntriggers:\n  - new page\n---\nDo it.\n"
SHARED_SKILL = {".devin/config.json": "{}", ".agents/skills/a/SKILL.md": PHRASES}
DECLARED = {".codex/config.toml": '[agents.a]\ndescription = "Does it."\nconfig_file = ".codex/agents/a.toml"\n'}
PROMPT = 'developer_instructions = "Do it."\n'
TEMPLATE = "```markdown\n# Feature\n\n```bash\nmake\n```\n\n{}```\n"
LINK = "Read [the guide](docs/guide.md).\n"
MEMORY = "You are read-only.\n\nAfterwards, update your memory."
STRAY = {"mcp.json": json.dumps({"mcpServers": {"notes": {"command": "notes-mcp"}}})}
APPROVAL = json.dumps({"permissions": {"allow": ["mcp__notes__list"]}})

# The rule, the files in which nothing is lost, and those in which something is.
PAIRS = [
    *(
        ("hook-script-not-runnable", NO_BIT | {path: sets}, NO_BIT | {path: does_not})
        for path, sets, does_not in [
            ("setup.sh", "chmod +x .claude/hooks/*.sh || true\n", "chmod +x *.sh scripts/*.sh\n"),
            ("setup.sh", 'chmod 755 "$ROOT/.claude/hooks/a.sh"\n', 'chmod 644 "$ROOT/.claude/hooks/a.sh"\n'),
            ("Makefile", "init:\n\tchmod -R u+x .claude\n", 'init:\n\techo "Run chmod -R u+x .claude"\n'),
            ("scripts/init.sh", "find .claude -name '*.sh' -exec chmod +x {} +\n", "find bin -exec chmod +x {} +\n"),
            (
                "init.sh",
                'for f in .claude/hooks/*; do\n chmod +x "$f"\ndone\n',
                'for f in a/*; do\n chmod +x "$f"\ndone',
            ),
        ]
    ),
    (
        "unknown-preloaded-skill",
        subagent("skills: [tickets]\n", "Run ~/.claude/skills/tickets/list.sh."),
        subagent("skills: [tickets]\n", "Look in ~/.claude/tasks."),
    ),
    (
        "timeout-unit",
        SCRIPT | hook(RUN, "Stop", timeout=30000, **{"async": True}),
        SCRIPT | hook(RUN, "Stop", timeout=30000),
    ),
    (
        "skill-not-invocable",
        SHARED_SKILL | {".devin/skills/b/SKILL.md": "---\nname: b\ndescription: Does it.\n---\nDo it.\n"},
        SHARED_SKILL,
    ),
    (
        "missing-file",
        DECLARED | {".codex/agents/a.toml": f'name = "a"\ndescription = "Does it."\n{PROMPT}'},
        DECLARED | {".codex/agents/a.toml": PROMPT},
    ),
    ("argument-off-by-one", command("Check $ARGUMENTS (`$1`)."), command("Check $ARGUMENTS with `lint $1`.")),
    ("argument-off-by-one", command("- $1: the path"), command("- $1: the path\n- $2: the mode")),
    (
        "argument-overwrites-text",
        {".claude/commands/a.md": "/a\n\n```sh\nawk 'length($0) > 80' a\n```\n"},
        {".claude/commands/a.md": "/a <folder>  # Checks it\n\n```sh\nawk 'length($0) > 80' a\n```\n"},
    ),
    ("instruction-link-missing", {"AGENTS.md": TEMPLATE.format(LINK)}, {"AGENTS.md": "```bash\nmake\n```\n" + LINK}),
    (
        "subagent-not-read-only",
        subagent("tools: Read, Bash\nmemory: user\n", MEMORY),
        subagent("tools: Read\nmemory: user\n", MEMORY),
    ),
    (
        "subagent-not-read-only",
        subagent("", "You are read-only.\n\nRun `make report` first."),
        subagent("tools: Bash, Edit\n", "You are read-only.\n\nRun `make report` first."),
    ),
    ("unknown-key", gemini_server(disabled=False, autoApprove=[]), gemini_server(autoApprove=["list"])),
    ("file-not-read", STRAY | {".claude/settings.local.json": APPROVAL}, STRAY | {".claude/settings.json": APPROVAL}),
    (
        "hook-input-missing",
        hook(RUN) | {".claude/hooks/a.sh": Script('#!/bin/sh\ngrep -e a -e "$CLAUDE_FILE_PATH" && exit 2\n')},
        hook(RUN) | {".claude/hooks/a.sh": Script('#!/bin/sh\ngrep -q a "$CLAUDE_FILE_PATH" && exit 2\n')},
    ),
]


@pytest.mark.parametrize(("rule", "harmless", "harmful"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_only_a_loss_is_a_warning(repo, rule, harmless, harmful):
    assert rules(lint(repo(harmless))) == []
    assert rule in rules(lint(repo(harmful)))
