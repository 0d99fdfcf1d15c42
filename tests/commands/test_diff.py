"""`engram-lint diff`"""

import json

import pytest
from markdown_it import MarkdownIt

from tests.builders import FILLER, Json, Repeated, Script, events, mcp_json, skill, subagent
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_config
from tests.trees import git, snapshot, write

GUARD = '"$CLAUDE_PROJECT_DIR"/guard.sh'
BLOCKS = Script('#!/bin/sh\nif grep -q rm; then\n  echo "Blocked" >&2\n  exit 2\nfi\n')
GUARDED = claude_hook(matcher="Bash|Edit", command=GUARD) | {"guard.sh": BLOCKS}
APPROVAL = """echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'\n"""
PROFILE = """default_permissions = "p"
[permissions.p]
extends = ":workspace"
[permissions.p.filesystem.":workspace_roots"]
"""
FORBIDS_TWO = 'prefix_rule(pattern = ["git", ["push", "reset"]], decision = "forbidden")\n'


def commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Change the files", "--allow-empty")


@pytest.fixture
def changed(repo):
    """A checkout with one commit, and changes laid over its working tree."""

    def make(before, after):
        root = repo(before)
        commit(root)
        return write(root, after)

    return make


def rows(cli, root, *arguments):
    report = json.loads(cli(root, "diff", *(arguments or ["HEAD"]), "--format", "json").out)
    assert report["version"] == 1
    return [f"{change['direction']} {change['kind']} {change['subject']}" for change in report["changes"]]


def rules(**lists):
    return settings(permissions=lists)


def policy(priority):
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "{}"\ndecision = "{}"\npriority = {}\n'
    return {
        ".gemini/settings.json": Json({"policyPaths": [".gemini/policies"]}),
        ".gemini/policies/a.toml": rule.format("git push", "deny", 500) + rule.format("git", "allow", priority),
    }


