"""Words a schema violation: what is wrong, with its value, and how to fix it."""

import re
from typing import Any, NamedTuple

from engram_lint.syntax import edits
from engram_lint.syntax.document import Fix, Node, Place
from engram_lint.syntax.schema import INNER_KEY, JOINED_KEYS, NEAR_MISS, SPLIT_KEY, Schema, Violation
from engram_lint.text.secrets import SENSITIVE_KEYS
from engram_lint.text.wording import closest, did_you_mean, folded, listed, near_miss, quote

_TYPES = {
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "a mapping",
}
# Lists that let an agent do more, beside those whose names start with "allow".
_GRANTS = ("additionalDirectories", "writable_roots", "enabledMcpjsonServers", "excludedCommands", "trustGitOverSsh")
_LONGEST_LIST_TEXT = 2000
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Wording(NamedTuple):
    rule: str
    place: Place
    fault: str
    advice: str
    fix: Fix | None = None


def name_of(node: Node) -> str:
    if not node.key:
        return "the top level"
    key = node.key if re.fullmatch(r"[\w$.-]{1,60}", node.key) else quote(node.key)
    if node.document.syntax == "toml" and len(node.path) == 2 and node.path[0] in ("skills", "features"):
        key = f"{node.path[0]}.{key}"
    return f"an entry of {key}" if isinstance(node.path[-1], int) else key


def _type_name(node: Node, kind: str) -> str:
    return "a table" if kind == "object" and node.document.syntax == "toml" else _TYPES[kind]


def _described(node: Node) -> str:
    if node.value is None:
        return "null" if node.document.syntax == "json" else "empty"
    if isinstance(node.value, dict | list):
        return _type_name(node, "object" if isinstance(node.value, dict) else "array")
    hidden = not SENSITIVE_KEYS.isdisjoint(node.path)
    if isinstance(node.value, str):
        return "text" if hidden else f"the text {quote(node.value)}"
    if isinstance(node.value, bool) or not hidden:
        return node.text[:30]
    return "a number"


def describe(violation: Violation) -> Wording:
    wording = _describe(violation)
    host = violation.host
    fault = host["fault"].replace("{key}", name_of(violation.node)) if "fault" in host else wording.fault
    return wording._replace(rule=host.get("rule", wording.rule), fault=fault, advice=host.get("advice", wording.advice))


def _describe(violation: Violation) -> Wording:
    node, keyword, schema = violation.node, violation.keyword, violation.schema
    if keyword == "required":
        return _missing(node, violation.key or "", schema)
    if keyword in ("additionalProperties", NEAR_MISS):
        return _unknown_key(node, violation.key)
    if keyword == SPLIT_KEY:
        fault = f"{quote(f'{node.parent.key}.{node.key}')} is not a known key here"
        return Wording("unknown-key", node.key_place, fault, did_you_mean(violation.key or ""))
    if keyword == INNER_KEY:
        fault = f"{quote(node.key)} is not a known key at this level"
        return Wording("unknown-key", node.key_place, fault, f"Put it inside {violation.key}")
    if keyword == JOINED_KEYS:
        outer, _, inner = node.key.partition(".")
        fault = f"{quote(node.key)} is read as one key, with a dot in its name"
        return Wording("unknown-key", node.key_place, fault, f"Put {inner} inside {outer}")
    if keyword == "propertyNames":
        fault = f"{quote(node.key)} is not allowed as a name"
        return Wording("invalid-value", node.key_place, fault, f"Use {schema.get('title', 'another one')}")
    if keyword == "not" and schema["not"] == {}:
        meant = violation.host.get("rename")
        fix = edits.rename_key(node, meant, safe=False) if meant else None
        advice = f"Rename it to {meant}" if meant else "Remove it"
        return Wording("ignored-key", node.key_place, f"{name_of(node)} has no effect here", advice, fix)
    if keyword == "type":
        return _wrong_type(node, schema)
    if keyword in ("enum", "const"):
        return _not_a_choice(node, schema)
    return _out_of_bounds(node, keyword, schema)


