"""What Gemini CLI's examples and cases leave out: each further fault, its look-alikes, and the answers of `can`."""

import json
import re

import pytest

from tests.builders import Json, Link, Script, events, markdown, skill, subagent
from tests.builders.gemini import (
    LISTS_POLICIES,
    command,
    extension,
    hook,
    named_skill,
    policy,
    server,
    settings,
)
from tests.decisions import Model
from tests.trees import lint, write

PLUGIN = extension() | {".claude-plugin/plugin.json": Json({"name": "house-rules"})}
NOTES = {"notes": {"command": "notes-mcp"}}
RULES = {"docs/rules.md": "Never push.\n"}
SETTINGS = ".gemini/settings.json"


def shared_hooks(by_event):
    return PLUGIN | {"hooks/hooks.json": Json({"hooks": by_event}), "hooks/run.sh": Script()}


def name_guard(condition):
    script = Script(f"#!/bin/sh\nname=$(jq -r .tool_name)\nif {condition}; then echo No >&2; exit 2; fi\n")
    group = {"hooks": [{"type": "command", "command": "./a.sh"}]}
    return settings(hooks={"BeforeTool": [group]}) | {"a.sh": script}


def rule_file(text):
    return LISTS_POLICIES | {".gemini/policies/rules.toml": text}