CHANGES = {
    "an allow": (rules(), rules(allow=["Bash(npm *)"]), ["wider permission Bash(npm *)"]),
    "a deny": (rules(), rules(deny=["Bash(rm *)"]), ["narrower permission Bash(rm *)"]),
    "a deny becomes an ask": (rules(deny=["Bash(rm *)"]), rules(ask=["Bash(rm *)"]), ["wider permission Bash(rm *)"]),
    "reordering, respelling and reformatting": (
        rules(allow=["Bash(a:*)", "Read"]),
        {".claude/settings.json": '{"permissions":{"allow":["Read","Bash(a *)"]}}\r\n'},
        [],
    ),
    "the sandbox": (
        codex_config('sandbox_mode = "workspace-write"'),
        codex_config('sandbox_mode = "danger-full-access"'),
        ["wider sandbox sandbox"],
    ),
    "a stricter sandbox goes": (
        codex_config('sandbox_mode = "read-only"'),
        codex_config(""),
        ["wider sandbox sandbox"],
    ),
    "a permission profile stops denying a file": (
        codex_config(PROFILE + '".env" = "deny"'),
        codex_config(PROFILE),
        ["wider mode access to :workspace_roots/.env"],
    ),
    "a default is written out": (codex_config(""), codex_config('sandbox_mode = "workspace-write"'), []),
    "edits stop asking": (rules(), rules(defaultMode="acceptEdits"), ["wider mode permission mode"]),
    "edits ask again": (
        rules(defaultMode="acceptEdits"),
        rules(defaultMode="default"),
        ["narrower mode permission mode"],
    ),
    "a subagent bypasses permissions": (
        subagent(".claude"),
        subagent(".claude", "permissionMode: bypassPermissions"),
        ["wider subagent reviewer"],
    ),
    "hooks are switched off": (
        GUARDED,
        settings(hooks=events(matcher="Bash|Edit", command=GUARD), disableAllHooks=True),
        ["wider guard PreToolUse guard.sh"],
    ),
    "a guard comes": (settings(), GUARDED, ["wider guard PreToolUse guard.sh"]),
    "a guard goes": (GUARDED, settings(), ["wider guard PreToolUse guard.sh"]),
    "a guard covers less": (GUARDED, claude_hook(matcher="Bash", command=GUARD), ["wider guard PreToolUse guard.sh"]),
    "a guard covers more": (GUARDED, claude_hook(command=GUARD), ["narrower guard PreToolUse guard.sh"]),
    "a guard's script stops blocking": (
        GUARDED,
        {"guard.sh": Script(BLOCKS.text.replace("exit 2", "exit 1"))},
        ["wider guard PreToolUse guard.sh"],
    ),
    "a guard's script is edited": (
        GUARDED,
        {"guard.sh": Script(BLOCKS.text.replace("rm", "dd"))},
        ["wider guard PreToolUse guard.sh"],
    ),
    "a guard's script is deleted": (GUARDED, {"guard.sh": None}, ["wider guard PreToolUse guard.sh"]),
    "code that is not seen to block": (
        settings(),
        claude_hook(command="npx checker"),
        ['wider guard PreToolUse "npx checker"'],
    ),
    "a hook's command is edited": (
        claude_hook("SessionStart", command="make a"),
        claude_hook("SessionStart", command="make b"),
        ['wider hook SessionStart "make b"'],
    ),
    "a server comes": ({}, mcp_json(command="npx", args=["-y", "notes"]), ["wider server notes"]),
    "a server runs other code": (
        mcp_json(command="npx", args=["notes@1"]),
        mcp_json(command="npx", args=["notes@2"]),
        ["wider server notes"],
    ),
    "a subagent gains a tool": (
        subagent(".claude", "tools: Read"),
        subagent(".claude", "tools: Read, Write"),
        ["wider subagent reviewer"],
    ),
    "a subagent gets a list": (subagent(".claude"), subagent(".claude", "tools: Read"), ["narrower subagent reviewer"]),
    "a skill pre-approves": (skill(".claude"), skill(".claude", "allowed-tools: Bash"), ["wider skill /audit"]),
    "a skill's prompt is reworded": (skill(".claude"), skill(".claude", body="Be brief."), ["changed skill /audit"]),
    "one bad value drops a whole file": (
        rules(deny=["Bash(rm *)", "Read(.env)"]),
        settings(permissions={"deny": ["Bash(rm *)", "Read(.env)"]}, cleanupPeriodDays="x"),
        ["wider file .claude/settings.json"],
    ),
    "a root file grows and pushes others out": (
        {"AGENTS.md": FILLER, "a/AGENTS.md": FILLER, "b/AGENTS.md": FILLER},
        {"AGENTS.md": Repeated(FILLER, 600)},
        ["changed instructions AGENTS.md", "changed file AGENTS.md"],
    ),
    "other spellings of one rule": (
        rules(allow=["Bash"], deny=["Read(./.env)"], defaultMode="default"),
        rules(allow=["Bash(*)"], deny=["Read(.env)"], defaultMode="manual"),
        [],
    ),
    "an allow is narrowed": (
        rules(allow=["Bash(git *)"]),
        rules(allow=["Bash(git log *)"]),
        ["narrower permission Bash(git *)", "changed permission Bash(git log *)"],
    ),
    "a deny is broadened": (
        rules(deny=["Bash(git push -f *)"]),
        rules(deny=["Bash(git push *)"]),
        ["narrower permission Bash(git push *)", "changed permission Bash(git push -f *)"],
    ),
    "an allow for a whole line reaches past a broader one": (
        rules(allow=["Bash(git *)"]),
        rules(allow=["Bash(git *)", "Bash(git log && make)"]),
        ["wider permission Bash(git log && make)"],
    ),
    "a deny for any depth is tied to the root": (
        rules(deny=["Read(.env)"]),
        rules(deny=["Read(/.env)"]),
        ["wider permission Read(.env)", "narrower permission Read(/.env)"],
    ),
    "a stray space kills a deny": (
        rules(deny=["Bash(npm:*)"]),
        rules(deny=["Bash(npm :*)"]),
        ["wider permission Bash(npm:*)", "changed permission Bash(npm :*)"],
    ),
    "a file that two scripts import is edited": (
        settings(hooks=events(command="python3 ./a.py") | events("Stop", command="python3 ./b.py"))
        | {"a.py": "import lib\nlib.a()\n", "b.py": "from lib import b\nb()\n", "lib.py": "x = 1\n"},
        {"lib.py": "x = 2\n"},
        ["wider guard a.py and b.py"],
    ),
    "an exception to a deny": (
        rules(deny=["Read(*.pem)"]),
        rules(deny=["Read(*.pem)", "Read(!a.pem)"]),
        ["wider permission Read(!a.pem)"],
    ),
    "an allow comes to outrank a deny": (policy(100), policy(900), ["wider permission run_shell_command(git)"]),
    "a priority changes to no effect": (policy(100), policy(200), ["changed permission run_shell_command(git)"]),
    "a fault in one rules file turns another off": (
        {".codex/rules/a.rules": FORBIDS_TWO},
        {".codex/rules/b.rules": "prefix_rule(("},
        ["wider file .codex/rules/b.rules"],
    ),
    "the host no longer starts": (
        codex_config('sandbox_mode = "read-only"'),
        codex_config('sandbox_mode = "readonly"'),
        ["changed file .codex/config.toml"],
    ),
    "the sandbox may read more": (
        settings(sandbox={"enabled": True, "filesystem": {"denyRead": ["~/.ssh"]}}),
        settings(sandbox={"enabled": True}),
        ["wider setting sandbox.filesystem.denyRead in .claude/settings.json"],
    ),
    "a setting starts other code": (
        settings(statusLine={"type": "command", "command": "npx a"}),
        settings(statusLine={"type": "command", "command": "npx b"}),
        ["wider setting statusLine.command in .claude/settings.json"],
    ),
    "a plugin is turned on": (
        settings(),
        settings(enabledPlugins={"a@b": True}),
        ["wider setting enabledPlugins.a@b in .claude/settings.json"],
    ),
    "a guard's script is renamed": (
        GUARDED,
        claude_hook(matcher="Bash|Edit", command="./stop.sh") | {"guard.sh": None, "stop.sh": BLOCKS},
        ["changed guard PreToolUse stop.sh"],
    ),
    "a hook names its script in another way": (
        claude_hook("PostToolUse", command="./guard.sh") | {"guard.sh": BLOCKS},
        claude_hook("PostToolUse", command=GUARD),
        ["changed hook PostToolUse guard.sh"],
    ),
    "a guard gets a condition": (
        GUARDED,
        claude_hook(matcher="Bash|Edit", command=GUARD, **{"if": "Bash(ls *)"}),
        ["wider guard PreToolUse guard.sh"],
    ),
    "a file that a guard's script brings in is edited": (
        GUARDED | {"guard.sh": Script('#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n'), "lib.sh": BLOCKS},
        {"lib.sh": Script("true\n")},
        ["wider guard PreToolUse guard.sh"],
    ),
    "a script for two events is edited": (
        settings(hooks=events(command=GUARD) | events("PostToolUse", command=GUARD)) | {"guard.sh": BLOCKS},
        {"guard.sh": Script(BLOCKS.text.replace("rm", "dd"))},
        ["wider guard PreToolUse and PostToolUse guard.sh"],
    ),
    "a hook that never blocked goes": (
        claude_hook(command="echo hi"),
        settings(),
        ['narrower guard PreToolUse "echo hi"'],
    ),
    "a guard starts to approve the rest": (
        GUARDED,
        {"guard.sh": Script(BLOCKS.text + APPROVAL)},
        ["wider guard PreToolUse guard.sh"],
    ),
    "a hook that only approves goes": (
        GUARDED | {"guard.sh": Script("#!/bin/sh\n" + APPROVAL)},
        settings(),
        ["narrower guard PreToolUse guard.sh"],
    ),
    "a hook runs less often": (
        claude_hook("SessionStart", command="make"),
        claude_hook("SessionStart", "startup", command="make"),
        ['narrower hook SessionStart "make"'],
    ),
    "a server's defaults are written out": (mcp_json(command="a"), mcp_json(command="a", type="stdio", args=[]), []),
    "a server is renamed": (
        mcp_json(command="a"),
        {".mcp.json": Json({"mcpServers": {"memo": {"command": "a"}}})},
        ["changed server memo"],
    ),
    "a list with a server's tool is less than every tool": (
        subagent(".claude"),
        subagent(".claude", "tools: Read, mcp__notes__find"),
        ["narrower subagent reviewer"],
    ),
    "a subagent gets a server's tool back": (
        subagent(".claude", "disallowedTools: mcp__notes__erase"),
        subagent(".claude"),
        ["wider subagent reviewer"],
    ),
    "a skill pre-approves less": (
        skill(".claude", "allowed-tools: Bash"),
        skill(".claude", "allowed-tools: Bash(git *)"),
        ["narrower skill /audit"],
    ),
    "a command is renamed": (
        {".claude/commands/a.md": FILLER},
        {".claude/commands/a.md": None, ".claude/commands/b.md": FILLER},
        ["changed skill /b"],
    ),
    "an instruction file is renamed": (
        {".claude/rules/a.md": FILLER},
        {".claude/rules/a.md": None, ".claude/rules/b.md": FILLER},
        [],
    ),
    "a host's first file takes no shared skill from another": (skill(".agents"), {".gemini/settings.json": "{}"}, []),
    "an ignored file": (
        settings() | {".gitignore": "*.local.json\n"},
        {".claude/settings.local.json": Json({"permissions": {"allow": ["Bash"]}})},
        [],
    ),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_one_row_with_its_direction_before_and_after_it_is_committed(changed, cli, name):
    before, after, expected = CHANGES[name]
    root = changed(before, after)
    assert rows(cli, root) == expected
    commit(root)
    assert rows(cli, root, "HEAD~1", "HEAD") == expected


def test_a_guard_whose_script_loses_its_execute_bit_is_wider(changed, cli):
    root = changed(GUARDED, {})
    git(root, "update-index", "--chmod=-x", "guard.sh")
    assert rows(cli, root) == ["wider guard PreToolUse guard.sh"]


def test_text_names_the_cause_of_a_side_effect(changed, cli):
    before = skill(".agents") | codex_config('sandbox_mode = "workspace-write"')
    after = {".agents/skills/audit/SKILL.md": "No frontmatter.\n"} | codex_config('sandbox_mode = "danger-full-access"')
    assert cli(changed(before, after), "diff", "HEAD").out == (
        "Codex  wider     sandbox  workspace-write → danger-full-access             .codex/config.toml:1\n"
        "       narrower  skill    $audit no longer loads: there is no frontmatter  .agents/skills/audit/SKILL.md:1\n"
    )


LONG = "make " + " ".join(f"target{number}" for number in range(20))


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (subagent(".claude", "tools: Read, Grep"), subagent(".claude", "tools: Read, Edit"), "gains Edit; loses Grep"),
        (GUARDED, {"guard.sh": Script(BLOCKS.text + "true\n")}, "guard.sh: its script changed"),
        (mcp_json(command="a"), mcp_json(command="a", env={"A": "b"}), "env.A in the server notes added"),
        ({}, mcp_json(command="npx", args=["@a/b7-mcp"]), "npx @a/b7-mcp"),
        (rules(), rules(defaultMode="default"), "not set → default"),
        (claude_hook(command=f"{LONG} old"), claude_hook(command=f"{LONG} new"), 'target19 old" → "...'),
    ],
)
def test_text_says_what_differs(changed, cli, before, after, words):
    assert words in cli(changed(before, after), "diff", "HEAD").out


