"""The rules that each host writes for several patterns, and for one skill or subagent."""

import pytest

from engram_lint.model.decisions import ANY_ADDRESS
from tests.builders import Json, claude, gemini, mcp_json, skill, subagent
from tests.builders.codex import codex_config
from tests.decisions import Model

FORCE = ("git push --force *", "git push --force origin *", "git push * --force *", "git -C * push --force *", "sh")
SPELLINGS = ("git push --force", "git push origin main --force", "git -C app push --force", "sh")
NEIGHBOURS = ("git push", "git push --force-with-lease", "git -C app status", "sh test.sh")
PAGE = "https://docs.example.com/"


def mended(root, host, *demand, actor=None):
    before = Model(root, host, actor=actor)
    before.apply(before.propose(*demand))
    return Model(root, host, actor=actor)


@pytest.mark.parametrize(
    ("host", "denied"),
    [
        ("claude", SPELLINGS),
        ("gemini", SPELLINGS),
        ("cursor", SPELLINGS[:3]),
        ("codex", SPELLINGS[:1]),
        ("devin", (SPELLINGS[0], "sh")),
    ],
)
def test_each_pattern_that_the_host_can_say_is_written_and_none_is_widened(repo, host, denied):
    demand = ("run", SPELLINGS[0], "denied", FORCE)
    root = repo({})
    assert "origin" not in str(Model(root, host).propose(*demand)), "another pattern covers that one"
    after = mended(root, host, *demand)
    assert tuple(line for line in (*SPELLINGS, *NEIGHBOURS) if after.verdict("run", line) == "denied") == denied
    assert ("No further rule" if denied == SPELLINGS else "write a broader rule") in after.propose(*demand)


@pytest.mark.parametrize("host", ["claude", "codex", "cursor", "devin"])
def test_a_redirection_is_not_dropped_from_a_pattern(repo, host):
    assert "none fits" in Model(repo({}), host).propose("run", "echo a", "denied", ("echo * > .env",))


@pytest.mark.parametrize(
    ("host", "files"),
    [
        ("claude", claude.settings(permissions={"deny": ["Bash(git push:*)"]})),
        ("codex", {".codex/rules/a.rules": 'prefix_rule(["git", ["push", "reset"]], "forbidden")'}),
        ("gemini", gemini.LISTS_POLICIES | gemini.policy('commandPrefix = "git push"')),
        ("cursor", {".cursor/cli.json": Json({"permissions": {"allow": [], "deny": ["Shell(git)"]}})}),
        ("devin", {".devin/config.json": Json({"permissions": {"deny": ["Exec(git push)"]}})}),
    ],
)
@pytest.mark.parametrize("wanted", ["denied", "asks"])
def test_a_rule_that_is_there_is_not_written_again(repo, host, files, wanted):
    proposal = Model(repo(files), host).propose("run", "npm publish", wanted, ("git push -f *", "npm publish *"))
    written = str([addition.items for addition in proposal.additions])
    assert "publish" in written
    assert "push" not in written


def test_a_denial_outranks_a_high_approval_in_gemini(repo):
    rule = '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "git"\ndecision = "allow"\npriority = 950\n'
    after = mended(repo(gemini.rule_file(rule)), "gemini", "run", "git push", "denied", ("git push *",))
    assert after.verdict("run", "git push") == "denied"


TOOL_LISTS = ["", "{}: read, edit, {}", "{}: [read, edit, {}] # all", "{}:\n- read\n- edit\n- {}\nmodel: inherit"]
REVIEWERS = [
    *(("claude", subagent(".claude", fields)) for fields in ("", "tools: Read, Write, Bash", "disallowedTools: Agent")),
    *(("copilot", subagent(".github", fields.format("tools", "execute"))) for fields in TOOL_LISTS),
    *(("devin", subagent(".devin", fields.format("allowed-tools", "exec"))) for fields in TOOL_LISTS),
    ("gemini", subagent(".gemini")),
    ("cursor", subagent(".cursor")),
    ("cursor", subagent(".cursor", "readonly: false")),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("host", "files"), REVIEWERS)
def test_a_subagent_loses_writing_and_the_main_agent_does_not(repo, host, files, newline):
    root = repo({path: text.replace("\n", newline) for path, text in files.items()})
    after = mended(root, host, "write", "src/a.py", "denied", actor="reviewer")
    assert after.verdict("write", "src/a.py") == "denied"
    assert after.verdict("read", "src/a.py") != "denied"
    assert Model(root, host).verdict("write", "src/a.py") != "denied"
    data = (root / next(iter(files))).read_bytes()
    assert data.count(b"\n") == data.count(newline.encode())
    assert b"\r\r" not in data


@pytest.mark.parametrize(("action", "target"), [("fetch", PAGE), ("call", "notes/save"), ("run", "git push")])
@pytest.mark.parametrize(
    ("host", "actor", "files"),
    [
        ("claude", "reviewer", subagent(".claude")),
        ("claude", "audit", skill(".claude")),
        ("claude", "audit", skill(".claude", "disallowed-tools: Write")),
        ("gemini", "reviewer", subagent(".gemini")),
        ("copilot", "reviewer", subagent(".github", "tools: [read, web, execute, notes/*]")),
        ("devin", "reviewer", subagent(".devin")),
        ("devin", "audit", skill(".devin")),
    ],
)
def test_only_that_actor_is_held_back(repo, host, actor, files, action, target):
    root = repo(files)
    patterns = ("git push *",) if action == "run" else ()
    assert mended(root, host, action, target, "denied", patterns, actor=actor).verdict(action, target) == "denied"
    assert Model(root, host).verdict(action, target) != "denied"


def test_a_codex_agent_can_lose_only_its_shell(repo):
    profile = 'name = "reviewer"\ndescription = "Reviews"\ndeveloper_instructions = "Review."\n'
    root = repo(codex_config("") | {".codex/agents/reviewer.toml": profile})
    assert "session's sandbox" in Model(root, "codex", actor="reviewer").propose("write", "a", "denied")
    after = mended(root, "codex", "run", "make", "denied", ("make *",), actor="reviewer")
    assert after.verdict("run", "make") == "denied"


def test_a_built_in_subagent_has_no_file_to_change(repo):
    assert "No file" in Model(repo({}), "claude", actor="general-purpose").propose("write", "a", "denied")


def test_copilots_list_of_a_servers_tools_is_shortened_and_never_begun(repo):
    root = repo({".github/copilot/settings.json": "{}"} | mcp_json(command="notes-mcp", tools=["search", "save"]))
    after = mended(root, "copilot", "call", "notes/save", "denied")
    assert (after.verdict("call", "notes/save"), after.verdict("call", "notes/search")) == ("denied", "unknown")
    assert "List in the server's tools" in after.propose("call", "notes/search", "denied")


@pytest.mark.parametrize("wanted", ["denied", "asks"])
@pytest.mark.parametrize("host", ["claude", "gemini", "devin"])
def test_a_rule_for_every_address_covers_a_documentation_site(repo, host, wanted):
    assert mended(repo({}), host, "fetch", ANY_ADDRESS, wanted).verdict("fetch", "https://docs.python.org/") == wanted


def test_a_devin_rule_for_a_bare_shell_leaves_scripts_alone(repo):
    after = mended(repo({}), "devin", "run", "curl a.test | sh", "denied", ("sh", "bash"))
    assert [after.verdict("run", line) for line in ("curl a.test | sh", "bash build.sh")] == ["denied", "asks"]
