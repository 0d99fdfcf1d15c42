"""Keys and values: faults and look-alikes."""

import json

import pytest

from tests.builders import Json, copilot, gemini, markdown, named_prompt, node_server, skill, subagent
from tests.builders.cursor import cursor_hook, cursor_mcp, cursor_plugin, cursor_rule
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, said_by_copilot, said_of_cursor

FAULTS = [
    Fault(node_server(args=["serve.js"], cwd="/Users/ada/notes"), "ignored-key"),
    Fault(node_server(cwd="/Users/ada/shop/api") | {"api/serve.js": ""}, "ignored-key"),
    Fault({".devin/rules/a.md": "---\nglobs: {a.yml,docs}\n---\nx\n"}, "invalid-value", 'globs: ["{a.yml,docs}"]'),
    Fault(
        {".gemini/settings.json": '{"contextFileName": ".gemini/GEMINI.md"}', ".gemini/GEMINI.md": "Be brief.\n"},
        "ignored-key",
        "fileName",
    ),
    Fault(
        skill(".agents") | {".agents/skills/audit/agents/openai.yaml": "interface:\n  default_prompt: " + "a" * 1025},
        "invalid-value",
    ),
    Fault({gemini.SETTINGS: "[]"}, "invalid-value", "does not start", host="gemini"),
    Fault(gemini.settings(context={"fileName": True}), "invalid-value", "does not start", host="gemini"),
    Fault(gemini.settings(tools={"core": "glob"}), "invalid-value", "does not start", host="gemini"),
    Fault(
        gemini.settings(general={"defaultApprovalMode": "autoEdit"}), "invalid-value", "does not start", host="gemini"
    ),
    Fault(gemini.settings(mcpServers={"notes": None}), "invalid-value", "does not start", host="gemini"),
    Fault(gemini.settings(general={"defaultApprovalMode": "yolo"}), "ignored-key", "--yolo", host="gemini"),
    Fault(gemini.settings(**{"context.fileName": "AGENTS.md"}), "ignored-key", '"context": {"fileName"', host="gemini"),
    Fault(gemini.settings(tools={"excludeTools": ["write_file"]}), "ignored-key", '"tools": {"exclude"', host="gemini"),
    Fault(gemini.settings(permissions={"deny": ["Bash"]}), "ignored-key", "policyPaths", host="gemini"),
    Fault(gemini.settings(admin={"secureModeEnabled": True}), "ignored-key", "organisation", host="gemini"),
    Fault(gemini.settings(context={"fileName": "docs/*.md"}), "invalid-value", "is a glob", host="gemini"),
    Fault(
        gemini.named_skill("description: Use when: asked\nmetadata:\n  name: Ann"),
        "duplicate-key",
        "only the last",
        host="gemini",
    ),
    Fault(subagent(".gemini", "tools: glob, replace"), "invalid-value", "list", host="gemini"),
    Fault(subagent(".gemini", "disallowedTools: [write_file]"), "unknown-key", "list in tools", host="gemini"),
    Fault(gemini.hook(type="prompt", command="x"), "invalid-value", "drops this", host="gemini"),
    Fault(gemini.hook(timeout=0), "invalid-value", "at once", host="gemini"),
    Fault(gemini.hook(**{"if": "Bash(rm *)"}), "ignored-key", "every match", host="gemini"),
    Fault(gemini.settings(hooks={"enabled": False}), "ignored-key", "hooksConfig", host="gemini"),
    Fault(gemini.rule_file('[[rule]]\ntoolName = "*"\ndecision = "deny"'), "missing-key", "every rule", host="gemini"),
    Fault(gemini.rule_file('[[rules]]\ntoolName = "*"'), "ignored-key", "[[rule]]", host="gemini"),
    Fault(
        gemini.policy('command_prefix = "rm"') | gemini.LISTS_POLICIES, "unknown-key", "commandPrefix", host="gemini"
    ),
    Fault(gemini.server(command="a", env={"PORT": 1}), "invalid-value", "no tools", host="gemini"),
    Fault({"gemini-extension.json": '{"name": "a"}'}, "missing-key", "version", host="gemini"),
    Fault(gemini.extension(hooks="./config/hooks.json"), "ignored-key", "hooks/hooks.json", host="gemini"),
    Fault(gemini.extension(mcpServers={"a": {"command": "a", "trust": True}}), "ignored-key", "asks", host="gemini"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a cwd that is the root anyway": node_server(cwd="${CLAUDE_PROJECT_DIR}/"),
    "a cwd that stands for the root": node_server(args=["serve.js"], cwd="/Users/ada/shop") | {"serve.js": ""},
    "agent template": {".github/agents/TEMPLATE.agent.md": "# Role\n"},
    "globs of an always rule": {".claude/rules/a.md": '---\nglobs: "*.ts"\nalwaysApply: true\n---\nBe brief.\n'},
    "a fallback name with a folder": {".codex/config.toml": 'project_doc_fallback_filenames = ["docs/TEAM.md"]'},
    "a skill that is on anyway": {
        ".codex/config.toml": '[[skills.config]]\npath = ".codex/skills/audit"\nenabled = true'
    },
    "a user's key with its default": {".devin/config.json": Json({"respect_gitignore": False})},
    "no servers in the settings": {".claude/settings.json": Json({"mcpServers": {}})},
    "globs of a rule that is always on": {
        ".claude/rules/api.md": '---\ntrigger: always_on\nglobs: "src/*.ts"\n---\nVersion each route.\n'
    },
    "a cwd in Cursor's servers": {
        ".cursor/mcp.json": Json({"mcpServers": {"notes": {"command": "notes", "cwd": "/Users/jo/notes"}}})
    },
    "a table of the project's own": {".codex/config.toml": '[project]\nname = "notes"\n'},
    "a key for all files": {".github/instructions/all.instructions.md": '---\nfiles: ["**/*"]\n---\nUse tabs.\n'},
    "a plugin's shared icon": (
        skill(".")
        | {
            ".codex-plugin/plugin.json": "{}",
            "skills/audit/agents/openai.yaml": "interface:\n  icon_small: ../../assets/a.svg\n",
        }
    ),
    "a misspelt default": skill(".claude", "user_invocable: true"),
    "an old key that repeats the default": gemini.settings(contextFileName="GEMINI.md"),
    "an old key beside the new one": gemini.settings(theme="x", ui={"theme": "x"}),
    "keys that it rewrites": gemini.settings(tools={"approvalMode": "auto_edit"}, general={"disableAutoUpdate": True}),
    "text that it converts": gemini.settings(ui={"hideTips": "true"}, model={"maxSessionTurns": "$TURNS"}),
    "keys in capitals": {".gemini/skills/a/SKILL.md": markdown("Name: a\nDescription: d")},
    "a list of remote subagents": {".gemini/agents/a.md": markdown("- {name: a, agent_card_url: 'http://a/b'}")},
    "a disabled server that is excluded": gemini.settings(
        mcp={"excluded": ["a"]}, mcpServers={"a": {"command": "a", "disabled": True}}
    ),
    "one server outside a list": gemini.settings(mcp={"excluded": "notes"}, mcpServers=gemini.NOTES_SERVERS),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("globs", "expected"), [('["**"]', []), ('["src/**"]', ["ignored-key"])])
def test_ignored_globs_matter_only_if_they_limit(repo, globs, expected):
    assert rules(lint(repo({".claude/rules/a.md": f"---\nglobs: {globs}\n---\nUse tabs.\n"}))) == expected


@pytest.mark.parametrize(
    ("field", "expected"), [("memory: none", []), ("isolation: false", []), ("memory: shared", ["invalid-value"])]
)
def test_an_ignored_off_has_the_effect_that_was_meant(repo, field, expected):
    text = f"---\nname: a\ndescription: A.\n{field}\n---\nCheck.\n"
    assert rules(lint(repo({".claude/agents/a.md": text}))) == expected


@pytest.mark.parametrize(("policy", "expected"), [("on-request", []), ("untrusted", ["unknown-key"])])
def test_a_misspelt_key_that_holds_the_default_loses_nothing(repo, policy, expected):
    assert rules(lint(repo({".codex/config.toml": f'[approval]\npolicy = "{policy}"\n'}))) == expected


@pytest.mark.parametrize(("folder", "count"), [("skills", 1), (".rulesync/skills", 0), ("archive/skills", 0)])
def test_the_specification_is_for_skills_that_may_be_published(repo, folder, count):
    findings = lint(repo({f"{folder}/ship/SKILL.md": named_prompt("ship", fields="targets: all\n")}), notes=True)
    assert rules(findings).count("agent-skills-spec") == count


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (({".codex/config.toml": 'project_root_markers = [".git"]\n'}, "user-only-key")),
    ],
)
def test_what_is_ignored_without_a_loss_is_a_note(repo, files, rule):
    assert graded(repo(files)) == [(rule, "note")]


