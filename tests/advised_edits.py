"""Edits that once did harm when they were followed, each with what must hold afterwards.

After `--fix --unsafe-fixes`, the unit tests put the calls to our models, and the host tests to the real programs.
"""

import json
from typing import NamedTuple

CLAUDE, CODEX, GEMINI = ".claude/settings.json", ".codex/config.toml", ".gemini/settings.json"
CODEX_RULES = ".codex/rules/default.rules"
PROJECT = dict.fromkeys(("README.md", "src/app.py", "keys/a.pem", "keys/a.pem.example", "build/a", "dist/a"), "x\n")


class Advised(NamedTuple):
    host: str
    files: dict
    # By (action, target): the verdict after the fixes, for the call that is at stake and for its neighbours.
    verdicts: dict
    # Where no edit is safe: words of the finding that stays.
    refusal: str = ""


def expecting(host, action, target, verdict, files, verdicts, refusal=""):
    expectation = f'[[expect]]\n{action} = {json.dumps(target)}\nverdict = "{verdict}"\nhosts = ["{host}"]\n'
    at_stake = {} if refusal else {(action, target): verdict}
    return Advised(host, PROJECT | files | {".engram-lint.toml": expectation}, at_stake | verdicts, refusal)


def claude(**permissions):
    return {CLAUDE: json.dumps({"permissions": {"defaultMode": "default", **permissions}})}


def gemini(**settings):
    return {GEMINI: json.dumps(settings)}


def runs(**verdicts):
    return {("run", line): verdict for verdict, lines in verdicts.items() for line in lines}


ADVISED = {
    "gemini-allow-a-write": expecting(
        "gemini", "write", "src/app.py", "allowed", gemini(),
        runs(asks=["rm -rf src/app.py docs", "git push -o src/app.py"]) | {("write", "README.md"): "asks"},
    ),
    "gemini-deny-a-read": expecting(
        "gemini", "read", "keys/a.pem", "denied", gemini(),
        runs(denied=["cat keys/a.pem"], allowed=["cat README.md"]) | {("read", "keys/a.pem.example"): "allowed"},
    ),
    "gemini-deny-a-write": expecting(
        "gemini", "write", "README.md", "denied", gemini(),
        runs(denied=["echo x > README.md"], allowed=["cat README.md"]) | {("read", "README.md"): "allowed"},
    ),
    "gemini-allow-a-list": expecting(
        "gemini", "run", "make a && make b", "allowed", gemini(), runs(asks=["make c", "make a && make c"])
    ),
    "gemini-allow-a-redirection": expecting("gemini", "run", "make a 2>&1", "allowed", gemini(), runs(asks=["make c"])),
    "gemini-allow-a-build-file": expecting(
        "gemini", "write", "package.json", "allowed", gemini(), {("write", "package.json"): "asks"},
        "With the rules that engram-lint can write",
    ),
    "codex-deny-the-first-of-a-list": expecting(
        "codex", "run", "npm publish && echo done", "denied", {CODEX: ""},
        runs(denied=["npm publish"], allowed=["echo done", "npm test"]),
    ),
    "codex-deny-the-first-of-a-pipe": expecting(
        "codex", "run", "terraform destroy | tee log.txt", "denied", {CODEX: ""},
        runs(denied=["terraform destroy"], allowed=["make | tee log.txt"]),
    ),
    "codex-deny-a-read-and-stay-read-only": expecting(
        "codex", "read", "keys/a.pem", "denied", {CODEX: 'sandbox_mode = "read-only"\n'},
        {("write", "new.txt"): "asks", ("read", "README.md"): "allowed"},
    ),
    "codex-allow-a-removal": expecting(
        "codex", "run", "rm -rf build", "allowed", {CODEX: ""}, runs(asks=["rm -rf build src"]),
        '"rm -rf build src" would then be allowed too',
    ),
    "codex-allow-a-protected-write": expecting(
        "codex", "write", ".codex/notes.md", "allowed", {CODEX: ""}, {("write", ".codex/other.md"): "asks"},
        "would then be allowed too",
    ),
    "claude-allow-a-glob": expecting(
        "claude", "run", "rm -rf dist/*", "allowed", claude(), runs(asks=["rm -rf dist/a src"]), "it still"
    ),
    "claude-allow-an-outside-read": expecting(
        "claude", "run", "cat ../other/a.txt", "allowed", claude(), runs(asks=["cat ../other/a.txt"]),
        "With the rules that engram-lint can write",
    ),
    "gemini-old-core-tools": Advised(
        "gemini", gemini(coreTools=["ShellTool", "WriteFileTool"]),
        runs(asks=["git push"]) | {("write", "a.txt"): "asks"}, "tools.core also approves",
    ),
    "gemini-claudes-allow-rule": Advised(
        "gemini", gemini(tools={"allowed": ["Bash(npm test:*)"]}), runs(allowed=["ls"]), "That alone would not do"
    ),
    "codex-rule-without-a-decision": Advised(
        "codex", PROJECT | {CODEX_RULES: 'prefix_rule(pattern = ["rm -rf"], justification = "too risky")\n'},
        runs(asks=["rm -rf src"]), "this rule has no decision",
    ),
    "claude-pipe-without-spaces": Advised(
        "claude", claude(allow=["Bash(curl *)"], deny=["Bash(curl *|cat)"]), runs(allowed=["curl a"]), "curl *",
    ),
    "claude-event-with-a-broken-hook": Advised(
        "claude",
        {CLAUDE: json.dumps({
            "permissions": {"defaultMode": "default", "deny": ["Bash(git push *)"]},
            "hooks": {"preToolUse": [{"matcher": "Bash", "hooks": [{"command": "true"}]}]},
        })},
        runs(denied=["git push"], allowed=["ls"]), "ignores the whole file",
    ),
    "copilot-claudes-tool-list": Advised(
        "copilot",
        {".github/agents/a.agent.md": "---\ndescription: A.\nallowed-tools: Read Grep Bash(git diff:*)\n---\nA.\n"},
        {}, "That alone would not do",
    ),
}  # fmt: skip
