"""Loads all that Gemini CLI reads in a repository."""

import posixpath

from engram_lint.hosts.gemini import commands, instructions, permissions, plugins, settings, skills, subagents
from engram_lint.hosts.gemini.facts import MANIFEST
from engram_lint.loading.loader import Loader
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread
from engram_lint.model import Scope
from engram_lint.syntax.document import Node


def load(loader: Loader) -> None:
    homes = loader.survey.homes(".gemini", "gemini")
    all_settings: dict[Scope, Node] = {}
    subagents.add_built_in(loader)
    for scope, home in homes:
        root = all_settings[scope] = settings.load(loader, f"{home}/settings.json", scope)
        permissions.load(loader, root, home, scope)
        subagents.load_folder(loader, f"{home}/agents", scope)
        commands.load_folder(loader, f"{home}/commands", scope)
    skills.load(loader, all_settings)
    for manifest in loader.survey.files(MANIFEST):
        plugins.load(loader, posixpath.dirname(manifest))
    instructions.load(loader, all_settings)
    for scope, home in homes:
        _report_look_alikes(loader, home, scope)
    if loader.ownership.reports_strays_in(loader.host, ".agents"):
        for _, home in loader.survey.homes(".agents", "agents"):
            report_misplaced(loader, home, ("skills",))


def _report_look_alikes(loader: Loader, home: str, scope: Scope) -> None:
    into_settings = "Move them into .gemini/settings.json"
    as_tool_lists = "Use .gemini/settings.json, with tools.allowed and tools.exclude in place of permissions"
    loader.stray_files(home, ("settings.local.json",), b'"permissions"', "settings", as_tool_lists)
    loader.stray_files(home, ("settings.local.json", "settings.jsonc"), b":", "settings", into_settings)
    loader.stray_files(home, ("mcp.json", ".mcp.json", "config.json"), b"mcpServers", "MCP servers", into_settings)
    loader.stray_files(home, ("hooks.json", "hooks/hooks.json"), b"command", "hooks", into_settings)
    report_misplaced(loader, home, ("skills", "agents", "commands", "policies"))
    if scope.level == "project":
        instructions.report_unread(loader, home, scope)
    report_unread(loader, home, scope, Belongs(into_settings, into_settings, "Import this file from GEMINI.md"))
