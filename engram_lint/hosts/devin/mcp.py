"""Devin's MCP servers: its own, and those that it imports from other tools."""

from engram_lint.hosts.devin.formats import JSON, read_root
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import NO_SERVERS, entries_in, find_servers, read_server
from engram_lint.model import McpServer, Scope, Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json

# By their key in read_config_from, each with the key that holds its servers.
_FILES_BY_IMPORT = {
    "cursor": {".cursor/mcp.json": "mcpServers"},
    "claude": {".claude/settings.json": "mcpServers", ".claude/settings.local.json": "mcpServers"},
    "opencode": {"opencode.json": "mcp"},
    "zed": {".zed/settings.json": "context_servers"},
}


def load(loader: Loader, home: str, scope: Scope) -> None:
    for name in ("mcp_config.json", "mcp_config.local.json"):
        load_file(loader, f"{home}/{name}", scope)
    advice = "Move them to mcp_config.json in the same folder"
    loader.stray_files(home, ("mcp.json", ".mcp.json"), b"mcpServers", "MCP servers", advice)


def load_imported(loader: Loader, imports_off: set[str]) -> None:
    if "claude" not in imports_off:
        for path in loader.survey.project_mcp_files():
            load_file(loader, path, Scope("project", path.rpartition("/")[0]), Standing.SHARED)
    # Other tools check these files. Devin's tool lists may name their servers.
    for key, names in _FILES_BY_IMPORT.items():
        if key in imports_off:
            continue
        for name, holder in names.items():
            for path in loader.survey.files(name):
                standing = loader.setup.standing.get(loader.repository.read(path), Standing.CONTEXT)
                servers = read_json(loader.open(path, standing), JSON).root.members(holder)
                scope = Scope("project", path.removesuffix(f"/{name}"))
                loader.setup.servers += [_imported_server(node, scope) for node in servers if node.members()]


def _imported_server(node: Node, scope: Scope) -> McpServer:
    """OpenCode writes the command and its arguments as one list, and older Zed as a mapping."""
    enabled = node.value_at("enabled") is not False and node.value_at("disabled") is not True
    server = read_server(node, scope, loaded=True, enabled=enabled)
    if words := node.elements("command"):
        server.command, server.arguments = words[0], words[1:]
    elif path := node.get("command", "path"):
        server.command, server.arguments = path, path.parent.elements("args")
    if server.command:
        server.transport = "stdio"
    elif server.transport == "remote":
        server.transport = "http"
    return server


def load_file(loader: Loader, path: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
    root = read_root(loader, path, NO_SERVERS, standing)
    if root is None:
        return
    if scope.level == "plugin":
        load_servers(loader, entries_in(root), scope)
        return
    load_servers(loader, find_servers(loader, root), scope)
    if standing is Standing.OWN:
        loader.check(root, "devin/mcp", NO_SERVERS, lambda violation: len(violation.node.path) > 1)


def load_servers(loader: Loader, nodes: list[Node], scope: Scope) -> None:
    for node in nodes:
        loaded = loader.check(node, "devin/mcp#server", NO_SERVERS).keeps(node)
        enabled = node.value_at("disabled") is not True
        server = read_server(node, scope, loaded=loaded, enabled=enabled, url_keys=("url", "serverUrl"))
        loader.setup.servers.append(server)
