"""Devin's config.json and config.local.json."""

from engram_lint.hosts.devin import hooks, mcp, permissions
from engram_lint.hosts.devin.formats import read_root
from engram_lint.loading.loader import Loader, is_users_to_set
from engram_lint.model import Scope
from engram_lint.model.setup import SettingsFile

_IGNORED = "ignores the whole file"


def load(loader: Loader, path: str, scope: Scope) -> set[str]:
    """Returns the imports that the file turns off."""
    root = read_root(loader, path, _IGNORED)
    if root is None:
        return set()
    loader.setup.settings.append(SettingsFile(scope, root))
    loader.check(root, "devin/config", _IGNORED, lambda violation: is_users_to_set(scope, violation))
    loader.setup.permissions += permissions.read_rules(loader, root.get("permissions"), scope)
    hooks.load_from_settings(loader, root, scope)
    mcp.load_servers(loader, root.members("mcpServers"), scope)
    return {node.key for node in root.members("read_config_from") if node.value is False}
