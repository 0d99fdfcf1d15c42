"""Codex's MCP servers."""

import re
from functools import partial

from engram_lint.hosts.codex.hooks import JSON
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import NO_SERVERS, find_servers, read_server, without_transport
from engram_lint.model import Defect, Excuse, McpServer, RuleId, Scope
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema import Violation
from engram_lint.text.wording import quote

MOVE_TO_CONFIG = "Declare them under [mcp_servers] in .codex/config.toml"


def load_servers(loader: Loader, nodes: list[Node], scope: Scope, *, loaded: bool) -> None:
    for node in nodes:
        server = read_server(
            node, scope, loaded=loaded and isinstance(node.value, dict), enabled=node.value_at("enabled") is not False
        )
        modes = {tool.key: tool.get("approval_mode") for tool in node.members("tools")}
        modes["*"] = node.get("default_tools_approval_mode")
        server.approvals = {tool: mode for tool, mode in modes.items() if mode}
        if server.loaded:
            _check_transport(loader, server)
        if server.loaded and not re.fullmatch(r"[a-zA-Z0-9_:@/.-]+", server.name):
            fault = f"the name {quote(server.name)} has characters other than letters, digits and _:@/.-"
            loader.record(
                RuleId.MCP_INVALID_NAME,
                Defect(node.key_place, fault, "does not start the server", "Rename it"),
                voids=True,
            )
            server.loaded = False
        loader.setup.servers.append(server)


def _check_transport(loader: Loader, server: McpServer) -> None:
    node = server.node
    earlier = any(other.name == server.name and other.scope.meets(server.scope) for other in loader.setup.servers)
    if node.value_at("command") is not None or node.value_at("url") is not None or earlier:
        return
    if server.scope.level == "plugin":
        defect = without_transport(node, "drops this server")
    else:
        fault, advice = f"{quote(server.name)} has neither command nor url", "Add one of them"
        effect = "refuses to start, unless the user's own configuration defines it"
        defect = Defect(
            node.key_place,
            fault,
            effect,
            advice,
            Excuse.MAY_BE_ELSEWHERE if _may_adjust_users_server(loader, server) else None,
        )
    server.loaded = defect.is_excused
    loader.record(RuleId.MCP_INVALID_TRANSPORT, defect, voids=not server.loaded)


def _may_adjust_users_server(loader: Loader, server: McpServer) -> bool:
    """A project may add settings to a server that each user has defined."""
    if server.scope.level != "project" or loader.survey.user_folders:
        return False
    keys = [member.key for member in server.node.members()]
    return bool(keys) and all(re.search("tools|enabled|timeout|required", key) for key in keys)


def load_plugin_file(loader: Loader, path: str, scope: Scope) -> None:
    if not loader.repository.has_file_entry(path):
        return
    document = read_json(loader.open(path), JSON)
    if not loader.parses(document, NO_SERVERS):
        return
    load_plugin_servers(loader, document.root, scope)


def load_plugin_servers(loader: Loader, holder: Node, scope: Scope) -> None:
    """`holder` has the servers by name, with or without the mcpServers wrapper."""
    for server in find_servers(loader, holder, may_be_bare=True, rule=RuleId.UNKNOWN_KEY):
        checked = loader.check(server, "codex/config#server", "drops this server", partial(_is_left_out, server))
        load_servers(loader, [server], scope, loaded=not checked.void)


def _is_left_out(server: Node, violation: Violation) -> bool:
    """The schema is written for TOML. In JSON, null for one of a server's keys is the same as leaving it out."""
    return violation.node.value is None and violation.node.path[:-1] == server.path


def report_unregistered(loader: Loader) -> None:
    """A project's .mcp.json may well be meant for another host, so a server that only it declares is a note."""
    declared = {server.name for server in loader.setup.servers}
    for path in loader.survey.project_mcp_files():
        for node in read_json(loader.open(path), JsonDialect()).root.members("mcpServers"):
            if node.key not in declared:
                fault, effect = f"{quote(node.key)} is declared only in .mcp.json", "never reads that file"
                advice = "If Codex needs the server, add it under [mcp_servers] in .codex/config.toml"
                loader.record(
                    RuleId.FILE_NOT_READ,
                    Defect(node.key_place, fault, effect, advice, Excuse.FOR_ANOTHER_HOST),
                    voids=True,
                )