def _unknown_key(node: Node, meant: str | None) -> Wording:
    fault = f"{quote(node.key)} is not a known key here"
    if meant:
        fix = edits.rename_key(node, meant, safe=False)
        return Wording("unknown-key", node.key_place, fault, did_you_mean(meant), fix)
    # These describe the file and configure nothing, so removing them has a single meaning.
    fix = edits.remove_member(node, safe=True) if node.key in ("$schema", "version") else None
    return Wording("unknown-key", node.key_place, fault, "Remove it", fix)


def _out_of_bounds(node: Node, keyword: str, schema: dict[str, Any]) -> Wording:
    """A value of the right type that breaks a limit or a pattern."""
    name, limit = name_of(node), schema[keyword]

    def wording(fault: str, advice: str) -> Wording:
        return Wording("invalid-value", node.place, fault, advice)

    if keyword == "maxLength":
        return wording(f"{name} has {len(node.text):,} characters, more than {limit}", "Shorten it")
    if keyword == "minimum":
        return wording(f"{name} is {_described(node)}, less than {limit}", f"Write {limit} or more")
    if keyword == "exclusiveMinimum":
        return wording(f"{name} is {_described(node)}", f"Write more than {limit}")
    if keyword == "maximum":
        return wording(f"{name} is {_described(node)}, more than {limit}", f"Write {limit} or less")
    if keyword == "uniqueItems":
        return wording(f"{name} repeats an entry", "Remove the repeat")
    if keyword in ("minProperties", "minItems") or (not node.text.strip() and not isinstance(node.value, dict)):
        return wording(f"{name} is empty", "Give it a value")
    if keyword == "pattern" and is_bare_path(node.text) and re.search(limit, f"./{node.text}"):
        return without_dot_slash(node, node.text)
    fault = f"{name} cannot be {_described(node).removeprefix('the text ')}"
    return wording(fault, f"Write {schema.get('title', 'a valid value')}")


def is_bare_path(text: str) -> bool:
    """Whether it is a relative path that only lacks the leading ./ which plugins ask for."""
    return bool(re.fullmatch(r"(?!\.\.?(?:/|$))[\w.][\w./ -]*", text))


def without_dot_slash(node: Node, path: str) -> Wording:
    meant = f"./{path}"
    fault = f"{name_of(node)} is {quote(node.text)}, which does not start with ./"
    # What the path leads to may be hooks or servers that then start to run.
    return Wording(
        "invalid-value", node.place, fault, f"Write {quote(meant)}", edits.set_value(node, meant, safe=False)
    )


def _missing(node: Node, key: str, schema: Schema) -> Wording:
    for member in node.members():
        if near_miss(member.key, [key]):
            fix = edits.rename_key(member, key, safe=member.key.lower() == key.lower())
            return Wording("missing-key", member.key_place, f"{quote(member.key)} is not {key}", did_you_mean(key), fix)
    if node.get("<<", key):
        return Wording("missing-key", node.key_place, f"{key} comes only through a << merge", "Write it out")
    owner = f"{name_of(node)} has no {key}" if node.path else f"there is no {key}"
    wanted = schema.get("properties", {}).get(key, {})
    has_choices = "enum" in wanted and "title" in wanted and node.document.syntax == "json"
    return Wording("missing-key", node.key_place, owner, f'Add "{key}": {wanted["title"]}' if has_choices else "Add it")


class _Conversion(NamedTuple):
    """The advice for a value that is right but for its type."""

    advice: str
    fix: Fix | None


def _wrong_type(node: Node, schema: dict[str, Any]) -> Wording:
    types = [schema["type"]] if isinstance(schema["type"], str) else schema["type"]
    shown = [kind for kind in types if kind != "null"]
    if "string" in types:
        # Where a host takes any scalar as its text, only text is worth suggesting.
        shown = [kind for kind in shown if kind not in ("number", "boolean")]
    # A list of choices says "or" only once.
    expected = listed((name for kind in shown for name in _type_name(node, kind).split(" or ")), "or")
    fault = f"{name_of(node)} is {_described(node)}, but must be {expected}"
    if conversion := _conversion(node, shown, schema):
        return Wording("invalid-value", node.place, fault, conversion.advice, conversion.fix)
    return Wording("invalid-value", node.place, fault, f"Write {schema.get('title', expected)}")


