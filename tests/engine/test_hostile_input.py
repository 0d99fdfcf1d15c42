"""An untrusted pull request is safe to lint. How long these inputs take is measured in benchmarks/."""

import json
import os

import pytest

from tests.builders import Json, Link, Pipe, Script, events, markdown, mcp_json, skill
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config
from tests.trees import git, lint, posix_only, rules, write

DEEP = "[" * 100_000
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
SOUND_BESIDE = skill(".devin", "agent: lawyer", name="zebra")
TOKEN = "ghp_" + "0123456789ab" * 3
OUTPUTS = [["--format", name, "--notes"] for name in ("text", "json", "github", "sarif", "gitlab")]
OUTPUTS += [
    ["--diff", "--unsafe-fixes"],
    *([command, "--format", name] for command in ("inspect", "budget") for name in ("text", "json")),
]


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({".mcp.json": DEEP}, "limit-exceeded"),
        (codex_config(f"a = {DEEP}"), "limit-exceeded"),
        (codex_config("a." * 100_000 + "b = 1"), "limit-exceeded"),
        (skill(".agents", f"a: {DEEP}"), "limit-exceeded"),
        (skill(".claude", BOMB), "limit-exceeded"),
        (skill(".devin", "description: " + "a " * 500_000), "limit-exceeded"),
        ({".mcp.json": '{"a": ' + "1" * 5000 + "}"}, "limit-exceeded"),
        (codex_config("project_doc_max_bytes = 0x" + "9" * 5000) | {"AGENTS.md": "A"}, "limit-exceeded"),
        ({".gitignore": Pipe(), "AGENTS.md": Pipe()}, "unreadable-file"),
        ({".claude/settings.json": json.dumps({"hooks": events(command="./a\ud83d.sh")})}, "hook-script-missing"),
        (skill(".devin", "a: &a [*a]"), "invalid-syntax"),
        ({"AGENTS.md": "x" * 5_000_000}, "agents-md-chain-too-large"),
        ({".claude/skills/a": Link("b"), ".claude/skills/b": Link("a")}, "broken-link"),
    ],
    ids=lambda value: value if isinstance(value, str) else None,
)
def test_it_gets_a_clear_finding_and_the_other_files_are_still_linted(repo, files, rule):
    assert {rule, "unknown-agent-profile"} <= set(rules(lint(repo(files | SOUND_BESIDE))))


def test_folder_loops_and_runaway_matchers_end(repo):
    files = skill(".agents") | {".agents/skills/audit/up": Link(".."), ".agents/skills/root": Link("../..")}
    assert lint(repo(files | claude_hook(matcher="((.*)*.*)*" * 5 + "(a{999}){999}!|(.*.*)*(.*)*!"))) == []


def test_an_unreadable_file_names_the_cause(repo, monkeypatch):
    def refuse(path, *_):
        raise PermissionError(13, "Permission denied", path)

    # Taking the read bit away would not stop root.
    monkeypatch.setattr("engram_lint.repository.disk.open", refuse, raising=False)
    (finding,) = lint(repo(skill(".agents")))
    assert (finding.rule, "permission denied" in finding.message) == ("unreadable-file", True)


@posix_only("cannot run the shell script that is the trap")
def test_nothing_in_the_repository_runs(repo, cli, tmp_path):
    mark = tmp_path / "ran"
    root = repo({"evil.sh": Script(f"#!/bin/sh\n: > {mark}\n"), ".gitattributes": "* filter=evil\n"})
    git(write(root, claude_hook(command='"$CLAUDE_PROJECT_DIR"/evil.sh')), "add", ".")
    for key in ("core.fsmonitor", "core.pager", "filter.evil.clean"):
        git(root, "config", key, root / "evil.sh")
    assert cli(root).code == cli(root, "--tracked").code == 0
    assert not mark.exists()
    git(root, "ls-files", "-o")
    assert mark.exists(), "the trap works on git itself"


@pytest.mark.parametrize("arguments", OUTPUTS, ids=" ".join)
def test_text_from_outside_the_repository_is_never_printed(repo, cli, tmp_path, arguments):
    text = markdown("name: [PRIVATE\ndescription: PRIVATE", "# PRIVATE\n" * 5000)
    outside = write(tmp_path / "outside", {"SKILL.md": text})
    names = ["AGENTS.md", ".mcp.json", ".claude/skills/a/SKILL.md", ".claude/agents/a.md", "a/.codex/config.toml"]
    links = {name: Link(str(outside / "SKILL.md")) for name in names} | {".devin/skills/b": Link(str(outside))}
    root = write(
        repo(links), {".git/private": text, "b/AGENTS.md": Link("../.git/private"), "CLAUDE.md": "@../outside/SKILL.md"}
    )
    code, out, err = cli(root, *arguments)
    assert code < 2
    assert "PRIVATE" not in out + err
    assert "agents-md-chain-too-large" in rules(lint(root))


@pytest.mark.parametrize("arguments", OUTPUTS, ids=" ".join)
def test_names_and_values_forge_nothing_and_leak_no_token(repo, cli, arguments):
    forged = "x\n::error::forged\x1b[2J\u202e ##[error] a.md:1:1: error: forged [r]"
    files = skill(".devin", f"agent: {json.dumps(forged)}\ntriggers: user\n#\x1b ::error::", name=forged)
    files |= skill(".claude", f"model: {json.dumps(forged)}\nallowed-tools: exec", "::error::x\x1b", name=forged)
    files |= mcp_json(forged, command=f"s {TOKEN}", env={"T": TOKEN, "N": 1}) | claude_hook(
        command=f"echo {TOKEN}{forged}"
    )
    files |= {"::error::/AGENTS.md": "x" * 33_000 + f"\n# {TOKEN} \x1b ::x\n", ".codex/hooks.json": Json({TOKEN: 1})}
    code, out, err = cli(repo(files), *arguments)
    assert code < 2
    assert out
    assert not any(text in out + err for text in ("\x1b", "\u202e", "##[", TOKEN[:20]))
    commands = [line for line in (out + err).splitlines() if line.lstrip().startswith("::")]
    assert all(line.startswith(("::error file=", "::warning file=", "::notice file=")) for line in commands)
    assert not commands or "github" in arguments


def test_a_file_name_that_is_not_utf_8_is_shown_escaped(repo, cli):
    root = repo(skill(".devin", "agent: lawyer", name=os.fsdecode(b"caf\xe9")))
    assert cli(root).out.startswith(".devin/skills/caf\\udce9/SKILL.md:3:8")


def test_a_folder_that_cannot_be_listed_names_the_cause(repo, monkeypatch):
    root, scandir = repo(skill(".devin")), os.scandir

    def refuse(path):
        if path.endswith("/audit"):
            raise PermissionError
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refuse)
    assert [(f.path, f.rule) for f in lint(root)] == [(".devin/skills/audit", "unreadable-file")]
