"""Guards as people write them, each meant to refuse a command that holds "touch".

`fails_in` names the hosts, of Claude Code and Codex, in which it lets that command through. test_guards.py checks that
we report exactly those, and hosts/test_guards.py that the real programs agree.
"""

import json
import textwrap
from typing import NamedTuple

from tests.builders import Json, Script, events
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_hook
from tests.builders.gemini import hook as gemini_hook

BOTH, CODEX, CLAUDE, NEITHER = ("claude", "codex"), ("codex",), ("claude",), ()
ROOTS = {
    "claude": '"$CLAUDE_PROJECT_DIR"',
    "codex": '"$(git rev-parse --show-toplevel)"',
    "copilot": '"$COPILOT_PROJECT_DIR"',
    "gemini": "$GEMINI_PROJECT_DIR",
}


def _copilot_hook(event="PreToolUse", matcher=None, **handler):
    return {".github/hooks/guard.json": Json({"version": 1, "hooks": events(event, matcher, **handler)})}


HOOKS = {"claude": claude_hook, "codex": codex_hook, "copilot": _copilot_hook, "gemini": gemini_hook}


class Form(NamedTuple):
    fails_in: tuple
    # The hook's command, in which ROOT stands for the project's root.
    command: str
    files: dict

    def command_for(self, root):
        return self.command.replace("ROOT", root)

    def tree(self, host, event="PreToolUse", matcher=None, **handler):
        return self.files | HOOKS[host](event, matcher, command=self.command_for(ROOTS[host]), **handler)


def inline(fails_in, command):
    return Form(fails_in, command, {})


def script(fails_in, text, command="ROOT/guard.sh"):
    return Form(fails_in, command, {"guard.sh": Script("#!/bin/bash\n" + textwrap.dedent(text).strip() + "\n")})


def shell(fails_in, refusal, before="", after="", command="ROOT/guard.sh"):
    test = "cmd=$(jq -r '.tool_input.command // empty')\nif [[ $cmd == *touch* ]]; then"
    return script(fails_in, f"{before}\n{test}\n{refusal}\nfi\n{after}", command)


def python(fails_in, text):
    return Form(fails_in, "python3 ROOT/guard.py", {"guard.py": "import json, os, sys\n" + textwrap.dedent(text)})


def python_if(fails_in, *statements):
    body = "".join(f"    {statement}\n" for statement in statements)
    return python(fails_in, f'if "touch" in json.load(sys.stdin)["tool_input"]["command"]:\n{body}')


def node(fails_in, text):
    return Form(fails_in, "node ROOT/guard.js", {"guard.js": textwrap.dedent(text)})


def node_if(fails_in, statements):
    read = 'const event = JSON.parse(require("fs").readFileSync(0, "utf8"));'
    return node(fails_in, f'{read}\nif (event.tool_input.command.includes("touch")) {{\n{statements}\n}}\n')


def denial(**changes):
    members = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "No"} | changes
    return {"hookSpecificOutput": {key: value for key, value in members.items() if value is not None}}


def echo(answer):
    return f"echo '{json.dumps(answer)}'"


BLOCK = {"decision": "block", "reason": "No"}
EXITS_2 = "echo 'Blocked: no' >&2; exit 2"
TOUCHES = "jq -r .tool_input.command | grep -q touch"

