"""Files that do not parse, are missing or lose their frontmatter: faults and look-alikes."""

import pytest

from tests.builders import (
    AUDIT_SKILL,
    BROKEN_YAML,
    DESCRIPTION,
    Json,
    Link,
    copilot,
    gemini,
    markdown,
    named_prompt,
    skill,
    subagent,
)
from tests.builders.cursor import cursor_rule
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, said_by_copilot, said_of_cursor

SKILL_WITH_COLON = "---\nname: ship\ndescription: Use when: shipping\n---\nDo it.\n"
LICENCE = "<!-- Copyright the authors -->\n"


def marketplace(source, **metadata):
    fields = {"name": "shop", "owner": {}, "metadata": metadata, "plugins": [{"name": "tidy", "source": source}]}
    return {".cursor-plugin/marketplace.json": Json(fields), "plugins/tidy/rules/a.md": markdown("alwaysApply: true")}


FAULTS = [
    Fault(
        {"src/AGENTS.md": "Be brief.\n", "src/CLAUDE.md": Link("src/AGENTS.md")}, "broken-link", 'Link to "AGENTS.md"'
    ),
    Fault(
        {
            ".github/skills/ship/SKILL.md": SKILL_WITH_COLON,
            ".claude/skills/ship/SKILL.md": SKILL_WITH_COLON + "More.\n",
        },
        "invalid-syntax",
        "Copilot CLI",
    ),
    Fault(skill(".claude", BROKEN_YAML, name="templates"), "invalid-syntax"),
    Fault(skill(".devin", "agent: reviewer") | subagent(".devin", "model: [a"), "invalid-syntax"),
    Fault({gemini.SETTINGS: ""}, "invalid-syntax", "does not start", host="gemini"),
    Fault(
        gemini.settings(context={"fileName": "team.md"}) | {"TEAM.md": "x"}, "missing-file", '"TEAM.md"', host="gemini"
    ),
    Fault(
        {".gemini/agents/a.md": markdown("name: a\ndescription: Use when: x")},
        "invalid-syntax",
        "does not load",
        host="gemini",
    ),
    Fault({".gemini/commands/a.toml": "tags = ['a', 1]\nprompt = 'x'"}, "invalid-syntax", "mixes", host="gemini"),
    Fault(gemini.command("Follow @{docs/rule.md}"), "missing-file", "names no file", host="gemini"),
    Fault(gemini.extension(contextFileName="RULES.md"), "missing-file", "without it", host="gemini"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "another tool's file among Copilot's hooks": {
        ".github/hooks/release.json": '{\n// By hand.\n"trigger": {"event": "manual"}}'
    },
    "Claude Code's commands linked for Cursor": {
        ".cursor/commands": Link("../.claude/commands"),
        ".claude/commands/ship.md": named_prompt("ship"),
    },
    "a Cursor command that is a skill too": {
        ".cursor/commands/audit.md": AUDIT_SKILL,
        ".cursor/skills/audit/SKILL.md": AUDIT_SKILL,
    },
    "a manifest that names the absent default": {".codex-plugin/plugin.json": Json({"skills": "./skills/"})},
    "a name that no folder has": gemini.settings(context={"fileName": ["CONTEXT.md", "GEMINI.md"]}),
    "UTF-16": {".gemini/skills/a/SKILL.md": markdown("name: a\ndescription: d").encode("utf-16")},
    "a name that no file can have": {gemini.SETTINGS: '{"context": {"fileName": "\\ud800"}}'},
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("pattern", "expected"), [("**/*", []), ("**", []), ("**/*.py", ["frontmatter-not-read"])])
def test_a_hidden_apply_to_matters_only_if_it_limits(repo, pattern, expected):
    text = f"````instructions\n---\napplyTo: '{pattern}'\n---\nUse tabs.\n````\n"
    assert rules(lint(repo({".github/instructions/style.instructions.md": text, "app.py": ""}))) == expected


@pytest.mark.parametrize(("text", "expected"), [("- [SQL](./sql.md)\n", []), ("Tag it.\n", ["frontmatter-not-read"])])
def test_a_skill_md_that_lists_its_neighbours_is_an_index(repo, text, expected):
    assert rules(lint(repo({".agents/skills/SKILL.md": text, ".agents/skills/sql.md": "Join."}))) == expected


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        (({".devin/rules/a.md": f"{LICENCE}---\ntrigger: manual\n---\nUse tabs.\n"}, "frontmatter-not-read")),
        (({".cursor/rules/a.mdc": f"{LICENCE}---\nglobs:\nalwaysApply: false\n---\nTip: a\n"}, "frontmatter-not-read")),
    ],
)
def test_what_is_ignored_without_a_loss_is_a_note(repo, files, rule):
    assert graded(repo(files)) == [(rule, "note")]


