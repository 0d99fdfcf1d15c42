"""Instruction files, their imports, and rules for some paths: faults and look-alikes."""

import json

import pytest

from tests.builders import DEVIN_IN_USE, copilot, markdown
from tests.builders.cursor import IN_USE, cursor_rule
from tests.rules.fault import Fault
from tests.trees import graded, lint, rules, said_by_copilot, said_of_cursor


def beside_agents_md(line, settings=None):
    files = {"AGENTS.md": "Be brief.\n" * 60, "CLAUDE.md": "Use pnpm.\n" * 60 + line + "\n"}
    return files | ({".claude/settings.json": json.dumps(settings)} if settings else {})


MANY_RULES = "".join(f"Rule {number} holds.\n" for number in range(60))
PRINTS_IT = {"type": "command", "command": 'cat "$CLAUDE_PROJECT_DIR"/AGENTS.md'}


def cut_after(kept, lost):
    return {".devin/config.json": "{}", "AGENTS.md": kept.rjust(16_384, "x") + lost}


IMPORTED = {"docs/rules.md": "Never push.\n"}
SOURCES = {"src/api/users.ts": "", "app/[id]/page.ts": "", "home/pages/index.ts": ""}


def rule_with(paths):
    return SOURCES | {".claude/rules/api.md": markdown(f"paths: {paths}")}


FAULTS = [
    Fault(
        beside_agents_md("Claude does not load AGENTS.md, so read it."), "agents-md-hidden", "Add the line @AGENTS.md"
    ),
    Fault(cut_after("\n", "Never push to main.\n"), "instructions-too-large", "Split it"),
    Fault({"tests/AGENTS.md": "x" * 40_000}, "agents-md-chain-too-large"),
    Fault({"GEMINI.md": "@docs/rule.md\n"} | IMPORTED, "import-not-loaded", "names no file", host="gemini"),
    Fault({"GEMINI.md": "@docs/\n"} | IMPORTED, "import-not-loaded", "is a folder", host="gemini"),
    Fault({"GEMINI.md": "(@docs/rules.md)\n"} | IMPORTED, "import-not-loaded", "follows (", host="gemini"),
    Fault({"GEMINI.md": "\ufeff@docs/rules.md\n"} | IMPORTED, "import-not-loaded", "byte order mark", host="gemini"),
    Fault({"GEMINI.md": "@_rules.md\n", "_rules.md": "x"}, "import-not-loaded", "with ./", host="gemini"),
    Fault({"GEMINI.md": "@../shared.md\n"}, "import-not-loaded", "out of the project", host="gemini"),
    Fault({"GEMINI.md": "@~/rules.md\n"}, "import-not-loaded", "starts with ~", host="gemini"),
    Fault({"api/GEMINI.md": "@docs/rules.md\n"} | IMPORTED, "import-not-loaded", "@../docs/rules.md", host="gemini"),
    Fault(
        {"GEMINI.md": "@a0.md"} | {f"a{n}.md": f"@a{n + 1}.md" for n in range(5)} | {"a5.md": "x"},
        "import-not-loaded",
        "6 levels",
        host="gemini",
    ),
    Fault({"CLAUDE.md": 'Follow "@rules.md".', "rules.md": "Be brief."}, "import-not-loaded", "Remove the quotes"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "rule on demand": {".devin/rules/db.md": "# Tables\n", "AGENTS.md": "For tables, read .devin/rules/db.md\n"},
    "import declined": beside_agents_md(
        "Conventions live in AGENTS.md: read it on demand.\n\nSee AGENTS.md for tests."
    ),
    "reading declined": beside_agents_md("Do not read AGENTS.md."),
    "other folders' files": beside_agents_md("Each package has its own AGENTS.md with rules."),
    "table of documents": beside_agents_md("| [AGENTS.md](AGENTS.md) | For Copilot |"),
    "near copy": {"AGENTS.md": f"# Agents\n{MANY_RULES}", "CLAUDE.md": f"# Claude\n{MANY_RULES}See AGENTS.md too.\n"},
    "printed by a hook": beside_agents_md("See AGENTS.md.", {"hooks": {"SessionStart": [{"hooks": [PRINTS_IT]}]}}),
    "only a fence is cut": cut_after("\n```\nsrc/ ", "# code\n```\n<!-- end -->\n"),
    "a long CLAUDE.md where Devin has AGENTS.md": DEVIN_IN_USE | {"AGENTS.md": "A\n", "CLAUDE.md": "x" * 20_000},
    "a package and a handle": {"GEMINI.md": "Use @scope/package, and ask @alice or a@b.c. Not `@gone.md`.\n"},
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("target", "expected"), [(".cursor/rules/a.mdc", []), ("style.md", ["import-not-loaded"])])
def test_an_unexpanded_import_of_a_loaded_file_loses_nothing(repo, target, expected):
    files = {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nUse tabs.\n", "style.md": "Be brief."}
    assert rules(lint(repo(files | {"AGENTS.md": f"@{target}\n"}))) == expected


SILENT_IN_COPILOT = {
    "a pattern for files to come": copilot.instructions('applyTo: "docs/**/*.rst"'),
    "two spellings": copilot.instructions('applyTo: "**/Makefile,**/makefile"') | {"Makefile": ""},
    "a file that another pattern covers": (
        copilot.instructions('applyTo: "src/**,app.py/**,api/**"') | {"src/api/a.py": ""}
    ),
    "a dot file": copilot.instructions('applyTo: ".env"') | {"local.env": "", ".env": ""},
    "a folder with a space": copilot.instructions('applyTo: "My App/**/*.cs"'),
    "an unquoted pattern": copilot.instructions("applyTo: **/*.py"),
    "chosen by its description": copilot.instructions("description: For API work"),
    "a pattern that would take long": (
        copilot.instructions('applyTo: "{1..999999999},*a*a*a*a*a*a*a*[b]"') | {"a" * 200: ""}
    ),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.instructions('applyTo: "**/*.py,!src/**"'), "warning rule-never-loads")),
        ((copilot.instructions('applyTo: ["**/*.py"]'), "note rule-never-loads")),
        ((copilot.instructions('applyTo: "./src/**"'), "note rule-never-loads")),
        ((copilot.instructions("name: API"), "note rule-never-loads")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("'src/**/\\*.py, docs/\\*\\*'", "src/**/*.py,docs/**"),
        ("'src\\**\\*.py'", "src/**/*.py"),
        ('"/src/*; **/*.{py, ts}"', "src/*,**/*.{py,ts}"),
        ("[**/*.py, **/*.ts]", "**/*.py,**/*.ts"),
        ('"**/*.py **/*.{ts, tsx}"', "**/*.py,**/*.{ts,tsx}"),
    ],
)
def test_the_fix_of_apply_to_leaves_nothing_to_report(repo, cli, written, meant):
    root = repo(copilot.instructions(f"applyTo: {written}"))
    cli(root, "--fix", "--unsafe-fixes")
    assert lint(root, notes=True) == []
    assert f'applyTo: "{meant}"' in (root / ".github/instructions/api.instructions.md").read_text()


