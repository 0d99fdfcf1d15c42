"""YAML documents: a whole file, or the block at the top of a Markdown file.

Each host has its own idea of where the block is and how to repair it, and supplies both.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.repository.source import BOM
from engram_lint.syntax import causes, yaml_errors
from engram_lint.syntax.document import (
    Document,
    Duplicate,
    Edit,
    Layout,
    Location,
    Obstacle,
    Problem,
    reading_problem,
    too_much,
)
from engram_lint.syntax.edits import apply_edits
from engram_lint.syntax.unseen_frontmatter import why_unseen
from engram_lint.syntax.yaml_events import Failure, Parsed, parse_like_libyaml, parse_yaml
from engram_lint.text import lazy

SIZE_LIMIT = 128 * 1024
_DASHES_ALONE = lazy.pattern(r"\n[- \t\r]*+(?:\n|\Z)")

_Parse = Callable[[str], Parsed | Failure]
_Repair = Callable[[str], Sequence[Edit]]


class FrontmatterDialect(NamedTuple):
    # Group 1 is the YAML; the body starts where the match ends.
    block: re.Pattern[str]
    # Rewrites YAML that did not parse, for a second attempt.
    repair: _Repair | None = None
    # Stands in for `parse_yaml` where the host's parser differs from it.
    parse: _Parse = parse_yaml
    strict_utf8: bool = False
    bom: bool = True


# Blank lines and indentation may come before the opening dashes, and a comment after them. Nothing is repaired.
TOLERANT = FrontmatterDialect(lazy.pattern(r"\s*+---[ \t]*+(?:#.*+)?\r?\n((?:.*+\n)*?)---[ \t]*+(?:#.*+)?\r?(?:\n|\Z)"))


@dataclass(eq=False, repr=False)
class Frontmatter(Document):
    # The YAML text; None if the host sees no block.
    block: Span | None = None
    body_start: int = 0

    @property
    def early_end(self) -> Span | None:
        """The dashes that end the block, if they are part of a value and the author's own closing line comes later."""
        if self.block is None:
            return None
        text = self.source.text
        dashes = text.find("---", self.block.end)
        if dashes < 0 or _DASHES_ALONE.match(text, dashes - 1):
            return None
        rest = re.match(r"(?s)(.*?)\n---[ \t\r]*(?:\n|\Z)", text[dashes + 3 : dashes + SIZE_LIMIT])
        if rest is None:
            return None
        still_yaml = all(re.match(r"\s|$|#|- |[\w-]+:", line) for line in rest[1].split("\n")[1:])
        return Span(dashes, dashes + 3) if still_yaml else None


def read_frontmatter(source: Source, dialect: FrontmatterDialect) -> Frontmatter:
    return source.derive(dialect, lambda: _read_frontmatter(source, dialect))


def _read_frontmatter(source: Source, dialect: FrontmatterDialect) -> Frontmatter:
    if problem := reading_problem(source, strict_utf8=dialect.strict_utf8, bom_allowed=dialect.bom):
        return Frontmatter(source, "yaml", problem=problem)
    match = dialect.block.match(source.text, int(source.text.startswith(BOM)))
    if match is None:
        return Frontmatter(source, "yaml", problem=why_unseen(source))
    document = Frontmatter(source, "yaml", block=Span(*match.span(1)), body_start=match.end())
    _fill(document, Span(*match.span(1)), dialect.parse, dialect.repair)
    if document.problem and (dashes := document.early_end):
        fault = '"---" inside a value ends the frontmatter, and what comes before it is not valid YAML'
        document.problem = Problem(Obstacle.SYNTAX, dashes, fault, "Write the text without three dashes in a row")
    return document


def read_yaml(source: Source) -> Document:
    """A whole file, as libyaml reads it."""

    def read() -> Document:
        document = Document(source, "yaml", problem=reading_problem(source, strict_utf8=True))
        if not document.problem:
            _fill(document, Span(int(source.text.startswith(BOM)), len(source.text)), parse_like_libyaml, None)
        return document

    return source.derive("yaml", read)


def _fill(document: Document, block: Span, parse: _Parse, repair: _Repair | None) -> None:
    source = document.source
    text = source.text[block.start : block.end]
    if len(text) > SIZE_LIMIT:
        document.problem = too_much(f"the YAML has {len(text):,} characters, more than {SIZE_LIMIT:,}")
        return
    edits: Sequence[Edit] = ()
    result = parse(text)
    if isinstance(result, Failure) and not result.limit and repair and (edits := repair(text)):
        result = parse(apply_edits(text, edits))
    if isinstance(result, Failure):
        document.problem = _why_it_fails(source, block, result, edits, parse, repair)
    elif result.data is not None and not isinstance(result.data, dict):
        fault = "the YAML is not a mapping of keys to values"
        advice = "Write each field as `key: value`, with a space after the colon"
        start = block.end - len(text.lstrip())
        problem = Problem(Obstacle.SYNTAX, Span(start, source.line_at(start).end), fault, advice)
        document.problem = causes.in_yaml(source.text, block, problem)
    else:
        document.data = result.data or {}
        document.repaired = bool(edits)
        document.has_duplicates = bool(result.layout.duplicates)
        document.locate = lambda: _layout(source, block, parse, edits)


def _why_it_fails(
    source: Source, block: Span, failure: Failure, edits: Sequence[Edit], parse: _Parse, repair: _Repair | None
) -> Problem:
    """`failure` is that of the text with the host's `edits` made."""
    text = source.text[block.start : block.end]
    failure = failure._replace(offset=_restore(failure.offset, edits))
    remark = ""
    breaks_a_block = any(re.fullmatch(r"[|>][-+\d]*\s*", text[start:end]) for (start, end), _ in edits)
    if breaks_a_block and isinstance(unrepaired := parse(text), Failure):
        # The block scalar was valid, so the line to fix is the one that needed the repair.
        failure = unrepaired
        remark = ", and a | or > value keeps the host from repairing that"
    elif repair and "\r\n" in text and not failure.limit:
        with_lf = text.replace("\r\n", "\n")
        if isinstance(parse(apply_edits(with_lf, repair(with_lf))), Parsed):
            remark = ", and CRLF line ends keep the host from repairing that"
    problem = yaml_errors.explain(source.text, *block, failure._replace(offset=block.start + failure.offset))
    return problem._replace(fault=problem.fault + remark)


def _layout(source: Source, block: Span, parse: _Parse, edits: Sequence[Edit]) -> Layout:
    """Parse again, which is cheaper than keeping the positions of thousands of sound files."""
    parsed = parse(apply_edits(source.text[block.start : block.end], edits))
    assert isinstance(parsed, Parsed), "this text has parsed before"

    def moved(span: Span) -> Span:
        return Span(block.start + _restore(span.start, edits), block.start + _restore(span.end, edits))

    layout = Layout({}, [])
    for path, (key, value) in parsed.layout.locations.items():
        if path:
            layout.locations[path] = Location(key and moved(key), moved(value))
    for path, first, again in parsed.layout.duplicates:
        layout.duplicates.append(Duplicate(path, moved(first), moved(again)))
    return layout


def _restore(offset: int, edits: Sequence[Edit]) -> int:
    """The offset in the author's text of an offset in the repaired text."""
    for (start, end), text in edits:
        if offset <= start:
            break
        if offset < start + len(text):
            return start
        offset -= len(text) - (end - start)
    return offset
