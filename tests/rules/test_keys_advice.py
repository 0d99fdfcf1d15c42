"""What is said about a wrong key or value, and that the advice and the fix are right for it."""

import json

import pytest

from tests.builders import Json, events, skill
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_config
from tests.trees import lint, snapshot

CLAUDE_MANIFEST = ".claude-plugin/plugin.json"
CLAUDE_MARKETPLACE = ".claude-plugin/marketplace.json"
CODEX_MANIFEST = ".codex-plugin/plugin.json"
TONE = {"type": "string", "title": "Tone", "description": "How to write.", "options": ["plain", "warm"]}
AGENT = 'name = "a"\ndescription = "A."\ndeveloper_instructions = "Go."\n'
PROFILE = 'default_permissions = "work"\n[permissions.work]\n'


def claude_plugin(**keys):
    return {CLAUDE_MANIFEST: Json({"name": "kit"} | keys)}


def codex_plugin(**keys):
    return {CODEX_MANIFEST: Json({"name": "kit"} | keys)} | skill(".")


def claude_marketplace(entry=None, **keys):
    entries = [{"name": "kit", "source": "./plugins/kit"} | (entry or {})]
    listing = {"name": "team", "owner": {"name": "Team"}, "plugins": entries} | keys
    return {CLAUDE_MARKETPLACE: Json(listing)} | skill("plugins/kit")


def codex_marketplace(**entry):
    listing = {"name": "team", "plugins": [{"name": "kit", "source": "./kit"} | entry]}
    return {".agents/plugins/marketplace.json": Json(listing)} | skill("kit")


