import pytest

from tests.builders import markdown, skill
from tests.builders.codex import codex_config
from tests.trees import brief, lint, rules

RULE = "unknown-agent-profile"
IGNORE = f"engram-lint: ignore[{RULE}]"


@pytest.mark.parametrize(
    "files",
    [
        skill(".devin", f"agent: lawyer  # {IGNORE} lives in the user's folder"),
        skill(".devin", f"# {IGNORE}\nagent: lawyer"),
        skill(".devin", f"# {IGNORE}\nagent:\n  lawyer"),
        skill(".devin", "agent: lawyer", f"<!-- engram-lint: ignore-file[{RULE}] -->"),
        skill(
            ".devin",
            "# engram-lint: ignore[unknown-tool, permission-overridden]\nallowed-tools: [bash, "
            "exec]\npermissions: {deny: [exec]}",
        ),
        skill(".claude", "", "<!-- engram-lint: ignore[skill-link-missing] -->\n[a](references/a.md)"),
        skill(
            ".claude", "", "[a](references/a.md) <!-- engram-lint: ignore[skill-link-missing] made at build time -->"
        ),
        codex_config("notify = []  # engram-lint: ignore[user-only-key]"),
        {"AGENTS.md": "<!-- engram-lint: ignore-file[agents-md-chain-too-large] -->\n" + "x" * 40_000},
        skill(".claude", "", f"Write `<!-- {IGNORE} -->`, or:\n\n```\n<!-- {IGNORE} -->\n```"),
    ],
)
def test_a_comment_suppresses_its_finding_and_adds_none(repo, files):
    assert lint(repo(files)) == []


def test_a_comment_reaches_only_its_own_line_or_the_next(repo):
    assert rules(lint(repo(skill(".devin", f"# {IGNORE}\nname: a\nagent: lawyer")))) == ["unused-suppression", RULE]
    assert rules(lint(repo(skill(".devin", f"name: a  # {IGNORE}\nagent: lawyer")))) == ["unused-suppression", RULE]


def test_text_in_a_string_is_no_comment(repo):
    assert rules(lint(repo(skill(".devin", f'description: "a # {IGNORE}"\nagent: lawyer')))) == [RULE]
    assert rules(lint(repo(codex_config('notify = ["# engram-lint: ignore[user-only-key]"]')))) == ["user-only-key"]


def test_an_unknown_id_is_reported_at_its_place_with_a_suggestion(repo):
    findings = lint(repo(skill(".devin", "# engram-lint: ignore[unknown-agent-profil]")))
    assert brief(findings) == [".devin/skills/audit/SKILL.md:3:23 unknown-suppression"]
    assert f'Did you mean "{RULE}"?' in findings[0].message
    assert rules(lint(repo(skill(".devin", "# engram-lint: ignore")))) == ["unknown-suppression"]


def test_a_comment_for_a_rule_that_is_off_is_not_unused(repo):
    assert lint(repo(skill(".devin", f"# {IGNORE}") | {".engram-lint.toml": f'ignore = ["{RULE}"]'})) == []


@pytest.mark.parametrize(
    "text",
    [
        markdown("# engram-lint: ignore[rule-never-loads]\npaths: **/*.ts"),
        markdown("paths: **/*.ts", "<!-- engram-lint: ignore-file[rule-never-loads] -->"),
    ],
)
def test_a_comment_suppresses_in_a_rule_that_is_not_valid_yaml(repo, text):
    assert lint(repo({".cursor/rules/a.mdc": text}), notes=True) == []
    assert lint(repo({".cursor/rules/a.mdc": text.replace("paths", "globs")}))[0].rule == "unused-suppression"


@pytest.mark.parametrize(("field", "expected"), [("model: [a", "invalid-syntax"), ("", "unused-suppression")])
def test_a_comment_is_not_unused_while_its_file_does_not_parse(repo, field, expected):
    files = skill(".devin", f"{field}\n# {IGNORE}\nagent: subagent_explore")
    assert rules(lint(repo(files), notes=True)) == [expected]
