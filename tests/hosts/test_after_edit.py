"""With the recipes of docs/integrations.md, the model hears of a fault that it has written, and of nothing else."""

import shlex
import sys

import pytest

from tests.commands.after_edit_recipes import RECIPES
from tests.trees import PROJECT, lint

from . import claude, codex, copilot, gemini, sandbox
from .mock_model import strings_in

# An unrelated edit comes both before the faulty one and after it, when the repository has a finding.
WRITES = {"before.txt": "x\n", "CLAUDE.md": "Follow @docs/gone.md\n", "after.txt": "x\n"}


def _patches():
    return [f"*** Begin Patch\n*** Add File: {name}\n+{text}*** End Patch\n" for name, text in WRITES.items()]


def _claude(tree):
    calls = [("Write", {"file_path": str(tree / name), "content": text}) for name, text in WRITES.items()]
    return claude.run(tree, calls=calls, arguments=["--allowedTools", "Write"])


def _codex(tree):
    return codex.turn(
        tree, calls=[codex.PATCH | {"input": text, "call_id": f"c{n}"} for n, text in enumerate(_patches())]
    )


def _codex_through_its_shell(tree):
    lines = [f"apply_patch <<'EOF'\n{text}EOF\n" for text in _patches()]
    return codex.turn(
        tree, calls=[codex.call("exec_command", cmd=line) | {"call_id": f"c{n}"} for n, line in enumerate(lines)]
    )


def _copilot(tree):
    return copilot.run(
        tree, [("create", {"path": str(tree / name), "file_text": text}) for name, text in WRITES.items()]
    )


def _copilot_with_patches(tree):
    return copilot.run(
        tree, [("apply_patch", {"input": text}) for text in _patches()], variables={"COPILOT_MODEL": "gpt-5.4"}
    )


def _gemini(tree):
    return gemini.run(
        tree, calls=[gemini.call("write_file", file_path=name, content=text) for name, text in WRITES.items()]
    )


@pytest.mark.parametrize(
    ("host", "session"),
    [
        ("claude", _claude),
        ("codex", _codex),
        ("codex", _codex_through_its_shell),
        ("copilot", _copilot),
        ("copilot", _copilot_with_patches),
        ("gemini", _gemini),
    ],
)
def test_the_model_hears_of_its_fault_once_and_right_after_the_edit(repo, monkeypatch, host, session):
    launcher = f'PYTHONPATH={shlex.quote(str(PROJECT))} exec {shlex.quote(sys.executable)} -m engram_lint "$@"'
    monkeypatch.setitem(sandbox.PROGRAMS, "engram-lint", launcher)
    # The fault is in a file of Claude Code, which these settings show to be in use.
    tree = repo(RECIPES[host] | {".claude/settings.local.json": "{}"})
    requests = session(tree).requests
    assert all((tree / name).exists() for name in WRITES)
    [finding] = lint(tree)
    texts = ["\n".join(strings_in(request)) for request in requests]
    assert [text.count("engram-lint has") for text in texts] == [0, 0, 1, 1]
    assert finding.message in texts[-1]
