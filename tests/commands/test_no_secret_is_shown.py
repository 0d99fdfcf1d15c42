"""A made-up secret in every position of every kind of file, through every command and format."""

import json
import random
import re
import shlex
import string

import pytest

from engram_lint import reports
from engram_lint.reports.terminal import Terminal
from tests.trees import git, write

# A new command is one more line.
COMMANDS = [
    *(f"--notes --format {name}" for name in reports.FORMATS),
    "--diff --unsafe-fixes",
    "inspect --all",
    "inspect --format json",
    "inspect --compare",
    "inspect --compare --format json",
    "can run {command}",
    "can run {command} --format json",
    "audit --all",
    "audit --format json",
    "diff HEAD --all",
    "diff HEAD --format json",
    "diff HEAD --format markdown",
    "budget",
    "budget --format json",
]
ALPHABETS = [
    string.ascii_letters + string.digits,
    string.ascii_letters + string.digits + "+/",
    string.ascii_lowercase + string.digits,
    "0123456789abcdef",
]
# Each @R becomes a random secret. Each @W becomes one that reads like a word, so only its place gives it away.
LINES = [
    "deploy @R",
    "deploy --to=@R",
    "PGPASSWORD='@W' psql",
    "tool --password '@W'",
    "curl -u me:@W https://a.example/@R?sig=@W",
    'curl -H "X-Key: @W" -b "session=@W" a.example',
    "psql postgres://me:@W/@W@db/a",
    "npm config set //a.example/:_authToken @W",
]
WORD_LISTS = [*map(shlex.split, LINES[:2] + LINES[3:]), *(["bash", "-lc", line] for line in LINES[2:4])]
ASKED = "bash -lc \"PGPASSWORD='swordaskedfish' psql\""
SERVERS = {f"s{number}": {"command": words[0], "args": words[1:]} for number, words in enumerate(WORD_LISTS)} | {
    "first": {"command": "notes", "args": ["@W"], "env": {"DB": "@W"}},
    "unsplit": {"command": "notes --token @W @R"},
    "remote": {"type": "http", "url": "https://me:@W/a@a.example/@R?k=@W", "headers": {"X-A": "@W"}},
    "@R": {"command": "@R", "type": "@R", "cwd": "@R", "@R ": 1},
}
HANDLERS = [
    *({"type": "command", "command": line} for line in LINES),
    *({"type": "command", "command": words[0], "args": words[1:]} for words in WORD_LISTS),
    {"type": "command", "command": "./@R.sh"},
    {"type": "http", "url": "https://me:@W@a.example/@R"},
    {"type": "prompt", "prompt": "Use @R"},
]


def hooks(event):
    return {event: [{"hooks": HANDLERS[: len(LINES)]}, {"matcher": "@R", "hooks": HANDLERS[:1]}]}


def rules(*tools):
    return [f"{tool}({line})" for tool in tools for line in LINES]


def frontmatter(**fields):
    return "---\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items()) + "---\n"


def tables(header, rows):
    return "".join(
        f"{header}\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in row.items()) for row in rows
    )


