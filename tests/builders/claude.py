"""Builds Claude Code's files."""

from tests.builders import Json, events


def settings(**keys):
    return {".claude/settings.json": Json(keys)}


def claude_hook(event="PreToolUse", matcher=None, **handler):
    return settings(hooks=events(event, matcher, **handler))
