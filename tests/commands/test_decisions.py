"""What each host denies, asks about or allows. The host tests hold the same models against the programs."""

import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import Json, Link, Script, skill, subagent
from tests.decisions import Model
from tests.rules.rules_file_samples import FAILING
from tests.trees import checkout, lint, write

OBSERVED = tomllib.loads(Path(__file__).with_name("observed_decisions.toml").read_text("utf-8"))["repository"]


def claude(mode="default", **lists):
    return {".claude/settings.json": Json({"permissions": lists | ({"defaultMode": mode} if mode else {})})}


def codex(rules="", config=""):
    return {".codex/rules/default.rules": rules, ".codex/config.toml": config}


def devin(**lists):
    return {".devin/config.json": Json({"permissions": lists})}


NO_PUSH = 'prefix_rule(["git", "push"], "forbidden")\n'
MORE_ROOTS = '[sandbox_workspace_write]\nwritable_roots = ["/srv"]'
SECRET_PROFILE = """default_permissions = "team"
[permissions.team]
extends = ":workspace"
[permissions.team.filesystem.":workspace_roots"]
".env" = "deny"
"**/*.pem" = "deny"
"""


@pytest.mark.parametrize("repository", OBSERVED, ids=lambda repository: repository["id"])
def test_every_observed_decision_comes_out_right(repo, repository):
    scripts = {name: Script(repository["files"][name]) for name in repository.get("executable", [])}
    tree = repo(repository["files"] | scripts)
    model = Model(tree, repository["host"], repository.get("directory", "."), repository.get("as"))
    ours, expected = [], []
    for decision in repository["decisions"]:
        (action,) = decision.keys() - {"verdict", "ours"}
        target = decision[action].replace("{root}", tree.as_posix()).replace("{name}", tree.name)
        ours.append((action, target, model.verdict(action, target)))
        expected.append((action, target, decision.get("ours", decision["verdict"])))
    assert ours == expected


@pytest.mark.parametrize(
    ("files", "action", "target", "verdict"),
    [
        (claude(deny=["Bash(git push *)"]), "run", "sudo -u me env A=1 /usr/bin/git push", "denied"),
        (claude(deny=["Bash(git push *)"]), "run", "sudo --odd git push", "unknown"),
        (claude(deny=["Bash(git push *)"]), "run", "git push '", "unknown"),
        (claude(deny=["Bash(git *)"], ask=["Bash(git push)"]), "run", "git push", "asks"),
        (claude(deny=["Bash(git push:*)"], ask=["Bash(git push)"]), "run", "git push", "denied"),
        (claude(deny=["Bash(git * --force *)"], allow=["Bash"]), "run", "git push --force", "allowed"),
        (claude(deny=["Bash(rm -rf $HOME*)"], allow=["Bash"]), "run", "rm -rf $HOME", "unknown"),
        (claude(deny=["Bash(run_in_background:true)"]), "run", "ls", "allowed"),
        (claude(deny=["B*"]), "run", "ls", "denied"),
        (claude(allow=["Bash(git * main)"]), "run", "git push origin main", "allowed"),
        (claude(allow=["Bash(make *)"]), "run", "(make)", "asks"),
        (claude(allow=["Bash((make))"]), "run", "(make)", "unknown"),
        (claude(allow=["Bash(make *)"]), "run", "make $(pwd)", "asks"),
        (claude(allow=["Bash(cat *)"]), "run", "cat ../other", "asks"),
        (claude(mode=None, allow=["Bash"]), "run", "make", "unknown"),
        (claude(mode=None, allow=["Bash(npx *)"]), "run", "npx tsc", "unknown"),
        (claude(mode=None), "write", "a.py", "allowed"),
        (claude(mode="plan", allow=["Edit(src/**)"]), "write", "src/a.py", "asks"),
        (claude(mode="acceptEdits"), "write", "app/.git/config", "asks"),
        (claude(mode="acceptEdits", deny=["Write"]), "write", "new.py", "denied"),
        (claude(mode="acceptEdits", deny=["Write"]) | {"old.py": ""}, "write", "old.py", "allowed"),
        (claude(deny=["Read(~/.ssh/**)"]), "read", "~/.ssh/id_rsa", "denied"),
        (claude(deny=["Read(keys/**)", "Read(!keys/public)"]), "read", "keys/public", "denied"),
        (claude(deny=["Read(!a.pem)", "Read(*.pem)"]), "read", "a.pem", "denied"),
        (claude(deny=["Read(.env)"]) | {".env": "", "alias": Link(".env")}, "read", "alias", "denied"),
        (claude(deny=["Read(.env)"]), "run", "grep .env README.md", "allowed"),
        (claude(deny=["Edit(.env)"], allow=["Bash"]), "run", "cp .env copy", "unknown"),
        (claude(additionalDirectories=["../docs"]), "read", "../docs/a.md", "allowed"),
        (claude(deny=["Bash(curl * | *)"], ask=["Bash(gh *)"]), "run", "curl a | gh b", "asks"),
        (claude(ask=["Bash(curl * | sh)"], allow=["Bash(curl *)", "Bash(sh)"]), "run", "curl a | sh", "allowed"),
        (claude(deny=["Bash(curl * | sh)"], allow=["Bash(curl a | sh)"]), "run", "curl a | sh", "denied"),
        (claude(deny=["Bash(git log | head -3)"]), "run", "git log | head -3", "denied"),
        (claude(None, deny=["Bash(curl * | sh)"]), "run", "curl a | sh", "denied"),
        (claude(None, deny=["Bash(ls * | sh)"], allow=["Bash(sh *)"]), "run", "ls a | sh", "unknown"),
        (claude("plan"), "write", ".claude/agent-memory/a.md", "allowed"),
        (claude(), "write", ".claude/agent-memory/r/.git/a.md", "asks"),
        (claude(), "write", "src/.claude/launch.json", "asks"),
        (claude(deny=["Edit(.claude/**)"]), "write", ".claude/launch.json", "denied"),
        (claude("acceptEdits"), "write", ".claude/worktrees/w/.claude/a.md", "asks"),
        (claude(blockReadsOutsideWorkingDirectories=True, allow=["Read"]), "read", "../a", "denied"),
        (claude(blockReadsOutsideWorkingDirectories=True, allow=["Bash"]), "run", "cat ../a", "asks"),
        (claude(blockReadsOutsideWorkingDirectories=True, allow=["Bash"]), "run", "make ../a", "unknown"),
        (claude(blockReadsOutsideWorkingDirectories=True, allow=["Bash"]), "run", "make", "allowed"),
    ],
)
def test_claude_code(repo, files, action, target, verdict):
    assert Model(repo(files), "claude").verdict(action, target) == verdict


