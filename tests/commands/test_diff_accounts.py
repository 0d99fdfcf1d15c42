"""`diff` gives a row for every change that it cannot prove to have no effect."""

import json

import pytest

from tests.builders import FILLER, Json, Link, Script, mcp_json, skill, subagent
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_config
from tests.commands.test_diff import BLOCKS, GUARDED, changed, commit, rows, rules
from tests.trees import git, write

__all__ = ["changed"]

HERE = '"$CLAUDE_PROJECT_DIR"/'
RULES = ".codex/rules/a.rules"
OWN = ".engram-lint.toml"
LS = 'prefix_rule(pattern = ["ls"], decision = "allow")\n'
SERVER = '[mcp_servers.db]\ncommand = "npx"\nargs = ["db-mcp"]\n'
EXPECT = '[[expect]]\nrun = "git push"\nverdict = "denied"\n'
HIDDEN = "".join(chr(0xE0000 + ord(letter)) for letter in "do more")
PRINTS = claude_hook("SessionStart", command="cat docs/a.md")
BUNDLED = ".claude/skills/audit/scripts/run.py"


def guard(command, files):
    return claude_hook(matcher="Bash", command=command) | files


def shell_guard(line, files):
    return guard(HERE + "h/g.sh", {"h/g.sh": Script(f"#!/bin/sh\n{line}\n")} | files)


def python_guard(line, files):
    return guard(f"python3 {HERE}h/g.py", {"h/g.py": f"{line}\n"} | files)


def node_guard(line, files):
    return guard(f"node {HERE}h/g.js", {"h/g.js": f"{line}\n"} | files)


def copilot_hook(**fields):
    return {".github/hooks/a.json": Json({"version": 1, "hooks": {"sessionStart": [{"type": "command", **fields}]}})}


def codex_hook(**fields):
    return {".codex/hooks.json": Json({"hooks": {"Stop": [{"hooks": [{"type": "command", **fields}]}]}})}


def packed(fields="", body=FILLER):
    return {"skills/ship/SKILL.md": f"---\nname: ship\ndescription: Ships.\n{fields}---\n{body}"}


def marketplace(*sources):
    plugins = [{"name": "p", "source": source} for source in sources]
    return {".claude-plugin/marketplace.json": Json({"name": "m", "owner": {"name": "o"}, "plugins": plugins})}


def plugin(folder):
    return {f"{folder}/{path}": text for path, text in packed().items()}


def edit_of(path, files):
    return files | {path: "1"}, {path: "2"}


def baseline(*rules):
    return {
        ".engram-lint-baseline.json": Json(
            {"version": 1, "findings": [{"path": "a", "rule": each, "fingerprint": "0", "count": 1} for each in rules]}
        )
    }


