"""Claude Code rules that load and cannot match what they name, and rules that only look so."""

import re

import pytest

from tests.builders import Json, skill
from tests.decisions import Model
from tests.trees import lint, rules, write


def settings(list_name, rule, file="settings.json"):
    return {f".claude/{file}": Json({"permissions": {list_name: [rule]}})}


@pytest.mark.parametrize(
    ("list_name", "rule", "advice"),
    [
        ("deny", "Bash(git (push|reset) *)", 'Write "Bash(git push *)" and "Bash(git reset *)"'),
        ("allow", "Bash(npm {test,ci} *)", 'Write "Bash(npm test *)" and "Bash(npm ci *)"'),
        ("deny", "Bash(^sudo\\s+.*)", "with * for any text"),
        ("deny", "Bash(git push.*--force)", "with * for any text"),
        ("deny", "Bash(git push.*)", "with * for any text"),
        ("deny", "Bash(sudo .*)", "with * for any text"),
        ("deny", "Bash(rm -[rf] *)", "for each spelling"),
        ("ask", "Bash(rm -rf? *)", "for each spelling"),
        ("deny", "Bash(rm -rf dist/:*)", '"Bash(rm -rf dist/*)"'),
        ("deny", "Bash(* && *)", "PreToolUse hook"),
        ("deny", "Bash(cd * && rm *)", "one rule for each command"),
        ("deny", "Bash(* > /dev/sda*)", "Edit(path)"),
        ("deny", "Bash(curl *|sh)", '"Bash(curl * | sh)"'),
        ("allow", "Bash(curl * | jq *)", "one rule for each"),
        ("deny", "Bash(dd if=:*)", '"Bash(dd if=*)"'),
        ("deny", "Bash(git push :*)", '"Bash(git push *)"'),
        ("deny", "Bash(rm -rf $HOME/*)", "before the variable"),
        ("deny", "Read(*.{pem,key})", 'Write "Read(*.pem)" and "Read(*.key)"'),
        ("deny", "Read(.env, .env.local)", "for each path"),
        ("deny", "Read(${HOME}/.ssh/**)", '"Read(~/.ssh/**)"'),
        ("allow", "Edit($CLAUDE_PROJECT_DIR/docs/**)", '"Edit(/docs/**)"'),
        ("deny", "Edit(../shared/**)", "for an absolute path"),
        ("deny", "Read(/etc/shadow)", '"Read(//etc/shadow)"'),
    ],
)
def test_a_dead_pattern_is_reported_with_advice_for_its_form(repo, list_name, rule, advice):
    (finding,) = lint(repo(settings(list_name, rule)))
    assert (finding.rule, finding.line) == ("permission-never-matches", 4)
    assert advice in finding.message


@pytest.mark.parametrize(
    ("list_name", "rule"),
    [
        ("deny", "Bash(curl * | *sh*)"),
        ("deny", "Bash(make && make deploy)"),
        ("deny", "Bash(rm -rf .*)"),
        ("deny", "Bash(rm -rf $HOME)"),
        ("deny", "Bash(rm -rf /:*)"),
        ("deny", "Bash(rm -rf ~/:*)"),
        ("deny", "Bash(cat config.*)"),
        ("allow", "Bash(ls log[0-9])"),
        ("allow", "Bash(ls src/:*)"),
        ("deny", "Bash( git push *)"),
        ("deny", 'Bash(psql -c "DROP *;*")'),
        ("deny", "Bash(find * -exec * \\;)"),
        ("deny", "Bash(*=>*)"),
        ("allow", "Bash(mkdir -p src/{a,b})"),
        ("allow", 'Bash(grep -E "(a|b)" *)'),
        ("allow", "Bash(mv old/* old/.* .)"),
        ("allow", "Bash(npm run test:* *)"),
        ("deny", "Read(app/(shop)/**)"),
        ("deny", "Read(routes/$id/**)"),
        ("deny", "Read(/src/secrets/**)"),
        ("allow", "Bash(head :*)"),
        ("allow", "Read(*.{md,txt})"),
    ],
)
def test_a_live_or_harmless_pattern_gets_no_warning(repo, list_name, rule):
    assert lint(repo(settings(list_name, rule))) == []


def test_one_slash_is_right_where_the_project_has_that_folder(repo):
    assert lint(repo(settings("deny", "Read(/etc/keys/**)") | {"etc/app.conf": ""}), notes=True) == []


def test_a_dead_rule_is_a_note_where_an_edit_rule_does_its_job(repo):
    files = {".claude/settings.json": Json({"permissions": {"deny": ["Bash(* > data/*)", "Edit(data/**)"]}})}
    assert [finding.severity for finding in lint(repo(files), notes=True)] == ["note"]


RANDOM = "m4De7uP2oN9lY5fO8rT3hI6s"


@pytest.mark.parametrize(
    "command",
    [
        f"API_KEY={RANDOM} make",
        f'curl -H "Authorization: Bearer {RANDOM}" example.test',
        f"deploy --token {RANDOM}",
        f"psql postgres://app:{RANDOM}@db/app",
        f"echo ghp_{RANDOM}{RANDOM[:12]}",
    ],
)
def test_a_saved_credential_is_reported_once_and_never_printed(repo, cli, command):
    tree = repo(settings("allow", f"Bash({command})"))
    assert rules(lint(tree)) == ["permission-holds-credential"]
    for arguments in ([], ["--format", "json"], ["--format", "sarif"], ["inspect"]):
        assert RANDOM not in cli(tree, *arguments).out