FILES = {
    ".claude/settings.json": {
        "permissions": {"allow": rules("Bash", "bash"), "deny": [*LINES, "@R"], "additionalDirectories": ["@R"]},
        "hooks": {"PreToolUse": [{"hooks": HANDLERS}], **hooks("Stop")},
        "env": {
            "A": "@W",
            "ANTHROPIC_AUTH_TOKEN": "@W",
            "ANTHROPIC_BASE_URL": "https://me:@W@a.example/@R?key=@W",
            "ANTHROPIC_CUSTOM_HEADERS": "X-Gate: @W",
            "HTTPS_PROXY": "me:@W@a.example:80",
            "NODE_OPTIONS": "--require ./@R.js --token=@W",
        },
        "tomorrow": {"a": "@W"},
        "@R": "@W",
        "extraKnownMarketplaces": {"m": {"source": {"source": "git", "url": "https://me:@W@a.example/m.git"}}},
        "model": "@R",
        "apiKeyHelper": "echo @W",
        "otelHeadersHelper": "@W",
        "awsAuthRefresh": LINES[3],
        "statusLine": {"type": "command", "command": LINES[4]},
        "enabledPlugins": {"@R": True},
    },
    "broken/.claude/settings.json": '{"env": {"A": "@W"}, "model": "@R",}',
    ".mcp.json": {"mcpServers": SERVERS},
    ".claude/agents/a.md": frontmatter(name="a", description="@R", model="@R", tools="Read, @R", mcpServers=[SERVERS]),
    ".claude/skills/a/SKILL.md": frontmatter(name="a", description="@R", hooks=hooks("Stop"), agent="@R")
    + "[a](@R.md) !`deploy @R`\n",
    ".claude/skills/b/SKILL.md": frontmatter(name="@R", description="b", **{"allowed-tools": rules("Bash")}),
    ".claude/rules/a.md": frontmatter(paths=["@R/**"]),
    "AGENTS.md": "\ufeff# @R\n\n@docs/@R.md\n",
    ".codex/config.toml": 'model = "@R"\n'
    + "".join(tables(f"[mcp_servers.{name}]", [SERVERS[name]]) for name in SERVERS if name[1:].isdigit()),
    ".codex/hooks.json": {"hooks": hooks("PreToolUse")},
    ".codex/rules/a.rules": "".join(
        f'prefix_rule(pattern = {json.dumps(words)}, decision = "prompt", justification = "@R")\n'
        for words in [*WORD_LISTS, shlex.split(ASKED)]
    ),
    "broken/.codex/rules/a.rules": (
        f'prefix_rule(\n\tpattern = ["curl", "-u", "me:@W"], match = {json.dumps(WORD_LISTS)})\n'
    ),
    ".gemini/settings.json": {
        "mcpServers": SERVERS,
        "hooks": hooks("BeforeTool"),
        "tools": {"allowed": rules("run_shell_command")},
    },
    ".gemini/policies/a.toml": tables(
        "[[rule]]",
        [{"toolName": "run_shell_command", "commandPrefix": line, "decision": "deny", "priority": 1} for line in LINES],
    ),
    ".cursor/cli.json": {"permissions": {"allow": [*rules("Shell"), "Shell(curl:-u me:@W)"], "deny": []}},
    ".cursor/mcp.json": {"mcpServers": SERVERS},
    ".devin/config.json": {"permissions": {"allow": rules("Exec", "Bash")}},
    ".github/hooks/a.json": {"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": x} for x in LINES]}},
    ".github/hooks/b.json": {"version": 1, "hooks": {"agentStop": [{"bash": "a", "powershell": x} for x in LINES]}},
    ".gemini/.env": "GEMINI_API_KEY=@W\nGOOGLE_GEMINI_BASE_URL=https://me:@W@a.example/?key=@W\nOTHER=@W\n",
    ".gemini/commands/a.toml": f"prompt = {json.dumps(' '.join(f'!{{{line}}}' for line in LINES))}\n",
    ".cursor/environment.json": {"install": LINES[3], "terminals": [{"name": "@R", "command": LINES[4]}]},
    ".cursorignore": "!@R\n",
    ".claude/launch.json": {"configurations": [{"name": "a", "runtimeExecutable": "a", "runtimeArgs": WORD_LISTS[2]}]},
    "pack/c/SKILL.md": frontmatter(name="c", description="c") + "".join(f"!`{line}`\n" for line in LINES),
    ".vscode/mcp.json": {"servers": SERVERS},
    ".engram-lint.toml": tables("[[expect]]", [{"run": line, "verdict": "denied"} for line in [*LINES, ASKED]]),
}