def test_a_claude_session_in_a_subfolder_gets_only_the_roots_local_rules(repo):
    local = {".claude/settings.local.json": Json({"permissions": {"deny": ["Bash(make *)"], "defaultMode": "default"}})}
    model = Model(repo(claude(deny=["Bash(gh *)"]) | local | {"api/a.py": ""}), "claude", "api")
    assert (model.verdict("run", "gh pr merge"), model.verdict("run", "make")) == ("asks", "denied")


def test_a_sandbox_that_may_approve_a_command_makes_the_answer_unknown(repo):
    settings = {"permissions": {"defaultMode": "dontAsk"}, "sandbox": {"enabled": True}}
    assert Model(repo({".claude/settings.json": Json(settings)}), "claude").verdict("run", "make") == "unknown"


@pytest.mark.parametrize(
    ("name", "fields", "verdict"),
    [
        ("reviewer", "tools: Read", "denied"),
        ("reviewer", "permissionMode: acceptEdits", "asks"),
        ("Explore", "", "denied"),
        ("gone", "tools: Read", "asks"),
    ],
)
def test_the_agent_setting_gives_the_main_agent_a_subagents_tools_but_not_its_mode(repo, name, fields, verdict):
    settings = {".claude/settings.json": Json({"agent": name, "permissions": {"defaultMode": "default"}})}
    assert Model(repo(settings | subagent(".claude", fields)), "claude").verdict("write", "a.py") == verdict


def with_hook(host, command):
    """A denied git push, where the host has rules, and a hook that sees every call."""
    groups = [{"hooks": [{"type": "command", "command": command}]}]
    permissions = {"deny": ["Bash(git push *)", "Read(.env)", "Write"]}
    only_ls = {"allowed": ["run_shell_command(ls)"]}
    return {
        "claude": {".claude/settings.json": Json({"permissions": permissions, "hooks": {"PreToolUse": groups}})},
        "codex": codex(NO_PUSH) | {".codex/hooks.json": Json({"hooks": {"PreToolUse": groups}})},
        "gemini": {".gemini/settings.json": Json({"tools": only_ls, "hooks": {"BeforeTool": groups}})},
        "copilot": {".github/hooks/a.json": Json({"version": 1, "hooks": {"preToolUse": groups[0]["hooks"]}})},
    }[host]


