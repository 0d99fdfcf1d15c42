"""Finds the MCP servers in a file, and reads each one's entry, which has nearly the same keys in every host."""

import posixpath

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, McpServer, RuleId, Scope, Standing
from engram_lint.repository import Repository
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.schema_messages import name_of
from engram_lint.text.wording import did_you_mean, quote

NO_SERVERS = "starts none of these servers"

_TRANSPORTS = ("stdio", "local", "http", "streamable-http", "sse", "ws", "remote")


def entries_in(root: Node, key: str = "mcpServers", *, may_be_bare: bool = False) -> list[Node]:
    """The servers under `key`. With `may_be_bare`, the host takes those of a file without it from the top level."""
    if root.get(key) or not may_be_bare:
        return root.members(key)
    return [] if _other_holder(root) else [node for node in root.members() if isinstance(node.value, dict)]


def find_servers(
    loader: Loader,
    root: Node,
    key: str = "mcpServers",
    *,
    may_be_bare: bool = False,
    rule: RuleId = RuleId.MISSING_KEY,
) -> list[Node]:
    """As `entries_in`, and records it if the file's servers are all somewhere else."""
    if root.get(key):
        return root.members(key)
    if holder := _other_holder(root):
        loader.record(rule, _under_other_key(loader, holder, key, holder.path[:-1] != root.path), voids=True)
    elif not may_be_bare and (first := next(filter(is_server, root.members()), None)):
        fault, advice = f"the servers are not inside {key}", f'Put them under "{key}"'
        defect = Defect(first.key_place, fault, NO_SERVERS, advice, fix=edits.add_wrapper(root, key))
        loader.record(rule, defect, voids=True)
    return entries_in(root, key, may_be_bare=may_be_bare)


def is_server(node: Node) -> bool:
    return any(map(node.text_at, ("command", "url", "httpUrl", "serverUrl"))) or node.text_at("type") in _TRANSPORTS


def _other_holder(root: Node) -> Node | None:
    """The key that holds the servers, at the top level or one below, in a file that has none at the top level."""
    if any(map(is_server, root.members())):
        return None
    for node in (*root.members(), *(inner for outer in root.members() for inner in outer.members())):
        is_named_so = node.key.lower().endswith("servers")
        if any(is_server(entry) or (is_named_so and entry.members()) for entry in node.members()):
            return node
    return None


def _under_other_key(loader: Loader, holder: Node, key: str, is_nested: bool) -> Defect:
    fault = f"the servers are under {quote('.'.join(map(str, holder.path)))}"
    if is_nested:
        return Defect(holder.parent.key_place, fault, NO_SERVERS, f'Move them to "{key}", at the top level')
    path = holder.source.path
    if holder.key != "servers" or path not in loader.survey.project_mcp_files():
        fix = edits.rename_key(holder, key, safe=False)
        return Defect(holder.key_place, fault, NO_SERVERS, did_you_mean(key), fix=fix)
    advice = f'Add "{key}" beside it, with the same servers, and keep "servers" for Visual Studio'
    defect = Defect(holder.key_place, fault, NO_SERVERS, advice)
    is_for_this_host = loader.setup.in_use or not loader.ownership.uses_any_host
    is_lost = is_for_this_host and not _shows_visual_studio(loader.repository, posixpath.dirname(path))
    return defect if is_lost else defect._replace(severity=Excuse.FOR_ANOTHER_HOST)


def _shows_visual_studio(repository: Repository, folder: str) -> bool:
    has_project = repository.has_file_below(folder, r"(?i)\.(?:slnx?|csproj)$")
    return has_project or ".vs" in repository.entries(folder)


def turned_off(loader: Loader, scope: Scope, key: str) -> set[str]:
    """The names listed under `key` in the host's own settings, for a session where the scope's servers are defined."""
    setup = loader.setup
    names: set[str] = set()
    for file in setup.settings:
        applies = scope.level == "user" or setup.reaches(file.root.source, file.scope, scope.base)
        if applies and setup.standing[file.root.source] is Standing.OWN:
            names.update(node.text for node in file.root.elements(key))
    return names


def read_server(
    entry: Node,
    scope: Scope,
    *,
    loaded: bool,
    enabled: bool = True,
    url_keys: tuple[str, ...] = ("url",),
    url_wins: bool = False,
) -> McpServer:
    """`url_wins` is for a host that ignores the command of a server that has both."""
    server = McpServer(
        name=entry.key,
        node=entry,
        scope=scope,
        loaded=loaded,
        enabled=enabled,
        transport=entry.text_at("type") or entry.text_at("transport") or "http",
        url=entry.first_of(url_keys),
    )
    if url_wins and server.url and server.url.text:
        server.transport = "sse" if (server.url.key, server.transport) == ("url", "sse") else "http"
        return server
    server.command, server.arguments = entry.get("command"), entry.elements("args")
    if entry.text_at("command"):
        server.transport = "stdio"
    return server


def without_transport(entry: Node, effect: str) -> Defect:
    """For a host whose schema cannot say it. Those that can use the same words, so that the reports merge."""
    advice = 'Add one; for a remote server, write "type": "http" and a url'
    return Defect(entry.key_place, f"{name_of(entry)} has no command", effect, advice, subject="command")