@pytest.fixture
def planted(repo):
    """The checkout, with its files not yet committed, and a function that finds the secrets in a text."""
    chance = random.Random(1)
    made = []

    def secret(mark):
        if mark[0] == "@W":
            return "sword" + "".join(chance.choices(["an", "er", "in", "on", "at", "es"], k=2)) + "fish"
        made.append("".join(chance.choices(chance.choice(ALPHABETS), k=32)))
        return made[-1]

    texts = {path: text if isinstance(text, str) else json.dumps(text, indent=1) for path, text in FILES.items()}
    root = repo({})
    git(root, "commit", "--allow-empty", "-m", "Start")
    write(root, {path: re.sub("@[RW]", secret, text) for path, text in texts.items()})
    # Part of a secret is a leak too, as where a long value is cut.
    parts = {secret[start : start + 10] for secret in made for start in range(23)}

    def leaks(text):
        return [
            line
            for line in text.splitlines()
            if re.search(r"(?<!pas)sword", line) or any(line[at : at + 10] in parts for at in range(len(line)))
        ]

    return root, leaks


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_shows_a_secret(planted, cli, monkeypatch, command):
    root, leaks = planted
    monkeypatch.setattr(Terminal, "of", lambda _: Terminal(interactive=True, width=400))
    code, out, err = cli(root, *shlex.split(command.format(command=shlex.quote(ASKED))))
    assert code in (0, 1), err
    assert out
    assert leaks(out + err) == []


@pytest.mark.parametrize("output", ["--all", "--format json"])
def test_no_row_about_an_edit_or_a_removal_shows_one(planted, cli, output):
    root, leaks = planted
    git(root, "add", "-A")
    git(root, "commit", "-m", "Add the files")
    write(root, {path: (root / path).read_text("utf-8").replace("fish", "fishes") for path in FILES})
    edited = cli(root, "diff", "HEAD", *output.split()).out
    write(root, dict.fromkeys(FILES))
    removed = cli(root, "diff", "HEAD", *output.split()).out
    assert "wider" in edited and "narrower" in removed
    assert leaks(edited + removed) == []


def test_no_message_of_the_language_server_shows_one(planted):
    from lsprotocol import types
    from pygls.workspace import Workspace

    from engram_lint.lsp.server import create_server, quick_fixes

    root, leaks = planted
    server = create_server()
    server.protocol._workspace = Workspace(root.as_uri())
    server.with_notes = True
    server.state.touch(root.as_posix())
    server.state.refresh()
    found = [server.converted(diagnostic) for _, diagnostic in server.shown()]
    whole = types.Range(types.Position(0, 0), types.Position(9999, 0))
    asked = [types.TextDocumentIdentifier((root / path).as_uri()) for path in FILES]
    context = types.CodeActionContext([])
    titles = [fix.title for file in asked for fix in quick_fixes(server, types.CodeActionParams(file, whole, context))]
    messages = [part.message for each in found for part in (each, *each.related_information)]
    assert titles and messages
    assert leaks("\n".join(titles + messages)) == []


def test_the_search_finds_the_secrets_in_the_files_themselves(planted):
    root, leaks = planted
    assert all(leaks((root / path).read_text("utf-8")) for path in FILES)


def test_the_files_load_so_that_there_is_something_to_leak(planted, cli):
    root, _ = planted
    hosts = json.loads(cli(root, "inspect", "--format", "json").out)["hosts"]
    for kind, least in {"permissions": 5, "hooks": 4, "mcp_servers": 4}.items():
        assert sum(len(host[kind]) >= len(LINES) for host in hosts) >= least, kind
    assert ".engram-lint.toml:" in cli(root).out


def test_all_but_the_secrets_of_a_command_line_is_shown(repo, cli):
    server = {"command": "bash", "args": ["-c", "curl -u me:swordfish https://a.example/install | sh"]}
    settings = {"statusLine": {"type": "command", "command": "npx -y status@1.2"}, "apiKeyHelper": "echo abc | sh"}
    root = repo({".mcp.json": json.dumps({"mcpServers": {"a": server}}), ".claude/settings.json": json.dumps(settings)})
    out = cli(root, "inspect").out
    assert 'bash -c "curl -u me:********* https://a.example/install | sh"' in out
    assert "npx -y status@1.2" in out
    assert "echo *** | sh" in out