REPORTED = [
    (settings(**{"permissions.deny": ["WebSearch"]}), "unknown-key", "Put deny inside permissions"),
    (settings(sandbox={"network": {"allowedDomain": ["a.example"]}}), "unknown-key", '"allowedDomains"'),
    (settings(attribution={"commit": False}), "invalid-value", 'or "" for none'),
    (settings(permissions={"disableBypassPermissionsMode": False}), "invalid-value", "Remove it"),
    (settings(enabledPlugins={"kit@team": "true"}), "invalid-value", "Write true, without quotes"),
    (settings(enabledMcpjsonServers="notes,tickets"), "invalid-value", "ignores the whole file"),
    (codex_config("[sandbox.workspace_write]\nnetwork_access = true"), "unknown-key", '"sandbox_workspace_write"'),
    (codex_config('[mcp_servers.a]\ncommand = "a"\n[mcp.servers.b]\ncommand = "b"'), "unknown-key", '"mcp.servers"'),
    (codex_config("hooks = true"), "invalid-value", "Write true or false under [features]"),
    (settings(enabledPlugins={"kit@team": 7}), "invalid-value", "must be true, false or a list"),
    (codex_marketplace(source={"source": "github", "repo": "a/b"}), "invalid-value", '"url" with a git url'),
    (claude_marketplace({"source": {"source": "local", "path": "./kit"}}), "invalid-value", "with its path"),
    (codex_config('[tui]\nnotify = ["say"]'), "ignored-key", "~/.codex/config.toml"),
    (codex_config('[features]\nweb_search = "live"'), "invalid-value", "refuses to start. Move it above"),
    (codex_config('[agents.a]\ndescription = "A."\nmodel = "m"'), "ignored-key", "config_file"),
    (codex_config('model = "a"\n[history]\nmodel = "b"'), "ignored-key", "set the value on line 1"),
    (codex_config('[shell_environment_policy.set]\nsandbox_mode = "read-only"'), "ignored-key", "Move it above"),
    (codex_config("[permissions.work]"), "missing-key", 'Add default_permissions = "work"'),
    (codex_config('default_permissions = "mine"'), "invalid-value", "unless the user's own configuration has it"),
    (codex_config(PROFILE + 'extends = "workspace"'), "invalid-value", 'Did you mean ":workspace"'),
    (codex_config(PROFILE + 'filesystem = {"src" = "write"}'), "invalid-value", ":workspace_roots"),
    (codex_config(PROFILE + 'filesystem.":workspace_roots" = {"./src" = "write"}'), "invalid-value", 'any "./"'),
    (codex_config('model_instructions_file = "a.md"') | {".codex/a.md": "\n"}, "invalid-value", "which is empty"),
    (codex_plugin(hooks=events("Stop")), "hook-wrong-nesting", "loads none of these hooks"),
    (codex_marketplace(), "missing-file", "has no .codex-plugin/plugin.json"),
    (codex_marketplace(description="Kit.", policy={"installation": "available"}), "invalid-value", '"AVAILABLE"'),
    (
        claude_plugin(mcpServers={"a": {"url": "https://a.example"}}),
        "mcp-invalid-transport",
        "does not load the plugin",
    ),
    (claude_plugin(agents=["./agents"]), "invalid-value", "agents must list .md files"),
    (claude_plugin(skills="./../skills"), "invalid-value", "outside the plugin"),
    (
        claude_plugin(userConfig={"api-key": {"type": "string", "title": "Key", "description": "The key."}}),
        "invalid-value",
        '"api-key" is not allowed as a name',
    ),
    (claude_plugin(userConfig={"tone": TONE}), "invalid-value", "has options, but no default"),
    (claude_plugin(userConfig={"tone": TONE | {"default": "cold"}}), "invalid-value", "not one of the options"),
    (claude_marketplace({"userConfig": {"tone": TONE | {"multiple": True}}}), "invalid-value", "neither multiple"),
    (settings(deniedModels=["opus"]), "user-only-key", "managed settings"),
    (settings(hooks={"PreSkillShellCommand": [{}]}), "hook-wrong-nesting", "ignores the whole file"),
    (
        settings(extraKnownMarketplaces={"a": {"source": {"source": "settings", "name": "b", "plugins": []}}}),
        "invalid-value",
        "Use one name in both",
    ),
    ({".mcp.json": Json({"mcpServers": {"a": {"command": "a", "timeout": 0}}})}, "invalid-value", "skips this server"),
    (codex_config('project_root_markers = ".git"'), "invalid-value", "refuses to start"),
    ({".codex/agents/a.toml": AGENT + "web_search = true\n"}, "invalid-value", "drops this agent"),
    ({".codex/agents/a.toml": AGENT + "mcp_servers.a.enabled = false\n"}, "mcp-invalid-transport", "drops this agent"),
    (claude_marketplace(name="agent-skills"), "invalid-value", "reserved"),
    (claude_marketplace({"source": "https://example.com/kit.git"}), "invalid-value", "cannot install the plugin"),
    (claude_marketplace({"source": "kit"}, metadata={"pluginRoot": "./lost"}), "missing-file", "lost/"),
    (claude_marketplace({"hooks": "./more.json"}), "invalid-value", "Move the key to the plugin's plugin.json"),
]


@pytest.mark.parametrize(("files", "rule", "words"), REPORTED)
def test_one_finding_with_the_right_advice(repo, files, rule, words):
    (finding,) = lint(repo(files))
    assert finding.rule == rule
    assert words in finding.message


SILENT = [
    settings(someFutureSetting={"on": True}, theme=None, attribution=False, enabledMcpjsonServers="notes"),
    codex_config("[features]\npersonality = true\ngoals = true\n[tools]\nweb_search = true"),
    codex_config('[shell_environment_policy.set]\nmodel = "small"'),
    codex_config('sandbox_mode = "read-only"\n[permissions.spare]\nfilesystem = {"src" = "read"}'),
    codex_config(PROFILE + 'extends = ":workspace"\nfilesystem = {\'C:\\data\' = "read", "~" = "deny"}'),
    codex_plugin(skills="skills", hooks={}, mcpServers={"mcpServers": {"notes": {"command": "notes-mcp"}}}),
    claude_plugin(userConfig={"tone": TONE | {"default": "warm"}}),
    settings(hooks={"PreToolUse": None}),
    # Antigravity's file.
    codex_config('model = "a"') | {".agents/hooks.json": Json({"guard": events("Stop")})},
    codex_marketplace(description="The entry stands in for the manifest."),
    claude_plugin(author="Team", keywords="a, b", skills="./skills/audit/SKILL.md") | skill("."),
    claude_marketplace({"source": "kit"}, metadata={"pluginRoot": "./plugins"}),
    claude_marketplace({"strict": False, "skills": "./skills"}),
    claude_marketplace(name="life-sciences", owner={"name": "Anthropic"}),
]


