"""Copilot: what the cases and the examples leave out."""

import pytest

from tests.builders import Json, Link, Script, events, markdown, mcp_json, skill, subagent
from tests.builders.copilot import agent, hook, instructions, server
from tests.decisions import Model
from tests.trees import lint, rules

MAIN = {".github/copilot-instructions.md": "Be brief.\n"}
BAD_YAML = "description: Use when: asked"
SETTINGS = ".github/copilot/settings.json"


def found(root):
    return [f"{f.severity} {f.rule}" for f in lint(root, notes=True) if f.host == "copilot"]


def handoff(entry):
    return agent(f"handoffs:\n  - {entry}", "planner")


def name_guard(event, field, name):
    script = Script(f'#!/bin/sh\nif [ "$(jq -r .{field})" = "{name}" ]; then exit 2; fi\n')
    return hook(event, bash="./a.sh") | {"a.sh": script}


SILENT = {
    "a guard that waits for bash": name_guard("preToolUse", "toolName", "bash"),
    "Claude Code's name under its event": name_guard("PreToolUse", "tool_name", "Bash"),
    "the user's folder among dotfiles": skill(".copilot") | {".zshrc": ""},
    "a second copy of a skill": skill(".copilot") | skill(".github"),
    "git hooks in .github": {".github/hooks/pre-commit": "#!/bin/sh\n"} | skill(".claude", BAD_YAML),
    "a workflow's prompt": {".github/prompts/triage.md": "Label it.\n"} | skill(".claude", BAD_YAML),
    "a script's data beside the hooks": hook() | {".github/hooks/words.json": "// words\n[]"},
    "a README among the agents": agent() | {".github/agents/README.md": "# Agents\n"},
    "a copy that Copilot's own hides": skill(".github") | skill(".claude", BAD_YAML),
    "a copy of an agent": agent() | subagent(".claude", "skills: a, b"),
    "a guide that the instructions name": {
        ".github/copilot-instructions.md": "See instructions/testing.md.\n",
        ".github/instructions/testing.md": "Test it.\n",
    },
    "a pattern for files to come": instructions('applyTo: "docs/**/*.rst"'),
    "two spellings": instructions('applyTo: "**/Makefile,**/makefile"') | {"Makefile": ""},
    "a file that another pattern covers": instructions('applyTo: "src/**,app.py/**,api/**"') | {"src/api/a.py": ""},
    "a dot file": instructions('applyTo: ".env"') | {"local.env": "", ".env": ""},
    "a folder with a space": instructions('applyTo: "My App/**/*.cs"'),
    "an unquoted pattern": instructions("applyTo: **/*.py"),
    "chosen by its description": instructions("description: For API work"),
    "OpenCode's mode, and a prompt's agent": agent("mode: subagent\nagent: agent"),
    "a pattern that would take long": instructions('applyTo: "{1..999999999},*a*a*a*a*a*a*a*[b]"') | {"a" * 200: ""},
    "a handoff to a chat mode": handoff("{label: a, agent: old, prompt: b}") | {".github/chatmodes/old.md": "Old.\n"},
    "an agent in a folder of VS Code's settings": handoff("{label: a, agent: far, prompt: b}")
    | {".vscode/settings.json": Json({"chat.agentFilesLocations": {"team": True}}), "team/far.agent.md": "Far.\n"},
    "VS Code's variables in its own file": {
        ".vscode/mcp.json": Json({"servers": {"notes": {"command": "notes-mcp", "args": ["${workspaceFolder}"]}}})
    },
    "a hidden file with the same servers": server(command="notes-mcp") | mcp_json(command="notes-mcp"),
    "a script below cwd": hook(bash="./a.sh", cwd="bin") | {"bin/a.sh": Script()},
}


