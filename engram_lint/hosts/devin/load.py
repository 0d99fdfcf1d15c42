"""Loads all that Devin reads in a repository."""

import posixpath

from engram_lint.hosts.devin import config, instructions, rules, skills, subagents
from engram_lint.hosts.devin.formats import JSON
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.loading.servers import read_server
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.model import Scope, Standing
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json

_NO_PLUGIN = "does not load the plugin"
# By their key in read_config_from.
_SERVER_FILES_BY_IMPORT = {
    "cursor": (".cursor/mcp.json",),
    "claude": (".claude/settings.json", ".claude/settings.local.json"),
}


def load(loader: Loader) -> None:
    imports_off = config.load(loader)
    skills.load(loader, imports_off)
    subagents.load(loader)
    if loader.setup.in_use:
        instructions.load(loader, imports_off)
        _load_imported_servers(loader, imports_off)
    for root in loader.survey.plugin_roots(".devin-plugin"):
        _load_plugin(loader, root)
    for _, home in loader.survey.homes(".devin", "devin"):
        report_misplaced(loader, home, ("skills", "agents", "rules"))


def _load_imported_servers(loader: Loader, imports_off: set[str]) -> None:
    """Other tools check these files. Devin's tool lists may name their servers."""
    for key, names in _SERVER_FILES_BY_IMPORT.items():
        if key in imports_off:
            continue
        for name in names:
            for path in loader.survey.files(name):
                standing = loader.setup.standing.get(loader.repository.read(path), Standing.CONTEXT)
                servers = read_json(loader.open(path, standing), JSON).root.members("mcpServers")
                scope = Scope("project", path.removesuffix(f"/{name}"))
                loader.setup.servers += [read_server(node, scope, loaded=True) for node in servers if node.members()]


def _load_plugin(loader: Loader, root: str) -> None:
    manifest = config.read_root(loader, f"{root}/.devin-plugin/plugin.json", _NO_PLUGIN)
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
        for name in ("hooks.json", "hooks/hooks.json"):
            if events := config.read_root(loader, f"{root}/{name}", "drops every hook in this file"):
                config.load_hooks(loader, events.get("hooks") or events, scope)
        config.load_mcp_file(loader, f"{root}/.mcp.json", scope)


def _skill_folders(loader: Loader, manifest: Node, root: str) -> list[str]:
    if not manifest.get("skills"):
        return [f"{root}/skills"]
    named = [loader.require_file(node, root, "finds no skills there") for node in one_or_many(manifest.get("skills"))]
    return [folder for folder in named if folder]
