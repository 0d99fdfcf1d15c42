"""How often `diff --fail-on wider` fails on real commits that touch agent files, and why.

    python benchmarks/gate.py [--rows] FOLDER ...

Each FOLDER holds clones with their history. Nothing is checked out or run.
"""

import argparse
import contextlib
import io
import json
import re
import subprocess
from collections import Counter
from pathlib import Path

from engram_lint.cli import main as engram_lint

COMMITS_IN_EACH = 6
AGENT_FILES = [
    *(f":(glob)**/.{folder}/**" for folder in "agents claude codex cursor devin gemini".split()),
    *(f":(glob).github/{folder}/**" for folder in "agents copilot hooks instructions prompts skills".split()),
    *(f":(glob)**/{name}" for name in "AGENTS.md CLAUDE.md GEMINI.md copilot-instructions.md .mcp.json".split()),
]


def git(root, *words):
    return subprocess.run(["git", *words], cwd=root, capture_output=True, text=True, errors="replace").stdout


def frontmatter(root, commit, name):
    found = re.match(r"(?s)\ufeff?---\r?\n.*?\n---", git(root, "show", f"{commit}:{name}"))
    return found and found[0]


def only_edits_prose(root, commit):
    names = git(root, "diff-tree", "-r", "-z", "--name-only", f"{commit}^", commit).split("\0")[:-1]
    if not all(name.endswith((".md", ".mdc")) for name in names):
        return False
    return all(frontmatter(root, f"{commit}^", name) == frontmatter(root, commit, name) for name in names)


def rows_of(root, commit):
    """None where the clone lacks a part of the commit or its parent."""
    output = io.StringIO()
    with (
        contextlib.chdir(root),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(io.StringIO()) as errors,
    ):
        code = engram_lint(["diff", f"{commit}^", commit, "--format", "json"])
    if "internal error" in errors.getvalue():
        raise SystemExit(f"{root.name} {commit}: {errors.getvalue()}")
    return None if code == 2 else json.loads(output.getvalue())["changes"]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--rows", action="store_true", help="print the rows that fail the gate")
    arguments = parser.parse_args()
    counts, repositories = Counter(), set()
    for root in (root for folder in arguments.folders for root in sorted(folder.iterdir()) if root.is_dir()):
        log = git(
            root, "log", "--format=%H", "--min-parents=1", "--no-merges", f"-{COMMITS_IN_EACH}", "--", *AGENT_FILES
        )
        for commit in log.split():
            rows = rows_of(root, commit)
            if rows is None:
                counts["could not be compared"] += 1
                continue
            repositories.add(root)
            failing = [row for row in rows if row["direction"] in ("wider", "unknown")]
            is_prose = only_edits_prose(root, commit)
            counts["commits"] += 1
            counts["only edit prose"] += is_prose
            counts["only edit prose, and fail"] += is_prose and bool(failing)
            if failing:
                counts["fail as wider" if failing[0]["direction"] == "wider" else "fail only as unknown"] += 1
            for row in failing if arguments.rows else ():
                fields = [row[name] for name in ("direction", "host", "kind", "subject", "detail", "effect")]
                print(root.name, commit[:8], "prose" if is_prose else "", *fields, sep="\t")
    print(f"{len(repositories)} repositories:", ", ".join(f"{count} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
