"""Causes of a syntax error that the parser's words would hide: what a merge, a chat window or a word processor left.

A problem stays on the line where the parser stopped, since baselines know it by that line.
"""

import re
import unicodedata
from collections.abc import Mapping

from engram_lint.repository import Span
from engram_lint.syntax.document import Edit, Fix, Obstacle, Problem
from engram_lint.text import lazy

# They look like a space or like nothing, and no format takes them for white space.
ODD_SPACE = "[\u00a0\u1680\u2000-\u200d\u202f\u205f\u2060\u3000\ufeff]"

_CURLY_QUOTE = lazy.pattern("[“”„‘’]")
_CONFLICT_START = lazy.pattern(r"(?m)^\ufeff?<{7} ")
_CONFLICT_END = lazy.pattern(r"(?m)^>{7} ")
_FENCE = lazy.pattern(r"[ \t\ufeff]*(?:```|~~~)")
# In indentation, or after the colon or dash that needs a space.
_ODD_SPACE_IN_YAML = lazy.pattern(rf"(?m)^[ ]*+(?:-|(?:-[ ]+)?[\w-]+:)?({ODD_SPACE})")
_CURLY_QUOTED_YAML = lazy.pattern(r"[ ]*+[\w-]+:[ ]+([“„‘])")


def from_parser(words: str, offset: int, known: Mapping[str, tuple[str, str]], format_name: str) -> Problem:
    """`known` has a fault and its advice for the first words of each of the parser's messages."""
    span = Span(offset, offset + 1)
    for start, (fault, advice) in known.items():
        if words.startswith(start):
            return _problem(span, fault, advice)
    return _problem(span, f"this is not {format_name}", "Correct it")


def in_json_or_toml(text: str, problem: Problem) -> Problem:
    offset = problem.span.start
    line = _line_around(text, offset)
    if cause := _conflict_or_fence(text, Span(0, len(text)), line, problem):
        return cause
    if re.match(ODD_SPACE, text[offset : offset + 1]):
        return _odd_space(text, offset, problem.span)
    if re.match(r"\r(?!\n)", text[offset : offset + 2]):
        return _problem(problem.span, "this line ends in a carriage return (CR) alone", "Save it with LF line ends")
    # A string that a straight quote opens and a curly one closes fails only further on.
    straight_quotes = len(re.findall(r'(?<!\\)"', text[line.start : line.end]))
    is_unbalanced = straight_quotes % 2 == 1 and _CURLY_QUOTE.search(text, *line)
    if _CURLY_QUOTE.match(text, offset) or is_unbalanced:
        return _problem(problem.span, "a curly quote stands where a straight one must", "Write a straight double quote")
    return problem


def in_yaml(text: str, block: Span, problem: Problem) -> Problem:
    line = _line_around(text, problem.span.start)
    if cause := _conflict_or_fence(text, block, line, problem):
        return cause
    if cause := too_many_dashes(text, line):
        return cause
    # A line without a proper colon may be noticed only on the next one.
    line_before = _line_around(text, len(text[: line.start].rstrip()) - 1)
    if odd := _ODD_SPACE_IN_YAML.search(text, max(line_before.start, block.start), line.end):
        return _odd_space(text, odd.start(1), problem.span)
    if _CURLY_QUOTED_YAML.match(text, *line) and problem.fix:
        return problem._replace(
            fault=f"{problem.fault} (curly quotes do not count as quotes)", advice="Put the value in straight quotes"
        )
    return problem


def too_many_dashes(text: str, part: Span) -> Problem | None:
    """A Markdown formatter takes the closing line of frontmatter for a heading's underline, and lengthens it."""
    found = re.compile(r"(?m)^-{4,}(?=[ \t]*\r?$)").search(text, *part)
    if found is None:
        return None
    span = Span(*found.span())
    fault = f"line {_line_number(text, span.start)} has {len(found[0])} dashes, so it does not close the frontmatter"
    fix = Fix("Close the frontmatter with ---", (Edit(span, "---"),))
    return _problem(span, fault, "Write exactly ---")._replace(fix=fix)


def conflict_in(text: str, part: Span, at: Span) -> Problem | None:
    """The other end of a conflict in frontmatter may well lie in the body."""
    start = _CONFLICT_START.search(text, *part)
    if start is None or not _CONFLICT_END.search(text, start.end()):
        return None
    fault = f"the file holds the conflict markers of a merge, from line {_line_number(text, start.start())}"
    return _problem(at, fault, "Resolve the conflict")


def _conflict_or_fence(text: str, part: Span, line: Span, problem: Problem) -> Problem | None:
    if conflict := conflict_in(text, part, problem.span):
        return conflict
    if _FENCE.match(text, *line):
        return _problem(problem.span, "this line is a Markdown code fence", "Remove the opening and the closing fence")
    return None


def _odd_space(text: str, offset: int, at: Span) -> Problem:
    character = text[offset]
    what = f"{unicodedata.name(character).lower()} (U+{ord(character):04X})"
    article = "an" if what[0] in "aeiou" else "a"
    advice = "Write a plain space in its place" if character.isspace() else "Remove it"
    number = _line_number(text, offset)
    if number != _line_number(text, at.start):
        return _problem(at, f"line {number} has {article} {what}, which does not count as a space", advice)
    return _problem(Span(offset, offset + 1), f"this is {article} {what}, which does not count as a space", advice)


def _problem(span: Span, fault: str, advice: str) -> Problem:
    return Problem(Obstacle.SYNTAX, span, fault, advice)


def _line_around(text: str, offset: int) -> Span:
    end = text.find("\n", max(offset, 0))
    return Span(text.rfind("\n", 0, max(offset, 0)) + 1, len(text) if end < 0 else end)


def _line_number(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1