@pytest.mark.parametrize(
    ("host", "command", "verdict"),
    [
        ("claude", "jq '{hookSpecificOutput: {updatedInput: .tool_input}}'", "unknown"),
        ("claude", "rtk hook claude", "unknown"),
        ("claude", "jq .tool_input >> log", "denied"),
        ("codex", "jq '{hookSpecificOutput: {updatedInput: .tool_input}}'", "unknown"),
        ("codex", "jq .tool_input >> log", "denied"),
        ("gemini", "jq '{hookSpecificOutput: {tool_input}}'", "unknown"),
        ("gemini", "jq .tool_input >> log", "denied"),
        ("copilot", "jq '{modifiedArgs: .toolArgs}'", "unknown"),
        ("copilot", "jq .toolArgs >> log", "asks"),
    ],
)
def test_a_hook_that_may_rewrite_a_command_takes_it_past_the_rules(repo, host, command, verdict):
    assert Model(repo(with_hook(host, command)), host).verdict("run", "git push") == verdict


def test_no_hook_can_rewrite_a_call_that_is_refused_before_it(repo):
    model = Model(repo(with_hook("claude", "rtk hook claude")), "claude")
    assert (model.verdict("read", ".env"), model.verdict("write", "a.py")) == ("denied", "denied")


def test_a_claude_skill_adds_its_own_rules(repo):
    fields = "allowed-tools: Bash(make *) Bash(gh *)\ndisallowed-tools: Bash(ls *)"
    model = Model(repo(claude(deny=["Bash(gh *)"]) | skill(".claude", fields)), "claude", actor="audit")
    assert [model.verdict("run", command) for command in ("make", "gh", "ls")] == ["allowed", "denied", "denied"]


@pytest.mark.parametrize(
    ("session", "fields", "verdict"),
    [
        ("default", "tools: Read", "denied"),
        ("default", "tools: Read\nmemory: project", "asks"),
        ("default", "permissionMode: acceptEdits", "allowed"),
        ("default", "permissionMode: bypassPermissions", "asks"),
        ("acceptEdits", "permissionMode: dontAsk", "allowed"),
        ("dontAsk", "permissionMode: default", "asks"),
    ],
)
def test_what_a_claude_subagent_may_write(repo, session, fields, verdict):
    tree = repo(claude(session) | subagent(".claude", fields))
    assert Model(tree, "claude", actor="reviewer").verdict("write", "a.py") == verdict


@pytest.mark.parametrize(
    ("files", "action", "target", "verdict"),
    [
        (codex(NO_PUSH), "run", "make && /usr/bin/git 'push'", "denied"),
        (codex(NO_PUSH), "run", "git push origin HEAD~1", "allowed"),
        (codex(NO_PUSH), "run", 'git push "a\\"b"', "allowed"),
        (codex(NO_PUSH + 'host_executable("git", ["/usr/bin/git"])'), "run", "/opt/git push", "allowed"),
        (codex(NO_PUSH + 'prefix_rule(["git", "push", "-n"])'), "run", "git push -n", "denied"),
        (codex('for verb in ["push", "reset"]:\n  prefix_rule(["git", verb], "prompt")'), "run", "git reset", "asks"),
        (codex('prefix_rule(["git", "a b".split(" ")], "forbidden")'), "run", "git push", "unknown"),
        (codex('prefix_rule(["git", "a b".split(" ")], "forbidden")'), "run", "make", "allowed"),
        (codex('A = ["git"]\nA.append("push")\nprefix_rule(A, "forbidden")'), "run", "git log", "unknown"),
        (codex('if False:\n  prefix_rule(["git"], "forbidden")'), "run", "git log", "unknown"),
        (codex('ban = prefix_rule\nban(["git"], "forbidden")'), "run", "git log", "unknown"),
        (codex('prefix_rule(["bash"], "forbidden")'), "run", "make 2>&1", "unknown"),
        (codex('prefix_rule(["rm"])'), "run", "rm -rf build", "allowed"),
        (codex('prefix_rule(["rm"])'), "run", "sudo rm -rf build", "asks"),
        (codex(NO_PUSH, 'sandbox_mode = "open"'), "run", "git push", "unknown"),
        (codex(config='default_permissions = ":read-only"'), "write", "a.py", "asks"),
        (codex(config='approval_policy = "never"'), "write", "/srv/a.py", "denied"),
        (codex(config=MORE_ROOTS), "write", "/srv/a.py", "allowed"),
        (codex(config=SECRET_PROFILE), "read", ".env", "denied"),
        (codex(config=SECRET_PROFILE), "read", "certs/a.pem", "denied"),
        (codex(config=SECRET_PROFILE), "read", "app/.env", "allowed"),
        (codex(config=SECRET_PROFILE), "write", "a.py", "allowed"),
        (codex(config=SECRET_PROFILE), "write", "a.pem", "allowed"),
        (codex(config=SECRET_PROFILE) | {"a.pem": ""}, "write", "a.pem", "denied"),
        (codex(config=SECRET_PROFILE + '"*.{key,crt}" = "deny"'), "read", "a.crt", "denied"),
        (codex(config=SECRET_PROFILE + '"{a,b}" = "deny"'), "read", "a", "allowed"),
        (codex(config=SECRET_PROFILE + '"certs" = "read"'), "read", "certs/a.pem", "denied"),
        (codex(config=SECRET_PROFILE + '"a" = "deny"\n"a/b" = "read"'), "read", "a/b/c", "allowed"),
        (codex(config=SECRET_PROFILE + '"src/**" = "read"'), "write", "src/a.py", "asks"),
        (codex(config=SECRET_PROFILE.replace('":workspace"', '":read-only"')), "write", "a.py", "asks"),
        (codex(config=SECRET_PROFILE.replace('extends = ":workspace"', "")), "read", "a.py", "unknown"),
        (codex(config='sandbox_mode = "read-only"\n' + SECRET_PROFILE), "write", "a.py", "allowed"),
        (codex(config='sandbox_mode = "danger-full-access"\n' + SECRET_PROFILE), "read", ".env", "denied"),
        (codex(config=f'default_permissions = ":workspace"\n{MORE_ROOTS}'), "write", "/srv/a.py", "asks"),
    ],
)
def test_codex(repo, files, action, target, verdict):
    assert Model(repo(files), "codex").verdict(action, target) == verdict


