"""Hooks' commands, scripts and variables: faults and look-alikes."""

import pytest

from tests.builders import Json, Script, copilot, events, gemini
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_hook
from tests.builders.cursor import claude_hooks, own_guard
from tests.builders.devin import devin_hook
from tests.builders.guards import FROM_ROOT
from tests.rules.fault import Fault
from tests.trees import checkout, lint, rules, said_by_copilot, said_of_cursor

GUARD_SCRIPT = {"hooks/guard.sh": Script()}


def shared_hooks(by_event):
    return gemini.SHARED_PLUGIN | {"hooks/hooks.json": Json({"hooks": by_event}), "hooks/run.sh": Script()}


ALLOW = """echo '{"permission": "allow"}'"""


FAULTS = [
    Fault(
        claude_hook(command='sh "hooks/guard.sh"') | GUARD_SCRIPT,
        "hook-script-relative",
        '"hooks/guard.sh" is a relative path',
    ),
    Fault(
        claude_hook(command="sh /Users/ada/shop/hooks/guard.sh") | GUARD_SCRIPT,
        "hook-script-missing",
        f"Write {FROM_ROOT}",
    ),
    Fault(
        claude_hook("SessionStart", command="hooks/guard.sh") | GUARD_SCRIPT,
        "hook-script-relative",
        "runs again, on compact",
    ),
    Fault(
        codex_hook(command="""echo '{"hookSpecificOutput": {"permissionDecision": "ask"}}'"""), "hook-output-rejected"
    ),
    Fault(claude_hook(command="$CLAUDE_PROJECT_DIR/g.sh", args=[]) | {"g.sh": Script()}, "hook-variable-unset"),
    Fault(
        gemini.hook(command='"$GEMINI_PROJECT_DIR"/run.sh') | {"run.sh": Script()},
        "hook-root-unquoted",
        "${GEMINI_PROJECT_DIR}",
        host="gemini",
    ),
    Fault(
        gemini.hook(command="${GEMINI_PROJECT_DIR:-/srv}/run.sh") | {"run.sh": Script()},
        "hook-variable-unset",
        "default",
        host="gemini",
    ),
    Fault(
        gemini.hook(command="${GEMINI_PROJECT_DIR}/run.sh") | {"run.sh": Script()},
        "hook-root-unquoted",
        "has no quotes",
        host="gemini",
    ),
    Fault(
        shared_hooks(events("SessionStart", command='"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"')),
        "hook-variable-unset",
        "${CLAUDE_PLUGIN_ROOT}${extensionPath}",
        host="gemini",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a relative script inside a cd's branch": (
        claude_hook(command='if cd "$CLAUDE_PROJECT_DIR"; then hooks/guard.sh; fi') | GUARD_SCRIPT
    ),
    "a relative script as the fallback": (
        claude_hook(command=f'if [ -n "$CLAUDE_PROJECT_DIR" ]; then {FROM_ROOT}; else hooks/guard.sh; fi')
        | GUARD_SCRIPT
    ),
    "a script of one user's": claude_hook(command="sh /Users/ada/bin/notify.sh") | GUARD_SCRIPT,
    "a script in a container's folder": claude_hook(command="sh /home/vscode/shop/hooks/guard.sh") | GUARD_SCRIPT,
    "an unquoted root that is only printed": claude_hook(command="printf %s $CLAUDE_PROJECT_DIR >> log"),
    "a shell that returns to the root": (
        settings(
            env={"CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR": "1"},
            hooks=events("PreToolUse", None, command="hooks/guard.sh"),
        )
        | GUARD_SCRIPT
    ),
    "a generated script": claude_hook(command='node "$CLAUDE_PROJECT_DIR/dist/h.js"') | {".gitignore": "dist/\n"},
    "a script in a submodule": (
        claude_hook(command='"$CLAUDE_PROJECT_DIR/lib/h.sh"') | {".gitmodules": "\tpath = lib\n"}
    ),
    "a guarded script": claude_hook(command='[ -x "$CLAUDE_PROJECT_DIR/h.sh" ] && "$CLAUDE_PROJECT_DIR/h.sh"'),
    "a relative script after cd": claude_hook(command='cd "$CLAUDE_PROJECT_DIR" && ./h.sh') | {"h.sh": Script()},
    "a variable with a fallback": codex_hook(command='echo "${CLAUDE_PROJECT_DIR:-.}" >&2'),
    "a relative script on Devin": devin_hook(command="./h.sh") | {"h.sh": Script()},
    "each right way to name the root": (
        gemini.hook(command='$GEMINI_PROJECT_DIR/a.sh && "${GEMINI_PROJECT_DIR}/a.sh" && ./a.sh') | {"a.sh": Script()}
    ),
    "hooks for two hosts": shared_hooks(
        events("SessionStart", command='"${CLAUDE_PLUGIN_ROOT}${extensionPath}/hooks/run.sh"')
        | events("PreToolUse", "Bash", command='"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"', timeout=10)
        | events("BeforeTool", "run_shell_command", command='"${extensionPath}${/}hooks${/}run.sh"', timeout=10000)
    ),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("event", "script", "expected"),
    [
        ("Stop", "make lint || true", []),
        ("Stop", "make lint >&2 || exit 2", ["hook-root-unquoted"]),
        ("UserPromptSubmit", "date", []),
        ("PreToolUse", "check-call", ["hook-root-unquoted"]),
    ],
)
def test_an_unquoted_root_is_a_warning_in_a_guard(repo, event, script, expected):
    hook = {"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/check.sh"}
    files = {".claude/settings.json": Json({"hooks": {event: [{"hooks": [hook]}]}}), "check.sh": script + "\n"}
    assert rules(lint(repo(files))) == expected


