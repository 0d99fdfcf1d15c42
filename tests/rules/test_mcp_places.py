"""Which key of a file holds the MCP servers, and which settings turn one off."""

import json

import pytest

from tests.builders import Json
from tests.trees import graded, lint, rules, write

SERVERS = {"db": {"command": "db-mcp"}}
CLAUDE = {".claude/settings.json": "{}"}
COPILOT = {".github/copilot/settings.json": "{}"}
DEVIN = {".devin/config.json": "{}"}
FOR_VISUAL_STUDIO = {".mcp.json": Json({"meta": {"owner": "ops"}, "servers": SERVERS})}


@pytest.mark.parametrize("path", [".mcp.json", ".cursor/mcp.json", ".devin/mcp_config.json", ".github/mcp.json"])
@pytest.mark.parametrize(
    ("content", "holder"), [({"mcp_servers": SERVERS}, "mcp_servers"), ({"mcp": {"servers": SERVERS}}, "mcp.servers")]
)
def test_the_key_that_holds_the_servers_is_blamed(repo, path, content, holder):
    [finding] = lint(repo({path: Json({"meta": {"owner": "ops"}} | content)}))
    assert f'the servers are under "{holder}"' in finding.message


@pytest.mark.parametrize(
    "files",
    [
        {"App.sln": ""},
        {"GEMINI.md": "Use tabs.\n"},
        *(CLAUDE | {name: ""} for name in ("App.sln", "App.slnx", "src/App/App.csproj", ".vs/state")),
    ],
)
def test_visual_studios_key_is_a_note_where_it_or_only_other_hosts_show(repo, files):
    assert graded(repo(FOR_VISUAL_STUDIO | files)) == [("missing-key", "note")]


def test_visual_studios_key_is_never_renamed(repo, cli):
    root = repo(FOR_VISUAL_STUDIO | CLAUDE | COPILOT | DEVIN)
    [finding] = lint(root)
    assert 'Add "mcpServers" beside it' in finding.message
    cli(root, "--fix", "--unsafe-fixes")
    assert "servers" in json.loads((root / ".mcp.json").read_text())
    assert lint(repo({".mcp.json": Json({"servers": SERVERS, "mcpServers": SERVERS})} | CLAUDE | COPILOT | DEVIN)) == []


@pytest.mark.parametrize(
    "hosts",
    [
        CLAUDE | COPILOT | DEVIN,
        {f".{host}-plugin/plugin.json": Json({"name": "kit"}) for host in ("claude", "codex")},
    ],
    ids=["project", "plugin"],
)
def test_a_server_without_a_command_is_one_finding(repo, hosts):
    root = repo({".mcp.json": Json({"mcpServers": {"db": {"args": ["x"]}}})} | hosts)
    assert rules(lint(root)) == ["mcp-invalid-transport"]


@pytest.mark.parametrize(("folder", "count"), [("", 0), ("apps/web/", 1)])
@pytest.mark.parametrize(
    ("settings", "key"),
    [(".claude/settings.json", "disabledMcpjsonServers"), (".github/copilot/settings.json", "disabledMcpServers")],
)
def test_only_settings_that_reach_a_server_turn_it_off(repo, settings, key, folder, count):
    files = {".mcp.json": Json({"mcpServers": {"db": {"command": "npx -y db"}}}), settings: "{}"}
    assert len(lint(repo(files | {folder + settings: Json({key: ["db"]})}))) == count


@pytest.mark.parametrize(
    ("path", "rule", "fingerprint", "files"),
    [
        (".github/mcp.json", "missing-key", "3450ec0dd07bb3dc", {}),
        (".mcp.json", "mcp-invalid-transport", "1117213e1f56d8ab", {".codex-plugin/plugin.json": '{"name": "kit"}'}),
    ],
)
def test_a_released_baseline_still_holds_a_server_without_a_command(repo, cli, path, rule, fingerprint, files):
    baseline = {"version": 1, "findings": [{"path": path, "rule": rule, "fingerprint": fingerprint, "count": 1}]}
    root = repo(files | {path: Json({"mcpServers": {"db": {"args": ["x"]}}})})
    assert cli(root).code == 1
    assert cli(write(root, {".engram-lint-baseline.json": Json(baseline)})).code == 0
