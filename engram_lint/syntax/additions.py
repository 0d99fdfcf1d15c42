"""Writes an Addition into a file's text, and puts it into words. Both come from the same data, so they agree."""

import json
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from engram_lint.repository import Source, Span
from engram_lint.repository.source import BOM, encode
from engram_lint.syntax.document import Addition, Edit, Node
from engram_lint.syntax.edits import apply_edits, extend_list, indent_of, set_field
from engram_lint.syntax.frontmatter import TOLERANT, read_frontmatter
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.toml_file import read_toml
from engram_lint.text import secrets
from engram_lint.text.wording import listed

_ANY_JSON = JsonDialect(comments=True, trailing_commas=True, empty=True)
_BARE_KEY = r"[A-Za-z0-9_-]+"


def in_words(additions: Iterable[Addition], root: str) -> str:
    """Such as `add "Bash(ls)" to permissions.allow in .claude/settings.json`."""
    clauses = []
    for path, group in groupby(_merged(additions), key=lambda addition: addition.path):
        steps = [_step(addition) for addition in group]
        where = "to" if path.endswith(".rules") else "in"
        clauses.append(f"{listed(steps, limit=len(steps))} {where} {path.removeprefix(root + '/')}")
    return secrets.mask(", and ".join(clauses))


def _step(addition: Addition) -> str:
    spelled = _toml if addition.path.endswith(".toml") else _json
    if not addition.items:
        return f"set {_dotted(addition.keys)} to {spelled(addition.value)}"
    if not addition.keys:
        return f"add {listed(addition.items, limit=len(addition.items))}"
    if _holds_tables(addition):
        return "add " + " and ".join(f"a [[{_dotted(addition.keys)}]] {_toml(item)}" for item in addition.items)
    return f"add {listed(map(spelled, addition.items), limit=len(addition.items))} to {_dotted(addition.keys)}"


def _holds_tables(addition: Addition) -> bool:
    return addition.path.endswith(".toml") and any(isinstance(item, dict) for item in addition.items)


def _merged(additions: Iterable[Addition]) -> list[Addition]:
    """One for each list or value, so that hundreds of rules cost one parse."""
    merged: dict[tuple[str, tuple[str, ...]], Addition] = {}
    items: dict[tuple[str, tuple[str, ...]], dict[str, Any]] = {}
    for addition in additions:
        merged[addition.path, addition.keys] = addition
        items.setdefault((addition.path, addition.keys), {}).update((_json(item), item) for item in addition.items)
    return [addition._replace(items=tuple(items[key].values())) for key, addition in merged.items()]


def added_to(source: Source, additions: Iterable[Addition]) -> bytes:
    """The file's new content. What cannot be written, as into a file that does not parse, is left out."""
    for addition in _merged(additions):
        if source.path.endswith(".json"):
            edit = _in_json(source, addition)
        elif source.path.endswith(".toml"):
            edit = _in_toml(source, addition)
        elif addition.keys:
            edit = _in_frontmatter(source, addition)
        else:
            edit = _at_the_end(source, "\n".join(addition.items), gap="")
        if edit:
            data = encode(apply_edits(source.text, [edit._replace(text=edit.text.replace("\n", source.newline))]))
            source = Source(source.path, source.real, data, len(data))
    return source.data


def _at_the_end(source: Source, text: str, gap: str = "\n") -> Edit:
    written = source.text.removeprefix(BOM)
    before = "" if not written else gap if written.endswith("\n") else "\n" + gap
    return Edit(Span(len(source.text), len(source.text)), f"{before}{text}\n")