def test_a_script_is_looked_for_in_the_checkout_that_holds_the_hook(repo):
    root = repo({})
    checkout(root / "app", codex_hook(command='python3 "$(git rev-parse --show-toplevel)/g.py"') | {"g.py": ""})
    assert lint(root) == []


SILENT_IN_COPILOT = {
    "a script below cwd": copilot.hook(bash="./a.sh", cwd="bin") | {"bin/a.sh": Script()},
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.hook(bash="./a.sh") | {"a.sh": Script(executable=False)}, "note hook-script-not-runnable")),
        ((copilot.hook(bash="cd . && ./a.sh") | {"a.sh": Script(executable=False)}, "error hook-script-not-runnable")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "closed and silent": ((own_guard(".tool_name", "Shell", failClosed=True), "warning hook-output-rejected")),
    "closed and answering": ((own_guard(".tool_name", "Shell", ALLOW, failClosed=True), None)),
    "args with only .cursorrules": (
        (
            {".cursorrules": "Round."} | claude_hooks(args=["a"]),
            "note hook-script-not-runnable",
        )
    ),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize("wrapper", ["timeout 5", "nice", "env -i", "A=b nohup nice -n 5", "timeout 5 python3"])
def test_a_wrapper_does_not_hide_a_missing_script(repo, wrapper):
    hook = claude_hook(command=f'{wrapper} "$CLAUDE_PROJECT_DIR"/hooks/guard.sh')
    assert rules(lint(repo(hook))) == ["hook-script-missing"]
    assert lint(repo(hook | GUARD_SCRIPT)) == []


@pytest.mark.parametrize(
    ("program", "files", "said"),
    [("sh", {}, "as a refusal"), ("", {"hooks/guard.sh": Script(executable=False)}, "not executable")],
)
def test_a_script_that_several_hooks_run_is_reported_once(repo, program, files, said):
    command = f'{program} "$CLAUDE_PROJECT_DIR"/hooks/guard.sh'
    hooks = events("SessionEnd", command=command) | events("PreToolUse", command=command)
    [finding] = lint(repo(settings(hooks=hooks) | files))
    assert said in finding.message
    assert [place.message for place in finding.related].count("runs it too") == 1
