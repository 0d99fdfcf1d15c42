"""Cursor's forms beyond the cases: what is a warning, what only a note, and what the other commands show."""

import json

import pytest

from tests.builders import DESCRIPTION, Json, Link, Script, events, markdown, skill, subagent, text_of
from tests.builders.cursor import cursor_cli, cursor_hook, cursor_mcp, cursor_plugin, cursor_rule
from tests.decisions import Model
from tests.trees import lint, write

IN_USE = cursor_rule()
ALLOW = """echo '{"permission": "allow"}'"""
GUARD = {".claude/hooks/guard.sh": Script("#!/bin/sh\nexit 2\n")}


def claude_hooks(event="Stop", matcher=None, **handler):
    return {".claude/settings.json": Json({"hooks": events(event, matcher, **handler)})}


def shell_guard(condition):
    script = Script(f"#!/bin/sh\nname=$(jq -r .tool_name)\nif {condition}; then exit 2; fi\n")
    return IN_USE | {"guard.sh": script} | claude_hooks("PreToolUse", command='"$CLAUDE_PROJECT_DIR"/guard.sh')


def own_guard(field, value, last_line="", **handler):
    test = f'if [ "$(jq -r {field})" = "{value}" ]; then echo Blocked >&2; exit 2; fi'
    script = Script(f"#!/bin/sh\n{test}\n{last_line}\nexit 0\n")
    return {"guard.sh": script} | cursor_hook("preToolUse", command="./guard.sh", **handler)


def plugin_server(**server):
    return cursor_plugin() | {"mcp.json": Json({"mcpServers": {"notes": server}})}


def marketplace(source, **metadata):
    fields = {"name": "shop", "owner": {}, "metadata": metadata, "plugins": [{"name": "tidy", "source": source}]}
    return {".cursor-plugin/marketplace.json": Json(fields), "plugins/tidy/rules/a.md": markdown("alwaysApply: true")}


def found(root):
    findings = lint(root, notes=True)
    return [f"{finding.severity} {finding.rule}" for finding in findings if "Cursor" in finding.message]


