"""Ignore files and variables that look as if they held: faults and look-alikes."""

import pytest

from tests.builders.claude import settings
from tests.builders.codex import codex_config
from tests.trees import graded, lint, write


def test_an_ignore_file_is_reported_at_the_first_pattern_that_no_rule_covers(repo):
    files = {".claudeignore": "# Secrets\r\n.env\r\nprivate/\r\n"}
    (finding,) = lint(repo(files | settings(permissions={"deny": ["Read(./.env)"]})))
    assert (finding.line, finding.message.endswith('such as "Read(private/)"')) == (3, True)
    covered = settings(permissions={"deny": ["Read(./.env)", "Read(./private/**)"]})
    assert graded(repo(files | covered)) == [("ignore-file-not-read", "note")]


@pytest.mark.parametrize(
    ("path", "host"), [(".claudeignore", "claude"), (".claude/.claudeignore", "claude"), (".codexignore", "codex")]
)
def test_an_ignore_file_alone_is_found(repo, path, host):
    assert [(finding.rule, finding.host) for finding in lint(repo({path: ".env\n"}))] == [
        ("ignore-file-not-read", host)
    ]
    assert graded(repo({path: "# Nothing yet\n"})) == []


@pytest.mark.parametrize(
    ("variables", "severity"),
    [
        ({"PATH": "./bin:$PATH"}, "error"),
        ({"CACHE": "${XDG_CACHE_HOME:-/tmp}/x"}, "warning"),
        ({"ROOT": "$(pwd)"}, "warning"),
        ({"CACHE": "~/cache"}, "note"),
        ({"GIT_SSH_COMMAND": "ssh -i $HOME/key", "PASSWORD": "pa$SWORD", "PRICE": "$5", "LIMIT": 3}, None),
    ],
)
def test_variables_in_env(tmp_path, variables, severity):
    found = [level for rule, level in graded(write(tmp_path, settings(env=variables))) if rule == "env-not-expanded"]
    assert found == ([severity] if severity else [])


def test_the_rest_of_a_variables_value_is_not_printed(tmp_path):
    (finding,) = lint(write(tmp_path, codex_config('[shell_environment_policy.set]\nKEY = "${KEY:-hunter2}"')))
    assert "$KEY" in finding.message
    assert "hunter2" not in finding.message


def test_ignore_patterns_in_the_settings_count_only_where_no_deny_rule_repeats_them(repo):
    [finding] = lint(repo(settings(ignorePatterns=["vault/"])))
    assert finding.rule == "ignore-file-not-read"
    assert '"Read(vault/)"' in finding.message
    assert lint(repo(settings(ignorePatterns=["vault/"], permissions={"deny": ["Read(./vault/**)"]}))) == []
