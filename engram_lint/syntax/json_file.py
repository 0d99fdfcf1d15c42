"""JSON: `json` parses, and a token scan finds positions."""

import json
import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax import causes
from engram_lint.syntax.document import (
    TOO_DEEP,
    TOO_LONG,
    Document,
    Duplicate,
    Edit,
    Fix,
    KeyPath,
    Layout,
    Location,
    Obstacle,
    Problem,
    excess_in,
    reading_problem,
)

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
_TOKEN = rf"{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]+"

_CAUSES = {
    "Expecting ',' delimiter": ("a comma or a closing bracket is missing before this", "Add it"),
    "Expecting ':' delimiter": ("a colon is missing before this", "Add it"),
    "Expecting property name": ("a key in double quotes must come here", "Put the key in double quotes"),
    "Expecting value": ("a JSON value must come here", "Put text in double quotes"),
    "Extra data": ("text follows the end of the JSON value", "Check the brackets above"),
    "Invalid control": ("a string holds a raw line break or tab", "Close the string, or write \\n or \\t"),
    "Invalid \\": ("a backslash starts no JSON escape", "Write a backslash as \\\\"),
    "Unterminated": ("this string is never closed", "Add the closing quote"),
}


class JsonDialect(NamedTuple):
    comments: bool = False
    trailing_commas: bool = False
    bom: bool = True
    empty: bool = False
    strict_utf8: bool = False


def read_json(source: Source, dialect: JsonDialect) -> Document:
    return source.derive(dialect, lambda: _read(source, dialect))


def _read(source: Source, dialect: JsonDialect) -> Document:
    if problem := reading_problem(source, strict_utf8=dialect.strict_utf8, bom_allowed=dialect.bom):
        return Document(source, "json", problem=problem)
    text = source.text_with_bom_as_space
    if source.withheld or (dialect.empty and not text.strip()):
        return Document(source, "json")
    if not text.strip():
        problem = Problem(Obstacle.SYNTAX, Span(0, 0), "the file is empty, which is not JSON", "Write {} or delete it")
        return Document(source, "json", problem=problem)
    document = _parse(source, text)
    if document.problem is None or document.problem.obstacle is Obstacle.LIMIT:
        return document
    text, comments = _blank(text, _COMMENT)
    text, commas = _blank(text, r",(?=\s*+[\]}])")
    if comments and not dialect.comments:
        problem = Problem(Obstacle.SYNTAX, comments[0], "JSON has no comments", "Remove the comment")
    elif commas and not dialect.trailing_commas:
        fix = Fix("Remove the trailing comma", tuple(Edit(comma, "") for comma in commas))
        problem = Problem(Obstacle.SYNTAX, commas[0], "JSON allows no comma before a closing bracket", "Remove it", fix)
    else:
        return _parse(source, text)
    conflict = causes.conflict_in(text, Span(0, len(text)), problem.span)
    return Document(source, "json", problem=conflict or problem)


def _blank(text: str, pattern: str) -> tuple[str, list[Span]]:
    """Replace each match outside strings with spaces, which keeps all offsets."""
    spans = []

    def replace(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        spans.append(Span(*match.span()))
        return " " * len(match[0])

    return re.sub(f"{_STRING}|({pattern})", replace, text), spans


def _parse(source: Source, text: str) -> Document:
    document = Document(source, "json", locate=lambda: _locate(text))

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        document.has_duplicates |= len(result) < len(pairs)
        return result

    def reject(word: str) -> None:
        offset = next(token.start() for token in re.finditer(_TOKEN, text) if token[0].startswith(word))
        raise json.JSONDecodeError("Expecting value", text, offset)

    problem: Problem | None
    try:
        document.data = json.loads(text, object_pairs_hook=mapping, parse_constant=reject)
        problem = excess_in(document.data)
    except json.JSONDecodeError as error:
        problem = _explain(error)
    except RecursionError:
        problem = TOO_DEEP
    except ValueError:
        problem = TOO_LONG
    return Document(source, "json", problem=problem) if problem else document


def _explain(error: json.JSONDecodeError) -> Problem:
    text = error.doc
    last = len(text.rstrip(" \t\r\n"))
    if error.pos >= last:
        problem = Problem(
            Obstacle.SYNTAX, Span(last - 1, last), "the JSON ends before its brackets close", "Close them"
        )
    elif error.msg.startswith(("Expecting value", "Expecting property name")) and text[error.pos] in ",]}":
        problem = _gap_before(text, error.pos)
    else:
        problem = causes.from_parser(error.msg, error.pos, _CAUSES, "JSON")
    problem = causes.in_json_or_toml(text, problem)
    if re.match(causes.ODD_SPACE, text[problem.span.start]):
        _, spaces = _blank(text, causes.ODD_SPACE)
        edits = tuple(Edit(span, " " if text[span.start].isspace() else "") for span in spaces)
        return problem._replace(fix=Fix("Write plain spaces", edits) if edits else None)
    return problem


def _gap_before(text: str, offset: int) -> Problem:
    """A comma or a closing bracket stands where a key or a value must, so there is nothing to put in quotes."""
    span = Span(offset, offset + 1)
    if text[:offset].rstrip().endswith(":"):
        return Problem(Obstacle.SYNTAX, span, "the key before this has no value", "Give it one, or remove the key")
    if text[offset] == ",":
        return Problem(Obstacle.SYNTAX, span, "this is one comma too many", "Remove it")
    return Problem(Obstacle.SYNTAX, span, "this bracket is out of place", "Check the brackets and commas before it")


@dataclass(eq=False, repr=False)
class _Container:
    """A list or an object whose end has not come yet."""

    path: KeyPath
    key: Span | None
    start: int
    is_list: bool
    length: int = 0
    keys: dict[str, Span] = field(default_factory=dict)


def _locate(text: str) -> Layout:
    layout = Layout({}, [])
    stack: list[_Container] = []
    name: str | None = None
    for token in re.finditer(_TOKEN, text):
        span = Span(*token.span())
        if token[0] in ("]", "}"):
            closed = stack.pop()
            layout.locations[closed.path] = Location(closed.key, Span(closed.start, span.end))
            continue
        path: KeyPath = ()
        key = None
        if stack:
            parent = stack[-1]
            if parent.is_list:
                path = (*parent.path, parent.length)
                parent.length += 1
            elif name is None:
                name = str(json.loads(token[0]))
                if name in parent.keys:
                    layout.duplicates.append(Duplicate((*parent.path, name), parent.keys[name], span))
                parent.keys[name] = span
                continue
            else:
                path, key = (*parent.path, name), parent.keys[name]
                name = None
        if token[0] in ("[", "{"):
            stack.append(_Container(path, key, span.start, token[0] == "["))
        else:
            layout.locations[path] = Location(key, span)
    return layout