FORMS = {
    "bare globs": (cursor_rule("globs: **/*.ts,*.sql"), None),
    "the editor's manual rule": (cursor_rule("description:\nglobs:\nalwaysApply: false"), None),
    "a colon in a description": (cursor_rule("description: Money: how to round"), None),
    "no frontmatter": ({".cursor/rules/a.mdc": "Round."}, "note rule-never-loads"),
    "quoted globs": (cursor_rule('globs: "*.ts"'), "note rule-never-loads"),
    "listed globs": (cursor_rule("globs:\n  - a.ts\n  - b.ts"), "note rule-never-loads"),
    "spaced globs": (cursor_rule("globs: a.ts, b.ts"), "note rule-never-loads"),
    "braces": (cursor_rule("globs: *.{ts,js}"), "note rule-never-loads"),
    "applyTo": (cursor_rule('description: Money\napplyTo: "**/*.ts"'), "warning rule-never-loads"),
    "trigger": (cursor_rule("trigger: always_on"), "warning rule-never-loads"),
    "always_apply": (cursor_rule("always_apply: true"), "warning rule-never-loads"),
    "paths beside globs": (cursor_rule("paths: a.ts\nglobs: a.ts"), None),
    "idle globs": (cursor_rule("alwaysApply: true\nglobs: *.ts"), "note ignored-key"),
    "quoted true": (cursor_rule('alwaysApply: "true"'), "note invalid-value"),
    "trailing comment": (cursor_rule("alwaysApply: true # always"), "note invalid-value"),
    "folded rule": (cursor_rule("description: >-\n  Money"), "note frontmatter-cut-short"),
    "unclosed": ({".cursor/rules/a.mdc": "---\nalwaysApply: true\nRound."}, "note frontmatter-not-read"),
    "a summary among rules": (IN_USE | {".cursor/rules/summary.md": "# Rules"}, None),
    "a .md beside its .mdc": (IN_USE | cursor_rule(name="money.md"), None),
    "a .md that AGENTS.md names": (cursor_rule("description: Money", "a.md") | {"AGENTS.md": "Read a.md."}, None),
    "only plain .md": ({".cursor/rules/a.md": "Round."}, "warning file-not-read"),
    "plain .md that AGENTS.md leads to": (
        {".cursor/rules/a.md": "Round.", "AGENTS.md": "Read all of .cursor/rules."},
        "note file-not-read",
    ),
    "a heading above the fields": (
        {".cursor/rules/a.mdc": "# Money\n\n---\nalwaysApply: true\n---\nRound."},
        "warning frontmatter-not-read",
    ),
    "a line below a heading": ({".cursor/rules/a.mdc": "# Money\n\n---\nNote: round.\n"}, "note rule-never-loads"),
    "a rule in .txt": (cursor_rule(name="money.txt"), "warning file-not-read"),
    "rules.md": ({".cursor/rules.md": markdown("alwaysApply: true")}, "warning file-not-read"),
    ".cursorrules in .cursor": ({".cursor/.cursorrules": "Round."}, "warning file-not-read"),
    "skills beside the manifest": (cursor_plugin() | skill(".cursor-plugin"), "warning file-not-read"),
    "skills that the manifest names": (cursor_plugin(skills=".cursor-plugin/skills") | skill(".cursor-plugin"), None),
    "a permission rule for a command": (
        cursor_hook("beforeShellExecution", matcher="Bash(git push*)"),
        "warning hook-matcher-never-matches",
    ),
    "file_path at the top": (own_guard(".file_path", "a.env"), "warning hook-input-missing"),
    "file_path in tool_input": (own_guard(".tool_input.file_path", "a.env"), None),
    "its own guard waits for Bash": (own_guard(".tool_name", "Bash"), "warning hook-input-missing"),
    "its own guard waits for Write": (own_guard(".tool_name", "Write"), None),
    "closed and silent": (own_guard(".tool_name", "Shell", failClosed=True), "warning hook-output-rejected"),
    "closed and answering": (own_guard(".tool_name", "Shell", ALLOW, failClosed=True), None),
    "rules.mdc": ({".cursor/rules.mdc": "Round."}, "warning file-not-read"),
    "rules as a file": ({".cursor/rules": "Round."}, "warning file-not-read"),
    "rule/": ({".cursor/rule/a.mdc": "Round."}, "warning file-not-read"),
    "an import in CLAUDE.md": (IN_USE | {"CLAUDE.md": "@a.md\n", "a.md": "Round."}, "note import-not-loaded"),
    "skill name": (skill(".cursor", "name: other"), "note invalid-value"),
    "skill name with a space": (skill(".cursor", "name: My Audit"), "note invalid-value"),
    "skill YAML": (skill(".cursor", "description: a: b"), "note invalid-syntax"),
    "hidden skill": (skill(".cursor", name=".old/audit"), "note file-not-read"),
    "skill denial": (skill(".cursor", "disallowed-tools: Write"), "warning restriction-ignored"),
    "guest skill denial": (IN_USE | skill(".claude", "disallowed-tools: Write"), "note restriction-ignored"),
    "linked skill denial": (
        skill(".claude", "disallowed-tools: Write") | {".cursor/skills": Link("../.claude/skills")},
        "note restriction-ignored",
    ),
    "Cursor not in use": (skill(".claude", "disallowed-tools: Write") | claude_hooks(args=["a"]), None),
    "command": ({".cursor/commands/a.md": markdown(DESCRIPTION)}, "warning frontmatter-not-read"),
    "command without a description": ({".cursor/commands/a.md": markdown("model: a")}, "note frontmatter-not-read"),
    "listed tools": (subagent(".cursor", "tools:\n  - Read\n  - Bash(git diff:*)"), "warning restriction-ignored"),
    "removed tools": (subagent(".cursor", "disallowedTools: [Write, Edit]"), "warning restriction-ignored"),
    "tools that edit": (subagent(".cursor", "tools: Read, Edit"), "note restriction-ignored"),
    "a plan that is written": (subagent(".cursor", "tools: Write\npermissionMode: plan"), "note restriction-ignored"),
    "an edit tool below a comment": (
        subagent(".cursor", "tools:\n  - Read # first\n\n  # Now to write.\n  - Edit"),
        "note restriction-ignored",
    ),
    "an edit tool on the next line": (subagent(".cursor", "tools: [Read,\n  Edit]"), "note restriction-ignored"),
    "a read-only claim": (
        {".cursor/agents/a.md": markdown("description: Read-only reviewer. It cannot edit files.")},
        "warning subagent-not-read-only",
    ),
    "readOnly": (subagent(".cursor", "readOnly: true"), "warning unknown-key"),
    "guest tools": (IN_USE | subagent(".claude", "tools: Read"), "note restriction-ignored"),
    "replaced guest": (subagent(".cursor", "readonly: true") | subagent(".claude", "tools: Read"), None),
    "Write|Edit": (cursor_hook(matcher="Write|Edit"), None),
    "MCP:": (cursor_hook(matcher="MCP:search"), None),
    "mcp__": (cursor_hook(matcher="mcp__notes__search"), "warning hook-matcher-never-matches"),
    "perhaps an MCP tool": (cursor_hook(matcher="read_file"), "note hook-matcher-never-matches"),
    "a command line": (cursor_hook("beforeShellExecution", matcher="git push|curl "), None),
    "a tool for a command": (
        cursor_hook("beforeShellExecution", matcher="Shell"),
        "warning hook-matcher-never-matches",
    ),
    "a file name": (cursor_hook("afterFileEdit", matcher=r"\.ts$"), "warning hook-matcher-never-matches"),
    "fail_closed": (cursor_hook(fail_closed=True), "warning unknown-key"),
    "no version": ({".cursor/hooks.json": Json({"hooks": {"stop": [{"command": "true"}]}})}, "note missing-key"),
    "comments": ({".cursor/hooks.json": '{"version": 1, "hooks": {\n// none\n}}'}, None),
    "linked hooks": (
        {"hooks.json": cursor_hook()[".cursor/hooks.json"], ".cursor/hooks.json": Link("../hooks.json")},
        "warning file-not-read",
    ),
    "guest event": (IN_USE | claude_hooks("Notification"), "note hook-never-runs"),
    "a guard that knows only Bash": (shell_guard('[ "$name" = "Bash" ]'), "note hook-input-missing"),
    "a guard that knows Shell too": (shell_guard('[ "$name" = "Bash" ] || [ "$name" = "Shell" ]'), None),
    "guest Glob": (IN_USE | claude_hooks("PreToolUse", "Glob"), "note hook-never-runs"),
    "args with only .cursorrules": (
        {".cursorrules": "Round."} | claude_hooks(args=["a"]),
        "note hook-script-not-runnable",
    ),
    "one command in both files": (
        GUARD | cursor_hook("stop", command=".claude/hooks/guard.sh") | claude_hooks(command=".claude/hooks/guard.sh"),
        None,
    ),
    "one script in both files": (
        GUARD
        | cursor_hook("stop", command=".claude/hooks/guard.sh")
        | claude_hooks(command='"$CLAUDE_PROJECT_DIR"/.claude/hooks/guard.sh'),
        "note hook-runs-twice",
    ),
    "no type": (cursor_mcp(url="https://example.com/mcp"), None),
    "remote envFile": (cursor_mcp(url="https://example.com/mcp", envFile=".env"), "warning ignored-key"),
    "no transport": (cursor_mcp(args=[]), "error mcp-invalid-transport"),
    "no deny": ({".cursor/cli.json": Json({"permissions": {"allow": []}})}, "error missing-key"),
    "ask": (
        {".cursor/cli.json": Json({"permissions": {"allow": [], "deny": [], "ask": ["a"]}})},
        "warning ignored-key",
    ),
    "Bash()": (cursor_cli(deny=["Bash(rm)"]), None),
    "Edit()": (cursor_cli(deny=["Edit(**/a)"]), "note invalid-permission-rule"),
    "unclosed entry": (cursor_cli(deny=["Shell(rm"]), "warning invalid-permission-rule"),
    "relative denial": (cursor_cli(deny=["Read(.env)"]), "note invalid-permission-rule"),
    "plugin name": (cursor_plugin(name="My Plugin"), "warning invalid-value"),
    "plugin path": (cursor_plugin(rules="../rules"), "warning invalid-value"),
    "PLUGIN_ROOT": (plugin_server(command="${PLUGIN_ROOT}/run"), "warning mcp-variable-not-expanded"),
    "CURSOR_PLUGIN_ROOT": (plugin_server(command="${CURSOR_PLUGIN_ROOT}/run"), None),
    "inline plugin hooks": (cursor_plugin(hooks={"Stop": [{"command": "true"}]}), "error hook-unknown-event"),
    "Claude Code's hooks in a shared plugin": (
        cursor_plugin()
        | {".claude-plugin/plugin.json": Json({"name": "tidy"}), "hooks/hooks.json": Json({"hooks": events()})},
        None,
    ),
    "pluginRoot": (marketplace("tidy", pluginRoot="plugins"), None),
    "marketplace source": (marketplace("tidy"), "warning missing-file"),
}


