"""Claude Code's .mcp.json."""

import re
from functools import partial

from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import NO_SERVERS, find_servers, read_server
from engram_lint.model import Defect, McpServer, RuleId, Scope
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema import Violation
from engram_lint.text.wording import quote

_RESERVED = ("workspace", "claude-in-chrome", "computer-use", "Claude Preview", "Claude Browser")


def load_file(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path), JsonDialect(empty=True))
    if not loader.parses(document, NO_SERVERS) or not document.source.text.strip("\ufeff \t\r\n"):
        return
    loader.last_duplicate_wins(document, lambda node: len(node.path) <= 2)
    root = document.root
    if root.get("mcpServers") or not root.members():
        loader.check(root, "claude/mcp", NO_SERVERS, lambda violation: len(violation.node.path) > 1 or root.value == {})
    load_servers(loader, find_servers(loader, root, may_be_bare=scope.level == "plugin"), scope)


def load_servers(loader: Loader, nodes: list[Node], scope: Scope, loss: str = "skips this server") -> None:
    """`loss` is what an invalid server costs."""
    for node in nodes:
        server = read_server(node, scope, loaded=False)
        server.prefix = f"plugin_{scope.plugin}_" if scope.plugin else ""
        loader.setup.servers.append(server)
        url, timeout = node.get("url"), node.get("timeout")
        if node.key in _RESERVED and scope.level != "plugin":
            defect = Defect(node.key_place, f"the name {quote(node.key)} is reserved", "skips this server", "Rename it")
            loader.record(RuleId.MCP_INVALID_NAME, defect, voids=True)
        elif url and not node.get("type") and not node.get("command"):
            fix = edits.add_member_before(url, "type", "sse" if url.text.rstrip("/").endswith("/sse") else "http")
            fault = f"{quote(node.key)} has a url but no type"
            defect = Defect(url.key_place, fault, loss, 'Add "type": "http"', fix=fix)
            loader.record(RuleId.MCP_INVALID_TRANSPORT, defect, voids=True)
        else:
            server.loaded = loader.check(node, "claude/mcp#server", loss, partial(_is_idle_cwd, loader, server)).keeps(
                node
            )
        if server.loaded and url and node.get("command") and not node.get("type"):
            fault = f"{quote(node.key)} has both command and url"
            defect = Defect(
                url.key_place, fault, "runs the command and ignores the url", "Remove one of them", "warning"
            )
            loader.record(RuleId.MCP_INVALID_TRANSPORT, defect)
        if server.loaded and timeout and timeout.value < 1000:
            fix = edits.set_value(timeout, timeout.value * 1000, safe=False)
            fault = f"timeout is {timeout.text}, in milliseconds"
            loader.record(
                RuleId.TIMEOUT_UNIT,
                Defect(timeout.place, fault, "ignores values under 1000", "Multiply it by 1000", fix=fix),
            )


def _is_idle_cwd(loader: Loader, server: McpServer, violation: Violation) -> bool:
    """Whether cwd may well name the project's own folder, where the server starts anyway."""
    cwd, repository, base = violation.node, loader.repository, server.scope.base
    if cwd.path != (*server.node.path, "cwd") or server.scope.level != "project":
        return False
    if re.fullmatch(r"\$\{?(?:CLAUDE_PROJECT_DIR(?::-\.)?|PWD|workspaceFolder|workspaceRoot)\}?/?", cwd.text):
        return True
    if not re.match(r"/|[A-Za-z]:[\\/]", cwd.text):
        return False
    # An absolute path is its author's checkout, unless it ends in one of our folders or the script is not here.
    if re.split(r"[\\/]", cwd.text.rstrip("\\/"))[-1] in repository.entries(base):
        return False
    scripts = [node.text for node in server.arguments if re.fullmatch(r"[\w.][\w./-]*\.(?:py|[cm]?[jt]s)", node.text)]
    return not any(repository.lacks(f"{base}/{script.removeprefix('./')}") for script in scripts)
