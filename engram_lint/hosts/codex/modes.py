"""The settings that govern a whole Codex session."""

import json
from collections.abc import Iterator

from engram_lint.model.permissions import Mode
from engram_lint.model.setup import SettingsFile

BUILT_IN_PROFILES = {
    ":read-only": "read-only",
    ":workspace": "workspace-write",
    ":danger-full-access": "danger-full-access",
}

_SANDBOX_OPENNESS = {"read-only": -1, "workspace-write": 0, "danger-full-access": 1}
_ACCESS_OPENNESS = {"deny": -2, "none": -2, "read": -1, "write": 1}
_SEARCH_OPENNESS = {"disabled": -1, "live": 1}


def modes_in(file: SettingsFile) -> Iterator[Mode]:
    scope, root = file
    if (node := root.get("default_permissions") or root.get("sandbox_mode")) and node.text:
        sandbox = BUILT_IN_PROFILES.get(node.text, node.text)
        shown = sandbox if sandbox in _SANDBOX_OPENNESS else f"permission profile {sandbox}"
        yield Mode("sandbox", shown, _SANDBOX_OPENNESS.get(sandbox, 0), scope, node)
    if node := root.get("approval_policy"):
        # A granular policy is a table, and any edit of it may let more through.
        table = "" if node.text else json.dumps(node.value, sort_keys=True, default=str)
        openness = {"never": 1, "untrusted": -1}.get(node.text, 0)
        yield Mode("approvals", node.text or "granular", openness, scope, node, unchecked=table)
    if (node := root.get("approvals_reviewer")) and node.text:
        yield Mode("approvals answered by", node.text, int(node.text != "user"), scope, node)
    # Beside default_permissions, Codex ignores this table.
    older = None if root.get("default_permissions") else root.get("sandbox_workspace_write")
    if older and (node := older.get("network_access")) and isinstance(node.value, bool):
        yield Mode("network", "on" if node.value else "off", int(node.value), scope, node)
    if (node := root.get("web_search")) and node.text:
        yield Mode("web search", node.text, _SEARCH_OPENNESS.get(node.text, 0), scope, node)
    if (node := root.get("features", "hooks") or root.get("features", "codex_hooks")) and node.value is False:
        yield Mode("hooks", "off", 1, scope, node)
    if (node := root.get("features", "shell_tool")) and node.value is False:
        yield Mode("shell", "off", -1, scope, node)
    for node in older.elements("writable_roots") if older else ():
        yield Mode(f"writable folder {node.text}", "allowed", 1, scope, node, is_minor=True)
    yield from _modes_of_profile(file)


def _modes_of_profile(file: SettingsFile) -> Iterator[Mode]:
    """What the permission profile that the file chooses opens or closes."""
    scope, root = file
    profile = root.get("permissions", root.text_at("default_permissions"))
    if profile is None:
        return
    if (base := profile.get("extends")) and base.text:
        openness = _SANDBOX_OPENNESS.get(BUILT_IN_PROFILES.get(base.text, ""), 0)
        parent = "" if base.text in BUILT_IN_PROFILES else base.text
        yield Mode("permission profile extends", base.text, openness, scope, base, parent, is_minor=True)
    if (network := profile.get("network", "enabled")) and network.value is True:
        yield Mode("network", "on", 1, scope, network, unchecked=f"the domains of {profile.key}")
    for entry in profile.members("filesystem"):
        for node in entry.members() or [entry]:
            if node.text in _ACCESS_OPENNESS:
                path = node.key if node is entry else f"{entry.key}/{node.key}"
                yield Mode(f"access to {path}", node.text, _ACCESS_OPENNESS[node.text], scope, node, is_minor=True)