def _in_frontmatter(source: Source, addition: Addition) -> Edit | None:
    document = read_frontmatter(source, TOLERANT)
    if document.problem:
        return None
    if addition.items:
        fix = extend_list(document.root, addition.keys, list(addition.items))
    else:
        (key,) = addition.keys
        fix = set_field(document.root, key, addition.value)
    return fix.edits[0]._replace(text=fix.edits[0].text.replace(source.newline, "\n")) if fix else None


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _in_json(source: Source, addition: Addition) -> Edit | None:
    document = read_json(source, _ANY_JSON)
    node, missing = document.root, list(addition.keys)
    while missing and (child := node.get(missing[0])):
        node = child
        del missing[0]
    value = list(addition.items) or addition.value
    for key in reversed(missing):
        value = {key: value}
    if document.problem:
        return None
    if not source.text.removeprefix(BOM).strip():
        return _at_the_end(source, json.dumps(value, indent=2, ensure_ascii=False))
    if missing and isinstance(node.value, dict):
        return _extended(node, value)
    if not missing and addition.items and isinstance(node.value, list):
        new = [item for item in addition.items if item not in node.value]
        return _extended(node, new) if new else None
    # An empty list only makes sure that there is one.
    return None if missing or addition.items or value == [] else Edit(node.location.value, _json(value))


def _extended(container: Node, content: Any) -> Edit:
    """Adds the members or items of `content`, in the layout of those that are there."""
    siblings = container.members() or container.elements()
    top = container.document.root.members()
    step = indent_of(top[0]) if top else "  "
    if siblings and not indent_of(siblings[-1]):
        end = siblings[-1].location.value.end
        return Edit(Span(end, end), ", " + _json(content)[1:-1])
    lines = json.dumps(content, indent=step or None, ensure_ascii=False)[1:-1]
    if siblings:
        end = siblings[-1].location.value.end
        outer = indent_of(siblings[-1]).removesuffix(step)
        return Edit(Span(end, end), "," + lines.rstrip("\n").replace("\n", "\n" + outer))
    start = container.location.value.start + 1
    return Edit(Span(start, start), lines.replace("\n", "\n" + indent_of(container)))


def _dotted(keys: Iterable[str]) -> str:
    return ".".join(key if re.fullmatch(_BARE_KEY, key) else _json(key) for key in keys)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_pairs(value)) + "}"
    # A regular expression reads better without a second layer of backslashes.
    is_literal = isinstance(value, str) and re.search(r'["\\]', value) and "'" not in value and value.isprintable()
    return f"'{value}'" if is_literal else _json(value)


def _pairs(table: dict[str, Any]) -> list[str]:
    return [f"{_dotted([key])} = {_toml(value)}" for key, value in table.items()]


def _in_toml(source: Source, addition: Addition) -> Edit | None:
    document = read_toml(source)
    *table_keys, key = addition.keys
    if document.problem:
        return None
    if _holds_tables(addition):
        tables = ["\n".join([f"[[{_dotted(addition.keys)}]]", *_pairs(item)]) for item in addition.items]
        return _at_the_end(source, "\n\n".join(tables))
    value = list(addition.items) or addition.value
    if node := document.root.get(*addition.keys):
        if addition.items and (present := node.elements()):
            end = present[-1].location.value.end
            return Edit(Span(end, end), "".join(f", {_toml(item)}" for item in value if item not in node.value))
        return Edit(node.location.value, _toml(value))
    (pair,) = _pairs({key: value})
    table = document.root.get(*table_keys)
    # A header has no value of its own, so its place is that of its key.
    members = [each for each in table.members() if each.location.key != each.location.value] if table else []
    if table and table_keys and table.value_place.text.startswith("{"):
        start = table.location.value.start + 1
        return Edit(Span(start, start), pair + (", " if table.value else ""))
    if members:
        end = source.line_at(members[-1].location.value.end).end
        return Edit(Span(end, end), "\n" + pair)
    if not table_keys:
        start = source.line(1).start
        return Edit(Span(start, start), pair + "\n")
    header = re.search(rf"(?m)^\[{re.escape(_dotted(table_keys))}\][^\r\n]*", source.text)
    if header:
        return Edit(Span(header.end(), header.end()), "\n" + pair)
    return _at_the_end(source, f"[{_dotted(table_keys)}]\n{pair}")