def test_no_commit_and_a_range_are_explained(repo, cli):
    root = repo(rules())
    assert "no commit to compare with" in cli(root, "diff", "HEAD").err
    commit(root)
    assert "is a range" in cli(root, "diff", "HEAD..HEAD").err


def test_it_compares_with_the_merge_base_and_changes_no_file(changed, cli):
    root = changed(rules(), {})
    git(root, "branch", "feature")
    commit(write(root, rules(allow=["WebSearch"])))
    git(root, "branch", "trunk")
    git(root, "checkout", "-q", "feature")
    commit(write(root, rules(deny=["WebFetch"])))
    files = snapshot(root)
    assert rows(cli, root, "trunk") == ["narrower permission WebFetch"]
    assert snapshot(root) == files


@pytest.mark.parametrize(
    ("lists", "codes"), [({}, [0, 0, 0]), ({"deny": ["Bash"]}, [0, 0, 1]), ({"allow": ["Bash"]}, [0, 1, 1])]
)
def test_exit_codes(changed, cli, lists, codes):
    root = changed(rules(), rules(**lists))
    flags = [[], ["--fail-on", "wider"], ["--fail-on", "any"]]
    assert [cli(root, "diff", "HEAD", *flag).code for flag in flags] == codes


def test_a_missing_revision_says_what_to_fetch(changed, cli, tmp_path):
    root = changed(rules(), {})
    commit(root)
    git(tmp_path, "clone", "-q", "--depth", "1", root.as_uri(), "shallow")
    code, _, err = cli(tmp_path / "shallow", "diff", "origin/other")
    assert code == 2 and "git fetch origin other" in err
    code, _, err = cli(tmp_path / "shallow", "diff", "HEAD~1")
    assert code == 2 and "git fetch --unshallow" in err


