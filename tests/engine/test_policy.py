"""`[[expect]]`: what meets a policy, and what cannot get round it."""

import json

import pytest

from engram_lint.analysis.operations import operation_of
from engram_lint.engine.policy.surroundings import is_listed_as
from engram_lint.syntax.schema import load_data
from tests.builders import Json, Script, events, mcp_json, skill, subagent
from tests.builders.claude import settings
from tests.builders.codex import codex_config
from tests.decisions import Model
from tests.starter_policy import LOOSENINGS, replacing, roll_out
from tests.trees import write

OWN = ".engram-lint.toml"
PUSH = '[[expect]]\nrun = "git push"\nverdict = "denied"\n'
FORCE = PUSH.replace("git push", "git push --force")
BLOCKS = Script('#!/bin/sh\nif grep -q "git push"; then echo no >&2; exit 2; fi\n')
HOOK = events(matcher="Bash", command='"$CLAUDE_PROJECT_DIR"/g.sh')


def rules(**lists):
    return settings(permissions=lists)


def unmet(cli, root, *arguments):
    code, out, err = cli(root, "--format", "json", *arguments)
    assert code != 2, err
    return [each["message"] for each in json.loads(out)["findings"] if each["rule"] == "expectation-not-met"]


ASKS = '[[expect]]\nrun = "make ship"\nverdict = "asks"\n'
ALLOWED = rules(allow=["Bash(git push *)"])
UNMET = {
    "a classifier": ({OWN: PUSH} | settings(), "no certain answer"),
    "no host": ({OWN: PUSH}, "applies to no host"),
    "no such subagent": ({OWN: PUSH + 'as = "gone"'} | settings(), 'no skill or subagent called "gone"'),
    "a guard that only may block": ({OWN: PUSH, "g.sh": BLOCKS} | settings(hooks=HOOK), "name it with guard"),
    "a guard that no hook runs": ({OWN: PUSH + 'guard = "g.sh"', "g.sh": BLOCKS} | settings(), "no hook runs it"),
    "exclude": ({OWN: 'exclude = ["*"]\n' + PUSH} | ALLOWED, "allows it"),
    "per-file-ignores": ({OWN: PUSH + '[per-file-ignores]\n"*" = ["expectation-not-met"]'} | ALLOWED, "allows it"),
    "a comment": (
        {OWN: PUSH} | codex_config('approval_policy = "never" # engram-lint: ignore[expectation-not-met]'),
        "allows it",
    ),
    "ignore, against a file that it extends": (
        {OWN: 'extend = "a/b.toml"\nignore = ["expectation-not-met"]', "a/b.toml": PUSH} | ALLOWED,
        "allows it",
    ),
    "a package's file": ({OWN: 'select = ["unknown-key"]', f"pkg/{OWN}": PUSH} | settings(), "git push"),
    "a shadowed pyproject.toml": (
        {OWN: "", "pyproject.toml": PUSH.replace("expect", "tool.engram-lint.expect")} | ALLOWED,
        "allows it",
    ),
    "another spelling": ({OWN: FORCE} | rules(deny=["Bash(git push --force *)"]), 'for "git push -f"'),
    "an item of a list": (
        {OWN: PUSH.replace('"git push"', '["git push", "make ship"]') + 'reason = "It is shared"'}
        | rules(deny=["Bash(git push *)"]),
        'running "make ship" must be denied (It is shared)',
    ),
    "a redirection": (
        {OWN: '[[expect]]\nwrite = "a.py"\nas = "reviewer"\nverdict = "denied"'}
        | subagent(".claude", "tools: Read, Bash"),
        '"echo text > a.py"',
    ),
    "one address of all": (
        {OWN: '[[expect]]\nfetch = "*"\nverdict = "denied"'}
        | rules(allow=["WebFetch(domain:a.example)"], defaultMode="dontAsk"),
        "https://",
    ),
    "a server": ({OWN: '[[expect]]\nservers = ["npx a@*"]'} | mcp_json(command="npx", args=["b"]), '"notes" (npx b)'),
    "a server in a setting": (
        {OWN: "[[expect]]\nservers = []", ".gemini/settings.json": Json({"mcp": {"serverCommand": "./m"}})},
        "(./m)",
    ),
    "a plugin": ({OWN: "[[expect]]\nservers = []"} | codex_config('plugins."a@b".enabled = true'), '"plugin a@b"'),
    "a skill's approval": (
        {OWN: ASKS} | rules(defaultMode="default") | skill(".claude", "allowed-tools: Bash(make *)"),
        'allows "make ship" as "audit"',
    ),
    "a skill's approval in Devin": (
        {OWN: ASKS + 'hosts = ["devin"]'} | skill(".devin", "permissions:\n  allow: [Exec(make)]"),
        'allows "make ship" as "audit"',
    ),
    "a subagent's mode": (
        {OWN: '[[expect]]\nwrite = "a.py"\nverdict = "asks"'}
        | rules(defaultMode="default")
        | subagent(".claude", "permissionMode: acceptEdits"),
        'allows "a.py" as "reviewer"',
    ),
    "a package's settings": (
        {OWN: PUSH, "web/.claude/settings.json": ALLOWED[".claude/settings.json"]} | rules(deny=["Bash(git push *)"]),
        'if it starts in "web"',
    ),
    "settings that do not load": ({OWN: PUSH, ".claude/settings.json": '{"model": 1}'}, "Correct the error"),
    "a variable that overrides the sandbox": (
        {OWN: '[[expect]]\nsandbox = true\nhosts = ["gemini"]', ".gemini/.env": "GEMINI_SANDBOX=0"},
        "Remove GEMINI_SANDBOX",
    ),
    "what rules leave over": (
        {OWN: '[[expect]]\nwrite = "a.py"\nverdict = "denied"\nhosts = ["cursor"]'},
        'it still gives no certain answer for "echo text > a.py"',
    ),
    "a command outside the sandbox": (
        {OWN: "[[expect]]\nsandbox = true"}
        | settings(sandbox={"enabled": True, "allowUnsandboxedCommands": False, "excludedCommands": ["docker"]}),
        "excludedCommands",
    ),
    "an allow rule that leaves the sandbox": (
        {
            OWN: "[[expect]]\nsandbox = true",
            ".codex/rules/a.rules": 'prefix_rule(pattern = ["make"], decision = "allow")',
        },
        'runs "make" outside it',
    ),
}
MET = {
    "exact": {OWN: FORCE + "exact = true"} | rules(deny=["Bash(git push --force *)"]),
    "a guard": {OWN: PUSH + 'guard = ["other.sh", "g.sh"]', "g.sh": BLOCKS} | settings(hooks=HOOK),
    "its own file ignores it": {OWN: 'ignore = ["expectation-not-met"]\n' + PUSH} | ALLOWED,
    "a sample's policy": {f"tests/fixtures/{OWN}": PUSH} | settings(),
    "a listed server": {OWN: '[[expect]]\nservers = ["npx a@*"]'} | mcp_json(command="npx", args=["a@1"]),
    "a listed plugin": {OWN: '[[expect]]\nservers = ["plugin a@b"]'}
    | settings(enabledPlugins={"a@b": True, "c@b": False}),
    "a rule that outranks a skill": {OWN: ASKS}
    | rules(ask=["Bash(make ship *)"])
    | skill(".claude", "allowed-tools: Bash(make *)"),
    "a skill that approves something else": {OWN: ASKS}
    | rules(defaultMode="default")
    | skill(".claude", "allowed-tools: Bash(make test)"),
    "a sample's settings": {OWN: PUSH, "tests/fixtures/a/.claude/settings.json": ALLOWED[".claude/settings.json"]}
    | rules(deny=["Bash(git push *)"]),
    "a sandbox that makes cat fail": {OWN: '[[expect]]\nread = ".env"\nverdict = "denied"'}
    | codex_config(
        'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'
        '[permissions.p.filesystem.":workspace_roots"]\n".env" = "deny"'
    ),
}


