"""Loads all that Devin reads in a repository."""

from engram_lint.hosts.devin import cascade, hooks, instructions, mcp, plugins, settings, skills, subagents
from engram_lint.loading.loader import Loader
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread

_BELONGS = Belongs("Move them to .devin/mcp_config.json", "Move them to .devin/hooks.v1.json", "Move them to AGENTS.md")


def load(loader: Loader) -> None:
    homes = loader.survey.homes(".devin", "devin")
    imports_off: set[str] = set()
    for scope, home in homes:
        for name in ("config.json", "config.local.json"):
            imports_off |= settings.load(loader, f"{home}/{name}", scope)
        hooks.load(loader, home, scope)
        mcp.load(loader, home, scope)
    cascade.load_hooks(loader, imports_off)
    skills.load(loader, imports_off)
    subagents.load(loader)
    if loader.setup.in_use:
        instructions.load(loader, imports_off)
        mcp.load_imported(loader, imports_off)
        if "claude" not in imports_off:
            hooks.load_imported(loader)
            skills.load_imported_commands(loader)
    for root in loader.survey.plugin_roots(".devin-plugin"):
        plugins.load(loader, root)
    for scope, home in homes:
        report_misplaced(loader, home, ("skills", "agents", "rules"))
        cascade.report_workflows(loader, home)
        report_unread(loader, home, scope, _BELONGS)
