"""Builds Codex's files."""

from tests.builders import Json, events


def codex_subagent(extra):
    head = 'name = "reviewer"\ndescription = "Reviews a change."\ndeveloper_instructions = "Report each defect."\n'
    return {".codex/agents/reviewer.toml": f"{head}{extra}\n"}


def codex_config(text):
    return {".codex/config.toml": text + "\n"}


def codex_hook(event="PreToolUse", matcher=None, **handler):
    return {".codex/hooks.json": Json({"hooks": events(event, matcher, **handler)})}