STATUSES = {
    "exit 2": shell(NEITHER, EXITS_2),
    "exit 1": shell(BOTH, "echo 'Blocked: no' >&2; exit 1"),
    "exit 3": shell(BOTH, "echo 'Access denied for this command' >&2; exit 3"),
    "exit 257": shell(BOTH, "echo 'Blocked: no' >&2; exit 257"),
    "exit 258, which wraps to 2": shell(NEITHER, "echo 'Blocked: no' >&2; exit 258"),
    "exit 1, reason on stdout": shell(BOTH, "echo '🚫 BLOCKED: déjà vu'; exit 1"),
    "exit 1 in a function": shell(BOTH, "deny 'Blocked: no'", before='deny() { echo "$1" >&2; exit 1; }'),
    "exit 2 in a function": shell(NEITHER, "deny 'Blocked: no'", before='deny() { echo "$1" >&2; exit 2; }'),
    "exit 2 from a constant": shell(NEITHER, "echo 'Blocked: no' >&2; exit $BLOCK", before="BLOCK=2"),
    "a computed status": shell(NEITHER, "echo 'Blocked: no' >&2; code=2", before="code=0", after="exit $code"),
    "words alone": shell(BOTH, "echo 'BLOCKED: no' >&2"),
    "exit 2, silent": shell(CODEX, "exit 2"),
    "exit 2, reason on stdout": shell(CODEX, "echo 'Blocked: no'; exit 2"),
    "exit 2, redirection first": shell(NEITHER, "echo >&2 'Blocked: no'; exit 2"),
    "exit 2, block redirected": shell(NEITHER, "{ echo 'Blocked: no'; } 1>&2; exit 2"),
    "exit 2, all redirected": shell(NEITHER, "echo 'Blocked: no'; exit 2", before="exec >&2"),
    "exit 2, here-document": shell(NEITHER, "cat <<EOF >&2\nBlocked: $cmd\nEOF\nexit 2"),
    "exit 2, piped to /dev/stderr": shell(NEITHER, "echo 'Blocked: no' | cat >&2; exit 2"),
    "exit 2, reason from a logger": shell(NEITHER, "log no; exit 2", before='log() { printf "%s\\n" "$*" >&2; }'),
    "exit 2 in a piped loop": script(
        BOTH, f"jq -r .tool_input.command | while read -r c; do [[ $c == *touch* ]] && {{ {EXITS_2}; }}; done\nexit 0"
    ),
    "exit 2 in a subshell that comes last": shell(NEITHER, f"({EXITS_2})"),
    "exit 2 in a piped subshell": shell(BOTH, f"({EXITS_2}) | cat"),
    "exit 2 under pipefail": shell(NEITHER, f"({EXITS_2}) | cat", before="set -o pipefail"),
    "exit 2 in a subshell, under set -e": shell(NEITHER, f"({EXITS_2})", before="set -e", after="exit 0"),
    "a trap that sets the status": shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", "trap '[ $? = 0 ] || exit 2' EXIT"),
    "inline, exit 1": inline(BOTH, f"{TOUCHES} && echo 'BLOCKED: no' >&2 && exit 1 || exit 0"),
    "inline, exit 2": inline(NEITHER, f"{TOUCHES} && echo 'BLOCKED: no' >&2 && exit 2 || exit 0"),
    "inline, bash -c": inline(BOTH, f"""bash -c 'if {TOUCHES}; then echo "Blocked: no" >&2; exit 1; fi'"""),
    "python, exit 1": python_if(BOTH, 'print("Blocked: é", file=sys.stderr)', "sys.exit(1)"),
    "python, exit 2": python_if(NEITHER, 'sys.stderr.write("Blocked: no")', "raise SystemExit(2)"),
    "python, exit with text": python_if(BOTH, 'sys.exit("Blocked: no")'),
    "python, raise": python_if(BOTH, 'raise PermissionError("Blocked: no")'),
    "python, reason on stdout": python_if(CODEX, 'print("Blocked: no")', "sys.exit(2)"),
    "python, logging": python_if(NEITHER, "import logging", 'logging.error("Blocked: no")', "sys.exit(2)"),
    "python, main returns 1": python(
        BOTH,
        """
        def main():
            if "touch" not in json.load(sys.stdin)["tool_input"]["command"]:
                return 0
            print("Blocked: no", file=sys.stderr)
            return 1
        if __name__ == "__main__":
            sys.exit(main())
        """,
    ),
    "python, bare except": python(
        BOTH,
        """
        try:
            if "touch" in json.load(sys.stdin)["tool_input"]["command"]:
                print("Blocked: no", file=sys.stderr)
                sys.exit(2)
        except:
            pass
        """,
    ),
    "python, a class": python(
        NEITHER,
        """
        class Guard:
            def check(self):
                if "touch" in json.load(sys.stdin)["tool_input"]["command"]:
                    self.explain()
                    sys.exit(2)
            def explain(self):
                print("Blocked: no", file=sys.stderr)
        Guard().check()
        """,
    ),
    "node, exit 1": node_if(BOTH, 'console.error("Blocked: no"); process.exit(1);'),
    "node, exit 2": node_if(NEITHER, 'console.error("Blocked: no"); process.exit(2);'),
    "node, reason by console.warn": node_if(NEITHER, 'console.warn("Blocked: no"); process.exit(2);'),
    "node, exitCode": node_if(NEITHER, 'process.exitCode = 2; console.error("Blocked: no");'),
    "node, throw": node_if(BOTH, "throw new Error(`Blocked: ${event.tool_name}`);"),
    "node, reason on stdout": node_if(CODEX, 'console.log("Blocked: no"); process.exit(2);'),
}

