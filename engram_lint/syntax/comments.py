"""Finds the real comments of YAML, TOML, Starlark and scripts: a # inside a string is none."""

import re
from bisect import bisect_right

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Document, Node, Place
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.syntax.toml_file import STRING


def yaml_comments(document: Document) -> list[Place]:
    source = document.source
    block = document.block if isinstance(document, Frontmatter) else Span(0, len(source.text))
    if block is None or source.text.find("#", *block) < 0:
        return []
    nodes = (document.root.get(*path) for path in document.layout.locations)
    scalars = sorted(node.location.value for node in nodes if node and isinstance(node.value, str))
    found, offset = [], block.start
    while match := re.compile(r"(?<![^\s\ufeff])#[^\r\n]*").search(source.text, offset, block.end):
        index = bisect_right(scalars, match.start(), key=lambda span: span.start) - 1
        # A block scalar's first line holds only its indicator, so a comment may follow there.
        on_header = index >= 0 and re.fullmatch(
            r"[|>][-+\d]*[ \t]+", source.text[scalars[index].start : match.start()][:20]
        )
        if index >= 0 and match.start() < scalars[index].end and not on_header:
            offset = scalars[index].end
        else:
            found.append(Place(source, Span(*match.span())))
            offset = match.end()
    return found


def toml_comments(source: Source) -> list[Place]:
    return _hash_comments(source, STRING)


def starlark_comments(source: Source) -> list[Place]:
    from engram_lint.syntax import starlark_tokens

    return _hash_comments(source, f"(?s:{starlark_tokens.STRING})")


def is_script(source: Source) -> bool:
    return source.data.startswith(b"#!") or re.search(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s)$", source.path) is not None


def script_comments(source: Source) -> list[Place]:
    """Comments after # or //, in any language. Only strings that end on their own line are seen as strings."""
    matches = re.finditer(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?<!\S)((?:#|//)[^\r\n]*)""", source.text)
    return [Place(source, Span(*match.span(1))) for match in matches if match[1]]


def _hash_comments(source: Source, string: str) -> list[Place]:
    matches = re.finditer(rf"{string}|(#[^\r\n]*)", source.text)
    return [Place(source, Span(*match.span(1))) for match in matches if match[1]]


def stands_alone(comment: Place) -> bool:
    return not comment.source.text[comment.source.line_at(comment.span.start).start : comment.span.start].strip()


def _by_line(document: Document) -> dict[int, Place]:
    found = toml_comments(document.source) if document.syntax == "toml" else yaml_comments(document)
    return {comment.line: comment for comment in found}


def attached_to(node: Node) -> list[Place]:
    """The comments on a value's lines, and the block of comments right above its key."""
    document, source = node.document, node.source
    by_line: dict[int, Place] = source.derive((document, "comments"), lambda: _by_line(document))
    first, last = node.key_place.line, source.position(node.location.value.end)[0]
    while first - 1 in by_line and stands_alone(by_line[first - 1]):
        first -= 1
    # An indented comment right below a list still belongs to it, as does one that nothing follows.
    while last + 1 in by_line and stands_alone(below := by_line[last + 1]):
        if source.position(below.span.start)[1] == 1 and not source.text[below.span.end :].lstrip().startswith("---"):
            break
        last += 1
    return [by_line[line] for line in range(first, last + 1) if line in by_line]
