"""Codex's .rules files."""

import json

import pytest

from tests.decisions import Model
from tests.rules.rules_file_samples import INVALID, VALID
from tests.trees import brief, lint, rules

PATH = ".codex/rules/default.rules"
NO_PUSH = {".codex/rules/git.rules": 'prefix_rule(["git", ["push", "reset"]], "forbidden")\n'}


@pytest.mark.parametrize("text", VALID)
def test_a_valid_file_gets_no_warning(repo, text):
    assert lint(repo({PATH: text})) == []


@pytest.mark.parametrize("text", INVALID)
def test_one_error_is_one_finding_and_turns_every_file_off(repo, text):
    tree = repo(NO_PUSH | {PATH: text})
    (finding,) = lint(tree)
    assert (finding.path, finding.severity) == (PATH, "error")
    model = Model(tree, "codex")
    assert model.setup.permissions == []
    assert model.verdict("run", "git push") == "allowed"


def test_an_error_is_placed_after_accents_and_crlf(repo):
    text = '# Règles\r\nprefix_rule(["é", "è"], decision = "deny")\r\n'
    assert brief(lint(repo({PATH: text}))) == [f"{PATH}:2:36 invalid-permission-rule"]


@pytest.mark.parametrize(
    ("pattern", "is_dead"),
    [
        ('["git", "push --force"]', True),
        ('["rm", "-r -f"]', True),
        ('["git", ["push", "reset --hard"]]', True),
        ('["curl", "|", "sh"]', True),
        ('["git", "push", "--force*"]', True),
        ('["bash", "-lc", "make test"]', False),
        ('["git", "commit", "-m", "work in progress"]', False),
        ('["/Applications/My App/run"]', False),
        ('["rg", "-g", "*"]', False),
    ],
)
def test_a_word_that_no_command_has(repo, pattern, is_dead):
    findings = lint(repo({PATH: f'prefix_rule({pattern}, "forbidden")'}))
    assert rules(findings) == ["permission-never-matches"] * is_dead


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        ('# Block pushes.\nprefix_rule(["git", "push"])', "warning"),
        ('prefix_rule(["git", "push"], justification = "Pushing is not allowed.")', "warning"),
        ('prefix_rule(["gh"], justification = "It requires explicit human approval.")', "warning"),
        ('prefix_rule(["git", "push", "--force"])', "warning"),
        ('prefix_rule(["make"], justification = "Does not need approval.")', "note"),
        ('prefix_rule(["make"])\nprefix_rule(["ls"])', "note"),
        ('# Safe: it never writes.\nprefix_rule(["git", "log"])', "note"),
        ('prefix_rule(["git", "log"])', "note"),
    ],
)
def test_a_missing_decision_is_a_warning_only_where_a_ban_is_meant(repo, text, severity):
    (finding,) = lint(repo({PATH: text}), notes=True)
    assert (finding.rule, finding.severity) == ("permission-without-decision", severity)


@pytest.mark.parametrize("pattern", ['["git push", "npm publish"]', '["mkfs", "dd if=", "wipefs"]'])
def test_a_list_of_commands_is_not_fixed_by_splitting_one_of_them(repo, cli, pattern):
    text = f'prefix_rule({pattern}, "forbidden")'
    tree = repo({PATH: text})
    (finding,) = lint(tree)
    assert "one rule for each command" in finding.message
    cli(tree, "--fix", "--unsafe-fixes")
    assert (tree / PATH).read_text() == text


def test_notes_and_samples_beside_the_rules_are_left_alone(repo):
    files = {f".codex/rules/{name}": 'prefix_rule(["a"])' for name in ("README.md", "team.rules.example")}
    assert lint(repo(files), notes=True) == []


def test_a_comment_suppresses_a_finding(repo):
    text = '# engram-lint: ignore[permission-never-matches]\nprefix_rule(["my tool"], "forbidden")\n'
    assert lint(repo({PATH: text}), notes=True) == []


def test_inspect_shows_each_alternative_with_its_line(repo, cli):
    shown = json.dumps(json.loads(cli(repo(NO_PUSH), "inspect", "--format", "json").out))
    for rule in ("git push", "git reset"):
        assert f'"rule": "{rule}", "state": "denied"' in shown


@pytest.mark.parametrize(
    "text",
    [
        'A = ["a"]\n' + "A = A + A\n" * 60,
        "A = [" + '"a", ' * 100 + "]\nfor a in A:\n for b in A:\n  for c in A:\n   for d in A:\n    pass\n",
        "A = " + "1 + " * 50_000 + "1",
    ],
    ids=["doubling", "loops", "deep"],
)
def test_a_file_that_is_too_much_to_follow_makes_the_answer_unknown(repo, text):
    tree = repo(NO_PUSH | {PATH: text})
    assert rules(lint(tree, notes=True)) == ["limit-exceeded"]
    assert Model(tree, "codex").verdict("run", "git push") == "unknown"
