"""Gemini CLI's settings.json."""

from engram_lint.hosts.gemini import hooks, mcp, old_keys, tool_lists
from engram_lint.hosts.gemini.facts import FATAL
from engram_lint.hosts.gemini.values import approval_mode, flag, is_converted, is_on
from engram_lint.loading.loader import Loader
from engram_lint.model import Scope
from engram_lint.model.permissions import Mode
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax.document import Document, Node
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema import SLIPS, Violation

_JSON = JsonDialect(comments=True, bom=False)
_OPENNESS = {"plan": -1, "default": 0, "auto_edit": 1}


def load(loader: Loader, path: str, scope: Scope) -> Node:
    """Returns the settings, which are empty if the file is missing or does not parse."""
    if not loader.repository.has_file_entry(path):
        return Document(loader.repository.read(path), "json").root
    document = read_json(loader.open(path), _JSON)
    root = document.root
    if not loader.parses(document, FATAL):
        return root
    if not isinstance(root.value, dict):
        loader.check(root, "gemini/settings", FATAL)
        return root
    loader.last_duplicate_wins(document, lambda node: isinstance(node.value, dict | list))
    loader.check(root, "gemini/settings", "complains at each start", _is_checked_elsewhere, "warning")
    loader.setup.settings.append(SettingsFile(scope, root))
    loader.setup.modes += _modes(root, scope)
    old_keys.report(loader, root)
    hooks.load_from_settings(loader, root, scope)
    mcp.load_from_settings(loader, root, scope)
    tool_lists.load(loader, root, scope)
    return root


def _is_checked_elsewhere(violation: Violation) -> bool:
    node = violation.node
    is_in_server = len(node.path) > 1 and node.path[0] == "mcpServers"
    is_old_key = violation.keyword in SLIPS and old_keys.new_place_of(node) is not None
    return is_in_server or is_old_key or is_converted(violation)


def _modes(root: Node, scope: Scope) -> list[Mode]:
    modes = []
    approval = approval_mode(root)
    if approval and approval.text in _OPENNESS:
        modes.append(Mode("permission mode", approval.text, _OPENNESS[approval.text], scope, approval))
    for sandbox in (root.get("tools", "sandbox"), root.get("security", "toolSandboxing")):
        if sandbox and is_on(sandbox):
            value = sandbox.value if isinstance(sandbox.value, str) else "on"
            modes.append(Mode("sandbox", value, -1, scope, sandbox))
        elif sandbox and sandbox.value is False:
            # It overrides the user's own settings. The other switch may still turn a sandbox on.
            modes.insert(0, Mode("sandbox", "off", 1, scope, sandbox))
    network = root.get("tools", "sandboxNetworkAccess")
    if network and is_on(network):
        modes.append(Mode("network", "on", 1, scope, network))
    no_yolo = root.get("security", "disableYoloMode")
    if no_yolo and is_on(no_yolo):
        modes.append(Mode("--yolo", "forbidden", -1, scope, no_yolo))
    hooks_switch = root.get("hooksConfig", "enabled")
    if hooks_switch and not flag(hooks_switch, default=True):
        modes.append(Mode("hooks", "off", 1, scope, hooks_switch))
    return modes
