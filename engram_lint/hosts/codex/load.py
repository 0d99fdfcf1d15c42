"""Loads all that Codex reads in a repository."""

from engram_lint.hosts.codex import (
    config,
    ignore_files,
    instructions,
    marketplaces,
    mcp,
    modes,
    permissions,
    plugins,
    skills,
    subagents,
)
from engram_lint.loading.loader import Loader
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread

_INTO_AGENTS_MD = "Move the text to AGENTS.md, or tell the agent there to read this file"
_BELONGS = Belongs(
    mcp.MOVE_TO_CONFIG,
    "Move them to .codex/hooks.json",
    _INTO_AGENTS_MD,
    {"rules": _INTO_AGENTS_MD, "commands": "Make it a skill, in .agents/skills/<name>/SKILL.md"},
)


def load(loader: Loader) -> None:
    layers = config.load(loader)
    for file in loader.setup.settings:
        loader.setup.modes += modes.modes_in(file)
    permissions.load(loader)
    skills.load(loader, layers)
    subagents.load(loader, layers)
    instructions.load(loader, layers)
    ignore_files.report(loader)
    for root in loader.survey.plugin_roots(".codex-plugin"):
        plugins.load(loader, root)
    marketplaces.load(loader)
    for scope, home in loader.survey.homes(".codex", "codex"):
        report_misplaced(loader, home, ("skills", "agents"))
        report_unread(loader, home, scope, _BELONGS)
    if loader.ownership.reports_strays_in(loader.host, ".agents"):
        for _, home in loader.survey.homes(".agents", "agents"):
            report_misplaced(loader, home, ("skills",))
    if loader.setup.in_use:
        mcp.report_unregistered(loader)
