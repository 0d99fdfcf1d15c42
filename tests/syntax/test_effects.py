"""Every key that a schema lists says what it does, and the lookup finds that."""

import json

import pytest
from jsonschema import Draft202012Validator

from engram_lint.hosts import programs
from engram_lint.syntax.effects import Effect, effect_at, read_effect
from engram_lint.syntax.schema import load_schema

from ..trees import PROJECT

SCHEMAS = PROJECT / "schemas"
HOSTS = [host.id for host in programs()]
NAMES = [
    f"{folder}/{path.name.removesuffix('.schema.json')}"
    for folder in (*HOSTS, "engram-lint")
    for path in sorted((SCHEMAS / folder).glob("*.schema.json"))
]


def record(required, **keys):
    return {"type": "object", "required": required, "properties": keys, "additionalProperties": False}


PHRASE = {"type": "string", "pattern": r"^[a-z].*[^.]$"}
POWER = record(
    ["power", "wider", "does"],
    power={"enum": ["code", "data", "protection", "text"]},
    wider={"anyOf": [{"enum": ["set", "unset", "any", "only"]}, {"type": "array", "minItems": 2}]},
    does=PHRASE,
    when=PHRASE,
    runs={"const": True},
    prints_secret={"const": True},
    is_server={"const": True},
    names_plugin={"const": True},
    enables_plugin={"const": True},
    only_if={"type": "object"},
)
EFFECT = {"anyOf": [{"enum": ["none", "changed", "modelled", "variables", "unknown"]}, POWER]}
FILE = {
    "oneOf": [
        record(["schema"], schema={"enum": NAMES}, shared={"const": True}),
        record(["variables"], variables={"const": True}, others=EFFECT, shared={"const": True}),
        record(["lines"], lines=EFFECT),
        record(["whole"], whole=EFFECT),
    ]
}
VARIABLES = record(["names", "effect"], names={"minItems": 1}, effect=EFFECT, hosts={"items": {"enum": HOSTS}})


def parts_of(schema, path=()):
    """Each subschema that the lookup can reach, with a key path that leads there."""
    if not isinstance(schema, dict):
        schema = {}
    yield path, schema
    for branch in (*schema.get("allOf", ()), *(schema[key] for key in ("then", "else") if key in schema)):
        yield from parts_of(branch, path)
    for key, child in schema.get("properties", {}).items():
        yield from parts_of(child, (*path, key))
    for keyword, step in (("additionalProperties", "any name"), ("items", 0)):
        if schema.get(keyword):
            yield from parts_of(schema[keyword], (*path, step))


@pytest.mark.parametrize("name", NAMES)
def test_every_listed_key_has_an_effect(name):
    paths = {path for path, _ in parts_of(load_schema(name))}
    leaves = paths - {path[:-1] for path in paths}
    assert leaves
    assert not [path for path in leaves if effect_at(name, path).effect.kind == "section"]


@pytest.mark.parametrize("name", NAMES)
def test_every_effect_is_valid_and_is_the_one_that_is_found(name):
    validator = Draft202012Validator(EFFECT)
    for path, part in parts_of(load_schema(name)):
        if "x-effect" not in part:
            continue
        assert validator.is_valid(part["x-effect"]), path
        effect = read_effect(part["x-effect"])
        assert effect_at(name, path) == (effect, len(path)), path
        if isinstance(effect.wider, tuple):
            values = [value for rung in effect.wider for value in rung]
            assert None in values and len(values) == len(set(values)), path
            assert set(part.get("enum", ())) <= set(values), path


@pytest.mark.parametrize("host", HOSTS)
def test_a_hosts_other_files_have_valid_effects(host):
    files = json.loads((SCHEMAS / host / "files.json").read_text("utf-8"))
    Draft202012Validator({"minProperties": 1, "additionalProperties": FILE}).validate(files)


def test_the_variables_have_valid_effects():
    variables = json.loads((SCHEMAS / "engram-lint/variables.json").read_text("utf-8"))
    Draft202012Validator({"minItems": 1, "items": VARIABLES}).validate(variables)


@pytest.mark.parametrize(
    ("name", "path", "expected", "depth"),
    [
        ("claude/settings", ("model",), "changed", 1),
        ("claude/settings", ("nextYearsKey", "below"), "unknown", 1),
        ("claude/settings", ("sandbox",), "section", 1),
        ("claude/settings", ("sandbox", "nextYearsKey"), "unknown", 2),
        ("claude/settings", ("sandbox", "excludedCommands", 3), "protection", 2),
        ("claude/settings", ("statusLine", "padding"), "changed", 2),
        ("claude/settings", ("statusLine", "command"), "code", 2),
        ("claude/settings", ("statusLine", "nextYearsKey"), "unknown", 2),
        ("claude/settings", ("env", "PATH"), "variables", 1),
        ("claude/settings", ("hooks", "Stop", 0, "anything"), "modelled", 1),
        ("claude/settings", ("extraKnownMarketplaces", "team", "source", "repo"), "code", 4),
        ("claude/mcp#server", ("headersHelper",), "code", 1),
        ("claude/plugin", ("mcpServers", "notes", "nextYearsKey"), "unknown", 3),
        ("claude/profile", ("mcpServers", 0, "notes", "env", "A"), "data", 4),
        ("codex/config", ("notify", 0), "none", 1),
        ("codex/config", ("features", "nextYearsFlag"), "unknown", 2),
        ("codex/config", ("permissions", "own", "filesystem", ":workspace_roots", "src"), "protection", 5),
        ("gemini/settings", ("tools", "sandbox"), "modelled", 2),
        ("gemini/settings", ("tools", "sandbox", "image"), "code", 3),
        ("gemini/profile", ("mcp_servers", "notes", "command"), "code", 3),
        ("copilot/vscode-settings", ("editor.rulers", 0), "none", 1),
        ("copilot/vscode-settings", ("chat.nextYearsKey",), "unknown", 1),
        ("copilot/vscode-settings", ("chat.tools.terminal.autoApprove", "rm"), "protection", 2),
    ],
)
def test_the_lookup(name, path, expected, depth):
    found = effect_at(name, path)
    assert (found.effect.power or found.effect.kind, found.depth) == (expected, depth)


def test_each_rung_of_a_ladder_holds_its_equal_values():
    written = {"power": "data", "wider": ["none", ["all", None]], "does": "passes them on"}
    assert read_effect(written) == Effect("power", "data", (("none",), ("all", None)), "passes them on")


@pytest.mark.parametrize("name", NAMES)
def test_a_key_that_the_host_refuses_from_a_project_has_no_effect(name):
    refused = [
        path
        for path, part in parts_of(load_schema(name))
        if part.get("not") == {} and part.get("x-host", {}).get("rule") == "user-only-key"
    ]
    assert [path for path in refused if effect_at(name, path).effect.kind not in ("none", "section")] == []