def _conversion(node: Node, types: list[str], schema: dict[str, Any]) -> _Conversion | None:
    text = node.text
    if "boolean" in types and text.lower() in _BOOLEANS:
        meant = _BOOLEANS[text.lower()]
        quotes = "" if node.value_place.text == text else ", without quotes"
        return _Conversion(f"Write {str(meant).lower()}{quotes}", edits.set_value(node, meant, safe=True))
    if "array" in types and "boolean" not in types and (conversion := _as_list(node, schema)):
        return conversion
    if {"integer", "number"} & set(types) and (number := re.fullmatch(r"(\d{1,18})(?:\.0+)?", text)):
        return _Conversion(f"Write {number[1]}", edits.set_value(node, int(number[1]), safe=True))
    return _as_text(node, schema) if "string" in types else None


def _as_list(node: Node, schema: dict[str, Any]) -> _Conversion | None:
    value = node.value
    if isinstance(value, dict) and "hooks" in value:
        return _Conversion("Put it in brackets", edits.wrap_in_list(node, safe=True))
    if not isinstance(value, str) or not value.strip() or "\n" in node.value_place.text:
        return None
    if schema.get("items", {}).get("type") in ("object", "integer", "number"):
        return None
    if len(value) <= _LONGEST_LIST_TEXT:
        # A comma inside braces or parentheses belongs to its entry.
        items = [item.strip() for item in re.split(r",(?![^{(]*[})])", value) if item.strip()]
        if len(items) > 1:
            return _Conversion("Write a list in brackets", edits.set_value(node, items, safe=False))
    may_be_several = node.key == "args" and " " in value
    is_grant = node.key in _GRANTS or node.key.startswith("allow")
    return _Conversion("Put it in brackets", edits.wrap_in_list(node, safe=not may_be_several and not is_grant))


def _as_text(node: Node, schema: dict[str, Any]) -> _Conversion | None:
    if node.text:
        # In quotes, false would become the text "false", and 7 would still not be a path.
        is_switch = isinstance(node.value, bool) and "title" in schema
        if is_switch or not re.search(schema.get("pattern", ""), node.text):
            return None
        safe = node.key not in ("web_search", "matcher")
        return _Conversion("Put it in quotes", edits.set_value(node, node.text, safe=safe))
    written = node.value_place.text
    if node.document.syntax != "yaml" or not re.fullmatch(r"[\[{].*", written):
        return None
    is_prose = node.key in ("argument-hint", "description")
    if re.match(r"""\[\s*["']""", written):
        # Quotes show that a list was meant, so its brackets are not part of the text.
        words = [item.text for item in node.elements()]
        fix = edits.set_value(node, " ".join(words), safe=is_prose and len(words) == 1) if all(words) else None
        return _Conversion("Write it as one text, without the brackets", fix)
    return _Conversion("Put it in quotes", edits.set_value(node, written, safe=is_prose))


def _not_a_choice(node: Node, schema: dict[str, Any]) -> Wording:
    choices = schema.get("enum") or [schema["const"]]
    texts = [choice for choice in choices if isinstance(choice, str)]
    # Where a host also takes its values in capitals, one spelling of each is enough.
    names = [text for text in texts if not text.isupper()] or texts
    shown = quote(node.text) if isinstance(node.value, str) else _described(node)
    fault = f"{name_of(node)} is {shown}, which is not a known value"
    if isinstance(node.value, str) and (meant := closest(node.value, names)):
        fix = edits.set_value(node, meant, safe=folded(meant) == folded(node.value) and node.key == "type")
        return Wording("invalid-value", node.place, fault, did_you_mean(meant), fix)
    if node.value is False and names == ["disable"]:
        return Wording("invalid-value", node.place, fault, "Remove it")
    return Wording("invalid-value", node.place, fault, f"Write {schema.get('title') or listed(names, 'or')}")
