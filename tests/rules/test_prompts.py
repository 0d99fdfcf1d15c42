"""What a prompt loses on its way to the model: arguments and subagents' names."""

import pytest

from tests.builders import fenced, markdown, skill, subagent
from tests.builders.claude import MAPS_PLUGIN, claude_skill
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, write

HINT = 'argument-hint: "<text>"'


def command(body, fields=HINT):
    return {".claude/commands/audit.md": markdown(f"description: Audit.\n{fields}", body)}


FAULTS = [
    Fault({".claude/commands/readme.md": "Describe $1.\n"}, "argument-off-by-one", "$0"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "readme of commands": {".claude/commands/README.md": "Use $1 for an argument.\n"},
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ("- `$ARGUMENTS` - PR number (optional)", []),
        ("Fix issue #$ARGUMENTS.", []),
        ("- `$ARGUMENTS` - what to look for", ["argument-overwrites-text"]),
    ],
)
def test_one_word_of_arguments_never_reaches_the_second(repo, usage, expected):
    text = f"{usage}\n\n```sh\ngit log | awk '/fix/ {{ n[$1]++ }}'\n```\n"
    assert rules(lint(repo({".claude/commands/check.md": text}))) == expected


@pytest.mark.parametrize(("hint", "expected"), [("create|drop name", []), ("name", ["argument-off-by-one"])])
def test_the_word_after_a_subcommand_is_rightly_the_second(repo, hint, expected):
    assert (
        rules(lint(repo(claude_skill("migrate", "Create the migration $1.", f"argument-hint: {hint}\n")))) == expected
    )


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
    files = MAPS_PLUGIN | subagent(".", file="check") | skill(".", body=f"{written}\n\n{written}")
    (finding,) = lint(write(tmp_path, files))
    assert finding.message.endswith(f'Did you mean "{meant}"?')
    assert [place.line for place in finding.related] == [finding.line + 2]


@pytest.mark.parametrize(
    "name", ["maps:Reviewer", "general_purpose", "explore", "fork", "other:tracer", "agent-name", "<agent>", "maps:{x}"]
)
def test_a_subagent_type_that_may_well_exist(tmp_path, name):
    assert graded(write(tmp_path, MAPS_PLUGIN | subagent(".") | skill(".", body=f'subagent_type="{name}"'))) == []


def test_a_subagent_type_that_may_be_the_users_own_is_a_note(tmp_path):
    write(tmp_path, {"CLAUDE.md": 'Use subagent_type="tracer".\n'})
    assert graded(tmp_path) == [("unknown-subagent-type", "note")]
    assert graded(write(tmp_path, {".engram-lint.toml": 'known-agents = ["tracer"]\n'})) == []


@pytest.mark.parametrize(
    ("body", "expected"), [("Close $ARGUMENTS[1].", ["argument-off-by-one"]), ("Move $0 to $ARGUMENTS[1].", [])]
)
def test_an_index_of_the_arguments_counts_from_zero_too(repo, body, expected):
    text = f"---\ndescription: Tidies tickets.\nargument-hint: <ticket>\n---\n{body}\n"
    assert [finding.rule for finding in lint(repo({".claude/commands/tidy.md": text}))] == expected