@pytest.mark.parametrize(
    "command",
    [
        "PGPASSWORD=postgres psql",
        'BOARD_ID="7c1e9a52-3b8d-4f06-a7e1-5d9c2b4f8e30"',
        "API_KEY=$SHOP_KEY make",
        "JWT_SECRET=a-long-secret-for-local-work make",
        "git show 9a447ae6c1d2e3f4a5b6c7d8e9f0a1b2c3d4e5f6",
        "KUBE_TOKEN_FILE=/run/k8s/v1a2b3/token-of-app make",
    ],
)
def test_what_is_no_credential(repo, command):
    assert lint(repo(settings("allow", f"Bash({command})"))) == []


def test_a_credential_in_an_ignored_file_is_private(repo):
    files = settings("allow", f"Bash(API_KEY={RANDOM} make)", "settings.local.json")
    assert lint(repo(files | {".gitignore": "*.local.json\n"})) == []


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("python3 tools/count.py --all", "Bash(python3 tools/count.py --all)"),
        ("python3 tools/count.py $ARGUMENTS", "Bash(python3 tools/count.py *)"),
        ('python3 "${CLAUDE_SKILL_DIR}/count.py" $ARGUMENTS', 'Bash(python3 "${CLAUDE_SKILL_DIR}/count.py" *)'),
        ("python3 -c 'print(1)'", "Bash(python3 -c 'print(1)')"),
    ],
)
def test_a_skills_own_command_is_approved_no_wider_than_it_needs(repo, command, rule):
    (finding,) = lint(repo(skill(".claude", body=f"!`{command}`")))
    assert f"Add {rule} to" in finding.message
    assert lint(repo(skill(".claude", f"allowed-tools: {rule}", f"!`{command}`"))) == []


def test_an_interpreter_is_never_approved_for_any_code(repo):
    (finding,) = lint(repo(skill(".claude", body='!`python3 -c "import os; print(os.name)"`')))
    assert "Move it into a script" in finding.message


@pytest.mark.parametrize("written", ["Bash(git push:*)", "Exec(git push *)"])
def test_the_rule_that_is_advised_for_devin_has_no_wildcard(repo, written):
    (finding,) = lint(repo({".devin/config.json": Json({"permissions": {"deny": [written]}})}), notes=True)
    assert 'Did you mean "Exec(git push)"?' in finding.message


def piped(deny, *allow, mode="default"):
    permissions = {"deny": deny, "allow": list(allow)} | ({"defaultMode": mode} if mode else {})
    return {".claude/settings.json": Json({"permissions": permissions})}


@pytest.mark.parametrize(
    ("rule", "allow", "command"),
    [
        ("Bash(curl * | sh)", ["Bash(curl *)", "Bash(sh *)"], "curl a | sh"),
        ("Bash(cat * | kubectl apply *)", ["Bash(kubectl *)"], "cat a | kubectl apply -f -"),
        ("Bash(cat * | base64*)", [], "cat a | base64"),
    ],
)
def test_a_deny_across_approved_commands_is_reported_and_the_advised_rule_denies(repo, rule, allow, command):
    tree = repo(piped([rule], *allow))
    (finding,) = lint(tree)
    assert (finding.rule, Model(tree, "claude").verdict("run", command)) == ("permission-never-matches", "allowed")
    mended = repo(piped([rule, re.search(r'such as "(.*?)"', finding.message)[1]], *allow))
    assert (lint(mended), Model(mended, "claude").verdict("run", command)) == ([], "denied")


def test_auto_mode_may_bring_a_deny_across_a_pipe_back(repo):
    (finding,) = lint(repo(piped(["Bash(curl * | sh)"], "Bash(curl *)", "Bash(sh *)", mode=None)))
    assert "outside auto mode" in finding.message


@pytest.mark.parametrize(
    "files",
    [
        piped(["Bash(curl * | sh)"], "Bash"),
        piped(["Bash(curl * | sh)"], "Bash(curl *)"),
        piped(["Bash(curl * | sh)"], "Bash(curl localhost*)", "Bash(sh *)"),
        piped(["Bash(* | sh)"], "Bash(sh *)"),
        piped(["Bash(curl a | sh)"], "Bash(curl *)", "Bash(sh *)"),
    ],
)
def test_a_deny_across_a_pipe_that_stops_something_is_not_reported(repo, files):
    assert lint(repo(files)) == []


def test_an_absolute_path_into_the_checkout_is_advised_from_the_project_on(repo):
    tree = repo({})
    write(tree, settings("deny", f"Edit(/home/dev/code/{tree.name}/vendor/**)"))
    assert 'Did you mean "Edit(/vendor/**)"' in lint(tree)[0].message


@pytest.mark.parametrize(
    ("denied_in", "allowed_in", "found"), [(".", ".", ["permission-overridden"]), (".", "pkg", []), ("pkg", ".", [])]
)
def test_a_deny_overrides_an_allow_only_in_a_session_that_has_both(repo, denied_in, allowed_in, found):
    files = {
        f"{denied_in}/.claude/settings.json": Json({"permissions": {"deny": ["Bash(git *)"]}}),
        f"{allowed_in}/.claude/settings.local.json": Json({"permissions": {"allow": ["Bash(git push *)"]}}),
    }
    tree = repo(files)
    assert rules(lint(tree)) == found
    assert Model(tree, "claude", allowed_in).verdict("run", "git push") == ("denied" if found else "allowed")