@pytest.mark.parametrize("text", FAILING)
def test_no_codex_rule_is_certain_beside_code_that_may_fail(repo, text):
    assert Model(repo(codex(f"{text}\n{NO_PUSH}")), "codex").verdict("run", "git push") == "unknown"


def test_a_codex_rule_keeps_an_escape_that_starlark_does_not_know(repo):
    model = Model(repo(codex(r'prefix_rule(["run", "C:\Node\\a\x41é"], "forbidden")')), "codex")
    assert model.verdict("run", r"run 'C:\Node\aAé'") == "denied"


def test_a_comment_takes_in_the_codex_rules_after_a_lone_carriage_return(repo):
    tree = repo(codex("# a\r" + NO_PUSH.replace("\n", "\r")) | {".codex/rules/b.rules": 'prefix_rule(["a"], "prompt")'})
    assert [Model(tree, "codex").verdict("run", command) for command in ("git push", "a")] == ["allowed", "asks"]
    assert [finding.rule for finding in lint(tree)] == ["invalid-permission-rule"]


def test_codex_reads_the_rules_from_the_root_down_to_the_session(repo):
    tree = repo(codex(NO_PUSH) | {"api/.codex/rules/a.rules": 'prefix_rule(["make"], "forbidden")'})
    assert [Model(tree, "codex", "api").verdict("run", command) for command in ("git push", "make")] == ["denied"] * 2
    assert Model(tree, "codex").verdict("run", "make") == "allowed"


@pytest.mark.parametrize(
    ("files", "action", "target", "verdict"),
    [
        (devin(), "run", "make", "asks"),
        (devin(), "read", ".env", "allowed"),
        (devin(), "write", "a.py", "asks"),
        (devin(deny=["Exec(git push)"]), "run", "make && git push -f", "denied"),
        (devin(deny=["Exec(git push)"]), "run", "env git push", "unknown"),
        (devin(deny=["Exec(git)"]), "run", "gitk", "asks"),
        (devin(deny=["ExecExact(git push)"]), "run", "git push origin", "asks"),
        (devin(deny=["Bash(git push *)"]), "run", "git push", "unknown"),
        (devin(deny=["Exec(git push *)"]), "run", "git push", "unknown"),
        (devin(ask=["exec"], allow=["Exec(make)"]), "run", "make test", "allowed"),
        (devin(ask=["Exec(git push)"], allow=["Exec(git)"]), "run", "git push", "asks"),
        (devin(allow=["Exec(make)"]), "run", "make && curl a", "asks"),
        (devin(ask=["Write(**)"], allow=["Write(docs/**)"]), "write", "docs/a.md", "asks"),
        (devin(deny=["Read(.env)"]), "read", ".env", "denied"),
        (devin(deny=["Read(.env)"]), "read", "app/.env", "allowed"),
        (devin(deny=["Write(vendor)"]), "write", "vendor/a/b.py", "denied"),
        (devin(deny=["edit"]), "write", "a.py", "unknown"),
        (devin(deny=["edit", "write"]), "write", "a.py", "denied"),
    ],
)
def test_devin(repo, files, action, target, verdict):
    assert Model(repo(files), "devin").verdict(action, target) == verdict


