"""The code that a prompt gives to the agent: its code spans, and the commands in its code blocks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax import markdown
from engram_lint.text import lazy

_LONGEST_LINE = 2000
_WORD = lazy.pattern(r"[\w.-]+")
_CODE_SPAN = lazy.pattern(r"(?<!`)(`{1,2})([^`]+)\1(?!`)")
_FENCE = lazy.pattern(r"[\s>]*(?:`{3,}|~{3,}) *(\w*)")
_SHELLS = ("sh", "bash", "zsh", "fish", "shell", "console", "powershell", "pwsh", "ps1", "cmd", "bat")
# Up to a comment. A drawing of folders is no command.
_COMMAND = lazy.pattern(r"[\s>]*(?:\$ +)?((?:[\w$\"(]|\.\.?/|\.\w|\. )(?:(?!\s#)[^│├└`])*+)(?:\s#.*)?")
# In a block that names no language, only these show that a line is a command.
_PROGRAM = lazy.pattern(
    r"\./\S*[^/\s](?:\s|$)|(?:bash|sh|source|cd|cat|python3?|uv|pytest|node|npm|npx|pnpm|yarn|bun|deno|make"
    r"|go|cargo|docker) "
)


class Code(NamedTuple):
    source: Source
    span: Span
    line: Span
    is_span: bool

    @property
    def is_label_of_link(self) -> bool:
        return self.source.text.startswith("`](", self.span.end)

    def is_for_the_agent(self) -> bool:
        """This may parse the Markdown, so ask last."""
        source, offset = self.source, self.span.start
        block = markdown.code_block_at(source, offset)
        if self.is_span:
            leads_elsewhere = self.is_label_of_link and not self._link_ends_like_its_label()
            return block is None and not leads_elsewhere and not markdown.in_comment(source, offset)
        fence = block and _FENCE.match(source.text, block.start)
        if not fence:
            return False
        if fence[1].lower() in _SHELLS:
            # A name alone on its line is part of a listing.
            return " " in source.text[offset : self.span.end].strip() or bool(_PROGRAM.match(source.text, *self.span))
        return not fence[1] and bool(_PROGRAM.match(source.text, *self.span))

    def _link_ends_like_its_label(self) -> bool:
        text = self.source.text
        destination = re.split(r"[#)\s]", text[self.span.end + len("`](") : self.line.end])[0]
        return ":" not in destination and destination.endswith(text[self.span.start : self.span.end].lstrip("./"))


def code_with(source: Source, names: set[str]) -> Iterator[Code]:
    """What may be code, on the lines that may hold one of the names."""
    words = {word for name in names for word in _WORD.findall(name)}
    text, start = source.text[: markdown.MAX_CHARACTERS], 0
    for content in text.split("\n", markdown.MAX_LINES)[: markdown.MAX_LINES]:
        line = Span(start, start + len(content.rstrip("\r")))
        start += len(content) + 1
        if len(content) > _LONGEST_LINE or words.isdisjoint(_WORD.findall(content)):
            continue
        if "`" in content:
            yield from (Code(source, Span(*each.span(2)), line, True) for each in _CODE_SPAN.finditer(text, *line))
        elif command := _COMMAND.fullmatch(text, *line):
            yield Code(source, Span(*command.span(1)), line, False)
