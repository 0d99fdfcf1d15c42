"""What a prompt loses on its way to the model: arguments, subagents' names and files."""

import pytest

from tests.builders import Json, markdown, skill, subagent
from tests.trees import lint, write

HINT = 'argument-hint: "<text>"'
PLUGIN = {".claude-plugin/plugin.json": Json({"name": "maps"})}


def graded(root):
    """Each finding's rule and severity, without the notes on the specification."""
    return [(f.rule, f.severity) for f in lint(root, notes=True) if f.rule != "agent-skills-spec"]


def command(body, fields=HINT):
    return {".claude/commands/audit.md": markdown(f"description: Audit.\n{fields}", body)}


def fenced(language, code):
    return f"```{language}\n{code}\n```"


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        (fenced("sh", 'fail() {\n  [ -n "${X}" ] && echo "$1"\n}'), "${1}"),
        (fenced("bash", '#!/bin/sh\nNAME="$1"'), "${1}"),
        (fenced("sh", 'cd "$(dirname "$0")"'), "${0}"),
        (fenced("sh", "awk -F: '$2 == \"x\" {print}'"), "$(2)"),
        (fenced("sh", "awk '\n  { total += $1 }\n'"), "$(1)"),
        ("Run `awk -v a=b '{print $1}'`.", "$(1)"),
        ("Run `awk '{print $1, $NF}'`.", "$(1)"),
        ("Run `sed 's/(a)/$1/'`.", "\\$1"),
        (fenced("sql", "SELECT * FROM users WHERE id = $1"), "\\$1"),
        (fenced("js", "name.replace(/(a)/, '$1')"), "\\$1"),
        ("It costs $2/month.", "\\$2"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_text_that_an_argument_overwrites(tmp_path, cli, body, advice, newline):
    write(tmp_path, {path: text.replace("\n", newline) for path, text in command(body).items()})
    (finding,) = lint(tmp_path)
    assert (finding.rule, finding.message.endswith(f"Write {advice}")) == ("argument-overwrites-text", True)
    cli(tmp_path, "--fix", "--unsafe-fixes")
    assert advice in (tmp_path / ".claude/commands/audit.md").read_text()
    assert graded(tmp_path) == []


@pytest.mark.parametrize(
    "body",
    [
        "It costs $1.50, $2,000, $1k, US$1 or $10.",
        fenced("sh", "awk '{print $2, $1}' | awk -F ':' '{ print $1 }'"),
        fenced("sh", 'fail() { echo "${1}" \\$2 "$@"; }'),
        "Copy $0 to $1.",
        "Copy $ARGUMENTS[0] to $1.",
        fenced("sh", "fail() { exit 1; }\ngit cherry-pick $0"),
    ],
)
def test_what_claude_code_keeps_or_the_author_means_is_silent(tmp_path, body):
    assert graded(write(tmp_path, command(body))) == []


@pytest.mark.parametrize(
    ("fields", "body"), [("", "It is $1 per seat."), ("argument-hint: [path]", "It is $1 per seat.")]
)
def test_a_number_that_the_arguments_hardly_reach_is_a_note(tmp_path, fields, body):
    assert graded(write(tmp_path, command(body, fields))) == [("argument-overwrites-text", "note")]


def test_counting_from_one_is_fixed_in_the_arguments_and_not_in_the_code(tmp_path, cli):
    write(tmp_path, command("Move $1 to $2, then run `awk '{print $1}'`.", 'argument-hint: "<from> <to>"'))
    assert graded(tmp_path) == [("argument-off-by-one", "warning")]
    cli(tmp_path, "--fix", "--unsafe-fixes")
    assert "Move $0 to $1, then run `awk '{print $1}'`." in (tmp_path / ".claude/commands/audit.md").read_text()


def test_a_named_first_argument_is_no_miscount(tmp_path):
    assert graded(write(tmp_path, command("Move $from to $1.", f"{HINT}\narguments: [from]"))) == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('subagent_type="reviewer"', "maps:reviewer"),
        ('"subagent_type": "maps::reviewer"', "maps:reviewer"),
        ("`subagent_type: maps:check`", "maps:reviewer"),
        ("- **subagent_type**: `Explroe`", "Explore"),
    ],
)
def test_a_subagent_type_that_names_nobody(tmp_path, written, meant):
    files = PLUGIN | subagent(".", file="check") | skill(".", body=f"{written}\n\n{written}")
    (finding,) = lint(write(tmp_path, files))
    assert finding.message.endswith(f'Did you mean "{meant}"?')
    assert [place.line for place in finding.related] == [finding.line + 2]


@pytest.mark.parametrize(
    "name", ["maps:Reviewer", "general_purpose", "explore", "fork", "other:tracer", "agent-name", "<agent>", "maps:{x}"]
)
def test_a_subagent_type_that_may_well_exist(tmp_path, name):
    assert graded(write(tmp_path, PLUGIN | subagent(".") | skill(".", body=f'subagent_type="{name}"'))) == []


