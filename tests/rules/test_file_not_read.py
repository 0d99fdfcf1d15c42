"""`file-not-read`: faults and look-alikes."""

import pytest

from tests.builders import (
    AUDIT_SKILL,
    NOTES_SERVER,
    Json,
    Link,
    copilot,
    events,
    gemini,
    markdown,
    mcp_json,
    named_prompt,
    skill,
    subagent,
)
from tests.builders.claude import PRELOADS, SHIP_SKILL, claude_hook
from tests.builders.cursor import IN_USE, cursor_hook, cursor_plugin, cursor_rule
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, said_by_copilot, said_of_cursor

FAULTS = [
    Fault(
        {".claude/mcp.json": Json(NOTES_SERVER), "Makefile": "agent:\n\tclaude --mcp-config other.json\n"},
        "file-not-read",
    ),
    Fault(
        {".gemini/settings.local.json": Json({"permissions": {"allow": ["Bash(ls)"]}})},
        "file-not-read",
        "tools.allowed",
    ),
    Fault(PRELOADS | {".claude/skills/ship.md": named_prompt("ship")}, "file-not-read", "Move it"),
    Fault(
        {".claude/skills/skill.md": named_prompt("ship")}, "file-not-read", "Move it to .claude/skills/<name>/SKILL.md"
    ),
    Fault({"cursor/a.mdc": "Be brief.\n", ".claude/rules": Link("../cursor")}, "file-not-read", "Add a link to it"),
    Fault({".claude/skill/audit/SKILL.md": markdown("description: A.")}, "file-not-read"),
    Fault({".devin/audit/SKILL.md": markdown("description: A.")}, "file-not-read"),
    Fault({".claude/agent/reviewer.md": markdown("name: reviewer")}, "file-not-read"),
    Fault(
        gemini.settings() | {".gemini/settings.local.json": '{"ui": {"hideTips": true}}'},
        "file-not-read",
        "settings.json",
        host="gemini",
    ),
    Fault(
        {".gemini/mcp.json": Json({"mcpServers": gemini.NOTES_SERVERS})}, "file-not-read", "MCP servers", host="gemini"
    ),
    Fault({".gemini/rules/style.md": "Use tabs."}, "file-not-read", "Import", host="gemini"),
    Fault(gemini.settings() | {"gemini.md": "x"}, "file-not-read", "Rename it", host="gemini"),
    Fault({"GEMINI.md": "x", "GEMINI.local.md": "y"}, "file-not-read", "Import it", host="gemini"),
    Fault(skill(".gemini", "name: a", name=".hidden"), "file-not-read", "hidden", host="gemini"),
    Fault(
        gemini.settings() | skill(".agents", "name: a", name="docs/a") | {".codex/config.toml": ""},
        "file-not-read",
        "grouping",
        host="gemini",
    ),
    Fault(subagent(".gemini", file="team/reviewer"), "file-not-read", "subfolder", host="gemini"),
    Fault(
        subagent("shared") | {".gemini/agents/r.md": Link("../../shared/agents/reviewer.md")},
        "file-not-read",
        "link",
        host="gemini",
    ),
    Fault({".gemini/commands/fix.md": "Fix it."}, "file-not-read", "fix.toml", host="gemini"),
    Fault({".gemini/agents/a.toml": 'description = "Reviews."\n'}, "file-not-read", "Markdown", host="gemini"),
    Fault(gemini.policy('commandPrefix = "rm"'), "file-not-read", "policyPaths", host="gemini"),
    Fault(
        gemini.extension() | {".mcp.json": Json({"mcpServers": {"a": {"command": "${extensionPath}/a"}}})},
        "file-not-read",
        "gemini-extension.json",
        host="gemini",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "a copy of .mcp.json": {".claude/mcp.json": Json(NOTES_SERVER), ".mcp.json": Json(NOTES_SERVER)},
    "an unread file without servers": {".claude/mcp.json": Json({"mcpServers": {}})},
    "a file that a command line names": {
        ".claude/mcp.json": Json(NOTES_SERVER),
        "Makefile": "agent:\n\tclaude --mcp-config ./.claude/mcp.json\n",
    },
    "unread hooks that the settings repeat": (
        claude_hook(command="date") | {".claude/hooks.json": Json({"hooks": events("Stop", None, command="date")})}
    ),
    "archived rule": {".cursor/rules/archive/style.md": "---\nalwaysApply: true\n---\nBe brief.\n"},
    "flat template": {".claude/skills/SKILL_TEMPLATE.md": named_prompt("ship")},
    "flat copy": SHIP_SKILL | {".claude/skills/ship.md": named_prompt("ship")},
    "grouped and linked": {
        ".claude/skills/a/ship/SKILL.md": named_prompt("ship"),
        ".claude/skills/ship": Link("a/ship"),
    },
    "runbook": {".claude/skills/ship.md": named_prompt("ship"), "CLAUDE.md": "To ship, read .claude/skills/ship.md\n"},
    "rule in both forms": {".claude/rules/a.mdc": "Be brief.\n", ".claude/rules/a.md": "Be brief.\n"},
    "a link to a skill that loads": {
        ".agents/skills/audit/SKILL.md": AUDIT_SKILL,
        ".codex/skills/audit/SKILL.md": Link("../../../.agents/skills/audit/SKILL.md"),
    },
    "a copy of a skill with other line ends": {
        ".claude/skills/audit/SKILL.md": AUDIT_SKILL,
        ".copilot/skills/audit/SKILL.md": AUDIT_SKILL.replace("\n", "\r\n"),
        ".github/copilot-instructions.md": "a",
    },
    "a copy of instructions with other line ends": {
        ".github/copilot-instructions.md": "Be brief.\nUse tabs.\n",
        ".github/a.instructions.md": "Be brief.\r\nUse tabs.\r\n",
    },
    "a copy of a skill in .copilot": {
        ".claude/skills/audit/SKILL.md": AUDIT_SKILL,
        ".copilot/skills/audit/SKILL.md": AUDIT_SKILL,
    },
    "agents.md beside Copilot's instructions": {
        ".github/copilot-instructions.md": "Be brief.",
        "agents.md": "Use pnpm.",
    },
    "Claude.md where only Cursor is used": {".cursor/mcp.json": Json({"mcpServers": {}}), "Claude.md": "Be brief."},
    "Markdown commands in a linked .gemini": {
        ".gemini": Link("shared"),
        "shared/settings.json": "{}",
        "shared/commands/ship.md": "Ship it.",
    },
    "a page about agents": {"docs/agents.md": "# Agents\n"},
    "material inside a skill": skill(".claude") | {".claude/skills/audit/sub/SKILL.md": markdown("name: x")},
    "documentation among agents": {".claude/agents/README.md": "# Our agents\n"},
    "archived skills": skill(".claude", name="archive/audit") | skill(".agents", name=".disabled/audit"),
    "rules that are imported": {"GEMINI.md": "@.gemini/rules/a.md\n", ".gemini/rules/a.md": "x"},
    "an index and a parked subagent": {".gemini/agents/README.md": "# Agents", ".gemini/agents/_old.md": "x"},
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("text", "expected"), [("See ../AGENTS.md.", []), ("Never push.", ["file-not-read"])])
def test_an_unread_file_that_only_points_to_agents_md_loses_nothing(repo, text, expected):
    files = {"AGENTS.md": "Use tabs.", ".codex/config.toml": "", ".codex/AGENTS.md": text}
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(("name", "expected"), [("draw-diagram.md", []), ("sql-instructions.md", ["file-not-read"])])
def test_a_plain_file_beside_rightly_named_instructions_is_set_apart(repo, name, expected):
    files = {
        ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\nUse tabs.\n',
        f".github/instructions/{name}": "Draw the tables.\n",
    }
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (({".gemini/commands": Link("../prompts"), "prompts/review.md": "Review it.\n"}, "file-not-read")),
        (({".gemini/rules": Link("../guides"), "guides/style.md": "Use tabs.\n"}, "file-not-read")),
        (
            (
                {
                    ".copilot/mcp-config.json": Json(NOTES_SERVER),
                    ".mcp.json": Json(NOTES_SERVER),
                },
                "file-not-read",
            )
        ),
    ],
)
def test_what_is_ignored_without_a_loss_is_a_note(repo, files, rule):
    assert graded(repo(files)) == [(rule, "note")]


