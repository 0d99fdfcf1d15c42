"""The cache: a served result is always the one that a fresh run would give."""

import ast
import contextlib
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import engram_lint
from engram_lint.commands import cache, lint
from engram_lint.errors import CannotLintError
from tests.builders import Json, Script, mcp_json, skill, subagent
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config
from tests.trees import git, write

PACKAGE = Path(engram_lint.__file__).parent
FILES = (
    claude_hook(matcher="Bash", command='"$CLAUDE_PROJECT_DIR"/h/guard.sh')
    | skill(".claude", body="Read [the steps](steps.md), `src/a.py` and run `npm run check`.")
    | subagent(".claude", "tools: Reed")
    | mcp_json(command="npx -y notes")
    | codex_config('model_instructions_file = "../rules.md"')
    | {
        "h/guard.sh": Script("#!/bin/sh\nif grep -q rm; then echo Blocked >&2; exit 2; fi\n"),
        ".claude/skills/audit/steps.md": "Go.\n",
        ".github/instructions/a.instructions.md": '---\napplyTo: "src\\\\*.py"\n---\nBe brief.\n',
        "CLAUDE.md": "@rules.md\n",
        "AGENTS.md": "See `src/a.py`.\n",
        "rules.md": "Be kind.\n",
        "src/a.py": "a = 1\n",
        "package.json": Json({"scripts": {"check": "true"}}),
        ".gitignore": "build/\n",
        ".engram-lint.toml": 'extend = "team.toml"\n',
        "team.toml": '[[expect]]\nrun = "make"\nverdict = "allowed"\nhosts = ["codex"]\n',
    }
)
NEW_NAMES = [
    "claude.md",
    ".claude/hooks.json",
    "pkg/AGENTS.md",
    ".cursorrules",
    "build/a",
    "h/guard.sh",
    "notes.txt",
    "a.sln",
]


def run(root, *words):
    """The outcome, and whether the cache served it."""
    linted = []

    def fresh(words):
        linted.append(words)
        return lint.main(words)

    with contextlib.chdir(root):
        try:
            return cache.outcome_of(list(words), fresh), not linted
        except CannotLintError as error:
            return str(error), False


def change_something(root, chance):
    present = sorted(path for path in root.rglob("*") if ".git" not in path.parts and not path.is_dir())
    path, new = chance.choice(present), root / chance.choice([*NEW_NAMES, *FILES])
    new.parent.mkdir(parents=True, exist_ok=True)
    match chance.choice(
        ["edit", "edit", "rename", "delete", "mode", "link", "add", "ignore", "stage", "unstage", "commit"]
    ):
        case "edit" if path.is_file() and (data := bytearray(path.read_bytes())):
            # Neither its size nor its time gives this edit away.
            status = path.stat()
            data[chance.randrange(len(data))] = ord("x")
            path.write_bytes(data)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        case "rename":
            path.replace(new)
        case "delete":
            path.unlink()
        case "mode" if path.is_file():
            path.chmod(path.stat().st_mode ^ 0o111)
        case "link":
            path.unlink()
            path.symlink_to(os.path.relpath(new, path.parent))
        case "add" if not new.is_symlink():
            new.write_text('{"hooks": {}}')
        case "ignore" if not (root / ".gitignore").is_symlink():
            (root / ".gitignore").write_text(f"{new.name}\n{path.name}\n")
        case "stage":
            git(root, "add", "-A")
        case "unstage":
            git(root, "rm", "-qf", "--cached", "--ignore-unmatch", str(path))
        case "commit":
            git(root, "commit", "-qam", "Change", "--allow-empty")


@pytest.mark.parametrize("seed", range(6))
def test_what_is_served_is_what_a_fresh_run_gives(repo, cli, seed):
    root, chance, served = repo(FILES), random.Random(seed), []
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    words = ["--notes", *(["--tracked"] if seed % 2 else [])]
    for _ in range(30):
        outcome, was_served = run(root, *words)
        if was_served:
            assert outcome == tuple(cli(root, *words))
        served.append(was_served)
        change_something(root, chance)
    assert True in served and False in served[1:]


def test_unrelated_files_and_edits_are_no_miss(repo):
    root = repo({name: FILES[name] for name in FILES if ".github" not in name} | {"pyproject.toml": "a = 1\n"})
    git(root, "add", "-A")
    run(root, "--tracked")
    write(root, {"notes.txt": "a", "src/b.py": "b", "src/a.py": "a = 2", "pyproject.toml": "a = 2\n"})
    git(root, "add", "-A")
    assert run(root, "--tracked")[1]


