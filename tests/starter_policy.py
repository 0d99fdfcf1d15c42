"""The recipes of docs/guard-rails.md, as people copy them."""

import re
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs/guard-rails.md"


def guard_rail_blocks(section):
    """Each code block of a section, with the name of its file. That is empty for a command and its output."""
    text = PAGE.read_text("utf-8").partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?s)```\w+ ?([^\n]*)\n(.*?)```", text)


def starter_files():
    """The policy, the reviewer and the guard. The rules are for --fix --unsafe-fixes to write."""
    return {name: text for name, text in guard_rail_blocks("A policy to start from") if name}
