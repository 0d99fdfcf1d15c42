"""Codex's plugins: folders with a .codex-plugin/plugin.json."""

import posixpath

from engram_lint.hosts.codex import hooks, mcp, skills
from engram_lint.loading import hook_maps
from engram_lint.loading.loader import Checked, Loader, one_or_many
from engram_lint.loading.marketplaces import CANNOT_INSTALL
from engram_lint.model import Excuse, Scope, Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json
from engram_lint.syntax.schema import Violation

# Where Codex looks if the manifest names no valid path.
_DEFAULTS = {"skills": "skills", "hooks": "hooks/hooks.json", "mcpServers": ".mcp.json", "apps": ".app.json"}
_NO_HOOKS = "loads none of these hooks"


def load(loader: Loader, root: str) -> None:
    document = read_json(loader.open(f"{root}/.codex-plugin/plugin.json"), hooks.JSON)
    if not loader.parses(document, "does not load the plugin"):
        return
    manifest = document.root
    checked = loader.check(manifest, "codex/plugin", CANNOT_INSTALL, _only_repeats_the_default)
    if checked.void:
        return
    scope = Scope("plugin", root, manifest.text_at("name") or posixpath.basename(root))
    for folder in _paths(loader, manifest, root, "skills", checked):
        skills.load_root(loader, folder, scope)
    if not _load_inline_hooks(loader, manifest, scope):
        for path in _paths(loader, manifest, root, "hooks", checked):
            shared = path == f"{root}/hooks/hooks.json" and loader.ownership.shares_plugin(loader.host, root)
            hooks.load_file(loader, path, scope, Standing.SHARED if shared else Standing.OWN)
    servers = manifest.get("mcpServers")
    if servers and isinstance(servers.value, dict):
        mcp.load_plugin_servers(loader, servers, scope)
    else:
        for path in _paths(loader, manifest, root, "mcpServers", checked):
            mcp.load_plugin_file(loader, path, scope)


def _only_repeats_the_default(violation: Violation) -> bool:
    """Whether an ignored path is the one that Codex then falls back on, so that nothing is lost."""
    key = violation.node.key
    if "effect" not in violation.host or key not in _DEFAULTS:
        return False
    written = {posixpath.normpath(node.text) for node in one_or_many(violation.node.document.root.get(key))}
    return written == {_DEFAULTS[key]}


def _paths(loader: Loader, manifest: Node, root: str, key: str, checked: Checked) -> list[str]:
    default = _DEFAULTS[key]
    nodes = [node for node in one_or_many(manifest.get(key)) if node.text.startswith("./") and checked.keeps(node)]
    if not nodes:
        return [f"{root}/{default}"]
    paths = []
    for node in nodes:
        # Generated manifests name the default folder whether or not the plugin has one.
        is_default = posixpath.normpath(node.text) == default
        if path := loader.require_file(
            node, root, "loads nothing from there", Excuse.LITTLE_LOST if is_default else None
        ):
            paths.append(path)
    return paths


def _load_inline_hooks(loader: Loader, manifest: Node, scope: Scope) -> bool:
    """Whether the manifest holds valid hooks, which take the place of hooks/hooks.json even if there are none."""
    written = manifest.get("hooks")
    if written is None:
        return False
    valid = False
    for block in (written, *written.elements()):
        if not isinstance(block.value, dict):
            continue
        if unwrapped := hook_maps.events_among(loader, block):
            hook_maps.report_unwrapped(loader, unwrapped[0], _NO_HOOKS)
            continue
        checked = loader.check(block, "codex/hooks", _NO_HOOKS)
        if events := block.get("hooks"):
            hooks.load_events(loader, events, scope, checked)
        valid = valid or not checked.void
    return valid
