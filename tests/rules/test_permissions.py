"""Permission rules and the names of tools: faults and look-alikes."""

import pytest

from tests.builders import DEVIN_IN_USE, copilot, gemini, markdown, skill, subagent
from tests.builders.claude import settings
from tests.builders.cursor import cursor_cli
from tests.rules.fault import Fault
from tests.trees import lint, said_by_copilot, said_of_cursor

FAULTS = [
    Fault(
        settings(permissions={"allow": ["Edit(docs/plan.md:*)"]}),
        "invalid-permission-rule",
        'Did you mean "Edit(docs/plan.md)"?',
    ),
    Fault(settings(permissions={"deny": ["Read(keys:*)"]}), "invalid-permission-rule", 'Did you mean "Read(keys/**)"?'),
    Fault(
        settings(permissions={"allow": ["Bash(echo * >> out/*)"]}),
        "permission-never-matches",
        "approve the file with Edit(path)",
    ),
    Fault(settings(permissions={"deny": ["curl"]}), "invalid-permission-rule"),
    Fault(
        gemini.settings(tools={"allowed": ["run_shell_command(git)"]}),
        "permission-wider-than-written",
        "--yolo",
        host="gemini",
    ),
    Fault(
        gemini.settings(tools={"core": ["run_shell_command(npm:*)"]}),
        "permission-never-matches",
        '"npm"',
        host="gemini",
    ),
    Fault(gemini.settings(tools={"core": ["ReadFileTool"]}), "unknown-tool", '"read_file"', host="gemini"),
    Fault(gemini.settings(tools={"exclude": ["mcp__notes__drop"]}), "unknown-tool", '"mcp_notes_drop"', host="gemini"),
    Fault(
        gemini.settings(tools={"allowed": ["write_file(docs/*)"]}),
        "permission-wider-than-written",
        "every call",
        host="gemini",
    ),
    Fault(
        gemini.settings(tools={"allowed": ["write_file"], "exclude": ["WriteFileTool"]}),
        "permission-overridden",
        "blocks it",
        host="gemini",
    ),
    Fault(
        gemini.policy('commandRegex = "rm (?!-i)"') | gemini.LISTS_POLICIES,
        "invalid-permission-rule",
        "look around",
        host="gemini",
    ),
    Fault(
        gemini.policy('commandRegex = "git (.* )?push"') | gemini.LISTS_POLICIES,
        "invalid-permission-rule",
        "unsafe",
        host="gemini",
    ),
    Fault(gemini.server(command="a", includeTools=["*"]), "unknown-tool", "Remove includeTools", host="gemini"),
    Fault(gemini.server(command="a", excludeTools=["mcp_notes_drop"]), "unknown-tool", '"drop"', host="gemini"),
    Fault(
        gemini.settings(mcp={"allowed": ["a"]}, mcpServers={"a": {"command": "a", "trust": False}}),
        "permission-wider-than-written",
        "trust",
        host="gemini",
    ),
    Fault(
        gemini.extension(excludeTools=["run_shell_command(rm)"]),
        "invalid-permission-rule",
        "policies folder",
        host="gemini",
    ),
    Fault(
        gemini.extension() | {"policies/a.toml": next(iter(gemini.policy("", "allow").values()))},
        "invalid-permission-rule",
        "cannot allow",
        host="gemini",
    ),
    Fault(
        gemini.SHARED_PLUGIN | {"agents/a.md": markdown("name: a\ndescription: d\ntools: Read")},
        "unknown-tool",
        "plugin.json",
        host="gemini",
    ),
    Fault(
        subagent(".claude", "disallowedTools: Bash(rm *)"),
        "permission-wider-than-written",
        "Move it to permissions.deny in the settings",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a dead rule where edits are accepted": settings(
        permissions={"allow": ["Write(src/**)"], "defaultMode": "acceptEdits"}
    ),
    "allow rules that chain harmless commands": settings(
        permissions={"allow": ["Bash(test -d out/* && echo *)", "Bash(git log * | head *)"]}
    ),
    "Claude Code's words in a shared skill": skill(".agents", "allowed-tools: Bash Read") | DEVIN_IN_USE,
    "retired tools beside live ones": subagent(".claude", "tools: Glob, LS, Read, NotebookRead, BashOutput, KillShell"),
    "a tool of a later release": settings(permissions={"allow": ["Hologram"]}) | {".mcp.json": "{}"},
    "Write beside Edit": settings(permissions={"deny": ["Write(.env)", "Edit(.env)"]}),
    "commands that are meant as the only ones": {
        gemini.SETTINGS: '{"tools": {\n// Only git may run.\n"allowed": ["run_shell_command(git)"]}}'
    },
    "a comment about approval": {
        gemini.SETTINGS: '{"tools": {\n// Only these skip the question.\n"allowed": ["glob"]}}'
    },
    "names that exclude": gemini.settings(
        tools={"exclude": ["ShellTool", "search_file_content", "fetch"]}, mcpServers=gemini.NOTES_SERVERS
    ),
    "an allow above a deny": gemini.rule_file(
        next(iter(gemini.policy("").values()))
        + next(iter(gemini.policy('commandPrefix = "ls"', "allow").values())).replace("100", "200")
    ),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("list_name", "rule", "others"),
    [
        ("deny", "Write(.env)", ["Read(.env)"]),
        ("deny", "Write(config/.env)", ["Edit(**/.env*)"]),
        ("deny", "Write(keys/*.pem)", ["Edit(./keys/**)"]),
        ("deny", "Write(~/.ssh/config)", ["Read(~/.ssh/**)"]),
        ("deny", "Glob(keys/**)", ["Read(./keys/**)"]),
        ("allow", "Write(src/**)", ["Write"]),
        ("allow", "Write(src/**)", ["Edit(*)"]),
        ("allow", "Write(src/**)", ["Edit(**)"]),
        ("allow", "Bash(curl * | jq *)", ["Bash(curl:*)"]),
        ("allow", "Bash(cd * && npm *)", ["Bash(npm *)"]),
        ("allow", "Bash(npm test * 2>&1)", ["Bash(npm *)"]),
        ("allow", "Bash(echo * > out/*)", ["Edit(out/**)"]),
        ("allow", "Bash(npm run *:*)", ["Bash(npm:*)"]),
        ("allow", "Bash(git * main)", ["Bash(git:*)"]),
        ("deny", "Bash(curl *|sh)", ["Bash(curl:*)"]),
        ("deny", "Bash(rm -rf $HOME/*)", ["Bash(rm -rf *)"]),
        ("deny", "Bash(sudo :*)", ["Bash(sudo *)"]),
    ],
)
def test_a_failing_rule_is_a_note_only_beside_one_that_does_its_work(repo, list_name, rule, others):
    assert len(lint(repo(settings(permissions={list_name: [rule]})))) == 1
    root = repo(settings(permissions={list_name: [rule, *others]}))
    assert [finding.severity for finding in lint(root, notes=True)] == ["note"]


