"""The answers of Gemini CLI, Copilot and Cursor."""

import pytest

from tests.builders import copilot, gemini, subagent
from tests.builders.cursor import cursor_cli, cursor_hook
from tests.decisions import Model
from tests.trees import write

DENIES_PUSH = gemini.policy('commandPrefix = "git push"') | gemini.LISTS_POLICIES
ONLY_GIT = gemini.settings(tools={"allowed": ["run_shell_command(git)"]})
ONLY_READ_FILE = gemini.settings(tools={"core": ["read_file"]})
ANSWERS = [
    (gemini.settings(), "run", "git status", "allowed"),
    (gemini.settings(), "run", "git status | wc", "asks"),
    (gemini.settings(), "run", "for f in a; do rm $f; done", "unknown"),
    (DENIES_PUSH, "run", "ls && git push --force", "denied"),
    (DENIES_PUSH, "run", "bash -c 'git push'", "denied"),
    (DENIES_PUSH, "run", "git  push", "asks"),
    (DENIES_PUSH, "run", "ls && git  push", "unknown"),
    (gemini.policy('commandPrefix = "git push"') | gemini.settings(), "run", "git push", "asks"),
    (ONLY_GIT, "run", "git push", "allowed"),
    (ONLY_GIT, "run", "git log > log.txt", "asks"),
    (ONLY_GIT, "run", "ls", "denied"),
    (gemini.settings(tools={"allowed": ["run_shell_command"]}), "run", "rm -rf build", "asks"),
    (gemini.settings(general={"defaultApprovalMode": "plan"}), "run", "make", "unknown"),
    ({gemini.SETTINGS: '{"tools": {"exclude": ["ShellTool"]},}'}, "run", "make", "unknown"),
    (gemini.settings(), "read", ".env", "allowed"),
    (ONLY_GIT, "read", ".env", "allowed"),
    (ONLY_GIT | {".gitignore": ".env\n"}, "read", ".env", "unknown"),
    (ONLY_READ_FILE, "read", ".env", "denied"),
    (ONLY_READ_FILE | {".geminiignore": "keys/\n"}, "read", "keys/a.pem", "denied"),
    (gemini.settings(), "read", "../other.txt", "denied"),
    (gemini.settings(tools={"exclude": ["read_file", "ShellTool"]}), "read", "a.txt", "allowed"),
    (gemini.settings(), "write", "a.txt", "asks"),
    (gemini.settings(tools={"exclude": ["write_file"]}), "write", "a.txt", "asks"),
    (gemini.settings(tools={"core": ["read_file"]}), "write", "a.txt", "denied"),
    (gemini.settings(general={"defaultApprovalMode": "auto_edit"}), "write", "a.txt", "allowed"),
    (gemini.settings(general={"defaultApprovalMode": "auto_edit"}), "write", "Makefile", "asks"),
]
CURSOR_RULES = cursor_cli(
    allow=["Shell(git)", "Shell(sudo)", "Shell(npm test)", "Write(**/*.md)", "Read(**/*)"],
    deny=["Shell(rm)", "Shell(git:push*)", "Read(**/.env)", "Write(secrets/**)"],
)


def test_trust_and_the_allowed_list_both_approve_a_server(repo):
    servers = {name: {"command": "a", "trust": name == "trusted"} for name in ("trusted", "asked")}
    trees = [
        repo(gemini.settings(mcpServers=servers)),
        repo(gemini.settings(mcpServers=gemini.NOTES_SERVERS, mcp={"allowed": ["notes"]})),
    ]
    approved = {each.name: bool(each.approvals) for tree in trees for each in Model(tree, "gemini").setup.servers}
    assert approved == {"trusted": True, "asked": False, "notes": True}


@pytest.mark.parametrize(("files", "action", "target", "verdict"), ANSWERS)
def test_gemini_answers(repo, files, action, target, verdict):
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
    write(scratch_home, gemini.policy('commandPrefix = "make"'))
    without_users = gemini.settings(policyPaths=[".gemini/policies"]) | gemini.policy('commandPrefix = "rm"')
    trees = [repo(files) for files in (gemini.settings(), DENIES_PUSH, without_users)]
    assert [Model(tree, "gemini", user=True).verdict("run", "make") for tree in trees] == ["denied", "denied", "asks"]


@pytest.mark.parametrize(
    ("tools", "action", "target", "verdict"),
    [
        (None, "run", "git push --force", "asks"),
        (None, "run", "git status", "allowed"),
        (None, "run", "git diff --output=x", "unknown"),
        (None, "run", "cat ../secret", "unknown"),
        (None, "run", "my-tool", "unknown"),
        (None, "read", ".env", "allowed"),
        (None, "read", "/etc/hosts", "asks"),
        (None, "write", "a.txt", "asks"),
        ("[read, search]", "write", "a.txt", "denied"),
        ("[read, search]", "run", "ls", "denied"),
        ("[read, execute]", "write", "a.txt", "unknown"),
        ("[read, agent]", "run", "ls", "unknown"),
        ("[read, acme/deploy]", "run", "ls", "unknown"),
        ("[edit]", "write", "a.txt", "asks"),
    ],
)
def test_copilot_answers(repo, tools, action, target, verdict):
    root = repo(copilot.agent(f"tools: {tools}" if tools else ""))
    assert Model(root, "copilot", actor="reviewer").verdict(action, target) == verdict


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
    assert Model(repo(CURSOR_RULES), "cursor").verdict(action, target) == verdict


def test_a_denial_names_the_cli_and_what_slips_past(repo):
    decision = Model(repo(CURSOR_RULES), "cursor").decide("run", "git push")
    assert (decision.reason, decision.slips) == ("Shell(git:push*), in the CLI only", ("git -C . push",))


def test_rules_that_may_not_be_in_force_decide_nothing(repo):
    assert Model(repo(CURSOR_RULES | {"web/a.ts": ""}), "cursor", "web").verdict("run", "rm a") == "unknown"
    broken = Model(repo(cursor_cli(deny=["Shell(rm)"], version=1)), "cursor").decide("run", "rm a")
    assert broken.reason == "the CLI does not start with this file"


def test_a_readonly_subagent_cannot_write(repo):
    model = Model(repo(CURSOR_RULES | subagent(".cursor", "readonly: true")), "cursor", actor="reviewer")
    assert [model.verdict("write", "a.md"), model.verdict("run", "git status")] == ["denied", "unknown"]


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
