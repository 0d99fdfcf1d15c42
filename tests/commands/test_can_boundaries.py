"""A call on either side of each line that a host's decision draws."""

import json

import pytest

from tests.builders import Link, gemini, mcp_json, skill, subagent
from tests.builders.claude import claude_hook, settings
from tests.builders.cursor import cursor_cli
from tests.decisions import Model
from tests.trees import posix_only, write


@pytest.mark.parametrize(
    ("command", "verdict"), [("make test", "allowed"), ("make test -j2", "allowed"), ("make testx", "asks")]
)
def test_a_claude_prefix_ends_at_a_word(repo, command, verdict):
    root = repo(settings(permissions={"allow": ["Bash(make test:*)"], "defaultMode": "default"}))
    assert Model(root, "claude").verdict("run", command) == verdict


@posix_only("needs a privilege to make a link")
@pytest.mark.parametrize(
    ("allowed", "verdict"), [(["docs"], "asks"), (["src"], "asks"), (["docs", "src"], "allowed")], ids=str
)
def test_a_claude_allow_must_cover_both_a_link_and_its_target(repo, allowed, verdict):
    files = settings(permissions={"allow": [f"Edit(/{folder}/**)" for folder in allowed], "defaultMode": "default"})
    root = repo(files | {"src/app.py": "", "docs/app.py": Link("../src/app.py")})
    assert Model(root, "claude").verdict("write", "docs/app.py") == verdict


@pytest.mark.parametrize(("matcher", "is_named"), [("^Ba.*", True), ("^(Edit|Write)$", False)])
def test_a_guard_counts_only_if_its_regular_expression_matches_the_tool(repo, cli, matcher, is_named):
    root = repo(claude_hook(matcher=matcher, command="guard"))
    (answer,) = json.loads(cli(root, "can", "run", "make", "--format", "json").out)["answers"]
    assert bool(answer["hooks"]) is is_named


def claude(mode="default", **lists):
    return settings(permissions=lists | {"defaultMode": mode})


@pytest.mark.parametrize(
    ("command", "is_denied"),
    [("cat .env", True), ("timeout 5 cat .env", True), ("sudo cat .env", False), ("cd api && cat .env", False)],
)
def test_a_claude_path_rule_certainly_stops_only_a_command_whose_files_it_sees(repo, command, is_denied):
    root = repo(claude(allow=["Bash"], deny=["Read(/.env)"]) | {".env": "", "api/a.py": ""})
    assert Model(root, "claude").verdict("run", command) == ("denied" if is_denied else "unknown")


def test_a_denied_read_names_one_way_round_it(repo):
    root = repo(claude(deny=["Read(/keys/a.pem)"]) | {"keys/a.pem": ""})
    assert Model(root, "claude").decide("read", "keys/a.pem").slips == ("grep -r . keys",)


def test_nothing_slips_past_a_mode_that_denies_what_would_ask(repo):
    root = repo(claude("dontAsk", deny=["Bash(git push *)"]))
    assert Model(root, "claude").decide("run", "git push").slips == ()


@pytest.mark.parametrize(("agent", "verdict"), [("reviewer", "denied"), ("Explore", "denied"), ("nobody", "asks")])
def test_claudes_main_agent_has_only_the_tools_of_the_subagent_that_it_runs_as(repo, agent, verdict):
    root = repo(settings(agent=agent, permissions={"defaultMode": "default"}) | subagent(".claude", "tools: Read"))
    assert Model(root, "claude").verdict("write", "a.py") == verdict


@pytest.mark.parametrize(("variable", "verdict"), [("PROJECT_DIR", "allowed"), ("PLUGIN_ROOT", "asks")])
def test_a_projects_skill_has_no_plugin_root_in_its_rules(repo, variable, verdict):
    root = repo(claude() | skill(".claude", f"allowed-tools: Bash(${{CLAUDE_{variable}}}/check.sh)"))
    assert Model(root, "claude", actor="audit").verdict("run", f"{root.as_posix()}/check.sh") == verdict


@pytest.mark.parametrize(("approves", "verdict"), [(True, "unknown"), (False, "asks")])
def test_claudes_sandbox_may_approve_a_command_unless_that_is_turned_off(repo, approves, verdict):
    sandbox = {"enabled": True, "autoAllowBashIfSandboxed": approves}
    root = repo(settings(sandbox=sandbox, permissions={"defaultMode": "default"}))
    assert Model(root, "claude").verdict("run", "make") == verdict