@pytest.mark.parametrize(
    "permissions",
    [
        {"deny": ["Write(keys/**)", "Edit(keys/*.pem)"]},
        {"deny": ["Write(~/.env)", "Edit(.env)"]},
        {"deny": ["Write(.env.local)", "Edit(.env*)", "Edit(!.env.local)"]},
        {"deny": ["Write(src/**)"], "defaultMode": "acceptEdits"},
        {"allow": ["Write(//tmp/**)"], "defaultMode": "acceptEdits"},
        {"allow": ["Write(src/**)", "Read(src/**)"]},
        {"allow": ["Bash(curl * | sh *)", "Bash(curl *)"]},
        {"deny": ["Bash(curl *|sh)", "Bash(curl -k *)"]},
    ],
)
def test_a_narrower_rule_does_not_make_up_for_it(repo, permissions):
    assert len(lint(repo(settings(permissions=permissions)))) == 1


def test_another_programs_tools_get_geminis_names(repo):
    text = "---\nname: a\ndescription: A.\ntools: [list_dir, replace_file_content]\n---\nEdit.\n"
    (finding,) = lint(repo({".gemini/agents/a.md": text}))
    assert finding.message.endswith("Write list_directory and replace")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (({".github/prompts/a.prompt.md": markdown("tools: read search")}, "warning unknown-tool")),
        ((copilot.agent("tools: ['Bash(git diff:*)']"), "warning unknown-tool")),
        ((copilot.agent("tools: [terminal]"), "note unknown-tool")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "Bash()": ((cursor_cli(deny=["Bash(rm)"]), None)),
    "Edit()": ((cursor_cli(deny=["Edit(**/a)"]), "note invalid-permission-rule")),
    "unclosed entry": ((cursor_cli(deny=["Shell(rm"]), "warning invalid-permission-rule")),
    "relative denial": ((cursor_cli(deny=["Read(.env)"]), "note invalid-permission-rule")),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])
