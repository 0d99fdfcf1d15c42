"""Settings that a host's own log or manual says it ignores. Each stands beside the nearest one that works."""

import pytest

from tests.builders import CLAUDE_PLUGIN, Json, subagent
from tests.builders.codex import codex_config
from tests.trees import graded, lint

SERVER = '[mcp_servers.notes]\ncommand = "notes-mcp"\n'
PROFILE = 'default_permissions = "w"\n[permissions.w]\nextends = ":workspace"\n[permissions.w.filesystem]\n'


def claude(**settings):
    return {".claude/settings.json": Json(settings)}


def gemini(**settings):
    return {".gemini/settings.json": Json(settings)}


def extension(context):
    manifest = {"name": "kit", "version": "1.0.0", "contextFileName": context}
    return {"kit/gemini-extension.json": Json(manifest), "kit/A.md": "Test.\n", "A.md": "Test.\n"}


def plugin(*agents):
    manifest = {".claude-plugin/plugin.json": Json({"name": "legal", "agents": list(agents)})}
    other = "---\nname: other\ndescription: Plans.\n---\nPlan.\n"
    return manifest | subagent(".") | {"more/other.md": other}


PAIRS = [
    ("ignored-key", codex_config('reasoning_effort = "high"'), codex_config('model_reasoning_effort = "high"')),
    ("ignored-key", codex_config('sandbox = "read-only"'), codex_config('sandbox_mode = "read-only"')),
    ("ignored-key", codex_config('env.A = "b"'), codex_config('shell_environment_policy.set.A = "b"')),
    (
        "unknown-key",
        codex_config("network_access = true"),
        codex_config("sandbox_workspace_write.network_access = true"),
    ),
    (
        "restriction-ignored",
        codex_config("tools.web_search = false"),
        codex_config('web_search = "disabled"\ntools.web_search = false'),
    ),
    ("restriction-ignored", codex_config("tools.view_image = false"), codex_config("tools.view_image = true")),
    (
        "restriction-ignored",
        codex_config(SERVER + 'allowed_tools = ["a"]'),
        codex_config(SERVER + 'enabled_tools = ["a"]'),
    ),
    ("invalid-value", codex_config(PROFILE + '":cwd" = "read"'), codex_config(PROFILE + '":tmpdir" = "read"')),
    ("user-only-key", claude(allowManagedHooksOnly=True), claude(allowManagedHooksOnly=False)),
    ("user-only-key", claude(autoMode={"hard_deny": ["Never deploy"]}), claude(autoMode={})),
    (
        "user-only-key",
        claude(sandbox={"network": {"strictAllowlist": True}}),
        claude(sandbox={"network": {"allowedDomains": ["example.com"]}}),
    ),
    ("restriction-ignored", claude(deniedCommands=["rm"]), claude(permissions={"deny": ["Bash(rm *)"]})),
    (
        "unknown-key",
        claude(disableBypassPermissionsMode="disable"),
        claude(permissions={"disableBypassPermissionsMode": "disable"}),
    ),
    ("file-not-read", plugin("./more/other.md"), plugin("./more/other.md", "./agents/reviewer.md")),
    ("invalid-value", gemini(telemetry={"target": "otlp"}), gemini(telemetry={"target": "local"})),
    ("invalid-value", gemini(general={"plan": {"directory": "../p"}}), gemini(general={"plan": {"directory": "p"}})),
    ("invalid-value", extension("../A.md"), extension("A.md")),
]


@pytest.mark.parametrize(("rule", "ignored", "working"), PAIRS)
def test_the_ignored_form_is_reported_and_the_working_one_is_not(repo, rule, ignored, working):
    assert [finding.rule for finding in lint(repo(ignored))] == [rule]
    assert lint(repo(working)) == []


def test_a_key_of_one_word_is_not_taken_for_a_nested_one(repo):
    assert graded(repo(claude(enabled=True) | CLAUDE_PLUGIN)) == []


def test_a_key_for_administrators_with_the_wrong_type_still_voids_the_file(repo):
    (finding,) = lint(repo(claude(allowManagedHooksOnly="yes")))
    assert "ignores the whole file" in finding.message
