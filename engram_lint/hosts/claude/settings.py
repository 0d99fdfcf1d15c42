"""Claude Code's settings files."""

from functools import partial

from engram_lint.hosts.claude import hooks, permissions
from engram_lint.loading.loader import Loader, is_users_to_set
from engram_lint.model import VERDICTS, Defect, Related, RuleId, Scope
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema import Violation
from engram_lint.text.wording import quote

JSON = JsonDialect(empty=True)

INTO_SETTINGS = "Move them under hooks in .claude/settings.json"
INTO_MCP = "Move them to .mcp.json in the project's folder"
_LOSS = "ignores the whole file, its deny rules and hooks included"


def load(loader: Loader, home: str, scope: Scope) -> list[Node]:
    """Returns the settings that apply."""
    names = ("settings.json",) if scope.level == "user" else ("settings.json", "settings.local.json")
    applied = []
    for name in names:
        path = f"{home}/{name}"
        if loader.repository.has_file_entry(path) and (root := _load_file(loader, path, scope)):
            applied.append(root)
    return applied


def _load_file(loader: Loader, path: str, scope: Scope) -> Node | None:
    document = read_json(loader.open(path), JSON)
    if not loader.parses(document, _LOSS):
        return None
    root = document.root
    loader.last_duplicate_wins(document, lambda node: isinstance(node.value, dict | list))
    checked = loader.check(root, "claude/settings", _LOSS, partial(_loses_nothing, scope))
    checked |= hooks.check(loader, root, _LOSS, top_level_events=True)
    if checked.void:
        return None
    for marketplace in root.members("extraKnownMarketplaces"):
        if checked.keeps(marketplace):
            _check_inline_marketplace(loader, marketplace)
    before = len(loader.setup.hooks)
    hooks.load(loader, root, scope, checked)
    own_hooks, switch = loader.setup.hooks[before:], root.get("disableAllHooks")
    if switch and switch.value and own_hooks:
        related = (Related(own_hooks[0].handler.key_place, "one of the hooks"),)
        fault = "disableAllHooks is true beside hooks"
        for hook in own_hooks:
            hook.skipped = Defect(switch.place, fault, "runs none of them", "Remove it", "warning", related=related)
    if (text := root.get("claudeMd")) and text.value and scope.level == "project":
        fault, advice = "claudeMd is an organization's setting", "Move the text to CLAUDE.md"
        loader.record(RuleId.IGNORED_KEY, Defect(text.key_place, fault, "never sends it from a project", advice))
    for verdict in VERDICTS:
        entries = [(node, node.value) for node in root.elements("permissions", verdict) if isinstance(node.value, str)]
        loader.setup.permissions += permissions.read_rules(loader, entries, verdict, scope)
    return root


def _check_inline_marketplace(loader: Loader, marketplace: Node) -> None:
    name = marketplace.get("source", "name")
    if name and marketplace.value_at("source", "source") == "settings" and name.text != marketplace.key:
        fault = f"name is {quote(name.text)}, but the marketplace's key is {quote(marketplace.key)}"
        defect = Defect(name.place, fault, "skips this marketplace", "Use one name in both", "warning")
        loader.record(RuleId.INVALID_VALUE, defect, voids=True)


def _loses_nothing(scope: Scope, violation: Violation) -> bool:
    # A null that is merely ignored leaves the setting unset, which is what it means.
    node = violation.node
    is_ignored_null = node.value is None and violation.drops == node.path and isinstance(node.parent.value, dict)
    return (is_ignored_null and bool(node.path)) or is_users_to_set(scope, violation)


def report_strays(loader: Loader, home: str, scope: Scope) -> None:
    loader.stray_files(home, ("hooks.json", "hooks/hooks.json"), b"command", "hooks", INTO_SETTINGS)
    loader.stray_files(home, ("settings.jsonc",), b"{", "settings", "Rename it to settings.json, without comments")
    if scope.level != "project":
        return
    loader.stray_files(home, ("mcp.json", ".mcp.json", "mcp_servers.json"), b"ervers", "MCP servers", INTO_MCP)
    loader.stray_files(scope.base, (".claude.json",), b'"mcpServers"', "MCP servers", INTO_MCP)
    loader.stray_files(scope.base, (".claude.json",), b'"hooks"', "hooks", INTO_SETTINGS)
    if loader.repository.entries(scope.base, r"plugin$|^plugin\.json$"):
        return
    if ".mcp.json" not in loader.repository.entries(scope.base):
        loader.stray_files(scope.base, ("mcp.json",), b'"mcpServers"', "MCP servers", "Rename it to .mcp.json")
    if not any(hook.scope == scope for hook in loader.setup.hooks):
        loader.stray_files(scope.base, ("hooks/hooks.json",), b'"hooks"', "hooks outside a plugin", INTO_SETTINGS)
