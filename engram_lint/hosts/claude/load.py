"""Loads all that Claude Code reads in a repository."""

import posixpath
from functools import cache

from engram_lint.hosts.claude import ignore_files, instructions, mcp, modes, settings, skills, subagents
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import turned_off
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread
from engram_lint.model import Scope
from engram_lint.model.setup import SettingsFile

_BELONGS = Belongs(settings.INTO_MCP, settings.INTO_SETTINGS, "Move them to CLAUDE.md, or import this file there")


def load(loader: Loader) -> None:
    homes = loader.survey.homes(".claude", "claude")
    loader.setup.subagents += subagents.built_in()
    in_force = loader.setup.settings
    for scope, home in homes:
        in_force += [SettingsFile(scope, root) for root in settings.load(loader, home, scope)]
        skills.load(loader, home, scope)
        subagents.load_folder(loader, f"{home}/agents", scope)
    for file in in_force:
        loader.setup.modes += modes.modes_in(file)
    plugin_roots = _load_plugins(loader)
    for path in loader.survey.project_mcp_files():
        if posixpath.dirname(path) not in plugin_roots and loader.ownership.in_shared_place(loader.host, ".mcp.json"):
            mcp.load_file(loader, path, Scope("project", posixpath.dirname(path)))
    refused = cache(lambda scope: turned_off(loader, scope, "disabledMcpjsonServers"))
    for server in loader.setup.servers:
        server.enabled = server.name not in refused(server.scope)
    skills.list_skills(loader, in_force)
    instructions.load(loader)
    ignore_files.report(loader)
    for scope, home in homes:
        settings.report_strays(loader, home, scope)
        report_misplaced(loader, home, ("skills", "commands", "agents", "rules"))
        report_unread(loader, home, scope, _BELONGS)


def _load_plugins(loader: Loader) -> set[str]:
    """Returns their roots."""
    if not loader.survey.folders(".claude-plugin"):
        return set()
    from engram_lint.hosts.claude import plugins

    return plugins.load(loader)
