"""What `can` adds where a host asks: the rule that nearly matches, and the one to add."""

import json

import pytest

from tests.builders import claude, gemini
from tests.trees import snapshot


def allowing(*rules, **more):
    return claude.settings(permissions={"defaultMode": "default", "allow": list(rules)} | more)


def answer(cli, root, *question):
    (only,) = json.loads(cli(root, "can", *question, "--format", "json").out)["answers"]
    return only


@pytest.mark.parametrize(
    ("rules", "question", "nearly"),
    [
        (["Bash(npm run lint)", "Bash(npm run test)"], ("run", "npm run test -- -u"), "Bash(npm run test)"),
        (["Bash(npm run test *)"], ("run", "npm run test:unit"), "Bash(npm run test *)"),
        (["Bash(git commit *)", "Bash(make)"], ("run", "git commit -m a && make test"), "Bash(make)"),
        (["Bash(git status *)", "Edit(git/push)"], ("run", "git push"), None),
        (["Edit(src/*.py)"], ("write", "src/app/a.py"), "Edit(src/*.py)"),
        (["Edit(docs/**)"], ("write", "src/a.py"), None),
        (["WebFetch(domain:example.com)"], ("fetch", "https://docs.example.com"), "WebFetch(domain:example.com)"),
        (["WebFetch(domain:ample.com)"], ("fetch", "https://example.com"), None),
        (["mcp__my_notes__*"], ("call", "my-notes/save"), "mcp__my_notes__*"),
        (["mcp__notes__search"], ("call", "notes/delete"), None),
    ],
)
def test_the_rule_that_nearly_matches_is_named(repo, cli, rules, question, nearly):
    found = answer(cli, repo(allowing(*rules)), *question)
    assert (found["verdict"], found["nearly"] and found["nearly"]["rule"]) == ("asks", nearly)
    assert found["to_allow"].endswith("to permissions.allow in .claude/settings.json")


def test_both_are_printed_and_nothing_is_written(repo, cli):
    root = repo(allowing("Bash(make)"))
    before = snapshot(root)
    out = " ".join(cli(root, "can", "run", "make test").out.split())
    assert "`Bash(make)` nearly matches: .claude/settings.json:5" in out
    assert 'To allow it, add "Bash(make test)" to permissions.allow' in out
    assert snapshot(root) == before


@pytest.mark.parametrize(
    ("files", "question"),
    [
        (allowing("Bash(git push)", ask=["Bash(git push *)"]), ("run", "git push -f")),
        (allowing(), ("write", ".git/config")),
        (allowing(), ("run", "cat ../other/a.txt")),
        (allowing("Bash(make)"), ("run", "make")),
        (gemini.settings(), ("write", "package.json")),
        ({".github/copilot/settings.json": "{}"}, ("run", "make")),
    ],
)
def test_no_rule_is_named_that_would_not_help(repo, cli, files, question):
    found = answer(cli, repo(files), *question)
    assert (found["nearly"], found["to_allow"]) == (None, None)


def test_a_rule_that_approves_more_says_so(repo, cli):
    found = answer(cli, repo({".codex/config.toml": ""}), "run", "rm -rf build")
    assert 'outside the sandbox. It may then run "rm -rf build src" too' in found["to_allow"]
