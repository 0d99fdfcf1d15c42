"""Checks data against the files in schemas/. jsonschema gives every verdict; schema_messages words them.

Two annotations carry host facts:

- `x-host`, on any subschema: what the host does when something at or below it is wrong. The nearest one applies, and
  the value that it describes is what gets dropped. Without one, the whole file is at stake. Its keys are `effect`,
  and optionally `rule`, `severity`, `excuse` (the name of an Excuse, which makes it a note), `fatal` (the host does
  not start), `fault` and `advice`. An empty one puts the whole file at stake again.
- `x-other-keys`, beside `properties`: the effect of an unlisted key that the host passes over in silence. Only a near
  miss of a listed key is reported. A wrong separator is one too: `[mcp.servers]`, or a key called "permissions.deny".
  So is a key of several words that one of the mappings below lists.

`title` completes the advice "Write ...". `examples` gives the host tests a valid value where a type is not enough.
"""

import json
import os
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from engram_lint.syntax.document import KeyPath, Node
from engram_lint.text.wording import folded, near_miss

Schema = dict[str, Any]

MOST_VIOLATIONS = 200
_IS_THE_DEFAULT = {"excuse": "THERE_ANYWAY"}

# Keywords of our own: a misspelt key, one key written as two nested ones, two nested keys written as one, and a key
# that stands outside its mapping.
NEAR_MISS = "x-other-keys"
SPLIT_KEY = "x-split-key"
JOINED_KEYS = "x-joined-keys"
INNER_KEY = "x-inner-key"
SLIPS = (NEAR_MISS, SPLIT_KEY, JOINED_KEYS, INNER_KEY)


class Violation(NamedTuple):
    node: Node
    keyword: str
    schema: Schema
    # The `x-host` annotation that applies, or nothing.
    host: dict[str, str]
    # The part of the document that the host drops; empty if that is all of it.
    drops: KeyPath
    # The key that is missing, or the one that was probably meant.
    key: str | None = None


def schema_folder() -> str:
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    # A wheel carries the schemas inside the package; a checkout has them beside it.
    installed = os.path.join(package, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(os.path.dirname(package), "schemas")


@cache
@cache
def load_data(name: str) -> Any:
    """A JSON file that lies beside the schemas."""
    with open(os.path.join(schema_folder(), f"{name}.json"), encoding="utf-8") as file:
        return json.load(file)


def load_schema(name: str) -> Schema:
    """`host/kind`, or `host/kind#definition`, with references written out so that an error's path can be walked."""
    file_name, _, definition = name.partition("#")
    document = _schema_file(file_name)
    schema: Schema = document.definitions[definition] if definition else document.root
    return schema


class _SchemaFile(NamedTuple):
    root: Schema
    definitions: dict[str, Schema]


@cache
def _schema_file(name: str) -> _SchemaFile:
    referring: list[Schema] = []

    def note_reference(mapping: Schema) -> Schema:
        if "$ref" in mapping:
            referring.append(mapping)
        return mapping

    with open(os.path.join(schema_folder(), f"{name}.schema.json"), encoding="utf-8") as file:
        root = json.load(file, object_hook=note_reference)
    definitions = root.pop("$defs", {})
    del root["$schema"]
    for mapping in referring:
        # A definition may itself be a reference.
        while reference := mapping.pop("$ref", None):
            merged = definitions[reference.removeprefix("#/$defs/")] | mapping
            mapping.clear()
            mapping.update(merged)
    return _SchemaFile(root, definitions)


def known_keys(schema: Schema) -> list[str]:
    """The keys that the host reads. Those that the schema lists only to forbid them are left out."""
    return [key for key, child in schema.get("properties", {}).items() if child is True or child.get("not") != {}]


@cache
def _validator(name: str) -> Any:
    return _validator_class()(load_schema(name))


@cache
def _validator_class() -> Any:
    from jsonschema import Draft202012Validator, ValidationError, validators

    def other_keys(_validator: Any, _effect: str, instance: Any, schema: Schema) -> Iterator[ValidationError]:
        if not isinstance(instance, dict):
            return
        for key in instance:
            if key not in schema["properties"] and (slip := _slip(key, instance, schema)):
                yield ValidationError(slip.meant, path=slip.path, validator=slip.keyword)

    # To a host that reads an integer, 5.0 is a type error; to JSON Schema it is not.
    types = Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int)
    return validators.extend(Draft202012Validator, {NEAR_MISS: other_keys}, type_checker=types)  # type: ignore[no-untyped-call]


class _Slip(NamedTuple):
    keyword: str
    path: list[str]
    meant: str


