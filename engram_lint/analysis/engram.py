"""Finds what Engram, a memory tool, has written into the hosts' files: its blocks and its hooks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.scripts import commands_of
from engram_lint.model import Hook
from engram_lint.repository import Source, Span

HOOK_HOSTS = ("codex", "claude", "gemini", "opencode", "cursor", "windsurf")
HOOK_HOST_ALIASES = ("antigravity", "antigravity-cli", "open-code", "cascade")
_AT_THE_START = "loads no memory when a session starts"
_ON_PROMPTS = "adds no memory to prompts"


class Events(NamedTuple):
    """The hooks that Engram writes for one host."""

    # Every release that writes hooks writes these. Each comes with what is lost without it.
    required: dict[str, str]
    # These came with 0.0.29. Of each tuple, one is written.
    later: tuple[tuple[str, ...], ...] = ()


_SHARED_EVENTS = Events(
    {"SessionStart": _AT_THE_START, "UserPromptSubmit": _ON_PROMPTS},
    (("PreToolUse", "InstructionsLoaded"), ("PreCompact",), ("SubagentStart",)),
)
# A host that is not listed runs Engram's hooks only because it reads another's files.
EVENTS_BY_HOST = {
    "codex": _SHARED_EVENTS,
    "claude": _SHARED_EVENTS,
    "gemini": Events({"SessionStart": _AT_THE_START, "BeforeAgent": _ON_PROMPTS}),
    "cursor": Events({"sessionStart": _AT_THE_START}),
}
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