CURSOR_FORMS = {
    "bare globs": ((cursor_rule("globs: **/*.ts,*.sql"), None)),
    "the editor's manual rule": ((cursor_rule("description:\nglobs:\nalwaysApply: false"), None)),
    "a colon in a description": ((cursor_rule("description: Money: how to round"), None)),
    "no frontmatter": (({".cursor/rules/a.mdc": "Round."}, "note rule-never-loads")),
    "quoted globs": ((cursor_rule('globs: "*.ts"'), "note rule-never-loads")),
    "listed globs": ((cursor_rule("globs:\n  - a.ts\n  - b.ts"), "note rule-never-loads")),
    "spaced globs": ((cursor_rule("globs: a.ts, b.ts"), "note rule-never-loads")),
    "braces": ((cursor_rule("globs: *.{ts,js}"), "note rule-never-loads")),
    "applyTo": ((cursor_rule('description: Money\napplyTo: "**/*.ts"'), "warning rule-never-loads")),
    "trigger": ((cursor_rule("trigger: always_on"), "warning rule-never-loads")),
    "always_apply": ((cursor_rule("always_apply: true"), "warning rule-never-loads")),
    "paths beside globs": ((cursor_rule("paths: a.ts\nglobs: a.ts"), None)),
    "a line below a heading": (({".cursor/rules/a.mdc": "# Money\n\n---\nNote: round.\n"}, "note rule-never-loads")),
    "an import in CLAUDE.md": ((IN_USE | {"CLAUDE.md": "@a.md\n", "a.md": "Round."}, "note import-not-loaded")),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("paths", "meant"),
    [
        ('"./src/**"', "src/**"),
        ('"./*.ts"', "/*.ts"),
        ('"lib/**, ./src/**/*.{ts,js}"', "src/**/*.{ts,js}"),
        (r"'src\api\**'", "src/api/**"),
        ('["src/**/*.@(ts|js)"]', "src/**/*.{ts,js}"),
        ('"lib/** src/**"', "lib/**, src/**"),
        (r"'src/\*\*'", "src/**"),
        ('".ts"', "**/*.ts"),
        ('"app/[id]/**"', "app/[[]id]/**"),
    ],
)
def test_a_dead_pattern_is_fixed(repo, cli, paths, meant):
    root = repo(rule_with(paths))
    (finding,) = lint(root)
    assert finding.message.endswith(f'Write "{meant}"')
    cli(root, "--fix", "--unsafe-fixes")
    assert meant in (root / ".claude/rules/api.md").read_text()
    assert graded(root) == []


@pytest.mark.parametrize("paths", ['"../src/**"', '"~/src/**"', '"/Users/sam/src/**"', '["!lib/**"]'])
def test_a_dead_pattern_with_no_evident_meaning(repo, paths):
    assert graded(repo(rule_with(paths))) == [("rule-never-loads", "warning")]


@pytest.mark.parametrize(
    "paths",
    [
        '"src, /src/**, /home/pages/**"',
        '"src/**/*.{ts, js}"',
        '["src/**", "!src/api/**"]',
        '["./src/**", "src/**"]',
        '"app/(shop)/**, My Notes/**, .env, [abc]/**"',
    ],
)
def test_an_odd_pattern_that_works(repo, paths):
    assert graded(repo(rule_with(paths))) == []


@pytest.mark.parametrize(("lost", "severity"), [(5, "note"), (6, "warning")])
def test_a_hidden_agents_md_is_a_near_copy_while_less_than_a_tenth_is_lost(repo, lost, severity):
    lines = MANY_RULES.splitlines(keepends=True)
    files = {"AGENTS.md": MANY_RULES, "CLAUDE.md": "".join(lines[lost:]) + "See AGENTS.md too.\n"}
    assert graded(repo(files)) == [("agents-md-hidden", severity)]


@pytest.mark.parametrize(("links", "expected"), [(2, []), (1, ["rule-never-loads"])])
def test_a_devin_rule_that_is_mostly_links_is_an_index(repo, links, expected):
    files = {
        ".devin/rules/overview.md": "# Rules\nRead these.\n" + "- [Style](style.md)\n" * links,
        ".devin/rules/style.md": markdown("trigger: always_on"),
    }
    assert rules(lint(repo(files), notes=True)) == expected
