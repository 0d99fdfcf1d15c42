"""Skills' names, descriptions and placeholders: faults and look-alikes."""

import pytest

from tests.builders import AUDIT_SKILL, gemini, markdown, named_prompt, skill
from tests.builders.claude import MANIFEST, MAPS_PLUGIN, SHIP_SKILL, claude_skill
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, said_by_copilot

FAULTS = [
    Fault(
        {".claude/agents/old/a.md": named_prompt("a"), ".claude/agents/a.md": named_prompt("a", "Do more.")},
        "duplicate-name",
        "only one",
    ),
    Fault(SHIP_SKILL | {".claude/commands/ship.md": "Tag it.\n"}, "duplicate-name", "runs only the skill"),
    Fault(skill(".devin", name="handoff"), "skill-name-unusable"),
    Fault(
        {".gemini/agents/a.md": markdown("name: generalist\ndescription: d")},
        "duplicate-name",
        "built-in",
        host="gemini",
    ),
    Fault(gemini.command("Run !{git diff"), "invalid-placeholder", "never closed", host="gemini"),
    Fault(gemini.command("Run !{git show $ARGUMENTS}"), "invalid-placeholder", "{{args}}", host="gemini"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "command copied to a skill": SHIP_SKILL | {".claude/commands/ship.md": "Do it.\n"},
    "command that names its skill": {
        ".claude-plugin/plugin.json": MANIFEST,
        "skills/ship/SKILL.md": named_prompt("ship"),
        "commands/ship.md": "Follow skills/ship/SKILL.md.\n",
    },
    "a copy of a skill": gemini.named_skill() | skill(".agents", "name: audit"),
    "words of the template": {".gemini/agents/a.md": markdown("name: a\ndescription: d", "${query} ${A:-b} $C")},
    "git's braces and appended arguments": gemini.command("Show HEAD@{1} and @{upstream} for $ARGUMENTS"),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("last_line", "expected"), [("<!-- template 3f7f775 -->", []), ("Then push the tag.", ["duplicate-name"])]
)
def test_a_stamp_does_not_make_a_command_differ_from_its_skill(repo, last_line, expected):
    files = claude_skill("ship", "Tag the release.") | {
        ".claude/commands/ship.md": f"Tag the release.\n\n{last_line}\n"
    }
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(("command", "expected"), [("git log -- [paths]", []), ("git log", ["invalid-placeholder"])])
def test_a_command_with_a_blank_is_for_the_model_to_run(repo, command, expected):
    assert rules(lint(repo({".gemini/commands/why.toml": f'prompt = "History: !`{command}`"\n'}))) == expected


@pytest.mark.parametrize(
    ("other_body", "expected"),
    [("Ask Codex, see AGENTS.md.", []), ("Ask Claude Code, see CLAUDE.md.", []), ("Deploy.", ["duplicate-name"])],
)
def test_a_skill_copied_for_gemini_with_the_hosts_name_changed_is_no_clash(repo, other_body, expected):
    files = {
        ".gemini/skills/audit/SKILL.md": AUDIT_SKILL + "Ask Gemini CLI, see GEMINI.md.",
        ".agents/skills/audit/SKILL.md": AUDIT_SKILL + other_body,
    }
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((skill(".github", "description: " + "🎉" * 600), "warning skill-description-too-long")),
        ((skill(".github", name="révision"), "warning skill-name-unusable")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


@pytest.mark.parametrize(
    ("home", "written", "meant"),
    [
        (".claude", "$CLAUDE_SKILL_DIR/run.py", "${CLAUDE_SKILL_DIR}"),
        (".claude", "${CLAUDE_PLUGIN_ROOT}/skills/audit/run.py", "${CLAUDE_PROJECT_DIR}/.claude"),
        (".", "$CLAUDE_PLUGIN_ROOT/skills/audit/run.py", "${CLAUDE_PLUGIN_ROOT}"),
        (".", "${CLAUDE_PLUGIN_ROOT}/skills/audit/run.py", None),
        (".claude", "${CLAUDE_PLUGIN_ROOT}/hooks/of-the-plugin-that-you-write.py", None),
    ],
)
def test_a_folder_variable_that_is_not_filled_in_gets_a_spelling_that_is(repo, home, written, meant):
    files = skill(home, body=f"Run `python3 {written}`.") | {f"{home}/skills/audit/run.py": ""}
    findings = lint(repo(files | (MAPS_PLUGIN if home == "." else {})))
    assert [finding.message.rpartition(". ")[2] for finding in findings] == ([f"Write {meant}"] if meant else [])


@pytest.mark.parametrize(("length", "expected"), [(1024, []), (1025, ["warning skill-description-too-long"])])
def test_copilot_takes_a_description_of_exactly_its_limit(repo, length, expected):
    assert said_by_copilot(repo(skill(".github", "description: " + "x" * length))) == expected


@pytest.mark.parametrize(("group", "severity"), [("archive", "note"), ("legal", "warning")])
def test_an_unusable_name_costs_nothing_in_an_archive(repo, group, severity):
    files = skill(".codex", "name: licence audit", name=f"{group}/audit")
    assert graded(repo(files)) == [("skill-name-unusable", severity)]
