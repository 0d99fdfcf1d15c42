"""Cursor's plugins: folders with a manifest, or that a marketplace names."""

import posixpath
from dataclasses import dataclass

from engram_lint.hosts.cursor import hooks, mcp, rules, skills, subagents
from engram_lint.hosts.cursor.formats import LENIENT_JSON, read_root
from engram_lint.hosts.cursor.places import standing_of
from engram_lint.loading import hook_maps
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, RuleId, Scope, Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json
from engram_lint.text.wording import quote

_LOSS = "does not load the plugin"
_MARKDOWN = (".md", ".mdc")


@dataclass(eq=False, repr=False)
class _Plugin:
    scope: Scope
    # Its manifest, then its entry in a marketplace, which may name components as a manifest does.
    descriptions: list[Node]
    # Whether it has another host's manifest too.
    is_shared: bool

    def field(self, key: str) -> Node | None:
        for description in self.descriptions:
            if node := description.get(key):
                return node
        return None


def load(loader: Loader) -> None:
    entries: dict[str, Node | None] = dict.fromkeys(loader.survey.plugin_roots(".cursor-plugin"))
    for folder in loader.survey.folders(".cursor-plugin"):
        entries |= _marketplace(loader, folder)
    for root, entry in entries.items():
        if plugin := _read_manifest(loader, root, entry):
            _load_components(loader, plugin)


def _marketplace(loader: Loader, folder: str) -> dict[str, Node]:
    """The entry of each plugin that lies in this repository, by its folder."""
    loss = "cannot add this marketplace"
    marketplace = read_root(loader, f"{folder}/marketplace.json", loss)
    if marketplace is None or loader.check(marketplace, "cursor/marketplace", loss).void:
        return {}
    top = posixpath.dirname(folder)
    base = posixpath.normpath(posixpath.join(top, marketplace.text_at("metadata", "pluginRoot")))
    found = {}
    for entry in marketplace.elements("plugins"):
        source = entry.get("source", "path") or entry.get("source")
        is_remote = entry.get("source", "url") or entry.get("source", "repo")
        if source is None or not source.text or is_remote or ":" in source.text:
            continue
        # Whether a source may repeat pluginRoot is not known.
        start = top if loader.repository.entries(posixpath.normpath(f"{top}/{source.text}")) else base
        if root := loader.require_file(source, start, "cannot install the plugin"):
            found[root] = entry
    return found


def _read_manifest(loader: Loader, root: str, entry: Node | None) -> _Plugin | None:
    repository, path = loader.repository, f"{root}/.cursor-plugin/plugin.json"
    descriptions = [entry] if entry else []
    is_shared = loader.ownership.shares_plugin(loader.host, root)
    if repository.has_file_entry(path):
        manifest = read_root(loader, path, _LOSS)
        if manifest is None or loader.check(manifest, "cursor/plugin", _LOSS).void:
            return None
        descriptions.insert(0, manifest)
    elif repository.is_file(f"{root}/plugin.json"):
        # A manifest at the root is in a format that several hosts read.
        is_shared = True
    name = descriptions[0].text_at("name") if descriptions else ""
    return _Plugin(Scope("plugin", root, name or posixpath.basename(root)), descriptions, is_shared)


def _load_components(loader: Loader, plugin: _Plugin) -> None:
    scope, repository = plugin.scope, loader.repository
    for path in _paths(loader, plugin, "skills", "skills"):
        skills.load_folder(loader, posixpath.dirname(path) if repository.is_file(path) else path, scope)
    for path in _markdown_files(loader, plugin, "rules"):
        rules.load_rule(loader, path, scope, standing_of(loader, path, scope))
    for path in _markdown_files(loader, plugin, "agents"):
        subagents.load_file(loader, path, scope, standing_of(loader, path, scope))
    for path in _markdown_files(loader, plugin, "commands"):
        skills.load_command(loader, path, scope)
    _load_hooks(loader, plugin)
    _load_servers(loader, plugin)
    _report_beside_the_manifest(loader, scope.base)


def _report_beside_the_manifest(loader: Loader, root: str) -> None:
    """Components count from the plugin's root, unless the manifest names another place."""
    repository = loader.repository
    for name in ("skills", "rules", "agents", "commands"):
        files = [path for path in repository.walk(f"{root}/.cursor-plugin/{name}") if path.endswith(_MARKDOWN)]
        if files and not any(map(loader.has_read, files)) and not repository.entries(f"{root}/{name}"):
            first = next((path for path in files if path.endswith("/SKILL.md")), files[0])
            loader.stray(first, f"{name}/ is inside .cursor-plugin", "Move that folder to the plugin's root")


def _paths(loader: Loader, plugin: _Plugin, key: str, default: str) -> list[str]:
    """Where one kind of component is. A path in the manifest replaces the default."""
    root, field = plugin.scope.base, plugin.field(key)
    if field is None:
        return [f"{root}/{default}"]
    found = []
    for node in one_or_many(field):
        if node.text.startswith("/") or ".." in node.text.split("/"):
            fault = f"{quote(node.text)} is absolute, or holds .."
            advice = "Keep the files inside the plugin, and write the path from its root"
            defect = Defect(node.place, fault, "does not allow such a path", advice, "warning")
            loader.record(RuleId.INVALID_VALUE, defect, voids=True)
        elif "*" in node.text:
            # Cursor's own schema speaks of globs. All below the part without one is the most that it can mean.
            found.append(posixpath.normpath(f"{root}/{posixpath.dirname(node.text.partition('*')[0])}"))
        elif path := loader.require_file(node, root, f"loads nothing from there, and does not look in {default}"):
            found.append(path)
    return found


def _markdown_files(loader: Loader, plugin: _Plugin, key: str) -> list[str]:
    repository = loader.repository
    files: list[str] = []
    for path in _paths(loader, plugin, key, key):
        files += [path] if repository.is_file(path) else repository.walk(path)
    # A repository that offers its own .cursor folder as a plugin has had those files checked already.
    files = [path for path in files if path.endswith(_MARKDOWN) and not path.endswith("/README.md")]
    return [path for path in files if repository.read(path) not in loader.setup.standing]


def _load_hooks(loader: Loader, plugin: _Plugin) -> None:
    field = plugin.field("hooks")
    if field and field.members():
        hooks.load_hooks(loader, field if field.get("hooks") else field.parent, plugin.scope)
    for path in _paths(loader, plugin, "hooks", "hooks/hooks.json"):
        if _is_in_claude_format(loader, plugin, path):
            continue
        if root := read_root(loader, path, hooks.NO_HOOKS):
            hooks.load_hooks(loader, root, plugin.scope)


def _is_in_claude_format(loader: Loader, plugin: _Plugin, path: str) -> bool:
    """No source says whether Cursor translates the hooks of a plugin that serves another host too."""
    if not plugin.is_shared or not loader.repository.is_file(path):
        return False
    events = read_json(loader.repository.read(path), LENIENT_JSON).root.get("hooks")
    return events is None or not hook_maps.events_among(loader, events)


def _load_servers(loader: Loader, plugin: _Plugin) -> None:
    field = plugin.field("mcpServers")
    if field:
        mcp.load_servers(loader, field.members("mcpServers") or field.members(), plugin.scope)
    for path in _paths(loader, plugin, "mcpServers", "mcp.json"):
        mcp.load_file(loader, path, plugin.scope, Standing.GUEST if plugin.is_shared else Standing.OWN)