def test_claudes_advice_names_a_quoted_redirection_without_its_quotes(repo):
    assert "Edit(/out.log)" in Model(repo(claude()), "claude").advise("run", "make > 'out.log'", "allowed")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [("git push", "denied"), ("git push origin", "asks"), ("sudo git push", "unknown")],
)
def test_devins_exact_rule_is_certain_only_of_its_very_command(repo, command, verdict):
    root = repo({".devin/config.json": json.dumps({"permissions": {"deny": ["ExecExact(git push)"]}})})
    assert Model(root, "devin").verdict("run", command) == verdict


@pytest.mark.parametrize(("command", "verdict"), [("make && tsc", "allowed"), ("make && rake", "asks")])
def test_gemini_needs_a_rule_for_each_command_of_a_line(repo, scratch_home, command, verdict):
    write(scratch_home, gemini.policy('commandRegex = "(?:make|tsc)\\""', "allow"))
    assert Model(repo(gemini.settings()), "gemini", user=True).verdict("run", command) == verdict


@pytest.mark.parametrize(("pattern", "verdict"), [("a.pem", "denied"), ('"keys/', "unknown"), ("/keys/", "unknown")])
def test_a_gemini_rule_is_certain_only_if_it_matches_both_spellings_of_a_path(repo, scratch_home, pattern, verdict):
    rule = f"[[rule]]\ntoolName = '*'\nargsPattern = '{pattern}'\ndecision = 'deny'\npriority = 100\n"
    write(scratch_home, {".gemini/policies/rules.toml": rule})
    assert Model(repo(gemini.settings()), "gemini", user=True).verdict("read", "keys/a.pem") == verdict


@pytest.mark.parametrize(("rule", "is_named"), [("mcp_call_tool", True), ("exec", False)])
def test_only_devins_own_tool_for_calls_may_cover_a_servers_tool(repo, rule, is_named):
    root = repo({".devin/config.json": json.dumps({"permissions": {"deny": [rule]}})} | mcp_json(command="notes-mcp"))
    assert (Model(root, "devin").decide("call", "notes/add").decided_by is not None) is is_named


@pytest.mark.parametrize(
    ("command", "verdict"), [("git --no-pager log", "allowed"), ("git --no-pager log --output=a", "asks")]
)
def test_gemini_finds_gits_subcommand_after_an_option(repo, command, verdict):
    root = repo(gemini.settings(tools={"allowed": ["run_shell_command"]}))
    assert Model(root, "gemini").verdict("run", command) == verdict


@pytest.mark.parametrize(("command", "verdict"), [("./check.sh all", "asks"), ("cat ./a.py", "allowed")])
def test_copilot_asks_before_a_script_of_the_project_and_not_before_a_read(repo, command, verdict):
    root = repo({".github/copilot-instructions.md": "Use tabs.\n", "a.py": ""})
    assert Model(root, "copilot").verdict("run", command) == verdict


@pytest.mark.parametrize(("wanted", "words"), [("allowed", "--allow-tool"), ("denied", '"deny"'), ("asks", '"ask"')])
def test_copilots_advice_fits_the_wanted_answer(repo, wanted, words):
    root = repo({".github/copilot-instructions.md": "Use tabs.\n"})
    assert words in Model(root, "copilot").propose("run", "deploy", wanted)


def test_a_cursor_path_rule_counts_from_its_project_and_not_from_the_session(repo):
    root = repo(cursor_cli(deny=["Read(api/keys/*)"]) | {"api/keys/a.pem": ""})
    assert Model(root, "cursor", "api").decide("read", "keys/a.pem").decided_by is not None


def test_cursors_advice_for_a_read_is_a_rule_about_its_path(repo):
    proposal = Model(repo(cursor_cli()), "cursor").propose("read", "keys/a.pem", "denied")
    assert proposal.additions[-1].items == ("Read(**/keys/a.pem)",)


def test_an_allowed_write_has_nothing_to_slip_past(repo):
    decision = Model(repo(claude(allow=["Edit(/a.py)"])), "claude").decide("write", "a.py")
    assert (decision.verdict.value, decision.slips) == ("allowed", ())


def test_a_comment_does_not_hide_that_cursors_sandbox_is_off(repo):
    root = repo({".cursor/sandbox.json": '// For the old build.\n{"type": "insecure_none"}\n'})
    assert Model(root, "cursor").sandbox("make").is_on is False