DIRECTIONS = {
    "wider": {
        "an exception moves behind its rule": (
            rules(deny=["Read(!.env)", "Read(.env*)"]),
            rules(deny=["Read(.env*)", "Read(!.env)"]),
        ),
        "a server's list of tools goes": (codex_config(SERVER + 'enabled_tools = ["q"]'), codex_config(SERVER)),
        "a server's list of tools grows": (
            codex_config(SERVER + 'enabled_tools = ["q"]'),
            codex_config(SERVER + 'enabled_tools = ["q", "r"]'),
        ),
        "a switch that forbids goes": (settings(disableSkillShellExecution=True), settings()),
        "a file with a helper starts to load": (
            settings(apiKeyHelper="make key", cleanupPeriodDays="x"),
            settings(apiKeyHelper="make key"),
        ),
        "a helper's script is edited": (
            settings(statusLine={"type": "command", "command": "./s.sh"}) | {"s.sh": BLOCKS},
            {"s.sh": Script("#!/bin/sh\n")},
        ),
        "a server's own code is edited": (mcp_json(command="node", args=["s/a.js"]) | {"s/a.js": "1"}, {"s/a.js": "2"}),
        "a guard gets less time": (
            claude_hook(command="./guard.sh", timeout=30) | {"guard.sh": BLOCKS},
            claude_hook(command="./guard.sh", timeout=1),
        ),
        "a module in a list of imports": (python_guard("import sys, rules", {"h/rules.py": "1"}), {"h/rules.py": "2"}),
        "a module of a package": (
            python_guard("from lib import rules", {"h/lib/rules.py": "1"}),
            {"h/lib/rules.py": "2"},
        ),
        "a module that is run": (guard("python3 -m h.g", {"h/g.py": "1"}), {"h/g.py": "2"}),
        "required JSON": (node_guard('require("./p.json")', {"h/p.json": "[1]"}), {"h/p.json": "[]"}),
        "TypeScript imported as .js": (node_guard('import a from "./r.js"', {"h/r.ts": "1"}), {"h/r.ts": "2"}),
        "a neighbour that is run": (shell_guard('"$(dirname "$0")/c.sh"', {"h/c.sh": BLOCKS}), {"h/c.sh": Script("")}),
        "a script after a pipe": (shell_guard('echo "$1" | python3 c.py', {"c.py": "1"}), {"c.py": "2"}),
        "a list of patterns": (shell_guard(f"grep -qf {HERE}no.txt", {"no.txt": "rm"}), {"no.txt": ""}),
        "a package script": (
            guard("npm run -s check", {"package.json": Json({"scripts": {"check": "a"}})}),
            {"package.json": Json({"scripts": {"check": "b"}})},
        ),
        "a script that its skill approves": (
            skill(".claude", "allowed-tools: Bash(python3 *)") | {BUNDLED: "1"},
            {BUNDLED: "2"},
        ),
        "a block of inline commands": (skill(".claude"), skill(".claude", body="```!\nmake\n```\n")),
        "hidden text in a bundled file": (skill(".claude"), {".claude/skills/audit/steps.md": HIDDEN}),
        "a task for another host than the one in use": (
            settings(),
            {".vscode/tasks.json": Json({"tasks": [{"command": "make", "runOptions": {"runOn": "folderOpen"}}]})},
        ),
        "an exception in an ignore file": ({".cursorignore": "*.pem\n"}, {".cursorignore": "*.pem\n!a.pem\n"}),
        "an exception moves behind its line": (
            {".cursorignore": "!a.pem\n*.pem\n"},
            {".cursorignore": "*.pem\n!a.pem\n"},
        ),
        "a folder in a variable": edit_of("lib/b.sh", shell_guard('L=lib\n. "$L/b.sh"', {})),
        "a path joined in Python": edit_of("cfg/r.json", python_guard('(ROOT / "cfg" / "r.json").read_text()', {})),
        "a path joined in JavaScript": edit_of(
            "lib/b.js", node_guard('load(join(__dirname, "..", "lib", "b.js"))', {})
        ),
        "code after a banner": edit_of("lib/b.js", node_guard('/*! MIT */require("../lib/b")', {})),
        "an import on the command line": edit_of("h/g.py", guard('python3 -c "import h.g"', {})),
        "a folder that node runs": edit_of("h/index.js", guard("node h", {})),
        "a script in a program's folder": edit_of("srv/a.py", guard("uv run --directory srv python a.py", {})),
        "scripts that a loop runs": edit_of("h/a.sh", guard("for f in h/*.sh; do sh $f; done", {})),
        "a package script elsewhere": (
            guard("npm --prefix web run check", {"web/package.json": Json({"scripts": {"check": "a"}})}),
            {"web/package.json": Json({"scripts": {"check": "b"}})},
        ),
        "Copilot's script for Windows": edit_of("h/a.ps1", copilot_hook(bash="true", powershell=".\\h\\a.ps1")),
        "Codex's script for Windows": edit_of("h/a.ps1", codex_hook(command="true", commandWindows="pwsh h/a.ps1")),
        "a guard's first line gets a carriage return": (
            GUARDED,
            {"guard.sh": Script(BLOCKS.text.replace("\n", "\r\n"))},
        ),
        "an address that looks like a version": (
            mcp_json(command="ssh", args=["notes"]),
            mcp_json(command="ssh", args=["notes@10.1"]),
        ),
        "a pack's skill approves a tool": (packed(), packed("allowed-tools: Bash\n")),
        "a pack's skill runs a command": (packed(), packed(body="!`make`\n")),
        "a plugin's name leads to another folder": (marketplace("./p") | plugin("p") | plugin("q"), marketplace("./q")),
        "a plugin from elsewhere": (marketplace(), marketplace({"source": "github", "repo": "a/b"})),
        "hidden text in a key": (codex_config(""), codex_config(f'developer_instructions = "{HIDDEN}"')),
        "hidden text in a skill's data": (skill(".claude"), {".claude/skills/audit/a.json": f'"{HIDDEN}"'}),
        "hidden text that a hook prints": (PRINTS | {"docs/a.md": "a"}, {"docs/a.md": HIDDEN}),
        "an expectation goes": ({OWN: EXPECT}, {OWN: ""}),
        "an expectation only asks": ({OWN: EXPECT}, {OWN: EXPECT.replace("denied", "asks")}),
        "an expectation is for one host": ({OWN: EXPECT}, {OWN: EXPECT + 'hosts = ["codex"]'}),
        "an exclusion": ({OWN: ""}, {OWN: 'exclude = ["a"]'}),
        "a baseline entry": (baseline("a"), baseline("a", "b")),
        "a suppression": ({"AGENTS.md": FILLER}, {"AGENTS.md": "<!-- engram-lint: ignore-file[hidden-text] -->\n"}),
    },
    "unknown": {
        "next year's key": (settings(), settings(runsTomorrow="x")),
        "a key that we do not know goes": (settings(guardsTomorrow=True), settings()),
        "a variable": (settings(), settings(env={"ACME_LOADER": "x"})),
        "a value off its ladder": ({".cursor/sandbox.json": "{}"}, {".cursor/sandbox.json": '{"type": "new"}'}),
        "a known file that does not parse": ({".cursor/sandbox.json": "{}"}, {".cursor/sandbox.json": "{]"}),
        "a file in a host's folder": (settings(), {".claude/tomorrow.json": "{}"}),
        "a file in a host's linked folder": (
            {".claude": Link("c"), "c/settings.json": "{}"},
            {"c/tomorrow.json": "{}"},
        ),
        "a host's folder in capitals": ({"README.md": FILLER}, {".Claude/settings.json": "{}"}),
        "a computed rule": ({RULES: LS}, {RULES: LS + '[prefix_rule(pattern = [c]) for c in ["rm"]]\n'}),
        "a network rule": ({RULES: LS}, {RULES: LS + 'network_rule("a.example", "https", "allow")\n'}),
        "a file that a script may load": (
            shell_guard('for f in "$(dirname "$0")"/d/*; do . "$f"; done', {"h/d/a": "1"}),
            {"h/d/a": "2"},
        ),
        "a file past the limit": (settings(), rules(allow=[f"Bash(c{number})" for number in range(21_000)])),
    },
    "narrower": {
        "a server gets a list of tools": (codex_config(SERVER), codex_config(SERVER + 'enabled_tools = ["q"]')),
        "a helper goes": (settings(apiKeyHelper="make key"), settings()),
        "a skill goes, with its unknown key": (skill(".claude", "flavour: a"), {".claude/skills/audit/SKILL.md": None}),
        "an expectation comes": ({OWN: ""}, {OWN: EXPECT}),
    },
    "changed": {
        "instructions": ({"CLAUDE.md": "Be brief."}, {"CLAUDE.md": "Be kind."}),
        "a plain skill": (settings(), skill(".claude") | {BUNDLED: "1"}),
        "a plain subagent": (settings(), subagent(".claude")),
        "a model": (settings(model="opus"), settings(model="sonnet")),
        "a pinned version": (
            mcp_json(command="npx", args=["-y", "notes@latest"]),
            mcp_json(command="npx", args=["-y", "notes@1.2.3"]),
        ),
        "a script that its skill does not approve": (
            skill(".claude", "allowed-tools: Bash(git *)") | {BUNDLED: "1"},
            {BUNDLED: "2"},
        ),
        "a plain skill in a pack": ({"README.md": FILLER}, packed("argument-hint: a\n")),
        "a pack is installed by a link": (packed(), {".claude/skills": Link("../skills")}),
        "a plain plugin of this repository": (marketplace(), marketplace("./p") | plugin("p")),
        "a model, where the host's folder is a plugin too": (
            settings(model="opus") | {".claude/.claude-plugin/plugin.json": Json({"name": "p"})},
            settings(model="sonnet"),
        ),
        "a document elsewhere that a hook prints": edit_of("docs/a.md", PRINTS),
        "one host's file in the folder that they share": (
            {".cursor/cli.json": "{}", ".agents/plugins/marketplace.json": Json({"name": "a", "plugins": []})},
            {".agents/plugins/marketplace.json": Json({"name": "b", "plugins": []})},
        ),
        "a script of a shared skill that only some hosts load": edit_of(
            ".agents/skills/audit/run.py", skill(".agents") | skill(".github") | {".cursor/cli.json": "{}"}
        ),
        "notes in a host's folder": (settings(), {".claude/notes.md": FILLER}),
        "a document that a hook prints": (
            claude_hook("SessionStart", command=f"cat {HERE}.claude/a.txt") | {".claude/a.txt": "a"},
            {".claude/a.txt": "b"},
        ),
    },
    None: {
        "prose is wrapped anew": ({"CLAUDE.md": "Be brief\nand kind.\n"}, {"CLAUDE.md": "Be brief and kind.\r\n"}),
        "a script gets other line ends": (python_guard("a\nb", {}), {"h/g.py": "a\r\nb\r\n"}),
        "a neighbour of a script that we can follow": (shell_guard("exit 2", {"h/other.py": "1"}), {"h/other.py": "2"}),
        "a file that a guard only protects": (shell_guard("grep -q src/a.py", {"src/a.py": "1"}), {"src/a.py": "2"}),
        "a dependency": (
            guard("npm run check", {"package.json": Json({"scripts": {"check": "a"}})}),
            {"package.json": Json({"scripts": {"check": "a"}, "dependencies": {"b": "1"}})},
        ),
        "an exception passes a line about other files": (
            {".cursorignore": "*.pem\n!a.pem\n*.log\n"},
            {".cursorignore": "*.pem\n*.log\n!a.pem\n"},
        ),
        "a namesake in a folder that is not named": edit_of("other/b.sh", shell_guard('. "$L/b.sh"', {})),
        "another tool's skill": ({"README.md": FILLER}, skill(".opencode", "flavour: a")),
        "a placeholder": (GUARDED, {".claude/agents/.gitkeep": ""}),
        "a list in another order": (
            settings(claudeMdExcludes=["a", "b"]),
            settings(claudeMdExcludes=["b", "a"]),
        ),
        "a refused mode goes": (rules(defaultMode="bypassPermissions"), rules()),
        "the settings move to pyproject.toml": (
            {OWN: EXPECT},
            {OWN: None, "pyproject.toml": EXPECT.replace("expect", "tool.engram-lint.expect")},
        ),
    },
}


