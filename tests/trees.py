"""Writes small repositories for tests, and lints them."""

import contextlib
import os
import posixpath
import re
import subprocess
import sys
from pathlib import Path

import pytest

import engram_lint
from engram_lint.engine.project import Options, distinct, projects_for
from engram_lint.model.examples import Removed
from tests.builders import Link, Pipe, Script, text_of

PROJECT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "engram_lint"]


def write(root, files):
    """Lay files over a folder. A content is text, bytes, None to delete, or one of the kinds that examples use."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if os.name == "nt" and re.search(r'[\0-\x1f"*:<>?\\|\ud800-\udfff]', name):
            pytest.skip("Not on Windows: it forbids a character of a file's name")
        if sys.platform == "darwin" and re.search(r"[\ud800-\udfff]", name):
            pytest.skip("Not on macOS: a file's name must be UTF-8")
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Link):
            # Windows has one kind of link for files and another for folders, and wants its own separator.
            target = os.path.normpath(content.target) if os.name == "nt" else content.target
            path.symlink_to(target, target_is_directory=_leads_to_a_folder(root, name, files))
        elif isinstance(content, Pipe):
            if os.name == "nt":
                pytest.skip("Not on Windows: a folder cannot hold a named pipe")
            os.mkfifo(path)
        elif content is not None:
            path.write_bytes(
                content if isinstance(content, bytes) else text_of(content).encode(errors="surrogateescape")
            )
            if isinstance(content, Script) and content.executable:
                path.chmod(0o755)
    return root


def _leads_to_a_folder(root, link, files):
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link), files[link].target))
    return (root / target).is_dir() or any(name.startswith(f"{target}/") for name in files)


def git(root, *arguments, check=True):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, capture_output=True, text=True, check=check)


def checkout(root, files):
    git(write(root, files), "init", "-q")
    if os.name == "nt":
        # There, only git's index can hold an execute bit.
        for name, is_executable in scripts_in(files).items():
            git(root, "add", "--chmod=+x" if is_executable else "--chmod=-x", "--", name, check=False)
    if removed := [name for name, content in files.items() if isinstance(content, Removed)]:
        # A file with the text of a removed one is where that has moved to.
        texts = {files[name].text for name in removed}
        git(root, "add", "--", *(name for name in files if name in removed or files[name] not in texts))
        git(root, "commit", "-qm", "Add the files")
        git(write(root, dict.fromkeys(removed)), "add", "-A")
    return root


def scripts_in(files):
    """For each file that is a script, whether it is executable."""
    found = {}
    for name, content in files.items():
        if isinstance(content, Script):
            found[name] = content.executable
        elif isinstance(content, str | bytes) and content[:2] in ("#!", b"#!"):
            found[name] = False
    return found


def snapshot(root):
    """Each file's content and mode."""
    paths = (path for path in root.rglob("*") if ".git" not in path.parts and path.is_file())
    return {path.relative_to(root).as_posix(): (path.read_bytes(), path.stat().st_mode) for path in paths}


def lint(root, *paths, notes=False):
    """With `notes`, also those that show only if their rule is asked for, so that a test sees each excuse."""
    with contextlib.chdir(root):
        if not notes:
            return [finding for finding in engram_lint.lint(paths or ".") if finding.severity != "note"]
        results = [project.check() for project in projects_for(paths or ["."], Options())]
        assert [crash for result in results for crash in result.crashes] == []
        for result in results:
            result.diagnostics += result.idle
        return [diagnostic.finding() for diagnostic in distinct(results)]


def brief(findings):
    return [f"{finding.path}:{finding.line}:{finding.column} {finding.rule}" for finding in findings]


def rules(findings):
    return [finding.rule for finding in findings]


def posix_only(because):
    return pytest.mark.skipif(os.name == "nt", reason=f"Not on Windows: it {because}")


def unavailable(reason):
    """Skip a test that needs something from outside, except in CI."""
    (pytest.fail if os.environ.get("ENGRAM_LINT_NO_SKIPS") else pytest.skip)(reason)


def run(root, *arguments, environment=None, **options):
    """The command in a process of its own."""
    variables = os.environ | {"PYTHONPATH": str(PROJECT)} | (environment or {})
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | options
    return subprocess.run([*COMMAND, *arguments], cwd=root, env=variables, check=False, **options)


def said_by_copilot(root):
    return [f"{f.severity} {f.rule}" for f in lint(root, notes=True) if f.host == "copilot"]


def said_of_cursor(root):
    findings = lint(root, notes=True)
    return [f"{finding.severity} {finding.rule}" for finding in findings if "Cursor" in finding.message]


def graded(root):
    """Each finding's rule and severity, without the notes on the specification."""
    return [(f.rule, f.severity) for f in lint(root, notes=True) if f.rule != "agent-skills-spec"]
