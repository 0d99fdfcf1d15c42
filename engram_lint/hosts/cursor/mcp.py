"""Cursor's mcp.json."""

from engram_lint.hosts.cursor.formats import read_root
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import NO_SERVERS, find_servers, is_server, read_server
from engram_lint.model import Scope, Standing
from engram_lint.syntax.document import Node


def load(loader: Loader, home: str, scope: Scope) -> None:
    load_file(loader, f"{home}/mcp.json", scope)
    look_alikes = (".mcp.json", "mcp_config.json", "mcp-config.json", "mcp_servers.json", "settings.json")
    loader.stray_files(home, look_alikes, b'"mcpServers"', "MCP servers", "Move them to .cursor/mcp.json")


def load_file(loader: Loader, path: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
    root = read_root(loader, path, NO_SERVERS, standing)
    if root is None:
        return
    loader.check(root, "cursor/mcp", NO_SERVERS, lambda violation: len(violation.node.path) > 1)
    # Whether a plugin needs the wrapper is not known, so without it only what is plainly a server is checked.
    entries = find_servers(loader, root, may_be_bare=scope.level == "plugin")
    load_servers(loader, [entry for entry in entries if root.get("mcpServers") or is_server(entry)], scope)


def load_servers(loader: Loader, nodes: list[Node], scope: Scope) -> None:
    for node in nodes:
        loaded = loader.check(node, "cursor/mcp#server", NO_SERVERS).keeps(node)
        loader.setup.servers.append(read_server(node, scope, loaded=loaded))
