"""`can` and `diff` read a hook's matcher as its host does."""

from types import SimpleNamespace

import pytest

from engram_lint.syntax.regex_dialects import matches_any
from tests.builders import Json, Script, events, gemini
from tests.trees import git, write

GUARD = {"guard.sh": Script('#!/bin/sh\nif grep -q push; then echo "Blocked" >&2; exit 2; fi\n')}


def copilot_guard(event, matcher):
    hooks = {event: [{"type": "command", "matcher": matcher, "bash": "./guard.sh"}]}
    return {".github/hooks/guard.json": Json({"version": 1, "hooks": hooks})}


def codex_guard(matcher):
    return {".codex/hooks.json": Json({"hooks": events("PreToolUse", matcher, command="./guard.sh")})}


@pytest.mark.parametrize(
    ("files", "fires"),
    [
        (copilot_guard("PreToolUse", "Bash"), True),
        (copilot_guard("PreToolUse", "bash|edit"), True),
        (copilot_guard("PreToolUse", "Ba.*"), True),
        (copilot_guard("PreToolUse", "**"), True),
        (copilot_guard("PreToolUse", "ba.*|Edit"), False),
        (copilot_guard("preToolUse", "ba.*"), True),
        (copilot_guard("preToolUse", "ba|zzz"), False),
        (copilot_guard("preToolUse", "Bash|edit"), False),
        (gemini.hook(matcher=" shell ", command="./guard.sh"), True),
        (gemini.hook(matcher="write", command="./guard.sh"), False),
    ],
)
def test_can_names_a_guard_only_if_it_fires(repo, cli, files, fires):
    assert ("A guard may still block it" in cli(repo(GUARD | files), "can", "run", "git push").out) is fires


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (copilot_guard("PreToolUse", "bash"), copilot_guard("PreToolUse", "Bash"), 0),
        (copilot_guard("preToolUse", "bash|edit"), copilot_guard("preToolUse", "ba|edit"), 1),
        (codex_guard("apply_patch"), codex_guard("Edit"), 0),
        (codex_guard("apply_patch"), codex_guard("Bash"), 1),
    ],
)
def test_diff_compares_the_tools_that_a_guard_sees(repo, cli, before, after, code):
    root = repo(GUARD | before)
    git(root, "add", "-A")
    git(root, "commit", "-m", "Add a guard")
    assert cli(write(root, after), "diff", "HEAD", "--fail-on", "wider").code == code


def test_one_stall_of_the_machine_changes_no_answer(monkeypatch):
    import regex

    stalls, compiled = [TimeoutError], regex.compile("a.c")

    def search(name, timeout):
        if stalls:
            raise stalls.pop()
        return compiled.search(name)

    monkeypatch.setattr(regex, "compile", lambda _: SimpleNamespace(search=search))
    assert matches_any("a.c", ["xyz"]) is False
