"""Says why a host sees no frontmatter in a file whose author evidently wrote some."""

import re

from engram_lint.repository import Source, Span
from engram_lint.repository.source import BOM
from engram_lint.syntax import causes
from engram_lint.syntax.document import Edit, Fix, Obstacle, Problem
from engram_lint.text import lazy

_REACH = 2000
# A line that starts with dashes, above a line that starts with a key.
_OPENER = lazy.pattern(r"(?m)^[ \t]*(?P<dashes>-{3,}|[–—]-*)(?P<rest>[^\n]*?)\r?\n(?=(?:\s*#.*\n)*\s*(?P<key>[\w-]+):)")
# Fields from the first line on, without a gap, and then the closing line.
_WITHOUT_OPENER = lazy.pattern(r"(?:name|description|trigger):[ \t].*+\n(?:[ \t]*+\S.*+\n)*?(?:\r?\n)?---[ \t]*\r?\n")
_USUAL_FIRST_KEYS = ("name", "description", "trigger")


def why_unseen(source: Source) -> Problem | None:
    """None if the file simply has no frontmatter."""
    start = int(source.text.startswith(BOM))
    head = source.text[start : start + _REACH]
    if re.match(r"---[ \t]*\r(?!\n)", head):
        fault = "the lines end in a carriage return (CR) alone"
        return _problem(Span(start, start + 3), fault, "Save the file with LF line ends")
    if _WITHOUT_OPENER.match(head):
        line_end = "\r\n" if "\r\n" in head else "\n"
        fix = Fix("Open the frontmatter with ---", (Edit(Span(start, start), f"---{line_end}"),), safe=False)
        return _problem(source.line(1), "the opening --- is missing", "Add a line of --- above this one", fix)
    opener = _OPENER.search(head)
    if opener is None:
        return None
    dashes = Span(start + opener.start("dashes"), start + opener.end("rest"))
    before = head[: opener.start("dashes")]
    if before.strip():
        return _text_before(source, before, opener["key"])
    if before:
        what = "a blank line" if "\n" in before else "white space"
        fix = Fix("Remove what comes before the frontmatter", (Edit(Span(start, dashes.start), ""),))
        return _problem(Span(start, dashes.end), f"{what} comes before the opening ---", "Remove it", fix)
    if opener["dashes"] != "---" or opener["rest"].strip():
        problem = _problem(dashes, "the first line is not exactly ---", "Write three hyphens alone")
        if opener["rest"].strip():
            return problem
        return problem._replace(fix=Fix("Open the frontmatter with ---", (Edit(dashes, "---"),)))
    if dots := re.search(r"(?m)^\.\.\.(?=[ \t]*\r?$)", head):
        fix = Fix("Close the frontmatter with ---", (Edit(Span(start + dots.start(), start + dots.end()), "---"),))
        return _problem(dashes, "the frontmatter is closed by ... and not ---", "Close it with ---", fix)
    if long_line := causes.too_many_dashes(source.text, Span(dashes.end, start + len(head))):
        return long_line._replace(obstacle=Obstacle.FRONTMATTER, span=dashes)
    return _problem(dashes, "the frontmatter is never closed", "Add a line of --- after the last field")


def _text_before(source: Source, before: str, first_key: str) -> Problem | None:
    line = source.line(1)
    if not re.sub(r"(?s)<!--.*?-->", "", before).strip():
        return _problem(line, "a comment comes before the opening ---", "Move it below the frontmatter")
    if first_key not in _USUAL_FIRST_KEYS or before.count("\n") >= 6:
        return None
    if re.fullmatch(r"\s*`{3,}[\w-]*\s*", before) and source.text.rstrip().endswith("```"):
        return _problem(line, "the whole file is inside a code fence", "Remove the opening and the closing fence")
    if "```" in before:
        # An example of frontmatter.
        return None
    if conflict := causes.conflict_in(source.text, Span(0, len(before)), line):
        return conflict._replace(obstacle=Obstacle.FRONTMATTER)
    return _problem(line, "text comes before the opening ---", "Move it below the frontmatter")


def _problem(span: Span, fault: str, advice: str, fix: Fix | None = None) -> Problem:
    return Problem(Obstacle.FRONTMATTER, span, fault, advice, fix)
