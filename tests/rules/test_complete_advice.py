"""One finding says all that one fault needs, and no more than is true of it."""

import pytest

from tests.builders import Json
from tests.trees import lint

HEAD = "---\nname: a\ndescription: Does it.\n---\n"
SERVER = {"command": "notes-mcp"}
LINKS = {".claude/skills/a/SKILL.md": HEAD + "Read [one](references/one.md).\n\nRead [two](references/two.md).\n"}
GUARD = """const input = JSON.parse(require("fs").readFileSync(0, "utf8"));
if (input.toolName === "edit" && input.%s.path) process.exit(2);
"""
HOOK = {".github/hooks/a.json": Json({"hooks": {"PreToolUse": [{"type": "command", "command": "node guard.js"}]}})}
AGENT = 'name = "a"\ndescription = "Does it."\ndeveloper_instructions = "Do it."\n'
USER_ONLY = {".gemini/skills/a/SKILL.md": HEAD.replace("name: a", "name: a\ndisable-model-invocation: true")}


def hooks(event, command, **group):
    return Json({"hooks": {event: [group | {"hooks": [{"type": "command", "command": command}]}]}})


def for_bash(command):
    handler = {"type": "command", "matcher": "Bash", "bash": command}
    return {".github/hooks/a.json": Json({"version": 1, "hooks": {"preToolUse": [handler]}})}


def applying_to(patterns):
    return {".github/instructions/a.instructions.md": f"---\napplyTo: '{patterns}'\n---\nUse tabs.\n"}


CASES = {
    "a skill for the user alone": (USER_ONLY, ["Replace the skill by a command"]),
    "one that a command loads": (
        USER_ONLY | {".gemini/commands/b.toml": 'prompt = "Follow .gemini/skills/a/SKILL.md"\n'},
        ["Move its text into the prompt of .gemini/commands/b.toml"],
    ),
    "an agent's keys": (
        {".codex/agents/a.toml": AGENT + 'reasoning_effort = "low"\ncolour = "red"\n[sandbox]\nmode = "read-only"\n'},
        ['Did you mean "model_reasoning_effort"?', "Remove it", "restrict the session that starts the agent"],
    ),
    "misplaced hooks that read no input": (
        {".claude/hooks/hooks.json": hooks("PostToolUse", "ruff format $CLAUDE_FILE_PATHS")},
        ["in place of $CLAUDE_FILE_PATHS"],
    ),
    "misplaced hooks without their script": (
        {".gemini/hooks.json": hooks("SessionStart", "sh tools/start.sh")},
        ['and add "tools/start.sh"'],
    ),
    "a matcher in another host's words": (for_bash("jq .toolArgs"), ['Did you mean "bash"?']),
    "a whole hook in those words": (for_bash("jq .tool_input"), ["Write the event as PreToolUse"]),
    "a missing script at Codex's stop": (
        {".codex/hooks.json": hooks("Stop", 'python3 "$(git rev-parse --show-toplevel)"/a.py')},
        ["as a refusal to let the agent stop"],
    ),
    "a missing script at Claude Code's stop": (
        {".claude/settings.json": hooks("Stop", 'python3 "$CLAUDE_PROJECT_DIR"/a.py')},
        ["fails to run the hook and goes on"],
    ),
    "escaped stars": (applying_to(r"\*\*"), ['Write "**"']),
    "stars taken for emphasis": (applying_to(r"**/\*.js,**/_.ts"), ['Write "**/*.js,**/*.ts"']),
    "a file named by an underscore": (applying_to("**/_.vue") | {"pages/_.vue": ""}, []),
    "prose among rules": ({".codex/rules/a.rules": "Always run the tests.\n"}, ["text for the model to AGENTS.md"]),
    "an escape in an open string": (
        {".gemini/commands/a.toml": 'prompt = """\ngrep a\\.b\n"\n'},
        ["Close the string too"],
    ),
    "every command of a line": (
        {".claude/commands/a.md": "---\ndescription: Checks.\n---\n!`npm run lint && npm test`\n"},
        ["Add Bash(npm run lint), Bash(npm test) to allowed-tools"],
    ),
    "Claude Code's wildcard in a Codex rule": (
        {".codex/rules/a.rules": 'prefix_rule(pattern = ["git", "status:*"], decision = "allow")\n'},
        ['Write "status"'],
    ),
    "skill.md without a folder": ({".github/skills/skill.md": HEAD}, ["Move it to .github/skills/<name>/SKILL.md"]),
    "skill.md in a folder": ({".github/skills/a/skill.md": HEAD}, ["Rename it to SKILL.md"]),
    "an import from the project's root": (
        {"GEMINI.md": "@/docs/style.md\n", "docs/other.md": "Text.\n"},
        ["Write the path from this file's folder"],
    ),
    "an import from elsewhere": ({"GEMINI.md": "@/opt/style.md\n"}, ["Copy the file in"]),
    "a missing folder": (LINKS, ["nor does references/, which the skill names 2 times"]),
    "missing files": (LINKS | {".claude/skills/a/references/zebra.txt": ""}, ["one.md", "two.md"]),
    "servers under another key": (
        {".vscode/mcp.json": Json({"servers": {"a": SERVER}, "mcpServers": {"b": SERVER, "c": SERVER}})},
        ['"b" is the first of 2 servers'],
    ),
    "a script for neither spelling of its event": (
        HOOK | {"guard.js": GUARD % "toolInput"},
        ["Read tool_name", "Read tool_input"],
    ),
    "a script for the other spelling": (
        HOOK | {"guard.js": GUARD % "toolArgs"},
        ["Write the event as preToolUse", "Write the event as preToolUse"],
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_the_findings_and_their_advice(repo, files, expected):
    messages = [finding.message for finding in lint(repo(files))]
    assert len(messages) == len(expected), messages
    assert all(words in message for words, message in zip(expected, messages, strict=True)), messages


def test_an_error_that_quotes_a_note_is_not_called_one(repo):
    [finding] = lint(repo({".gemini/settings.json": Json({"coreTools": ["read_file", "write_file"]})}))
    assert "That alone would not do" in finding.message
    assert "only a note" not in finding.message


def test_a_formatters_escapes_are_mended_without_a_false_objection(repo):
    files = {".github/instructions/a.instructions.md": '---\napplyTo: "\\*\\*"\n---\nUse tabs.\n'}
    [finding] = lint(repo(files))
    assert finding.message.endswith('Write "**"')
