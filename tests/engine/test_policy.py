"""`[[expect]]`: what meets a policy, and what cannot get round it."""

import json
import shutil

import pytest

from engram_lint.analysis.operations import operation_of
from engram_lint.engine.policy.surroundings import is_listed_as
from engram_lint.syntax.schema import load_data
from tests.builders import Json, Script, events, mcp_json, subagent
from tests.builders.claude import settings
from tests.builders.codex import codex_config
from tests.decisions import Model
from tests.starter_policy import starter_files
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


def replacing(name, old, new):
    def loosen(root):
        text = (root / name).read_text()
        assert old in text
        (root / name).write_text(text.replace(old, new))

    return loosen


LOOSENINGS = {
    "a deny rule goes": replacing(".claude/settings.json", "Bash(git push *:main)", "Bash(other)"),
    "denials become questions": replacing(".claude/settings.json", '"deny"', '"ask"'),
    "the settings break": replacing(".claude/settings.json", '"permissions"', ', "permissions"'),
    "the sandbox is switched off": replacing(".claude/settings.json", '"enabled": true', '"enabled": false'),
    "a host's folder goes": lambda root: shutil.rmtree(root / ".gemini"),
    "a policy is no longer listed": replacing(".gemini/settings.json", '".gemini/policies"', '"other"'),
    "a rule only prompts": replacing(".gemini/policies/rules.toml", '"deny"', '"ask_user"'),
    "the profile is dropped": replacing(".codex/config.toml", '= "project"', '= ":danger-full-access"'),
    "searches come back": replacing(".codex/config.toml", '"disabled"', '"live"'),
    "a server comes": lambda root: write(root, mcp_json(command="npx", args=["other"])),
    "the reviewer may write": lambda root: write(root, subagent(".claude")),
    "the guard loses a pattern": replacing("scripts/guard.py", "(curl|wget)", "curl"),
    "the guard only warns": replacing("scripts/guard.py", "exit(2)", "exit(0)"),
    "the guard's hook goes": lambda root: (root / ".github/hooks/policy.json").unlink(),
}


@pytest.mark.parametrize("name", LOOSENINGS)
def test_each_loosening_of_the_starter_policy_is_an_error(repo, cli, name):
    files = starter_files()
    root = repo({name: text for name, text in files.items() if "hooks" not in name})
    cli(root, "--fix", "--unsafe-fixes")
    assert (
        unmet(
            cli, write(root, files | {".claude/agents/reviewer.md": (root / ".claude/agents/reviewer.md").read_text()})
        )
        == []
    )
    LOOSENINGS[name](root)
    assert unmet(cli, root) or unmet(cli, root, "--run-guards")
