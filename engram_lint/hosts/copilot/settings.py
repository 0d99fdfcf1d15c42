"""Copilot's settings, and the part of Claude Code's that it reads."""

import posixpath

from engram_lint.hosts.copilot import hooks
from engram_lint.hosts.copilot.formats import LENIENT_JSON, STRICT_JSON
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Permission, RuleId, Scope, Standing
from engram_lint.model.permissions import Mode
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json
from engram_lint.syntax.schema import Violation

_LOSS = "ignores the whole file"
_NAMES = ("settings.json", "settings.local.json")
_FOLDER_KEYS = ("agentDirectories", "hookDirectories", "instructionDirectories", "skillDirectories")
_READ_FROM_CLAUDE = ("disableAllHooks", "enabledPlugins")
_OPENNESS = {"manual": 0, "assisted": 1, "allow-all": 2}


def load(loader: Loader) -> None:
    repository = loader.repository
    for scope, home in loader.survey.homes(".github", "copilot"):
        if scope.level == "user":
            if repository.has_file_entry(f"{home}/settings.json"):
                _load_users(loader, f"{home}/settings.json", scope)
            continue
        for name in _NAMES:
            if repository.has_file_entry(f"{home}/copilot/{name}"):
                _load_own(loader, f"{home}/copilot/{name}", scope)
    for scope, home in loader.survey.homes(".claude"):
        for name in _NAMES:
            # Settings in a folder below the checkout's root are Claude Code's alone.
            if repository.has_file_entry(f"{home}/{name}") and repository.checkout_of(scope.base) == scope.base:
                _load_claudes(loader, f"{home}/{name}", scope)


def _load_users(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path), LENIENT_JSON)
    if not loader.parses(document, _LOSS) or not _apply(loader, document.root, scope):
        return
    mode = document.root.get("defaultPermissionMode")
    if mode and mode.text in _OPENNESS:
        loader.setup.modes.append(Mode("permission mode", mode.text, _OPENNESS[mode.text], scope, mode))


def _load_own(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path), STRICT_JSON)
    root = document.root
    if not loader.parses(document, _LOSS) or loader.check(root, "copilot/settings", _LOSS).void:
        return
    if not _apply(loader, root, scope):
        return
    loader.last_duplicate_wins(document, lambda node: "hooks" in node.path)
    for key in _FOLDER_KEYS:
        for entry in root.elements(key):
            loader.require_file(entry, scope.base, "loads nothing from there")
    for url in root.elements("deniedUrls"):
        loader.setup.permissions.append(Permission(url, url.text, "deny", scope, ("web_fetch",), (url.text,)))


def _load_claudes(loader: Loader, path: str, scope: Scope) -> None:
    document = read_json(loader.open(path, Standing.GUEST), STRICT_JSON)
    root = document.root
    if not loader.parses(document, _LOSS) or loader.check(root, "copilot/settings", _LOSS, _is_unread).void:
        return
    if not _apply(loader, root, scope):
        return
    deny = root.get("permissions", "deny")
    if deny and deny.value:
        fault = f"{posixpath.basename(path)} has deny rules, which are Claude Code's"
        advice = "To hold in Copilot too, block those calls in a preToolUse hook"
        loader.record(
            RuleId.RESTRICTION_IGNORED,
            Defect(deny.key_place, fault, "does not enforce them", advice, Excuse.FOR_ANOTHER_HOST),
        )


def _is_unread(violation: Violation) -> bool:
    return violation.keyword != "type" or not any(key in violation.node.path[:1] for key in _READ_FROM_CLAUDE)


def _apply(loader: Loader, root: Node, scope: Scope) -> bool:
    """Take in the file, unless one of its hooks spoils it."""
    found = hooks.read_inline(loader, root, scope, _LOSS)
    if found is None:
        return False
    loader.setup.hooks += found
    loader.setup.settings.append(SettingsFile(scope, root))
    switch = root.get("disableAllHooks")
    if switch and switch.value is True:
        loader.setup.modes.append(Mode("hooks", "off", 1, scope, switch))
    return True