@pytest.mark.parametrize(
    "files",
    [
        {".codex/config.toml": '[[skills.config]]\npath = "tools/audit"\nenabled = true'},
        {".codex/config.toml": '[[skills.config]]\npath = ".codex/skills/audit"\nenabled = false'},
        {".devin/config.json": Json({"respect_gitignore": True})},
    ],
)
def test_a_user_only_key_that_would_change_something_is_reported(repo, files):
    assert rules(lint(repo(files))) == ["user-only-key"]


def test_the_fix_for_an_old_key_nests_it(repo, cli):
    tree = repo(gemini.settings(selectedAuthType="oauth-personal", ui={}))
    cli(tree, "--fix", "--unsafe-fixes")
    assert json.loads((tree / gemini.SETTINGS).read_text()) == {
        "security": {"auth": {"selectedType": "oauth-personal"}},
        "ui": {},
    }


SILENT_IN_COPILOT = {
    "a README among the agents": copilot.agent() | {".github/agents/README.md": "# Agents\n"},
    "a copy of an agent": copilot.agent() | subagent(".claude", "skills: a, b"),
    "OpenCode's mode, and a prompt's agent": copilot.agent("mode: subagent\nagent: agent"),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.instructions('globs: "**/*.py"'), "warning unknown-key")),
        (({copilot.SETTINGS: Json({"mcpServers": {"notes": {"command": "a"}}})}, "warning ignored-key")),
        (({".github/agents/a.agent.md": markdown("target: vscode")}, "note missing-key")),
        ((copilot.agent("mcp-servers: {notes: {command: a, args: []}}"), "warning missing-key")),
        ((copilot.handoff("{label: a, agent: agent}"), "warning missing-key")),
        ((copilot.hook(args=["-v"]), "warning ignored-key")),
        (({".github/mcp.json": Json({"servers": {"notes": {"command": "a"}}})}, "error missing-key")),
        (({".vscode/mcp.json": Json({"notes": {"command": "a"}})}, "error missing-key")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "idle globs": ((cursor_rule("alwaysApply: true\nglobs: *.ts"), "note ignored-key")),
    "quoted true": ((cursor_rule('alwaysApply: "true"'), "note invalid-value")),
    "trailing comment": ((cursor_rule("alwaysApply: true # always"), "note invalid-value")),
    "skill name": ((skill(".cursor", "name: other"), "note invalid-value")),
    "skill name with a space": ((skill(".cursor", "name: My Audit"), "note invalid-value")),
    "readOnly": ((subagent(".cursor", "readOnly: true"), "warning unknown-key")),
    "fail_closed": ((cursor_hook(fail_closed=True), "warning unknown-key")),
    "no version": (({".cursor/hooks.json": Json({"hooks": {"stop": [{"command": "true"}]}})}, "note missing-key")),
    "remote envFile": ((cursor_mcp(url="https://example.com/mcp", envFile=".env"), "warning ignored-key")),
    "no deny": (({".cursor/cli.json": Json({"permissions": {"allow": []}})}, "error missing-key")),
    "ask": (
        (
            {".cursor/cli.json": Json({"permissions": {"allow": [], "deny": [], "ask": ["a"]}})},
            "warning ignored-key",
        )
    ),
    "plugin name": ((cursor_plugin(name="My Plugin"), "warning invalid-value")),
    "plugin path": ((cursor_plugin(rules="../rules"), "warning invalid-value")),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


def test_instructions_in_a_projects_settings_never_reach_the_model(repo):
    assert graded(repo({".claude/settings.json": Json({"claudeMd": "Use tabs."})})) == [("ignored-key", "error")]
