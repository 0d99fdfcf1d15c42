"""Codex's marketplace.json: whether it can be added, and which of its plugins can be installed."""

import posixpath

from engram_lint.hosts.codex.hooks import JSON
from engram_lint.loading.loader import Checked, Loader
from engram_lint.loading.marketplaces import CANNOT_ADD, CANNOT_INSTALL, first_of_each_name, plugin_folder
from engram_lint.model import Defect, Related, RuleId, Standing
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.text.wording import quote

# In the order in which Codex looks. One at the plugin's root counts only if it names its $schema.
_MANIFESTS = (".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json", "plugin.json")
# With any other key, an entry stands in for a manifest that is missing.
_ENTRY_KEYS = ("name", "source", "policy", "category")


def load(loader: Loader) -> None:
    own = set()
    for _, home in loader.survey.homes(".agents", "agents"):
        path, base = f"{home}/plugins/marketplace.json", posixpath.dirname(home)
        if loader.repository.has_file_entry(path):
            own.add(base)
            _load_own(loader, path, base)
    for folder in loader.survey.folders(".claude-plugin"):
        base = posixpath.dirname(folder)
        if base not in own and loader.repository.is_file(f"{folder}/marketplace.json"):
            _load_as_guest(loader, f"{folder}/marketplace.json", base)
            own.add(base)
    for base in map(posixpath.dirname, loader.survey.folders(".codex-plugin")):
        if own.isdisjoint((base, loader.repository.root)):
            names = (".codex-plugin/marketplace.json", ".agents/marketplace.json")
            loader.stray_files(
                base, names, b'"plugins"', "a marketplace", "Move it to .agents/plugins/marketplace.json"
            )


def _load_own(loader: Loader, path: str, base: str) -> None:
    document = read_json(loader.open(path), JSON)
    if not loader.parses(document, CANNOT_ADD):
        return
    checked = loader.check(document.root, "codex/marketplace", CANNOT_ADD)
    for entry in first_of_each_name(loader, document.root.elements("plugins")):
        _check_entry(loader, entry, base, checked)


def _load_as_guest(loader: Loader, path: str, base: str) -> None:
    """Without one of its own, Codex takes Claude Code's marketplace. That matters if it lists a Codex plugin."""
    listing = read_json(loader.repository.read(path), JsonDialect()).root
    manifests = {}
    for entry in listing.elements("plugins"):
        source = entry.text_at("source")
        manifest = posixpath.normpath(f"{base}/{source}/{_MANIFESTS[0]}")
        if source.startswith(".") and loader.repository.is_file(manifest):
            manifests[entry] = read_json(loader.repository.read(manifest), JSON).root
    if not manifests:
        return
    document = read_json(loader.open(path, Standing.GUEST), JSON)
    if not loader.parses(document, CANNOT_ADD):
        return
    # A kind of source that only Claude Code has is no fault of the file.
    loader.check(document.root, "codex/marketplace", CANNOT_ADD, lambda violation: "effect" in violation.host)
    for entry, manifest_root in manifests.items():
        _compare_names(loader, entry, manifest_root)


def _check_entry(loader: Loader, entry: Node, base: str, checked: Checked) -> None:
    source = entry.get("source")
    if source is None or source.path in checked.dropped or entry.value_at("policy", "installation") == "NOT_AVAILABLE":
        return
    if source.value_at("source") == "local":
        source = source.get("path") or source
    if not isinstance(source.value, str):
        return
    root = plugin_folder(loader, source, base)
    if root is None:
        return
    manifest = _manifest(loader, root)
    if manifest:
        _compare_names(loader, entry, manifest)
    elif all(member.key in _ENTRY_KEYS for member in entry.members()) and loader.repository.lacks(
        f"{root}/{_MANIFESTS[0]}"
    ):
        fault = f"{quote(source.text, 90)} has no .codex-plugin/plugin.json"
        defect = Defect(source.place, fault, CANNOT_INSTALL, "Create it, with the plugin's name")
        loader.record(RuleId.MISSING_FILE, defect, voids=True)


def _manifest(loader: Loader, root: str) -> Node | None:
    for name in _MANIFESTS:
        if loader.repository.is_file(f"{root}/{name}"):
            manifest = read_json(loader.repository.read(f"{root}/{name}"), JSON).root
            if name != "plugin.json" or manifest.get("$schema"):
                return manifest
    return None


def _compare_names(loader: Loader, entry: Node, manifest: Node) -> None:
    offered, own = entry.get("name"), manifest.get("name")
    if offered is None or own is None or not isinstance(own.value, str) or own.text in ("", offered.text):
        return
    fault = f"the entry is called {quote(offered.text)}, but the plugin's manifest says {quote(own.text)}"
    fix = edits.set_value(offered, own.text, safe=False)
    related = (Related(own.place, "the plugin's own name"),)
    defect = Defect(offered.place, fault, CANNOT_INSTALL, "Use one name in both", fix=fix, related=related)
    loader.record(RuleId.PLUGIN_ENTRY_CONFLICT, defect, voids=True)
