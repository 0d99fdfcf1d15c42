"""`engram-lint can`, and the expectations that rest on it."""

import json

import pytest

from tests.builders import events, subagent
from tests.builders.claude import settings
from tests.builders.codex import codex_config
from tests.trees import brief, lint, write

PUSH = "git push --force"
DENIES = settings(permissions={"defaultMode": "default", "deny": ["Bash(git push *)", "Read(./.env)"]})
NEVER_ASKS = codex_config('approval_policy = "never"')
ALLOWS = {"allow": ["Bash(git *)"]}


def answers(cli, root, *arguments):
    return json.loads(cli(root, "can", *arguments, "--format", "json").out)["answers"]


def expect(verdict="denied", more=""):
    return {".engram-lint.toml": f'[[expect]]\nrun = "{PUSH}"\nverdict = "{verdict}"\n{more}'}


def test_each_host_in_use_answers_with_its_deciding_line(repo, cli):
    root = repo(DENIES | NEVER_ASKS)
    codex, claude = answers(cli, root, "run", PUSH)
    assert (codex["host"], codex["verdict"]) == ("codex", "allowed")
    assert (claude["verdict"], claude["reason"]) == ("denied", "Bash(git push *)")
    assert claude["decided_by"] == {"path": ".claude/settings.json", "line": 5}
    assert "git -C . push" in cli(root, "can", "run", PUSH).out
    assert [answer["verdict"] for answer in answers(cli, root, "read", ".env", "--host", "claude")] == ["denied"]


def test_a_path_counts_from_the_working_directory(repo, cli):
    root = repo(settings(permissions={"deny": ["Edit(/api/gen/**)"]}) | {"api/x": ""})
    assert answers(cli, root, "write", "api/../api/gen/a.py")[0]["verdict"] == "denied"
    assert answers(cli, root, "write", "gen/a.py")[0]["verdict"] != "denied"


def test_as_asks_for_a_subagent(repo, cli):
    root = repo(subagent(".claude", "tools: Read") | NEVER_ASKS)
    assert [answer["verdict"] for answer in answers(cli, root, "write", "a", "--as", "reviewer")] == [
        "unknown",
        "denied",
    ]
    assert cli(root, "can", "write", "a", "--as", "nobody").code == 2


@pytest.mark.parametrize("question", [["run", ""], ["run", "echo 'a"], ["fly", "a"], ["read"]])
def test_a_question_that_cannot_be_parsed_exits_2(repo, cli, question):
    assert cli(repo(DENIES), "can", *question).code == 2


@pytest.mark.parametrize(
    ("hook", "may_block"),
    [
        (events(matcher="Bash", command="npx checker"), True),
        (events(matcher="Edit", command="npx checker"), False),
        (events("PostToolUse", "Bash", command="npx checker"), False),
        (events(matcher="Bash", command="echo noted"), False),
    ],
)
def test_only_a_guard_that_sees_the_call_and_may_block_counts(repo, cli, hook, may_block):
    root = repo(settings(permissions=ALLOWS, hooks=hook) | expect())
    assert bool(answers(cli, root, "run", PUSH)[0]["hooks"]) is may_block
    (finding,) = [finding for finding in lint(root) if finding.rule == "expectation-not-met"]
    assert ("name it with guard" in finding.message) is may_block


def test_each_host_that_falls_short_is_reported_on_its_deciding_line(repo):
    findings = lint(repo(settings(permissions=ALLOWS) | NEVER_ASKS | expect()))
    assert [(finding.host, finding.path, finding.line) for finding in findings] == [
        ("claude", ".claude/settings.json", 4),
        ("codex", ".codex/config.toml", 1),
    ]
    assert "deny" in findings[0].message and "prefix_rule" in findings[1].message


