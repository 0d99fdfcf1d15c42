"""Whether a command stays in each host's sandbox, and the settings that keep it there."""

import pytest

from tests.builders import Json, claude, gemini
from tests.builders.codex import codex_config
from tests.decisions import Model

STRICT = {"enabled": True, "allowUnsandboxedCommands": False, "failIfUnavailable": True}
ALLOWS_CURL = {".codex/rules/a.rules": 'prefix_rule(["curl"], "allow")'}
PROFILE = 'default_permissions = "a"\n[permissions.a]\nextends = ":workspace"\n'


def in_claude(sandbox, mode="default", **lists):
    return claude.settings(sandbox=sandbox, permissions={"defaultMode": mode} | lists)


@pytest.mark.parametrize(
    ("host", "files", "is_on", "blocks_network", "confines_files"),
    [
        ("claude", claude.settings(), False, False, False),
        ("claude", in_claude({"enabled": False}), False, False, False),
        ("claude", in_claude({"enabled": True}), None, False, False),
        (
            "claude",
            in_claude(STRICT | {"allowUnsandboxedCommands": True}, deny=["WebFetch(domain:*)"]),
            True,
            False,
            False,
        ),
        ("claude", in_claude({"enabled": True}, "auto"), None, False, False),
        ("claude", in_claude({"enabled": True}, allow=["Bash(curl *)"]), False, False, False),
        ("claude", in_claude(STRICT, allow=["Bash(curl *)"], deny=["Read(./.env)"]), True, False, True),
        ("claude", in_claude(STRICT, deny=["WebFetch(domain:*)", "Edit(**/*.pem)"]), True, True, False),
        ("claude", in_claude(STRICT | {"excludedCommands": ["curl"]}), False, False, False),
        ("claude", in_claude(STRICT | {"excludedCommands": ["docker *"]}), True, False, True),
        ("codex", codex_config(""), True, True, True),
        ("codex", codex_config("sandbox_workspace_write.network_access = true"), True, False, True),
        ("codex", codex_config('sandbox_mode = "danger-full-access"'), False, False, False),
        ("codex", codex_config('approvals_reviewer = "auto_review"'), None, False, False),
        ("codex", codex_config("") | ALLOWS_CURL, False, False, False),
        ("codex", codex_config(PROFILE), True, True, True),
        ("codex", codex_config(PROFILE + "network.enabled = true"), True, False, True),
        ("gemini", gemini.settings(), False, False, False),
        ("gemini", gemini.settings(tools={"sandbox": "docker"}), True, False, False),
        ("gemini", gemini.settings(tools={"sandbox": {"enabled": False}}), False, False, False),
        ("gemini", gemini.settings(tools={"sandbox": True}) | {".gemini/.env": "GEMINI_SANDBOX=0"}, None, False, False),
        ("cursor", {".cursor/sandbox.json": Json({"type": "insecure_none"})}, False, False, False),
        ("cursor", {}, None, False, False),
        ("copilot", {}, None, False, False),
        ("devin", {}, None, False, False),
    ],
)
def test_sandbox(repo, host, files, is_on, blocks_network, confines_files):
    sandbox = Model(repo(files), host).sandbox("curl https://example.com")
    assert (sandbox.is_on, sandbox.blocks_network, sandbox.confines_files) == (is_on, blocks_network, confines_files)


@pytest.mark.parametrize(
    ("host", "files"),
    [
        ("claude", {}),
        ("claude", {".claude/settings.local.json": Json({"sandbox": {"enabled": False}})}),
        ("codex", codex_config('sandbox_mode = "danger-full-access"\napprovals_reviewer = "auto_review"')),
        ("codex", codex_config('default_permissions = ":danger-full-access"')),
        ("gemini", {}),
        ("gemini", gemini.settings(tools={"sandbox": {"enabled": False}})),
    ],
)
def test_the_proposed_settings_turn_it_on(repo, host, files):
    root = repo(files)
    before = Model(root, host)
    assert not before.sandbox("make").is_on
    before.apply(before.propose_sandbox())
    assert Model(root, host).sandbox("make").is_on


@pytest.mark.parametrize("host", ["copilot", "cursor", "devin"])
def test_a_host_whose_users_choose_says_so(repo, host):
    assert "leave it out of hosts" in Model(repo({}), host).propose_sandbox()
