"""A call on either side of each line that a host's decision draws."""

import json

import pytest

from tests.builders import Link
from tests.builders.claude import claude_hook, settings
from tests.decisions import Model
from tests.trees import posix_only


@pytest.mark.parametrize(
    ("command", "verdict"), [("make test", "allowed"), ("make test -j2", "allowed"), ("make testx", "asks")]
)
def test_a_claude_prefix_ends_at_a_word(repo, command, verdict):
    root = repo(settings(permissions={"allow": ["Bash(make test:*)"], "defaultMode": "default"}))
    assert Model(root, "claude").verdict("run", command) == verdict


@posix_only("needs a privilege to make a link")
@pytest.mark.parametrize(
    ("allowed", "verdict"), [(["docs"], "asks"), (["src"], "asks"), (["docs", "src"], "allowed")], ids=str
)
def test_a_claude_allow_must_cover_both_a_link_and_its_target(repo, allowed, verdict):
    files = settings(permissions={"allow": [f"Edit(/{folder}/**)" for folder in allowed], "defaultMode": "default"})
    root = repo(files | {"src/app.py": "", "docs/app.py": Link("../src/app.py")})
    assert Model(root, "claude").verdict("write", "docs/app.py") == verdict


@pytest.mark.parametrize(("matcher", "is_named"), [("^Ba.*", True), ("^(Edit|Write)$", False)])
def test_a_guard_counts_only_if_its_regular_expression_matches_the_tool(repo, cli, matcher, is_named):
    root = repo(claude_hook(matcher=matcher, command="guard"))
    (answer,) = json.loads(cli(root, "can", "run", "make", "--format", "json").out)["answers"]
    assert bool(answer["hooks"]) is is_named
