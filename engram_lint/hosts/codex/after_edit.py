"""Codex's PostToolUse hook. tests/hosts/test_after_edit.py checks it."""

from typing import Any

from engram_lint.loading.edited_files import files_in_patch


def edited_files(payload: dict[str, Any]) -> list[str]:
    arguments = payload.get("tool_input")
    if payload.get("tool_name") != "apply_patch" or not isinstance(arguments, dict):
        return []
    return files_in_patch(arguments.get("command"))


def answer(text: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": text}}
