"""Builds edits that change one value or key and leave the text around it alone."""

import json
import re
from collections.abc import Iterable

from engram_lint.repository import Span
from engram_lint.syntax.document import Edit, Fix, Node
from engram_lint.text import secrets


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap."""
    pieces, offset = [], 0
    for (start, end), replacement in sorted(edits):
        pieces += [text[offset:start], replacement]
        offset = end
    return "".join(pieces) + text[offset:]


def _is_own(node: Node) -> bool:
    """Whether the value is written where it stands, and not brought in by a YAML alias."""
    return node.path in node.document.layout.locations and not node.value_place.text.startswith(("*", "&"))


def _title(node: Node, written: str) -> str:
    if secrets.is_sensitive(node.path):
        return f"Rewrite {node.key}"
    return f"Write {secrets.mask(written)}"


def set_value(node: Node, value: str | int | bool | list[str], *, safe: bool) -> Fix | None:
    if not _is_own(node) or node.value is None or isinstance(node.value, dict):
        return None
    written = _spelled(node, value)
    return Fix(_title(node, written), (Edit(node.location.value, written),), safe)


def _spelled(node: Node, value: str | int | bool | list[str]) -> str:
    """JSON's spelling is valid YAML and TOML too. In YAML, a word gets quotes only if the old value had them."""
    if node.document.syntax == "yaml" and isinstance(value, str):
        is_word = re.fullmatch(r"[A-Za-z][\w-]*", value) and value.lower() not in ("true", "false", "null")
        if is_word and not node.value_place.text.startswith(('"', "'")):
            return value
    return json.dumps(value, ensure_ascii=False)


def replace_part(node: Node, old: str, new: str, *, safe: bool) -> Fix | None:
    """Replace a piece of a string, if it is written once and the new text needs no escape."""
    if not _is_own(node) or node.value_place.text.count(old) != 1 or re.search(r"""["'\\]""", new):
        return None
    return Fix(_title(node, new), (Edit(node.part(old).span, new),), safe)


def rename_key(node: Node, name: str, *, safe: bool) -> Fix | None:
    written = node.key_place.text
    if not _is_own(node) or node.location.key is None or name in node.parent.value:
        return None
    quotes = written[0] if written.startswith(('"', "'")) else ""
    return Fix(f"Rename the key to {name}", (Edit(node.location.key, f"{quotes}{name}{quotes}"),), safe)


def wrap_in_list(node: Node, *, safe: bool) -> Fix | None:
    """Put a string, or a JSON object, in a list of one."""
    if isinstance(node.value, str) and node.document.syntax == "yaml":
        return set_value(node, [node.value], safe=safe)
    if not isinstance(node.value, str) and node.document.syntax != "json":
        return None
    start, end = node.location.value
    return Fix("Make it a list", (_insertion(start, "["), _insertion(end, "]")), safe)


def remove_member(node: Node, *, safe: bool) -> Fix | None:
    """Remove a member of a JSON object, with the comma that goes with it."""
    siblings = node.parent.members()
    if node.document.syntax != "json" or node.document.has_duplicates or len(siblings) < 2:
        return None
    index = [sibling.key for sibling in siblings].index(node.key)
    if index + 1 < len(siblings):
        span = Span(node.key_place.span.start, siblings[index + 1].key_place.span.start)
    else:
        span = Span(siblings[index - 1].location.value.end, node.location.value.end)
    return Fix(f"Remove {node.key}", (Edit(span, ""),), safe)


def indent_of(node: Node) -> str:
    """What stands before a key on its line, if that is only white space."""
    start = node.key_place.span.start
    before = node.source.text[node.source.line_at(start).start : start]
    return "" if before.strip() else before


def add_wrapper(root: Node, key: str) -> Fix | None:
    """Move a whole JSON object under `key`."""
    if root.document.syntax != "json" or not root.members():
        return None
    text, newline, indent = root.value_place.text, root.source.newline, indent_of(root.members()[0])
    nested = re.sub(r"\n(?=[^\r\n])", "\n" + indent, text)
    if "\n" in text:
        wrapped = f'{{{newline}{indent}"{key}": {nested}{newline}}}'
    else:
        wrapped = f'{{"{key}": {text}}}'
    return Fix(f'Move everything under "{key}"', (Edit(root.location.value, wrapped),))


