"""The schemas are usable alone, and agree with the rules and the hosts' facts."""

import json

import pytest
from jsonschema import Draft202012Validator

from engram_lint.hosts import programs
from engram_lint.rules import RULES
from engram_lint.syntax.schema import load_schema
from tests.trees import PROJECT


def mappings_in(value):
    if isinstance(value, dict):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from mappings_in(child)


@pytest.mark.parametrize(
    "path", sorted(PROJECT.glob("schemas/*/*.schema.json")), ids=lambda p: f"{p.parent.name}/{p.name}"
)
def test_a_schema_is_valid_self_contained_and_names_only_real_rules(path):
    schema = json.loads(path.read_text("utf-8"))
    Draft202012Validator.check_schema(schema)
    assert schema["title"] and schema["description"]
    for part in mappings_in(schema):
        assert "$ref" not in part or part["$ref"].removeprefix("#/$defs/") in schema["$defs"]
        assert part.get("x-host", {}).get("rule", "invalid-value") in RULES


@pytest.mark.parametrize("host", programs(), ids=lambda host: host.id)
def test_a_hooks_schema_lists_the_hosts_events(host):
    schema = load_schema(f"{host.id}/hooks")
    assert set(schema["properties"].get("hooks", schema)["properties"]) == set(host.hooks.current_events)
