"""Finds the files that a tool's input names, whatever shape that input turns out to have."""

import re


def file_under(arguments: object, key: str) -> list[str]:
    path = arguments.get(key) if isinstance(arguments, dict) else None
    return [path] if isinstance(path, str) and path else []


def files_in_patch(patch: object) -> list[str]:
    """The format in which GPT models edit files. A line of a file's own text starts with +, - or a space."""
    header = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
    return [path.strip() for path in re.findall(header, patch)] if isinstance(patch, str) else []