def remove_wrapper(inner: Node) -> Fix | None:
    """Put a JSON object in the place of its parent, if the parent holds nothing else, not even a comment."""
    outer, text = inner.parent, inner.source.text
    around = text[outer.location.value.start : inner.location.value.start]
    around += text[inner.location.value.end : outer.location.value.end]
    if inner.document.syntax != "json" or not re.fullmatch(r'\{\s*"\w+"\s*:\s*\}', around):
        return None
    step = indent_of(inner).removeprefix(indent_of(outer))
    unnested = inner.value_place.text.replace("\n" + step, "\n")
    return Fix(f'Remove the "{inner.key}" wrapper', (Edit(outer.location.value, unnested),))


def add_member_before(sibling: Node, key: str, value: str) -> Fix | None:
    """Add a member to a JSON object. The value is a guess, so the fix is unsafe."""
    if sibling.document.syntax != "json":
        return None
    start, indent = sibling.key_place.span.start, indent_of(sibling)
    separator = sibling.source.newline + indent if indent else " "
    text = f"{json.dumps(key)}: {json.dumps(value)},{separator}"
    return Fix(f'Add "{key}": "{value}"', (_insertion(start, text),), safe=False)


def extend_list(root: Node, path: tuple[str, ...], names: list[str]) -> Fix | None:
    """Add words to the list at `path` in frontmatter, creating the keys that are missing."""
    node, missing_keys = root, list(path)
    while missing_keys and (child := node.get(missing_keys[0])):
        node = child
        del missing_keys[0]
    if node is not root and not _is_own(node):
        return None
    edit = _new_keys(node, missing_keys, _flow_list(names)) if missing_keys else _longer_list(node, names)
    if edit is None:
        return None
    return Fix(f"Add {', '.join(names)} to {'.'.join(path)}", (edit,), safe=False)


def set_field(root: Node, key: str, value: bool | list[str]) -> Fix | None:
    """Set a key at the top of frontmatter. A list that is there keeps its style."""
    written = _flow_list(value) if isinstance(value, list) else json.dumps(value)
    node = root.get(key)
    if node is None:
        edit = _new_keys(root, [key], written)
    elif not _is_own(node) or node.value is None:
        edit = None
    elif isinstance(value, list) and value and isinstance(node.value, str):
        edit = Edit(node.location.value, _yaml_word(", ".join(value), r"\w[\w ,./*-]*"))
    elif isinstance(value, list) and value and node.value_place.text.startswith("-"):
        indent = " " * (node.source.position(node.location.value.start)[1] - 1)
        lines = f"{node.source.newline}{indent}".join(f"- {_yaml_word(name)}" for name in value)
        edit = Edit(Span(node.location.value.start, node.elements()[-1].location.value.end), lines)
    else:
        end = (
            node.elements()[-1].location.value.end if node.value_place.text.startswith("-") else node.location.value.end
        )
        edit = Edit(Span(node.key_place.span.end, end), f": {written}")
    return Fix(f"Set {key} to {written}", (edit,), safe=False) if edit else None


def _yaml_word(text: str, plain: str = r"\w[\w./*-]*") -> str:
    return text if re.fullmatch(plain, text) else json.dumps(text, ensure_ascii=False)


def _flow_list(names: list[str]) -> str:
    return f"[{', '.join(map(_yaml_word, names))}]"


def _longer_list(node: Node, names: list[str]) -> Edit | None:
    source, span, written = node.source, node.location.value, node.value_place.text
    if isinstance(node.value, str) and "\n" not in written:
        return Edit(span, _spelled(node, ", ".join([node.value, *names])))
    items, names = node.elements(), [_yaml_word(name) for name in names]
    if written.startswith("["):
        if not items:
            return _insertion(span.start + 1, ", ".join(names))
        return _insertion(items[-1].location.value.end, ", " + ", ".join(names))
    if not items:
        return None
    _, column = source.position(span.start)
    lines = [f"{source.newline}{' ' * (column - 1)}- {name}" for name in names]
    return _insertion(source.line_at(span.end).end, "".join(lines))


def _new_keys(mapping: Node, keys: list[str], written: str) -> Edit | None:
    source, members = mapping.source, mapping.members()
    if not members or (mapping.path and mapping.value_place.text.startswith("{")):
        return None
    indent = indent_of(members[0])
    lines = [f"{source.newline}{indent}{'  ' * level}{key}:" for level, key in enumerate(keys)]
    end = max(member.location.value.end for member in members)
    return _insertion(source.line_at(end).end, "".join(lines) + f" {written}")


def _insertion(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)
