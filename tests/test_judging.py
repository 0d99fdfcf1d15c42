"""Which host judges which file, and which files nobody does."""

import pytest

from tests.builders import Json, Link, Script, events, markdown, mcp_json, skill, subagent
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_config, codex_hook
from tests.builders.devin import devin_hook
from tests.trees import brief, checkout, lint, rules

COLON = "description: Use when: asked"
WRAPPED = "description: Use when: asked\n  by someone"
DEVIN = {".devin/config.json": "{}"}
PLUGIN = {".claude-plugin/plugin.json": Json({"name": "legal"})}


def test_a_shared_skill_is_judged_by_devin_only_where_devin_is_used(repo):
    assert lint(repo(skill(".agents", COLON))) == []
    assert [f.host for f in lint(repo(skill(".agents", COLON) | DEVIN))] == ["devin"]
    assert lint(repo(skill(".agents", COLON + "\ntriggers: [user]"))) == []
    assert [f.host for f in lint(repo(skill(".agents", COLON) | {".engram-lint.toml": 'hosts = ["devin"]'}))] == [
        "devin"
    ]


def test_a_loose_skill_gets_a_warning_only_for_what_fails_everywhere(repo, cli):
    root = repo(skill("published", COLON))
    assert lint(root) == []
    assert "Devin drops the skill" in cli(root, "--notes").out
    assert cli(root, "--host", "devin").code == 1
    assert cli(root, "--host", "claude").code == 0
    (finding,) = lint(repo(skill("published", WRAPPED)))
    assert finding.severity == "warning"
    assert all(host in finding.message for host in ("Codex", "Claude Code", "Devin"))


def test_the_specification_gives_notes_and_on_request_errors(repo, cli):
    root = repo(skill(".agents", "name: Other"))
    assert [(f.rule, f.severity) for f in lint(root, notes=True)] == [("agent-skills-spec", "note")]
    assert ": error: " in cli(root, "--host", "agent-skills").out


def test_a_linked_skill_is_reported_once_where_it_lives(repo):
    root = repo(skill(".agents", WRAPPED) | {".claude/skills/audit": Link("../../.agents/skills/audit")})
    assert [finding.path for finding in lint(root)] == [".agents/skills/audit/SKILL.md"]


def test_copies_for_other_tools_become_related_places(repo):
    (finding,) = lint(repo(skill(".claude", WRAPPED) | skill(".kiro", WRAPPED) | skill(".qwen", WRAPPED)))
    assert [place.path.split("/")[0] for place in (finding, *finding.related)] == [".claude", ".kiro", ".qwen"]


def test_a_fixture_is_linted_only_when_asked_for(repo):
    root = repo(skill("tests/fixtures/broken/.claude", WRAPPED))
    assert lint(root) == []
    assert rules(lint(root, "tests/fixtures/broken")) == ["invalid-syntax"]


def test_an_ignored_skill_still_loads(repo):
    assert rules(lint(repo(skill(".claude", WRAPPED) | {".gitignore": ".claude/\n"}))) == ["invalid-syntax"]


def test_a_script_is_looked_for_in_the_checkout_that_holds_the_hook(repo):
    root = repo({})
    checkout(root / "app", codex_hook(command='python3 "$(git rev-parse --show-toplevel)/g.py"') | {"g.py": ""})
    assert lint(root) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (skill(".claude", WRAPPED, name="templates"), "invalid-syntax"),
        ({".claude/skill/audit/SKILL.md": markdown("description: A.")}, "file-not-read"),
        ({".devin/audit/SKILL.md": markdown("description: A.")}, "file-not-read"),
        ({".claude/agent/reviewer.md": markdown("name: reviewer")}, "file-not-read"),
        (skill(".devin", name="handoff"), "skill-name-unusable"),
        (devin_hook("SessionStart", "startup"), "hook-matcher-never-matches"),
        (settings(permissions={"deny": ["curl"]}), "invalid-permission-rule"),
        (
            codex_hook(command="""echo '{"hookSpecificOutput": {"permissionDecision": "ask"}}'"""),
            "hook-output-rejected",
        ),
        ({"tests/AGENTS.md": "x" * 40_000}, "agents-md-chain-too-large"),
        (skill(".devin", "agent: reviewer") | subagent(".devin", "model: [a"), "invalid-syntax"),
        (PLUGIN | skill(".", "context: fork\nagent: reviewer") | subagent("."), "unknown-agent-profile"),
        (claude_hook(command="$CLAUDE_PROJECT_DIR/g.sh", args=[]) | {"g.sh": Script()}, "hook-variable-unset"),
        (skill(".claude", "", "```\n!`npm test`\n!`make`\n```"), "skill-command-not-approved"),
        (
            skill(".agents") | {".agents/skills/audit/agents/openai.yaml": "interface:\n  icon_small: ../a.svg\n"},
            "invalid-value",
        ),
    ],
)
def test_one_fault_gives_one_finding(repo, files, expected):
    assert rules(lint(repo(files))) == [expected]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (skill(".claude", "", "[a](../../docs/a.md)") | {"docs/a.md": ""}, 'Did you mean "../../../docs/a.md"?'),
        (mcp_json("engram", command="engram-mcp") | codex_config('mcp_servers.a.command = "a"'), "only in .mcp.json"),
    ],
)
def test_what_loses_nothing_for_certain_is_a_note(repo, files, words):
    assert [finding.severity for finding in lint(repo(files), notes=True) if words in finding.message] == ["note"]


