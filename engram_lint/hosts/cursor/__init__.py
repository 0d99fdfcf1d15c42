"""Cursor: the editor and its CLI."""

from typing import TYPE_CHECKING

from engram_lint.hosts.cursor.facts import HOST

__all__ = ["HOST"]

if TYPE_CHECKING:
    from engram_lint.hosts.cursor import after_edit, checks, decisions, hook_protocol, load, skills
    from engram_lint.hosts.cursor.decisions import advice, guards
    from engram_lint.loading.parts import Parts

    _ = Parts(
        load,
        skills=skills,
        checks=checks,
        hook_protocol=hook_protocol,
        decisions=decisions,
        advice=advice,
        guards=guards,
        after_edit=after_edit,
    )