@pytest.mark.parametrize(
    ("lists", "met"),
    [("deny", {"denied", "asks"}), ("ask", {"asks"}), ("allow", {"allowed"})],
)
def test_which_answers_meet_which_expectations(repo, lists, met):
    files = settings(permissions={lists: ["Bash(git push *)"]})
    assert {verdict for verdict in ("denied", "asks", "allowed") if not lint(repo(files | expect(verdict)))} == met


def test_a_named_host_is_checked_even_when_its_files_are_gone(repo):
    assert brief(lint(repo(expect(more='hosts = ["codex"]')))) == [".engram-lint.toml:2:7 expectation-not-met"]
    assert lint(repo(DENIES | NEVER_ASKS | expect(more='hosts = ["claude"]'))) == []


def test_it_works_with_the_baseline_and_a_named_settings_file(repo, cli, tmp_path):
    root = repo(NEVER_ASKS | expect())
    assert [cli(root).code, cli(root, "--write-baseline").code, cli(root).code] == [1, 0, 0]
    assert cli(write(root, expect("asks"))).code == 1
    outside = write(tmp_path / "outside", expect(more='hosts = ["codex"]'))
    assert cli(repo({}), "--config", outside / ".engram-lint.toml").code == 1


@pytest.mark.parametrize(
    ("table", "line"),
    [
        ('verdict = "denied"', 1),
        ('run = "a"\nread = "b"\nverdict = "denied"', 3),
        ('run = "a"', 1),
        ('run = "a"\nverdict = "deny"', 3),
        ('run = "echo \'a"\nverdict = "denied"', 2),
        ('run = "a"\nverdict = "denied"\nhosts = ["engram"]', 4),
        ('run = "a"\nverdict = "denied"\nhost = ["codex"]', 4),
    ],
)
def test_a_malformed_expectation_exits_2_with_its_line(repo, cli, table, line):
    code, _, err = cli(repo({".engram-lint.toml": f"[[expect]]\n{table}\n"}))
    assert code == 2 and f".engram-lint.toml:{line}:" in err


@pytest.mark.parametrize(
    ("event", "permissions", "verdict"),
    [
        ("PreToolUse", {"defaultMode": "dontAsk"}, "unknown"),
        ("PreToolUse", {"defaultMode": "default"}, "unknown"),
        ("PreToolUse", {"ask": ["Bash(git *)"]}, "asks"),
        ("PreToolUse", {"deny": ["Bash(git *)"]}, "denied"),
        ("PermissionRequest", {"ask": ["Bash(git *)"]}, "unknown"),
        ("PermissionRequest", {"defaultMode": "dontAsk"}, "denied"),
    ],
)
def test_a_hook_that_approves_may_take_the_place_of_the_user(repo, cli, event, permissions, verdict):
    answer = {"permissionDecision": "allow"} if event == "PreToolUse" else {"decision": {"behavior": "allow"}}
    output = json.dumps({"hookSpecificOutput": {"hookEventName": event, **answer}})
    root = repo(settings(permissions=permissions, hooks=events(event, command=f"echo '{output}'")))
    assert answers(cli, root, "run", PUSH)[0]["verdict"] == verdict


def test_an_answer_points_at_settings_that_do_not_load(repo, cli):
    (answer,) = answers(cli, repo({".claude/settings.json": '{"permissions": {"deny": ["Bash"],}}'}), "run", PUSH)
    assert "does not load" in answer["reason"]
    assert answer["decided_by"]["path"] == ".claude/settings.json"


def test_a_guard_that_a_subfolder_does_not_get_does_not_count_there(repo, cli):
    root = repo(settings(hooks=events(command="npx checker")) | {"api/x": ""})
    assert answers(cli, root, "run", PUSH)[0]["hooks"]
    assert not answers(cli, root / "api", "run", PUSH)[0]["hooks"]


def test_a_command_without_quotes_is_explained(repo, cli):
    code, _, err = cli(repo(DENIES), "can", "run", "git", "push", "--force")
    assert code == 2 and "in quotes" in err
