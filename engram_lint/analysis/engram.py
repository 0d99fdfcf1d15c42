"""Finds what Engram, a memory tool, has written into the hosts' files: its blocks and its hooks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.scripts import commands_of
from engram_lint.model import Hook
from engram_lint.repository import Source, Span

HOOK_HOSTS = ("codex", "claude", "gemini", "opencode", "cursor", "windsurf")
HOOK_HOST_ALIASES = ("antigravity", "antigravity-cli", "open-code", "cascade")
# Every release that writes hooks writes the first two. The others came with 0.0.29.
REQUIRED_EVENTS = {
    "SessionStart": "loads no memory when a session starts",
    "UserPromptSubmit": "adds no memory to prompts",
}
LATER_EVENTS = (("PreToolUse", "InstructionsLoaded"), ("PreCompact",), ("SubagentStart",))
COMMIT_TOOL = "engram_commit"
_MARKERS = (
    ("<!-- engram:start -->", "<!-- engram:end -->"),
    ("<!-- BEGIN ENGRAM GLOBAL SKILLSET -->", "<!-- END ENGRAM GLOBAL SKILLSET -->"),
    ("# BEGIN ENGRAM MANAGED MCP", "# END ENGRAM MANAGED MCP"),
)


class Block(NamedTuple):
    """What Engram takes for its own block, with the markers that it finds. Either may be missing."""

    start: Span | None
    end: Span | None
    # A second start marker before the end: the text between the two is the author's.
    restart: Span | None = None


def blocks_in(source: Source) -> Iterator[Block]:
    """Engram matches markers as plain substrings, even inside code."""
    if b"engram:" not in source.data and b"ENGRAM" not in source.data:
        return
    for opener, closer in _MARKERS:
        start = restart = None
        for match in re.finditer(f"{re.escape(opener)}|{re.escape(closer)}", source.text):
            if match[0] == closer:
                yield Block(start, Span(*match.span()), restart)
                start = restart = None
            elif start:
                restart = Span(*match.span())
            else:
                start = Span(*match.span())
        if start:
            yield Block(start, None)


def hook_arguments(hook: Hook) -> list[str | None] | None:
    """The words after `engram agent-hook`, if the handler runs that. A word that depends on a variable is None."""
    if hook.command is None or "engram" not in hook.command.text:
        return None
    for command in commands_of(hook):
        words = [word.value for word in command.words]
        if "agent-hook" in words[1:] and "engram" in command.words[words.index("agent-hook") - 1].written:
            return words[words.index("agent-hook") + 1 :]
    return None
