"""`diff` and `audit` on each change of tests/powers.toml."""

import json
import os
import tomllib
from pathlib import Path

import pytest

from tests.trees import git, write

CHANGES = tomllib.loads((Path(__file__).parent.parent / "powers.toml").read_text(encoding="utf-8"))["change"]
BY_RISK = ["wider", "unknown", "narrower", "changed", "none"]


def lay(root, change, side):
    write(root, change.get(side, {}))
    for name in change.get("executable", ()):
        if (root / name).exists():
            (root / name).chmod(0o755)
    git(root, "add", "-A")


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change["id"])
def test_a_change_has_its_direction_and_its_power(repo, cli, change):
    root = repo({"README.md": "A project.\n"})
    lay(root, change, "before")
    git(root, "commit", "-qm", "Before")
    for name, target in change.get("links", {}).items():
        (root / name).unlink(missing_ok=True)
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        os.symlink(target, root / name)
    lay(root, change, "after")

    def directions(*revisions):
        rows = json.loads(cli(root, "diff", *revisions, "--format", "json").out)["changes"]
        return min(
            (row["direction"] for row in rows if row["host"] == change["host"]), key=BY_RISK.index, default="none"
        )

    assert directions("HEAD") == change["direction"]
    git(root, "commit", "-qm", "After")
    assert directions("HEAD^", "HEAD") == change["direction"]
    report = json.loads(cli(root, "audit", "--format", "json").out)
    powers = {use["power"] for use in report["powers"] if use["host"] == change["host"]}
    assert change["power"] in powers if change["power"] != "none" else not powers
