"""Says in our own words why a piece of YAML does not parse, and how to fix it."""

import re
from typing import NamedTuple

from engram_lint.repository import Span
from engram_lint.syntax import causes
from engram_lint.syntax.document import Edit, Fix, Obstacle, Problem
from engram_lint.syntax.swallowed_keys import indented_key_in
from engram_lint.syntax.yaml_events import Failure
from engram_lint.text import lazy

# Keys whose value can only be meant as text, so that quoting it has a single meaning.
TEXT_KEYS = ("name", "description", "when_to_use", "argument-hint", "short-description", "short_description")

_ENTRY = lazy.pattern(r"(?P<indent> *)(?P<key>[\w-]+):[ \t]+(?=\S)")
# As in JSON, where a comma stands between the keys.
_CLOSED_BEFORE_A_COMMA = r"""(?:\[[^\[\]]*\]|\{[^{}]*\}|"[^"]*"|'[^']*') *,"""
_CAUSES = {
    "control character": ("the text holds a control character", "Remove it"),
    "escape": ("a backslash inside double quotes starts no YAML escape", "Use single quotes, or write \\\\"),
    "second document": ("a second YAML document starts here", "Remove the separator"),
    "simple key": ("this line is neither `key: value` nor indented under one", "Indent it, or move it out"),
    "quoted scalar": ("this quote is not closed", "Close it, and indent the lines that continue the value"),
    "flow ": ("this bracket does not hold a YAML list or mapping", "Close it, or put the value in quotes"),
}


class _Entry(NamedTuple):
    key: str
    # With the lines that continue it.
    value: Span


class _Flaw(NamedTuple):
    # In the value.
    offset: int
    fault: str


def explain(text: str, start: int, end: int, failure: Failure) -> Problem:
    """`text[start:end]` is the YAML, and the failure's offset counts from the start of `text`."""
    offset = max(start, min(failure.offset, start + len(text[start:end].rstrip()) - 1))
    here = Span(offset, min(offset + 1, len(text)))
    if failure.limit:
        return failure.limit._replace(span=here)
    block = Span(start, end)
    return causes.in_yaml(text, block, _problem_at(text, block, here, failure.reason))


def _problem_at(text: str, block: Span, here: Span, reason: str) -> Problem:
    line_start = max(text.rfind("\n", 0, here.start) + 1, block.start)
    if "\t" in text[line_start : here.end] and not text[line_start : here.start].strip():
        return Problem(Obstacle.SYNTAX, here, "this line is indented with a tab", "Use spaces")
    if not re.search("control|escape|second|simple key", reason):
        entry = _entry_around(text, block, line_start)
        if entry and (problem := _unquoted_value(text, entry)):
            return problem
    for words, (fault, advice) in _CAUSES.items():
        if words in reason:
            return Problem(Obstacle.SYNTAX, here, fault, advice)
    if text.startswith("\t", here.start):
        return Problem(Obstacle.SYNTAX, here, "a tab stands where a space must", "Use a space")
    return Problem(Obstacle.SYNTAX, here, "this is not valid YAML", "Check the indentation and the quotes")


def _unquoted_value(text: str, entry: _Entry) -> Problem | None:
    value = text[entry.value.start : entry.value.end]
    if re.fullmatch(_CLOSED_BEFORE_A_COMMA, value):
        comma = Span(entry.value.end - 1, entry.value.end)
        fix = Fix("Remove the comma", (Edit(comma, ""),), safe=False)
        return Problem(Obstacle.SYNTAX, comma, f"a comma follows the value of {entry.key}", "Remove it", fix)
    flaw = _flaw_in(entry.key, value)
    if flaw is None:
        return None
    offset = entry.value.start + flaw.offset
    if (line := indented_key_in(text, entry.value)) and line.end(2) == offset:
        fault = f"{line[2]} is indented, which makes it part of {entry.key}"
        fix = Fix(f"Remove the indent of {line[2]}", (Edit(Span(*line.span(1)), ""),), safe=False)
        return Problem(Obstacle.SYNTAX, Span(offset, offset + 1), fault, "Remove the indent", fix)
    advice = f"Put the whole value {how_to_quote(value)}"
    if value.startswith(('"', "'")):
        advice = "Escape the inner quotes, or use the other kind"
    return Problem(
        Obstacle.SYNTAX, Span(offset, offset + 1), flaw.fault, advice, _quoting(entry.key, entry.value, value)
    )


def _entry_around(text: str, block: Span, line_start: int) -> _Entry | None:
    """The outermost `key: value` entry that the line belongs to. A key with no value on its line is none."""
    found = None
    least_indent = len(text)
    line = Span(line_start, line_start + len(text[line_start : block.end].partition("\n")[0]))
    while least_indent > 0:
        written = text[line.start : line.end]
        indent = len(written) - len(written.lstrip())
        if written.strip() and indent < least_indent:
            match = _ENTRY.match(text, *line)
            if found and not match:
                break
            found, least_indent = match, indent
        if line.start == block.start:
            break
        line = Span(max(text.rfind("\n", 0, line.start - 1) + 1, block.start), line.start - 1)
    if not found:
        return None
    deeper_line = rf"\n\s*?(?<=\n) {{{len(found['indent']) + 1},}}\S[^\n]*"
    value = re.compile(rf"[^\n]*(?:{deeper_line})*").match(text, found.end(), block.end)
    assert value, "the pattern matches the empty text too"
    return _Entry(found["key"], Span(value.start(), value.start() + len(value[0].rstrip())))


def _flaw_in(key: str, value: str) -> _Flaw | None:
    first = value[0]
    if first in "\"'":
        closed = re.match(r"""(?s)"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'""", value)
        if closed and value[closed.end() :].strip():
            return _Flaw(closed.end() - 1, f"the quotes of {key} close here, before its value ends")
        return None
    if first in "*`@%,!&" or (first in "[{" and key in TEXT_KEYS) or re.match(r"[|>].*[A-Za-z]|[-?] ", value):
        return _Flaw(0, f"{key} starts with an unquoted {first}, which is YAML syntax")
    if first not in "[{|>" and (colon := re.search(r":(?=\s|$)", value)):
        wraps = " and runs over several lines" if "\n" in value else ""
        return _Flaw(colon.start(), f"{key} holds an unquoted colon{wraps}, which is not valid YAML")
    return None


def _quoting(key: str, span: Span, value: str) -> Fix:
    # A leading quote, a comment or a line that looks like a key each leave two readings.
    one_meaning = key in TEXT_KEYS and not re.search(r"""\A["'“„‘|>]|\s#|\n\s*[a-z_-]+:\s""", value)
    return Fix(f"Quote {key}", (Edit(span, double_quoted(value)),), one_meaning)


def how_to_quote(text: str) -> str:
    """Completes the advice "Put it ...". The wrong kind of quotes would break the YAML anew."""
    needs_escapes = '"' in text or "\\" in text
    if "'" not in text:
        return "in single quotes" if needs_escapes else "in quotes"
    return "in single quotes, and write each ' in it twice" if needs_escapes else "in double quotes"


def double_quoted(text: str) -> str:
    """The text as a YAML string. Line breaks stay, and fold as they do in a plain value."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
