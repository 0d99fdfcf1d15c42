"""`restriction-ignored`: faults and look-alikes."""

import pytest

from tests.builders import Json, Link, copilot, markdown, named_prompt, skill, subagent
from tests.builders.claude import claude_skill
from tests.builders.cursor import IN_USE
from tests.rules.fault import Fault
from tests.trees import lint, rules, said_by_copilot, said_of_cursor

FAULTS = [
    Fault(
        {".claude/agents/a.md": named_prompt("a", fields="allowed-tools: Read, Bash(go test *)\n")},
        "restriction-ignored",
        "move the patterns to permissions.allow",
    ),
    Fault(
        {
            ".devin/agents/a.md": named_prompt(
                "a", fields="allowed-tools: [read, exec]\npermissions: {allow: [Exec(make)], deny: [edit]}\n"
            )
        },
        "restriction-ignored",
        "Move the allow rules",
    ),
    Fault(
        subagent(".gemini", "mcp_servers:\n  a: {command: a, excludeTools: [b]}"),
        "restriction-ignored",
        "exclude_tools",
        host="gemini",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "tools repeated": {".claude/skills/a/SKILL.md": named_prompt("a", fields="tools: Read\nallowed-tools: Read\n")},
    "tools as programs": {".claude/skills/a/SKILL.md": named_prompt("a", fields="tools: [claude, cursor]\n")},
    "every tool allowed": {".claude/agents/coder.md": named_prompt("coder", fields='allowedTools: ["*"]\n')},
    "no tool denied": {".claude/agents/coder.md": named_prompt("coder", fields="disallowed-tools: []\n")},
    "every tool allowed in Copilot": {
        ".github/agents/coder.agent.md": named_prompt("coder", fields='allowedTools: ["*"]\n')
    },
    "Devin's restrictions in a shared skill": skill(".agents", "permissions:\n  deny: [exec]\ntriggers: [user]"),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("more", "expected"), [({}, []), ({".codex/config.toml": ""}, ["restriction-ignored"])])
def test_a_skill_linked_for_claude_code_is_not_written_for_codex(repo, more, expected):
    text = "---\nname: ship\ndescription: Ship.\ndisable-model-invocation: true\n---\nTag it.\n"
    files = {
        ".agents/skills/ship/SKILL.md": text,
        ".claude/skills/ship": Link("../../.agents/skills/ship"),
    }
    assert rules(lint(repo(files | more))) == expected


@pytest.mark.parametrize(
    ("tools", "expected"),
    [("[github/issue_write]", []), ("[Read]", ["restriction-ignored"]), ("{write: false}", ["restriction-ignored"])],
)
def test_copilots_tools_in_a_generated_skill_are_no_restriction(repo, tools, expected):
    assert rules(lint(repo(claude_skill("file", "File the issues.", f"tools: {tools}\n")))) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (({".github/prompts/a.prompt.md": markdown("allowed-tools: [read]")}, "warning restriction-ignored")),
        ((copilot.agent("disallowedTools: Write"), "warning restriction-ignored")),
        ((copilot.hook() | subagent(".claude", "disallowedTools: Write"), "note restriction-ignored")),
        (({copilot.SETTINGS: Json({"permissions": {"deny": ["shell"]}})}, "warning restriction-ignored")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "skill denial": ((skill(".cursor", "disallowed-tools: Write"), "warning restriction-ignored")),
    "guest skill denial": ((IN_USE | skill(".claude", "disallowed-tools: Write"), "note restriction-ignored")),
    "linked skill denial": (
        (
            skill(".claude", "disallowed-tools: Write") | {".cursor/skills": Link("../.claude/skills")},
            "note restriction-ignored",
        )
    ),
    "listed tools": ((subagent(".cursor", "tools:\n  - Read\n  - Bash(git diff:*)"), "warning restriction-ignored")),
    "removed tools": ((subagent(".cursor", "disallowedTools: [Write, Edit]"), "warning restriction-ignored")),
    "tools that edit": ((subagent(".cursor", "tools: Read, Edit"), "note restriction-ignored")),
    "a plan that is written": ((subagent(".cursor", "tools: Write\npermissionMode: plan"), "note restriction-ignored")),
    "an edit tool below a comment": (
        (
            subagent(".cursor", "tools:\n  - Read # first\n\n  # Now to write.\n  - Edit"),
            "note restriction-ignored",
        )
    ),
    "an edit tool on the next line": ((subagent(".cursor", "tools: [Read,\n  Edit]"), "note restriction-ignored")),
    "guest tools": ((IN_USE | subagent(".claude", "tools: Read"), "note restriction-ignored")),
    "replaced guest": ((subagent(".cursor", "readonly: true") | subagent(".claude", "tools: Read"), None)),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])