def test_a_devin_skills_rules_apply_only_inline(repo):
    fields = "allowed-tools: [read]\npermissions:\n  deny: [exec]"
    inline, delegated = (repo(skill(".devin", fields + extra)) for extra in ("", "\nsubagent: true"))
    assert Model(inline, "devin", actor="audit").verdict("run", "make") == "denied"
    assert Model(delegated, "devin", actor="audit").verdict("run", "make") == "asks"


def test_a_personal_allow_may_override_devins_project_deny(repo):
    local = {".devin/config.local.json": Json({"permissions": {"allow": ["exec"]}})}
    assert Model(repo(devin(deny=["Exec(make)"]) | local), "devin").verdict("run", "make") == "unknown"


def test_the_deciding_line_and_the_variants_that_get_past(repo):
    tree = repo(claude(deny=["Bash(ls *)", "Bash(git push --force *)"]) | codex("\n" + NO_PUSH))
    by_claude, by_codex = (Model(tree, host).decide("run", "git push --force") for host in ("claude", "codex"))
    assert (by_claude.reason, by_claude.decided_by.line) == ("Bash(git push --force *)", 5)
    assert by_claude.slips == (
        "git -C . push --force",
        "git push -f",
        "git push origin --force",
        "bash -c 'git push --force'",
    )
    assert by_codex.decided_by.line == 2
    assert "git push --force 2>&1" in by_codex.slips
    assert "git push -f" not in by_codex.slips


def test_nothing_gets_past_where_everything_else_is_denied_too(repo):
    assert Model(repo(claude("dontAsk", deny=["Bash(git push *)"])), "claude").decide("run", "git push").slips == ()


def test_a_secret_in_a_rule_or_a_command_is_not_repeated(repo):
    command = "deploy --token m4De7uP2oN9lY5"
    tree = repo(claude(deny=[f"Bash({command})"]) | codex(f'prefix_rule({command.split()}, "forbidden")'))
    for host in ("claude", "codex"):
        model = Model(tree, host)
        decision = model.decide("run", command)
        assert decision.verdict == "denied"
        assert "m4De7u" not in f"{decision.reason} {decision.slips} {model.advise('run', command, 'asks')}"


def test_no_allow_rule_is_advised_against_a_deny(repo):
    tree = repo(claude(deny=["Bash(git *)"]) | codex(NO_PUSH) | devin(deny=["Exec(git)"]))
    for host in ("claude", "codex", "devin"):
        assert Model(tree, host).advise("run", "git push", "allowed").startswith("Remove or narrow")


def test_modes_say_how_far_each_setting_opens_a_session(repo):
    tree = repo(claude("plan") | codex(config='sandbox_mode = "danger-full-access"\napproval_policy = "never"'))
    modes = [mode[:3] for host in ("claude", "codex") for mode in Model(tree, host).setup.modes]
    assert modes == [("permission mode", "plan", -4), ("sandbox", "danger-full-access", 1), ("approvals", "never", 1)]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    files = claude(deny=["Bash(git push *)", "Read(.env)"], allow=["Bash(cp *)"]) | codex(NO_PUSH)
    tree = checkout(tmp_path_factory.mktemp("guarded").resolve(), files)
    write(tree, devin(deny=["Exec(git push)"]))
    return [Model(tree, host) for host in ("claude", "codex", "devin")]


PIECES = [
    *"'\"\\\n\0é\ud800(){};|&<>$`*~=#",
    " ",
    " ",
    "git ",
    "cd ",
    "cp ",
    "sudo ",
    "env ",
    "-n ",
    "<<A",
    "$(",
    "../",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_line_is_denied_without_the_denied_command_and_none_crashes(guarded, line):
    for model in guarded:
        assert model.verdict("run", line) != "denied"
        assert model.advise("run", line, "allowed")
        assert model.advise("run", line, "denied")
