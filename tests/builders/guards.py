"""Builds guard scripts."""

from tests.builders import Script

REFUSES = 'echo "Blocked: no new files" >&2; exit 2'
EXITS_1 = 'echo "Blocked: no new files" >&2; exit 1'
REMINDER = "Never push to main."


def shell_guard(refusal=REFUSES, field="tool_input.command"):
    """A script that is meant to refuse every command that holds "touch"."""
    return {"guard.sh": Script(f"#!/bin/sh\nif jq -r .{field} | grep -q touch; then\n  {refusal}\nfi\n")}


FROM_ROOT = '"$CLAUDE_PROJECT_DIR"/hooks/guard.sh'
