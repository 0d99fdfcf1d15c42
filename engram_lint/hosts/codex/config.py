"""Codex's config.toml, in layers from the user's down to the session's folder."""

import posixpath
import re
from functools import partial

from engram_lint.hosts.codex import hooks, mcp, permission_profiles, stranded_keys
from engram_lint.hosts.codex.facts import FATAL
from engram_lint.loading import hook_maps
from engram_lint.loading.loader import Loader, is_users_to_set
from engram_lint.model import Defect, RuleId, Scope
from engram_lint.model.setup import SettingsFile
from engram_lint.repository import is_within
from engram_lint.syntax.document import Node
from engram_lint.syntax.schema import Violation
from engram_lint.syntax.toml_file import read_toml
from engram_lint.text.wording import quote


class Layers:
    def __init__(self) -> None:
        self.roots: list[SettingsFile] = []
        # Folders whose config.toml could not be read, so that the chain's settings are unknown.
        self.unreadable: list[Scope] = []

    def setting(self, folder: str, *path: str, top: str = "") -> Node | None:
        """The value in force for a session in `folder`. Project layers above `top` belong to another checkout."""
        for scope, root in reversed(self.roots):
            applies = scope.level == "user" or (is_within(folder, scope.base) and len(scope.base) >= len(top))
            if applies and (node := root.get(*path)):
                return node
        return None


def load(loader: Loader) -> Layers:
    layers = Layers()
    loader.setup.settings = layers.roots
    for scope, home in sorted(loader.survey.homes(".codex", "codex"), key=lambda found: _depth(*found)):
        if loader.repository.has_file_entry(f"{home}/config.toml"):
            document = read_toml(loader.open(f"{home}/config.toml"))
            if loader.parses(document, FATAL):
                layers.roots.append(SettingsFile(scope, document.root))
                _load_layer(loader, layers, document.root, scope, home)
            elif b"project_doc" in document.source.data or not document.source.data:
                layers.unreadable.append(scope)
        switch = layers.setting(scope.base, "features", "hooks") or layers.setting(
            scope.base, "features", "codex_hooks"
        )
        hooks.load_file(loader, f"{home}/hooks.json", scope)
        hooks.turn_off(loader, scope, switch)
        _report_strays(loader, scope, home)
    if loader.ownership.is_left_to_others(loader.host, ".agents"):
        return layers
    for scope, _ in loader.survey.homes(".agents"):
        # Codex does not read .agents/hooks.json either, but that file is Antigravity's.
        loader.stray_files(scope.base, (".agents/mcp.json",), b"mcpServers", "MCP servers", mcp.MOVE_TO_CONFIG)
    return layers


def _depth(scope: Scope, home: str) -> int:
    """Orders the layers: the user's first, then each folder before those inside it."""
    return 0 if scope.level == "user" else len(home)


def _load_layer(loader: Loader, layers: Layers, root: Node, scope: Scope, home: str) -> None:
    stranded = stranded_keys.report(loader, root, scope, FATAL)

    def is_excused(violation: Violation) -> bool:
        if violation.node.path in stranded or is_users_to_set(scope, violation):
            return True
        return _loses_nothing(loader, scope, violation)

    checked = loader.check(root, "codex/config", FATAL, is_excused)
    if not checked.void and not stranded:
        permission_profiles.check(loader, root, partial(layers.setting, scope.base))
    if (sandbox := root.get("sandbox_mode")) and sandbox.value == "read-only" and not _is_overridden(root):
        loader.setup.read_only.append((scope, sandbox))
    for key in ("model_instructions_file", "experimental_compact_prompt_file", "model_catalog_json"):
        if (file := root.get(key)) and isinstance(file.value, str):
            _check_named_file(loader, file, home)
    for event in hook_maps.events_among(loader, root)[:1]:
        hook_maps.report_unwrapped(loader, event, "never runs these hooks")
    if (events := root.get("hooks")) and events.members():
        hooks.load_events(loader, events, scope, checked | loader.check(events, "codex/hooks#events", FATAL))
    mcp.load_servers(loader, root.members("mcp_servers"), scope, loaded=not checked.void)


def _is_overridden(root: Node) -> bool:
    return root.text_at("default_permissions") in (":workspace", ":danger-full-access")


def _loses_nothing(loader: Loader, scope: Scope, violation: Violation) -> bool:
    node = violation.node
    if violation.keyword == "pattern" and node.path[0] == "project_doc_fallback_filenames":
        return scope.level == "project" and loader.repository.lacks(posixpath.normpath(f"{scope.base}/{node.text}"))
    if violation.key == "projects":
        # A [project] table that describes the project is no slip for the user's table of trusted folders.
        return not any(entry.get("trust_level") or entry.key == "trust_level" for entry in node.members())
    if violation.keyword == "not" and node.path == ("skills", "config"):
        return all(map(_enables_what_is_found_anyway, node.elements()))
    return False


def _enables_what_is_found_anyway(entry: Node) -> bool:
    in_usual_place = re.search(r"\.(?:codex|agents)/skills/", entry.text_at("path")) is not None
    return entry.value_at("enabled") is True and in_usual_place


def _check_named_file(loader: Loader, setting: Node, home: str) -> None:
    path = loader.require_file(setting, home, FATAL, "error")
    if path is None or setting.key != "model_instructions_file" or not loader.repository.is_file(path):
        return
    source = loader.repository.read(path)
    if not source.failure and not source.withheld and not source.text.strip():
        fault = f"{setting.key} names {quote(setting.text)}, which is empty"
        defect = Defect(setting.place, fault, FATAL, "Write the instructions there, or remove the setting")
        loader.record(RuleId.INVALID_VALUE, defect, voids=True)


def _report_strays(loader: Loader, scope: Scope, home: str) -> None:
    loader.stray_files(home, ("hooks/hooks.json",), b"command", "hooks", "Move it up, to .codex/hooks.json")
    loader.stray_files(home, ("mcp.json", ".mcp.json"), b"ervers", "MCP servers", mcp.MOVE_TO_CONFIG)
    if scope.level != "project" or loader.repository.entries(scope.base, "-plugin$"):
        return
    if not loader.repository.has_file_entry(f"{home}/hooks.json"):
        loader.stray_files(scope.base, ("hooks.json",), b'"hooks"', "hooks", "Move it to .codex/hooks.json")
