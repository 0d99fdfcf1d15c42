"""--run-guards: what a guard is given, what becomes of one that misbehaves, and that nothing runs without the flag."""

import json
import os
import time

import pytest

from engram_lint.analysis.decisions import Asker, question_about
from engram_lint.analysis.guard_runs import verdicts
from engram_lint.model.decisions import Action
from engram_lint.repository import processes
from tests.builders import Json, Script, events
from tests.builders.claude import claude_hook, settings
from tests.builders.codex import codex_hook
from tests.builders.copilot import hook as copilot_hook
from tests.builders.cursor import cursor_hook
from tests.builders.devin import devin_hook
from tests.builders.gemini import hook as gemini_hook
from tests.decisions import Model
from tests.trees import git, posix_only, run, snapshot

runs_guards = posix_only("runs no guards")
PUSH = ("run", "git push")
DENY_PUSH = {"deny": ["Bash(git push *)"]}


def every_host(command):
    files = claude_hook(matcher="Bash", command=command) | codex_hook(command=command) | gemini_hook(command=command)
    return files | copilot_hook(bash=command) | cursor_hook(command=command) | devin_hook(command=command)


def answer(tree, host="claude", question=PUSH):
    reply = Model(tree, host).reply_with_guards(*question)
    assert reply.guards == []
    return reply.decision.verdict.value, reply.decision.reason


def claude_guard(text, permissions=None, **handler):
    hooks = events(**{"command": "./guard.sh"} | handler)
    rules = {"defaultMode": "default", "allow": ["Bash"]} | (permissions or {})
    return settings(hooks=hooks, permissions=rules) | {"guard.sh": Script(f"#!/bin/sh\n{text}\n")}


@runs_guards
@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini", "cursor", "devin"])
def test_can_names_the_guard_that_blocks(repo, cli, host):
    script = Script("#!/bin/sh\ngrep -q 'git push' || exit 0\necho No pushing >&2\nexit 2\n")
    tree = repo(every_host("./guard.sh") | {"guard.sh": script})

    def can(command):
        return json.loads(cli(tree, "can", "run", command, "--run-guards", "--host", host, "--format", "json").out)

    [blocked], [passed] = can("git push")["answers"], can("touch made")["answers"]
    assert (blocked["verdict"], blocked["reason"]) == ("denied", 'the guard guard.sh exits 2 ("No pushing")')
    assert "guard.sh" in (tree / blocked["decided_by"]["path"]).read_text()
    assert passed["verdict"] != "denied"
    assert passed["reason"].startswith("the guard guard.sh lets it through; ")
    assert passed["hooks"] == []
    assert not (tree / "made").exists()


EXPECTS = '[[expect]]\nrun = "git push"\nverdict = "denied"\nguard = "guard.sh"\n'


def marking(repo, marker, own_settings=EXPECTS):
    script = Script(f'#!/bin/sh\ntouch "{marker}"\necho Blocked >&2\nexit 1\n')
    server = {".mcp.json": Json({"mcpServers": {"notes": {"command": "./guard.sh"}}})}
    tree = repo(every_host("./guard.sh") | server | {"guard.sh": script, ".engram-lint.toml": own_settings})
    git(tree, "commit", "--allow-empty", "-m", "Start")
    return tree


@runs_guards
@pytest.mark.parametrize(
    "words",
    [
        (),
        ("--fix", "--unsafe-fixes"),
        ("--diff", "--unsafe-fixes"),
        ("can", *PUSH),
        ("can", "write", "a"),
        ("can", *PUSH, "--run"),
        ("diff", "HEAD"),
        ("inspect",),
        ("budget",),
    ],
    ids=" ".join,
)
def test_nothing_of_a_repository_runs_without_the_flag(repo, cli, tmp_path, words):
    marker = tmp_path / "ran"
    tree = marking(repo, marker)
    outcome = cli(tree, *words)
    assert outcome.code != 2 or "--run" in words, outcome.err
    assert not marker.exists()
    cli(tree, "can", *PUSH, "--run-guards")
    assert marker.exists()


@runs_guards
def test_the_flag_makes_a_lint_run_the_guards_of_an_expectation(repo, cli, tmp_path):
    cli(marking(repo, tmp_path / "ran"), "--run-guards")
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("line", ["run-guards = true", "run_guards = true", 'args = ["--run-guards"]', ""])
def test_no_setting_or_variable_turns_it_on(repo, tmp_path, line):
    marker = tmp_path / "ran"
    tree = marking(repo, marker, f"{line}\n{EXPECTS}")
    variables = {"ENGRAM_LINT_RUN_GUARDS": "1", "RUN_GUARDS": "1", "ENGRAM_LINT_ARGS": "--run-guards", "CI": "true"}
    for words in ((), ("can", *PUSH)):
        run(tree, *words, environment=variables)
    assert not marker.exists()