def test_a_subagent_type_that_may_be_the_users_own_is_a_note(tmp_path):
    write(tmp_path, {"CLAUDE.md": 'Use subagent_type="tracer".\n'})
    assert graded(tmp_path) == [("unknown-subagent-type", "note")]
    assert graded(write(tmp_path, {".engram-lint.toml": 'known-agents = ["tracer"]\n'})) == []


@pytest.mark.parametrize("path", ["AGENTS.md", "CLAUDE.md", ".claude/rules/deploy.md"])
def test_a_link_to_a_moved_file_is_fixed_and_keeps_its_anchor(repo, cli, path):
    root = repo({path: "Follow [it](ops/checklist.md#backup).\n", "docs/checklist.md": "Back up.\n"})
    assert graded(root) == [("instruction-link-missing", "warning")]
    cli(root, "--fix", "--unsafe-fixes")
    assert "../" * path.count("/") + "docs/checklist.md#backup" in (root / path).read_text()
    assert graded(root) == []


@pytest.mark.parametrize(
    "text",
    [
        "[a](docs/real.md), [b](https://example.com/a.md), [c](#top), [d](mailto:a@b.co)",
        "`[a](gone.md)` <!-- [b](gone.md) -->\n\n```\n[c](gone.md)\n```",
        "[a](path/to/x.md), [b](docs/{name}.md), ![c](logo.png)",
        "[a](build/report.md), [b](../../sibling/notes.md)",
    ],
)
def test_links_in_instructions_that_lose_nothing(repo, text):
    assert graded(repo({"api/AGENTS.md": text, "docs/real.md": "Real.\n", ".gitignore": "build/\n"})) == []


BUNDLE = {".claude/skills/audit/references/licences.md": "MIT\n", ".claude/skills/audit/scripts/scan.py": ""}


@pytest.mark.parametrize(
    "body", ["Read `references/licenses.md`.", fenced("sh", 'cat "${CLAUDE_SKILL_DIR}/references/licenses.md"')]
)
def test_a_misspelt_bundled_file_in_code(repo, body):
    namesake = {"guides/other/references/licenses.md": ""}
    (finding,) = lint(repo(BUNDLE | namesake | skill(".claude", body=body)))
    assert finding.message.endswith('Did you mean "references/licences.md"?')


@pytest.mark.parametrize("body", ["Run `scripts/report.py`.", "Tools:\n\n- `scripts/report.py` sums up."])
def test_a_missing_script_of_the_skill(repo, body):
    assert graded(repo(BUNDLE | skill(".claude", body=body))) == [("skill-link-missing", "warning")]


@pytest.mark.parametrize(
    "body",
    [
        "Read `docs/gone.md` and `assets/logo.svg`.",
        "Create `scripts/extra.py`.",
        "Check `plugins/<plugin>/SOURCE.md` and its `references/manifest.json`.",
        "You start the suite, and not `scripts/dev.sh`.",
        "It runs a hook if one exists:\n- `scripts/before.py`\n- `scripts/after.py`",
        "```\nRead `references/gone.md`.\n```",
        "Run `scripts/build.py`.",
        "The release guide has `references/steps.md`.",
    ],
)
def test_code_spans_that_name_no_bundled_file(repo, body):
    others = {"scripts/build.py": "", "guides/release/references/steps.md": ""}
    assert lint(repo(BUNDLE | others | skill(".claude", body=body))) == []


@pytest.mark.parametrize(
    ("body", "expected"), [("Close $ARGUMENTS[1].", ["argument-off-by-one"]), ("Move $0 to $ARGUMENTS[1].", [])]
)
def test_an_index_of_the_arguments_counts_from_zero_too(repo, body, expected):
    text = f"---\ndescription: Tidies tickets.\nargument-hint: <ticket>\n---\n{body}\n"
    assert [finding.rule for finding in lint(repo({".claude/commands/tidy.md": text}))] == expected


@pytest.mark.parametrize(
    ("home", "written", "meant"),
    [
        (".claude", "$CLAUDE_SKILL_DIR/run.py", "${CLAUDE_SKILL_DIR}"),
        (".claude", "${CLAUDE_PLUGIN_ROOT}/skills/audit/run.py", "${CLAUDE_PROJECT_DIR}/.claude"),
        (".", "$CLAUDE_PLUGIN_ROOT/skills/audit/run.py", "${CLAUDE_PLUGIN_ROOT}"),
        (".", "${CLAUDE_PLUGIN_ROOT}/skills/audit/run.py", None),
        (".claude", "${CLAUDE_PLUGIN_ROOT}/hooks/of-the-plugin-that-you-write.py", None),
    ],
)
def test_a_folder_variable_that_is_not_filled_in_gets_a_spelling_that_is(repo, home, written, meant):
    files = skill(home, body=f"Run `python3 {written}`.") | {f"{home}/skills/audit/run.py": ""}
    findings = lint(repo(files | (PLUGIN if home == "." else {})))
    assert [finding.message.rpartition(". ")[2] for finding in findings] == ([f"Write {meant}"] if meant else [])


def test_instructions_in_a_projects_settings_never_reach_the_model(repo):
    assert graded(repo({".claude/settings.json": Json({"claudeMd": "Use tabs."})})) == [("ignored-key", "error")]