@pytest.mark.parametrize(("files", "expected"), FORMS.values(), ids=FORMS)
def test_a_form_is_graded_by_its_evidence(repo, files, expected):
    assert found(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (cursor_rule('paths:\n  - "src/**"\n  - lib/*.ts\ndescription: Money'), "globs: src/**,lib/*.ts\ndescription"),
        (cursor_rule('paths: [\n  "a.ts", # one\n  "b.ts"\n]'), "---\nglobs: a.ts,b.ts\n---"),
        (cursor_rule("trigger: always_on"), "---\nalwaysApply: true\n---"),
        (subagent(".cursor", "tools: Read"), "readonly: true\ntools: Read"),
        (cursor_hook(matcher="mcp__notes__search"), '"MCP:search"'),
        (cursor_cli(version=1), '{\n  "permissions"'),
        (
            claude_hooks(command="ls", args=["${CLAUDE_PROJECT_DIR}/a", "b c"]),
            r'''"ls \"${CLAUDE_PROJECT_DIR}/a\" 'b c'"''',
        ),
    ],
)
def test_a_fix_leaves_nothing_to_report(repo, cli, files, expected, newline):
    ((path, content),) = files.items()
    root = repo({".cursor/mcp.json": Json({}), path: text_of(content).replace("\n", newline)})
    assert cli(root, "--fix", "--unsafe-fixes", "--notes").out == ""
    assert expected.replace("\n", newline) in (root / path).read_bytes().decode()


