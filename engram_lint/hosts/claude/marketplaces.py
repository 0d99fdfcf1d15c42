"""Claude Code's marketplace.json: whether it can be added, and which of its plugins can be installed."""

import posixpath
import re
from typing import NamedTuple

from engram_lint.hosts.claude import plugin_manifest
from engram_lint.loading.loader import Loader
from engram_lint.loading.marketplaces import CANNOT_ADD, CANNOT_INSTALL, first_of_each_name, plugin_folder
from engram_lint.model import Defect, Excuse, Related, RuleId
from engram_lint.repository import Kind
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.schema_messages import is_bare_path, without_dot_slash
from engram_lint.text.wording import listed, quote

# These can be added only from Anthropic's own GitHub organization.
_ANTHROPICS_NAMES = (
    "agent-skills",
    "anthropic-agent-skills",
    "anthropic-marketplace",
    "anthropic-plugin-directory",
    "anthropic-plugins",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-community",
    "claude-for-financial-services",
    "claude-for-legal",
    "claude-plugin-directory",
    "claude-plugins-community",
    "claude-plugins-official",
    "claude-tag-plugins",
    "financial-services-plugins",
    "first-party-plugins",
    "healthcare",
    "knowledge-work-plugins",
    "life-sciences",
)
_INTERNAL_NAMES = ("builtin", "claude-plugin-test", "inline", "skills-dir", "synced")
# Names such as claude-plugins-team, official-claude and my-anthropic-official.
_LOOKS_OFFICIAL = (
    r"^(anthropic|claude)[-._]*(marketplace|plugins|official)"
    r"|official[-._]*(anthropic|claude)|(anthropic|claude)[-._]*official"
)
_COMPONENTS = ("skills", "commands", "agents", "hooks", "outputStyles", "themes")


class Offer(NamedTuple):
    """A plugin of this repository that a marketplace lists."""

    root: str
    # None if Claude Code refuses the entry. The plugin's own files are still worth checking.
    entry: Node | None


def load(loader: Loader, folder: str) -> list[Offer]:
    path, base = f"{folder}/marketplace.json", posixpath.dirname(folder)
    if not loader.repository.has_file_entry(path):
        return []
    document = read_json(loader.open(path), JsonDialect())
    if not loader.parses(document, CANNOT_ADD):
        return []
    marketplace = document.root
    checked = loader.check(marketplace, "claude/marketplace", CANNOT_ADD)
    _check_name(loader, marketplace)
    offers = []
    for entry in first_of_each_name(loader, marketplace.elements("plugins")):
        accepted = entry.path not in checked.dropped
        if accepted:
            accepted = plugin_manifest.is_valid(loader, entry, CANNOT_INSTALL)
        if accepted:
            _check_hooks(loader, entry)
        if root := _plugin_root(loader, marketplace, entry, base):
            accepted = accepted and not _conflicts_with_manifest(loader, entry, root)
            offers.append(Offer(root, entry if accepted else None))
    return offers


def _check_name(loader: Loader, marketplace: Node) -> None:
    node = marketplace.get("name")
    if node is None:
        return
    name = node.text.lower()
    if name in _ANTHROPICS_NAMES:
        owner = marketplace.text_at("owner", "name") + marketplace.text_at("owner", "email")
        if "anthropic" in owner.lower():
            return
        fault = f"the name {quote(node.text)} is reserved for Anthropic's own marketplaces"
    elif name in _INTERNAL_NAMES:
        fault = f"the name {quote(node.text)} is reserved"
    elif re.search(_LOOKS_OFFICIAL, name):
        fault = f"the name {quote(node.text)} looks like one of Anthropic's own"
    else:
        return
    defect = Defect(node.place, fault, CANNOT_ADD, "Choose another, such as your team's name")
    loader.record(RuleId.INVALID_VALUE, defect, voids=True)


