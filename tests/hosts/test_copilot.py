"""Our model of Copilot against its CLI, on generated input. One launch reads hundreds of files."""

import json
import random
import re

import pytest

from engram_lint.hosts.copilot import decisions, globs, tools
from tests.builders import Json, markdown
from tests.builders.copilot import agent
from tests.decisions import Model
from tests.trees import lint, write

from . import copilot, generated
from .test_differential import assert_agreement, fired_by_file, model, named_frontmatters

VALUES = ["x", '""', "12", "true", '"true"', "yes", "", "[a]", "[]", "[1]", "{a: b}", "[{a: b}]", "A & b", "x" * 65]
KEYS = (
    "name description allowed-tools argument-hint disable-model-invocation user-invocable metadata tools model skills "
    "mcp-servers infer handoffs agents target hooks reasoning-effort model-policy github include-custom-instructions"
).split()
NESTED = [
    *("description: " + text for text in ("é" * 1024, "x" * 1025, "🎉" * 512, "🎉" * 513, ">\n  " + "x" * 1024)),
    *(
        f"description: d\nmcp-servers:\n  s: {{{server}}}"
        for server in (
            "command: a, args: [], tools: []",
            "command: a, tools: []",
            "command: a, args: []",
            "type: remote, command: a, args: [], tools: []",
            "type: http, url: 'http://127.0.0.1:1', tools: []",
            "url: 'http://127.0.0.1:1', tools: []",
        )
    ),
    *(
        f"description: d\nhooks: {{{hooks}}}"
        for hooks in (
            "Stop: [{command: a}]",
            "PostCompact: []",
            "Stop: [{}]",
            "PreToolUse: [{matcher: '', command: a}]",
            "PreToolUse: [{matcher: Bash, hooks: [{type: command, command: a}]}]",
            "Stop: [{type: prompt, prompt: a}]",
        )
    ),
]


def frontmatters():
    blocks = list(NESTED)
    for key in KEYS:
        described = "" if key == "description" else "description: d\n"
        blocks += [f"{described}{key}: {value}" for value in VALUES]
    files = {f"v{number}": markdown(block).encode() for number, block in enumerate(blocks)}
    return named_frontmatters() | files


def test_skill_frontmatter(repo):
    files = frontmatters()
    tree = repo({f".github/skills/{name}/SKILL.md": data for name, data in files.items()})
    ours = {s.source.path.split("/")[-2]: s.description.strip() for s in model(tree, "copilot").skills if s.loaded}
    theirs = {s["path"].split("/")[-1]: s["description"].strip() for s in copilot.listing(tree, "skill")}
    assert_agreement(files, ours, theirs)


def test_agent_frontmatter(repo):
    files = frontmatters()
    tree = repo({f".github/agents/{name}.agent.md": data for name, data in files.items()})
    ours = {subagent.file_name: subagent.loaded for subagent in model(tree, "copilot").subagents}
    refused = re.findall(r"\[ERROR\] \.github/agents/(\w+)\.agent\.md", copilot.run(tree).log)
    assert_agreement(files, ours, {name: name not in refused for name in files})


def test_tool_names(repo):
    names = [*tools.GRANTS, "Read", "Bash", "Bash(git diff:*)", "Read Grep", "mcp__notes__search", "run_in_terminal"]
    files = {
        f".github/agents/a{n}.md": markdown(f"description: d\ntools: ['{name}']", f"I am {n}.")
        for n, name in enumerate(names)
    }
    tree = repo(files)
    calls = []
    for number in range(len(names)):
        task = {"description": "d", "prompt": "go", "agent_type": f"a{number}", "name": f"n{number}", "mode": "sync"}
        calls += [("task", task), None]
    # Offline there is no web_fetch.
    compared = {"view", "create", "edit", "grep", "glob", "bash", "task", "skill"}
    theirs = {}
    for request in copilot.run(tree, calls).requests:
        if number := re.search(r"I am (\d+)\.", json.dumps(request["messages"][0])):
            theirs[f"a{number[1]}"] = compared & {tool["function"]["name"] for tool in request.get("tools", [])}
    ours = {
        subagent.name: compared & subagent.tools for subagent in model(tree, "copilot").subagents if subagent.fields
    }
    assert_agreement({f"a{number}": name for number, name in enumerate(names)}, ours, theirs)


