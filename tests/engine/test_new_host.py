"""A host is one package and one entry in the list."""

import json
import subprocess
import sys

import pytest

from engram_lint.hosts import HOSTS, programs
from tests import made_up_host
from tests.builders import Json, skill
from tests.cases import CASES
from tests.made_up_host import load
from tests.trees import PROJECT, git, lint, write

WREN_FILE = ".wren/hooks.json"
BROKEN_PUBLISHED_SKILL = {"skills/audit/SKILL.md": "---\ndescription: [a\n  b: c\nname: {\n---\n"}


@pytest.fixture
def wren(monkeypatch):
    monkeypatch.setitem(HOSTS, "wren", made_up_host.HOST)


def hooks(event="tool.before", **handler):
    return {WREN_FILE: Json({event: [{"run": "true"} | handler]})}


@pytest.mark.parametrize(
    ("files", "rule", "advice"),
    [
        (hooks(run="./gone.sh"), "hook-script-missing", "Add the script"),
        (hooks(waitMs=30), "timeout-unit", "Write 30000"),
        (hooks("PreToolUse"), "hook-unknown-event", '"tool.before"'),
        (hooks(matcher="Bash"), "hook-matcher-never-matches", '"terminal"'),
    ],
)
def test_the_shared_rules_speak_in_the_new_hosts_terms(repo, wren, files, rule, advice):
    (finding,) = lint(repo(files))
    assert (finding.rule, finding.host) == (rule, "wren")
    assert "Wren" in finding.message and advice in finding.message


def test_its_milliseconds_are_not_read_as_seconds(repo, wren):
    assert lint(repo(hooks(waitMs=30_000, matcher="terminal"))) == []


def test_the_commands_and_the_user_folder_know_it(repo, cli, wren, scratch_home):
    write(scratch_home, hooks())
    (view,) = json.loads(cli(repo({}), "inspect", "--user", "--host", "wren", "--format", "json").out)["hosts"]
    assert (view["host"], [hook["event"] for hook in view["hooks"]]) == ("wren", ["tool.before"])


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["."], 1, "Wren"),
        (["--format", "sarif"], 1, "timeout-unit"),
        (["--diff", "--unsafe-fixes"], 1, "30000"),
        (["explain"], 0, "timeout-unit"),
        (["explain", "timeout-unit"], 0, "Broken"),
        (["inspect"], 0, "tool.before"),
        (["budget"], 0, ""),
        (["can", "run", "ls", "--host", "wren"], 0, "unknown"),
        (["diff", "HEAD"], 0, "tool.before"),
    ],
)
def test_every_command_works_with_only_the_parts_that_a_host_must_have(repo, cli, wren, arguments, code, words):
    root = repo({})
    git(root, "commit", "--allow-empty", "-m", "Start")
    outcome = cli(write(root, hooks(waitMs=30)), *arguments)
    assert (outcome.code, words in outcome.out) == (code, True), outcome


@pytest.mark.parametrize("files", [BROKEN_PUBLISHED_SKILL, *(case.broken for case in CASES[::10] if case.places)])
def test_it_changes_no_other_hosts_findings(repo, monkeypatch, files):
    root = repo(files | hooks())
    before = lint(root, notes=True)
    assert any(finding.severity != "note" for finding in before)
    monkeypatch.setitem(HOSTS, "wren", made_up_host.HOST)
    assert lint(root, notes=True) == before


def test_a_host_that_crashes_does_not_hide_the_others_findings(repo, cli, wren, monkeypatch):
    monkeypatch.setattr(load, "load", lambda loader: 1 / 0)
    code, out, err = cli(repo(hooks() | skill(".claude", "allowed-tools: exec")))
    assert code == 2
    assert "[unknown-tool]" in out
    assert "loading Wren's files crashed (ZeroDivisionError)" in err


def test_only_the_hosts_that_have_a_place_are_imported(repo):
    script = "import sys, engram_lint; engram_lint.lint(sys.argv[1]); print(*sys.modules)"
    root = repo(skill(".claude"))
    done = subprocess.run([sys.executable, "-c", script, root], cwd=PROJECT, capture_output=True, text=True, check=True)
    modules = done.stdout.split()
    assert [host.id for host in programs() if f"{host.package}.load" in modules] == ["claude"]
    assert [name for name in modules if "examples" in name] == []
