"""Gemini CLI's AfterTool hook. tests/hosts/test_after_edit.py checks it."""

from typing import Any

from engram_lint.hosts.gemini.facts import EDITING_TOOLS
from engram_lint.loading.edited_files import file_under


def edited_files(payload: dict[str, Any]) -> list[str]:
    is_edit = payload.get("tool_name") in EDITING_TOOLS
    return file_under(payload.get("tool_input"), "file_path") if is_edit else []


def answer(text: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": text}}
