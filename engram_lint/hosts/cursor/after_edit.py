"""Cursor's postToolUse hook, from its manual. The answer to afterFileEdit does not reach the model."""

from typing import Any

from engram_lint.loading.edited_files import file_under


def edited_files(payload: dict[str, Any]) -> list[str]:
    return file_under(payload.get("tool_input"), "file_path") if payload.get("tool_name") == "Write" else []


def answer(text: str) -> dict[str, Any]:
    return {"additional_context": text}
