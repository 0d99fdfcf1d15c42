"""The command's contract: exit codes, streams, paths, and the Python API."""

import contextlib
import dataclasses
import io
import json
import os
import subprocess
import sys

import pytest

import engram_lint
from engram_lint.rules import RULES
from tests.builders import Link, Script, skill, subagent
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_hook
from tests.trees import COMMAND, PROJECT, brief, git, lint, run, snapshot, write

WARNING = skill(".devin", "name: audit\nagent: lawyer")
ERROR = codex_hook(timeout=2.5)
# No host looks there, and only Devin would refuse it.
NOTE = skill("tools", "description: Use when: asked")


@pytest.mark.parametrize(
    ("files", "arguments", "code"),
    [
        (WARNING, [], 1),
        (WARNING, ["--fail-on", "error"], 0),
        (ERROR, ["--fail-on", "error"], 1),
        (NOTE, ["--notes"], 0),
        (NOTE, ["--fail-on", "note"], 1),
        (WARNING, ["--format", "sarif"], 1),
        ({}, ["missing"], 2),
        ({}, ["--host", "no-such-host"], 2),
        ({}, ["--select", "no-such-rule"], 2),
        ({}, ["explain", "no-such-rule"], 2),
    ],
)
def test_exit_code(repo, cli, files, arguments, code):
    assert cli(repo(files), *arguments).code == code


def test_findings_go_to_stdout_and_the_summary_to_stderr(repo, cli):
    _, out, err = cli(repo(WARNING | ERROR | NOTE))
    assert [line.split(":")[0] for line in out.splitlines()] == [".codex/hooks.json", ".devin/skills/audit/SKILL.md"]
    assert err.startswith("1 error, 1 warning in 3 agent files.")


def test_a_run_without_agent_files_says_so(repo, cli):
    assert cli(repo({"main.py": ""})) == (0, "", "No agent files found.\n")


def test_json_has_the_contracted_fields_and_equals_the_api(repo, cli):
    root = repo(skill(".devin", "agent: reveiwer") | subagent(".devin") | NOTE)
    report = json.loads(cli(root, "--format", "json").out)
    with contextlib.chdir(root):
        findings = list(map(dataclasses.asdict, engram_lint.lint()))
    assert report == json.loads(json.dumps({"version": 1, "findings": findings}))
    fields = ["path", "line", "column", "end_line", "end_column", "severity", "rule", "host", "message", "related"]
    assert all(list(finding) == fields for finding in report["findings"])
    assert {finding["severity"] for finding in report["findings"]} == {"warning", "note"}


def test_the_api_raises_where_the_command_exits_2(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        engram_lint.lint([tmp_path / "missing"])


def test_a_file_is_judged_with_its_repository_and_paths_follow_the_working_directory(repo):
    root = repo(WARNING | ERROR | {"src/a.py": ""} | skill(".devin", "agent: reviewer", name="b") | subagent(".devin"))
    assert lint(root, ".devin/skills/b/SKILL.md") == []
    assert lint(root / "src") == []
    assert brief(lint(root / "src", "../.devin")) == ["../.devin/skills/audit/SKILL.md:4:8 unknown-agent-profile"]


def test_standard_input_is_linted_in_its_repository(repo, cli, monkeypatch):
    root = repo(subagent(".devin"))
    before = snapshot(root)
    for text, arguments, code, out in [
        (b"---\nagent: reviewer\n---\n", [], 0, ""),
        (b"---\nagent: lawyer\n---\n", [], 1, ".devin/skills/new/SKILL.md:2:8: warning"),
        (b"---\ntriggers: user\n---\n", ["--fix"], 0, '---\ntriggers: ["user"]\n---\n'),
    ]:
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text)))
        outcome = cli(root, "--stdin-filename", ".devin/skills/new/SKILL.md", *arguments)
        assert (outcome.code, outcome.out[: len(out) or None]) == (code, out)
    assert snapshot(root) == before


