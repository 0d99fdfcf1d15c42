"""The globs of Codex's permission profiles."""

import re

import pytest

from tests.decisions import Model
from tests.trees import lint, rules


def profile(*denied, options="", table='.":workspace_roots"'):
    head = 'default_permissions = "team"\n[permissions.team]\nextends = ":workspace"\n'
    if options:
        head += f"[permissions.team.filesystem]\n{options}\n"
    lines = "".join(f'"{key}" = "deny"\n' for key in denied)
    return {".codex/config.toml": f"{head}[permissions.team.filesystem{table}]\n{lines}"}


@pytest.mark.parametrize(
    ("key", "file", "is_there", "arguments"),
    [
        ("**/secrets", "api/secrets/key.txt", True, {}),
        ("**/secrets", "secrets/key.txt", False, {}),
        ("**/secrets", "api/secrets/key.txt", True, {"options": "glob_scan_max_depth = 2"}),
        (".ssh*", ".ssh/id", True, {}),
        ("data/*", "data/raw/a.csv", True, {}),
        ("~/.ssh*", "~/.ssh/id", False, {"table": ""}),
    ],
)
def test_a_glob_for_a_folder_is_reported_and_the_advised_entry_denies(repo, key, file, is_there, arguments):
    files = {file: "a\n"} if is_there else {}
    tree = repo(profile(key, **arguments) | files)
    (finding,) = lint(tree)
    assert (finding.rule, Model(tree, "codex").verdict("read", file)) == ("permission-never-matches", "allowed")
    mended = repo(profile(key, re.search(r'Add "(.*?)" = "deny"', finding.message)[1], **arguments) | files)
    assert (lint(mended), Model(mended, "codex").verdict("read", file)) == ([], "denied")


@pytest.mark.parametrize(
    ("key", "file"),
    [
        ("**/.env*", "api/.env.local"),
        ("**/id_rsa", "a.py"),
        ("**/secrets", "api/secrets"),
        ("**/*secret*", "src/secret_store/a.py"),
        ("data/*", "data/a.csv"),
        ("secrets", "secrets/key.txt"),
    ],
)
def test_a_glob_for_files_and_a_plain_folder_are_not_reported(repo, key, file):
    assert lint(repo(profile(key) | {file: "a\n"})) == []


@pytest.mark.parametrize(("key", "found"), [("**/*.py", ["invalid-value"]), ("src/**", [])])
def test_only_a_whole_folder_can_be_made_readable_by_a_glob(repo, key, found):
    (config,) = profile(key).values()
    assert rules(lint(repo({".codex/config.toml": config.replace('"deny"', '"read"')}))) == found