def test_the_advice_for_a_second_gemini_md_does_not_overwrite_the_first(repo):
    (finding,) = lint(repo({"GEMINI.md": "Use tabs.", ".gemini/GEMINI.md": "Never push."}))
    assert "Import it from the GEMINI.md one folder up" in finding.message


SILENT_IN_COPILOT = {
    "the user's folder among dotfiles": skill(".copilot") | {".zshrc": ""},
    "a second copy of a skill": skill(".copilot") | skill(".github"),
    "a hidden file with the same servers": copilot.server(command="notes-mcp") | mcp_json(command="notes-mcp"),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.MAIN | {".github/api.instructions.md": "Version each route.\n"}, "warning file-not-read")),
        ((copilot.MAIN | {".github/prompts/api.instructions.md": "Version each route.\n"}, "warning file-not-read")),
        ((copilot.MAIN | {".github/review.agent.md": markdown("description: d")}, "warning file-not-read")),
        ((copilot.MAIN | {".github/prompt/review.prompt.md": "Review it.\n"}, "warning file-not-read")),
        ((skill(".copilot"), "warning file-not-read")),
        ((skill(".copilot") | {".github/copilot-instructions.md": "See .copilot/skills.\n"}, "note file-not-read")),
        (({".copilot/mcp-config.json": Json({"mcpServers": {"notes": {"command": "a"}}})}, "warning file-not-read")),
        ((copilot.MAIN | {".github/AGENTS.md": "Be thorough.\n"}, "note file-not-read")),
        ((copilot.MAIN | {".github/prompts/review.md": markdown("agent: ask")}, "warning file-not-read")),
        (({".github/chatmodes/old.chatmode.md": markdown("description: Old.")}, "note file-not-read")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "a summary among rules": ((IN_USE | {".cursor/rules/summary.md": "# Rules"}, None)),
    "a .md beside its .mdc": ((IN_USE | cursor_rule(name="money.md"), None)),
    "a .md that AGENTS.md names": (
        (cursor_rule("description: Money", "a.md") | {"AGENTS.md": "Read a.md."}, "note file-not-read")
    ),
    "only plain .md": (({".cursor/rules/a.md": "Round."}, "warning file-not-read")),
    "plain .md that AGENTS.md leads to": (
        (
            {".cursor/rules/a.md": "Round.", "AGENTS.md": "Read all of .cursor/rules."},
            "note file-not-read",
        )
    ),
    "a rule in .txt": ((cursor_rule(name="money.txt"), "warning file-not-read")),
    "rules.md": (({".cursor/rules.md": markdown("alwaysApply: true")}, "warning file-not-read")),
    ".cursorrules in .cursor": (({".cursor/.cursorrules": "Round."}, "warning file-not-read")),
    "skills beside the manifest": ((cursor_plugin() | skill(".cursor-plugin"), "warning file-not-read")),
    "skills that the manifest names": ((cursor_plugin(skills=".cursor-plugin/skills") | skill(".cursor-plugin"), None)),
    "rules.mdc": (({".cursor/rules.mdc": "Round."}, "warning file-not-read")),
    "rules as a file": (({".cursor/rules": "Round."}, "warning file-not-read")),
    "rule/": (({".cursor/rule/a.mdc": "Round."}, "warning file-not-read")),
    "hidden skill": ((skill(".cursor", name=".team/audit"), "note file-not-read")),
    "archived skill": ((skill(".cursor", name=".old/audit"), None)),
    "linked hooks": (
        (
            {"hooks.json": cursor_hook()[".cursor/hooks.json"], ".cursor/hooks.json": Link("../hooks.json")},
            "warning file-not-read",
        )
    ),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])
