"""Builds Devin's files."""

from tests.builders import Json, events


def devin_hook(event="PreToolUse", matcher=None, **handler):
    return {".devin/hooks.v1.json": Json(events(event, matcher, **handler))}