@pytest.mark.parametrize(
    "text",
    [
        markdown("# engram-lint: ignore[rule-never-loads]\npaths: **/*.ts"),
        markdown("paths: **/*.ts", "<!-- engram-lint: ignore-file[rule-never-loads] -->"),
    ],
)
def test_a_comment_suppresses_in_a_rule_that_is_not_valid_yaml(repo, text):
    assert lint(repo({".cursor/rules/a.mdc": text}), notes=True) == []
    assert lint(repo({".cursor/rules/a.mdc": text.replace("paths", "globs")}))[0].rule == "unused-suppression"


def test_the_users_folder_counts_only_with_the_flag(repo, cli, scratch_home):
    write(scratch_home, cursor_hook(matcher="Bash") | {".cursor/cli-config.json": Json({"version": 1, "model": {}})})
    root = repo({"README.md": "Hello."})
    assert cli(root).code == 0
    (line,) = cli(root, "--user").out.splitlines()
    assert line.endswith("[hook-matcher-never-matches]")


def test_inspect_shows_what_cursor_takes_from_other_hosts(repo, cli):
    files = IN_USE | subagent(".claude", "tools: Read") | skill(".codex") | claude_hooks("PreToolUse", "Bash|Edit")
    root = repo(files | {"AGENTS.md": "Round.", "CLAUDE.md": Link("AGENTS.md")})
    hosts = json.loads(cli(root, "inspect", "--format", "json").out)["hosts"]
    (cursor,) = (host for host in hosts if host["host"] == "cursor")
    assert cursor["instructions"] == ["AGENTS.md", ".cursor/rules/money.mdc"]
    assert [entry["command"] for entry in cursor["skills"]] == ["/audit"]
    assert [(entry["name"], entry["tools"]) for entry in cursor["profiles"]] == [("reviewer", None)]
    assert [(hook["event"], hook["matcher"]) for hook in cursor["hooks"]] == [("preToolUse", "Shell|Write")]


