"""TOML 1.1: tomli parses, and a scan of the text that it accepted finds positions."""

import re
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax import causes
from engram_lint.syntax.document import (
    TOO_DEEP,
    TOO_LONG,
    Document,
    KeyPath,
    Layout,
    Location,
    excess_in,
    reading_problem,
    too_much,
)

# tomli is pure parsing work for each byte, and real configuration is a hundredth of this.
SIZE_LIMIT = 1024 * 1024

_ONE_LINE_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'"""
STRING = rf'''"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+"{{3,5}}|\'\'\'(?s:.*?)\'{{3,5}}|{_ONE_LINE_STRING}'''

_CAUSES = {
    "Cannot overwrite": ("this key is already set", "Keep one of the two"),
    "Cannot declare": ("this table is already declared", "Merge the two tables"),
    "Cannot mutate": ("this table was already written inline", "Write it in one place"),
    "Cannot redefine": ("this table is already defined", "Merge the two tables"),
    "Duplicate": ("this key is already set", "Keep one of the two"),
    "Invalid value": ("this is not a TOML value", "Put text in quotes, and write true and false in lower case"),
    "Unescaped": ("a backslash starts no TOML escape", "Use single quotes, or write a backslash as \\\\"),
    "Invalid hex": ("a backslash starts no TOML escape", "Use single quotes, or write a backslash as \\\\"),
    "Expected '='": ("a key must be followed by =", 'Write key = value, or move this text inside a """ string'),
    "Expected newline": ("text follows the value", "Put the whole value in quotes"),
    "Illegal character": ("a string is not closed on its line, or holds a control character", "Close the string"),
    "Unterminated": ("a string is never closed", "Add the closing quote"),
    "Unclosed": ("a comma or a closing bracket is missing", "Add it"),
}


def read_toml(source: Source) -> Document:
    return source.derive("toml", lambda: _read(source))


def _read(source: Source) -> Document:
    import tomli

    problem = reading_problem(source, strict_utf8=True)
    if not problem and len(source.data) > SIZE_LIMIT:
        problem = too_much(f"the file has {source.size:,} bytes, more than {SIZE_LIMIT:,}")
    if problem:
        return Document(source, "toml", problem=problem)
    text = source.text_with_bom_as_space
    try:
        data = tomli.loads(text)
        problem = excess_in(data)
    except tomli.TOMLDecodeError as error:
        # tomli counts offsets after turning CRLF into LF, so only its line and column hold.
        line = source.line(error.lineno)
        offset = min(line.start + error.colno - 1, max(len(text.rstrip(" \t\r\n")) - 1, 0))
        problem = causes.in_json_or_toml(text, causes.from_parser(error.msg, offset, _CAUSES, "TOML"))
        if error.msg.startswith(("Unescaped", "Invalid hex")) and text.count('"""') % 2:
            problem = problem._replace(advice=f"{problem.advice}. Close the string too, with three quotes")
    except RecursionError:
        problem = TOO_DEEP
    except ValueError:
        problem = TOO_LONG
    if problem:
        return Document(source, "toml", problem=problem)
    return Document(source, "toml", data, locate=lambda: _Scanner(text).scan())


class _KeyPart(NamedTuple):
    name: str
    span: Span


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.offset = text, 0
        self.locations: dict[KeyPath, Location] = {}
        self.lengths: dict[KeyPath, int] = {}

    def take(self, pattern: str) -> Span | None:
        """Pass white space and comments, then consume `pattern` if it comes next."""
        match = re.compile(rf"(?:\s++|#[^\n]*+)*+({pattern})").match(self.text, self.offset)
        if match is None:
            return None
        self.offset = match.end()
        return Span(*match.span(1))

    def scan(self) -> Layout:
        table: KeyPath = ()
        while not self.take(r"\Z"):
            if opener := self.take(r"\[\[?"):
                table = self.header(is_array=opener.end - opener.start == 2)
            else:
                self.pair(table)
        return Layout(self.locations, [])

    def dotted_key(self) -> list[_KeyPart]:
        import tomli

        parts = []
        while span := self.take(rf"[A-Za-z0-9_-]+|{_ONE_LINE_STRING}"):
            written = self.text[span.start : span.end]
            is_quoted = written.startswith(('"', "'"))
            parts.append(_KeyPart(tomli.loads(f"k={written}")["k"] if is_quoted else written, span))
            if not self.take(r"\."):
                break
        return parts

    def header(self, *, is_array: bool) -> KeyPath:
        parts = self.dotted_key()
        self.take(r"\]\]" if is_array else r"\]")
        path: KeyPath = ()
        for number, (name, span) in enumerate(parts, 1):
            path += (name,)
            self.locations.setdefault(path, Location(span, span))
            if is_array and number == len(parts):
                self.lengths[path] = self.lengths.get(path, 0) + 1
            if path in self.lengths:
                path += (self.lengths[path] - 1,)
        self.locations[path] = Location(parts[-1].span, parts[-1].span)
        return path

    def pair(self, path: KeyPath) -> None:
        parts = self.dotted_key()
        for name, span in parts:
            path += (name,)
            self.locations.setdefault(path, Location(span, span))
        self.take("=")
        self.value(path, parts[-1].span)

    def value(self, path: KeyPath, key: Span | None) -> None:
        if span := self.take(r"\["):
            index = 0
            while not self.take(r"\]"):
                self.value((*path, index), None)
                self.take(",")
                index += 1
        elif span := self.take(r"\{"):
            while not self.take(r"\}"):
                self.pair(path)
                self.take(",")
        else:
            span = self.take(rf"{STRING}|[^\s,\]}}#]+(?: \d\d:[^\s,\]}}#]+)?")
        assert span is not None, "tomli has accepted this text"
        self.locations[path] = Location(key, Span(span.start, self.offset))
