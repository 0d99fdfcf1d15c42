"""GitHub Copilot: its CLI, and the files that only VS Code reads."""

from typing import TYPE_CHECKING

from engram_lint.hosts.copilot.facts import HOST

__all__ = ["HOST"]

if TYPE_CHECKING:
    from engram_lint.hosts.copilot import after_edit, decisions, hook_protocol, load, skills
    from engram_lint.hosts.copilot.decisions import advice, guards
    from engram_lint.loading.parts import Parts

    _ = Parts(
        load,
        skills=skills,
        hook_protocol=hook_protocol,
        decisions=decisions,
        advice=advice,
        guards=guards,
        after_edit=after_edit,
    )
