"""Where Starlark's characters, strings and numbers differ from Python's."""

import ast
import re
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Edit, Fix, Obstacle, Problem

# A string that is never closed runs to the end of its line or of the file, so that no scan starts over inside it.
STRING = (
    r'''"""(?:\\.|.)*?(?:"""|\Z)|'''
    r"""'''(?:\\.|.)*?(?:'''|\Z)|"""
    r""""(?:\\.|[^"\\\n])*+"?|"""
    r"""'(?:\\.|[^'\\\n])*+'?"""
)

_TOKEN = (
    rf"(?s)(?P<prefix>[rRbBfFuU]{{0,2}})(?P<string>{STRING})|(?P<comment>#(?:[^\r\n]|\r(?!\n))*+)"
    r"|(?P<number>[0-9][0-9A-Za-z_]*+)|[A-Za-z_][0-9A-Za-z_]*+|(?P<tab>\t[ \t]*+)|(?P<cr>\r(?!\n))"
    r"|(?P<odd>[^ -~\r\n])|(?P<opens>[(\[{])|(?P<closes>[)\]}])"
)
_PREFIXES = ("", "r", "b", "f", "rb", "br", "fr")
_ESCAPE = r"""\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|[0-7]{1,2}|[abfnrtv\\'"\n])"""
_SAVE_AS_TEXT = "Save it as text, with LF or CRLF line ends"


class Scan(NamedTuple):
    # What Python's parser can take: ASCII, with every character at its place, and LF or CRLF line ends.
    for_python: str
    # Text after a lone carriage return, which does not end a comment that has its line to itself.
    swallowed: list[Span]


class RefusedError(Exception):
    def __init__(self, span: Span, fault: str, advice: str, fix: Fix | None = None) -> None:
        self.problem = Problem(Obstacle.SYNTAX, span, fault, advice, fix)


def scan(source: Source) -> Scan:
    """Raises RefusedError for a token that only Python takes."""
    tabs: list[Edit] = []
    swallowed: list[Span] = []
    depth = 0
    # Where the white space at the start of the line ends.
    indents = [match.span() for match in re.finditer(r"(?m)^[ \t\r]*+", source.text)]

    def for_python(match: re.Match[str]) -> str:
        nonlocal depth
        depth += bool(match["opens"]) - bool(match["closes"])
        if not (match["tab"] or match["cr"] or match["comment"]):
            _check(match)
            return re.sub(r"[^ -~\r\n]|\r(?!\n)|(?<=\\)N", "_", match[0])
        span = Span(*match.span())
        indent_end = indents[source.position(span.start)[0] - 1][1]
        leads_line = depth == 0 and span.start <= indent_end
        if match["tab"]:
            if not (leads_line and source.text[indent_end : indent_end + 1] in ("", "\n", "#")):
                tabs.append(Edit(span, match[0].replace("\t", "    ")))
            return match[0]
        if (offset := match[0].find("\r")) >= 0:
            if not leads_line:
                place = Span(span.start + offset, span.start + offset + 1)
                raise RefusedError(place, "a line ends in a lone carriage return", _SAVE_AS_TEXT)
            if match["comment"]:
                swallowed.append(Span(span.start + offset, span.end))
        # To Python, a form feed in an indentation has no width.
        return "#" * len(match[0]) if match["comment"] else "\f"

    text = re.sub(_TOKEN, for_python, source.text)
    if tabs:
        fix = Fix("Replace the tabs with spaces", tuple(tabs), safe=False)
        raise RefusedError(tabs[0].span, "Starlark does not allow tabs", "Use spaces", fix)
    return Scan(text, swallowed)


def _check(token: re.Match[str]) -> None:
    span = Span(*token.span())
    if token["odd"]:
        fault = f"the character U+{ord(token[0]):04X} stands outside a string or a comment"
        raise RefusedError(span, fault, "Write names, quotes and spaces in plain ASCII")
    if token["number"] and re.search(r"_|[jJ]$|^00+$", token[0]) and token.string[span.start - 1 : span.start] != ".":
        raise RefusedError(span, "this is not a Starlark number", "Write plain digits")
    if not token["string"]:
        return
    if token["prefix"] not in _PREFIXES:
        raise RefusedError(span, f"a string cannot start with {token['prefix']}", "Start it with r, f or its quote")
    escapes = [] if "r" in token["prefix"] else re.findall(_ESCAPE, token[0])
    if any(re.match(r"\\(?:u|U0000)[dD][89a-fA-F]", escape) for escape in escapes):
        raise RefusedError(span, "a string holds half of a surrogate pair", "Write the character itself")


def value_of(literal: str) -> str:
    """Of one valid string. An escape that Starlark does not know, such as \\N, stays as it is."""
    body = literal.removeprefix("r").replace("\r", "")
    width = 3 if body.startswith(body[0] * 3) else 1
    body, mark = body[width:-width], body[0]
    if literal.startswith("r"):
        return re.sub(r"(?s)\\.", lambda pair: mark if pair[0][1] == mark else pair[0], body)
    return re.sub(_ESCAPE, lambda escape: ast.literal_eval(f"'{escape[0]}'"), body)
