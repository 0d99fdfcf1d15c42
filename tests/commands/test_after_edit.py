"""`engram-lint after-edit`. hosts/test_after_edit.py checks that the real programs pass its answer on."""

import io
import json
import shlex
import subprocess
import sys

import pytest

from engram_lint.commands import after_edit
from engram_lint.hosts import programs
from tests.builders import Link, Script
from tests.builders.claude import claude_hook, settings
from tests.decisions import Model
from tests.trees import PROJECT, lint, posix_only

from .after_edit_recipes import FAULTY_SERVERS, RECIPES, SERVERS

FAULTY = settings() | {SERVERS: FAULTY_SERVERS, "src/app.py": ""}


def patch(*headers):
    return "*** Begin Patch\n" + "".join(f"*** {header}\n+x\n" for header in headers) + "*** End Patch\n"


def call(tool, **arguments):
    return {"tool_name": tool, "tool_input": arguments}


EDITS = {
    "claude": [lambda path: call("Write", file_path=path), lambda path: call("Edit", file_path=path)],
    "codex": [lambda path: call("apply_patch", command=patch("Add File: a.txt", f"Update File: {path}"))],
    "copilot": [
        lambda path: {"toolName": "create", "toolArgs": {"path": path}},
        lambda path: {"toolName": "edit", "toolArgs": {"path": path}},
        lambda path: {"toolName": "apply_patch", "toolArgs": patch(f"Add File: {path}")},
    ],
    "gemini": [lambda path: call("write_file", file_path=path), lambda path: call("replace", file_path=path)],
    "cursor": [lambda path: call("Write", file_path=path)],
    "devin": [lambda path: call("write", file_path=path), lambda path: call("edit", file_path=path)],
}


@pytest.fixture
def hook(cli, monkeypatch):
    def invoke(folder, payload, words=("after-edit", "--host", "claude")):
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return cli(folder, *words)

    return invoke


def told(outcome):
    assert (outcome.code, outcome.err) == (0, "")
    return json.loads(outcome.out)["hookSpecificOutput"]["additionalContext"] if outcome.out else ""


@pytest.mark.parametrize("host", [host.id for host in programs()])
def test_each_recipe_fires_after_an_edit_and_speaks_only_of_that_file(repo, hook, host):
    tree = repo(FAULTY | RECIPES[host])
    [loaded] = Model(tree, host).setup.hooks
    words = shlex.split(loaded.command.text.partition("||")[0])[1:]
    for edit in EDITS[host]:
        payload = edit(str(tree / SERVERS))
        assert loaded.fires_for(payload.get("tool_name") or payload["toolName"])
        outcome = hook(tree, payload, words)
        assert outcome.code == 0
        assert f"{SERVERS}:1: " in json.dumps(json.loads(outcome.out))
        assert hook(tree, edit(str(tree / "src/app.py")), words) == (0, "", "")


def test_the_recipes_have_no_finding_alone_or_together(repo):
    together = {name: text for files in RECIPES.values() for name, text in files.items()}
    for files in (*RECIPES.values(), together):
        assert [finding.message for finding in lint(repo(files))] == []


def test_a_path_counts_from_the_folder_that_the_input_names(repo, hook, tmp_path):
    tree = repo(FAULTY)
    moved = call("apply_patch", command=patch("Update File: a.json", f"Move to: ../{SERVERS}").replace("\n", "\r\n"))
    text = told(hook(tmp_path, moved | {"cwd": str(tree / "src")}, ("after-edit", "--host", "codex")))
    [finding] = lint(tree)
    assert text.splitlines()[1:] == [f"{SERVERS}:1: {finding.severity} [{finding.rule}] {finding.message}"]


def test_a_related_place_counts(repo, hook):
    tree = repo(claude_hook(command='"$CLAUDE_PROJECT_DIR"/check.sh') | {"check.sh": Script("#!/bin/sh\n", False)})
    assert ".claude/settings.json:" in told(hook(tree, call("Write", file_path="check.sh")))


@posix_only("needs a privilege to make links")
def test_a_file_counts_when_it_is_edited_through_a_link(repo, hook):
    assert told(hook(repo(FAULTY | {"servers.json": Link(SERVERS)}), call("Edit", file_path="servers.json")))


def test_a_read_a_note_and_a_finding_in_the_baseline_are_not_told(repo, hook, cli):
    tree, edit = repo(FAULTY), call("Edit", file_path=SERVERS)
    assert told(hook(tree, call("Read", file_path=SERVERS))) == ""
    as_note = f'[severity]\n{lint(tree)[0].rule} = "note"\n'
    assert told(hook(repo(FAULTY | {".engram-lint.toml": as_note}), edit)) == ""
    cli(tree, "--write-baseline")
    assert told(hook(tree, edit)) == ""


def test_a_long_list_is_cut(repo, hook):
    servers = {f"notes{number}": {"command": f"notes{number} --quiet"} for number in range(14)}
    tree = repo(settings() | {SERVERS: json.dumps({"mcpServers": servers}, indent=2)})
    lines = told(hook(tree, call("Write", file_path=SERVERS))).splitlines()
    assert (len(lines), lines[-1]) == (12, "Run engram-lint to see the other 4.")


ODD = [b"", b"[]", b"\xff{", b"[" * 100_000, {}, {"tool_name": ["Write"], "tool_input": 1, "cwd": 1}]


@pytest.mark.parametrize("host", EDITS)
def test_odd_input_never_blocks(repo, hook, host):
    tree = repo(FAULTY)
    for payload in (*ODD, EDITS[host][0]("a\0b"), EDITS[host][0](None)):
        outcome = hook(tree, payload, ("after-edit", "--host", host))
        assert (outcome.code, outcome.out) == (0, "")
        assert outcome.err.count("\n") <= 1


def test_a_failure_of_ours_never_blocks(repo, hook, monkeypatch):
    edit = call("Write", file_path=SERVERS)
    outcome = hook(repo(FAULTY | {".engram-lint.toml": "select = ["}), edit)
    assert (outcome.code, outcome.out, ".engram-lint.toml" in outcome.err) == (0, "", True)
    monkeypatch.setattr(after_edit, "findings_in", lambda root: 1 / 0)
    assert hook(repo(FAULTY), edit) == (0, "", "engram-lint: internal error (ZeroDivisionError)\n")


@pytest.mark.parametrize("words", [(), ("--host", "claud")])
def test_wrong_arguments_do_not_exit_with_a_refusal(repo, hook, words):
    outcome = hook(repo({}), {}, ("after-edit", *words))
    assert (outcome.code, "claude,codex" in outcome.err) == (1, True)


def test_the_command_imports_no_host_until_it_needs_one():
    code = "import sys, engram_lint.commands.after_edit; sys.exit('engram_lint.hosts' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=PROJECT, check=False).returncode == 0
