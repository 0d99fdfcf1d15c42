"""Builds Codex's files for examples and tests."""

from typing import Any

from engram_lint.model.examples import Content, Evidence, Json, On, events

CODEX = On("codex", Evidence.REPLAYED)


def codex_subagent(extra: str) -> dict[str, Content]:
    head = 'name = "reviewer"\ndescription = "Reviews a change."\ndeveloper_instructions = "Report each defect."\n'
    return {".codex/agents/reviewer.toml": f"{head}{extra}\n"}


def codex_config(text: str) -> dict[str, Content]:
    return {".codex/config.toml": text + "\n"}


def codex_hook(event: str = "PreToolUse", matcher: str | None = None, **handler: Any) -> dict[str, Content]:
    return {".codex/hooks.json": Json({"hooks": events(event, matcher, **handler)})}
