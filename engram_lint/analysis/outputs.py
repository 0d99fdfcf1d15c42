"""Works out what a hook prints, where its command only prints files and literals."""

import json
import re
from typing import NamedTuple

from engram_lint.analysis.scripts import Target, line_of, located_commands, resolve_path
from engram_lint.model import Hook, Setup
from engram_lint.model.facts import MatchedOn
from engram_lint.repository import Source
from engram_lint.syntax.command_lines import Feature, Word

_MOST_FILES = 8


class Output(NamedTuple):
    size: int
    # In bytes; None where there is no limit.
    limit: int | None
    text: str
    files: tuple[Source, ...]


def output_of(setup: Setup, hook: Hook) -> Output | None:
    """What the hook prints, if its command only prints files and literals."""
    line = line_of(hook)
    if line.features & {Feature.CONTROL, Feature.FOR_LOOP, Feature.GROUP}:
        return None
    if any(each.descriptor + each.operator != "2>" for each in line.redirections):
        return None
    printed = b""
    files: list[Source] = []
    for command, words, folder in located_commands(setup, hook):
        sources = _files_printed(setup, hook, words, folder)
        piece = b"".join(source.data for source in sources) if sources else _literal_printed(words)
        files += sources
        if piece is None or command.operator not in ("", "&&", ";") or len(files) > _MOST_FILES:
            return None
        printed += piece
    text = printed.decode("utf-8", "replace").strip()
    # Before and after a tool call, only JSON reaches the model.
    event = setup.host.hooks.events[hook.event]
    reaches_model = event.adds_context and (event.subject is not MatchedOn.TOOL or text.startswith("{"))
    size = len(_context_in(text).encode("utf-8", "replace")) if reaches_model else 0
    return Output(size, hook.output_limit, text, tuple(files)) if text else None


def _files_printed(setup: Setup, hook: Hook, words: list[Word], folder: Target | None) -> list[Source]:
    if words[0].value != "cat" or len(words) > _MOST_FILES:
        return []
    targets = [resolve_path(setup, hook, word, folder) for word in words[1:]]
    sources = [
        setup.repository.read(target.path) for target in targets if target and setup.repository.is_file(target.path)
    ]
    return sources if len(sources) == len(targets) and not any(source.withheld for source in sources) else []


def _literal_printed(words: list[Word]) -> bytes | None:
    program, literals = words[0].value, [word.value for word in words[1:]]
    texts = [text for text in literals if text is not None]
    if not texts or len(texts) < len(literals) or texts[0].startswith("-"):
        return None
    if program == "echo":
        return (" ".join(texts) + "\n").encode("utf-8", "replace")
    if program == "printf" and texts[0] in ("%s", "%s\\n"):
        return "".join(text + "\n" * texts[0].endswith("n") for text in texts[1:]).encode("utf-8", "replace")
    if program == "printf" and len(texts) == 1 and not re.search(r"%|\\[^n]", texts[0]):
        return texts[0].replace("\\n", "\n").encode("utf-8", "replace")
    return None


def json_in(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _context_in(text: str) -> str:
    """The part of an output that counts against the limit."""
    match json_in(text):
        case {"hookSpecificOutput": {"additionalContext": str(context)}}:
            return context
        case dict():
            return ""
    return text