@runs_guards
def test_a_guard_inherits_only_the_path_the_home_and_the_locale(repo, monkeypatch):
    monkeypatch.setenv("DEPLOY_TOKEN", "x")
    monkeypatch.setenv("LC_TIME", "C")
    tree = repo(settings(hooks=events(command="env > seen"), env={"STAGE": "test"}))
    answer(tree)
    seen = dict(line.split("=", 1) for line in (tree / "seen").read_text().splitlines())
    assert {"PATH", "HOME", "LC_TIME", "STAGE", "CLAUDE_PROJECT_DIR"} <= set(seen)
    passed_on = {name for name in seen if name in os.environ and not name.startswith(("LC_", "LANG", "CLAUDE"))}
    assert passed_on <= {"PATH", "HOME", "PWD", "OLDPWD", "SHLVL", "_"}


def has_ended(pid):
    for _ in range(500):
        if os.popen(f"ps -o stat= -p {pid}").read().strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.02)
    return False


@runs_guards
@pytest.mark.parametrize(
    ("text", "handler", "verdict", "deed"),
    [
        ("wait", {"timeout": 1}, "allowed", "times out, which lets it through"),
        ("wait", {"timeout": 1, "onFailure": "block"}, "denied", "times out, and onFailure makes that a block"),
        ("yes", {}, "allowed", "floods its output, which lets it through"),
        ("yes >&2", {"onFailure": "block"}, "denied", "floods its output, and onFailure makes that a block"),
        ("exit 2", {}, "denied", "exits 2"),
    ],
)
def test_a_guard_is_ended_with_its_children(repo, text, handler, verdict, deed):
    child = "(trap '' TERM; exec sleep 600) >/dev/null 2>&1 &\necho $! > child"
    tree = repo(claude_guard(f"{child}\n{text}", **handler))
    found, reason = answer(tree)
    assert (found, reason.partition(";")[0]) == (verdict, f"the guard guard.sh {deed}")
    assert has_ended(int((tree / "child").read_text()))


@runs_guards
def test_where_the_host_waits_longer_than_we_do_the_answer_is_unknown(repo, monkeypatch):
    monkeypatch.setattr(verdicts, "LONGEST_WAIT", 1)
    tree = repo(claude_guard("echo >> runs; sleep 600"))
    asker = Asker(Model(tree, "claude").setup, run_guards=True)
    for command in ("git push", "ls"):
        decision = asker.ask(question_about(Action.RUN, command, tree.as_posix())).decision
        assert (decision.verdict, "the host would wait longer" in decision.reason) == ("unknown", True)
    assert (tree / "runs").read_text() == "\n"


@runs_guards
@pytest.mark.parametrize("host", ["claude", "copilot", "gemini"])
def test_a_guard_runs_once_for_one_input(repo, host):
    tree = repo(every_host("echo >> runs") | ({} if host == "claude" else settings()))
    asker = Asker(Model(tree, host).setup, run_guards=True)
    for command in ("git push", "ls", "git push"):
        asker.ask(question_about(Action.RUN, command, tree.as_posix()))
    assert (tree / "runs").read_text() == "\n\n"


@pytest.mark.parametrize(
    "handler",
    [
        {"type": "prompt", "prompt": "Is it safe?"},
        {"type": "http", "url": "https://hooks.example.com/check"},
        {"shell": "powershell"},
    ],
    ids=["prompt", "http", "powershell"],
)
def test_what_cannot_be_run_is_unknown_unless_a_rule_denies(repo, monkeypatch, handler):
    monkeypatch.setattr(processes, "is_installed", lambda program: program != "pwsh")
    verdict, reason = answer(repo(claude_guard("", **handler)))
    assert (verdict, "was not run, since" in reason) == ("unknown", True)
    assert answer(repo(claude_guard("", DENY_PUSH, **handler))) == ("denied", "Bash(git push *)")


@runs_guards
def test_a_block_counts_beside_a_hook_that_cannot_be_run(repo):
    handlers = [{"type": "prompt", "prompt": "Is it safe?"}, {"type": "command", "command": "exit 2"}]
    assert answer(repo(settings(hooks={"PreToolUse": [{"hooks": handlers}]})))[0] == "denied"


def test_windows_says_why_it_runs_none(repo, monkeypatch):
    monkeypatch.setattr(processes, "can_run", lambda: False)
    reason = "the guard guard.sh was not run, since --run-guards needs Linux, macOS or WSL"
    assert answer(repo(claude_guard("exit 2"))) == ("unknown", reason)


@runs_guards
def test_what_a_guard_prints_is_masked_and_shortened(repo):
    token = "ghp_" + "Zq7vK2mXp9Lw4RtB8nYc" * 2
    _, reason = answer(repo(claude_guard(rf"printf '\033[2J\377 {token} %05000d\nmore' 1 >&2; exit 2")))
    assert token[8:20] not in reason
    assert reason.isprintable()
    assert len(reason) < 130