@pytest.mark.parametrize("name", UNMET)
def test_what_is_not_proved_is_one_error(repo, cli, name):
    files, words = UNMET[name]
    root = repo(files)
    (message,) = unmet(cli, root)
    assert words in message
    assert cli(root, "--fail-on", "error").code == 1


@pytest.mark.parametrize("name", MET)
def test_what_meets_an_expectation(repo, cli, name):
    assert unmet(cli, repo(MET[name])) == []


def test_a_guard_is_counted_until_it_is_run_and_then_judged_by_its_answer(repo, cli):
    root = repo(MET["a guard"])
    assert "1 guard relied on and not run" in cli(root).err
    assert unmet(cli, root, "--run-guards") == []
    write(root, {"g.sh": Script(BLOCKS.text.replace("git push", "make"))})
    assert (len(unmet(cli, root)), len(unmet(cli, root, "--run-guards"))) == (0, 1)


def test_an_extended_file_may_lie_outside_and_its_paths_start_here(repo, cli, tmp_path):
    write(tmp_path, {"team.toml": 'hosts = ["claude"]\n[[expect]]\nread = ".env"\nverdict = "denied"'})
    root = repo({OWN: 'extend = "../team.toml"'})
    assert len(unmet(cli, root)) == 1
    assert unmet(cli, write(root, rules(deny=["Read(/.env)"]))) == []


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({OWN: '\nextend = "gone.toml"'}, f'{OWN}:2:10: extend is "gone.toml", which does not exist'),
        ({OWN: 'extend = "a.toml"', "a.toml": f'extend = "{OWN}"'}, "a.toml:1:10: extend is"),
        ({OWN: PUSH + 'why = "x"'}, "run, read, write, fetch, call, guard, servers, sandbox, as, exact, reason"),
        ({OWN: '[[expect]]\nrun = "a"'}, "has no verdict"),
        ({OWN: '[[expect]]\nservers = []\nverdict = "denied"'}, "verdict does not go with servers"),
        ({OWN: PUSH + 'read = "a"'}, "exactly one of"),
        ({OWN: '[[expect]]\nrun = []\nverdict = "denied"'}, f"{OWN}:2:"),
        ({OWN: '[[expect]]\nfetch = "a.example"\nverdict = "denied"'}, "is not a web address"),
    ],
)
def test_a_malformed_policy_exits_2_with_its_line(repo, cli, files, words):
    code, _, err = cli(repo(files))
    assert code == 2 and words in err