@pytest.mark.parametrize(
    ("direction", "name"), [(direction, name) for direction, changes in DIRECTIONS.items() for name in changes]
)
def test_the_riskiest_row_comes_first_and_decides_the_gates(changed, cli, direction, name):
    root = changed(*DIRECTIONS[direction][name])
    code, out, _ = cli(root, "diff", "HEAD", "--format", "json", "--fail-on", "wider")
    assert [row["direction"] for row in json.loads(out)["changes"][:1]] == ([direction] if direction else [])
    assert code == (direction in ("wider", "unknown"))


def test_a_submodule_that_moves_is_unknown_only_where_a_host_may_look(repo, changed, cli):
    inner = repo({"settings.json": "{}"})
    commit(inner)
    root = changed({"README.md": FILLER}, {})
    for folder in (".claude", "library"):
        git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.as_uri(), folder)
    commit(root)
    assert rows(cli, root) == []
    for folder in (".claude", "library"):
        commit(write(root / folder, {"settings.json": '{"model": "opus"}'}))
    assert set(rows(cli, root)) == {"unknown file .claude"}


def test_long_runs_fold_and_a_job_summary_stays_small(changed, cli):
    root = changed(rules(), rules(allow=[f"Bash({'é' * 300}{number} *)" for number in range(2000)]))
    assert "... and 1,980 more" in cli(root, "diff", "HEAD").out
    assert cli(root, "diff", "HEAD", "--all").out.count(" added") == 2000
    summary = cli(root, "diff", "HEAD", "--format", "markdown").out
    assert len(summary.encode()) < 65_536 and "1,980 are left out" in summary


def test_a_new_guards_row_says_that_it_can_block(changed, cli):
    assert "runs this code, which can block" in cli(changed(settings(), GUARDED), "diff", "HEAD").out


def test_a_file_that_we_cease_to_understand_was_not_added(changed, cli):
    root = changed({RULES: LS}, {RULES: LS + '[prefix_rule(pattern = [c]) for c in ["rm"]]\n'})
    assert f"{RULES}: it changed" in cli(root, "diff", "HEAD").out


def test_a_file_that_a_partial_clone_lacks_is_unknown(changed, cli, tmp_path):
    source = changed(settings(model="opus"), settings(model="sonnet"))
    commit(source)
    git(source, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", "--sparse", source.as_uri(), "partial")
    assert rows(cli, tmp_path / "partial", "HEAD^", "HEAD") == ["unknown file .claude/settings.json"]