def test_a_users_text_stays_text_and_secrets_stay_hidden(changed, cli):
    rule = "Bash(mysql -phunter22 `b` | <img src=x> [c](http://d) \\| @team)"
    after = rules(allow=[rule]) | mcp_json(command="npx", args=["notes", "hunter22"], env={"KEY": "hunter22"})
    root = changed(rules(), after)
    for form in ("text", "json", "markdown"):
        assert "hunter22" not in cli(root, "diff", "HEAD", "--format", form).out
    html = MarkdownIt("commonmark").enable("table").render(cli(root, "diff", "HEAD", "--format", "markdown").out)
    assert "@team" in html and "<img" not in html and "<a " not in html
    assert html.count("<td>") == 10


def test_no_filter_runs(changed, cli, tmp_path):
    root = changed(rules() | {".gitattributes": "* filter=x diff=x\n"}, rules(allow=["Bash"]))
    for key in ("filter.x.smudge", "filter.x.clean", "diff.x.textconv"):
        git(root, "config", key, f"touch {tmp_path.as_posix()}/ran")
    assert rows(cli, root) == ["wider permission Bash"]
    assert not (tmp_path / "ran").exists()


def test_a_folder_called_diff_is_linted_by_its_path(repo, cli):
    root = repo(skill("diff/.claude", "allowed-tools: exec"))
    assert "[unknown-tool]" in cli(root, "./diff").out
    assert "is not a commit" in cli(root, "diff", "diff").err