@pytest.mark.parametrize("home", [".agents", ".github"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: audit\ndescription: Audit.\n---\nGo.\n", "the opening --- is missing"),
        ("---\nname: audit\ndescription: Audit.\n--------\n\nGo.\n\n---\n", "has 8 dashes"),
        ("---\nname: audit\ndescription: Audit.\n--------\n\nGo.\n", "has 8 dashes"),
    ],
)
def test_a_wrong_fence_is_named_and_its_fix_brings_the_fields_back(repo, cli, home, text, cause):
    root = repo({f"{home}/skills/audit/SKILL.md": text})
    (finding,) = lint(root)
    assert cause in finding.message
    cli(root, "--fix", "--unsafe-fixes")
    assert lint(root) == []


def test_many_fields_without_any_fence_are_no_frontmatter(repo):
    (finding,) = lint(repo({".agents/skills/audit/SKILL.md": "name: audit\n" + "several words on a line\n" * 60}))
    assert "there is no frontmatter" in finding.message


SILENT_IN_COPILOT = {
    "a script's data beside the hooks": copilot.hook() | {".github/hooks/words.json": "// words\n[]"},
    "a copy that Copilot's own hides": skill(".github") | skill(".claude", copilot.BAD_YAML),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.instructions("applyTo:\n  - **/*.py"), "warning invalid-syntax")),
        (({".github/instructions/a.instructions.md": '\n---\napplyTo: "*.py"\n---\n'}, "warning frontmatter-not-read")),
        ((copilot.MAIN | skill(".claude", copilot.BAD_YAML), "note invalid-syntax")),
        ((copilot.agent() | skill(".claude", copilot.BAD_YAML), "warning invalid-syntax")),
        (
            (
                {copilot.SETTINGS: Json({"skillDirectories": ["team"]})} | skill("team", copilot.BAD_YAML),
                "warning invalid-syntax",
            )
        ),
        (({".github/agents/a.agent.md": markdown("description: d", "x" * 30_001)}, "note file-too-large")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


CURSOR_FORMS = {
    "folded rule": ((cursor_rule("description: >-\n  Money"), "note frontmatter-cut-short")),
    "unclosed": (({".cursor/rules/a.mdc": "---\nalwaysApply: true\nRound."}, "note frontmatter-not-read")),
    "a heading above the fields": (
        (
            {".cursor/rules/a.mdc": "# Money\n\n---\nalwaysApply: true\n---\nRound."},
            "warning frontmatter-not-read",
        )
    ),
    "skill YAML": ((skill(".cursor", "description: a: b"), "note invalid-syntax")),
    "command": (({".cursor/commands/a.md": markdown(DESCRIPTION)}, "note frontmatter-not-read")),
    "command without a description": (({".cursor/commands/a.md": markdown("model: a")}, "note frontmatter-not-read")),
    "comments": (({".cursor/hooks.json": '{"version": 1, "hooks": {\n// none\n}}'}, None)),
    "pluginRoot": ((marketplace("tidy", pluginRoot="plugins"), None)),
    "marketplace source": ((marketplace("tidy"), "warning missing-file")),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])