FAULTS = [
    ({SETTINGS: ""}, "invalid-syntax", "does not start"),
    ({SETTINGS: "[]"}, "invalid-value", "does not start"),
    (settings(context={"fileName": True}), "invalid-value", "does not start"),
    (settings(tools={"core": "glob"}), "invalid-value", "does not start"),
    (settings(general={"defaultApprovalMode": "autoEdit"}), "invalid-value", "does not start"),
    (settings(mcpServers={"notes": None}), "invalid-value", "does not start"),
    (settings(general={"defaultApprovalMode": "yolo"}), "ignored-key", "--yolo"),
    (settings(**{"context.fileName": "AGENTS.md"}), "ignored-key", '"context": {"fileName"'),
    (settings(tools={"excludeTools": ["write_file"]}), "ignored-key", '"tools": {"exclude"'),
    (settings(permissions={"deny": ["Bash"]}), "ignored-key", "policyPaths"),
    (settings(admin={"secureModeEnabled": True}), "ignored-key", "organisation"),
    (settings(context={"fileName": "docs/*.md"}), "invalid-value", "is a glob"),
    (settings(context={"fileName": "team.md"}) | {"TEAM.md": "x"}, "missing-file", '"TEAM.md"'),
    (settings() | {".gemini/settings.local.json": '{"ui": {}}'}, "file-not-read", "settings.json"),
    ({".gemini/mcp.json": Json({"mcpServers": NOTES})}, "file-not-read", "MCP servers"),
    ({".gemini/rules/style.md": "Use tabs."}, "file-not-read", "Import"),
    (settings() | {"gemini.md": "x"}, "file-not-read", "Rename it"),
    ({"GEMINI.md": "x", "GEMINI.local.md": "y"}, "file-not-read", "Import it"),
    ({"GEMINI.md": "@docs/rule.md\n"} | RULES, "import-not-loaded", "names no file"),
    ({"GEMINI.md": "@docs/\n"} | RULES, "import-not-loaded", "is a folder"),
    ({"GEMINI.md": "(@docs/rules.md)\n"} | RULES, "import-not-loaded", "follows ("),
    ({"GEMINI.md": "\ufeff@docs/rules.md\n"} | RULES, "import-not-loaded", "byte order mark"),
    ({"GEMINI.md": "@_rules.md\n", "_rules.md": "x"}, "import-not-loaded", "with ./"),
    ({"GEMINI.md": "@../shared.md\n"}, "import-not-loaded", "out of the project"),
    ({"GEMINI.md": "@~/rules.md\n"}, "import-not-loaded", "starts with ~"),
    ({"api/GEMINI.md": "@docs/rules.md\n"} | RULES, "import-not-loaded", "@../docs/rules.md"),
    (
        {"GEMINI.md": "@a0.md"} | {f"a{n}.md": f"@a{n + 1}.md" for n in range(5)} | {"a5.md": "x"},
        "import-not-loaded",
        "6 levels",
    ),
    (skill(".gemini", "name: a", name=".hidden"), "file-not-read", "hidden"),
    (settings() | skill(".agents", "name: a", name="docs/a") | {".codex/config.toml": ""}, "file-not-read", "grouping"),
    (named_skill("description: Use when: asked\nmetadata:\n  name: Ann"), "duplicate-key", "only the last"),
    (subagent(".gemini", file="team/reviewer"), "file-not-read", "subfolder"),
    (subagent("shared") | {".gemini/agents/r.md": Link("../../shared/agents/reviewer.md")}, "file-not-read", "link"),
    ({".gemini/agents/a.md": markdown("name: generalist\ndescription: d")}, "duplicate-name", "built-in"),
    ({".gemini/agents/a.md": markdown("name: a\ndescription: Use when: x")}, "invalid-syntax", "does not load"),
    (subagent(".gemini", "tools: glob, replace"), "invalid-value", "list"),
    (subagent(".gemini", "disallowedTools: [write_file]"), "unknown-key", "list in tools"),
    (subagent(".gemini", "mcp_servers:\n  a: {command: a, excludeTools: [b]}"), "restriction-ignored", "exclude_tools"),
    ({".gemini/commands/fix.md": "Fix it."}, "file-not-read", "fix.toml"),
    ({".gemini/commands/a.toml": "tags = ['a', 1]\nprompt = 'x'"}, "invalid-syntax", "mixes"),
    (command("Run !{git diff"), "invalid-placeholder", "never closed"),
    ({".gemini/agents/a.toml": 'description = "Reviews."\n'}, "file-not-read", "Markdown"),
    (name_guard('[ "$name" = "Bash" ]'), "hook-input-missing", "run_shell_command"),
    (command("Run !{git show $ARGUMENTS}"), "invalid-placeholder", "{{args}}"),
    (command("Follow @{docs/rule.md}"), "missing-file", "names no file"),
    (hook(matcher="mcp__notes__.*"), "hook-matcher-never-matches", '"mcp_notes_.*"'),
    (hook(matcher="search_file_content"), "hook-matcher-never-matches", '"grep_search"'),
    (hook(matcher="write_file | replace"), "hook-matcher-never-matches", "never matches"),
    (hook(matcher="run_shell_command(touch)"), "hook-matcher-never-matches", "name alone"),
    (hook("SessionEnd", ".*"), "hook-matcher-never-matches", "Remove the matcher"),
    (hook(type="prompt", command="x"), "invalid-value", "drops this"),
    (hook(timeout=0), "invalid-value", "at once"),
    (hook(**{"if": "Bash(rm *)"}), "ignored-key", "every match"),
    (
        hook(command='"$GEMINI_PROJECT_DIR"/run.sh') | {"run.sh": Script()},
        "hook-root-unquoted",
        "${GEMINI_PROJECT_DIR}",
    ),
    (hook(command="${GEMINI_PROJECT_DIR:-/srv}/run.sh") | {"run.sh": Script()}, "hook-variable-unset", "default"),
    (hook(command="${GEMINI_PROJECT_DIR}/run.sh") | {"run.sh": Script()}, "hook-root-unquoted", "has no quotes"),
    (settings(hooks={"enabled": False}), "ignored-key", "hooksConfig"),
    (settings(tools={"allowed": ["run_shell_command(git)"]}), "permission-wider-than-written", "--yolo"),
    (settings(tools={"core": ["run_shell_command(npm:*)"]}), "permission-never-matches", '"npm"'),
    (settings(tools={"core": ["ReadFileTool"]}), "unknown-tool", '"read_file"'),
    (settings(tools={"exclude": ["mcp__notes__drop"]}), "unknown-tool", '"mcp_notes_drop"'),
    (settings(tools={"allowed": ["write_file(docs/*)"]}), "permission-wider-than-written", "every call"),
    (settings(tools={"allowed": ["write_file"], "exclude": ["WriteFileTool"]}), "permission-overridden", "blocks it"),
    (policy('commandPrefix = "rm"'), "file-not-read", "policyPaths"),
    (rule_file('[[rule]]\ntoolName = "*"\ndecision = "deny"'), "missing-key", "every rule"),
    (rule_file('[[rules]]\ntoolName = "*"'), "ignored-key", "[[rule]]"),
    (policy('commandRegex = "rm (?!-i)"') | LISTS_POLICIES, "invalid-permission-rule", "look around"),
    (policy('commandRegex = "git (.* )?push"') | LISTS_POLICIES, "invalid-permission-rule", "unsafe"),
    (policy('command_prefix = "rm"') | LISTS_POLICIES, "unknown-key", "commandPrefix"),
    (server(serverUrl="http://127.0.0.1/mcp"), "mcp-invalid-transport", "Rename it to url"),
    (server(command="a", url="http://127.0.0.1/mcp"), "mcp-invalid-transport", "ignores the command"),
    (server(command="a", env={"PORT": 1}), "invalid-value", "no tools"),
    (server(command="docker", args=["run", "-e", "API_TOKEN", "a"]), "mcp-variable-not-expanded", "$API_TOKEN"),
    (
        extension() | {".mcp.json": Json({"mcpServers": {"a": {"command": "${extensionPath}/a"}}})},
        "file-not-read",
        "gemini-extension.json",
    ),
    (server(command="a", timeout=30), "timeout-unit", "30000"),
    (server(command="a", includeTools=["*"]), "unknown-tool", "Remove includeTools"),
    (server(command="a", excludeTools=["mcp_notes_drop"]), "unknown-tool", '"drop"'),
    (server(command="a", env={"KEY": "${env:KEY}"}), "mcp-variable-not-expanded", "empty"),
    (
        settings(mcp={"allowed": ["a"]}, mcpServers={"a": {"command": "a", "trust": False}}),
        "permission-wider-than-written",
        "trust",
    ),
    (settings(mcp={"allowed": ["*"]}, mcpServers=NOTES), "mcp-unknown-server", "no pattern"),
    (settings(mcp={"excluded": ["Notes"]}, mcpServers=NOTES), "mcp-unknown-server", "all the same"),
    ({"gemini-extension.json": '{"name": "a"}'}, "missing-key", "version"),
    (extension(contextFileName="RULES.md"), "missing-file", "without it"),
    (extension(excludeTools=["run_shell_command(rm)"]), "invalid-permission-rule", "policies folder"),
    (extension(hooks="./config/hooks.json"), "ignored-key", "hooks/hooks.json"),
    (extension(mcpServers={"a": {"command": "a", "trust": True}}), "ignored-key", "asks"),
    (extension() | {"hooks/hooks.json": Json(events("BeforeTool"))}, "hook-wrong-nesting", '"hooks"'),
    (
        extension() | {"policies/a.toml": next(iter(policy("", "allow").values()))},
        "invalid-permission-rule",
        "cannot allow",
    ),
    (PLUGIN | {"agents/a.md": markdown("name: a\ndescription: d\ntools: Read")}, "unknown-tool", "plugin.json"),
    (
        shared_hooks(events("SessionStart", command='"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"')),
        "hook-variable-unset",
        "${CLAUDE_PLUGIN_ROOT}${extensionPath}",
    ),
]


