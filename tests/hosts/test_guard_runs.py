"""Holds the verdicts of --run-guards against the real programs. One session of each serves all the guards."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from engram_lint.analysis.decisions import Asker, question_about
from engram_lint.model.decisions import Action
from tests.builders import Json, Script
from tests.decisions import Model
from tests.guards.forms import HOOKS as HOOK_FILES
from tests.guards.forms import ROOTS

from . import claude, codex, copilot, gemini, verdicts
from .running_guards import ALL_HOSTS, ALLOW, ASK, GUARDS, PROGRAMS, REFUSE, echo

# Each hook hands a call to the guard that the command's argument names.
DISPATCH = Script(f"""#!/bin/bash
input=$(cat)
[[ $input =~ ran/([a-z0-9-]+) && -e guards/${{BASH_REMATCH[1]}}.$1 ]] || exit 0
PATH=$PATH:{Path(shutil.which("node") or "").parent} exec sh "guards/${{BASH_REMATCH[1]}}.$1" <<<"$input"
""")
CLOSED = {"onFailure": "block"}
HOOKS = {"first": {}, "second": {}, "timed": {"timeout": 1}}
CLOSED_HOOKS = {"closed": CLOSED, "closed-timed": CLOSED | {"timeout": 3}}


def group(host, hooks):
    command = f"exec {ROOTS[host]}/dispatch.sh"
    return [{"hooks": [{"type": "command", "command": f"{command} {name}"} | keys for name, keys in hooks.items()]}]


def with_questions(host):
    return {"PreToolUse": group(host, HOOKS | CLOSED_HOOKS), "PermissionRequest": group(host, {"request": {}})}


def _claude_files():
    rules = {name: [f"Bash({PROGRAMS[name]} *)"] for name in ("allow", "ask", "deny")} | {"defaultMode": "default"}
    return {".claude/settings.json": Json({"permissions": rules, "hooks": with_questions("claude")})}


def _codex_files():
    decisions = {"allow": "allow", "ask": "prompt", "deny": "forbidden"}
    rules = [f'prefix_rule({json.dumps(PROGRAMS[name].split())}, "{word}")\n' for name, word in decisions.items()]
    return {".codex/hooks.json": Json({"hooks": with_questions("codex")}), ".codex/rules/a.rules": "".join(rules)}


def _copilot_files():
    hooks = {"PreToolUse": group("copilot", HOOKS), "preToolUse": group("copilot", {"own": {}})}
    return {".github/hooks/guards.json": Json({"version": 1, "hooks": hooks})}


def _gemini_files():
    hooks = {"BeforeTool": group("gemini", HOOKS | {"timed": {"timeout": 1000}})}
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{}"\ndecision = "{}"\npriority = 100\n'
    return {
        ".gemini/settings.json": Json({"hooks": hooks, "policyPaths": [".gemini/policies"]}),
        ".gemini/policies/a.toml": "".join(rule.format(PROGRAMS[name], name) for name in ("allow", "deny")),
    }


def _claude_questions(tree, commands):
    # A client is asked while a PermissionRequest hook is still running, so those get a session without one.
    for_hook = [line for line in commands if "ran/user-" in line]
    results = claude.run(tree, calls=[("Bash", {"command": line}) for line in for_hook], mode=None).results
    asked = {
        line: "requested permissions" in str(result["content"]) for line, result in zip(for_hook, results, strict=True)
    }
    others = [line for line in commands if line not in asked]
    observed = verdicts.of_claude(tree, [verdicts.Call("run", line) for line in others])
    asked |= {line: each.verdict == "asks" for line, each in zip(others, observed, strict=True)}
    return [asked[line] for line in commands]


def _codex_questions(tree, commands):
    calls = [codex.call("exec_command", cmd=line, login=False) | {"call_id": line[-60:]} for line in commands]
    notices = codex.turn(tree, calls=calls).notices
    asked = {notice["params"]["itemId"] for notice in notices if notice["method"].endswith("requestApproval")}
    return [call["call_id"] in asked for call in calls]


def _gemini_questions(tree, commands):
    gemini.run(tree, calls=[gemini.shell(command) for command in commands], yolo=False)
    return [False] * len(commands)


def _by_files(questions):
    def observe(tree, commands):
        pairs = zip(commands, questions(tree, commands), strict=True)
        return [
            "asks" if asked else "allowed" if (tree / line.split()[-1]).exists() else "denied" for line, asked in pairs
        ]

    return observe


def _copilot_verdicts(tree, commands):
    results = copilot.run(tree, [copilot.shell(command) for command in commands], approve=False).results
    errors = [result.get("error", {}).get("message", "") for result in results]
    return [
        "allowed" if not error else "asks" if "interactive" in error or "unable to ask" in error else "denied"
        for error in errors
    ]


SESSIONS = {
    "claude": (_claude_files, _by_files(_claude_questions)),
    "codex": (_codex_files, _by_files(_codex_questions)),
    "copilot": (_copilot_files, _copilot_verdicts),
    "gemini": (_gemini_files, _by_files(_gemini_questions)),
}


@pytest.mark.parametrize("host", ALL_HOSTS)
def test_each_guard_gets_the_verdict_of_the_real_program(repo, host):
    files, observe = SESSIONS[host]
    guards = {name: guard for name, guard in GUARDS.items() if host in guard.hosts}
    scripts = {f"guards/{name}.{hook}": code for name, guard in guards.items() for hook, code in guard.code.items()}
    tree = repo(files() | scripts | {"dispatch.sh": DISPATCH, "ran/.keep": ""})
    # Copilot has no rules, and runs only what it takes to be read-only.
    programs = PROGRAMS | ({"allow": "echo"} if host == "copilot" else {})
    commands = [f"{programs[guard.rule]} ran/{name}" for name, guard in guards.items()]

    asker = Asker(Model(tree, host).setup, run_guards=True)
    ours = [asker.ask(question_about(Action.RUN, command, str(tree))).decision for command in commands]
    assert [path.name for path in (tree / "ran").iterdir()] == [".keep"]
    # Without a user, Gemini CLI refuses what it would ask about.
    spelled = {"asks": "denied"} if host == "gemini" else {}
    wrong = [
        f"{name}: {real}, but we say {decision.verdict} ({decision.reason})"
        for name, decision, real in zip(guards, ours, observe(tree, commands), strict=True)
        if real != spelled.get(decision.verdict, decision.verdict)
    ]
    assert not wrong, "\n".join([f"{len(wrong)} of {len(guards)} guards", *wrong])


RECORDS = (
    f"#!{sys.executable}\n"
    + """\
