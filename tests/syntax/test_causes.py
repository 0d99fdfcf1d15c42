"""A syntax error names its cause, and valid YAML is not one."""

import pytest

from engram_lint.syntax.yaml_events import Failure, parse_yaml
from tests.builders import skill
from tests.trees import lint, rules

JSON, TOML, SKILL = ".mcp.json", ".codex/config.toml", ".agents/skills/a/SKILL.md"
CONFLICT = "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> topic\n"


@pytest.mark.parametrize(
    ("path", "text", "line", "cause"),
    [
        (JSON, '{\n\u00a0"mcpServers": {}\n}', 2, "this is a no-break space (U+00A0)"),
        (JSON, '{"mcpServers": {}}\n\u200b', 2, "zero width space"),
        (JSON, '{"mcpServers": {}}\n\u00a0', 2, "no-break space"),
        (JSON, "{“mcpServers”: {}}", 1, "curly quote"),
        (JSON, '{\n"mcpServers”: {}\n}', 2, "curly quote"),
        (JSON, '{"a": "say “hi”" "b": 1}', 1, "a comma or a closing bracket is missing"),
        (JSON, "{\n" + CONFLICT.format('"a": 1', '"a": 2') + "}", 2, "conflict markers of a merge, from line 2"),
        (JSON, "{\n" + CONFLICT.format('"a": [1,]', "") + "}", 3, "conflict markers of a merge, from line 2"),
        (JSON, '{"a": [\n"b",,\n"c"]}', 2, "one comma too many"),
        (JSON, '{"a": 1,\n, "b": 2}', 2, "one comma too many"),
        (JSON, '{"a": ,\n"b": 2}', 1, "the key before this has no value"),
        (JSON, '{"a":\n}', 2, "the key before this has no value"),
        (JSON, '{"a": [}\n}', 1, "this bracket is out of place"),
        (JSON, '{"a": b}', 1, "Put text in double quotes"),
        (JSON, "```json\n{}\n```\n", 1, "code fence"),
        (JSON, "{}\n```\n", 2, "code fence"),
        (TOML, 'model =\u00a0"x"\n', 1, "no-break space"),
        (TOML, "model = “x”\n", 1, "curly quote"),
        (TOML, 'model = "x"\r[features]\r', 1, "carriage return"),
        (TOML, CONFLICT.format("a = 1", "a = 2"), 1, "conflict markers"),
        (TOML, "```toml\na = 1\n```\n", 1, "code fence"),
        (SKILL, "---\nname: a\ndescription:\u00a0Does it\nlicense: MIT\n---\n", 3, "this is a no-break space"),
        (SKILL, "---\ndescription:\u00a0Does it\n---\n", 2, "this is a no-break space"),
        (SKILL, "---\nname:\u00a0a\ndescription: Does it\n---\n", 3, "line 2 has a no-break space"),
        (SKILL, "---\nname: a\n" + CONFLICT.format("description: A", "description: B") + "---\n", 3, "conflict"),
        (SKILL, "<<<<<<< HEAD\n---\nname: a\n---\n=======\n>>>>>>> topic\n", 1, "conflict markers"),
        (SKILL, "```markdown\n---\nname: a\ndescription: A\n---\nBody\n```\n", 1, "inside a code fence"),
        (".devin/skills/a/SKILL.md", "---\ndescription: “Use when: asked”\n---\n", 2, "curly quotes do not count"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_message_names_the_cause(repo, path, text, line, cause, newline):
    (finding,) = lint(repo({path: text.replace("\n", newline)}))
    assert (finding.line, cause in finding.message) == (line, True), finding.message


def test_odd_spaces_in_json_are_fixed_outside_strings_only(repo, cli):
    root = repo({JSON: '{\n\u00a0\u00a0"mcpServers":\u200b {"a": {"command": "b\u00a0c"}}\n}'})
    cli(root, "--fix")
    assert (root / JSON).read_text("utf-8") == '{\n  "mcpServers": {"a": {"command": "b\u00a0c"}}\n}'


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("a: b\n\t\nc: |\n  one\n", {"a": "b", "c": "one\n"}),
        ("a: |\n  \tone\n  \ttwo\n", {"a": "\tone\n\ttwo\n"}),
        ('a: "b"\n\t# why\nc: d\n', {"a": "b", "c": "d"}),
        ("a:\n  -\tb\n", {"a": ["b"]}),
        ("a:\n  \tb\n", {"a": "b"}),
    ],
)
def test_the_tabs_that_yaml_allows_are_read(text, data):
    assert parse_yaml(text).data == data


@pytest.mark.parametrize("text", ["a:\n\tb: c\n", "a:\n  \tb: c\n", "a:\n\t- b\n"])
def test_a_tab_still_does_not_indent(text):
    assert isinstance(parse_yaml(text), Failure)


def test_such_a_tab_is_reported_only_for_the_host_that_refuses_it(repo):
    fields = "description: |\n  \tone"
    assert lint(repo(skill(".claude", fields))) == []
    assert rules(lint(repo(skill(".agents", fields)))) == ["invalid-syntax"]


@pytest.mark.parametrize(
    ("description", "effect"),
    [
        (
            "Audit the licences of each dependency in issue",
            'gets only "Audit the licences of each dependency in issue"',
        ),
        ("Audit\n  issue", 'gets only "Audit issue"'),
        ("Audit it. " * 9 + "See the issue", 'gets the description only as far as "...it. Audit it. See the issue"'),
    ],
)
def test_a_value_that_is_cut_short_is_quoted_as_the_host_gets_it(repo, description, effect):
    (finding,) = lint(repo(skill(".agents", f"description: {description} #12 first")))
    assert effect in finding.message