SILENT = {
    "fixtures": skill("src/__fixtures__/.claude", WRAPPED),
    "templates": skill("cli/templates/app/.devin", WRAPPED) | {"cli/templates/app/AGENTS.md": "x" * 40_000},
    "vendored": skill("vendor/lib", WRAPPED) | skill("node_modules/lib/.agents", WRAPPED),
    "AGENTS.md inside a skill": skill(".agents") | {".agents/skills/audit/AGENTS.md": "x" * 40_000},
    "a page about agents": {"docs/agents.md": "# Agents\n"},
    "material inside a skill": skill(".claude") | {".claude/skills/audit/sub/SKILL.md": markdown("name: x")},
    "documentation among agents": {".claude/agents/README.md": "# Our agents\n"},
    "Claude Code's words in a shared skill": skill(".agents", "allowed-tools: Bash Read") | DEVIN,
    "Devin's restrictions in a shared skill": skill(".agents", "permissions:\n  deny: [exec]\ntriggers: [user]"),
    "placeholder links": skill(".claude", "", "[a](references/<topic>.md) [b](path/to/x.md) [c](url) `[d](x.md)`"),
    "links that the output will have": skill(".claude", "", "[ADR](docs/adr/0001.md), [log](CHANGELOG.md)"),
    "links from the root": skill(".claude", "", "[a](scripts/a.py)") | {"scripts/a.py": ""},
    "a generated script": claude_hook(command='node "$CLAUDE_PROJECT_DIR/dist/h.js"') | {".gitignore": "dist/\n"},
    "a script in a submodule": claude_hook(command='"$CLAUDE_PROJECT_DIR/lib/h.sh"')
    | {".gitmodules": "\tpath = lib\n"},
    "a guarded script": claude_hook(command='[ -x "$CLAUDE_PROJECT_DIR/h.sh" ] && "$CLAUDE_PROJECT_DIR/h.sh"'),
    "a relative script after cd": claude_hook(command='cd "$CLAUDE_PROJECT_DIR" && ./h.sh') | {"h.sh": Script()},
    "a variable with a fallback": codex_hook(command='echo "${CLAUDE_PROJECT_DIR:-.}" >&2'),
    "a relative script on Devin": devin_hook(command="./h.sh") | {"h.sh": Script()},
    "retired tools beside live ones": subagent(".claude", "tools: Glob, LS, Read, NotebookRead, BashOutput, KillShell"),
    "a tool of a later release": settings(permissions={"allow": ["Hologram"]}) | {".mcp.json": "{}"},
    "a matcher for MCP tools": claude_hook(matcher=".*write.*"),
    "Write beside Edit": settings(permissions={"deny": ["Write(.env)", "Edit(.env)"]}),
    "a shell that expands": mcp_json(command="sh", args=["-c", "server $HOME"]),
    "a placeholder token": mcp_json(command="s", env={"T": "ghp_" + "x" * 36}),
    "settings for a user's server": codex_config("[mcp_servers.docs]\nenabled = false"),
    "another tool's plugin": {"plugins/p/plugin.json": "{}", "plugins/p/.mcp.json": Json({"s": {"url": "u"}})},
    "a plugin's shared icon": skill(".")
    | {
        ".codex-plugin/plugin.json": "{}",
        "skills/audit/agents/openai.yaml": "interface:\n  icon_small: ../../assets/a.svg\n",
    },
    "advice for the user": skill(".devin", "triggers: [user]")
    | skill(".devin", "", "Tell the user to run /audit.", "b"),
    "a menu of skills": skill(".claude", "disable-model-invocation: true")
    | skill(".claude", "", "1. `/audit`: checks licences. Unsure? Use `/audit`.", "menu"),
    "archived skills": skill(".claude", name="archive/audit") | skill(".agents", name=".disabled/audit"),
    "a misspelt default": skill(".claude", "user_invocable: true"),
    "a translated skill": skill("docs/ja", "", "[a](references/a.md)"),
    "a manifest that names the absent default": {".codex-plugin/plugin.json": Json({"skills": "./skills/"})},
    "a plugin for several hosts, in Claude Code's words": PLUGIN
    | {".devin-plugin/plugin.json": Json({"name": "legal"}), ".codex-plugin/plugin.json": "{}"}
    | {"hooks/hooks.json": Json({"hooks": events("Notification")})}
    | skill(".", "allowed-tools: [Bash]"),
    "a read-only skill that writes its report": skill(
        ".claude", "allowed-tools: Read, Write", "- **Read-only.** Never fix issues."
    ),
    "a long CLAUDE.md where Devin has AGENTS.md": DEVIN | {"AGENTS.md": "A\n", "CLAUDE.md": "x" * 20_000},
    "a known agent": skill(".devin", "agent: lawyer") | {".engram-lint.toml": 'known-agents = ["lawyer"]'},
}


@pytest.mark.parametrize("name", SILENT)
def test_what_works_as_meant_is_silent(repo, name):
    assert brief(lint(repo(SILENT[name]))) == []
