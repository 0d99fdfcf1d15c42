"""Loads all that Copilot reads in a repository."""

from engram_lint.hosts.copilot import hook_files, instructions, mcp, prompts, settings, skills, strays, subagents
from engram_lint.hosts.copilot.facts import CLI, VS_CODE
from engram_lint.loading.loader import Loader


def load(loader: Loader) -> None:
    # Where there is only a misplaced copilot-instructions.md, that is all there is to say.
    if loader.setup.in_use:
        with loader.said_of(CLI):
            settings.load(loader)
            hook_files.load(loader)
            skills.load(loader)
            subagents.load(loader)
            mcp.load(loader)
        instructions.load(loader)
        with loader.said_of(VS_CODE):
            mcp.load_editor_files(loader)
            prompts.load(loader)
            instructions.report_missing_in_editor_settings(loader)
    strays.report(loader)
