"""What `target-removed` says on real commits that delete or rename a file, or drop a script or a make target.

    python benchmarks/removed_targets.py [--commits N] [--older] FOLDER ...

Each FOLDER holds clones with their history. Each commit is linted against its parent; nothing is checked out or run.
Every finding is printed with its line, to be judged.
"""

import argparse
import re
import subprocess
from collections import Counter
from pathlib import Path

from engram_lint.analysis.references import removed_targets
from engram_lint.engine.checking import run_rules
from engram_lint.engine.project import Options, Project
from engram_lint.errors import CannotLintError
from engram_lint.model import RuleId
from engram_lint.repository.commit import CommitStore

RECENT, OLDER = 300, 1500
COMMAND_FILES = [":(glob)**/package.json", ":(glob)**/Makefile"]


def git(root, *words):
    return subprocess.run(["git", *words], cwd=root, capture_output=True, text=True, errors="replace").stdout


def commits_of(root, most, reach=RECENT):
    """Of the recent commits, the latest that delete or rename a file, and the latest that seem to drop a command."""
    recent = git(root, "rev-list", "--no-merges", "--min-parents=1", f"-{reach}", "HEAD").split()
    if not recent:
        return []
    log = ["log", "--no-walk=unsorted", "--no-renames", "--no-textconv", "--no-ext-diff"]
    deleting = git(root, *log, "--format=%H", "--no-patch", "--diff-filter=D", *recent).split()
    patches = git(root, *log, "--format=%x00%H", "--unified=0", *recent, "--", *COMMAND_FILES).split("\0")[1:]
    dropping = [patch.split()[0] for patch in patches if commands_in(patch, "-") - commands_in(patch, "+")]
    return list(dict.fromkeys(deleting[:most] + dropping[:most]))


def older_commits_of(root, most):
    usual = set(commits_of(root, most))
    return [commit for commit in commits_of(root, 2 * most, OLDER) if commit not in usual]


def commands_in(patch, sign):
    return set(re.findall(rf'(?m)^[{sign}](?: +"([^"]+)": "[a-z.][^"]* |([\w-]+):(?!=))', patch))


def findings_of(project, commit):
    with CommitStore(project.root, commit, since=f"{commit}^") as store:
        setups = project.load(store=store).setups
        # The other rules are run only where they may change the result.
        if not any(map(removed_targets, setups)):
            return []
        found, crashes = run_rules(setups)
        if crashes:
            raise SystemExit(f"{project.root} {commit}: {crashes}")
        return [each for each in found if each.rule is RuleId.TARGET_REMOVED and each.severity != "note"]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=40, help="how many commits of each kind to take from each clone")
    parser.add_argument("--older", action="store_true", help="take the commits before those")
    arguments = parser.parse_args()
    counts = Counter()
    for root in (root for folder in arguments.folders for root in sorted(folder.resolve().iterdir()) if root.is_dir()):
        project = Project(root.as_posix(), [root.as_posix()], None, Options())
        before = counts["findings"]
        for commit in (older_commits_of if arguments.older else commits_of)(root, arguments.commits):
            try:
                findings = findings_of(project, commit)
            except CannotLintError:
                counts["commits that could not be read"] += 1
                continue
            counts.update({"commits": 1, "commits with findings": bool(findings), "findings": len(findings)})
            for found in findings:
                place, source = found.defect.place, found.source
                where = f"{source.path.removeprefix(project.root)[1:]}:{place.line}"
                line = source.text[slice(*source.line_at(place.span.start))].strip()
                fields = (found.defect.fault, found.advice, found.fit_to_show(line))
                print(root.name, commit[:8], where, *fields, sep="\t", flush=True)
        counts.update({"repositories": 1, "repositories with findings": counts["findings"] > before})
    print(", ".join(f"{count} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
