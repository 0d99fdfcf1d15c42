"""Copilot CLI's postToolUse hook, in either spelling. tests/hosts/test_after_edit.py checks it."""

from typing import Any

from engram_lint.loading.edited_files import file_under, files_in_patch


def edited_files(payload: dict[str, Any]) -> list[str]:
    if payload.get("toolName", payload.get("tool_name")) not in ("create", "edit", "apply_patch", "Write", "Edit"):
        return []
    arguments = payload.get("toolArgs", payload.get("tool_input"))
    return file_under(arguments, "path") or files_in_patch(arguments)


def answer(text: str) -> dict[str, Any]:
    return {"additionalContext": text}