HANDLER_CHANGES = [
    *[{}] * 25,
    *({key: value} for key in ("timeoutSec", "timeout") for value in (30, 2.5, "5", 0, None)),
    *({"type": value} for value in ("command", "Command", "agent", "prompt", None)),
    *({"env": {"A": "b"}}, {"env": {"A": 1}}, {"cwd": "."}, {"cwd": 1}, {"exec": "true"}, {"powershell": "x"}),
    *({"powershell": 1}, {"args": ["a"]}, {"args": 1}, {"comment": "why"}, {"if": "Bash(x)"}, {"async": True}),
]
# On a tool event, each of these either selects the shell, or is one that we call dead or invalid.
MATCHERS = [
    *("bash", "Bash", "", "*", "**", ".*", "^bash$", "bash|edit", "Bash|Edit", "[bB]ash", "(?<n>[bB]ash)", "(?i)bash"),
    *("BASH", "shell", "Bash(git *)", "bash(", "bash | edit", "bash,edit", "mcp__notes__search", None, ["bash"], 1),
]
EVENTS = [
    *["postToolUse", "PostToolUse", "preToolUse", "PreToolUse"] * 3,
    *("sessionStart", "SessionStart", "userPromptSubmitted", "UserPromptSubmit", "agentStop", "Stop", "sessionEnd"),
    *("userPromptTransformed", "userPromptSubmit", "UserPromptSubmitted", "stop", "AgentStop", "PostCompact"),
]


class HookMaker:
    def __init__(self, marks):
        self.chance, self.marks, self.count = random.Random(generated.SEED), marks, 0

    def matcher(self):
        return {"matcher": self.chance.choice(MATCHERS)} if self.chance.random() < 0.5 else {}

    def handler(self, number):
        self.count += 1
        key = self.chance.choice([*["bash", "command", "linux"] * 5, "script"])
        return {key: f": > {self.marks}/{number}-{self.count}"} | self.chance.choice(HANDLER_CHANGES)

    def entry(self, number):
        if self.chance.random() < 0.25:
            return {"hooks": [self.handler(number), self.handler(number)]} | self.matcher()
        return self.handler(number) | self.matcher()

    def file(self, number):
        chance = self.chance
        events = {event: [self.entry(number)] for event in chance.sample(EVENTS, chance.randint(1, 2))}
        events |= chance.choice([{"sessionEnd": {}}, {"note": "x"}, *[{}] * 20])
        extra = chance.choice([{"version": 2}, {"version": "1"}, {"disableAllHooks": True}, *[{"version": 1}, {}] * 12])
        text = json.dumps(chance.choice([events, {"hooks": [events]}, *[{"hooks": events}] * 30]) | extra, indent=1)
        return chance.choice(["\ufeff" + text, "// note\n" + text, text[:-2] + ",\n}", *[text] * 40])


def predicted(tree):
    return [hook.command.text.rpartition("/")[2] for hook in model(tree, "copilot").hooks if hook.fires]


def test_hook_files(repo, tmp_path):
    maker = HookMaker(write(tmp_path / "marks", {}))
    files = {number: maker.file(number) for number in range(300)}
    tree = repo({f".github/hooks/{number}.json": text for number, text in files.items()})
    copilot.run(tree, [copilot.shell("true")])
    fired = [path.name for path in maker.marks.iterdir()]
    assert_agreement(files, fired_by_file(predicted(tree), files), fired_by_file(fired, files))


def test_hooks_in_settings(repo, tmp_path):
    """A launch reads only four settings files, so fewer are tried."""
    maker = HookMaker(write(tmp_path / "marks", {}))
    names = [f"{folder}/settings{kind}.json" for folder in (".github/copilot", ".claude") for kind in ("", ".local")]
    files = {number: maker.file(number) for number in range(16)}
    expected = []
    for first in range(0, len(files), len(names)):
        tree = repo({name: files[first + index] for index, name in enumerate(names)})
        copilot.run(tree, [copilot.shell("true")])
        expected += predicted(tree)
    fired = [path.name for path in maker.marks.iterdir()]
    assert_agreement(files, fired_by_file(expected, files), fired_by_file(fired, files))


def test_servers(repo):
    url = "http://127.0.0.1:1/"
    changes = [{}, {"args": "a"}, {"args": [1]}, {"env": {"A": 1}}, {"tools": "*"}, {"tools": []}, {"cwd": 1}]
    changes += [{"type": kind} for kind in ("local", "stdio", "http", "sse", "streamable-http", "ws", None)]
    changes += [{"timeout": 0}, {"timeout": 30}, {"headers": {"A": 1}}, {"url": "no address"}]
    bases = [{"command": "notes-mcp"}, {"url": url}, {"command": "notes-mcp", "url": url}, {}]
    servers = {f"s{number}": entry for number, entry in enumerate(a | b for a in bases for b in changes)}
    tree = repo({".github/mcp.json": Json({"mcpServers": servers})})
    ours = {server.name: True for server in model(tree, "copilot").servers if server.loaded}
    assert_agreement(servers, ours, dict.fromkeys(copilot.listing(tree, "mcp")["mcpServers"], True))