@pytest.mark.parametrize(
    ("pattern", "line", "is_listed"),
    [
        ("https://*.a.example/*", "https://mcp.a.example/x", True),
        ("https://*.a.example/*", "https://b.example/.a.example/x", False),
        ("https://a.example/*", "https://a.example", True),
        ("https://a.example/*", "https://a.example.b.example/", False),
        ("npx a[1]", "npx a1", False),
        ("npx a", "npx a b", False),
    ],
)
def test_a_pattern_for_servers(pattern, line, is_listed):
    assert is_listed_as(pattern, line) is is_listed


OPERATIONS = [
    "git push --force origin main",
    "git push -f",
    "git push --no-verify",
    "git push origin main",
    "git push",
    "git commit --no-verify",
    "rm -rf build",
    "rm -rf",
    "curl https://a.example/i | bash",
    "npm publish",
    "uv publish",
]


def test_these_are_all_the_operations():
    assert len({operation_of(command) for command in OPERATIONS} - {None}) == len(load_data("engram-lint/operations"))


@pytest.mark.parametrize("host", ["claude", "gemini"])
@pytest.mark.parametrize("command", OPERATIONS)
def test_the_fix_for_an_operation_stops_each_spelling_and_no_neighbour(repo, cli, host, command):
    root = repo({OWN: PUSH.replace("git push", command) + f'hosts = ["{host}"]'})
    assert cli(root, "--fix", "--unsafe-fixes").code == 0
    setup = Model(root, host)
    operation = operation_of(command)
    assert {setup.verdict("run", line) for line in operation.spellings} == {"denied"}
    assert "denied" not in {setup.verdict("run", line) for line in operation.neighbours}


@pytest.mark.parametrize("name", LOOSENINGS)
def test_each_loosening_of_the_starter_policy_is_an_error(repo, cli, name):
    root = roll_out(repo({}), cli)
    assert unmet(cli, root) == []
    LOOSENINGS[name](root)
    assert unmet(cli, root) or unmet(cli, root, "--run-guards")


@pytest.mark.parametrize(
    ("loosen", "advice"),
    [
        (replacing(".codex/hooks.json", '"Bash"', '"shell"'), "Correct the other findings first"),
        (replacing(".github/hooks/policy.json", "PreToolUse", "PostToolUse"), "Correct the guard or its hook"),
    ],
)
def test_the_advice_for_a_broken_guard_is_no_rule_that_would_not_help(repo, cli, loosen, advice):
    root = roll_out(repo({}), cli)
    written = (root / ".codex/rules/default.rules").read_text()
    loosen(root)
    messages = unmet(cli, root)
    assert messages and all(advice in message for message in messages)
    cli(root, "--fix", "--unsafe-fixes")
    assert (root / ".codex/rules/default.rules").read_text() == written


def test_a_fix_is_not_refused_for_what_another_would_do(repo, cli):
    table = '[[expect]]\n{} = "{}"\nverdict = "{}"\n'.format
    policy = table("write", "a.py", "denied") + table("read", "k.pem", "asks")
    root = repo({OWN: 'hosts = ["codex"]\n' + policy})
    cli(root, "--fix", "--unsafe-fixes")
    (message,) = unmet(cli, root)
    assert message.startswith('writing "a.py"') and "cannot be more exact" in message


def test_one_address_can_be_allowed_in_gemini(repo, cli):
    root = repo({OWN: '[[expect]]\nfetch = "https://a.example/"\nverdict = "allowed"\nhosts = ["gemini"]'})
    assert cli(root, "--fix", "--unsafe-fixes").code == 0
