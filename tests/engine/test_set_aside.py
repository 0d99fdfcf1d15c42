"""A fault in a template or an archive costs nothing, unless it harms the files beside it."""

import pytest

from engram_lint.loading.companions import is_set_aside
from engram_lint.repository import Repository
from tests.builders import BROKEN_YAML, markdown, skill, subagent
from tests.trees import graded

HINT = 'argument-hint: "<text>"'


def claude_skill(fields="", body="Go."):
    return lambda name: skill(".claude", fields, body, name)


def claude_file(path, text):
    return lambda name: {f".claude/{path.format(name)}": text}


FAULTS = {
    "argument-off-by-one": claude_skill(HINT, "Audit the package $1."),
    "argument-overwrites-text": claude_skill(HINT, "A licence costs $1 per seat."),
    "frontmatter-cut-short": claude_skill("description: Audit --- all.\ndisable-model-invocation: true"),
    "frontmatter-not-read": claude_file("skills/{}/SKILL.md", "\n" + markdown("description: Audit.")),
    "instruction-link-missing": claude_file("rules/{}.md", "Follow [it](ops/checklist.md).\n"),
    "invalid-syntax": claude_skill(BROKEN_YAML),
    "invalid-value": lambda name: subagent(".claude", "memory: shared", name),
    "missing-key": claude_file("agents/{}.md", markdown("description: Reviews.")),
    "rule-never-loads": claude_file("rules/{}.md", markdown('paths: "../src/**"')),
    "skill-command-not-approved": claude_skill(body="!`npm test`"),
    "skill-link-missing": claude_skill(body="See [the steps](references/steps.md)."),
    "unknown-preloaded-skill": lambda name: subagent(".claude", "skills: [ship]", name),
}


@pytest.mark.parametrize("rule", FAULTS)
def test_a_fault_is_a_note_only_in_a_template(repo, rule):
    assert graded(repo(FAULTS[rule]("audit"))) in ([(rule, "warning")], [(rule, "error")])
    assert graded(repo(FAULTS[rule]("skill-template"))) == [(rule, "note")]


def test_a_template_that_is_not_read_is_no_finding(repo):
    flat = claude_file("skills/{}.md", markdown("name: audit\ndescription: Audit."))
    assert [rule for rule, _ in graded(repo(flat("audit")))] == ["file-not-read"]
    assert graded(repo(flat("skill-template"))) == []


@pytest.mark.parametrize(
    ("set_aside", "in_use"),
    [
        ("skills/archive/ship/SKILL.md", "skills/archive/SKILL.md"),
        ("agents/_old/a.md", "agents/older/a.md"),
        ("agents/.deprecated/a.md", "agents/deprecated.md"),
        ("rules/_backup/a.mdc", "rules/backup/a.mdc"),
        ("skills/template/SKILL.md", "commands/template.md"),
        ("skills/_template/SKILL.md", "skills/email-template/SKILL.md"),
        ("commands/README.md", "commands/readme.md"),
        ("agents/TEMPLATE.agent.md", "docs/TEMPLATE.md"),
        ("prompts/disabled/a.prompt.md", "prompts/disabled.prompt.md"),
    ],
)
def test_what_is_set_aside(repo, set_aside, in_use):
    root = repo(dict.fromkeys((set_aside, in_use), markdown("description: Audit.")))
    repository = Repository(str(root))
    assert [is_set_aside(repository, f"{root}/{path}") for path in (set_aside, in_use)] == [True, False]
