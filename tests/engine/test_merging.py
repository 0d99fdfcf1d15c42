"""One fault gives one finding, whichever hosts and copies have it."""

from engram_lint.engine.merging import _advice_for_each
from tests.builders import BROKEN_YAML, Link, copilot, skill
from tests.trees import lint, rules


def test_a_shared_skill_without_frontmatter_gets_one_finding(repo):
    files = {
        ".agents/skills/ship/SKILL.md": "Tag it.\n",
        ".codex/config.toml": "",
        ".github/copilot/settings.json": "{}",
    }
    (finding,) = lint(repo(files))
    assert "Codex" in finding.message
    assert "Copilot" in finding.message


def test_a_generated_copy_of_a_skill_is_a_related_place_though_its_fields_differ(repo):
    body = "---\nRead [the guide](references/guide.md).\n"
    files = {
        ".claude/skills/audit/SKILL.md": f"---\ndescription: Audit.\n{body}",
        ".sync/skills/audit/SKILL.md": f"---\nname: audit\ndescription: Audit.\ntargets: all\n{body}",
    }
    (finding,) = lint(repo(files))
    assert finding.path.endswith(".claude/skills/audit/SKILL.md")
    assert [place.message for place in finding.related] == ["a copy"]


def test_a_linked_skill_is_reported_once_where_it_lives(repo):
    root = repo(skill(".agents", BROKEN_YAML) | {".claude/skills/audit": Link("../../.agents/skills/audit")})
    assert [finding.path for finding in lint(root)] == [".agents/skills/audit/SKILL.md"]


def test_copies_for_other_tools_become_related_places(repo):
    (finding,) = lint(repo(skill(".claude", BROKEN_YAML) | skill(".kiro", BROKEN_YAML) | skill(".qwen", BROKEN_YAML)))
    assert [place.path.split("/")[0] for place in (finding, *finding.related)] == [".claude", ".kiro", ".qwen"]


def test_a_message_names_the_program_that_loses(repo):
    in_cli, in_editor = lint(repo(copilot.agent("name: a: b", "a") | copilot.agent("agents: [nobody]", "b")))
    assert "Copilot CLI does not load this agent" in in_cli.message
    assert "Copilot in VS Code cannot delegate to it" in in_editor.message


def test_a_linked_folder_of_skills_is_read_once(repo):
    assert rules(lint(repo(skill(".claude", copilot.BAD_YAML) | {".github/skills": Link("../.claude/skills")}))) == [
        "invalid-syntax"
    ]


def test_advice_that_differs_names_each_host():
    assert _advice_for_each({"Add it": ["Codex", "Devin"]}) == "Add it"
    by_advice = {'Did you mean "exec"?': ["Devin"], "Add it": ["Codex", "Cursor"]}
    assert _advice_for_each(by_advice) == 'For Devin, did you mean "exec"? For Codex and Cursor, add it'
