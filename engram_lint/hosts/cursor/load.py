"""Loads all that Cursor reads in a repository."""

from engram_lint.hosts.cursor import (
    claude_hooks,
    hooks,
    instructions,
    mcp,
    permissions,
    plugins,
    rules,
    skills,
    subagents,
)
from engram_lint.loading.loader import Loader
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread

_BELONGS = Belongs(
    "Move them to .cursor/mcp.json",
    "Move them to .cursor/hooks.json",
    "Move them to AGENTS.md, or to an .mdc file in .cursor/rules with alwaysApply: true",
)


def load(loader: Loader) -> None:
    if not loader.setup.in_use:
        return
    homes = loader.survey.homes(".cursor", "cursor")
    instructions.load(loader)
    for scope, home in homes:
        # A user's own rules are kept in the editor's settings, not in files.
        if scope.level == "project":
            rules.load(loader, home, scope)
        skills.load_folder(loader, f"{home}/skills", scope)
        skills.load_commands(loader, f"{home}/commands", scope)
        subagents.load_folder(loader, f"{home}/agents", scope)
        hooks.load(loader, home, scope)
        mcp.load(loader, home, scope)
        permissions.load(loader, home, scope)
    plugins.load(loader)
    skills.load_from_other_folders(loader)
    subagents.load_from_other_folders(loader)
    claude_hooks.load(loader)
    for scope, home in homes:
        # The editor keeps extensions and built-in skills in the user's folder.
        if scope.level == "project":
            report_misplaced(loader, home, ("skills", "agents", "rules", "commands"))
            report_unread(loader, home, scope, _BELONGS)
