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
    for _, home in loader.survey.homes(".codex", "codex"):
        report_misplaced(loader, home, ("skills", "agents"))
    if loader.ownership.reports_strays_in(loader.host, ".agents"):
        for _, home in loader.survey.homes(".agents", "agents"):
            report_misplaced(loader, home, ("skills",))
    if loader.setup.in_use:
        mcp.report_unregistered(loader)
