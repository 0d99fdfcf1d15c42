"""What a store says that a change removes."""

import os

import pytest

from engram_lint.repository.checkout import CheckoutStore, TrackedStore
from engram_lint.repository.commit import CommitStore
from tests.builders import Json
from tests.trees import git, write

CODE = "".join(f"line {number}\n" for number in range(20))
BEFORE = {
    "AGENTS.md": "See `src/app.py`, `src/db.py` and `docs/`. Run `npm run lint`, `npm run dev` and `make ship`.\n",
    "src/app.py": CODE,
    "src/db.py": "db\n",
    "src/other.py": "other\n",
    "docs/guide.md": "A guide\n",
    "package.json": Json({"version": "1", "scripts": {"lint": "eslint .", "dev": "vite", "unnamed": "true"}}),
    "Makefile": ".PHONY: ship\nship: build\n\t./ship\nbuild:\n\tcc\n",
}
AFTER = {
    "src/app.py": None,
    "src/main.py": CODE,
    "src/db.py": None,
    "docs/guide.md": None,
    "manual/guide.md": "A guide\n",
    "package.json": Json({"scripts": {"check": "eslint ."}}),
    "Makefile": ".PHONY: ship\nbuild:\n\tcc\n",
}
PATHS = {"docs/": "manual/", "src/app.py": "src/main.py", "src/db.py": None}
COMMANDS = [("Makefile", "ship", None), ("package.json", "lint", "check"), ("package.json", "dev", None)]
NOTHING = ({}, [])


@pytest.fixture
def root(repo):
    root = repo(BEFORE)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    return root


def answers(root, kind, *arguments, **options):
    store, prefix = kind(root.as_posix(), *arguments, **options), f"{root.as_posix()}/"
    paths, commands = (ask((f"{prefix}AGENTS.md",)) for ask in (store.removed_paths, store.removed_commands))
    return (
        {old.removeprefix(prefix): new and new.removeprefix(prefix) for old, new in paths.items()},
        [(file.removeprefix(prefix), *names) for file, *names in commands],
    )


def test_a_change_is_seen_on_disk_then_in_the_index_then_between_commits(root):
    write(root, AFTER)
    assert answers(root, CheckoutStore) == (dict.fromkeys(PATHS), COMMANDS)
    assert answers(root, TrackedStore) == NOTHING
    git(root, "add", "-A")
    assert answers(root, CheckoutStore) == answers(root, TrackedStore) == (PATHS, COMMANDS)
    git(root, "commit", "-qm", "Remove")
    assert answers(root, CheckoutStore) == answers(root, TrackedStore) == answers(root, CommitStore, "HEAD") == NOTHING
    assert answers(root, CommitStore, "HEAD", since="HEAD^") == (PATHS, COMMANDS)
    assert answers(root, TrackedStore, with_new_files=True, since="HEAD^") == (PATHS, COMMANDS)


@pytest.mark.parametrize("kind", [CheckoutStore, TrackedStore])
def test_an_unrelated_change_leaves_the_answers_the_same(root, kind):
    scripts = {"lint": "eslint src", "dev": "vite"}
    write(root, {"src/other.py": None, "new.py": "", "package.json": Json({"version": "2", "scripts": scripts})})
    git(root, "add", "-A")
    assert answers(root, kind) == NOTHING


@pytest.mark.parametrize("kind", [CheckoutStore, TrackedStore])
def test_nothing_is_removed_before_the_first_commit(repo, kind):
    root = repo(BEFORE)
    git(root, "add", "-A")
    assert answers(write(root, AFTER), kind) == NOTHING


def test_a_file_that_was_never_committed_is_not_removed(root):
    write(root, {"AGENTS.md": "See `new.py`.\n", "new.py": ""})
    git(root, "add", "-A")
    assert answers(write(root, {"new.py": None}), CheckoutStore) == NOTHING


def test_a_missing_file_is_listed_once(root):
    write(root, {"docs/guide.md": None})
    assert CheckoutStore(root.as_posix()).listing().files_below("/docs/") == ["guide.md"]


def test_no_filter_runs(root, tmp_path):
    write(root, AFTER | {".gitattributes": "* filter=x diff=x\n"})
    git(root, "add", "-A")
    for key in ("filter.x.smudge", "filter.x.clean", "diff.x.textconv", "diff.x.command", "diff.external"):
        git(root, "config", key, f"touch {tmp_path.as_posix()}/ran")
    # git compares the content of a file that is no older than the index.
    os.utime(root / ".git/index", (1, 1))
    assert answers(root, CheckoutStore) == answers(root, TrackedStore) == (PATHS, COMMANDS)
    assert not (tmp_path / "ran").exists()