@pytest.mark.parametrize(("files", "rule", "words"), FAULTS, ids=[f"{rule}: {words}" for _, rule, words in FAULTS])
def test_a_fault_gets_one_finding(repo, files, rule, words):
    (finding,) = lint(repo(files))
    assert (finding.host, finding.rule) == ("gemini", rule)
    assert words in finding.message


LOOK_ALIKES = {
    "a guard for two hosts": name_guard('[ "$name" = "Bash" ] || [ "$name" = "run_shell_command" ]'),
    "review settings of Gemini Code Assist": {".gemini/config.yaml": "a: 1"} | skill(".agents"),
    "an old key that repeats the default": settings(contextFileName="GEMINI.md"),
    "an old key beside the new one": settings(theme="x", ui={"theme": "x"}),
    "keys that it rewrites": settings(tools={"approvalMode": "auto_edit"}, general={"disableAutoUpdate": True}),
    "text that it converts": settings(ui={"hideTips": "true"}, model={"maxSessionTurns": "$TURNS"}),
    "a name that no folder has": settings(context={"fileName": ["CONTEXT.md", "GEMINI.md"]}),
    "a package and a handle": {"GEMINI.md": "Use @scope/package, and ask @alice or a@b.c. Not `@gone.md`.\n"},
    "rules that are imported": {"GEMINI.md": "@.gemini/rules/a.md\n", ".gemini/rules/a.md": "x"},
    "UTF-16": {".gemini/skills/a/SKILL.md": markdown("name: a\ndescription: d").encode("utf-16")},
    "keys in capitals": {".gemini/skills/a/SKILL.md": markdown("Name: a\nDescription: d")},
    "a read-only subagent where nothing can edit": settings(tools={"core": ["read_file"]})
    | {".gemini/agents/a.md": markdown("name: a\ndescription: Read-only reviewer. Never edits files.")},
    "a copy of a skill": named_skill() | skill(".agents", "name: audit"),
    "an index and a parked subagent": {".gemini/agents/README.md": "# Agents", ".gemini/agents/_old.md": "x"},
    "a list of remote subagents": {".gemini/agents/a.md": markdown("- {name: a, agent_card_url: 'http://a/b'}")},
    "words of the template": {".gemini/agents/a.md": markdown("name: a\ndescription: d", "${query} ${A:-b} $C")},
    "git's braces and appended arguments": command("Show HEAD@{1} and @{upstream} for $ARGUMENTS"),
    "live matchers": settings(hooks={"BeforeTool": [events("x", m)["x"][0] for m in ("shell", "mcp__*", "^(?!glob)")]}),
    "a group outside a list": settings(hooks={"BeforeTool": events("x")["x"][0]}),
    "each right way to name the root": hook(
        command='$GEMINI_PROJECT_DIR/a.sh && "${GEMINI_PROJECT_DIR}/a.sh" && ./a.sh'
    )
    | {"a.sh": Script()},
    "commands that are meant as the only ones": {
        SETTINGS: '{"tools": {\n// Only git may run.\n"allowed": ["run_shell_command(git)"]}}'
    },
    "a comment about approval": {SETTINGS: '{"tools": {\n// Only these skip the question.\n"allowed": ["glob"]}}'},
    "names that exclude": settings(tools={"exclude": ["ShellTool", "search_file_content", "fetch"]}, mcpServers=NOTES),
    "an allow above a deny": rule_file(
        next(iter(policy("").values()))
        + next(iter(policy('commandPrefix = "ls"', "allow").values())).replace("100", "200")
    ),
    "a disabled server that is excluded": settings(
        mcp={"excluded": ["a"]}, mcpServers={"a": {"command": "a", "disabled": True}}
    ),
    "one server outside a list": settings(mcp={"excluded": "notes"}, mcpServers=NOTES),
    "a secret that env names": server(command="docker", args=["-e", "A_KEY", "-e", "PORT"], env={"A_KEY": "$A_KEY"}),
    "a name that no file can have": {SETTINGS: '{"context": {"fileName": "\\ud800"}}'},
    "another name for a transport": server(url="http://127.0.0.1/mcp", type="streamable-http"),
    "hooks for two hosts": shared_hooks(
        events("SessionStart", command='"${CLAUDE_PLUGIN_ROOT}${extensionPath}/hooks/run.sh"')
        | events("PreToolUse", "Bash", command='"${CLAUDE_PLUGIN_ROOT}/hooks/run.sh"', timeout=10)
        | events("BeforeTool", "run_shell_command", command='"${extensionPath}${/}hooks${/}run.sh"', timeout=10000)
    ),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


def test_the_users_own_folder_is_read_by_its_own_rules(repo, cli, scratch_home):
    """There, unlike in a project, GEMINI.md and policies lie inside .gemini."""
    write(scratch_home, {".gemini/GEMINI.md": "@gone.md\n"} | policy('commandPrefix = "rm:*"'))
    findings = json.loads(cli(repo({"a.txt": ""}), "--user", "--format", "json").out)["findings"]
    assert [finding["rule"] for finding in findings] == ["import-not-loaded", "permission-never-matches"]


def test_trust_and_the_allowed_list_both_approve_a_server(repo):
    servers = {name: {"command": "a", "trust": name == "trusted"} for name in ("trusted", "asked")}
    trees = [repo(settings(mcpServers=servers)), repo(settings(mcpServers=NOTES, mcp={"allowed": ["notes"]}))]
    approved = {each.name: bool(each.approvals) for tree in trees for each in Model(tree, "gemini").setup.servers}
    assert approved == {"trusted": True, "asked": False, "notes": True}


def test_the_fix_for_an_old_key_nests_it(repo, cli):
    tree = repo(settings(selectedAuthType="oauth-personal", ui={}))
    cli(tree, "--fix", "--unsafe-fixes")
    assert json.loads((tree / SETTINGS).read_text()) == {
        "security": {"auth": {"selectedType": "oauth-personal"}},
        "ui": {},
    }


DENIES_PUSH = policy('commandPrefix = "git push"') | LISTS_POLICIES
ONLY_GIT = settings(tools={"allowed": ["run_shell_command(git)"]})
ONLY_READ_FILE = settings(tools={"core": ["read_file"]})

ANSWERS = [
    (settings(), "run", "git status", "allowed"),
    (settings(), "run", "git status | wc", "asks"),
    (settings(), "run", "for f in a; do rm $f; done", "unknown"),
    (DENIES_PUSH, "run", "ls && git push --force", "denied"),
    (DENIES_PUSH, "run", "bash -c 'git push'", "denied"),
    (DENIES_PUSH, "run", "git  push", "asks"),
    (DENIES_PUSH, "run", "ls && git  push", "unknown"),
    (policy('commandPrefix = "git push"') | settings(), "run", "git push", "asks"),
    (ONLY_GIT, "run", "git push", "allowed"),
    (ONLY_GIT, "run", "git log > log.txt", "asks"),
    (ONLY_GIT, "run", "ls", "denied"),
    (settings(tools={"allowed": ["run_shell_command"]}), "run", "rm -rf build", "asks"),
    (settings(general={"defaultApprovalMode": "plan"}), "run", "make", "unknown"),
    ({SETTINGS: '{"tools": {"exclude": ["ShellTool"]},}'}, "run", "make", "unknown"),
    (settings(), "read", ".env", "allowed"),
    (ONLY_GIT, "read", ".env", "allowed"),
    (ONLY_GIT | {".gitignore": ".env\n"}, "read", ".env", "unknown"),
    (ONLY_READ_FILE, "read", ".env", "denied"),
    (ONLY_READ_FILE | {".geminiignore": "keys/\n"}, "read", "keys/a.pem", "denied"),
    (settings(), "read", "../other.txt", "denied"),
    (settings(tools={"exclude": ["read_file", "ShellTool"]}), "read", "a.txt", "allowed"),
    (settings(), "write", "a.txt", "asks"),
    (settings(tools={"exclude": ["write_file"]}), "write", "a.txt", "asks"),
    (settings(tools={"core": ["read_file"]}), "write", "a.txt", "denied"),
    (settings(general={"defaultApprovalMode": "auto_edit"}), "write", "a.txt", "allowed"),
    (settings(general={"defaultApprovalMode": "auto_edit"}), "write", "Makefile", "asks"),
]


@pytest.mark.parametrize(("files", "action", "target", "verdict"), ANSWERS)
def test_answer(repo, files, action, target, verdict):
    assert Model(repo(files), "gemini").verdict(action, target) == verdict


def test_a_denial_names_its_line_and_what_gets_past_it(repo):
    decision = Model(repo(DENIES_PUSH), "gemini").decide("run", "git push")
    assert decision.decided_by.line == 3
    assert decision.slips == ("git -C . push", "env git push")


def test_a_session_in_a_subfolder_has_none_of_the_roots_rules(repo):
    assert Model(repo(DENIES_PUSH | {"api/a.py": ""}), "gemini", "api").verdict("run", "git push") == "asks"


def test_a_subagent_has_only_its_tools(repo):
    reviewer = Model(repo(subagent(".gemini", "tools: [read_file]")), "gemini", actor="reviewer")
    assert [reviewer.verdict(action, "ls") for action in ("read", "write", "run")] == ["allowed", "denied", "denied"]


def test_a_projects_policy_paths_replace_the_users_policies(repo, scratch_home):
    write(scratch_home, policy('commandPrefix = "make"'))
    without_users = settings(policyPaths=[".gemini/policies"]) | policy('commandPrefix = "rm"')
    trees = [repo(files) for files in (settings(), DENIES_PUSH, without_users)]
    assert [Model(tree, "gemini", user=True).verdict("run", "make") for tree in trees] == ["denied", "denied", "asks"]


@pytest.mark.parametrize("wanted", ["denied", "asks", "allowed"])
@pytest.mark.parametrize(
    ("action", "target"), [("run", 'git commit -m "a b"'), ("read", "keys/a.pem"), ("write", "a.txt")]
)
def test_following_the_advice_gives_the_wanted_answer(repo, action, target, wanted):
    tree = repo(settings())
    advice = Model(tree, "gemini").advise(action, target, wanted)
    fields = re.findall(r'\w+ = (?:"(?:\\.|[^"\\])*"|\d+)', advice)
    write(tree, rule_file("\n".join(["[[rule]]", *fields])))
    assert Model(tree, "gemini").verdict(action, target) == wanted
