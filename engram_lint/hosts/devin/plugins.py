"""Devin's plugins."""

import posixpath

from engram_lint.hosts.devin import hooks, mcp, rules, skills, subagents
from engram_lint.hosts.devin.formats import read_root
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Scope
from engram_lint.syntax.document import Node

_NO_PLUGIN = "does not load the plugin"


def load(loader: Loader, root: str) -> None:
    manifest = read_root(loader, f"{root}/.devin-plugin/plugin.json", _NO_PLUGIN)
    if manifest is None or loader.check(manifest, "devin/plugin", _NO_PLUGIN).void:
        return
    scope = Scope("plugin", root, manifest.text_at("name") or posixpath.basename(root))
    for folder in _skill_folders(loader, manifest, root):
        # A repository that offers its own project skills as a plugin has had them checked already.
        if "/.devin/" not in folder.removeprefix(root):
            skills.load_root(loader, folder, scope)
    subagents.load_root(loader, f"{root}/agents", scope)
    rules.load_folder(loader, f"{root}/rules", scope)
    # Beside another host's manifest, the hook and server files are as likely to be that host's.
    if not loader.ownership.shares_plugin(loader.host, root):
        hooks.load_from_plugin(loader, root, scope)
        mcp.load_file(loader, f"{root}/.mcp.json", scope)


def _skill_folders(loader: Loader, manifest: Node, root: str) -> list[str]:
    if not manifest.get("skills"):
        return [f"{root}/skills"]
    named = [loader.require_file(node, root, "finds no skills there") for node in one_or_many(manifest.get("skills"))]
    return [folder for folder in named if folder]
