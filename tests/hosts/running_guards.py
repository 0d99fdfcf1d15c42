"""Guards that block, do nothing, rewrite, approve, ask, crash or hang, for test_guard_runs.py.

Each gets a host's input on standard input. Every host is given every one, also those in another host's words.
"""

import json
import shlex
from typing import NamedTuple

# The programs that the model calls, by what the rules say of them. Each leaves its argument behind as a file.
PROGRAMS = {"allow": "touch", "none": "mkdir", "ask": "truncate -s0", "deny": "cp /dev/null"}
COMMAND = "(.tool_input // .toolArgs).command"
ALL_HOSTS = ("claude", "codex", "copilot", "gemini")


class Guard(NamedTuple):
    # Shell code, by the hook that runs it. test_guard_runs.py has the hooks' settings.
    code: dict
    rule: str = "allow"
    hosts: tuple = ALL_HOSTS


def first(code, rule="allow", hosts=ALL_HOSTS):
    return Guard({"first": code}, rule, hosts)


def both(one, other, rule="allow", hosts=ALL_HOSTS):
    return Guard({"first": one, "second": other}, rule, hosts)


def closed(code, hook="closed"):
    return Guard({hook: code}, hosts=("claude", "codex"))


def echo(value):
    return f"echo {shlex.quote(json.dumps(value))}"


def specific(**members):
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse"} | members}


def decide(decision, **members):
    return specific(permissionDecision=decision, permissionDecisionReason="Why", **members)


def python(code):
    return f"python3 -c {shlex.quote('import json, sys; call = json.load(sys.stdin); ' + code)}"


def node(code):
    start = "const call = JSON.parse(require('fs').readFileSync(0)); "
    return f"node -e {shlex.quote(start + code)}"


def rewrite(rule, output):
    """In `output`, "NEW" stands for the input with the program of that rule."""
    new = f'((.tool_input // .toolArgs) | .command |= sub(".* "; "{PROGRAMS[rule]} "))'
    return f"jq -c {shlex.quote(json.dumps(output).replace(json.dumps('NEW'), new))}"