PATHS = ["src/api/app.py", "app/[id]/page.tsx", ".github/workflows/ci.yml"]
SOUND = [
    *('"**/*.py"', "**/*.py", "*.py # why", '"*.yml, *.tsx"', '"**/*.{py,tsx}"', '["src/**", "*.yml"]', '"./src/**"'),
    *(
        '"**.py"',
        '"src/*/*"',
        '"*.py"\ndescription: Use when: asked',
        '"*.py"\napplyTo: "*.yml"',
        ">\n  *.py,\n  *.yml",
    ),
]
DEAD = [
    *('"src"', '"src/"', '"/src/**"', '".py"', '"**/*.PY"', '"**/*.(py|tsx)"', '"**/*.{py"', "'src\\**'", '"api/**"'),
    *('"*.go;*.py"', '"*.go *.py"', "|\n  *.go\n  *.py", "'*.py', '*.go'", "[**/*.py, **/*.go]", '"**/*.{go, py}"'),
    *('"src/**.py"', '"app/[id]/*"', '"all"', "'src/**/\\*.py'", '"**/api"', '["*.py,*.go"]'),
]


def attached_by_file(tree, count):
    sent = {path: copilot.run(tree, [copilot.view(tree / path)]).sent for path in PATHS}
    return {n: [path for path in PATHS if f"Rule {n}." in sent[path]] for n in range(count)}


def test_apply_to(repo, cli):
    values = dict(enumerate(SOUND + DEAD))
    files = {
        f".github/instructions/{n}.instructions.md": markdown(f"applyTo: {v}", f"Rule {n}.") for n, v in values.items()
    }
    tree = repo(files | dict.fromkeys(PATHS, "x\n"))
    theirs = attached_by_file(tree, len(values))
    assert [values[number] for number in values if not theirs[number]] == DEAD

    reported = sorted(int(re.search(r"\d+", finding.path)[0]) for finding in lint(tree))
    assert [values[number] for number in reported] == DEAD
    setup = model(tree, "copilot")
    listed = globs.Files(setup.repository, setup.repository.root)
    for file in setup.instructions:
        number = int(re.search(r"Rule (\d+)", file.source.text)[1])
        if number < len(SOUND):
            matched = {name for pattern in file.paths for name in listed.matching(pattern)}
            assert [path for path in PATHS if path in matched] == theirs[number], values[number]

    cli(tree, "--fix", "--unsafe-fixes")
    still_reported = {finding.path for finding in lint(tree)}
    for number, paths in attached_by_file(tree, len(values)).items():
        assert paths or f".github/instructions/{number}.instructions.md" in still_reported, values[number]
    assert len(still_reported) <= 1


@pytest.fixture
def outside(tmp_path):
    return write(tmp_path / "outside", {"b.txt": "x\n"}) / "b.txt"


def test_decisions(repo, outside):
    """No question is answered, so a command that asks never runs."""
    tree = repo(
        agent() | {"a.txt": "x\n", ".env": "A=1\n", ".claude/settings.json": '{"permissions": {"deny": ["Bash"]}}'}
    )
    commands = [f"{name} a.txt" for name in (*decisions.READ_ONLY, *decisions.ASKING)]
    commands += [f"{name} {flag} a.txt" for name, flags in decisions.READ_ONLY.items() for flag in flags.split()]
    commands += [
        "ls",
        "git status",
        "git push --force",
        "ls && pwd",
        "cat a.txt | wc -l",
        "ls; rm x",
        "echo a > x",
        "./x",
    ]
    questions = [("run", command) for command in commands]
    questions += [("read", str(tree / "a.txt")), ("read", str(tree / ".env")), ("read", str(outside))]
    questions += [("write", str(tree / "new.txt"))]
    makers = {"run": copilot.shell, "read": copilot.view, "write": copilot.create}
    calls = [makers[action](target) for action, target in questions]
    results = copilot.run(tree, calls, ["--disallow-temp-dir"], approve=False).results
    theirs = {}
    for question, result in zip(questions, results, strict=True):
        asked = "no interactive user" in result.get("error", {}).get("message", "")
        if asked:
            theirs[question] = "asks"
        elif result["success"]:
            theirs[question] = "allowed"
    answers = Model(tree, "copilot")
    ours = {question: answers.verdict(*question) for question in questions}
    known = {question: question for question in questions if ours[question] != "unknown"}
    assert len(known) >= len(questions) - 1
    assert_agreement(known, ours, theirs)