RULES = cursor_cli(
    allow=["Shell(git)", "Shell(sudo)", "Shell(npm test)", "Write(**/*.md)", "Read(**/*)"],
    deny=["Shell(rm)", "Shell(git:push*)", "Read(**/.env)", "Write(secrets/**)"],
)


@pytest.mark.parametrize(
    ("action", "target", "verdict"),
    [
        ("run", "rm -rf build", "denied"),
        ("run", "git push --force", "denied"),
        ("run", "git status", "allowed"),
        ("run", "npm test", "allowed"),
        ("run", "npm test --watch", "unknown"),
        ("run", "sudo rm a", "unknown"),
        ("run", "git status && make", "unknown"),
        ("run", "rmdir a", "unknown"),
        ("run", "", "unknown"),
        ("read", ".env", "denied"),
        ("read", "web/.env", "denied"),
        ("read", "src/a.ts", "allowed"),
        ("write", "docs/a.md", "allowed"),
        ("write", "secrets/a.md", "unknown"),
        ("write", "a.ts", "unknown"),
    ],
)
def test_a_decision_needs_a_rule_that_certainly_applies(repo, action, target, verdict):
    assert Model(repo(RULES), "cursor").verdict(action, target) == verdict


def test_a_denial_names_the_cli_and_what_slips_past(repo):
    decision = Model(repo(RULES), "cursor").decide("run", "git push")
    assert (decision.reason, decision.slips) == ("Shell(git:push*), in the CLI only", ("git -C . push",))


def test_rules_that_may_not_be_in_force_decide_nothing(repo):
    assert Model(repo(RULES | {"web/a.ts": ""}), "cursor", "web").verdict("run", "rm a") == "unknown"
    broken = Model(repo(cursor_cli(deny=["Shell(rm)"], version=1)), "cursor").decide("run", "rm a")
    assert broken.reason == "the CLI does not start with this file"


def test_a_readonly_subagent_cannot_write(repo):
    model = Model(repo(RULES | subagent(".cursor", "readonly: true")), "cursor", actor="reviewer")
    assert [model.verdict("write", "a.md"), model.verdict("run", "git status")] == ["denied", "unknown"]


@pytest.mark.parametrize("wanted", ["denied", "allowed"])
@pytest.mark.parametrize(("action", "target"), [("run", "git push -f"), ("run", "make"), ("read", "a/.env")])
def test_the_advice_works_when_it_is_followed(repo, action, target, wanted):
    advice = Model(repo(IN_USE), "cursor").advise(action, target, wanted)
    entry, _, rest = advice.removeprefix("Add ").partition(" to permissions.")
    assert Model(repo(cursor_cli(**{rest.split()[0]: [entry]})), "cursor").verdict(action, target) == wanted


@pytest.mark.parametrize(
    ("event", "matcher", "action", "target", "is_named"),
    [
        ("beforeShellExecution", "curl ", "run", "curl example.com", True),
        ("beforeShellExecution", "curl ", "run", "git status", False),
        ("beforeShellExecution", "*", "run", "git status", True),
        ("beforeShellExecution", "", "read", "a.ts", False),
        ("beforeReadFile", "", "read", "a.ts", True),
        ("beforeMCPExecution", "", "run", "git status", False),
        ("preToolUse", "Write", "write", "a.ts", True),
    ],
)
def test_an_answer_names_only_the_hooks_that_see_the_call(repo, cli, event, matcher, action, target, is_named):
    root = repo(cursor_hook(event, command="guard", matcher=matcher))
    assert (".cursor/hooks.json" in cli(root, "can", action, target).out) is is_named
