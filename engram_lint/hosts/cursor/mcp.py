"""Cursor's mcp.json."""

from engram_lint.hosts.cursor.formats import read_root
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import read_server
from engram_lint.model import Defect, RuleId, Scope, Standing
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, quote

_LOSS = "starts none of these servers"


def load(loader: Loader, home: str, scope: Scope) -> None:
    load_file(loader, f"{home}/mcp.json", scope)
    look_alikes = (".mcp.json", "mcp_config.json", "mcp-config.json", "mcp_servers.json", "settings.json")
    loader.stray_files(home, look_alikes, b'"mcpServers"', "MCP servers", "Move them to .cursor/mcp.json")


def load_file(loader: Loader, path: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
    root = read_root(loader, path, _LOSS, standing)
    if root is None:
        return
    loader.check(root, "cursor/mcp", _LOSS, lambda violation: len(violation.node.path) > 1)
    if root.get("mcpServers"):
        load_servers(loader, root.members("mcpServers"), scope)
        return
    tables = [node for node in root.members() if node.members()]
    servers = [node for node in tables if _is_server(node)]
    wrappers = [node for node in tables if any(map(_is_server, node.members()))]
    if servers and scope.level == "plugin":
        # Whether a plugin needs the wrapper is not known.
        load_servers(loader, servers, scope)
    elif servers:
        fault, advice = "the servers are not inside mcpServers", 'Put them under "mcpServers"'
        defect = Defect(servers[0].key_place, fault, _LOSS, advice, fix=edits.add_wrapper(root, "mcpServers"))
        loader.record(RuleId.MISSING_KEY, defect, voids=True)
    elif wrappers:
        fault = f"the servers are under {quote(wrappers[0].key)}"
        fix = edits.rename_key(wrappers[0], "mcpServers", safe=False)
        defect = Defect(wrappers[0].key_place, fault, _LOSS, did_you_mean("mcpServers"), fix=fix)
        loader.record(RuleId.MISSING_KEY, defect, voids=True)


def _is_server(node: Node) -> bool:
    return bool(node.text_at("command") or node.text_at("url"))


def load_servers(loader: Loader, nodes: list[Node], scope: Scope) -> None:
    for node in nodes:
        loaded = loader.check(node, "cursor/mcp#server", _LOSS).keeps(node)
        loader.setup.servers.append(read_server(node, scope, loaded=loaded))