def _slip(key: str, mapping: dict[str, Any], schema: Schema) -> _Slip | None:
    """The known key that an unknown one was evidently meant to be."""
    known = known_keys(schema)
    outer, _, inner = key.partition(".")
    if outer in known and inner in _properties_of(schema["properties"][outer]):
        return _Slip(JOINED_KEYS, [key], outer)
    meant = near_miss(key, known)
    if meant and meant not in mapping:
        return _Slip(NEAR_MISS, [key], meant)
    if isinstance(mapping[key], dict):
        by_letters = {folded(name): name for name in known}
        for child in mapping[key]:
            if meant := by_letters.get(folded(key + child)):
                return _Slip(SPLIT_KEY, [key, child], meant)
    # A single word, such as "enabled", may mean anything.
    if "_" in key.strip("_") or not key.islower():
        homes = [name for name in known if key in _properties_of(schema["properties"][name])]
        if len(homes) == 1 and not (isinstance(mapping.get(homes[0]), dict) and key in mapping[homes[0]]):
            return _Slip(INNER_KEY, [key], homes[0])
    return None


def _properties_of(schema: Schema | bool) -> list[str]:
    return known_keys(schema) if isinstance(schema, dict) else []


def validate(node: Node, name: str) -> list[Violation]:
    return node.source.derive((node.document, node.path, name), lambda: _validate(node, name))


def _validate(node: Node, name: str) -> list[Violation]:
    found: dict[_Subject, Violation] = {}
    for error in _validator(name).iter_errors(node.value):
        target = node.get(*error.absolute_path) or node
        annotation = _annotation(load_schema(name), list(error.absolute_schema_path)[:-1])
        drops = target.path[: len(node.path) + annotation.depth] if annotation.host else ()
        if "propertyNames" in error.absolute_schema_path:
            whole = Violation(
                target.get(error.instance) or target, "propertyNames", error.schema, annotation.host, drops
            )
        else:
            whole = Violation(target, error.validator, error.schema, annotation.host, drops)
        for violation in _split(whole, error.message):
            # One value, one finding: a value of the wrong type also fails its enum.
            missing = violation.key if error.validator == "required" else None
            subject = _Subject(violation.node.path, missing)
            earlier = found.setdefault(subject, violation)
            # A host may ignore a key, and still refuse the file if that key has the wrong type.
            if earlier.keyword == "not" and earlier.host and not violation.host:
                found[subject] = violation
        if len(found) >= MOST_VIOLATIONS:
            break
    return list(found.values())[:MOST_VIOLATIONS]


class _Subject(NamedTuple):
    path: KeyPath
    missing_key: str | None


def _split(violation: Violation, message: str) -> Iterator[Violation]:
    """One violation for each key, where jsonschema gives one error for a whole mapping."""
    node, keyword, schema = violation.node, violation.keyword, violation.schema
    if keyword == "required":
        yield from (violation._replace(key=key) for key in schema["required"] if key not in node.value)
    elif keyword == "additionalProperties":
        for member in node.members()[:MOST_VIOLATIONS]:
            if member.key not in schema["properties"]:
                yield violation._replace(node=member, key=near_miss(member.key, known_keys(schema)))
    elif keyword in SLIPS:
        meant = schema["properties"][message]
        if keyword == INNER_KEY:
            meant = meant["properties"][node.key]
        # A misspelt key that only repeats the default loses nothing.
        harmless = isinstance(meant, dict) and "default" in meant and meant["default"] == node.value
        host = {"effect": schema[NEAR_MISS], "severity": "warning"} | (_IS_THE_DEFAULT if harmless else {})
        yield violation._replace(host=host, drops=node.path, key=message)
    elif keyword == "not" and violation.host and "default" in schema and schema["default"] == node.value:
        # Nor does a key that is ignored.
        yield violation._replace(host=violation.host | _IS_THE_DEFAULT)
    else:
        yield violation


class _Annotation(NamedTuple):
    host: dict[str, str]
    # How many levels down the data its subschema applies.
    depth: int


def _annotation(schema: Any, steps: list[str | int]) -> _Annotation:
    """The last `x-host` on the way to an error."""
    found = _Annotation(schema.get("x-host", {}), 0)
    depth = 0
    remaining = iter(steps)
    for step in remaining:
        schema = schema[step]
        if step in ("properties", "patternProperties", "dependentSchemas", "allOf"):
            schema = schema[next(remaining)]
        if step in ("properties", "patternProperties", "additionalProperties", "items"):
            depth += 1
        if "x-host" in schema:
            found = _Annotation(schema["x-host"], depth)
    return found
