"""Each excuse, with a case on either side of it."""

import pytest

from ..trees import lint

SKILL = "---\nname: {0}\ndescription: Does it.\n---\n" + "".join(f"Step {number} of {{0}}.\n" for number in range(12))
COPILOT = {".github/copilot-instructions.md": "Use tabs.\n"}
GUIDE = ".github/instructions/testing.md"
CODEX = {".codex/config.toml": "", "AGENTS.md": "Use tabs.\n"}


def said(root):
    findings = [finding for finding in lint(root, notes=True) if finding.rule != "agent-skills-spec"]
    return [finding.message.partition("(only a note: ")[2].rstrip(")") or finding.severity for finding in findings]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (CODEX | {".codex/AGENTS.md": "Use  tabs.\r\n"}, ["a copy of it loads"]),
        (CODEX | {".codex/AGENTS.md": "Use pnpm.\n"}, ["warning"]),
        (
            {".claude/skills/a/SKILL.md": SKILL.format("a"), ".claude/skill/a/SKILL.md": SKILL.format("a") + "More.\n"},
            ["a copy of it loads"],
        ),
        ({".claude/skills/a/SKILL.md": SKILL.format("a"), ".claude/skill/a/SKILL.md": SKILL.format("b")}, ["warning"]),
        (
            {".github/copilot-instructions.md": "See instructions/testing.md.\n", GUIDE: "Test it.\n"},
            ["another file points the agent to it"],
        ),
        (COPILOT | {GUIDE: "Test it.\n"}, ["warning"]),
        (
            {".github/copilot-instructions.md": "See testing.md.\n", GUIDE: "---\napplyTo: '**'\n---\nTest it.\n"},
            ["warning"],
        ),
        (
            {
                "CLAUDE.md": "Skills are in .claude/skills.\n",
                ".claude/skills/a/SKILL.md": SKILL.format("a"),
                ".claude/skills/b.md": SKILL.format("b"),
            },
            ["warning"],
        ),
        ({".claude/skills/archive/a/SKILL.md": SKILL.format("a")}, []),
        ({".claude/skills/ops/backup/SKILL.md": SKILL.format("backup")}, ["warning"]),
        ({".claude/agents/archive/a.md": "\n" + SKILL.format("a")}, ["the file looks set aside"]),
        ({".claude/agents/team/a.md": "\n" + SKILL.format("a")}, ["error"]),
    ],
)
def test_a_loss_is_excused_only_for_a_reason_that_the_note_gives(repo, files, expected):
    assert said(repo(files)) == expected


def test_the_summary_names_the_folders_that_were_skipped(repo, cli):
    root = repo({"services/vendor/.claude/settings.json": "{,}", "src/vendor/a.js": ""})
    code, _, err = cli(root)
    assert (code, "Skipped as samples or vendored code: services/vendor (" in err) == (0, True)
    code, _, err = cli(root, "services/vendor")
    assert (code, "Skipped" in err) == (1, False)


LINES = "".join(f"Rule {number}.\n" for number in range(20))
PRINTS_IT = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat AGENTS.md"}]}]}}'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": LINES + "More.\n", "CLAUDE.md": "See AGENTS.md.\n" + LINES}, "a copy of it loads"),
        (
            {"AGENTS.md": LINES, "CLAUDE.md": "See AGENTS.md.\n", ".claude/settings.json": PRINTS_IT},
            "the effect is there anyway",
        ),
        ({"AGENTS.md": LINES, "CLAUDE.md": "See AGENTS.md.\n"}, "warning"),
        ({".claude/settings.json": '{"permissions": {"deny": ["Read(/tmp/**)"]}}'}, "it may well be meant"),
        ({".claude/settings.json": '{"permissions": {"deny": ["Read(/etc/**)"]}}'}, "warning"),
        (
            {".claude/settings.json": '{"permissions": {"allow": ["Bash(make * && ls)", "Bash(make *)", "Bash(ls)"]}}'},
            "the effect is there anyway",
        ),
        ({".gemini/settings.json": '{"tools": {"exclude": ["save_memory"]}}'}, "little or nothing is lost"),
        ({".gemini/settings.json": '{"tools": {"exclude": ["Write", "write_file"]}}'}, "the effect is there anyway"),
        ({".gemini/settings.json": '{"tools": {"exclude": ["Write"]}}'}, "warning"),
        ({".cursor/rules/a.mdc": '---\nglobs: "*.py"\n---\nUse tabs.\n'}, "this is not confirmed"),
        (
            {".claude/skills/a/SKILL.md": SKILL.format("a") + "See [it](../../docs/ops.md).\n", "docs/ops.md": LINES},
            "little or nothing is lost",
        ),
    ],
)
def test_a_hosts_own_excuse_is_the_true_one(repo, files, expected):
    assert said(repo(files)) == [expected]


IDLE = {".claude/agents/archive/a.md": "\n" + SKILL.format("a")}


@pytest.mark.parametrize(
    ("arguments", "is_shown"),
    [
        ((), False),
        (("--select", "frontmatter-not-read"), True),
        (("--severity", "frontmatter-not-read=note"), True),
    ],
)
def test_an_idle_note_shows_only_if_its_rule_is_named(repo, cli, arguments, is_shown):
    code, out, _ = cli(repo(IDLE), "--notes", *arguments)
    assert (code, "the file looks set aside" in out) == (0, is_shown)


def test_a_comment_on_an_idle_note_is_still_in_use(repo, cli):
    command = "---\n# engram-lint: ignore-file[frontmatter-not-read]\ndescription: Ships.\n---\nShip.\n"
    assert cli(repo({".cursor/commands/a.md": command}), "--notes")[:2] == (0, "")


def test_a_baseline_entry_for_what_has_become_an_idle_note_is_not_stale(repo, cli):
    root = repo({".claude/settings.json": '{"mcpServers": {"notes": {"command": "notes-mcp"}}}'})
    cli(root, "--write-baseline")
    (root / ".mcp.json").write_bytes((root / ".claude/settings.json").read_bytes())
    code, out, err = cli(root, "--notes")
    assert (code, out, "stale" in err) == (0, "", False)
