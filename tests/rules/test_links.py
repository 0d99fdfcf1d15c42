"""Links in skills and instructions: faults and look-alikes."""

import pytest

from tests.builders import fenced, named_prompt, skill
from tests.builders.claude import SHIP_SKILL
from tests.rules.fault import Fault
from tests.trees import graded, lint

DEAD_LINK = named_prompt("ship", "See [the steps](references/steps.md).")
BUNDLE = {".claude/skills/audit/references/licences.md": "MIT\n", ".claude/skills/audit/scripts/scan.py": ""}


FAULTS = [
    Fault({".claude/skills/archive/SKILL.md": DEAD_LINK}, "skill-link-missing", "Add the file"),
    Fault({".claude/skills/email-template/SKILL.md": DEAD_LINK}, "skill-link-missing", "Add the file"),
    Fault({"AGENTS.md": "Follow a model like [this](src/users.ts).\n"}, "instruction-link-missing", "Add the file"),
    Fault(
        SHIP_SKILL | {".claude/skills/a/SKILL.md": named_prompt("a", "See [shipping](ship.md).")},
        "skill-link-missing",
        '"../ship/SKILL.md"?',
    ),
    Fault(
        {".claude/skills/a/SKILL.md": named_prompt("a", "See [shipping](../ship/SKILL.md).")},
        "skill-link-missing",
        "Add that skill, or remove the link",
    ),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "archived skill": {".cursor/skills/_archive/ship/SKILL.md": DEAD_LINK},
    "skill template": {".claude/skills/_template/SKILL.md": DEAD_LINK},
    "sample link": {"AGENTS.md": "Write links like [Guide](guide.md).\n\n- Bad: [here](other.md)\n"},
    "optional link": {"AGENTS.md": "If [your notes](NOTES.md) exists, read it.\n"},
    "link to an output": {".claude/skills/a/SKILL.md": named_prompt("a", "Save the result to [a report](report.md).")},
    "web address": {"AGENTS.md": "See [the docs](docs.python.org).\n"},
    "placeholder links": skill(".claude", "", "[a](references/<topic>.md) [b](path/to/x.md) [c](url) `[d](x.md)`"),
    "links that the output will have": skill(".claude", "", "[ADR](docs/adr/0001.md), [log](CHANGELOG.md)"),
    "links from the root": skill(".claude", "", "[a](scripts/a.py)") | {"scripts/a.py": ""},
    "a translated skill": skill("docs/ja", "", "[a](references/a.md)"),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((skill(".claude", "", "[a](../../docs/a.md)") | {"docs/a.md": ""}, 'Did you mean "../../../docs/a.md"?')),
    ],
)
def test_what_loses_nothing_for_certain_is_a_note(repo, files, words):
    assert [finding.severity for finding in lint(repo(files), notes=True) if words in finding.message] == ["note"]


@pytest.mark.parametrize("path", ["AGENTS.md", "CLAUDE.md", ".claude/rules/deploy.md"])
def test_a_link_to_a_moved_file_is_fixed_and_keeps_its_anchor(repo, cli, path):
    root = repo({path: "Follow [it](ops/checklist.md#backup).\n", "docs/checklist.md": "Back up.\n"})
    assert graded(root) == [("instruction-link-missing", "warning")]
    cli(root, "--fix", "--unsafe-fixes")
    assert "../" * path.count("/") + "docs/checklist.md#backup" in (root / path).read_text()
    assert graded(root) == []


@pytest.mark.parametrize(
    "text",
    [
        "[a](docs/real.md), [b](https://example.com/a.md), [c](#top), [d](mailto:a@b.co)",
        "`[a](gone.md)` <!-- [b](gone.md) -->\n\n```\n[c](gone.md)\n```",
        "[a](path/to/x.md), [b](docs/{name}.md), ![c](logo.png)",
        "[a](build/report.md), [b](../../sibling/notes.md)",
    ],
)
def test_links_in_instructions_that_lose_nothing(repo, text):
    assert graded(repo({"api/AGENTS.md": text, "docs/real.md": "Real.\n", ".gitignore": "build/\n"})) == []


@pytest.mark.parametrize(
    "body", ["Read `references/licenses.md`.", fenced("sh", 'cat "${CLAUDE_SKILL_DIR}/references/licenses.md"')]
)
def test_a_misspelt_bundled_file_in_code(repo, body):
    namesake = {"guides/other/references/licenses.md": ""}
    (finding,) = lint(repo(BUNDLE | namesake | skill(".claude", body=body)))
    assert finding.message.endswith('Did you mean "references/licences.md"?')


@pytest.mark.parametrize("body", ["Run `scripts/report.py`.", "Tools:\n\n- `scripts/report.py` sums up."])
def test_a_missing_script_of_the_skill(repo, body):
    assert graded(repo(BUNDLE | skill(".claude", body=body))) == [("skill-link-missing", "warning")]


@pytest.mark.parametrize(
    "body",
    [
        "Read `docs/gone.md` and `assets/logo.svg`.",
        "Create `scripts/extra.py`.",
        "Check `plugins/<plugin>/SOURCE.md` and its `references/manifest.json`.",
        "You start the suite, and not `scripts/dev.sh`.",
        "It runs a hook if one exists:\n- `scripts/before.py`\n- `scripts/after.py`",
        "```\nRead `references/gone.md`.\n```",
        "Run `scripts/build.py`.",
        "The release guide has `references/steps.md`.",
    ],
)
def test_code_spans_that_name_no_bundled_file(repo, body):
    others = {"scripts/build.py": "", "guides/release/references/steps.md": ""}
    assert lint(repo(BUNDLE | others | skill(".claude", body=body))) == []
