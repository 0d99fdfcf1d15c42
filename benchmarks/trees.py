"""Generated repositories for the benchmarks."""

import json
import random
import subprocess
from pathlib import Path

WORDS = (
    "the a each test file module change review report run check build release branch commit error result before after "
    "with from and not only when config package function — find list read write keep never use"
).split()


def checkout(root, files):
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode())
    subprocess.run(["git", "init", "-q", root], check=True)
    subprocess.run(["git", "-C", root, "add", "."], check=True)
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", "-C", root, *author, "commit", "-q", "-m", "Start"], check=True)
    return root


def prose(chance, size):
    lines, total = [], 0
    while total < size:
        sentence = " ".join(chance.choices(WORDS, k=14)).capitalize() + "."
        lines.append(
            chance.choice([sentence] * 6 + [f"- {sentence}", "", f"\n## {sentence[:30]}\n", "```sh\nmake\n```"])
        )
        total += len(lines[-1]) + 1
    return "\n".join(lines) + "\n"


def skills(count):
    """Sound skills of 8 KB for Claude Code. Each links to a bundled file, and one in five has a tool list."""
    chance, files = random.Random(1), {}
    for number in range(count):
        name = f"skill-{number}"
        tools = "allowed-tools: Read, Grep, Bash(git log *)\n" * (number % 5 == 0)
        head = f"---\nname: {name}\ndescription: Handles job {number}. Use when it comes up.\n{tools}---\n"
        files[f".claude/skills/{name}/SKILL.md"] = f"{head}See [the notes](notes.md).\n{prose(chance, 8000)}"
        files[f".claude/skills/{name}/notes.md"] = "Notes.\n"
    return files


def nested_instructions(count):
    """AGENTS.md files of 1 KB, up to five folders deep."""
    chance = random.Random(1)
    return {
        "".join(f"d{digit}/" for digit in str(number)) + "AGENTS.md": prose(chance, 1000) for number in range(count)
    }


def _guards(commands):
    groups = [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]} for command in commands]
    return {".claude/settings.json": json.dumps({"hooks": {"PreToolUse": groups}}, indent=2)}


def _guard_script(number):
    return f"if jq -r .tool_input.command | grep -q job{number}; then echo 'Blocked: job {number}' >&2; exit 2; fi"


def hooks(count):
    """Working guards, each written out in the settings."""
    return _guards(_guard_script(number) for number in range(count))


def scripts(count):
    """Working guards, each in a script of its own."""
    files = {f".claude/hooks/{number}.sh": f"#!/bin/sh\n{_guard_script(number)}\n" for number in range(count)}
    return files | _guards(f'sh "$CLAUDE_PROJECT_DIR/{name}"' for name in files)


def permission_rules(count):
    """For Claude Code and for Codex, `count` rules each: half of them allow, and half deny."""
    allowed, denied = range(0, count, 2), range(1, count, 2)
    lists = {"allow": [f"Bash(make job{n} *)" for n in allowed], "deny": [f"Bash(make job{n} *)" for n in denied]}
    calls = [f'prefix_rule(pattern = ["make", "job{n}"], decision = "allow")' for n in allowed]
    calls += [f'prefix_rule(pattern = ["make", "job{n}"], decision = "forbidden")' for n in denied]
    return {
        ".claude/settings.json": json.dumps({"permissions": lists}, indent=2),
        ".codex/rules/default.rules": "\n".join(calls) + "\n",
    }


def expectations(count):
    """Each is met by one of 20 rules, in two hosts."""
    tables = [f'[[expect]]\nrun = "make job{2 * (n % 10) + 1} step{n}"\nverdict = "denied"\n' for n in range(count)]
    return permission_rules(20) | {".engram-lint.toml": "\n".join(tables)}


def replaced_rules(count, stem):
    allowed = [f"Bash({stem}{number} run *)" for number in range(count)]
    return {".claude/settings.json": json.dumps({"permissions": {"allow": allowed}}, indent=2)}


def policy(expectations, rules):
    """It is met, in two hosts."""
    commands = [[f"tool{number}", "run"] for number in range(rules)]
    denied = [f"Bash({' '.join(words)} *)" for words in commands]
    tables = (f'[[expect]]\nrun = "{" ".join(words)} x"\nverdict = "denied"\n' for words in commands[-expectations:])
    return {
        ".claude/settings.json": json.dumps({"permissions": {"deny": denied}}, indent=2),
        ".codex/rules/a.rules": "".join(
            f'prefix_rule(pattern = {words}, decision = "forbidden")\n' for words in commands
        ),
        ".engram-lint.toml": "".join(tables),
    }


def other_files(count):
    return {f"src/p{number // 2500}/m{number // 50}/f{number}.py": "" for number in range(count)}


def hostile():
    deep = "[" * 100_000
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    skill, listed = ".claude/skills/a/SKILL.md", "---\ndescription: A.\nallowed-tools: Read\n---\n"
    return {
        "50 MB AGENTS.md": {"AGENTS.md": "- a\n" * 12_500_000, ".devin/config.json": "{}"},
        "100,000 brackets in JSON": {".mcp.json": deep},
        "100,000 brackets in TOML": {".codex/config.toml": f"a = {deep}"},
        "100,000 brackets in YAML": {skill: f"---\na: {deep}\n---\n"},
        "100,000 brackets in Markdown": {skill: f"{listed}{deep}](references/a.md) This skill is read-only."},
        "alias bomb": {skill: f"---\n{bomb}---\n"},
        "1 MB line in frontmatter": {"skills/a/SKILL.md": f"---\ndescription: {'a: ' * 333_000}\n---\n"},
        "1 MB line in a prompt": {skill: listed + "only read [a](a.md) !`make` " * 35_000},
        "1 MB line of imports": {"CLAUDE.md": "@a.md " * 170_000},
        "19,000 bad rules": {".claude/settings.json": '{"permissions": {"deny": [' + '"bash",' * 19_000 + '"a"]}}'},
    }
