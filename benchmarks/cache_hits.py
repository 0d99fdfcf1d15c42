"""How many real commits, replayed in order, the cache serves.

    python benchmarks/cache_hits.py [--commits N] FOLDER ...

Each FOLDER holds clones with their history. Each is checked out afresh in a scratch folder, and nothing of it is run.
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

from gate import AGENT_FILES

from engram_lint.commands import cache, lint


def git(root, *words):
    options = ["-c", f"core.hooksPath={os.devnull}"]
    return subprocess.run(["git", *options, *words], cwd=root, capture_output=True, text=True)


def is_served(root):
    linted = []
    with chdir(root):
        cache.outcome_of(["--tracked"], lambda words: linted.append(words) or lint.main(words))
    return not linted


def replay(source, commits):
    """Whether each is served, and whether it touches an agent file. It is linted as the pre-commit hook sees it."""
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = f"{scratch}/cache"
        root = Path(scratch, "clone")
        git(scratch, "clone", "-q", "--shared", "--no-checkout", source.resolve(), root)
        history = git(root, "rev-list", "--first-parent", "--reverse", f"-{commits + 2}", "HEAD").stdout.split()
        for number, (parent, commit) in enumerate(pairwise(history)):
            git(root, "update-ref", "--no-deref", "HEAD", parent)
            if git(root, "read-tree", "--reset", "-u", commit).returncode:
                # The clone lacks one of its files.
                return
            served = is_served(root)
            if number:
                yield served, bool(git(root, "diff-tree", "-r", parent, commit, "--", *AGENT_FILES).stdout)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=20, help="the latest of each repository")
    arguments = parser.parse_args()
    total, repositories = Counter(), 0
    for source in (each for folder in arguments.folders for each in sorted(folder.iterdir()) if each.is_dir()):
        if counts := Counter(replay(source, arguments.commits)):
            total, repositories = total + counts, repositories + 1
    served, others = total[True, True] + total[True, False], total[True, False] + total[False, False]
    print(f"{served} of {total.total()} commits in {repositories} repositories: {served / total.total():.0%}")
    print(f"{total[True, False]} of the {others} that touch no agent file: {total[True, False] / others:.0%}")


if __name__ == "__main__":
    main()
