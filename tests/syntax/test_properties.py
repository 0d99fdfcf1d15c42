"""Seeded properties of the parsers and locators. FUZZ_ROUNDS makes the last test a long fuzzing run."""

import io
import json
import os
import random

import pytest
import tomli
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from engram_lint.engine.project import Options, projects_for
from engram_lint.errors import CannotLintError
from engram_lint.hosts.claude.frontmatter import FRONTMATTER as CLAUDE
from engram_lint.hosts.codex.frontmatter import FRONTMATTER as CODEX
from engram_lint.reports import FORMATS, render
from engram_lint.reports.terminal import Terminal
from engram_lint.syntax.frontmatter import TOLERANT, read_frontmatter
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.syntax.toml_file import read_toml
from engram_lint.views.budgets import budget_of
from engram_lint.views.inspection import Selection, inspect_host
from tests.mutations import TREES, descendants, mutated, source_of
from tests.trees import checkout, snapshot

TEXT = st.text("ab é🎉\"'\\#:,=.[]{}/\n", max_size=8)
VALUES = st.recursive(
    TEXT | st.integers(-99, 99) | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=12,
)
MAPPINGS = st.dictionaries(TEXT, VALUES, max_size=4)
NEWLINES = st.sampled_from(["\n", "\r\n"])


@given(MAPPINGS, st.sampled_from([None, 2, "\t"]), st.booleans(), NEWLINES)
def test_each_json_span_holds_its_value(data, indent, ascii_only, newline):
    text = "/* é */" + json.dumps(data, indent=indent, ensure_ascii=ascii_only).replace("\n", ' // ["' + newline)
    root = read_json(source_of(text), JsonDialect(comments=True)).root
    assert root.value == data
    for node in descendants(root):
        assert read_json(source_of(node.value_place.text), JsonDialect(comments=True)).data == node.value
        assert isinstance(node.path[-1], int) or json.loads(node.key_place.text) == node.key


def inline_toml(value):
    if isinstance(value, dict):
        return "{" + "".join(f"\n{inline_toml(key)} = {inline_toml(item)}, # }}" for key, item in value.items()) + "\n}"
    return (
        f"[ {', '.join(map(inline_toml, value))} ]"
        if isinstance(value, list)
        else json.dumps(value, ensure_ascii=False)
    )


@given(st.lists(MAPPINGS, max_size=3), NEWLINES)
def test_each_toml_span_holds_its_value(tables, newline):
    text = "a.'b c' = '''x\n[y]'''\nwhen = 1979-05-27 07:32:00 # é\n"
    for table in tables:
        text += "[[t]]\n[ t . u ] # [\n" + "".join(f"{inline_toml(k)}={inline_toml(v)}\n" for k, v in table.items())
    root = read_toml(source_of(text.replace("\n", newline))).root
    assert [table["u"] for table in root.value_at("t") or []] == tables
    for node in descendants(root):
        if len(node.path) > 3 or node.path in (("a", "b c"), ("when",)):
            assert tomli.loads(f"v = {node.value_place.text}")["v"] == node.value


@given(MAPPINGS, st.booleans(), NEWLINES, st.sampled_from([TOLERANT, CODEX, CLAUDE]))
def test_each_yaml_span_holds_its_scalar(data, flow, newline, dialect):
    yaml, stream = YAML(typ="safe"), io.StringIO()
    yaml.default_flow_style, yaml.width = flow, 1000
    yaml.dump({"root": data}, stream)
    root = read_frontmatter(source_of(f"---\n{stream.getvalue()}---\nBody".replace("\n", newline)), dialect).root
    assert root.value == {"root": data}
    for node in descendants(root):
        if not isinstance(node.value, dict | list):
            assert yaml.load(node.value_place.text) == node.value


@given(st.text("abé🎉 '\"\\[]", max_size=12), NEWLINES, st.sampled_from([CODEX, CLAUDE]))
def test_a_repair_keeps_the_value_and_the_later_positions(words, newline, dialect):
    description = f"Use when: a{words}b"
    text = f"---\ndescription: {description}\nmodel: opus\n---\n".replace("\n", newline)
    root = read_frontmatter(source_of(text), dialect).root
    assert root.value == {"description": description, "model": "opus"}
    assert [node.value_place.text for node in root.members()] == [description, "opus"]


@pytest.mark.parametrize("part", range(4))
def test_no_mutation_of_a_real_file_crashes_anything(tmp_path, part):
    chance = random.Random(part)
    for number, tree in list(enumerate(TREES))[part::4]:
        root = checkout(tmp_path.resolve() / str(number), tree)
        files = {name: data for name, (data, _) in snapshot(root).items() if len(data) < 5000}
        (project,) = projects_for([root], Options())
        for _ in range(int(os.environ.get("FUZZ_ROUNDS", "4")) if files else 0):
            name = chance.choice(sorted(files))
            data = mutated(chance, files[name])
            print(name, data)
            try:
                result = project.check({str(root / name): data})
            except CannotLintError:
                assert name == ".engram-lint.toml"
                continue
            assert result.crashes == []
            for format in FORMATS:
                render(format, result.diagnostics, Terminal(interactive=True, width=80))
            for setup in result.loaded.setups:
                json.dumps([inspect_host(setup, Selection(lambda _: True, (), True)), budget_of(setup, str(root))])