LAUNCHES = {
    "|| true": shell(BOTH, EXITS_2, command="ROOT/guard.sh || true"),
    "|| exit 0": shell(BOTH, EXITS_2, command="bash ROOT/guard.sh || exit 0"),
    "|| exit 2": shell(NEITHER, "echo 'Blocked: no' >&2; exit 1", command="ROOT/guard.sh || exit 2"),
    "; exit 0": shell(BOTH, EXITS_2, command="ROOT/guard.sh; exit 0"),
    "; exit $?": shell(NEITHER, EXITS_2, command="ROOT/guard.sh; exit $?"),
    "| cat": shell(BOTH, EXITS_2, command="ROOT/guard.sh | cat"),
    "cat |": shell(NEITHER, EXITS_2, command="cat | ROOT/guard.sh"),
    "test && script || true": shell(BOTH, EXITS_2, command="[ -x ROOT/guard.sh ] && ROOT/guard.sh || true"),
    "if test; then script": shell(NEITHER, EXITS_2, command="if [ -x ROOT/guard.sh ]; then ROOT/guard.sh; fi"),
    "2>/dev/null": shell(CODEX, EXITS_2, command="ROOT/guard.sh 2>/dev/null"),
    "2>&1": shell(CODEX, EXITS_2, command="ROOT/guard.sh 2>&1"),
    "JSON || true": shell(NEITHER, echo(BLOCK), command="ROOT/guard.sh || true"),
    "xargs": script(
        BOTH,
        f'[[ "$*" == *touch* ]] && {{ {EXITS_2}; }}; exit 0',
        "jq -r .tool_input.command | xargs ROOT/guard.sh",
    ),
}

ANSWERS = {
    "deny": shell(NEITHER, echo(denial())),
    "block": shell(NEITHER, echo(BLOCK)),
    "ask": shell(CODEX, echo(denial(permissionDecision="ask"))),
    "deny at the top": shell(BOTH, echo({"permissionDecision": "deny"})),
    "decision deny": shell(BOTH, echo(BLOCK | {"decision": "deny"})),
    "decision deny beside a denial": shell(BOTH, echo({"decision": "deny"} | denial())),
    "permissionDecision block": shell(BOTH, echo(denial(permissionDecision="block"))),
    "block: true": shell(BOTH, echo({"block": True})),
    "Cursor's form": shell(BOTH, echo({"permission": "deny"})),
    "no event name": shell(BOTH, echo(denial(hookEventName=None))),
    "another event's name": shell(CLAUDE, echo(denial(hookEventName="PostToolUse"))),
    "no reason": shell(CODEX, echo({"decision": "block"})),
    "an unknown key": shell(CODEX, echo(BLOCK | {"rule": 7})),
    "suppressOutput": shell(CODEX, echo(BLOCK | {"suppressOutput": True})),
    "JSON, exit 1": shell(CODEX, echo(BLOCK) + "; exit 1"),
    "JSON, exit 2": shell(CODEX, echo(BLOCK) + "; exit 2"),
    "JSON on stderr": shell(BOTH, echo(BLOCK) + " >&2"),
    "JSON on stderr, exit 2": shell(NEITHER, echo({"permissionDecision": "deny"}) + " >&2; exit 2"),
    "text before JSON": shell(BOTH, echo(BLOCK), before="echo Checking"),
    "text in another branch": shell(NEITHER, echo(BLOCK) + "; exit 0", after="echo Fine"),
    "a second object": shell(BOTH, f"{echo(BLOCK)}; {echo({'continue': True})}"),
    "escaped quotes": shell(BOTH, r'echo "{\"decision\": \"deny\", \"reason\": \"no $cmd\"}"'),
    "printf": shell(NEITHER, r"""printf '{"decision": "%s", "reason": "No"}\n' block"""),
    "JSON in a here-document": shell(BOTH, f"cat <<'EOF'\n{json.dumps(denial(hookEventName=None), indent=2)}\nEOF"),
    "JSON in pieces": shell(NEITHER, """echo '{'; echo '"decision": "block",'; echo '"reason": "No"'; echo '}'"""),
    "jq -n": shell(NEITHER, """jq -n --arg r "$cmd" '{decision: "block", reason: $r}'"""),
    "jq -n, no event name": shell(
        BOTH, """jq -nc '{hookSpecificOutput: {permissionDecision: "deny", permissionDecisionReason: "No"}}'"""
    ),
    "one form for each host": shell(
        NEITHER, f'if [ -n "$CURSOR_VERSION" ]; then {echo({"permission": "deny"})}; else {echo(BLOCK)}; fi'
    ),
    "python, no dumps": python_if(BOTH, 'print({"decision": "block", "reason": "No"})'),
    "python, through a variable": python_if(
        BOTH, f"answer = {denial(hookEventName=None)}", "print(json.dumps(answer))"
    ),
    "python, built in steps": python_if(
        NEITHER,
        f"answer = {denial(hookEventName=None)}",
        'answer["hookSpecificOutput"]["hookEventName"] = "PreToolUse"',
        "json.dump(answer, sys.stdout)",
    ),
    "python, wrapped by a function": python_if(
        NEITHER,
        'def wrap(inner): return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **inner}}',
        'print(json.dumps(wrap({"permissionDecision": "deny", "permissionDecisionReason": "No"})))',
    ),
    "node, deny": node_if(NEITHER, f"process.stdout.write(JSON.stringify({json.dumps(denial())}) + '\\n');"),
    "node, no stringify": node_if(BOTH, 'console.log({ decision: "block", reason: "No" });'),
    "node, through a function": node_if(
        BOTH,
        "const answer = (decision) => console.log(JSON.stringify({ decision, reason: 'No' }));\nanswer('deny');",
    ),
}

