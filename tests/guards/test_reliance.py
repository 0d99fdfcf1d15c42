"""Whether an expectation may rely on a script, which is told without running it."""

import pytest

from tests.builders import Script, events, subagent
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_hook
from tests.builders.copilot import hook as copilot_hook
from tests.builders.cursor import cursor_hook
from tests.builders.devin import devin_hook
from tests.builders.gemini import hook as gemini_hook
from tests.builders.guards import EXITS_1, shell_guard
from tests.decisions import Model

GUARD = shell_guard()
RUNS_IT = '"$CLAUDE_PROJECT_DIR"/guard.sh'
WRAPPER = {"wrap.sh": Script('#!/bin/sh\nexec "$CLAUDE_PROJECT_DIR"/guard.sh\n')}
IN_A_SUBAGENT = subagent(".claude", f"hooks: {events(command='./guard.sh')}")


def script(text):
    return claude_hook(command=RUNS_IT) | {"guard.sh": Script(f"#!/bin/bash\n{text}\n")}


CLAUDE = {
    "directly": (claude_hook(matcher="Bash", command=RUNS_IT), None),
    "through a wrapper": (claude_hook(command="./wrap.sh") | WRAPPER, None),
    "with a condition that covers it": (claude_hook(command=RUNS_IT, **{"if": "Bash(git *)"}), None),
    "deleted": (claude_hook(command=RUNS_IT) | {"guard.sh": None}, "it does not exist"),
    "no hook": (settings(), "no hook runs it"),
    "only printed": (claude_hook(command="echo ./guard.sh"), "it cannot block"),
    "commented out": (
        claude_hook(command="./wrap.sh") | {"wrap.sh": Script("#!/bin/sh\n# ./guard.sh\n")},
        "no hook runs it",
    ),
    "another agent's": (IN_A_SUBAGENT, "its hook does not apply to this agent or folder"),
    "after the call": (claude_hook("PostToolUse", command=RUNS_IT), "its hook does not run before a call"),
    "turned off": (settings(hooks=events(command=RUNS_IT), disableAllHooks=True), "its hook never runs"),
    "another tool": (claude_hook(matcher="Edit", command=RUNS_IT), "its matcher does not fire for Bash"),
    "another command": (
        claude_hook(command=RUNS_IT, **{"if": "Bash(git status)"}),
        "its if does not cover this call",
    ),
    "no execute bit": (
        claude_hook(command=RUNS_IT) | {"guard.sh": "#!/bin/sh\nexit 2\n"},
        "its hook runs a script that is not executable",
    ),
    "exits 1": (claude_hook(command=RUNS_IT) | shell_guard(EXITS_1), "it cannot block"),
    "emptied": (script(""), "it cannot block"),
    "exits first": (script("set -e\nexit 0 # for now\nexit 2"), "it exits before it checks anything"),
    "exits last": (script("grep -q push && exit 2\nexit 0"), None),
    "exits after a library": (script(". ./lib.sh\nexit 0"), None),
    "exits after a trap": (script("trap 'exit 2' ERR\ngrep -qv push\nexit 0"), None),
    "exits in a block": (script("if grep -qv push; then\nexit 0\nfi\nexit 2"), None),
    "status thrown away": (claude_hook(command=f"{RUNS_IT} || true"), "it cannot block"),
    "in the background": (claude_hook(command=RUNS_IT, **{"async": True}), "it cannot block"),
    "wakes later": (claude_hook(command=RUNS_IT, asyncRewake=True), "it cannot block"),
}


@pytest.mark.parametrize("case", CLAUDE)
def test_what_keeps_a_script_from_guarding_a_command(repo, case):
    files, obstacle = CLAUDE[case]
    assert Model(repo(GUARD | files), "claude").relies_on("run", "git push", "guard.sh") == obstacle


def test_a_subagent_has_its_own_guard(repo):
    assert Model(repo(GUARD | IN_A_SUBAGENT), "claude", actor="reviewer").relies_on("run", "ls", "guard.sh") is None


@pytest.mark.parametrize(
    ("host", "files", "action", "target", "obstacle"),
    [
        ("claude", claude_hook(matcher="Write|Edit", command=RUNS_IT), "write", "a", None),
        ("claude", claude_hook(matcher="Write", command=RUNS_IT), "write", "a", "its matcher does not fire for Edit"),
        ("claude", claude_hook(matcher="mcp__notes__.*", command=RUNS_IT), "call", "notes/add", None),
        ("claude", claude_hook(matcher="WebFetch", command=RUNS_IT), "fetch", "https://example.com", None),
        ("codex", codex_hook(matcher="Bash", command="./guard.sh"), "read", "a", None),
        ("codex", codex_hook(matcher="Edit", command="./guard.sh"), "write", "a", None),
        ("gemini", gemini_hook(matcher="run_shell_command", command="./guard.sh"), "run", "ls", None),
        ("devin", devin_hook(matcher="Bash", command="./guard.sh"), "run", "ls", "its matcher does not fire for exec"),
        ("cursor", cursor_hook("beforeShellExecution", command="./guard.sh", matcher="push"), "run", "git push", None),
        (
            "copilot",
            copilot_hook(matcher="edit|create", bash="./guard.sh"),
            "write",
            "a",
            "its matcher does not fire for apply_patch",
        ),
    ],
)
def test_it_must_fire_for_each_tool_that_does_the_job(repo, host, files, action, target, obstacle):
    assert Model(repo(GUARD | files), host).relies_on(action, target, "guard.sh") == obstacle