def test_a_variable_and_a_file_outside_are_asked_again(repo, tmp_path, monkeypatch):
    write(tmp_path, {"team.toml": "", "other/config.toml": "sandbox = 1"})
    root = repo({".engram-lint.toml": 'extend = "../team.toml"'})
    assert [run(root, "--user")[1] for _ in range(2)] == [False, True]
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "other"))
    assert [run(root, "--user")[1] for _ in range(2)] == [False, True]
    write(tmp_path, {"team.toml": "\n"})
    assert not run(root, "--user")[1]


def test_a_file_that_is_saved_during_a_run_leaves_no_stale_entry(repo, cli):
    root = repo(FILES)

    def interrupted(words):
        code = lint.main(words)
        write(root, mcp_json(command="npx"))
        return code

    with contextlib.chdir(root):
        cache.outcome_of([], interrupted)
    assert run(root) == (tuple(cli(root)), False)


def test_an_entry_holds_no_text_and_any_damage_is_a_miss(repo, scratch_home):
    root = repo(FILES)
    outcome, _ = run(root)
    (entry,) = (scratch_home / ".cache/engram-lint").iterdir()
    whole, chance = entry.read_bytes(), random.Random(0)
    assert "Reed" in outcome.output and b"Reed" not in whole and b"steps.md" not in whole
    for index in chance.sample(range(len(whole)), 8):
        entry.write_bytes(whole[:index] + b"A" + whole[index + 1 :] if index % 2 else whole[:index])
        assert run(root)[0] == outcome


def process(root, *words, **options):
    command = [sys.executable, *options.pop("flags", ()), "-m", "engram_lint", *words]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)} | options
    return subprocess.Popen(
        command, cwd=root, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )


def test_runs_at_the_same_time_agree_and_a_served_one_imports_no_host_or_schema(repo, cli):
    root = repo(FILES)
    fresh = cli(root)
    assert {each.communicate() for each in [process(root) for _ in range(3)]} == {(fresh.out, fresh.err)}
    output, imports = process(root, flags=["-X", "importtime"]).communicate()
    assert output == fresh.out
    assert (
        "engram_lint.commands.cache" in imports and "jsonschema" not in imports and "engram_lint.hosts" not in imports
    )


def test_nothing_is_kept_with_no_cache_in_a_checkout_or_where_it_cannot_be(repo, cli, scratch_home, tmp_path):
    root = repo(FILES)
    (tmp_path / "file").write_text("")
    runs = [
        process(root, "--no-cache"),
        *(process(root, XDG_CACHE_HOME=str(each)) for each in (root / "c", tmp_path / "file")),
    ]
    assert {each.communicate()[0] for each in runs} == {cli(root).out}
    assert not (scratch_home / ".cache").exists() and not (root / "c").exists()


ASKS_THE_WORLD = {
    *("open", "input", "subprocess", "pathlib", "shutil", "glob", "time", "random", "socket", "tempfile"),
    *(f"os.path.{name}" for name in "exists lexists isdir isfile islink realpath abspath expanduser getsize".split()),
    *(f"os.{name}" for name in "environ getenv getcwd listdir scandir walk stat lstat readlink access".split()),
}
# Each with what it reads that is no part of a repository, or is never cached.
EXEMPT = {
    "syntax/schema.py": "our schemas",
    "syntax/effects.py": "our schemas",
    "syntax/swallowed_keys.py": "our schemas",
    "rules/evidence.py": "our examples",
    "reports/terminal.py": "the terminal, which is in the cache's key",
    "engine/setups.py": "ENGRAM_LINT_DEBUG, after a crash",
    "views/tokenizer.py": "a vocabulary, for budget",
}


def test_all_that_a_lint_reads_passes_through_a_recorded_question():
    found = []
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        is_outside = name.startswith(("repository/", "lsp/", "cli.py")) or name in EXEMPT
        if is_outside or (name.startswith("commands/") and "lint" not in name):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            used = [ast.unparse(node)] if isinstance(node, ast.Attribute) else []
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
                used = [node.func.id]
            elif isinstance(node, ast.Import):
                used = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                used = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
            if (
                isinstance(node, ast.Attribute)
                and node.attr in ("_store", "_ask")
                and "repository" in ast.unparse(node)
            ):
                used = ["open"]
            found += [f"{name}:{node.lineno}: {each}" for each in used if each in ASKS_THE_WORLD]
    assert found == []
