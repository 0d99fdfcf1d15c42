"""Between our offsets and the protocol's positions, whose columns count code units of the negotiated encoding."""

import re
from bisect import bisect_right

from lsprotocol import types
from pygls import uris

from engram_lint.repository import Source, Span, absolute
from engram_lint.syntax.document import Place

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def path_of(uri: str) -> str | None:
    path = uris.to_fs_path(uri) if uri.startswith("file:") else None
    return absolute(path) if path else None


def range_of(source: Source, span: Span, encoding: str) -> types.Range:
    codec, unit = _CODECS[encoding]
    starts = source.derive("editor lines", lambda: _line_starts(source.text))

    def position(offset: int) -> types.Position:
        line = max(bisect_right(starts, offset) - 1, 0)
        return types.Position(line, len(source.text[starts[line] : offset].encode(codec, "replace")) // unit)

    return types.Range(position(span.start), position(max(span)))


def _line_starts(text: str) -> list[int]:
    """In the protocol a lone CR ends a line too, and a byte order mark is no part of the text."""
    return [int(text.startswith("\ufeff")), *(match.end() for match in re.finditer(r"\r\n?|\n", text))]


def touches(place: Place, selection: types.Range, encoding: str) -> bool:
    own = range_of(place.source, place.span, encoding)
    return own.start <= selection.end and selection.start <= own.end