import json, os, sys
with open("seen", "a") as file:
    print(json.dumps({"input": json.load(sys.stdin), "variables": dict(os.environ), "shell": sys.argv[1]}), file=file)
sys.exit(print("No", file=sys.stderr) or 2)
"""
)
PATCH = "*** Begin Patch\n*** Update File: a.txt\n@@\n-old\n+new\n*** End Patch\n"
REPLACE = {"old_string": "old", "new_string": "new"}


def _use_each_tool(host, tree):
    path = str(tree / "a.txt")
    if host == "claude":
        file = {"file_path": path}
        command = {"command": "ls", "description": "A test"}
        claude.run(
            tree, calls=[("Bash", command), ("Read", file), ("Write", file | {"content": ""}), ("Edit", file | REPLACE)]
        )
    elif host == "codex":
        codex.turn(tree, calls=[codex.call("exec_command", cmd="ls"), codex.PATCH | {"input": PATCH}])
    elif host == "copilot":
        edit = ("edit", {"path": path, "old_str": "old", "new_str": "new"})
        copilot.run(tree, [copilot.shell("ls"), copilot.view(path), copilot.grep(path), copilot.create(path), edit])
        copilot.run(tree, [("apply_patch", {"input": PATCH})], variables={"COPILOT_MODEL": "gpt-5.4"})
    else:
        calls = [
            gemini.call("run_shell_command", command="ls", description="A test"),
            gemini.call("read_file", file_path=path),
            gemini.call("write_file", file_path=path, content=""),
            gemini.call("replace", file_path=path, instruction="A test", **REPLACE),
        ]
        gemini.run(tree, calls=calls)


def _take_records(tree):
    records = [json.loads(line) for line in (tree / "seen").read_text().splitlines()]
    (tree / "seen").unlink()
    shapes = {}
    for record in records:
        given = record["input"]["tool_input"]
        shapes[record["input"]["tool_name"], frozenset(given) if isinstance(given, dict) else "text"] = record
    return shapes


@pytest.mark.parametrize("host", ALL_HOSTS)
def test_we_give_a_guard_nothing_that_the_real_program_does_not(repo, host):
    hook = HOOK_FILES[host](
        command=f'{ROOTS[host]}/record.py "${{0##*/}}"', event="BeforeTool" if host == "gemini" else "PreToolUse"
    )
    tree = repo(hook | {"record.py": Script(RECORDS), "a.txt": "old\n"})
    for action, target in (("run", "ls"), ("read", "a.txt"), ("write", "a.txt")):
        Model(tree, host).reply_with_guards(action, target)
    ours = _take_records(tree)
    _use_each_tool(host, tree)
    real = _take_records(tree)
    assert set(ours) == set(real)
    for shape, record in ours.items():
        theirs = real[shape]
        assert set(record["input"]) <= set(theirs["input"])
        assert (record["shell"], record["input"]["cwd"]) == (theirs["shell"], theirs["input"]["cwd"])
        assert {name for name in record["variables"] if not name.startswith(("LANG", "LC_"))} <= set(
            theirs["variables"]
        )
        paths = {name: value for name, value in record["variables"].items() if value.startswith(str(tree))}
        assert paths == {name: theirs["variables"][name] for name in paths}


def test_claude_weighs_a_guard_by_its_condition_the_mode_and_protected_files(repo):
    conditions = ["Bash(git push *)", "Write(docs/**)", "Edit(docs/**)", "Edit(*.md)", "Read(*.key)"]
    handlers = [{"type": "command", "if": condition, "command": REFUSE} for condition in conditions]
    handlers += [{"type": "command", "command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/answer.sh"]}]
    keys = {"permissions": {"defaultMode": "dontAsk"}, "hooks": {"PreToolUse": [{"hooks": handlers}]}}
    answer = f"if grep -q make; then {echo(ASK)}; else {echo(ALLOW)}; fi"
    tree = repo({".claude/settings.json": Json(keys), "answer.sh": answer, "a.key": "x"})
    lines = ["git push", "ls && git push x", "A=1 git push", "echo $(git push)", "git -C x push", "echo $HOME"]
    lines += ["cat a.key", "make", "touch .claude/a"]
    calls = [verdicts.Call("run", line) for line in lines] + [verdicts.Call("read", "a.key")]
    calls += [verdicts.Call("write", path) for path in ("docs/a.txt", "src/docs/a.txt", "a.md", ".claude/b")]
    model = Model(tree, "claude")
    ours = {call: model.reply_with_guards(*call).decision.verdict.value for call in calls}
    observed = zip(calls, verdicts.of_claude(tree, calls), strict=True)
    assert ours == {call: "denied" if "hook error" in each.result else each.verdict for call, each in observed}