def _check_hooks(loader: Loader, entry: Node) -> None:
    hooks = entry.get("hooks")
    if hooks is None or not hooks.value:
        return
    if wrapper := hooks.get("hooks"):
        defect = Defect(wrapper.key_place, "hooks is inside hooks", CANNOT_INSTALL, "Remove one level")
        loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
    elif hooks.text == "./hooks/hooks.json":
        fault = "hooks names a file, which works only in plugin.json"
        effect = "reports an error, and finds that file by itself"
        loader.record(RuleId.INVALID_VALUE, Defect(hooks.place, fault, effect, "Remove the key", Excuse.LITTLE_LOST))
    elif not isinstance(hooks.value, dict):
        fault, advice = "hooks lists files, which works only in plugin.json", "Move the key to the plugin's plugin.json"
        loader.record(RuleId.INVALID_VALUE, Defect(hooks.place, fault, "does not load these hooks", advice), voids=True)


def _plugin_root(loader: Loader, marketplace: Node, entry: Node, base: str) -> str | None:
    """The folder of this repository that the entry offers, or is evidently meant to."""
    source = entry.get("source")
    if source is None:
        return None
    if not isinstance(source.value, str):
        return base if _offers_this_repository(loader, entry, base) else None
    text = source.text
    if text == "." or (text.startswith("./") and ".." not in text.split("/")):
        return plugin_folder(loader, source, base)
    parent = marketplace.text_at("metadata", "pluginRoot")
    if parent and is_bare_path(text) and "/" not in text:
        return plugin_folder(loader, source, posixpath.normpath(posixpath.join(base, parent)))
    if is_bare_path(text):
        for folder in (text, posixpath.join(parent, text)):
            root = posixpath.normpath(posixpath.join(base, folder))
            if loader.repository.kind(root) is Kind.FOLDER:
                _report_bare_source(loader, source, posixpath.normpath(folder))
                return root
    fault = f"source is {quote(text)}, which is not a path inside the marketplace"
    advice = 'Write a path that starts with ./ and stays inside it, or {"source": "github", "repo": "owner/name"}'
    loader.record(RuleId.INVALID_VALUE, Defect(source.place, fault, CANNOT_INSTALL, advice), voids=True)
    return None


def _report_bare_source(loader: Loader, source: Node, folder: str) -> None:
    wording = without_dot_slash(source, folder)
    defect = Defect(wording.place, wording.fault, CANNOT_INSTALL, wording.advice, fix=wording.fix)
    loader.record(RuleId.INVALID_VALUE, defect, voids=True)


def _offers_this_repository(loader: Loader, entry: Node, base: str) -> bool:
    """Whether a remote source leads back here, to a plugin whose manifest is misplaced and has servers or hooks."""
    repository = loader.repository
    if not repository.is_file(f"{base}/plugin.json") or repository.has_file_entry(f"{base}/.claude-plugin/plugin.json"):
        return False
    manifest = read_json(repository.read(f"{base}/plugin.json"), JsonDialect()).root
    is_same_plugin = manifest.text_at("name") == entry.text_at("name")
    return is_same_plugin and manifest.first_of(("mcpServers", "hooks")) is not None


def _conflicts_with_manifest(loader: Loader, entry: Node, root: str) -> bool:
    strict, manifest = entry.get("strict"), f"{root}/.claude-plugin/plugin.json"
    components = [key for key in _COMPONENTS if entry.get(key)]
    if strict is None or strict.value is not False or not components or not loader.repository.is_file(manifest):
        return False
    fault = f"strict is false and this entry lists {listed(components)}, but the plugin has a plugin.json too"
    related = (Related(first_line(loader.repository.read(manifest)), "the plugin's own manifest"),)
    fix = edits.set_value(strict, True, safe=False)
    defect = Defect(
        strict.place, fault, "installs the plugin and never loads it", "Set strict to true", fix=fix, related=related
    )
    loader.record(RuleId.PLUGIN_ENTRY_CONFLICT, defect, voids=True)
    return True