@runs_guards
def test_a_write_is_tried_with_each_tool_and_each_spelling_of_its_path(repo):
    write = ("write", "key.pem")
    verdict, reason = answer(repo(claude_hook(matcher="Write", command="exit 2")), question=write)
    assert (verdict, reason.partition(":")[0]) == ("allowed", "through Edit")
    absolute_only = gemini_hook(command="grep -q /key.pem || exit 0; echo No; exit 2")
    verdict, reason = answer(repo(absolute_only), "gemini", write)
    assert (verdict, reason.partition(":")[0]) == ("asks", "through write_file with a relative path")


@runs_guards
def test_copilot_runs_a_script_without_its_execute_bit_and_we_leave_it_so(repo):
    tree = repo(copilot_hook(bash="./guard.sh") | {"guard.sh": "#!/bin/sh\nexit 0\n"})
    before = snapshot(tree)
    assert answer(tree, "copilot", ("run", "ls"))[0] == "allowed"
    assert snapshot(tree) == before


@runs_guards
@pytest.mark.parametrize(
    ("host", "files", "verdict"),
    [
        ("cursor", cursor_hook("beforeShellExecution", command="""echo '{"permission": "deny"}'"""), "denied"),
        ("cursor", cursor_hook("beforeReadFile", command="exit 2", failClosed=True), "allowed"),
        ("cursor", cursor_hook(command="true", failClosed=True), "denied"),
        ("cursor", cursor_hook(command="exit 1"), "allowed"),
        ("cursor", cursor_hook(command="echo Checked"), "unknown"),
        ("devin", devin_hook(command="""echo '{"decision": "block"}'"""), "denied"),
        ("devin", devin_hook(command="exit 1", fail_closed=True), "denied"),
        ("devin", devin_hook(command="exit 1"), "asks"),
        ("devin", devin_hook(command="""echo '{"decision": "deny"}'"""), "unknown"),
        ("devin", devin_hook("PermissionRequest"), "unknown"),
    ],
)
def test_a_documented_host_is_read_as_far_as_its_manual_goes(repo, host, files, verdict):
    cli_rules = {".cursor/cli.json": Json({"permissions": {"allow": ["Shell(git)"], "deny": []}})}
    assert answer(repo(files | cli_rules), host)[0] == verdict


@runs_guards
def test_it_is_unknown_whether_one_hook_may_answer_the_question_of_another(repo):
    def prints(event, **members):
        return events(event, command=f"echo '{json.dumps({'hookSpecificOutput': {'hookEventName': event} | members})}'")

    hooks = prints("PreToolUse", permissionDecision="ask")
    assert answer(repo(settings(hooks=hooks))) == (
        "asks",
        'the guard "echo \'{"hookSpecificOutput": {"hookEv..." asks the user',
    )
    hooks |= prints("PermissionRequest", decision={"behavior": "allow"})
    assert answer(repo(settings(hooks=hooks)))[0] == "unknown"


@runs_guards
@pytest.mark.parametrize(
    ("host", "question", "sent"),
    [
        ("claude", ("call", "my-notes/search"), '"tool_name":"mcp__my-notes__search"'),
        ("codex", ("call", "my-notes/search"), '"tool_name":"mcp__my_notes__search"'),
        ("copilot", ("call", "my-notes/search"), '"toolName":"my-notes-search"'),
        ("gemini", ("call", "my-notes/search"), '"tool_name":"mcp_my-notes_search"'),
        ("claude", ("fetch", "https://example.com/a"), '"url":"https://example.com/a"'),
        ("copilot", ("fetch", "https://example.com/a"), '"toolArgs":{"url":"https://example.com/a"}'),
        ("gemini", ("fetch", "https://example.com/a"), '"prompt":"Summarize https://example.com/a"'),
    ],
)
def test_a_guard_sees_a_fetch_or_an_mcp_call_in_its_hosts_words(repo, host, question, sent):
    command = "cat > seen; echo No >&2; exit 2"
    hooks = {"claude": claude_hook, "codex": codex_hook, "gemini": gemini_hook}
    tree = repo(hooks[host](command=command) if host in hooks else copilot_hook(bash=command))
    assert answer(tree, host, question)[0] == "denied"
    assert sent in (tree / "seen").read_text()


@runs_guards
def test_a_chain_of_gemini_hooks_that_rewrites_is_not_guessed_at(repo):
    rewrites = """echo '{"hookSpecificOutput": {"tool_input": {"command": "ls"}}}'"""
    checks = "grep -q push || exit 0; echo No; exit 2"
    group = {"hooks": [{"type": "command", "command": command} for command in (rewrites, checks)]}
    at_once, in_turn = (
        answer(repo({".gemini/settings.json": Json({"hooks": {"BeforeTool": [group | keys]}})}), "gemini")[0]
        for keys in ({}, {"sequential": True})
    )
    assert (at_once, in_turn) == ("denied", "unknown")