@pytest.mark.parametrize("files", SILENT.values(), ids=SILENT)
def test_copilot_says_nothing(repo, files):
    assert found(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (instructions('applyTo: "**/*.py,!src/**"'), "warning rule-never-loads"),
        (instructions("applyTo:\n  - **/*.py"), "warning invalid-syntax"),
        (instructions('globs: "**/*.py"'), "warning unknown-key"),
        (instructions('applyTo: ["**/*.py"]'), "note rule-never-loads"),
        (instructions('applyTo: "./src/**"'), "note rule-never-loads"),
        (instructions("name: API"), "note rule-never-loads"),
        ({".github/instructions/a.instructions.md": '\n---\napplyTo: "*.py"\n---\n'}, "warning frontmatter-not-read"),
        (MAIN | {".github/api.instructions.md": "Version each route.\n"}, "warning file-not-read"),
        (MAIN | {".github/prompts/api.instructions.md": "Version each route.\n"}, "warning file-not-read"),
        (MAIN | {".github/review.agent.md": markdown("description: d")}, "warning file-not-read"),
        (MAIN | {".github/prompt/review.prompt.md": "Review it.\n"}, "warning file-not-read"),
        (skill(".copilot"), "warning file-not-read"),
        (skill(".copilot") | {".github/copilot-instructions.md": "See .copilot/skills.\n"}, "note file-not-read"),
        ({".copilot/mcp-config.json": Json({"mcpServers": {"notes": {"command": "a"}}})}, "warning file-not-read"),
        ({SETTINGS: Json({"mcpServers": {"notes": {"command": "a"}}})}, "warning ignored-key"),
        ({".github/prompts/a.prompt.md": markdown("allowed-tools: [read]")}, "warning restriction-ignored"),
        ({".github/prompts/a.prompt.md": markdown("tools: read search")}, "warning unknown-tool"),
        (hook(matcher="run_in_terminal|editFiles"), "warning hook-matcher-never-matches"),
        (name_guard("preToolUse", "toolName", "Bash"), "warning hook-input-missing"),
        (MAIN | {".github/AGENTS.md": "Be thorough.\n"}, "note file-not-read"),
        (MAIN | {".github/prompts/review.md": markdown("agent: ask")}, "warning file-not-read"),
        ({".github/chatmodes/old.chatmode.md": markdown("description: Old.")}, "note file-not-read"),
        (skill(".github", "description: " + "🎉" * 600), "warning skill-description-too-long"),
        (skill(".github", name="révision"), "warning skill-name-unusable"),
        (MAIN | skill(".claude", BAD_YAML), "note invalid-syntax"),
        (agent() | skill(".claude", BAD_YAML), "warning invalid-syntax"),
        ({SETTINGS: Json({"skillDirectories": ["team"]})} | skill("team", BAD_YAML), "warning invalid-syntax"),
        ({".github/agents/a.agent.md": markdown("target: vscode")}, "note missing-key"),
        ({".github/agents/a.agent.md": markdown("description: d", "x" * 30_001)}, "note file-too-large"),
        (agent("tools: ['Bash(git diff:*)']"), "warning unknown-tool"),
        (agent("tools: [terminal]"), "note unknown-tool"),
        (agent("disallowedTools: Write"), "warning restriction-ignored"),
        (hook() | subagent(".claude", "disallowedTools: Write"), "note restriction-ignored"),
        (agent("mcp-servers: {notes: {command: a, args: []}}"), "warning missing-key"),
        (agent("agents: [nobody]"), "warning unknown-agent-profile"),
        (handoff("{label: a, agent: agent}"), "warning missing-key"),
        (hook(matcher="mcp__notes__search"), "warning hook-matcher-never-matches"),
        (hook("PreToolUse", matcher="^bash$"), "warning hook-matcher-never-matches"),
        (hook(matcher="edit|create"), "note hook-matcher-never-matches"),
        (hook(args=["-v"]), "warning ignored-key"),
        (hook(bash="./a.sh") | {"a.sh": Script(executable=False)}, "note hook-script-not-runnable"),
        (hook(bash="cd . && ./a.sh") | {"a.sh": Script(executable=False)}, "error hook-script-not-runnable"),
        (hook() | {".claude/settings.json": Json({"disableAllHooks": True})}, "warning hook-never-runs"),
        (hook() | {".claude/settings.json": Json({"hooks": events(type="agent", prompt="a")})}, "note hook-never-runs"),
        ({SETTINGS: Json({"permissions": {"deny": ["shell"]}})}, "warning restriction-ignored"),
        ({".github/mcp.json": Json({"servers": {"notes": {"command": "a"}}})}, "error missing-key"),
        ({".vscode/mcp.json": Json({"notes": {"command": "a"}})}, "error missing-key"),
    ],
)
def test_a_fault_gets_one_finding(repo, files, expected):
    assert found(repo(files)) == [expected]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("'src/**/\\*.py, docs/\\*\\*'", "src/**/*.py,docs/**"),
        ("'src\\**\\*.py'", "src/**/*.py"),
        ('"/src/*; **/*.{py, ts}"', "src/*,**/*.{py,ts}"),
        ("[**/*.py, **/*.ts]", "**/*.py,**/*.ts"),
        ('"**/*.py **/*.{ts, tsx}"', "**/*.py,**/*.{ts,tsx}"),
    ],
)
def test_the_fix_of_apply_to_leaves_nothing_to_report(repo, cli, written, meant):
    root = repo(instructions(f"applyTo: {written}"))
    cli(root, "--fix", "--unsafe-fixes")
    assert lint(root, notes=True) == []
    assert f'applyTo: "{meant}"' in (root / ".github/instructions/api.instructions.md").read_text()


def test_a_message_names_the_program_that_loses(repo):
    in_cli, in_editor = lint(repo(agent("name: a: b", "a") | agent("agents: [nobody]", "b")))
    assert "Copilot CLI does not load this agent" in in_cli.message
    assert "Copilot in VS Code cannot delegate to it" in in_editor.message


def test_a_linked_folder_of_skills_is_read_once(repo):
    assert rules(lint(repo(skill(".claude", BAD_YAML) | {".github/skills": Link("../.claude/skills")}))) == [
        "invalid-syntax"
    ]


def test_the_users_own_files(repo, cli, scratch_home):
    path = scratch_home / ".copilot/agents/reviewer.agent.md"
    path.parent.mkdir(parents=True)
    path.write_text(markdown("name: reviewer"))
    assert "there is no description" in cli(repo({}), "--user").out


@pytest.mark.parametrize(
    ("tools", "action", "target", "verdict"),
    [
        (None, "run", "git push --force", "asks"),
        (None, "run", "git status", "allowed"),
        (None, "run", "git diff --output=x", "unknown"),
        (None, "run", "cat ../secret", "unknown"),
        (None, "run", "my-tool", "unknown"),
        (None, "read", ".env", "allowed"),
        (None, "read", "/etc/hosts", "asks"),
        (None, "write", "a.txt", "asks"),
        ("[read, search]", "write", "a.txt", "denied"),
        ("[read, search]", "run", "ls", "denied"),
        ("[read, execute]", "write", "a.txt", "unknown"),
        ("[read, agent]", "run", "ls", "unknown"),
        ("[read, acme/deploy]", "run", "ls", "unknown"),
        ("[edit]", "write", "a.txt", "asks"),
    ],
)
def test_can(repo, tools, action, target, verdict):
    root = repo(agent(f"tools: {tools}" if tools else ""))
    assert Model(root, "copilot", actor="reviewer").verdict(action, target) == verdict
