"""Devin's JSON files: configuration, hooks and MCP servers."""

from engram_lint.hosts.devin import permissions
from engram_lint.hosts.devin.formats import JSON
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import grouped_hooks
from engram_lint.loading.loader import Loader, is_users_to_set
from engram_lint.loading.servers import NO_SERVERS, entries_in, find_servers, read_server
from engram_lint.model import Scope, Standing
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json

_NO_HOOKS = "drops every hook in this file"


def load(loader: Loader) -> set[str]:
    """Returns the imports that the configuration turns off."""
    imports_off: set[str] = set()
    for scope, home in loader.survey.homes(".devin", "devin"):
        for name in ("config.json", "config.local.json"):
            if root := read_root(loader, f"{home}/{name}", "ignores the whole file"):
                loader.setup.settings.append(SettingsFile(scope, root))
                _load_config(loader, root, scope)
                imports_off |= {node.key for node in root.members("read_config_from") if node.value is False}
        if scope.level == "user":
            advice = "Move the events under hooks in config.json"
            loader.stray_files(home, ("hooks.v1.json",), b"command", "user-level hooks", advice)
        elif root := read_root(loader, f"{home}/hooks.v1.json", _NO_HOOKS):
            load_hooks(loader, root, scope)
        for name in ("mcp_config.json", "mcp_config.local.json"):
            load_mcp_file(loader, f"{home}/{name}", scope)
        advice = "Move them to mcp_config.json in the same folder"
        loader.stray_files(home, ("mcp.json", ".mcp.json"), b"mcpServers", "MCP servers", advice)
        loader.stray_files(home, ("hooks/hooks.json",), b"command", "hooks", "Move them to .devin/hooks.v1.json")
    if loader.setup.in_use and "claude" not in imports_off:
        for path in loader.survey.project_mcp_files():
            load_mcp_file(loader, path, Scope("project", path.rpartition("/")[0]), Standing.SHARED)
    return imports_off


def read_root(loader: Loader, path: str, loss: str, standing: Standing = Standing.OWN) -> Node | None:
    if not loader.repository.has_file_entry(path):
        return None
    document = read_json(loader.open(path, standing), JSON)
    return document.root if loader.parses(document, loss) else None


def _load_config(loader: Loader, root: Node, scope: Scope) -> None:
    loader.check(root, "devin/config", "ignores the whole file", lambda violation: is_users_to_set(scope, violation))
    loader.setup.permissions += permissions.read_rules(loader, root.get("permissions"), scope)
    for event in hook_maps.events_among(loader, root)[:1]:
        hook_maps.report_unwrapped(loader, event, "never runs these hooks")
    if (events := root.get("hooks")) and events.members():
        load_hooks(loader, events, scope)
    load_servers(loader, root.members("mcpServers"), scope)


def load_hooks(loader: Loader, events: Node, scope: Scope) -> None:
    checked = hook_maps.check_event_names(loader, events, _NO_HOOKS) | loader.check(events, "devin/hooks", _NO_HOOKS)
    loader.setup.hooks += grouped_hooks(loader, events, scope, checked)


def load_mcp_file(loader: Loader, path: str, scope: Scope, standing: Standing = Standing.OWN) -> None:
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
