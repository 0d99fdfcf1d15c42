"""Every kind of clone gives the findings of a full one on Linux."""

import json
import os
import subprocess

import pytest

from engram_lint.engine.project import Options, projects_for
from tests.builders import Link, Pipe, Script, skill
from tests.builders.claude import claude_hook
from tests.trees import COMMAND, PROJECT, brief, git, lint, posix_only, rules, snapshot, write

WITH_AND_WITHOUT_TRACKED = pytest.mark.parametrize("flags", [[], ["--tracked"]], ids=["disk", "tracked"])
GUARD = claude_hook(command='"$CLAUDE_PROJECT_DIR"/guard.sh')
LINKED = skill(".agents", "allowed-tools: exec") | {
    "AGENTS.md": "# Rules\n",
    "CLAUDE.md": Link("AGENTS.md"),
    "shared/mcp.json": '{"mcpServers": {},}\n',
    ".mcp.json": Link("shared/mcp.json"),
    ".claude/skills": Link("../.agents/skills"),
    "api/AGENTS.md": Link("../gone.md"),
    "web/AGENTS.md": Link("AGENTS.md"),
}


def committed(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add the files")
    return root


def clone(root, *options):
    copy = root.with_name(root.name + "-clone")
    git(root, "clone", "-q", *options, root.as_uri(), copy)
    return copy


def findings(cli, root, *flags):
    return json.loads(cli(root, "--format", "json", *flags).out)["findings"]


@WITH_AND_WITHOUT_TRACKED
def test_links_checked_out_as_text_are_followed(repo, cli, flags):
    root = committed(repo(LINKED))
    expected = findings(cli, root, *flags)
    assert {"broken-link", "invalid-syntax"} <= {finding["rule"] for finding in expected}
    assert findings(cli, clone(root, "-c", "core.symlinks=false"), *flags) == expected


def test_a_fix_goes_to_the_target_and_never_to_the_link(repo, cli):
    root = clone(committed(repo(LINKED)), "-c", "core.symlinks=false")
    cli(root, "--fix", "--unsafe-fixes")
    changed = git(root, "diff", "--name-only").stdout.split()
    assert "shared/mcp.json" in changed
    assert not [name for name in changed if isinstance(LINKED[name], Link)]


def test_an_open_link_does_not_stand_in_for_its_target(repo):
    root = clone(committed(repo(LINKED)), "-c", "core.symlinks=false")
    (project,) = projects_for([root], Options())
    as_opened = project.check({f"{project.root}/.mcp.json": b"shared/mcp.json"})
    assert [d.message for d in as_opened.diagnostics] == [d.message for d in project.check().diagnostics]


def test_a_file_put_in_a_links_place_is_a_file(repo):
    root = committed(repo({"shared/mcp.json": "{}", ".mcp.json": Link("shared/mcp.json")}))
    git(root, "config", "core.symlinks", "true")
    assert brief(lint(write(root, {".mcp.json": "{"}))) == [".mcp.json:1:1 invalid-syntax"]


@WITH_AND_WITHOUT_TRACKED
@pytest.mark.parametrize("kept", [".claude", ".agents", "api"])
def test_a_sparse_checkout_gives_the_full_result(repo, cli, flags, kept):
    root = committed(repo(LINKED))
    expected = findings(cli, root, *flags)
    git(root, "sparse-checkout", "set", kept)
    assert not (root / "shared").exists()
    assert findings(cli, root, *flags) == expected


def test_a_file_outside_a_sparse_checkout_is_not_fixed(repo, cli):
    root = committed(repo({"api/.mcp.json": '{"mcpServers": {},}', "web/a.txt": ""}))
    git(root, "sparse-checkout", "set", "web")
    before = snapshot(root)
    assert (cli(root, "--fix").code, snapshot(root)) == (1, before)


def test_what_a_partial_clone_lacks_is_neither_fetched_nor_reported(repo):
    root = committed(repo(skill(".agents") | {"api/.mcp.json": "{", "web/.mcp.json": "["}))
    git(root, "config", "uploadpack.allowFilter", "true")
    assert lint(clone(root, "--filter=blob:none", "--sparse")) == []


@WITH_AND_WITHOUT_TRACKED
@pytest.mark.parametrize(("in_index", "expected"), [("+x", []), ("-x", ["hook-script-not-runnable"])])
def test_the_execute_bit_is_the_one_in_the_index(repo, cli, flags, in_index, expected):
    root = committed(repo(GUARD | {"guard.sh": Script(executable=in_index == "-x")}))
    git(root, "update-index", f"--chmod={in_index}", "guard.sh")
    assert [found["rule"] for found in findings(cli, root, *flags) if found["severity"] != "note"] == expected


@WITH_AND_WITHOUT_TRACKED
def test_an_ordinary_run_starts_git_twice(repo, cli, monkeypatch, flags):
    root = committed(repo(GUARD | {"guard.sh": Script(), "AGENTS.md": "A", "CLAUDE.md": Link("AGENTS.md")}))
    started = []

    class Counted(subprocess.Popen):
        def __init__(self, command, **options):
            started.append(command)
            super().__init__(command, **options)

    monkeypatch.setattr(subprocess, "Popen", Counted)
    cli(root, *flags)
    # Once for the index, and once for what the change removes.
    assert len(started) == 2


def test_gits_refusal_is_passed_on(repo, cli, monkeypatch):
    root = committed(repo(skill(".agents")))
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    tracked, plain = cli(root, "--tracked"), cli(root)
    assert (tracked.code, plain.code) == (2, 0)
    assert "--add safe.directory" in tracked.err
    assert "--add safe.directory" in plain.err


def test_a_nested_ignore_file_that_is_a_pipe_does_not_stall_the_run(repo):
    assert rules(lint(repo({"d/.gitignore": Pipe(), "d/.mcp.json": "{"}))) == ["invalid-syntax"]


def test_a_closed_folder_is_one_finding(repo, monkeypatch):
    root, scandir = repo(skill(".claude") | {"CLAUDE.md": "@.claude/notes.md", ".claude/notes.md": "A"}), os.scandir

    def refuse(path):
        if "/.claude" in path:
            raise PermissionError
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert [(finding.path, finding.rule) for finding in lint(root)] == [(".claude", "unreadable-file")]


@posix_only("closes a file descriptor in the child process")
@pytest.mark.parametrize(("path", "expected"), [(".", {"version": 1, "findings": []}), ("gone", None)])
def test_a_closed_standard_error_leaves_the_output_alone(repo, path, expected):
    done = subprocess.run(
        [*COMMAND, "--format", "json", path],
        cwd=repo({"AGENTS.md": "A"}),
        env=os.environ | {"PYTHONPATH": str(PROJECT)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: os.close(2),
    )
    assert json.loads(done.stdout or "null") == expected
