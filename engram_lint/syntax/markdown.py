"""What is prose, code, comment, heading or link in Markdown.

Parsing costs far more than scanning, so callers find suspects with a cheap scan and only then ask `is_prose`.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.text import lazy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Past any of these limits, text is not searched for links, imports, claims or comments.
MAX_LINES = 20_000
MAX_CHARACTERS = 1024 * 1024
MAX_SUSPECTS = 2_000
_PLAIN_REACH = 20_000

_INLINE = lazy.pattern(r"(?s)(?<![`\\])(`{1,9}+)(?!`).{1,2000}?(?<!`)\1(?!`)|<!--.{0,2000}?-->")
# The usual forms only: a fence at the margin, and single backticks within a line.
_CLOSED_FENCE = lazy.pattern(r"(?m)^```[^`\n]*+\n(?:(?![ ]*+```).*+\n)*+```[ \r]*+\n")
_FENCE_LINE = lazy.pattern(r"(?m)^[ \t]*+(`{3,}+|~{3,}+)[ \t]*+([^\s`]*+)[^`\n]*+$")
_CLOSED_CODE_SPAN = lazy.pattern(r"(?<![`\\])`[^`\n]++`(?!`)")
_LINK = lazy.pattern(
    r"""\]\(\s{0,9}(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,500}+))(?:\s+["'][^\n]{0,500}?)?\)"""
)


class Heading(NamedTuple):
    offset: int
    level: int
    title: str


class _Structure(NamedTuple):
    code_blocks: list[Span]
    # Code spans and comments.
    inline: list[Span]
    headings: list[Heading]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "reference"])


def _structure(source: Source, start: int) -> _Structure:
    return source.derive(("markdown", start), lambda: _parse(source.text, start))


def _parse(text: str, start: int) -> _Structure:
    lines = text[start : start + MAX_CHARACTERS].split("\n", MAX_LINES)[:MAX_LINES]
    offsets = [start]
    for line in lines:
        offsets.append(offsets[-1] + len(line) + 1)
    structure = _Structure([], [], [])
    tokens = _parser().parse("\n".join(lines).replace("\r", " ").lstrip("\ufeff"))
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        first_line, end_line = token.map
        span = Span(offsets[first_line], offsets[min(end_line, len(lines))])
        if token.type in ("fence", "code_block"):
            structure.code_blocks.append(span)
        elif token.type == "html_block" and token.content.lstrip().startswith("<!--"):
            close = text.find("-->", *span)
            structure.inline.append(Span(text.find("<!--", *span), close + 3 if close >= 0 else span.end))
        elif token.type in ("inline", "html_block"):
            structure.inline.extend(Span(*match.span()) for match in _INLINE.finditer(text, *span))
        elif token.type == "heading_open":
            structure.headings.append(Heading(span.start, int(token.tag[1]), tokens[index + 1].content))
    structure.code_blocks.append(Span(offsets[-1], len(text) + 1))
    return structure


def _around(spans: list[Span], offset: int) -> Span | None:
    index = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and offset < spans[index].end else None


def _plain_text_before(source: Source, offset: int, body_start: int) -> str | None:
    """The text up to the offset, if no code block or comment can be open there. That saves loading the parser."""
    if offset - body_start > _PLAIN_REACH:
        return None
    before = _CLOSED_FENCE.sub("\n\n", source.text[body_start:offset])
    on_line = before.rpartition("\n")[2]
    if any(mark in before for mark in ("```", "~~~", "<!--")) or "    " in on_line or "\t" in on_line:
        return None
    return before


def code_block_at(source: Source, offset: int, body_start: int = 0) -> Span | None:
    """The code block that holds the offset, with its fences."""
    if _plain_text_before(source, offset, body_start) is not None:
        return None
    return _around(_structure(source, body_start).code_blocks, offset)


def in_code_block(source: Source, offset: int, body_start: int = 0) -> bool:
    return code_block_at(source, offset, body_start) is not None


def in_comment(source: Source, offset: int, body_start: int = 0) -> bool:
    if source.text.find("<!--", body_start, offset + len("<!--")) < 0:
        return False
    span = _around(_structure(source, body_start).inline, offset)
    return span is not None and source.text.startswith("<!--", span.start)


def is_prose(source: Source, offset: int, body_start: int = 0) -> bool:
    """Whether the offset is outside code and comments."""
    before = _plain_text_before(source, offset, body_start)
    if before is not None and "`" not in _CLOSED_CODE_SPAN.sub("", before.rpartition("\n\n")[2]):
        return True
    structure = _structure(source, body_start)
    return not _around(structure.code_blocks, offset) and not _around(structure.inline, offset)


def headings(source: Source, body_start: int = 0) -> list[Heading]:
    return _structure(source, body_start).headings


def suspects(pattern: re.Pattern[str], source: Source, body_start: int = 0) -> Iterator[re.Match[str]]:
    """A pattern's matches in the body, in code or not, as far as the limits go."""
    return islice(pattern.finditer(source.text, body_start, body_start + MAX_CHARACTERS), MAX_SUSPECTS)


def link_suspects(source: Source, body_start: int = 0) -> list[tuple[Span, str]]:
    """The destinations of what look like inline links."""

    def scan() -> list[tuple[Span, str]]:
        if b"](" not in source.data:
            return []
        found = []
        for match in suspects(_LINK, source, body_start):
            # The destination is in angle brackets, or bare.
            group = 1 if match[1] else 2
            found.append((Span(*match.span(group)), match[group]))
        return found

    return source.derive(("links", body_start), scan)


def in_template(source: Source, offset: int, body_start: int = 0) -> bool:
    """Whether the offset is in a block of Markdown with blocks inside it, which for a parser end it early."""
    return _around(source.derive(("templates", body_start), lambda: _templates(source, body_start)), offset) is not None


def _templates(source: Source, body_start: int) -> list[Span]:
    templates = []
    depth, start, outer, holds_markdown = 0, 0, "", False
    for fence in suspects(_FENCE_LINE, source, body_start):
        marks, language = fence[1], fence[2].lower()
        if depth == 0:
            depth, start, outer, holds_markdown = 1, fence.start(), marks, language in ("", "md", "mdx", "markdown")
        elif marks.startswith(outer) and not language:
            depth -= 1
            if depth == 0:
                templates.append(Span(start, fence.end()))
        elif marks.startswith(outer) and holds_markdown:
            depth += 1
    return templates