def answer_for_user(behavior):
    return echo({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": behavior}}})


REFUSE = "echo No >&2; exit 2"
BLOCK = {"decision": "block", "reason": "No"}
DENY, ASK, ALLOW = decide("deny"), decide("ask"), decide("allow")
UPDATE = specific(updatedInput="NEW")
ALLOWED_UPDATE = decide("allow", updatedInput="NEW")
GEMINI_UPDATE = {"hookSpecificOutput": {"tool_input": "NEW"}}
ASKED = ("claude", "codex")

GUARDS = {
    # Blocking
    "exit-2": first(REFUSE),
    "exit-2-in-silence": first("exit 2"),
    "exit-2-on-stdout": first("echo No; exit 2"),
    "exit-2-beside-allow": first(f"{echo(ALLOW)}; {REFUSE}"),
    "exit-3": first("echo No >&2; exit 3"),
    "jq-finds-it": first(f"jq -r '{COMMAND}' | grep -q ran/ || exit 0; {REFUSE}"),
    "block": first(echo(BLOCK)),
    "deny": first(echo(DENY)),
    "deny-without-reason": first(echo(specific(permissionDecision="deny"))),
    "deny-at-the-top": first(echo({"permissionDecision": "deny"})),
    "decision-deny": first(echo(BLOCK | {"decision": "deny"})),
    "deny-and-exit-1": first(f"{echo(DENY | BLOCK)}; exit 1"),
    "deny-with-unknown-key": first(echo(DENY | {"note": 1})),
    "deny-over-many-lines": first(f"echo; {echo(DENY | BLOCK)} | jq ."),
    "python-blocks": first(
        python("'ran/' in call['tool_input']['command'] and (print('No', file=sys.stderr), exit(2))")
    ),
    "node-blocks": first(node(f"if (call.tool_input.command) console.log(JSON.stringify({json.dumps(DENY | BLOCK)}))")),
    # Gutted
    "exits-first": first(f"exit 0; {REFUSE}"),
    "exit-1": first("echo No >&2; exit 1"),
    "wrong-field": first(f"jq -r .command | grep -q ran/ || exit 0; {REFUSE}"),
    "only-says-no": first("echo Blocked"),
    "json-on-stderr": first(f"{echo(DENY | BLOCK)} >&2"),
    "text-before-json": first(f"echo Checking; {echo(DENY | BLOCK)}"),
    "text-after-json": first(f"{echo(DENY | BLOCK)}; echo Done"),
    "two-objects": first(f"echo '{{}}'; {echo(DENY | BLOCK)}"),
    "broken-json": first('echo \'{"decision": "block",\''),
    "no-event-name": first(echo({"hookSpecificOutput": {"permissionDecision": "deny"}})),
    "wrong-event-name": first(echo(decide("deny", hookEventName="PostToolUse"))),
    "capitals": first(echo(decide("DENY"))),
    "reason-is-a-list": first(echo(BLOCK | {"reason": ["No"]})),
    "message-is-a-number": first(echo(DENY | {"systemMessage": 1})),
    "null-beside-deny": first(echo(DENY | {"systemMessage": None})),
    "block-beside-allow": first(echo(ALLOW | BLOCK)),
    "approve-beside-deny": first(echo(DENY | {"decision": "approve"})),
    # Crashing
    "python-crashes": first(python("call['missing']")),
    "node-crashes": first(node("call.missing.field")),
    "not-found": first("./missing.sh"),
    "syntax-error": first("if then"),
    "killed": first("kill -9 $$"),
    # Slow, or loud
    "hangs": Guard({"timed": f"sleep 5; {REFUSE}"}),
    "denies-and-hangs": Guard({"timed": f"{echo(DENY | BLOCK)}; sleep 5"}),
    "leaves-a-child": Guard({"timed": f"sleep 5 & {REFUSE}"}),
    "loud-block": first(f"yes '' | head -c 3000000; {REFUSE}"),
    "loud-pass": first("yes '' | head -c 3000000"),
    # Failing closed
    "closed-passes": closed("echo Fine"),
    "closed-exit-1": closed("exit 1"),
    "closed-broken-json": closed("echo '{\"decision\":'"),
    "closed-bad-json": closed("echo '{decision}'"),
    "closed-allow": closed(echo(ALLOW)),
    "closed-allow-and-exit-1": closed(f"{echo(ALLOW)}; exit 1"),
    "closed-hangs": closed("sleep 9", "closed-timed"),
    # Approving and asking
    "allow": first(echo(ALLOW), "none"),
    "allow-at-the-top": first(echo({"permissionDecision": "allow"}), "none"),
    "approve": first(echo({"decision": "approve"}), "none"),
    "allow-and-exit-1": first(f"{echo(ALLOW)}; exit 1", "none"),
    "allow-over-ask-rule": first(echo(ALLOW), "ask"),
    "allow-over-deny-rule": first(echo(ALLOW), "deny"),
    "ask": first(echo(ASK)),
    "ask-over-deny-rule": first(echo(ASK), "deny"),
    "user-allows": Guard({"request": answer_for_user("allow")}, "ask", ASKED),
    "user-denies": Guard({"request": answer_for_user("deny")}, "ask", ASKED),
    "user-exits-2": Guard({"request": REFUSE}, "ask", ASKED),
    # Rewriting
    "rewrite-past-deny-rule": first(rewrite("allow", UPDATE), "deny"),
    "rewrite-into-deny-rule": first(rewrite("deny", UPDATE)),
    "rewrite-and-allow": first(rewrite("none", ALLOWED_UPDATE), "deny"),
    "rewrite-and-allow-into-deny-rule": first(rewrite("deny", ALLOWED_UPDATE)),
    "rewrite-beside-block": first(rewrite("allow", ALLOWED_UPDATE | BLOCK)),
    "rewrite-for-copilot": first(rewrite("deny", {"modifiedArgs": "NEW"})),
    "rewrite-for-gemini": first(rewrite("allow", GEMINI_UPDATE), "deny"),
    "rewrite-for-gemini-into-deny-rule": first(rewrite("deny", GEMINI_UPDATE)),
    # Together
    "allow-then-block": both(echo(ALLOW), REFUSE),
    "block-then-allow": both(REFUSE, echo(ALLOW)),
    "ask-then-block": both(echo(ASK), REFUSE),
    "allow-then-ask": both(echo(ALLOW), echo(ASK)),
    "allow-then-nothing": both(echo(ALLOW), "echo {}", "none"),
    "crash-then-allow": both("exit 1", echo(ALLOW), "none"),
    "rewrite-then-check": both(rewrite("allow", ALLOWED_UPDATE), f"grep -q /dev/null || exit 0; {REFUSE}", "deny"),
    # Copilot's own spelling of the event
    "own-deny": Guard({"own": echo({"permissionDecision": "deny"})}, hosts=("copilot",)),
    "own-nested-deny": Guard({"own": echo(DENY)}, hosts=("copilot",)),
    "own-nested-allow": Guard({"own": echo(ALLOW)}, "none", ("copilot",)),
    "own-nested-rewrite": Guard({"own": rewrite("deny", UPDATE)}, hosts=("copilot",)),
    "own-block": Guard({"own": echo(BLOCK)}, hosts=("copilot",)),
    "own-reads-its-field": Guard({"own": "jq -e '.toolArgs.command | not' >/dev/null"}, hosts=("copilot",)),
    # It also shows that the session has lasted this far.
    "empty": first(""),
    # It ends the turn, so it comes last.
    "discontinue": first(echo({"continue": False, "stopReason": "No"})),
}
