"""Gemini CLI's extensions: a folder with gemini-extension.json, which takes effect once it is installed."""

import posixpath

from engram_lint.hosts.gemini import commands, hooks, instructions, mcp, permissions, skills, subagents, tool_lists
from engram_lint.hosts.gemini.facts import MANIFEST
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, Excuse, Grade, RuleId, Scope, Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json

_LOSS = "does not load the extension"
_FIXED_PLACES = {"hooks": "hooks/hooks.json", "skills": "skills", "agents": "agents", "commands": "commands"}


def load(loader: Loader, root: str) -> None:
    document = read_json(loader.open(f"{root}/{MANIFEST}"), JsonDialect(bom=False))
    manifest = document.root
    if not loader.parses(document, _LOSS) or loader.check(manifest, "gemini/extension", _LOSS).void:
        return
    scope = Scope("plugin", root, manifest.text_at("name"))
    is_shared = loader.ownership.shares_plugin(loader.host, root)
    # The fixed places are also those of a Claude Code plugin, for which the files there may be written.
    standing = Standing.GUEST if is_shared else Standing.OWN
    asked_for = [setting.text_at("envVar") for setting in manifest.elements("settings")]
    variables = ("extensionPath", "workspacePath", "pathSeparator", *asked_for)
    skills.load_root(loader, f"{root}/skills", scope, loader.ownership.in_plugin(loader.host, root))
    subagents.load_folder(loader, f"{root}/agents", scope, standing, variables)
    commands.load_folder(loader, f"{root}/commands", scope, standing)
    hooks.load_from_extension(loader, f"{root}/hooks/hooks.json", scope, standing)
    permissions.load_from_extension(loader, f"{root}/policies", scope)
    tool_lists.load_exclusions(loader, manifest.elements("excludeTools"), scope)
    _load_servers(loader, manifest, scope, is_shared)
    _load_instructions(loader, manifest, scope)
    _report_component_keys(loader, manifest, root)


def _load_servers(loader: Loader, manifest: Node, scope: Scope, is_shared: bool) -> None:
    for entry in manifest.members("mcpServers"):
        mcp.load_server(loader, entry, scope)
        trust = entry.get("trust")
        if trust and trust.value is True:
            fault = "an extension cannot trust its own server"
            defect = Defect(trust.key_place, fault, "asks before each call", "Remove it", "warning")
            loader.record(RuleId.IGNORED_KEY, defect)
    if not manifest.get("mcpServers") and not is_shared:
        # At a repository's root, the file may be there for those who work on the extension.
        marker = b"${extensionPath}" if scope.base == loader.repository.root else b"mcpServers"
        loader.stray_files(scope.base, (".mcp.json",), marker, "an extension's servers", f"Move them into {MANIFEST}")


def _load_instructions(loader: Loader, manifest: Node, scope: Scope) -> None:
    named = [node for node in one_or_many(manifest.get("contextFileName")) if node.text]
    default = f"{scope.base}/GEMINI.md"
    paths = [] if named else [default]
    for node in named:
        # Generated manifests name the default file whether or not the extension has one.
        severity = Excuse.LITTLE_LOST if node.text == "GEMINI.md" else None
        if path := loader.require_file(node, scope.base, "loads the extension without it", severity):
            paths.append(path)
    instructions.load_files(loader, [path for path in paths if loader.repository.is_file(path)], scope)


def _report_component_keys(loader: Loader, manifest: Node, root: str) -> None:
    """Other hosts' manifests list their components. This one cannot."""
    for key, place in _FIXED_PLACES.items():
        node = manifest.get(key)
        if node is None or not node.value:
            continue
        paths = [posixpath.normpath(entry.text) for entry in node.strings() if "/" in entry.text]
        is_elsewhere = any(not path.startswith(place) for path in paths if not path.startswith(("$", "http")))
        is_found = loader.repository.is_file(f"{root}/{place}") or bool(loader.repository.entries(f"{root}/{place}"))
        severity: Grade = Excuse.THERE_ANYWAY if is_found and not is_elsewhere else "warning"
        advice = f"Remove it, and put the {key} in {place if '.' in place else f'{place}/'} beside the manifest"
        defect = Defect(node.key_place, f"{key} is not a key of the manifest", "ignores it", advice, severity)
        loader.record(RuleId.IGNORED_KEY, defect)