@pytest.mark.parametrize("files", SILENT)
def test_what_works_is_not_reported(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    "keys", [{"attribution": {"commit": False}}, {"sandbox": {"network": {"allowedDomains": "a.example"}}}]
)
def test_a_safe_fix_neither_invents_text_nor_grants_access(repo, cli, keys):
    tree = repo(settings(**keys))
    before = snapshot(tree)
    assert cli(tree, "--fix").code == 1
    assert snapshot(tree) == before


@pytest.mark.parametrize(("written", "fixed"), [('["<file>"]', '"<file>"'), ("[file]", '"[file]"')])
def test_a_hint_written_as_a_list_is_fixed_to_the_text_that_was_meant(repo, cli, written, fixed):
    tree = repo(skill(".devin", f"argument-hint: {written}"))
    cli(tree, "--fix")
    assert f"argument-hint: {fixed}\n" in (tree / ".devin/skills/audit/SKILL.md").read_text()


def test_a_bare_source_is_fixed_to_the_folder_that_exists(repo, cli):
    tree = repo(claude_marketplace({"source": "plugins/kit"}))
    cli(tree, "--fix", "--unsafe-fixes")
    assert json.loads((tree / CLAUDE_MARKETPLACE).read_text())["plugins"][0]["source"] == "./plugins/kit"


@pytest.mark.parametrize("setting", ['profile = "fast"', '[profiles.fast]\nmodel = "a"'])
def test_a_codex_profile_is_not_sent_to_the_users_config_where_it_stops_codex(repo, setting):
    (finding,) = lint(repo({".codex/config.toml": setting}))
    assert "at the top level, or in ~/.codex/NAME.config.toml" in finding.message


def test_a_codex_source_without_a_kind_is_given_one_and_its_path_is_checked_too(repo):
    marketplace = {"name": "team", "plugins": [{"name": "kit", "source": {"path": "kit"}}]}
    kind, path = lint(repo({".agents/plugins/marketplace.json": Json(marketplace)}))
    assert 'Add "source": "local"' in kind.message
    assert 'Write "./kit"' in path.message


@pytest.mark.parametrize(
    ("comment", "is_generated"),
    [("# AUTO-GENERATED by sync.py. DO NOT EDIT.", True), ("# Do not edit generated files.", False)],
)
def test_advice_for_a_generated_file_points_to_its_source(repo, comment, is_generated):
    (finding,) = lint(repo({".codex/config.toml": f'{comment}\nnotify = ["a"]\n'}))
    assert ("make the change in its source" in finding.message) is is_generated


def test_advice_names_the_field_for_the_tools_name_and_the_nearest_agents_md(repo):
    script = '#!/bin/sh\nif [ "$TOOL_NAME" = Bash ]; then echo Blocked >&2; exit 2; fi\n'
    hook = claude_hook(command='sh "$CLAUDE_PROJECT_DIR"/g.sh') | {"g.sh": script}
    stray = {"web/AGENTS.md": "Be brief.", "web/.codex/AGENTS.md": "Never push to main.", "web/.codex/config.toml": ""}
    messages = " ".join(finding.message for finding in lint(repo(hook | stray)))
    assert "Read tool_name and tool_input" in messages and "into web/AGENTS.md" in messages
