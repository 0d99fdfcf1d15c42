"""The settings that govern a whole Claude Code session."""

from collections.abc import Iterator

from engram_lint.model import Scope
from engram_lint.model.permissions import Mode
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax.document import Node

# With no defaultMode the terminal starts in auto mode, so every other mode that a project may set is narrower.
_OPENNESS = {
    "plan": -4,
    "dontAsk": -3,
    "default": -2,
    "manual": -2,
    "acceptEdits": -1,
    "auto": 0,
    "bypassPermissions": 1,
}


def permission_mode(node: Node, scope: Scope) -> Mode:
    """That of a session, or of a subagent."""
    unchecked = "edits" if node.text in ("acceptEdits", "bypassPermissions") else ""
    name = "default" if node.text == "manual" else node.text
    return Mode("permission mode", name, _OPENNESS.get(node.text, 0), scope, node, unchecked)


def modes_in(file: SettingsFile) -> Iterator[Mode]:
    scope, root = file
    if (node := root.get("permissions", "defaultMode")) and node.text in _OPENNESS:
        if node.text == "bypassPermissions" and scope.level != "user":
            yield Mode(
                "permission mode",
                "default (a project cannot bypass)",
                _OPENNESS["default"],
                scope,
                node,
                is_refused=True,
            )
        else:
            yield permission_mode(node, scope)
    if (node := root.get("sandbox", "enabled")) and isinstance(node.value, bool):
        # Turning it off overrides the user's own settings.
        yield Mode("sandbox", "on" if node.value else "off", -1 if node.value else 1, scope, node)
    if (node := root.get("sandbox", "allowUnsandboxedCommands")) and node.value is False:
        yield Mode("leaving the sandbox", "never", -1, scope, node)
    if (node := root.get("disableAllHooks")) and node.value is True:
        yield Mode("hooks", "off", 1, scope, node)
    if (node := root.get("enableAllProjectMcpServers")) and node.value is True:
        yield Mode("project MCP servers", "start without approval", 1, scope, node)
