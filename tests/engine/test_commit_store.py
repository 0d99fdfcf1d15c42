"""A commit stands in for the disk: the hosts find the same in either."""

import pytest

from engram_lint.engine.checking import run_rules
from engram_lint.engine.project import Options, Project
from engram_lint.repository.commit import CommitStore
from tests.builders import Link, Script, skill
from tests.builders.claude import claude_hook
from tests.cases import CASES
from tests.trees import git, write

TREES = {case.id: case.broken for case in CASES[::6]} | {
    "links": skill("tools", "allowed-tools: exec")
    | {
        ".claude/skills": Link("../tools/skills"),
        "AGENTS.md": Link("AGENTS.md"),
        "api/AGENTS.md": Link("../gone.md"),
        "web/AGENTS.md": Link("../docs/été.md"),
        "docs/été.md": "x" * 33_000,
    },
    "execute-bit": claude_hook(command='"$CLAUDE_PROJECT_DIR"/guard.sh') | {"guard.sh": Script(executable=False)},
}


def findings(root, store=None):
    project = Project(str(root), [str(root)], None, Options(tracked=True))
    return [diagnostic.finding() for diagnostic in run_rules(project.load(store=store).setups).diagnostics]


@pytest.mark.parametrize("name", TREES)
def test_a_commit_gives_the_findings_of_its_checkout_after_the_files_are_gone(repo, name):
    root = repo(TREES[name])
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Add the files")
    on_disk = findings(root)
    write(root, dict.fromkeys(TREES[name]))
    with CommitStore(str(root), "HEAD") as store:
        assert findings(root, store) == on_disk
