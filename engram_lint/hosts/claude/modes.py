"""The settings that govern a whole Claude Code session."""

from collections.abc import Iterator

from engram_lint.model import Scope
from engram_lint.model.permissions import Mode
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax.document import Node
from engram_lint.text import lazy, secrets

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
# Each with its name for a reader, and whether an entry opens or closes something.
_LISTS = (
    (("permissions", "additionalDirectories"), "working folder", 1),
    (("sandbox", "excludedCommands"), "outside the sandbox", 1),
    (("sandbox", "network", "allowedDomains"), "network", 1),
    (("sandbox", "network", "deniedDomains"), "network to", -1),
    (("sandbox", "network", "allowUnixSockets"), "socket", 1),
    (("sandbox", "filesystem", "allowWrite"), "sandboxed writes in", 1),
    (("sandbox", "filesystem", "denyWrite"), "sandboxed writes to", -1),
    (("sandbox", "filesystem", "allowRead"), "sandboxed reads in", 1),
    (("sandbox", "filesystem", "denyRead"), "sandboxed reads of", -1),
    (("enabledMcpjsonServers",), "starting the server", 1),
)
# Each with the value that is not its default, and whether that opens or closes something.
_SWITCHES = (
    (("permissions", "disableBypassPermissionsMode"), "disable", -1),
    (("sandbox", "autoAllowBashIfSandboxed"), False, -1),
    (("sandbox", "failIfUnavailable"), True, -1),
    (("sandbox", "enableWeakerNestedSandbox"), True, 1),
    (("sandbox", "filesystem", "disabled"), True, 1),
    (("sandbox", "network", "allowAllUnixSockets"), True, 1),
    (("sandbox", "network", "allowLocalBinding"), True, 1),
)
# Commands that Claude Code starts by itself, although they are no hooks.
_COMMANDS = (
    ("statusLine", "command"),
    ("fileSuggestion", "command"),
    ("apiKeyHelper",),
    ("awsAuthRefresh",),
    ("awsCredentialExport",),
    ("otelHeadersHelper",),
)
# What these print is a credential.
_CREDENTIAL_HELPERS = ("apiKeyHelper", "awsCredentialExport", "otelHeadersHelper")
# What echo or printf is given, up to any command that computes it; or the key itself, in place of a command.
_PRINTED = lazy.pattern(
    r"""(?:(?<=\becho )|(?<=\bprintf ))(?:'[^']*'|"(?:[^"`$\\]|\\.|\$(?!\())*"|[^;|&<>`$"']|\$(?!\())*(?<! )|^\w{8,}$"""
)


def permission_mode(node: Node, scope: Scope) -> Mode:
    """That of a session, or of a subagent."""
    unchecked = "edits" if node.text in ("acceptEdits", "bypassPermissions") else ""
    name = "default" if node.text == "manual" else node.text
    return Mode("permission mode", name, _OPENNESS.get(node.text, 0), scope, node, unchecked)


def modes_in(file: SettingsFile) -> Iterator[Mode]:
    scope, root = file
    if (node := root.get("permissions", "defaultMode")) and node.text in _OPENNESS:
        if node.text == "bypassPermissions" and scope.level != "user":
            yield Mode("permission mode", "default (a project cannot bypass)", _OPENNESS["default"], scope, node)
        else:
            yield permission_mode(node, scope)
    if (node := root.get("sandbox", "enabled")) and isinstance(node.value, bool):
        yield Mode("sandbox", "on" if node.value else "off", -1 if node.value else 0, scope, node)
    if (node := root.get("sandbox", "allowUnsandboxedCommands")) and node.value is False:
        yield Mode("leaving the sandbox", "never", -1, scope, node)
    if (node := root.get("disableAllHooks")) and node.value is True:
        yield Mode("hooks", "off", 1, scope, node)
    if (node := root.get("enableAllProjectMcpServers")) and node.value is True:
        yield Mode("project MCP servers", "start without approval", 1, scope, node)
    yield from _minor_modes(root, scope)


def _minor_modes(root: Node, scope: Scope) -> Iterator[Mode]:
    for path, name, openness in _LISTS:
        for node in root.elements(*path):
            value = "allowed" if openness > 0 else "denied"
            yield Mode(f"{name} {node.text}", value, openness, scope, node, is_minor=True)
    for path, unusual, openness in _SWITCHES:
        if (switch := root.get(*path)) and switch.value == unusual:
            yield Mode(".".join(path), str(unusual).lower(), openness, scope, switch, is_minor=True)
    for path in _COMMANDS:
        if (command := root.get(*path)) and command.text:
            value = f"runs {_shown_command(path[0], command.text.strip())}"
            yield Mode(path[0], value, 1, scope, command, unchecked=command.text, is_minor=True)
    for plugin in root.members("enabledPlugins"):
        value = "on" if plugin.value else "off"
        yield Mode(f"plugin {plugin.key}", value, int(bool(plugin.value)), scope, plugin, is_minor=True)


def _shown_command(setting: str, command: str) -> str:
    shown = secrets.mask(command)
    if setting in _CREDENTIAL_HELPERS:
        return _PRINTED.sub(lambda printed: secrets.mask_value(printed[0]), shown)
    return shown