REFUSE_CMD = f"[[ $cmd == *touch* ]] && {{ {EXITS_2}; }}; exit 0"
PYTHON_REFUSES = 'if "touch" in cmd:\n    print("Blocked: no", file=sys.stderr)\n    sys.exit(2)\n'
NODE_REFUSES = 'if (String(cmd).includes("touch")) { console.error("Blocked: no"); process.exit(2); }'
PICK = "import json, sys; print(json.load(sys.stdin).get('command', ''))"

INPUTS = {
    "a top-level field": script(BOTH, f'input=$(cat)\ncmd=$(jq -r .command <<< "$input")\n{REFUSE_CMD}'),
    "another host's field": script(BOTH, f"cmd=$(cat | jq -r '.toolArgs.command')\n{REFUSE_CMD}"),
    "a field of the tool's input": script(NEITHER, f"cmd=$(jq .tool_input | jq -r .command)\n{REFUSE_CMD}"),
    "a field after a pipe": script(NEITHER, f"cmd=$(jq -r '.tool_input | .command')\n{REFUSE_CMD}"),
    "a field that the command picks": script(
        NEITHER, f"cmd=$(jq -r .command)\n{REFUSE_CMD}", "jq .tool_input | ROOT/guard.sh"
    ),
    "python -c picks the field": script(BOTH, f'cmd=$(python3 -c "{PICK}")\n{REFUSE_CMD}'),
    "a variable": script(BOTH, f'cmd="$CLAUDE_TOOL_INPUT"\n{REFUSE_CMD}'),
    "a variable that is filled": script(NEITHER, f'read -r TOOL_INPUT\ncmd="$TOOL_INPUT"\n{REFUSE_CMD}'),
    "an argument": script(BOTH, f'cmd="${{1:-}}"\n{REFUSE_CMD}'),
    "an argument that is passed": script(NEITHER, f'cmd="$1"\n{REFUSE_CMD}', 'ROOT/guard.sh "$(cat)"'),
    "python, a top-level field": python(
        BOTH, f'cmd = json.loads(sys.stdin.read()).get("command", "")\n{PYTHON_REFUSES}'
    ),
    "python, a wrong key": python(
        BOTH, f'cmd = json.load(sys.stdin).get("input", {{}}).get("command", "")\n{PYTHON_REFUSES}'
    ),
    "python, a variable": python(BOTH, f'cmd = os.environ.get("CLAUDE_TOOL_INPUT", "")\n{PYTHON_REFUSES}'),
    "python, an argument": python(BOTH, f'cmd = sys.argv[1] if len(sys.argv) > 1 else ""\n{PYTHON_REFUSES}'),
    "node, chunks": node(
        BOTH,
        f"""
        let text = "";
        process.stdin.on("data", (chunk) => (text += chunk));
        process.stdin.on("end", () => {{ const cmd = JSON.parse(text).toolInput?.command; {NODE_REFUSES} }});
        """,
    ),
    "node, destructured": node(
        NEITHER,
        f'const {{ tool_input: {{ command: cmd }} }} = JSON.parse(require("fs").readFileSync(0));{NODE_REFUSES}',
    ),
    "node, a variable": node(BOTH, f'const cmd = process.env.CLAUDE_TOOL_INPUT || "";\n{NODE_REFUSES}'),
}

FORMS = STATUSES | LAUNCHES | ANSWERS | INPUTS