def test_a_crashing_rule_exits_2_and_hides_nothing(repo, cli, monkeypatch):
    monkeypatch.setitem(RULES, "timeout-unit", RULES["timeout-unit"]._replace(check=lambda _: 1 / 0))
    code, out, err = cli(repo(WARNING))
    assert (code, "unknown-agent-profile" in out, "timeout-unit crashed" in err) == (2, True, True)


def test_explain_lists_the_rules_and_gives_evidence_and_examples(tmp_path, cli):
    assert all(rule in cli(tmp_path, "explain").out for rule in RULES)
    text = cli(tmp_path, "explain", "unknown-agent-profile").out
    assert all(part in text for part in ("Claude Code 2.", "replayed on the binary", "Broken (Devin", "Fixed (Devin"))


def test_the_result_is_the_same_outside_git_without_git_and_in_a_worktree(repo, tmp_path):
    files = WARNING | {".gitignore": "build/\n", "build/AGENTS.md": "x" * 40_000, "été 2/AGENTS.md": "x" * 40_000}
    files |= {".codex/config.toml": ""}
    root = repo(files)
    expected = run(root).stdout
    assert len(expected.splitlines()) == 3
    assert run(write(tmp_path / "plain", files)).stdout == expected
    assert run(root, environment={"PATH": str(tmp_path)}).stdout == expected
    assert run(root, environment={"LC_ALL": "C", "LANG": "C"}).stdout == expected
    git(root, "add", ".")
    git(root, "commit", "-m", "Add")
    git(root, "worktree", "add", tmp_path / "worktree")
    assert run(tmp_path / "worktree").stdout == expected

    outer = repo({})
    git(outer, "-c", "protocol.file.allow=always", "submodule", "add", root, "lib")
    assert run(outer / "lib").stdout == expected
    assert run(outer).stdout == ""


def test_a_closed_pipe_ends_the_run_quietly(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(repo(WARNING), capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


def test_a_lint_imports_neither_the_tokenizer_nor_the_language_server(repo):
    command = [COMMAND[0], "-X", "importtime", *COMMAND[1:], repo(WARNING)]
    imports = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, check=False).stderr
    assert "jsonschema" in imports
    assert not any(name in imports for name in ("tiktoken", "pygls", "markdown_it", "pathspec"))


def test_text_past_the_read_limit_comes_back_whole_from_fix(tmp_path):
    text = "x" * 5_000_000
    assert run(tmp_path, "--fix", "--stdin-filename", "AGENTS.md", input=text).stdout == text


def test_a_folder_takes_in_what_is_linked_into_it(repo):
    root = repo(skill(".agents", "allowed-tools: exec") | {".claude/skills": Link("../.agents/skills")})
    assert brief(lint(root, ".claude")) == [".agents/skills/audit/SKILL.md:3:16 unknown-tool"]


def test_outside_git_a_file_has_the_working_directory_as_its_context(tmp_path):
    root = write(tmp_path, {"AGENTS.md": "x" * 20_000, "a/AGENTS.md": "x" * 20_000, "a/.claude/settings.json": "{}"})
    assert lint(root, "a/AGENTS.md") == lint(root) != []


def test_tracked_sees_a_sparse_checkout_whole_and_the_removal_of_an_ignored_script(repo, cli):
    files = skill(".devin", "agent: reviewer") | subagent(".devin") | {".gitignore": "*.sh\n", "a.sh": Script()}
    root = repo(files | claude_hook(command='"$CLAUDE_PROJECT_DIR"/a.sh'))
    git(root, "add", "--force", ".")
    git(root, "commit", "-m", "Add")
    git(root, "sparse-checkout", "set", ".devin/skills", ".claude")
    assert not (root / ".devin/agents").exists()
    assert cli(root, "--tracked").code == 0
    git(root, "rm", "a.sh")
    assert "hook-script-missing" in cli(root, "--tracked").out
