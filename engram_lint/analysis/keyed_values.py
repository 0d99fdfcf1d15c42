"""Splits a file of settings into the values that each have one effect, as its schemas annotate them."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Document, KeyPath, Layout, Location, Node
from engram_lint.syntax.effects import Effect, KeyEffect, effect_at, effect_of_variable, read_effect
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.toml_file import read_toml

_LENIENT = JsonDialect(comments=True, trailing_commas=True, empty=True)
_MOST_LATER_LINES = 200
_NAMING_KEYS = ("name", "label", "id")
_ASSIGNMENT = (
    r"""(?m)^[\ufeff \t]*(?:export[ \t]+)?([\w.-]+)(?:[ \t]*=|:[ \t])[ \t]*("[^"]*"|'[^']*'|`[^`]*`|[^#\r\n]*)"""
)


class KeyedValue(NamedTuple):
    node: Node
    effect: Effect
    # The scalars and empty containers at or below the node that have this effect.
    leaves: list[Node]
    # For an exception in a list of patterns, the lines after it that may take it back.
    overruled_by: frozenset[str] | None = None

    @property
    def is_set(self) -> bool:
        return any(leaf.value or (leaf.value == 0 and leaf.value is not False) for leaf in self.leaves)

    @property
    def content(self) -> str:
        """The same for every spelling and order of keys. Only a command and a list of mappings have an order."""
        entries = []
        for leaf in self.leaves:
            below = leaf.path[len(self.node.path) :]
            if below and isinstance(below[-1], int) and not self.effect.runs:
                below = below[:-1]
            value = leaf.value
            if isinstance(value, str):
                value = " ".join(value.split()) if self.effect.kind == "changed" else value.replace("\r\n", "\n")
            entries.append(json.dumps([below, value], default=str))
        return "\n".join(sorted(entries))

    def name_from(self, depth: int) -> str:
        """Its dotted path, in which an item of a list goes by its own name. An item without one is left out."""
        name, root = "", self.node.document.root
        for index, step in enumerate(self.node.path[depth:], depth + 1):
            item = root.get(*self.node.path[:index]) if isinstance(step, int) else None
            if item is None:
                name += f".{step}"
            elif label := item.first_of(_NAMING_KEYS):
                name += f"[{label.text}]"
            elif index < len(self.node.path):
                name += f"[{step}]"
        return name.removeprefix(".")


def keyed_values(parts: Sequence[tuple[Node, str]], host: str) -> list[KeyedValue]:
    """`parts` are values of one document, each with a schema. What has no effect, or is modelled, is left out."""
    schemas: dict[KeyPath, list[str]] = {}
    for node, schema in parts:
        schemas.setdefault(node.path, []).append(schema)
    root = parts[0][0].document.root
    found: dict[tuple[KeyPath, str], KeyedValue] = {}
    for leaf in _leaves(root):
        effect, depth = _effect_of(leaf, schemas, host)
        if effect.kind in ("none", "modelled"):
            continue
        is_whole = effect.kind != "power" or effect.runs or effect.only_if or effect.wider not in ("set", "unset")
        path = leaf.path[: depth if is_whole else depth + 1]
        if (path, effect.kind) not in found:
            found[path, effect.kind] = KeyedValue(root.get(*path) or leaf, effect, [])
        found[path, effect.kind].leaves.append(leaf)
    return [value for value in found.values() if _applies(value)]


def _leaves(node: Node) -> Iterator[Node]:
    children = node.members() or node.elements()
    if not children:
        yield node
    for child in children:
        yield from _leaves(child)


def _effect_of(leaf: Node, schemas: Mapping[KeyPath, list[str]], host: str) -> KeyEffect:
    """The innermost schema that knows the key decides. The depth counts from the document's root."""
    is_empty = leaf.value in (None, [], {})
    # Every item of a list has the same effect.
    steps = tuple(0 if type(step) is int else str(step) for step in leaf.path)
    unknown_from = 1
    for start in reversed(range(len(steps) + 1)):
        for schema in schemas.get(leaf.path[:start], ()):
            effect, depth = effect_at(schema, steps[start:])
            depth += start
            if effect.kind == "variables" and depth < len(steps):
                return KeyEffect(effect_of_variable(str(steps[depth]), host), depth + 1)
            if effect.kind in ("section", "variables") and is_empty:
                return KeyEffect(Effect("none"), depth)
            if effect.kind not in ("unknown", "section", "variables"):
                return KeyEffect(effect, depth)
            unknown_from = max(unknown_from, depth)
    return KeyEffect(Effect("unknown" if leaf.path else "none"), unknown_from)


def _applies(value: KeyedValue) -> bool:
    conditions = value.effect.only_if or {}
    return all(value.node.value_at(*path.split(".")) == wanted for path, wanted in conditions.items())


def values_of_known_file(source: Source, entry: Mapping[str, Any], host: str) -> list[KeyedValue] | None:
    """`entry` is that of files.json. None if the file does not parse."""
    if "schema" in entry:
        is_toml = source.path.endswith(".toml")
        document = read_toml(source) if is_toml else read_json(source, _LENIENT)
        return None if document.problem else keyed_values([(document.root, entry["schema"])], host)
    if "lines" in entry:
        lines = re.finditer(r"(?m)^\ufeff?([^#\s\ufeff](?:[^\r\n]*\S)?)", source.text)
        nodes = _as_document(source, {(index,): (line[1], line.span(1)) for index, line in enumerate(lines)})
        effect = read_effect(entry["lines"])
        return [
            _exception(node, effect, nodes[after : after + _MOST_LATER_LINES])
            if node.text[0] == "!"
            else KeyedValue(node, effect, [node])
            for after, node in enumerate(nodes, 1)
        ]
    variables = re.finditer(_ASSIGNMENT, source.text)
    nodes = _as_document(source, {(each[1],): (each[2].strip().strip("\"'`"), each.span(1)) for each in variables})
    values = (
        KeyedValue(node, effect_of_variable(node.key, host, entry.get("others", "unknown")), [node]) for node in nodes
    )
    return [value for value in values if value.effect.kind != "none"]


def _exception(line: Node, effect: Effect, later: list[Node]) -> KeyedValue:
    def name_in(node: Node) -> str:
        return node.text.lstrip("!").rstrip("/").rpartition("/")[2]

    name = name_in(line)
    rules = {node.text: name_in(node) for node in later if node.text[0] != "!"}
    overlapping = (rule for rule, other in rules.items() if fnmatchcase(name, other) or fnmatchcase(other, name))
    effect = effect._replace(wider="set", does="makes an exception for the files that match")
    return KeyedValue(line, effect, [line], frozenset(overlapping))


def _as_document(source: Source, values: dict[KeyPath, tuple[str, tuple[int, int]]]) -> list[Node]:
    layout = Layout({path: Location(Span(*span), Span(*span)) for path, (_, span) in values.items()}, [])
    is_list = all(isinstance(path[0], int) for path in values)
    data = [text for text, _ in values.values()] if is_list else {path[0]: text for path, (text, _) in values.items()}
    root = Document(source, "toml", data, locate=lambda: layout).root
    return root.members() or root.elements()
